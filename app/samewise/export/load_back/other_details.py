"""The emails and phones that a merge would lose, in extra columns for the surviving records."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints, run_lengths, starts_run
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, hash_texts
from samewise.core.tags import Tag
from samewise.export.lining_up import Field, Unit
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.members import Members
from samewise.export.merging.ranking import Ranking
from samewise.export.merging.voting import standardised_values
from samewise.standardise.vocabulary import Element, Modifier

_DETAILS = {"other_email": (Tag.EMAIL, Element.EMAIL), "other_phone": (Tag.PHONE, Element.PHONE)}
# The last column lists all the values that are left.
_MOST_COLUMNS = 3
_SEPARATOR = "; "


def other_details(
    members: Members, ranking: Ranking, golden: MergedRows, source: str, givers: Bools
) -> dict[str, pa.StringArray]:
    """Return numbered columns, with a cell for each golden record, of the values that it lacks.

    They come from the source's own columns, in the members that are marked as `givers`.
    """
    columns: dict[str, pa.StringArray] = {}
    for heading, (tag, element) in _DETAILS.items():
        fields = [
            field
            for field in members.layout.fields
            if field.tag is tag and source in field.columns and not field.party
        ]
        if fields:
            places, values = _lost_values(members, ranking, golden, fields, element, givers)
            columns |= _in_columns(heading, places, values, len(golden.kept))
    return columns


def _lost_values(
    members: Members,
    ranking: Ranking,
    golden: MergedRows,
    fields: list[Field],
    element: Element,
    givers: Bools,
) -> tuple[Ints, pa.StringArray]:
    """Return the ascending places of golden records, and beside each a value that it lacks."""
    place_of_member = np.searchsorted(golden.kept, members.rows[ranking.kept])[ranking.group_of]

    # These arrays have a stretch for each field, with an entry for each member, best first.
    order = ranking.order
    keys = []
    is_kept = []
    is_offered = []
    for field in fields:
        cells = members.cells(field)
        keys.append(_value_hashes(members, field, element)[order])
        golden_cells = golden.table[field.name].take(place_of_member)
        is_kept.append(np.asarray(pc.equal(cells, golden_cells))[order])
        is_offered.append((givers & members.has_value(Unit((field,))))[order])
    places = np.tile(place_of_member[order], len(fields))
    values = pa.concat_arrays([members.cells(field).take(order) for field in fields])

    value_in_group = combine(places.astype(np.uint64), np.concatenate(keys))
    is_lost = ~np.isin(value_in_group, value_in_group[np.concatenate(is_kept)])
    lost = np.flatnonzero(is_lost & np.concatenate(is_offered))
    _, firsts = np.unique(value_in_group[lost], return_index=True)
    lost = np.sort(lost[firsts])
    lost = lost[np.argsort(places[lost], kind="stable")]
    return places[lost], values.take(lost)


def _value_hashes(members: Members, field: Field, element: Element) -> Hashes:
    """Return a hash that is equal for two ways of writing one email or phone.

    A cell that holds several equals only the same text.
    """
    texts = members.text(Unit((field,)))
    values = standardised_values(TextColumn.encode(texts), field.tag)
    hashes: Hashes = values.hashes.take(values.codes)
    for further in members.elements.further(element, Modifier.DEFAULT, field.group):
        hashes = np.where(further.populated, hash_texts(texts), hashes)
    return hashes


def _in_columns(
    heading: str, places: Ints, values: pa.StringArray, size: int
) -> dict[str, pa.StringArray]:
    """Deal each place's values out over numbered columns of `size` cells."""
    starts = np.flatnonzero(starts_run(places))
    positions = np.arange(len(places)) - starts.repeat(run_lengths(starts, len(places)))
    column_of_value = np.minimum(positions, _MOST_COLUMNS - 1)

    columns = {}
    for index in range(int(column_of_value.max(initial=-1)) + 1):
        chosen = np.flatnonzero(column_of_value == index)
        offsets = np.searchsorted(places[chosen], np.arange(size + 1)).astype(np.int32)
        lists = pa.ListArray.from_arrays(offsets, values.take(chosen))
        columns[f"{heading}_{index + 1}"] = pc.binary_join(lists, _SEPARATOR)
    return columns
