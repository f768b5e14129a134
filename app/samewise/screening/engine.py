"""The steps of screening, from two sets of records to each row's best match.

Placeholders, towns, frequencies and any model are learned from both lists together. But a few rows
add nothing to what very many entries teach, so then the entries alone are learned from. A store
has learned just that already, and so need only standardise a shortlist of its entries.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.matching.judge import SCORE_BY_LEVEL, Judge
from samewise.matching.prepared import Context, Prepared
from samewise.matching.rule_constants import check_constants
from samewise.matching.settings import Settings
from samewise.screening.finding import find_matches
from samewise.screening.results import BY_REVIEWER, WHAT_IS_ENOUGH, Screened
from samewise.screening.shortlist import shortlist
from samewise.screening.tagging import lined_up
from samewise.standardise.elements import Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import supplied_by

# For more rows than this, searching the text takes nearly as long as standardising it.
_MOST_FEW_ROWS = 100
_FEWEST_MANY_ENTRIES = 20_000
# A pair that a reviewer joined counts as Exact.
_LEVEL_OF_A_DECISION = 0


@dataclass(frozen=True)
class EntryIndex:
    """What a store already knows of its entries.

    `sharing_a_key` takes a judge, standardised rows, and the lined-up entries. It returns the
    positions of the entries that share one of the judge's keys with any row, or None if the store
    has not indexed those keys.
    """

    context: Context
    sharing_a_key: Callable[[Judge, Elements, Records], Ints | None]


def screen(
    rows: Records,
    entries: Records,
    settings: Settings,
    country: str,
    lexicon: Lexicon,
    progress: Progress,
    *,
    decided_same: Ints | None = None,
    index: EntryIndex | None = None,
    learned_from: Prepared | None = None,
) -> Screened:
    """Find, for each row, the entries that rule it out. Refuse entries of which none could.

    `decided_same` holds the pairs of a row and an entry that a reviewer joined. An `index` only
    saves time, and needs `settings` that were fitted to the entries. So does `learned_from`, which
    holds the records to which they were fitted.
    """
    if not len(entries):
        raise _no_entries(entries)
    records = lined_up(settings.tagging(Records((*rows.sources, *entries.sources))))
    _check_tagged(records)
    lists = _Lists(rows, entries, records)

    screened = None
    if lists.are_lopsided and index is not None:
        screened = _screen_shortlist(lists, settings, index, progress)
    elif learned_from is not None and lists.are_learned_from(learned_from.records):
        judge = settings.judge(learned_from.elements.supplied)
        screened = find_matches(rows, entries, learned_from, judge, progress)
    if screened is None:
        screened = _screen_all(lists, settings.without_model(), country, lexicon, progress)

    if decided_same is not None:
        _add_decisions(screened, decided_same)
    if len(screened.thin_entries) == len(entries):
        raise _no_usable_entry(entries)
    return screened


def check_each_source_usable(screened: Screened) -> None:
    """Refuse a do-not-contact file that could remove nobody, although the others could."""
    entries = screened.entries
    sources_of_thin = entries.source_of(screened.thin_entries)
    thin_counts = np.bincount(sources_of_thin, minlength=len(entries.sources))
    for source, thin_count in zip(entries.sources, thin_counts, strict=True):
        if not len(source):
            raise _no_entries(Records((source,)))
        if thin_count == len(source):
            raise _no_usable_entry(Records((source,)))


@dataclass(frozen=True)
class _Lists:
    """The rows and the entries as they were given, and `both` of them lined up."""

    rows: Records
    entries: Records
    both: Records

    @property
    def are_lopsided(self) -> bool:
        """Whether there are few rows and very many entries."""
        return len(self.rows) <= _MOST_FEW_ROWS and len(self.entries) >= _FEWEST_MANY_ENTRIES

    def are_learned_from(self, records: Records) -> bool:
        """Return whether these are just the records that screening would learn from."""
        if self.are_lopsided or len(records.sources) != len(self.both.sources):
            return False
        return all(
            mine.table is theirs.table and mine.tags == theirs.tags
            for mine, theirs in zip(self.both.sources, records.sources, strict=True)
        )

    @property
    def lined_up_rows(self) -> Records:
        return Records(self.both.sources[: len(self.rows.sources)])

    @property
    def lined_up_entries(self) -> Records:
        return Records(self.both.sources[len(self.rows.sources) :])


def _screen_all(
    lists: _Lists, settings: Settings, country: str, lexicon: Lexicon, progress: Progress
) -> Screened:
    """Learn from the records, standardise them all, and screen them."""
    with progress.stage("Standardising"):
        if lists.are_lopsided:
            learned_from = Prepared.learning(
                settings.tagging(lists.entries), country, lexicon, progress
            )
            prepared = _prepared_like(learned_from, lists, progress)
        else:
            learned_from = Prepared.learning(lists.both, country, lexicon, progress)
            prepared = learned_from

    judge = settings.fitted(learned_from, progress).judge(prepared.elements.supplied)
    check_constants(judge, prepared)
    return find_matches(lists.rows, lists.entries, prepared, judge, progress)


def _prepared_like(entries: Prepared, lists: _Lists, progress: Progress) -> Prepared:
    """Return both lists in the entries' context. The entries are reused if they are unchanged."""
    for old, new in zip(entries.records.sources, lists.lined_up_entries.sources, strict=True):
        if new.tags != old.tags or new.table is not old.table:
            return Prepared.within(entries.context, lists.both, progress)

    rows = Prepared.within(entries.context, lists.lined_up_rows)
    elements = Elements.concat([rows.elements, entries.elements])
    return Prepared(lists.both, elements, entries.context)


