"""Standardised records, ready to be keyed and compared under any settings."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.arrays import Ints
from samewise.matching.comparing import Comparer, columns_read
from samewise.matching.forms import Forms, fingerprints
from samewise.matching.frequencies import Frequencies
from samewise.matching.settings import Judge, Settings
from samewise.progress import Progress
from samewise.sources.records import Records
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
    def __init__(self, records: Records, elements: Elements, context: Context) -> None:
        self.records, self.elements, self.context = records, elements, context
        self.comparer = Comparer(elements, context.frequencies, context.lexicon)
        self._forms: dict[bool, Forms] = {}

    @staticmethod
    def learning(records: Records, country: str, lexicon: Lexicon, progress: Progress) -> Prepared:
        """Learn the context from these records."""
        elements, learned = standardise(records, country, lexicon, None, progress)
        return Prepared(records, elements, Context(country, lexicon, learned, Frequencies(elements)))

    @staticmethod
    def within(context: Context, records: Records, progress: Progress | None = None) -> Prepared:
        """Each record comes out as it would among any others."""
        elements, _ = standardise(records, context.country, context.lexicon, context.learned, progress)
        return Prepared(records, elements, context)

    def tagged_for(self, settings: Settings, progress: Progress) -> Prepared:
        """Standardised again if the settings read columns that are not tagged yet."""
        records = settings.tagging(self.records)
        return self if records is self.records else Prepared.within(self.context, records, progress)

    def forms(self, *judges: Judge, progress: Progress | None = None) -> Forms:
        with_hash = any(map(reads_hash, judges))
        if with_hash not in self._forms:
            self._forms[with_hash] = Forms.of(fingerprints(self.elements, progress or Progress(), with_hash=with_hash))
        return self._forms[with_hash]

    def unique_ids(self, rows: Ints) -> list[tuple[str, str]]:
        """The unique ID and the source's name, which together order copies, for rows that ascend."""
        names = [self.records.sources[place].name for place in self.records.source_of(rows)]
        return list(zip(self.records.unique_ids().take(np.asarray(rows)).to_pylist(), names, strict=True))


def reads_hash(judge: Judge) -> bool:
    in_keys = any(part.element is Element.HASH for key in judge.keys for part in key.parts)
    return in_keys or any(name.element is Element.HASH for name in columns_read(*judge.nodes, *judge.nevers))
