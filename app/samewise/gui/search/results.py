"""Looking records up in a store, and the table that shows them cluster by cluster."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from samewise.core.errors import NotFoundError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.widgets.levels import STATUS_NAMES, LevelDelegate
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.review.text_search import TextSearch
from samewise.store.results import Hit, Record
from samewise.store.searching import Fields
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

_MOST_BY_WORDS = 200
_LEVEL = 1


@dataclass(frozen=True)
class Found:
    """Records, each with the name of a level or a blank; what they are, in words; and anything to beware of."""

    records: Sequence[tuple[Record, str]] = ()
    words: str = ""
    warning: str = ""


def by_cluster(hits: Iterable[Hit]) -> list[tuple[Record, str]]:
    """Clusters come in the order of their best hits."""
    clusters: dict[int, list[tuple[Record, str]]] = {}
    for hit in hits:
        clusters.setdefault(hit.record.cluster_id, []).append((hit.record, STATUS_NAMES[hit.level]))
    return [one for own in clusters.values() for one in own]


def find_by_fields(store: Store, fields: Fields, ruleset: str) -> Found:
    answer = store.search.by_fields(fields, ruleset=ruleset)
    clusters = counted(len({hit.record.cluster_id for hit in answer.hits}), "cluster")
    words = (
        f"{counted(len(answer.hits), 'match', 'matches')} in {clusters}"
        if answer.hits
        else "No match"
    )
    warning = "Too many records share these details to look through, so matches may be missing. Fill in another field."
    return Found(by_cluster(answer.hits), words, warning * answer.incomplete)


def find_by_words(
    store: Store, snapshot: Snapshot, search: TextSearch, fields: Fields, progress: Progress
) -> Found:
    """For when too little has been typed for any rule. `search` is of the snapshot's records."""
    rows = np.flatnonzero(
        search.rows(" ".join(text for own in fields.values() for _, text in own), progress)
    )
    try:
        records = store.records.by_internal_ids(snapshot.internal_ids[rows[:_MOST_BY_WORDS]])
    except NotFoundError:
        # One was deleted just now, and the search will be made again.
        records = []
    if not records:
        return Found(words="No match, and no record holds these words")
    shown = f"; here are the first {len(records)}" if len(rows) > len(records) else ""
    words = (
        f"No match under the rules, but these words are in {counted(len(rows), 'record')}{shown}"
    )
    return Found([(one, "") for one in sorted(records, key=lambda one: one.cluster_id)], words)


def find_by_record_id(store: Store, unique_id: str) -> Found:
    """It comes first, and then the rest of its cluster. Several sources may each have that ID."""
    named: list[Record] = []
    for source in store.details().sources:
        for spelling in dict.fromkeys((unique_id, unique_id.strip())):
            with suppress(NotFoundError):
                named.append(store.records.get(spelling, source.name))
    if not named:
        return Found(words=f"No record has the ID “{unique_id.strip()}”")
    others = [
        one
        for cluster in dict.fromkeys(one.cluster_id for one in named)
        for one in _members(store, cluster)[1]
    ]
    records = {one.internal_id: (one, STATUS_NAMES[one.status]) for one in (*named, *others)}
    rest = len(records) - len(named)
    return Found(
        list(records.values()),
        f"Record {unique_id.strip()}" + f", and {rest:,} more of its cluster" * bool(rest),
    )


def find_by_cluster_id(store: Store, text: str) -> Found:
    try:
        asked = int(text.replace(",", ""))
        now, members = _members(store, asked)
    except ValueError:
        return Found(words="A cluster ID is a whole number")
    except NotFoundError:
        return Found(words=f"There is no cluster {text.strip()}")
    forwarded = f"The ID {asked} was retired when its cluster joined another. It now leads to cluster {now}."
    words = f"Cluster {now}: {counted(len(members), 'record')}"
    return Found(
        [(one, STATUS_NAMES[one.status]) for one in members], words, forwarded * (now != asked)
    )


def _members(store: Store, cluster_id: int) -> tuple[int, list[Record]]:
    cluster = store.clusters.get(cluster_id)
    return cluster.id, store.records.by_internal_ids(
        member.internal_id for member in cluster.members
    )


class RecordTable(TableView):
    def __init__(self, name: str) -> None:
        self._model = LazyModel()
        super().__init__(name, self._model)
        self._records: Sequence[tuple[Record, str]] = ()
        self.setItemDelegateForColumn(_LEVEL, LevelDelegate(self))

    @property
    def current(self) -> Record | None:
        place = self.currentIndex().row()
        return self._records[place][0] if 0 <= place < len(self._records) else None

    def show_records(self, records: Sequence[tuple[Record, str]]) -> None:
        """A cluster's ID is given once. The record that was current stays so, if it is among them."""
        sources = {record.source: record.values for record, _ in records}
        names = list(dict.fromkeys(name for values in sources.values() for name in values))
        several, earlier = len(sources) > 1, self.current

        def line(place: int) -> Row:
            record, level = records[place]
            repeats = place and records[place - 1][0].cluster_id == record.cluster_id
            values = (record.values.get(name, "") for name in names)
            return "" if repeats else record.cluster_id, level, *[record.source] * several, *values

        self._records = records
        headers = ["Cluster", "Level", *["Source"] * several, *names] if records else []
        self._model.set_source(
            headers, len(records), lambda start, stop: list(map(line, range(start, stop)))
        )
        self.fit_columns(220)
        self.setColumnHidden(_LEVEL, not any(level for _, level in records))
        places = (
            at
            for at, (one, _) in enumerate(records)
            if earlier and one.internal_id == earlier.internal_id
        )
        self.setCurrentIndex(self._model.index(next(places, 0), 0))
        self.selectRow(self.currentIndex().row())
