"""The sample of a source's values that guesses are made from."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.headers import plain_letters
from samewise.core.records import Source, take_rows

# Some values of each column, by the column's name.
Samples: TypeAlias = dict[str, list[str]]

SAMPLE_ROWS = 200
_LONGEST_VALUE = 400
# These are what programs write for a missing value.
_NULLS = frozenset(["NA", "N/A", "n/a", "NULL", "null", "None", "NaN", "nan", "\\N", "-"])


def sample_rows(source: Source) -> pa.Table:
    """Return some rows that are spread evenly through the table."""
    rows = np.linspace(0, len(source) - 1, min(len(source), SAMPLE_ROWS)).astype(np.intp)
    return take_rows(source.table, rows)


def sample_values(source: Source) -> Samples:
    """Return the values that are not blank in the sampled rows."""
    return _without_blanks(_cells(sample_rows(source)))


class Sample:
    """Some rows of a source, from which its columns and the ways they relate are judged."""

    def __init__(self, source: Source) -> None:
        self.table = sample_rows(source)
        self.columns: list[str] = self.table.column_names
        self.cells = _cells(self.table)
        """Each column's cells, row by row."""
        self.values = _without_blanks(self.cells)

    def fill(self, column: str) -> float:
        """Return the share of the rows that have a value in a column."""
        return len(self.values[column]) / max(len(self.table), 1)

    def variety(self, column: str) -> float:
        """Return the share of a column's values that are distinct, or 1 if it has none."""
        values = self.values[column]
        return len(set(values)) / len(values) if values else 1

    def joined(self, columns: Sequence[str]) -> list[str]:
        """Return each row's cells in some columns as one text, which is "" if all are blank."""
        rows = zip(*(self.cells[column] for column in columns), strict=True)
        return [" ".join(filter(None, row)) for row in rows]

    def pairs(self, first: str, second: str) -> list[tuple[str, str]]:
        """Return the cells of two columns, in plain letters, for the rows that have both."""
        rows = zip(self.cells[first], self.cells[second], strict=True)
        return [(plain_letters(a), plain_letters(b)) for a, b in rows if a and b]

    def containment(self, part: str, whole: str) -> float:
        """Return how often one column's cell is inside another's, in the rows that have both."""
        pairs = self.pairs(part, whole)
        return sum(piece in text for piece, text in pairs) / len(pairs) if pairs else 0

    def beside(self, column: str, step: int) -> str | None:
        """Return the nearest column with values to the right (step 1) or the left (step -1)."""
        index = self.columns.index(column) + step
        while 0 <= index < len(self.columns):
            if self.values[self.columns[index]]:
                return self.columns[index]
            index += step
        return None


def _cells(table: pa.Table) -> Samples:
    columns = table.to_pydict().items()
    return {name: list(map(_cleaned, cells)) for name, cells in columns}


def _cleaned(cell: str) -> str:
    text = cell[:_LONGEST_VALUE].strip()
    return "" if text in _NULLS else text


def _without_blanks(cells: Samples) -> Samples:
    return {column: list(filter(None, texts)) for column, texts in cells.items()}
