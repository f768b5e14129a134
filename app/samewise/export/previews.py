"""All that the window shows of an export before it is written."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from samewise.core.progress import Progress
from samewise.export.exporter import Exporter, Tables
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.settings import FlagSettings
from samewise.export.lining_up import Layout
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


def preview(exporter: Exporter, export: Export, progress: Progress | None = None) -> Preview:
    """Choices that were made for other records, and name what these lack, are dropped from the preview's `export`."""
    export = _fitted(exporter, export)
    offered = exporter.tables(replace(export, columns=None, also=()), 0, progress).offered
    columns = tuple(column for column in export.columns or () if column.name in offered)
    export = replace(
        export, columns=columns or None, also=tuple(name for name in export.also if name in offered)
    )
    tables = exporter.tables(export, PREVIEW_ROWS)
    sources = {source.name: source for source in exporter.matched.records.sources}
    flags = exporter.flag_settings(export) if export.kind.drops_rows else FlagSettings()
    flagged = {
        flag: int(np.count_nonzero(FlagColumn(sources[flag.source], [flag]).facts))
        for flag in flags.flags
    }
    counts = exporter.counts(export) | {export.kind: next(iter(tables.sizes.values()))}
    return Preview(export, tables, exporter.layout(export), counts, flags, flagged)


def _fitted(exporter: Exporter, export: Export) -> Export:
    sources = {
        source.name: source.table.column_names for source in exporter.matched.records.sources
    }
    own = {
        one.name: one.columns.keys() for one in exporter.layout(replace(export, line_up={})).fields
    }
    line_up = {
        a: b
        for a, b in export.line_up.items()
        if a in own and b in own and own[a].isdisjoint(own[b])
    }
    columns = {*own, *(name for names in sources.values() for name in names)}

    def possible(rule: Rule) -> bool:
        return rule.by in {Pick.NEWEST: columns, Pick.SOURCE: sources.keys()}.get(
            rule.pick, {rule.by}
        )

    export = replace(
        export,
        kind=ExportKind.ALL_ROWS
        if export.kind is ExportKind.SCREENED and len(sources) < 2
        else export.kind,
        line_up=line_up,
        against=export.against if export.against in sources else "",
        keep=export.keep if possible(export.keep) else Export.keep,
        rules={
            name: rule for name, rule in export.rules.items() if name in columns and possible(rule)
        },
        opt_outs=tuple(one for one in export.opt_outs if one.column in sources.get(one.source, ())),
    )
    return (
        replace(export, against=exporter.against(export))
        if export.kind is ExportKind.SCREENED
        else export
    )
