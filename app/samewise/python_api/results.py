"""What `dedupe`, `link` and a store return."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Unpack

import numpy as np
import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import unused_name
from samewise.core.records import Records, Source
from samewise.core.wording import counted
from samewise.explain import explanation
from samewise.explain.rule_tree import rule_tree, tree_lines
from samewise.explain.wording import account, find_record
from samewise.export.spec import Export, Report
from samewise.export.tables import input_table
from samewise.export.writing import run_export
from samewise.io.output import write_file
from samewise.io.typed_sources import source_of_table
from samewise.io.typed_values import with_types
from samewise.jobs.linking import NO_ROW, BestMatches
from samewise.jobs.notices import Notice
from samewise.jobs.outcome import Outcome
from samewise.jobs.outputs import with_source_names
from samewise.matching.clustering.procedure import Decisions
from samewise.python_api.options import ExportOptions, KindName, export_of
from samewise.python_api.tables import (
    FilePath,
    Input,
    absolute_path,
    stacked_originals,
    take_or_null,
    value_text,
)
from samewise.reports.summary import Summary
from samewise.reports.writing import write_report

MATCHED_ID = "matched_id"


@dataclass(frozen=True)
class Explanation:
    """Why two records are in one cluster, or why not. Print it to read it all."""

    same_cluster: bool
    headline: str
    details: tuple[str, ...]
    tree: tuple[str, ...]
    """The lines of the rules or scores that decided."""

    def __str__(self) -> str:
        details = [f"  {detail}" for detail in self.details]
        return "\n".join([self.headline, *details, "", *self.tree]).rstrip()


class Result:
    """Records with their clusters, from `dedupe` or from a store. It never changes."""

    def __init__(
        self, outcome: Outcome, inputs: Sequence[Input], decisions: Decisions | None = None
    ) -> None:
        self._outcome = outcome
        self._matched = outcome.matched
        self._inputs = inputs
        self._decisions = decisions

    def __repr__(self) -> str:
        return f"<samewise.Result: {self.summary}>"

    @cached_property
    def table(self) -> pa.Table:
        """Every row in order: the input's columns, then `cluster_id` and `match_status`.

        Rows with the same `cluster_id` are duplicates. `match_status` is 0 for Exact, 1 for Close,
        2 for Probable, 3 for Possible and 4 for a row that matched nothing.
        """
        exported = self._outcome.exporter.tables(Export()).sheets["Records"]
        table = stacked_originals(self._inputs)
        if table is None:
            return with_types(exported)

        input_width = input_table(self._matched.records).num_columns
        for name in exported.column_names[input_width:]:
            table = table.append_column(unused_name(name, table.column_names), exported[name])
        return table

    @property
    def summary(self) -> Summary:
        """The numbers of records, clusters and duplicates."""
        return self._outcome.summary

    @property
    def tags(self) -> dict[str, str]:
        """The tag of each column that was matched on, in the form that `dedupe` takes."""
        tags = {}
        for source in self._matched.records.sources:
            for tagged in source.tags:
                tags[tagged.column] = str(tagged).removeprefix(f"{tagged.column}=")
        return tags

    @property
    def country(self) -> str:
        """The ISO code of the country that was taken for rows that state none."""
        return self._matched.context.country

    @property
    def settings(self) -> str:
        """The name of the settings that were used."""
        return self._matched.settings.name

    @property
    def notes(self) -> list[str]:
        """Sentences on what was guessed, chosen or noticed. The command line prints the same."""
        return [*map(str, self._outcome.notices), *self.summary.notices]

    def export(self, kind: KindName = "all-rows", **options: Unpack[ExportOptions]) -> pa.Table:
        """Return an export, such as "golden" or "one-a-cluster", as an Arrow table."""
        return next(iter(self.sheets(kind, **options).values()))

    def sheets(
        self, kind: KindName = "all-rows", **options: Unpack[ExportOptions]
    ) -> dict[str, pa.Table]:
        """Return an export's tables by name. A second one holds the removed rows or the IDs."""
        tables = self._outcome.exporter.tables(self._export(kind, options))
        return {name: with_types(sheet) for name, sheet in tables.sheets.items()}

    def export_notes(
        self, kind: KindName = "all-rows", **options: Unpack[ExportOptions]
    ) -> list[str]:
        """Return sentences on an export, such as which columns it takes to hold opt-outs."""
        exporter = self._outcome.exporter
        export = self._export(kind, options)
        notes = list(exporter.tables(export).notes)
        if export.kind.drops_rows:
            return [*exporter.flag_settings(export).lines(), *notes]
        return notes

    def write(
        self,
        path: FilePath,
        kind: KindName = "all-rows",
        *,
        second_sheet: bool = True,
        exact: bool = False,
        **options: Unpack[ExportOptions],
    ) -> list[Path]:
        """Write an export as .csv, .tsv, .xlsx or .parquet, and return the files written.

        An input is never overwritten. In CSV, a cell that a spreadsheet would run as a formula is
        made harmless, unless `exact` is set.
        """
        export = replace(
            self._export(kind, options),
            file=str(absolute_path(path)),
            second_sheet=second_sheet,
            exact=exact,
        )
        return list(run_export(self._outcome.exporter, export, _input_files(self._inputs)).files)

    def write_report(self, path: FilePath, *, samples: bool = False) -> Path:
        """Write a report as .pdf or .html. With `samples` it shows clusters, so personal data."""
        report = Report(str(absolute_path(path)), samples)
        return write_report(self._matched, report, Export.level, _input_files(self._inputs))

    def explain(self, first_id: str | int, second_id: str | int) -> Explanation:
        """Return why two records are in one cluster, or why not.

        A record is named by its unique ID or, with no ID column, by its row counted from 1.
        Write "SOURCE:ID" if several sources have that ID.
        """
        records = self._matched.records
        left = find_record(records, value_text(first_id))
        right = find_record(records, value_text(second_id))
        if left == right:
            raise SamewiseError(
                "That is one record twice. Give the unique IDs of two different records."
            )

        found = explanation.explain(self._matched, left, right, self._decisions)
        words = account(found, records)
        cluster_ids = self._matched.clusters.ids
        return Explanation(
            same_cluster=bool(cluster_ids[left] == cluster_ids[right]),
            headline=words.headline,
            details=words.details,
            tree=tuple(tree_lines(rule_tree(found), whole=False)),
        )

    def _export(self, kind: KindName, options: ExportOptions) -> Export:
        return with_source_names(export_of(kind, options), self._matched.records)


