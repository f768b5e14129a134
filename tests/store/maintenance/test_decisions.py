import pytest

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.store.errors import ContradictionError
from samewise.store.results import Outcome
from store.samples import clusters, shown


def listed(decisions):
    return [str(one) for one in decisions]


def test_a_decision_joins_or_parts_and_can_be_withdrawn(store):
    change = store.decisions.add(7, 6, True, note="one phone")
    assert (change.outcome, shown(change.after), change.after.clusters[0].manual) == (
        Outcome.MERGED,
        {6: "c1 d1"},
        True,
    )
    assert shown(store.decisions.add(4, 5, False).after) == {4: "b1", 5: "b2"}
    assert [(one.one.unique_id, one.note) for one in store.decisions.about([7])] == [
        ("c1", "one phone")
    ]
    assert shown(store.decisions.withdraw(5, 4).after) == {4: "b1 b2"}
    with pytest.raises(NotFoundError):
        store.decisions.withdraw(5, 4)


def test_a_contradiction_is_refused_and_names_the_earlier_decisions(store):
    store.decisions.add(1, 6, True)
    store.decisions.add(6, 7, True)
    store.decisions.add(4, 7, False)
    with pytest.raises(ContradictionError, match="a1 and c1 are the same; c1 and d1 are the same"):
        store.decisions.add(1, 7, False)
    with pytest.raises(ContradictionError) as refusal:
        store.decisions.add(4, 6, True)
    assert listed(refusal.value.contradicted) == [
        "b1 and d1 are different",
        "c1 and d1 are the same",
    ]
    assert listed(store.decisions.add(4, 6, True, replacing=True).withdrawn) == [
        "b1 and d1 are different"
    ]


def test_a_decision_is_suspended_when_a_record_becomes_someone_else(store):
    store.decisions.add(6, 7, True)
    assert not store.records.put({"Id": "d1", "Name": "Tobias Quenell"}).suspended
    change = store.records.put({"Id": "d1", "Name": "Ida Nash"})
    assert (listed(change.suspended), change.outcome) == (["c1 and d1 are the same"], Outcome.SPLIT)
    assert shown(store.decisions.confirm(6, 7).after) == {6: "c1 d1"}


@pytest.mark.parametrize("most_pairs", [2_000, 0])
def test_a_split_is_one_change(store, monkeypatch, most_pairs):
    monkeypatch.setattr("samewise.store.maintenance.decisions._MOST_PAIRS_KEPT_APART", most_pairs)
    before = clusters(store)
    assert shown(store.clusters.split([[2]]).after) == {1: "a1 a3", 2: "a2"}
    store.history.undo()
    assert (clusters(store), store.decisions.all()) == (before, ())


def test_move_and_merge(store):
    assert shown(store.clusters.move(3, 4).after) == {1: "a1 a2", 4: "a3 b1 b2"}
    with pytest.raises(ContradictionError, match="a1 and a3 are different"):
        store.clusters.merge([1, 4])
    assert shown(store.clusters.merge([1, 4], replacing=True).after) == {4: "a1 a2 a3 b1 b2"}


@pytest.mark.parametrize(
    "nonsense",
    [
        lambda store: store.decisions.add(1, 1, True),
        lambda store: store.decisions.add(1, 99, True),
        lambda store: store.clusters.split([[1, 2, 3]]),
        lambda store: store.clusters.split([[1], [1, 2]]),
        lambda store: store.clusters.move(2, 1),
    ],
)
def test_nonsense_is_refused(store, nonsense):
    with pytest.raises(SamewiseError):
        nonsense(store)
    assert store.history.undoable is None


def test_without_cluster_management_decisions_hold_and_new_ones_are_refused(store):
    store.decisions.add(6, 7, True)
    store.clusters.set_management(False)
    with pytest.raises(SamewiseError, match="Cluster management is off"):
        store.decisions.add(4, 5, False)
    store.rulesets.configure(learn=True)
    assert clusters(store)[6] == "c1 d1"
