"""`samewise --self-test`: whether this installation works, from the window to the API. It leaves nothing behind."""

from __future__ import annotations

import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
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
from samewise.gui.launch import features
from samewise.gui.launch.application import open_window, start_application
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

_LONGEST_WAIT = 120


def run_self_test() -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["SAMEWISE_HOME"] = folder
        for step in _steps(Path(folder)):
            print(f"ok  {step}", flush=True)
    return 0


def _steps(folder: Path) -> Iterator[str]:
    faults: list[BaseException] = []
    start_application()
    window = open_window()
    sys.excepthook = lambda _kind, error, _stack: faults.append(error)
    window.session.tasks.failed.connect(faults.append)
    try:
        _settle(window, faults)
        yield "The window opens."
        window.open_paths([SAMPLE])
        _settle(window, faults)
        window.session.run()
        _settle(window, faults)
        matched = window.session.matched
        _expect(
            matched is not None and matched.clusters.status.min() == 0, "the sample has no clusters"
        )
        yield "The sample is matched."
        for page in features.PAGES:
            window.show_page(page.name)
            _settle(window, faults)
            _expect((MANUAL / page.manual).is_file(), f"the manual lacks {page.manual}")
        yield "Every page opens."
    finally:
        sys.excepthook = sys.__excepthook__
        window.close_guards.clear()
        window.close()
    assert matched
    _expect(
        len(find_duplicates(matched.records, Automated("person")).clusters.links) > 0,
        "it learned no match",
    )
    yield "The automated approach learns."
    yield from _store_steps(matched, folder)
    yield from _export_steps(matched, folder)


def _store_steps(matched: Matched, folder: Path) -> Iterator[str]:
    with Store.save(folder / "sample.samewise", matched, passphrase=chosen_token()) as store:
        (record,) = store.records.by_internal_ids([int(matched.clusters.best_level.argmin()) + 1])
        _expect(len(store.search.like(record.data).hits) > 1, "a search missed a duplicate")
        yield "An encrypted store is built and searched."
        with (
            Server(Stores(shared=store), Workspace(folder), chosen_token(), port=0) as server,
            closing(HTTPConnection(HOST, server.port, timeout=_LONGEST_WAIT)) as client,
        ):
            client.request(
                "GET",
                "/match/store?returnCount=true",
                headers={"Authorization": f"Bearer {server.token}"},
            )
            _expect(
                json.load(client.getresponse())[0]["recordCount"] == len(matched.records),
                "a reply was wrong",
            )
            client.request("GET", "/match/docs/static/swagger-ui-bundle.js")
            _expect(len(client.getresponse().read()) > 100_000, "Swagger UI is missing")
        yield "The API answers."


def _export_steps(matched: Matched, folder: Path) -> Iterator[str]:
    exporter, rows = Exporter(matched), len(matched.records)
    for suffix in ("csv", "xlsx", "parquet"):
        run_export(exporter, Export(file=str(path := folder / f"out.{suffix}")))
        _expect(len(read_file(path)) == rows, f"the {suffix} export lost rows")
    run_export(
        exporter, Export(database=(url := f"sqlite:///{folder / 'out.db'}"), table="records")
    )
    _expect(len(read_table(url, "records")) == rows, "the database export lost rows")
    _expect(
        write_report(matched, Report(str(folder / "report.pdf"))).stat().st_size > 0,
        "the report is empty",
    )
    yield "Exports are written and read back."


def _settle(window: MainWindow, faults: list[BaseException]) -> None:
    deadline, quiet = time.monotonic() + _LONGEST_WAIT, 0
    while quiet < 20:
        _expect(time.monotonic() < deadline, "the window did not appear, or its work did not end")
        QCoreApplication.processEvents()
        if faults:
            raise faults[0]
        quiet = (
            0
            if window.session.tasks.running or not window.windowHandle().isExposed()
            else quiet + 1
        )
        time.sleep(0.005)


def _expect(holds: object, fault: str) -> None:
    if not holds:
        raise SamewiseError(f"The self-test failed: {fault}.")
