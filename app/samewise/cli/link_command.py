"""The command `samewise link`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import CountryOption, ExactOption, OutputOption
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import flag, option, path_argument
from samewise.cli.settings_options import SettingsOptions
from samewise.cli.terminal import print_message, print_result

if TYPE_CHECKING:
    from samewise.jobs.linking.linked import Overlap

_PICTURE_WIDTH = 40


def link(
    list_file: Annotated[Path, path_argument("LIST", "Your list. Each of its rows is written.")],
    other: Annotated[Path, path_argument("OTHER", "The file or the store to look them up in.")],
    settings_options: SettingsOptions,
    input_options: InputOptions,
    one_to_one: Annotated[
        bool, flag("--one-to-one", "Neither side lists anyone twice, so use no row twice.")
    ] = False,
    bring: Annotated[
        tuple[str, ...],
        option("--bring", "COLUMN", "A column of OTHER to add to the list. Repeat it for several."),
    ] = (),
    output: OutputOption = None,
    exact: ExactOption = False,
    no_unmatched: Annotated[
        bool, flag("--no-unmatched", "Leave out the sheets of the rows that matched nothing.")
    ] = False,
    level_words: Annotated[
        bool, flag("--level-words", "Write match levels as words, such as Close.")
    ] = False,
    country: CountryOption = "",
) -> None:
    """Add to each row of a list its best match in another file or a store."""
    from samewise.cli.front_end import terminal_front_end
    from samewise.jobs.model import STORE_SUFFIX, Link
    from samewise.jobs.runner import Given, Runner

    if other.suffix == STORE_SUFFIX:
        job = replace(input_options.job([list_file], country), store=str(other))
    else:
        job = input_options.job([list_file, other], country)
    wanted = Link(
        one_to_one,
        bring,
        file=str(output or ""),
        exact=exact,
        unmatched=not no_unmatched,
        level_words=level_words,
    )
    job = replace(job, find=settings_options.find or "", link=wanted)

    given = Given(tags=input_options.tags, settings=settings_options.load())
    with terminal_front_end() as front_end:
        outcome = Runner(job, given=given, front_end=front_end).run()

    assert outcome.linked
    print_overlap(outcome.linked.overlap)
    for warning in outcome.matched.judge.warnings:
        print_message(warning)
    for line in outcome.output_lines() or ["Nothing was saved. Add --output FILE to keep it."]:
        print_message(line)


def print_overlap(overlap: Overlap) -> None:
    """Print the figures, and a bar for each side. The bars line up where the sides overlap."""
    counts = (overlap.only_in_list, overlap.list_matched, overlap.only_in_other)
    # Any rows at all get a character.
    list_only, both, other_only = (
        max(round(_PICTURE_WIDTH * count / max(sum(counts), 1)), min(count, 1)) for count in counts
    )
    list_bar = "-" * list_only + "#" * both + " " * other_only
    other_bar = " " * list_only + "#" * both + "-" * other_only

    print_result(str(overlap))
    print_result(f"  {list_bar}  {overlap.only_in_list:,} only in {overlap.list_name}")
    print_result(f"  {other_bar}  {overlap.only_in_other:,} only in {overlap.other_name}")
