"""The bodies of requests and replies, field for field."""

from __future__ import annotations

from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from typing_extensions import TypedDict

from samewise.core.tags import Tag
from samewise.io.limits import MAX_COLUMNS

# Any constraint also makes pydantic refuse half a surrogate pair, which JSON can spell and UTF-8
# cannot.
Text = Annotated[str, StringConstraints(min_length=0)]
Cells = Annotated[list[Text | None], Field(max_length=MAX_COLUMNS)]
TaggedValues = Annotated[list[dict[Tag, Text | None]], Field(max_length=MAX_COLUMNS)]


class Request(BaseModel):
    """The body of any request. An unknown field is refused."""

    model_config = ConfigDict(extra="forbid")


class RecordRequest(Request):
    """A record to add or update."""

    data: Cells = Field(description="The tagged columns, in order.")


class SearchRequest(Request):
    """What to search for: tagged `fields` by group, or else a whole record's `data`."""

    model_config = ConfigDict(
        json_schema_extra={"example": {"fields": {"": [{"NAME": ""}, {"POSTCODE": ""}]}}}
    )

    fields: Annotated[dict[Text, TaggedValues], Field(max_length=100)] | None = None
    data: Cells | None = None
    rules: Text | None = Field(None, description="Rule text to use instead of the store's.")
    ruleset: Text | None = Field(None, description="The name of one of the store's rulesets.")


class UnlockRequest(Request):
    """The passphrase of a store."""

    key: Text


class EraseRequest(Request):
    """The records to erase. With none, only what is left of deleted records is cleared."""

    recordIds: list[Text]
    removeBackups: bool = False


class RestoreRequest(Request):
    """The backup to restore."""

    path: Text = Field(description="One of the paths in the list of the store's backups.")


class ColumnRequest(Request):
    """A column, with its tag if it is to be matched on."""

    column: Text
    tag: Tag | None = None
    group: Text = ""


class SourceRequest(Request):
    """A new source, with any records that it starts with."""

    name: Text
    columns: Annotated[list[ColumnRequest], Field(min_length=1, max_length=MAX_COLUMNS)]
    rows: list[Cells] = Field([], description="The values of all the columns, in order.")


class SettingsRequest(Request):
    """Rules with their keys, or `scenarios` in the form of a scenario file.

    A reply may be sent back as it is.
    """

    name: Text | None = None
    description: Text = ""
    rules: Text | None = None
    blockingKeys: list[dict[str, Any]] | None = None
    scenarios: dict[str, Any] | None = None


class JobRequest(Request):
    """A job to run."""

    name: Text = Field(description="A saved job.")
    callbackUri: Text | None = Field(
        None, description="An http or https address to post the final state to."
    )


class RecordReply(TypedDict):
    """A record with its cluster."""

    matchInternalId: int
    clusterId: int
    matchStatus: int
    data: list[str]
    source: NotRequired[str]


class Member(TypedDict):
    """The IDs of a record."""

    matchInternalId: int
    uniqueId: str
    source: NotRequired[str]


class ClusterMember(Member):
    """The IDs of a record and of its cluster."""

    clusterId: int
    matchStatus: int


class Content(TypedDict):
    """A record's tagged values, in order."""

    data: list[str]
    matchInternalId: int
    source: NotRequired[str]


class SearchRecord(Content):
    """A record that a search found, and how closely it matched."""

    searchMatchLevel: int


class SearchCluster(TypedDict):
    """The records that a search found in one cluster."""

    clusterId: int
    matchStatus: int
    clusterRecords: list[SearchRecord]


class Cluster(TypedDict):
    """A cluster with all its members."""

    clusterId: int
    matchStatus: int
    clusterRecords: list[Member]


class State(TypedDict):
    """The record that a change is about, and the clusters that it affects."""

    record: Content | None
    clusters: list[Cluster]


class ChangeReply(TypedDict):
    """How things stood before and after a change."""

    beforeState: State
    afterState: State


class ColumnMapping(TypedDict):
    """The tag of a column."""

    column: str
    tag: Tag
    group: str
    source: NotRequired[str]


class StoreReply(TypedDict):
    """A store. One that is locked or unavailable tells only its name, state and notices."""

    name: str
    state: str
    mappings: list[ColumnMapping] | None
    blockingKeys: list[dict[str, Any]] | None
    rules: str | None
    recordCount: int | None
    notices: NotRequired[list[str]]


class RegroupedRecord(TypedDict):
    """A record of a cluster that an upgrade changed, with its cluster IDs before and after."""

    recordId: str
    matchInternalId: int
    oldClusterId: int
    newClusterId: int


class UpgradeReply(TypedDict):
    """What changed when a later version of Samewise first opened a store."""

    fromVersion: str
    toVersion: str
    time: str
    backup: str
    learnedAgain: bool
    mergedClusters: int
    splitClusters: int
    records: list[RegroupedRecord]


class BackupReply(TypedDict):
    """A backup. `encrypted` is null for a file that was found only by its name."""

    path: str
    time: str
    user: str
    encrypted: bool | None
    state: str


class EraseReply(TypedDict):
    """What an erasure did. Each backup whose state is not "removed" may still hold the records."""

    summary: str
    backups: list[BackupReply]


class SummaryReply(TypedDict):
    """What a change to the whole store did."""

    summary: str


class RulesetVersionReply(TypedDict):
    """A ruleset as it was applied."""

    version: int
    name: str
    clustering: bool
    inUse: bool
    time: str
    user: str
    settings: dict[str, Any]


class BlockSizes(TypedDict):
    """How many blocks a key has, and how large they are."""

    blocks: int
    minimum: int
    maximum: int
    mean: float
    median: float
    standardDeviation: float


class KeyStatistics(TypedDict):
    """A key's blocks and what it found. An exception is a block over the key's limit."""

    description: str
    blockSizeThreshold: int
    numThresholdExceptions: int
    statisticsExcludingExceptions: BlockSizes
    statisticsIncludingExceptions: BlockSizes
    pairsProposed: int
    matchesOnlyThisKey: int


class SettingsReply(TypedDict):
    """Named settings: rules with their keys, or else scenarios."""

    name: str
    description: str
    rules: NotRequired[str]
    blockingKeys: NotRequired[list[dict[str, Any]]]
    scenarios: NotRequired[dict[str, Any]]


class RunReply(TypedDict):
    """A run of a job at one moment."""

    id: str
    name: str
    state: str
    stage: str
    progress: float
    stageSeconds: dict[str, float]
    started: str | None
    ended: str | None
    records: int | None
    clusters: int | None
    duplicates: int | None
    outputs: list[str]
    notes: list[str]
    conflicts: int
    error: NotRequired[str]
