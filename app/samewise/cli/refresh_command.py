"""`samewise refresh`, which applies a new file to a store."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli import store_upkeep
from samewise.cli.store_access import open_store, show, show_change
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.store.refreshing import Refresh

_REJECTED_ROWS_SHOWN = 20


def add_command(commands: shared.Commands) -> None:
    """Add `refresh` and its options to the command line."""
    parser = store_upkeep.add_store_command(commands, "refresh", refresh)
    parser.add_argument("file", type=Path, metavar="FILE")
    store_upkeep.add_source_option(parser)
    parser.add_argument("--apply", action="store_true", help="make the changes; without it they are only previewed")
    parser.add_argument("--delete-missing", action="store_true", help="delete the source's records that the file lacks")
    parser.add_argument("--skip-rejected", action="store_true", help="apply it although some rows are rejected")
    parser.add_argument("--moves", type=Path, metavar="FILE", help="write the old and new cluster IDs to this file")


def refresh(options: Namespace) -> None:
    """Apply a new file to a store, keeping cluster IDs and decisions."""
    from samewise.sources.files import read_file
    from samewise.sources.output import check_output, write_file
    from samewise.wording import counted
    from samewise.workspace.store_tables import moves_table

    inputs = [options.file, options.store]
    if options.moves:
        check_output(options.moves, inputs)
    with open_store(options.store) as store, terminal_progress() as progress:
        with progress.stage("Reading"):
            file = read_file(options.file, None, progress)
        preview = store.preview_refresh(file, options.source, delete_missing=options.delete_missing, progress=progress)
        _show_preview(preview, options.delete_missing)
        if (rejected := len(preview.rejected) + len(preview.unreadable)) and not options.skip_rejected:
            raise SamewiseError(f"{counted(rejected, 'row')} cannot be used. Mend the file, or add --skip-rejected.")
        if options.moves:
            write_file(options.moves, {"Moves": moves_table(preview.change.moves)}, inputs=inputs)
        if options.apply:
            store.refresh(preview, progress)
            store_upkeep.suggest_learning(store)
    say("The store is refreshed." if options.apply else "This was a preview. Add --apply to make these changes.")


def _show_preview(preview: Refresh, delete_missing: bool) -> None:
    counts = {name: getattr(preview, name) for name in ("added", "updated", "unchanged", "deleted")}
    show(f"{preview.source}: " + ", ".join(f"{count:,} {name}" for name, count in counts.items()))
    show_change(preview.change)
    if preview.missing > preview.deleted:
        why = "nothing is deleted while any row is rejected" if delete_missing else "--delete-missing deletes them"
        say(f"Records that the file lacks are kept ({preview.missing:,}): {why}.")
    if preview.absent_columns:
        say(f"Not in the file, and left as they are: {', '.join(preview.absent_columns)}")
    if preview.ignored_columns:
        say(f"Not in the store, and left out: {', '.join(preview.ignored_columns)}")
    for row in preview.unreadable[:_REJECTED_ROWS_SHOWN]:
        say(f"Line {row.line}: {row.cause}")
    for rejection in preview.rejected[:_REJECTED_ROWS_SHOWN]:
        say(str(rejection))
