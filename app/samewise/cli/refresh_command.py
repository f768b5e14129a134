"""The command `samewise refresh`, which applies new files to a store."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import StoreArgument
from samewise.cli.parameters import flag, option, path_argument, path_option
from samewise.cli.parsers import Assignment, parse_assignment
from samewise.cli.passphrases import open_store
from samewise.cli.store_printing import print_side_effects, suggest_learning
from samewise.cli.terminal import print_message, print_result, terminal_progress
from samewise.core.errors import SamewiseError
from samewise.core.wording import counted

if TYPE_CHECKING:
    from collections.abc import Sequence

    from samewise.core.progress import Progress
    from samewise.core.records import Source
    from samewise.store.maintenance.refreshing import Refresh, SourceRefresh
    from samewise.store.store import Store


@dataclass(frozen=True)
class RefreshCommandOptions:
    """The options of `samewise refresh`."""

    apply: Annotated[
        bool, flag("--apply", "Make the changes. Without this they are only previewed.")
    ] = False
    sources: Annotated[
        tuple[str, ...], option("--source", "NAME", "Each file's source, if the store has several.")
    ] = ()
    encoding: Annotated[
        str | None,
        option("--encoding", "NAME", "The files' encoding, if not as detected, such as cp1252."),
    ] = None
    delete_missing: Annotated[
        bool, flag("--delete-missing", "Delete the source's records that the file lacks.")
    ] = False
    allow_mass_deletion: Annotated[
        bool,
        flag("--allow-mass-deletion", "Go on, after a backup, if over a fifth would be deleted."),
    ] = False
    skip_rejected: Annotated[
        bool, flag("--skip-rejected", "Go on although some rows are rejected.")
    ] = False
    renamed: Annotated[
        tuple[Assignment, ...],
        option(
            "--renamed",
            "OLD=NEW",
            "The store's column OLD is called NEW in the file.",
            parser=parse_assignment,
        ),
    ] = ()
    partial: Annotated[
        bool, flag("--partial", "Apply only the columns that both the file and the store have.")
    ] = False
    add_columns: Annotated[
        bool, flag("--add-columns", "Add the file's new columns to the store.")
    ] = False
    overwrite_corrections: Annotated[
        bool, flag("--overwrite-corrections", "Let the file win over the changes made by hand.")
    ] = False
    allow_changed_ids: Annotated[
        bool, flag("--allow-changed-ids", "Go on although stored records have other IDs in a file.")
    ] = False
    moves: Annotated[
        Path | None,
        path_option("--moves", "FILE", "Write the old and new cluster IDs to this file."),
    ] = None
    changes: Annotated[
        Path | None,
        path_option("--changes", "FILE", "Write the changed records and conflicts to this file."),
    ] = None


def refresh(
    store_path: StoreArgument,
    paths: Annotated[list[Path], path_argument("FILE...", "Several are applied as one change.")],
    options: RefreshCommandOptions,
) -> None:
    """Apply new files to a store, keeping cluster IDs, decisions and corrections."""
    from samewise.io.output import check_output
    from samewise.jobs.refresh.preview import preview_refresh

    inputs = [*paths, store_path]
    for output in (options.moves, options.changes):
        if output:
            check_output(output, inputs)

    with open_store(store_path) as store, terminal_progress() as progress:
        files = _by_source_name(_read_files(paths, options.encoding, progress), store, options)
        preview = preview_refresh(
            store,
            files,
            progress,
            delete_missing=options.delete_missing,
            overwrite_corrections=options.overwrite_corrections,
            allow_changed_ids=options.allow_changed_ids,
            add_columns=options.add_columns,
        )
        _print_preview(preview, options)

        if not options.skip_rejected:
            _refuse_unusable_rows(preview)
        objections = _objections(preview, files, options)
        if objections and options.apply:
            raise SamewiseError("\n".join([*objections, "Nothing was changed."]))

        _write_tables(store, preview, options, inputs)
        if not options.apply:
            for objection in objections:
                print_message(objection)
            print_message("This was a preview. Add --apply to make these changes.")
            return

        result = store.refreshes.apply(
            preview, progress, allow_mass_deletion=options.allow_mass_deletion
        )
        suggest_learning(store)

    if result.backup:
        print_message(f"The store was backed up first, as {result.backup.name}.")
    if preview.changes_anything:
        print_message("The store is refreshed.")
    else:
        print_message("The store was up to date already.")


def _read_files(paths: list[Path], encoding: str | None, progress: Progress) -> Sequence[Source]:
    """Have the runner read the files. They get no tags, because the store has its own."""
    from samewise.io.reading import ReadOptions
    from samewise.jobs.model import Job, JobSource
    from samewise.jobs.runner import FrontEnd, Runner

    read_options = ReadOptions(encoding=encoding)
    sources = tuple(JobSource(file=str(path), options=read_options, tags=()) for path in paths)
    # Unreadable rows are refused later, when the preview has listed them with the rejected ones.
    job = Job(sources=sources, skip_rejected=True)
    files = Runner(job, front_end=FrontEnd(progress)).read().sources

    for file in files:
        for note in file.notes:
            print_message(note)
    return files


def _by_source_name(
    files: Sequence[Source], store: Store, options: RefreshCommandOptions
) -> dict[str, Source]:
    """Return each file under the name of the source that it refreshes, with --renamed applied."""
    from samewise.store.maintenance.columns import with_old_names

    columns_of = {layout.name: layout.columns for layout in store.details().sources}
    names = _source_names(files, options.sources, list(columns_of))
    for old, _new in options.renamed:
        if not any(old in columns_of[name] for name in names):
            raise SamewiseError(
                f'The store has no column "{old}". '
                "Write --renamed OLD=NEW, the store's name first."
            )

    named_files = {}
    for name, file in zip(names, files, strict=True):
        renamed = {old: new for old, new in options.renamed if old in columns_of[name]}
        named_files[name] = with_old_names(file, renamed)
    return named_files


def _source_names(
    files: Sequence[Source], chosen: Sequence[str], store_sources: list[str]
) -> Sequence[str]:
    """Return each file's source: the one that was chosen, the store's only one, or its namesake."""
    if not chosen and len(files) == 1 and len(store_sources) == 1:
        return store_sources

    names = chosen or [file.name for file in files]
    one_for_each_file = len(names) == len(set(names)) == len(files)
    if not one_for_each_file or not set(names).issubset(store_sources):
        raise SamewiseError(
            "Say which source each file refreshes, with one --source for each, in order: "
            f"{', '.join(store_sources)}."
        )
    return names


def _refuse_unusable_rows(preview: Refresh) -> None:
    unusable = sum(source.unusable for source in preview.sources)
    if unusable:
        raise SamewiseError(
            f"{counted(unusable, 'row')} cannot be used. Mend the file, or add --skip-rejected."
        )


def _objections(
    preview: Refresh, files: dict[str, Source], options: RefreshCommandOptions
) -> list[str]:
    """Return what the user must answer with an option before the refresh can be applied."""
    objections = []
    if not options.partial:
        for source in preview.sources:
            objections += _column_objections(source, files[source.name])

    if preview.mass_deletion and not options.allow_mass_deletion:
        objections.append(preview.mass_deletion)
        objections.append(
            "Check that the file is whole. "
            "If it is, add --allow-mass-deletion; a backup is made first."
        )
    return objections


def _column_objections(source: SourceRefresh, file: Source) -> list[str]:
    """Return how the file's columns differ from the store's, with the options that allow it."""
    from samewise.jobs.refresh.preview import column_problem

    problem = column_problem(source, file)
    if not problem:
        return []

    lines = [problem]
    for old, new in source.columns.likely_names.items():
        lines.append(f'If it was renamed, add: --renamed "{old}={new}"')
    lines.append("To apply only the columns that both the file and the store have, add --partial.")
    return lines


def _write_tables(
    store: Store, preview: Refresh, options: RefreshCommandOptions, inputs: list[Path]
) -> None:
    """Write the files that --moves and --changes name."""
    from samewise.io.output import write_file
    from samewise.jobs.refresh.tables import RefreshTables, moves_table

    if options.moves:
        write_file(options.moves, {"Moves": moves_table(preview.change.moves)}, inputs=inputs)
    if options.changes:
        tables = RefreshTables.of(store.snapshot(), preview)
        write_file(options.changes, tables.sheets, inputs=inputs)


def _print_preview(preview: Refresh, options: RefreshCommandOptions) -> None:
    from samewise.jobs.refresh.wording import conflict_lines
    from samewise.store.maintenance.summaries import moved_records

    for source in preview.sources:
        _print_source_preview(source, options)
    for line in conflict_lines(preview.conflicts):
        print_result(line)
    moved = counted(moved_records(preview.change.moves), "record")
    print_result(f"{moved} with another cluster ID")
    print_side_effects(preview.change)


def _print_source_preview(source: SourceRefresh, options: RefreshCommandOptions) -> None:
    from samewise.cli.front_end import REJECTED_ROWS_SHOWN
    from samewise.jobs.refresh.wording import columns_lines, corrections_lines

    print_result(
        f"{source.name}: {source.added:,} added, {source.updated:,} updated, "
        f"{source.unchanged:,} unchanged, {source.deleted:,} deleted"
    )
    for line in corrections_lines(source):
        print_result(line)

    if source.missing > source.deleted:
        if options.delete_missing:
            reason = "nothing is deleted while any row is rejected"
        else:
            reason = "--delete-missing deletes them"
        print_message(f"Records that the file lacks are kept ({source.missing:,}): {reason}.")
    for line in columns_lines(source):
        print_message(line)
    if source.columns.new:
        print_message("To keep the new columns, add --add-columns.")
    for row in source.unreadable[:REJECTED_ROWS_SHOWN]:
        print_message(f"Line {row.line}: {row.cause}")
    for rejection in source.rejected[:REJECTED_ROWS_SHOWN]:
        print_message(str(rejection))
