"""`samewise refresh`, which applies new files to a store."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli import store_upkeep
from samewise.cli.store_access import open_store, show, show_side_effects
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError
from samewise.wording import counted

if TYPE_CHECKING:
    from samewise.progress import Progress
    from samewise.sources.records import Source
    from samewise.store.refreshing import Refresh, SourceRefresh
    from samewise.store.store import Store

_REJECTED_ROWS_SHOWN = 20


def add_command(commands: shared.Commands) -> None:
    """Add `refresh` and its options to the command line."""
    parser = store_upkeep.add_store_command(commands, "refresh", refresh)
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="several are applied as one change")
    add("--source", action="append", default=[], metavar="NAME", help="each file's source, if the store has several")
    add("--encoding", metavar="NAME", help="of the files, if not as detected, such as utf-8 or cp1252")
    add("--apply", action="store_true", help="make the changes; without it they are only previewed")
    add("--delete-missing", action="store_true", help="delete the source's records that the file lacks")
    add("--allow-mass-deletion", action="store_true", help="go on, after a backup, if over a fifth would be deleted")
    add("--skip-rejected", action="store_true", help="apply it although some rows are rejected")
    add(
        "--renamed",
        action="append",
        default=[],
        type=store_upkeep.assignment,
        metavar="OLD=NEW",
        help="the store's column OLD is called NEW in the file",
    )
    add("--partial", action="store_true", help="apply only the columns that both the file and the store have")
    add("--overwrite-corrections", action="store_true", help="let the file win over the changes made by hand")
    add("--moves", type=Path, metavar="FILE", help="write the old and new cluster IDs to this file")
    add("--changes", type=Path, metavar="FILE", help="write the changed records and the conflicts to this file")


def refresh(options: Namespace) -> None:
    """Apply new files to a store, keeping cluster IDs, decisions and corrections."""
    from samewise.sources.output import check_output
    from samewise.workspace.refreshes import preview_refresh

    inputs = [*options.files, options.store]
    for output in filter(None, [options.moves, options.changes]):
        check_output(output, inputs)

    with open_store(options.store) as store, terminal_progress() as progress:
        files = _read_files(store, options, progress)
        preview = preview_refresh(
            store,
            files,
            progress,
            delete_missing=options.delete_missing,
            overwrite_corrections=options.overwrite_corrections,
        )
        _show_preview(preview, options.delete_missing)
        _check_rows(preview, options)
        objections = _objections(preview, files, options)
        if objections and options.apply:
            raise SamewiseError("\n".join([*objections, "Nothing was changed."]))

        _write_tables(store, preview, options, inputs)
        if not options.apply:
            say("\n".join([*objections, "This was a preview. Add --apply to make these changes."]))
            return
        refreshed = store.refresh(preview, progress, allow_mass_deletion=options.allow_mass_deletion)
        store_upkeep.suggest_learning(store)

    if refreshed.backup:
        say(f"The store was backed up first, as {refreshed.backup.name}.")
    say("The store is refreshed." if preview.changes_anything else "The store was up to date already.")


def _read_files(store: Store, options: Namespace, progress: Progress) -> dict[str, Source]:
    """Return the files under the names of the sources that they refresh."""
    from samewise.sources.files import ReadOptions, read_file
    from samewise.store.columns import with_old_names

    with progress.stage("Reading"):
        files = [read_file(path, ReadOptions(encoding=options.encoding), progress) for path in options.files]
    for file in files:
        for note in file.notes:
            say(note)

    layouts = {layout.name: layout for layout in store.details().sources}
    names = _source_names(files, options.source, list(layouts))
    for old, _ in options.renamed:
        if not any(old in layouts[name].columns for name in names):
            raise SamewiseError(f'The store has no column "{old}". Write --renamed OLD=NEW, the store\'s name first.')

    named = {}
    for name, file in zip(names, files, strict=True):
        renamed = {old: new for old, new in options.renamed if old in layouts[name].columns}
        named[name] = with_old_names(file, renamed)
    return named


def _source_names(files: list[Source], chosen: list[str], known: list[str]) -> list[str]:
    """Return each file's source: the one that was chosen, the store's only one, or its namesake."""
    names = chosen or [file.name for file in files]
    if not chosen and len(files) == len(known) == 1:
        names = known
    if len(set(names)) != len(files) or len(names) != len(files) or not set(names) <= set(known):
        raise SamewiseError(
            f"Say which source each file refreshes, with one --source for each, in order: {', '.join(known)}."
        )
    return names


def _check_rows(preview: Refresh, options: Namespace) -> None:
    unusable = sum(source.unusable for source in preview.sources)
    if unusable and not options.skip_rejected:
        raise SamewiseError(f"{counted(unusable, 'row')} cannot be used. Mend the file, or add --skip-rejected.")


def _objections(preview: Refresh, files: dict[str, Source], options: Namespace) -> list[str]:
    """Return what the user must settle with an option before the refresh can be applied."""
    from samewise.workspace.refreshes import column_problem

    objections = []
    for source in preview.sources:
        if options.partial or not (problem := column_problem(source, files[source.name])):
            continue
        objections.append(problem)
        for old, new in source.columns.likely_names.items():
            objections.append(f'If it was renamed, add: --renamed "{old}={new}"')
        objections.append("To apply only the columns that both the file and the store have, add --partial.")

    if preview.mass_deletion and not options.allow_mass_deletion:
        objections.append(preview.mass_deletion)
        objections.append("Check that the file is whole. If it is, add --allow-mass-deletion; a backup is made first.")
    return objections


def _write_tables(store: Store, preview: Refresh, options: Namespace, inputs: list[Path]) -> None:
    from samewise.sources.output import write_file
    from samewise.workspace.refresh_tables import RefreshTables, moves_table

    if options.moves:
        write_file(options.moves, {"Moves": moves_table(preview.change.moves)}, inputs=inputs)
    if options.changes:
        write_file(options.changes, RefreshTables.of(store.snapshot(), preview).sheets, inputs=inputs)


def _show_preview(preview: Refresh, delete_missing: bool) -> None:
    from samewise.store.summaries import moved_records
    from samewise.workspace.refresh_words import conflict_lines

    for source in preview.sources:
        _show_source(source, delete_missing)
    for line in conflict_lines(preview.conflicts):
        show(line)
    show(f"{counted(moved_records(preview.change.moves), 'record')} with another cluster ID")
    show_side_effects(preview.change)


def _show_source(source: SourceRefresh, delete_missing: bool) -> None:
    from samewise.workspace.refresh_words import columns_lines, corrections_lines

    show(
        f"{source.name}: {source.added:,} added, {source.updated:,} updated, "
        f"{source.unchanged:,} unchanged, {source.deleted:,} deleted"
    )
    for line in corrections_lines(source):
        show(line)

    if source.missing > source.deleted:
        why = "nothing is deleted while any row is rejected" if delete_missing else "--delete-missing deletes them"
        say(f"Records that the file lacks are kept ({source.missing:,}): {why}.")
    for line in columns_lines(source):
        say(line)
    for row in source.unreadable[:_REJECTED_ROWS_SHOWN]:
        say(f"Line {row.line}: {row.cause}")
    for rejection in source.rejected[:_REJECTED_ROWS_SHOWN]:
        say(str(rejection))
