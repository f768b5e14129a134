"""Bringing records in: the File menu's items, and reading on a worker thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from samewise.errors import SamewiseError
from samewise.gui import features
from samewise.gui.file_dialogs import ask_open, ask_open_many
from samewise.gui.messages import Message, confirm
from samewise.gui.preferences import forget_recent, recent_paths, remember_recent
from samewise.gui.session import DatabaseOrigin, Input, Session
from samewise.gui.tasks import Task
from samewise.gui.widgets import Notice, plain_caption
from samewise.gui.window import ANY_FILE, MainWindow
from samewise.progress import Progress
from samewise.shipped import RESOURCES

if TYPE_CHECKING:
    from samewise.sources.files import ReadOptions
    from samewise.sources.records import Source

Take: TypeAlias = Callable[[Input], object]
SAMPLE = RESOURCES / "sample.csv"
_A_LONG_RUN_MS = 300


def install(window: MainWindow) -> None:
    session = window.session
    window.openers[ANY_FILE] = partial(add_files, session)
    window.add_action("File", "&Open…", partial(choose_files, window, session), QKeySequence.StandardKey.Open)
    recent = QMenu("Open &Recent", window)
    recent.aboutToShow.connect(partial(_list_recent, recent, session))
    window.menu("File").addMenu(recent)
    window.add_action("File", "Open from a &Database…", partial(choose_database, window, session))
    window.add_action("File", "Try the &Sample", partial(session.open_paths, [SAMPLE]))
    window.menu("File").addSeparator()
    find = window.add_action("File", "&Find Duplicates", partial(find_duplicates, session), "Ctrl+R")
    find.setEnabled(False)
    session.inputs_changed.connect(lambda: find.setEnabled(bool(session.inputs) and session.store is None))
    window.menu("File").addSeparator()

    def build_clusters_while_waiting() -> None:
        if session.is_running:
            QTimer.singleShot(_A_LONG_RUN_MS, window, partial(window.page, "clusters"))

    session.tasks.changed.connect(build_clusters_while_waiting)


def find_duplicates(session: Session) -> None:
    session.run(partial(session.show_page, "clusters"))


def choose_files(parent: QWidget, session: Session) -> None:
    session.open_paths(ask_open_many(parent, "Open", _kinds("Contact files and stores", ".samewise")))


def choose_file_for(parent: QWidget, session: Session, dialog: str) -> None:
    """Read a file, and give it to a dialog that sets it against the store. `dialog` is named as in `features`."""
    if path := ask_open(parent, "Choose a file", _kinds("Contact files")):
        read_source(session, path, None, None, take=partial(_open_against_store, dialog, parent, session))


def _open_against_store(name: str, parent: QObject | None, session: Session, read: Input) -> None:
    """Open a dialog that sets a file against the store, with the notes on how the file was read."""
    dialog = features.load(name)(parent, session, read)
    if read.source.notes:
        dialog.body.insertWidget(0, Notice(" ".join(read.source.notes)))
    dialog.open()


def _kinds(name: str, *more: str) -> str:
    from samewise.sources.files import READABLE_SUFFIXES

    return f"{name} ({' '.join(f'*{suffix}' for suffix in (*READABLE_SUFFIXES, *more))});;All files (*)"


def choose_database(parent: QWidget, session: Session) -> None:
    from samewise.gui.data_database import DatabaseDialog

    DatabaseDialog(parent, session).open()


def choose_read_options(
    parent: QWidget, session: Session, path: Path, current: Input | None, take: Take | None = None
) -> None:
    from samewise.gui.data_reading import ReadingDialog

    ReadingDialog(parent, session, path, current, take).open()


def read_database(origin: DatabaseOrigin, progress: Progress, rows: int | None = None) -> Source:
    from samewise.sources.databases import read_query, read_table

    if origin.table is not None:
        return read_table(origin.url, origin.table, progress, rows=rows)
    return read_query(origin.url, origin.query or "", progress=progress, rows=rows)


def read_input(origin: Path | DatabaseOrigin, options: ReadOptions | None, progress: Progress) -> Input:
    """With its tags and country guessed. For a worker thread."""
    from samewise.sources.files import read_file
    from samewise.sources.guessing import guess_country, guess_tags

    with progress.stage("Reading"):
        source = read_file(origin, options, progress) if isinstance(origin, Path) else read_database(origin, progress)
    if options and options.sheet:
        source = replace(source, name=f"{source.name} {options.sheet}")
    with progress.stage("Guessing what the columns hold"):
        source = source.tagged(guess_tags(source))
        return Input(source, origin, options, guess_country(source))


def add_files(session: Session, paths: Sequence[Path]) -> None:
    """They are read in order. A file that is open already is read again."""
    if session.store and len(paths) > 1 and isinstance(window := session.parent(), QWidget):

        def start_anew() -> None:
            session.close_store()
            add_files(session, paths)

        question = (
            f"Close {session.store.name}, which is saved, and find the duplicates in these {len(paths)} files? "
            "To refresh the store from a file, or to screen one, open one file at a time."
        )
        confirm(window, question, "Start something new", start_anew)
        return
    task = None
    for path in map(Path.absolute, paths):
        open_already: list[Input | None] = [one for one in session.inputs if one.origin == path]
        for current in open_already or [None]:
            task = read_source(session, path, current.options if current else None, current, after=task)
    session.show_page("data")


def read_source(
    session: Session,
    path: Path,
    options: ReadOptions | None,
    replacing: Input | None,
    after: Task | None = None,
    take: Take | None = None,
) -> Task:
    """It becomes one of the session's inputs, unless there is something else to `take` it."""

    def failed(error: Exception) -> None:
        from samewise.sources.charsets import AmbiguousEncodingError

        window = session.parent()
        options_may_help = type(error) in (SamewiseError, AmbiguousEncodingError)
        if options_may_help and isinstance(window, QWidget) and path.is_file() and path.stat().st_size:
            dialog = Message(window, str(error), "warning", "warning", "Choose how to read it…")
            dialog.accepted.connect(partial(choose_read_options, window, session, path, replacing, take))
            dialog.open()
        else:
            session.tasks.failed.emit(error)

    work, done = partial(read_input, path, options), take or partial(take_in, session, replacing)
    task = session.tasks.start(work, done, title=f"Reading {path.name}", failed=failed, after=after)
    task.disposable = True
    return task


def take_in(session: Session, replacing: Input | None, read: Input) -> None:
    """A source that is read again keeps its tags if it has the same columns. The sample gives way to real data."""
    if session.store:
        _open_against_store("store_incoming:IncomingDialog", session.parent(), session, read)
        return
    inputs = [one for one in session.inputs if one.origin != SAMPLE]
    place = next((at for at, one in enumerate(inputs) if _stands_for(one, replacing or read)), len(inputs))
    for earlier in inputs[place : place + 1]:
        if earlier.source.table.column_names == read.source.table.column_names:
            read = replace(read, source=read.source.tagged(earlier.source.tags))
    inputs[place : place + 1] = [read]
    session.set_inputs(inputs)
    if isinstance(read.origin, Path) and read.origin != SAMPLE:
        remember_recent(read.origin)


def _stands_for(one: Input, other: Input) -> bool:
    return (one.origin, one.options) == (other.origin, other.options)


def _list_recent(menu: QMenu, session: Session) -> None:
    menu.clear()
    for path in (paths := recent_paths()):
        menu.addAction(plain_caption(path.name), partial(session.open_paths, [path]))
    menu.addSeparator()
    menu.addAction("Clear This List", forget_recent).setEnabled(bool(paths))
