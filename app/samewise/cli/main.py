"""The `samewise` command. A command imports the engine only when it runs, so that help is quick."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from samewise import __version__
from samewise.cli import explain_command, job_commands, match_commands, rule_commands, serve_command, store_commands
from samewise.cli.allocators import tune_libraries
from samewise.cli.endings import report, stopping_as_on_ctrl_c
from samewise.cli.terminal import prepare_streams
from samewise.workspace.logs import configure_logging

COMMAND_MODULES = (
    match_commands,
    rule_commands,
    explain_command,
    store_commands,
    job_commands,
    serve_command,
)  # fmt: skip


def build_parser() -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    parser = argparse.ArgumentParser(
        prog="samewise",
        description="Finds duplicate people, households, addresses and businesses in contact data.",
        epilog="With no command, or with files alone, it opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"Samewise {__version__}")
    parser.add_argument("--self-test", action="store_true", help="check that this installation works")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in COMMAND_MODULES:
        module.add_commands(commands)
    return parser, commands.choices


def main(arguments: Sequence[str] | None = None) -> int:
    tune_libraries()
    prepare_streams()
    try:
        code = _run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
        return code
    except SystemExit:
        raise
    except BaseException as error:  # A panic in a Rust library is no Exception.
        return report(error)


def _run(arguments: Sequence[str]) -> int:
    parser, commands = build_parser()
    if list(arguments) == ["--self-test"]:
        from samewise.gui.self_test import run_self_test

        return run_self_test()
    if not arguments or (arguments[0] not in commands and _names_a_file(arguments[0])):
        from samewise.gui.application import run_window

        configure_logging()
        return run_window([Path(argument) for argument in arguments])
    options = parser.parse_args(arguments)
    configure_logging()
    with stopping_as_on_ctrl_c():
        return options.run(options) or 0


def _names_a_file(argument: str) -> bool:
    """A bare word that is no file is taken for a misspelt command."""
    return not argument.startswith("-") and (bool(Path(argument).suffix) or os.path.exists(argument))
