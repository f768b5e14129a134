"""Postcodes, phones and dates, each in one form. A value that cannot be read stays as it is."""

from __future__ import annotations

import re
from datetime import date
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.columns import TextColumn
from samewise.standardise.countries.registry import day_first_in, find_country
from samewise.standardise.dates import date_texts, day_first_by_values, iso_date
from samewise.standardise.folding import fold_text
from samewise.standardise.phones import every_phone, standard_phones
from samewise.standardise.texts import rewrite, to_bools

_ONLY_A_NUMBER = r"^[\d\s().+/-]+$"
_WHOLE_NUMBER = r"^\+[1-9]\d{9,14}$"
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# In a column that is not of births, a year of two digits may be up to this far ahead.
_YEARS_AHEAD = 20


def tidy_postcodes(
    cells: pa.StringArray, parsed: TextColumn, countries: TextColumn
) -> pa.StringArray:
    """Return each cell as its parsed postcode, if that only changes case, spacing or a lost 0."""
    postcodes = parsed.decode()
    differs = to_bools(pc.not_equal(cells, postcodes)) & parsed.populated

    def respaced(odd_cells: pa.StringArray) -> pa.StringArray:
        candidates = postcodes.filter(differs)
        is_same = pc.equal(_bare_postcodes(odd_cells), _bare_postcodes(candidates))
        return pc.if_else(is_same, candidates, odd_cells)

    return _with_lost_zeros(rewrite(cells, differs, respaced), countries)


def _with_lost_zeros(postcodes: pa.StringArray, countries: TextColumn) -> pa.StringArray:
    """Put back the zero that a spreadsheet drops from the front of a postcode such as 02134."""
    is_number = to_bools(pc.ascii_is_decimal(postcodes))
    lengths = pc.binary_length(postcodes).to_numpy()
    for code in np.unique(countries.codes[is_number]):
        country = find_country(countries.values[code].as_py())
        if country and country.postcode_digits:
            digits = country.postcode_digits
            is_short = is_number & (countries.codes == code) & (lengths == digits - 1)
            postcodes = rewrite(
                postcodes, is_short, partial(pc.utf8_lpad, width=digits, padding="0")
            )
    return postcodes


def _bare_postcodes(texts: pa.StringArray) -> pa.StringArray:
    return pc.utf8_ltrim(pc.replace_substring_regex(pc.utf8_upper(texts), r"[\s.-]", ""), "0")


def tidy_phones(cells: pa.StringArray, countries: TextColumn) -> pa.StringArray:
    """Return the cells that hold one whole number, and nothing else, in the form of E.164."""
    first, *others = every_phone(cells)
    numbers = standard_phones(first, countries)
    is_plain = pc.and_(
        pc.match_substring_regex(cells, _ONLY_A_NUMBER),
        pc.match_substring_regex(numbers, _WHOLE_NUMBER),
    )
    if others:
        is_plain = pc.and_(is_plain, pc.equal(others[0], ""))
    return pc.if_else(is_plain, numbers, cells)


def is_day_first(whole_column: pa.ChunkedArray, country: str) -> bool:
    """Return whether a column puts the day first, going by its values or else by the country."""
    shown = day_first_by_values(date_texts(whole_column).values)
    return day_first_in(country) if shown is None else shown


def tidy_dates(cells: pa.StringArray, *, day_first: bool, are_births: bool) -> pa.StringArray:
    """Return the cells that hold a whole, real date with no time of day as YYYY-MM-DD."""
    today = date.today()
    latest = today.isoformat() if are_births else f"{today.year + _YEARS_AHEAD}-12-31"

    def tidy(cell: str) -> str:
        # Only among births is a bare number surely a spreadsheet's count of days.
        if ":" in cell or (cell.isdigit() and len(cell) != len("YYYYMMDD") and not are_births):
            return cell
        iso = iso_date(fold_text(cell), day_first, latest)
        return iso if _is_real_date(iso) else cell

    return TextColumn.encode(cells).map_each(tidy).decode()


def _is_real_date(text: str) -> bool:
    if not _ISO_DATE.fullmatch(text):
        return False
    try:
        date.fromisoformat(text)
    except ValueError:
        return False
    return True
