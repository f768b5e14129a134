"""Asking the user for files or a database, and reading the files on a worker thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.gui.data.inputs import read_input, take_in
from samewise.gui.state.session import Input, Session
from samewise.gui.state.tasks import Task
from samewise.gui.widgets.file_dialogs import ask_folder, ask_open, ask_open_many, ask_save
from samewise.gui.widgets.messages import Message

if TYPE_CHECKING:
    from samewise.io.files import ReadOptions

Take: TypeAlias = Callable[[Input], object]
TakeAll: TypeAlias = Callable[[list[Input]], object]


def choose_files(parent: QWidget, session: Session) -> None:
    """Ask for files or a store, and open them."""
    kinds = file_filter("Contact files and stores", ".samewise")
    session.open_paths(ask_open_many(parent, "Open", kinds))


def choose_files_to_add(parent: QWidget, session: Session) -> None:
    """Ask for files, and add them to the inputs."""
    add_files(session, ask_open_many(parent, "Add a file", file_filter("Contact files")))


def choose_folder(parent: QWidget, session: Session) -> None:
    """Ask for a folder, and open the files in it."""
    folder = ask_folder(parent, "Open a folder")
    if folder:
        session.open_paths([folder])


def paste_rows(parent: QWidget, session: Session) -> None:
    """Save the clipboard's text where the user chooses, and open that file."""
    from samewise.io.text_files import write_text

    text = QGuiApplication.clipboard().text()
    if len(text.strip().splitlines()) < 2:
        advice = "The clipboard holds no rows. Copy some from a spreadsheet, with their headings."
        Message(parent, advice, "warning", "warning").open()
        return
    path = ask_save(parent, "Save the pasted rows", "Pasted rows.txt", "Text (*.txt)")
    if path:
        write_text(path, text)
        session.open_paths([path])


def choose_file_for(parent: QWidget, session: Session, take: Take) -> None:
    """Ask for a file, read it and give it to `take`."""
    path = ask_open(parent, "Choose a file", file_filter("Contact files"))
    if path:
        read_source(session, path, None, None, take=take)


def choose_files_for(parent: QWidget, session: Session, take_all: TakeAll) -> None:
    """Ask for one or more files, read them and give them together to `take_all`."""
    paths = ask_open_many(parent, "Choose one or more files", file_filter("Contact files"))
    read_together(session, paths, take_all)


def choose_database(parent: QWidget, session: Session) -> None:
    """Ask for a table or a query to open."""
    from samewise.gui.data.database import DatabaseDialog

    DatabaseDialog(parent, session).open()


def choose_read_options(
    parent: QWidget, session: Session, path: Path, current: Input | None, take: Take | None = None
) -> None:
    """Ask how a file should be read, and read it so."""
    from samewise.gui.data.reading import ReadingDialog

    def read(options: ReadOptions, replacing: Input | None) -> None:
        read_source(session, path, options, replacing, take=take)

    may_add_sheets = current is not None and take is None
    ReadingDialog(parent, session, path, current, read, may_add_sheets=may_add_sheets).open()


def add_files(session: Session, paths: Sequence[Path]) -> None:
    """Read files in order, and add them to the inputs. One that is open already is read again."""
    if session.store:
        read_together(session, paths, session.offer_to_store)
        session.show_page("data")
        return

    task = None
    for path in map(Path.absolute, paths):
        # Several sheets of one workbook may be open.
        open_already = [read for read in session.inputs if read.origin == path]
        for current in open_already:
            task = read_source(session, path, current.options, current, after=task)
        if not open_already:
            task = _add_file(session, path, task)
    session.show_page("data")


def _add_file(session: Session, path: Path, after: Task | None) -> Task:
    """Start reading a file, or each table of a folder or an archive."""
    from samewise.io.bundles import is_bundle
    from samewise.io.files import ReadOptions, options_of_each_table

    if not is_bundle(path):
        return read_source(session, path, None, None, after=after)

    def read_tables(choices: list[ReadOptions]) -> None:
        task = None
        for options in choices:
            task = read_source(session, path, options, None, after=task)

    def list_tables(_: Progress) -> list[ReadOptions]:
        return options_of_each_table(path, ReadOptions())

    return session.tasks.start(list_tables, read_tables, title=f"Reading {path.name}", after=after)


def read_together(session: Session, paths: Sequence[Path], take_all: TakeAll) -> None:
    """Read files in order, and give them to `take_all` once every one of them has been read."""
    inputs_by_position: dict[int, Input] = {}

    def keep(position: int, read: Input) -> None:
        inputs_by_position[position] = read
        if len(inputs_by_position) == len(paths):
            take_all([inputs_by_position[place] for place in range(len(paths))])

    task = None
    for position, path in enumerate(paths):
        take = partial(keep, position)
        task = read_source(session, path.absolute(), None, None, after=task, take=take)


def read_source(
    session: Session,
    path: Path,
    options: ReadOptions | None,
    replacing: Input | None,
    after: Task | None = None,
    take: Take | None = None,
) -> Task:
    """Start reading a file. It becomes one of the inputs, unless something else is to `take` it."""

    def failed(error: Exception) -> None:
        window = session.parent()
        if isinstance(window, QWidget) and _options_may_help(error, path):
            dialog = Message(window, str(error), "warning", "warning", "Choose how to read it…")
            ask = partial(choose_read_options, window, session, path, replacing, take)
            dialog.accepted.connect(ask)
            dialog.open()
        else:
            session.tasks.failed.emit(error)

    work = partial(read_input, path, options)
    done = take or partial(take_in, session, replacing)
    task = session.tasks.start(work, done, title=f"Reading {path.name}", failed=failed, after=after)
    task.disposable = True
    return task


def _options_may_help(error: Exception, path: Path) -> bool:
    """Return whether another sheet, separator or encoding might make a file readable."""
    from samewise.io.detect.charsets import AmbiguousEncodingError

    if type(error) not in (SamewiseError, AmbiguousEncodingError):
        return False
    return path.is_file() and path.stat().st_size > 0


def file_filter(name: str, *more_suffixes: str) -> str:
    """Return a Qt name filter for every file that can be read, and for any more suffixes."""
    from samewise.io.files import READABLE_SUFFIXES

    patterns = " ".join(f"*{suffix}" for suffix in (*READABLE_SUFFIXES, *more_suffixes))
    return f"{name} ({patterns});;All files (*)"
