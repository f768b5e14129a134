"""Bringing records in: the File menu's items, and reading on a worker thread."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from samewise.gui.file_dialogs import ask_open_many
from samewise.gui.preferences import forget_recent, recent_paths, remember_recent
from samewise.gui.session import DatabaseOrigin, Input, Session
from samewise.gui.tasks import Task
from samewise.gui.widgets import plain_caption
from samewise.gui.window import ANY_FILE, MainWindow
from samewise.progress import Progress
from samewise.shipped import RESOURCES

if TYPE_CHECKING:
    from samewise.sources.files import ReadOptions

SAMPLE = RESOURCES / "sample.csv"


def install(window: MainWindow) -> None:
    session = window.session
    window.openers[ANY_FILE] = partial(add_sources, session)
    window.add_action("File", "&Open…", partial(choose_files, window, session), QKeySequence.StandardKey.Open)
    recent = QMenu("Open &Recent", window)
    recent.aboutToShow.connect(partial(_list_recent, recent, session))
    window.menu("File").addMenu(recent)
    window.add_action("File", "Open from a &Database…", partial(choose_database, window, session))
    window.add_action("File", "Try the &Sample", partial(session.open_paths, [SAMPLE]))
    window.menu("File").addSeparator()
    find = window.add_action("File", "&Find Duplicates", partial(find_duplicates, session), "Ctrl+R")
    find.setEnabled(False)
    session.inputs_changed.connect(lambda: find.setEnabled(bool(session.inputs)))
    window.menu("File").addSeparator()


def find_duplicates(session: Session) -> None:
    session.run(partial(session.show_page, "clusters"))


def choose_files(parent: QWidget, session: Session) -> None:
    from samewise.sources.files import READABLE_SUFFIXES

    patterns = " ".join(f"*{suffix}" for suffix in (*READABLE_SUFFIXES, ".samewise"))
    session.open_paths(ask_open_many(parent, "Open", f"Contact files and stores ({patterns});;All files (*)"))


def choose_database(parent: QWidget, session: Session) -> None:
    from samewise.gui.data_database import DatabaseDialog

    DatabaseDialog(parent, session).open()


def read_input(origin: Path | DatabaseOrigin, options: ReadOptions | None, progress: Progress) -> Input:
    """With its tags and country guessed. For a worker thread."""
    from samewise.sources.databases import read_query, read_table
    from samewise.sources.files import read_file
    from samewise.sources.guessing import guess_country, guess_tags

    with progress.stage("Reading"):
        if isinstance(origin, Path):
            source = read_file(origin, options, progress)
        elif origin.table is not None:
            source = read_table(origin.url, origin.table, progress)
        else:
            source = read_query(origin.url, origin.query or "", progress=progress)
    with progress.stage("Guessing what the columns hold"):
        source = source.tagged(guess_tags(source))
        return Input(source, origin, options, guess_country(source))


def add_sources(session: Session, origins: Sequence[Path | DatabaseOrigin]) -> None:
    """Read them in order. One that is open already is read again, and the sample gives way to real data."""
    task = None
    for origin in (origin.absolute() if isinstance(origin, Path) else origin for origin in origins):
        options = next((one.options for one in session.inputs if one.origin == origin), None)
        task = read_source(session, origin, options, after=task)
    if origins:
        session.show_page("data")


def read_source(
    session: Session, origin: Path | DatabaseOrigin, options: ReadOptions | None, after: Task | None = None
) -> Task:
    name = origin.name if isinstance(origin, Path) else origin.table or "the query"
    work: Callable[[Progress], Input] = partial(read_input, origin, options)
    task = session.tasks.start(work, partial(_take_in, session), title=f"Reading {name}", after=after)
    task.disposable = True
    return task


def _take_in(session: Session, read: Input) -> None:
    inputs = {one.origin: one for one in session.inputs if one.origin != SAMPLE}
    earlier = inputs.get(read.origin)
    if earlier and earlier.source.table.column_names == read.source.table.column_names:
        read = replace(read, source=read.source.tagged(earlier.source.tags))
    session.set_inputs(list((inputs | {read.origin: read}).values()))
    if isinstance(read.origin, Path) and read.origin != SAMPLE:
        remember_recent(read.origin)


def _list_recent(menu: QMenu, session: Session) -> None:
    menu.clear()
    for path in (paths := recent_paths()):
        menu.addAction(plain_caption(path.name), partial(session.open_paths, [path]))
    menu.addSeparator()
    menu.addAction("Clear This List", forget_recent).setEnabled(bool(paths))
