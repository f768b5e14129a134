"""Learning the model for organisations from a file, without labels.

Each cell's share of duplicates is estimated from two witnesses that do not
depend on the name or the address. One is the details, such as the phone. The other is whether the
records already have a sure duplicate elsewhere: in two merged registers a renamed hospital has
none, whereas two organisations at one door have one as often as any others do.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from samewise.approaches.automated.organisations.cautions import Caution, caution_rules
from samewise.approaches.automated.organisations.comparing import CELL_SHAPE, Comparisons, Crowding
from samewise.approaches.automated.organisations.details import (
    Agreement,
    DetailOutcomes,
    Priors,
    Sharing,
)
from samewise.approaches.automated.organisations.keys import organisation_keys
from samewise.approaches.automated.organisations.model import (
    WEIGHTS_SHAPE,
    OrganisationModel,
    detail_bits,
    odds_of,
    prior_cell_odds,
    probabilities,
)
from samewise.approaches.automated.organisations.names import NameLevel
from samewise.approaches.automated.organisations.sites import SiteLevel
from samewise.approaches.automated.repeats import site_hashes, sure_groups
from samewise.core.arrays import Bools, Floats, Hashes, Ints, distinct
from samewise.core.hashing import mix
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import Blocking
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.tallies import company_hashes
from samewise.standardise.vocabulary import Element

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

_MOST_SAMPLED_PAIRS = 150_000
# The word keys may take blocks of this size divided by the number of records, within the limits.
_WORD_BUDGET = 1_000_000
_WORD_BLOCK_LIMITS = (12, 400)
_MOST_COPIES_COUNTED = 3

# A cell's odds may move from their prior by these shifts, which have this standard deviation.
_SHIFTS = np.arange(-6, 6.6, 0.5)
_SHIFT_DEVIATION = 2.5
# However many pairs a cell has, they are worth only this many, so that a witness that is slightly
# wrong cannot outweigh the prior by sheer repetition.
_MOST_PAIRS_COUNTED = 200
# The prior for a share of pairs is worth this many of them.
_PRIOR_PAIRS = 30
_PRIOR_RECORDS = 100
# Pairs with these prior odds are sure duplicates. No doubtful cell can hold more duplicates than
# this share of the sure ones and a few more, so a file without duplicates keeps its neighbours.
_SURE_BITS = 3.5
_MOST_OF_SURE = 0.5
_FEW_MORE = 10
# The priors suit a file in which this share of the names also occur with a slip. A messier file has
# more duplicates among its partly alike names too, by up to this many bits.
_USUAL_SHARE_MISSPELT = 0.04
_MOST_MESSINESS = 3.0
# Duplicates that differ in name or address have changed a detail more often, by this share.
_CHANGED_AT_ONE_SITE = 0.1
_CHANGED_ON_MOVING = 0.35
# Some kinds of organisation come and go more than others. So those of a cell need only be taken
# this often, compared with all the records, to pass for different organisations.
_LEAST_TAKEN = 0.5
# The file overrules a caution if this share and number of its likely duplicates are against it.
_LIKELY = 0.5
_SHARE_TO_OVERRULE = 0.01
_FEWEST_TO_OVERRULE = 10


def learn_organisations(prepared: Prepared, rows: Ints, progress: Progress) -> OrganisationModel:
    """Learn a model from the organisations in these rows."""
    elements = prepared.elements
    copies = prepared.copy_groups(progress=progress)
    first_copies = rows[copies.first_copy.take(rows) == rows]
    most_word_holders = int(np.clip(_WORD_BUDGET // max(len(first_copies), 1), *_WORD_BLOCK_LIMITS))

    keys = organisation_keys(elements.supplied, most_word_holders)
    blocking = Blocking(elements, keys, first_copies, progress)
    left, right, scale = _sample_pairs(blocking, copies.fingerprints)
    comparisons = Comparisons(elements.supplied)
    outcomes = comparisons.outcomes(Pairs(prepared.comparer, left, right))
    cells = outcomes.cells

    has_addresses = Element.POSTCODE in elements.supplied
    general = prior_cell_odds(has_addresses=has_addresses)
    is_sure = general.take(cells) >= _SURE_BITS
    weights = [
        _detail_weights(detail.priors, compared, outcomes.at_one_site, is_sure)
        for detail, compared in zip(comparisons.details, outcomes.details, strict=True)
    ]

    # A record is taken if it has a sure duplicate other than its partner in the pair.
    group = sure_groups(company_hashes(elements), site_hashes(elements))
    partners = np.bincount(group).take(group) - 1
    within_pair = group.take(left) == group.take(right)
    taken = (partners.take(left) > within_pair).astype(int) + (partners.take(right) > within_pair)
    taken_bits = _taken_bits(partners.take(rows))

    witness_bits = detail_bits(outcomes, weights).sum(axis=0) + taken_bits.take(taken)
    is_misspelt = is_sure & (outcomes.names == NameLevel.SLIP)
    messiness = _messiness(group, rows, np.append(left[is_misspelt], right[is_misspelt]), scale)
    cell_odds = _fit_cells(general, _expected_shifts(messiness), cells, witness_bits)

    copy_counts = np.bincount(copies.first_copy.take(rows))
    copied_pairs = np.clip(copy_counts - 1, 0, _MOST_COPIES_COUNTED).sum()
    sizes = np.bincount(cells, minlength=len(general)) * scale
    cell_odds = _limited(cell_odds, general, sizes, is_sure.sum() * scale + copied_pairs)

    shares = probabilities(cell_odds.take(cells) + witness_bits)
    cautions = _cautions(comparisons, Pairs(prepared.comparer, left, right), shares)
    if messiness == _MOST_MESSINESS:
        # Two bad misspellings of one word look like two words.
        cautions.discard(Caution.NAMES)
    return OrganisationModel(
        # A pair is scored as if neither record were taken. Clustering sees whether one is.
        cell_odds=tuple((cell_odds + taken_bits[0]).round(3).tolist()),
        detail_weights={
            detail.label: tuple(table.round(3).ravel().tolist())
            for detail, table in zip(comparisons.details, weights, strict=True)
        },
        most_word_holders=most_word_holders,
        cautions=tuple(sorted(caution.value for caution in cautions)),
        has_addresses=has_addresses,
        false_share=_false_share(shares, copied_pairs / scale),
    )


def _messiness(group: Ints, rows: Ints, misspelt_rows: Ints, scale: int) -> float:
    """Return the bits by which names are misspelt more often than usual in the file.

    `group` has each row's group of sure duplicates, and `misspelt_rows` are from a sample of pairs.
    """
    groups = np.count_nonzero(group.take(rows) == rows)
    share = len(distinct(group.take(misspelt_rows))) * scale / (groups + _PRIOR_RECORDS)
    return float(np.clip(np.log2(max(share / _USUAL_SHARE_MISSPELT, 1)), 0, _MOST_MESSINESS))


def _expected_shifts(messiness: float) -> Floats:
    """Return how far the odds of each cell are likely to be above the general ones."""
    shifts = np.full(CELL_SHAPE, messiness)
    # Misspelt names are no reason to think that organisations move.
    shifts[:, SiteLevel.OTHER_NUMBER : SiteLevel.BLANK] = 0
    return shifts.ravel()


def _limited(cell_odds: Floats, general: Floats, sizes: Ints, sure_pairs: float) -> Floats:
    """Lower the odds of each doubtful cell that would hold more duplicates than is plausible."""
    most_shares = _MOST_OF_SURE * (sure_pairs + _FEW_MORE) / np.maximum(sizes, 1)
    is_limited = (most_shares < 1) & (general < _SURE_BITS)
    limits = np.full(len(cell_odds), np.inf)
    limits[is_limited] = odds_of(most_shares[is_limited])
    return np.minimum(cell_odds, limits)


def _cautions(comparisons: Comparisons, pairs: Pairs, shares: Floats) -> set[Caution]:
    """Return the differences that the file's likely duplicates seldom have."""
    likely = np.flatnonzero(shares >= _LIKELY)
    most = max(_FEWEST_TO_OVERRULE, _SHARE_TO_OVERRULE * len(likely))
    rules = caution_rules(comparisons)
    return {caution for caution, rule in rules.items() if pairs.holds(rule, likely).sum() < most}


