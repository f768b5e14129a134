"""The six Match and Group columns."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools, Hashes, Ints, distinct, find
from samewise.core.hashing import combine, hash_texts, mix
from samewise.export.lining_up import Layout
from samewise.export.spec import Pick, Rule
from samewise.export.tables import true_or_false
from samewise.matching.blocking.keying import Keyer
from samewise.matching.clustering.links import Links
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.rules.keys.model import Key, KeyPart, WordPart
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements
from samewise.standardise.texts import joined
from samewise.standardise.vocabulary import Element

MATCH_AND_GROUP = ("GroupId", "MatchKey", "RecordType", "MatchScore", "IsMatched", "MatchScenario")

_RECORD_TYPES = ("Unique", "Suspect", "Duplicate")
_SUSPECT = _RECORD_TYPES.index("Suspect")
_DUPLICATE = _RECORD_TYPES.index("Duplicate")

# These come before the names of the scenarios.
_OTHER_SCENARIOS = ("", "Manual")
_MANUAL = _OTHER_SCENARIOS.index("Manual")

_NO_KEY = -1
_ROUNDING_ERROR = 1e-3


class MatchAndGroup:
    """Works out the columns. The `elements` of all the records save standardising them again."""

    def __init__(self, matched: Matched, elements: Elements | None) -> None:
        self._matched = matched
        self._elements = elements

    def column(self, name: str, rows: Ints) -> pa.Array:
        """Return one of the `MATCH_AND_GROUP` columns for the given rows."""
        methods: dict[str, Callable[[Ints], pa.Array]] = {
            "GroupId": self._group_id,
            "MatchKey": self._match_key,
            "RecordType": self._record_type,
            "MatchScore": self._match_score,
            "IsMatched": self._is_matched,
            "MatchScenario": self._match_scenario,
        }
        return methods[name](rows)

    def _group_id(self, rows: Ints) -> pa.Array:
        return pa.array(self._matched.clusters.ids[rows])

    def _record_type(self, rows: Ints) -> pa.StringArray:
        return pa.array(_RECORD_TYPES).take(self._record_types[rows])

    def _is_matched(self, rows: Ints) -> pa.StringArray:
        return true_or_false(self._matched.clusters.status[rows] < NO_MATCH)

    def _match_score(self, rows: Ints) -> pa.Array:
        linked, links = self._best_links_of(rows)
        scores = np.zeros(len(rows), np.int64)
        # Rounding up could lift a near miss to the threshold that it missed.
        scores[linked] = np.floor(links.score + _ROUNDING_ERROR)
        return pa.array(scores)

    def _match_scenario(self, rows: Ints) -> pa.StringArray:
        """Return the scenario that matched each duplicate. Other records get a blank."""
        linked, links = self._best_links_of(rows)
        codes = np.zeros(len(rows), np.int64)
        codes[linked] = np.where(links.key < 0, _MANUAL, len(_OTHER_SCENARIOS) + links.scenario)
        codes[self._record_types[rows] != _DUPLICATE] = 0

        names = self._matched.judge.scenario_names or (self._matched.settings.name,)
        return pa.array([*_OTHER_SCENARIOS, *names]).take(codes)

    def _match_key(self, rows: Ints) -> pa.StringArray:
        """Return the key under which each record met its best match, or else its first key."""
        linked, links = self._best_links_of(rows)
        keys = np.full(len(rows), _NO_KEY)
        keys[linked] = np.where(links.level < NO_MATCH, links.key, _NO_KEY)
        partners = rows.copy()
        partners[linked] = links.right

        if self._elements is None:
            # Standardise only the rows that are needed, and number them as `elements` does.
            needed = distinct(np.concatenate([rows, partners]))
            records = self._matched.records.take(needed)
            elements = Prepared.within(self._matched.context, records).elements
            rows = np.searchsorted(needed, rows)
            partners = np.searchsorted(needed, partners)
        else:
            elements = self._elements

        if self._matched.settings.learned_entity:
            # Learned keys are as coarse as the file allows, so one may be no more than a town.
            partners = np.where(keys < 0, rows, partners)
            return _whole_keys(elements, self._matched.judge.keys, rows, partners)
        return self._key_texts(elements, rows, keys, partners)

    def _key_texts(
        self, elements: Elements, rows: Ints, keys: Ints, partners: Ints
    ) -> pa.StringArray:
        """Return the text of one key for each row. A negative key asks for the first it has."""
        definitions = self._matched.judge.keys
        # The rows that were not asked for want a key that does not exist.
        wanted_key = np.full(len(elements), len(definitions))
        wanted_key[rows] = keys
        partner_of = np.arange(len(elements))
        partner_of[rows] = partners

        # The texts are gathered in one list. Each row starts by pointing at the blank at its head.
        texts = [pa.array([""])]
        text_of = np.zeros(len(elements), np.int64)
        keyer = Keyer(elements)
        for key, definition in enumerate(definitions):
            wants_any = (wanted_key < 0) & (text_of == 0)
            asking = np.flatnonzero((wanted_key == key) | wants_any)
            keyed, found = _best_texts(keyer, definition, asking, partner_of)
            text_of[keyed] = sum(map(len, texts)) + np.arange(len(keyed))
            texts.append(found)
        return pa.concat_arrays(texts).take(text_of[rows])

    def _best_links_of(self, rows: Ints) -> tuple[Bools, Links]:
        """Return which of the rows have a link, and the best link of each that has."""
        places, linked = find(self._best_links.left, rows)
        return linked, self._best_links.take(places[linked])

    @cached_property
    def _best_links(self) -> Links:
        """Each record's best link in its cluster, or its best near miss if it is alone."""
        clusters = self._matched.clusters
        links = clusters.links
        alone = clusters.status == NO_MATCH
        is_near_miss = (links.level == NO_MATCH) & (alone[links.left] | alone[links.right])
        return Links.concat([links.within(clusters.ids), links.take(is_near_miss)]).best_by_record()

    @cached_property
    def _record_types(self) -> Ints:
        """Each record's place in `_RECORD_TYPES`. The row that would be kept is the suspect."""
        from samewise.export.merging.members import Members

        clusters = self._matched.clusters
        rows = np.flatnonzero(clusters.status < NO_MATCH)
        members = Members(Layout(self._matched.records), self._matched, rows, clusters.ids[rows])

        types = np.zeros(len(clusters), np.int8)
        types[rows] = _DUPLICATE
        types[rows[members.ranking(Rule(Pick.STABLE)).kept]] = _SUSPECT
        return types


