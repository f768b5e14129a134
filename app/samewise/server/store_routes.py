"""Searching and maintaining stores."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Path, Query, Response

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.tags import Tag
from samewise.jobs.refresh.flags import StoreFlagReader
from samewise.matching.blocking.blocks import BlockSizes, KeyStatistics
from samewise.rules.keys.files import keys_json
from samewise.server import bodies
from samewise.server.stores import Stores
from samewise.store.results import Answer, Change, Details, Member, Record, State
from samewise.store.store import Store

ClusterId = Annotated[int, Path(ge=0, lt=1 << 63)]
RecordId = Annotated[str, Path(description="The record's unique ID.")]
SourceName = Annotated[str | None, Query(description="Needed if the store has several sources.")]


def store_routes(stores: Stores) -> APIRouter:
    """Return the routes. The docstring of a route is shown on the API's documentation page."""
    routes = APIRouter(prefix="/store", tags=["Stores"])

    @routes.get("")
    def list_stores(name: str | None = None, returnCount: bool = False) -> list[bodies.StoreReply]:
        """Describe every store, or only the one with this name."""
        names = [known for known in stores.names() if not name or known == name]
        return [_store_reply(stores, known, returnCount) for known in names]

    @routes.get("/{name}/records/{id:path}")
    def get_record(name: str, id: RecordId, source: SourceName = None) -> bodies.RecordReply:
        """Return a record, with the ID and status of its cluster."""
        store = stores[name]
        record = store.records.get(id, source)
        return _Replies(store).with_source(
            record,
            matchInternalId=record.internal_id,
            clusterId=record.cluster_id,
            matchStatus=record.status,
            data=list(record.data),
        )

    @routes.get("/{name}/clusters/{id}")
    def get_cluster(name: str, id: ClusterId) -> list[bodies.ClusterMember]:
        """Return a cluster's members. A retired ID answers with the cluster that it forwards to."""
        store = stores[name]
        cluster = store.clusters.get(id)
        replies = _Replies(store)
        return [
            replies.member(member, clusterId=cluster.id, matchStatus=cluster.status)
            for member in cluster.members
        ]

    @routes.post("/{name}/records")
    def add_or_update_record(
        name: str, body: bodies.RecordRequest, response: Response, source: SourceName = None
    ) -> bodies.ChangeReply:
        """Add a record, or update the one with its unique ID, and return what changed."""
        store = stores[name]
        change = store.records.put(_cells(body.data), source)
        return _Replies(store).change(change, response)

    @routes.delete("/{name}/records/{id:path}")
    def delete_record(
        name: str, id: RecordId, response: Response, source: SourceName = None
    ) -> bodies.ChangeReply:
        """Delete a record, and return what changed."""
        store = stores[name]
        change = store.records.delete(id, source, flag_reader=StoreFlagReader())
        return _Replies(store).change(change, response)

    @routes.post("/{name}/search")
    def search(
        name: str, body: bodies.SearchRequest, response: Response, source: SourceName = None
    ) -> list[bodies.SearchCluster]:
        """Return the records that match some fields or a whole record, cluster by cluster."""
        store = stores[name]
        answer = _search(store, body, source)
        if answer.incomplete:
            response.headers["Samewise-Incomplete"] = "true"
        return _Replies(store).search_clusters(answer)

    @routes.post("/{name}/unlock")
    def unlock(name: str, body: bodies.UnlockRequest) -> dict[str, str]:
        """Unlock an encrypted store with its passphrase."""
        stores[name].unlock(body.key)
        return {"name": name, "state": "READY"}

    @routes.post("/{name}/lock")
    def lock(name: str) -> dict[str, str]:
        """Lock an encrypted store, so that the server forgets its key and its records."""
        stores[name].lock()
        return {"name": name, "state": "LOCKED"}

    @routes.get("/{name}/upgrade")
    def latest_upgrade(name: str) -> bodies.UpgradeReply:
        """Return what the store's latest upgrade changed, with the records of those clusters."""
        return _upgrade_reply(stores[name])

    @routes.get("/{name}/blocking-statistics")
    def blocking_statistics(name: str) -> list[bodies.KeyStatistics]:
        """Return the sizes of each key's blocks, and what the key found."""
        return list(map(_key_statistics, stores[name].rulesets.blocking_statistics()))

    return routes


