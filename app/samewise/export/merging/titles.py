"""Filling in a title or a suffix that the name chosen for a golden record lacks."""

from __future__ import annotations

import re

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.export.lining_up import Field, Unit
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.corrected import Corrected
from samewise.export.merging.members import Members
from samewise.export.merging.ranking import Ranking
from samewise.export.merging.voting import count_votes, first_words
from samewise.matching.completeness import filled
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

_SUFFIX_HEADER = re.compile("suffix", re.IGNORECASE)
_GENERATION = r"(?i)\b(?:jn?r|sn?r|junior|senior|ii|iii|iv)\b"


def fill_titles(
    merged: MergedRows, members: Members, ranking: Ranking, corrected: Corrected
) -> None:
    """Fill each blank title and suffix from a row of the same person, whose name agrees.

    A name in which the user has corrected the title or the suffix keeps its blank.
    """
    if not len(ranking.order):
        return
    places = np.searchsorted(merged.kept, members.rows[ranking.kept])
    for name in members.layout.units:
        fields = [field for field in name.fields if _is_title_or_suffix(field)]
        if not fields:
            continue
        chosen = np.searchsorted(members.rows, merged.origins(name.name)[places])

        for field in fields:
            texts = members.parts(name)[name.fields.index(field)][1]
            is_blank = ~filled(merged.table[field.name].take(places).combine_chunks())
            if field in corrected.cells:
                is_blank &= ~corrected.cells[field][chosen]
            donors = is_blank[ranking.group_of] & filled(texts)
            if not donors.any():
                continue

            donors &= ranking.same_as(ranking.kept, members.people)
            donors &= _same_name(members, ranking, name, chosen)
            donors &= ~_written_in_name(members, name, field)[chosen][ranking.group_of]
            votes = count_votes(ranking, TextColumn.encode(texts).keep(donors).codes)
            is_mixed_case = ~to_bools(pc.utf8_is_upper(members.cells(field)))
            best = ranking.first(ranking.highest(donors, votes, is_mixed_case))

            found = donors[best]
            values = members.cells(field).take(best[found])
            merged.put(field.name, places[found], values, members.rows[best[found]])


def _is_title_or_suffix(field: Field) -> bool:
    if field.tag is Tag.SURNAME:
        return _SUFFIX_HEADER.search(field.name) is not None
    return field.tag is Tag.TITLE


def _written_in_name(members: Members, name: Unit, field: Field) -> Bools:
    """Mark the members that have a title, or a suffix, in any column of the name."""
    if field.tag is Tag.TITLE:
        return members.elements.column(Element.TITLE, Modifier.DEFAULT, field.group).populated
    return to_bools(pc.match_substring_regex(members.text(name), _GENERATION))


def _same_name(members: Members, ranking: Ranking, name: Unit, chosen: Ints) -> Bools:
    """Mark the members that have the chosen member's surname and first forename.

    An initial is not enough, since "Mr C Voss" may be the husband of Chris Voss.
    """
    group = name.fields[0].group
    surnames = members.elements.column(Element.SURNAME, Modifier.DEFAULT, group)
    forenames = members.elements.column(Element.FORENAMES, Modifier.DEFAULT, group)
    first_names = forenames.map(first_words)
    return ranking.same_as(chosen, surnames.codes) & ranking.same_as(chosen, first_names.codes)