def _false_share(shares: Floats, copied_pairs: float) -> float | None:
    """Return the share of the matches that the model itself expects to be false."""
    matches = shares[shares >= _LIKELY]
    if len(matches) < _PRIOR_PAIRS:
        return None
    return round(float((1 - matches).sum() / (len(matches) + copied_pairs)), 4)


def _sample_pairs(blocking: Blocking, fingerprints: Hashes) -> tuple[Ints, Ints, int]:
    """Return a share of the proposed pairs, chosen by their content, and the inverse of it."""
    proposed = sum(statistics.pairs for statistics in blocking.statistics)
    scale = max(1, -(-proposed // _MOST_SAMPLED_PAIRS))
    lefts = [np.empty(0, np.int64)]
    rights = [np.empty(0, np.int64)]
    for batch in blocking.batches():
        pairs = blocking.pairs(batch)
        draws = mix(fingerprints.take(pairs.left) + fingerprints.take(pairs.right))
        is_drawn = draws % np.uint64(scale) == 0
        lefts.append(pairs.left[is_drawn])
        rights.append(pairs.right[is_drawn])
    return np.concatenate(lefts), np.concatenate(rights), scale


def _taken_bits(partners: Ints) -> Floats:
    """Return the bits that a pair gains if none, one or both of its records are taken."""
    has_partner = np.count_nonzero(partners)
    among_all = _LEAST_TAKEN * (has_partner + 1) / (len(partners) + _PRIOR_PAIRS)
    # A record of a duplicate pair is taken if it has a second partner.
    prior = _PRIOR_PAIRS * among_all
    among_duplicates = (np.count_nonzero(partners > 1) + prior) / (has_partner + _PRIOR_PAIRS)
    # Where duplicates come in heaps, being taken is still no reason to match a third record.
    among_duplicates = min(among_duplicates, among_all)

    if_taken = np.log2(among_duplicates / among_all)
    if_free = np.log2((1 - among_duplicates) / (1 - among_all))
    return np.array([2 * if_free, if_free + if_taken, 2 * if_taken])


def _fit_cells(
    general: Floats, expected_shifts: Floats, cells: Ints, witness_bits: Floats
) -> Floats:
    """Return the likeliest odds of each cell, given its pairs' witnesses and a normal prior."""
    worth = np.minimum(1, _MOST_PAIRS_COUNTED / np.bincount(cells, minlength=len(general)).clip(1))
    factors = np.exp2(witness_bits)
    log_likelihoods = []
    for shift in _SHIFTS:
        # The likelihood of a pair is that of a mixture of duplicates and others.
        shares = probabilities(general + shift).take(cells)
        by_pair = np.log1p(shares * (factors - 1))
        log_likelihoods.append(np.bincount(cells, by_pair, minlength=len(general)) * worth)

    def likeliest_shifts(expected: Floats) -> Floats:
        surprise = ((_SHIFTS[:, None] - expected) / _SHIFT_DEVIATION) ** 2 / 2
        # Rounding keeps the order in which the pairs were added up from deciding a tie.
        return _SHIFTS.take(np.round(log_likelihoods - surprise, 6).argmax(axis=0))

    # Most cells have few pairs. What the same names show of an address level, and the same door of
    # a name level, is likely to hold for them too.
    gains = (likeliest_shifts(expected_shifts) - expected_shifts).reshape(CELL_SHAPE).clip(0)
    by_name = gains[:, SiteLevel.SAME_DOOR, Crowding.NONE]
    by_site = gains[NameLevel.SAME, :, Crowding.NONE]
    borrowed = np.zeros(CELL_SHAPE)
    borrowed[: NameLevel.MOST_WORDS] = (by_name[:, None] + by_site)[: NameLevel.MOST_WORDS, :, None]
    return general + likeliest_shifts(expected_shifts + borrowed.ravel())


def _detail_weights(
    priors: Priors, detail: DetailOutcomes, at_one_site: Bools, is_sure: Bools
) -> Floats:
    """Return a detail's table of weights: the log ratios of its m and u probabilities."""

    def share_agreeing(among: Bools, prior: float) -> float:
        agreeing = np.count_nonzero(among & (detail.agreement == Agreement.SAME))
        differing = np.count_nonzero(among & (detail.agreement == Agreement.DIFFERENT))
        return (agreeing + _PRIOR_PAIRS * prior) / (agreeing + differing + _PRIOR_PAIRS)

    kept = share_agreeing(is_sure, priors.duplicates)
    table = np.zeros(WEIGHTS_SHAPE)
    table[:, Agreement.NEAR] = np.log2(priors.near_factor)
    for is_at_one_site, by_sharing in enumerate((priors.apart, priors.at_one_site)):
        m = kept * (1 - (_CHANGED_AT_ONE_SITE if is_at_one_site else _CHANGED_ON_MOVING))
        for sharing, u in zip(Sharing, by_sharing, strict=True):
            # Most doubtful pairs are not duplicates, so they show how often others agree.
            if not (priors.exclusive and is_at_one_site):
                doubtful = ~is_sure & (at_one_site == is_at_one_site) & (detail.sharing == sharing)
                u = max(u, share_agreeing(doubtful, u))
            # Agreement never counts against a match, nor a difference for it.
            u = min(u, m)
            table[is_at_one_site, Agreement.SAME, sharing] = np.log2(m / u)
            table[is_at_one_site, Agreement.DIFFERENT, sharing] = np.log2((1 - m) / (1 - u))
    return table
