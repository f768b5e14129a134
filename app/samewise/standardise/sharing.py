"""Finds the details, such as emails, that so many people share that they must be placeholders."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints, run_lengths, starts_run
from samewise.core.columns import TextColumn
from samewise.standardise.elements import Elements
from samewise.standardise.lexicon import PlaceholderKind
from samewise.standardise.placeholders import Placeholder
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element

_FEWEST_SHARERS = 8
# A shared date is this many times commoner than the other dates of its year, and is given by at
# least one record in the number below.
_TIMES_THE_USUAL_COUNT = 4
_RECORDS_FOR_EACH_SHARER = 1000
_PARTIAL_DATE = r"^(?:19|20)\d\d(?:-\d\d)?$"
_OWNER_BITS = 32


def find_shared(
    elements: Elements, columns: Iterable[tuple[PlaceholderKind, TextColumn]]
) -> list[Placeholder]:
    """Return the values of the columns that too many different owners give.

    A record's owner is its surname, so a family counts once. For a phone or an email the company
    comes first, since a firm's staff may share those.
    """
    totals: Counter[tuple[PlaceholderKind, str]] = Counter()
    for kind, column in columns:
        surnames = _in_first_group(elements, Element.SURNAME)
        companies = _in_first_group(elements, Element.COMPANY)
        sources = (surnames, companies) if kind is PlaceholderKind.DATE else (companies, surnames)
        owners = _owner_codes(*sources)
        for value, records in _widely_shared(kind, column, owners).items():
            totals[kind, value] += records
    return [Placeholder(kind, value, count, shared=True) for (kind, value), count in totals.items()]


def _in_first_group(elements: Elements, element: Element) -> TextColumn:
    groups = elements.supplied.get(element, ("",))
    return elements.column(element, group=groups[0])


def _owner_codes(preferred: TextColumn, fallback: TextColumn) -> Ints:
    """Return a number for each row's owner, or 0 if neither column names one."""
    return np.where(preferred.populated, preferred.codes + len(fallback.values), fallback.codes)


def _widely_shared(kind: PlaceholderKind, column: TextColumn, owners: Ints) -> dict[str, int]:
    """Return the values that too many owners give, with their numbers of records.

    All the rows whose owner is unknown count as one owner.
    """
    counts = np.bincount(column.codes, minlength=len(column.values))
    counts[0] = 0
    if kind is PlaceholderKind.DATE:
        limits = _limits_for_dates(column.values, counts)
    else:
        limit = max(_FEWEST_SHARERS, round(2 * math.log10(len(column) + 1)))
        limits = np.full(len(counts), limit)
    rows = np.flatnonzero((counts >= limits).take(column.codes))
    if not len(rows):
        return {}

    # Each row becomes one number with its value above its owner, so sorting groups them by both.
    pairs = np.sort(column.codes[rows].astype(np.int64) << _OWNER_BITS | owners[rows])
    pair_starts = np.flatnonzero(starts_run(pairs))
    pair_values, pair_owners = np.divmod(pairs[pair_starts], 1 << _OWNER_BITS)
    value_starts = np.flatnonzero(starts_run(pair_values))
    values = pair_values[value_starts]
    has_many_owners = run_lengths(value_starts, len(pair_values)) >= limits[values]

    # Many copies of one customer bring many misspellings, but most of the copies still agree.
    known_pair_sizes = np.where(pair_owners != 0, run_lengths(pair_starts, len(pairs)), 0)
    has_main_owner = 2 * np.maximum.reduceat(known_pair_sizes, value_starts) > counts[values]

    shared = values[has_many_owners & ~has_main_owner]
    return {column.values[code].as_py(): int(counts[code]) for code in shared}


def _limits_for_dates(dates: pa.StringArray, counts: Ints) -> Ints:
    """Return, for each date, a count far beyond what the other dates of its year make likely."""
    years = TextColumn.encode(pc.utf8_slice_codeunits(dates, 0, len("YYYY"))).codes
    records_on_other_days = np.bincount(years, counts)[years] - counts
    other_days = np.bincount(years, counts > 0)[years] - 1
    usual_count = records_on_other_days / np.maximum(other_days, 1)
    limits = _FEWEST_SHARERS + _TIMES_THE_USUAL_COUNT * usual_count
    limits = np.maximum(limits, counts.sum() / _RECORDS_FOR_EACH_SHARER)

    # Any number of people may be born in one year or month.
    is_partial = to_bools(pc.match_substring_regex(dates, _PARTIAL_DATE))
    limits[is_partial] = counts.sum() + 1
    return limits.astype(np.int64)
