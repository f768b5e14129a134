"""Which rows of a result match a row of its do-not-contact source directly, without a chain between them."""

from __future__ import annotations

import numpy as np

from samewise.arrays import Bools, Ints
from samewise.errors import SamewiseError
from samewise.matching.comparing import Pairs
from samewise.matching.engine import Matched
from samewise.matching.links import MANUAL, Links, components
from samewise.matching.prepared import Prepared
from samewise.sources.records import Records


def rows_of_source(records: Records, name: str) -> Bools:
    names = [source.name for source in records.sources]
    if len(names) < 2:
        raise SamewiseError("Screening needs two sources: the list and the do-not-contact file. Add the other.")
    if name not in names:
        raise SamewiseError(f"Say which source is the do-not-contact file. The sources are: {', '.join(names)}.")
    return np.repeat([one == name for one in names], np.diff(records.starts))


def direct_matches(matched: Matched, listed: Bools) -> Links:
    """For each other row that matches a `listed` one, its best such link, with the listed row on the right.

    A match counts even where clustering did not make it: J Smith on the file removes both John and Jane Smith.
    """
    links = matched.clusters.links.matches()
    sets = components(len(listed), links.left, links.right)
    has_listed, has_other = np.zeros((2, len(listed)), bool)
    has_listed[sets[listed]] = has_other[sets[~listed]] = True
    involved = (has_listed & has_other)[sets]
    rows, links = np.flatnonzero(involved), links.take(involved[links.left])
    if not len(rows):
        return links
    links = links.between(np.searchsorted(rows, links.left), np.searchsorted(rows, links.right))
    prepared = Prepared.within(matched.context, matched.records.take(rows))
    if never := matched.judge.never:
        links = links.take((links.key == MANUAL) | ~Pairs(prepared.comparer, links.left, links.right).holds(never))

    # Only the first of several copies carries their links, so links are followed from form to form.
    form = prepared.forms(matched.judge).first_copy
    listed_copy = np.full(len(rows), -1)
    own = np.flatnonzero(listed[rows])[::-1]
    listed_copy[form[own]] = rows[own]
    links = links.both_ways()
    links = links.between(form[links.left], listed_copy[form[links.right]])
    links = links.take(links.right >= 0)
    best: Ints = np.full(len(rows), -1)
    weakest_first = np.lexsort((links.right, links.level))[::-1]
    best[links.left[weakest_first]] = weakest_first
    hit = np.flatnonzero(~listed[rows] & (best[form] >= 0))
    links = links.take(best[form[hit]])
    return links.between(rows[hit], links.right)
