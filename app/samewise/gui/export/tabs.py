"""The tabs on the right of the Export page: its sheets, and the choices that need room."""

from __future__ import annotations

from PySide6.QtWidgets import QTabWidget

from samewise.export.exporter import Exporter
from samewise.export.previews import Preview
from samewise.export.spec import ExportKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.export.columns import ExportColumns
from samewise.gui.export.golden import GoldenRules
from samewise.gui.export.leaving_out import LeaveOut
from samewise.gui.export.tidying import TidyOptions
from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import plain_caption
from samewise.gui.widgets.tables import LazyModel, TableView

_FIRST_SHEET = 0
_SHEET_NAMES = ("First sheet", "Second sheet")
_MAX_COLUMN_WIDTH = 220


class PreviewTabs(QTabWidget):
    """Shows the tabs that apply to the export in a preview."""

    def __init__(self, session: Session, choices: ExportChoices) -> None:
        super().__init__()
        self._shown_kind: ExportKind | None = None
        self._sheet_models: list[LazyModel] = []
        self._sheets: list[TableView] = []
        self._golden_rules = GoldenRules(session, choices)
        self._leave_out = LeaveOut(choices)
        self._tidy = TidyOptions(choices)
        self._columns = ExportColumns(choices)

        for name in _SHEET_NAMES:
            self._add_sheet(name)
        self.addTab(self._golden_rules, "Golden rules")
        self.addTab(self._leave_out, "Leave out")
        self.addTab(self._tidy, "Tidy")
        self.addTab(self._columns, "Columns")

    def _add_sheet(self, name: str) -> None:
        self._sheet_models.append(LazyModel())
        self._sheets.append(TableView(name, self._sheet_models[-1]))
        self.insertTab(len(self._sheets) - 1, self._sheets[-1], "")

    def _show_sheet_tabs(self, count: int) -> None:
        """Show this many tabs for sheets. A file to load back has one for each source."""
        while len(self._sheets) < count:
            self._add_sheet(f"Sheet {len(self._sheets) + 1}")
        for index in range(len(self._sheets)):
            self.setTabVisible(index, index < count)

    def show_preview(self, exporter: Exporter, preview: Preview) -> None:
        """Fill the tabs, and turn to the first sheet if the kind of export has changed."""
        kind = preview.export.kind
        if kind is not self._shown_kind:
            self._shown_kind = kind
            self.setCurrentIndex(_FIRST_SHEET)

        tables = preview.tables
        self._show_sheet_tabs(len(tables.sheets))
        for index, (name, table) in enumerate(tables.sheets.items()):
            self._sheet_models[index].set_table(table)
            self._sheets[index].fit_columns(_MAX_COLUMN_WIDTH)
            self.setTabText(index, f"{plain_caption(name)} ({tables.sizes[name]:,})")

        self._columns.show_preview(preview)
        self._tidy.show_preview(preview)
        self.setTabVisible(self.indexOf(self._tidy), kind.can_be_tidied)
        self.setTabVisible(self.indexOf(self._leave_out), kind is ExportKind.MAILING)
        if kind is ExportKind.MAILING:
            self._leave_out.show_preview(preview)

        self.setTabVisible(self.indexOf(self._columns), bool(tables.offered))
        has_rules = kind in (ExportKind.GOLDEN, ExportKind.LOAD_BACK)
        self.setTabVisible(self.indexOf(self._golden_rules), has_rules)
        if has_rules:
            self._golden_rules.show_preview(exporter, preview)

    def show_nothing(self) -> None:
        """Drop every record from the tabs."""
        self._shown_kind = None
        for index, model in enumerate(self._sheet_models):
            model.set_rows([], [])
            self.setTabText(index, "Preview")
        self._show_sheet_tabs(1)
        self.setTabVisible(self.indexOf(self._golden_rules), False)
        self.setTabVisible(self.indexOf(self._leave_out), False)
        self._golden_rules.show_nothing()
        self._leave_out.show_nothing()
        self._columns.show_nothing()
