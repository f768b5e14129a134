"""The results that a store returns.

A record's internal ID is a number that the store gave it. The REST API calls it matchInternalId.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.records import Records
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import counted
from samewise.matching.settings import Settings
from samewise.screening.duplicates import ListDuplicates
from samewise.screening.results import Screened
from samewise.store.flag_transfers import FlagTransfer


@dataclass(frozen=True)
class Layout:
    """A source's name, columns and tags.

    A `numbered` source had no ID column, and was given one that holds its row numbers.
    `earlier_widths` are the numbers of columns that it had before each time that some were added.
    """

    name: str
    columns: tuple[str, ...]
    tags: tuple[TaggedColumn, ...]
    numbered: bool = False
    earlier_widths: tuple[int, ...] = ()

    @property
    def id_column(self) -> str:
        """The name of the column that holds the unique IDs."""
        return next(tagged.column for tagged in self.tags if tagged.tag is Tag.UNIQUE_ID)

    @property
    def tagged_columns(self) -> tuple[str, ...]:
        """The names of the tagged columns, in the order of a record's `data`."""
        return tuple(dict.fromkeys(tagged.column for tagged in self.tags))


@dataclass(frozen=True)
class StoreRuleset:
    """One of a store's rulesets. Unless it is `clustering`, it serves only for searches."""

    settings: Settings
    clustering: bool = True

    @property
    def name(self) -> str:
        """The name by which the store knows the ruleset, which is that of its settings."""
        return self.settings.name


@dataclass(frozen=True)
class RulesetVersion:
    """A ruleset as a user applied it. The numbers count from 1, over all of a store's rulesets.

    `remark` says how it is related to an earlier version, or is blank.
    """

    number: int
    ruleset: StoreRuleset
    time: str
    user: str
    in_use: bool
    remark: str = ""


@dataclass(frozen=True)
class Details:
    """A description of a store. For a locked store, the fields after `locked` are empty.

    `record_counts` has a count for each source. The first of the `rulesets` is the default one.
    """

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
    upgrade: Upgrade | None = None

    @property
    def record_count(self) -> int:
        """The number of records in all the sources."""
        return sum(self.record_counts)


@dataclass(frozen=True)
class Member:
    """The IDs of a stored record, without its values."""

    internal_id: int
    source: str
    unique_id: str

    def label(self, with_source: bool) -> str:
        """Return the record's unique ID, followed by its source if that is wanted."""
        return f"{self.unique_id} ({self.source})" if with_source else self.unique_id


@dataclass(frozen=True)
class Record(Member):
    """A stored record, with the ID and the status of its cluster.

    `values` has every column by name, and `data` has the tagged columns in order.
    """

    cluster_id: int
    status: int
    values: dict[str, str]
    data: tuple[str, ...]


@dataclass(frozen=True)
class Cluster:
    """A cluster, with its members in the order of their internal IDs."""

    id: int
    status: int
    ambiguous: bool
    manual: bool
    members: tuple[Member, ...]


@dataclass(frozen=True)
class Hit:
    """A stored record that matched a query, with the level and the score of that match."""

    record: Record
    level: int
    score: float


@dataclass(frozen=True)
class Answer:
    """The hits of a search, ordered by level, cluster ID and internal ID.

    The answer is `incomplete` if a block was too large to look through.
    """

    hits: tuple[Hit, ...]
    incomplete: bool = False


@dataclass(frozen=True, eq=False)
class Screening(Screened):
    """The result of screening, with the IDs of each row's best match in the store.

    The IDs are 0 where the row has no match, or where that match is not a stored record.
    """

    internal_ids: Ints
    cluster_ids: Ints
    duplicates: ListDuplicates


class Outcome(StrEnum):
    """What a change did to the clusters."""

    NEW = "new"
    JOINED = "joined"
    MERGED = "merged"
    MOVED = "moved"
    SPLIT = "split"
    UNCHANGED = "unchanged"
    REMOVED = "removed"


