"""A column of text as the XML of spreadsheet cells, each in the type that it had in the input."""

from __future__ import annotations

from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools
from samewise.sources.column_types import ColumnType, Family
from samewise.sources.typed_values import DOUBLE_DIGITS, fits_a_double, parse_times, significant_digits


class Style(IntEnum):
    """The styles of a workbook, in the order in which it lists them."""

    PLAIN = 0
    HEADER = 1
    LONG_INTEGER = 2
    DATE = 3
    DATE_AND_TIME = 4
    TIME = 5


_MILLISECONDS_A_DAY = 86_400_000
_SERIAL_OF_1970 = 25_569
# Excel counts a 29 February 1900, so the days before it are numbered one lower.
_SERIAL_OF_MARCH_1900 = 61
_LONGEST_IN_GENERAL_FORMAT = 11
_WHOLE_MILLISECONDS = r"(?:\.\d{1,3}0*)?$"
_EXCEL_DATE = rf"^(?:19|[2-9]\d)\d\d-\d\d-\d\d(?: [\d:]{{8}}{_WHOLE_MILLISECONDS}|$)"
_EXCEL_TIME = rf"^[\d:]{{8}}{_WHOLE_MILLISECONDS}"
_XML_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_UNFIT_FOR_XML = [*map(chr, range(9)), *map(chr, range(11, 32)), "\ufffe", "\uffff"]
_NEEDS_ESCAPING = r"[&<>\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}]|_x"


def cells_xml(texts: pa.StringArray, column_type: ColumnType, references: pa.StringArray) -> pa.StringArray:
    """Return the XML of each cell, or "" for a blank. What Excel cannot hold exactly stays text."""
    contents = text_contents(texts)
    for family in column_type.families:
        typed = np.array(family.matches(texts))
        typed[column_type.text_rows] = False
        typed[typed] = _fits_excel(texts.filter(typed), family, column_type)
        contents = pc.replace_with_mask(contents, typed, _typed_contents(texts.filter(typed), family))
    return pc.if_else(pc.equal(texts, ""), "", _joined('<c r="', references, '"', contents, "</c>"))


def text_contents(texts: pa.StringArray) -> pa.StringArray:
    """Return what follows the reference in the XML of text cells, which are never formulas."""
    needy = pc.match_substring_regex(texts, _NEEDS_ESCAPING)
    if needy.true_count:
        texts = pc.replace_with_mask(texts, needy, _escaped(texts.filter(needy)))
    return _joined(' t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is>")


def _escaped(texts: pa.StringArray) -> pa.StringArray:
    """Escape for XML, and in Excel's own form _x000D_ the characters that XML cannot hold."""
    texts = pc.replace_substring_regex(texts, r"_(x[0-9A-Fa-f]{4})", r"_x005F_\1")
    for character, entity in _XML_ENTITIES.items():
        texts = pc.replace_substring(texts, character, entity)
    present = "".join(texts.filter(pc.invert(pc.utf8_is_printable(texts))).to_pylist())
    for character in _UNFIT_FOR_XML:
        if character in present:
            texts = pc.replace_substring(texts, character, f"_x{ord(character):04X}_")
    return texts


def _fits_excel(texts: pa.StringArray, family: Family, column_type: ColumnType) -> Bools:
    """Return which of the values of one family a cell of that type can hold unchanged."""
    if family is Family.NUMBER:
        return _is_excel_number(texts, column_type)
    if family is Family.TIME:
        return np.asarray(pc.match_substring_regex(texts, _EXCEL_TIME))
    if family is Family.DATE:
        # strptime would take 30 February for 2 March, so the day is printed again and compared.
        days = pc.utf8_slice_codeunits(texts, 0, len("1900-01-01"))
        parsed = pc.strptime(days, "%Y-%m-%d", "s", error_is_null=True)
        is_real = pc.equal(parsed.cast(pa.date32()).cast(pa.string()), days).fill_null(False)
        return np.asarray(pc.and_(is_real, pc.match_substring_regex(texts, _EXCEL_DATE)))
    return np.ones(len(texts), bool)


def _is_excel_number(texts: pa.StringArray, column_type: ColumnType) -> Bools:
    finite = np.asarray(pc.is_finite(texts.cast(pa.float64())))
    if any(map(pa.types.is_floating, column_type.types)) and not any(map(pa.types.is_decimal, column_type.types)):
        return finite & fits_a_double(texts)

    fits = np.array(pc.less_equal(pc.binary_length(texts), DOUBLE_DIGITS))
    long_numbers = texts.filter(~fits)
    few_digits = pc.less_equal(pc.binary_length(significant_digits(long_numbers)), DOUBLE_DIGITS)
    fits[~fits] = np.asarray(pc.and_(few_digits, pc.less(pc.abs(long_numbers.cast(pa.float64())), 10.0**DOUBLE_DIGITS)))
    return finite & fits


def _typed_contents(texts: pa.StringArray, family: Family) -> pa.StringArray:
    if family is Family.BOOLEAN:
        return pc.if_else(pc.equal(texts, "true"), ' t="b"><v>1</v>', ' t="b"><v>0</v>')
    if family is Family.NUMBER:
        # In the General format, a phone number would be shown as 4.477E+11.
        is_long = pc.and_(pc.greater(pc.binary_length(texts), _LONGEST_IN_GENERAL_FORMAT), pc.ascii_is_decimal(texts))
        return _joined(pc.if_else(is_long, _value_start(Style.LONG_INTEGER), "><v>"), texts, "</v>")
    if family is Family.TIME:
        milliseconds = parse_times(texts).cast(pa.time32("ms")).cast(pa.int32()).to_numpy()
        return _joined(_value_start(Style.TIME), pa.array(milliseconds / _MILLISECONDS_A_DAY).cast(pa.string()), "</v>")

    trimmed = pc.utf8_slice_codeunits(texts, 0, len("1900-01-01 00:00:00.000"))
    milliseconds = trimmed.cast(pa.timestamp("ms")).cast(pa.int64()).to_numpy()
    serials = milliseconds / _MILLISECONDS_A_DAY + _SERIAL_OF_1970
    serials[serials < _SERIAL_OF_MARCH_1900] -= 1
    starts = pc.if_else(pc.match_substring(texts, " "), _value_start(Style.DATE_AND_TIME), _value_start(Style.DATE))
    return _joined(starts, pa.array(serials).cast(pa.string()), "</v>")


def _value_start(style: Style) -> str:
    return f' s="{style.value}"><v>'


def _joined(*parts: str | pa.Array) -> pa.StringArray:
    return pc.binary_join_element_wise(*parts, "")
