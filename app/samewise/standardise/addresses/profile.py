"""What the address parser needs to know of a country."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from samewise.core.columns import TextColumn
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.corrections import PlainElements
from samewise.standardise.addresses.grammar import Rule
from samewise.standardise.addresses.splitting import Rewrite
from samewise.standardise.notation import Vocabulary
from samewise.standardise.texts import Kernel
from samewise.standardise.vocabulary import Element, Modifier


class CountryModifier(NamedTuple):
    """A form of an element that is worked out from `source`, and perhaps from other elements."""

    element: Element
    modifier: Modifier
    source: Element
    derive: Callable[[PlainElements], TextColumn]


@dataclass(frozen=True, eq=False, kw_only=True)
class Profile:
    """How a country writes its addresses."""

    word_file: Path
    """Its street types, units, provinces and towns, which add to the common word lists."""
    rewrites: Sequence[Rewrite] = ()
    """Changes to the text of the lines and of the town and province columns, in order."""
    postcode_classes: Mapping[str, EndingClass]
    """The class of a token whose shape matches each regular expression. The first match wins.

    A shape has 9 for each digit and A for each letter, so that NG1 is AA9.
    """
    ending_rules: Sequence[Rule]
    """The rules that find the country, postcode, province and town, in order."""
    street_terms: Vocabulary
    """The terms that its street rules are read in."""
    street_rules: Sequence[Rule]
    """The rules that give every other token its role, in order."""
    repair_postcodes: Kernel
    """Puts postcodes in their usual form, and mends slips of typing."""
    restore_zeros: Kernel | None = None
    """Puts back the leading zeros that a spreadsheet drops from postcodes."""
    longest_postcode: int | None = None
    """The number of characters to which a postcode's standard spelling is cut."""
    short_postcode: int | None = None
    """The number of characters in a postcode without its extension, if it may have one."""
    more_provinces: Sequence[Sequence[str]] = ()
    """Provinces that its word file lacks, each as its long form and then its other forms."""
    provinces_are_counties: bool = False
    """Whether a province's name in the town column is always the province. A state's is not."""
    corrections: Sequence[Callable[[PlainElements], None]] = ()
    """Changes to the elements that came from the lines, such as FLAT A, 63 into 63A."""
    modifiers: Sequence[CountryModifier] = ()
    """The modifiers that only this country has."""
