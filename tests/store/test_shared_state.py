"""Several threads that use one store, and those that listen to it."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from samewise.core.progress import Progress
from samewise.store import shared_state
from samewise.store.errors import BusyError
from store.samples import (
    hits,
)

TOBIAS = ["Mr Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"]


def test_listeners_hear_of_changes_once_the_store_is_free(store):
    heard = []

    def listener(change):
        with ThreadPoolExecutor(1) as pool:
            heard.append((change.action, pool.submit(store.details).result().record_count))

    store.listen(lambda change: 1 / 0)
    stop = store.listen(listener)
    store.records.delete("c1")
    store.clusters.merge([1, 4])
    stop()
    store.history.undo()
    assert heard == [("delete", 6), ("merge", 6)]


def test_eight_threads_lose_no_update(store):
    def client(number):
        store.records.put([f"t{number}", *TOBIAS])
        return f"t{number}" in hits(store.search.like(["", *TOBIAS]))

    with ThreadPoolExecutor(8) as pool:
        assert all(pool.map(client, range(16)))
    assert len(store.clusters.get(7).members) == 17


def test_a_long_job_makes_others_busy(store, monkeypatch):
    monkeypatch.setattr(shared_state, "BUSY_TIMEOUT_SECONDS", 0.01)
    started, finish = Event(), Event()
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(
            store.rulesets.configure,
            learn=True,
            progress=Progress(lambda *_: (started.set(), finish.wait())),
        )
        started.wait()
        try:
            with pytest.raises(BusyError):
                store.records.get("a1")
        finally:
            finish.set()
        assert job.result().action == "learn"
