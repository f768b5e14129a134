"""The tabs on the right of the Export page: its sheets, its golden rules and its columns."""

from __future__ import annotations

from PySide6.QtWidgets import QTabWidget

from samewise.export.exporter import Exporter
from samewise.export.previews import Preview
from samewise.export.spec import ExportKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.export.columns import ExportColumns
from samewise.gui.export.golden import GoldenRules
from samewise.gui.state.session import Session
from samewise.gui.widgets.tables import LazyModel, TableView

_FIRST_SHEET, _SECOND_SHEET, _GOLDEN_RULES = range(3)
_MAX_COLUMN_WIDTH = 220


class PreviewTabs(QTabWidget):
    """Shows the tabs that apply to the export in a preview."""

    def __init__(self, session: Session, choices: ExportChoices) -> None:
        super().__init__()
        self._shown_kind: ExportKind | None = None
        self._sheet_models = (LazyModel(), LazyModel())
        self._sheets = (
            TableView("First sheet", self._sheet_models[_FIRST_SHEET]),
            TableView("Second sheet", self._sheet_models[_SECOND_SHEET]),
        )
        self._golden_rules = GoldenRules(session, choices)
        self._columns = ExportColumns(choices)

        for sheet in self._sheets:
            self.addTab(sheet, "")
        self.addTab(self._golden_rules, "Golden rules")
        self.addTab(self._columns, "Columns")

    def show_preview(self, exporter: Exporter, preview: Preview) -> None:
        """Fill the tabs, and turn to the first sheet if the kind of export has changed."""
        kind = preview.export.kind
        if kind is not self._shown_kind:
            self._shown_kind = kind
            self.setCurrentIndex(_FIRST_SHEET)

        tables = preview.tables
        self.setTabVisible(_SECOND_SHEET, len(tables.sheets) > 1)
        for index, (name, table) in enumerate(tables.sheets.items()):
            self._sheet_models[index].set_table(table)
            self._sheets[index].fit_columns(_MAX_COLUMN_WIDTH)
            self.setTabText(index, f"{name} ({tables.sizes[name]:,})")

        self._columns.show_preview(preview)
        self.setTabVisible(_GOLDEN_RULES, kind is ExportKind.GOLDEN)
        if kind is ExportKind.GOLDEN:
            self._golden_rules.show_preview(exporter, preview)

    def show_nothing(self) -> None:
        """Drop every record from the tabs."""
        self._shown_kind = None
        for index, model in enumerate(self._sheet_models):
            model.set_rows([], [])
            self.setTabText(index, "Preview")
        self.setTabVisible(_SECOND_SHEET, False)
        self.setTabVisible(_GOLDEN_RULES, False)
        self._golden_rules.show_nothing()
        self._columns.show_nothing()
