"""The command `samewise standardise`."""

from pathlib import Path
from typing import Annotated

from samewise.cli.common_options import OUTPUT, CountryOption, ExactOption
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import path_argument
from samewise.cli.terminal import print_message


def standardise(
    file: Annotated[Path, path_argument("FILE", "The file that holds the records.")],
    output: Annotated[Path, OUTPUT],
    input_options: InputOptions,
    country: CountryOption = "",
    exact: ExactOption = False,
) -> None:
    """Write what each row is parsed into, one column for each element."""
    from samewise.cli.front_end import terminal_front_end
    from samewise.io.output import check_output, write_file
    from samewise.jobs.runner import Given, Runner
    from samewise.standardise.pipeline import element_table

    check_output(output, [file])
    job = input_options.job([file], country)
    with terminal_front_end() as front_end:
        prepared = Runner(job, given=Given(tags=input_options.tags), front_end=front_end).prepare()

        progress = front_end.progress
        with progress.stage("Writing"):
            table = element_table(prepared.elements)
            table = table.add_column(0, "UNIQUE_ID", prepared.records.unique_ids())
            write_file(output, {"Elements": table}, inputs=[file], exact=exact, progress=progress)
    print_message(f"Standardised as {prepared.context.country}, and written to {output}")
