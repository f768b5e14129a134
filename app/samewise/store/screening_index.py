"""What a store can tell screening, so that a few rows need not be compared with all of it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.matching.blocking.identity_keys import IdentityKey
from samewise.matching.blocking.keying import key_variants
from samewise.matching.judge import Judge
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.screening.engine import EntryIndex
from samewise.standardise.elements import Elements, Supplied
from samewise.standardise.vocabulary import Element
from samewise.store.config import StoreConfig
from samewise.store.reading import LoadedRecords
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

# Once a store has grown or shrunk by this share, what it learned is no longer relied on.
_MOST_CHANGE_SINCE_LEARNING = 0.1


def screening_index(
    transaction: Transaction, config: StoreConfig, stored: LoadedRecords, country: str
) -> EntryIndex | None:
    """Return the index of all the `stored` records, or None if they must be standardised afresh."""
    change = abs(len(stored.ids) - config.learned_from)
    if country != config.country or change > _MOST_CHANGE_SINCE_LEARNING * config.learned_from:
        return None
    keys = _StoredKeys(transaction, config, stored)
    return EntryIndex(config.context, keys.sharing_a_key)


def _is_whole_phone(part: KeyPart) -> bool:
    keeps_digits = part.algorithm in (Algorithm.NO_CHANGE, Algorithm.SIMPLIFIED_STRING)
    return part.element is Element.PHONE and keeps_digits and not part.truncate_to


@dataclass(frozen=True)
class _StoredKeys:
    """Looks the keys of some rows up in the store's index of blocks."""

    transaction: Transaction
    config: StoreConfig
    stored: LoadedRecords

    def sharing_a_key(self, judge: Judge, rows: Elements, entries: Records) -> Ints | None:
        """Return the positions of the records in the rows' blocks, or None if it cannot tell."""
        compiled = self.config.compiled
        if not self._holds_the_same_values(entries):
            return None

        sources = zip(entries.sources, self.stored.records.sources, strict=True)
        phones_were_joined = any(new.table is not old.table for new, old in sources)

        slots = []
        for key in judge.keys:
            # Screening's own search of the text finds every record that is identical to a row.
            if isinstance(key, IdentityKey):
                continue
            if any(part.element not in compiled.supplied for part in key.parts):
                continue
            if phones_were_joined and any(part.element is Element.PHONE for part in key.parts):
                # The index holds only the last part of each number. The search finds whole ones.
                if any(map(_is_whole_phone, key.parts)):
                    continue
                return None
            if not self._is_indexed(key, rows.supplied):
                return None
            slots.append(compiled.keys.index(key))

        blocks = compiled.entries(rows, np.arange(len(rows)), slots).blocks
        fingerprints = self.transaction.find(schema.KEYS, blocks)["item"]
        return self.stored.rows_of(self.transaction.records_with("form", fingerprints))

    def _holds_the_same_values(self, entries: Records) -> bool:
        """Return whether any tags that screening has added only repeat a group as the default one.

        With several sources, they may repeat a different group in each.
        """
        for source, layout in zip(entries.sources, self.config.layouts, strict=True):
            added = set(source.tags) - set(layout.tags)
            if added and len(entries.sources) > 1:
                return False
            if any(tagged.tag is Tag.GENERIC_STRING for tagged in added):
                return False
        return True

    def _is_indexed(self, key: Key, supplied: Supplied) -> bool:
        """Return whether the store has indexed the key for each choice of groups that is read."""
        compiled = self.config.compiled
        if key not in compiled.keys:
            return False

        indexed = key_variants(key, compiled.supplied)
        for groups in key_variants(key, supplied):
            stored_groups = []
            for part, group in zip(key.parts, groups, strict=True):
                available = compiled.supplied[part.element]
                if group in available:
                    stored_groups.append(group)
                elif not group:
                    stored_groups.append(available[0])
            # No stored record has a key that reads a group which only the rows have.
            if len(stored_groups) == len(groups) and tuple(stored_groups) not in indexed:
                return False
        return True
