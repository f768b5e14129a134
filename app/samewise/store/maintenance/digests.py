"""Digests of a record's values, by which a value can be known again without being kept.

Each is salted with the record's unique ID and the column's name.
"""

from __future__ import annotations

import hashlib
import json
from itertools import combinations_with_replacement, islice, product

from samewise.store.maintenance.record_rows import Cells
from samewise.store.maintenance.reformatting import is_rounded, normal_form, possible_forms
from samewise.store.results import Layout

_DIGEST_BYTES = 8
# A date has up to nine forms, so this covers all the readings of a row with four dates.
_MOST_READINGS_OF_A_ROW = 9**4


def exact_digests(unique_id: str, cells: Cells) -> dict[str, str]:
    """Return the digest of each value as it is written."""
    return {column: _digest([unique_id, column, value]) for column, value in cells.items()}


def normal_digests(unique_id: str, cells: Cells) -> dict[str, str]:
    """Return the digest of each value's normal form."""
    return exact_digests(unique_id, {column: normal_form(value) for column, value in cells.items()})


def row_digest(digests: Cells) -> str:
    """Return one digest for the digests of all a row's values."""
    return _digest(sorted(digests.items()))


def may_be_value(digest: str, unique_id: str, column: str, value: str) -> bool:
    """Return whether a value may be the one with this normal digest, however it is written."""
    return is_rounded(value) or digest in _possible_digests(unique_id, column, value)


def may_be_stored_row(digest: str, layout: Layout, cells: Cells) -> bool:
    """Return whether a file's row may be the stored one that had this digest.

    When the digest was made, the columns that have been added may have been absent or still blank.
    """
    widths = (*layout.earlier_widths, len(layout.columns))
    for filled_width, width in combinations_with_replacement(widths, 2):
        filled = {name: cells[name] for name in layout.columns[:filled_width] if name in cells}
        blank = dict.fromkeys(layout.columns[filled_width:width], "")
        if may_be_row(digest, cells[layout.id_column], filled | blank):
            return True
    return False


def may_be_row(digest: str, unique_id: str, cells: Cells) -> bool:
    """Return whether a row may be the one whose normal digests make this one."""
    if any(is_rounded(value) for value in cells.values()):
        return True
    choices = [_possible_digests(unique_id, column, value) for column, value in cells.items()]
    readings = islice(product(*choices), _MOST_READINGS_OF_A_ROW)
    return any(row_digest(dict(zip(cells, row, strict=True))) == digest for row in readings)


def _possible_digests(unique_id: str, column: str, value: str) -> list[str]:
    return [_digest([unique_id, column, form]) for form in possible_forms(value)]


def _digest(content: object) -> str:
    return hashlib.blake2b(json.dumps(content).encode(), digest_size=_DIGEST_BYTES).hexdigest()
