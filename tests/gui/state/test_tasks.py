import threading

import pytest

from samewise.core.errors import SamewiseError
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.messages import FaultDialog


def until_cancelled(started):
    def work(progress):
        with progress.stage("Waiting"):
            progress.advance(0.5)
            started.set()
            while True:
                threading.Event().wait(0.001)
                progress.check()

    return work


def test_work_runs_on_another_thread_and_is_delivered_on_this_one(app):
    seen = []

    def record_threads(worker_thread):
        seen.extend([worker_thread, threading.get_ident()])

    app.session.tasks.start(lambda _: threading.get_ident(), record_threads)
    app.wait_until_idle()
    assert seen[0] != seen[1] == threading.get_ident()


def test_the_status_bar_shows_the_stage_and_cancels(app, qtbot):
    started = threading.Event()
    seen = []
    app.session.tasks.start(
        until_cancelled(started), seen.append, title="Working", ended=lambda: seen.append("ended")
    )
    qtbot.waitUntil(lambda: "Working: waiting…" in app.text())
    app.click("Cancel")
    assert seen == ["ended"]
    assert not app.window.task_bar.isVisible()
    assert app.dialog is None


def test_a_write_that_finishes_despite_cancel_is_still_delivered(app):
    started = threading.Event()
    go_on = threading.Event()
    seen = []

    def write(_progress):
        started.set()
        return go_on.wait()

    task = app.session.tasks.start(write, seen.append)
    started.wait()
    task.cancel()
    go_on.set()
    app.wait_until_idle()
    assert seen == [True]


def test_only_the_latest_is_delivered_even_if_an_earlier_one_has_finished(app):
    latest = Latest(app.session.tasks)
    started = threading.Event()
    seen = []
    latest.start(lambda _: "finished", seen.append)
    app.session.tasks.running[-1].thread.join()
    latest.start(until_cancelled(started), seen.append)
    started.wait()
    latest.start(lambda _: "latest", seen.append)
    app.wait_until_idle()
    assert seen == ["latest"]


def test_closing_cancels_reads_and_finishes_queued_writes_in_order(app):
    tasks = app.session.tasks
    started = threading.Event()
    written = []
    task = tasks.start(until_cancelled(started))
    for number in range(5):
        task = tasks.start(
            lambda _, number=number: written.append(number), after=task, cancellable=False
        )
    app.window.closers.append(lambda: written.append("closed"))
    started.wait()
    app.window.close()
    assert written == [0, 1, 2, 3, 4, "closed"]


@pytest.mark.parametrize("kind", [SamewiseError, KeyError])
def test_only_an_error_meant_for_the_user_shows_its_message(app, kind, caplog):
    secret = "<b>Jane Doe</b>"

    def work(_):
        raise kind(secret) from ValueError(secret)

    app.session.tasks.start(work)
    app.wait_until_idle()
    if kind is KeyError:
        assert isinstance(app.dialog, FaultDialog)
        for part in ("KeyError", "ValueError", "state/test_tasks.py", "in work"):
            assert part in app.dialog.report
        assert "Jane" not in app.dialog.report + caplog.text
    assert (secret in app.dismiss()) == (kind is SamewiseError)
