"""Looking records up in a store, one or a whole file of them. Nothing is chained and nothing changes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from samewise.arrays import Bools, Floats, Ints, run_lengths, spread, starts_run
from samewise.errors import SamewiseError
from samewise.matching.comparing import Comparer, Pairs
from samewise.matching.engine import compare
from samewise.matching.links import Links
from samewise.matching.prepared import Prepared, reads_hash
from samewise.matching.settings import Judge, RuleSettings, Settings
from samewise.progress import Progress
from samewise.rules.plan import NO_MATCH
from samewise.rules.ruleset import Ruleset, parse_rules
from samewise.sources.records import Records, Source
from samewise.standardise.elements import Elements
from samewise.store import reading, schema
from samewise.store.draft import Draft
from samewise.store.reading import Loaded
from samewise.store.results import Answer, Hit, Screening
from samewise.store.rulebook import Proposals
from samewise.store.setup import Setup
from samewise.store.tables import runs_of
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn

Fields: TypeAlias = Mapping[str, Sequence[tuple[Tag, str]]]
LIMIT_FACTOR = 100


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

    draft: Draft
    setup: Setup
    rules: str | None = None
    ruleset: str | None = None

    def answer(self, query: Source) -> Answer:
        found = self._look_up(Records((query,)), Progress())
        ids, owners = (
            found.candidates[spread(found.firsts, found.copies)],
            np.arange(len(found.rows)).repeat(found.copies),
        )
        records = reading.records(self.draft, self.setup, self.draft.find(schema.FACTS, ids))
        verdicts = zip(ids.tolist(), found.level[owners].tolist(), found.score[owners].tolist(), strict=True)
        hits = [Hit(records[one], level, score) for one, level, score in verdicts]
        hits.sort(key=lambda hit: (hit.level, hit.record.cluster_id, hit.record.internal_id))
        return Answer(tuple(hits), bool(found.incomplete[0]))

    def screen(self, records: Records, progress: Progress) -> Screening:
        records = Records(tuple(_with_text_columns(self.setup, source) for source in records.sources))
        found, size = self._look_up(records, progress), len(records)
        oldest = found.candidates[found.firsts]
        facts = self.draft.find(schema.FACTS, oldest)
        clusters = facts["cluster"][schema.FACT.numbers(facts, "key").searchsorted(oldest)]
        order = np.lexsort((oldest, clusters, -found.score, found.level, found.rows))
        best = order[starts_run(found.rows[order])]

        def by_row(values: NDArray[Any], missing: int) -> NDArray[Any]:
            filled = np.full(size, missing, values.dtype)
            filled[found.rows[best]] = values[best]
            return filled

        ids = by_row(oldest, 0)
        loaded = Loaded(self.draft, self.setup, oldest[best])
        rows = loaded.rows_of(ids)
        names = pa.array([source.name for source in loaded.records.sources], pa.string())
        return Screening(
            np.bincount(found.rows, found.copies, size).astype(np.int64),
            by_row(found.level, NO_MATCH),
            by_row(found.score, 0),
            ids,
            by_row(clusters, 0),
            names.take(pa.array(loaded.records.source_of(rows), mask=rows < 0)).fill_null(""),
            loaded.records.unique_ids().combine_chunks().take(pa.array(rows, mask=rows < 0)).fill_null(""),
            found.incomplete,
        )

    def _chosen(self) -> tuple[Settings, Sequence[int], str]:
        """The settings, the slots of their keys, and the country of a row that states none."""
        rulebook = self.setup.rulebook
        place = 0 if self.ruleset is None else rulebook.place_of(self.ruleset)
        ruleset, slots = rulebook.rulesets[place], rulebook.slots[place]
        own = ruleset.settings.default_country if place else None
        if self.rules is None:
            return ruleset.settings, slots, own or self.setup.country
        settings = RuleSettings("search", (), _parsed(self.rules))
        country = settings.default_country or own or self.setup.country
        return settings, range(len(rulebook.keys)) if self.ruleset is None else slots, country

    def _look_up(self, records: Records, progress: Progress) -> _Found:
        setup, rulebook = self.setup, self.setup.rulebook
        settings, slots, country = self._chosen()
        _check_themes(setup, records)
        with progress.stage("Standardising"):
            query = Prepared.within(replace(setup.context, country=country), records, progress)
        elements = query.elements
        both = {e: (*rulebook.supplied.get(e, ()), *groups) for e, groups in elements.supplied.items()}
        elements.supplied = {**rulebook.supplied, **{e: tuple(dict.fromkeys(groups)) for e, groups in both.items()}}
        judge = self._judge(settings, elements)
        with progress.stage("Blocking"):
            entries = rulebook.entries(elements, np.arange(len(records)), slots)
            proposals = Proposals(self.draft, entries, rulebook.limits * LIMIT_FACTOR)
        incomplete = np.zeros(len(records), bool)
        incomplete[proposals.overfull] = True

        # Copies differ in nothing but their hash, so one speaks for all unless these rules read that.
        singly = self.rules is not None and not rulebook.reads_hash and reads_hash(judge)
        members = self.draft.find(schema.index_table("form"), proposals.forms)
        members = members[np.lexsort((members["item"], members["key"]))]
        candidates = members["item"]
        if not len(members):
            nobody = candidates
            return _Found(nobody, nobody, nobody, nobody, np.empty(0, np.int8), np.empty(0, np.float32), incomplete)
        firsts = np.arange(len(members)) if singly else np.flatnonzero(starts_run(members["key"]))
        members, copies = members[firsts], run_lengths(firsts, len(members))
        starts, sizes = runs_of(schema.PAIR.numbers(members, "key"), proposals.forms)
        with progress.stage("Standardising"):
            loaded = Loaded(self.draft, setup, members["item"])
            stored = loaded.prepared(progress).elements
        comparer = Comparer(Elements.concat([stored, elements]), setup.context.frequencies, setup.context.lexicon)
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
                matched = matched[~Pairs(comparer, links.left[matched], links.right[matched]).holds(judge.never)]
            return links.between(rows[kept], places[kept]).take(matched)

        with progress.stage("Comparing"):
            links = Links.concat(progress.map(judged, proposals.batches()))
        hit = links.right
        return _Found(links.left, firsts[hit], copies[hit], candidates, links.level, links.score, incomplete)

    def _judge(self, settings: Settings, elements: Elements) -> Judge:
        rulebook = self.setup.rulebook
        for ruleset, judge in zip(rulebook.rulesets, rulebook.judges, strict=True):
            if ruleset.settings is settings and elements.supplied == rulebook.supplied:
                return judge
        return settings.judge(elements.supplied)


def query_of_fields(setup: Setup, fields: Fields) -> Source:
    known = {tagged.group.casefold(): tagged.group for layout in setup.layouts for tagged in layout.tags}
    if unknown := sorted(group for group in fields if group.strip().casefold() not in known):
        raise _unknown_groups(unknown, list(known.values()))
    tags: list[TaggedColumn] = []
    cells = []
    for group, own in fields.items():
        for tag, value in own:
            if tag is not Tag.UNIQUE_ID and value.strip():
                tags.append(TaggedColumn(f"field {len(tags) + 1}", tag, known[group.strip().casefold()]))
                cells.append(value)
    query = Source.of_rows("", ["", *(tagged.column for tagged in tags)], [["", *cells]])
    return _with_text_columns(setup, query.tagged(tags))


def _with_text_columns(setup: Setup, source: Source) -> Source:
    """With tags for the columns that the store compares as they are written, which nothing guesses.

    Such a column is the one that has the store's name for it or else, if it has another tag too, the one with that.
    """
    given = {one.group for one in source.tags if one.tag is Tag.GENERIC_STRING}
    names = {name.strip().casefold(): name for name in source.table.column_names}
    theirs, added = _sole_columns(source.tags), {}
    for layout in setup.layouts:
        for text in (one for one in layout.tags if one.tag is Tag.GENERIC_STRING and one.group not in given):
            alike = (theirs.get(role) for role, own in _sole_columns(layout.tags).items() if own == text.column)
            if column := names.get(text.column.strip().casefold()) or next(filter(None, alike), None):
                added[text.group] = replace(text, column=column)
    return source.tagged([*source.tags, *added.values()]) if added else source


def _sole_columns(tags: Sequence[TaggedColumn]) -> dict[tuple[Tag, str], str]:
    """By tag and group, where only one column has them."""
    roles = [(one.tag, one.group) for one in tags]
    return {role: one.column for role, one in zip(roles, tags, strict=True) if roles.count(role) == 1}


def _check_themes(setup: Setup, records: Records) -> None:
    """A name or address in a group where the store has none would match nothing, which must not pass for an answer."""
    stored = [tagged for layout in setup.layouts for tagged in layout.tags]
    for theme in (NAME_TAGS, ADDRESS_TAGS - {Tag.COUNTRY}, {Tag.COMPANY}):
        groups = list(dict.fromkeys(tagged.group for tagged in stored if tagged.tag in theme))
        asked = {tagged.group for source in records.sources for tagged in source.tags if tagged.tag in theme}
        if groups and asked and asked.isdisjoint(groups):
            raise _unknown_groups(sorted(asked), groups)


def _unknown_groups(unknown: Sequence[str], known: Sequence[str]) -> SamewiseError:
    given, valid = (", ".join(f'"{group}"' for group in groups) for groups in (unknown, known))
    return SamewiseError(f"The store has no such fields in these groups: {given}. Use one of: {valid}.")


@lru_cache(16)
def _parsed(rules: str) -> Ruleset:
    return parse_rules(rules)
