"""The command `samewise screen`."""

from pathlib import Path
from typing import Annotated, Literal

from samewise.cli.common_options import ExactOption, OutputOption, StoreArgument
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import flag, option, path_argument
from samewise.cli.passphrases import open_store
from samewise.cli.settings_options import LookUpOptions
from samewise.cli.terminal import print_message, print_result
from samewise.core.wording import counted


def screen(
    store_path: StoreArgument,
    files: Annotated[list[Path], path_argument("FILE...", "The files whose rows are looked up.")],
    look_up: LookUpOptions,
    input_options: InputOptions,
    output: OutputOption = None,
    exact: ExactOption = False,
    keep: Annotated[
        Literal["all", "matched", "unmatched"],
        option("--keep", "all|matched|unmatched", "The rows to write. All by default."),
    ] = "all",
    reverse: Annotated[
        bool,
        flag("--reverse", "The files are the do-not-contact list: write the store's records."),
    ] = False,
) -> None:
    """Look up every row of a file in a store, such as a suppression list."""
    from samewise.cli.front_end import terminal_front_end
    from samewise.export.do_not_contact import roles_sentence
    from samewise.export.screened_lists import check_all_are_lists, screened_table
    from samewise.io.output import check_output, write_file
    from samewise.jobs.runner import Given, Runner

    inputs = [*files, store_path]
    if output:
        check_output(output, inputs)

    job = input_options.job(files)
    with open_store(store_path) as store, terminal_front_end() as front_end:
        progress = front_end.progress
        records = Runner(job, given=Given(tags=input_options.tags), front_end=front_end).read()
        if keep == "unmatched" and not reverse:
            check_all_are_lists(records)
        screening = store.search.screen(
            records,
            rules=look_up.rule_text(),
            ruleset=look_up.ruleset,
            reverse=reverse,
            progress=progress,
        )
        if output:
            table = screened_table(screening, keep, stored_entries=not reverse, progress=progress)
            write_file(output, {"Screened": table}, inputs=inputs, exact=exact, progress=progress)

    print_message(roles_sentence(screening.rows, screening.entries, reasons={}))
    print_result(f"{screening.removed.sum():,} of {counted(len(screening.rows), 'row')} matched")
    for warning in screening.warnings():
        print_message(warning)
    if output:
        print_message(f"Written to {output}")
    else:
        print_message("Nothing was saved. Add --output FILE to keep it.")
