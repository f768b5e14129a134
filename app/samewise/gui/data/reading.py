"""Choosing a file's sheet, separator, encoding and header row, over a live preview."""

from __future__ import annotations

import codecs
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QSpinBox, QWidget

from samewise.core.wording import counted
from samewise.gui.data.menu import Take, read_source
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


class ReadingDialog(Dialog):
    """An option that the user has not touched goes on being detected."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        path: Path,
        current: Input | None,
        take: Take | None,
    ) -> None:
        self._session, self._path, self._current, self._take = session, path, current, take
        self._options = current.options if current and current.options else ReadOptions()
        self._previewing = Latest(session.tasks)
        self._choices = {
            "sheet": Choice("Sheet"),
            "separator": Choice("Separator", _SEPARATORS.items()),
            "encoding": Choice("Encoding", _ENCODINGS.items()),
        }
        self._header_row = named(QSpinBox(), "Header row")
        self._header_row.setRange(0, 1000)
        self._header_row.setValue(1)
        self._header_row.setSpecialValueText("No header")
        self._header_row.valueChanged.connect(partial(self._change, "header_row"))
        self._fields: dict[str, QWidget] = {}
        for option, control in {**self._choices, "header_row": self._header_row}.items():
            control.setMinimumWidth(170)
            self._fields[option] = boxed(
                column(Label(control.accessibleName(), "muted"), control, gap=4)
            )
        for option, choice in self._choices.items():
            choice.activated.connect(
                lambda _place, option=option: self._change(option, self._choices[option].value())
            )
        self._model = LazyModel()
        self._table = TableView("Preview", self._model)
        super().__init__(
            parent,
            f"Read {path.name}",
            row(*self._fields.values(), None),
            self._table,
            action="Read",
        )
        self._add_sheet = button(
            "Add as another source", partial(self._read, None), icon_name="add"
        )
        self.buttons.insertWidget(0, self._add_sheet)
        self._add_sheet.hide()
        self._fields["sheet"].hide()
        self.finished.connect(self._previewing.cancel)
        self.resize(860, 520)
        self._preview()

    def _change(self, option: str, value: Any) -> None:
        self._options = (
            ReadOptions(value) if option == "sheet" else replace(self._options, **{option: value})
        )
        self._preview()

    def _preview(self) -> None:
        path, options = self._path, self._options
        self._previewing.start(
            lambda _: preview_file(path, options), self._show_preview, failed=self._show_unreadable
        )

    def _show_preview(self, preview: Preview) -> None:
        settled, rejected = preview.options, preview.source.rejected
        self._choices["sheet"].set_options((sheet, sheet) for sheet in preview.sheets)
        if settled.encoding:
            settled = replace(settled, encoding=(encoding := codecs.lookup(settled.encoding).name))
            self._choices["encoding"].set_options(
                (_ENCODINGS | {encoding: _ENCODINGS.get(encoding, encoding)}).items()
            )
        for option, field in self._fields.items():
            field.setVisible(getattr(settled, option) is not None)
        for option, choice in self._choices.items():
            choice.set_value(getattr(settled, option))
        with QSignalBlocker(self._header_row):
            self._header_row.setValue(settled.header_row or 0)
        self._model.set_table(preview.source.table)
        self._table.fit_columns()
        self._add_sheet.setVisible(
            self._current is not None and not self._take and len(preview.sheets) > 1
        )
        self.main_button.setEnabled(True)
        unread = (
            f"{counted(len(rejected), 'row')} near the top cannot be read this way."
            if rejected
            else ""
        )
        if unread:
            self.notice.say(unread, "warning")
        else:
            self.notice.say(" ".join(preview.source.notes), "info")
        if settled == ReadOptions():
            self.notice.say("This kind of file can be read in only one way.", "info")

    def _show_unreadable(self, error: Exception) -> None:
        self._model.set_rows((), [])
        self.main_button.setEnabled(False)
        self.show_failure(error)

    def submit(self) -> None:
        self._read(self._current)

    def _read(self, replacing: Input | None) -> None:
        read_source(self._session, self._path, self._options, replacing, take=self._take)
        self.accept()
