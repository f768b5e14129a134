"""Keeping stored values that a file holds as a spreadsheet program has damaged them.

Such a program takes a phone or account number for a quantity. It drops a leading zero or plus sign,
and rounds a long number. What is lost cannot be worked out again, so the stored value stays.
"""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.records import take_rows
from samewise.store.maintenance.reformatting import SCIENTIFIC, SPREADSHEET_DIGITS

_WHOLE_NUMBER = r"^\+?\d{1,40}$"
_SCIENTIFIC_PARTS = r"[.,]?(?P<decimals>\d*)[eE]\+(?P<exponent>\d\d)$"
# This allows for the error of floating point, when a number is half way between two roundings.
_TOLERANCE = 1.0001


def without_damage(
    file: pa.Table, stored: pa.Table, file_rows: Ints, stored_rows: Ints
) -> tuple[pa.Table, dict[str, int]]:
    """Return the file with the stored values in place of damaged ones, and how many in each column.

    `file_rows` are the rows that differ from their records, and `stored_rows` are those records.
    """
    counts: dict[str, int] = {}
    if not len(file_rows):
        return file, counts

    new_rows = take_rows(file, file_rows)
    old_rows = take_rows(stored.select(file.column_names), stored_rows)
    for index, name in enumerate(file.column_names):
        changed = np.flatnonzero(pc.not_equal(old_rows[name], new_rows[name]).to_numpy())
        if not len(changed):
            continue
        old = old_rows[name].take(changed).combine_chunks()
        is_damaged = _is_damaged(old, new_rows[name].take(changed).combine_chunks())
        if not is_damaged.any():
            continue

        # The stored values are put after the file's, and then taken in place of the damaged ones.
        damaged_rows = file_rows[changed[is_damaged]]
        both = pa.chunked_array([*file[name].chunks, old.filter(is_damaged)])
        order = np.arange(len(file))
        order[damaged_rows] = len(file) + np.arange(len(damaged_rows))
        file = file.set_column(index, name, both.take(order))
        counts[name] = len(damaged_rows)
    return file, counts


def _is_damaged(old: pa.Array, new: pa.Array) -> Bools:
    """Return whether each new value is what a spreadsheet makes of the old one, which differs."""
    is_damaged = np.zeros(len(old), bool)
    rows = np.flatnonzero(np.asarray(pc.match_substring_regex(old, _WHOLE_NUMBER)))
    digits = pc.replace_substring_regex(old.take(rows), r"^\+?0*(\d)", r"\1")
    new = new.take(rows)

    is_trimmed = np.asarray(pc.equal(digits, new))
    is_damaged[rows] = is_trimmed | _is_cut_short(digits, new) | _is_rounded(digits, new)
    return is_damaged


def _is_cut_short(digits: pa.Array, new: pa.Array) -> Bools:
    """Return whether each new value is a long number with zeros in place of its last digits."""
    ends_in_zeros = pc.match_substring_regex(new, rf"^\d{{{SPREADSHEET_DIGITS}}}0+$")
    is_as_long = pc.equal(pc.utf8_length(digits), pc.utf8_length(new))
    starts_alike = pc.equal(
        pc.utf8_slice_codeunits(digits, 0, SPREADSHEET_DIGITS),
        pc.utf8_slice_codeunits(new, 0, SPREADSHEET_DIGITS),
    )
    return np.asarray(pc.and_(ends_in_zeros, pc.and_(is_as_long, starts_alike)))


def _is_rounded(digits: pa.Array, new: pa.Array) -> Bools:
    """Return whether each new value is the number in scientific notation, such as 4.47701E+11."""
    is_rounded = np.zeros(len(new), bool)
    rows = np.flatnonzero(np.asarray(pc.match_substring_regex(new, SCIENTIFIC)))
    if not len(rows):
        return is_rounded

    texts = pc.replace_substring(pc.utf8_trim_whitespace(new.take(rows)), ",", ".")
    rounded = texts.cast(pa.float64()).to_numpy()
    exact = digits.take(rows).cast(pa.float64()).to_numpy()

    # Rounding moves a number by half a unit of the last digit that is written, at most.
    after_first_digit = pc.utf8_slice_codeunits(texts, 1)
    decimals, exponent = pc.extract_regex(after_first_digit, _SCIENTIFIC_PARTS).flatten()
    places = exponent.cast(pa.int32()).to_numpy() - pc.utf8_length(decimals).to_numpy()
    is_rounded[rows] = np.abs(exact - rounded) <= 10.0**places / 2 * _TOLERANCE
    return is_rounded
