"""Standardised records, ready to be keyed and compared under any settings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.comparing.evaluation import Comparer, columns_read
from samewise.matching.copies import Forms, fingerprints
from samewise.matching.frequencies import Frequencies
from samewise.matching.settings import Judge, Settings
from samewise.standardise.elements import Elements
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import standardise
from samewise.standardise.vocabulary import Element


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
        self._copies: dict[bool, Forms] = {}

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

    def tagged_for(self, settings: Settings, progress: Progress) -> Prepared:
        """Return these records, standardised again if the settings need more columns tagged."""
        records = settings.tagging(self.records)
        if records is self.records:
            return self
        return Prepared.within(self.context, records, progress)

    def forms(self, *judges: Judge, progress: Progress | None = None) -> Forms:
        """Return the groups of copies, whose records none of the judges can tell apart."""
        with_hash = any(reads_hash(judge) for judge in judges)
        if with_hash not in self._copies:
            hashes = fingerprints(self.elements, progress or Progress(), with_hash=with_hash)
            self._copies[with_hash] = Forms.of(hashes)
        return self._copies[with_hash]

    def unique_ids(self, rows: Ints) -> list[tuple[str, str]]:
        """Return the unique ID and the source's name for each of some ascending rows."""
        ids = self.records.unique_ids().take(np.asarray(rows)).to_pylist()
        names = [self.records.sources[index].name for index in self.records.source_of(rows)]
        return list(zip(ids, names, strict=True))


def reads_hash(judge: Judge) -> bool:
    """Return whether any of the judge's keys or rules reads the Hash element."""
    for key in judge.keys:
        if any(part.element is Element.HASH for part in key.parts):
            return True
    columns = columns_read(*judge.nodes, *judge.nevers)
    return any(column.element is Element.HASH for column in columns)