@dataclass(frozen=True)
class State:
    """What a change affected, as it was before the change or after it.

    `record` is the record that was added, updated or deleted, if there is one. The clusters are in
    the order of their IDs.
    """

    record: Record | None = None
    clusters: tuple[Cluster, ...] = ()


@dataclass(frozen=True)
class Crossing:
    """A block that went over its key's size limit, or that came back within it."""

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
    """Says that `records[i]` records went from the cluster `old[i]` to the cluster `new[i]`.

    Records that were added come from cluster 0, and those that were deleted go to it.
    """

    old: Ints
    new: Ints
    records: Ints


def _no_moves() -> Moves:
    empty = np.empty(0, np.int64)
    return Moves(old=empty, new=empty, records=empty)


@dataclass(frozen=True, eq=False)
class Change:
    """What one change to a store did.

    `before` and `after` are empty for a change in bulk, which `moves` describes. `suspended` are
    the decisions that the change suspended, and `withdrawn` are those that it replaced. `summary`
    says what it did in a few words, with no record values. `flag_transfers` say what became of the
    flags, such as opt-outs, that only deleted records held. `blanked_notes` counts the notes about
    other records from which erased values were taken.
    """

    action: str
    outcome: Outcome = Outcome.UNCHANGED
    before: State = State()
    after: State = State()
    moves: Moves = field(default_factory=_no_moves)
    crossings: tuple[Crossing, ...] = ()
    suspended: tuple[Decision, ...] = ()
    withdrawn: tuple[Decision, ...] = ()
    summary: str = ""
    flag_transfers: tuple[FlagTransfer, ...] = ()
    blanked_notes: int = 0


@dataclass(frozen=True)
class Decision:
    """A reviewer's decision that two records are the same, or different.

    `one` is the record with the lower internal ID. A `suspended` decision has no effect until it
    is confirmed. With `several_sources` in the store, its text names the records' sources.
    """

    one: Member
    other: Member
    same: bool
    suspended: bool
    note: str
    user: str
    time: str
    several_sources: bool = False

    def __str__(self) -> str:
        verdict = "the same" if self.same else "different"
        first = self.one.label(self.several_sources)
        second = self.other.label(self.several_sources)
        return f"{first} and {second} are {verdict}"


@dataclass(frozen=True)
class Rejection:
    """A row that a store cannot take. `row` counts from 1, and leaves out the header."""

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


@dataclass(frozen=True)
class Upgrade:
    """What changed when a later version of Samewise first opened a store.

    `backup` is the name of the file, beside the store, that holds it as it was. A merged cluster
    has records from several earlier ones, and a split one is an earlier cluster that was divided.
    `moved_records` got another cluster ID.
    """

    from_version: str
    to_version: str
    time: str
    backup: str
    learned_again: bool
    moved_records: int
    merged_clusters: int
    split_clusters: int

    def describe(self, store_name: str) -> str:
        """Return a few sentences that tell a user of the upgrade."""
        work = "matched again"
        if self.learned_again:
            work = "matched again with a newly learned model"

        result = "No record changed its cluster."
        if self.moved_records:
            result = (
                f"That made {counted(self.merged_clusters, 'merger')} and "
                f"{counted(self.split_clusters, 'split')} of clusters, and gave "
                f"{counted(self.moved_records, 'record')} another cluster ID. "
                "Your decisions still hold."
            )
        return (
            f"{store_name} was upgraded from Samewise {self.from_version}, and its records were "
            f"{work}. {result} Scores and match levels were worked out afresh, and may differ. "
            f"The store as it was is kept as {self.backup}."
        )


class Regrouped(NamedTuple):
    """Some records as they stand, with their cluster IDs just before and just after an upgrade."""

    records: Records
    internal_ids: Ints
    old_clusters: Ints
    new_clusters: Ints
