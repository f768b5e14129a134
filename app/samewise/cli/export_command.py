"""The command `samewise export`."""

from samewise.cli.common_options import StoreArgument
from samewise.cli.export_options import ExportOptions
from samewise.cli.terminal import print_message
from samewise.core.errors import SamewiseError


def export(store_path: StoreArgument, export_options: ExportOptions) -> None:
    """Write a store's records, golden records, ID table or report."""
    from samewise.cli.front_end import terminal_front_end
    from samewise.jobs.model import Job
    from samewise.jobs.runner import Given, Runner

    job = Job(
        store=str(store_path), exports=export_options.exports(), reports=export_options.reports()
    )
    if not job.exports and not job.reports:
        raise SamewiseError(
            "Say what to write: --output FILE, --database and --table, or --report FILE."
        )

    given = Given(report_level=export_options.merge_up_to)
    with terminal_front_end() as front_end:
        outcome = Runner(job, given=given, front_end=front_end).run()
    for line in [*outcome.flag_lines, *outcome.output_lines()]:
        print_message(line)
