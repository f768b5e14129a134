"""All that the window shows of an export before it is written."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.export.exporter import Exporter
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.settings import FlagSettings
from samewise.export.lining_up import Layout
from samewise.export.sheets import Tables
from samewise.export.spec import Export, ExportKind, Flag, Pick, Rule

PREVIEW_ROWS = 200


@dataclass(frozen=True)
class Preview:
    """An export's first rows. `flagged` counts the rows that raise each flag in force."""

    export: Export
    tables: Tables
    layout: Layout
    counts: dict[ExportKind, int]
    flags: FlagSettings
    flagged: dict[Flag, int]
    do_not_contact: tuple[str, ...] = ()


def preview(exporter: Exporter, export: Export, progress: Progress | None = None) -> Preview:
    """Return a preview of the export.

    The export may have been set up for other records. The preview's own `export` leaves out the
    choices that name a source or a column which these records lack.
    """
    export = _without_impossible_choices(exporter, export)
    export = _without_unknown_columns(exporter, export, progress)
    tables = exporter.tables(export, PREVIEW_ROWS)

    flags = FlagSettings()
    if export.kind.drops_rows:
        flags = exporter.flag_settings(export)
    flagged = _count_flagged(exporter.matched.records, flags)

    counts = exporter.counts(export)
    counts[export.kind] = next(iter(tables.sizes.values()))
    if export.kind is ExportKind.LOAD_BACK:
        counts[export.kind] = sum(tables.sizes.values())

    do_not_contact: tuple[str, ...] = ()
    if export.kind.screens:
        do_not_contact = tuple(exporter.do_not_contact(export))
    return Preview(export, tables, exporter.layout(export), counts, flags, flagged, do_not_contact)


def _count_flagged(records: Records, flags: FlagSettings) -> dict[Flag, int]:
    sources = {source.name: source for source in records.sources}
    return {
        flag: int(np.count_nonzero(FlagColumn(sources[flag.source], [flag]).bits))
        for flag in flags.flags
    }


def _without_unknown_columns(
    exporter: Exporter, export: Export, progress: Progress | None
) -> Export:
    offered = exporter.tables(replace(export, columns=None, also=()), 0, progress).offered
    columns = tuple(column for column in export.columns or () if column.name in offered)
    also = tuple(name for name in export.also if name in offered)
    return replace(export, columns=columns or None, also=also)


def _without_impossible_choices(exporter: Exporter, export: Export) -> Export:
    records = exporter.matched.records
    sources = {source.name: source.table.column_names for source in records.sources}
    layout = exporter.layout(replace(export, line_up={}))
    columns = {field.name for field in layout.fields}.union(*sources.values())

    keep = export.keep
    if not _is_possible(keep, columns, sources):
        keep = Export.keep
    rules = {
        name: rule
        for name, rule in export.rules.items()
        if name in columns and _is_possible(rule, columns, sources)
    }
    flags = tuple(flag for flag in export.opt_outs if flag.column in sources.get(flag.source, ()))
    line_up = _possible_line_up(layout, export.line_up)
    export = replace(export, keep=keep, rules=rules, opt_outs=flags, line_up=line_up)

    exclusions = [exclusion for exclusion in export.leave_out if exclusion.column in columns]
    export = replace(export, leave_out=tuple(exclusions))
    if export.kind is ExportKind.MAILING and layout.main_address is None:
        export = replace(export, kind=ExportKind.ALL_ROWS)
    if export.kind is not ExportKind.MAILING:
        export = replace(export, leave_out=())

    against = [name for name in export.against_names if name in sources]
    # One source must be left to be screened.
    export = export.screening_against(against[: len(sources) - 1])
    if export.kind is not ExportKind.SCREENED:
        return export
    if len(sources) == 1:
        return replace(export, kind=ExportKind.ALL_ROWS)
    if export.against_names:
        return export
    guessed = list(exporter.do_not_contact(export))
    return replace(export, against=guessed[-1])


def _is_possible(rule: Rule, columns: Collection[str], sources: Collection[str]) -> bool:
    if rule.pick.reads_column:
        return rule.by in columns
    if rule.pick is Pick.SOURCE:
        return rule.by in sources
    return True


def _possible_line_up(layout: Layout, line_up: Mapping[str, str]) -> dict[str, str]:
    """Return the pairs of fields that both exist, and that no one source has both of."""
    sources_of = {field.name: field.columns.keys() for field in layout.fields}
    possible = {}
    for name, target in line_up.items():
        both_exist = name in sources_of and target in sources_of
        if both_exist and sources_of[name].isdisjoint(sources_of[target]):
            possible[name] = target
    return possible
