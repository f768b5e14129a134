"""The dialog for choosing a file's sheet, separator, encoding and header row, over a preview."""

from __future__ import annotations

import codecs
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from samewise.core.wording import counted
from samewise.gui.state.session import Input, Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Choice, Label, boxed, button, column, named, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.io.files import Preview, ReadOptions, preview_file

_SEPARATORS = {
    ",": "Comma",
    ";": "Semicolon",
    "\t": "Tab",
    "|": "Bar |",
    ":": "Colon",
    " ": "Space",
    "~": "Tilde ~",
    "^": "Caret ^",
}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (Windows)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
}
_LAST_HEADER_ROW = 1000
_MIN_CONTROL_WIDTH = 170


class ReadingDialog(Dialog):
    """Asks how to read a file. An option that the user has not touched is still detected.

    `read` is called with the options, and with the input that the file should replace, if any.
    With `may_add_sheets`, another sheet can be read beside the `current` one.
    """

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        path: Path,
        current: Input | None,
        read: Callable[[ReadOptions, Input | None], object],
        *,
        may_add_sheets: bool,
    ) -> None:
        self._path = path
        self._current = current
        self._read = read
        self._may_add_sheets = may_add_sheets
        self._chosen = current.options if current and current.options else ReadOptions()
        self._preview_task = Latest(session.tasks)

        self._build_controls()
        self._table_model = LazyModel()
        self._table = TableView("Preview", self._table_model)
        controls = row(*self._labelled_controls.values(), None)
        super().__init__(parent, f"Read {path.name}", controls, self._table, action="Read")

        self._add_sheet_button = button("Add as another source", self._add_sheet, icon_name="add")
        self.buttons.insertWidget(0, self._add_sheet_button)
        # These two wait for the preview to show that the file has sheets.
        self._add_sheet_button.hide()
        self._labelled_controls["sheet"].hide()

        self.finished.connect(self._preview_task.cancel)
        self.resize(860, 520)
        self._load_preview()

    def _build_controls(self) -> None:
        """Build a control for each option. They are kept by their names in `ReadOptions`."""
        self._choices = {
            "sheet": Choice("Sheet"),
            "separator": Choice("Separator", _SEPARATORS.items()),
            "encoding": Choice("Encoding", _ENCODINGS.items()),
        }
        for option, choice in self._choices.items():
            choice.activated.connect(partial(self._take_choice, option))

        self._header_row = named(QSpinBox(), "Header row")
        self._header_row.setRange(0, _LAST_HEADER_ROW)
        self._header_row.setValue(1)
        self._header_row.setSpecialValueText("No header")
        self._header_row.valueChanged.connect(partial(self._change, "header_row"))

        controls: dict[str, QWidget] = {**self._choices, "header_row": self._header_row}
        self._labelled_controls: dict[str, QWidget] = {}
        for option, control in controls.items():
            control.setMinimumWidth(_MIN_CONTROL_WIDTH)
            label = Label(control.accessibleName(), "muted")
            self._labelled_controls[option] = boxed(column(label, control, gap=4))

    def submit(self) -> None:
        """Read the file with the chosen options, in place of the current input."""
        self._read(self._chosen, self._current)
        self.accept()

    def _add_sheet(self) -> None:
        self._read(self._chosen, None)
        self.accept()

    def _take_choice(self, option: str, _index: int) -> None:
        self._change(option, self._choices[option].value())

    def _change(self, option: str, value: Any) -> None:
        if option == "sheet":
            # What was chosen for one sheet says nothing about another.
            self._chosen = ReadOptions(sheet=value)
        else:
            self._chosen = replace(self._chosen, **{option: value})
        self._load_preview()

    def _load_preview(self) -> None:
        path = self._path
        options = self._chosen
        self._preview_task.start(
            lambda _: preview_file(path, options), self._show_preview, failed=self._show_unreadable
        )

    def _show_preview(self, preview: Preview) -> None:
        self._choices["sheet"].set_options((sheet, sheet) for sheet in preview.sheets)
        self._show_options(preview.options)
        self._table_model.set_table(preview.source.table)
        self._table.fit_columns()
        self._add_sheet_button.setVisible(self._may_add_sheets and len(preview.sheets) > 1)
        self.main_button.setEnabled(True)

        rejected = preview.source.rejected
        if preview.options == ReadOptions():
            self.notice.say("This kind of file can be read in only one way.", "info")
        elif rejected:
            rows = counted(len(rejected), "row")
            self.notice.say(f"{rows} near the top cannot be read this way.", "warning")
        else:
            self.notice.say(" ".join(preview.source.notes), "info")

    def _show_options(self, options: ReadOptions) -> None:
        """Show the options that the file was read with, and hide those that it has no use for."""
        if options.encoding:
            # An encoding has several names, and may be one that is not usually listed.
            encoding = codecs.lookup(options.encoding).name
            options = replace(options, encoding=encoding)
            captions = dict(_ENCODINGS)
            captions.setdefault(encoding, encoding)
            self._choices["encoding"].set_options(captions.items())

        for option, labelled_control in self._labelled_controls.items():
            labelled_control.setVisible(getattr(options, option) is not None)
        for option, choice in self._choices.items():
            choice.set_value(getattr(options, option))
        with QSignalBlocker(self._header_row):
            self._header_row.setValue(options.header_row or 0)

    def _show_unreadable(self, error: Exception) -> None:
        self._table_model.set_rows((), [])
        self.main_button.setEnabled(False)
        self.show_failure(error)
