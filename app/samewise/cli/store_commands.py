"""The `samewise store` commands that look after a store as a whole."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import StoreArgument
from samewise.cli.parameters import option, path_option
from samewise.cli.passphrases import (
    open_store,
)
from samewise.cli.store_printing import (
    print_change,
    print_rulesets,
    suggest_learning,
)
from samewise.cli.terminal import print_message, print_result, terminal_progress
from samewise.core.wording import counted

if TYPE_CHECKING:
    from samewise.store.results import Event
    from samewise.store.store import Store

_EVENTS_SHOWN = 20


def info(store_path: StoreArgument) -> None:
    """Show a store's sources, rulesets and blocks."""
    from samewise.store.backups import backup_lines

    with open_store(store_path) as store:
        details = store.details()
        encryption = "encrypted" if details.encrypted else "not encrypted"
        print_result(
            f"{details.name}: {counted(details.record_count, 'record')}, {details.country}, "
            f"{encryption}, format {details.format}"
        )
        for layout, count in zip(details.sources, details.record_counts, strict=True):
            print_result(f"Source {layout.name} ({count:,}): {', '.join(map(str, layout.tags))}")

        print_rulesets(store)
        _print_blocks(store)
        for line in backup_lines(store.backups.all()):
            print_result(f"Backup {line}")
        suggest_learning(store)


def history(
    store_path: StoreArgument,
    last: Annotated[
        int, option("--last", "N", f"How many to list. {_EVENTS_SHOWN} by default.")
    ] = _EVENTS_SHOWN,
) -> None:
    """List the latest changes."""
    with open_store(store_path) as store:
        for event in store.history.events(last):
            print_result(_event_line(event))


def upgrade(
    store_path: StoreArgument,
    changes: Annotated[
        Path | None,
        path_option("--changes", "FILE", "Write the records of the changed clusters to this file."),
    ] = None,
) -> None:
    """Upgrade a store that an earlier version wrote, or show what its last upgrade changed."""
    from samewise.io.output import check_output, write_file
    from samewise.jobs.regrouping import SHEET, regrouped_table

    if changes:
        check_output(changes, [store_path])

    with open_store(store_path) as store:
        latest = store.upgrades.latest()
        if not latest:
            print_result(f"{store.path.name} has needed no upgrade.")
        elif not store.upgrades.on_opening:
            print_result(latest.describe(store.path.name))

        if changes:
            records = regrouped_table(store)
            write_file(changes, {SHEET: records}, inputs=[store_path])
            print_message(f"Written to {changes} ({counted(len(records), 'record')}).")


def learn(store_path: StoreArgument) -> None:
    """Learn again from the records that the store now holds."""
    with open_store(store_path) as store, terminal_progress() as progress:
        print_change(store, store.rulesets.configure(learn=True, progress=progress))


def _print_blocks(store: Store) -> None:
    print_result(f"{'Key':<28}{'Blocks':>12}{'Largest':>10}{'Limit':>10}{'Over limit':>12}")
    for statistics in store.rulesets.blocking_statistics():
        key = statistics.key
        sizes = statistics.including_skipped
        print_result(
            f"{key.description:<28}{sizes.blocks:>12,}{sizes.maximum:>10,}"
            f"{key.max_block_size:>10,}{statistics.oversized_blocks:>12,}"
        )


def _event_line(event: Event) -> str:
    parts = [f"{event.number:>6}", event.time, event.user, event.action]
    # Stores from version 1.0 have this bare word for any change that left the clusters alone.
    if event.outcome != "unchanged":
        parts.append(event.outcome)
    if event.records:
        parts.append(f"records {', '.join(map(str, event.records))}")
    if event.clusters:
        parts.append(f"clusters {', '.join(map(str, event.clusters))}")
    return "  ".join(part for part in parts if part)
