"""The Export page, where the user chooses what to export, sees it and writes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QStackedLayout, QWidget
from shiboken6 import isValid

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.precision import AccuracyCheck
from samewise.export.exporter import Exporter
from samewise.export.previews import PREVIEW_ROWS, Preview, preview
from samewise.export.spec import Export, ExportKind, Report
from samewise.export.writing import Written, run_export
from samewise.gui.export.choices import ExportChoices
from samewise.gui.export.dialogs import ReportDialog, ask_file
from samewise.gui.export.flags import FlagDialog, flag_summary
from samewise.gui.export.options import ExportOptions
from samewise.gui.export.tabs import PreviewTabs
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest, Task
from samewise.gui.widgets.basic import (
    Choice,
    EmptyState,
    Notice,
    PageHeader,
    Tone,
    boxed,
    button,
    column,
    row,
    scrolling,
)
from samewise.gui.widgets.messages import Dialog, report_in
from samewise.gui.widgets.page import Page
from samewise.io.formats.registry import output_choices
from samewise.reports.activity import Activity
from samewise.reports.writing import write_report

# A format is known by its files' suffix, except for these two.
_EXACT_CSV = "exact CSV"
_DATABASE = "database"
_FORMAT_CAPTIONS = {
    **output_choices(),
    _EXACT_CSV: "CSV, formulas not defused",
    _DATABASE: "Database table",
}
_STALE_WARNING = "The data or the rules have changed since these duplicates were found."
_UNSCREENED = (
    "Everyone in all your files is mailed. If one is a do-not-contact file, "
    "tick “Screen against” for it on the left."
)
_WIDEST_OPTION = "Every row, with its cluster 10,000,000"
# This is the room for a radio button, the card's margins and a scroll bar.
_OPTIONS_PADDING = 84


class ExportPage(Page):
    """This page has the options on the left, and a preview of what they give on the right."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._choices = ExportChoices.of(session)
        self._exporter: Exporter | None = None
        self._preview: Preview | None = None
        self._written_file = Path()
        self._preview_task = Latest(session.tasks)
        self._writing_task: Task | None = None

        self._build_header()
        self._build_banners()
        self._options = ExportOptions(self._choices)
        self._tabs = PreviewTabs(session, self._choices)
        self._lay_out()
        self._connect_signals()
        self._drop_old_result()

    def _build_header(self) -> None:
        report_button = button("Report…", self._ask_for_report, icon_name="chart")
        self._format = Choice("Format", _FORMAT_CAPTIONS.items())
        self._export_button = button("Export…", self._ask_for_destination, "primary", "export")
        self._header = PageHeader("Export", "", report_button, self._format, self._export_button)

    def _build_banners(self) -> None:
        find_again_button = button("Find duplicates again", self.session.run, "link")
        self._stale_banner = Notice("", "warning", find_again_button)

        self._file_links = (
            button("Open", lambda: _open_outside(self._written_file), "link"),
            button("Show folder", lambda: _open_outside(self._written_file.parent), "link"),
        )
        self._outcome_banner = Notice("", "info", *self._file_links)
        self._flags_banner = Notice("", "info", button("Change…", self._ask_about_flags, "link"))
        self._unscreened_banner = Notice("", "warning")

    def _lay_out(self) -> None:
        options = scrolling(column(self._options))
        text_width = self.fontMetrics().horizontalAdvance(_WIDEST_OPTION)
        options.setFixedWidth(text_width + _OPTIONS_PADDING)
        options.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        right = column(self._unscreened_banner, self._flags_banner, self._tabs, gap=4)
        body = row(options, right, gap=14)
        self._content = boxed(column(self._header, self._stale_banner, self._outcome_banner, body))

        self._no_result = self._build_empty_state()
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._no_result)
        self._stack.addWidget(self._content)

    def _build_empty_state(self) -> QWidget:
        advice = (
            "Find the duplicates first. "
            "Then come here for a clean list, golden records or a report."
        )
        data_button = button("Go to Data", partial(self.session.show_page, "data"), "primary")
        return EmptyState("export", "Nothing to export yet", advice, data_button)

    def _connect_signals(self) -> None:
        session = self.session
        self.follow(
            session.result_changed,
            session.stale_changed,
            session.selection_changed,
            self._choices.changed,
        )
        session.result_changed.connect(self._drop_old_result)
        session.tasks.changed.connect(self._enable_export_button)
        self._choices.changed.connect(self._options.show_choices)
        self._choices.changed.connect(lambda: self._outcome_banner.say(""))

    # The preview

    def refresh(self) -> None:
        """Start to prepare the preview of the chosen export."""
        matched = self.session.matched
        self._stale_banner.say(_STALE_WARNING if self.session.stale else "")
        if matched is None:
            self._stack.setCurrentWidget(self._no_result)
            return
        self._stack.setCurrentWidget(self._content)

        if self._exporter is None:
            self._exporter = Exporter(matched)
        self._exporter.overrides = self._choices.overrides
        export = self._choices.export
        self._preview_task.start(
            partial(preview, self._exporter, export),
            partial(self._show_preview, export),
            title="Preparing the preview",
            failed=self._show_failure,
        )

    def _drop_old_result(self) -> None:
        """Clear the page at once, even while hidden, so that a locked store leaves no record."""
        self._preview_task.cancel()
        self._exporter = None
        self._preview = None
        self._tabs.show_nothing()
        self._outcome_banner.say("")
        self._flags_banner.say("")
        self._unscreened_banner.say("")

    def _show_preview(self, requested: Export, new_preview: Preview) -> None:
        if requested is not self._choices.export or not self._exporter:
            return
        self._preview = new_preview
        # The preview has dropped any choices that do not fit these records.
        self._choices.export = new_preview.export

        self._options.show_preview(new_preview)
        self._tabs.show_preview(self._exporter, new_preview)
        self._header.subtitle.setText(_subtitle(self._exporter, new_preview))
        tone: Tone = "warning" if new_preview.flags.unread else "info"
        self._flags_banner.say(flag_summary(new_preview), tone)
        self._unscreened_banner.say(_UNSCREENED if _mails_every_file(new_preview) else "")
        self._enable_export_button()

    def _enable_export_button(self) -> None:
        is_writing = self._writing_task is not None and self._writing_task.running
        self._export_button.setEnabled(self._preview is not None and not is_writing)

    def _ask_about_flags(self) -> None:
        if self._preview:
            records = self._preview.layout.records
            FlagDialog(self, self._choices, records, self._preview.flags).open()

    # Writing

    def _ask_for_destination(self) -> None:
        if self._preview and self._preview.flags.unread:
            self._ask_about_flags()
            return

        chosen_format = str(self._format.value())
        export = replace(self._choices.export, exact=chosen_format == _EXACT_CSV)
        if chosen_format == _DATABASE:
            from samewise.gui.export.database import DatabaseDialog

            DatabaseDialog(self, self.session, export, self.write).open()
            return

        suffix = ".csv" if export.exact else chosen_format
        name = self._choices.suggested_name()
        path = ask_file(self, "Export", name, suffix, _FORMAT_CAPTIONS[suffix])
        if path:
            self.write(replace(export, file=str(path)))

    def write(
        self,
        export: Export,
        dialog: Dialog | None = None,
        safe_url: Callable[[], str] = lambda: "",
    ) -> Task:
        """Start to write an export. A `dialog` is closed on success, and shows any failure.

        For a database, `safe_url` gives the address to remember, which holds no password.
        """
        exporter = self._exporter
        input_files = self._choices.input_files()

        def work(progress: Progress) -> tuple[Export, Written]:
            assert exporter
            written = run_export(exporter, export, input_files, progress)
            return replace(export, database=safe_url()), written

        def done(outcome: tuple[Export, Written]) -> None:
            safe_export, written = outcome
            self._choices.remember_export(safe_export)
            summary = written.summary([path.name for path in written.files])
            self._show_success(summary, written.files[0] if written.files else None)
            # Qt has deleted the dialog if the user closed it meanwhile.
            if dialog and isValid(dialog):
                dialog.accept()

        def failed(error: Exception) -> None:
            if dialog and isValid(dialog):
                dialog.show_failure(error)
            else:
                self._show_failure(error)

        self._outcome_banner.say("")
        self._writing_task = self.session.tasks.start(work, done, title="Exporting", failed=failed)
        self._enable_export_button()
        return self._writing_task

    def _ask_for_report(self) -> None:
        ReportDialog(self, self._choices.suggested_name("report"), self._write_report).open()

    def _write_report(self, report: Report) -> None:
        matched = self.session.matched
        store = self.session.store
        level = self._choices.export.level
        input_files = self._choices.input_files()

        def work(progress: Progress) -> Path:
            assert matched
            accuracy = AccuracyCheck.load(store) if store else None
            activity = Activity.of(store) if store else None
            return write_report(matched, report, level, input_files, progress, accuracy, activity)

        def done(path: Path) -> None:
            self._choices.remember_report(report)
            self._show_success(f"The report was written to {path.name}.", path)

        self.session.tasks.start(work, done, title="Writing the report", failed=self._show_failure)

    def _show_success(self, text: str, written_file: Path | None) -> None:
        self._offer_file(written_file)
        self._outcome_banner.say(text, "success")

    def _show_failure(self, error: Exception) -> None:
        self._offer_file(None)
        self._outcome_banner.say("")
        report_in(self._outcome_banner, error)

    def _offer_file(self, path: Path | None) -> None:
        """Show the links that open a file and its folder, or hide them if there is none."""
        self._written_file = path or Path()
        for link in self._file_links:
            link.setVisible(path is not None)


def _mails_every_file(shown: Preview) -> bool:
    has_several = len(shown.layout.records.sources) > 1
    return shown.export.kind is ExportKind.MAILING and has_several and not shown.do_not_contact


def _subtitle(exporter: Exporter, shown: Preview) -> str:
    matched = exporter.matched
    subtitle = f"{counted(len(matched.records), 'record')}, matched with {matched.settings.name}."
    if max(shown.tables.sizes.values()) > PREVIEW_ROWS:
        subtitle += f" The preview shows the first {PREVIEW_ROWS} rows."
    return subtitle


def _open_outside(path: Path) -> None:
    """Open a file or a folder in the program that the system uses for it."""
    QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
