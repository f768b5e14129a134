"""Clustering against the slow procedure that defines it, which takes the pairs one by one."""

import random
from itertools import combinations, product

import numpy as np
import pytest

from making import grouping, key, prepared, random_job, rule_settings, run_job
from samewise.core.progress import Progress
from samewise.matching.clustering.links import components
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import match


def slow_clusters(size, level, never, alike, order, same, different):
    """Return each record's cluster, and whether it is ambiguous."""
    cluster = list(range(size))
    decided = {record for pair in same + different for record in pair}

    def members(c):
        return [record for record in range(size) if cluster[record] == c]

    def join(a, b):
        for record in members(cluster[b]):
            cluster[record] = cluster[a]

    def conflict(x, y):
        return any(
            never[a][b] or (a, b) in different or (b, a) in different
            for a in members(x)
            for b in members(y)
        )

    for a, b in same:
        join(a, b)
    for record in set(range(size)) - decided:
        copies = [
            c
            for c in order
            if c in decided and alike[record][c] and level[record][c] < 4 and not never[record][c]
        ]
        if copies:
            join(copies[0], record)
    for current in range(4):
        joined = True
        while joined:
            links = [
                (a, b)
                for a, b in combinations(order, 2)
                if level[a][b] <= current and cluster[a] != cluster[b]
            ]
            links = [(a, b) for a, b in links if not conflict(cluster[a], cluster[b])]
            around = {c: set() for c in cluster}
            for a, b in links:
                around[cluster[a]].add(cluster[b])
                around[cluster[b]].add(cluster[a])
            lost = {
                (c, x)
                for c, near in around.items()
                for x, y in product(near, near)
                if x != y and conflict(x, y)
            }
            links = [
                (a, b)
                for a, b in links
                if not {(cluster[a], cluster[b]), (cluster[b], cluster[a])} & lost
            ]
            ambiguous = [any(c == cluster[record] for c, _ in lost) for record in range(size)]
            joined = False
            for a, b in links:
                if cluster[a] != cluster[b] and not conflict(cluster[a], cluster[b]):
                    join(a, b)
                    joined = True
    return cluster, ambiguous


def slow_status(members, level):
    """Return the strictest level that connects the members, or 4 for a single record."""
    for current in range(4) if len(members) > 1 else ():
        reached = {members[0]}
        for _ in members:
            reached |= {b for a in reached for b in members if level[a][b] <= current}
        if len(reached) == len(members):
            return current
    return 4


@pytest.mark.parametrize("batch", range(8))
def test_clusters_equal_the_slow_procedure_in_any_row_order(batch):
    rng = random.Random(batch)
    for _ in range(60):
        settings, rows, same, different = random_job(rng)
        data, matched, _ = run_job(settings, rows, same, different)
        size = len(rows)
        found = matched.clusters
        pairs = Pairs(data.comparer, *np.divmod(np.arange(size * size), size))
        level = matched.judge.verdicts(pairs).level.reshape(size, size).tolist()
        never = (
            pairs.holds(matched.judge.never) if matched.judge.never else np.zeros(size * size, bool)
        )
        content = data.copy_groups(matched.judge).fingerprints.tolist()
        alike = [[row[1:] == other[1:] for other in rows] for row in rows]
        order = sorted(range(size), key=lambda row: (content[row], rows[row][0]))
        cluster, ambiguous = slow_clusters(
            size, level, never.reshape(size, size), alike, order, same, different
        )
        for a, b in same:
            level[a][b] = level[b][a] = 0
        together = [[b for b in range(size) if cluster[b] == cluster[a]] for a in range(size)]

        assert found.ids.tolist() == [first + 1 for first in grouping(cluster)]
        assert found.ambiguous.tolist() == ambiguous
        assert found.status.tolist() == [slow_status(members, level) for members in together]
        best = [min([level[a][b] for b in together[a] if b != a], default=4) for a in range(size)]
        assert found.best_level.tolist() == best
        assert found.manual.tolist() == [any(a in members for a, _ in same) for members in together]

        shuffled = rng.sample(range(size), size)
        moved = [
            [(shuffled.index(a), shuffled.index(b)) for a, b in decided]
            for decided in (same, different)
        ]
        again = run_job(settings, [rows[row] for row in shuffled], *moved)[1].clusters
        assert grouping(again.ids.tolist()) == grouping(cluster[row] for row in shuffled)


def test_a_long_shuffled_chain_is_one_component():
    rows = np.random.default_rng(1).permutation(50_000)
    assert not components(len(rows), rows[:-1], rows[1:]).any()


def test_a_set_with_more_signatures_than_a_machine_word_keeps_them_apart():
    rules = "@never={Generic_String[NoMatch]}\nMatch.L0={Generic_String[ExactMatch,OnePopulated]}"
    rows = [["Wrenn", ""], *(["Wrenn", f"K{number // 2}"] for number in range(300))]
    settings = rule_settings(rules, key("SURNAME", maxBlockSize=500))
    clusters = match(prepared("SURNAME GENERIC_STRING", rows), settings, Progress()).clusters
    assert grouping(clusters.ids.tolist()) == grouping(row[1] for row in rows)
    assert clusters.ambiguous.nonzero()[0].tolist() == [0]


def test_up_to_leaves_out_the_weaker_links():
    rules = "Match.L0={Generic_String[ExactMatch]}\nMatch.L3={Generic_String.Levenshtein[1]}"
    data = prepared("SURNAME GENERIC_STRING", ["Wrenn|AAAA", "Wrenn|AAAB", "Wrenn|AAAA"])
    clusters = match(data, rule_settings(rules), Progress()).clusters
    assert clusters.up_to(2).tolist() == [0, 1, 0]
    assert clusters.up_to(3).tolist() == [0, 0, 0]