def _screen_shortlist(
    lists: _Lists, settings: Settings, index: EntryIndex, progress: Progress
) -> Screened | None:
    """Screen against only the entries that matter, or return None if the index cannot tell."""
    with progress.stage("Shortlisting"):
        rows = Prepared.within(index.context, lists.lined_up_rows)
        rows.elements.supplied = supplied_by(lists.both)
        judge = settings.judge(rows.elements.supplied)
        sharing_a_key = index.sharing_a_key(judge, rows.elements, lists.lined_up_entries)
        if sharing_a_key is None:
            return None
        chosen = np.union1d(sharing_a_key, shortlist(rows, lists.lined_up_entries, progress))

    with progress.stage("Standardising"):
        chosen_entries = lists.lined_up_entries.take(chosen)
        both = Records((*rows.records.sources, *chosen_entries.sources))
        prepared = Prepared.within(index.context, both, progress)
    screened = find_matches(lists.rows, chosen_entries, prepared, judge, progress)

    # A row without an entry has -1, which picks the -1 that is appended.
    entry = np.append(chosen, -1)[screened.entry]
    thin_entries = chosen[screened.thin_entries]
    return replace(screened, entries=lists.entries, entry=entry, thin_entries=thin_entries)


def _add_decisions(screened: Screened, decided_same: Ints) -> None:
    """Mark as removed the rows that nothing but a reviewer's decision joins to an entry."""
    is_new = ~screened.removed[decided_same[:, 0]]
    rows = decided_same[is_new, 0]
    screened.entry[rows] = decided_same[is_new, 1]
    screened.matches[rows] = 1
    screened.level[rows] = _LEVEL_OF_A_DECISION
    screened.score[rows] = SCORE_BY_LEVEL[_LEVEL_OF_A_DECISION]
    screened.reason[rows] = BY_REVIEWER


def _check_tagged(records: Records) -> None:
    for source in records.sources:
        if len(source) and all(tagged.tag is Tag.UNIQUE_ID for tagged in source.tags):
            raise SamewiseError(
                f"No column of {source.name} is tagged. Say which hold names, addresses and so on."
            )


def _no_entries(entries: Records) -> SamewiseError:
    return SamewiseError(
        f"The do-not-contact list {_names(entries)} has no entries, so it would remove nobody. "
        "Export it again, or leave it out."
    )


def _no_usable_entry(entries: Records) -> SamewiseError:
    return SamewiseError(
        f"No entry of the do-not-contact list {_names(entries)} holds enough to remove anyone. "
        f"An entry needs {WHAT_IS_ENOUGH}. Check the list and the tags of its columns."
    )


def _names(records: Records) -> str:
    return ", ".join(source.name for source in records.sources)
