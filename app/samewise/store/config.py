"""A store's configuration: its sources, rulesets, lexicon and learned tables.

All but the learned tables are one JSON document, which is the only row of the settings table.
"""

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
from samewise.store.compiled_rulesets import CompiledRulesets, check_and_order
from samewise.store.results import Layout, StoreRuleset, Upgrade
from samewise.store.storage import schema
from samewise.store.storage.rows import ArrowRowType, Rows
from samewise.store.storage.transaction import Transaction


class StoreConfig:
    """The configuration as it is read from a store. `read` returns all the rows of a table.

    The costly parts are worked out when they are first needed. `learned_from` is the number of
    records that the store held when it last learned.
    """

    def __init__(self, read: Callable[[str], Rows]) -> None:
        self._read = read
        self._document = _parse_settings(read(schema.SETTINGS))
        self.country: str = self._document["country"]
        self.cluster_management: bool = self._document["cluster_management"]
        self.learned_from: int = self._document["learned_from"]
        self.layouts = tuple(_parse_layout(source) for source in self._document["sources"])

    @property
    def upgrade(self) -> Upgrade | None:
        """The summary of the latest upgrade, if the store has had one."""
        saved = self._document.get("upgrade")
        return Upgrade(**saved) if saved else None

    @cached_property
    def rulesets(self) -> tuple[StoreRuleset, ...]:
        """The store's rulesets, with the clustering one first."""
        return tuple(
            StoreRuleset(settings_from_json(saved["settings"]), saved["clustering"])
            for saved in self._document["rulesets"]
        )

    @cached_property
    def context(self) -> Context:
        """The country, lexicon and learned tables with which records are standardised."""
        learned, frequencies = self._read(schema.LEARNED)["content"].to_pylist()
        lexicon = Lexicon.from_json(self._document["lexicon"])
        return Context(
            self.country, lexicon, Learned.from_bytes(learned), Frequencies.from_bytes(frequencies)
        )

    @cached_property
    def compiled(self) -> CompiledRulesets:
        """The rulesets, compiled for the store's columns."""
        # The tags alone say which elements are supplied, so sources without rows will do.
        empty_sources = tuple(
            self.source(index, self.row_type(index).empty) for index in range(len(self.layouts))
        )
        prepared = Prepared.within(self.context, Records(empty_sources))
        return CompiledRulesets(self.rulesets, prepared.elements.supplied)

    def source_index(self, source: str | None) -> int:
        """Return the index of the source that has this name. An only source needs no name."""
        names = [layout.name for layout in self.layouts]
        if source is None:
            if len(names) > 1:
                raise SamewiseError(
                    f"The store has several sources. Say which: {', '.join(names)}."
                )
            return 0

        if source not in names:
            raise NotFoundError(f'The store has no source "{source}". It has: {", ".join(names)}.')
        return names.index(source)

    def row_type(self, source: int) -> ArrowRowType:
        """Return the row type of the table that holds a source's records."""
        return schema.record_row_type(len(self.layouts[source].columns))

    def source(self, index: int, *parts: Rows) -> Source:
        """Return stored rows of a source as a Source, with the user's column names and tags."""
        layout = self.layouts[index]
        stored = pa.Table.from_batches(parts, self.row_type(index).schema)
        # The first stored column is the internal ID.
        table = stored.remove_column(0).rename_columns(list(layout.columns))

        saved_types = self._document.get("types", {}).get(layout.name, {})
        types = restored_types(saved_types, layout.columns)
        return Source(layout.name, table, layout.tags, types=types)


def stored_rows(ids: Ints, table: pa.Table) -> list[Rows]:
    """Return a source's table, with these internal IDs, as parts of its table in the store."""
    row_type = schema.record_row_type(table.num_columns)
    columns = [pa.array(ids, pa.int64()), *table.columns]
    return pa.Table.from_arrays(columns, schema=row_type.schema).to_batches()


def save_settings(transaction: Transaction, **changes: object) -> None:
    """Replace some top-level fields of the settings document."""
    old_rows = transaction.all(schema.SETTINGS)
    document = _parse_settings(old_rows) | changes
    new_rows = schema.BLOB.rows([{"key": 0, "content": json.dumps(document).encode()}])
    transaction.change(schema.SETTINGS, old_rows, new_rows)


def save_layouts(transaction: Transaction, layouts: Sequence[Layout]) -> None:
    """Save the columns and tags of all the sources."""
    save_settings(transaction, sources=[asdict(layout) for layout in layouts])


def save_types(transaction: Transaction, name: str, source: Source) -> None:
    """Save which columns of the store's source `name` hold numbers and dates, as `source` does."""
    types_by_source = _parse_settings(transaction.all(schema.SETTINGS)).get("types", {})
    types = types_to_save(source, types_by_source.get(name))
    if types != types_by_source.get(name, {}):
        save_settings(transaction, types=types_by_source | {name: types})


def save_rulesets(transaction: Transaction, rulesets: Sequence[StoreRuleset]) -> None:
    """Save all the rulesets, with the clustering one first."""
    saved = [
        {"settings": ruleset.settings.to_json(), "clustering": ruleset.clustering}
        for ruleset in check_and_order(rulesets)
    ]
    save_settings(transaction, rulesets=saved)


def saved_rulesets(transaction: Transaction) -> list[dict[str, Any]]:
    """Return the rulesets as `save_rulesets` wrote them."""
    return _parse_settings(transaction.all(schema.SETTINGS))["rulesets"]


def save_context(transaction: Transaction, context: Context) -> None:
    """Save the country, the lexicon and the learned tables."""
    save_settings(transaction, country=context.country, lexicon=context.lexicon.to_json())

    rows = [
        {"key": 0, "content": context.learned.to_bytes()},
        {"key": 1, "content": context.frequencies.to_bytes()},
    ]
    transaction.change(schema.LEARNED, transaction.all(schema.LEARNED), schema.BLOB.rows(rows))


def _parse_settings(rows: Rows) -> dict[str, Any]:
    """Return the settings document, which is empty in a store that is being built."""
    if not len(rows):
        return {}
    return json.loads(rows["content"][0].as_py())


def _parse_layout(saved: dict[str, Any]) -> Layout:
    tags = tuple(
        TaggedColumn(tagged["column"], Tag(tagged["tag"]), tagged["group"])
        for tagged in saved["tags"]
    )
    earlier_widths = tuple(saved.get("earlier_widths", ()))
    return Layout(saved["name"], tuple(saved["columns"]), tags, saved["numbered"], earlier_widths)
