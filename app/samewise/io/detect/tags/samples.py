"""The sample of a source's values that guesses are made from."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.records import Source, take_rows

# Some values of each column, by the column's name.
Samples: TypeAlias = dict[str, list[str]]

SAMPLE_ROWS = 200
_LONGEST_VALUE = 400


def sample_rows(source: Source) -> pa.Table:
    """Return some rows that are spread evenly through the table."""
    rows = np.linspace(0, len(source) - 1, min(len(source), SAMPLE_ROWS)).astype(np.intp)
    return take_rows(source.table, rows)


def sample_values(source: Source) -> Samples:
    """Return the values that are not blank in the sampled rows."""
    samples = {}
    for column, cells in sample_rows(source).to_pydict().items():
        samples[column] = [cell[:_LONGEST_VALUE].strip() for cell in cells if cell.strip()]
    return samples
