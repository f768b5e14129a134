"""Which cluster gets which ID after a change.

1. Each old ID is offered to the new cluster that holds most of the old cluster's records.
2. A cluster that is offered several IDs keeps the one that brought most unedited records. The
   others retire, and forward to it.
3. A cluster that is offered none gets an ID that no cluster has ever had.

Within this module, a new cluster is labelled by the row of its oldest record.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints, find, starts_run
from samewise.store.storage import schema
from samewise.store.storage.arrays import is_in
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction


class _Offers(NamedTuple):
    """Old cluster IDs, the label that each is offered to, and the unedited records it brings."""

    old_ids: Ints
    labels: Ints
    unedited_records: Ints

    def take(self, indices: Ints) -> _Offers:
        return _Offers(self.old_ids[indices], self.labels[indices], self.unedited_records[indices])


def assign_cluster_ids(transaction: Transaction, before: Rows, after: Rows, edited: Ints) -> None:
    """Write cluster IDs into the metadata `after`, and add forwards for the IDs that retire.

    Until then, its clusters only say which records are together. `before` and `after` hold whole
    clusters, sorted by internal ID. `edited` are the records whose tagged values have changed.
    """
    ids = after["key"]
    size = len(after)
    rows_before, existed = find(before["key"], ids)
    old_ids = np.zeros(size, np.int64)
    old_ids[existed] = before["cluster"][rows_before[existed]]
    after["was_cluster_id"][existed] = before["was_cluster_id"][rows_before[existed]]

    # The rows are in order of age, so the first row of each cluster is its oldest record.
    _, first_rows, cluster_of_row = np.unique(
        after["cluster"], return_index=True, return_inverse=True
    )
    labels = first_rows[cluster_of_row]

    offers = _make_offers(old_ids[existed], labels[existed], is_in(ids[existed], edited), size)
    accepted, retired = _choose_among(offers)
    id_of_label = np.zeros(size, np.int64)
    id_of_label[accepted.labels] = accepted.old_ids

    # A retired ID forwards to each of the records that it brought to its new cluster.
    brought = is_in(_pack(old_ids, labels, size), _pack(retired.old_ids, retired.labels, size))
    transaction.change(schema.FORWARDS, added=schema.PAIR.rows(old_ids[brought], item=ids[brought]))

    without_id = np.sort(first_rows[id_of_label[first_rows] == 0])
    id_of_label[without_id] = _unused_ids(transaction, after, without_id)
    after["cluster"] = id_of_label[labels]


def _make_offers(old_ids: Ints, labels: Ints, edited: Bools, size: int) -> _Offers:
    """Offer each old ID to one new cluster. Labels are below `size`.

    The arrays have an entry for each record that was there before the change, oldest first.
    """
    # A part is the records that go from one old cluster to one new cluster.
    parts, part_of = np.unique(_pack(old_ids, labels, size), return_inverse=True)
    part_old_ids, part_labels = np.divmod(parts, max(size, 1))

    # An edited record that has joined another cluster's records has no vote, unless that would
    # leave its old cluster with no votes at all.
    has_joined_others = np.bincount(part_labels, minlength=size)[labels] > 1
    has_vote = ~(edited & has_joined_others)
    old_clusters, old_cluster_of = np.unique(old_ids, return_inverse=True)
    votes_by_old_cluster = np.bincount(old_cluster_of[has_vote], minlength=len(old_clusters))
    has_vote |= votes_by_old_cluster[old_cluster_of] == 0

    # For each old ID, the part with most votes wins. Of equals, that with the oldest voter does.
    candidates, oldest_voter, votes = np.unique(
        part_of[has_vote], return_index=True, return_counts=True
    )
    ranked = candidates[np.lexsort((oldest_voter, -votes, part_old_ids[candidates]))]
    winners = ranked[starts_run(part_old_ids[ranked])]

    unedited_records = np.bincount(part_of[~edited], minlength=len(parts))
    return _Offers(part_old_ids, part_labels, unedited_records).take(winners)


def _choose_among(offers: _Offers) -> tuple[_Offers, _Offers]:
    """Return the offers that are accepted, one for each cluster, and those whose IDs retire."""
    # Sort by cluster, then by most unedited records, then by lowest ID. Each cluster's first wins.
    order = np.lexsort((offers.old_ids, -offers.unedited_records, offers.labels))
    is_best = starts_run(offers.labels[order])
    return offers.take(order[is_best]), offers.take(order[~is_best])


def _unused_ids(transaction: Transaction, metadata: Rows, oldest_rows: Ints) -> Ints:
    """Return an ID for each of some clusters, given by their oldest records, and mark it as used.

    It is that record's internal ID or, if a cluster has had that before, the next one to be issued.
    """
    cluster_ids = metadata["key"][oldest_rows]
    is_used = metadata["was_cluster_id"][oldest_rows]
    cluster_ids[is_used] = transaction.next_numbers(schema.INTERNAL_IDS, int(is_used.sum()))
    metadata["was_cluster_id"][oldest_rows] = True
    return cluster_ids


def _pack(old_ids: Ints, labels: Ints, size: int) -> Ints:
    """Return one number for each pair of an old ID and a label, so that pairs can be compared."""
    return old_ids * size + labels
