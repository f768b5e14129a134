import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import QFileDialog

from gui.driving import Driver
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.launch.features import build_window
from samewise.gui.widgets.messages import FaultDialog
from samewise.gui.widgets.theme import apply_theme


@pytest.fixture
def new_window(qapp, qtbot, monkeypatch):
    """Give a function that opens a real main window at 1280 x 720, and returns its `Driver`.

    Only the system's file dialogs are faked. An error in a task that is not a `SamewiseError`
    fails the test.
    """
    answers, windows, faults = [], [], []

    def first_answer():
        return next(iter(answers.pop(0)), "")

    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (answers.pop(0), ""))
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (first_answer(), ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (first_answer(), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: first_answer())

    def open_window():
        apply_theme("light")
        windows.append(window := build_window())
        window.resize(1280, 720)
        window.show()
        window.activateWindow()
        driver = Driver(window, answers)
        driver.wait_until_idle()
        return driver

    yield open_window
    for window in windows:
        faults += [
            dialog.report for dialog in window.findChildren(FaultDialog) if dialog.isVisible()
        ]
        window.close_guards.clear()
        window.close()
        window.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not faults, faults[0]


@pytest.fixture
def app(new_window):
    """A window with nothing open."""
    return new_window()


@pytest.fixture
def matched_app(app):
    """A window with the sample matched, on the Clusters page."""
    app.drop(SAMPLE)
    app.menu("Find Duplicates")
    assert app.session.matched, app.text()
    return app
