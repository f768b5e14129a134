"""The ways of looking records up in a store. Each runs on a worker thread."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import NotFoundError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.review.text_search import TextSearch
from samewise.rules.language.plan import STATUS_NAMES
from samewise.store.results import Hit, Record
from samewise.store.searching import Fields
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

_MAX_RECORDS_BY_WORDS = 200
_CLUSTER_ID = re.compile(r"#[\d,]+")
_INCOMPLETE_WARNING = (
    "Too many records share these details to look through, so matches may be missing. "
    "Fill in another field."
)


class ListedRecord(NamedTuple):
    """A record to list, with the name of its level. That is blank if only its words were found."""

    record: Record
    level: str


@dataclass(frozen=True)
class Found:
    """The records that a look-up found, a summary of them, and any warning for the user."""

    records: Sequence[ListedRecord] = ()
    summary: str = ""
    warning: str = ""


def grouped_by_cluster(hits: Iterable[Hit]) -> list[ListedRecord]:
    """Return the hits cluster by cluster. Clusters come in the order of their best hits."""
    hits_by_cluster: dict[int, list[Hit]] = {}
    for hit in hits:
        hits_by_cluster.setdefault(hit.record.cluster_id, []).append(hit)

    listed = []
    for cluster_hits in hits_by_cluster.values():
        listed += [ListedRecord(hit.record, STATUS_NAMES[hit.level]) for hit in cluster_hits]
    return listed


def find_by_fields(store: Store, fields: Fields, ruleset: str) -> Found:
    """Find the records that match the typed fields under a ruleset."""
    answer = store.search.by_fields(fields, ruleset=ruleset)
    warning = _INCOMPLETE_WARNING if answer.incomplete else ""
    if not answer.hits:
        return Found(summary="No match", warning=warning)

    matches = counted(len(answer.hits), "match", "matches")
    cluster_ids = {hit.record.cluster_id for hit in answer.hits}
    summary = f"{matches} in {counted(len(cluster_ids), 'cluster')}"
    return Found(grouped_by_cluster(answer.hits), summary, warning)


def find_by_words(
    store: Store, snapshot: Snapshot, search: TextSearch, fields: Fields, progress: Progress
) -> Found:
    """Find the records that hold the typed words, for when too little is typed for any rule.

    `search` must be a search of the snapshot's records.
    """
    texts = []
    for group_fields in fields.values():
        texts += [text for _tag, text in group_fields]
    rows = np.flatnonzero(search.rows(" ".join(texts), progress))

    records = _first_records(store, snapshot, rows)
    if not records:
        return Found(summary="No match, and no record holds these words")

    summary = f"No match under the rules, but these words are in {counted(len(rows), 'record')}"
    if len(rows) > len(records):
        summary += f"; here are the first {len(records)}"
    return Found([ListedRecord(record, "") for record in records], summary)


def find_anything(
    store: Store, snapshot: Snapshot, search: TextSearch, text: str, progress: Progress
) -> Found:
    """Find a cluster by "#" and its ID, or else the records that have the text as ID or in words.

    `search` must be a search of the snapshot's records.
    """
    text = text.strip()
    if _CLUSTER_ID.fullmatch(text):
        return find_by_cluster_id(store, text.removeprefix("#"))

    rows = np.flatnonzero(search.rows(text, progress))
    summary = f"These words are in {counted(len(rows), 'record')}"
    if not len(rows):
        rows = np.flatnonzero(search.near_rows(text, progress))
        summary = f"Nearly these words are in {counted(len(rows), 'record')}"
    records = _first_records(store, snapshot, rows)
    if len(rows) > len(records):
        summary += f"; here are the first {len(records)}"

    # A number may be a record's ID as well as part of other records' addresses or phones.
    by_id = find_by_record_id(store, text)
    if by_id.records:
        listed_ids = {entry.record.internal_id for entry in by_id.records}
        others = [record for record in records if record.internal_id not in listed_ids]
        summary = by_id.summary
        if others:
            summary += f"; then {counted(len(others), 'record')} with these words"
        return Found([*by_id.records, *_with_cluster_levels(others)], summary)
    if not records:
        return Found(summary="No record holds these words")
    return Found(_with_cluster_levels(records), summary)


def _first_records(store: Store, snapshot: Snapshot, rows: Ints) -> list[Record]:
    """Return as many of the rows' records as are listed at once, cluster by cluster."""
    try:
        records = store.records.by_internal_ids(snapshot.internal_ids[rows[:_MAX_RECORDS_BY_WORDS]])
    except NotFoundError:
        # A record has just been deleted, and that change will start another search.
        return []
    return sorted(records, key=lambda record: record.cluster_id)


def find_by_record_id(store: Store, text: str) -> Found:
    """Find the record with this unique ID in each source, and then the rest of their clusters."""
    unique_id = text.strip()
    wanted: list[Record] = []
    for source in store.details().sources:
        # A stored ID may itself begin or end with a space.
        for spelling in dict.fromkeys((text, unique_id)):
            with suppress(NotFoundError):
                wanted.append(store.records.get(spelling, source.name))
    if not wanted:
        return Found(summary=f"No record has the ID “{unique_id}”")

    records = {record.internal_id: record for record in wanted}
    for record in wanted:
        for member in _records_of_cluster(store, record.cluster_id):
            records.setdefault(member.internal_id, member)

    summary = f"Record {unique_id}"
    if len(records) > len(wanted):
        summary += f", and {len(records) - len(wanted):,} more of its cluster"
    return Found(_with_cluster_levels(records.values()), summary)


def find_by_cluster_id(store: Store, text: str) -> Found:
    """Find the records of a cluster. A retired ID leads to the cluster that took it in."""
    try:
        typed_id = int(text.replace(",", ""))
    except ValueError:
        return Found(summary="A cluster ID is a whole number")
    try:
        records = _records_of_cluster(store, typed_id)
    except NotFoundError:
        return Found(summary=f"There is no cluster {text.strip()}")

    cluster_id = records[0].cluster_id
    summary = f"Cluster {cluster_id}: {counted(len(records), 'record')}"
    warning = ""
    if cluster_id != typed_id:
        warning = (
            f"The ID {typed_id} was retired when its cluster joined another. "
            f"It now leads to cluster {cluster_id}."
        )
    return Found(_with_cluster_levels(records), summary, warning)


def _records_of_cluster(store: Store, cluster_id: int) -> list[Record]:
    members = store.clusters.get(cluster_id).members
    return store.records.by_internal_ids(member.internal_id for member in members)


def _with_cluster_levels(records: Iterable[Record]) -> list[ListedRecord]:
    return [ListedRecord(record, STATUS_NAMES[record.status]) for record in records]
