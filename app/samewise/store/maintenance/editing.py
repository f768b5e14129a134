"""Changes to one record, to the settings, and erasure: each worked out in a draft."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import forgetting
from samewise.store import history, reading
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.config import (
    StoreConfig,
    save_context,
    save_layouts,
    save_rulesets,
    save_settings,
)
from samewise.store.conversion import NO_EFFECT, active_decisions
from samewise.store.maintenance import corrections
from samewise.store.maintenance.building import fitted, tagged_for
from samewise.store.maintenance.changes import Pending, describe, in_detail
from samewise.store.maintenance.operations import RowChanges, change_records, remove_decisions
from samewise.store.maintenance.rebuilding import rebuild, rematch
from samewise.store.reading import LoadedRecords
from samewise.store.results import Layout, Outcome, StoreRuleset
from samewise.store.storage import schema
from samewise.store.storage.rows import Rows
from samewise.store.storage.transaction import Transaction

Values = Sequence[str] | Mapping[str, str]
Tags = Mapping[str, Sequence[TaggedColumn]]


def values_by_column(layout: Layout, values: Values) -> dict[str, str]:
    """By column."""
    if not isinstance(values, Mapping):
        if len(values) != len(columns := layout.tagged_columns):
            raise SamewiseError(
                f"{len(values)} values were given, and {len(columns)} are needed: {', '.join(columns)}."
            )
        values = dict(zip(columns, values, strict=True))
    if unknown := [column for column in values if column not in layout.columns]:
        raise SamewiseError(
            f'{layout.name} has no column "{unknown[0]}". It has: {", ".join(layout.columns)}.'
        )
    return dict(values)


def put(transaction: Transaction, config: StoreConfig, place: int, values: Values) -> Pending:
    """Add or update a record for a user, and remember that as a correction."""
    layout, row_type, stored = (
        config.layouts[place],
        config.row_type(place),
        Transaction(transaction.base_tables),
    )
    cells = values_by_column(layout, values)
    if not cells.get(layout.id_column, "").strip():
        cells[layout.id_column] = _next_row_number(transaction, config, place)
    old = reading.stored_row(transaction, config, place, cells[layout.id_column])
    row: dict[str, Any] = old.to_pylist()[0] if len(old) else dict.fromkeys(row_type.names, "")
    row["key"] = row["key"] or int(transaction.next_numbers(schema.INTERNAL_IDS, 1)[0])
    new = row_type.rows(
        [row | {str(layout.columns.index(column)): value for column, value in cells.items()}]
    )
    effect = change_records(transaction, config, [RowChanges(place, old, new)], Progress())
    old_cells = _cells(layout, old) if len(old) else None
    corrections.note_put(transaction, place, layout, row["key"], old_cells, _cells(layout, new))
    if new.equals(old):
        transaction = Transaction(transaction.base_tables)
    pending = describe(
        "update" if len(old) else "add", transaction, config, effect, np.array([row["key"]])
    )
    return in_detail(pending, stored, config, row["key"])


def _cells(layout: Layout, row: Rows) -> dict[str, str]:
    """Return the values of one stored row, by column."""
    return {
        name: column[0].as_py()
        for name, column in zip(layout.columns, row.columns[1:], strict=True)
    }


def _next_row_number(transaction: Transaction, config: StoreConfig, place: int) -> str:
    if not config.layouts[place].numbered:
        raise SamewiseError(
            f"The record has no unique ID. Give one in {config.layouts[place].id_column}."
        )
    while len(
        reading.stored_row(
            transaction,
            config,
            place,
            number := str(transaction.next_numbers(schema.ROW_NUMBERS, 1, place)[0]),
        )
    ):
        pass
    return number


def delete(transaction: Transaction, config: StoreConfig, place: int, record: int) -> Pending:
    """Delete a record for a user, and remember that, so that a refresh does not bring it back."""
    stored, old = (
        Transaction(transaction.base_tables),
        transaction.find(schema.records_table(place), [record]),
    )
    effect = change_records(transaction, config, [RowChanges(place, old, old[:0])], Progress())
    corrections.note_deletion(
        transaction, place, config.layouts[place], _cells(config.layouts[place], old)
    )
    return in_detail(
        describe("delete", transaction, config, effect, np.array([record])), stored, config, record
    )


def erase(transaction: Transaction, config: StoreConfig, ids: Ints, progress: Progress) -> Pending:
    """Forgetting what was learned from a record can change how others match, so all are matched again."""
    stored, erased, context = (
        Transaction(transaction.base_tables),
        LoadedRecords(transaction, config, ids),
        config.context,
    )
    for name in map(schema.records_table, range(len(config.layouts))):
        transaction.change(name, transaction.find(name, ids))
    remove_decisions(transaction, transaction.find(schema.DECISIONS, ids))
    remaining = LoadedRecords(transaction, config)
    with progress.stage("Forgetting"):
        learned = forgetting(
            context.learned, erased.records, remaining.records, context.country, context.lexicon
        )
        frequencies = context.frequencies.forgetting(erased.prepared().elements)
        save_context(transaction, replace(context, learned=learned, frequencies=frequencies))
        history.forget(transaction, ids, remaining.ids)
        if not len(ids):
            corrections.forget_deletions(transaction)
    pending = in_detail(
        describe("erase", transaction, config, rematch(transaction, progress), ids), stored, config
    )
    change = replace(pending.change, outcome=Outcome.REMOVED)
    return replace(pending, change=change, records=ids[:0])


def configure(
    transaction: Transaction,
    config: StoreConfig,
    rulesets: Sequence[StoreRuleset],
    lexicon: Lexicon,
    tags: Tags,
    learn: bool,
    progress: Progress,
) -> Pending:
    context, old = replace(config.context, lexicon=lexicon), config.compiled
    given = {config.source_index(name): own for name, own in tags.items()}
    empty = (config.source(place) for place in range(len(config.layouts)))
    tagged = tagged_for(
        rulesets, Records(tuple(_retagged(one, given.get(i)) for i, one in enumerate(empty)))
    )
    layouts = tuple(
        replace(one, tags=new.tags) for one, new in zip(config.layouts, tagged.sources, strict=True)
    )
    # Nothing is known yet of a new column's placeholders, date order or frequencies.
    relearn = learn or any(layouts[place] != config.layouts[place] for place in given)
    if (
        not relearn
        and layouts == config.layouts
        and lexicon == config.context.lexicon
        and _serves(old, rulesets)
    ):
        save_rulesets(transaction, rulesets)
        return describe("settings", transaction, config, NO_EFFECT)
    save_layouts(transaction, layouts)
    loaded = LoadedRecords(transaction, StoreConfig(transaction.all))
    records = loaded.records
    with progress.stage("Standardising"):
        if relearn:
            prepared = Prepared.learning(records, context.country, lexicon, progress)
        else:
            prepared = Prepared.within(context, records, progress)
    if relearn:
        decided = active_decisions(transaction.all(schema.DECISIONS), loaded)
        rulesets = [
            replace(one, settings=_retrained(one.settings, prepared, decided, progress))
            for one in rulesets
        ]
    compiled = CompiledRulesets(fitted(rulesets, prepared, progress), prepared.elements.supplied)
    effect = rebuild(transaction, prepared, loaded, compiled, progress)
    save_rulesets(transaction, compiled.rulesets)
    save_settings(transaction, lexicon=lexicon.to_json())
    if relearn:
        save_context(transaction, prepared.context)
        save_settings(transaction, learned_from=len(loaded.ids))
    return describe("learn" if learn else "settings", transaction, config, effect)


def _retagged(source: Source, tags: Sequence[TaggedColumn] | None) -> Source:
    if tags is None:
        return source
    if any(one.tag is Tag.UNIQUE_ID and one.column != source.id_column for one in tags):
        raise SamewiseError(
            f"The unique IDs of {source.name} stay in {source.id_column}. For others, build a new store."
        )
    if not (matched := [one for one in tags if one.tag is not Tag.UNIQUE_ID]):
        raise SamewiseError(
            f"{source.name} would have nothing to match on. Leave at least one column tagged."
        )
    return source.tagged(
        [*(one for one in source.tags if one.tag is Tag.UNIQUE_ID), *dict.fromkeys(matched)]
    )


def _retrained(
    settings: Settings, prepared: Prepared, decisions: Decisions, progress: Progress
) -> Settings:
    from samewise.approaches.automated.settings import Automated

    return (
        settings.retrained(prepared, decisions, progress)
        if isinstance(settings, Automated)
        else settings
    )


def _serves(old: CompiledRulesets, rulesets: Sequence[StoreRuleset]) -> bool:
    """Whether the stored keys, forms and matches serve these rulesets as they are, with nothing left to learn."""
    if not all(isinstance(one.settings, RuleSettings) or one in old.rulesets for one in rulesets):
        return False
    new = CompiledRulesets(rulesets, old.supplied)
    return (old.rulesets[0], old.keys, old.reads_hash) == (
        new.rulesets[0],
        new.keys,
        new.reads_hash,
    )
