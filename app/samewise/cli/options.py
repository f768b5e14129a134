"""Options that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

from samewise.tags import Tag, TaggedColumn
from samewise.wording import did_you_mean

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
Run: TypeAlias = Callable[[argparse.Namespace], int | None]


def add_command(commands: Commands, name: str, run: Run) -> argparse.ArgumentParser:
    """The function's docstring is the command's help."""
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    parser.set_defaults(run=run)
    return parser


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        type=tagged_column,
        metavar="COLUMN=TAG[:GROUP]",
        help="tag a column; with any --map only the mapped columns are matched, and with none the tags are guessed",
    )
    parser.add_argument("--skip-rejected", action="store_true", help="go on although some rows cannot be read")
    add = parser.add_argument_group("how files are read, if not as detected").add_argument
    add("--sheet", metavar="NAME", help="of a workbook")
    add("--separator", metavar="MARK", help="one character, or tab")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or mac-roman")
    add("--header-row", type=_row_number, metavar="N", help="counted from 1; 0 if there is none")


def _row_number(text: str) -> int:
    if not text.isdecimal() or len(text) > 7:
        raise argparse.ArgumentTypeError(f'"{text}" is not the number of a row')
    return int(text)


def add_country_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--country", metavar="ISO", help="the country of the records that state none")


def add_output_options(parser: argparse.ArgumentParser, *, required: bool = False) -> None:
    parser.add_argument("--output", type=Path, metavar="FILE", required=required, help="a .csv, .xlsx or .parquet file")
    parser.add_argument("--exact", action="store_true", help="in CSV, leave cells that look like formulas as they are")


def add_settings_options(parser: argparse.ArgumentParser) -> None:
    chosen = parser.add_mutually_exclusive_group()
    chosen.add_argument("--preset", metavar="NAME", help="{GBR,USA,AUS}_KIND_Default, such as GBR_Contact_Default")
    chosen.add_argument("--rules", type=Path, metavar="FILE", help="a ruleset; needs --keys")
    chosen.add_argument("--auto", choices=("person", "business"), help="learn what a match is from the data")
    chosen.add_argument("--scenarios", type=Path, metavar="FILE", help="entity-based or custom scenarios, as JSON")
    parser.add_argument("--keys", type=Path, metavar="FILE", help="blocking keys as JSON; needs --rules")


def tagged_column(text: str) -> TaggedColumn:
    column, equals, rest = text.rpartition("=")
    tag, _, group = rest.partition(":")
    if not equals:
        raise argparse.ArgumentTypeError(f'"{text}" should read COLUMN=TAG, such as "Last name=SURNAME"')
    if tag.upper() not in Tag.__members__:
        hint = did_you_mean(tag, Tag.__members__)
        raise argparse.ArgumentTypeError(f'"{tag}" is not a tag.{hint} The tags: {", ".join(Tag)}')
    return TaggedColumn(column, Tag(tag.upper()), group)
