"""Adding up amounts that are written as text, exactly."""

from __future__ import annotations

import re
from decimal import Context, Decimal, localcontext
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from samewise.arrays import Ints
from samewise.columns import TextColumn

_CURRENCY = r"[A-Z]{0,2}[$£€¥₹] ?|[A-Z]{3} ?"
_AMOUNT = re.compile(
    rf"(?P<minus>[-−(])?\+?(?P<before>{_CURRENCY})?(?P<inner>[-−])?"
    rf"(?P<digits>[0-9.,](?:[0-9.,' \xa0\u202f]{{0,40}}[0-9])?)(?P<after>\s?(?:{_CURRENCY}))?(?P<outer>-)?\)?"
)
_PLAIN = re.compile(r"([$£€]?)([0-9]{1,40}(?:\.[0-9]{1,20})?)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3}){2,})")
_EXACT = Context(prec=100)


class _Amount(NamedTuple):
    number: Decimal
    before: str = ""
    after: str = ""
    decimal_comma: bool = False


def sums(texts: pa.StringArray, starts: Ints) -> list[str | None]:
    """The total of each run of texts; None if one is no amount or their currencies differ."""
    column = TextColumn.encode(texts)
    read = [_Amount(Decimal(0)), *map(_read, column.values.to_pylist()[1:])]
    amounts = [amount or _Amount(Decimal(0)) for amount in read]
    unreadable = np.logical_or.reduceat(np.array([amount is None for amount in read])[column.codes], starts)
    commas = np.logical_or.reduceat(np.array([amount.decimal_comma for amount in amounts])[column.codes], starts)

    currency = TextColumn.encode([(amount.before + amount.after).strip() for amount in amounts]).codes[column.codes]
    highest = np.maximum.reduceat(currency, starts)
    mixed = np.minimum.reduceat(np.where(currency > 0, currency, len(amounts)), starts) < highest
    model = np.maximum.reduceat(np.where(currency > 0, column.codes, 0), starts)
    with localcontext(_EXACT):
        totals = np.add.reduceat(np.array([amount.number for amount in amounts], object)[column.codes], starts)
    return [
        None if failed else _written(total, amounts[code], comma)
        for total, code, comma, failed in zip(totals, model.tolist(), commas, unreadable | mixed, strict=True)
    ]


def _read(text: str) -> _Amount | None:
    if plain := _PLAIN.fullmatch(text):
        return _Amount(Decimal(plain[2]), plain[1])
    if not (found := _AMOUNT.fullmatch(text.strip())):
        return None
    digits = re.sub(r"['\s]", "", found["digits"])
    mark = "" if _THOUSANDS.fullmatch(digits) else digits[max(digits.rfind("."), digits.rfind(","))]
    whole, _, fraction = digits.rpartition(mark) if mark in (".", ",") else (digits, "", "")
    if not (whole + fraction).strip(".,") or (fraction and mark in whole):
        return None
    sign = "-" if found["minus"] or found["inner"] or found["outer"] else ""
    number = Decimal(f"{sign}0{re.sub('[.,]', '', whole)}.{fraction}")
    return _Amount(number, found["before"] or "", found["after"] or "", mark == ",")


def _written(total: Decimal, model: _Amount, decimal_comma: bool) -> str:
    digits = f"{total.copy_abs():f}"
    return f"{'-' * (total < 0)}{model.before}{digits.replace('.', ',') if decimal_comma else digits}{model.after}"
