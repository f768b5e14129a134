"""Opening, closing, locking, backing up and restoring the window's store.

The store's own modules are imported late, so that the window appears quickly.
"""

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
from samewise.gui.store.serving import ServerController
from samewise.gui.widgets.file_dialogs import ask_open, ask_save
from samewise.gui.widgets.messages import confirm, tell

if TYPE_CHECKING:
    from samewise.store.restoring import Restored
    from samewise.store.store import Store

# The store's own modules have these two as well, but are too slow to import at the start.
SUFFIX = ".samewise"
BACKUP_SUFFIX = ".samewise-backup"

_STORE_FILTER = f"Stores (*{SUFFIX})"
_QUIT_QUESTION = (
    "The values that you typed into golden records are in no store, and will be lost. "
    "To keep them, use Store > Save as a Store."
)


class StoreOpener:
    """This opens and closes the window's store, and acts on its file as a whole."""

    def __init__(self, window: MainWindow, server: ServerController) -> None:
        self._window = window
        self._session = window.session
        self._link = StoreLink.of(window.session)
        self._server = server
        # Each task waits for the one before, so that a closed store can be opened again at once.
        self._last_task: Task | None = None
        self._agreed_to_quit = False
        self._session.close_requested.connect(self.close)

    def choose_store(self) -> None:
        """Ask for a store, and open it."""
        path = ask_open(self._window, "Open a store", _STORE_FILTER)
        if path:
            self.open(path)

    def open(self, path: Path) -> None:
        """Open a store. If that would lose work on files that are in no store, ask first."""
        session = self._session
        has_own_files = any(read.origin != SAMPLE for read in session.inputs)
        if session.store and session.store.path.resolve() == path.resolve():
            announce = partial(session.announce, f"{path.name} is open already.")
            ensure_store(session, self._window, announce)
        elif session.store is None and has_own_files:
            question = (
                f"Open {path.name} in place of the files that are open? They are in no store, "
                "so their tags and what was found in them will be lost."
            )
            confirm(self._window, question, "Open the store", partial(self._start_opening, path))
        else:
            self._start_opening(path)

    def _start_opening(self, path: Path) -> None:
        self._last_task = self._session.tasks.start(
            partial(_open_and_read, path),
            self._show_store,
            title=f"Opening {path.name}",
            failed=partial(self._show_failure, path),
            after=self._last_task,
        )

    def _show_store(self, opened: tuple[Store, Contents]) -> None:
        store, contents = opened
        self.close()
        self._link.adopt(store, contents)
        self._session.show_page("data")
        ensure_store(self._session, self._window)

    def _show_failure(self, path: Path, error: Exception) -> None:
        """Say why a store did not open. If it is damaged, offer its latest backup."""
        from samewise.store.errors import DamagedError
        from samewise.store.restoring import latest_backup

        latest = latest_backup(path) if isinstance(error, DamagedError) else None
        if not latest:
            self._window.show_error(error)
            return
        question = (
            f"{error}\n\n"
            f"Restore its latest backup, {latest.name}? A copy of the damaged file is kept."
        )
        confirm(self._window, question, "Restore", partial(self._restore_to_file, latest, path))

    def close(self) -> None:
        """Empty the session at once, and stop the server and close the store in the background."""
        store = self._link.release()
        if store is None:
            return
        self._server.stop()
        server_task = self._server.task

        def close_store(_progress: Progress) -> None:
            if server_task:
                server_task.thread.join()
            store.close()

        self._last_task = self._session.tasks.start(
            close_store, title=f"Closing {store.name}", after=self._last_task, cancellable=False
        )

    def may_quit(self) -> bool:
        """Return whether the window may close. If typed values would be lost, ask the user."""
        session = self._session
        if self._agreed_to_quit or session.store or session.matched is None:
            return True
        from samewise.gui.export.choices import ExportChoices

        if not ExportChoices.of(session).overrides:
            return True
        confirm(self._window, _QUIT_QUESTION, "Quit anyway", self._quit_anyway)
        return False

    def _quit_anyway(self) -> None:
        self._agreed_to_quit = True
        self._window.close()

    def shut_down(self) -> None:
        """Stop the server and close the store, as the window closes with no task running."""
        self._server.stop_and_wait()
        if self._session.store:
            self._link.stop_listening()
            self._session.store.close()

    def lock(self) -> None:
        """Lock the store in the background."""
        store = self._session.store
        if store:
            title = f"Locking {store.name}"
            self._session.tasks.start(lambda _: store.lock(), title=title, cancellable=False)

    def back_up(self) -> None:
        """Make a backup in the background, and say where it is."""
        store = self._session.store
        if store:
            self._session.tasks.start(
                lambda _: store.backups.create(),
                lambda path: tell(self._window, f"The backup is {path.name}, in {path.parent}."),
                title=f"Backing up {store.name}",
                cancellable=False,
            )

    def choose_backup(self) -> None:
        """Ask for a backup, and restore it."""
        path = ask_open(self._window, "Restore a backup", f"Backups (*{BACKUP_SUFFIX})")
        if path:
            self.restore(path)

    def restore(self, backup: Path) -> None:
        """Restore a backup into the open store. If none is open, ask which file to restore to."""
        store = self._session.store
        if store:
            question = (
                f"Replace everything in {store.name} with the backup {backup.name}? "
                "The store as it is now is first kept as another backup."
            )
            confirm(self._window, question, "Restore", partial(self._restore_open, store, backup))
            return

        # A backup's name is the store's name, a date and the suffix, with dots between them.
        store_name = Path(backup.stem).stem
        path = ask_save(self._window, "Restore as", store_name + SUFFIX, _STORE_FILTER)
        if path:
            self._restore_to_file(backup, path.with_name(path.name.removesuffix(SUFFIX) + SUFFIX))

    def _restore_open(self, store: Store, backup: Path) -> None:
        def unlock_and_retry() -> None:
            ensure_store(self._session, self._window, partial(self._restore_open, store, backup))

        self._restore(partial(store.backups.restore, backup), store.path, unlock_and_retry)

    def _restore_to_file(self, backup: Path, path: Path, passphrase: str = "") -> None:
        """Restore a store that is closed, damaged or gone."""
        from samewise.gui.store.backups import RestorePassphraseDialog
        from samewise.store.restoring import restore

        def work(_progress: Progress) -> Restored:
            return restore(backup, path, new_passphrase=lambda: passphrase)

        def ask_and_retry() -> None:
            retry = partial(self._restore_to_file, backup, path)
            RestorePassphraseDialog(self._window, backup, retry).open()

        self._restore(work, path, ask_and_retry)

    def _restore(
        self, work: Callable[[Progress], Restored], path: Path, get_passphrase: Callable[[], None]
    ) -> None:
        """Run `work`, which restores the store at `path`, and may turn out to need a passphrase."""
        from samewise.store.errors import PlainBackupError

        def failed(error: Exception) -> None:
            if isinstance(error, PlainBackupError):
                get_passphrase()
            else:
                self._window.show_error(error)

        self._last_task = self._session.tasks.start(
            work,
            partial(self._show_restored, path),
            title="Restoring",
            failed=failed,
            after=self._last_task,
            cancellable=False,
        )

    def _show_restored(self, path: Path, restored: Restored) -> None:
        self._session.announce(str(restored))
        store = self._session.store
        if store and store.path == path:
            ensure_store(self._session, self._window)
        else:
            self.open(path)


def _open_and_read(path: Path, progress: Progress) -> tuple[Store, Contents]:
    from samewise.store.store import Store

    store = Store.open(path.absolute(), progress=progress)
    try:
        preload_engine(progress)
        return store, contents_of(store)
    except BaseException:
        store.close()
        raise
