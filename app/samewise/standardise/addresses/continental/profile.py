"""What the continental parser needs to know of a country."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from samewise.standardise.addresses.grammar import Rule
from samewise.standardise.addresses.postcodes import Repair


@dataclass(frozen=True, eq=False, kw_only=True)
class ContinentalProfile:
    """How a country writes its addresses. Its postcodes and regions come from `postal_data`."""

    alpha2: str
    """Its two-letter code."""
    word_files: tuple[str, ...]
    """The names of its word lists, such as "german". Where they differ, a later one wins."""
    street_rules: Sequence[Rule]
    """The rules that give a role to all that comes before the postcode and the town, in order."""
    postcode_repairs: tuple[Repair, ...] = ()
    """The repairs that put its postcodes in their usual form."""
    postcode_digits: int | None = None
    """The length of its postcodes, if they are digits that may start with a zero."""
    postcode_spans_towns: bool = False
    """Whether towns that share a postcode may each have a street of the same name."""
    dash_before_flat: bool = False
    """Whether 22-3 is flat 3 of number 22. A likely range, such as 22-24, is still a range."""
