"""Applies each rule of screening to standardised records, and picks each row's best entry."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools
from samewise.core.hashing import mix, salt
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.blocking.keying import Keyer
from samewise.matching.copies import CopyGroups
from samewise.matching.judge import Judge
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH
from samewise.screening.addresses import address_settings
from samewise.screening.details import DETAILS, DetailValues
from samewise.screening.hits import Hits
from samewise.screening.joining import (
    Candidates,
    Join,
    levels_with_themselves,
    matches_among,
)
from samewise.screening.results import BY_SETTINGS, FIRST_ADDRESS_REASON, Screened
from samewise.screening.tagging import with_partners
from samewise.standardise.vocabulary import Element

_WEAKEST_LEVEL = NO_MATCH - 1
# Where a phone or email would make more pairs than this, its first entry stands for the rest.
_MOST_PAIRS_A_VALUE = 10_000


def find_matches(
    rows: Records, entries: Records, prepared: Prepared, judge: Judge, progress: Progress
) -> Screened:
    """Return each row's best entry. `prepared` holds the rows and then the entries."""
    is_entry = np.arange(len(prepared.records)) >= len(rows)
    with progress.stage("Finding copies"):
        details = progress.map(lambda detail: detail.values_in(prepared), DETAILS)
        copies = _copies(prepared.copy_groups(judge, progress=progress), details, is_entry)

    finder = _HitFinder(prepared, copies, is_entry, progress)
    for reason, values in enumerate(details):
        finder.add_shared_details(values, reason)
    finder.add_compared_pairs(judge)
    return finder.result(rows, entries)


def _copies(standardised: CopyGroups, details: list[DetailValues], is_entry: Bools) -> CopyGroups:
    """Return the copies: records of one list that standardise alike and hold the same details."""
    fingerprints = standardised.fingerprints.copy()
    fingerprints[is_entry] += salt("entry")
    for values in details:
        # Unlike `+=`, this adds every value of a record that has several.
        np.add.at(fingerprints, values.rows, values.hashes)
    return CopyGroups.of(mix(fingerprints))


class _HitFinder:
    """Gathers the hits of each rule. Only the first of several copies is ever compared."""

    def __init__(
        self, prepared: Prepared, copies: CopyGroups, is_entry: Bools, progress: Progress
    ) -> None:
        size = len(is_entry)
        self._prepared = prepared
        self._is_entry = is_entry
        self._progress = progress

        self._first_copy = copies.first_copy
        self._originals = copies.rows
        # An original counts itself among its copies, and a later copy has none.
        self._copy_counts = np.bincount(copies.first_copy, minlength=size)

        self._hits: list[Hits] = []
        self._is_thin = np.ones(size, bool)
        self._is_incomplete = np.zeros(size, bool)
        self._fewest_matches = np.zeros(size, np.int64)

    def add_shared_details(self, values: DetailValues, reason: int) -> None:
        """Pair each row with the entries that hold one of its values, however many do."""
        self._is_thin[values.rows] = False
        of_originals = np.flatnonzero(self._copy_counts[values.rows] > 0)
        by_record = of_originals[np.argsort(values.rows[of_originals], kind="stable")]
        join = Join.on(values.rows[by_record], values.hashes[by_record], self._is_entry)

        # A running total gives the number of entries, with their copies, that hold each value.
        entries_before = np.append(0, self._copy_counts[join.entries].cumsum())
        holders = entries_before[join.starts + join.sizes] - entries_before[join.starts]
        np.maximum.at(self._fewest_matches, join.rows, holders)

        # The rows that share a value have the same start in the join.
        rows_sharing = np.bincount(join.starts)[join.starts]
        is_crowded = rows_sharing * join.sizes > _MOST_PAIRS_A_VALUE
        rows, entries = join._replace(sizes=np.where(is_crowded, 1, join.sizes)).pairs()
        self._hits.append(Hits.without_level(rows, entries, reason))

    def add_compared_pairs(self, settings_judge: Judge) -> None:
        """Pair the rows and entries that the address rules match, or the settings at any level."""
        context = self._prepared.context
        progress = self._progress
        size = len(self._is_entry)

        # The address rules also see the second person of each couple, who follows the records.
        elements, record_of = with_partners(self._prepared, self._originals)
        people = np.concatenate([self._originals, np.arange(size, len(elements))])
        is_entry = self._is_entry[record_of]
        address_judge = address_settings().judge(elements.supplied)

        with progress.stage("Blocking"):
            keyer = Keyer(elements)
            candidates = (
                Candidates.of(keyer, settings_judge, self._originals, is_entry, progress),
                Candidates.of(keyer, address_judge, people, is_entry, progress),
            )
        with progress.stage("Comparing"):
            by_settings, by_address = matches_among(candidates, elements, context, progress)

        settings_hits = Hits(
            rows=by_settings.left,
            entries=by_settings.right,
            reason=np.full(len(by_settings), BY_SETTINGS, np.int8),
            level=by_settings.level,
            score=by_settings.score,
        )
        address_hits = Hits.without_level(
            rows=record_of[by_address.left],
            entries=record_of[by_address.right],
            reason=FIRST_ADDRESS_REASON + by_address.level,
        )
        self._hits += [settings_hits, address_hits]

        for proposed in candidates:
            self._is_incomplete[record_of[proposed.incomplete]] = True
            self._note_usable(proposed.judge, proposed.keyed[:size])

    def _note_usable(self, judge: Judge, is_keyed: Bools) -> None:
        """Note as not thin the records that the judge would match to a copy of themselves."""
        doubtful = np.flatnonzero(self._is_thin & is_keyed)
        elements = self._prepared.elements.take(doubtful)
        levels = levels_with_themselves(elements, self._prepared.context, judge)

        # "Voss, BA1 5AL" is just like enough to its own copy, but not to any Voss with a forename.
        has_surname = elements.column(Element.SURNAME).populated
        has_only_surname = has_surname & ~elements.column(Element.FORENAMES).populated
        is_usable = np.where(has_only_surname, levels < _WEAKEST_LEVEL, levels < NO_MATCH)
        self._is_thin[doubtful[is_usable]] = False

    def result(self, rows: Records, entries: Records) -> Screened:
        """Return each row's best hit. A copy gets the same as its original."""
        size = len(rows)
        hits = Hits.merge(self._hits)
        self._is_thin[hits.rows] = False
        self._is_thin[hits.entries] = False
        is_thin = self._is_thin[self._first_copy]

        counted = np.bincount(hits.rows, weights=self._copy_counts[hits.entries], minlength=size)
        matches = np.maximum(counted.astype(np.int64), self._fewest_matches[:size])

        # A row with no hit points past the last one, at the value that is appended for it below.
        best = hits.best_of_each_row()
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
            incomplete=self._is_incomplete[original],
            thin_rows=np.flatnonzero(is_thin[:size]),
            thin_entries=np.flatnonzero(is_thin[size:]),
        )
