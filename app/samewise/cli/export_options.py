"""The options of `match` and `export` that say what is written, and where."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import BadParameter

from samewise.cli.common_options import ExactOption, OutputOption
from samewise.cli.parameters import flag, option
from samewise.cli.parsers import Assignment, parse_column_assignment, parse_rule
from samewise.core.errors import SamewiseError
from samewise.export.kept_choices import KeptChoices
from samewise.export.spec import (
    Column,
    Exclusion,
    Export,
    ExportKind,
    Flag,
    FlagKind,
    Level,
    Report,
    Rule,
    Tidy,
)

_CONTENT = "What is written"
_MERGING = "How rows are merged"
_DESTINATIONS = "Databases and reports"


def _column_option(name: str, metavar: str, help: str) -> Any:
    """Declare an option about merging, whose value is a column's name, "=" and something more."""
    return option(name, metavar, help, parser=parse_column_assignment, section=_MERGING)


@dataclass(frozen=True)
class ExportOptions:
    """At most one export, to a file or to a database, and any number of reports."""

    output: OutputOption = None
    exact: ExactOption = False

    kind: Annotated[
        ExportKind,
        option(
            "--kind",
            "KIND",
            f"One of {', '.join(ExportKind)}. By default it is all-rows.",
            section=_CONTENT,
        ),
    ] = ExportKind.ALL_ROWS
    against: Annotated[
        tuple[str, ...],
        option(
            "--against",
            "SOURCE",
            "For screened and mailing: a do-not-contact source. Repeat it for several.",
            section=_CONTENT,
        ),
    ] = ()
    columns: Annotated[
        tuple[str, ...],
        option(
            "--column",
            "NAME[=HEADING]",
            "Write only the columns so named, in this order.",
            section=_CONTENT,
        ),
    ] = ()
    added_columns: Annotated[
        tuple[str, ...],
        option(
            "--add-column",
            "NAME",
            "Write an optional column, such as best_level, after the usual ones.",
            section=_CONTENT,
        ),
    ] = ()
    other_details: Annotated[
        bool,
        flag(
            "--other-details",
            "For load-back: keep the merged records' other emails and phones in extra columns.",
            section=_CONTENT,
        ),
    ] = False
    nested_ids: Annotated[
        bool,
        flag("--nested-ids", "Add household_id and address_id to each row.", section=_CONTENT),
    ] = False
    level_words: Annotated[
        bool,
        flag("--level-words", "Write match levels as words, such as Close.", section=_CONTENT),
    ] = False
    no_second_sheet: Annotated[
        bool,
        flag("--no-second-sheet", "Leave out the removed rows, or the ID table.", section=_CONTENT),
    ] = False

    leave_out: Annotated[
        tuple[Assignment, ...],
        option(
            "--leave-out",
            "COLUMN=VALUE",
            "For mailing: leave out the rows that have this value.",
            parser=parse_column_assignment,
            section=_CONTENT,
        ),
    ] = ()
    personal_opt_outs: Annotated[
        bool,
        flag(
            "--personal-opt-outs",
            "For mailing: still write to the others of a household in which one opted out.",
            section=_CONTENT,
        ),
    ] = False
    tidy: Annotated[
        tuple[str, ...],
        option(
            "--tidy",
            "WAY,...",
            f"Any of {', '.join(Tidy)}; or none. For mailing the default is case,postcodes.",
            section=_CONTENT,
        ),
    ] = ()
    tidy_beside: Annotated[
        bool,
        flag("--tidy-beside", "Keep the originals beside the tidied columns.", section=_CONTENT),
    ] = False

    merge_up_to: Annotated[
        Level,
        option(
            "--merge-up-to",
            "LEVEL",
            f"One of {', '.join(Level)}. By default it is probable. "
            "Screening removes at every level.",
            section=_MERGING,
        ),
    ] = Level.PROBABLE
    keep: Annotated[
        Rule | None,
        option(
            "--keep",
            "RULE",
            "The row to keep: stable (the default), most-complete, first, lowest-id, "
            "newest:COLUMN, oldest:COLUMN, greatest:COLUMN or source:NAME.",
            parser=parse_rule,
            section=_MERGING,
        ),
    ] = None
    golden: Annotated[
        tuple[Assignment, ...],
        _column_option(
            "--golden",
            "COLUMN=RULE",
            "How a golden record's value is chosen: as for --keep, or kept-row, most-frequent, "
            "sum or all-values.",
        ),
    ] = ()
    line_up: Annotated[
        tuple[Assignment, ...],
        _column_option("--line-up", "COLUMN=OTHER", "Treat two sources' columns as one."),
    ] = ()
    opt_out: Annotated[
        tuple[Assignment, ...],
        _column_option(
            "--opt-out",
            "COLUMN=VALUE",
            'A value that means "do not contact". COLUMN= undoes a wrong guess.',
        ),
    ] = ()
    deceased: Annotated[
        tuple[Assignment, ...],
        _column_option(
            "--deceased",
            "COLUMN=VALUE",
            'A value that means that the person has died, or "any date".',
        ),
    ] = ()
    gone_away: Annotated[
        tuple[Assignment, ...],
        _column_option(
            "--gone-away",
            "COLUMN=VALUE",
            "A value that means that the person has left the address.",
        ),
    ] = ()

    database: Annotated[
        str,
        option("--database", "URL", "Write to a database. Needs --table.", section=_DESTINATIONS),
    ] = ""
    table: Annotated[
        str, option("--table", "NAME", "The table to write.", section=_DESTINATIONS)
    ] = ""
    replace_table: Annotated[
        bool, flag("--replace", "Replace the table if it exists.", section=_DESTINATIONS)
    ] = False
    report_files: Annotated[
        tuple[str, ...],
        option("--report", "FILE", "Also write a report, as .pdf or .html.", section=_DESTINATIONS),
    ] = ()
    report_samples: Annotated[
        bool,
        flag(
            "--report-samples",
            "Show sample clusters, and so personal data, in the report.",
            section=_DESTINATIONS,
        ),
    ] = False

    def exports(self) -> tuple[Export, ...]:
        """Return the export that the options describe, or none if they name no destination."""
        if bool(self.database) != bool(self.table) or (self.database and self.output):
            raise SamewiseError("Give --output FILE, or else both --database and --table.")
        if not self.output and not self.database:
            return ()

        merging = self.merging_choices()
        columns = tuple(Column(*text.rsplit("=", 1)) for text in self.columns)
        export = Export(
            self.kind,
            self.merge_up_to,
            columns=columns or None,
            also=self.added_columns,
            opt_outs=self._flags(),
            keep=merging.keep,
            rules=merging.rules,
            line_up=merging.line_up,
            other_details=self.other_details,
            second_sheet=not self.no_second_sheet,
            file=str(self.output or ""),
            exact=self.exact,
            database=self.database,
            table=self.table,
            replace=self.replace_table,
            leave_out=tuple(Exclusion(column, value) for column, value in self.leave_out),
            personal_opt_outs=self.personal_opt_outs,
            tidy=Tidy.parse(self.tidy) if self.tidy else None,
            tidy_beside=self.tidy_beside,
            level_words=self.level_words,
        )
        if self.nested_ids:
            export = export.with_nested_ids(True)
        return (export.screening_against(self.against),)

    def reports(self) -> tuple[Report, ...]:
        """Return a report for each --report."""
        return tuple(Report(file, self.report_samples) for file in self.report_files)

    def merging_choices(self) -> KeptChoices:
        """Return what the options say of how rows are merged, with or without a destination."""
        try:
            golden_rules = {column: parse_rule(rule) for column, rule in self.golden}
        except BadParameter as error:
            raise SamewiseError(f"{error.message}.") from None
        return KeptChoices(self.keep or Export.keep, golden_rules, dict(self.line_up))

    def _flags(self) -> tuple[Flag, ...]:
        """Return the flags that the options state. The runner finds the sources that have them."""
        # With --opt-out, the words of the value or of the column's name decide the kind.
        stated = {
            None: self.opt_out,
            FlagKind.DECEASED: self.deceased,
            FlagKind.GONE_AWAY: self.gone_away,
        }
        flags = []
        for kind, assignments in stated.items():
            for column, value in assignments:
                values = (value,) if value else ()
                flags.append(Flag(source="", column=column, values=values, kind=kind))
        return tuple(flags)
