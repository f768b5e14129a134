"""`samewise search` and `samewise screen`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli import refresh_command, store_upkeep
from samewise.cli.store_access import level_name, open_store, show
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError
from samewise.tags import Tag

if TYPE_CHECKING:
    from samewise.store.results import Record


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
    parser.add_argument(
        "--reverse", action="store_true", help="the files are the do-not-contact list: write the store's records"
    )
    _add_rule_options(parser)
    shared.add_input_options(parser)
    shared.add_output_options(parser)

    refresh_command.add_command(commands)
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
                say("A block was too large to look through, so matches may be missing. Add another field.")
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
    from samewise.workspace.screened_lists import screened_table

    inputs = [*options.files, options.store]
    if options.output:
        check_output(options.output, inputs)
    with open_store(options.store) as store, terminal_progress() as progress:
        records = read_records(options.files, options, progress)
        rules = _rule_text(options)
        found = store.screen(records, rules=rules, ruleset=options.ruleset, reverse=options.reverse, progress=progress)
        if options.output:
            table = screened_table(found, options.keep, stored_entries=not options.reverse)
            write_file(options.output, {"Screened": table}, inputs=inputs, exact=options.exact, progress=progress)

    show(f"{found.removed.sum():,} of {counted(len(found.rows), 'row')} matched")
    for warning in found.warnings():
        say(warning)
    say(f"Written to {options.output}" if options.output else "Nothing was saved. Add --output FILE to keep it.")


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
