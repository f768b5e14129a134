"""What standardising learns from the data.

A store saves it, so that later records are treated as the first ones were.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.standardise.countries.registry import day_first_in
from samewise.standardise.dates import order_matters
from samewise.standardise.lexicon import PlaceholderKind
from samewise.standardise.placeholders import Placeholder
from samewise.standardise.sexes import SexCodes
from samewise.standardise.towns import PostcodeTowns

_SIGNS_OF_DAMAGE = (pa.ArrowException, OSError, StopIteration, ValueError, KeyError, TypeError)


@dataclass(frozen=True, order=True)
class DateOrder:
    """Whether the day comes before the month in one date column."""

    source: str
    column: str
    group: str
    day_first: bool
    from_values: bool
    """Whether the column's values showed the order. If they did not, it is the country's."""

    def matters_in(self, source: Source) -> bool:
        """Return whether this is the order of a column of the source whose dates depend on it."""
        if source.name != self.source or self.column not in source.table.column_names:
            return False
        return self.from_values or order_matters(source.table[self.column])


@dataclass(frozen=True, eq=False)
class Learned:
    """The date orders, placeholders, towns and codes for sexes that were found in some records."""

    date_orders: tuple[DateOrder, ...] = ()
    placeholders: tuple[Placeholder, ...] = ()
    """The placeholders that were met, with the commonest first.

    A shared one stays here when the user overrules it, so that they can change their mind.
    """
    today: str = field(default_factory=lambda: date.today().isoformat())
    """The day of learning. No date with a two-digit year is taken to be later."""
    find_towns: Callable[[], PostcodeTowns] = lambda: PostcodeTowns.concat([])
    """Works out `towns`, which a match from file to file may never need."""
    sex_codes: tuple[SexCodes, ...] = ()

    @cached_property
    def towns(self) -> PostcodeTowns:
        """The commonest town for each postcode."""
        towns = self.find_towns()
        # Replacing the function lets go of the records that it holds.
        object.__setattr__(self, "find_towns", lambda: towns)
        return towns

    def day_first(self, source: str, column: str, group: str, country: str) -> bool:
        """Return whether a date column has the day first.

        A column that was not there to learn from takes the order that the values of its group
        showed, or else the country's.
        """
        orders = {
            order.day_first
            for order in self.date_orders
            if order.source == source and order.column == column
        }
        if not orders:
            orders = {
                order.day_first
                for order in self.date_orders
                if order.group == group and order.from_values
            }
        return orders.pop() if len(orders) == 1 else day_first_in(country)

    def sex_codes_of(self, source: str, column: str) -> SexCodes:
        """Return a column's codes, or else those of one with its name, or else the usual ones."""
        namesakes = [codes for codes in self.sex_codes if codes.column == column]
        for codes in namesakes:
            if codes.source == source:
                return codes
        return namesakes[0] if namesakes else SexCodes(source, column)

    def shared_values(self, kind: PlaceholderKind) -> tuple[str, ...]:
        """Return the values of one kind that too many people were found to share."""
        return self._shared_values[kind]

    @cached_property
    def _shared_values(self) -> dict[PlaceholderKind, tuple[str, ...]]:
        values: dict[PlaceholderKind, list[str]] = {kind: [] for kind in PlaceholderKind}
        for placeholder in self.placeholders:
            if placeholder.shared:
                values[placeholder.kind].append(placeholder.value)
        return {kind: tuple(values[kind]) for kind in PlaceholderKind}

    def to_bytes(self) -> bytes:
        """Return an Arrow stream of the towns, with the rest as JSON in its metadata."""
        rest = {
            "date_orders": [astuple(order) for order in self.date_orders],
            "placeholders": [astuple(placeholder) for placeholder in self.placeholders],
            "today": self.today,
            "sex_codes": [astuple(codes) for codes in self.sex_codes],
        }
        towns = self.towns.towns
        town_names = pa.DictionaryArray.from_arrays(np.ascontiguousarray(towns.codes), towns.values)
        batch = pa.record_batch(
            {"postcode": self.towns.postcodes, "town": town_names},
            metadata={"rest": json.dumps(rest)},
        )
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_batch(batch)
        return sink.getvalue().to_pybytes()

    @staticmethod
    def from_bytes(data: bytes) -> Learned:
        """Read what `to_bytes` wrote. Raise SamewiseError if it is damaged."""
        try:
            batch = pa.ipc.open_stream(data).read_next_batch()
            batch.validate(full=True)
            town_names = TextColumn(batch["town"].indices.to_numpy(), batch["town"].dictionary)
            towns = PostcodeTowns(batch["postcode"].to_numpy(), town_names)

            rest = json.loads(batch.schema.metadata[b"rest"])
            date_orders = [DateOrder(*order) for order in rest["date_orders"]]
            placeholders = [
                Placeholder(PlaceholderKind(kind), *more) for kind, *more in rest["placeholders"]
            ]
            sex_codes = tuple(SexCodes(*codes) for codes in rest.get("sex_codes", ()))
            return Learned(
                tuple(date_orders), tuple(placeholders), rest["today"], lambda: towns, sex_codes
            )
        except _SIGNS_OF_DAMAGE as error:
            raise SamewiseError(
                "The learned tables are damaged. Restore a backup, or learn them again."
            ) from error
