"""How many of the compared pairs each node of a ruleset decides.

A set of pairs is held as the bits of an integer.
"""

from __future__ import annotations

from collections import defaultdict
from functools import cache

import numpy as np

from samewise.arrays import Floats
from samewise.matching.comparing import Pairs
from samewise.progress import Progress
from samewise.rules.binding import Step
from samewise.rules.plan import Node
from samewise.rules.ruleset import Ruleset
from samewise.rules.syntax import Address
from samewise.workspace.trials import Trial

PAIRS_SAMPLED = 250_000
_BATCHES_SAMPLED = 3


def pairs_decided(ruleset: Ruleset, trial: Trial, progress: Progress) -> dict[Address, int]:
    """A part of an all-of decides the pairs that it is the first to fail; any other node, those that it is the first
    to pass. A @never is asked only about pairs that match. Past PAIRS_SAMPLED the counts are estimates."""
    binding = ruleset.binding(trial.prepared.elements.supplied)
    pairs, weights, exact = _sample(trial)

    @cache
    def holding(node: Node) -> int:
        progress.check()
        return int.from_bytes(np.packbits(pairs.holds(node), bitorder="little").tobytes(), "little")

    asked = defaultdict(int, {binding.match: (1 << len(pairs)) - 1, binding.never: holding(binding.match.node)})
    decided = dict.fromkeys(binding.trace, 0)
    for step in _from_the_top(binding.match, binding.never):
        undecided = asked.pop(step, 0)
        for part in step.parts:
            if undecided:
                asked[part] |= undecided
                settled = undecided & (~holding(part.node) if step.needs_all else holding(part.node))
                undecided ^= settled
                if part.address:
                    decided[part.address] |= settled

    def count(bits: int) -> int:
        chosen = np.unpackbits(np.frombuffer(bits.to_bytes(len(pairs) // 8 + 1, "little"), np.uint8), bitorder="little")
        total = float(weights[chosen[: len(pairs)].view(bool)].sum())
        return round(total if exact else float(f"{total:.3g}"))

    return {address: count(bits) for address, bits in decided.items()}


def _sample(trial: Trial) -> tuple[Pairs, Floats, bool]:
    """Some of the compared pairs, how many pairs of records each stands for, and whether they are all there are."""
    batches = trial.blocking.batches()
    chosen = batches[:: -(-len(batches) // _BATCHES_SAMPLED) or 1]
    drawn = [np.stack(trial.blocking.pairs(batch)[:2]) for batch in chosen]
    copied = np.flatnonzero((trial.copies > 1) & trial.blocking.has_key)
    ends = np.concatenate([np.stack([copied, copied]), *drawn], axis=1)
    weights = trial.record_pairs(*ends).astype(np.float64)
    weights[len(copied) :] *= len(batches) / max(len(chosen), 1)
    # A pair that stands for many is the likelier to be taken, so that the estimates do not hang on luck.
    chance = np.ones(len(weights))
    if len(weights) > PAIRS_SAMPLED:
        chance = np.minimum(chance, np.maximum(weights / weights.sum(), 1 / len(weights)) * PAIRS_SAMPLED)
    sample = np.flatnonzero(np.random.default_rng(0).random(len(weights)) < chance)
    exact = len(sample) == len(weights) and len(chosen) == len(batches)
    return Pairs(trial.prepared.comparer, *ends[:, sample]), weights[sample] / chance[sample], exact


def _from_the_top(*roots: Step) -> list[Step]:
    """Each step once, after all that use it."""
    finished: dict[Step, None] = {}

    def visit(step: Step) -> None:
        if step not in finished:
            for part in step.parts:
                visit(part)
            finished[step] = None

    for root in roots:
        visit(root)
    return list(reversed(finished))
