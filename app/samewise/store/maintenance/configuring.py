"""Changing a store's rulesets, lexicon and tags, and learning from its records again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.prepared import Prepared
from samewise.matching.rule_constants import check_constants
from samewise.standardise.lexicon import Lexicon
from samewise.store.compiled_rulesets import CompiledRulesets
from samewise.store.config import (
    StoreConfig,
    save_context,
    save_layouts,
    save_rulesets,
    save_settings,
)
from samewise.store.conversion import NO_EFFECT, active_decisions
from samewise.store.maintenance.building import fitted, tagged_for
from samewise.store.maintenance.changes import Pending, describe_change
from samewise.store.maintenance.rebuilding import rebuild
from samewise.store.reading import LoadedRecords
from samewise.store.results import Layout, StoreRuleset
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

# New tags for some of the sources, by the name of the source.
Tags: TypeAlias = Mapping[str, Sequence[TaggedColumn]]


def configure(
    transaction: Transaction,
    config: StoreConfig,
    rulesets: Sequence[StoreRuleset],
    lexicon: Lexicon,
    tags: Tags,
    learn: bool,
    progress: Progress,
) -> Pending:
    """Give the store these rulesets, lexicon and tags, and match its records again if need be.

    With `learn`, the learned tables and any trained model are made afresh from the records.
    """
    layouts = _new_layouts(config, rulesets, tags)
    # Nothing is known yet of a newly tagged column's placeholders, date order or frequencies.
    retagged = [config.source_index(name) for name in tags]
    must_learn = learn or any(layouts[index] != config.layouts[index] for index in retagged)

    reads_alike = layouts == config.layouts and lexicon == config.context.lexicon
    if not must_learn and reads_alike and _tables_still_serve(config.compiled, rulesets):
        save_rulesets(transaction, rulesets)
        return describe_change("settings", transaction, config, NO_EFFECT)

    save_layouts(transaction, layouts)
    loaded = LoadedRecords(transaction, StoreConfig(transaction.all))
    context = replace(config.context, lexicon=lexicon)
    with progress.stage("Standardising"):
        if must_learn:
            prepared = Prepared.learning(loaded.records, context.country, lexicon, progress)
        else:
            prepared = _with_all_frequencies(Prepared.within(context, loaded.records, progress))
    if must_learn:
        decisions = active_decisions(transaction.all(schema.DECISIONS), loaded)
        rulesets = [
            replace(ruleset, settings=ruleset.settings.retrained(prepared, decisions, progress))
            for ruleset in rulesets
        ]

    compiled = CompiledRulesets(fitted(rulesets, prepared, progress), prepared.elements.supplied)
    for judge in compiled.judges:
        check_constants(judge, prepared)
    effect = rebuild(transaction, prepared, loaded, compiled, progress)

    save_rulesets(transaction, compiled.rulesets)
    save_context(transaction, prepared.context)
    if must_learn:
        save_settings(transaction, learned_from=len(loaded.ids))
    return describe_change("learn" if learn else "settings", transaction, config, effect)


def _with_all_frequencies(prepared: Prepared) -> Prepared:
    """Let new rulesets count the frequency tables that the store's earlier ones did not need."""
    frequencies = prepared.context.frequencies.completed_from(prepared.elements)
    context = replace(prepared.context, frequencies=frequencies)
    return Prepared(prepared.records, prepared.elements, context)


def _new_layouts(
    config: StoreConfig, rulesets: Sequence[StoreRuleset], tags: Tags
) -> tuple[Layout, ...]:
    """Return the store's layouts with the given tags, and any more that the rulesets need."""
    empty_sources = [config.source(index) for index in range(len(config.layouts))]
    for name, source_tags in tags.items():
        index = config.source_index(name)
        empty_sources[index] = _retagged(empty_sources[index], source_tags)

    tagged = tagged_for(rulesets, Records(tuple(empty_sources)))
    return tuple(
        replace(layout, tags=source.tags)
        for layout, source in zip(config.layouts, tagged.sources, strict=True)
    )


def _retagged(source: Source, tags: Sequence[TaggedColumn]) -> Source:
    """Return the source with other tags. Its column of unique IDs cannot change."""
    if any(tagged.tag is Tag.UNIQUE_ID and tagged.column != source.id_column for tagged in tags):
        raise SamewiseError(
            f"The unique IDs of {source.name} stay in {source.id_column}. "
            "For others, build a new store."
        )

    matching_tags = [tagged for tagged in dict.fromkeys(tags) if tagged.tag is not Tag.UNIQUE_ID]
    if not matching_tags:
        raise SamewiseError(
            f"{source.name} would have nothing to match on. Leave at least one column tagged."
        )
    id_tags = [tagged for tagged in source.tags if tagged.tag is Tag.UNIQUE_ID]
    return source.tagged([*id_tags, *matching_tags])


def _tables_still_serve(old: CompiledRulesets, rulesets: Sequence[StoreRuleset]) -> bool:
    """Return whether the stored keys, groups and matches are right for these rulesets too."""
    for ruleset in rulesets:
        if ruleset not in old.rulesets and ruleset.settings.needs_records:
            return False

    new = CompiledRulesets(rulesets, old.supplied)
    return (
        new.rulesets[0] == old.rulesets[0]
        and new.keys == old.keys
        and new.reads_hash == old.reads_hash
    )
