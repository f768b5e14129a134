import random
from dataclasses import replace

import numpy as np
import pytest

from making import prepared, random_job, rule_settings, run_job
from samewise.approaches.automated.settings import Automated
from samewise.core.progress import Progress
from samewise.library.presets import load_preset
from samewise.matching.clustering.links import Links
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.review.near_misses import find_near_misses
from samewise.review.questions import LARGE_CLUSTER, Reason
from samewise.review.queue import ReviewQueue

HOME = "7 Bryn Road, Bangor, LL57 2AB"


def decided(same=(), different=()):
    return Decisions(*(np.array(pairs, np.int32).reshape(-1, 2) for pairs in (same, different)))


def asked(queue):
    questions = queue.questions
    return list(
        zip(
            map(Reason, questions.reason),
            questions.left.tolist(),
            questions.right.tolist(),
            strict=True,
        )
    )


def queue_of(data, settings, **decisions):
    matched = match(data, settings, Progress(), decided(**decisions))
    return ReviewQueue.of(
        matched, decided(**decisions), find_near_misses(matched, data, Progress())
    )


def people(*rows, **decisions):
    return queue_of(
        prepared("NAME ADDRESS", rows), load_preset("GBR_Individual_Default"), **decisions
    )


def test_the_riskiest_come_first():
    queue = people(
        "Ada Fenwick|50 Fore Street, Truro, TR1 2LL",
        "Ada Fenlock|50 Fore Street, Truro, TR1 2LL",
        "Rhea Voss|3 Quay Lane, Hull, HU1 1AA",
        "Rhea Voss|Quay Lane, Hull",
        *(f"{name} Okell|{HOME}" for name in ("Martin", "Miriam", "M")),
    )
    assert asked(queue) == [
        (Reason.AMBIGUOUS, 6, 4),
        (Reason.AMBIGUOUS, 6, 5),
        (Reason.POSSIBLE, 2, 3),
        (Reason.NEAR_MISS, 0, 1),
    ]


def test_relatives_and_neighbours_are_no_near_misses():
    assert not asked(
        people(f"Daniel Okell|{HOME}", f"Danielle Okell|{HOME}", f"Daniel Okell|1{HOME}")
    )


def test_two_groups_are_one_question_however_many_links_join_them():
    settings = rule_settings(
        "Match.L1={Generic_String.Levenshtein[1]}\nMatch.L3={Surname[ExactMatch]}"
    )
    queue = queue_of(
        prepared("SURNAME GENERIC_STRING", ["Voss|AAA", "Voss|AAB", "Voss|XXX", "Voss|XXY"]),
        settings,
    )
    assert asked(queue) == [(Reason.POSSIBLE, 0, 2)]


def test_a_match_that_a_never_holds_apart_is_asked_about():
    settings = rule_settings("Match.L0={Surname[ExactMatch]}\n@never={Generic_String[NoMatch]}")
    data = prepared("SURNAME GENERIC_STRING", ["Voss|1", "Voss|2"])
    assert asked(queue_of(data, settings)) == [(Reason.HELD_APART, 0, 1)]
    assert not asked(queue_of(data, settings, different=[(0, 1)]))


def test_a_long_chain_asks_about_its_ends_once():
    settings = rule_settings("Match.L1={Generic_String.Levenshtein[1]}")
    data = prepared(
        "SURNAME GENERIC_STRING",
        [f"Voss|{code}" for code in ("AABB", "AAAA", "AAAB", "BBBB", "ABBB")],
    )
    queue = queue_of(data, settings)
    assert asked(queue) == [(Reason.LONG_CHAIN, 1, 3)]
    assert queue.questions.measure.tolist() == [4]
    assert not asked(queue_of(data, settings, same=[(1, 3)]))


def test_a_very_large_cluster_is_asked_about():
    assert not asked(people(*[f"Martin Okell|{HOME}"] * (LARGE_CLUSTER - 1)))
    assert [
        question[0] for question in asked(people(*[f"Martin Okell|{HOME}"] * LARGE_CLUSTER))
    ] == [Reason.LARGE_CLUSTER]


def test_scores_nearest_fifty_come_first():
    matched = match(
        prepared("NAME ADDRESS", [f"{n} {n}son|" for n in "ABCDEFGH"]),
        Automated("person"),
        Progress(),
    )
    ids = np.array([1, 2, 3, 3, 5, 6, 7, 7])
    links = Links([0, 2, 4, 6], [1, 3, 5, 7], [4, 3, 4, 3], [10, 60, 45, 88], [0] * 4, [0] * 4)
    queue = ReviewQueue.of(
        replace(matched, clusters=replace(matched.clusters, ids=ids, links=links)), decided()
    )
    assert queue.questions.measure.tolist() == [45, 60, 88, 10]


def test_suspended_decisions_come_first_and_are_not_asked_twice():
    queue = people(*(f"{name} Okell|{HOME}" for name in ("Martin", "Miriam", "M")))
    assert queue.with_suspended_first(np.array([[1, 2]])).reason.tolist() == [
        Reason.SUSPENDED,
        Reason.AMBIGUOUS,
    ]


@pytest.mark.parametrize("batch", range(3))
def test_answering_keeps_the_queue_equal_to_a_fresh_one_and_ends_it(batch):
    rng = random.Random(batch)
    for _ in range(30):
        settings, rows, _, _ = random_job(rng)
        same = []
        different = []
        queue = ReviewQueue.of(*run_job(settings, rows, same, different)[1:])
        while questions := asked(queue):
            groups = queue.matched.clusters.up_to(2)
            ids = queue.matched.clusters.ids
            about = [frozenset(groups[[left, right]].tolist()) for _, left, right in questions]
            between = [pair for pair in about if len(pair) == 2]
            assert len(set(between)) == len(between)
            made = queue.matched.clusters.links.within(ids)
            left_out = {
                frozenset(groups[list(ends)].tolist())
                for ends in zip(made.left, made.right, strict=True)
            }
            assert {pair for pair in left_out if len(pair) == 2} <= set(about)

            _, *pair = rng.choice(questions)
            assert not any(set(pair) == set(earlier) for earlier in same + different)
            rng.choice([same, different]).append(tuple(pair))
            _, matched, decisions = run_job(settings, rows, same, different)
            queue = queue.after(matched, decisions)
            assert asked(queue) == asked(ReviewQueue.of(matched, decisions))
