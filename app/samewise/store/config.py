"""How a store is set up: its sources, rulesets and learned tables."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

import pyarrow as pa

from samewise.approaches.registry import settings_from_json
from samewise.core.arrays import Ints
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.io.saved_types import restored_types, types_to_save
from samewise.matching.frequencies import Frequencies
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.store.compiled_rulesets import CompiledRulesets, in_order
from samewise.store.results import Layout, StoreRuleset
from samewise.store.storage import schema
from samewise.store.storage.rows import ArrowRowType, Rows
from samewise.store.storage.transaction import Transaction


class StoreConfig:
    """`read` gives the rows of a table. The costly parts are read when they are first needed."""

    def __init__(self, read: Callable[[str], Rows]) -> None:
        self._read = read
        self._saved = _saved(read(schema.SETTINGS))
        self.country: str = self._saved["country"]
        self.cluster_management: bool = self._saved["cluster_management"]
        self.learned_from: int = self._saved["learned_from"]
        self.layouts = tuple(_layout(**source) for source in self._saved["sources"])

    @cached_property
    def rulesets(self) -> tuple[StoreRuleset, ...]:
        saved = self._saved["rulesets"]
        return tuple(
            StoreRuleset(settings_from_json(one["settings"]), one["clustering"]) for one in saved
        )

    @cached_property
    def context(self) -> Context:
        learned, frequencies = self._read(schema.LEARNED)["content"].to_pylist()
        lexicon = Lexicon.from_json(self._saved["lexicon"])
        return Context(
            self.country, lexicon, Learned.from_bytes(learned), Frequencies.from_bytes(frequencies)
        )

    @cached_property
    def compiled(self) -> CompiledRulesets:
        nothing = Records(
            tuple(
                self.source(place, self.row_type(place).empty) for place in range(len(self.layouts))
            )
        )
        return CompiledRulesets(
            self.rulesets, Prepared.within(self.context, nothing).elements.supplied
        )

    def source_index(self, source: str | None) -> int:
        """The name may be left out if there is one source."""
        names = [layout.name for layout in self.layouts]
        if source is None and len(names) > 1:
            raise SamewiseError(f"The store has several sources. Say which: {', '.join(names)}.")
        if source is not None and source not in names:
            raise NotFoundError(f'The store has no source "{source}". It has: {", ".join(names)}.')
        return 0 if source is None else names.index(source)

    def row_type(self, source: int) -> ArrowRowType:
        return schema.record_row_type(len(self.layouts[source].columns))

    def source(self, place: int, *parts: Rows) -> Source:
        layout = self.layouts[place]
        table = pa.Table.from_batches(parts, self.row_type(place).schema)
        types = restored_types(self._saved.get("types", {}).get(layout.name, {}), layout.columns)
        named = table.remove_column(0).rename_columns(list(layout.columns))
        return Source(layout.name, named, layout.tags, types=types)


def stored_rows(ids: Ints, table: pa.Table) -> list[Rows]:
    """A source's table as parts of its table in the store."""
    row_type = schema.record_row_type(table.num_columns)
    return pa.Table.from_arrays(
        [pa.array(ids, pa.int64()), *table.columns], schema=row_type.schema
    ).to_batches()


def save_settings(transaction: Transaction, **changes: object) -> None:
    saved = json.dumps(_saved(old := transaction.all(schema.SETTINGS)) | changes).encode()
    transaction.change(schema.SETTINGS, old, schema.BLOB.rows([{"key": 0, "content": saved}]))


def save_layouts(transaction: Transaction, layouts: Sequence[Layout]) -> None:
    save_settings(transaction, sources=[asdict(layout) for layout in layouts])


def save_types(transaction: Transaction, name: str, source: Source) -> None:
    """Record which columns of the store's source `name` hold numbers and dates, as `source` has them."""
    saved = _saved(transaction.all(schema.SETTINGS)).get("types", {})
    types = types_to_save(source, saved.get(name))
    if types != saved.get(name, {}):
        save_settings(transaction, types=saved | {name: types})


def save_rulesets(transaction: Transaction, rulesets: Sequence[StoreRuleset]) -> None:
    saved = [
        {"settings": one.settings.to_json(), "clustering": one.clustering}
        for one in in_order(rulesets)
    ]
    save_settings(transaction, rulesets=saved)


def save_context(transaction: Transaction, context: Context) -> None:
    save_settings(transaction, country=context.country, lexicon=context.lexicon.to_json())
    contents = context.learned.to_bytes(), context.frequencies.to_bytes()
    rows = schema.BLOB.rows(
        [{"key": key, "content": content} for key, content in enumerate(contents)]
    )
    transaction.change(schema.LEARNED, transaction.all(schema.LEARNED), rows)


def _saved(rows: Rows) -> dict[str, Any]:
    return json.loads(rows["content"][0].as_py()) if len(rows) else {}


def _layout(name: str, columns: list[str], tags: list[dict[str, str]], numbered: bool) -> Layout:
    tagged = tuple(TaggedColumn(one["column"], Tag(one["tag"]), one["group"]) for one in tags)
    return Layout(name, tuple(columns), tagged, numbered)
