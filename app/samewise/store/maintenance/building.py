"""Making a new store."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
from samewise.matching.rule_constants import check_constants
from samewise.matching.settings import Settings
from samewise.store import history
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.config import (
    save_context,
    save_layouts,
    save_rulesets,
    save_settings,
    save_types,
    stored_rows,
)
from samewise.store.maintenance.decisions import record_decisions
from samewise.store.maintenance.rebuilding import derive_tables
from samewise.store.maintenance.rejections import check_unique_ids, rejection_error
from samewise.store.reading import Numbering
from samewise.store.results import Layout, StoreRuleset
from samewise.store.ruleset_versions import keep_versions
from samewise.store.storage import schema, table_file
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.files import check_unused
from samewise.store.storage.rows import Rows
from samewise.store.storage.tables import Table
from samewise.store.storage.transaction import Transaction

ROW_NUMBER_COLUMN = "row_number"


def check_new_store(path: Path) -> None:
    """Refuse a path at which no store can be built, before any work is done."""
    if path.suffix != schema.SUFFIX:
        raise SamewiseError(
            f"A store's name ends in {schema.SUFFIX}, as in {path.stem}{schema.SUFFIX}."
        )
    check_unused(path)


def build_store(
    path: Path,
    prepared: Prepared,
    settings: Settings | None,
    *,
    search_only: Sequence[Settings] = (),
    passphrase: str | None = None,
    cluster_management: bool = True,
    decisions: Decisions | None = None,
    skip_rejected: bool = False,
    progress: Progress | None = None,
) -> Matched:
    """Match the records and write a new store, whole or not at all. Return the result.

    Without `settings`, the store forms no clusters. Rows with a blank or repeated unique ID raise
    RejectedRowsError, unless `skip_rejected` has them left out of the store and the result.
    """
    progress = progress or Progress()
    check_new_store(path)
    cipher = None if passphrase is None else Cipher.create(passphrase)

    rulesets = [StoreRuleset(settings)] if settings else []
    rulesets += [StoreRuleset(searching, clustering=False) for searching in search_only]
    records = tagged_for(rulesets, prepared.records)
    if records is not prepared.records:
        prepared = Prepared.within(prepared.context, records, progress)

    is_usable, rejected = check_unique_ids(records)
    if rejected and not skip_rejected:
        raise rejection_error(rejected)
    if rejected:
        rows = np.flatnonzero(is_usable)
        prepared = Prepared(records.take(rows), prepared.elements.take(rows), prepared.context)

    transaction, layouts = _new_tables(prepared.records)
    if decisions:
        _add_decisions(transaction, decisions, is_usable)

    compiled = CompiledRulesets(fitted(rulesets, prepared, progress), prepared.elements.supplied)
    for judge in compiled.judges:
        check_constants(judge, prepared)
    numbering = Numbering(np.arange(1, len(prepared.records) + 1))
    matched, _ = derive_tables(
        transaction, prepared, numbering, compiled, _mark_used_cluster_ids, progress
    )

    with progress.stage("Learning"):
        save_settings(
            transaction, cluster_management=cluster_management, learned_from=len(prepared.records)
        )
        save_layouts(transaction, layouts)
        for source in prepared.records.sources:
            save_types(transaction, source.name, source)
        save_rulesets(transaction, compiled.rulesets)
        save_context(transaction, prepared.context)

    keep_versions(transaction)
    history.log(transaction, "build")
    table_file.create(path, transaction, cipher, progress)
    return matched


def tagged_for(rulesets: Sequence[StoreRuleset], records: Records) -> Records:
    """Return the records with any further tags that the rulesets need, or else the same object."""
    for ruleset in rulesets:
        records = ruleset.settings.tagging(records)
    return records


def fitted(
    rulesets: Sequence[StoreRuleset], prepared: Prepared, progress: Progress
) -> list[StoreRuleset]:
    """Return the rulesets once their settings have learned what they need from the records."""
    return [
        replace(ruleset, settings=ruleset.settings.fitted(prepared, progress))
        for ruleset in rulesets
    ]


def _new_tables(records: Records) -> tuple[Transaction, list[Layout]]:
    """Return a transaction that holds only the records, numbered from 1, and their layouts."""
    sources = [with_id_column(source) for source in records.sources]
    row_types = schema.row_types([source.table.num_columns for source in sources])
    transaction = Transaction({name: Table(row_type) for name, row_type in row_types.items()})
    all_ids = transaction.next_numbers(schema.INTERNAL_IDS, len(records))

    layouts = []
    for index, source in enumerate(sources):
        ids = all_ids[records.starts[index] : records.starts[index + 1]]
        transaction.rebuilt[schema.records_table(index)] = partial(stored_rows, ids, source.table)

        numbered = records.sources[index].id_column is None
        if numbered:
            transaction.next_numbers(schema.ROW_NUMBERS, len(source), index)
        layouts.append(Layout(source.name, tuple(source.table.column_names), source.tags, numbered))
    return transaction, layouts


def with_id_column(source: Source) -> Source:
    """Give a source without IDs a column of row numbers, so that those stay when rows go."""
    if source.id_column is not None:
        return source

    name = ROW_NUMBER_COLUMN
    while name in source.table.column_names:
        name += "_"
    table = source.table.add_column(0, pa.field(name, pa.string()), source.unique_ids())
    return replace(source, table=table, tags=(TaggedColumn(name, Tag.UNIQUE_ID), *source.tags))


def _add_decisions(transaction: Transaction, decisions: Decisions, is_usable: Bools) -> None:
    """Store decisions about pairs of input rows, except those about a row that was rejected."""
    # The usable rows are numbered from 1, so a running count of them gives their internal IDs.
    id_of_row = is_usable.cumsum()
    for same, row_pairs in ((True, decisions.same), (False, decisions.different)):
        usable_pairs = row_pairs[is_usable[row_pairs].all(axis=1)]
        record_decisions(transaction, id_of_row[usable_pairs].tolist(), same)


def _mark_used_cluster_ids(metadata: Rows) -> None:
    """Note that each cluster of a new store has the internal ID of its first record."""
    metadata["was_cluster_id"] = metadata["cluster"] == metadata["key"]
