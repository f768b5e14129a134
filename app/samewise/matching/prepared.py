"""Standardised records, ready to be keyed and compared under any settings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.comparing.evaluation import Comparer
from samewise.matching.copies import CopyGroups, fingerprints
from samewise.matching.frequencies import Frequencies
from samewise.matching.judge import Judge
from samewise.standardise.elements import Elements
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import standardise


@dataclass(frozen=True, eq=False)
class Context:
    """All that decides how a record is standardised and weighed, other than the record itself."""

    country: str
    lexicon: Lexicon
    learned: Learned
    frequencies: Frequencies


class Prepared:
    """Records with their standardised elements, their context, and a comparer for their pairs."""

    def __init__(self, records: Records, elements: Elements, context: Context) -> None:
        self.records = records
        self.elements = elements
        self.context = context
        self.comparer = Comparer(elements, context.frequencies, context.lexicon)
        # The groups of copies are cached by whether the Hash element counts.
        self._copies: dict[bool, CopyGroups] = {}

    @staticmethod
    def learning(records: Records, country: str, lexicon: Lexicon, progress: Progress) -> Prepared:
        """Standardise the records, and learn a new context from them."""
        elements, learned = standardise(records, country, lexicon, None, progress)
        context = Context(country, lexicon, learned, Frequencies(elements))
        return Prepared(records, elements, context)

    @staticmethod
    def within(context: Context, records: Records, progress: Progress | None = None) -> Prepared:
        """Standardise the records in a context that was learned before.

        Nothing is learned, so a record comes out the same whichever records are with it.
        """
        elements, _ = standardise(
            records, context.country, context.lexicon, context.learned, progress
        )
        return Prepared(records, elements, context)

    def retagged(self, records: Records, progress: Progress) -> Prepared:
        """Return these same records under other tags, standardised again if the tags differ."""
        if records is self.records:
            return self
        return Prepared.within(self.context, records, progress)

    def copy_groups(self, *judges: Judge, progress: Progress | None = None) -> CopyGroups:
        """Return the groups of copies, whose records none of the judges can tell apart."""
        with_hash = any(judge.reads_hash for judge in judges)
        if with_hash not in self._copies:
            hashes = fingerprints(self.elements, progress or Progress(), with_hash=with_hash)
            self._copies[with_hash] = CopyGroups.of(hashes)
        return self._copies[with_hash]

    def unique_ids(self, rows: Ints) -> list[tuple[str, str]]:
        """Return the unique ID and the source's name for each of some ascending rows."""
        ids = self.records.unique_ids().take(np.asarray(rows)).to_pylist()
        names = [self.records.sources[index].name for index in self.records.source_of(rows)]
        return list(zip(ids, names, strict=True))