class _Replies:
    """Builds the replies about one store. Records name their source only if it has several."""

    def __init__(self, store: Store) -> None:
        self._has_several_sources = len(store.source_names) > 1

    def with_source(self, member: Member, **fields: object) -> Any:
        """Return the fields, with the record's source if that is needed."""
        if self._has_several_sources:
            fields["source"] = member.source
        return fields

    def member(self, member: Member, **fields: object) -> Any:
        """Return a record's IDs, with some more fields."""
        return self.with_source(
            member, matchInternalId=member.internal_id, **fields, uniqueId=member.unique_id
        )

    def content(self, record: Record, **fields: object) -> Any:
        """Return a record's values, with some more fields."""
        return self.with_source(
            record, data=list(record.data), matchInternalId=record.internal_id, **fields
        )

    def search_clusters(self, answer: Answer) -> list[bodies.SearchCluster]:
        """Return the hits by cluster. Each cluster stands at the place of its best hit."""
        clusters: dict[int, bodies.SearchCluster] = {}
        for hit in answer.hits:
            record = hit.record
            if record.cluster_id not in clusters:
                clusters[record.cluster_id] = bodies.SearchCluster(
                    clusterId=record.cluster_id, matchStatus=record.status, clusterRecords=[]
                )
            content = self.content(record, searchMatchLevel=hit.level)
            clusters[record.cluster_id]["clusterRecords"].append(content)
        return list(clusters.values())

    def change(self, change: Change, response: Response) -> bodies.ChangeReply:
        """Return the states before and after a change, and put its effects in the headers."""
        response.headers["Samewise-Outcome"] = change.outcome
        for crossing in change.crossings:
            treatment = "used"
            if crossing.skipped:
                treatment = "skipped"
            elif crossing.split:
                treatment = "split"
            response.headers.append("Samewise-Block-Crossed", f"{quote(crossing.key)}={treatment}")
        for transfer in change.flag_transfers:
            receiver = quote(transfer.receiver.unique_id)
            response.headers.append("Samewise-Flag", f"{receiver}={transfer.fate.name.lower()}")
        return {"beforeState": self._state(change.before), "afterState": self._state(change.after)}

    def _state(self, state: State) -> bodies.State:
        clusters = []
        for cluster in state.clusters:
            members = [self.member(member) for member in cluster.members]
            clusters.append(
                bodies.Cluster(
                    clusterId=cluster.id, matchStatus=cluster.status, clusterRecords=members
                )
            )
        record = self.content(state.record) if state.record else None
        return {"record": record, "clusters": clusters}


def _search(store: Store, body: bodies.SearchRequest, source: str | None) -> Answer:
    if body.data is not None and body.fields is None:
        return store.search.like(_cells(body.data), source, rules=body.rules, ruleset=body.ruleset)
    if body.data is not None or body.fields is None:
        raise SamewiseError('A search needs either "fields" or "data".')

    fields: dict[str, list[tuple[Tag, str]]] = {}
    for group, tagged_values in body.fields.items():
        fields[group] = []
        for field in tagged_values:
            fields[group] += [(tag, value or "") for tag, value in field.items()]
    return store.search.by_fields(fields, rules=body.rules, ruleset=body.ruleset)


def _cells(data: list[str | None]) -> list[str]:
    return [cell or "" for cell in data]


def _store_reply(stores: Stores, name: str, with_count: bool) -> bodies.StoreReply:
    reply = bodies.StoreReply(
        name=name,
        state="LOCKED",
        mappings=None,
        blockingKeys=None,
        rules=None,
        recordCount=None,
    )
    try:
        details = stores[name].details()
    except SamewiseError:
        return reply | {"state": "UNAVAILABLE"}
    if stores[name].notices:
        reply["notices"] = list(stores[name].notices)
    if details.locked:
        return reply

    reply["state"] = "READY"
    reply["mappings"] = _mappings(details)
    if with_count:
        reply["recordCount"] = details.record_count
    settings = details.rulesets[0].settings
    if settings.written_rules is not None:
        reply["blockingKeys"] = keys_json(settings.written_keys)
        reply["rules"] = settings.written_rules.flat_text
    return reply


def _upgrade_reply(store: Store) -> bodies.UpgradeReply:
    upgrade = store.upgrades.latest()
    if not upgrade:
        raise NotFoundError(f"{store.name} has needed no upgrade.")

    regrouped = store.upgrades.regrouped()
    rows = zip(
        regrouped.records.unique_ids().to_pylist(),
        regrouped.internal_ids.tolist(),
        regrouped.old_clusters.tolist(),
        regrouped.new_clusters.tolist(),
        strict=True,
    )
    records = [
        bodies.RegroupedRecord(
            recordId=unique_id, matchInternalId=internal_id, oldClusterId=old, newClusterId=new
        )
        for unique_id, internal_id, old, new in rows
    ]
    return {
        "fromVersion": upgrade.from_version,
        "toVersion": upgrade.to_version,
        "time": upgrade.time,
        "backup": upgrade.backup,
        "learnedAgain": upgrade.learned_again,
        "mergedClusters": upgrade.merged_clusters,
        "splitClusters": upgrade.split_clusters,
        "records": records,
    }


def _mappings(details: Details) -> list[bodies.ColumnMapping]:
    mappings = []
    for layout in details.sources:
        for tagged in layout.tags:
            mapping = bodies.ColumnMapping(column=tagged.column, tag=tagged.tag, group=tagged.group)
            if len(details.sources) > 1:
                mapping["source"] = layout.name
            mappings.append(mapping)
    return mappings


def _key_statistics(statistics: KeyStatistics) -> bodies.KeyStatistics:
    return {
        "description": statistics.key.description,
        "blockSizeThreshold": statistics.key.max_block_size,
        "numThresholdExceptions": statistics.oversized_blocks,
        "statisticsExcludingExceptions": _sizes(statistics.excluding_skipped),
        "statisticsIncludingExceptions": _sizes(statistics.including_skipped),
        "pairsProposed": statistics.pairs,
        "matchesOnlyThisKey": statistics.matches_only_here,
    }


def _sizes(sizes: BlockSizes) -> bodies.BlockSizes:
    return {
        "blocks": sizes.blocks,
        "minimum": sizes.minimum,
        "maximum": sizes.maximum,
        "mean": sizes.mean,
        "median": sizes.median,
        "standardDeviation": sizes.standard_deviation,
    }
