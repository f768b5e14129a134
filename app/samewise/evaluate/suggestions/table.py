"""A weighted sample of labelled pairs, on which the effect of an edit is estimated in microseconds.

It holds the errors, the pairs that are rightly joined, and the different pairs that a key proposes
or that a new key would. Those last are what a looser rule could get wrong.

It also holds strangers: different records that share some value but no key. They are counted as if
they were compared. Otherwise "match if the towns are equal" could look like a good rule, merely
because the keys hide most of the pairs that it would get wrong.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints
from samewise.core.progress import Progress
from samewise.evaluate.accuracy import measure
from samewise.evaluate.errors.pairs import (
    RowPairs,
    missed_pairs,
    pairs_across,
    right_pairs,
    wrong_pairs,
)
from samewise.evaluate.labels import Labels
from samewise.evaluate.suggestions.keys import (
    PartHashes,
    part_hashes,
    promising_keys,
    share_a_block,
)
from samewise.evaluate.trials import Trial
from samewise.matching.blocking.blocks import Blocking
from samewise.matching.clustering.links import components
from samewise.rules.keys.model import Key

_PAIRS_PER_SAMPLE = 6_000
_RIVALS_SAMPLED = 15_000
_STRANGERS_SAMPLED = 10_000
# No one stranger outweighs this share of the true pairs, or luck would decide too much.
_HEAVIEST_STRANGER = 0.02
_MOST_BATCHES = 4
# A pair that several keys propose is a likelier mistake, and so is drawn this much more often.
_PREFERENCE_FOR_SEVERAL_KEYS = 10.0


@dataclass(frozen=True, eq=False)
class PairTable:
    """Each array has an entry for each pair.

    `gains` is how many true pairs each stands for, and `losses` how many false ones. A pair has
    one or the other.
    """

    pairs: RowPairs
    gains: Floats
    losses: Floats
    # Whether the two records are in one cluster, and whether they would be with no @never.
    together: Bools
    connected: Bools
    is_stranger: Bools
    # Whether each key brings the pair together, for the keys in use and for some new ones.
    keyed_by: dict[Key, Bools]
    keyed_by_new: dict[Key, Bools]

    @cached_property
    def keyed(self) -> Bools:
        """Whether each pair counts as compared under the keys in use."""
        keyed: Bools = np.logical_or.reduce([self.is_stranger, *self.keyed_by.values()])
        return keyed

    @cached_property
    def true_pairs(self) -> float:
        """The number of true pairs that the table stands for."""
        return float(self.gains.sum())

    def f1(self, joined: Bools) -> float:
        """Return the F1 if just these pairs were joined."""
        return float(self.f1_of_counts(self.gains @ joined, self.losses @ joined))

    def f1_of_counts(self, right: Floats, wrong: Floats) -> Floats:
        """Return the F1 for each number of pairs that are rightly and wrongly joined."""
        scores: Floats = 2 * right / np.maximum(right + wrong + self.true_pairs, 1e-9)
        return scores


def build_table(trial: Trial, labels: Labels, wrong_weight: float, progress: Progress) -> PairTable:
    """Draw the table for a trial without decisions. A false pair counts `wrong_weight` times."""
    clusters = trial.clusters
    accuracy = measure(labels, clusters)
    right = right_pairs(labels, clusters, _PAIRS_PER_SAMPLE)
    missed = missed_pairs(labels, clusters, _PAIRS_PER_SAMPLE)
    wrong = wrong_pairs(labels, clusters, _PAIRS_PER_SAMPLE)

    keys = trial.judge.keys
    blocking = _blocking(trial, keys, progress)
    was_keyed = np.logical_or.reduce(list(_keyed_by(trial, keys, blocking, missed).values()))
    rows = trial.copy_groups.rows
    unkeyed = missed.take(~was_keyed)
    hashes = part_hashes(trial.prepared.elements)
    new_keys = tuple(promising_keys(hashes, rows, unkeyed, keys, progress))
    if new_keys:
        blocking = _blocking(trial, keys + new_keys, progress)
    true_pairs = accuracy.right + accuracy.missed
    rivals, rival_weights = _draw_rivals(trial, labels, blocking, true_pairs)
    strangers, stranger_weights = _draw_strangers(trial, labels, hashes, true_pairs)
    share_no_key = ~np.logical_or.reduce(
        list(_keyed_by(trial, keys + new_keys, blocking, strangers).values())
    )
    strangers = strangers.take(share_no_key)

    pairs = RowPairs.concat([right, missed, wrong, rivals, strangers])
    true_weights = np.append(_weights(right, accuracy.right), _weights(missed, accuracy.missed))
    false_weights = wrong_weight * np.concatenate(
        [_weights(wrong, accuracy.wrong), rival_weights, stranger_weights[share_no_key]]
    )
    keyed_by = _keyed_by(trial, keys + new_keys, blocking, pairs)
    component = components(len(clusters), trial.matches.left, trial.matches.right)
    component = component[trial.copy_groups.first_copy]
    return PairTable(
        pairs=pairs,
        gains=np.append(true_weights, np.zeros_like(false_weights)).astype(np.float32),
        losses=np.append(np.zeros_like(true_weights), false_weights).astype(np.float32),
        together=clusters[pairs.left] == clusters[pairs.right],
        connected=component[pairs.left] == component[pairs.right],
        is_stranger=np.arange(pairs.size) >= pairs.size - strangers.size,
        keyed_by={key: keyed_by[key] for key in keys},
        keyed_by_new={key: keyed_by[key] for key in new_keys},
    )


def _weights(sample: RowPairs, total: int) -> Floats:
    return np.full(sample.size, total / max(sample.size, 1))


def _blocking(trial: Trial, keys: tuple[Key, ...], progress: Progress) -> Blocking:
    elements = trial.prepared.elements
    return Blocking(elements, keys, trial.copy_groups.rows, progress, keep_blocks=True)


def _keyed_by(
    trial: Trial, keys: tuple[Key, ...], blocking: Blocking, pairs: RowPairs
) -> dict[Key, Bools]:
    """Return whether each key brings each pair together. Copies need only have the key."""
    first_copy = trial.copy_groups.first_copy
    firsts = RowPairs(first_copy[pairs.left], first_copy[pairs.right])
    are_copies = firsts.left == firsts.right
    keyed_by = {}
    for key, blocks in zip(keys, blocking.blocks, strict=True):
        has_key = np.zeros(len(first_copy), bool)
        has_key[blocks.rows] = True
        keyed_by[key] = share_a_block(key, blocks, firsts) | (are_copies & has_key[firsts.left])
    return keyed_by


def _draw_rivals(
    trial: Trial, labels: Labels, blocking: Blocking, true_pairs: int
) -> tuple[RowPairs, Floats]:
    """Return a sample of the false pairs that are apart but could be compared, and its weights."""
    proposed, weights, preference = _proposed_pairs(trial, labels, blocking)
    answers = labels.answers(*proposed)
    is_rival = (trial.clusters[proposed.left] != trial.clusters[proposed.right]) & ~answers.same
    is_rival &= ~labels.has_own_label(*proposed)
    if labels.entities.any():
        is_rival &= answers.different
    else:
        # Labels of pairs alone say little about what a loose rule would join. So all the pairs
        # with no label are taken as false, and together weigh as much as the true ones.
        weights = weights * true_pairs / max(weights[is_rival].sum(), true_pairs, 1)

    # Dividing each weight by its chance of being drawn is the Horvitz-Thompson estimator.
    preference = preference * is_rival
    chances = np.minimum(preference * _RIVALS_SAMPLED / max(preference.sum(), 1), 1)
    if is_rival.sum() <= _RIVALS_SAMPLED:
        chances = is_rival.astype(float)
    drawn = np.flatnonzero(np.random.default_rng(0).random(len(chances)) < chances)

    own = labels.labelled_pairs
    is_own_rival = ~own.same & (trial.clusters[own.left] != trial.clusters[own.right])
    own_rivals = RowPairs(own.left, own.right).take(is_own_rival)
    stride = own_rivals.size // _RIVALS_SAMPLED + 1
    own_rivals = own_rivals.take(np.arange(0, own_rivals.size, stride))

    rivals = RowPairs.concat([proposed.take(drawn), own_rivals])
    return rivals, np.append(weights[drawn] / chances[drawn], np.full(own_rivals.size, stride))


def _draw_strangers(
    trial: Trial, labels: Labels, hashes: PartHashes, true_pairs: int
) -> tuple[RowPairs, Floats]:
    """Return a sample of the false pairs that are apart and share some value, and its weights."""
    # Without labels of records, any pair that is not labelled the same is taken as false.
    is_usable = labels.entities != 0 if labels.entities.any() else labels.entities == 0
    samples = []
    weights: list[Floats] = [np.zeros(0)]
    for values in hashes.values():
        rows = np.flatnonzero(is_usable & (values != 0))
        limit = _STRANGERS_SAMPLED // len(hashes)
        pairs, total = pairs_across(rows, values[rows], trial.clusters[rows], limit)
        samples.append(pairs)
        weights.append(_weights(pairs, total))
    strangers = RowPairs.concat(samples)

    # A pair that shares several values had several chances to be drawn.
    chances = np.zeros(strangers.size)
    for values in hashes.values():
        chances += (values[strangers.left] == values[strangers.right]) & (
            values[strangers.left] != 0
        )
    capped = np.minimum(np.concatenate(weights) / chances, true_pairs * _HEAVIEST_STRANGER)
    is_false = ~labels.answers(*strangers).same
    return strangers.take(is_false), capped[is_false]


def _proposed_pairs(
    trial: Trial, labels: Labels, blocking: Blocking
) -> tuple[RowPairs, Floats, Floats]:
    """Return pairs that the keys propose, with their weights and how much to prefer each."""
    batches = blocking.batches()
    chosen_batches = batches[:: len(batches) // _MOST_BATCHES + 1]
    candidates = [blocking.pairs(batch) for batch in chosen_batches]
    firsts = RowPairs.concat([RowPairs(batch.left, batch.right) for batch in candidates])
    only_key = np.concatenate([np.zeros(0, bool), *(batch.only_key for batch in candidates)])

    stand_ins, copy_counts = _labelled_copies(trial.copy_groups.first_copy, labels)
    weights = copy_counts[firsts.left] * copy_counts[firsts.right].astype(float)
    weights *= len(batches) / max(len(chosen_batches), 1)
    preference = np.where(only_key, 1.0, _PREFERENCE_FOR_SEVERAL_KEYS)
    return RowPairs(stand_ins[firsts.left], stand_ins[firsts.right]), weights, preference


def _labelled_copies(first_copy: Ints, labels: Labels) -> tuple[Ints, Ints]:
    """Return for each first copy a labelled copy to stand for it, and how many it stands for."""
    labelled = np.flatnonzero(labels.entities)
    stand_ins = np.arange(len(first_copy))
    stand_ins[first_copy[labelled]] = labelled
    counts = np.bincount(first_copy[labelled], minlength=len(first_copy))
    return stand_ins, np.maximum(counts, 1)
