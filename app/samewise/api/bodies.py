"""The bodies of requests and replies, field for field."""

from __future__ import annotations

from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field, StringConstraints
from typing_extensions import TypedDict

from samewise.sources.limits import MAX_COLUMNS
from samewise.tags import Tag

# Any constraint also makes pydantic refuse half a surrogate pair, which JSON can spell and UTF-8 cannot.
Text = Annotated[str, StringConstraints(min_length=0)]
Cells = Annotated[list[Text | None], Field(max_length=MAX_COLUMNS)]
TaggedValues = Annotated[list[dict[Tag, Text | None]], Field(max_length=MAX_COLUMNS)]


class Request(BaseModel):
    model_config = ConfigDict(extra="forbid")


class RecordRequest(Request):
    data: Cells = Field(description="The tagged columns, in order.")


class SearchRequest(Request):
    model_config = ConfigDict(json_schema_extra={"example": {"fields": {"": [{"NAME": ""}, {"POSTCODE": ""}]}}})

    fields: Annotated[dict[Text, TaggedValues], Field(max_length=100)] | None = None
    data: Cells | None = None
    rules: Text | None = Field(None, description="Rule text to use instead of the store's.")
    ruleset: Text | None = Field(None, description="The name of one of the store's rulesets.")


class UnlockRequest(Request):
    key: Text


class SettingsRequest(Request):
    """Rules with their keys, or `scenarios` in the form of a scenario file. A reply may be sent back as it is."""

    name: Text | None = None
    description: Text = ""
    rules: Text | None = None
    blockingKeys: list[dict[str, Any]] | None = None
    scenarios: dict[str, Any] | None = None


class JobRequest(Request):
    name: Text = Field(description="A saved job.")
    callbackUri: Text | None = Field(None, description="An http or https address to post the final state to.")


class RecordReply(TypedDict):
    matchInternalId: int
    clusterId: int
    matchStatus: int
    data: list[str]
    source: NotRequired[str]


class Member(TypedDict):
    matchInternalId: int
    uniqueId: str
    source: NotRequired[str]


class ClusterMember(Member):
    clusterId: int
    matchStatus: int


class Content(TypedDict):
    data: list[str]
    matchInternalId: int
    source: NotRequired[str]


class SearchRecord(Content):
    searchMatchLevel: int


class SearchCluster(TypedDict):
    clusterId: int
    matchStatus: int
    clusterRecords: list[SearchRecord]


class Cluster(TypedDict):
    clusterId: int
    matchStatus: int
    clusterRecords: list[Member]


class State(TypedDict):
    record: Content | None
    clusters: list[Cluster]


class ChangeReply(TypedDict):
    beforeState: State
    afterState: State


class ColumnMapping(TypedDict):
    column: str
    tag: Tag
    group: str
    source: NotRequired[str]


class StoreReply(TypedDict):
    name: str
    state: str
    mappings: list[ColumnMapping] | None
    blockingKeys: list[dict[str, Any]] | None
    rules: str | None
    recordCount: int | None


class BlockSizes(TypedDict):
    blocks: int
    minimum: int
    maximum: int
    mean: float
    median: float
    standardDeviation: float


class KeyStatistics(TypedDict):
    description: str
    blockSizeThreshold: int
    numThresholdExceptions: int
    statisticsExcludingExceptions: BlockSizes
    statisticsIncludingExceptions: BlockSizes
    pairsProposed: int
    matchesOnlyThisKey: int


class SettingsReply(TypedDict):
    name: str
    description: str
    rules: NotRequired[str]
    blockingKeys: NotRequired[list[dict[str, Any]]]
    scenarios: NotRequired[dict[str, Any]]


class RunReply(TypedDict):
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
