from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.core.progress import Progress
from samewise.jobs.linking import assignment
from samewise.jobs.linking.assignment import best_assignment

SIDE = 5
NODES = st.integers(0, SIDE - 1)


def assigned(edges):
    left = np.array([left for left, _ in edges], np.intp)
    right = np.array([right + SIDE for _, right in edges], np.intp)
    weights = np.array(list(edges.values()), float)
    chosen = best_assignment(left, right, weights, Progress())
    assert len({*left[chosen], *right[chosen]}) == 2 * len(chosen)
    return weights[chosen].sum()


@given(st.dictionaries(st.tuples(NODES, NODES), st.integers(1, 12)))
def test_no_assignment_is_heavier(edges):
    totals = [
        sum(edges.get(edge, 0) for edge in enumerate(order)) for order in permutations(range(SIDE))
    ]
    assert assigned(edges) == pytest.approx(max(totals))


def test_a_component_too_large_to_solve_takes_its_heaviest_edges(monkeypatch):
    edges = {(0, 0): 5, (0, 1): 4, (1, 0): 4}
    assert assigned(edges) == 8
    monkeypatch.setattr(assignment, "_MOST_NODES_SOLVED", 3)
    assert assigned(edges) == 5
