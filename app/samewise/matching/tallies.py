"""Counts that are learned from a file, other than how many records hold a value.

Each counts different things, and not records, so that an entity with many records does not make its
own words or its own door look common. `Frequencies` counts, saves and forgets them.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Hashes, Ints, find, run_lengths, starts_run
from samewise.core.columns import TextColumn
from samewise.core.hash_sorting import first_occurrences
from samewise.core.hashing import combine, hash_texts
from samewise.matching.fields import own_fields, standardised
from samewise.rules.comparators.company_words import split_names
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element, Modifier


class Tally(NamedTuple):
    """A table of counts. `counter` gives each hash once, with its count. `label` names it."""

    label: str
    counter: Callable[[Elements], tuple[Hashes, Ints]]


def row_hashes(elements: Elements, element: Element) -> Hashes:
    """Return the hash of each record's value in the element's usual group, or 0 for a blank."""
    for field in own_fields(elements.supplied, element):
        column = standardised(elements, field)
        return column.hashes.take(column.codes)
    return np.zeros(len(elements), np.uint64)


def company_hashes(elements: Elements) -> Hashes:
    """Return a hash of each record's company, or 0 if it has none."""
    return row_hashes(elements, Element.COMPANY)


def door_hashes(elements: Elements) -> Hashes:
    """Return a hash of each record's building or box, or 0 if its address names neither."""
    street = row_hashes(elements, Element.MINORSTREET_DESCRIPTION)
    number = row_hashes(elements, Element.MINORSTREET_NUMBER)
    building = row_hashes(elements, Element.BUILDING_DESCRIPTION)
    box = row_hashes(elements, Element.POBOX_NUMBER)
    town = row_hashes(elements, Element.LOCALITY)
    postcode = row_hashes(elements, Element.POSTCODE)

    premise = np.where(number != 0, number, np.where(box != 0, box, building))
    place = np.where(town != 0, town, postcode)
    hashes = combine(combine(premise, street), place)
    hashes[(premise | street) == 0] = 0
    return hashes


def _count_different(values: Hashes, things: Hashes) -> tuple[Hashes, Ints]:
    """Count, for each value, the different things that records hold with it. A 0 is a blank."""
    given = np.flatnonzero((values != 0) & (things != 0))
    is_first = first_occurrences(combine(values[given], things[given])) == np.arange(len(given))
    ordered = np.sort(values[given[is_first]])
    starts = np.flatnonzero(starts_run(ordered))
    return ordered[starts], run_lengths(starts, len(ordered)).astype(np.int32)


def _count_companies_by_word(elements: Elements) -> tuple[Hashes, Ints]:
    for field in own_fields(elements.supplied, Element.COMPANY):
        return _count_by_word(standardised(elements, field))
    return np.empty(0, np.uint64), np.empty(0, np.int32)


def _count_values_by_word(
    elements: Elements, *, element: Element, modifier: Modifier
) -> tuple[Hashes, Ints]:
    groups = elements.supplied.get(element) or ("",)
    columns = [elements.column(element, modifier, group) for group in groups]
    return _count_by_word(TextColumn.concat(columns))


def _count_by_word(column: TextColumn) -> tuple[Hashes, Ints]:
    """Count the different values of a column that hold each word."""
    # Taking every row drops the values that no row uses.
    names = column.take(np.arange(len(column)))
    tokens, _ = split_names(names.values)
    word_hashes = hash_texts(tokens.words).take(tokens.codes)
    return _count_different(word_hashes, names.hashes.take(tokens.rows))


def _count_companies_by_door(elements: Elements) -> tuple[Hashes, Ints]:
    return _count_different(door_hashes(elements), company_hashes(elements))


def _count_doors_by_company(elements: Elements) -> tuple[Hashes, Ints]:
    # A record with no street is at least somewhere in its town.
    doors = door_hashes(elements)
    sites = np.where(doors != 0, doors, row_hashes(elements, Element.LOCALITY))
    return _count_different(company_hashes(elements), sites)


def _count_names_by_forenames(elements: Elements) -> tuple[Hashes, Ints]:
    forenames = row_hashes(elements, Element.FORENAMES)
    # Adding 1 lets a name with no surname count as well.
    return _count_different(forenames, row_hashes(elements, Element.SURNAME) + np.uint64(1))


def _count_names_by_word(elements: Elements, *, first: bool) -> tuple[Hashes, Ints]:
    """Count the different full names that have each first name, or else each middle name."""
    for field in own_fields(elements.supplied, Element.FORENAMES):
        forenames = standardised(elements, field)
        hashes, counts = _count_names_by_forenames(elements)
        indices, is_used = find(hashes, forenames.hashes)
        names_by_value = np.zeros(len(forenames.values))
        names_by_value[is_used] = counts[indices[is_used]]

        # `words.texts` has every word of every value in turn.
        words = Alternatives.split(forenames.values, " ")
        is_first = np.zeros(len(words.texts), bool)
        is_first[words.starts] = True
        weights = np.where(is_first == first, names_by_value.repeat(words.counts), 0)
        totals = np.bincount(words.texts.codes, weights, len(words.texts.values))
        return words.texts.hashes[totals > 0], totals[totals > 0].astype(np.int32)
    return np.empty(0, np.uint64), np.empty(0, np.int32)


COMPANIES_BY_WORD = Tally("companies_by_word", _count_companies_by_word)
COMPANIES_BY_DOOR = Tally("companies_by_door", _count_companies_by_door)
DOORS_BY_COMPANY = Tally("doors_by_company", _count_doors_by_company)
NAMES_BY_FORENAMES = Tally("names_by_forenames", _count_names_by_forenames)
NAMES_BY_FIRST_NAME = Tally("names_by_first_name", partial(_count_names_by_word, first=True))
NAMES_BY_MIDDLE_NAME = Tally("names_by_middle_name", partial(_count_names_by_word, first=False))
VALUES_BY_WORD = {
    (element, modifier): Tally(
        f"{element}_{modifier}_by_word",
        partial(_count_values_by_word, element=element, modifier=modifier),
    )
    for element, modifier in product(Element, Modifier)
}

# Saved tables are found again by these labels, so a label must never change its meaning.
TALLIES = {
    tally.label: tally
    for tally in (
        COMPANIES_BY_WORD,
        COMPANIES_BY_DOOR,
        DOORS_BY_COMPANY,
        NAMES_BY_FORENAMES,
        NAMES_BY_FIRST_NAME,
        NAMES_BY_MIDDLE_NAME,
        *VALUES_BY_WORD.values(),
    )
}
