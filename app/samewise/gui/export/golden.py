"""The golden-record rules, shown at work on one cluster, whose values the user can overrule."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTableWidget, QTableWidgetItem, QWidget

from samewise.export.exporter import Exporter
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merged_rows import COMBINED, OPTED_OUT, OVERRIDDEN
from samewise.export.merging.golden import unit_rules
from samewise.export.merging.overrides import Override
from samewise.export.previews import Preview
from samewise.export.spec import Pick, Rule
from samewise.gui.export.choices import ExportChoices
from samewise.gui.export.golden_example import GoldenExample, Member, find_example
from samewise.gui.export.options import record_rules
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import ElidedLabel, button, column, named, plain_tip, row
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.gui.widgets.tables import LEFT, one_line
from samewise.gui.widgets.theme import colours

# These are the table's columns. One more follows for each further member.
_RULE, _VALUE, _ORIGIN, _FIRST_MEMBER = range(4)
_COLUMN_WIDTHS = {_RULE: 150, _VALUE: 200, _ORIGIN: 84}
_MEMBER_COLUMN_WIDTH = 150
_ORIGIN_CAPTIONS = {COMBINED: "Several", OVERRIDDEN: "You", OPTED_OUT: "A flag"}


class GoldenRules(QWidget):
    """Shows a line for each field: its rule, its golden value and the value in each member."""

    def __init__(self, session: Session, choices: ExportChoices) -> None:
        super().__init__()
        self._session = session
        self._choices = choices
        self._example_task = Latest(session.tasks)
        self._exporter: Exporter | None = None
        self._preview: Preview | None = None
        self._example: GoldenExample | None = None
        self._shown_rules: dict[Unit, Rule] = {}
        # The field on each line of the table.
        self._fields: list[Field] = []
        # The example is known by one of its rows, which stays valid when the level changes.
        self._example_row = 0
        self._followed_cluster: int | None = None

        self._build_table()
        previous_button = button("Previous", partial(self._load_example, -1), icon_name="back")
        next_button = button("Next", partial(self._load_example, 1), icon_name="forward")
        self._position_label = ElidedLabel()
        self._undo_button = button("Undo my changes to this record", self._undo_overrides, "link")
        self._advice = ElidedLabel(role="muted")

        toolbar = row(previous_button, next_button, self._position_label, self._undo_button)
        toolbar.setStretchFactor(self._position_label, 1)
        self.setLayout(column(toolbar, self._table, self._advice, gap=8))

    def _build_table(self) -> None:
        table = named(QTableWidget(), "Golden record")
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QTableWidget.ScrollMode.ScrollPerPixel)
        table.horizontalHeader().setDefaultSectionSize(_MEMBER_COLUMN_WIDTH)
        table.verticalHeader().setMaximumWidth(130)
        for header in (table.horizontalHeader(), table.verticalHeader()):
            header.setDefaultAlignment(LEFT)
            header.setHighlightSections(False)

        table.itemChanged.connect(lambda item: self._override(item.row(), item.text()))
        table.itemActivated.connect(self._use_members_value)
        table.itemDoubleClicked.connect(self._use_members_value)
        self._table = table

    def show_preview(self, exporter: Exporter, preview: Preview) -> None:
        """Show the rules of a preview's export at work."""
        self._exporter = exporter
        self._preview = preview
        self._follow_selected_cluster(exporter)

        advice = "To overrule a value, type over it or double-click another record's."
        if self._session.store is None:
            advice += " Save a store or a job to keep such changes."
        self._advice.setText(advice)
        self._load_example(0)

    def show_nothing(self) -> None:
        """Drop the example and its records."""
        self._example_task.cancel()
        self._exporter = None
        self._preview = None
        self._example = None
        self._shown_rules = {}
        self._table.setRowCount(0)
        self._table.setColumnCount(0)

    def _follow_selected_cluster(self, exporter: Exporter) -> None:
        """Turn to the cluster that is selected on the Clusters page, when that has changed."""
        cluster = self._session.selected_cluster
        if cluster is None or cluster == self._followed_cluster:
            return
        self._followed_cluster = cluster
        rows = np.flatnonzero(exporter.matched.clusters.ids == cluster)
        self._example_row = int(rows[0]) if len(rows) else 0

    # Showing the example

    def _load_example(self, step: int) -> None:
        if self._exporter and self._preview:
            export = self._preview.export
            work = partial(find_example, self._exporter, export, self._example_row, step)
            self._example_task.start(work, self._show_example)

    def _show_example(self, example: GoldenExample | None) -> None:
        self._example = example
        self._undo_button.setVisible(example is not None and bool(example.overrides))
        headings = ["Rule", "Golden record", "Taken from"]
        if example:
            headings += [_member_heading(member, example) for member in example.shown_members]

        # Each cell that is filled would otherwise count as a value that the user typed.
        with QSignalBlocker(self._table):
            self._table.setColumnCount(len(headings))
            self._table.setHorizontalHeaderLabels(headings)
            self._show_rules()
            if example:
                self._show_values(example)
            else:
                self._show_no_values()

    def _show_no_values(self) -> None:
        self._position_label.setText("No rows are merged at this level.")
        for line in range(len(self._fields)):
            self._set_cell(line, _VALUE, "")
            self._set_cell(line, _ORIGIN, "")

    def _show_values(self, example: GoldenExample) -> None:
        self._example_row = example.first_row
        self._position_label.setText(
            f"{example.position + 1:,} of {example.total:,}, "
            f"merged from {example.member_count:,} records"
        )
        for line, field in enumerate(self._fields):
            self._show_field(line, field.name, example)

    def _show_field(self, line: int, name: str, example: GoldenExample) -> None:
        golden_cell = self._set_cell(line, _VALUE, example.values[name])
        golden_cell.setFlags(golden_cell.flags() | Qt.ItemFlag.ItemIsEditable)
        golden_cell.setBackground(QColor(colours().accent_soft))
        self._set_cell(line, _ORIGIN, _origin_caption(example, name), colours().muted)

        for column_index, member in enumerate(example.shown_members, _FIRST_MEMBER):
            value = member.values[name]
            if value and member.row == example.origins[name]:
                self._set_cell(line, column_index, f"✓ {value}", colours().success)
            else:
                self._set_cell(line, column_index, value, colours().muted)

    def _set_cell(
        self, line: int, column_index: int, text: str, colour: str = ""
    ) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        item.setToolTip(plain_tip(text))
        if colour:
            item.setForeground(QColor(colour))
        self._table.setItem(line, column_index, item)
        return item

    # The rules

    def _show_rules(self) -> None:
        """Build the table's lines, unless they show these rules already and may have the focus."""
        assert self._preview
        layout = self._preview.layout
        rules = unit_rules(layout, self._preview.export.rules)
        if rules == self._shown_rules:
            return
        self._shown_rules = rules
        self._fields = [field for unit in rules for field in unit.fields]

        # Emptying the table first deletes the old drop-down lists.
        self._table.setRowCount(0)
        self._table.setRowCount(len(self._fields))
        self._table.setVerticalHeaderLabels([one_line(field.name) for field in self._fields])
        for column_index, width in _COLUMN_WIDTHS.items():
            self._table.setColumnWidth(column_index, width)
        for unit, rule in rules.items():
            self._show_rule(layout, unit, rule)

    def _show_rule(self, layout: Layout, unit: Unit, rule: Rule) -> None:
        """Offer the rules on a unit's first line. The parts of a name or an address share one."""
        options = _rule_options(layout, unit, rule)
        choice = NarrowChoice(f"Rule for {unit.name}")
        choice.set_options(options.items())
        choice.set_value(rule)
        choice.activated.connect(partial(self._change_rule, unit, list(options)))

        first_line = self._fields.index(unit.fields[0])
        self._table.setCellWidget(first_line, _RULE, choice)
        self._set_cell(first_line, _RULE, "")
        note = "  with the name" if unit.is_name else "  with the address"
        for line in range(first_line + 1, first_line + len(unit.fields)):
            self._set_cell(line, _RULE, note, colours().muted)

    def _change_rule(self, unit: Unit, options: list[Rule], index: int) -> None:
        rule = options[index]
        self._shown_rules[unit] = rule

        # An earlier rule for the unit may be under the name of any of its fields or columns.
        rules = dict(self._choices.export.rules)
        for field in unit.fields:
            for name in (field.name, *field.columns.values()):
                rules.pop(name, None)
        # "Most frequent" stands for the default, which keeps the columns about one thing together.
        if rule.pick is not Pick.MOST_FREQUENT:
            rules[unit.name] = rule
        self._choices.change(rules=rules)

    # Overruling values

    def _use_members_value(self, item: QTableWidgetItem) -> None:
        if self._example and item.column() >= _FIRST_MEMBER:
            member = self._example.shown_members[item.column() - _FIRST_MEMBER]
            self._override(item.row(), member.values[self._fields[item.row()].name])

    def _override(self, line: int, value: str) -> None:
        """Set one value of the golden record, in place of any that was typed there before."""
        if not self._example or not self._exporter:
            return
        records = self._exporter.matched.records
        new = Override.at(records, self._example.kept_row, self._fields[line].name, value)
        replaced = {old for old in self._example.overrides if old.column == new.column} | {new}
        others = [override for override in self._choices.overrides if override not in replaced]
        self._choices.set_overrides([*others, new])

    def _undo_overrides(self) -> None:
        if self._example:
            undone = self._example.overrides
            others = [override for override in self._choices.overrides if override not in undone]
            self._choices.set_overrides(others)


def _rule_options(layout: Layout, unit: Unit, chosen: Rule) -> dict[Rule, str]:
    """Return the rules that suit a unit, with their captions."""
    options = {Rule(Pick.MOST_FREQUENT): "Most frequent", Rule(Pick.KEPT_ROW): "As the kept row"}
    options |= record_rules(layout, chosen)
    if not unit.is_name and not unit.is_address:
        options |= {Rule(Pick.SUM): "Sum", Rule(Pick.ALL_VALUES): "All values"}
    return options


def _member_heading(member: Member, example: GoldenExample) -> str:
    title = f"{member.title}, kept" if member.row == example.kept_row else member.title
    return f"{title}\n{one_line(member.label)}"


def _origin_caption(example: GoldenExample, name: str) -> str:
    """Return where a field's golden value came from, or "" if it is simply blank."""
    origin = example.origins[name]
    if origin in _ORIGIN_CAPTIONS:
        return _ORIGIN_CAPTIONS[origin]
    if not example.values[name]:
        return ""
    titles_by_row = {member.row: member.title for member in example.shown_members}
    return titles_by_row[origin]
