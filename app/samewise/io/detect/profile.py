"""Counts what each column holds, and finds signs that a spreadsheet has damaged it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.progress import Progress
from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.io.cells import is_blank
from samewise.standardise.countries.country import Country
from samewise.standardise.countries.registry import find_country

_COMMON_VALUES = 10
_LONGEST_EXAMPLE = 60


class Damage(StrEnum):
    """A way in which values get damaged, in the words that a message uses for it."""

    LOST_ZEROS = "lost leading zeros"
    SCIENTIFIC = "scientific notation"
    MOJIBAKE = "garbled letters"
    ERROR_VALUE = "formula errors"


_ADVICE = {
    Damage.LOST_ZEROS: (
        "A spreadsheet seems to have dropped a leading zero. Export the column as text to keep it."
    ),
    Damage.SCIENTIFIC: (
        "A spreadsheet has rounded long numbers, and their digits are lost. "
        "Export the column as text."
    ),
    Damage.MOJIBAKE: (
        "The text was once opened in the wrong encoding. "
        "Choose another encoding, or export it as UTF-8."
    ),
    Damage.ERROR_VALUE: (
        "A spreadsheet saved an error in place of the value. Mend it there and export again."
    ),
}
# A UTF-8 letter that is read as Windows-1252 shows as a lead byte and then a continuation byte.
_CONTINUATION_BYTE = r"[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_PATTERN_OF_DAMAGE = {
    Damage.SCIENTIFIC: r"^\d(?:[.,]\d+)?[Ee]\+\d\d$",
    Damage.MOJIBAKE: rf"[ÂÃÄÅÐÑ]{_CONTINUATION_BYTE}|â€|\x{{fffd}}",
    Damage.ERROR_VALUE: r"^#(?:NAME\?|REF!|VALUE!|DIV/0!|NUM!|###+)$",
}
# What is left of a postcode that has lost its zeros, by the number of digits that it should have.
_SHORTENED_POSTCODE = {
    4: r"^[1-9]\d\d$",
    5: r"^(?:[1-9]\d{2,3}|[1-9]\d{7})$",
}


@dataclass(frozen=True)
class Notice:
    """One kind of damage in one column, with the number of rows that have it."""

    damage: Damage
    column: str
    rows: int
    example: str

    @property
    def message(self) -> str:
        """What to tell the user, with advice on mending the damage."""
        values = "1 value" if self.rows == 1 else f"{self.rows:,} values"
        finding = f'"{self.column}" has {values} with {self.damage}, such as {self.example}.'
        return f"{finding} {_ADVICE[self.damage]}"


@dataclass(frozen=True)
class ColumnProfile:
    """A summary of one column. Blank cells count in `rows` alone."""

    name: str
    rows: int
    filled: int
    distinct: int
    common: tuple[tuple[str, int], ...]
    """The commonest values, each with its count."""
    notices: tuple[Notice, ...]

    @property
    def fill(self) -> float:
        """The fraction of the rows that have a value."""
        return self.filled / self.rows if self.rows else 0


def profile_source(
    source: Source, country: str | None = None, progress: Progress | None = None
) -> list[ColumnProfile]:
    """Return a summary of each column. Lost zeros are looked for in postcodes and phones only."""
    tags = {tagged.column: tagged.tag for tagged in source.tags}
    known_country = find_country(country)

    def profile(name: str) -> ColumnProfile:
        column = TextColumn.encode(source.table[name])
        return _profile_column(name, column, tags.get(name), known_country)

    return (progress or Progress()).map(profile, source.table.column_names)


def _profile_column(
    name: str, column: TextColumn, tag: Tag | None, country: Country | None
) -> ColumnProfile:
    values = column.values
    counts = np.bincount(column.codes, minlength=len(values))
    counts[np.asarray(is_blank(values))] = 0
    commonest = np.argsort(-counts, kind="stable")[:_COMMON_VALUES]

    patterns = {Damage.LOST_ZEROS: _lost_zeros_pattern(values, counts, tag, country)}
    notices = []
    for damage, pattern in (patterns | _PATTERN_OF_DAMAGE).items():
        if pattern is None:
            continue
        is_damaged = _matching(values, pattern)
        if is_damaged.any():
            example = values[is_damaged.argmax()].as_py()[:_LONGEST_EXAMPLE]
            notices.append(Notice(damage, name, int(counts[is_damaged].sum()), example))

    return ColumnProfile(
        name=name,
        rows=len(column),
        filled=int(counts.sum()),
        distinct=int(np.count_nonzero(counts)),
        common=tuple(
            (values[code].as_py(), int(counts[code])) for code in commonest if counts[code]
        ),
        notices=tuple(notices),
    )


def _lost_zeros_pattern(
    values: pa.StringArray, counts: Ints, tag: Tag | None, country: Country | None
) -> str | None:
    """Return a regular expression for the column's values that have lost a zero, if any can."""
    if tag is Tag.PHONE and country:
        return country.phone_without_zero
    if tag is not Tag.POSTCODE:
        return None
    if country and country.postcode_digits:
        return _SHORTENED_POSTCODE.get(country.postcode_digits)

    with_five_digits = counts[_matching(values, r"^\d{5}(?:-\d{4})?$")].sum()
    with_four_digits = counts[_matching(values, r"^\d{4}(?:-\d{4})?$")].sum()
    return _SHORTENED_POSTCODE[5 if with_five_digits > with_four_digits else 4]


def _matching(values: pa.StringArray, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(values, pattern))
