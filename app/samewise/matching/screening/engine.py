"""The steps of screening, from two sets of records to each row's best match."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np

from samewise.core.arrays import Bools, Floats, Ints, starts_run
from samewise.core.errors import SamewiseError
from samewise.core.hashing import mix, salt
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.matching.blocking.keying import Keyer
from samewise.matching.copies import CopyGroups
from samewise.matching.judge import SCORE_BY_LEVEL, Judge
from samewise.matching.prepared import Prepared
from samewise.matching.screening.addresses import address_settings
from samewise.matching.screening.details import DETAILS, Held
from samewise.matching.screening.joining import (
    Candidates,
    Join,
    levels_with_themselves,
    matches_among,
)
from samewise.matching.screening.results import (
    BY_REVIEWER,
    BY_SETTINGS,
    FIRST_ADDRESS_REASON,
    Screened,
)
from samewise.matching.screening.tagging import lined_up, partners
from samewise.matching.settings import Settings
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import Element

# A pair that only the screening rules match counts as Probable, and a reviewer's pair as Exact.
_LEVEL_WITHOUT_SETTINGS = 2
_LEVEL_OF_A_DECISION = 0
_WEAKEST_LEVEL = NO_MATCH - 1
# Where a phone or email would make more pairs than this, its first entry stands for the rest.
_MOST_PAIRS_A_VALUE = 10_000
_ROW_BITS = 32


def screen(
    rows: Records,
    entries: Records,
    settings: Settings,
    country: str,
    lexicon: Lexicon,
    progress: Progress,
    decided_same: Ints | None = None,
) -> Screened:
    """Find, for each row, the entries that rule it out.

    Whatever is learned from data is learned here, from both lists, so the answer does not depend
    on where either is kept. `decided_same` holds pairs of a row and an entry that a reviewer joined.
    """
    records = lined_up(settings.tagging(Records((*rows.sources, *entries.sources))))
    for source in records.sources:
        if all(tagged.tag is Tag.UNIQUE_ID for tagged in source.tags):
            raise SamewiseError(
                f"No column of {source.name} is tagged. Say which hold names, addresses and so on."
            )

    with progress.stage("Standardising"):
        prepared = Prepared.learning(records, country, lexicon, progress)
        held = progress.map(lambda detail: detail.held_by(prepared), DETAILS)
    judge = settings.without_model().fitted(prepared, progress).judge(prepared.elements.supplied)

    is_entry = np.arange(len(records)) >= len(rows)
    with progress.stage("Finding copies"):
        forms = _forms(prepared.copy_groups(judge, progress=progress), held, is_entry)
    search = _Search(prepared, forms, is_entry, progress)
    for reason, values in enumerate(held):
        search.by_detail(values, reason)
    search.by_comparing(judge)

    screened = search.result(rows, entries)
    if decided_same is not None:
        _add_decisions(screened, decided_same)
    return screened


def _forms(standardised: CopyGroups, held: list[Held], is_entry: Bools) -> CopyGroups:
    """Return the copies: records of one list that standardise alike and hold the same details."""
    fingerprints = standardised.fingerprints.copy()
    fingerprints[is_entry] += salt("entry")
    for values in held:
        np.add.at(fingerprints, values.rows, values.hashes)
    return CopyGroups.of(mix(fingerprints))


def _add_decisions(screened: Screened, decided_same: Ints) -> None:
    """Mark as removed the rows that nothing but a reviewer's decision joins to an entry."""
    rows, entries = decided_same[~screened.removed[decided_same[:, 0]]].T
    screened.matches[rows] = 1
    screened.entry[rows] = entries
    screened.level[rows] = _LEVEL_OF_A_DECISION
    screened.score[rows] = SCORE_BY_LEVEL[_LEVEL_OF_A_DECISION]
    screened.reason[rows] = BY_REVIEWER


@dataclass(frozen=True, eq=False)
class _Hits:
    """Pairs of a row and an entry that match. The level is NO_MATCH unless the settings gave one."""

    rows: Ints
    entries: Ints
    reason: Ints
    level: Ints
    score: Floats

    @staticmethod
    def without_level(rows: Ints, entries: Ints, reason: Ints | int) -> _Hits:
        """Return the hits that a screening rule found."""
        size = len(rows)
        reasons = np.broadcast_to(reason, size).astype(np.int8)
        return _Hits(
            rows, entries, reasons, np.full(size, NO_MATCH, np.int8), np.zeros(size, np.float32)
        )

    @staticmethod
    def merge(parts: list[_Hits]) -> _Hits:
        """Return each pair once, by row and then entry, with its first reason and any level."""
        hits = _Hits(
            *(
                np.concatenate([getattr(part, field.name) for part in parts])
                for field in fields(_Hits)
            )
        )
        pairs = hits.rows.astype(np.int64) << _ROW_BITS | hits.entries
        order = np.argsort(pairs)
        starts = np.flatnonzero(starts_run(pairs[order]))

        level = np.minimum.reduceat(hits.level[order], starts)
        score = np.maximum.reduceat(hits.score[order], starts)
        unlevelled = level == NO_MATCH
        level[unlevelled] = _LEVEL_WITHOUT_SETTINGS
        score[unlevelled] = SCORE_BY_LEVEL[_LEVEL_WITHOUT_SETTINGS]
        reason = np.minimum.reduceat(hits.reason[order], starts)
        return _Hits(hits.rows[order[starts]], hits.entries[order[starts]], reason, level, score)


