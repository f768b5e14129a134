"""Examples that were picked from a store. They stay sealed in it, and are erased with their records."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import dataclass

from samewise.store.store import Store
from samewise.workspace.examples import Example, dump_examples, parse_examples

_NAME = "rule examples"


@dataclass(frozen=True)
class KeptExample:
    """`records` are the internal IDs of the stored records that it was made from; a typed example has none."""

    example: Example
    records: tuple[int, ...] = ()


def store_examples(store: Store) -> list[KeptExample]:
    kept = store.values(_NAME).values()
    return [KeptExample(parse_examples(one["example"])[0], tuple(one["records"])) for one in kept]


def rewrite_store_examples(store: Store, edit: Callable[[list[KeptExample]], list[KeptExample]]) -> None:
    before = store_examples(store)
    after = {_entry(one): one for one in edit(before)}
    written = {name: {"example": dump_examples([one.example]), "records": one.records} for name, one in after.items()}
    store.set_values(_NAME, dict.fromkeys(map(_entry, before)) | written, {n: one.records for n, one in after.items()})


def _entry(kept: KeptExample) -> str:
    """One pair has one right answer."""
    return hashlib.sha256(dump_examples([Example(kept.example.pair, 0)]).encode()).hexdigest()
