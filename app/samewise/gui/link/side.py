"""One side of a link: the file or the store that was chosen, and what its columns hold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.gui.data.opening import choose_read_options, file_filter, read_source
from samewise.gui.data.preview import Preview, retagged
from samewise.gui.state.session import Input, Session
from samewise.gui.store.access import store_access
from samewise.gui.widgets.basic import ElidedLabel, Label, button, column, named, row
from samewise.gui.widgets.file_dialogs import ask_open
from samewise.jobs.model import STORE_SUFFIX
from samewise.store.store import Store

_ABOUT_A_STORE = "The store's records keep their own tags, and the store does not change."


@dataclass(frozen=True)
class ChosenStore:
    """A store to link to, with its number of records and the names of its columns."""

    path: Path
    size: int
    columns: tuple[str, ...]

    @staticmethod
    def of(path: Path, records: Records) -> ChosenStore:
        """Describe the store that has these records."""
        names = [name for source in records.sources for name in source.table.column_names]
        return ChosenStore(path, len(records), tuple(dict.fromkeys(names)))


class Side(QWidget):
    """Shows what is `chosen`, and lets the user choose another file or change its tags."""

    changed = Signal()
    failed = Signal(object)

    def __init__(self, session: Session, title: str, advice: str, *, takes_stores: bool) -> None:
        super().__init__()
        self.chosen: Input | ChosenStore | None = None
        self._session = session
        self._title = title
        self._advice = advice
        self._takes_stores = takes_stores

        self._heading = ElidedLabel(title, "heading")
        self._reading_button = button("Sheet, separator, header…", self._ask_how_to_read, "link")
        choose_button = button("Choose…", self._ask_for_file, icon_name="open")
        named(choose_button, f"Choose {title.lower()}")
        self._preview = named(Preview(), title)
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._message = Label(role="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)

        top_row = row(self._heading, self._reading_button, choose_button)
        top_row.setStretch(0, 1)
        layout = column(top_row, gap=4)
        layout.addWidget(self._preview, stretch=1)
        layout.addWidget(self._message, stretch=1)
        self.setLayout(layout)
        self.choose(None)

    @property
    def columns(self) -> tuple[str, ...]:
        """The names of the chosen file's or store's columns."""
        if isinstance(self.chosen, Input):
            return tuple(self.chosen.source.table.column_names)
        return self.chosen.columns if self.chosen else ()

    def choose(self, chosen: Input | ChosenStore | None) -> None:
        """Show a file that has been read, a store, or nothing."""
        self.chosen = chosen
        heading = self._title
        if isinstance(chosen, Input):
            heading += f": {chosen.source.name}, {counted(len(chosen.source), 'row')}"
            self._preview.show_source(chosen.source)
        elif chosen:
            heading += f": {chosen.path.name}, {counted(chosen.size, 'record')}"
        self._heading.setText(heading)

        self._preview.setVisible(isinstance(chosen, Input))
        self._message.setVisible(not isinstance(chosen, Input))
        self._message.setText(_ABOUT_A_STORE if chosen else self._advice)
        is_file = isinstance(chosen, Input) and isinstance(chosen.origin, Path)
        self._reading_button.setVisible(is_file)
        self.changed.emit()

    def _ask_for_file(self) -> None:
        kinds = file_filter("Contact files")
        if self._takes_stores:
            kinds = file_filter("Contact files and stores", STORE_SUFFIX)
        path = ask_open(self, f"Choose {self._title.lower()}", kinds)
        if path is None:
            return

        if self._takes_stores and path.suffix == STORE_SUFFIX:
            work = partial(_read_store, self._session.store, path.absolute())
            title = f"Reading {path.name}"
            self._session.tasks.start(work, self._take, title=title, failed=self._fail)
        else:
            read_source(self._session, path.absolute(), None, None, take=self._take)

    def _ask_how_to_read(self) -> None:
        assert isinstance(self.chosen, Input)
        assert isinstance(self.chosen.origin, Path)
        choose_read_options(self, self._session, self.chosen.origin, self.chosen, self._take)

    def _take(self, chosen: Input | ChosenStore) -> None:
        # Qt has deleted this widget if the user closed the dialog while the file was being read.
        if isValid(self):
            self.choose(chosen)

    def _fail(self, error: Exception) -> None:
        if isValid(self):
            self.failed.emit(error)

    def _change_tag(self, index: int, tag: str | None) -> None:
        assert isinstance(self.chosen, Input)
        source = self.chosen.source
        self.chosen = replace(self.chosen, source=source.tagged(retagged(source, index, tag)))
        self._preview.show_source(self.chosen.source)


def _read_store(open_store: Store | None, path: Path, _progress: Progress) -> ChosenStore:
    with store_access(open_store, path) as store:
        return ChosenStore.of(path, store.snapshot().records)
