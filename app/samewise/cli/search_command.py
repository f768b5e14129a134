"""The command `samewise search`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import SourceOption, StoreArgument
from samewise.cli.parameters import argument, option
from samewise.cli.parsers import SearchField, parse_search_field
from samewise.cli.passphrases import open_store
from samewise.cli.settings_options import LookUpOptions
from samewise.cli.store_printing import level_name
from samewise.cli.terminal import print_message, print_result
from samewise.core.errors import SamewiseError
from samewise.core.tags import Tag

if TYPE_CHECKING:
    from samewise.store.results import Record
    from samewise.store.store import Store


def search(
    store_path: StoreArgument,
    look_up: LookUpOptions,
    fields: Annotated[
        tuple[SearchField, ...],
        argument(
            "TAG[:GROUP]=VALUE...",
            'What to look for, such as NAME="A Fisher" POSTCODE=GL50.',
            parser=parse_search_field,
        ),
    ] = (),
    unique_id: Annotated[
        str | None, option("--id", "UNIQUE_ID", "Show this record instead.")
    ] = None,
    cluster_id: Annotated[
        int | None, option("--cluster", "ID", "Show this cluster instead.")
    ] = None,
    source: SourceOption = None,
) -> None:
    """Look someone up in a store."""
    ways_of_looking = [bool(fields), unique_id is not None, cluster_id is not None]
    if ways_of_looking.count(True) != 1:
        raise SamewiseError(
            'Give fields such as NAME="A Fisher" POSTCODE=GL50, or --id, or --cluster.'
        )

    with open_store(store_path) as store:
        has_several_sources = len(store.source_names) > 1
        if unique_id is not None:
            record = store.records.get(unique_id, source)
            found = [(record.status, record)]
        elif cluster_id is not None:
            members = store.clusters.get(cluster_id).members
            records = store.records.by_internal_ids(member.internal_id for member in members)
            found = [(record.status, record) for record in records]
        else:
            found = _search_by_fields(store, fields, look_up)

    for level, record in found:
        text = _record_text(record)
        if has_several_sources:
            text = f"{record.source}: {text}"
        print_result(f"{level_name(level):<10}cluster {record.cluster_id:<9}{text}")
    if not found:
        print_message("No record matches.")


def _search_by_fields(
    store: Store, fields: tuple[SearchField, ...], look_up: LookUpOptions
) -> list[tuple[int, Record]]:
    """Return each record that matches, after the level at which it does."""
    fields_by_group: dict[str, list[tuple[Tag, str]]] = {}
    for field in fields:
        fields_by_group.setdefault(field.group, []).append((field.tag, field.value))

    answer = store.search.by_fields(
        fields_by_group, rules=look_up.rule_text(), ruleset=look_up.ruleset
    )
    if answer.incomplete:
        print_message(
            "A block was too large to look through, so matches may be missing. Add another field."
        )
    return [(hit.level, hit.record) for hit in answer.hits]


def _record_text(record: Record) -> str:
    """Return the record's values on one line, without the blank ones."""
    values = [" ".join(value.split()) for value in record.data]
    return ", ".join(value for value in values if value)
