"""Workspaces and saved jobs in the File menu, and the offer to carry on where the user left off."""

from __future__ import annotations

from contextlib import suppress
from importlib import import_module

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QSizePolicy, QToolBar

from samewise.errors import SamewiseError
from samewise.gui.file_dialogs import ask_folder
from samewise.gui.widgets import Notice, button
from samewise.gui.window import MainWindow
from samewise.workspace.folders import Workspace
from samewise.workspace.places import Place

_QUIET_MS = 3000
_LONGEST_TITLE = 100


def install(window: MainWindow) -> None:
    JobMenu(window)


class JobMenu(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window, self._session = window, (session := window.session)
        self._save = window.add_action("File", "Save as &Job…", self._save_job)
        window.add_action("File", "Saved Jo&bs…", self._show_jobs, "Ctrl+J")
        window.add_action("File", "Open &Workspace…", self._choose_workspace)
        self._reopen = window.add_action("File", "&Carry On Where I Left Off", self._carry_on)
        window.menu("File").addSeparator()

        self._bar = QToolBar("Last time", window)
        self._offer = Notice(
            " ", "info", button("Carry on", self._carry_on, "link"), button("Not now", self._bar.hide, "link")
        )
        self._offer.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._offer.label.setWordWrap(False)
        self._bar.addWidget(self._offer)
        self._bar.setMovable(False)
        self._bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._bar.toggleViewAction().setVisible(False)
        window.addToolBar(self._bar)

        self._note_soon = QTimer(self)
        self._note_soon.setSingleShot(True)
        self._note_soon.timeout.connect(self._note_place_unfelt)
        for signal in (session.inputs_changed, session.store_changed, session.settings_changed):
            signal.connect(self._follow_session)
        # Before the other features close the store.
        window.close_guards.append(self._note_place)
        self._make_offer()

    @property
    def _busy(self) -> bool:
        return bool(self._session.inputs) or self._session.store is not None

    def _follow_session(self) -> None:
        self._save.setEnabled(self._busy)
        if self._busy:
            self._bar.hide()
            self._reopen.setEnabled(False)
            self._note_soon.start(_QUIET_MS)

    def _make_offer(self) -> None:
        place = None if self._busy else Place.last_in(Workspace.current())
        self._offer.say(f"Last time you were working on {place.title[:_LONGEST_TITLE]}." if place else " ")
        self._bar.setVisible(place is not None)
        self._reopen.setEnabled(place is not None)
        self._save.setEnabled(self._busy)

    def _note_place_unfelt(self) -> None:
        """The first time, the slow imports happen on another thread."""
        self._session.tasks.start(lambda _: import_module("samewise.jobs.runner"), lambda _: self._note_place())

    def _note_place(self) -> bool:
        self._note_soon.stop()
        if self._busy:
            from samewise.gui.job_session import place_of

            # Neither closing nor working should be held up by a folder that cannot be written.
            with suppress(SamewiseError):
                place_of(self._session, self._window.page_name, workspace := Workspace.current()).keep_in(workspace)
        return True

    def _carry_on(self) -> None:
        from samewise.gui.job_session import go_back_to

        self._bar.hide()
        if place := Place.last_in(workspace := Workspace.current()):
            try:
                go_back_to(self._session, place, workspace)
            except SamewiseError as error:
                self._window.show_error(error)

    def _save_job(self) -> None:
        from samewise.gui.job_dialogs import SaveJobDialog

        SaveJobDialog(self._window, self._session).open()

    def _show_jobs(self) -> None:
        from samewise.gui.job_dialogs import JobsDialog

        JobsDialog(self._window, self._session).open()

    def _choose_workspace(self) -> None:
        if folder := ask_folder(self._window, "Choose a folder for your jobs and settings"):
            self._note_place()
            try:
                Workspace(folder).make_current()
            except SamewiseError as error:
                self._window.show_error(error)
                return
            self._make_offer()
            self._session.settings_changed.emit()
            self._session.announce(f"Jobs and settings are now kept in {folder}")
