"""The six Match and Group columns."""

from __future__ import annotations

from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints, distinct, find
from samewise.core.hashing import combine, hash_texts, mix
from samewise.export.lining_up import Layout
from samewise.export.merging.members import Members
from samewise.export.spec import Pick, Rule
from samewise.matching.blocking.keying import Keyer
from samewise.matching.clustering.links import Links
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements

MATCH_AND_GROUP = ("GroupId", "MatchKey", "RecordType", "MatchScore", "IsMatched", "MatchScenario")
_RECORD_TYPES = ("Unique", "Suspect", "Duplicate")


class MatchAndGroup:
    """Given the `elements` of all the records, it need not standardise them again."""

    def __init__(self, matched: Matched, elements: Elements | None) -> None:
        self._matched, self._elements = matched, elements

    def column(self, name: str, rows: Ints) -> pa.Array:
        clusters = self._matched.clusters
        if name == "GroupId":
            return pa.array(clusters.ids[rows])
        if name == "RecordType":
            return pa.array(_RECORD_TYPES).take(self._record_types[rows])
        if name == "IsMatched":
            return pa.array(["false", "true"]).take(
                (clusters.status[rows] < NO_MATCH).astype(np.int8)
            )
        places, linked = find(self._best.left, rows)
        best = self._best.take(places[linked])
        if name == "MatchScore":
            scores = np.zeros(len(rows), np.int64)
            # Rounding up could lift a near miss to the threshold that it missed.
            scores[linked] = np.floor(best.score + 1e-3)
            return pa.array(scores)
        if name == "MatchScenario":
            names = self._matched.judge.scenario_names or (self._matched.settings.name,)
            scenario = np.zeros(len(rows), np.int64)
            scenario[linked] = np.where(best.key < 0, 1, best.scenario + 2)
            return pa.array(["", "Manual", *names]).take(scenario * (self._record_types[rows] == 2))
        key, partner = np.full(len(rows), -1), rows.copy()
        key[linked], partner[linked] = np.where(best.level < NO_MATCH, best.key, -1), best.right
        return self._match_keys(rows, key, partner)

    @cached_property
    def _best(self) -> Links:
        """A record's best link in its cluster; for a record alone, its best near miss."""
        clusters = self._matched.clusters
        links, alone = clusters.links, clusters.status == NO_MATCH
        near = links.take((links.level == NO_MATCH) & (alone[links.left] | alone[links.right]))
        return Links.concat([links.within(clusters.ids), near]).best_by_record()

    @cached_property
    def _record_types(self) -> Ints:
        clusters = self._matched.clusters
        rows = np.flatnonzero(clusters.status < NO_MATCH)
        members = Members(Layout(self._matched.records), self._matched, rows, clusters.ids[rows])
        ranking = members.ranking(Rule(Pick.STABLE))
        types = np.zeros(len(clusters), np.int8)
        types[rows] = 2
        types[rows[ranking.order[ranking.starts]]] = 1
        return types

    def _match_keys(self, rows: Ints, key: Ints, partner: Ints) -> pa.StringArray:
        """`key` is -1 for a record that met no match under a key, and so shows its first."""
        if (elements := self._elements) is None:
            needed = distinct(np.concatenate([rows, partner]))
            elements = Prepared.within(
                self._matched.context, self._matched.records.take(needed)
            ).elements
        else:
            needed = np.arange(len(elements))
        keyer = Keyer(elements)
        own = np.searchsorted(needed, rows)
        wanted, other = np.full(len(needed), len(self._matched.judge.keys)), np.arange(len(needed))
        wanted[own], other[own] = key, np.searchsorted(needed, partner)
        texts, chosen = [pa.array([""])], np.zeros(len(needed), np.int64)
        for place, definition in enumerate(self._matched.judge.keys):
            asking = np.flatnonzero((wanted == place) | ((wanted < 0) & (chosen == 0)))
            keyed, found = _best_texts(keyer, definition, asking, other)
            chosen[keyed] = sum(map(len, texts)) + np.arange(len(keyed))
            texts.append(found)
        return pa.concat_arrays(texts).take(chosen[own])


def _best_texts(keyer: Keyer, key: Key, rows: Ints, partner: Ints) -> tuple[Ints, pa.StringArray]:
    """One text for each row that has the key: of several, the one that its partner has too."""
    keyed, texts = keyer.texts(key, rows)
    if len(keyed) == len(distinct(keyed)):
        return keyed, texts
    theirs, their_texts = keyer.texts(key, distinct(partner[rows]))
    held = np.sort(combine(mix(theirs.astype(np.uint64)), hash_texts(their_texts)))
    _, shared = find(held, combine(mix(partner[keyed].astype(np.uint64)), hash_texts(texts)))
    order = np.lexsort((~shared, keyed))
    best = order[np.unique(keyed[order], return_index=True)[1]]
    return keyed[best], texts.take(best)
