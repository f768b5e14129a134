"""The columns that an export can offer: the input's own, and those that matching adds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints
from samewise.core.naming import unused_name
from samewise.core.records import take_rows
from samewise.export.input_types import InputTypes
from samewise.export.match_and_group import MATCH_AND_GROUP, MatchAndGroup
from samewise.export.nesting import NestedIds, can_nest
from samewise.export.sheets import LazyColumn, OfferedColumns
from samewise.export.tables import true_or_false
from samewise.matching.clustering.links import MANUAL, Links
from samewise.matching.engine import Matched
from samewise.standardise.elements import Elements

SOURCE_COLUMN = "source"
RECORDS_MERGED = "records_merged"


class ResultColumns:
    """Offers the columns for sheets of records, of IDs and of pairs. None is worked out yet."""

    def __init__(self, matched: Matched, elements: Elements | None) -> None:
        self._matched = matched
        self._types = InputTypes(matched.records)
        self._match_and_group = MatchAndGroup(matched, elements)
        self._has_addresses = can_nest(matched.records)
        self._nested_ids = NestedIds(matched, elements)

    def of_records(
        self,
        table: pa.Table,
        rows: Ints,
        usual_too: Sequence[str] = (),
        more: Mapping[str, LazyColumn] | None = None,
    ) -> OfferedColumns:
        """Offer the columns of a table that stands for the given rows, then the result's.

        `usual_too` names the added columns that are usually written, besides the cluster ID and
        the match status. `more` are offered last.
        """
        columns: dict[str, LazyColumn] = {
            name: partial(self._types.column, table, name, rows) for name in table.column_names
        }
        usual = list(columns)
        renamed = {}
        for name, column in {**self._about_records(rows), **(more or {})}.items():
            renamed[name] = unused_name(name, columns)
            columns[renamed[name]] = column
            if name in ("cluster_id", "match_status", *usual_too):
                usual.append(renamed[name])
        return OfferedColumns(columns, tuple(usual), renamed)

    def of_ids(self, rows: Ints, survivors: Ints) -> OfferedColumns:
        """Offer the columns of a table that leads from each row's ID to that of its survivor."""
        columns: dict[str, LazyColumn] = {
            SOURCE_COLUMN: partial(self._source_names, rows),
            "old_id": partial(self._types.ids, rows),
            "surviving_source": partial(self._source_names, survivors),
            "surviving_id": partial(self._types.ids, survivors),
        }
        usual = (*columns, "cluster_id")
        return OfferedColumns(columns | self._about_records(rows), usual)

    def of_pairs(self, links: Links, lined_up: pa.Table) -> OfferedColumns:
        """Offer the columns of a table of links, with the two records' values side by side."""
        # The key of a manual link is just below that of the first key.
        keys = pa.array(["Manual", *(key.description for key in self._matched.judge.keys)])
        columns: dict[str, LazyColumn] = {
            "cluster_id": lambda: self._matched.clusters.ids[links.left],
            "match_level": lambda: links.level,
            "match_score": lambda: np.floor(links.score).astype(np.int64),
            "key": lambda: keys.take(links.key - MANUAL),
        }
        sides = {"left": links.left, "right": links.right}
        for side, rows in sides.items():
            columns |= self.naming(side, rows)

        tables = {side: take_rows(lined_up, rows) for side, rows in sides.items()}
        id_columns = {source.id_column for source in self._matched.records.sources}
        for name in lined_up.column_names:
            if name in id_columns:
                continue
            for side, rows in sides.items():
                heading = unused_name(f"{side}_{name}", columns)
                columns[heading] = partial(self._types.column, tables[side], name, rows)
        return OfferedColumns(columns, tuple(columns))

    def naming(self, role: str, rows: Ints) -> dict[str, LazyColumn]:
        """Return the columns that name other records by ID, and by source if there are several."""
        columns: dict[str, LazyColumn] = {}
        if len(self._matched.records.sources) > 1:
            columns[f"{role}_source"] = partial(self._source_names, rows)
        columns[f"{role}_id"] = partial(self._types.ids, rows)
        return columns

    def _about_records(self, rows: Ints) -> dict[str, LazyColumn]:
        clusters = self._matched.clusters
        columns: dict[str, LazyColumn] = {
            "cluster_id": lambda: clusters.ids[rows],
            "match_status": lambda: clusters.status[rows],
            SOURCE_COLUMN: partial(self._source_names, rows),
            "best_level": lambda: clusters.best_level[rows],
            "ambiguous": lambda: true_or_false(clusters.ambiguous[rows]),
            "manual": lambda: true_or_false(clusters.manual[rows]),
        }
        if self._has_addresses:
            columns["household_id"] = lambda: self._nested_ids.households[rows]
            columns["address_id"] = lambda: self._nested_ids.addresses[rows]
        for name in MATCH_AND_GROUP:
            columns[name] = partial(self._match_and_group.column, name, rows)
        return columns

    def _source_names(self, rows: Ints) -> pa.StringArray:
        records = self._matched.records
        names = pa.array([source.name for source in records.sources])
        return names.take(records.source_of(rows))
