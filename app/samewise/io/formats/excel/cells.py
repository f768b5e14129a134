"""A column of text as spreadsheet cells, each in the type that it had in the input."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.core.column_types import ColumnType, Family
from samewise.io.typed_values import DOUBLE_DIGITS, fits_a_double, significant_digits

DATE_FORMAT = "yyyy-mm-dd"
TIME_FORMAT = "hh:mm:ss"
DATE_AND_TIME_FORMAT = f"{DATE_FORMAT} {TIME_FORMAT}"

_MILLISECONDS_A_DAY = 86_400_000
_SERIAL_OF_1970 = 25_569
# Excel counts a 29 February 1900, so the days before it are numbered one lower.
_SERIAL_OF_MARCH_1900 = 61
_LONGEST_IN_GENERAL_FORMAT = 11
# Excel holds a time of day as a moment of the day before its calendar starts.
_DAY_ZERO = "1899-12-31"
_WHOLE_MILLISECONDS = r"(?:\.\d{1,3}0*)?$"
_EXCEL_DATE = rf"^(?:19|[2-9]\d)\d\d-\d\d-\d\d(?: [\d:]{{8}}{_WHOLE_MILLISECONDS}|$)"
_EXCEL_TIME = rf"^[\d:]{{8}}{_WHOLE_MILLISECONDS}"


@dataclass(frozen=True)
class CellColumn:
    """A column's texts, and for each family that occurs in it, which cells get that type."""

    texts: pa.StringArray
    typed: dict[Family, Bools]

    @staticmethod
    def of(texts: pa.StringArray, column_type: ColumnType) -> CellColumn:
        """Return the cells of a column. What Excel cannot hold exactly stays text."""
        typed = {}
        for family in column_type.families:
            chosen = np.array(family.matches(texts))
            chosen[column_type.text_rows] = False
            chosen[chosen] = _fits_excel(texts.filter(chosen), family, column_type)
            if chosen.any():
                typed[family] = chosen
        column = CellColumn(texts, typed)
        if column.needs_several_formats:
            # Its dates and times go to the library as such, and would lose fractions of a second.
            for family in typed.keys() & {Family.DATE, Family.TIME}:
                typed[family] &= ~np.asarray(pc.match_substring(texts, "."))
        return column

    @property
    def needs_several_formats(self) -> bool:
        """Return whether the column holds more than one of numbers, dates and times."""
        return len(self.typed.keys() - {Family.BOOLEAN}) > 1

    @property
    def has_dates_with_times(self) -> bool:
        """Return whether any date has a time of day."""
        if Family.DATE not in self.typed:
            return False
        return pc.match_substring(self._texts_of(Family.DATE), " ").true_count > 0

    def number_format(self) -> str | None:
        """Return the display format that suits the whole column, or None if it is to have none."""
        if self.needs_several_formats:
            return None
        if Family.DATE in self.typed:
            return DATE_AND_TIME_FORMAT if self.has_dates_with_times else DATE_FORMAT
        if Family.TIME in self.typed:
            return TIME_FORMAT
        if Family.NUMBER in self.typed:
            # In the General format, a phone number would be shown as 4.477E+11.
            numbers = self._texts_of(Family.NUMBER)
            is_long = pc.max(pc.binary_length(numbers)).as_py() > _LONGEST_IN_GENERAL_FORMAT
            if is_long and not pc.match_substring_regex(numbers, "[.eE]").true_count:
                return "0"
        return None

    def values(self, start: int, stop: int) -> list[object]:
        """Return the Python values of a range of the cells."""
        texts = self.texts[start:stop]
        values = texts.to_numpy(zero_copy_only=False)
        for family, chosen in self.typed.items():
            here = chosen[start:stop]
            parsed = _parse(texts.filter(here), family)
            if pa.types.is_timestamp(parsed.type) and not self.needs_several_formats:
                parsed = _serial_numbers(parsed)
            values[here] = parsed.to_numpy(zero_copy_only=False).astype(object)
        return values.tolist()

    def _texts_of(self, family: Family) -> pa.StringArray:
        return self.texts.filter(self.typed[family])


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
    had_floats = any(map(pa.types.is_floating, column_type.types))
    had_decimals = any(map(pa.types.is_decimal, column_type.types))
    if had_floats and not had_decimals:
        return finite & fits_a_double(texts)

    fits = np.array(pc.less_equal(pc.binary_length(texts), DOUBLE_DIGITS))
    long_numbers = texts.filter(~fits)
    few_digits = pc.less_equal(pc.binary_length(significant_digits(long_numbers)), DOUBLE_DIGITS)
    is_small = pc.less(pc.abs(long_numbers.cast(pa.float64())), 10.0**DOUBLE_DIGITS)
    fits[~fits] = np.asarray(pc.and_(few_digits, is_small))
    return finite & fits


def _parse(texts: pa.StringArray, family: Family) -> pa.Array:
    """Return booleans, doubles or timestamps. After a plain date, the library would drop times."""
    if family is Family.BOOLEAN:
        return pc.equal(texts, "true")
    if family is Family.NUMBER:
        return texts.cast(pa.float64())
    if family is Family.TIME:
        texts = pc.binary_join_element_wise(_DAY_ZERO, texts, " ")
    to_milliseconds = pc.utf8_slice_codeunits(texts, 0, len("1900-01-01 00:00:00.000"))
    return to_milliseconds.cast(pa.timestamp("ms"))


def _serial_numbers(moments: pa.TimestampArray) -> pa.DoubleArray:
    """Return the numbers by which Excel holds the moments: days, with the time as a fraction."""
    # The division comes last. A sum of fractions would be inexact, and show 09:30 as 09:29:59.
    milliseconds = moments.cast(pa.int64()).to_numpy() + _SERIAL_OF_1970 * _MILLISECONDS_A_DAY
    milliseconds[milliseconds < _SERIAL_OF_MARCH_1900 * _MILLISECONDS_A_DAY] -= _MILLISECONDS_A_DAY
    return pa.array(milliseconds / _MILLISECONDS_A_DAY)
