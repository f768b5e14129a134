"""Looking up one record in a store, or a whole file. Nothing is chained and nothing changes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.arrays import Floats, Ints, run_lengths, spread, starts_run
from samewise.core.caches import personal_cache
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.matching.clustering.links import Links
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.engine import compare
from samewise.matching.identity import EXACT, TOP_SCORE
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.rules.language.plan import NO_MATCH
from samewise.rules.language.ruleset import Ruleset, parse_rules
from samewise.screening.duplicates import ListDuplicates
from samewise.screening.engine import check_each_source_usable, screen
from samewise.screening.joining import LIMIT_FACTOR
from samewise.screening.results import Screened
from samewise.screening.tagging import with_text_columns
from samewise.standardise.elements import Elements, Supplied
from samewise.standardise.vocabulary import Element
from samewise.store import reading
from samewise.store.block_index import CandidatePairs
from samewise.store.config import StoreConfig
from samewise.store.conversion import active_decisions
from samewise.store.reading import LoadedRecords
from samewise.store.results import Answer, Hit, Screening
from samewise.store.screening_index import screening_index
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

# The tagged values of a query, by the name of their group.
Fields: TypeAlias = Mapping[str, Sequence[tuple[Tag, str]]]

_RULE_TEXTS_REMEMBERED = 16


class _Choice(NamedTuple):
    """The settings of a search, the slots of their keys, and the country of a row without one."""

    settings: Settings
    slots: Sequence[int]
    country: str


class _Matches(NamedTuple):
    """The stored records that match a query, each with its level and score."""

    ids: Ints
    level: Ints
    score: Floats


@dataclass(frozen=True)
class Search:
    """A way to look records up: by the store's first ruleset, by a named one, or by rule text.

    Rule text uses the keys of the named ruleset, or else all of the store's.
    """

    transaction: Transaction
    config: StoreConfig
    rules: str | None = None
    ruleset: str | None = None

    def answer(self, query: Source) -> Answer:
        """Return the stored records that match a source's only row, the best first."""
        compiled = self.config.compiled
        choice = self._choice()
        _check_groups(self.config, query)
        query = _with_every_kind(query, compiled.supplied)
        context = replace(self.config.context, country=choice.country)
        elements = Prepared.within(context, Records((query,))).elements
        elements.supplied = _supplied_by_either(compiled.supplied, elements.supplied)
        judge = self._judge(choice.settings, elements.supplied)

        blocks = compiled.entries(elements, np.arange(1), choice.slots)
        # A key for rare values is meant to leave out its large blocks, in a search too.
        for_rare_values = np.array([key.for_rare_values for key in compiled.keys], bool)
        limits = np.where(for_rare_values, compiled.limits, compiled.limits * LIMIT_FACTOR)
        candidates = CandidatePairs(self.transaction, blocks, limits)
        is_incomplete = not for_rare_values[candidates.overfull_slots].all()
        if not len(candidates.groups):
            return Answer((), is_incomplete)

        matches = self._compare(elements, candidates, judge)
        metadata = self.transaction.find(schema.METADATA, matches.ids)
        records = reading.records(self.transaction, self.config, metadata)
        hits = []
        for internal_id, level, score in zip(*(part.tolist() for part in matches), strict=True):
            hits.append(Hit(records[internal_id], level, score))
        hits.sort(key=lambda hit: (hit.level, hit.record.cluster_id, hit.record.internal_id))
        return Answer(tuple(hits), is_incomplete)

    def by_unique_ids(self, unique_ids: Sequence[str], sources: Sequence[int]) -> Answer:
        """Return the records of these sources that have one of the IDs, each as an exact match."""
        self._choice()  # An unknown ruleset or broken rule text is refused, as in any search.
        ids = []
        for source, unique_id in product(sources, dict.fromkeys(unique_ids)):
            row = reading.stored_row(self.transaction, self.config, source, unique_id)
            ids += row["key"].to_pylist()

        metadata = reading.existing_metadata(self.transaction, ids)
        records = reading.records(self.transaction, self.config, metadata)
        hits = [Hit(record, EXACT, TOP_SCORE) for record in records.values()]
        hits.sort(key=lambda hit: (hit.record.cluster_id, hit.record.internal_id))
        return Answer(tuple(hits), False)

    def screen(self, records: Records, progress: Progress, *, reverse: bool = False) -> Screening:
        """Screen the records against the store or, in `reverse`, the store against the records."""
        settings, slots, country = self._choice()
        if self.rules is not None:
            settings = settings.with_keys(tuple(self.config.compiled.keys[slot] for slot in slots))
        lexicon = self.config.context.lexicon
        with progress.stage("Loading the store"):
            stored = LoadedRecords(self.transaction, self.config)

        if reverse:
            screened = screen(stored.records, records, settings, country, lexicon, progress)
            check_each_source_usable(screened)
            no_ids = np.zeros(len(stored.records), np.int64)
            decided = active_decisions(self.transaction.all(schema.DECISIONS), stored)
            joined = Decisions(same=decided.same)
            duplicates = ListDuplicates(stored.records, settings, country, lexicon, joined)
            return Screening(
                **vars(screened), internal_ids=no_ids, cluster_ids=no_ids, duplicates=duplicates
            )

        index = screening_index(self.transaction, self.config, stored, country)
        screened = screen(
            records, stored.records, settings, country, lexicon, progress, index=index
        )
        duplicates = ListDuplicates(records, settings, country, lexicon)
        return self._with_stored_ids(screened, stored, duplicates)

    def _with_stored_ids(
        self, screened: Screened, stored: LoadedRecords, duplicates: ListDuplicates
    ) -> Screening:
        """Return the result with the internal ID and the cluster of each row's best entry."""
        removed = screened.removed
        matched_ids = stored.ids[screened.entry[removed]]
        metadata = self.transaction.find(schema.METADATA, matched_ids)
        metadata_rows = metadata["key"].searchsorted(matched_ids)

        internal_ids = np.zeros(len(removed), np.int64)
        internal_ids[removed] = matched_ids
        cluster_ids = np.zeros(len(removed), np.int64)
        cluster_ids[removed] = metadata["cluster"][metadata_rows]
        return Screening(
            **vars(screened),
            internal_ids=internal_ids,
            cluster_ids=cluster_ids,
            duplicates=duplicates,
        )

    def _choice(self) -> _Choice:
        compiled = self.config.compiled
        index = 0
        if self.ruleset is not None:
            index = compiled.index_of(self.ruleset)
        settings = compiled.rulesets[index].settings
        slots: Sequence[int] = compiled.slots[index]

        # The store's country was chosen for its first ruleset, and overrules that one's own.
        country = self.config.country
        if index > 0:
            country = settings.default_country or country

        if self.rules is not None:
            settings = RuleSettings("search", (), _parsed(self.rules))
            country = settings.default_country or country
            if self.ruleset is None:
                slots = range(len(compiled.keys))
        return _Choice(settings, slots, country)

    def _judge(self, settings: Settings, supplied: Supplied) -> Judge:
        """Return the judge that the store has ready if that will do, or else a new one."""
        compiled = self.config.compiled
        for ruleset, judge in zip(compiled.rulesets, compiled.judges, strict=True):
            if ruleset.settings is settings and supplied == compiled.supplied:
                return judge
        return settings.judge(supplied)

    def _compare(self, query: Elements, candidates: CandidatePairs, judge: Judge) -> _Matches:
        """Compare the query with the records of each candidate copy group."""
        members = self.transaction.find(schema.index_table("form"), candidates.groups)
        members = members[np.lexsort((members["item"], members["key"]))]

        # Copies differ only in their hash, so the first stands for all unless rule text reads that.
        if self.rules is not None and judge.reads_hash and not self.config.compiled.reads_hash:
            firsts = np.arange(len(members))
        else:
            firsts = np.flatnonzero(starts_run(members["key"]))
        copy_counts = run_lengths(firsts, len(members))

        links = self._links(query, members["item"][firsts], judge)
        counts = copy_counts[links.right]
        ids = members["item"][spread(firsts[links.right], counts)]
        return _Matches(ids, links.level.repeat(counts), links.score.repeat(counts))

    def _links(self, query: Elements, ids: Ints, judge: Judge) -> Links:
        """Return the query's matches among some stored records, as positions in `ids`."""
        context = self.config.context
        loaded = LoadedRecords(self.transaction, self.config, ids)
        stored = loaded.prepared().elements
        comparer = Comparer(Elements.concat([stored, query]), context.frequencies, context.lexicon)

        # The query is the comparer's last row.
        query_rows = np.full(len(ids), len(stored))
        no_keys = np.zeros(len(ids), np.int16)
        links, kept = compare(comparer, judge, query_rows, loaded.rows_of(ids), no_keys)
        matched = np.flatnonzero(links.level < NO_MATCH)
        if judge.never:
            pairs = Pairs(comparer, links.left[matched], links.right[matched])
            matched = matched[~pairs.holds(judge.never)]
        return links.between(links.left, np.arange(len(ids))[kept]).take(matched)


