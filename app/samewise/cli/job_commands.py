"""`samewise run` and `samewise export`, and the export options that `samewise match` shares."""

from __future__ import annotations

import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli.store_access import open_store
from samewise.cli.summaries import print_summary
from samewise.cli.terminal import say, terminal_progress, with_retries
from samewise.errors import SamewiseError
from samewise.progress import Progress
from samewise.workspace.export_spec import Column, Export, Flag, FlagKind, Kind, Level, Pick, Report, Rule
from samewise.workspace.kept_choices import KeptChoices

if TYPE_CHECKING:
    from samewise.workspace.exporter import Exporter


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "run", run)
    parser.add_argument("job", metavar="JOB", help="the name of a job in the workspace, or a job's .json file")
    parser.add_argument(
        "--workspace", type=Path, metavar="FOLDER", help="by default, the one last opened in the window"
    )

    parser = shared.add_command(commands, "export", export)
    parser.add_argument("store", type=Path, metavar="STORE")
    shared.add_output_options(parser)
    add_export_options(parser)


def add_export_options(parser: ArgumentParser) -> None:
    """For a command that also has the output options."""
    add = parser.add_argument_group("what to hand over").add_argument
    add("--kind", choices=[kind.value for kind in Kind], default=Kind.ALL_ROWS, help="all-rows by default")
    add(
        "--merge-up-to",
        choices=[level.value for level in Level],
        default=Level.PROBABLE,
        help="probable by default; screening removes at every level",
    )
    add("--against", default="", metavar="SOURCE", help="for screened: the do-not-contact source")
    keep_rules = "stable (the default), most-complete, first, newest:COLUMN or source:NAME"
    add("--keep", type=_rule, metavar="RULE", help=f"the row to keep: {keep_rules}")
    add("--no-second-sheet", action="store_true", help="leave out the removed rows, or the ID table")
    for flag, shape, advice in (
        ("--column", "NAME[=HEADING]", "write only the columns so named, in this order"),
        ("--add-column", "NAME", "write an optional column, such as best_level, after the usual ones"),
        ("--golden", "COLUMN=RULE", "as --keep, or kept-row, most-frequent, sum or all-values"),
        ("--line-up", "COLUMN=OTHER", "treat two sources' columns as one"),
        ("--opt-out", "COLUMN=VALUE", 'a value that means "do not contact"; COLUMN= undoes a wrong guess'),
        ("--deceased", "COLUMN=VALUE", 'a value that means that the person has died, or "any date"'),
        ("--gone-away", "COLUMN=VALUE", "a value that means that the person has left the address"),
    ):
        add(
            flag,
            action="append",
            default=[],
            type=_pair if shape.startswith("COLUMN=") else str,
            metavar=shape,
            help=advice,
        )
    add("--database", default="", metavar="URL", help="write to a database; needs --table")
    add("--table", default="", metavar="NAME")
    add("--replace", action="store_true", help="replace the table if it exists")
    add("--report", action="append", default=[], metavar="FILE", help="also write a report, as .pdf or .html")
    add("--report-samples", action="store_true", help="show sample clusters, and so personal data, in the report")


def merging_choices(options: Namespace) -> KeptChoices:
    """Return what the options say of how rows are merged, whether or not they name a destination."""
    rules = {column: _checked_rule(rule) for column, rule in options.golden}
    return KeptChoices(options.keep or Export.keep, rules, dict(options.line_up))


def export_from(options: Namespace) -> Export | None:
    """None if no destination is named. Its flags name no source yet: `hand_over` finds those."""
    if bool(options.database) != bool(options.table) or (options.database and options.output):
        raise SamewiseError("Give --output FILE, or else both --database and --table.")
    if not options.output and not options.database:
        return None
    merging = merging_choices(options)
    return Export(
        Kind(options.kind),
        Level(options.merge_up_to),
        columns=tuple(Column(*text.rsplit("=", 1)) for text in options.column) or None,
        also=tuple(options.add_column),
        opt_outs=_stated_flags(options),
        keep=merging.keep,
        rules=merging.rules,
        line_up=merging.line_up,
        against=options.against,
        second_sheet=not options.no_second_sheet,
        file=str(options.output or ""),
        exact=options.exact,
        database=options.database,
        table=options.table,
        replace=options.replace,
    )


