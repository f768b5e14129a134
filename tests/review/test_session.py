import subprocess
import sys

import pytest

from making import key, prepared, rule_settings
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.library.presets import load_preset
from samewise.matching.engine import match
from samewise.review import session as reviewing
from samewise.review.decisions import pair_of
from samewise.review.questions import Reason
from samewise.review.session import Review
from samewise.store.errors import ContradictionError
from samewise.store.store import Store

HOME = "7 Bryn Road, Bangor, LL57 2AB"
ROWS = [
    f"p1|Martin Okell|{HOME}",
    f"p2|Miriam Okell|{HOME}",
    f"p3|M Okell|{HOME}",
    "p4|Rhea Voss|3 Quay Lane, Hull, HU1 1AA",
    "p5|Rhea Voss|Quay Lane, Hull",
    "p6|Ada Fenwick|50 Fore Street, Truro, TR1 2LL",
    "p7|Ada Fenlock|50 Fore Street, Truro, TR1 2LL",
]
PASSPHRASE = "a long enough passphrase"
GO = Progress()


def saved(path, passphrase=None):
    matched = match(
        prepared("UNIQUE_ID NAME ADDRESS", ROWS), load_preset("GBR_Individual_Default"), GO
    )
    return Store.save(path, matched, passphrase=passphrase)


@pytest.fixture
def store(tmp_path):
    with saved(tmp_path / "people.samewise") as store:
        yield store


def verdicts(store):
    return {pair_of(decision): decision.same for decision in store.decisions.all()}


def test_an_answer_is_stored_and_the_next_question_follows(store):
    review = Review(store)
    first = review.catch_up(GO)
    assert (first.question.names, sum(first.waiting)) == ("p3 and p1", 4)
    assert first.question.related == ((1, "Also matches A"),)
    after = review.decide(first.question.pair, False, "Rang them", GO)
    assert [(str(decision), decision.note) for decision in store.decisions.all()] == [
        ("p1 and p3 are different", "Rang them")
    ]
    assert store.records.get("p3").cluster_id == store.records.get("p2").cluster_id
    assert (after.question.pair, after.question.reason, sum(after.waiting)) == (
        (4, 5),
        Reason.POSSIBLE,
        2,
    )


def test_undo_goes_back_through_decisions_and_skips(store):
    review = Review(store)
    ids = review.catch_up(GO).snapshot.clusters.ids.tolist()
    review.decide((1, 3), True, "first", GO)
    review.skip((4, 5), "second", GO)
    review.decide((6, 7), True, "", GO)
    questions = [review.undo(GO).question for _ in range(3)]
    asked = [(question.pair, question.note) for question in questions]
    assert asked == [((6, 7), ""), ((4, 5), "second"), ((1, 3), "first")]
    assert not store.decisions.all() and store.snapshot().clusters.ids.tolist() == ids
    with pytest.raises(SamewiseError, match="no answer to undo"):
        review.undo(GO)


def test_undo_leaves_alone_what_others_have_changed(store):
    review = Review(store)
    review.decide((4, 5), True, "", GO)
    review.decide((6, 7), True, "", GO)
    store.records.put(["p8", "Tom Ash", "1 Mill Lane, Bath, BA1 1AA"])
    review.undo(GO)
    assert review.undo(GO).question.pair == (4, 5)
    assert not store.decisions.all() and store.records.get("p8")


def test_a_contradiction_is_refused_and_a_replacement_can_be_undone(store):
    review = Review(store)
    store.decisions.add(1, 2, False)
    review.decide((1, 3), True, "", GO)
    with pytest.raises(ContradictionError, match="p1 and p2 are different"):
        review.decide((2, 3), True, "", GO)
    replaced = review.decide((2, 3), True, "", GO, replacing=True)
    assert set(map(pair_of, replaced.decided)) == set(verdicts(store)) == {(1, 3), (2, 3)}
    assert set(map(pair_of, review.undo(GO).decided)) == set(verdicts(store)) == {(1, 2), (1, 3)}


def test_the_question_on_the_screen_stays_when_a_riskier_one_appears(store):
    review = Review(store)
    review.decide((1, 3), False, "", GO)
    store.decisions.withdraw(1, 3)
    state = review.catch_up(GO)
    assert (state.question.pair, state.waiting[Reason.AMBIGUOUS], state.can_undo) == (
        (4, 5),
        2,
        False,
    )


