"""Maximum-weight matching in a sparse bipartite graph, which is the assignment problem."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, starts_run
from samewise.core.progress import Progress
from samewise.matching.clustering.links import components

# A component is solved as a dense matrix, in cubic time. One with more nodes than this is first
# broken up, by choosing the edges that are the heaviest at both their ends.
_MOST_NODES_SOLVED = 3000


def best_assignment(left: Ints, right: Ints, weights: Floats, progress: Progress) -> Ints:
    """Return the indices of the edges that share no node and have the greatest total weight.

    No node is on both sides. The weights are positive, and the caller has broken their ties.
    """
    size = int(max(left.max(initial=0), right.max(initial=0))) + 1
    is_taken = np.zeros(size, bool)
    chosen = [np.zeros(0, np.intp)]
    edges = np.argsort(-weights, kind="stable")

    # Nearly all edges are decided here, on whole arrays.
    while True:
        progress.check()
        edges = edges[~is_taken[left[edges]] & ~is_taken[right[edges]]]
        sure = edges[_sure_edges(left[edges], right[edges], weights[edges], size)]
        if not len(sure):
            break
        chosen.append(sure)
        is_taken[left[sure]] = True
        is_taken[right[sure]] = True

    labels = components(size, left[edges], right[edges])[left[edges]]
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(starts_run(labels[order]))
    for component in np.split(edges[order], starts)[1:]:
        progress.check()
        chosen.append(component[_solve(left[component], right[component], weights[component])])
    return np.concatenate(chosen)


def _sure_edges(left: Ints, right: Ints, weights: Floats, size: int) -> Bools:
    """Mark the edges that need no solver, among edges that are in descending order of weight.

    An edge that outweighs its best rivals at both ends together is in the best assignment, since
    swapping it in for them can only gain.
    """
    is_left_best, left_rivals = _best_and_runner_up(left, weights, size)
    is_right_best, right_rivals = _best_and_runner_up(right, weights, size)
    is_best = is_left_best & is_right_best
    sure = is_best & (weights >= left_rivals + right_rivals)
    if sure.any():
        return sure

    labels = components(size, left, right)
    return is_best & (np.bincount(labels)[labels[left]] > _MOST_NODES_SOLVED)


def _best_and_runner_up(nodes: Ints, weights: Floats, size: int) -> tuple[Bools, Floats]:
    """Return whether each edge is its node's first, and the heaviest weight of its later edges."""
    places = np.arange(len(nodes))
    first_places = np.full(size, len(nodes))
    np.minimum.at(first_places, nodes, places)
    is_first = first_places[nodes] == places

    runners_up = np.zeros(size)
    np.maximum.at(runners_up, nodes[~is_first], weights[~is_first])
    return is_first, runners_up[nodes]


def _solve(left: Ints, right: Ints, weights: Floats) -> Bools:
    """Mark the best edges of one component, by the Jonker-Volgenant algorithm."""
    from lap import lapjv

    _, rows = np.unique(left, return_inverse=True)
    _, columns = np.unique(right, return_inverse=True)
    # A cell with no edge costs nothing, so to be assigned to it is to stay unmatched.
    side = max(rows.max(), columns.max()) + 1
    costs = np.zeros((side, side))
    costs[rows, columns] = -weights
    column_of_row, _ = lapjv(costs, return_cost=False)
    return column_of_row[rows] == columns
