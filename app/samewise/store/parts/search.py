"""`store.search`: finding the stored records that match a query or the rows of a file."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.store.maintenance import editing
from samewise.store.results import Answer, Screening
from samewise.store.searching import Fields, Search, only_unique_ids, query_of_fields
from samewise.store.shared_state import SharedState


class StoreSearch:
    """The ways to search a store. None of them changes it.

    A search uses the store's first ruleset, unless `ruleset` names another of its rulesets or
    `rules` gives rule text to use. That text may include only the built-in rule files.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def by_fields(
        self, fields: Fields, *, rules: str | None = None, ruleset: str | None = None
    ) -> Answer:
        """Return the records that match some tagged values.

        The values are listed under the name of their group of columns, which is usually "":
        `{"": [(Tag.NAME, "A Fisher"), (Tag.POSTCODE, "GL50 3BB")]}`.
        A unique ID with no other value finds the record that has it, in any source.
        """
        with self._shared.transaction() as (transaction, config):
            search = Search(transaction, config, rules, ruleset)
            unique_ids = only_unique_ids(chain.from_iterable(fields.values()))
            if unique_ids:
                return search.by_unique_ids(unique_ids, range(len(config.layouts)))
            return search.answer(query_of_fields(config, fields))

    def like(
        self,
        values: editing.Values,
        source: str | None = None,
        *,
        rules: str | None = None,
        ruleset: str | None = None,
    ) -> Answer:
        """Return the records that match one whose `values` are given as to `store.records.put`.

        If that record is itself in the store, it is among the hits.
        """
        with self._shared.transaction() as (transaction, config):
            layout = config.layouts[config.source_index(source)]
            cells = dict.fromkeys(layout.columns, "") | editing.values_by_column(layout, values)
            query = Source.of_rows(layout.name, layout.columns, [list(cells.values())])
            search = Search(transaction, config, rules, ruleset)
            tagged_values = [(tagged.tag, cells[tagged.column]) for tagged in layout.tags]
            unique_ids = only_unique_ids(tagged_values)
            if unique_ids:
                return search.by_unique_ids(unique_ids, [config.source_index(source)])
            return search.answer(replace(query, tags=layout.tags))

    def screen(
        self,
        records: Records,
        *,
        rules: str | None = None,
        ruleset: str | None = None,
        reverse: bool = False,
        progress: Progress | None = None,
    ) -> Screening:
        """Return the best match in the store for each of some tagged records.

        With `reverse`, return the best match among those records for each record of the store.
        """
        with self._shared.transaction() as (transaction, config):
            search = Search(transaction, config, rules, ruleset)
            return search.screen(records, progress or Progress(), reverse=reverse)