class _Search:
    """Gathers the hits of each rule. Only the first of several copies is ever compared."""

    def __init__(
        self, prepared: Prepared, forms: CopyGroups, is_entry: Bools, progress: Progress
    ) -> None:
        self._prepared = prepared
        self._first_copy = forms.first_copy
        self._originals = forms.rows
        self._copies = np.bincount(forms.first_copy, minlength=len(is_entry))
        self._is_entry = is_entry
        self._progress = progress

        self._hits: list[_Hits] = []
        self._thin = np.ones(len(is_entry), bool)
        self._incomplete = np.zeros(len(is_entry), bool)
        self._fewest_matches = np.zeros(len(is_entry), np.int64)

    def by_detail(self, held: Held, reason: int) -> None:
        """Pair each row with the entries that hold one of its values, however many do."""
        originals = np.flatnonzero(self._copies[held.rows] > 0)
        originals = originals[np.argsort(held.rows[originals], kind="stable")]
        self._thin[held.rows] = False
        join = Join.on(held.rows[originals], held.hashes[originals], self._is_entry)

        # A running total gives the number of entries, with their copies, that hold each value.
        entries_before = np.append(0, self._copies[join.entries].cumsum())
        holders = entries_before[join.starts + join.sizes] - entries_before[join.starts]
        np.maximum.at(self._fewest_matches, join.rows, holders)

        rows_sharing = np.bincount(join.starts)[join.starts]
        crowded = rows_sharing * join.sizes > _MOST_PAIRS_A_VALUE
        rows, entries = join._replace(sizes=np.where(crowded, 1, join.sizes)).pairs()
        self._hits.append(_Hits.without_level(rows, entries, reason))

    def by_comparing(self, settings_judge: Judge) -> None:
        """Pair the rows and entries that the address rules match, or the settings at any level."""
        context = self._prepared.context
        size = len(self._is_entry)
        elements, record_of = self._with_partners()
        is_entry = self._is_entry[record_of]
        people = np.concatenate([self._originals, np.arange(size, len(elements))])
        address_judge = address_settings(context.country).judge(elements.supplied)

        with self._progress.stage("Blocking"):
            keyer = Keyer(elements)
            candidates = (
                Candidates.of(keyer, settings_judge, self._originals, is_entry, self._progress),
                Candidates.of(keyer, address_judge, people, is_entry, self._progress),
            )
        with self._progress.stage("Comparing"):
            by_settings, by_address = matches_among(candidates, elements, context, self._progress)

        reasons: Ints = np.full(len(by_settings), BY_SETTINGS, np.int8)
        self._hits.append(
            _Hits(
                by_settings.left, by_settings.right, reasons, by_settings.level, by_settings.score
            )
        )
        reasons = FIRST_ADDRESS_REASON + by_address.level
        self._hits.append(
            _Hits.without_level(record_of[by_address.left], record_of[by_address.right], reasons)
        )
        for proposed in candidates:
            self._incomplete[record_of[proposed.incomplete]] = True
            self._note_usable(proposed.judge, proposed.keyed[:size])

    def _with_partners(self) -> tuple[Elements, Ints]:
        """Return the records and then the second person of each couple, and the record of each."""
        elements = self._prepared.elements
        couples, second_people = partners(self._prepared, self._originals)
        record_of = np.concatenate([np.arange(len(elements)), couples])
        if len(couples):
            elements = Elements.concat(
                [elements, Prepared.within(self._prepared.context, second_people).elements]
            )
        return elements, record_of

    def _note_usable(self, judge: Judge, keyed: Bools) -> None:
        """Note as not thin the records that the judge would match to a copy of themselves."""
        doubtful = np.flatnonzero(self._thin & keyed)
        elements = self._prepared.elements.take(doubtful)
        levels = levels_with_themselves(elements, self._prepared.context, judge)

        # "Voss, BA1 5AL" is just like enough to its own copy, but not to any Voss with a forename.
        surname_only = (
            elements.column(Element.SURNAME).populated
            & ~elements.column(Element.FORENAMES).populated
        )
        usable = np.where(surname_only, levels < _WEAKEST_LEVEL, levels < NO_MATCH)
        self._thin[doubtful[usable]] = False

    def result(self, rows: Records, entries: Records) -> Screened:
        """Return each row's best hit: by level, then score, then reason, then the entries' order."""
        size = len(rows)
        hits = _Hits.merge(self._hits)
        self._thin[hits.rows] = False
        self._thin[hits.entries] = False
        thin = self._thin[self._first_copy]

        matches = np.bincount(hits.rows, self._copies[hits.entries], size).astype(np.int64)
        matches = np.maximum(matches, self._fewest_matches[:size])

        order = np.lexsort((hits.reason, -hits.score, hits.level, hits.rows))
        best = order[starts_run(hits.rows[order])]
        # A row with no hit points past the last one, at the value that is appended for it.
        hit_of_original = np.full(size, len(hits.rows))
        hit_of_original[hits.rows[best]] = best
        original = self._first_copy[:size]
        hit = hit_of_original[original]

        return Screened(
            rows,
            entries,
            matches=matches[original],
            entry=np.append(hits.entries - size, -1)[hit],
            level=np.append(hits.level, NO_MATCH)[hit],
            score=np.append(hits.score, 0)[hit],
            reason=np.append(hits.reason, -1)[hit],
            incomplete=self._incomplete[original],
            thin_rows=np.flatnonzero(thin[:size]),
            thin_entries=np.flatnonzero(thin[size:]),
        )
