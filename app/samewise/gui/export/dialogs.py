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


class ReportDialog(Dialog):
    def __init__(self, parent: QWidget, name: str, write: Callable[[Report], object]) -> None:
        self._name, self._write = name, write
        self._format = Choice("Format", [(".pdf", "PDF"), (".html", "Web page (HTML)")])
        self._samples = QCheckBox("Show sample clusters, which hold personal data")
        advice = (
            "A summary for a manager, with charts: how many duplicates there are, how sure the matches are and how "
            "complete the records are. It holds no personal data unless you add samples."
        )
        parts = (
            Label(advice, wrap=True),
            row(Label("Format"), self._format, None),
            self._samples,
            None,
        )
        super().__init__(parent, "Report", *parts, action="Save the report…")

    def submit(self) -> None:
        suffix = str(self._format.value())
        if path := ask_file(
            self, "Save the report", self._name, suffix, self._format.currentText()
        ):
            self._write(Report(str(path), self._samples.isChecked()))
            self.accept()


def ask_file(parent: QWidget, title: str, name: str, suffix: str, format_name: str) -> Path | None:
    """Some systems' dialogs add no suffix. A file that has the name with the suffix added is asked about again."""
    while path := ask_save(parent, title, f"{name}{suffix}", f"{format_name} (*{suffix})"):
        if path.suffix.lower() in (suffix, *output_formats(), ".pdf", ".html"):
            return path
        if not (whole := path.with_name(path.name + suffix)).exists():
            return whole
        name = str(path)
    return None