class LinkResult:
    """The rows of one table, each with its best match in another."""

    def __init__(self, table: pa.Table, notices: Sequence[Notice], inputs: Sequence[Input]) -> None:
        self.table: pa.Table = table
        """Every row in order, then `matched_id`, `match_status` and the columns brought over.

        A row with no match has nulls in those, and the status 4.
        """
        self.notes: list[str] = [str(notice) for notice in notices]
        """Sentences on what was guessed, chosen or noticed."""
        self._inputs = inputs

    def __repr__(self) -> str:
        return f"<samewise.LinkResult: {counted(len(self.table), 'row')}>"

    def write(self, path: FilePath, *, exact: bool = False) -> list[Path]:
        """Write the table as `Result.write` does, and return the files written."""
        # The writers take text that remembers its types.
        sheets = {"Linked": input_table(Records((source_of_table(self.table),)))}
        inputs = _input_files(self._inputs)
        return write_file(absolute_path(path), sheets, inputs=inputs, exact=exact)


def typed_table(given: Input, source: Source) -> pa.Table:
    """Return the caller's own table, or else a file's rows with the types that the file had."""
    if given.original is not None:
        return given.original
    return with_types(input_table(Records((source,))))


def typed_columns(given: Input, source: Source) -> dict[str, pa.ChunkedArray]:
    """Return the columns of `typed_table` by name."""
    table = typed_table(given, source)
    return dict(zip(table.column_names, table.columns, strict=True))


def linked_table(
    given: Input,
    source: Source,
    other: Source,
    brought: Mapping[str, pa.ChunkedArray],
    best: BestMatches,
) -> pa.Table:
    """Return the input's rows with the IDs, levels and `brought` columns of their matches."""
    if other.id_column is None:
        other_ids = pa.chunked_array([np.arange(1, len(other) + 1)])
    else:
        ids_only = replace(other, table=other.table.select([other.id_column]))
        other_ids = with_types(input_table(Records((ids_only,)))).column(0)

    rows = pa.array(best.rows, mask=best.rows == NO_ROW)
    added = [(MATCHED_ID, other_ids.take(rows)), ("match_status", pa.array(best.levels))]
    added += [(name, take_or_null(column, rows)) for name, column in brought.items()]
    table = typed_table(given, source)
    for name, column in added:
        table = table.append_column(unused_name(name, table.column_names), column)
    return table


def _input_files(inputs: Sequence[Input]) -> list[Path]:
    return [Path(given.job_source.file) for given in inputs if given.job_source.file]
