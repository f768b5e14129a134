"""The Export page's dialogs for the report and the file to write."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from samewise.export.spec import Report
from samewise.gui.widgets.basic import Choice, Label, row
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.messages import Dialog
from samewise.io.formats.registry import output_formats

_REPORT_FORMATS = {".pdf": "PDF", ".html": "Web page (HTML)"}
_REPORT_ADVICE = (
    "A summary for a manager, with charts: how many duplicates there are, how sure the matches "
    "are and how complete the records are. It holds no personal data unless you add samples."
)


class ReportDialog(Dialog):
    """Asks for a report's format and file, and then calls `write`."""

    def __init__(
        self, parent: QWidget, suggested_name: str, write: Callable[[Report], object]
    ) -> None:
        self._suggested_name = suggested_name
        self._write = write
        self._format = Choice("Format", _REPORT_FORMATS.items())
        self._samples = QCheckBox("Show sample clusters, which hold personal data")

        format_row = row(Label("Format"), self._format, None)
        parts = (Label(_REPORT_ADVICE, wrap=True), format_row, self._samples, None)
        super().__init__(parent, "Report", *parts, action="Save the report…")

    def submit(self) -> None:
        """Ask for the file and write the report. If no file is chosen, the dialog stays open."""
        suffix = str(self._format.value())
        format_name = _REPORT_FORMATS[suffix]
        path = ask_file(self, "Save the report", self._suggested_name, suffix, format_name)
        if path:
            self._write(Report(str(path), self._samples.isChecked()))
            self.accept()


def ask_file(parent: QWidget, title: str, name: str, suffix: str, format_name: str) -> Path | None:
    """Ask where to save a file, and return a path with a known suffix, or None if cancelled."""
    known_suffixes = (suffix, *output_formats(), *_REPORT_FORMATS)
    while True:
        path = ask_save(parent, title, f"{name}{suffix}", f"{format_name} (*{suffix})")
        if path is None or path.suffix.lower() in known_suffixes:
            return path

        # Some systems' dialogs add no suffix, and so cannot have warned that the file exists.
        path_with_suffix = path.with_name(path.name + suffix)
        if not path_with_suffix.exists():
            return path_with_suffix
        name = str(path)
