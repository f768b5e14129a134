"""Looking records up in a store, one or a whole file of them. Nothing is chained and nothing changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.arrays import Bools, Floats, Ints, run_lengths, spread, starts_run
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.matching.clustering.links import Links
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.engine import compare
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.matching.screening.engine import screen
from samewise.matching.screening.joining import LIMIT_FACTOR
from samewise.matching.screening.tagging import with_text_columns
from samewise.matching.settings import Settings
from samewise.rules.language.plan import NO_MATCH
from samewise.rules.language.ruleset import Ruleset, parse_rules
from samewise.standardise.elements import Elements
from samewise.store import reading
from samewise.store.block_index import CandidatePairs
from samewise.store.config import StoreConfig
from samewise.store.reading import LoadedRecords
from samewise.store.results import Answer, Hit, Screening
from samewise.store.storage import schema
from samewise.store.storage.arrays import runs_of
from samewise.store.storage.transaction import Transaction

Fields: TypeAlias = Mapping[str, Sequence[tuple[Tag, str]]]


class _Found(NamedTuple):
    """Row `rows[i]` matched `copies[i]` stored records, whose IDs ascend in `candidates` from `firsts[i]`."""

    rows: Ints
    firsts: Ints
    copies: Ints
    candidates: Ints
    level: Ints
    score: Floats
    incomplete: Bools


@dataclass(frozen=True)
class Search:
    """Rule text uses the keys of the named ruleset, or else all of the store's."""

    transaction: Transaction
    config: StoreConfig
    rules: str | None = None
    ruleset: str | None = None

    def answer(self, query: Source) -> Answer:
        found = self._look_up(Records((query,)), Progress())
        ids, owners = (
            found.candidates[spread(found.firsts, found.copies)],
            np.arange(len(found.rows)).repeat(found.copies),
        )
        records = reading.records(
            self.transaction, self.config, self.transaction.find(schema.METADATA, ids)
        )
        verdicts = zip(
            ids.tolist(), found.level[owners].tolist(), found.score[owners].tolist(), strict=True
        )
        hits = [Hit(records[one], level, score) for one, level, score in verdicts]
        hits.sort(key=lambda hit: (hit.level, hit.record.cluster_id, hit.record.internal_id))
        return Answer(tuple(hits), bool(found.incomplete[0]))

    def screen(self, records: Records, progress: Progress, *, reverse: bool = False) -> Screening:
        """Screen the records against the store or, in `reverse`, the store against the records."""
        settings, slots, country = self._chosen()
        if self.rules is not None:
            keys = tuple(self.config.compiled.keys[slot] for slot in slots)
            settings = RuleSettings(settings.name, keys, _parsed(self.rules))
        with progress.stage("Loading the store"):
            stored = LoadedRecords(self.transaction, self.config)
            # Each page is a chunk of its own, and so many would slow whatever reads the columns.
            sources = (
                replace(source, table=source.table.combine_chunks())
                for source in stored.records.sources
            )
            stored_records = Records(tuple(sources))

        rows, entries = (stored_records, records) if reverse else (records, stored_records)
        found = screen(rows, entries, settings, country, self.config.context.lexicon, progress)

        internal_ids = np.zeros(len(rows), np.int64)
        cluster_ids = np.zeros(len(rows), np.int64)
        if not reverse:
            matched_ids = stored.ids[found.entry[found.removed]]
            metadata = self.transaction.find(schema.METADATA, matched_ids)
            internal_ids[found.removed] = matched_ids
            cluster_ids[found.removed] = metadata["cluster"][
                schema.METADATA_ROW.numbers(metadata, "key").searchsorted(matched_ids)
            ]
        return Screening(**vars(found), internal_ids=internal_ids, cluster_ids=cluster_ids)

    def _chosen(self) -> tuple[Settings, Sequence[int], str]:
        """The settings, the slots of their keys, and the country of a row that states none."""
        compiled = self.config.compiled
        place = 0 if self.ruleset is None else compiled.index_of(self.ruleset)
        ruleset, slots = compiled.rulesets[place], compiled.slots[place]
        own = ruleset.settings.default_country if place else None
        if self.rules is None:
            return ruleset.settings, slots, own or self.config.country
        settings = RuleSettings("search", (), _parsed(self.rules))
        country = settings.default_country or own or self.config.country
        return settings, range(len(compiled.keys)) if self.ruleset is None else slots, country

    def _look_up(self, records: Records, progress: Progress) -> _Found:
        config, compiled = self.config, self.config.compiled
        settings, slots, country = self._chosen()
        _check_themes(config, records)
        with progress.stage("Standardising"):
            query = Prepared.within(replace(config.context, country=country), records, progress)
        elements = query.elements
        both = {
            e: (*compiled.supplied.get(e, ()), *groups) for e, groups in elements.supplied.items()
        }
        elements.supplied = {
            **compiled.supplied,
            **{e: tuple(dict.fromkeys(groups)) for e, groups in both.items()},
        }
        judge = self._judge(settings, elements)
        with progress.stage("Blocking"):
            entries = compiled.entries(elements, np.arange(len(records)), slots)
            proposals = CandidatePairs(self.transaction, entries, compiled.limits * LIMIT_FACTOR)
        incomplete = np.zeros(len(records), bool)
        incomplete[proposals.overfull] = True

        # Copies differ in nothing but their hash, so one speaks for all unless these rules read that.
        singly = self.rules is not None and not compiled.reads_hash and judge.reads_hash
        members = self.transaction.find(schema.index_table("form"), proposals.forms)
        members = members[np.lexsort((members["item"], members["key"]))]
        candidates = members["item"]
        if not len(members):
            nobody = candidates
            return _Found(
                nobody,
                nobody,
                nobody,
                nobody,
                np.empty(0, np.int8),
                np.empty(0, np.float32),
                incomplete,
            )
        firsts = np.arange(len(members)) if singly else np.flatnonzero(starts_run(members["key"]))
        members, copies = members[firsts], run_lengths(firsts, len(members))
        starts, sizes = runs_of(schema.PAIR.numbers(members, "key"), proposals.forms)
        with progress.stage("Standardising"):
            loaded = LoadedRecords(self.transaction, config, members["item"])
            stored = loaded.prepared(progress).elements
        comparer = Comparer(
            Elements.concat([stored, elements]), config.context.frequencies, config.context.lexicon
        )
        row_of_member = loaded.rows_of(members["item"])

        def judged(batch: Ints) -> Links:
            rows, places, keys = proposals.pairs(batch)
            rows, keys, places = (
                rows.repeat(sizes[places]),
                keys.repeat(sizes[places]),
                spread(starts[places], sizes[places]),
            )
            links, kept = compare(comparer, judge, rows + len(stored), row_of_member[places], keys)
            matched = np.flatnonzero(links.level < NO_MATCH)
            if judge.never:
                matched = matched[
                    ~Pairs(comparer, links.left[matched], links.right[matched]).holds(judge.never)
                ]
            return links.between(rows[kept], places[kept]).take(matched)

        with progress.stage("Comparing"):
            links = Links.concat(progress.map(judged, proposals.batches()))
        hit = links.right
        return _Found(
            links.left, firsts[hit], copies[hit], candidates, links.level, links.score, incomplete
        )

    def _judge(self, settings: Settings, elements: Elements) -> Judge:
        compiled = self.config.compiled
        for ruleset, judge in zip(compiled.rulesets, compiled.judges, strict=True):
            if ruleset.settings is settings and elements.supplied == compiled.supplied:
                return judge
        return settings.judge(elements.supplied)


