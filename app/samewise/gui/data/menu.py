"""Bringing records in: the File menu's items, and reading on a worker thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.shipped import RESOURCES
from samewise.gui.shell.window import ANY_FILE, MainWindow
from samewise.gui.state.preferences import forget_recent, recent_paths, remember_recent
from samewise.gui.state.session import DatabaseOrigin, Input, Session
from samewise.gui.state.tasks import Task
from samewise.gui.widgets.basic import plain_caption
from samewise.gui.widgets.file_dialogs import ask_open, ask_open_many
from samewise.gui.widgets.messages import Message

if TYPE_CHECKING:
    from samewise.core.records import Source
    from samewise.io.files import ReadOptions

Take: TypeAlias = Callable[[Input], object]
TakeAll: TypeAlias = Callable[[list[Input]], object]
SAMPLE = RESOURCES / "sample.csv"
# If a run lasts this long, the Clusters page is built while the user waits.
_LONG_RUN_MS = 300


def install(window: MainWindow) -> None:
    """Add the items that open records and find their duplicates to a window's File menu."""
    session = window.session
    window.openers[ANY_FILE] = partial(add_files, session)
    open_files = partial(choose_files, window, session)
    window.add_action("File", "&Open…", open_files, QKeySequence.StandardKey.Open)
    recent = QMenu("Open &Recent", window)
    recent.aboutToShow.connect(partial(_list_recent, recent, session))
    window.menu("File").addMenu(recent)
    window.add_action("File", "Open from a &Database…", partial(choose_database, window, session))
    window.add_action("File", "Try the &Sample", partial(session.open_paths, [SAMPLE]))
    window.menu("File").addSeparator()

    find = partial(find_duplicates, session)
    find_action = window.add_action("File", "&Find Duplicates", find, "Ctrl+R")
    find_action.setEnabled(False)
    window.menu("File").addSeparator()

    def enable_finding() -> None:
        find_action.setEnabled(bool(session.inputs) and session.store is None)

    def build_clusters_while_waiting() -> None:
        if session.is_running:
            QTimer.singleShot(_LONG_RUN_MS, window, partial(window.page, "clusters"))

    session.inputs_changed.connect(enable_finding)
    session.tasks.changed.connect(build_clusters_while_waiting)


def find_duplicates(session: Session) -> None:
    """Match the inputs, and then turn to the Clusters page."""
    session.run(partial(session.show_page, "clusters"))


def choose_files(parent: QWidget, session: Session) -> None:
    """Ask for files or a store, and open them."""
    file_filter = _file_filter("Contact files and stores", ".samewise")
    session.open_paths(ask_open_many(parent, "Open", file_filter))


def choose_file_for(parent: QWidget, session: Session, take: Take) -> None:
    """Ask for a file, read it and give it to `take`."""
    path = ask_open(parent, "Choose a file", _file_filter("Contact files"))
    if path:
        read_source(session, path, None, None, take=take)


def choose_files_for(parent: QWidget, session: Session, take_all: TakeAll) -> None:
    """Ask for one or more files, read them and give them together to `take_all`."""
    paths = ask_open_many(parent, "Choose one or more files", _file_filter("Contact files"))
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

    ReadingDialog(parent, session, path, current, take).open()


def read_database(origin: DatabaseOrigin, progress: Progress, rows: int | None = None) -> Source:
    """Return a table or a query's result, or only its first `rows` for a preview."""
    from samewise.io.databases.tables import read_query, read_table

    if origin.table is not None:
        return read_table(origin.url, origin.table, progress, rows=rows)
    return read_query(origin.url, origin.query or "", progress=progress, rows=rows)


def read_input(
    origin: Path | DatabaseOrigin, options: ReadOptions | None, progress: Progress
) -> Input:
    """Return an input with its tags and country guessed. Call this on a worker thread."""
    from samewise.io.detect.tags import guess_country
    from samewise.io.reading import ReadOptions
    from samewise.jobs.model import Job, JobSource
    from samewise.jobs.runner import FrontEnd, Runner

    if isinstance(origin, Path):
        wanted = JobSource(file=str(origin), options=options or ReadOptions())
    else:
        wanted = JobSource(database=origin.url, table=origin.table or "", query=origin.query or "")
    source = Runner(Job((wanted,)), front_end=FrontEnd(progress)).records.sources[0]

    if options and options.sheet:
        source = replace(source, name=f"{source.name} {options.sheet}")
    with progress.stage("Guessing what the columns hold"):
        return Input(source, origin, options, guess_country(source))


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
            task = read_source(session, path, None, None, after=task)
    session.show_page("data")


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


def take_in(session: Session, replacing: Input | None, read: Input) -> None:
    """Add an input to the session, where it takes the place of the sample.

    A source that is read again keeps its tags if it has the same columns.
    """
    if session.store:
        session.offer_to_store([read])
        return

    inputs = [earlier for earlier in session.inputs if earlier.origin != SAMPLE]
    for position, earlier in enumerate(inputs):
        if _is_read_alike(earlier, replacing or read):
            inputs[position] = _with_tags_of(earlier, read)
            break
    else:
        inputs.append(read)
    session.set_inputs(inputs)

    if isinstance(read.origin, Path) and read.origin != SAMPLE:
        remember_recent(read.origin)


def _with_tags_of(earlier: Input, read: Input) -> Input:
    """Return the input with the earlier one's tags, if the two have the same columns."""
    if earlier.source.table.column_names != read.source.table.column_names:
        return read
    return replace(read, source=read.source.tagged(earlier.source.tags))


def _is_read_alike(first: Input, second: Input) -> bool:
    return first.origin == second.origin and first.options == second.options


def _options_may_help(error: Exception, path: Path) -> bool:
    """Return whether another sheet, separator or encoding might make a file readable."""
    from samewise.io.detect.charsets import AmbiguousEncodingError

    if type(error) not in (SamewiseError, AmbiguousEncodingError):
        return False
    return path.is_file() and path.stat().st_size > 0


def _file_filter(name: str, *more_suffixes: str) -> str:
    from samewise.io.files import READABLE_SUFFIXES

    patterns = " ".join(f"*{suffix}" for suffix in (*READABLE_SUFFIXES, *more_suffixes))
    return f"{name} ({patterns});;All files (*)"


def _list_recent(menu: QMenu, session: Session) -> None:
    menu.clear()
    paths = recent_paths()
    for path in paths:
        menu.addAction(plain_caption(path.name), partial(session.open_paths, [path]))
    menu.addSeparator()
    menu.addAction("Clear This List", forget_recent).setEnabled(bool(paths))
