"""Writing new values for a column of dates or numbers in the way that its other cells are written.

A store holds text. An export gives a cell its column's type only if the cell is written in the
standard way, such as 2021-04-23 or 1200.50. A value that could be misread is left as it is.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import date, time

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.column_types import ColumnType, Family
from samewise.standardise.countries.registry import day_first_in
from samewise.standardise.dates import date_texts, day_first_by_values, iso_date
from samewise.store.config import StoreConfig

_CLOCK = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<half>[AP]M)?"
_TIME = re.compile(_CLOCK, re.ASCII)
_DATE_AND_TIME = re.compile(rf"(?P<date>[^:]+?)(?:[ ,T]+{_CLOCK})?", re.ASCII)
_FULL_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)", re.ASCII)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d", re.ASCII)
_HOURS_IN_HALF_A_DAY = 12

# A number under each decimal mark. Its thousands may be grouped by the other mark, or by spaces.
_NUMBERS = {
    mark: re.compile(
        rf"(?P<sign>-?)(?P<whole>0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{other} \u00a0]\d{{3}})+|)"
        rf"(?:[{mark}](?P<fraction>\d+))?",
        re.ASCII,
    )
    for mark, other in ((".", ","), (",", "."))
}
# In these countries, 1,200 can only be twelve hundred.
_DECIMAL_POINT_COUNTRIES = ("AUS", "GBR", "IND", "IRL", "NZL", "USA")


def with_standard_cells(
    config: StoreConfig, source: int, cells: Mapping[str, str]
) -> dict[str, str]:
    """Return some values of one record, with dates and numbers written in the standard way."""
    standard = dict(cells)
    for name, column_type in _typed_columns(config, source).items():
        if name in cells:
            texts = pa.chunked_array([[cells[name]]], pa.string())
            standard[name] = _standard_texts(texts, column_type, config.country)[0].as_py()
    return standard


def with_standard_columns(
    config: StoreConfig, source: int, table: pa.Table, untyped: list[str]
) -> pa.Table:
    """Return a file's rows, with the dates and numbers of its `untyped` columns made standard."""
    for name, column_type in _typed_columns(config, source).items():
        if name in untyped:
            texts = _standard_texts(table[name], column_type, config.country)
            table = table.set_column(table.column_names.index(name), name, texts)
    return table


def _typed_columns(config: StoreConfig, source: int) -> dict[str, ColumnType]:
    """Return the types of the source's columns whose values may be rewritten."""
    layout = config.layouts[source]
    types = {}
    for name, column_type in config.source(source).types.items():
        # A tagged number is an ID, a phone or a postcode, in which every character may matter.
        if name not in layout.tagged_columns or Family.NUMBER not in column_type.families:
            types[name] = column_type
    types.pop(layout.id_column, None)
    return types


def _standard_texts(
    texts: pa.ChunkedArray, column_type: ColumnType, country: str
) -> pa.ChunkedArray:
    values = pc.unique(texts)
    odd_rows = np.flatnonzero(~column_type.looks_typed(values))
    odd_values = values.take(odd_rows)
    odd_texts = odd_values.to_pylist()
    if not any(odd_texts):
        return texts

    day_first = day_first_by_values(date_texts(pa.chunked_array([odd_values])).values)
    if day_first is None:
        day_first = day_first_in(country)
    families = column_type.families
    standard = [_standard_text(text, families, day_first, country) or text for text in odd_texts]

    # The look-up gives null for every cell that is not odd, and those keep their own text.
    replacements = pa.array(standard, pa.string()).take(pc.index_in(texts, odd_values))
    return pc.coalesce(replacements, texts)


def _standard_text(text: str, families: set[Family], day_first: bool, country: str) -> str:
    """Return a value of one of these families in its standard form, or "" if it is none."""
    text = text.strip().upper()
    standard = ""
    if Family.DATE in families:
        standard = _standard_date(text, day_first)
    if not standard and Family.NUMBER in families:
        standard = _standard_number(text, country)
    if not standard and Family.TIME in families:
        standard = _standard_time(_TIME.fullmatch(text))
    if not standard and Family.BOOLEAN in families and text in ("TRUE", "FALSE"):
        standard = text.lower()
    return standard


def _standard_date(text: str, day_first: bool) -> str:
    found = _DATE_AND_TIME.fullmatch(text)
    # A year of two digits could be in either century.
    if not found or not _FULL_YEAR.search(found["date"]):
        return ""

    day = iso_date(found["date"], day_first, today="")
    if not _ISO_DATE.fullmatch(day):
        return ""
    try:
        date.fromisoformat(day)
    except ValueError:
        return ""

    if not found["hour"]:
        return day
    clock = _standard_time(found)
    return f"{day} {clock}" if clock else ""


def _standard_time(found: re.Match[str] | None) -> str:
    if not found:
        return ""
    hour = int(found["hour"])
    if found["half"] == "AM" and hour == _HOURS_IN_HALF_A_DAY:
        hour = 0
    elif found["half"] == "PM" and hour < _HOURS_IN_HALF_A_DAY:
        hour += _HOURS_IN_HALF_A_DAY
    try:
        return time(hour, int(found["minute"]), int(found["second"] or 0)).isoformat()
    except ValueError:
        return ""


def _standard_number(text: str, country: str) -> str:
    readings = []
    for pattern in _NUMBERS.values():
        found = pattern.fullmatch(text)
        if found and (found["whole"] or found["fraction"]):
            number = found["sign"] + (re.sub(r"\D", "", found["whole"]) or "0")
            if found["fraction"]:
                number += f".{found['fraction']}"
            readings.append(number)

    # The reading with a decimal point comes first.
    if len(set(readings)) == 1 or (readings and country in _DECIMAL_POINT_COUNTRIES):
        return readings[0]
    return ""
