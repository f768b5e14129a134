from collections import Counter
from datetime import date
from itertools import combinations

import numpy as np
import pytest

from samewise.evaluate.precision import (
    AccuracyCheck,
    count_joined_pairs,
    sample_joined_pairs,
    whole_percent,
    wilson_interval,
)

CLUSTER_IDS = np.array([7, 2, 7, 9, 7, 2, 4, 7, 7])
JOINED = [(a, b) for a, b in combinations(range(9), 2) if CLUSTER_IDS[a] == CLUSTER_IDS[b]]


@pytest.mark.parametrize(
    ("successes", "trials", "low", "high"),
    [(30, 30, 0.8865, 1), (27, 30, 0.7438, 0.9654), (20, 30, 0.4878, 0.8077), (0, 10, 0, 0.2775)],
)
def test_the_interval_is_wilsons(successes, trials, low, high):
    assert wilson_interval(successes, trials) == pytest.approx((low, high), abs=1e-4)


def test_a_sample_larger_than_the_result_holds_every_joined_pair_once():
    assert count_joined_pairs(CLUSTER_IDS) == len(JOINED) == 11
    assert sorted(sample_joined_pairs(CLUSTER_IDS, 30, seed=1)) == JOINED


def test_every_joined_pair_is_as_likely_to_be_asked_first():
    firsts = Counter(sample_joined_pairs(CLUSTER_IDS, 3, seed)[0] for seed in range(2200))
    assert sorted(firsts) == JOINED
    assert all(150 < count < 250 for count in firsts.values())


def test_a_seed_repeats_its_sample_even_of_billions_of_pairs():
    cluster_ids = np.ones(100_000, np.int64)
    sample = sample_joined_pairs(cluster_ids, 30, seed=1)
    assert sample == sample_joined_pairs(cluster_ids, 30, seed=1)
    assert sample != sample_joined_pairs(cluster_ids, 30, seed=2)
    assert len(set(sample)) == 30 and all(a < b for a, b in sample)


@pytest.mark.parametrize("cluster_ids", [[], [1, 2, 3]])
def test_nothing_is_drawn_where_nothing_is_joined(cluster_ids):
    assert sample_joined_pairs(np.array(cluster_ids, np.int64), 30, seed=1) == []


def test_a_figure_is_never_rounded_up_to_certainty():
    assert [whole_percent(share) for share in (1, 0.999, 0.974)] == ["100%", "over 99%", "97%"]


def test_checking_every_pair_leaves_no_interval():
    check = AccuracyCheck(date(2026, 3, 4), "Mine", 4, 4, None, same=3, different=1)
    assert (check.precision, check.interval) == (0.75, None)
    assert "every joined pair, and confirmed 3 of 4 pairs" in check.sentences()[0]
