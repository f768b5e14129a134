"""Finds the column that identifies a source's records, and the rows that it fails to identify."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints, distinct
from samewise.core.columns import TextColumn
from samewise.core.hashing import hash_texts
from samewise.core.headers import Meaning, Part
from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.io.cells import is_blank
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.shapes import share

_ROWS_CHECKED = 20_000
# What a header may say that its ID belongs to.
_THE_RECORD = re.compile(
    "record|rec|row|unique|customer|cust|client|contact|person|member|membership|patient|donor"
    "|supporter|constituent|lead|user|subscriber|student|employee|voter|crm|serial|reference|ref"
    "|kunden|mitglieds|klant|kund|cliente"
)
_PERHAPS_THE_RECORD = re.compile(
    "account|acct|company|org|organi[sz]ation|business|supplier|vendor|site|school|external"
)
_NEVER_THE_RECORD = re.compile(
    "type|status|parent|owner|household|address|cluster|group|order|invoice|tax|national|fax|ssn"
)


class _Candidate(IntEnum):
    """Why a column may be the ID, with the best reason first."""

    PLAIN_ID = 0  # "ID"
    RECORD_ID = 1  # "Customer ID", "Number"
    OTHER_ID = 2  # "Account ID"
    FIRST_COLUMN_OF_CODES = 3


# The weaker the reason, the greater the share of a column's rows that must have distinct values.
_LEAST_DISTINCT_SHARE = {
    _Candidate.PLAIN_ID: 0.6,
    _Candidate.RECORD_ID: 0.6,
    _Candidate.OTHER_ID: 0.98,
    _Candidate.FIRST_COLUMN_OF_CODES: 1.0,
}


@dataclass(frozen=True)
class IdProblems:
    """The rows, counted from 0, that have no ID of their own. It is false if there are none."""

    blank: Ints
    repeated: Ints
    """Each row whose ID an earlier row has."""

    def __bool__(self) -> bool:
        return bool(len(self.blank) or len(self.repeated))


def id_problems(source: Source) -> IdProblems:
    """Return the rows whose ID is blank or repeated. A source with no ID column has none."""
    if source.id_column is None or _are_plainly_unique(source.unique_ids()):
        return IdProblems(np.zeros(0, np.intp), np.zeros(0, np.intp))
    ids = TextColumn.encode(source.unique_ids())
    blank = np.asarray(is_blank(ids.values))[ids.codes]
    # Codes are given in order of first appearance, so a new ID has a higher code than any before.
    highest_before = np.maximum.accumulate(np.concatenate([[0], ids.codes]))[:-1]
    repeated = (ids.codes <= highest_before) & ~blank
    return IdProblems(np.flatnonzero(blank), np.flatnonzero(repeated))


def _are_plainly_unique(ids: pa.ChunkedArray) -> bool:
    """Return whether no ID is blank and no two hash alike, which is quicker than encoding them."""
    hashes = np.concatenate([np.empty(0, np.uint64), *map(hash_texts, ids.chunks)])
    if len(distinct(hashes)) < len(ids):
        return False
    return not any(is_blank(chunk).true_count for chunk in ids.chunks)


def guess_id_column(source: Source, draft: Draft) -> str | None:
    """Return the untagged column that is likeliest to be the ID, or None."""
    candidates = {}
    for column, values in draft.sample.values.items():
        if draft.tag_of(column) or column in draft.left_out:
            continue
        is_first = column == source.table.column_names[0]
        candidate = _as_candidate(draft.headers[column], values, is_first)
        if candidate is not None:
            candidates[column] = candidate

    for column in sorted(candidates, key=lambda column: candidates[column]):
        ids = source.table[column].slice(0, _ROWS_CHECKED)
        distinct_ids = pc.count_distinct(ids.filter(pc.invert(is_blank(ids)))).as_py()
        if distinct_ids >= _LEAST_DISTINCT_SHARE[candidates[column]] * len(ids):
            return column
    return None


def _as_candidate(
    header: Meaning | None, values: Sequence[str], is_first: bool
) -> _Candidate | None:
    if header is None:
        if is_first and share(shapes.is_code, values) > 0.9 and share(shapes.is_date, values) < 0.9:
            return _Candidate.FIRST_COLUMN_OF_CODES
        return None

    if header.tag is not Tag.UNIQUE_ID or any(map(_NEVER_THE_RECORD.fullmatch, header.owner)):
        return None
    if not header.owner and header.part is not Part.NUMBER:
        return _Candidate.PLAIN_ID
    if all(map(_THE_RECORD.fullmatch, header.owner)):
        return _Candidate.RECORD_ID
    if is_first or all(map(_PERHAPS_THE_RECORD.fullmatch, header.owner)):
        return _Candidate.OTHER_ID
    return None
