"""Expectation-maximisation over a weighted sample of all pairs: how many are of each kind, and how each kind agrees."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce

import numpy as np

from samewise.arrays import Bools, Floats, Ints
from samewise.matching.automated_fields import BLANK, Field, Outcomes, Role, Trait
from samewise.matching.automated_kinds import Kind, Share
from samewise.matching.automated_model import FieldModel, chance_factor, commonness
from samewise.matching.automated_sample import Sample
from samewise.matching.comparing import Comparer, Pairs
from samewise.progress import Progress

_ROUNDS, _ROUNDS_ON_ALL_PAIRS, _ROUNDS_ON_PRIORS = 40, 2, 8
_ROUNDS_THAT_WEIGH_RARITY = (1, 10)
_USUAL_DUPLICATES = 0.2
# Each prior counts as this many pairs.
_M_PRIOR, _JOINT_PRIOR, _U_PRIOR, _SHARE_PRIOR, _KIND_PRIOR = 30, 30, 300, 20, 2
_M_PRIOR_SHARE, _ENOUGH_COMPARED = 0.01, 0.1
_IDENTIFYING = {Role.FORENAME, Role.SURNAME, Role.COMPANY}
_LEAST_AGREEING, _LEAST_THE_SAME = 0.7, 0.25
# Strangers take at least this share of any outcome, so that no one field is proof.
_LEAST_BY_CHANCE = 0.002
_PLAINLY_STRANGERS = 1e-4
_RECORDS_FOR_COMMONNESS = 3000
# A smaller file is taken to be part of one this large, whose other pairs are as the priors say.
FEWEST_TO_LEARN_FROM = 200
# Shares of duplicates. A bar is worth more where there are relatives for it to keep apart.
_MOST_BARRED, _MOST_BARRED_AMONG_HOUSEHOLDS, _MOST_DOUBTED = 0.012, 0.03, 0.08
_RELATIVES_FOR_HOUSEHOLDS = 0.2
_MOST_SWAY = 0.002
# Another kind can explain away a rare outcome altogether, so no share of duplicates falls below this or its prior.
_LEAST_M = 0.001


class FieldFit:
    """One field's outcomes in the sample, and its tables as they stand."""

    def __init__(self, field: Field, kinds: Sequence[Kind], pairs: Pairs, sample: Sample) -> None:
        self.field = field
        outcomes = field.outcomes(pairs, np.arange(len(pairs)))
        self.cells = outcomes.cells.astype(np.intp)
        self._size = len(field.cells)
        self._seen = self._count(self.cells, sample.weights)
        self._holders = outcomes.holders
        self._of_records = _holders_of_records(field, pairs.comparer, sample.rows[:_RECORDS_FOR_COMMONNESS])
        self.weigh_rarity(0)
        self._m_priors, u_priors = (self._priors(name) for name in "mu")
        self._u_prior = _joined(u_priors)
        # An outcome that the random pairs were too few to meet is no rarer for that.
        self._unseen = self._u_prior / (1 + self._u_prior * sample.random_draws) / 3
        assumed = max(FEWEST_TO_LEARN_FROM**2 - sample.records**2, 0) / 2
        self._u_strength = _U_PRIOR + assumed * (field.role is not Role.OTHER)
        self._priors_of_kinds = [kind.shares.get(field.role, Share(0)) for kind in kinds]
        self._shares = np.array([1.0, *(share.usual for share in self._priors_of_kinds), 0.0])
        self._among = [None, *(share.among(field) if share.among else None for share in self._priors_of_kinds), None]
        self._settled: Floats = np.zeros(self._size)
        self.m = _joined(self._m_priors)
        self.u = self._strangers(self._seen)
        self._tables = np.array([self._like_duplicates(among) for among in self._among])

    @property
    def compared(self) -> float:
        """The number of pairs that have something to compare."""
        return float(self._seen.sum())

    def weigh_rarity(self, own_records: float) -> None:
        """`own_records` is how many duplicates the average record has."""
        self._own_records, self._usual = own_records, np.ones(self._size)
        for cells, outcomes in self._of_records:
            self._usual[cells] = commonness(self.field, outcomes, own_records).mean()
        common = commonness(self.field, Outcomes(self.cells, self._holders), own_records)
        self._chance = chance_factor(common, self._usual.take(self.cells))

    def likelihoods(self) -> Floats:
        """For each kind and pair."""
        kindred, by_chance = self._shares[:, None] * self._tables, np.outer(1 - self._shares, self.u)
        kindred[:, BLANK], by_chance[:, BLANK] = 1, 0
        self._kindred = kindred.take(self.cells, axis=1)
        self._likelihoods = by_chance.take(self.cells, axis=1) * self._chance + self._kindred
        return self._likelihoods

    def learn_strangers(self, members: Floats) -> None:
        self.u = self._strangers(self._count(self.cells, members[-1]) + self._settled)

    def learn_kinds(self, members: Floats, pairs: Floats, records: int) -> None:
        """`members` is how many pairs of each kind each sampled pair stands for."""
        self._tables[0] = self.m = self._duplicates(self._count(self.cells, members[0]), pairs[0], records)
        for kind, prior in enumerate(self._priors_of_kinds, 1):
            self._tables[kind] = self._like_duplicates(among := self._among[kind])
            sharing = members[kind] * self._kindred[kind] / np.maximum(self._likelihoods[kind], 1e-300)
            if among is not None:
                found = self._count(self.cells, sharing)
                self._tables[kind] = _normalised(found + _M_PRIOR * self._tables[kind])
            if prior.learned:
                shared, compared = (self._count(self.cells, each).sum() for each in (sharing, members[kind]))
                self._shares[kind] = (shared + _SHARE_PRIOR * prior.usual) / (compared + _SHARE_PRIOR)
            else:
                self._shares[kind] = min(prior.usual, prior.most * records / pairs[kind])

    def keep(self, kept: Ints, settled_weights: Floats) -> None:
        """From now on the other pairs count as strangers."""
        self._settled = self._count(self.cells, settled_weights)
        self.cells, self._holders, self._chance = self.cells[kept], self._holders[kept], self._chance[kept]

    def model(self, households: bool) -> FieldModel:
        bars = self._if_rare(Trait.BARS, _MOST_BARRED_AMONG_HOUSEHOLDS if households else _MOST_BARRED)
        return FieldModel(
            label=self.field.label,
            outcomes=self.field.cell_labels,
            m=rounded(np.append(1, self.m[1:])),
            u=rounded(self.u),
            usual=rounded(self._usual),
            own_records=self._own_records,
            kindred=tuple(map(rounded, (self._shares[:, None] * self._tables)[1:])),
            by_chance=rounded(1 - self._shares[1:]),
            corrections=(0.0,) * self._size,
            bars=(*np.flatnonzero(self.field.having(Trait.SEPARATES)).tolist(), *bars),
            doubts=self._if_rare(Trait.DOUBTS, _MOST_DOUBTED),
        )

    def _if_rare(self, trait: Trait, most: float) -> tuple[int, ...]:
        cells = np.flatnonzero(self.field.having(trait))
        return tuple(cells.tolist()) if self.m[cells].sum() < most and self.field.role is not Role.OTHER else ()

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

    def _duplicates(self, counts: Floats, duplicates: float, records: int) -> Floats:
        strength: float = _M_PRIOR
        if self.field.role is not Role.OTHER:
            # Where few duplicates have the field at all, a handful of wrong ones must not redefine it.
            strength += _M_PRIOR_SHARE * (duplicates + records) + max(_ENOUGH_COMPARED * duplicates - counts.sum(), 0)
        table = counts.reshape(self.field.shape)
        apart = _joined([_margin(table, axis) + strength * prior for axis, prior in enumerate(self._m_priors)])
        if table.ndim > 1:
            return _normalised(counts + _JOINT_PRIOR * apart)
        return np.maximum(self._anchored(apart), np.minimum(_joined(self._m_priors), _LEAST_M))

    def _strangers(self, counts: Floats) -> Floats:
        counts = np.maximum(counts, _LEAST_BY_CHANCE * self._seen)
        return _normalised(counts + self._u_strength * self._u_prior) + self._unseen

    def _like_duplicates(self, among: Bools | None) -> Floats:
        return self.m if among is None else _normalised(self.m * among)

    def _anchored(self, m: Floats) -> Floats:
        """In a file with few duplicates, their kind could otherwise drift into describing something else."""
        if self.field.role not in _IDENTIFYING:
            return m
        agrees, prior = self.field.having(Trait.AGREES), _joined(self._m_priors)
        shortfalls = [
            (least - m[cells].sum()) / (prior[cells].sum() - m[cells].sum())
            for cells, least in ((agrees, _LEAST_AGREEING), (slice(1, 2), _LEAST_THE_SAME))
            if m[cells].sum() < least
        ]
        return m + max(shortfalls, default=0) * (prior - m)


