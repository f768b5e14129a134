"""Guesses a source's tags, country and kind of record, from its headers and some of its values."""

from samewise.core.tags import RecordKind
from samewise.io.detect.tags.country import guess_country
from samewise.io.detect.tags.guessing import (
    ColumnGuess,
    Confidence,
    guess_columns,
    guess_tags,
)
from samewise.io.detect.tags.ids import IdProblems, id_problems
from samewise.io.detect.tags.kinds import record_kind

__all__ = [
    "ColumnGuess",
    "Confidence",
    "IdProblems",
    "RecordKind",
    "guess_columns",
    "guess_country",
    "guess_tags",
    "id_problems",
    "record_kind",
]