def query_of_fields(config: StoreConfig, fields: Fields) -> Source:
    known = {
        tagged.group.casefold(): tagged.group for layout in config.layouts for tagged in layout.tags
    }
    if unknown := sorted(group for group in fields if group.strip().casefold() not in known):
        raise _unknown_groups(unknown, list(known.values()))
    tags: list[TaggedColumn] = []
    cells = []
    for group, own in fields.items():
        for tag, value in own:
            if tag is not Tag.UNIQUE_ID and value.strip():
                tags.append(
                    TaggedColumn(f"field {len(tags) + 1}", tag, known[group.strip().casefold()])
                )
                cells.append(value)
    query = Source.of_rows("", ["", *(tagged.column for tagged in tags)], [["", *cells]])
    return with_text_columns(query.tagged(tags), [layout.tags for layout in config.layouts])


def _check_themes(config: StoreConfig, records: Records) -> None:
    """A name or address in a group where the store has none would match nothing, which must not pass for an answer."""
    stored = [tagged for layout in config.layouts for tagged in layout.tags]
    for theme in (NAME_TAGS, ADDRESS_TAGS - {Tag.COUNTRY}, {Tag.COMPANY}):
        groups = list(dict.fromkeys(tagged.group for tagged in stored if tagged.tag in theme))
        asked = {
            tagged.group
            for source in records.sources
            for tagged in source.tags
            if tagged.tag in theme
        }
        if groups and asked and asked.isdisjoint(groups):
            raise _unknown_groups(sorted(asked), groups)


def _unknown_groups(unknown: Sequence[str], known: Sequence[str]) -> SamewiseError:
    given, valid = (", ".join(f'"{group}"' for group in groups) for groups in (unknown, known))
    return SamewiseError(
        f"The store has no such fields in these groups: {given}. Use one of: {valid}."
    )


@lru_cache(16)
def _parsed(rules: str) -> Ruleset:
    return parse_rules(rules)
