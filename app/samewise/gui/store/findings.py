"""The base classes of the dialogs that show tables of what they find, such as screening."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pyarrow as pa
from PySide6.QtWidgets import QPushButton, QTabWidget, QWidget

from samewise.core.wording import capital, counted
from samewise.gui.data.opening import choose_read_options
from samewise.gui.state.session import Input, Session
from samewise.gui.widgets.basic import ElidedLabel, Notice, Part, button, named
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.io.formats.registry import output_choices, output_formats
from samewise.io.output import write_file

_MAX_EXCEL_ROWS = 1_000_000
_WIDEST_COLUMN = 420


def plain_header(name: str) -> str:
    """Return a header for a column that Samewise adds, such as "Matched ID" for "matched_id"."""
    words = ["ID" if word == "id" else word for word in name.split("_")]
    return capital(" ".join(words))


def file_heading(read: Input) -> ElidedLabel:
    """Return a heading with a file's name and its number of rows."""
    return ElidedLabel(f"{read.source.name}: {counted(len(read.source), 'row')}", "heading")


def reading_notes(inputs: Sequence[Input]) -> Notice:
    """Return a banner with the notes on how the files were read. With no notes, it is hidden."""
    lines = [" ".join(read.source.notes) for read in inputs if read.source.notes]
    return Notice("\n".join(lines))


class TablesDialog(WorkDialog):
    """This dialog shows tables in `tabs`, which a subclass adds to `parts`, and exports them."""

    def __init__(
        self, parent: QWidget, session: Session, title: str, *parts: Part, action: str
    ) -> None:
        super().__init__(parent, session, title, *parts, action=action)
        self.tabs = named(QTabWidget(), "Findings")
        self.resize(1040, 620)

    def show_tables(self, tables: Mapping[str, pa.Table]) -> None:
        """Show a tab for each table in place of the earlier tabs, at the first that has rows."""
        while self.tabs.count():
            earlier_view = self.tabs.widget(0)
            self.tabs.removeTab(0)
            earlier_view.deleteLater()

        for name, table in tables.items():
            model = LazyModel()
            model.set_table(table)
            view = TableView(name, model)
            self.tabs.addTab(view, f"{name} ({len(table):,})")
            view.fit_columns(_WIDEST_COLUMN)

        for index, table in enumerate(tables.values()):
            if len(table):
                self.tabs.setCurrentIndex(index)
                break

    def export(self, suggested_name: str, sheets: Mapping[str, pa.Table]) -> None:
        """Ask for a file, and write tables to it. `suggested_name` has no suffix."""
        most_rows = max(len(table) for table in sheets.values())
        suffix = ".xlsx" if most_rows <= _MAX_EXCEL_ROWS else ".csv"
        # A source's name may hold a slash, which must not be taken for a folder.
        path = ask_save(self, "Export", Path(suggested_name).name + suffix, _output_filter())
        if path is None:
            return
        if path.suffix.lower() not in output_formats():
            path = path.with_name(path.name + suffix)

        protected = self.files_in_use()
        self.work(
            lambda progress: write_file(path, sheets, inputs=protected, progress=progress),
            self.show_written,
            f"Writing {path.name}",
        )

    def files_in_use(self) -> list[Path]:
        """Return the files that an export must not overwrite."""
        files = [read.origin for read in self.session.inputs if isinstance(read.origin, Path)]
        if self.session.store is not None:
            files.append(self.session.store.path)
        return files

    def show_written(self, paths: Sequence[Path]) -> None:
        """Say which files an export wrote."""
        names = ", ".join(str(path) for path in paths)
        self.notice.say(f"Written to {names}", "success")


class FindingsDialog(TablesDialog):
    """This dialog compares `inputs` with the store, and shows tables of what it finds in `tabs`.

    A subclass adds its own widgets and `tabs` to the layout `parts`, and defines `reopen`.
    """

    def __init__(
        self, parent: QWidget, session: Session, inputs: Sequence[Input], title: str, action: str
    ) -> None:
        assert session.store
        super().__init__(parent, session, title, reading_notes(inputs), action=action)

        self.store = session.store
        self.inputs = tuple(inputs)

    @staticmethod
    def reopen(parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
        """Open another dialog of this kind, after one of the files has been read again."""
        raise NotImplementedError

    def make_reading_button(self, read: Input) -> QPushButton:
        """Return a button that asks how to read a file. For a database's table, it is hidden."""
        read_again = partial(self._read_again, read)
        reading_button = button("Sheet, separator, header…", read_again, "link")
        if not isinstance(read.origin, Path):
            reading_button.hide()
        return reading_button

    def _read_again(self, earlier: Input) -> None:
        # This dialog is deleted as it closes, so the callback below must not use it.
        window = self.parentWidget()
        session = self.session
        inputs = self.inputs
        reopen = self.reopen

        def reopen_with(replacement: Input) -> None:
            reopen(window, session, [replacement if read is earlier else read for read in inputs])

        assert isinstance(earlier.origin, Path)
        self.reject()
        choose_read_options(window, session, earlier.origin, earlier, reopen_with)

    def files_in_use(self) -> list[Path]:
        """Return the compared files too, since an export must not overwrite them."""
        origins = [read.origin for read in self.inputs]
        return [
            *super().files_in_use(),
            *(origin for origin in origins if isinstance(origin, Path)),
        ]


def _output_filter() -> str:
    """Return a Qt name filter that offers each format that can be written."""
    return ";;".join(f"{name} (*{suffix})" for suffix, name in output_choices().items())
