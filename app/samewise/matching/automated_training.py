"""Expectation-maximisation over a weighted sample of all pairs: how many are of each kind, and how each kind agrees."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from samewise.arrays import Floats, Ints
from samewise.matching.automated_fields import BLANK, Field, Role, Trait
from samewise.matching.automated_kinds import Kind, Share
from samewise.matching.automated_model import FieldModel, chance_factor, rarity_power
from samewise.matching.automated_sample import Sample
from samewise.matching.comparing import Comparer, Pairs
from samewise.progress import Progress

_ROUNDS, _ROUNDS_ON_ALL_PAIRS = 40, 2
_USUAL_DUPLICATES = 0.2
# Each prior counts as this many pairs.
_M_PRIOR, _JOINT_PRIOR, _U_PRIOR, _SHARE_PRIOR, _KIND_PRIOR = 30, 30, 300, 20, 2
# Strangers take at least this share of any outcome, so that no one field is proof.
_LEAST_BY_CHANCE = 0.002
_PLAINLY_STRANGERS = 1e-4
_RECORDS_FOR_COMMONNESS = 3000
_SMALLEST_FILE_ASSUMED = 1000
_MOST_DUPLICATES_BARRED = 0.006


class FieldFit:
    """One field's outcomes in the sample, and its tables as they stand."""

    def __init__(self, field: Field, kinds: Sequence[Kind], pairs: Pairs, sample: Sample) -> None:
        self.field = field
        outcomes = field.outcomes(pairs, np.arange(len(pairs)))
        self.cells = outcomes.cells.astype(np.intp)
        self._size = len(field.cells)
        self._seen = self._count(self.cells, sample.weights)
        self._usual = _usual_commonness(field, pairs.comparer, sample.rows[:_RECORDS_FOR_COMMONNESS], self._seen)
        self._chance = chance_factor(field, self._usual, outcomes)
        self._m_priors, u_priors = (self._priors(name) for name in "mu")
        self._u_prior = _joined(u_priors)
        # An outcome that the random pairs were too few to meet is no rarer for that.
        self._unseen = self._u_prior / (1 + self._u_prior * sample.random_draws) / 3
        self._akin = np.array([all(Trait.AKIN in r.traits or not r.m for r in rungs) for rungs in field.cells])
        self._akin[BLANK] = False
        self._priors_of_kinds = [kind.shares.get(field.role, Share(0)) for kind in kinds]
        self._shares = np.array([1.0, *(share.usual for share in self._priors_of_kinds), 0.0])
        self._settled = np.zeros(self._size)
        self.m = _joined(self._m_priors)
        self.u = self._strangers(self._seen)
        self._tables = np.array([self.m, *(self._first_table(share) for share in self._priors_of_kinds), self.m])

    @property
    def compared(self) -> float:
        """The number of pairs that have something to compare."""
        return float(self._seen.sum())

    def likelihoods(self) -> Floats:
        """For each kind and pair."""
        kindred, by_chance = self._shares[:, None] * self._tables, np.outer(1 - self._shares, self.u)
        kindred[:, BLANK], by_chance[:, BLANK] = 1, 0
        self._kindred = kindred.take(self.cells, axis=1)
        self._likelihoods = by_chance.take(self.cells, axis=1) * self._chance + self._kindred
        return self._likelihoods

    def learn_strangers(self, members: Floats) -> None:
        self.u = self._strangers(self._count(self.cells, members[-1]) + self._settled)

    def learn_kinds(self, members: Floats) -> None:
        """`members` is how many pairs of each kind each sampled pair stands for."""
        self._duplicates = self._count(self.cells, members[0]).reshape(self.field.shape)
        margins = [_margin(self._duplicates, axis) + _M_PRIOR * prior for axis, prior in enumerate(self._m_priors)]
        self.m = _normalised(self._duplicates.ravel() + _JOINT_PRIOR * (len(margins) > 1) * _joined(margins))
        if len(margins) == 1:
            self.m = _joined(margins)
        self._tables[0] = self.m
        for kind, prior in enumerate(self._priors_of_kinds, 1):
            self._tables[kind] = self._first_table(prior)
            if prior.akin:
                found = self._count(self.cells, members[kind]) * self._akin
                self._tables[kind] = _normalised(found + _M_PRIOR * self._tables[kind])
            if prior.learned:
                sharing = self._count(self.cells, members[kind] * self._kindred[kind] / self._likelihoods[kind]).sum()
                compared = self._count(self.cells, members[kind]).sum()
                self._shares[kind] = (sharing + _SHARE_PRIOR * prior.usual) / (compared + _SHARE_PRIOR)

    def keep(self, kept: Ints, settled_weights: Floats) -> None:
        """From now on the other pairs count as strangers."""
        self._settled = self._count(self.cells, settled_weights)
        self.cells, self._chance = self.cells[kept], self._chance[kept]

    def model(self) -> FieldModel:
        barred = self.field.having(Trait.BARS) & (self.m < _MOST_DUPLICATES_BARRED) & (self.field.role != Role.OTHER)
        return FieldModel(
            label=self.field.label,
            outcomes=self.field.cell_labels,
            m=rounded(np.append(1, self.m[1:])),
            u=rounded(self.u),
            usual=rounded(self._usual),
            kindred=tuple(map(rounded, (self._shares[:, None] * self._tables)[1:])),
            by_chance=rounded(1 - self._shares[1:]),
            corrections=(0.0,) * self._size,
            bars=tuple(np.flatnonzero(barred).tolist()),
        )

    def _count(self, cells: Ints, weights: Floats) -> Floats:
        counts = np.bincount(cells, weights, self._size).astype(float)
        counts[BLANK] = 0
        return counts

    def _priors(self, name: str) -> list[Floats]:
        """One for each ladder. How often only some ladders are blank is measured, not assumed."""
        priors = []
        for axis, ladder in enumerate(self.field.ladders):
            prior = np.array([getattr(rung, name) for rung in ladder.rungs], float)
            blank = (_margin(self._seen.reshape(self.field.shape), axis)[BLANK] + 0.1) / (self.compared + 1)
            priors.append(np.append(blank, prior[1:] / prior.sum() * (1 - blank)))
        return priors

    def _strangers(self, counts: Floats) -> Floats:
        counts = np.maximum(counts, _LEAST_BY_CHANCE * self._seen)
        return _normalised(counts + _U_PRIOR * self._u_prior) + self._unseen

    def _first_table(self, share: Share) -> Floats:
        return _normalised(self.m * self._akin) if share.akin else self.m


