"""Deciding which of the presets' cautions a file overrules, by what its duplicates are like."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from samewise.approaches.automated.people.field_fit import FEWEST_PAIRS_TO_OVERRULE
from samewise.approaches.automated.people.fields import FieldRole
from samewise.approaches.automated.people.model import Model
from samewise.approaches.automated.people.presets import SLIGHT_DIFFERENCES, Difference
from samewise.approaches.automated.people.sample import Sample
from samewise.approaches.automated.people.scoring import Scorer
from samewise.approaches.automated.people.training import Fit
from samewise.core.arrays import Bools, Floats
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.frequencies import Frequencies
from samewise.standardise.vocabulary import Element, Modifier

# The file overrules a caution of the presets if these shares of its duplicates are against it.
# A caution is worth more in a file of households.
_SHARE_TO_ALLOW_SLIPS = 0.005
_SHARE_TO_ALLOW_DIFFERENCE = 0.012
_SHARE_TO_ALLOW_AMONG_HOUSEHOLDS = 0.03
_SHARE_TO_ALLOW_NAME_ALONE = 0.15
_FEWEST_PAIRS = 15
# If this share of the duplicates have different dates, those are not dates of birth.
_SHARE_FOR_OTHER_DATE = 0.5
# Up to this share of twins have forenames that are spelt alike.
_TWINS_WITH_LIKE_NAMES = 0.25
_DIFFERENCES_OF_NAMES = (
    Difference.FORENAMES,
    Difference.LIKE_FORENAMES,
    Difference.MIDDLE_NAMES,
    Difference.SEXES,
)
_SLIPS_IN_DATES = (Difference.LIKE_BIRTH_DATES, Difference.BIRTH_YEARS)
_PERSONAL_ROLES = (FieldRole.BIRTH_DATE, FieldRole.IDENTIFIER)
_HOUSEHOLD_ROLES = (FieldRole.ADDRESS, FieldRole.CONTACT)

# Only the sampled pairs with at least this probability of being duplicates are looked at again.
_LEAST_LIKELY = 0.2
_SURELY_DUPLICATES = 0.999
_MOST_PAIRS_LOOKED_AT = 20_000
# No pair stands for more than this many times what the median pair does.
_MOST_WEIGHT_FACTOR = 20


def certain_differences(frequencies: Frequencies) -> list[Difference]:
    """Return the differences that are no clerk's errors, and so mark two people in any file."""
    certain = [Difference.GENERATIONS, Difference.NOTES]
    # An identifier that no two records share may be the row's, and not the person's.
    if len(frequencies.counts(Element.IDENTIFIER, Modifier.STANDARD_SPELLING).hashes):
        certain.append(Difference.IDENTIFIERS_AND_MORE)
    return certain


class LikelyDuplicates:
    """The sampled pairs that may well be duplicates.

    `weights` says how many of the file's pairs each stands for. `repeated_rows` are the sampled
    records that are surely duplicates of an earlier one.
    """

    def __init__(self, comparer: Comparer, sample: Sample, probabilities: Floats) -> None:
        is_sure = (probabilities >= _SURELY_DUPLICATES) & (sample.left != sample.right)
        self.repeated_rows = sample.right[is_sure]

        chosen = np.flatnonzero(probabilities >= _LEAST_LIKELY)
        step = len(chosen) // _MOST_PAIRS_LOOKED_AT + 1
        chosen = chosen[::step]
        self.pairs = Pairs(comparer, sample.left[chosen], sample.right[chosen])
        # A pair that was drawn at random stands for very many, and could outweigh all the rest.
        weights = sample.weights[chosen]
        if len(weights):
            weights = np.minimum(weights, _MOST_WEIGHT_FACTOR * np.median(weights))
        self.weights = weights * step
        self._probabilities = probabilities[chosen]

    def count(self, marked: Bools) -> float:
        """Return the estimated number of the file's duplicates that are like the marked pairs."""
        return float((self.weights * self._probabilities)[marked].sum())

    def often(self, marked: Bools, least_share: float, fewest: int = _FEWEST_PAIRS) -> bool:
        """Return whether at least this share and this number of the duplicates are marked."""
        duplicates = self.weights * self._probabilities
        is_clear = self._probabilities[marked].sum() >= fewest
        return bool(is_clear and duplicates[marked].sum() >= least_share * duplicates.sum())


def overrule_presets(model: Model, likely: LikelyDuplicates, fit: Fit) -> Model:
    """Return the model with leave to join what the presets would not, where the file shows it."""
    comparer = likely.pairs.comparer
    scorer = Scorer(model, comparer.elements.supplied)
    weighed = scorer.weigh(likely.pairs)
    is_personal = scorer.agree_on(weighed, *_PERSONAL_ROLES)
    is_identified = scorer.agree_on(weighed, FieldRole.IDENTIFIER)

    certain = certain_differences(comparer.frequencies)
    allowed = []
    for difference, rule in scorer.presets.differences.items():
        if difference in certain:
            continue
        differs = likely.pairs.holds(rule)
        if difference in _SLIPS_IN_DATES and not fit.has_households:
            # With no namesakes at one home to fear, either kind of slip vouches for the other.
            differs = likely.pairs.holds(scorer.presets.any_never(_SLIPS_IN_DATES))
        if difference in _DIFFERENCES_OF_NAMES:
            # Relatives differ so, and only a personal detail can show that a pair is one person.
            differs &= is_personal
        if _is_allowed(difference, differs, is_identified, likely, fit):
            allowed.append(difference.value)
    # Where duplicates can have different first names, different middle names prove nothing.
    if Difference.FORENAMES in allowed and Difference.MIDDLE_NAMES not in allowed:
        allowed.append(Difference.MIDDLE_NAMES.value)

    rests_on_name = ~scorer.agree_on(weighed, *_PERSONAL_ROLES, *_HOUSEHOLD_ROLES)
    return replace(
        model,
        allowed_differences=tuple(allowed),
        name_suffices=likely.often(rests_on_name, _SHARE_TO_ALLOW_NAME_ALONE),
        lone_name_suffices=likely.often(~weighed.has_more_than_name, _SHARE_TO_ALLOW_DIFFERENCE),
    )


def _is_allowed(
    difference: Difference, differs: Bools, is_identified: Bools, likely: LikelyDuplicates, fit: Fit
) -> bool:
    """Return whether enough duplicates have a difference, given a mask of those that do."""
    are_slips = likely.often(differs, _SHARE_TO_ALLOW_SLIPS, FEWEST_PAIRS_TO_OVERRULE)
    if not fit.has_households:
        if difference in SLIGHT_DIFFERENCES:
            return are_slips
        return likely.often(differs, _SHARE_TO_ALLOW_DIFFERENCE)

    if difference is Difference.LIKE_BIRTH_DATES:
        return are_slips
    if difference is Difference.LIKE_FORENAMES:
        return are_slips and likely.count(differs) > _TWINS_WITH_LIKE_NAMES * fit.twin_pairs
    if difference in (Difference.IDENTIFIERS, Difference.IDENTIFIERS_AND_MORE, Difference.DOORS):
        return likely.often(differs, _SHARE_TO_ALLOW_AMONG_HOUSEHOLDS)
    if difference is Difference.BIRTH_DATES and likely.often(differs, _SHARE_FOR_OTHER_DATE):
        return True
    # Twins and namesakes differ in just one such thing, so it takes an identifier to rule them out.
    return likely.often(differs & is_identified, _SHARE_TO_ALLOW_AMONG_HOUSEHOLDS)
