"""The log of changes, and the values that programs keep with a store."""

from samewise.store.store import Store

TOBIAS = ["Mr Tobias Quennell", "9 Saltmarsh Close", "Wymondham", "NR18 0XS"]


def test_the_log_holds_ids_and_no_values(store):
    store.records.put(["secret-id", *TOBIAS])
    store.history.undo()
    events = store.history.events(2)
    assert [(e.action, e.outcome, e.records, e.clusters) for e in events] == [
        ("undo add", "removed", (8,), (7,)),
        ("add", "joined", (8,), (7,)),
    ]
    assert "secret" not in repr(events)
    assert [event.action for event in store.history.events(before=events[-1].number)] == ["build"]


def test_values_last_and_undo_leaves_them_alone(store):
    store.records.delete("a1")
    store.values.update("review", {"place": [4, 5], "skipped": 2})
    store.values.update("review", {"skipped": None})
    store.history.undo()
    store.close()
    with Store.open(store.path) as again:
        assert (again.values.get("review"), again.values.get("other")) == ({"place": [4, 5]}, {})
