"""The golden-record rules, shown at work on one cluster, whose values the user can overrule."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.core.records import take_rows
from samewise.export.exporter import Exporter
from samewise.export.lining_up import Field, Unit
from samewise.export.merging.golden import unit_rules
from samewise.export.merging.merged_rows import COMBINED, OPTED_OUT, OVERRIDDEN
from samewise.export.merging.overrides import Override
from samewise.export.previews import Preview
from samewise.export.spec import Export, Pick, Rule
from samewise.gui.export.choices import ExportChoices
from samewise.gui.export.options import record_rules
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import ElidedLabel, Label, button, column, named, plain_tip, row
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.gui.widgets.tables import LEFT, one_line
from samewise.gui.widgets.theme import colours

_RULE, _VALUE, _FROM, _FIRST_MEMBER = range(4)
_ORIGINS = {COMBINED: "Several", OVERRIDDEN: "You", OPTED_OUT: "A flag"}
_MEMBERS_SHOWN = 20


class _Example(NamedTuple):
    """One group of `total`. `cells` are the values of its first members, and `captions` their names, by row."""

    place: int
    total: int
    rows: Ints
    kept: int
    values: dict[str, str]
    origins: dict[str, int]
    cells: dict[int, dict[str, str]]
    captions: dict[int, tuple[str, str]]
    typed: frozenset[Override]


def _example(
    exporter: Exporter, export: Export, near: int, step: int, _: Progress
) -> _Example | None:
    merge, records = exporter.merge(export), exporter.matched.records
    if not len(groups := np.flatnonzero(merge.sizes > 1)):
        return None
    place = (int(np.searchsorted(groups, merge.labels[min(near, len(records) - 1)])) + step) % len(
        groups
    )
    rows, merged = exporter.golden_record(export, int(groups[place]))
    origins = {name: int(merged.origins(name)[0]) for name in merged.table.column_names}
    shown = np.union1d(
        rows[:_MEMBERS_SHOWN], [origin for origin in origins.values() if origin >= 0] or rows[:1]
    )
    captions: dict[int, tuple[str, str]] = {}
    for member, source in zip(shown.tolist(), records.source_of(shown).tolist(), strict=True):
        own, own_row = records.sources[source], member - int(records.starts[source])
        name = (
            own.table[own.id_column][own_row].as_py() if own.id_column else f"row {own_row + 1:,}"
        )
        title = f"Record {len(captions) + 1}{', kept' * (member == merged.kept[0].item())}"
        captions[member] = (
            title,
            one_line(f"{own.name}, {name}" if len(records.sources) > 1 else name),
        )
    cells = dict(zip(captions, take_rows(merge.layout.table, shown).to_pylist(), strict=True))
    typed = frozenset(
        one for one, at in exporter.override_rows().items() if merge.labels[at] == groups[place]
    )
    values = merged.table.to_pylist()[0]
    return _Example(
        place, len(groups), rows, int(merged.kept[0]), values, origins, cells, captions, typed
    )


class GoldenRules(QWidget):
    def __init__(self, session: Session, choices: ExportChoices) -> None:
        super().__init__()
        self._session, self._choices, self._latest = session, choices, Latest(session.tasks)
        self._source: tuple[Exporter, Preview] | None = None
        self._example: _Example | None = None
        self._fields: list[Field] = []
        self._rules_shown: object = None
        self._near, self._followed = 0, -1
        self._table = named(QTableWidget(), "Golden record")
        self._table.setWordWrap(False)
        self._table.setTabKeyNavigation(False)
        self._table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self._table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        self._table.horizontalHeader().setDefaultSectionSize(150)
        self._table.verticalHeader().setMaximumWidth(130)
        for header in (self._table.horizontalHeader(), self._table.verticalHeader()):
            header.setDefaultAlignment(LEFT)
            header.setHighlightSections(False)
        self._table.itemChanged.connect(lambda item: self._override(item.row(), item.text()))
        self._table.itemActivated.connect(self._use)
        self._table.itemDoubleClicked.connect(self._use)
        self._place, self._advice = Label(), ElidedLabel(role="muted")
        self._undo = button("Undo my changes to this record", self._forget, "link")
        steps = [
            button(text, partial(self._load, step), icon_name=icon)
            for text, step, icon in (("Previous", -1, "back"), ("Next", 1, "forward"))
        ]
        self.setLayout(
            column(row(*steps, self._place, None, self._undo), self._table, self._advice, gap=8)
        )

    def show_preview(self, exporter: Exporter, preview: Preview) -> None:
        self._source = exporter, preview
        if (cluster := self._session.selected_cluster) not in (None, self._followed):
            rows = np.flatnonzero(exporter.matched.clusters.ids == cluster)
            self._near, self._followed = int(rows[0]) if len(rows) else 0, cluster or -1
        advice = "To overrule a value, type over it or double-click another record's."
        if self._session.store is None:
            advice += " Save a store or a job to keep such changes."
        self._advice.setText(advice)
        self._load(0)

    def show_nothing(self) -> None:
        self._latest.cancel()
        self._source = self._example = self._rules_shown = None
        self._table.setRowCount(0)
        self._table.setColumnCount(0)

    def _load(self, step: int) -> None:
        if self._source:
            self._latest.start(
                partial(_example, self._source[0], self._source[1].export, self._near, step),
                self._show,
            )

    def _show(self, example: _Example | None) -> None:
        self._example = example
        self._undo.setVisible(bool(example and example.typed))
        self._table.blockSignals(True)
        captions = list(example.captions.values()) if example else []
        self._table.setColumnCount(_FIRST_MEMBER + len(captions))
        self._table.setHorizontalHeaderLabels(
            ["Rule", "Golden record", "Taken from", *map("\n".join, captions)]
        )
        self._show_rules()
        if example:
            self._near = int(example.rows[0])
            self._place.setText(
                f"{example.place + 1:,} of {example.total:,}, merged from {len(example.rows):,} records"
            )
            for line, one in enumerate(self._fields):
                self._show_values(line, one.name, example)
        else:
            self._place.setText("No rows are merged at this level.")
            for line in range(len(self._fields)):
                self._put(line, _VALUE, "")
                self._put(line, _FROM, "")
        self._table.blockSignals(False)

    def _show_values(self, line: int, name: str, example: _Example) -> None:
        origin = example.origins[name]
        value = self._put(line, _VALUE, example.values[name])
        value.setFlags(value.flags() | Qt.ItemFlag.ItemIsEditable)
        value.setBackground(QColor(colours().accent_soft))
        taken = (
            (_ORIGINS.get(origin) or example.captions[origin][0].partition(",")[0])
            if example.values[name] or origin < 0
            else ""
        )
        self._put(line, _FROM, taken).setForeground(QColor(colours().muted))
        for place, (member, cells) in enumerate(example.cells.items(), _FIRST_MEMBER):
            used = member == origin and bool(cells[name])
            item = self._put(line, place, f"✓ {cells[name]}" if used else cells[name])
            item.setForeground(QColor(colours().success if used else colours().muted))

    def _put(self, line: int, place: int, text: str) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setToolTip(plain_tip(text))
        self._table.setItem(line, place, item)
        return item

    def _show_rules(self) -> None:
        assert self._source
        layout, export = self._source[1].layout, self._source[1].export
        rules = unit_rules(layout, export.rules)
        if self._rules_shown == rules:
            return
        self._rules_shown = rules
        self._fields = [one for unit in rules for one in unit.fields]
        self._table.setRowCount(0)
        self._table.setRowCount(len(self._fields))
        self._table.setVerticalHeaderLabels([one_line(one.name) for one in self._fields])
        for place, width in ((_RULE, 150), (_VALUE, 200), (_FROM, 84)):
            self._table.setColumnWidth(place, width)
        for unit, rule in rules.items():
            whole = unit.is_name or unit.is_address
            options = {
                Rule(Pick.MOST_FREQUENT): "Most frequent",
                Rule(Pick.KEPT_ROW): "As the kept row",
            }
            options |= record_rules(layout, rule)
            options |= {} if whole else {Rule(Pick.SUM): "Sum", Rule(Pick.ALL_VALUES): "All values"}
            choice = NarrowChoice(f"Rule for {unit.name}")
            choice.set_options(options.items())
            choice.set_value(rule)
            choice.activated.connect(partial(self._set_rule, unit, list(options)))
            first = self._fields.index(unit.fields[0])
            self._table.setCellWidget(first, _RULE, choice)
            for line in range(first, first + len(unit.fields)):
                note = (
                    "" if line == first else f"  with the {'name' if unit.is_name else 'address'}"
                )
                self._put(line, _RULE, note).setForeground(QColor(colours().muted))

    def _set_rule(self, unit: Unit, options: list[Rule], place: int) -> None:
        own = {name for one in unit.fields for name in (one.name, *one.columns.values())}
        others = {
            name: rule for name, rule in self._choices.export.rules.items() if name not in own
        }
        if isinstance(self._rules_shown, dict):
            self._rules_shown[unit] = options[place]
        self._choices.change(rules=others | {unit.name: options[place]})

    def _use(self, item: QTableWidgetItem) -> None:
        if self._example and item.column() >= _FIRST_MEMBER:
            cells = list(self._example.cells.values())[item.column() - _FIRST_MEMBER]
            self._override(item.row(), cells[self._fields[item.row()].name])

    def _override(self, line: int, value: str) -> None:
        if self._example and self._source:
            typed = Override.at(
                self._source[0].matched.records, self._example.kept, self._fields[line].name, value
            )
            replaced = {typed, *(one for one in self._example.typed if one.column == typed.column)}
            self._choices.set_overrides(
                [*(one for one in self._choices.overrides if one not in replaced), typed]
            )

    def _forget(self) -> None:
        if self._example:
            self._choices.set_overrides(
                [one for one in self._choices.overrides if one not in self._example.typed]
            )
