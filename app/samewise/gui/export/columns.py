"""The tab in which the user chooses, orders and renames the columns of an export."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from samewise.export.lining_up import Field, Layout
from samewise.export.previews import Preview
from samewise.export.spec import Column, ExportKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import ElidedLabel, button, column, named, row
from samewise.gui.widgets.narrow_choice import NarrowChoice

_NAME, _HEADING, _ABOUT = range(3)
_ROW_PADDING = 20
# These describe the columns that an export adds to the user's own.
_DESCRIPTIONS = {
    "cluster_id": "The number of the row's cluster",
    "match_status": "Its cluster's level: 0 Exact to 3 Possible, 4 alone",
    "source": "The file or table that the row came from",
    "best_level": "The level of the row's own best match",
    "ambiguous": "Whether its cluster matched two that conflict",
    "manual": "Whether a reviewer joined records in its cluster",
    "household_id": "The number of the household that its cluster is in",
    "address_id": "The number of the address that its household is at",
    "records_merged": "How many rows it stands for",
    "addressee": "The name on the envelope",
    "salutation": "How the letter starts",
    "GroupId": "The number of the row's cluster",
    "MatchKey": "The key under which it met its best match",
    "RecordType": "Suspect, Duplicate or Unique",
    "MatchScore": "Its best match, from 0 to 100",
    "IsMatched": "Whether it matched at all",
    "MatchScenario": "What made it a Duplicate",
}


class ExportColumns(QWidget):
    """Lists every column that the export offers. The ticked ones are written, in this order."""

    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._preview: Preview | None = None

        self._list = named(QTreeWidget(), "Columns")
        self._list.setHeaderLabels(["Column", "Heading", ""])
        self._list.setRootIsDecorated(False)
        # Qt would edit whichever cell was clicked, but only the heading may change.
        self._list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self._list.header().setDefaultSectionSize(200)
        self._list.itemChanged.connect(self._take_columns_from_list)
        self._list.itemActivated.connect(self._rename)
        self._list.itemDoubleClicked.connect(self._rename)

        advice = ElidedLabel("Tick the columns to write.", "muted")
        toolbar = row(
            button("Move up", partial(self._move, -1), icon_name="up"),
            button("Move down", partial(self._move, 1), icon_name="down"),
            button("Rename", self._rename, icon_name="edit"),
            advice,
            button("Reset columns", self._reset, "link"),
        )
        toolbar.setStretchFactor(advice, 1)
        self.setLayout(column(toolbar, self._list))

    def show_nothing(self) -> None:
        """Empty the list."""
        self._preview = None
        self._list.clear()

    def show_preview(self, preview: Preview) -> None:
        """List a preview's columns. If they are listed already, the user's place is kept."""
        previous = self._preview
        self._preview = preview
        offered = preview.tables.offered
        chosen = preview.export.columns or tuple(Column(name) for name in preview.tables.usual)
        is_listed_already = (
            previous is not None
            and previous.tables.offered == offered
            and previous.export.kind is preview.export.kind
            and chosen == self._ticked_columns()
        )
        if is_listed_already:
            return

        chosen_names = {chosen_column.name for chosen_column in chosen}
        with QSignalBlocker(self._list):
            self._list.clear()
            for chosen_column in chosen:
                self._add_item(chosen_column, Qt.CheckState.Checked)
            for name in offered:
                if name not in chosen_names:
                    self._add_item(Column(name), Qt.CheckState.Unchecked)

    def _add_item(self, listed: Column, check_state: Qt.CheckState) -> None:
        item = QTreeWidgetItem(self._list, [listed.name, listed.heading or listed.name])
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        item.setCheckState(_NAME, check_state)
        item.setSizeHint(_NAME, QSize(0, self.fontMetrics().height() + _ROW_PADDING))
        self._describe(item)

    def _describe(self, item: QTreeWidgetItem) -> None:
        """Say what an added column holds, or offer to join a source's column to another's."""
        assert self._preview
        name = item.text(_NAME)
        fields_by_name = {field.name: field for field in self._preview.layout.fields}
        field = fields_by_name.get(name)
        if field is None:
            item.setText(_ABOUT, _DESCRIPTIONS.get(name, ""))
            return

        partners = _possible_partners(self._preview, field)
        if partners:
            options = [("", f"Only in {', '.join(field.columns)}")]
            options += [(partner.name, f"The same as {partner.name}") for partner in partners]
            choice = NarrowChoice(f"Join {name} to")
            choice.set_options(options)
            choice.activated.connect(lambda: self._line_up(name, str(choice.value())))
            self._list.setItemWidget(item, _ABOUT, choice)

    def _ticked_columns(self) -> tuple[Column, ...]:
        columns = []
        for index in range(self._list.topLevelItemCount()):
            item = self._list.topLevelItem(index)
            if item.checkState(_NAME) == Qt.CheckState.Checked:
                name = item.text(_NAME)
                heading = item.text(_HEADING)
                columns.append(Column(name, "" if heading == name else heading.strip()))
        return tuple(columns)

    def _take_columns_from_list(self) -> None:
        self._choices.change(columns=self._ticked_columns() or None, also=())

    def _line_up(self, name: str, partner_name: str) -> None:
        if partner_name:
            self._choices.change(line_up=self._choices.export.line_up | {name: partner_name})

    def _reset(self) -> None:
        self._choices.change(columns=None, also=(), line_up={})

    def _rename(self) -> None:
        item = self._list.currentItem()
        if item:
            self._list.editItem(item, _HEADING)

    def _move(self, offset: int) -> None:
        old_index = self._list.currentIndex().row()
        new_index = old_index + offset
        if old_index < 0 or not 0 <= new_index < self._list.topLevelItemCount():
            return
        item = self._list.takeTopLevelItem(old_index)
        self._list.insertTopLevelItem(new_index, item)
        # Qt deletes an item's widget when the item is taken out.
        self._describe(item)
        self._list.setCurrentItem(item)
        self._take_columns_from_list()


def _possible_partners(preview: Preview, field: Field) -> list[Field]:
    """Return the fields that this one may be joined to: those with its tag, in other sources."""
    if preview.export.kind not in (ExportKind.GOLDEN, ExportKind.ONE_A_CLUSTER):
        return []
    layout = preview.layout
    # Flag columns stay apart, because one's Yes may be another's No.
    flag_fields = {layout.field_of(flag.source, flag.column) for flag in preview.flagged}
    joinable = [other for other in _lone_fields(layout) if other not in flag_fields]
    if field not in joinable:
        return []
    return [
        other
        for other in joinable
        if other.tag is field.tag and other.columns.keys().isdisjoint(field.columns)
    ]


def _lone_fields(layout: Layout) -> list[Field]:
    """Return the fields that are no part of a name or an address."""
    return [unit.fields[0] for unit in layout.units if not unit.is_name and not unit.is_address]
