"""Opening, closing, locking, backing up and restoring the window's store."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.core.progress import Progress
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.shell.window import MainWindow
from samewise.gui.state.preloading import preload_engine
from samewise.gui.state.store_link import Contents, StoreLink, contents_of
from samewise.gui.state.tasks import Task
from samewise.gui.store.access import ensure_store
from samewise.gui.store.serving import Serving
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.messages import confirm, tell

if TYPE_CHECKING:
    from samewise.store.store import Store

# The store's own modules have these too, but take too long to import before the window shows.
SUFFIX, BACKUP_SUFFIX = ".samewise", ".samewise-backup"


class Opener:
    """Its tasks run in order, so a store that was just closed can be opened again at once."""

    def __init__(self, window: MainWindow, serving: Serving) -> None:
        self._window, self._session, self._link = (
            window,
            window.session,
            StoreLink.of(window.session),
        )
        self._serving = serving
        self._last: Task | None = None
        self._quitting = False
        self._session.close_requested.connect(self.close)

    def open(self, path: Path) -> None:
        session = self._session
        if session.store and session.store.path.resolve() == path.resolve():
            ensure_store(
                session, self._window, lambda: session.announce(f"{path.name} is open already.")
            )
        elif session.store is None and any(one.origin != SAMPLE for one in session.inputs):
            question = (
                f"Open {path.name} in place of the files that are open? They are in no store, "
                "so their tags and what was found in them will be lost."
            )
            confirm(self._window, question, "Open the store", partial(self._open, path))
        else:
            self._open(path)

    def _open(self, path: Path) -> None:
        def work(progress: Progress) -> tuple[Store, Contents]:
            from samewise.store.store import Store

            store = Store.open(path.absolute(), progress=progress)
            try:
                preload_engine(progress)
                return store, contents_of(store)
            except BaseException:
                store.close()
                raise

        title, failed = f"Opening {path.name}", partial(self._offer_backup, path)
        self._last = self._session.tasks.start(
            work, self._show, title=title, failed=failed, after=self._last
        )

    def _show(self, opened: tuple[Store, Contents]) -> None:
        self.close()
        self._link.adopt(*opened)
        self._session.show_page("data")
        ensure_store(self._session, self._window, lambda: None)

    def _offer_backup(self, path: Path, error: Exception) -> None:
        from samewise.store.backups import backups_of
        from samewise.store.errors import DamagedError

        if isinstance(error, DamagedError) and (backups := backups_of(path)):
            question = f"{error}\n\nRestore its latest backup, {backups[-1].name}? A copy of the damaged file is kept."
            confirm(
                self._window, question, "Restore", partial(self._restore_closed, backups[-1], path)
            )
        else:
            self._window.show_error(error)

    def close(self) -> None:
        if store := self._link.release():
            self._serving.stop()
            stopping = self._serving.task

            def work(_: Progress) -> None:
                if stopping:
                    stopping.thread.join()
                store.close()

            title = f"Closing {store.name}"
            self._last = self._session.tasks.start(
                work, title=title, after=self._last, cancellable=False
            )

    def may_quit(self) -> bool:
        if self._quitting or self._session.store or self._session.matched is None:
            return True
        from samewise.gui.export.choices import ExportChoices

        def quit_anyway() -> None:
            self._quitting = True
            self._window.close()

        if typed := ExportChoices.of(self._session).overrides:
            question = (
                "The values that you typed into golden records are in no store, and will be lost."
            )
            confirm(
                self._window,
                f"{question} To keep them, use Store > Save as a Store.",
                "Quit anyway",
                quit_anyway,
            )
        return not typed

    def close_for_good(self) -> None:
        """As the window closes, when no task is running."""
        self._serving.close_for_good()
        if self._session.store:
            self._link.stop_listening()
            self._session.store.close()

    def lock(self) -> None:
        if store := self._session.store:
            self._session.tasks.start(
                lambda _: store.lock(), title=f"Locking {store.name}", cancellable=False
            )

    def back_up(self) -> None:
        if store := self._session.store:
            self._session.tasks.start(
                lambda _: store.backups.create(),
                lambda path: tell(self._window, f"The backup is {path.name}, in {path.parent}."),
                title=f"Backing up {store.name}",
                cancellable=False,
            )

    def restore(self, backup: Path) -> None:
        """Into the open store; or else into one that is closed, damaged or gone."""
        if store := self._session.store:
            question = (
                f"Replace everything in {store.name} with the backup {backup.name}? "
                "The store as it is now is first kept as another backup."
            )
            work = partial(store.backups.restore, backup)
            confirm(self._window, question, "Restore", partial(self._restore, work, store.path))
        elif path := ask_save(
            self._window, "Restore as", Path(backup.stem).stem + SUFFIX, f"Stores (*{SUFFIX})"
        ):
            self._restore_closed(backup, path.with_name(path.name.removesuffix(SUFFIX) + SUFFIX))

    def _restore_closed(self, backup: Path, path: Path) -> None:
        def work(_: Progress) -> Path | None:
            from samewise.store.backups import restore

            return restore(backup, path)

        self._restore(work, path)

    def _restore(self, work: Callable[[Progress], Path | None], path: Path) -> None:
        def done(kept: Path | None) -> None:
            self._session.announce(
                "Restored." + (f" What was there is kept as {kept.name}." if kept else "")
            )
            if (store := self._session.store) and store.path == path:
                ensure_store(self._session, self._window, lambda: None)
            else:
                self.open(path)

        self._last = self._session.tasks.start(
            work, done, title="Restoring", after=self._last, cancellable=False
        )
