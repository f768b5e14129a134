"""Average linkage against a slow version that joins one pair of parts at a time."""

import random
from itertools import combinations

import numpy as np
import pytest

from making import grouping
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.matching.clustering.linkage import Linkage, split_loose_clusters
from samewise.matching.clustering.links import Links, components
from samewise.matching.copies import CopyGroups

NO_PAIRS = np.empty((0, 2), np.int32)


def split(scores, linkage, sources=None, same=NO_PAIRS):
    """Cluster records with these scores. A score of 100 is Exact."""
    size = len(scores)
    scores = np.array(scores, np.float32)
    left, right = np.nonzero(np.triu(scores >= linkage.threshold, 1))
    levels = np.where(scores[left, right] == 100, 0, 2)
    zeros = np.zeros(len(left))
    links = Links(left, right, levels, scores[left, right], zeros, zeros)
    clusters = components(size, np.append(left, same[:, 0]), np.append(right, same[:, 1]))

    sizes = sources or {"only": size}
    records = Records(tuple(Source.of_rows(name, ["x"], [["x"]] * n) for name, n in sizes.items()))
    copies = CopyGroups.of(np.arange(1, size + 1, dtype=np.uint64))

    def score(left, right):
        return scores[left, right]

    return split_loose_clusters(
        clusters, records, copies, links, same, linkage, score, Progress()
    ).tolist()


def slow_split(scores, linkage):
    parts = [[record] for record in range(len(scores))]
    while True:
        choices = []
        for first, second in combinations(parts, 2):
            across = [scores[a][b] for a in first for b in second]
            mean = sum(across) / len(across)
            if max(across) >= linkage.threshold and mean >= linkage.least_mean:
                choices.append((mean, first, second))
        if not choices:
            return [next(min(part) for part in parts if row in part) for row in range(len(scores))]
        _, first, second = max(choices)
        parts = [part for part in parts if part not in (first, second)] + [first + second]


@pytest.mark.parametrize("seed", range(60))
def test_joining_all_clusters_at_once_equals_joining_the_best_pair_first(seed):
    chance = random.Random(seed)
    size = chance.randint(2, 12)
    scores = [[0] * size for _ in range(size)]
    for a, b in combinations(range(size), 2):
        # Scores that hardly ever tie, and no near miss that could outrank a link.
        scores[a][b] = scores[b][a] = chance.randint(5000, 9990) / 100 * (chance.random() < 0.3)
    linkage = Linkage(50, chance.choice([20, 35, 50]))
    found = grouping(split(scores, linkage))
    assert found == grouping(slow_split(scores, linkage))


def test_one_link_does_not_chain_two_clusters():
    scores = np.zeros((6, 6))
    scores[:3, :3] = scores[3:, 3:] = 99
    scores[2, 3] = scores[3, 2] = 80
    assert split(scores, Linkage(50, 25)) == [0, 0, 0, 3, 3, 3]
    assert split(scores, Linkage(50, 25), same=np.array([[0, 5]])) == [0] * 6


TRIANGLE = [[0, 99, 80], [99, 0, 80], [80, 80, 0]]


def test_a_third_record_needs_a_better_score_where_duplicates_come_in_pairs():
    assert split(TRIANGLE, Linkage(50, 25)) == [0, 0, 0]
    assert split(TRIANGLE, Linkage(50, 25, taken_factor=0.1)) == [0, 0, 2]


def test_a_register_keeps_its_own_doubtful_pairs_apart():
    linkage = Linkage(50, 25, source_factors={"register": 0.02})
    assert split([[0, 80], [80, 0]], linkage, {"register": 2}) == [0, 1]
    assert split([[0, 80], [80, 0]], linkage, {"register": 1, "list": 1}) == [0, 0]
    assert split([[0, 80], [80, 0]], linkage, {"list": 2}) == [0, 0]


def test_exact_matches_are_never_undone():
    scores = [[0, 100, 100], [100, 0, 0], [100, 0, 0]]
    assert split(scores, Linkage(50, 99, taken_factor=0.02)) == [0, 0, 0]
