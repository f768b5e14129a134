"""Records that arrive while a store is open: what to do with them, and the frame of the dialogs that do it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path

import pyarrow as pa
from PySide6.QtWidgets import QTabWidget, QWidget

from samewise.core.records import Source
from samewise.core.wording import counted
from samewise.gui.data.opening import choose_read_options
from samewise.gui.state.session import Input, Session
from samewise.gui.widgets.basic import ElidedLabel, Notice, Part, button, named, row
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.io.formats.registry import output_choices, output_formats
from samewise.io.output import write_file

_KINDS = ";;".join(f"{name} (*{suffix})" for suffix, name in output_choices().items())
_EXCEL_ROWS = 1_000_000


def likeness(stored: Source, file: Source) -> float:
    """The share of a source's columns that a file has; none, unless it has the ID column."""
    given = {name.strip().casefold() for name in file.table.column_names}
    shared = [name for name in stored.table.column_names if name.strip().casefold() in given]
    return len(shared) / stored.table.num_columns if stored.id_column in shared else 0


class FindingsDialog(WorkDialog):
    """Sets `read` against the store, and shows what comes of it in `tabs`."""

    def __init__(
        self, parent: QWidget, session: Session, read: Input, title: str, *parts: Part, action: str
    ) -> None:
        assert session.store
        self.store, self.read = session.store, read
        self.tabs = named(QTabWidget(), "Findings")
        self.heading = ElidedLabel(
            f"{read.source.name}: {counted(len(read.source), 'row')}", "heading"
        )
        self.reading = button("Sheet, separator, header…", self._change_reading, "link")
        top = row(self.heading, self.reading)
        top.setStretch(0, 1)
        super().__init__(parent, session, title, top, *parts, self.tabs, action=action)
        self.parts.setStretchFactor(self.tabs, 1)
        if read.source.notes:
            self.body.insertWidget(0, Notice(" ".join(read.source.notes)))
        self.reading.setVisible(isinstance(read.origin, Path))
        self.resize(1040, 620)

    def _change_reading(self) -> None:
        window, session = self.parentWidget(), self.session
        kind: Callable[..., Dialog] = type(self)
        assert isinstance(self.read.origin, Path)
        self.reject()
        choose_read_options(
            window,
            session,
            self.read.origin,
            self.read,
            lambda read: kind(window, session, read).open(),
        )

    def show_tables(self, tables: Mapping[str, pa.Table]) -> None:
        while (earlier := self.tabs.widget(0)) is not None:
            self.tabs.removeTab(0)
            earlier.deleteLater()
        for name, table in tables.items():
            model = LazyModel()
            model.set_table(table)
            self.tabs.addTab(view := TableView(name, model), f"{name} ({len(table):,})")
            view.fit_columns(420)
        self.tabs.setCurrentIndex(
            next((place for place, table in enumerate(tables.values()) if len(table)), 0)
        )

    def export(self, word: str, sheets: Mapping[str, pa.Table]) -> None:
        suffix = ".xlsx" if max(map(len, sheets.values())) <= _EXCEL_ROWS else ".csv"
        if not (
            path := ask_save(
                self, "Export", f"{Path(self.read.source.name).name} {word}{suffix}", _KINDS
            )
        ):
            return
        path = (
            path if path.suffix.lower() in output_formats() else path.with_name(path.name + suffix)
        )
        origins = [one.origin for one in (self.read, *self.session.inputs)]
        inputs = [self.store.path, *(origin for origin in origins if isinstance(origin, Path))]
        self.work(
            lambda progress: write_file(path, sheets, inputs=inputs, progress=progress),
            lambda written: self.notice.say(
                f"Written to {', '.join(map(str, written))}", "success"
            ),
            f"Writing {path.name}",
        )
