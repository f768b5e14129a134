"""What a store answers with. A record's internal ID is the API's matchInternalId."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.screening.results import Screened
from samewise.matching.settings import Settings


@dataclass(frozen=True)
class Layout:
    """A source's columns. A `numbered` one had no ID column, and was given one that holds its row numbers."""

    name: str
    columns: tuple[str, ...]
    tags: tuple[TaggedColumn, ...]
    numbered: bool = False

    @property
    def id_column(self) -> str:
        return next(tagged.column for tagged in self.tags if tagged.tag is Tag.UNIQUE_ID)

    @property
    def tagged_columns(self) -> tuple[str, ...]:
        """In the order of a record's `data`."""
        return tuple(dict.fromkeys(tagged.column for tagged in self.tags))


@dataclass(frozen=True)
class StoreRuleset:
    """Known by the name of its settings. One that is not `clustering` serves only for searches."""

    settings: Settings
    clustering: bool = True

    @property
    def name(self) -> str:
        return self.settings.name


@dataclass(frozen=True)
class Details:
    """A locked store tells only the first five. `record_counts` are by source, and the first ruleset is the default."""

    name: str
    path: Path
    format: int
    encrypted: bool
    locked: bool
    sources: tuple[Layout, ...] = ()
    record_counts: tuple[int, ...] = ()
    rulesets: tuple[StoreRuleset, ...] = ()
    cluster_management: bool = False
    country: str = ""
    suggests_learning: bool = False

    @property
    def record_count(self) -> int:
        return sum(self.record_counts)


@dataclass(frozen=True)
class Member:
    internal_id: int
    source: str
    unique_id: str


@dataclass(frozen=True)
class Record(Member):
    """`values` has every column, and `data` the tagged ones in order. `status` is that of its cluster."""

    cluster_id: int
    status: int
    values: dict[str, str]
    data: tuple[str, ...]


@dataclass(frozen=True)
class Cluster:
    """Members come by internal ID."""

    id: int
    status: int
    ambiguous: bool
    manual: bool
    members: tuple[Member, ...]


@dataclass(frozen=True)
class Hit:
    record: Record
    level: int
    score: float


@dataclass(frozen=True)
class Answer:
    """Hits by level, cluster ID and internal ID. `incomplete` if a block was too large to look through."""

    hits: tuple[Hit, ...]
    incomplete: bool = False


@dataclass(frozen=True, eq=False)
class Screening(Screened):
    """With the IDs of each row's best match in the store, or 0 where that is no stored record."""

    internal_ids: Ints
    cluster_ids: Ints


class Outcome(StrEnum):
    NEW = "new"
    JOINED = "joined"
    MERGED = "merged"
    MOVED = "moved"
    SPLIT = "split"
    UNCHANGED = "unchanged"
    REMOVED = "removed"


@dataclass(frozen=True)
class State:
    """The record that was added, updated or deleted, if there is one, and the clusters affected, by ID."""

    record: Record | None = None
    clusters: tuple[Cluster, ...] = ()


@dataclass(frozen=True)
class Crossing:
    """A block of this key went over its limit and is skipped or split, or came back within it."""

    key: str
    limit: int
    size_before: int
    size_after: int
    key_splits: bool = False

    @property
    def skipped(self) -> bool:
        """Whether the block went over its limit, and its records are compared no more."""
        return self.size_after > self.limit and not self.key_splits

    @property
    def split(self) -> bool:
        """Whether the block went over its limit, and is compared part by part."""
        return self.size_after > self.limit and self.key_splits


class Moves(NamedTuple):
    """`records[i]` records went from the cluster `old[i]` to `new[i]`. 0 is none: they were added, or deleted."""

    old: Ints
    new: Ints
    records: Ints


@dataclass(frozen=True, eq=False)
class Change:
    """`before` and `after` are empty for a change in bulk, which `moves` describes.

    `suspended` are the decisions that the change suspended; `withdrawn`, those that it took the place of.
    `summary` says in a few words, with no record values, what the change did.
    """

    action: str
    outcome: Outcome = Outcome.UNCHANGED
    before: State = State()
    after: State = State()
    moves: Moves = field(default_factory=lambda: Moves(*np.empty((3, 0), np.int64)))
    crossings: tuple[Crossing, ...] = ()
    suspended: tuple[Decision, ...] = ()
    withdrawn: tuple[Decision, ...] = ()
    summary: str = ""


@dataclass(frozen=True)
class Decision:
    """`one` has the lower internal ID. A `suspended` decision has no effect until it is confirmed."""

    one: Member
    other: Member
    same: bool
    suspended: bool
    note: str
    user: str
    time: str

    def __str__(self) -> str:
        return f"{self.one.unique_id} and {self.other.unique_id} are {'the same' if self.same else 'different'}"


@dataclass(frozen=True)
class Rejection:
    """`row` counts the source's rows from 1, without its header."""

    source: str
    row: int
    unique_id: str
    cause: str

    def __str__(self) -> str:
        return f"{self.source}, row {self.row}: {self.cause}"


@dataclass(frozen=True)
class Event:
    """One change in the log.

    `outcome` is the change's summary, `records` are internal IDs, and `time` is ISO 8601 in UTC.
    """

    number: int
    time: str
    user: str
    action: str
    outcome: str
    records: tuple[int, ...]
    clusters: tuple[int, ...]
