"""Adding up amounts that are written as text, exactly, by the decimal mark of their own column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Ints, run_lengths
from samewise.core.columns import TextColumn
from samewise.standardise.texts import to_bools

_CURRENCY = r"[A-Z]{0,2}[$£€¥₹₩₽₺]|[A-Z]{3}|[Kk]r\.?|zł|Kč|Ft|Fr\.?|R"
_CURRENCY_SIGNS = {"GBP": "£", "USD": "$", "US$": "$", "EUR": "€", "INR": "₹"}
_AMOUNT = re.compile(
    r"(?P<leading_minus>[-−–])?\+?"
    rf"(?P<before>(?:{_CURRENCY})\s?)?"
    r"(?P<inner_minus>[-−–])?"
    r"(?P<digits>[0-9.,](?:[0-9.,'’\s]{0,60}[0-9])?)"
    r"(?:[.,][-–])?"  # 12,- is a whole amount
    rf"(?P<after>\s?(?:{_CURRENCY}))?"
    r"(?P<trailing_minus>-)?"
)
# Accounts show a negative amount in brackets, as in £(5.00).
_BRACKETED = re.compile(rf"((?:{_CURRENCY})?\s?)\((.*)\)(\s?(?:{_CURRENCY})?)")
_PLAIN = re.compile(r"(?P<before>[$£€]?)(?P<number>[0-9]{1,40}(?:\.[0-9]{1,2})?)")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?e[+-]?[0-9]{1,2}")

# One mark must be this many times as common as the other to count as the column's.
_CLEAR_MAJORITY = 10
_EXACT = Context(prec=200)


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    """Match a number with these marks. Its digits may be grouped, also as in India: 12,34,567."""
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ]\d\d)*(?:[{thousands} ]\d{{3}})+"
    return re.compile(rf"(?P<whole>\d*|{grouped})(?:[{decimal}](?P<fraction>\d+))?")


def _evidence_pattern(decimal: str, thousands: str) -> str:
    """Match what only a column with this decimal mark would hold."""
    return (
        rf"[{decimal}](?:\d\d?|\d{{4,}})\D*$"  # 1.5, 1.2345
        rf"|(?:^|[^\d.,])(?:0|\d{{4,}})[{decimal}]\d"  # 0.123, 1234.567
        rf"|\d[{thousands} ']\d{{3}}[{decimal}]\d"  # 1,234.567
        rf"|\d[{thousands}]\d{{3}}[{thousands}]\d{{3}}"  # 1,234,567
    )


_NUMBER_WITH_MARK = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_EVIDENCE_FOR_POINT = _evidence_pattern(".", ",")
_EVIDENCE_FOR_COMMA = _evidence_pattern(",", ".")


class Amount(NamedTuple):
    """A number, with the currency that stood before or after it."""

    number: Decimal
    before: str = ""
    after: str = ""
    mark: str = ""
    """The decimal mark of its column, or else its own, if either is known."""
    guessed: bool = False
    """Whether nothing shows if its mark sets off thousands or decimals, as in 1,234."""

    @property
    def currency(self) -> str:
        """The currency's sign, where it has one, or else its code."""
        written = (self.before + self.after).strip()
        return _CURRENCY_SIGNS.get(written, written)


class Sums(NamedTuple):
    """The total of each run, or None if it cannot be made, and masks of the faulty amounts."""

    totals: list[str | None]
    unreadable: Bools
    other_currency: Bools
    ambiguous: Bools
    guessed: Bools


def decimal_mark(column: pa.ChunkedArray) -> str:
    """Return the decimal mark that a column's values show, or "" if they show neither or both."""
    values = pc.unique(column)
    points = to_bools(pc.match_substring_regex(values, _EVIDENCE_FOR_POINT)).sum()
    commas = to_bools(pc.match_substring_regex(values, _EVIDENCE_FOR_COMMA)).sum()
    if points > _CLEAR_MAJORITY * commas:
        return "."
    if commas > _CLEAR_MAJORITY * points:
        return ","
    return ""


def read_amount(text: str, column_mark: str) -> Amount | None:
    """Return the amount, or None if the text is not one. The column's mark only decides a doubt."""
    plain = _PLAIN.fullmatch(text)
    if plain:
        return Amount(Decimal(plain["number"]), plain["before"], mark=column_mark)
    if _EXPONENT.fullmatch(text):
        return Amount(Decimal(text), mark=column_mark)

    text = text.strip()
    bracketed = _BRACKETED.fullmatch(text)
    if bracketed:
        text = "-" + "".join(bracketed.groups()).strip()
    found = _AMOUNT.fullmatch(text)
    if not found:
        return None
    return _amount_from(found, column_mark)