def only_unique_ids(values: Iterable[tuple[Tag, str]]) -> list[str]:
    """Return the unique IDs among some tagged values, or none if there is anything else to match.

    An ID beside other values may be that of a new record, so it must find nothing by itself.
    """
    filled = [(tag, value) for tag, value in values if value.strip()]
    if any(tag is not Tag.UNIQUE_ID for tag, _ in filled):
        return []
    return [value for _, value in filled]


def query_of_fields(config: StoreConfig, fields: Fields) -> Source:
    """Return tagged values as a source of one row, with the groups spelt as the store has them."""
    stored_groups = {tagged.group.casefold(): tagged.group for tagged in _stored_tags(config)}
    unknown = sorted(group for group in fields if group.strip().casefold() not in stored_groups)
    if unknown:
        raise _unknown_groups(unknown, list(stored_groups.values()))

    # The first column is blank. It gives the source its row even if there are no values.
    cells = {"": ""}
    tags = []
    for group, values in fields.items():
        for tag, value in values:
            if tag is not Tag.UNIQUE_ID and value.strip():
                column = f"field {len(cells)}"
                cells[column] = value
                tags.append(TaggedColumn(column, tag, stored_groups[group.strip().casefold()]))

    query = Source.of_rows("", list(cells), [list(cells.values())]).tagged(tags)
    return with_text_columns(query, [layout.tags for layout in config.layouts])


