"""Filtering, sorting and counting the clusters of a result."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints
from samewise.matching.engine import Matched
from samewise.matching.links import Links
from samewise.progress import Progress
from samewise.rules.plan import NO_MATCH
from samewise.sources.records import Records, Source, take_rows
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.workspace.text_search import TextSearch

_MOST_SOURCES_PAIRED = 8


class Flag(StrEnum):
    AMBIGUOUS = "Ambiguous"
    MANUAL = "Manual"
    NO_KEY = "No key"


class Order(StrEnum):
    ID = "id"
    NAME = "name"
    SIZE = "size"
    LEVEL = "level"


class SizeBand(NamedTuple):
    fewest: int
    most: int | None


class Overlap(NamedTuple):
    """Clusters that have records from all of these sources and, if `only`, from no other."""

    sources: tuple[str, ...]
    only: bool = False


SIZE_BANDS = (SizeBand(2, 2), SizeBand(3, 3), SizeBand(4, 9), SizeBand(10, None))


@dataclass(frozen=True)
class Filter:
    """Records that stand alone pass only when they are asked for: by their level, by text or by having no key.

    Every word of `text` must be in one record of the cluster. A cluster's ID also finds it; after "#", only that does.
    """

    text: str = ""
    level: int | None = None
    size: SizeBand | None = None
    overlap: Overlap | None = None
    flag: Flag | None = None


@dataclass(frozen=True, eq=False)
class Listing:
    """The clusters that pass, in order. Each count is of those that would pass if that value were chosen."""

    ids: Ints
    sizes: Ints
    levels: Ints
    first_rows: Ints
    by_level: dict[int, int]
    by_size: dict[SizeBand, int]
    by_overlap: dict[Overlap, int]
    by_flag: dict[Flag, int]

    def __len__(self) -> int:
        return len(self.ids)

    def place_of(self, cluster: int) -> int | None:
        return next(iter(np.flatnonzero(self.ids == cluster).tolist()), None)


class Browser:
    """One place in each of its arrays is one cluster, in order of ID."""

    def __init__(self, matched: Matched, search: TextSearch | None = None) -> None:
        """`search` is used again if it is of the same records."""
        self.matched, clusters, records = matched, matched.clusters, matched.records
        self.search = search if search and search.records is records else TextSearch(records)
        counts = np.bincount(clusters.ids)
        self._ids = np.flatnonzero(counts)
        self._sizes = counts.take(self._ids)
        self._cluster_of = (np.cumsum(counts > 0, dtype=np.int32) - 1).take(clusters.ids)
        self._first_rows = np.full(len(self._ids), len(clusters), np.int32)
        np.minimum.at(self._first_rows, self._cluster_of, np.arange(len(clusters), dtype=np.int32))
        self._levels = clusters.status.take(self._first_rows)
        self._flagged = {
            Flag.AMBIGUOUS: clusters.ambiguous.take(self._first_rows),
            Flag.MANUAL: clusters.manual.take(self._first_rows),
            Flag.NO_KEY: self._holding(matched.keyless),
        }
        self._in_source = {
            source.name: self._holding(slice(start, start + len(source)))
            for source, start in zip(records.sources, records.starts[:-1], strict=True)
            if len(records.sources) > 1
        }
        self._source_counts = sum(self._in_source.values(), np.zeros(len(self._ids), np.int16))

    def listing(
        self, wanted: Filter, order: Order = Order.ID, descending: bool = False, progress: Progress | None = None
    ) -> Listing:
        """Clusters that tie stay in order of ID."""
        found = self._found(wanted.text.strip(), progress or Progress())
        several = self._sizes > 1

        def passing(level: int | None, size: SizeBand | None, overlap: Overlap | None, flag: Flag | None) -> Bools:
            alone_too = found is not None or level == NO_MATCH or flag is Flag.NO_KEY
            passes = np.ones_like(several) if alone_too else several.copy()
            if found is not None:
                passes &= found
            if level is not None:
                passes &= self._levels == level
            if size:
                passes &= (self._sizes >= size.fewest) & (self._sizes <= (size.most or len(self._cluster_of)))
            if overlap:
                passes &= self._overlapping(overlap)
            return passes & self._flagged[flag] if flag else passes

        level, size, overlap, flag = wanted.level, wanted.size, wanted.overlap, wanted.flag
        count = np.count_nonzero
        places = self._sorted(np.flatnonzero(passing(level, size, overlap, flag)), order, descending)
        return Listing(
            self._ids.take(places),
            self._sizes.take(places),
            self._levels.take(places),
            self._first_rows.take(places),
            {one: int(count(passing(one, size, overlap, flag))) for one in range(NO_MATCH + 1)},
            {one: int(count(passing(level, one, overlap, flag))) for one in SIZE_BANDS},
            {one: int(count(passing(level, size, one, flag))) for one in overlaps(self.matched.records)},
            {one: int(count(passing(level, size, overlap, one))) for one in Flag},
        )

    def _holding(self, rows: Ints | Bools | slice) -> Bools:
        holds = np.zeros(len(self._ids), bool)
        holds[self._cluster_of[rows]] = True
        return holds

    def _found(self, text: str, progress: Progress) -> Bools | None:
        if not text:
            return None
        number = text.removeprefix("#")
        if not (number.isascii() and number.isdigit() and len(number) < 19):
            return self._holding(self.search.rows(text, progress))
        by_id = self._ids == int(number)
        return by_id if text.startswith("#") else by_id | self._holding(self.search.rows(text, progress))

    def _overlapping(self, overlap: Overlap) -> Bools:
        passes = self._source_counts == len(overlap.sources) if overlap.only else np.ones(len(self._ids), bool)
        for name in overlap.sources:
            passes &= self._in_source.get(name, False)
        return passes

    def _sorted(self, places: Ints, order: Order, descending: bool) -> Ints:
        if order is Order.NAME:
            names = pc.utf8_lower(record_names(self.matched.records, self._first_rows.take(places)))
            return places.take(pc.array_sort_indices(names, "descending" if descending else "ascending"))
        if order is Order.ID:
            return places[::-1] if descending else places
        keys = (self._sizes if order is Order.SIZE else self._levels).take(places)
        return places.take(np.argsort(-keys if descending else keys, kind="stable"))


def overlaps(records: Records) -> list[Overlap]:
    """The ways to filter by source: each pair of them, each by itself, and each with or without others."""
    names = [source.name for source in records.sources]
    pairs = [Overlap(pair) for pair in combinations(names[:_MOST_SOURCES_PAIRED], 2)]
    return [*pairs, *(Overlap((name,), only) for only in (True, False) for name in names)] if pairs else []


class Members(NamedTuple):
    """The ascending rows of a cluster, and the matches between them, by their places in `rows`."""

    rows: Ints
    links: Links

    @staticmethod
    def of(matched: Matched, cluster: int) -> Members:
        inside, links = matched.clusters.ids == cluster, matched.clusters.links
        rows = np.flatnonzero(inside)
        links = links.take(inside.take(links.left))
        links = links.take(inside.take(links.right)).matches()
        return Members(rows, links.between(np.searchsorted(rows, links.left), np.searchsorted(rows, links.right)))


def record_names(records: Records, rows: Ints) -> pa.StringArray:
    """What to call each record in a list: its name, else its company, else its address, else its other details."""
    source_of = records.source_of(rows)
    by_source = np.argsort(source_of, kind="stable")
    names = [
        _names_in(records.sources[place], rows[source_of == place] - records.starts[place])
        for place in np.flatnonzero(np.bincount(source_of))
    ]
    places = np.empty_like(by_source)
    places[by_source] = np.arange(len(rows))
    return pa.concat_arrays([pa.array([], pa.string()), *names]).take(places)


def _names_in(source: Source, rows: Ints) -> pa.StringArray:
    names = pa.repeat("", len(rows))
    for tags in (NAME_TAGS - {Tag.TITLE}, {Tag.COMPANY}, ADDRESS_TAGS, set(Tag) - {Tag.UNIQUE_ID}):
        tagged = [one for one in source.tags if one.tag in tags]
        if tagged and (blank := np.asarray(pc.equal(names, ""))).any():
            columns = [one.column for one in tagged if one.group == tagged[0].group]
            parts = take_rows(source.table.select(columns), rows[blank]).columns
            joined = pc.utf8_trim_whitespace(pc.binary_join_element_wise(*parts, " ")).combine_chunks()
            names = joined if blank.all() else pc.replace_with_mask(names, blank, joined)
    return names