def test_a_suspended_decision_is_asked_first_and_an_answer_confirms_it(store):
    store.decisions.add(6, 7, True, note="Married")
    store.records.put(["p7", "Tom Ash", "1 Mill Lane, Bath, BA1 1AA"])
    review = Review(store)
    question = review.catch_up(GO).question
    assert (question.pair, question.reason, question.note) == ((6, 7), Reason.SUSPENDED, "Married")
    assert not review.decide(question.pair, True, question.note, GO).waiting[Reason.SUSPENDED]
    assert store.records.get("p6").cluster_id == store.records.get("p7").cluster_id


def test_the_place_survives_a_restart_and_is_sealed(tmp_path):
    path = tmp_path / "sealed.samewise"
    with saved(path, passphrase=PASSPHRASE) as store:
        review = Review(store)
        review.ask_only(Reason.AMBIGUOUS, GO)
        review.skip((1, 3), "Ask the Bangor office", GO)
    assert b"Bangor office" not in path.read_bytes()
    with Store.open(path, PASSPHRASE) as store:
        review = Review(store)
        state = review.catch_up(GO)
        assert (state.only, state.skipped, state.question.pair) == (Reason.AMBIGUOUS, 1, (2, 3))
        review.skip((2, 3), "", GO)
        assert review.ask_skipped_again(GO).question.note == "Ask the Bangor office"


def test_in_a_large_store_near_misses_are_sought_when_asked_for(store, monkeypatch):
    monkeypatch.setattr(reviewing, "MAX_RECORDS_SEARCHED_UNASKED", 3)
    review = Review(store)
    state = review.catch_up(GO)
    assert not state.near_misses_sought and not state.waiting[Reason.NEAR_MISS]
    assert review.ask_only(Reason.NEAR_MISS, GO).question.pair == (6, 7)


ANSWERING = """
import sys
from pathlib import Path
from samewise.core.progress import Progress
from samewise.store.store import Store
from samewise.review.session import Review

review = Review(Store.open(Path(sys.argv[1])))
state = review.catch_up(Progress())
while question := state.question:
    state = review.decide(question.pair, True, "", Progress())
    print(*question.pair, flush=True)
"""


def test_a_killed_process_loses_no_decision(tmp_path):
    settings = rule_settings("Match.Possible={Generic_String[ExactMatch]}", key("GENERIC_STRING"))
    matched = match(
        prepared("GENERIC_STRING", [f"Code {row // 2}" for row in range(2000)]), settings, GO
    )
    path = tmp_path / "killed.samewise"
    Store.save(path, matched).close()
    with subprocess.Popen(
        [sys.executable, "-c", ANSWERING, path], stdout=subprocess.PIPE, text=True
    ) as reviewer:
        lines = [reviewer.stdout.readline() for _ in range(10)]
        reviewer.kill()
        acknowledged = {tuple(map(int, line.split())) for line in [*lines, *reviewer.stdout]}
    with Store.open(path) as store:
        assert len(acknowledged) >= 10 and acknowledged <= set(verdicts(store))
        state = Review(store).catch_up(GO)
        assert state.question.pair not in verdicts(store)
        assert state.waiting[Reason.POSSIBLE] + len(state.decided) == 1000


def test_a_tick_lapses_while_its_cluster_has_other_records(store):
    store.ticks.set([store.records.get("p4").cluster_id], True)
    assert store.snapshot().checked.nonzero()[0].tolist() == [3, 4]
    store.decisions.add(4, 6, True)
    assert not store.snapshot().checked.any()
    store.history.undo()
    store.rulesets.configure(learn=True)
    assert store.snapshot().checked.sum() == 2
    store.decisions.add(4, 5, False)
    assert not store.snapshot().checked.any()


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_ticks_are_saved_with_the_store(tmp_path, passphrase):
    with saved(tmp_path / "ticked.samewise", passphrase) as store:
        store.ticks.set([store.records.get("p4").cluster_id], True)
    with Store.open(tmp_path / "ticked.samewise") as store:
        if passphrase:
            store.unlock(passphrase)
        assert store.snapshot().checked.sum() == 2


def test_many_answers_are_undone_together_after_a_change_by_someone_else(store):
    review = Review(store)
    review.decide_all([(4, 5), (6, 7)], True, "", GO)
    store.decisions.add(1, 3, False)
    review.undo(GO)
    assert verdicts(store) == {(1, 3): False}
