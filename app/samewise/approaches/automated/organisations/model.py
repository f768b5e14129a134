"""The learned model for organisations, and the odds that it gives a pair. It holds no values.

A pair starts from the odds of its cell, and its details move them. All odds are in bits: the
logarithm to base 2 of the odds that the pair is one organisation.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

import numpy as np

from samewise.approaches.automated.organisations.comparing import CELL_SHAPE, Crowding, Outcomes
from samewise.approaches.automated.organisations.details import Agreement, Sharing
from samewise.approaches.automated.organisations.names import NameLevel
from samewise.approaches.automated.organisations.sites import SiteLevel
from samewise.core.arrays import Floats

# The prior odds of a cell are the sum of these three. Only names that are the same but for a slip,
# or of which one is part of the other, match at one door on these alone, as in the Business preset.
_PRIOR_BY_NAME = {
    NameLevel.BLANK: -1.5,
    NameLevel.SAME: 9.0,
    NameLevel.SLIP: 6.5,
    NameLevel.MOSTLY_WITHIN: 1.5,
    NameLevel.WITHIN: 0.5,
    NameLevel.OTHER_KIND: 0.3,
    NameLevel.MOST_WORDS: -3.2,
    NameLevel.RARE_WORD: -3.5,
    NameLevel.COMMON_WORDS: -4.0,
    NameLevel.DIFFERENT: -5.0,
    NameLevel.RELATED_BODY: -7.0,
}
_PRIOR_BY_SITE = {
    SiteLevel.SAME_DOOR: 0.0,
    SiteLevel.NEAR_DOOR: -1.5,
    SiteLevel.OTHER_UNIT: -4.0,
    SiteLevel.SAME_AREA: -5.0,
    SiteLevel.OTHER_NUMBER: -9.5,
    SiteLevel.SAME_POSTCODE: -10.0,
    SiteLevel.SAME_TOWN: -11.0,
    SiteLevel.ELSEWHERE: -13.5,
    SiteLevel.BLANK: -8.0,
}
_PRIOR_BY_CROWDING = {Crowding.NONE: 0.0, Crowding.SOME: -1.5, Crowding.MUCH: -4.0}
# A crowd explains names that are only partly alike better still, so it costs them this much more.
_MORE_FOR_UNLIKE_NAMES = 0.5
# In a file without addresses the name has to do, so a blank address costs only this much.
_PRIOR_WITHOUT_ADDRESSES = -2.5

# A phone, an email and a website tend to agree together. So each further detail that points the
# same way counts for this share of the one before.
_DEPENDENCE = 0.5
# A detail's table of weights is for pairs apart and at one site, by agreement and sharing.
WEIGHTS_SHAPE = (2, len(Agreement), len(Sharing))


@dataclass(frozen=True)
class OrganisationModel:
    """What has been learned about a file of organisations.

    `cell_odds` has the odds of each cell. `detail_weights` has, for each detail's label, its table
    of weights as a flat list. `most_word_holders` limits the blocks of the word keys.
    `cautions` are the differences that keep records apart. `false_share` is the share of matches
    that the model expects to be false, and `corrected` says that reviewers have moved its odds.
    """

    cell_odds: tuple[float, ...]
    detail_weights: dict[str, tuple[float, ...]] = field(hash=False)
    most_word_holders: int
    cautions: tuple[str, ...]
    has_addresses: bool
    false_share: float | None = None
    corrected: bool = False

    threshold: ClassVar[float] = 50
    warnings: ClassVar[tuple[str, ...]] = ()

    def to_json(self) -> dict[str, Any]:
        """Return the model as data that can be written as JSON."""
        return asdict(self)

    @staticmethod
    def from_json(saved: dict[str, Any]) -> OrganisationModel:
        """Return the model that `to_json` gave this data for."""
        weights = {label: tuple(table) for label, table in saved["detail_weights"].items()}
        tuples = {name: tuple(saved[name]) for name in ("cell_odds", "cautions")}
        attributes: dict[str, Any] = saved | tuples | {"detail_weights": weights}
        return OrganisationModel(**attributes)


def prior_cell_odds(*, has_addresses: bool) -> Floats:
    """Return the odds of each cell before anything is learned from the file."""
    by_site = dict(_PRIOR_BY_SITE)
    if not has_addresses:
        by_site[SiteLevel.BLANK] = _PRIOR_WITHOUT_ADDRESSES
    odds = np.zeros(CELL_SHAPE)
    odds += np.array([_PRIOR_BY_NAME[level] for level in NameLevel])[:, None, None]
    odds += np.array([by_site[level] for level in SiteLevel])[:, None]
    by_crowding = np.array([_PRIOR_BY_CROWDING[level] for level in Crowding])
    odds += by_crowding
    odds[NameLevel.MOST_WORDS :] += by_crowding * _MORE_FOR_UNLIKE_NAMES
    return odds.ravel()


def detail_bits(outcomes: Outcomes, weights: Sequence[Floats]) -> Floats:
    """Return the bits that the details add, with a line for each and a column for each pair.

    `weights` has a table for each detail, of the shape WEIGHTS_SHAPE.
    """
    at_one_site = outcomes.at_one_site.astype(np.intp)
    bits = np.zeros((len(weights), len(at_one_site)))
    for line, table, detail in zip(bits, weights, outcomes.details, strict=True):
        line[:] = table[at_one_site, detail.agreement, detail.sharing]
    if len(bits) < 2:
        return bits

    # Rank the details from the weightiest down, those for a match apart from those against.
    # Sorting an order inverts it, which gives the ranks.
    rank_against = bits.argsort(axis=0, kind="stable").argsort(axis=0)
    rank = np.where(bits < 0, rank_against, len(bits) - 1 - rank_against)
    return bits * _DEPENDENCE**rank


def probabilities(bits: Floats) -> Floats:
    """Return the probabilities that have these odds."""
    return 1 / (1 + np.exp2(-bits))


def odds_of(shares: Floats) -> Floats:
    """Return the odds, in bits, of these probabilities."""
    return np.log2(shares / (1 - shares))
