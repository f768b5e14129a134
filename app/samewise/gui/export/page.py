"""The Export page: choose what to hand over, see it, and write it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedLayout, QTabWidget
from shiboken6 import isValid

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.export.exporter import Exporter
from samewise.export.previews import PREVIEW_ROWS, Preview, preview
from samewise.export.spec import Export, ExportKind, Report
from samewise.export.writing import Written, run_export
from samewise.gui.export.choices import ExportChoices
from samewise.gui.export.columns import ExportColumns
from samewise.gui.export.dialogs import ReportDialog, ask_file
from samewise.gui.export.flags import FlagDialog, flag_summary
from samewise.gui.export.golden import GoldenRules
from samewise.gui.export.options import ExportOptions
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest, Task
from samewise.gui.widgets.basic import (
    Choice,
    EmptyState,
    Notice,
    PageHeader,
    boxed,
    button,
    column,
    row,
    scrolling,
)
from samewise.gui.widgets.messages import Dialog, report_in
from samewise.gui.widgets.page import Page
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.reports.writing import write_report

_EXACT_CSV = "exact.csv"
_FORMATS = {
    ".xlsx": "Excel",
    ".csv": "CSV",
    _EXACT_CSV: "CSV, formulas not defused",
    ".parquet": "Parquet",
    "": "Database table",
}


class ExportPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._choices = ExportChoices.of(session)
        self._exporter: Exporter | None = None
        self._preview: Preview | None = None
        self._written = Path()
        self._latest = Latest(session.tasks)
        self._writing: Task | None = None

        self._format = Choice("Format", _FORMATS.items())
        self._save = button("Export…", self._choose_destination, "primary", "export")
        self._header = PageHeader(
            "Export", "", button("Report…", self._ask_report, "", "chart"), self._format, self._save
        )
        again = button("Find duplicates again", session.run, "link")
        self._stale = Notice("", "warning", again)
        self._open = button("Open", lambda: _open(self._written), "link")
        self._show = button("Show folder", lambda: _open(self._written.parent), "link")
        self._outcome = Notice("", "info", self._open, self._show)
        self._flags = Notice("", "info", button("Change…", self._ask_flags, "link"))

        self._options, self._columns = ExportOptions(self._choices), ExportColumns(self._choices)
        self._golden = GoldenRules(session, self._choices)
        self._sheets = [TableView(name, LazyModel()) for name in ("First sheet", "Second sheet")]
        self._tabs = QTabWidget()
        for part, title in (
            *((sheet, "") for sheet in self._sheets),
            (self._golden, "Golden rules"),
            (self._columns, "Columns"),
        ):
            self._tabs.addTab(part, title)
        left = scrolling(column(self._options))
        left.setFixedWidth(
            self.fontMetrics().horizontalAdvance("Every row, with its cluster 10,000,000") + 84
        )
        left.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        body = row(left, column(self._flags, self._tabs, gap=4), gap=14)
        advice = "Find the duplicates first. Then come here for a clean list, golden records or a report."
        empty = EmptyState(
            "export",
            "Nothing to export yet",
            advice,
            button("Go to Data", partial(session.show_page, "data"), "primary"),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(empty)
        self._stack.addWidget(boxed(column(self._header, self._stale, self._outcome, body)))
        self.follow(session.result_changed, session.stale_changed, self._choices.changed)
        session.result_changed.connect(self._forget_result)
        session.selection_changed.connect(self.refresh_soon)
        session.tasks.changed.connect(self._enable)
        self._choices.changed.connect(self._options.show_choices)
        self._choices.changed.connect(lambda: self._outcome.say(""))
        self._forget_result()

    def refresh(self) -> None:
        matched = self.session.matched
        self._stack.setCurrentIndex(int(matched is not None))
        self._stale.say(
            "The data or the rules have changed since these duplicates were found."
            * self.session.stale
        )
        if matched is not None:
            exporter = self._exporter = self._exporter or Exporter(matched)
            exporter.overrides, export = self._choices.overrides, self._choices.export
            done = partial(self._show_preview, export)
            self._latest.start(
                partial(preview, exporter, export),
                done,
                title="Preparing the preview",
                failed=self._fail,
            )

    def _forget_result(self) -> None:
        """At once, even while hidden: the store may have been locked."""
        self._latest.cancel()
        self._exporter = self._preview = None
        for place, sheet in enumerate(self._sheets):
            _model(sheet).set_rows([], [])
            self._tabs.setTabText(place, "Preview")
        for place in (1, 2):
            self._tabs.setTabVisible(place, False)
        self._golden.show_nothing()
        self._columns.show_preview(None)
        self._outcome.say("")
        self._flags.say("")

    def _show_preview(self, asked: Export, shown: Preview) -> None:
        if asked is not self._choices.export or not self._exporter:
            return
        if not self._preview or self._preview.export.kind is not shown.export.kind:
            self._tabs.setCurrentIndex(0)
        self._preview, self._choices.export = shown, shown.export
        self._options.show_preview(shown)
        self._columns.show_preview(shown)
        self._tabs.setTabVisible(1, len(shown.tables.sheets) > 1)
        self._tabs.setTabVisible(2, shown.export.kind is ExportKind.GOLDEN)
        for place, (name, table) in enumerate(shown.tables.sheets.items()):
            _model(self._sheets[place]).set_table(table)
            self._sheets[place].fit_columns(220)
            self._tabs.setTabText(place, f"{name} ({shown.tables.sizes[name]:,})")
        if shown.export.kind is ExportKind.GOLDEN:
            self._golden.show_preview(self._exporter, shown)
        matched = self._exporter.matched
        first = f" The preview shows the first {PREVIEW_ROWS} rows." * (
            max(shown.tables.sizes.values()) > PREVIEW_ROWS
        )
        self._header.subtitle.setText(
            f"{counted(len(matched.records), 'record')}, matched with {matched.settings.name}.{first}"
        )
        self._flags.say(flag_summary(shown), "warning" if shown.flags.unread else "info")
        self._enable()

    def _enable(self) -> None:
        self._save.setEnabled(
            self._preview is not None and not (self._writing and self._writing.running)
        )

    def _ask_flags(self) -> None:
        if self._preview:
            FlagDialog(
                self, self._choices, self._preview.layout.records, self._preview.flags
            ).open()

    def _choose_destination(self) -> None:
        if self._preview and self._preview.flags.unread:
            self._ask_flags()
            return

        exact = self._format.value() == _EXACT_CSV
        export, suffix = (
            replace(self._choices.export, exact=exact),
            ".csv" if exact else str(self._format.value()),
        )
        if not suffix:
            from samewise.gui.export.database import DatabaseDialog

            DatabaseDialog(self, self.session, export, self.write).open()
        elif path := ask_file(
            self, "Export", self._choices.suggested_name(), suffix, _FORMATS[suffix]
        ):
            self.write(replace(export, file=str(path)))

    def write(
        self, export: Export, dialog: Dialog | None = None, safe_url: Callable[[], str] = str
    ) -> Task:
        """For a database, `safe_url` gives the address to remember, which holds no password."""
        exporter, inputs = self._exporter, self._choices.input_files()

        def work(progress: Progress) -> tuple[Export, Written]:
            assert exporter
            written = run_export(exporter, export, inputs, progress)
            return replace(export, database=safe_url()), written

        def done(outcome: tuple[Export, Written]) -> None:
            remembered, written = outcome
            self._choices.remember(remembered)
            self._tell(written.summary([path.name for path in written.files]), *written.files[:1])
            if dialog and isValid(dialog):
                dialog.accept()

        def failed(error: Exception) -> None:
            dialog.show_failure(error) if dialog and isValid(dialog) else self._fail(error)

        self._outcome.say("")
        self._writing = self.session.tasks.start(work, done, title="Exporting", failed=failed)
        self._enable()
        return self._writing

    def _ask_report(self) -> None:
        ReportDialog(self, self._choices.suggested_name("report"), self._write_report).open()

    def _write_report(self, report: Report) -> None:
        matched, level, inputs = (
            self.session.matched,
            self._choices.export.level,
            self._choices.input_files(),
        )

        def work(progress: Progress) -> Path:
            assert matched
            return write_report(matched, report, level, inputs, progress)

        def done(path: Path) -> None:
            self._choices.reports = [
                *(one for one in self._choices.reports if one.file != report.file),
                report,
            ]
            self._tell(f"The report was written to {path.name}.", path)

        self.session.tasks.start(work, done, title="Writing the report", failed=self._fail)

    def _tell(self, text: str, path: Path | None = None) -> None:
        self._written = path or Path()
        for link in (self._open, self._show):
            link.setVisible(path is not None)
        self._outcome.say(text, "success")

    def _fail(self, error: Exception) -> None:
        self._tell("")
        report_in(self._outcome, error)


def _model(sheet: TableView) -> LazyModel:
    model = sheet.model()
    assert isinstance(model, LazyModel)
    return model


def _open(path: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
