"""What the model for people borrows from the Contact and Individual presets.

The presets say which forms of a name are one name, and which differences tell two people apart. The
model reads those rules rather than describing them again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator
from enum import StrEnum

from samewise.approaches.automated.checks import FIRST_WORD, Checks, all_of, any_of, named
from samewise.matching.fields import usual_fields
from samewise.rules.comparators.dates import DATE_COMPARE, DAY_MONTH_MATCH
from samewise.rules.language.plan import AnyOf, Check, Named, Node, Not, walk
from samewise.rules.presets import preset_keys, preset_rules
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, Element, Modifier

# Without any of these, the Individual preset says all that Contact does, and knows more of doors.
_CONTACT_DETAILS = (Element.EMAIL, Element.PHONE, Element.DATE, Element.IDENTIFIER)


class Difference(StrEnum):
    """A kind of difference for which the presets keep two records out of one cluster.

    Saved models hold these values, and explanations show them.
    """

    IDENTIFIERS = "Different identifiers"
    IDENTIFIERS_AND_MORE = "Different identifiers, and another difference too"
    DOORS = "Different doors of one street"
    FORENAMES = "Different forenames"
    LIKE_FORENAMES = "Different forenames that are spelt alike"
    MIDDLE_NAMES = "Different middle names"
    SURNAMES = "Different forms of a surname"
    BIRTH_DATES = "Different birth dates"
    LIKE_BIRTH_DATES = "Different birth dates that partly agree"
    BIRTH_YEARS = "Different years of birth"
    GENERATIONS = "Different generations"
    NOTES = "Different notes in the names"
    SEXES = "Different sexes"
    OTHER = "A difference that the presets forbid"


# Few relatives differ so slightly, so it takes fewer duplicates to show that these are slips.
SLIGHT_DIFFERENCES = (
    Difference.LIKE_FORENAMES,
    Difference.LIKE_BIRTH_DATES,
    Difference.BIRTH_YEARS,
)
_EXCUSED_BY_AN_IDENTIFIER = (*SLIGHT_DIFFERENCES, Difference.FORENAMES, Difference.MIDDLE_NAMES)


class Presets:
    """The preset for people that suits some records, bound to their columns.

    `levels` are its Match rules, strictest first. `differences` has a rule for each kind of
    difference that it forbids, and `nevers` has the same rules, less the pairs that are excused.
    """

    def __init__(self, country: str, supplied: Supplied) -> None:
        has_details = any(element in supplied for element in _CONTACT_DETAILS)
        kind = "Contact" if has_details else "Individual"
        plan = preset_rules(country, kind).bind(supplied)
        self.keys = preset_keys(country, kind)
        self.levels = plan.levels
        self.differences = _group_by_difference(plan.nevers, supplied)
        self.nevers = _nevers(self.differences, supplied)
        self._themes = [
            node for node in walk(*plan.levels, *plan.nevers) if isinstance(node, Named)
        ]

    def any_never(self, differences: Collection[Difference]) -> Node:
        """Return a rule that two records have any of these differences, and no excuse."""
        return any_of(*(rule for kind, rule in self.nevers.items() if kind in differences))

    def theme(self, name: str) -> Node:
        """Return a rule that holds if the theme with this name does, at any level."""
        return AnyOf(tuple(node for node in self._themes if node.name == name))


def _group_by_difference(nevers: tuple[Node, ...], supplied: Supplied) -> dict[Difference, Node]:
    """Sort the alternatives of the @never rules by what they compare."""
    groups = defaultdict(list)
    for never in nevers:
        for alternative in _alternatives(never):
            checks = [node for node in walk(alternative) if isinstance(node, Check)]
            elements = {check.comparison.element for check in checks}
            if not elements.isdisjoint(supplied):
                groups[_difference_in(elements)].append(alternative)
    rules = {difference: any_of(*alternatives) for difference, alternatives in groups.items()}

    # One wrong identifier may be an error. With another difference, it marks twins or namesakes.
    if Element.IDENTIFIER in supplied and Difference.IDENTIFIERS in rules:
        others = [rule for kind, rule in rules.items() if kind is not Difference.IDENTIFIERS]
        both = all_of(rules[Difference.IDENTIFIERS], any_of(*others))
        rules[Difference.IDENTIFIERS_AND_MORE] = both

    # A file may be full of slips in typing, and yet have no duplicates whose values wholly differ.
    for difference, slight_difference, could_be_slip in _possible_slips(supplied):
        if difference in rules:
            rules[slight_difference] = all_of(rules[difference], could_be_slip)
            rules[difference] = all_of(rules[difference], Not(could_be_slip))
    return rules


def _nevers(differences: dict[Difference, Node], supplied: Supplied) -> dict[Difference, Node]:
    """Return a named rule for each difference, which holds unless the difference is excused."""
    # Two people do not share a passport, so the same identifier excuses what a clerk may get wrong.
    kinds = supplied.get(Element.IDENTIFIER, ())
    same_identifier = any_of(*(Checks((kind, kind), Element.IDENTIFIER).same for kind in kinds))
    nevers = {}
    for difference, rule in differences.items():
        if difference in _EXCUSED_BY_AN_IDENTIFIER:
            nevers[difference] = named(difference.value, all_of(rule, Not(same_identifier)))
        else:
            nevers[difference] = named(difference.value, rule)
    return nevers


def _possible_slips(supplied: Supplied) -> Iterator[tuple[Difference, Difference, Node]]:
    """Yield a difference, its slighter form, and a rule that holds for that form."""
    for element, group in usual_fields(supplied, Element.FORENAMES):
        first = Checks((group, group), element, FIRST_WORD, modifier=Modifier.DEFAULT)
        sex = Checks((group, group), Element.GENDER, modifier=Modifier.DERIVED)
        spelt_alike = all_of(first.alike(60), Not(sex.differs))
        yield Difference.FORENAMES, Difference.LIKE_FORENAMES, spelt_alike
    for element, group in usual_fields(supplied, Element.DATE):
        date = Checks((group, group), element)
        same_birthday = date.check(DATE_COMPARE, DAY_MONTH_MATCH)
        yield Difference.BIRTH_DATES, Difference.BIRTH_YEARS, same_birthday
        yield Difference.BIRTH_DATES, Difference.LIKE_BIRTH_DATES, date.edits(2)


def _alternatives(node: Node) -> Iterator[Node]:
    """Yield the rules of which any one is enough for the node to hold."""
    if isinstance(node, Named):
        yield from _alternatives(node.part)
    elif isinstance(node, AnyOf):
        for part in node.parts:
            yield from _alternatives(part)
    else:
        yield node


def _difference_in(elements: set[Element]) -> Difference:
    """Return the kind of difference that a rule finds, given the elements that it reads."""
    # The rule about identifiers also reads names and dates, to see whether to forgive a slip.
    if Element.IDENTIFIER in elements:
        return Difference.IDENTIFIERS
    if not elements.isdisjoint(ADDRESS_ELEMENTS):
        return Difference.DOORS
    # A rule about first names also reads the surname, to see whether the two are of one family.
    if {Element.FORENAMES, Element.SURNAME} <= elements:
        return Difference.FORENAMES

    by_element = {
        Element.FORENAMES: Difference.MIDDLE_NAMES,
        Element.SURNAME: Difference.SURNAMES,
        Element.DATE: Difference.BIRTH_DATES,
        Element.SURNAME_SUFFIX: Difference.GENERATIONS,
        Element.NAME_NOTE: Difference.NOTES,
        Element.GENDER: Difference.SEXES,
    }
    found = (difference for element, difference in by_element.items() if element in elements)
    return next(found, Difference.OTHER)
