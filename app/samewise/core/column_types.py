"""The types that a column's cells had before they were read as text."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints

_TYPES_KEY = b"samewise:types"
_TEXT_ROWS_KEY = b"samewise:text_rows"
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?"


class Family(Enum):
    """Types whose values are written alike. Each member's value is the pattern of that text."""

    NUMBER = r"^-?(?:(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d{1,3})?|inf)$"
    DATE = rf"^\d{{4}}-\d\d-\d\d(?: {_CLOCK}(?:[+-]\d\d:\d\d)?)?$"
    TIME = rf"^{_CLOCK}$"
    BOOLEAN = r"^(?:true|false)$"

    def matches(self, texts: pa.Array | pa.ChunkedArray) -> Bools:
        """Return which of the texts are written like a value of this family."""
        return np.asarray(pc.match_substring_regex(texts, self.value))


def family_of(kind: pa.DataType) -> Family | None:
    """Return the family of an Arrow type, or None if its values are only ever kept as text."""
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind):
        return Family.NUMBER
    if pa.types.is_date(kind) or pa.types.is_timestamp(kind):
        return Family.DATE
    if pa.types.is_time(kind):
        return Family.TIME
    return Family.BOOLEAN if pa.types.is_boolean(kind) else None


@dataclass(frozen=True, eq=False)
class ColumnType:
    """The Arrow types of a column's cells, of which a spreadsheet's column can have several.

    A cell has one of the `types` if it is written like one, unless it is among the `text_rows`.
    Those are the cells that were text although they look like a number or a date.
    """

    types: frozenset[pa.DataType] = frozenset()
    text_rows: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    @property
    def families(self) -> set[Family]:
        """Return the families that the column's types belong to."""
        return {family for family in map(family_of, self.types) if family}

    def looks_typed(self, texts: pa.Array | pa.ChunkedArray) -> Bools:
        """Return which of the texts are written like a value of one of the column's types."""
        found = np.zeros(len(texts), bool)
        for family in self.families:
            found |= family.matches(texts)
        return found

    def text_among(self, wider: ColumnType, texts: pa.Array | pa.ChunkedArray) -> Bools:
        """Return which of this column's cells are text, but look typed in a `wider` column."""
        is_text = np.zeros(len(texts), bool)
        for family in wider.families - self.families:
            is_text |= family.matches(texts)
        is_text[self.text_rows] = True
        return is_text

    def take(self, rows: Ints) -> ColumnType:
        """Return the type of a column that is made of the given rows of this one."""
        return ColumnType(self.types, np.flatnonzero(np.isin(rows, self.text_rows)))

    def type_names(self) -> list[str]:
        """Return the types in a form that can be saved as JSON."""
        return sorted(map(str, self.types))

    @staticmethod
    def of_names(names: Iterable[str]) -> ColumnType:
        """Return the column type that `type_names` described."""
        return ColumnType(frozenset(map(_parse_type, names)))

    def text_field(self, name: str) -> pa.Field:
        """Return a text field whose metadata carries this type to the writers."""
        metadata = {
            _TYPES_KEY: json.dumps(self.type_names()),
            _TEXT_ROWS_KEY: self.text_rows.astype(np.int64).tobytes(),
        }
        return pa.field(name, pa.string(), metadata=metadata)

    @staticmethod
    def of_field(column: pa.Field) -> ColumnType:
        """Return the type that `text_field` put in a field, or else the field's own type."""
        metadata = column.metadata or {}
        if _TYPES_KEY in metadata:
            types = ColumnType.of_names(json.loads(metadata[_TYPES_KEY])).types
            return ColumnType(types, np.frombuffer(metadata[_TEXT_ROWS_KEY], np.int64))

        kind = column.type.value_type if pa.types.is_dictionary(column.type) else column.type
        return ColumnType(frozenset([kind])) if family_of(kind) else ColumnType()


def _parse_type(name: str) -> pa.DataType:
    """Return the Arrow type that prints as `name`. Arrow has no alias for those with parameters."""
    if decimal := re.fullmatch(r"(decimal\d+)\((\d+), (-?\d+)\)", name):
        return getattr(pa, decimal[1])(int(decimal[2]), int(decimal[3]))
    if zoned := re.fullmatch(r"timestamp\[(\w+), tz=(.+)\]", name):
        return pa.timestamp(zoned[1], zoned[2])
    return pa.type_for_alias(name)
