"""Settings by which records match only if they are equal in some chosen columns.

Only those columns are tagged. Equal records are then copies of each other, which the engine groups
by hashing, so that no pairs are compared however many records share a value.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

from samewise.approaches.rules.judge import RuleJudge
from samewise.core.errors import SamewiseError
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.ruleset import Ruleset, parse_rules
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

EVERY_COLUMN = "*"
"""As the only column, this stands for all but the unique ID."""
_KEY = Key("The chosen columns", (KeyPart(Element.HASH),))


@dataclass(frozen=True)
class ExactDuplicates(Settings):
    """Matches records that are equal in every one of the `columns`, and not blank in all.

    Capitals, accents and extra spaces do not count.
    """

    kind = "exact"
    name = "Exact duplicates"
    gives_scores = False
    reads_tags = False

    columns: tuple[str, ...] = (EVERY_COLUMN,)

    @staticmethod
    def from_json(saved: dict[str, Any]) -> ExactDuplicates:
        """Read back what `to_json` gave."""
        columns = saved.get("columns", [EVERY_COLUMN])
        if not (columns and isinstance(columns, list)):
            raise SamewiseError('Exact duplicates need a list of "columns", such as ["Email"].')
        return ExactDuplicates(tuple(map(str, columns)))

    def to_json(self) -> dict[str, Any]:
        """Return the kind and the columns."""
        return {"kind": self.kind, "columns": list(self.columns)}

    def judge(self, supplied: Supplied) -> RuleJudge:
        """Return a judge that compares the hash of all the tagged columns."""
        return RuleJudge((_KEY,), _rules().bind(supplied))

    def tagging(self, records: Records) -> Records:
        """Return the records with no tags but their IDs and the chosen columns."""
        columns = self.columns_of(records)
        if not columns:
            raise SamewiseError("There is no column to compare, other than the ID.")
        sources = tuple(_tagged(source, columns) for source in records.sources)
        if [source.tags for source in sources] == [source.tags for source in records.sources]:
            return records
        return Records(sources)

    def columns_of(self, records: Records) -> tuple[str, ...]:
        """Return the names of the columns to compare in these records."""
        if self.columns != (EVERY_COLUMN,):
            return tuple(dict.fromkeys(self.columns))
        first = records.sources[0]
        return tuple(name for name in first.table.column_names if name != first.id_column)


def _tagged(source: Source, columns: tuple[str, ...]) -> Source:
    tags = [TaggedColumn(column, Tag.GENERIC_STRING, column) for column in columns]
    if source.id_column:
        tags.append(TaggedColumn(source.id_column, Tag.UNIQUE_ID))
    return source.tagged(tags)


@cache
def _rules() -> Ruleset:
    return parse_rules("Match.L0 = {Hash.[ExactMatch]}")