def check_destinations(options: Namespace, inputs: Sequence[Path]) -> None:
    """To call before a long run."""
    from samewise.workspace.exports import check_export, table_names
    from samewise.workspace.reports import check_report

    if wanted := export_from(options):
        check_export(wanted, inputs)
        if wanted.database:
            from samewise.sources.databases import check_tables

            check_tables(wanted.database, table_names(wanted), replace=wanted.replace)
    for file in options.report:
        check_report(Report(file), inputs)


def hand_over(
    exporter: Exporter, options: Namespace, inputs: Sequence[Path], progress: Progress, also: Sequence[str] = ()
) -> list[str]:
    """Writes all that the options ask for, `also` with these optional columns. Gives the lines to tell the user."""
    from samewise.workspace.exports import run_export
    from samewise.workspace.reports import write_report

    lines = []
    if wanted := export_from(options):
        wanted = _fitted(replace(wanted, also=(*also, *wanted.also)), exporter)
        if wanted.kind.drops_rows:
            lines += exporter.flag_settings(wanted).lines()
        lines.append(str(with_retries(partial(run_export, exporter, wanted, inputs, progress))))
    for file in options.report:
        report, level = Report(file, options.report_samples), Level(options.merge_up_to)
        written = with_retries(partial(write_report, exporter.matched, report, level, inputs, progress))
        lines.append(f"Report written to {written}")
    return lines


def run(options: Namespace) -> None:
    """Run a saved job."""
    from samewise.jobs.files import load_job, read_job, workspace_of
    from samewise.jobs.runner import run_job
    from samewise.workspace.folders import Workspace

    started = time.perf_counter()
    named = Workspace(options.workspace.absolute()) if options.workspace else None
    if options.job.lower().endswith(".json"):
        workspace, job = named or workspace_of(Path(options.job)), read_job(Path(options.job))
    else:
        workspace = named or Workspace.current()
        job = load_job(workspace, options.job)
    with terminal_progress() as progress:
        outcome = run_job(job, workspace, progress, open_store)
    print_summary(outcome.matched, time.perf_counter() - started)
    for line in outcome.lines():
        say(line)
    say(", ".join(f"{stage} {seconds:.2f} s" for stage, seconds in progress.stage_seconds.items()))


def export(options: Namespace) -> None:
    """Write a store's records, golden records, ID table or report."""
    from samewise.jobs.stores import store_exporter

    if not export_from(options) and not options.report:
        raise SamewiseError("Say what to write: --output FILE, --database and --table, or --report FILE.")
    check_destinations(options, [options.store])
    with open_store(options.store) as store, terminal_progress() as progress:
        lines = hand_over(store_exporter(store), options, [options.store], progress)
    for line in lines:
        say(line)


def _stated_flags(options: Namespace) -> tuple[Flag, ...]:
    """Return the flags that the options state. `--opt-out` leaves the kind to the words used."""
    given = {None: options.opt_out, FlagKind.DECEASED: options.deceased, FlagKind.GONE_AWAY: options.gone_away}
    flags = []
    for kind, pairs in given.items():
        for column, value in pairs:
            flags.append(Flag("", column, (value,) if value else (), kind))
    return tuple(flags)


def _fitted(wanted: Export, exporter: Exporter) -> Export:
    """Return the export with sources named as the records name them, in its flags too."""
    sources = exporter.matched.records.sources
    names = [source.name for source in sources]
    against = wanted.against if wanted.against in names else Path(wanted.against).stem

    flags = []
    for flag in wanted.opt_outs:
        holders = [source.name for source in sources if flag.column in source.table.column_names]
        flags += [replace(flag, source=name) for name in holders or names]
    return replace(wanted, against=against, opt_outs=tuple(flags))


def _pair(text: str) -> tuple[str, str]:
    column, equals, value = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f'"{text}" should have = after the name of a column')
    return column, value


def _rule(text: str) -> Rule:
    pick, _, by = text.partition(":")
    if pick not in list(Pick):
        raise ArgumentTypeError(f'"{pick}" is not a rule. The rules: {", ".join(Pick)}')
    return Rule(Pick(pick), by)


def _checked_rule(text: str) -> Rule:
    try:
        return _rule(text)
    except ArgumentTypeError as error:
        raise SamewiseError(f"{error}.") from None
