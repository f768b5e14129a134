"""Workspaces and saved jobs in the File menu, and the offer to carry on where the user left off."""

from __future__ import annotations

from contextlib import suppress

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QToolBar

from samewise.core.errors import SamewiseError
from samewise.gui.shell.window import MainWindow
from samewise.gui.state.preloading import preload_runner
from samewise.gui.widgets.basic import Notice, button
from samewise.gui.widgets.file_dialogs import ask_folder
from samewise.library.places import ResumePoint
from samewise.library.workspace import Workspace

# The resume point is saved once nothing has changed for this long.
_QUIET_MS = 3000
_LONGEST_TITLE = 100


def install(window: MainWindow) -> None:
    """Add the menu items and the offer to a window."""
    JobMenu(window)


class JobMenu(QObject):
    """Owns the File menu's items about jobs, and keeps the workspace's resume point up to date."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._session = window.session
        self._save_action = window.add_action("File", "Save as &Job…", self._save_job)
        window.add_action("File", "Saved Jo&bs…", self._show_jobs, "Ctrl+J")
        window.add_action("File", "Open &Workspace…", self._choose_workspace)
        self._resume_action = window.add_action("File", "&Carry On Where I Left Off", self._resume)
        window.menu("File").addSeparator()

        self._bar = QToolBar("Last time", window)
        self._offer = self._fill_bar()
        window.addToolBar(self._bar)

        self._save_timer = QTimer(self)
        self._save_timer.setSingleShot(True)
        self._save_timer.timeout.connect(self._import_and_save_resume_point)
        self._session.inputs_changed.connect(self._follow_session)
        self._session.store_changed.connect(self._follow_session)
        self._session.settings_changed.connect(self._follow_session)
        # A close guard runs before the other features close the store.
        window.close_guards.append(self._save_resume_point)
        self._make_offer()

    def _fill_bar(self) -> Notice:
        """Set up the bar that offers to carry on, and return its notice."""
        accept = button("Carry on", self._resume, "link")
        decline = button("Not now", self._bar.hide, "link")
        offer = Notice(" ", "info", accept, decline)
        offer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        offer.label.setWordWrap(False)

        self._bar.addWidget(offer)
        self._bar.setMovable(False)
        self._bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._bar.toggleViewAction().setVisible(False)
        return offer

    @property
    def _has_records(self) -> bool:
        return bool(self._session.inputs) or self._session.store is not None

    def _follow_session(self) -> None:
        self._save_action.setEnabled(self._has_records)
        if self._has_records:
            self._bar.hide()
            self._resume_action.setEnabled(False)
            self._save_timer.start(_QUIET_MS)

    def _make_offer(self) -> None:
        point = None if self._has_records else ResumePoint.load(Workspace.current())
        if point:
            self._offer.say(f"Last time you were working on {point.title[:_LONGEST_TITLE]}.")
        else:
            self._offer.say(" ")
        self._bar.setVisible(point is not None)
        self._resume_action.setEnabled(point is not None)
        self._save_action.setEnabled(self._has_records)

    def _import_and_save_resume_point(self) -> None:
        """Save the resume point after doing its slow imports on another thread."""
        self._session.tasks.start(preload_runner, lambda _: self._save_resume_point())

    def _save_resume_point(self) -> bool:
        """Save where the user is. As a close guard, it returns True to let the window close."""
        self._save_timer.stop()
        if self._has_records:
            from samewise.gui.jobs.session import resume_point_of

            workspace = Workspace.current()
            # Neither closing nor working should be held up by a folder that cannot be written.
            with suppress(SamewiseError):
                resume_point_of(self._session, self._window.page_name, workspace).save(workspace)
        return True

    def _resume(self) -> None:
        from samewise.gui.jobs.session import resume

        self._bar.hide()
        workspace = Workspace.current()
        point = ResumePoint.load(workspace)
        if point is None:
            return
        try:
            resume(self._session, point, workspace, self._window.page_names)
        except SamewiseError as error:
            self._window.show_error(error)

    def _save_job(self) -> None:
        from samewise.gui.jobs.dialogs import SaveJobDialog

        SaveJobDialog(self._window, self._session).open()

    def _show_jobs(self) -> None:
        from samewise.gui.jobs.dialogs import JobsDialog

        JobsDialog(self._window, self._session).open()

    def _choose_workspace(self) -> None:
        folder = ask_folder(self._window, "Choose a folder for your jobs and settings")
        if not folder:
            return
        self._save_resume_point()
        try:
            Workspace(folder).make_current()
        except SamewiseError as error:
            self._window.show_error(error)
            return
        self._make_offer()
        self._session.settings_changed.emit()
        self._session.announce(f"Jobs and settings are now kept in {folder}")
