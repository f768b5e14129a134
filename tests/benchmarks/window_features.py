"""The window's part of features.py: how long each step takes, and how long the window freezes."""

import sys
import time
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from samewise.gui.launch.application import open_window, start_application
from samewise.gui.rules.editor.buffer import rewrite

sys.path.insert(0, str(Path(__file__).parents[1]))

from gui.driving import Driver, cells
from gui.storing import save_store


class LiveDriver(Driver):
    """Drives the window while it runs. A timer ticks, and a late tick shows that it was frozen."""

    def __init__(self, window):
        super().__init__(window, [])
        self._last_beat = time.perf_counter()
        self._longest = 0
        self._heart = QTimer(window, interval=5, timeout=self._beat)
        self._heart.start()
        QFileDialog.getSaveFileName = lambda *_: (self._answers.pop(0)[0], "")

    def _beat(self):
        now = time.perf_counter()
        self._longest = max(self._longest, now - self._last_beat)
        self._last_beat = now

    def wait_until_idle(self):
        quiet = 0
        while quiet < 3:
            QCoreApplication.processEvents()
            QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            quiet = 0 if self.session.tasks.running else quiet + 1
            time.sleep(0.001)

    def pause(self, seconds=0.6):
        """Do nothing for a while, since some work starts only when the user stops."""
        until = time.perf_counter() + seconds
        while time.perf_counter() < until:
            QCoreApplication.processEvents()
            time.sleep(0.001)

    @contextmanager
    def timed(self, feature, times=1):
        self.pause()
        self.wait_until_idle()
        self._last_beat = time.perf_counter()
        self._longest = 0
        started = time.perf_counter()
        yield
        self.wait_until_idle()
        self._beat()
        seconds = (time.perf_counter() - started) / times
        print(f"{feature:<34}{seconds:7.3f} s, longest stall {self._longest:5.3f} s", flush=True)


def measure(benchmark, passphrase):
    start_application()
    app = LiveDriver(open_window())
    sys.excepthook = sys.__excepthook__
    app.window.resize(1280, 720)
    app.window.page("data").get_ready()
    with app.timed("open the file"):
        app.drop(benchmark.records)
    slowest = max(cancel(app, after) for after in (0, 0.5, 1, 1.5, 2))
    print(f"{'cancel, the slowest of five':<34}{slowest:7.3f} s")
    with app.timed("find duplicates"):
        app.menu("Find Duplicates")
    browse(app)
    edit_rules(app)
    app.go("export")
    with app.timed("golden records, preview"):
        app.click("Golden records")
    app.choose("Format", "CSV")
    app.will_pick(benchmark.scratch / "golden.csv")
    with app.timed("golden records, written"):
        app.click("Export…")
    app.menu("Save as a Store…")
    with app.timed("save an encrypted store"):
        save_store(app, benchmark.scratch, passphrase)
    browse(app)
    review(app)
    app.window.close_guards.clear()
    app.window.close()


def cancel(app, after):
    app.session.run()
    app.pause(after)
    cancelled = time.perf_counter()
    for task in [task for task in app.session.tasks.running if task.title]:
        task.cancel()
        task.thread.join()
    return time.perf_counter() - cancelled


def browse(app):
    app.go("clusters")
    clusters = app.find("Cluster list")
    rows = clusters.model().rowCount()
    with app.timed("scroll to and open a cluster", 10):
        for tenth in range(10):
            app.click_cell(clusters, rows * tenth // 10)
    app.window.page("clusters").side_panels.setCurrentIndex(1)
    with app.timed("open a cluster and explain it", 10):
        for tenth in range(10):
            app.click_cell(clusters, rows * tenth // 10)
    app.window.page("clusters").side_panels.setCurrentIndex(0)
    with app.timed("filter"):
        app.choose("Level", "Close")
    with app.timed("sort by name"):
        clusters.sortByColumn(1, Qt.SortOrder.AscendingOrder)
    app.click("Clear")


def edit_rules(app):
    app.go("data")
    app.click("Use rules instead…")
    app.menu("Find Duplicates")
    page = app.go("rules")
    app.click("Copy to edit…")
    app.click("Copy")
    rules = page.editors.rules
    page.model.parse_pending_edits()
    with app.timed("a rule edit, to each node's count"):
        edited = time.perf_counter()
        rewrite(rules.rules.buffer, rules.text().replace("[75%]", "[70%]"))
        page.model.parse_pending_edits()
        while page.impact.is_working:
            app.pause(0.002)
        print(f"{'a rule edit, to its impact':<34}{time.perf_counter() - edited:7.3f} s")


def review(app):
    with app.timed("open the review queue"):
        app.go("review")
    app.window.activateWindow()
    keys = "sudukusudu"
    records = app.find("The records in question")
    waited = 0
    with app.timed("a review key, to the explanation", len(keys)):
        for key in keys:
            shown = cells(records)[:1]
            pressed = time.perf_counter()
            QTest.keyClick(QApplication.focusWidget() or app.window, key)
            while cells(records)[:1] == shown and time.perf_counter() < pressed + 10:
                app.pause(0.002)
            waited += time.perf_counter() - pressed
            app.wait_until_idle()
    print(f"{'a review key, to the next pair':<34}{waited / len(keys):7.3f} s")
