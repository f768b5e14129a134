"""What each column holds, and signs that a spreadsheet has damaged it."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints
from samewise.columns import TextColumn
from samewise.progress import Progress
from samewise.sources.cells import is_blank
from samewise.sources.records import Source
from samewise.tags import Tag

_COMMON_VALUES = 10


class Damage(StrEnum):
    LOST_ZEROS = "lost leading zeros"
    SCIENTIFIC = "scientific notation"
    MOJIBAKE = "garbled letters"
    ERROR_VALUE = "formula errors"


_ADVICE = {
    Damage.LOST_ZEROS: "A spreadsheet seems to have dropped a leading zero. Export the column as text to keep it.",
    Damage.SCIENTIFIC: "A spreadsheet has rounded long numbers, and their digits are lost. Export the column as text.",
    Damage.MOJIBAKE: "The text was once opened in the wrong encoding. Choose another encoding, or export it as UTF-8.",
    Damage.ERROR_VALUE: "A spreadsheet saved an error in place of the value. Mend it there and export again.",
}
# A UTF-8 letter read as Windows-1252: a lead byte and then a continuation byte.
_CONTINUATION = r"[\x{80}-\x{bf}€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_SIGNS = {
    Damage.SCIENTIFIC: r"^\d(?:[.,]\d+)?[Ee]\+\d\d$",
    Damage.MOJIBAKE: rf"[ÂÃÄÅÐÑ]{_CONTINUATION}|â€|\x{{fffd}}",
    Damage.ERROR_VALUE: r"^#(?:NAME\?|REF!|VALUE!|DIV/0!|NUM!|###+)$",
}


@dataclass(frozen=True)
class Notice:
    damage: Damage
    column: str
    rows: int
    example: str

    @property
    def message(self) -> str:
        values = "1 value" if self.rows == 1 else f"{self.rows:,} values"
        return f'"{self.column}" has {values} with {self.damage}, such as {self.example}. {_ADVICE[self.damage]}'


@dataclass(frozen=True)
class ColumnProfile:
    """Blanks are not counted in `filled`, `distinct` or `common`, which holds values with their counts."""

    name: str
    rows: int
    filled: int
    distinct: int
    common: tuple[tuple[str, int], ...]
    notices: tuple[Notice, ...]

    @property
    def fill(self) -> float:
        return self.filled / self.rows if self.rows else 0


def profile_source(source: Source, country: str | None = None, progress: Progress | None = None) -> list[ColumnProfile]:
    """Lost zeros are looked for in the columns tagged as postcodes and phones."""
    tags = {tagged.column: tagged.tag for tagged in source.tags}

    def profile(name: str) -> ColumnProfile:
        return _profile(name, TextColumn.encode(source.table[name]), tags.get(name), country)

    return (progress or Progress()).map(profile, source.table.column_names)


def _profile(name: str, column: TextColumn, tag: Tag | None, country: str | None) -> ColumnProfile:
    values = column.values
    counts = np.bincount(column.codes, minlength=len(values))
    counts[np.asarray(is_blank(values))] = 0
    commonest = np.argsort(-counts, kind="stable")[:_COMMON_VALUES]
    damaged = {Damage.LOST_ZEROS: _lost_zeros(values, counts, tag, country)}
    damaged |= {damage: _matching(values, sign) for damage, sign in _SIGNS.items()}
    notices = (
        Notice(damage, name, int(counts[marks].sum()), values[marks.argmax()].as_py()[:60])
        for damage, marks in damaged.items()
        if marks.any()
    )
    common = tuple((values[code].as_py(), int(counts[code])) for code in commonest if counts[code])
    return ColumnProfile(name, len(column), int(counts.sum()), int(np.count_nonzero(counts)), common, tuple(notices))


def _matching(values: pa.StringArray, pattern: str) -> Bools:
    return np.asarray(pc.match_substring_regex(values, pattern))


def _lost_zeros(values: pa.StringArray, counts: Ints, tag: Tag | None, country: str | None) -> Bools:
    if tag is Tag.POSTCODE:
        five, four = (counts[_matching(values, rf"^\d{{{digits}}}(?:-\d{{4}})?$")].sum() for digits in (5, 4))
        has_five = country == "USA" or (country != "AUS" and five > four)
        return _matching(values, r"^(?:[1-9]\d{2,3}|[1-9]\d{7})$" if has_five else r"^[1-9]\d\d$")
    if tag is Tag.PHONE and country in ("GBR", "AUS"):
        return _matching(values, r"^[12378]\d{9}$" if country == "GBR" else r"^[23478]\d{8}$")
    return np.zeros(len(values), bool)
