"""`samewise match` and `samewise standardise`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from samewise.cli import options as shared
from samewise.cli.job_commands import add_export_options
from samewise.cli.terminal import say, terminal_progress


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "match", match)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    shared.add_settings_options(parser)
    shared.add_country_option(parser)
    shared.add_input_options(parser)
    shared.add_output_options(parser)
    parser.add_argument("--store", type=Path, metavar="NAME.samewise", help="keep the result in a new duplicate store")
    parser.add_argument("--encrypt", action="store_true", help="encrypt that store with a passphrase")
    parser.add_argument("--learned-from", type=Path, metavar="NAME.samewise", help="reuse a store's learned tables")
    add_export_options(parser)
    parser.add_argument("--statistics", action="store_true", help="print each key's blocks and each stage's time")

    parser = shared.add_command(commands, "standardise", standardise)
    parser.add_argument("files", nargs=1, type=Path, metavar="FILE")
    shared.add_country_option(parser)
    shared.add_input_options(parser)
    shared.add_output_options(parser, required=True)


def match(options: Namespace) -> None:
    """Find the duplicates in one file or several."""
    from samewise.cli.match_run import run_match

    run_match(options)


def standardise(options: Namespace) -> None:
    """Write what each row is parsed into, one column for each element."""
    from samewise.cli.inputs import read_records, show_what_was_settled, users_lexicon
    from samewise.jobs.steps import prepare, settle_country
    from samewise.sources.output import check_output, write_file
    from samewise.standardise.pipeline import element_table

    check_output(options.output, options.files)
    with terminal_progress() as progress:
        records = read_records(options.files, options, progress)
        prepared = prepare(records, settle_country(records, options.country), users_lexicon(), progress)
        show_what_was_settled(prepared.context)
        with progress.stage("Writing"):
            sheets = {"Elements": element_table(prepared.elements).add_column(0, "UNIQUE_ID", records.unique_ids())}
            write_file(options.output, sheets, inputs=options.files, exact=options.exact, progress=progress)
    say(f"Standardised as {prepared.context.country}, and written to {options.output}")
