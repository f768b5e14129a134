"""Noticing that a file holds a store's own records under other IDs.

A refresh from such a file would add every record a second time. The usual cause is a spreadsheet
program, which takes IDs for numbers and rewrites them.
"""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.errors import SamewiseError
from samewise.core.records import take_rows
from samewise.core.tags import Tag
from samewise.core.wording import counted, shown
from samewise.store.maintenance.reformatting import SCIENTIFIC, SPREADSHEET_DIGITS
from samewise.store.results import Layout

# IDs count as damaged if this share of the unknown ones are, or this many.
_DAMAGED_SHARE = 0.2
_MANY_DAMAGED = 20
# Records count as renumbered if they are this share of the file and of the source, and this many.
_RENUMBERED_SHARE_OF_FILE = 0.5
_RENUMBERED_SHARE_OF_SOURCE = 0.2
_FEWEST_RENUMBERED = 5
_ROWS_SAMPLED = 1_000

# What spreadsheets and exports put around an ID: spaces, and quotes as in '007 and ="007".
_PADDING = " \t\u00a0\u200b\ufeff'\"="
_GROUPED_DIGITS = r"^[1-9]\d{0,2}(?:[,. ]\d{3})+$"
_LONG_NUMBER = rf"^\d{{{SPREADSHEET_DIGITS + 1},}}$"

_ADVICE = (
    "Nothing was changed. Export the file again, and do not save it from a spreadsheet program. "
    "If the IDs really have changed, build a new store, "
    'or run "samewise refresh" with --allow-changed-ids (in Python, allow_changed_ids=True).'
)


class _Damage(NamedTuple):
    """Rows of a file, each with the stored row whose ID is the same but for one kind of damage."""

    cause: str
    file_rows: Ints
    stored_rows: Ints


def check_ids_unchanged(layout: Layout, file_name: str, file: pa.Table, stored: pa.Table) -> None:
    """Refuse a file whose IDs are damaged or renumbered. Both tables use the store's columns."""
    comparison = _Comparison(layout, file, stored)
    problem = comparison.damage() or comparison.renumbering()
    if problem:
        raise SamewiseError(f"The IDs of {file_name} do not fit the store. {problem} {_ADVICE}")