class Fit:
    """`pairs` is the number of each kind, duplicates first and strangers last."""

    def __init__(self, fields: Sequence[Field], kinds: Sequence[Kind], comparer: Comparer, sample: Sample) -> None:
        pairs = Pairs(comparer, sample.left, sample.right)
        self.fields = [FieldFit(field, kinds, pairs, sample) for field in fields]
        self._weights = sample.weights
        self._kept = np.arange(len(pairs))
        self._size = len(pairs)
        self._light_weight = 3 * (sample.records / max(len(sample.rows), 1)) ** 2
        self._records = records = max(sample.records, FEWEST_TO_LEARN_FROM)
        self.pairs = records * np.array([_USUAL_DUPLICATES, *(kind.usual for kind in kinds), records / 2])
        self._most = records * np.array([np.inf, *(kind.most for kind in kinds)])

    @property
    def duplicates_a_record(self) -> float:
        return float(2 * self.pairs[0] / self._records)

    def field_models(self) -> tuple[FieldModel, ...]:
        households = bool(self.pairs[1] > _RELATIVES_FOR_HOUSEHOLDS * self.pairs[0])
        return tuple(field.model(households) for field in self.fields)

    def run(self, learning: bool, progress: Progress) -> Floats:
        """Each sampled pair's chance of being a duplicate. Without `learning`, only strangers are measured."""
        for done in range(_ROUNDS if learning else _ROUNDS_ON_PRIORS):
            progress.advance(done / _ROUNDS)
            chances = self._chances()
            members = chances * self._weights
            np.minimum(members[:-1], self._most_from_one_pair(), out=members[:-1])
            for field in self.fields:
                field.learn_strangers(members)
                if learning:
                    field.learn_kinds(members, self.pairs, self._records)
                    if done in _ROUNDS_THAT_WEIGH_RARITY:
                        field.weigh_rarity(round(self.duplicates_a_record, 3))
            if learning:
                self.pairs[:-1] = np.minimum(members[:-1].sum(axis=1) + _KIND_PRIOR, self._most)
            if done + 1 == _ROUNDS_ON_ALL_PAIRS:
                self._settle(chances[-1] > 1 - _PLAINLY_STRANGERS)
        duplicates = np.zeros(self._size)
        duplicates[self._kept] = self._chances()[0]
        return duplicates

    def _most_from_one_pair(self) -> Floats:
        """A random pair stands for very many, and by a fluke could otherwise remake a whole kind in its own image."""
        return np.maximum(_MOST_SWAY * self.pairs[:-1, None], self._light_weight)

    def _chances(self) -> Floats:
        chances = np.repeat(self.pairs[:, None], len(self._weights), axis=1)
        for field in self.fields:
            chances *= field.likelihoods()
        return chances / chances.sum(axis=0)

    def _settle(self, strangers: Bools) -> None:
        self._kept = np.flatnonzero(~strangers)
        for field in self.fields:
            field.keep(self._kept, self._weights * strangers)
        self._weights = self._weights[self._kept]


def rounded(numbers: Floats) -> tuple[float, ...]:
    return tuple(float(f"{number:.5g}") for number in numbers.tolist())


def _holders_of_records(field: Field, comparer: Comparer, rows: Ints) -> list[tuple[list[int], Outcomes]]:
    """The cells that count the same elements, and with them the holders of each record's own value."""
    rows = rows[field.outcomes(Pairs(comparer, rows, rows), np.arange(len(rows))).cells != BLANK]
    alike = defaultdict(list)
    for cell, rungs in enumerate(field.cells):
        alike[frozenset(element for rung in rungs for element in rung.counted)].append(cell)
    found = []
    for cells in alike.values():
        first = np.full(max(len(rows), 1), cells[0])
        found.append((cells, Outcomes(first, field.holders(comparer, first, rows, rows) if len(rows) else np.ones(1))))
    return found


def _margin(table: Floats, axis: int) -> Floats:
    return table.sum(axis=tuple(other for other in range(table.ndim) if other != axis))


def _joined(margins: Sequence[Floats]) -> Floats:
    return _normalised(reduce(np.multiply.outer, margins).ravel())


def _normalised(counts: Floats) -> Floats:
    counts = np.append(0, counts[1:])
    return counts / (counts.sum() or 1)
