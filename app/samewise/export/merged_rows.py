"""The rows that a merge writes, and where each of their values came from."""

from __future__ import annotations

from dataclasses import dataclass, field

import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.export.tables import replaced

# The origin of a value is the row that it came from, or else one of these.
COMBINED = -1
OVERRIDDEN = -2
OPTED_OUT = -3


@dataclass(eq=False)
class MergedRows:
    """A table with one lined-up row for each of the `kept` rows, which are in ascending order.

    It starts with the kept rows' own values, and remembers the origin of each one that is replaced.
    """

    kept: Ints
    table: pa.Table
    notes: list[str] = field(default_factory=list)
    _changes: dict[str, list[tuple[Ints, Ints | int]]] = field(default_factory=dict)

    def put(self, column: str, places: Ints, values: pa.StringArray, origins: Ints | int) -> None:
        """Replace a column's values at some places in the table."""
        self.table = replaced(self.table, column, places, values)
        self._changes.setdefault(column, []).append((places, origins))

    def origins(self, column: str) -> Ints:
        """Return the row that each value came from, or COMBINED, OVERRIDDEN or OPTED_OUT."""
        origins = self.kept.copy()
        for places, changed in self._changes.get(column, []):
            origins[places] = changed
        return origins
