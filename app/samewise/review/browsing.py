"""Filtering, sorting and counting the clusters of a result."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.progress import Progress
from samewise.core.records import Records, Source, take_rows
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.matching.clustering.links import Links
from samewise.matching.engine import Matched
from samewise.review.text_search import TextSearch
from samewise.rules.language.plan import NO_MATCH
from samewise.store.snapshots import Snapshot

_MAX_SOURCES_PAIRED = 8
# A number with more digits than this may not fit in 64 bits.
_MAX_ID_DIGITS = 18
# A record is named by the first of these sets of tags for which it has a value.
_NAMING_TAGS = (NAME_TAGS - {Tag.TITLE}, {Tag.COMPANY}, ADDRESS_TAGS, set(Tag) - {Tag.UNIQUE_ID})


class Mark(StrEnum):
    """A mark points out a cluster that may need attention."""

    AMBIGUOUS = "Ambiguous"
    MANUAL = "Manual"
    NO_KEY = "No key"
    CHECKED = "Checked"
    UNCHECKED = "Not checked"


class Order(StrEnum):
    """These are the things that clusters can be sorted by."""

    ID = "id"
    NAME = "name"
    SIZE = "size"
    LEVEL = "level"


class SizeBand(NamedTuple):
    """A band is an inclusive range of cluster sizes. It has no upper limit if `most` is None."""

    fewest: int
    most: int | None


class Overlap(NamedTuple):
    """This selects clusters with records from all these sources and, if `only`, from no other."""

    sources: tuple[str, ...]
    only: bool = False


SIZE_BANDS = (SizeBand(2, 2), SizeBand(3, 3), SizeBand(4, 9), SizeBand(10, None))


@dataclass(frozen=True)
class Filter:
    """A filter says which clusters to list.

    A record that stands alone passes only if it is asked for: by its level, by text, or by its
    having no key. Every word of `text` must be in one record of the cluster. A number also finds
    the cluster with that ID, and after "#" it finds only that cluster.
    """

    text: str = ""
    level: int | None = None
    size: SizeBand | None = None
    overlap: Overlap | None = None
    mark: Mark | None = None


@dataclass(frozen=True, eq=False)
class Listing:
    """A listing holds the clusters that pass a filter, in order, as parallel arrays."""

    ids: Ints
    sizes: Ints
    levels: Ints
    first_rows: Ints
    checked: Bools
    # Each count is of the clusters that would pass if the filter were changed to that value.
    by_level: dict[int, int]
    by_size: dict[SizeBand, int]
    by_overlap: dict[Overlap, int]
    by_mark: dict[Mark, int]

    def __len__(self) -> int:
        return len(self.ids)

    def place_of(self, cluster: int) -> int | None:
        """Return the index of a cluster in the listing, or None if it is not listed."""
        indices = np.flatnonzero(self.ids == cluster)
        return int(indices[0]) if len(indices) else None


class Browser:
    """A browser makes listings of one result.

    Its arrays and masks have an item for each cluster, in order of ID, unless they say otherwise.
    """

    def __init__(self, matched: Matched, search: TextSearch | None = None) -> None:
        """Index the clusters. An earlier `search` is used again if it is of the same records."""
        self.matched = matched
        clusters = matched.clusters
        records = matched.records
        if search is None or search.records is not records:
            search = TextSearch(records)
        self.search = search

        size_by_id = np.bincount(clusters.ids)
        self._ids = np.flatnonzero(size_by_id)
        self._sizes = size_by_id.take(self._ids)
        self._has_duplicates = self._sizes > 1

        # A running count of the IDs in use gives each ID its index among the clusters.
        index_by_id = np.cumsum(size_by_id > 0, dtype=np.int32) - 1
        self._index_by_row = index_by_id.take(clusters.ids)

        # minimum.at leaves each cluster with the lowest of its rows.
        all_rows = np.arange(len(clusters), dtype=np.int32)
        self._first_rows = np.full(len(self._ids), len(clusters), np.int32)
        np.minimum.at(self._first_rows, self._index_by_row, all_rows)

        self._levels = clusters.status.take(self._first_rows)
        checked = np.zeros(len(self._ids), bool)
        if isinstance(matched, Snapshot):
            checked = matched.checked.take(self._first_rows)
        self._marked = {
            Mark.CHECKED: checked,
            Mark.UNCHECKED: ~checked,
            Mark.AMBIGUOUS: clusters.ambiguous.take(self._first_rows),
            Mark.MANUAL: clusters.manual.take(self._first_rows),
            Mark.NO_KEY: self._clusters_holding(matched.keyless),
        }

        self._in_source: dict[str, Bools] = {}
        if len(records.sources) > 1:
            for source, start in zip(records.sources, records.starts[:-1], strict=True):
                rows = slice(start, start + len(source))
                self._in_source[source.name] = self._clusters_holding(rows)
        self._source_counts = sum(self._in_source.values(), np.zeros(len(self._ids), np.int16))

    def listing(
        self,
        wanted: Filter,
        order: Order = Order.ID,
        descending: bool = False,
        progress: Progress | None = None,
    ) -> Listing:
        """Return the clusters that pass a filter. Those that tie stay in order of ID."""
        has_text = self._search_text(wanted.text.strip(), progress or Progress())
        indices = np.flatnonzero(self._passing(wanted, has_text))
        indices = self._sorted(indices, order, descending)

        def count(variant: Filter) -> int:
            return int(np.count_nonzero(self._passing(variant, has_text)))

        return Listing(
            ids=self._ids.take(indices),
            sizes=self._sizes.take(indices),
            levels=self._levels.take(indices),
            first_rows=self._first_rows.take(indices),
            checked=self._marked[Mark.CHECKED].take(indices),
            by_level={level: count(replace(wanted, level=level)) for level in range(NO_MATCH + 1)},
            by_size={size: count(replace(wanted, size=size)) for size in SIZE_BANDS},
            by_overlap={
                overlap: count(replace(wanted, overlap=overlap))
                for overlap in overlaps(self.matched.records)
            },
            by_mark={mark: count(replace(wanted, mark=mark)) for mark in Mark},
        )

    def _passing(self, wanted: Filter, has_text: Bools | None) -> Bools:
        """Return a mask of the clusters that pass, given the result of the filter's text search."""
        if has_text is not None:
            passes = has_text.copy()
        elif wanted.level == NO_MATCH or wanted.mark in (Mark.AMBIGUOUS, Mark.NO_KEY):
            # These are mostly lone records, which are otherwise left out.
            passes = np.ones(len(self._ids), bool)
        else:
            passes = self._has_duplicates.copy()

        if wanted.level is not None:
            passes &= self._levels == wanted.level
        if wanted.size:
            passes &= self._sizes >= wanted.size.fewest
            if wanted.size.most:
                passes &= self._sizes <= wanted.size.most
        if wanted.overlap:
            passes &= self._overlapping(wanted.overlap)
        if wanted.mark:
            passes &= self._marked[wanted.mark]
        return passes

    def _clusters_holding(self, rows: Ints | Bools | slice) -> Bools:
        """Return a mask of the clusters that hold any of these rows."""
        holds = np.zeros(len(self._ids), bool)
        holds[self._index_by_row[rows]] = True
        return holds

    def _search_text(self, text: str, progress: Progress) -> Bools | None:
        """Return a mask of the clusters that the text finds, or None if there is no text."""
        if not text:
            return None

        number = text.removeprefix("#")
        could_be_id = number.isascii() and number.isdigit() and len(number) <= _MAX_ID_DIGITS
        if could_be_id and text.startswith("#"):
            return np.equal(self._ids, int(number))

        found = self._clusters_holding(self.search.rows(text, progress))
        if could_be_id:
            found |= self._ids == int(number)
        return found

    def _overlapping(self, overlap: Overlap) -> Bools:
        """Return a mask of the clusters whose sources are as the overlap asks."""
        passes = np.ones(len(self._ids), bool)
        if overlap.only:
            passes &= self._source_counts == len(overlap.sources)
        for name in overlap.sources:
            passes &= self._in_source.get(name, False)
        return passes

    def _sorted(self, indices: Ints, order: Order, descending: bool) -> Ints:
        """Return some ascending indices of clusters in the wanted order."""
        if order is Order.ID:
            return indices[::-1] if descending else indices

        if order is Order.NAME:
            names = record_names(self.matched.records, self._first_rows.take(indices))
            direction = "descending" if descending else "ascending"
            return indices.take(pc.array_sort_indices(pc.utf8_lower(names), direction))

        values = self._sizes if order is Order.SIZE else self._levels
        keys = values.take(indices)
        if descending:
            # Negating the keys keeps ties in order of ID, which reversing the result would not.
            keys = -keys
        return indices.take(np.argsort(keys, kind="stable"))


