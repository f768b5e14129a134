"""`samewise search`, `screen` and `refresh`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli import store_upkeep
from samewise.cli.store_access import level_name, open_store, show, show_change
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError
from samewise.tags import Tag

if TYPE_CHECKING:
    from samewise.store.refreshing import Refresh
    from samewise.store.results import Record

_REJECTED_ROWS_SHOWN = 20
_INCOMPLETE = "A block was too large to look through, so matches may be missing"


def add_commands(commands: shared.Commands) -> None:
    parser = store_upkeep.add_store_command(commands, "search", search)
    parser.add_argument(
        "fields", nargs="*", type=_field, metavar="TAG[:GROUP]=VALUE", help='such as NAME="A Fisher" POSTCODE=GL50'
    )
    parser.add_argument("--id", metavar="UNIQUE_ID", help="show this record instead")
    parser.add_argument("--cluster", type=int, metavar="ID", help="show this cluster instead")
    store_upkeep.add_source_option(parser)
    _add_rule_options(parser)

    parser = store_upkeep.add_store_command(commands, "screen", screen)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--keep", choices=("all", "matched", "unmatched"), default="all", help="the rows to write")
    _add_rule_options(parser)
    shared.add_input_options(parser)
    shared.add_output_options(parser)

    parser = store_upkeep.add_store_command(commands, "refresh", refresh)
    parser.add_argument("file", type=Path, metavar="FILE")
    store_upkeep.add_source_option(parser)
    parser.add_argument("--apply", action="store_true", help="make the changes; without it they are only previewed")
    parser.add_argument("--delete-missing", action="store_true", help="delete the source's records that the file lacks")
    parser.add_argument("--skip-rejected", action="store_true", help="apply it although some rows are rejected")
    parser.add_argument("--moves", type=Path, metavar="FILE", help="write the old and new cluster IDs to this file")

    store_upkeep.add_commands(commands)


def search(options: Namespace) -> None:
    """Look someone up in a store."""
    if [bool(options.fields), options.id is not None, options.cluster is not None].count(True) != 1:
        raise SamewiseError('Give fields such as NAME="A Fisher" POSTCODE=GL50, or --id, or --cluster.')
    with open_store(options.store) as store:
        several = len(store.source_names) > 1
        if options.fields:
            fields: dict[str, list[tuple[Tag, str]]] = {}
            for tag, group, value in options.fields:
                fields.setdefault(group, []).append((tag, value))
            answer = store.search(fields, rules=_rule_text(options), ruleset=options.ruleset)
            found = [(hit.level, hit.record) for hit in answer.hits]
            if answer.incomplete:
                say(f"{_INCOMPLETE}. Add another field.")
        elif options.id is not None:
            found = [((record := store.record(options.id, options.source)).status, record)]
        else:
            members = store.cluster(options.cluster).members
            found = [(record.status, record) for record in store.records(one.internal_id for one in members)]
    for level, record in found:
        show(f"{level_name(level):<10}cluster {record.cluster_id:<9}{_record_line(record, several)}")
    if not found:
        say("No record matches.")


def screen(options: Namespace) -> None:
    """Look up every row of a file in a store, such as a suppression list."""
    from samewise.cli.inputs import read_records
    from samewise.sources.output import check_output, write_file
    from samewise.wording import counted
    from samewise.workspace.store_tables import screened_table

    inputs = [*options.files, options.store]
    if options.output:
        check_output(options.output, inputs)
    with open_store(options.store) as store, terminal_progress() as progress:
        records = read_records(options.files, options, progress)
        found = store.screen(records, rules=_rule_text(options), ruleset=options.ruleset, progress=progress)
        if options.output:
            table = screened_table(records, found, len(store.source_names) > 1, options.keep)
            write_file(options.output, {"Screened": table}, inputs=inputs, exact=options.exact, progress=progress)
    show(f"{(found.matches > 0).sum():,} of {counted(len(records), 'row')} matched")
    if found.incomplete.any():
        say(f"{_INCOMPLETE} for {counted(int(found.incomplete.sum()), 'row')}.")
    say(f"Written to {options.output}" if options.output else "Nothing was saved. Add --output FILE to keep it.")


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


def _add_rule_options(parser: ArgumentParser) -> None:
    parser.add_argument("--ruleset", metavar="NAME", help="use this ruleset of the store")
    parser.add_argument("--rules", type=Path, metavar="FILE", help="use these rules, with the store's keys")


def _rule_text(options: Namespace) -> str | None:
    from samewise.rules.ruleset import parse_rules
    from samewise.workspace.text_files import read_text

    path = options.rules
    return parse_rules(read_text(path), folder=path.parent, name=path.name).flat_text if path else None


def _field(text: str) -> tuple[Tag, str, str]:
    name, value = store_upkeep.assignment(text)
    tagged = shared.tagged_column(f"field={name}")
    return tagged.tag, tagged.group, value


def _record_line(record: Record, with_source: bool) -> str:
    cells = (" ".join(cell.split()) for cell in record.data)
    return f"{record.source}: " * with_source + ", ".join(filter(None, cells))
