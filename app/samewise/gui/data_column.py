"""One column: how full it is, its common values, its group, its placeholders and its day and month order."""

from __future__ import annotations

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from samewise.gui.bar_chart import Bar, BarChart
from samewise.gui.widgets import ElidedLabel, Label, boxed, column, named, row, scrolling
from samewise.sources.profile import ColumnProfile
from samewise.sources.records import Source
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Kind
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.wording import counted

_KINDS = {
    **dict.fromkeys(NAME_TAGS, Kind.NAME),
    **dict.fromkeys(ADDRESS_TAGS, Kind.ADDRESS),
    Tag.COMPANY: Kind.COMPANY,
    Tag.EMAIL: Kind.EMAIL,
    Tag.PHONE: Kind.PHONE,
    Tag.DATE: Kind.DATE,
    Tag.GENERIC_STRING: Kind.TEXT,
}
_MOST_PLACEHOLDERS = 3
_LONGEST_VALUE = 60


class ColumnTab(QWidget):
    """`group_chosen` gives the column's name and its new group."""

    group_chosen = Signal(str, str)

    def __init__(self) -> None:
        super().__init__()
        self._tagged: TaggedColumn | None = None
        self._name, self._facts = ElidedLabel(role="heading"), Label(wrap=True)
        self._group = named(QComboBox(), "Group")
        self._group.setEditable(True)
        self._group.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self._group.setMinimumWidth(150)
        self._group.activated.connect(self.take_group)
        if field := self._group.lineEdit():
            field.setPlaceholderText("Main")
            field.editingFinished.connect(self.take_group)
        hint = Label("Keeps apart two of a kind, such as Billing and Delivery.", "muted", wrap=True)
        group_row = row(Label("Group"), self._group, hint)
        group_row.setStretch(2, 1)
        self._group_row = boxed(group_row)
        self._common = BarChart("Common values", clickable=False)
        facts = column(self._name, self._facts, self._group_row, None, gap=6)
        facts.setContentsMargins(4, 0, 0, 0)
        layout = row(scrolling(facts), scrolling(column(Label("Common values", "muted"), self._common, None, gap=2)))
        layout.setStretch(0, 5)
        layout.setStretch(1, 4)
        self.setLayout(layout)

    def show_column(self, source: Source, place: int, profile: ColumnProfile | None, learned: Learned | None) -> None:
        name = source.table.column_names[place]
        tagged = next((one for one in source.tags if one.column == name), None)
        facts = ["Counting…"]
        if profile:
            filled = f"{profile.filled:,} of {counted(profile.rows, 'row')} filled ({int(100 * profile.fill)}%)"
            facts = [f"{filled}, with {counted(profile.distinct, 'different value')}."]
        if tagged is None:
            facts.append("It is not matched, and comes out unchanged with the results.")
        elif learned:
            facts += _learned_facts(source, tagged, learned)
        self._name.setText(name)
        self._facts.setText("\n".join(facts))
        self._common.set_bars([Bar(value[:_LONGEST_VALUE], n) for value, n in profile.common] if profile else [])
        self._group_row.setVisible(tagged is not None and tagged.tag is not Tag.UNIQUE_ID)
        if tagged != self._tagged or not self._group.hasFocus():
            self._tagged = tagged
            self._group.clear()
            self._group.addItems(sorted({"", *(one.group for one in source.tags)}))
            self._group.setCurrentText(tagged.group if tagged else "")

    def take_group(self) -> None:
        """Send `group_chosen` for whatever has been typed."""
        if self._tagged and (group := self._group.currentText().strip()) != self._tagged.group:
            self.group_chosen.emit(self._tagged.column, group)


def _learned_facts(source: Source, tagged: TaggedColumn, learned: Learned) -> list[str]:
    facts = []
    for order in learned.date_orders:
        if (order.source, order.column) == (source.name, tagged.column):
            how = "day first (31/12/1980)" if order.day_first else "month first (12/31/1980)"
            why = "as its values show" if order.from_values else "as is usual in the country"
            facts.append(f"Dates are read {how}, {why}.")
    if found := [one for one in learned.placeholders if one.kind is _KINDS.get(tagged.tag)]:
        values = ", ".join(f"{one.value[:_LONGEST_VALUE]} ({one.records:,})" for one in found[:_MOST_PLACEHOLDERS])
        more = "…" if len(found) > _MOST_PLACEHOLDERS else "."
        facts.append(f"Placeholders in {found[0].kind} columns, counted as blank: {values}{more}")
    return facts
