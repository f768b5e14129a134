"""Which cluster gets which ID after a change."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Ints, find, starts_run
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction


def name_clusters(transaction: Transaction, before: Rows, after: Rows, edited: Ints) -> None:
    """Put cluster IDs into the facts `after`, in place of labels that only say who is with whom, and add forwards.

    Both hold whole clusters, in the order of internal IDs. `edited` are internal IDs.
    """
    ids, size = after["key"], len(after)
    places, existed = find(before["key"], ids)
    old = np.zeros(size, np.int64)
    old[existed] = before["cluster"][places[existed]]
    after["was_cluster_id"][existed] = before["was_cluster_id"][places[existed]]
    _, firsts, inverse = np.unique(after["cluster"], return_index=True, return_inverse=True)
    oldest = firsts[inverse]

    offered, takers, unedited = _offers(
        old[existed], oldest[existed], is_in(ids[existed], edited), size
    )
    order = np.lexsort((offered, -unedited, takers))
    kept, retired = order[starts_run(takers[order])], order[~starts_run(takers[order])]
    names = np.zeros(size, np.int64)
    names[takers[kept]] = offered[kept]
    brought = is_in(old * size + oldest, offered[retired] * size + takers[retired])
    transaction.change(schema.FORWARDS, added=schema.PAIR.rows(old[brought], item=ids[brought]))

    nameless = np.sort(firsts[names[firsts] == 0])
    taken = after["was_cluster_id"][nameless]
    names[nameless[~taken]] = ids[nameless[~taken]]
    names[nameless[taken]] = transaction.next_numbers(schema.INTERNAL_IDS, int(taken.sum()))
    after["was_cluster_id"][nameless] = True
    after["cluster"] = names[oldest]


def _offers(old: Ints, new: Ints, edited: Bools, size: int) -> tuple[Ints, Ints, Ints]:
    """Each old ID, the new cluster that it is offered to, and how many unedited records it brings there.

    The arguments have a place for each record that was there before, oldest first. New clusters are below `size`.
    """
    groups, group_of = np.unique(old * size + new, return_inverse=True)
    old_ids, old_of = np.unique(old, return_inverse=True)
    has_joined_others = np.bincount(groups % max(size, 1), minlength=size)[new] > 1
    counted = ~(edited & has_joined_others)
    counted |= np.bincount(old_of[counted], minlength=len(old_ids))[old_of] == 0
    held, first_counted, counts = np.unique(
        group_of[counted], return_index=True, return_counts=True
    )
    offered, takers = np.divmod(groups[held], max(size, 1))
    order = np.lexsort((first_counted, -counts, offered))
    best = order[starts_run(offered[order])]
    return (
        offered[best],
        takers[best],
        np.bincount(group_of[~edited], minlength=len(groups))[held[best]],
    )
