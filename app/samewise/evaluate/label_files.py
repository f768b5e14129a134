"""Reading labels from a file of clusters or of pairs, which names records by their unique IDs."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, distinct
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.evaluate.labels import Labels
from samewise.io.files import read_file
from samewise.matching.clustering.procedure import Decisions

NO_ROW = -1
_AMBIGUOUS = -2
_SAME_WORDS = ("1", "1.0", "true", "yes", "y", "same", "match", "duplicate")
_DIFFERENT_WORDS = ("0", "0.0", "false", "no", "n", "different", "distinct", "non-match")
_UNSURE_WORDS = ("", "unsure", "skip", "?")
# The headers of a pair's two IDs differ only by such a mark: "id_l" and "id_r", "id1" and "id2".
_SIDE_MARK = re.compile(r"left|right|first|second|[12]|(?<![a-z])[ablr](?![a-z])|(?<=id)[ablr]$")
_ADVICE = (
    "A file of clusters has a column of unique IDs and one of cluster names. A file of pairs has "
    'the columns "left_id" and "right_id", and may have a third that says yes or no.'
)


class LabelFile(NamedTuple):
    """The labels that a file holds, and a warning if some of its rows could not be used."""

    labels: Labels
    warning: str


def read_label_file(path: Path, records: Records) -> LabelFile:
    """Read a file of clusters or of pairs, in any format that records can be read from."""
    table = read_file(path).table
    if table.num_columns < 2:
        raise SamewiseError(f"{path.name} has only one column. {_ADVICE}")
    columns = {name: pc.utf8_trim_whitespace(table[name]) for name in table.column_names}

    pair_names = _pair_columns(columns, records)
    if pair_names:
        labels, is_used = _read_pairs(columns, pair_names, records, path)
    else:
        labels, is_used = _read_clusters(columns, records)

    if not is_used.any():
        raise SamewiseError(
            f"No row of {path.name} names one of the records by its unique ID. {_ADVICE}"
        )
    warning = ""
    if not is_used.all():
        unused = counted(int((~is_used).sum()), "row")
        warning = f"Left out {unused} of {path.name}, for an ID that is not that of one record."
    return LabelFile(labels, warning)


def rows_of(ids: pa.Array | pa.ChunkedArray, records: Records) -> Ints:
    """Return the row of each ID, or NO_ROW unless just one has it. SOURCE:ID names a source."""
    rows = np.full(len(ids), NO_ROW, np.int64)
    for source, start in zip(records.sources, records.starts.tolist(), strict=False):
        known = pc.utf8_trim_whitespace(source.unique_ids()).combine_chunks()
        bare_ids = pc.replace_substring_regex(ids, f"^{re.escape(source.name)}:", "")
        places = pc.index_in(bare_ids, value_set=known).fill_null(NO_ROW).to_numpy()
        found = np.flatnonzero(places != NO_ROW)

        codes = TextColumn.encode(known).codes
        found_codes = codes[places[found]]
        is_shared = (np.bincount(codes)[found_codes] > 1) | (found_codes == 0)
        is_ambiguous = is_shared | (rows[found] != NO_ROW)
        rows[found] = np.where(is_ambiguous, _AMBIGUOUS, places[found] + start)
    return np.maximum(rows, NO_ROW)


def _pair_columns(columns: dict[str, pa.ChunkedArray], records: Records) -> tuple[str, str] | None:
    """Return the names of the two columns of IDs, or None if the file is one of clusters."""
    # A file of the records themselves may well have "Address 1" and "Address 2".
    if any(source.id_column in columns for source in records.sources) and len(columns) > 3:
        return None
    name_by_stem: dict[str, str] = {}
    for name in columns:
        stem = _SIDE_MARK.sub("", name.casefold())
        if stem in name_by_stem and (rows_of(columns[name], records) != NO_ROW).any():
            return name_by_stem[stem], name
        name_by_stem.setdefault(stem, name)

    # A file of clusters names each record once.
    first, second, *_ = columns
    rows = rows_of(columns[first], records)
    rows = rows[rows != NO_ROW]
    repeats_records = len(distinct(rows)) < len(rows)
    if repeats_records and (rows_of(columns[second], records) != NO_ROW).all():
        return first, second
    return None


def _read_pairs(
    columns: dict[str, pa.ChunkedArray], names: tuple[str, str], records: Records, path: Path
) -> tuple[Labels, Bools]:
    """Return the labels, and which rows name two records. With no answers, all are the same."""
    pairs = np.stack([rows_of(columns[name], records) for name in names], axis=1)
    is_used = (pairs != NO_ROW).all(axis=1)
    others = [pc.utf8_lower(values) for name, values in columns.items() if name not in names]
    if not others:
        return Labels.of_pairs(len(records), Decisions(same=pairs[is_used])), is_used

    for answers in others:
        same = _is_one_of(answers, _SAME_WORDS)
        different = _is_one_of(answers, _DIFFERENT_WORDS)
        if (same | different | _is_one_of(answers, _UNSURE_WORDS)).all() and (
            same | different
        ).any():
            decisions = Decisions(pairs[is_used & same], pairs[is_used & different])
            return Labels.of_pairs(len(records), decisions), is_used
    raise SamewiseError(
        f"No column of {path.name} says whether each pair is the same. Write yes or no, 1 or 0, "
        "or same or different. If all the pairs are the same, keep only the two columns of IDs."
    )


def _is_one_of(values: pa.ChunkedArray, words: tuple[str, ...]) -> Bools:
    is_one: Bools = pc.is_in(values, value_set=pa.array(words)).to_numpy()
    return is_one


def _read_clusters(columns: dict[str, pa.ChunkedArray], records: Records) -> tuple[Labels, Bools]:
    """Return the labels, and which rows name a record."""
    id_names = [source.id_column for source in records.sources if source.id_column in columns]
    id_name = next(filter(None, id_names), next(iter(columns)))
    others = [name for name in columns if name != id_name]
    cluster_name = next((name for name in others if "cluster" in name.casefold()), others[0])

    rows = rows_of(columns[id_name], records)
    is_used = rows != NO_ROW
    entities = np.zeros(len(records), np.int32)
    entities[rows[is_used]] = TextColumn.encode(columns[cluster_name]).codes[is_used]
    return Labels(entities), is_used