class Fit:
    """`pairs` is the number of each kind, duplicates first and strangers last."""

    def __init__(self, fields: Sequence[Field], kinds: Sequence[Kind], comparer: Comparer, sample: Sample) -> None:
        pairs = Pairs(comparer, sample.left, sample.right)
        self.fields = [FieldFit(field, kinds, pairs, sample) for field in fields]
        self._weights = sample.weights
        self._kept = np.arange(len(pairs))
        self._size = len(pairs)
        records = max(sample.records, _SMALLEST_FILE_ASSUMED)
        self.pairs = records * np.array([_USUAL_DUPLICATES, *(kind.usual for kind in kinds), records / 2])
        self._most = records * np.array([np.inf, *(kind.most for kind in kinds)])

    def run(self, learning: bool, progress: Progress) -> Floats:
        """Each sampled pair's chance of being a duplicate. Without `learning`, only strangers are measured."""
        for done in range(_ROUNDS if learning else _ROUNDS_ON_ALL_PAIRS):
            progress.advance(done / _ROUNDS)
            chances = self._chances()
            members = chances * self._weights
            for field in self.fields:
                field.learn_strangers(members)
                if learning:
                    field.learn_kinds(members)
            if learning:
                self.pairs[:-1] = np.minimum(members[:-1].sum(axis=1) + _KIND_PRIOR, self._most)
            if done + 1 == _ROUNDS_ON_ALL_PAIRS:
                self._settle(chances[-1] > 1 - _PLAINLY_STRANGERS)
        duplicates = np.zeros(self._size)
        duplicates[self._kept] = self._chances()[0]
        return duplicates

    def _chances(self) -> Floats:
        chances = np.repeat(self.pairs[:, None], len(self._weights), axis=1)
        for field in self.fields:
            chances *= field.likelihoods()
        return chances / chances.sum(axis=0)

    def _settle(self, strangers: np.typing.NDArray[np.bool_]) -> None:
        self._kept = np.flatnonzero(~strangers)
        for field in self.fields:
            field.keep(self._kept, self._weights * strangers)
        self._weights = self._weights[self._kept]


def rounded(numbers: Floats) -> tuple[float, ...]:
    return tuple(float(f"{number:.5g}") for number in numbers.tolist())


def _usual_commonness(field: Field, comparer: Comparer, rows: Ints, seen: Floats) -> Floats:
    """For each cell, the commonness of the average record's value."""
    usual = np.zeros(len(field.cells), np.float32)
    found: dict[object, float] = {}
    own = field.outcomes(Pairs(comparer, rows, rows), np.arange(len(rows))).cells
    rows = rows[own != BLANK]
    for cell, rungs in enumerate(field.cells):
        counted = frozenset(element for rung in rungs for element in rung.counted)
        if counted and len(rows) and counted not in found:
            commonness = field.commonness(comparer, np.full(len(rows), cell), rows, rows)
            found[counted] = float(np.log(np.exp(rarity_power(field) * commonness).mean()))
        usual[cell] = found.get(counted, 0)
    return usual


def _margin(table: Floats, axis: int) -> Floats:
    return table.sum(axis=tuple(other for other in range(table.ndim) if other != axis))


def _joined(margins: Sequence[Floats]) -> Floats:
    return _normalised(reduce(np.multiply.outer, margins).ravel())


def _normalised(counts: Floats) -> Floats:
    counts = np.append(0, counts[1:])
    return counts / counts.sum()