def _stored_tags(config: StoreConfig) -> list[TaggedColumn]:
    return [tagged for layout in config.layouts for tagged in layout.tags]


def _supplied_by_either(stored: Supplied, query: Supplied) -> Supplied:
    """Return the groups that supply each element, with the store's before the query's."""
    supplied = dict(stored)
    for element, groups in query.items():
        supplied[element] = tuple(dict.fromkeys([*stored.get(element, ()), *groups]))
    return supplied


def _with_every_kind(query: Source, supplied: Supplied) -> Source:
    """Return the query with an identifier of no stated kind tagged as each kind of the store."""
    identifiers = {tagged.group: tagged for tagged in query.tags if tagged.tag is Tag.IDENTIFIER}
    kinds = supplied.get(Element.IDENTIFIER, ())
    if "" not in identifiers or "" in kinds:
        return query
    added = [replace(identifiers[""], group=kind) for kind in kinds if kind not in identifiers]
    return query.tagged([*query.tags, *added])


def _check_groups(config: StoreConfig, query: Source) -> None:
    """Refuse a name, address or company in a group where the store has none.

    It would match nothing, and that must not pass for an answer.
    """
    stored_tags = _stored_tags(config)
    for tags in (NAME_TAGS, ADDRESS_TAGS - {Tag.COUNTRY}, {Tag.COMPANY}):
        stored = list(dict.fromkeys(tagged.group for tagged in stored_tags if tagged.tag in tags))
        asked = {tagged.group for tagged in query.tags if tagged.tag in tags}
        if stored and asked and asked.isdisjoint(stored):
            raise _unknown_groups(sorted(asked), stored)


def _unknown_groups(unknown: Sequence[str], known: Sequence[str]) -> SamewiseError:
    return SamewiseError(
        f"The store has no such fields in these groups: {_quoted(unknown)}. "
        f"Use one of: {_quoted(known)}."
    )


def _quoted(groups: Sequence[str]) -> str:
    return ", ".join(f'"{group}"' for group in groups)


@personal_cache(_RULE_TEXTS_REMEMBERED)
def _parsed(rules: str) -> Ruleset:
    return parse_rules(rules)
