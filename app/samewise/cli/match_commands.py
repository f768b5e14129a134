"""`samewise match` and `samewise standardise`."""

from __future__ import annotations

import time
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli.terminal import printable, say, terminal_progress

if TYPE_CHECKING:
    from samewise.matching.engine import Matched


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "match", match)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    shared.add_settings_options(parser)
    shared.add_country_option(parser)
    shared.add_input_options(parser)
    shared.add_output_options(parser)
    parser.add_argument("--statistics", action="store_true", help="print each key's blocks and each stage's time")

    parser = shared.add_command(commands, "standardise", standardise)
    parser.add_argument("files", nargs=1, type=Path, metavar="FILE")
    shared.add_country_option(parser)
    shared.add_input_options(parser)
    shared.add_output_options(parser, required=True)


def match(options: Namespace) -> None:
    """Find the duplicates in one file or several."""
    from samewise.cli.inputs import named_settings, read_records
    from samewise.sources.output import check_output, write_file
    from samewise.workspace.runs import choose_preset, find_duplicates, settle_country
    from samewise.workspace.tables import all_rows

    started = time.perf_counter()
    if options.output:
        check_output(options.output, options.files)
    with terminal_progress() as progress:
        settings = named_settings(options)
        records = read_records(options.files, options, progress)
        country = settle_country(records, options.country, settings)
        if not settings:
            settings = choose_preset(records, country)
            say(f"Preset chosen: {settings.name}")
        matched = find_duplicates(records, settings, country, progress=progress)
        if options.output:
            with progress.stage("Writing"):
                sheets = {"Records": all_rows(matched)}
                write_file(options.output, sheets, inputs=options.files, exact=options.exact, progress=progress)
    print_summary(matched, time.perf_counter() - started)
    if options.statistics:
        _print_statistics(matched, progress.stage_seconds)
    say(f"Written to {options.output}" if options.output else "Nothing was saved. Add --output FILE to keep it.")


def standardise(options: Namespace) -> None:
    """Write what each row is parsed into, one column for each element."""
    from samewise.cli.inputs import read_records
    from samewise.sources.output import check_output, write_file
    from samewise.standardise.lexicon import Lexicon
    from samewise.standardise.pipeline import element_table
    from samewise.workspace.runs import prepare, settle_country

    check_output(options.output, options.files)
    with terminal_progress() as progress:
        records = read_records(options.files, options, progress)
        prepared = prepare(records, settle_country(records, options.country), Lexicon(), progress)
        with progress.stage("Writing"):
            sheets = {"Elements": element_table(prepared.elements).add_column(0, "UNIQUE_ID", records.unique_ids())}
            write_file(options.output, sheets, inputs=options.files, exact=options.exact, progress=progress)
    say(f"Standardised as {prepared.context.country}, and written to {options.output}")


def print_summary(matched: Matched, seconds: float) -> None:
    from samewise.rules.plan import LEVEL_NAMES
    from samewise.workspace.summary import Summary, counted

    summary = Summary.of(matched)
    found = f"{counted(summary.duplicates, 'duplicate')} in {counted(summary.clusters, 'cluster')}"
    print(f"{counted(summary.records, 'record')}, {found} ({seconds:.1f} s)")
    for name, clusters in zip(LEVEL_NAMES, summary.clusters_by_level, strict=True):
        print(f"  {name:<10}{clusters:>12,}")
    if summary.ambiguous:
        print(f"{counted(summary.ambiguous, 'cluster')} matched two that conflict, and joined neither.")
    for notice in summary.notices:
        say(notice)


def _print_statistics(matched: Matched, stage_seconds: dict[str, float]) -> None:
    print(f"\n{'Key':<28}{'Blocks':>12}{'Largest':>10}{'Skipped':>10}{'Pairs':>14}{'Only its matches':>18}")
    for key in matched.key_statistics:
        sizes = key.including_skipped
        figures = f"{sizes.blocks:>12,}{sizes.maximum:>10,}{key.skipped_blocks:>10,}{key.pairs:>14,}"
        print(f"{printable(key.key.description):<28}{figures}{key.matches_only_here:>18,}")
    print("\n" + ", ".join(f"{stage} {seconds:.2f} s" for stage, seconds in stage_seconds.items()))
