"""The `samewise` program: its list of commands, and where it starts."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer.core import TyperGroup

from samewise import __version__
from samewise.cli import (
    store_backup_commands,
    store_commands,
    store_decision_commands,
    store_record_commands,
    store_source_commands,
)
from samewise.cli.check_command import check
from samewise.cli.command import command_group
from samewise.cli.explain_command import explain
from samewise.cli.export_command import export
from samewise.cli.failures import report_failure
from samewise.cli.libraries import collect_garbage_rarely, hide_pandas, tune_libraries
from samewise.cli.link_command import link
from samewise.cli.match_command import match
from samewise.cli.refresh_command import refresh
from samewise.cli.run_command import run
from samewise.cli.screen_command import screen
from samewise.cli.search_command import search
from samewise.cli.serve_command import serve
from samewise.cli.standardise_command import standardise
from samewise.cli.store_rules_command import rules, versions
from samewise.cli.terminal import prepare_streams, print_result

COMMANDS = (match, link, standardise, check, explain, search, screen, refresh, run, export, serve)
STORE_COMMANDS = (
    store_commands.info,
    store_record_commands.put,
    store_record_commands.delete,
    store_record_commands.erase,
    store_decision_commands.decide,
    store_decision_commands.decisions,
    store_commands.history,
    store_source_commands.add_source,
    store_source_commands.add_column,
    rules,
    versions,
    store_commands.learn,
    store_commands.upgrade,
    store_backup_commands.backup,
    store_backup_commands.backups,
    store_backup_commands.restore,
    store_backup_commands.passphrase,
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the program with these arguments, or else the process's, and return the exit code."""
    tune_libraries()
    prepare_streams()
    if arguments is None:
        # The process is the program's own, so these changes can disturb no other code.
        collect_garbage_rarely()
        hide_pandas()
        arguments = sys.argv[1:]
    try:
        exit_code = _run(list(arguments))
        sys.stdout.flush()
        return exit_code
    except SystemExit:
        raise
    except BaseException as error:  # A panic in a Rust library is not an Exception.
        return report_failure(error)


def build_program() -> TyperGroup:
    """Return the group that holds every command."""
    app = command_group(
        COMMANDS,
        help="Finds duplicate people, households, addresses and businesses in contact data.",
        epilog="With no command, or with files alone, it opens the window.",
    )
    app.callback()(_program_options)

    store_help = "Look after a store: records, decisions, rulesets, backups."
    app.add_typer(command_group(STORE_COMMANDS, help=store_help), name="store")
    return typer.main.get_group(app)


def _run(arguments: list[str]) -> int:
    program = build_program()
    if not arguments or (arguments[0] not in program.commands and _names_a_file(arguments[0])):
        return _open_window([Path(argument) for argument in arguments])

    # Typer's own `main` is not used. It would hide Ctrl-C and a closed pipe from `report_failure`.
    try:
        with program.make_context("samewise", arguments) as context:
            program.invoke(context)
    except typer.Exit as early_exit:
        return early_exit.exit_code
    return 0


def _names_a_file(argument: str) -> bool:
    """Return whether the argument is a file's name, rather than an option or a misspelt command."""
    if argument.startswith("-"):
        return False
    return bool(Path(argument).suffix) or os.path.exists(argument)


def _open_window(files: list[Path]) -> int:
    from samewise.core.logs import configure_logging
    from samewise.gui.launch.application import run_window

    configure_logging()
    return run_window(files)


def _print_version(wanted: bool) -> None:
    if wanted:
        print_result(f"Samewise {__version__}")
        raise typer.Exit


def _run_self_test(wanted: bool) -> None:
    if wanted:
        from samewise.gui.launch.self_test import run_self_test

        raise typer.Exit(run_self_test())


def _program_options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_print_version)
    ] = False,
    self_test: Annotated[
        bool,
        typer.Option(
            "--self-test", help="Check that this installation works.", callback=_run_self_test
        ),
    ] = False,
) -> None:
    """Declare the options that are given in place of a command. Their callbacks do the work."""
