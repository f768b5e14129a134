"""The examples that were picked from a store.

They are kept in the store, so they are encrypted with it and erased with their records.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from samewise.evaluate.examples import Example, dump_examples, parse_examples
from samewise.store.maintenance.notes import RULE_EXAMPLES
from samewise.store.store import Store


@dataclass(frozen=True)
class KeptExample:
    """This is an example as a store keeps it."""

    example: Example
    # These are the internal IDs of the records that it was made from. A typed example has none.
    records: tuple[int, ...] = ()


def store_examples(store: Store) -> list[KeptExample]:
    """Return the examples that a store holds."""
    examples = []
    for entry in store.values.get(RULE_EXAMPLES).values():
        example = parse_examples(entry["example"])[0]
        examples.append(KeptExample(example, tuple(entry["records"])))
    return examples


def rewrite_store_examples(
    store: Store, edit: Callable[[list[KeptExample]], list[KeptExample]]
) -> None:
    """Replace a store's examples with what `edit` makes of them."""
    before = store_examples(store)
    after = edit(before)

    # An entry that is left as None is removed from the store.
    entries: dict[str, object] = {_entry_key(stored): None for stored in before}
    records = {}
    for stored in after:
        key = _entry_key(stored)
        entries[key] = {"example": dump_examples([stored.example]), "records": stored.records}
        records[key] = stored.records
    store.values.update(RULE_EXAMPLES, entries, records)


def _entry_key(stored: KeptExample) -> str:
    """Return a key that depends only on the pair, so that a pair has just one expected answer."""
    pair_text = dump_examples([Example(stored.example.pair, 0)])
    return hashlib.sha256(pair_text.encode()).hexdigest()