def sums(texts: pa.StringArray, starts: Ints, sources: Ints, marks: Sequence[str]) -> Sums:
    """Add up each run of texts. `sources` gives each text the place of its column's mark.

    Where a column shows no mark, 1,234 is taken for thousands. 1.234 is added only to its like,
    since the total is then right whichever it means.
    """
    readings, codes = _read_distinct(texts, sources, marks)
    amounts = [amount or Amount(Decimal(0)) for amount in readings]
    runs = _Runs(starts, len(texts))
    unreadable = np.array([amount is None for amount in readings])[codes]

    currencies = TextColumn.encode([amount.currency for amount in amounts]).codes[codes]
    first_with_currency = runs.first(currencies != 0)
    currency_of_run = runs.repeat(currencies[first_with_currency])
    other_currency = (currencies != 0) & (currencies != currency_of_run)

    has_mark = np.array([bool(amount.mark) for amount in amounts])[codes]
    guessed = np.array([amount.guessed for amount in amounts])[codes]
    guessed_decimals = guessed & has_mark
    ambiguous = guessed_decimals & runs.repeat(runs.any(~guessed_decimals))
    failed = runs.any(unreadable | other_currency | ambiguous)
    guessed_thousands = guessed & ~has_mark & ~runs.repeat(failed)

    # An array of objects lets numpy add the decimals, which it does without rounding.
    numbers = np.array([amount.number for amount in amounts], object)[codes]
    with localcontext(_EXACT):
        run_totals = np.add.reduceat(numbers, starts)

    currency_examples = codes[first_with_currency]
    mark_examples = codes[runs.first(has_mark)]
    totals: list[str | None] = [None] * len(starts)
    for run in np.flatnonzero(~failed).tolist():
        mark = amounts[mark_examples[run]].mark
        totals[run] = _as_text(run_totals[run], amounts[currency_examples[run]], mark)
    return Sums(totals, unreadable, other_currency, ambiguous, guessed_thousands)


class _Runs:
    """The stretches of an array that begin at the given starts."""

    def __init__(self, starts: Ints, size: int) -> None:
        self._starts = starts
        self._lengths = run_lengths(starts, size)

    def any(self, mask: Bools) -> Bools:
        """Return whether each run has an item that is marked."""
        return np.logical_or.reduceat(mask, self._starts)

    def first(self, mask: Bools) -> Ints:
        """Return the place of each run's first marked item, or of its last if none is marked."""
        lasts = self.repeat(self._starts + self._lengths - 1)
        return np.minimum.reduceat(np.where(mask, np.arange(len(mask)), lasts), self._starts)

    def repeat(self, values: NDArray[Any]) -> NDArray[Any]:
        """Turn a value for each run into a value for each item."""
        return values.repeat(self._lengths)


def _read_distinct(
    texts: pa.StringArray, sources: Ints, marks: Sequence[str]
) -> tuple[list[Amount | None], Ints]:
    """Read each distinct text of each source once. Return the readings, and each text's."""
    column = TextColumn.encode(texts)
    packed = column.codes.astype(np.int64) * len(marks) + sources
    distinct_packed, codes = np.unique(packed, return_inverse=True)
    value_codes, value_sources = np.divmod(distinct_packed, len(marks))

    values = column.values.take(value_codes).to_pylist()
    value_marks = [marks[source] for source in value_sources.tolist()]
    return list(map(read_amount, values, value_marks)), codes


def _amount_from(found: re.Match[str], column_mark: str) -> Amount | None:
    """Return the amount that `_AMOUNT` matched, or None if its digits fit neither decimal mark."""
    digits = re.sub(r"['’\s]", " ", found["digits"])
    readings = {}
    for mark, pattern in _NUMBER_WITH_MARK.items():
        reading = pattern.fullmatch(digits)
        if reading:
            readings[mark] = reading
    if not readings:
        return None

    mark = column_mark if column_mark in readings else next(iter(readings))
    whole = re.sub(r"\D", "", readings[mark]["whole"])
    fraction = readings[mark]["fraction"] or ""
    number = Decimal(f"0{whole}.{fraction}")
    if found["leading_minus"] or found["inner_minus"] or found["trailing_minus"]:
        number = number.copy_negate()

    before = found["before"] or ""
    in_doubt = len(readings) > 1 and any(reading["fraction"] for reading in readings.values())
    # Pounds and dollars are not written with a decimal comma.
    currency_decides = "," in digits and before.strip() in ("£", "$")
    guessed = in_doubt and not column_mark and not currency_decides
    own_mark = mark if fraction else ""
    return Amount(number, before, found["after"] or "", column_mark or own_mark, guessed)


def _as_text(total: Decimal, example: Amount, mark: str) -> str:
    """Return the total with the example's currency, and with the decimal mark if there is one."""
    sign = "-" if total < 0 else ""
    digits = f"{total.copy_abs():f}".replace(".", mark or ".")
    return f"{sign}{example.before}{digits}{example.after}"
