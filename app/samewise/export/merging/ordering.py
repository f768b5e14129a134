"""Scores for the rules that prefer the lowest ID, or the greatest number in a column."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.export.lining_up import Field, Layout
from samewise.export.merging.amounts import decimal_mark, read_amount
from samewise.standardise.texts import to_bools


def lowest_id_scores(ids: pa.ChunkedArray) -> Ints:
    """Return a score that is higher for a lower ID, and lowest for a blank.

    A shorter ID is the lower, so that 9 comes before 10, and C9 before C10.
    """
    ids = pc.utf8_trim_whitespace(ids)
    keys = pa.table({"blank": pc.equal(ids, ""), "length": pc.utf8_length(ids), "text": ids})
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names]).to_numpy()
    scores = np.empty(len(order), np.int64)
    scores[order] = -np.arange(len(order))
    return scores


def amount_scores(cells: pa.StringArray, sources: Ints, marks: list[str]) -> Ints:
    """Return a score from 1 that is higher for a greater amount, or 0 for a cell that is none.

    `sources` has the index of each cell's source, and `marks` has each source's decimal mark.
    """
    numbers = np.full(len(cells), np.nan)
    for index, mark in enumerate(marks):
        places = np.flatnonzero(sources == index)
        texts = TextColumn.encode(cells.take(places))
        amounts = [read_amount(text, mark) for text in texts.values.to_pylist()]
        values = np.array([float(amount.number) if amount else np.nan for amount in amounts])
        numbers[places] = values[texts.codes]

    is_number = ~np.isnan(numbers)
    scores = np.zeros(len(cells), np.int64)
    scores[is_number] = np.unique(numbers[is_number], return_inverse=True)[1] + 1
    return scores


def unreadable_amounts(cells: pa.StringArray, scores: Ints) -> Ints:
    """Return the places of the cells that hold something, but no amount."""
    is_filled = to_bools(pc.not_equal(pc.utf8_trim_whitespace(cells), ""))
    return np.flatnonzero(is_filled & (scores == 0))


def decimal_marks(layout: Layout, field: Field) -> list[str]:
    """Return each source's decimal mark for the field. Cells that were numbers have a point."""
    marks = []
    for source in layout.records.sources:
        name = field.columns.get(source.name)
        if name is None or name in source.types:
            marks.append(".")
        else:
            marks.append(decimal_mark(source.table[name]))
    return marks
