"""The `samewise store` commands that add a source or a column."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from samewise.cli.common_options import SourceOption, StoreArgument
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import argument, option, path_argument
from samewise.cli.parsers import parse_tagged_column
from samewise.cli.passphrases import open_store
from samewise.cli.store_printing import print_change
from samewise.cli.terminal import print_message, terminal_progress


def add_source(
    store_path: StoreArgument,
    path: Annotated[Path, path_argument("FILE", "The new source's records.")],
    input_options: InputOptions,
    name: Annotated[
        str | None, option("--name", "NAME", "What to call it, if not after the file.")
    ] = None,
) -> None:
    """Add a file as a new source. Cluster IDs and decisions are kept."""
    from samewise.cli.front_end import terminal_front_end
    from samewise.jobs.runner import Given, Runner
    from samewise.jobs.stores import left_out_notes
    from samewise.store.maintenance.rejections import rejected_rows

    with open_store(store_path) as store, terminal_front_end() as front_end:
        job = input_options.job([path], store.context.country)
        records = Runner(job, given=Given(tags=input_options.tags), front_end=front_end).read()
        (source,) = records.sources
        source = replace(source, name=name or source.name)

        change = store.sources.add(
            source, skip_rejected=input_options.skip_rejected, progress=front_end.progress
        )
        print_change(store, change)
        for note in left_out_notes(len(rejected_rows(records))):
            print_message(note)


def add_column(
    store_path: StoreArgument,
    column: Annotated[str, argument("COLUMN", "The new column's name.")],
    tag: Annotated[
        str | None, option("--tag", "TAG[:GROUP]", "What it holds, if it is to be matched on.")
    ] = None,
    source: SourceOption = None,
) -> None:
    """Add a blank column to a source. A refresh can then fill it."""
    with open_store(store_path) as store, terminal_progress() as progress:
        if tag:
            tagged = parse_tagged_column(f"{column}={tag}")
            store.sources.add_column(
                column, source, tag=tagged.tag, group=tagged.group, progress=progress
            )
        else:
            store.sources.add_column(column, source, progress=progress)
        print_message(f"{store.name} has the new column {column}, which is blank.")
