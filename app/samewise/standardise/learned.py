"""What standardising learns from the data. A store saves it, so that later records are treated as the first were."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from datetime import date
from functools import cached_property

import numpy as np
import pyarrow as pa

from samewise.columns import TextColumn
from samewise.errors import SamewiseError
from samewise.standardise.dates import day_first_in
from samewise.standardise.lexicon import Kind
from samewise.standardise.placeholders import Placeholder
from samewise.standardise.towns import Places


@dataclass(frozen=True, order=True)
class DateOrder:
    source: str
    column: str
    group: str
    day_first: bool
    from_values: bool
    """False if no value told, and the country settled it."""


@dataclass(frozen=True, eq=False)
class Learned:
    """`Learned()` knows nothing."""

    date_orders: tuple[DateOrder, ...] = ()
    placeholders: tuple[Placeholder, ...] = ()
    """Commonest first. A `shared` one stays here when it is overruled, so that the user can change their mind."""
    today: str = field(default_factory=lambda: date.today().isoformat())
    """The day of learning. No date with a two-digit year is later."""
    find_towns: Callable[[], Places] = lambda: Places.concat([])

    @cached_property
    def towns(self) -> Places:
        """Worked out when first needed, which a match from file to file may never do."""
        towns = self.find_towns()
        # Lets go of the records that they came from.
        object.__setattr__(self, "find_towns", lambda: towns)
        return towns

    def day_first(self, source: str, column: str, group: str, country: str) -> bool:
        """For a column that was not there to learn from: as the values of its group told, or else the country."""
        own = [order for order in self.date_orders if (order.source, order.column) == (source, column)]
        known = own or [order for order in self.date_orders if order.group == group and order.from_values]
        orders = {order.day_first for order in known}
        return orders.pop() if len(orders) == 1 else day_first_in(country)

    def shared_values(self, kind: Kind) -> tuple[str, ...]:
        return self._shared.get(kind, ())

    @cached_property
    def _shared(self) -> dict[Kind, tuple[str, ...]]:
        return {kind: tuple(p.value for p in self.placeholders if p.shared and p.kind is kind) for kind in Kind}

    def to_bytes(self) -> bytes:
        """An Arrow stream of the towns, with the rest as JSON in its metadata."""
        rest = {
            "date_orders": [astuple(order) for order in self.date_orders],
            "placeholders": [astuple(placeholder) for placeholder in self.placeholders],
            "today": self.today,
        }
        towns = pa.DictionaryArray.from_arrays(np.ascontiguousarray(self.towns.towns.codes), self.towns.towns.values)
        batch = pa.record_batch({"postcode": self.towns.postcodes, "town": towns}, metadata={"rest": json.dumps(rest)})
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_batch(batch)
        return sink.getvalue().to_pybytes()

    @staticmethod
    def from_bytes(data: bytes) -> Learned:
        try:
            batch = pa.ipc.open_stream(data).read_next_batch()
            batch.validate(full=True)
            rest = json.loads(batch.schema.metadata[b"rest"])
            names = batch["town"]
            towns = Places(batch["postcode"].to_numpy(), TextColumn(names.indices.to_numpy(), names.dictionary))
            return Learned(
                tuple(DateOrder(*order) for order in rest["date_orders"]),
                tuple(Placeholder(Kind(kind), *others) for kind, *others in rest["placeholders"]),
                rest["today"],
                lambda: towns,
            )
        except (pa.ArrowException, OSError, StopIteration, ValueError, KeyError, TypeError) as error:
            raise SamewiseError("The learned tables are damaged. Restore a backup, or learn them again.") from error
