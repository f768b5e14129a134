"""A guess in progress, which each step of guessing reads and improves."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from samewise.core.headers import Meaning, Part, read_header
from samewise.core.records import Source
from samewise.core.tags import NAME_TAGS, Tag
from samewise.io.detect.tags.parties import may_be_anothers
from samewise.io.detect.tags.samples import Sample


class Draft:
    """What is so far believed of each column of a source."""

    def __init__(self, source: Source) -> None:
        self.sample = Sample(source)
        self.headers = {column: read_header(column) for column in self.sample.columns}
        """What each header says, whether or not the values bear it out."""
        self.doubts: dict[str, str] = {}
        """Why the guess for a column may be wrong, as a sentence."""
        self.left_out: dict[str, str] = {}
        """Why a column that was recognised is not to be matched, as a sentence."""
        self._meanings: dict[str, Meaning] = {}

    @property
    def meanings(self) -> dict[str, Meaning]:
        """The meaning of each column that is to be tagged, in the columns' order."""
        found = self._meanings
        return {column: found[column] for column in self.sample.columns if column in found}

    def tag_of(self, column: str | None) -> Tag | None:
        """Return a column's tag so far, if there is such a column and it has one."""
        meaning = self._meanings.get(column or "")
        return meaning.tag if meaning else None

    def with_tags(self, tags: Collection[Tag]) -> list[str]:
        """Return the columns that have any of these tags."""
        return [column for column, meaning in self.meanings.items() if meaning.tag in tags]

    def with_parts(self, *parts: Part) -> list[str]:
        """Return the columns that hold any of these parts."""
        return [column for column, meaning in self.meanings.items() if meaning.part in parts]

    def own_names(self) -> list[str]:
        """Return the columns of people's names, less those that may well be someone else's."""
        columns = self.with_tags(NAME_TAGS - {Tag.TITLE})
        return [column for column in columns if not may_be_anothers(self._meanings[column].owner)]

    def assign(self, column: str, meaning: Meaning, doubt: str = "") -> None:
        """Give a column a meaning, with any reason to doubt it."""
        self._meanings[column] = meaning
        if doubt:
            self.doubts[column] = doubt

    def change_part(self, column: str, part: Part) -> None:
        """Say that a column holds another part, of the same owner."""
        self._meanings[column] = replace(self._meanings[column], part=part)

    def leave_out(self, column: str, reason: str) -> None:
        """Take away a column's meaning, so that it is not matched."""
        self._meanings.pop(column, None)
        self.doubts.pop(column, None)
        self.left_out[column] = reason

    def forget(self, column: str) -> None:
        """Take away a column's meaning, so that a later step may give it another."""
        del self._meanings[column]
