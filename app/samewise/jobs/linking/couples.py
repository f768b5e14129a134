"""Links between a couple's row and the row of either partner.

Matching reads only the first person of a couple. Screening reads both, so it is used here.
"""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS
from samewise.export.spec import Level
from samewise.jobs.linking.best_matches import NO_ROW, BestMatches
from samewise.matching.prepared import Prepared
from samewise.screening.addresses import address_settings
from samewise.screening.engine import screen
from samewise.screening.results import FIRST_ADDRESS_REASON
from samewise.standardise.vocabulary import Element

_COMPARED_TAGS = NAME_TAGS | ADDRESS_TAGS


def with_couples(
    prepared: Prepared, best: BestMatches, progress: Progress, *, one_to_one: bool
) -> BestMatches:
    """Add a Possible link for each left-over row that has a partner's name and address."""
    is_couple = prepared.elements.column(Element.JOINT_NAME).populated
    if not is_couple.any():
        return best

    size = len(best.rows)
    rows = best.rows.copy()
    other_matched = best.other_matched.copy()
    # The list's couples are looked up in all the other rows, and then the rest in their couples.
    for is_wanted, is_offered in (
        (is_couple[:size], np.ones(len(other_matched), bool)),
        (~is_couple[:size], is_couple[size:]),
    ):
        if one_to_one:
            is_offered = is_offered & ~other_matched
        found, matches = _look_up(prepared, is_wanted & (rows == NO_ROW), is_offered, progress)
        if one_to_one:
            is_uncontested = np.bincount(matches)[matches] == 1
            found = found[is_uncontested]
            matches = matches[is_uncontested]
        rows[found] = matches
        other_matched[matches] = True

    levels = best.levels.copy()
    levels[rows != best.rows] = Level.POSSIBLE.number
    return BestMatches(rows, levels, other_matched)


def _look_up(
    prepared: Prepared, is_wanted: Bools, is_offered: Bools, progress: Progress
) -> tuple[Ints, Ints]:
    """Return the list's wanted rows that share a name and address with an offered row, and it."""
    wanted = np.flatnonzero(is_wanted)
    offered = np.flatnonzero(is_offered)
    if not len(wanted) or not len(offered):
        return wanted[:0], offered[:0]

    sources = [
        source.tagged(tagged for tagged in source.tags if tagged.tag in _COMPARED_TAGS)
        for source in prepared.records.sources
    ]
    rows = Records(tuple(sources[:1])).take(wanted)
    entries = Records(tuple(sources[1:])).take(offered)
    context = prepared.context
    screened = screen(rows, entries, address_settings(), context.country, context.lexicon, progress)
    is_found = screened.reason == FIRST_ADDRESS_REASON
    return wanted[is_found], offered[screened.entry[is_found]]
