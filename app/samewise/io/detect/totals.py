"""Recognising the row of totals with which a report ends."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.records import Source

_LABEL = re.compile(
    r"(?:grand )?(?:totals?|sum|count)(?: (?:records|rows|contacts))?:?"
    r"(?: \(?(?P<count>[\d,]+)(?: \w+)?\)?)?",
    re.IGNORECASE,
)
_AMOUNT = r"^\s*-?[$£€]?-?\d[\d,]{0,20}(?:\.\d+)?\s*$"
_HALF_A_CENT = 0.005


def without_totals_row(source: Source, file_name: str) -> Source:
    """Return the source without a last row of totals, and with a note if there was one.

    The row must hold only a label and numbers, one of which is its column's sum or the number of
    rows. So a company called Total is kept.
    """
    above = source.table.slice(0, max(len(source) - 1, 0))
    if not len(above):
        return source
    cells = {name: source.table[name][-1].as_py().strip() for name in above.column_names}
    filled = [name for name, cell in cells.items() if cell]
    if not filled:
        return source
    label_column, *amount_columns = filled
    label = _LABEL.fullmatch(cells[label_column])
    if not label or not all(re.match(_AMOUNT, cells[name]) for name in amount_columns):
        return source

    counts_rows = (label["count"] or "").replace(",", "") == str(len(above))
    if not counts_rows and not any(_is_total(cells[name], above[name]) for name in amount_columns):
        return source

    note = f"{file_name}: the last row holds totals, and was passed over."
    return replace(
        source.take(np.arange(len(above))), rejected=source.rejected, notes=(*source.notes, note)
    )


def _is_total(cell: str, column: pa.ChunkedArray) -> bool:
    total = _sum(pa.array([cell]))
    return total == len(column) or abs(total - _sum(column)) < _HALF_A_CENT


def _sum(texts: pa.Array | pa.ChunkedArray) -> float:
    amounts = texts.filter(pc.match_substring_regex(texts, _AMOUNT))
    signs = pc.if_else(pc.match_substring(amounts, "-"), -1, 1)
    sizes = pc.replace_substring_regex(amounts, r"[^\d.]", "").cast(pa.float64())
    return pc.sum(pc.multiply(sizes, signs), min_count=0).as_py()