def _best_texts(
    keyer: Keyer, key: Key, rows: Ints, partner_of: Ints
) -> tuple[Ints, pa.StringArray]:
    """Return the rows that have the key, and a text for each: of several, the one it shares."""
    keyed, texts = keyer.texts(key, rows)
    if len(keyed) == len(distinct(keyed)):
        return keyed, texts

    shared = _partner_has(keyer, key, partner_of[keyed], texts)

    # Sort each row's shared texts first, and take the first of each row.
    order = np.lexsort((~shared, keyed))
    _, firsts = np.unique(keyed[order], return_index=True)
    best = order[firsts]
    return keyed[best], texts.take(best)


def _partner_has(keyer: Keyer, key: Key, partners: Ints, texts: pa.StringArray) -> Bools:
    """Return whether each of the rows `partners` has the text at its index as its key."""
    keyed, partners_texts = keyer.texts(key, distinct(partners))
    partners_hashes = np.sort(_hash_with_rows(keyed, partners_texts))
    _, shared = find(partners_hashes, _hash_with_rows(partners, texts))
    return shared


def _whole_keys(
    elements: Elements, keys: Sequence[Key], rows: Ints, partners: Ints
) -> pa.StringArray:
    """Return all that each row shares with its partner in any key, with a text for each element."""
    partner_of = np.arange(len(elements))
    partner_of[rows] = partners
    keyer = Keyer(elements)

    texts_by_element = [pa.repeat("", len(rows))]
    for parts in _parts_by_element(keys):
        # As in `_key_texts`, each row starts by pointing at the blank at the head of the list.
        texts = [pa.array([""])]
        text_of = np.zeros(len(elements), np.int64)
        for part in parts:
            key = Key("", (part,))
            keyed, found = keyer.texts(key, distinct(rows[text_of[rows] == 0]))
            # Most rows are unique, and so are their own partners.
            is_shared = partner_of[keyed] == keyed
            paired = np.flatnonzero(~is_shared)
            partners_of_paired = partner_of[keyed[paired]]
            is_shared[paired] = _partner_has(keyer, key, partners_of_paired, found.take(paired))
            shared = np.flatnonzero(is_shared)
            sharing_rows, firsts = np.unique(keyed[shared], return_index=True)
            text_of[sharing_rows] = sum(map(len, texts)) + shared[firsts]
            texts.append(found)
        texts_by_element.append(pa.concat_arrays(texts).take(text_of[rows]))
    return joined(*texts_by_element)


def _parts_by_element(keys: Sequence[Key]) -> list[list[KeyPart]]:
    """Return the keys' parts in a list for each element, those that read a whole value first."""
    parts = dict.fromkeys(part for key in keys for part in key.parts)
    in_order = sorted(parts, key=_takes_a_piece)
    by_element = [[part for part in in_order if part.element is element] for element in Element]
    return [element_parts for element_parts in by_element if element_parts]


def _takes_a_piece(part: KeyPart) -> bool:
    return bool(part.truncate_to or part.length) or isinstance(part, WordPart)


def _hash_with_rows(rows: Ints, texts: pa.StringArray) -> Hashes:
    return combine(mix(rows.astype(np.uint64)), hash_texts(texts))
