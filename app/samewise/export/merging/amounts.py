"""Adding up amounts that are written as text, exactly, by the decimal mark of their own column."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, run_lengths
from samewise.core.columns import TextColumn
from samewise.standardise.texts import to_bools

_CURRENCY = r"[A-Z]{0,2}[$£€¥₹₩₽₺]|[A-Z]{3}|[Kk]r\.?|zł|Kč|Ft|Fr\.?|R"
_AMOUNT = re.compile(
    rf"(?P<minus>[-−–])?\+?(?P<before>(?:{_CURRENCY})\s?)?(?P<inner>[-−–])?"
    rf"(?P<digits>[0-9.,](?:[0-9.,'’\s]{{0,60}}[0-9])?)(?:[.,][-–])?(?P<after>\s?(?:{_CURRENCY}))?(?P<outer>-)?"
)
_BRACKETED = re.compile(rf"((?:{_CURRENCY})?\s?)\((.*)\)(\s?(?:{_CURRENCY})?)")
_PLAIN = re.compile(r"([$£€]?)([0-9]{1,40}(?:\.[0-9]{1,2})?)")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]+)?e[+-]?[0-9]{1,2}")
# Each decimal mark, with the mark that then groups thousands.
_MARKS = {".": ",", ",": "."}
# Digits under each decimal mark. Thousands may be grouped, also in the Indian way.
_GROUPED = r"[1-9]\d{0,2}(?:[_ ]\d\d)*(?:[_ ]\d{3})+"
_SHAPES = {
    mark: re.compile(rf"(?P<whole>\d*|{_GROUPED.replace('_', other)})(?:[{mark}](?P<part>\d+))?")
    for mark, other in _MARKS.items()
}
# What only a column with that decimal mark would hold.
_SIGNS = {
    mark: rf"[{mark}](?:\d\d?|\d{{4,}})\D*$|(?:^|[^\d.,])(?:0|\d{{4,}})[{mark}]\d|\d[{other} ']\d{{3}}[{mark}]\d"
    rf"|\d[{other}]\d{{3}}[{other}]\d{{3}}"
    for mark, other in _MARKS.items()
}
_CODES = {"GBP": "£", "USD": "$", "US$": "$", "EUR": "€", "INR": "₹"}
_CLEAR_MAJORITY = 10
_EXACT = Context(prec=200)


class Amount(NamedTuple):
    """A number with the currency that stood before or after it. `guessed` is as in 1,234."""

    number: Decimal
    before: str = ""
    after: str = ""
    mark: str = ""
    guessed: bool = False

    @property
    def currency(self) -> str:
        """The currency's sign, where it has one, or else its code."""
        written = (self.before + self.after).strip()
        return _CODES.get(written, written)


class Sums(NamedTuple):
    """The total of each run, or None where it cannot be made; and for each amount, what is amiss."""

    totals: list[str | None]
    unreadable: Bools
    other_currency: Bools
    ambiguous: Bools
    guessed: Bools


def decimal_mark(column: pa.ChunkedArray) -> str:
    """Return the decimal mark that a column's values show, or "" if they show neither or both."""
    values = pc.unique(column)
    points, commas = (
        int(to_bools(pc.match_substring_regex(values, _SIGNS[mark])).sum()) for mark in ".,"
    )
    if points > _CLEAR_MAJORITY * commas:
        return "."
    if commas > _CLEAR_MAJORITY * points:
        return ","
    return ""


def read_amount(text: str, column_mark: str) -> Amount | None:
    """Return the amount, or None if the text is none. The column's mark settles only a doubt."""
    if plain := _PLAIN.fullmatch(text):
        return Amount(Decimal(plain[2]), plain[1], mark=column_mark)
    if _EXPONENT.fullmatch(text):
        return Amount(Decimal(text), mark=column_mark)

    text = text.strip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = "-" + "".join(bracketed.groups()).strip()
    found = _AMOUNT.fullmatch(text)
    if not found:
        return None
    digits = re.sub(r"['’\s]", " ", found["digits"])
    readings = {mark: shape for mark in ".," if (shape := _SHAPES[mark].fullmatch(digits))}
    if not readings:
        return None

    before = found["before"] or ""
    in_doubt = len(readings) > 1 and any(shape["part"] for shape in readings.values())
    mark = column_mark if column_mark in readings else next(iter(readings))
    guessed = in_doubt and not column_mark and not ("," in digits and before.strip() in ("£", "$"))
    sign = "-" if found["minus"] or found["inner"] or found["outer"] else ""
    whole = re.sub(r"\D", "", readings[mark]["whole"])
    number = Decimal(f"{sign}0{whole}.{readings[mark]['part'] or ''}")
    own_mark = mark if readings[mark]["part"] else ""
    return Amount(number, before, found["after"] or "", column_mark or own_mark, guessed)


def sums(texts: pa.StringArray, starts: Ints, sources: Ints, marks: Sequence[str]) -> Sums:
    """Add up each run of texts. `sources` gives each text the place of its column's mark in `marks`.

    Where a column shows no mark, 1,234 is taken for thousands. 1.234 is added only to its like,
    since the total is then right whichever it means.
    """
    column = TextColumn.encode(texts)
    keys, codes = np.unique(
        column.codes.astype(np.int64) * len(marks) + sources, return_inverse=True
    )
    values = column.values.take(keys // len(marks)).to_pylist()
    read = [
        read_amount(value, marks[source])
        for value, source in zip(values, keys % len(marks), strict=True)
    ]
    amounts = [amount or Amount(Decimal(0)) for amount in read]
    sizes = run_lengths(starts, len(texts))

    def in_run(marked: Bools) -> Bools:
        return np.logical_or.reduceat(marked, starts)

    def first_of_run(marked: Bools) -> Ints:
        """Return the code of each run's first marked amount, or of its last if none is marked."""
        places = np.where(marked, np.arange(len(codes)), (starts + sizes - 1).repeat(sizes))
        return codes[np.minimum.reduceat(places, starts)]

    unreadable = np.array([amount is None for amount in read])[codes]
    currencies = TextColumn.encode([amount.currency for amount in amounts])
    models = first_of_run(currencies.populated[codes])
    other_currency = currencies.populated[codes] & (
        currencies.codes[codes] != currencies.codes[models].repeat(sizes)
    )

    has_mark = np.array([bool(amount.mark) for amount in amounts])[codes]
    guessed = np.array([amount.guessed for amount in amounts])[codes]
    ambiguous = guessed & has_mark & in_run(~(guessed & has_mark)).repeat(sizes)
    failed = in_run(unreadable | other_currency | ambiguous)

    with localcontext(_EXACT):
        numbers = np.add.reduceat(
            np.array([amount.number for amount in amounts], object)[codes], starts
        )
    totals = [
        None if fails else _written(number, amounts[model], amounts[marked].mark)
        for number, model, marked, fails in zip(
            numbers, models, first_of_run(has_mark), failed, strict=True
        )
    ]
    return Sums(
        totals, unreadable, other_currency, ambiguous, guessed & ~has_mark & ~failed.repeat(sizes)
    )


def _written(total: Decimal, model: Amount, mark: str) -> str:
    sign = "-" if total < 0 else ""
    digits = f"{total.copy_abs():f}".replace(".", mark or ".")
    return f"{sign}{model.before}{digits}{model.after}"
