"""Making a new store."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.matching.prepared import Prepared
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
from samewise.store.errors import RejectedRowsError
from samewise.store.maintenance.decisions import record_decisions
from samewise.store.maintenance.rebuilding import derive
from samewise.store.reading import Numbering, unique_id_hashes
from samewise.store.results import Layout, Rejection, StoreRuleset
from samewise.store.storage import schema, table_file
from samewise.store.storage.database import check_unused
from samewise.store.storage.encryption import Cipher
from samewise.store.storage.rows import Rows
from samewise.store.storage.tables import Table
from samewise.store.storage.transaction import Transaction

ROW_NUMBER_COLUMN = "row_number"
_REJECTIONS_NAMED = 5


def check_new_store(path: Path) -> None:
    """Refuses a path that a build would refuse, before any work is done."""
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
    """Match the records with `settings` and write a new store, whole or not at all. With None it forms no clusters.

    Raises RejectedRowsError if `rejected_rows` finds any, unless told to leave them out. Returns the result for the
    rows that went in; `Store.open` opens the store.
    """
    progress = progress or Progress()
    check_new_store(path)
    cipher = None if passphrase is None else Cipher.create(passphrase)
    rulesets = [StoreRuleset(settings)] if settings else []
    rulesets += [StoreRuleset(one, clustering=False) for one in search_only]
    if (given := tagged_for(rulesets, prepared.records)) is not prepared.records:
        prepared = Prepared.within(prepared.context, given, progress)
    usable, rejected = _usable_rows(given)
    if rejected and not skip_rejected:
        raise rejection_error(rejected)
    kept = np.flatnonzero(usable)
    if rejected:
        prepared = Prepared(given.take(kept), prepared.elements.take(kept), prepared.context)
    records, ids = prepared.records, np.arange(1, len(kept) + 1)
    sources = [_with_ids(source) for source in records.sources]

    transaction = Transaction(
        {
            name: Table(row_type)
            for name, row_type in schema.row_types([s.table.num_columns for s in sources]).items()
        }
    )
    transaction.next_numbers(schema.INTERNAL_IDS, len(ids))
    layouts = []
    for place, (source, unnumbered) in enumerate(zip(sources, records.sources, strict=True)):
        layouts.append(
            Layout(
                source.name, tuple(source.table.column_names), source.tags, source is not unnumbered
            )
        )
        own_ids = ids[records.starts[place] : records.starts[place + 1]]
        transaction.rebuilt[schema.records_table(place)] = partial(
            stored_rows, own_ids, source.table
        )
        transaction.next_numbers(schema.ROW_NUMBERS, len(source) * layouts[-1].numbered, place)
    if decisions:
        id_of_row = usable.cumsum() * usable
        for same, rows in ((True, decisions.same), (False, decisions.different)):
            record_decisions(
                transaction,
                [(one, other) for one, other in id_of_row[rows].tolist() if one and other],
                same,
            )

    compiled = CompiledRulesets(fitted(rulesets, prepared, progress), prepared.elements.supplied)
    matched, _ = derive(transaction, prepared, Numbering(ids), compiled, _name_as_built, progress)
    with progress.stage("Learning"):
        save_settings(transaction, cluster_management=cluster_management, learned_from=len(ids))
        save_layouts(transaction, layouts)
        for source in sources:
            save_types(transaction, source.name, source)
        save_rulesets(transaction, compiled.rulesets)
        save_context(transaction, prepared.context)
    history.log(transaction, "build")
    table_file.create(path, transaction, cipher, progress)
    return matched


def tagged_for(rulesets: Sequence[StoreRuleset], records: Records) -> Records:
    """The same object, unless the rulesets read a column that is not tagged for them yet."""
    return reduce(lambda tagged, ruleset: ruleset.settings.tagging(tagged), rulesets, records)


def fitted(
    rulesets: Sequence[StoreRuleset], prepared: Prepared, progress: Progress
) -> list[StoreRuleset]:
    return [
        replace(ruleset, settings=ruleset.settings.fitted(prepared, progress))
        for ruleset in rulesets
    ]


def rejected_rows(records: Records) -> tuple[Rejection, ...]:
    """The rows that a store would not take: those with a blank unique ID, or one that an earlier row has."""
    return _usable_rows(records)[1]


def rejection_error(rejected: tuple[Rejection, ...]) -> RejectedRowsError:
    lines = [str(one) for one in rejected[:_REJECTIONS_NAMED]]
    if more := len(rejected) - len(lines):
        lines.append(f"and {more:,} more.")
    advice = (
        "Each record of a store needs a unique ID of its own. Mend these rows, or leave them out."
    )
    return RejectedRowsError("\n".join([advice, *lines]), rejected)


def _usable_rows(records: Records) -> tuple[Bools, tuple[Rejection, ...]]:
    usable, rejected = np.ones(len(records), bool), []
    for start, source in zip(records.starts.tolist(), records.sources, strict=False):
        for row, unique_id, earlier in _unusable(source):
            usable[start + row] = False
            cause = f'the unique ID "{unique_id}" is that of row {earlier + 1}.'
            rejected.append(
                Rejection(
                    source.name,
                    row + 1,
                    unique_id,
                    cause if earlier >= 0 else "it has no unique ID.",
                )
            )
    return usable, tuple(rejected)


def _unusable(source: Source) -> list[tuple[int, str, int]]:
    """Each such row with its ID, and the earlier row that has the same; -1 if it is blank."""
    if source.id_column is None or not len(source):
        return []
    texts = source.unique_ids()
    blank = pc.equal(pc.utf8_trim_whitespace(texts), "").to_numpy()
    hashes = np.sort(unique_id_hashes(0, texts))
    if not blank.any() and (hashes[1:] != hashes[:-1]).all():
        return []
    _, firsts, inverse = np.unique(
        TextColumn.encode(texts).codes, return_index=True, return_inverse=True
    )
    earlier: Ints = np.where(blank, -1, firsts[inverse])
    rows = np.flatnonzero(earlier != np.arange(len(source)))
    return list(
        zip(rows.tolist(), texts.take(rows).to_pylist(), earlier[rows].tolist(), strict=True)
    )


def _with_ids(source: Source) -> Source:
    """Row numbers that serve as IDs are written down, so that they stay when other rows go."""
    if source.id_column is not None:
        return source
    name = ROW_NUMBER_COLUMN
    while name in source.table.column_names:
        name += "_"
    table = source.table.add_column(0, pa.field(name, pa.string()), source.unique_ids())
    return replace(source, table=table, tags=(TaggedColumn(name, Tag.UNIQUE_ID), *source.tags))


def _name_as_built(metadata: Rows) -> None:
    metadata["was_cluster_id"] = metadata["cluster"] == metadata["key"]
