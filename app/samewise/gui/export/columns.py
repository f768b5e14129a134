"""Choosing, ordering and renaming the columns of an export."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from samewise.export.lining_up import Field
from samewise.export.previews import Preview
from samewise.export.spec import Column, ExportKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import Label, button, column, named, row
from samewise.gui.widgets.narrow_choice import NarrowChoice

_NAME, _HEADING, _ABOUT = range(3)
_MEANINGS = {
    "cluster_id": "The number of the row's cluster",
    "match_status": "Its cluster's level: 0 Exact to 3 Possible, 4 alone",
    "source": "The file or table that the row came from",
    "best_level": "The level of the row's own best match",
    "ambiguous": "Whether its cluster matched two that conflict",
    "manual": "Whether a reviewer joined records in its cluster",
    "records_merged": "How many rows it stands for",
    "GroupId": "The number of the row's cluster",
    "MatchKey": "The key under which it met its best match",
    "RecordType": "Suspect, Duplicate or Unique",
    "MatchScore": "Its best match, from 0 to 100",
    "IsMatched": "Whether it matched at all",
    "MatchScenario": "What made it a Duplicate",
}


class ExportColumns(QWidget):
    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._shown: object = None
        self._list = named(QTreeWidget(), "Columns")
        self._list.setHeaderLabels(["Column", "Heading", ""])
        self._list.setRootIsDecorated(False)
        self._list.setEditTriggers(QTreeWidget.EditTrigger.NoEditTriggers)
        self._list.header().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self._list.header().setDefaultSectionSize(200)
        self._list.itemChanged.connect(self._take_from_list)
        self._list.itemActivated.connect(self._rename)
        self._list.itemDoubleClicked.connect(self._rename)
        buttons = row(
            button("Move up", partial(self._move, -1), icon_name="up"),
            button("Move down", partial(self._move, 1), icon_name="down"),
            button("Rename", self._rename, icon_name="edit"),
            Label("Tick the columns to write.", "muted"),
            None,
            button(
                "Reset columns", lambda: choices.change(columns=None, also=(), line_up={}), "link"
            ),
        )
        self.setLayout(column(buttons, self._list))
        self._preview: Preview | None = None

    def show_preview(self, preview: Preview | None) -> None:
        self._preview = preview
        if preview is None:
            self._shown = None
            self._list.clear()
            return
        export, tables = preview.export, preview.tables
        chosen = export.columns or tuple(map(Column, tables.usual))
        if self._shown != (tables.offered, export.kind) or chosen != self._ticked():
            self._shown = tables.offered, export.kind
            names = {one.name for one in chosen}
            self._fill(
                [(one, True) for one in chosen]
                + [(Column(n), False) for n in tables.offered if n not in names]
            )

    def _fill(self, columns: list[tuple[Column, bool]]) -> None:
        self._list.blockSignals(True)
        self._list.clear()
        for one, ticked in columns:
            item = QTreeWidgetItem(self._list, [one.name, one.heading or one.name])
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
            item.setCheckState(_NAME, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
            item.setSizeHint(_NAME, QSize(0, self.fontMetrics().height() + 20))
            self._describe(item)
        self._list.blockSignals(False)

    def _describe(self, item: QTreeWidgetItem) -> None:
        """A column that only some sources have can be joined to one of the others'."""
        assert self._preview
        layout, name = self._preview.layout, item.text(_NAME)
        own = next((one for one in layout.fields if one.name == name), None)
        if own is None:
            item.setText(_ABOUT, _MEANINGS.get(name, ""))
        elif self._preview.export.kind in (ExportKind.GOLDEN, ExportKind.ONE_A_CLUSTER) and (
            others := self._partners(own)
        ):
            choice = NarrowChoice(f"Join {name} to")
            only = f"Only in {', '.join(own.columns)}"
            choice.set_options(
                [("", only), *((other.name, f"The same as {other.name}") for other in others)]
            )
            choice.activated.connect(lambda: self._line_up(name, str(choice.value())))
            self._list.setItemWidget(item, _ABOUT, choice)

    def _partners(self, own: Field) -> list[Field]:
        """Flag columns stay apart, because one's Yes may be another's No."""
        assert self._preview
        layout = self._preview.layout
        flagged = {layout.field_of(flag.source, flag.column) for flag in self._preview.flagged}
        free = [unit.fields[0] for unit in layout.units if not (unit.is_name or unit.is_address)]
        free = [one for one in free if one not in flagged]
        return [
            one
            for one in free
            if own in free and one.tag is own.tag and one.columns.keys().isdisjoint(own.columns)
        ]

    def _line_up(self, name: str, target: str) -> None:
        if target:
            self._choices.change(line_up=self._choices.export.line_up | {name: target})

    def _items(self) -> list[QTreeWidgetItem]:
        return [self._list.topLevelItem(place) for place in range(self._list.topLevelItemCount())]

    def _ticked(self) -> tuple[Column, ...]:
        return tuple(
            Column(
                item.text(_NAME),
                "" if item.text(_HEADING) == item.text(_NAME) else item.text(_HEADING).strip(),
            )
            for item in self._items()
            if item.checkState(_NAME) == Qt.CheckState.Checked
        )

    def _take_from_list(self) -> None:
        self._choices.change(columns=self._ticked() or None, also=())

    def _rename(self) -> None:
        if item := self._list.currentItem():
            self._list.editItem(item, _HEADING)

    def _move(self, step: int) -> None:
        place = self._list.currentIndex().row()
        if place >= 0 and 0 <= place + step < self._list.topLevelItemCount():
            item = self._list.takeTopLevelItem(place)
            self._list.insertTopLevelItem(place + step, item)
            self._describe(item)
            self._list.setCurrentItem(item)
            self._take_from_list()