class _Comparison:
    """The IDs and the tagged values of a file, beside those of the stored records."""

    def __init__(self, layout: Layout, file: pa.Table, stored: pa.Table) -> None:
        self._file = file
        self._stored = stored
        self._file_ids = file[layout.id_column]
        self._stored_ids = stored[layout.id_column]
        self._stored_row_of = _indices_in(self._file_ids, self._stored_ids)

        # Dates are left out, because a spreadsheet rewrites those too.
        tagged = [tag.column for tag in layout.tags if tag.tag not in (Tag.UNIQUE_ID, Tag.DATE)]
        self._columns = [name for name in dict.fromkeys(tagged) if name in file.column_names]
        self._can_tell_records_apart = 2 * len(self._columns) > len(set(tagged))

    def damage(self) -> str:
        """Return sentences on the damage if many unknown IDs are damaged stored ones, else ""."""
        is_known = self._stored_row_of >= 0
        unknown_rows = np.flatnonzero(~is_known)
        lacking_rows = np.delete(np.arange(len(self._stored)), self._stored_row_of[is_known])
        if not len(unknown_rows) or not len(lacking_rows):
            return ""

        kinds = list(self._kinds_of_damage(unknown_rows, lacking_rows))
        damaged = sum(len(kind.file_rows) for kind in kinds)
        if damaged < min(_MANY_DAMAGED, _DAMAGED_SHARE * len(unknown_rows)):
            return ""

        commonest = max(kinds, key=lambda kind: len(kind.file_rows))
        example = self._example(commonest.file_rows[0], commonest.stored_rows[0])
        return (
            f"They differ from its own in {commonest.cause}: {example}. "
            f"{counted(damaged, 'stored record')} would be taken for new."
        )

    def renumbering(self) -> str:
        """Return sentences on the file if most of its rows are stored under other IDs, else ""."""
        if not self._can_tell_records_apart:
            return ""

        # A sample of the rows is enough to clear an ordinary file.
        sample = np.arange(0, len(self._file), 1 + len(self._file) // _ROWS_SAMPLED)
        if len(self._unlike_their_records(sample)) < _RENUMBERED_SHARE_OF_FILE / 2 * len(sample):
            return ""

        rows = self._unlike_their_records(np.arange(len(self._file)))
        fewest = max(
            _FEWEST_RENUMBERED,
            _RENUMBERED_SHARE_OF_FILE * len(self._file),
            _RENUMBERED_SHARE_OF_SOURCE * len(self._stored),
        )
        if len(rows) < fewest:
            return ""

        rows, twins = self._with_twins(rows)
        # Rows that all say the same, such as blank ones, are no sign that the IDs have changed.
        different_records = len(np.unique(twins))
        if len(rows) < fewest or different_records < max(_FEWEST_RENUMBERED, fewest / 2):
            return ""

        example = self._example(rows[0], twins[0])
        return (
            f"{len(rows):,} of its {counted(len(self._file), 'row')} are stored records "
            f"under other IDs: {example}."
        )

    def _kinds_of_damage(self, file_rows: Ints, stored_rows: Ints) -> Iterator[_Damage]:
        """Undo one kind of damage after another, and yield the pairs of IDs that each explains."""
        file_ids = self._file_ids.take(file_rows).combine_chunks()
        stored_ids = self._stored_ids.take(stored_rows).combine_chunks()
        unexplained = np.ones(len(file_rows), bool)

        def explained_by(cause: str, partners: Ints) -> _Damage:
            found = np.flatnonzero(unexplained & (partners >= 0))
            unexplained[found] = False
            return _Damage(cause, file_rows[found], stored_rows[partners[found]])

        yield explained_by("being in scientific notation", _rounded_from(file_ids, stored_ids))

        # A small file lacks nearly all the stored IDs. A rough test sets most of them aside.
        is_near = np.asarray(pc.is_in(_roughly(stored_ids), _roughly(file_ids)))
        if not is_near.any():
            return
        stored_rows = stored_rows[is_near]
        stored_ids = stored_ids.filter(is_near)

        for cause, repair in _REPAIRS.items():
            file_ids = repair(file_ids)
            stored_ids = repair(stored_ids)
            yield explained_by(cause, _indices_in(file_ids, stored_ids))

        # These can also be two records: some systems issue IDs that differ only in letter case, and
        # long numbers that are issued in turn start alike. So the rest of the rows must agree.
        for cause, repair in _DOUBTFUL_REPAIRS.items():
            file_keys = self._with_contents(repair(file_ids), take_rows(self._file, file_rows))
            stored_keys = self._with_contents(
                repair(stored_ids), take_rows(self._stored, stored_rows)
            )
            yield explained_by(cause, _indices_in(file_keys, stored_keys))

    def _unlike_their_records(self, rows: Ints) -> Ints:
        """Return those of the rows whose ID is unknown, or whose record has other tagged values."""
        stored_rows = self._stored_row_of[rows]
        is_known = stored_rows >= 0
        incoming = take_rows(self._file.select(self._columns), rows[is_known])
        records = take_rows(self._stored.select(self._columns), stored_rows[is_known])

        is_unlike = ~is_known
        for name in self._columns:
            is_unlike[is_known] |= pc.not_equal(incoming[name], records[name]).to_numpy()
        return rows[is_unlike]

    def _with_twins(self, rows: Ints) -> tuple[Ints, Ints]:
        """Return those of the rows that equal a record with another ID, and that record of each."""
        # A record that the file also holds under its own ID has not been renumbered.
        intact = np.delete(self._stored_row_of, rows)
        candidates = np.delete(np.arange(len(self._stored)), intact)
        found = _indices_in(
            self._contents(take_rows(self._file, rows)),
            self._contents(take_rows(self._stored, candidates)),
        )
        rows = rows[found >= 0]
        twins = candidates[found[found >= 0]]
        has_another_id = twins != self._stored_row_of[rows]
        return rows[has_another_id], twins[has_another_id]

    def _contents(self, table: pa.Table) -> pa.Array:
        """Return each row's tagged values as one text, without what a spreadsheet may change."""
        return self._with_contents(pa.repeat("", len(table)), table)

    def _with_contents(self, prefixes: pa.Array, table: pa.Table) -> pa.Array:
        """Return the `_contents` of each row, after a prefix of its own."""
        values = [pc.utf8_lower(pc.utf8_ltrim(table[name], " +0")) for name in self._columns]
        return pc.binary_join_element_wise(prefixes, *values, "\x1f")

    def _example(self, file_row: int, stored_row: int) -> str:
        stored_id = shown(self._stored_ids[stored_row].as_py())
        return f"{stored_id} in the store is {shown(self._file_ids[file_row].as_py())} in the file"


def _indices_in(texts: pa.Array | pa.ChunkedArray, others: pa.Array | pa.ChunkedArray) -> Ints:
    """Return where each text first stands among the others, or -1 if it is not there."""
    return np.asarray(pc.index_in(texts, others).fill_null(-1))


def _matches(texts: pa.Array, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(texts, pattern))


def _roughly(ids: pa.Array) -> pa.Array:
    """Return a quick key for each ID that none of the repairs changes. Other IDs may share it."""
    keys = pc.utf8_lower(_without_padding(ids))
    for separator in ",. ":
        keys = pc.replace_substring(keys, separator, "")
    keys = pc.utf8_slice_codeunits(pc.ascii_ltrim(keys, "0"), 0, SPREADSHEET_DIGITS)
    return pc.ascii_rtrim(keys, "0")


def _without_padding(ids: pa.Array) -> pa.Array:
    return pc.utf8_trim(ids, _PADDING)


def _without_separators(ids: pa.Array) -> pa.Array:
    digits = pc.replace_substring_regex(ids, r"\D", "")
    return pc.if_else(_matches(ids, _GROUPED_DIGITS), digits, ids)


def _without_zero_decimals(ids: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(ids, r"^(\d+)[.,]0+$", r"\1")


def _without_leading_zeros(ids: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(ids, r"^0+(.)", r"\1")


def _without_last_digits(ids: pa.Array) -> pa.Array:
    first_digits = pc.utf8_slice_codeunits(ids, 0, SPREADSHEET_DIGITS)
    return pc.if_else(_matches(ids, _LONG_NUMBER), first_digits, ids)


# Each kind of damage, with a function that makes a damaged ID equal to its original.
_REPAIRS = {
    "the spaces or quotes around them": _without_padding,
    "separators between thousands": _without_separators,
    'an ending of ".0"': _without_zero_decimals,
    "leading zeros": _without_leading_zeros,
}
_DOUBTFUL_REPAIRS = {
    "letter case": pc.utf8_lower,
    f"the digits after the first {SPREADSHEET_DIGITS}": _without_last_digits,
}


def _rounded_from(file_ids: pa.Array, stored_ids: pa.Array) -> Ints:
    """For each file ID such as 1.23457E+11, return the index of a stored ID that rounds to it.

    The index is -1 for all other IDs.
    """
    partners = np.full(len(file_ids), -1)
    scientific = np.flatnonzero(_matches(file_ids, SCIENTIFIC))
    if not len(scientific):
        return partners

    numeric = np.flatnonzero(_matches(stored_ids, r"^\d{1,40}$"))
    numbers = stored_ids.take(numeric).cast(pa.float64()).to_numpy()
    order = np.argsort(numbers)
    encoded = file_ids.take(scientific).dictionary_encode()
    bounds = np.array([_rounding_range(text) for text in encoded.dictionary.to_pylist()])
    lowest, highest = bounds[encoded.indices.to_numpy()].T

    # Some stored number is in a range if the range's two ends fall in different places among them.
    starts = np.searchsorted(numbers[order], lowest, "left")
    found = starts < np.searchsorted(numbers[order], highest, "right")
    partners[scientific[found]] = numeric[order[starts[found]]]
    return partners


def _rounding_range(scientific: str) -> tuple[float, float]:
    """Return the lowest and the highest number that round to one in scientific notation."""
    number = Decimal(scientific.strip().replace(",", "."))
    half_a_step = Decimal(10) ** int(number.as_tuple().exponent) / 2
    return float(number - half_a_step), float(number + half_a_step)
