"""Searching and maintaining stores."""

from itertools import groupby
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Response

from samewise.api import bodies
from samewise.api.stores import Stores
from samewise.errors import SamewiseError
from samewise.matching.blocking import BlockSizes
from samewise.matching.settings import RuleSettings
from samewise.rules.key_files import keys_json
from samewise.store.results import Change, Member, Record, State
from samewise.store.store import Store

RecordId = Annotated[str, Path(description="The record's unique ID.")]
SourceName = Annotated[str | None, Query(description="Needed if the store has several sources.")]


def store_routes(stores: Stores) -> APIRouter:
    routes = APIRouter(prefix="/store", tags=["Stores"])

    @routes.get("")
    def list_stores(name: str | None = None, returnCount: bool = False) -> list[bodies.StoreReply]:
        return [_store_reply(stores, one, returnCount) for one in stores.names() if not name or one == name]

    @routes.get("/{name}/records/{id:path}")
    def get_record(name: str, id: RecordId, source: SourceName = None) -> bodies.RecordReply:
        record = (store := stores[name]).record(id, source)
        place = {"matchInternalId": record.internal_id, "clusterId": record.cluster_id, "matchStatus": record.status}
        return _Replies(store).sourced(record, **place, data=list(record.data))

    @routes.get("/{name}/clusters/{id}")
    def get_cluster(name: str, id: Annotated[int, Path(ge=0, lt=1 << 63)]) -> list[bodies.ClusterMember]:
        """A retired ID answers with the cluster that it forwards to."""
        cluster, replies = (store := stores[name]).cluster(id), _Replies(store)
        return [replies.member(one, clusterId=cluster.id, matchStatus=cluster.status) for one in cluster.members]

    @routes.post("/{name}/records")
    def add_or_update_record(
        name: str, body: bodies.RecordRequest, response: Response, source: SourceName = None
    ) -> bodies.ChangeReply:
        store = stores[name]
        return _Replies(store).change(store.records.put(_cells(body.data), source), response)

    @routes.delete("/{name}/records/{id:path}")
    def delete_record(name: str, id: RecordId, response: Response, source: SourceName = None) -> bodies.ChangeReply:
        store = stores[name]
        return _Replies(store).change(store.records.delete(id, source), response)

    @routes.post("/{name}/search")
    def search(
        name: str, body: bodies.SearchRequest, response: Response, source: SourceName = None
    ) -> list[bodies.SearchCluster]:
        store = stores[name]
        if body.fields is not None and body.data is None:
            fields = {
                group: [(tag, value or "") for field in own for tag, value in field.items()]
                for group, own in body.fields.items()
            }
            answer = store.search.by_fields(fields, rules=body.rules, ruleset=body.ruleset)
        elif body.data is not None and body.fields is None:
            answer = store.search.like(_cells(body.data), source, rules=body.rules, ruleset=body.ruleset)
        else:
            raise SamewiseError('A search needs either "fields" or "data".')
        if answer.incomplete:
            response.headers["Samewise-Incomplete"] = "true"
        replies = _Replies(store)
        # A cluster stands once, at the place of its best hit.
        place: dict[int, int] = {}
        hits = sorted(answer.hits, key=lambda hit: place.setdefault(hit.record.cluster_id, len(place)))
        return [
            {
                "clusterId": cluster,
                "matchStatus": status,
                "clusterRecords": [replies.content(hit.record, searchMatchLevel=hit.level) for hit in own],
            }
            for (cluster, status), own in groupby(hits, lambda hit: (hit.record.cluster_id, hit.record.status))
        ]

    @routes.post("/{name}/unlock")
    def unlock(name: str, body: bodies.UnlockRequest) -> dict[str, str]:
        stores[name].unlock(body.key)
        return {"name": name, "state": "READY"}

    @routes.post("/{name}/lock")
    def lock(name: str) -> dict[str, str]:
        stores[name].lock()
        return {"name": name, "state": "LOCKED"}

    @routes.get("/{name}/blocking-statistics")
    def blocking_statistics(name: str) -> list[bodies.KeyStatistics]:
        return [
            {
                "description": one.key.description,
                "blockSizeThreshold": one.key.max_block_size,
                "numThresholdExceptions": one.oversized_blocks,
                "statisticsExcludingExceptions": _sizes(one.excluding_skipped),
                "statisticsIncludingExceptions": _sizes(one.including_skipped),
                "pairsProposed": one.pairs,
                "matchesOnlyThisKey": one.matches_only_here,
            }
            for one in stores[name].blocking_statistics()
        ]

    return routes


class _Replies:
    """Records name their source only where a store has several."""

    def __init__(self, store: Store) -> None:
        self._several = len(store.source_names) > 1

    def sourced(self, member: Member, **fields: object) -> Any:
        return fields | {"source": member.source} if self._several else fields

    def member(self, member: Member, **fields: object) -> Any:
        return self.sourced(member, matchInternalId=member.internal_id, **fields, uniqueId=member.unique_id)

    def content(self, record: Record, **fields: object) -> Any:
        return self.sourced(record, data=list(record.data), matchInternalId=record.internal_id, **fields)

    def change(self, change: Change, response: Response) -> bodies.ChangeReply:
        response.headers["Samewise-Outcome"] = change.outcome
        for crossing in change.crossings:
            treatment = "used"
            if crossing.skipped:
                treatment = "skipped"
            elif crossing.split:
                treatment = "split"
            response.headers.append("Samewise-Block-Crossed", f"{quote(crossing.key)}={treatment}")
        return {"beforeState": self._state(change.before), "afterState": self._state(change.after)}

    def _state(self, state: State) -> bodies.State:
        clusters: list[bodies.Cluster] = [
            {"clusterId": one.id, "matchStatus": one.status, "clusterRecords": list(map(self.member, one.members))}
            for one in state.clusters
        ]
        return {"record": self.content(state.record) if state.record else None, "clusters": clusters}


def _cells(data: list[str | None]) -> list[str]:
    return [cell or "" for cell in data]


def _store_reply(stores: Stores, name: str, counted: bool) -> bodies.StoreReply:
    reply = bodies.StoreReply(name=name, state="LOCKED", mappings=None, blockingKeys=None, rules=None, recordCount=None)
    try:
        details = stores[name].details()
    except SamewiseError:
        return reply | {"state": "UNAVAILABLE"}
    if details.locked:
        return reply
    mappings = [
        bodies.ColumnMapping(column=tagged.column, tag=tagged.tag, group=tagged.group)
        | ({"source": layout.name} if len(details.sources) > 1 else {})
        for layout in details.sources
        for tagged in layout.tags
    ]
    reply |= {"state": "READY", "mappings": mappings, "recordCount": details.record_count if counted else None}
    if isinstance(settings := details.rulesets[0].settings, RuleSettings):
        reply |= {"blockingKeys": keys_json(settings.keys), "rules": settings.ruleset.flat_text}
    return reply


def _sizes(sizes: BlockSizes) -> bodies.BlockSizes:
    return {
        "blocks": sizes.blocks,
        "minimum": sizes.minimum,
        "maximum": sizes.maximum,
        "mean": sizes.mean,
        "median": sizes.median,
        "standardDeviation": sizes.standard_deviation,
    }
