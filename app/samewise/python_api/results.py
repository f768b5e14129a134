"""What `dedupe` and a store return."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Unpack

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import unused_name
from samewise.core.records import Records, Source
from samewise.explain import explanation
from samewise.explain.rule_tree import rule_tree, tree_lines
from samewise.explain.wording import account, find_record
from samewise.export.sheets import Tables
from samewise.export.spec import Export, Report
from samewise.export.tables import input_table
from samewise.export.writing import run_export
from samewise.io.typed_values import with_types
from samewise.jobs.outcome import Outcome
from samewise.jobs.outputs import with_source_names
from samewise.matching.clustering.procedure import Decisions
from samewise.python_api.arguments import checked
from samewise.python_api.options import ExportOptions, KindName, checked_options, export_of
from samewise.python_api.original_types import input_pandas_types, with_original_types
from samewise.python_api.pandas_frames import for_pandas
from samewise.python_api.tables import (
    FilePath,
    Input,
    absolute_path,
    stacked_originals,
)
from samewise.python_api.values import id_text
from samewise.reports.summary import Summary
from samewise.reports.writing import write_report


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
            return with_original_types(exported, self._inputs)

        input_width = input_table(self._matched.records).num_columns
        for name in exported.column_names[input_width:]:
            table = table.append_column(unused_name(name, table.column_names), exported[name])
        return for_pandas(table, input_pandas_types(self._inputs))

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

    @checked
    def sheets(
        self, kind: KindName = "all-rows", **options: Unpack[ExportOptions]
    ) -> dict[str, pa.Table]:
        """Return an export's tables by name. A second one holds the removed rows or the IDs."""
        export, tables = self._work_out(kind, options)
        renamed = {column.heading: column.name for column in export.columns or ()}
        return {
            name: with_original_types(sheet, self._inputs, renamed)
            for name, sheet in tables.sheets.items()
        }

    @checked
    def export_notes(
        self, kind: KindName = "all-rows", **options: Unpack[ExportOptions]
    ) -> list[str]:
        """Return sentences on an export, such as which columns it takes to hold opt-outs."""
        return self._notes_on(*self._work_out(kind, options))

    @checked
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
        export, tables = self._work_out(kind, options, second_sheet)
        export = replace(export, file=str(absolute_path(path)), exact=exact)
        inputs = input_files(self._inputs)
        return list(run_export(self._outcome.exporter, export, inputs, tables=tables).files)

    @checked
    def write_report(self, path: FilePath, *, samples: bool = False) -> Path:
        """Write a report as .pdf or .html. With `samples` it shows clusters, so personal data."""
        report = Report(str(absolute_path(path)), samples)
        inputs = input_files(self._inputs)
        accuracy = self._outcome.accuracy
        activity = self._outcome.activity
        return write_report(
            self._matched, report, Export.level, inputs, accuracy=accuracy, activity=activity
        )

    def explain(self, first_id: str | int, second_id: str | int) -> Explanation:
        """Return why two records are in one cluster, or why not.

        A record is named by its unique ID or, with no ID column, by its row counted from 1.
        Write "SOURCE:ID" if several sources have that ID.
        """
        records = self._matched.records
        left = find_record(records, id_text(first_id))
        right = find_record(records, id_text(second_id))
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

    def _work_out(
        self, kind: KindName, given: ExportOptions, second_sheet: bool = True
    ) -> tuple[Export, Tables]:
        """Return an export and its tables of text, and pass its notes to the caller's function."""
        options = checked_options(given)
        export = replace(export_of(kind, options), second_sheet=second_sheet)
        export = with_source_names(export, self._matched.records)
        tables = self._outcome.exporter.tables(export)

        if "on_note" in options:
            for note in self._notes_on(export, tables):
                options["on_note"](note)
        return export, tables

    def _notes_on(self, export: Export, tables: Tables) -> list[str]:
        if export.kind.drops_rows:
            return [*self._outcome.exporter.flag_settings(export).lines(), *tables.all_notes]
        return list(tables.notes)


def typed_table(given: Input, source: Source) -> pa.Table:
    """Return the caller's own table, or else a file's rows with the types that the file had."""
    if given.original is not None:
        return given.original
    return with_types(input_table(Records((source,))))


def typed_columns(given: Input, source: Source) -> dict[str, pa.ChunkedArray]:
    """Return the columns of `typed_table` by name."""
    table = typed_table(given, source)
    return dict(zip(table.column_names, table.columns, strict=True))


def input_files(inputs: Sequence[Input]) -> list[Path]:
    return [Path(given.job_source.file) for given in inputs if given.job_source.file]
