"""The tab about one column: how full it is, its common values, its group and how it is read."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import counted
from samewise.gui.data.preview import tagged_column
from samewise.gui.widgets.bar_chart import Bar, BarChart
from samewise.gui.widgets.basic import ElidedLabel, Label, boxed, column, named, row, scrolling
from samewise.io.detect.profile import ColumnProfile
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import PLACEHOLDER_KINDS

_MAX_PLACEHOLDERS_SHOWN = 3
_MAX_VALUE_LENGTH = 60
_MIN_DESCRIPTION_WIDTH = 220


class ColumnTab(QWidget):
    """Describes one column of a source, and lets the user put it in a group."""

    # It gives the column's name and its new group.
    group_chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._tagged: TaggedColumn | None = None
        self._name = ElidedLabel(role="heading")
        self._description = Label(wrap=True)
        self._group = self._build_group_list()
        self._common_values = BarChart("Common values", clickable=False)

        hint = Label("Keeps apart two of a kind, such as Billing and Delivery.", "muted", wrap=True)
        self._group_row = boxed(column(row(Label("Group"), self._group, None), hint, gap=4))

        left = column(self._name, self._description, self._group_row, None, gap=6)
        left.setContentsMargins(4, 0, 0, 0)
        right = column(Label("Common values", "muted"), self._common_values, None, gap=2)
        left_area = scrolling(left)
        left_area.setMinimumWidth(_MIN_DESCRIPTION_WIDTH)
        layout = row(left_area, scrolling(right))
        layout.setStretch(0, 5)
        layout.setStretch(1, 4)
        self.setLayout(layout)

    def _build_group_list(self) -> QComboBox:
        groups = named(QComboBox(), "Group")
        groups.setEditable(True)
        groups.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        groups.setMinimumWidth(130)
        groups.activated.connect(self.take_group)
        field = groups.lineEdit()
        if field:
            field.setPlaceholderText("Main")
            field.editingFinished.connect(self.take_group)
        return groups

    def show_column(
        self, source: Source, index: int, profile: ColumnProfile | None, learned: Learned | None
    ) -> None:
        """Describe a column. `profile` and `learned` are None until they have been worked out."""
        name = source.table.column_names[index]
        tagged = tagged_column(source, name)
        self._name.setText(name)

        sentences = [_describe_fill(profile) if profile else "Counting…"]
        if tagged is None:
            sentences.append("It is not matched, and comes out unchanged with the results.")
        elif learned:
            sentences += _date_order_sentences(source, tagged, learned)
            sentences += _placeholder_sentences(tagged, learned)
        self._description.setText("\n".join(sentences))

        common = profile.common if profile else ()
        bars = [Bar(value[:_MAX_VALUE_LENGTH], count) for value, count in common]
        self._common_values.set_bars(bars)
        self._show_group(source, tagged)

    def _show_group(self, source: Source, tagged: TaggedColumn | None) -> None:
        self._group_row.setVisible(tagged is not None and tagged.tag is not Tag.UNIQUE_ID)
        if tagged == self._tagged and self._group.hasFocus():
            # The user may be in the middle of typing a name.
            return
        self._tagged = tagged
        groups = {""} | {other.group for other in source.tags}
        self._group.clear()
        self._group.addItems(sorted(groups))
        self._group.setCurrentText(tagged.group if tagged else "")

    def take_group(self) -> None:
        """Send `group_chosen` if the user has typed or chosen a different group."""
        group = self._group.currentText().strip()
        if self._tagged and group != self._tagged.group:
            self.group_chosen.emit(self._tagged.column, group)


def _describe_fill(profile: ColumnProfile) -> str:
    rows = counted(profile.rows, "row")
    percent = int(100 * profile.fill)
    distinct = counted(profile.distinct, "different value")
    return f"{profile.filled:,} of {rows} filled ({percent}%), with {distinct}."


def _date_order_sentences(source: Source, tagged: TaggedColumn, learned: Learned) -> list[str]:
    """Return a sentence on the order of day and month, if the column holds dates."""
    sentences = []
    for order in learned.date_orders:
        if order.column == tagged.column and order.matters_in(source):
            how = "day first (31/12/1980)" if order.day_first else "month first (12/31/1980)"
            why = "as its values show" if order.from_values else "as is usual in the country"
            sentences.append(f"Dates are read {how}, {why}.")
    return sentences


def _placeholder_sentences(tagged: TaggedColumn, learned: Learned) -> list[str]:
    """Return a sentence on the placeholders in columns of this kind, if any were found."""
    kind = PLACEHOLDER_KINDS.get(tagged.tag)
    found = [placeholder for placeholder in learned.placeholders if placeholder.kind is kind]
    if not found:
        return []
    values = ", ".join(
        f"{placeholder.value[:_MAX_VALUE_LENGTH]} ({placeholder.records:,})"
        for placeholder in found[:_MAX_PLACEHOLDERS_SHOWN]
    )
    ending = "…" if len(found) > _MAX_PLACEHOLDERS_SHOWN else "."
    return [f"Placeholders in {kind} columns, counted as blank: {values}{ending}"]
