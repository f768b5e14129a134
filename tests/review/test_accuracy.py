import pytest

import samewise
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.shipped import RESOURCES
from samewise.evaluate.precision import AccuracyCheck, count_joined_pairs
from samewise.review.questions import Reason
from samewise.review.session import Review
from samewise.store.store import Store

GO = Progress()


@pytest.fixture
def store(tmp_path):
    path = tmp_path / "sample.samewise"
    samewise.Store.build(path, RESOURCES / "sample.csv").close()
    with Store.open(path) as store:
        yield store


def answer(review, state, verdicts):
    """Answer a question for each letter, S, D or K. Return the state and the pairs asked."""
    pairs = []
    for verdict in verdicts:
        assert state.question.reason is Reason.SAMPLE
        pair = state.question.pair
        pairs.append(pair)
        if verdict == "K":
            state = review.skip(pair, "", GO)
        else:
            state = review.decide(pair, verdict == "S", "", GO, replacing=True)
    return state, pairs


def test_thirty_answers_measure_the_result_that_was_sampled(store, tmp_path):
    before = store.snapshot()
    review = Review(store)
    state, pairs = answer(review, review.check_accuracy(GO), "S" * 26 + "KDDD")

    assert state.question is None and len(set(pairs)) == 30
    for pair in pairs:
        assert len(set(before.clusters.ids[before.rows_of(list(pair))])) == 1
    check = state.accuracy
    assert (check.same, check.different, check.skipped) == (26, 3, 1)
    assert check.joined_pairs == count_joined_pairs(before.clusters.ids)
    assert count_joined_pairs(state.snapshot.clusters.ids) < check.joined_pairs
    assert state.skipped == 0

    store.close()
    with samewise.Store.open(store.path) as reopened:
        page = reopened.result().write_report(tmp_path / "r.html").read_text("utf-8")
    assert "confirmed 26 of 29 pairs" in page and "74% to 96%" in page
    assert "leaves out 1 skipped pair" in page and "before these answers" in page


def test_a_check_is_taken_up_where_it_was_left(store):
    review = Review(store)
    state, _ = answer(review, review.check_accuracy(GO), "SD")
    review.close()
    resumed = Review(store).catch_up(GO)
    assert (resumed.question.pair, resumed.sample_waiting) == (state.question.pair, 28)


def test_undo_takes_an_answer_out_of_the_figure_and_returns_to_the_check(store):
    review = Review(store)
    _, pairs = answer(review, review.check_accuracy(GO), "SDK")
    review.ask_only(None, GO)
    assert review.undo(GO).question.pair == pairs[2]
    state = review.undo(GO)
    assert state.question.pair == pairs[1] and len(state.decided) == 1
    assert (state.accuracy.same, state.accuracy.different, state.accuracy.skipped) == (1, 0, 0)


def test_answers_outside_the_check_do_not_count(store):
    review = Review(store)
    pair = review.check_accuracy(GO).question.pair
    review.ask_only(None, GO)
    assert review.decide(pair, False, "", GO).accuracy.answered == 0
    assert review.check_accuracy(GO).question.pair == pair


def test_a_new_sample_is_another_and_starts_from_nothing(store):
    review = Review(store)
    _, first_pairs = answer(review, review.check_accuracy(GO), "SSS")
    state = review.check_accuracy(GO, afresh=True)
    assert (state.accuracy.answered, state.sample_waiting, state.can_undo) == (0, 30, False)
    assert answer(review, state, "SSS")[1] != first_pairs


def test_the_figure_stands_when_a_checked_record_is_deleted(store):
    review = Review(store)
    _, pairs = answer(review, review.check_accuracy(GO), "DS")
    snapshot = store.snapshot()
    row = int(snapshot.rows_of([pairs[0][0]])[0])
    store.records.delete(snapshot.records.unique_ids()[row].as_py())
    assert review.catch_up(GO).question is not None
    assert AccuracyCheck.load(store).precision == 0.5


def test_with_nothing_joined_there_is_nothing_to_check(tmp_path):
    (tmp_path / "two.csv").write_text("Name\nAda Voss\nTom Ash\n")
    samewise.Store.build(tmp_path / "two.samewise", tmp_path / "two.csv").close()
    with Store.open(tmp_path / "two.samewise") as store:
        with pytest.raises(SamewiseError, match="No records are joined"):
            Review(store).check_accuracy(GO)
        assert AccuracyCheck.load(store) is None
