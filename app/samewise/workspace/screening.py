"""Which rows of a result match a row of its do-not-contact source directly, without a chain between them."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from samewise.arrays import Bools, Ints
from samewise.columns import share_values
from samewise.errors import SamewiseError
from samewise.matching.comparing import Pairs
from samewise.matching.engine import Matched
from samewise.matching.links import MANUAL, Links, components
from samewise.matching.prepared import Prepared
from samewise.sources.records import Records
from samewise.standardise.vocabulary import Element, Modifier
from samewise.tags import Tag
from samewise.workspace.lining_up import Layout

_DO_NOT_CONTACT_NAME = (
    r"(?i)do.?not.?(?:contact|mail|e.?mail|call)|suppress|opt(?:ed)?.?out|unsub|exclu(?:de|sion)|b(?:lack|lock).?list"
    r"|deceased|(?<![a-z])(?:dnc|dnm|stop|c?[tm]ps)(?![a-z])"
)


class ScreenedList(NamedTuple):
    """The `rows` of every source but the do-not-contact one, and their `layout`. `hits` has a link for each of them
    that matches, with the do-not-contact row on the right."""

    rows: Ints
    hits: Links
    layout: Layout

    @staticmethod
    def of(matched: Matched, against: str) -> ScreenedList:
        records = matched.records
        names = [source.name for source in records.sources]
        if len(names) < 2:
            raise SamewiseError("Screening needs two sources: the list and the do-not-contact file. Add the other.")
        if against not in names:
            raise SamewiseError(f'There is no source "{against}" to screen against. They are: {", ".join(names)}.')
        listed = np.repeat([name == against for name in names], np.diff(records.starts))
        hits = Links.concat([_direct_matches(matched, listed), *_nameless_matches(matched, listed)]).best_by_record()
        lists = Records(tuple(source for source in records.sources if source.name != against))
        return ScreenedList(np.flatnonzero(~listed), hits.take(~listed[hits.left]), Layout(lists))


def named_do_not_contact(records: Records) -> str | None:
    """The source whose name says that it is one, if there are others."""
    names = [source.name for source in records.sources] if len(records.sources) > 1 else []
    return next((name for name in reversed(names) if re.search(_DO_NOT_CONTACT_NAME, name)), None)


def _nameless_matches(matched: Matched, listed: Bools) -> list[Links]:
    """A listed email or phone that comes without a name meets no rule, yet rules out whoever has it."""
    elements = Prepared.within(matched.context, matched.records.take(np.flatnonzero(listed))).elements
    nameless = listed.copy()
    for element in (Element.SURNAME, Element.COMPANY):
        for group in elements.supplied.get(element, ()):
            nameless[listed] &= ~elements.column(element, group=group).populated
    if not nameless.any():
        return []
    kept = (Tag.EMAIL, Tag.PHONE, Tag.COUNTRY)
    sources = (replace(one, tags=tuple(t for t in one.tags if t.tag in kept)) for one in matched.records.sources)
    elements = Prepared.within(matched.context, Records(tuple(sources))).elements
    found = []
    for element in (element for element in (Element.EMAIL, Element.PHONE) if elements.supplied.get(element)):
        groups = elements.supplied[element]
        columns = share_values([elements.column(element, Modifier.STANDARD_SPELLING, group) for group in groups])
        holder = np.full(len(columns[0].values), -1)
        for column in columns:
            rows = np.flatnonzero(nameless & column.populated)
            holder[column.codes[rows]] = rows
        for column in columns:
            rows = np.flatnonzero(~listed & (holder[column.codes] >= 0))
            found.append(Links.manual(np.column_stack([rows, holder[column.codes[rows]]])))
    return found


def _direct_matches(matched: Matched, listed: Bools) -> Links:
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
