"""The command line's side of the runner: its progress bar, its prompts and its wording."""

from collections.abc import Iterator
from contextlib import contextmanager

from samewise.cli.passphrases import PASSPHRASE_VARIABLE, new_passphrase, open_store
from samewise.cli.terminal import print_message, print_result, terminal_progress, with_retries
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.jobs.notices import HeaderFound, Notice, SheetChosen, TargetChosen, UnreadableRows
from samewise.jobs.runner import FrontEnd
from samewise.jobs.sources import UnreadableRowsError
from samewise.reports.summary import Summary
from samewise.rules.language.plan import LEVEL_NAMES

REJECTED_ROWS_SHOWN = 20


@contextmanager
def terminal_front_end() -> Iterator[FrontEnd]:
    """Yield the front end for a job that was made from options, and not read from a job file."""
    try:
        with terminal_progress() as progress:
            yield FrontEnd(
                progress,
                notify=_print_notice,
                open_store=open_store,
                new_passphrase=lambda _store_path: new_passphrase(PASSPHRASE_VARIABLE),
                retry=with_retries,
            )
    except UnreadableRowsError as error:
        raise SamewiseError(
            f"{counted(error.count, 'row')} could not be read. "
            "Mend the file, or add --skip-rejected."
        ) from None


def print_summary(summary: Summary, seconds: float) -> None:
    """Print how many records, duplicates and clusters there are, and the clusters at each level."""
    records = counted(summary.records, "record")
    duplicates = counted(summary.duplicates, "duplicate")
    clusters = counted(summary.clusters, "cluster")
    print_result(f"{records}, {duplicates} in {clusters} ({seconds:.1f} s)")

    for level, count in zip(LEVEL_NAMES, summary.clusters_by_level, strict=True):
        print_result(f"  {level:<10}{count:>12,}")
    if summary.ambiguous:
        ambiguous = counted(summary.ambiguous, "cluster")
        print_result(f"{ambiguous} matched two that conflict, and joined neither.")
    for notice in summary.notices:
        print_message(notice)


def stage_times(progress: Progress) -> str:
    """Return a line that gives the time that each stage took."""
    stages = progress.stage_seconds.items()
    return ", ".join(f"{stage} {seconds:.2f} s" for stage, seconds in stages)


def _print_notice(notice: Notice) -> None:
    """Print what the runner noticed, with the option that would overrule it."""
    match notice:
        case SheetChosen():
            print_message(f"{notice} --sheet chooses another: {', '.join(notice.others)}.")
        case HeaderFound():
            print_message(f"{notice} --header-row corrects that.")
        case TargetChosen(guessed=True):
            print_message(f"{notice} --find chooses something else.")
        case UnreadableRows():
            _print_unreadable_rows(notice)
        case _:
            print_message(str(notice))


def _print_unreadable_rows(notice: UnreadableRows) -> None:
    for row in notice.rows[:REJECTED_ROWS_SHOWN]:
        print_message(f"{notice.source}, line {row.line}: {row.cause}")
    not_shown = len(notice.rows) - REJECTED_ROWS_SHOWN
    if not_shown > 0:
        print_message(f"{notice.source}: and {counted(not_shown, 'more row')}.")
