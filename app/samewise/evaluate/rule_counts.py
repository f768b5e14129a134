"""Counting how many of the compared pairs each node of a ruleset decides.

A set of pairs is held as a bitset: an integer in which bit n is set if pair n is in the set.
"""

from __future__ import annotations

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Floats
from samewise.core.progress import Progress
from samewise.evaluate.errors.pairs import RowPairs
from samewise.evaluate.trials import Trial
from samewise.matching.comparing.evaluation import Pairs
from samewise.rules.language.binding import Step
from samewise.rules.language.plan import Node
from samewise.rules.language.ruleset import Ruleset
from samewise.rules.language.syntax import Address

PAIRS_SAMPLED = 250_000
_BATCHES_SAMPLED = 3


class _Sample(NamedTuple):
    """A sample holds some of the compared pairs."""

    pairs: Pairs
    # This is how many pairs of records each sampled pair stands for.
    weights: Floats
    # This holds if no pair was left out.
    is_complete: bool

    def count(self, bitset: int) -> int:
        """Count the pairs of records that a set stands for, to three figures if it is estimated."""
        total = float(self.weights[_to_mask(bitset, len(self.pairs))].sum())
        if not self.is_complete:
            total = float(f"{total:.3g}")
        return round(total)


def pairs_decided(ruleset: Ruleset, trial: Trial, progress: Progress) -> dict[Address, int]:
    """Return how many pairs each node of a ruleset decides.

    A part of an all-of decides the pairs that it is the first to fail. Any other node decides
    those that it is the first to pass. A @never is asked only about pairs that match. With more
    than PAIRS_SAMPLED pairs, the counts are estimates.
    """
    sample = _draw_sample(trial)
    decided = _decided_by_node(ruleset, trial, sample, progress)
    return {address: sample.count(bitset) for address, bitset in decided.items()}


def pairs_decided_at(
    ruleset: Ruleset, trial: Trial, address: Address, progress: Progress
) -> RowPairs:
    """Return the pairs that one node decides, or a sample of them. Copies are listed only once."""
    sample = _draw_sample(trial)
    bitset = _decided_by_node(ruleset, trial, sample, progress).get(address, 0)
    pairs = RowPairs(sample.pairs.left, sample.pairs.right)
    left, right = pairs.take(_to_mask(bitset, pairs.size))
    return RowPairs(left, np.where(left == right, trial.another_copy[left], right))


def _decided_by_node(
    ruleset: Ruleset, trial: Trial, sample: _Sample, progress: Progress
) -> dict[Address, int]:
    """Return the set of the sampled pairs that each node decides."""
    binding = ruleset.binding(trial.prepared.elements.supplied)

    @cache
    def pairs_passing(node: Node) -> int:
        progress.check()
        return _to_bitset(sample.pairs.holds(node))

    all_pairs = (1 << len(sample.pairs)) - 1
    reaching: defaultdict[Step, int] = defaultdict(int)
    reaching[binding.match] = all_pairs
    reaching[binding.never] = pairs_passing(binding.match.node)

    decided = dict.fromkeys(binding.trace, 0)
    for step in _topological_order(binding.match, binding.never):
        undecided = reaching.pop(step, 0)
        for part in step.parts:
            if not undecided:
                break
            reaching[part] |= undecided
            if step.needs_all:
                decided_here = undecided & ~pairs_passing(part.node)
            else:
                decided_here = undecided & pairs_passing(part.node)
            undecided &= ~decided_here
            if part.address:
                decided[part.address] |= decided_here
    return decided


def _to_bitset(mask: Bools) -> int:
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def _to_mask(bitset: int, length: int) -> Bools:
    packed = np.frombuffer(bitset.to_bytes(length // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, bitorder="little")[:length].view(bool)


def _draw_sample(trial: Trial) -> _Sample:
    """Return about PAIRS_SAMPLED pairs at most, from a few evenly spaced batches."""
    batches = trial.blocking.batches()
    stride = max(math.ceil(len(batches) / _BATCHES_SAMPLED), 1)
    chosen_batches = batches[::stride]

    # Each array has the left rows above the right rows. Identical records are held as one row,
    # so the pairs among them appear as that row paired with itself.
    rows_with_copies = np.flatnonzero((trial.copies > 1) & trial.blocking.has_key)
    copy_pairs = np.stack([rows_with_copies, rows_with_copies])
    batch_pairs = [np.stack(trial.blocking.pairs(batch)[:2]) for batch in chosen_batches]
    pair_rows = np.concatenate([copy_pairs, *batch_pairs], axis=1)

    # The chosen batches also stand for those that were passed over.
    weights = trial.record_pairs(*pair_rows).astype(np.float64)
    weights[len(rows_with_copies) :] *= len(batches) / max(len(chosen_batches), 1)

    # Dividing each weight by its chance of being drawn is the Horvitz-Thompson estimator.
    chances = _chances_of_drawing(weights)
    drawn = np.flatnonzero(np.random.default_rng(0).random(len(weights)) < chances)
    return _Sample(
        pairs=Pairs(trial.prepared.comparer, *pair_rows[:, drawn]),
        weights=weights[drawn] / chances[drawn],
        is_complete=len(drawn) == len(weights) and len(chosen_batches) == len(batches),
    )


def _chances_of_drawing(weights: Floats) -> Floats:
    """Favour the pairs that stand for many, so that the estimates do not depend on luck."""
    if len(weights) <= PAIRS_SAMPLED:
        return np.ones(len(weights))
    shares = np.maximum(weights / weights.sum(), 1 / len(weights))
    chances: Floats = np.minimum(shares * PAIRS_SAMPLED, 1.0)
    return chances


def _topological_order(*roots: Step) -> list[Step]:
    """Return each step once, after all the steps that use it."""
    # A dict serves as a set that keeps its order.
    finished: dict[Step, None] = {}

    def visit(step: Step) -> None:
        if step in finished:
            return
        for part in step.parts:
            visit(part)
        finished[step] = None

    for root in roots:
        visit(root)
    return list(reversed(finished))