def overlaps(records: Records) -> list[Overlap]:
    """Return the ways to filter by source. There are none if there is only one source."""
    names = [source.name for source in records.sources]
    if len(names) < 2:
        return []
    in_both = [Overlap(pair) for pair in combinations(names[:_MAX_SOURCES_PAIRED], 2)]
    only_in = [Overlap((name,), only=True) for name in names]
    at_least_in = [Overlap((name,)) for name in names]
    return in_both + only_in + at_least_in


class Members(NamedTuple):
    """These are a cluster's rows in ascending order, and its matches as indices into `rows`."""

    rows: Ints
    links: Links

    @staticmethod
    def of(matched: Matched, cluster: int) -> Members:
        """Return the members of the cluster with this ID."""
        is_member = matched.clusters.ids == cluster
        rows = np.flatnonzero(is_member)

        # Filtering by one end at a time leaves few links for the second test.
        links = matched.clusters.links
        links = links.take(is_member.take(links.left))
        links = links.take(is_member.take(links.right)).matches()

        left = np.searchsorted(rows, links.left)
        right = np.searchsorted(rows, links.right)
        return Members(rows, links.between(left, right))


def record_names(records: Records, rows: Ints) -> pa.StringArray:
    """Return what to call each row in a list: its name, company, address or other details."""
    source_indices = records.source_of(rows)
    names = [pa.array([], pa.string())]
    for index in np.flatnonzero(np.bincount(source_indices)):
        source_rows = rows[source_indices == index] - records.starts[index]
        names.append(_names_in_source(records.sources[index], source_rows))

    # The names are grouped by source. The inverse permutation puts them in the order of `rows`.
    by_source = np.argsort(source_indices, kind="stable")
    inverse = np.empty_like(by_source)
    inverse[by_source] = np.arange(len(rows))
    return pa.concat_arrays(names).take(inverse)


def _names_in_source(source: Source, rows: Ints) -> pa.StringArray:
    """Return what to call some rows of one source. Each set of tags names the rows still blank."""
    names = pa.repeat("", len(rows))
    for tags in _NAMING_TAGS:
        candidates = [tagged for tagged in source.tags if tagged.tag in tags]
        if not candidates:
            continue
        is_blank = np.asarray(pc.equal(names, ""))
        if not is_blank.any():
            break

        first_group = candidates[0].group
        columns = [tagged.column for tagged in candidates if tagged.group == first_group]
        parts = take_rows(source.table.select(columns), rows[is_blank]).columns
        joined = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*parts, " ")).combine_chunks()
        names = joined if is_blank.all() else pc.replace_with_mask(names, is_blank, joined)
    return names
