"""`samewise --self-test`, which tries this installation from the window to the REST API.

It works in a temporary folder, and leaves nothing behind.
"""

from __future__ import annotations

import json
import os
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from PySide6.QtCore import QCoreApplication

from samewise.approaches.automated.settings import Automated
from samewise.core.errors import SamewiseError
from samewise.core.shipped import MANUAL
from samewise.export.exporter import Exporter
from samewise.export.spec import Export, Report
from samewise.export.writing import run_export
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.launch.application import open_window, start_application
from samewise.gui.launch.features import PAGES
from samewise.gui.shell.window import MainWindow
from samewise.io.databases.tables import read_table
from samewise.io.files import read_file
from samewise.jobs.steps import find_duplicates
from samewise.library.workspace import Workspace
from samewise.matching.engine import Matched
from samewise.reports.writing import write_report
from samewise.server.app import HOST, Server, chosen_token
from samewise.server.stores import Stores
from samewise.store.store import Store

_TIMEOUT_SECONDS = 120
_POLL_SECONDS = 0.005
# One task often starts another, so the window must be found idle this many times in a row.
_IDLE_POLLS = 20
_EXACT_LEVEL = 0
# Swagger UI's script is far longer than this, and an error page is far shorter.
_MIN_SWAGGER_BYTES = 100_000


def run_self_test() -> int:
    """Print a line for each check, and return the exit code. A failed check raises an error."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder_name:
        os.environ["SAMEWISE_HOME"] = folder_name
        folder = Path(folder_name)

        matched = _check_window()
        _check_automated_approach(matched)
        with Store.save(folder / "sample.samewise", matched, passphrase=chosen_token()) as store:
            _check_search(store, matched)
            _check_api(store, matched, folder)
        _check_exports(matched, folder)
    return 0


def _check_window() -> Matched:
    """Match the sample in a real window, visit every page, and return the result."""
    start_application()
    window = open_window()
    errors: list[BaseException] = []
    sys.excepthook = lambda _type, error, _traceback: errors.append(error)
    window.session.tasks.failed.connect(errors.append)
    try:
        _wait_until_idle(window, errors)
        _report("The window opens.")
        matched = _match_sample(window, errors)
        _visit_pages(window, errors)
    finally:
        sys.excepthook = sys.__excepthook__
        window.close_guards.clear()
        window.close()
    return matched


def _match_sample(window: MainWindow, errors: list[BaseException]) -> Matched:
    window.open_paths([SAMPLE])
    _wait_until_idle(window, errors)
    window.session.run()
    _wait_until_idle(window, errors)

    matched = window.session.matched
    if matched is None or _EXACT_LEVEL not in matched.clusters.status:
        raise _failure("the sample has no clusters")
    _report("The sample is matched.")
    return matched


def _visit_pages(window: MainWindow, errors: list[BaseException]) -> None:
    for page in PAGES:
        window.show_page(page.name)
        _wait_until_idle(window, errors)
        if not (MANUAL / page.manual).is_file():
            raise _failure(f"the manual lacks {page.manual}")
    _report("Every page opens.")


def _wait_until_idle(window: MainWindow, errors: list[BaseException]) -> None:
    """Handle events until the window is on the screen and has no task. Raise any error it meets."""
    deadline = time.monotonic() + _TIMEOUT_SECONDS
    idle_polls = 0
    while idle_polls < _IDLE_POLLS:
        if time.monotonic() > deadline:
            raise _failure("the window did not appear, or its work did not end")
        QCoreApplication.processEvents()
        if errors:
            raise errors[0]

        if window.windowHandle().isExposed() and not window.session.tasks.running:
            idle_polls += 1
        else:
            idle_polls = 0
        time.sleep(_POLL_SECONDS)


def _check_automated_approach(matched: Matched) -> None:
    learned = find_duplicates(matched.records, Automated("person"))
    if len(learned.clusters.links) == 0:
        raise _failure("it learned no match")
    _report("The automated approach learns.")


def _check_search(store: Store, matched: Matched) -> None:
    """Search for a record that has a duplicate, and expect to find both."""
    best_matched_row = int(matched.clusters.best_level.argmin())
    # A new store numbers its records from 1, in the order of the rows.
    (record,) = store.records.by_internal_ids([best_matched_row + 1])
    if len(store.search.like(record.data).hits) < 2:
        raise _failure("a search missed a duplicate")
    _report("An encrypted store is built and searched.")


def _check_api(store: Store, matched: Matched, folder: Path) -> None:
    # Port 0 asks the system for any free port.
    with (
        Server(Stores(shared=store), Workspace(folder), chosen_token(), port=0) as server,
        closing(HTTPConnection(HOST, server.port, timeout=_TIMEOUT_SECONDS)) as client,
    ):
        headers = {"Authorization": f"Bearer {server.token}"}
        client.request("GET", "/match/store?returnCount=true", headers=headers)
        stores = json.load(client.getresponse())
        if stores[0]["recordCount"] != len(matched.records):
            raise _failure("a reply was wrong")

        client.request("GET", "/match/docs/static/swagger-ui-bundle.js")
        if len(client.getresponse().read()) < _MIN_SWAGGER_BYTES:
            raise _failure("Swagger UI is missing")
    _report("The API answers.")


def _check_exports(matched: Matched, folder: Path) -> None:
    exporter = Exporter(matched)
    row_count = len(matched.records)
    for suffix in ("csv", "xlsx", "parquet"):
        path = folder / f"out.{suffix}"
        run_export(exporter, Export(file=str(path)))
        if len(read_file(path)) != row_count:
            raise _failure(f"the {suffix} export lost rows")

    url = f"sqlite:///{folder / 'out.db'}"
    run_export(exporter, Export(database=url, table="records"))
    if len(read_table(url, "records")) != row_count:
        raise _failure("the database export lost rows")

    report_path = write_report(matched, Report(str(folder / "report.pdf")))
    if report_path.stat().st_size == 0:
        raise _failure("the report is empty")
    _report("Exports are written and read back.")


def _report(passed_check: str) -> None:
    print(f"ok  {passed_check}", flush=True)


def _failure(fault: str) -> SamewiseError:
    return SamewiseError(f"The self-test failed: {fault}.")
