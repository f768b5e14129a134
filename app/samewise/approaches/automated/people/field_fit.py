"""Estimating the probabilities of one field's cells, in each step of expectation-maximisation.

Each estimate is smoothed by a prior. A prior's strength is the number of pairs that it counts as.
Arrays with a line for each latent class have duplicates first and strangers last.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from samewise.approaches.automated.people.conditions import UNKNOWN_ROLES, choose_condition
from samewise.approaches.automated.people.distributions import (
    TINY,
    joint_distribution,
    marginal,
    normalised,
)
from samewise.approaches.automated.people.fields import (
    BLANK,
    ComparisonLevel,
    Field,
    FieldRole,
    Outcomes,
    Trait,
)
from samewise.approaches.automated.people.latent_classes import LatentClass, Sharing, related_cells
from samewise.approaches.automated.people.model import FieldModel, rounded
from samewise.approaches.automated.people.sample import Sample
from samewise.approaches.automated.people.weighing import (
    COMMONPLACE_U,
    commonness,
    find_entries,
    frequency_factor,
    holders_of_own_values,
)
from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.rules.language.plan import Node

DUPLICATES = 0
STRANGERS = -1
_CONDITION_MET = 1

# A smaller file is taken to be part of one this large, whose other pairs are as the priors say.
FEWEST_TO_LEARN_FROM = 100
# It takes at least this many pairs of duplicates to overrule a caution.
FEWEST_PAIRS_TO_OVERRULE = 5

_M_PRIOR_STRENGTH = 30
_U_PRIOR_STRENGTH = 300
_SHARE_PRIOR_STRENGTH = 20
# This prior says that the comparisons of one field, such as street and place, are independent.
_INDEPENDENCE_PRIOR_STRENGTH = 30
# The prior for m gains this much strength for each record and each duplicate pair.
_M_PRIOR_GROWTH = 0.01
# If less than this share of the duplicates have the field, the prior for m makes up the rest.
_ENOUGH_COMPARED = 0.1

# In fields of these roles, at least these shares of duplicates agree, and are just the same.
_IDENTIFYING_ROLES = {FieldRole.FORENAME, FieldRole.SURNAME}
_LEAST_AGREEING = 0.7
_LEAST_THE_SAME = 0.25
# The level after the blank is the one for values that are the same.
_THE_SAME = BLANK + 1
# Another class could explain a rare level away altogether, so no m falls below this, unless its
# prior is lower still.
_LEAST_M = 0.001
# Strangers take at least this share of the pairs in any cell, so that no one field is proof.
_LEAST_BY_CHANCE = 0.002

# Levels cast doubt on a pair only if less than these shares of duplicates show them.
_MOST_DOUBTED = {
    FieldRole.FORENAME: 0.005,
    FieldRole.SURNAME: 0.08,
    FieldRole.ADDRESS: 0.03,
    FieldRole.BIRTH_DATE: 0.03,
}

_RECORDS_FOR_COMMONNESS = 3000
# These levels of names may become likelier than their priors in any file.
_STRICT_LEVELS = ("The same", "Neither has any", "They fit")


class FieldFit:
    """One field's outcomes for the sampled pairs, and the current estimates of its probabilities.

    In each class, some share of the pairs have the field in common, and fall in its cells by a
    distribution of the class's own. The rest fall in them as strangers do, by `u`. All duplicates
    have the field in common, and their distribution is `m`. No strangers do.

    Counts and distributions have a column for each cell. They have a line for the pairs that do not
    meet the field's condition, and a second for those that do, if it has one.
    """

    def __init__(
        self,
        field: Field,
        classes: Sequence[LatentClass],
        conditions: Mapping[str, Node],
        pairs: Pairs,
        sample: Sample,
    ) -> None:
        self.field = field
        everyone = np.arange(len(pairs))
        self._outcomes = field.outcomes(pairs, everyone)
        cells = self._outcomes.cells
        self._condition = choose_condition(field, cells, conditions, pairs, sample.weights)
        condition = conditions.get(self._condition)
        self._entries = find_entries(field, condition, cells, pairs, everyone)
        self._shape = (2 if self._condition else 1, len(field.cells))
        self._all_counts = self._count(sample.weights)
        self._dropped_counts: Floats = np.zeros(self._shape)
        # If this is set, no loose agreement may become likelier than its prior.
        self.keeps_to_priors = False
        self._duplicate_counts: Floats = np.zeros(len(field.cells))

        some_rows = sample.rows[:_RECORDS_FOR_COMMONNESS]
        self._own_value_holders = holders_of_own_values(field, pairs.comparer, some_rows)
        self.adjust_for_frequency(own_records=0)

        self._m_priors = self._priors_by_comparison(lambda level: level.m)
        self._m_prior = joint_distribution(self._m_priors)
        self.m = np.resize(self._m_prior, self._shape)

        self._u_prior = joint_distribution(self._priors_by_comparison(lambda level: level.u))
        # A cell that the random draws were too few to meet is no rarer for that, so every u has a
        # floor. It is a third of the prior, or of one draw's share if that is less.
        self._u_floor = self._u_prior / (1 + self._u_prior * sample.random_draws) / 3
        self._u_prior_strength: float = _U_PRIOR_STRENGTH
        if field.role is not FieldRole.OTHER:
            # The pairs that a small file or a sparse column lacks count towards the prior.
            self._u_prior_strength += max(FEWEST_TO_LEARN_FROM**2 / 2 - self.compared, 0)
        # Many of the pairs that meet the condition are duplicates, so at first they are left out.
        first_counts = self._all_counts.copy()
        first_counts[_CONDITION_MET:] = 0
        self.u = self._estimate_u(first_counts)

        other_classes = [latent.sharing.get(field.role, Sharing(0)) for latent in classes]
        self._sharing = [Sharing(1), *other_classes, Sharing(0)]
        self.shares = np.array([sharing.share for sharing in self._sharing], float)
        self._allowed_cells = [
            sharing.cells(field) if sharing.cells else None for sharing in self._sharing
        ]
        self._distributions = np.array([self._m_within(cells) for cells in self._allowed_cells])

    @property
    def compared(self) -> float:
        """The estimated number of the file's pairs that have something to compare."""
        return float(self._all_counts.sum())

    @property
    def bits_of_agreement(self) -> float:
        """The match weight of the closest agreement that the file's pairs often have."""
        is_usual = self.field.having(Trait.AGREES) & (self._all_counts.sum(axis=0) > 0)
        if not is_usual.any():
            return 0
        closest = np.where(is_usual, self._m_prior, 0).argmax()
        return float(-np.log2(self.u[0, closest]))

    @property
    def can_tell_people_apart(self) -> bool:
        """Whether the file has values in the field, on which most strangers differ."""
        agreeing = self.field.having(Trait.AGREES) & (self.u[0] < COMMONPLACE_U)
        agrees_by_chance = self.u[0][self.field.having(Trait.AGREES)].sum()
        is_telling = agrees_by_chance < COMMONPLACE_U or self.field.role is not FieldRole.OTHER
        return bool(self.compared and agreeing.any() and is_telling)

    def adjust_for_frequency(self, own_records: float) -> None:
        """Work out each pair's term-frequency adjustment.

        `own_records` is the number of duplicates that the average record has.
        """
        self._own_records = own_records
        self._usual = np.zeros(self._shape)
        for cells, outcomes in self._own_value_holders:
            self._usual[:, cells] = commonness(self.field, outcomes, own_records).mean()
        if self.field.role in UNKNOWN_ROLES:
            # Two people of one town are in one county, however small that county is.
            self._usual[_CONDITION_MET:] = 0
        common = commonness(self.field, self._outcomes, own_records)
        self._frequency_factors = frequency_factor(common, self._usual.take(self._entries))

    def likelihoods(self) -> Floats:
        """Return the probability of each pair's outcome, with a line for each class.

        The result is kept, because `update_classes` needs it.
        """
        # These tables have a column for each entry. A blank is equally likely in every class.
        in_common = self._in_common_by_entry()
        in_common[:, BLANK] = 1
        by_chance = np.outer(1 - self.shares, self.u)
        by_chance[:, BLANK] = 0

        self._in_common = in_common.take(self._entries, axis=1)
        self._likelihoods = (
            by_chance.take(self._entries, axis=1) * self._frequency_factors + self._in_common
        )
        return self._likelihoods

    def update_u(self, expected: Floats) -> None:
        """Estimate u again. `expected` is how many pairs of each class each pair stands for."""
        counts = self._count(expected[STRANGERS]) + self._dropped_counts
        if self._condition and self.field.role in UNKNOWN_ROLES:
            # Pairs that share a postcode, say, are seldom strangers, so every other class counts.
            others = self._count(expected[DUPLICATES + 1 : STRANGERS].sum(axis=0))
            counts[_CONDITION_MET] += others[_CONDITION_MET]
        self.u = self._estimate_u(counts)

    def update_classes(self, expected: Floats, class_sizes: Floats, records: int) -> None:
        """Estimate m again, and then how each class but strangers has the field in common.

        `expected` is how many pairs of each class each sampled pair stands for, and `class_sizes`
        is the number of the file's pairs in each class.
        """
        counts = self._count(expected[DUPLICATES])
        self._duplicate_counts = counts.sum(axis=0)
        overall = self._estimate_m(self._duplicate_counts, class_sizes[DUPLICATES], records)
        if self.keeps_to_priors:
            overall = self._no_looser_than_prior(overall)
        self.m = np.resize(overall, self._shape)
        # The parts of a name have one m whatever the condition. Otherwise, duplicates whose
        # forenames differ could drift into describing relatives.
        if self._condition and self.field.role in UNKNOWN_ROLES:
            self.m = normalised(counts + _M_PRIOR_STRENGTH * overall)
        self._distributions[DUPLICATES] = self.m
        for index in range(DUPLICATES + 1, len(self._sharing) - 1):
            self._update_class(index, expected[index], class_sizes[index], records)

    def keep_only(self, kept: Ints, dropped_weights: Floats) -> None:
        """Keep the pairs with these indices, and count the others as strangers from here on.

        `dropped_weights` has the weight of each pair that is dropped, and 0 for each that is kept.
        """
        self._dropped_counts = self._count(dropped_weights)
        self._outcomes = Outcomes(self._outcomes.cells[kept], self._outcomes.holders[kept])
        self._entries = self._entries[kept]
        self._frequency_factors = self._frequency_factors[kept]

    def model(self) -> FieldModel:
        """Return the current estimates as a model of the field."""
        # The blank's m is saved as 1, so that it is safe to divide by.
        m = self.m.copy()
        m[:, BLANK] = 1
        return FieldModel(
            label=self.field.label,
            outcomes=self.field.cell_labels,
            m=rounded(m),
            u=rounded(self.u),
            usual=rounded(self._usual),
            own_records=self._own_records,
            kindred=tuple(rounded(line) for line in self._in_common_by_entry()[1:]),
            by_chance=rounded(1 - self.shares[1:]),
            corrections=(0.0,) * len(self.field.cells),
            doubts=self._doubted_cells(),
            condition=self._condition,
        )

    def _in_common_by_entry(self) -> Floats:
        """Return the share of each class's pairs that have the field in common, in each entry."""
        return self.shares[:, None] * self._distributions.reshape(len(self.shares), -1)

    def _update_class(self, index: int, expected: Floats, class_size: float, records: int) -> None:
        """Estimate which share of one class has the field in common, and in which cells."""
        sharing = self._sharing[index]
        allowed_cells = self._allowed_cells[index]
        self._distributions[index] = self._m_within(allowed_cells)
        if not sharing.share:
            return

        # By Bayes' rule, this many of the pairs have the field in common, and not by chance.
        in_common = expected * self._in_common[index] / np.maximum(self._likelihoods[index], TINY)
        counts = self._count(in_common).sum(axis=0)
        if allowed_cells is not None:
            prior = self._distributions[index]
            self._distributions[index] = normalised(counts + _M_PRIOR_STRENGTH * prior)

        share = sharing.share
        if sharing.learned:
            shared = counts.sum() + _SHARE_PRIOR_STRENGTH * sharing.share
            compared = self._count(expected).sum() + _SHARE_PRIOR_STRENGTH
            share = min(shared / compared, sharing.most)
        self.shares[index] = min(share, sharing.most_per_record * records / class_size)

    def _doubted_cells(self) -> tuple[int, ...]:
        """Return the cells that cast doubt on a pair, or none if duplicates often show them."""
        if self.field.role not in _MOST_DOUBTED:
            return ()
        is_doubted = self.field.having(Trait.DOUBTS)
        if self.field.role is FieldRole.ADDRESS:
            # Being neighbours would otherwise count as an agreement, which the doubt cancels.
            is_doubted |= related_cells(self.field)
            is_doubted &= self.field.having(Trait.AGREES) & (self.u[0] < COMMONPLACE_U)

        counts = self._duplicate_counts
        most = max(_MOST_DOUBTED[self.field.role] * counts.sum(), FEWEST_PAIRS_TO_OVERRULE)
        if counts[is_doubted].sum() < most:
            return tuple(np.flatnonzero(is_doubted).tolist())
        return ()

    def _count(self, weights: Floats) -> Floats:
        """Add up the pairs' weights in each entry. Pairs with nothing to compare are left out."""
        counts = np.bincount(self._entries, weights, math.prod(self._shape)).astype(float)
        counts[BLANK] = 0
        return counts.reshape(self._shape)

    def _priors_by_comparison(self, prior_of: Callable[[ComparisonLevel], float]) -> list[Floats]:
        """Return a prior distribution over the levels of each comparison.

        One comparison can be blank when another is not. How often is measured from the sample, as
        is the share of any other level that says only what is missing.
        """
        table = self._all_counts.sum(axis=0).reshape(self.field.shape)
        priors = []
        for axis, comparison in enumerate(self.field.comparisons):
            prior = np.array([prior_of(level) for level in comparison.levels], float)
            is_measured = np.array([Trait.MISSING in level.traits for level in comparison.levels])
            is_measured[BLANK] = True
            # The small additions keep the shares above 0, and their sum below 1.
            measured = (marginal(table, axis) + 0.1) / (self.compared + 1)
            rest = 1 - measured[is_measured].sum()
            priors.append(np.where(is_measured, measured, prior / prior.sum() * rest))
        return priors

    def _estimate_m(self, counts: Floats, duplicates: float, records: int) -> Floats:
        """Return m, given the expected number of duplicates in each cell and in the whole file."""
        strength: float = _M_PRIOR_STRENGTH
        if self.field.role is not FieldRole.OTHER:
            # Where few duplicates have the field, a handful of wrong ones must not redefine it.
            shortfall = max(_ENOUGH_COMPARED * duplicates - counts.sum(), 0)
            strength += _M_PRIOR_GROWTH * (duplicates + records) + shortfall

        table = counts.reshape(self.field.shape)
        marginals = [
            marginal(table, axis) + strength * prior for axis, prior in enumerate(self._m_priors)
        ]
        independent = joint_distribution(marginals)
        if table.ndim > 1:
            return normalised(counts + _INDEPENDENCE_PRIOR_STRENGTH * independent)
        floor = np.minimum(self._m_prior, _LEAST_M)
        return np.maximum(self._with_enough_agreement(independent), floor)

    def _estimate_u(self, counts: Floats) -> Floats:
        """Return u, given the expected number of strangers in each cell."""
        counts = np.maximum(counts, _LEAST_BY_CHANCE * self._all_counts)
        u = normalised(counts + self._u_prior_strength * self._u_prior) + self._u_floor
        if self._condition:
            # Until the pairs show otherwise, the condition makes no difference.
            strength: float = _M_PRIOR_STRENGTH
            if self.field.role not in UNKNOWN_ROLES:
                strength = self._u_prior_strength
            u[_CONDITION_MET] = normalised(counts[_CONDITION_MET] + strength * u[0])
            # Names go together, so one agreement never makes another less likely.
            agreeing = self.field.having(Trait.AGREES)
            u[_CONDITION_MET, agreeing] = u[:, agreeing].max(axis=0)
        return np.maximum(u, self.m * 2**-self.field.most_bits)

    def _m_within(self, allowed_cells: Bools | None) -> Floats:
        """Return m, limited to the allowed cells if there is a mask of them."""
        if allowed_cells is None:
            return self.m
        return normalised(np.where(allowed_cells, self.m, 0))

    def _no_looser_than_prior(self, m: Floats) -> Floats:
        """Return m with no level but the strictest above its prior."""
        is_strict = [levels[0].label in _STRICT_LEVELS for levels in self.field.cells]
        return normalised(np.where(is_strict, m, np.minimum(m, self._m_prior)))

    def _with_enough_agreement(self, m: Floats) -> Floats:
        """Move a name's m towards its prior, just far enough that most duplicates agree on it.

        In a file with few duplicates, their class could otherwise drift into describing other
        pairs.
        """
        if self.field.role not in _IDENTIFYING_ROLES:
            return m
        agreeing = np.flatnonzero(self.field.having(Trait.AGREES)).tolist()
        step = 0.0
        for cells, least in ((agreeing, _LEAST_AGREEING), ([_THE_SAME], _LEAST_THE_SAME)):
            share = m[cells].sum()
            if share < least:
                step = max(step, (least - share) / (self._m_prior[cells].sum() - share))
        return m + step * (self._m_prior - m)
