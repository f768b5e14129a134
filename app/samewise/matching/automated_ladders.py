"""The outcomes that the automated approach tells apart in each field, and what it assumes of them before it learns."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import Literal, TypeAlias

from samewise.matching.automated_fields import Field, Ladder, Pairing, Role, Rung, Trait, all_of, any_of
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparator,
    Comparison,
    Contains,
    DelimitedField,
    Filter,
    Outcome,
    Result,
    SubString,
)
from samewise.rules.plan import Check, Named, Node, Not
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

Entity: TypeAlias = Literal["person", "business"]

# The prior share of duplicates at two addresses. A business is one organisation at one site.
_MOVING = {"person": 0.08, "business": 0.01}
_NONE, _AGREES, _AKIN, _BARS = Trait.NONE, Trait.AGREES, Trait.AGREES | Trait.AKIN, Trait.BARS
_FIRST, _SECOND, _INITIAL = DelimitedField(" ", 0), DelimitedField(" ", 1), SubString(0, 1)


class _Value:
    """Tests of one element, in one pairing of groups."""

    def __init__(
        self,
        groups: tuple[str, str],
        element: Element,
        *filters: Filter,
        modifier: Modifier = Modifier.STANDARD_SPELLING,
    ) -> None:
        self._groups, self._element, self._filters, self._modifier = groups, element, filters, modifier
        self.same = self.test(Comparator.EXACT_STRING, Outcome.EXACT_MATCH)
        self.differs = self.test(Comparator.EXACT_STRING, Outcome.NO_MATCH)
        self.one_given = self.test(Comparator.EXACT_STRING, Outcome.ONE_POPULATED)
        self.blank = self.test(Comparator.EXACT_STRING, Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)

    def test(self, comparator: Comparator, *results: Result) -> Node:
        return Check(Comparison(self._element, results, comparator, self._modifier, self._filters), *self._groups)

    def part(self, *filters: Filter) -> _Value:
        return _Value(self._groups, self._element, *self._filters, *filters, modifier=self._modifier)

    def edits(self, most: int) -> Node:
        return self.test(Comparator.DAMERAU_LEVENSHTEIN, AtMost(most))

    def alike(self, percent: int) -> Node:
        return self.test(Comparator.DAMERAU_LEVENSHTEIN, AtLeast(percent))

    def words_within(self, percent: int = 100) -> Node:
        return self.test(Comparator.TOKEN_SET, AtLeast(percent))

    def shares_a_word(self) -> Node:
        return self.test(Comparator.FORENAME_COMPARE, Outcome.ANY_NAME_MATCH)


def _once(name: str, node: Node) -> Node:
    """Worked out once for a pair, however many rungs ask."""
    return Named(name, 0, node)


@cache
def _swapped(groups: tuple[str, str]) -> Node:
    surname = _Value(groups, Element.SURNAME)
    exactly = surname.test(Comparator.TRANSPOSED_NAME_COMPARE, Outcome.TRANSPOSED)
    nearly = all_of(_Value(groups, Element.FORENAMES).differs, _Value(groups, Element.FULL_NAME).words_within(85))
    return _once("Swapped", all_of(surname.differs, any_of(exactly, all_of(_half_swapped(groups), nearly))))


@cache
def _half_swapped(groups: tuple[str, str]) -> Node:
    """A word of one's forenames is the other's surname, and nothing else in the names agrees."""
    forenames, surname = _Value(groups, Element.FORENAMES), _Value(groups, Element.SURNAME)
    shared = _Value(groups, Element.FULL_NAME).shares_a_word()
    return _once(
        "HalfSwapped", all_of(Not(surname.same), Not(forenames.shares_a_word()), shared, Not(surname.alike(60)))
    )


def _forename(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    names, roots = _Value(groups, Element.FORENAMES), _Value(groups, Element.FORENAMES, modifier=Modifier.ROOT_NAME)
    first, counted = names.part(_FIRST), (Element.FORENAMES,)
    compare = partial(names.test, Comparator.FORENAME_COMPARE)
    other_name = _once("OtherName", compare(Outcome.DIFFERENT_NAMES))
    other_sex = _Value(groups, Element.GENDER, modifier=Modifier.DERIVED).differs
    slip = _once("Slip", any_of(first.alike(66), names.alike(80)))
    initial = roots.test(Comparator.FORENAME_COMPARE, Outcome.INITIAL_VS_FULL_NAME)
    is_initial = first.part(SubString(1, 1)).blank
    same_initial = first.part(_INITIAL).same
    similar = any_of(first.test(Comparator.JARO_WINKLER, AtLeast(80)), roots.part(_FIRST).alike(75))
    ladder = Ladder.of(
        "Not given",
        names.blank,
        Rung("The same", all_of(first.same, Not(is_initial)), 0.75, 5e-3, counted=counted),
        Rung("Swapped with the surname", _swapped(groups), 0.005, 1e-7),
        Rung("The initial agrees", all_of(is_initial, any_of(first.same, initial)), 0.06, 5e-3),
        Rung("One is the other's middle name", compare(Outcome.ANY_NAME_MATCH), 0.005, 2e-3),
        Rung("A like name of the other sex", all_of(other_name, other_sex, slip), 2e-4, 3e-4, _BARS),
        Rung("Another name, spelt much alike", all_of(other_name, slip), 1e-3, 1e-3, _AGREES | _BARS, counted),
        Rung("Another name with the same initial", all_of(other_name, same_initial), 3e-4, 0.05, _BARS),
        Rung("Another name", other_name, 1e-3, 0.7, _BARS),
        Rung("A short form", roots.part(_FIRST).same, 0.08, 1e-3, counted=counted),
        Rung("A slip in spelling", slip, 0.07, 1e-3, counted=counted),
        Rung("Similar", all_of(Not(is_initial), similar), 0.02, 5e-3),
        Rung("Only the initial agrees", same_initial, 0.002, 0.02, _NONE),
        Rung("Different", None, 0.004, 0.26, _NONE),
    )
    return (ladder,)


def _middle_name(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    names = _Value(groups, Element.FORENAMES)
    middle = names.part(_SECOND)
    reordered = all_of(names.part(_FIRST).differs, any_of(names.shares_a_word(), _half_swapped(groups)))
    inverted = names.test(Comparator.FORENAME_COMPARE, Outcome.INVERTED_NAME_MATCH)
    ladder = Ladder.of(
        "Not given",
        any_of(middle.blank, inverted, reordered),
        Rung("The same", all_of(Not(middle.part(SubString(1, 1)).blank), middle.alike(66)), 0.3, 3e-3),
        Rung("The initial agrees", middle.part(_INITIAL).same, 0.69, 0.07),
        Rung("Different", None, 0.01, 0.93, _BARS),
    )
    return (ladder,)


def _surname(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    surname, counted = _Value(groups, Element.SURNAME), (Element.SURNAME,)
    as_written = _Value(groups, Element.SURNAME, modifier=Modifier.DEFAULT)
    same_forename = _Value(groups, Element.FORENAMES, _FIRST).same
    within = all_of(same_forename, _Value(groups, Element.FULL_NAME).words_within())
    in_parts = Not(as_written.part(DelimitedField("[- ]", 1)).test(Comparator.EXACT_STRING, Outcome.NONE_POPULATED))
    ladder = Ladder.of(
        "Not given, or swapped",
        any_of(surname.blank, _swapped(groups)),
        Rung("The same", surname.same, 0.86, 1e-3, counted=counted),
        Rung("A slip in spelling", all_of(surname.edits(1), surname.alike(66)), 0.08, 3e-4, counted=counted),
        Rung("One of the other's forenames", _half_swapped(groups), 0.005, 1e-3),
        Rung("Part of a double name", any_of(all_of(in_parts, surname.part(Contains()).same), within), 0.005, 5e-5),
        Rung("Similar", surname.alike(60), 0.02, 2e-3, counted=counted),
        Rung(
            "Begins or ends alike",
            any_of(surname.part(SubString(0, 3)).same, surname.part(SubString(-3, 0)).same),
            0.004,
            0.02,
            Trait.DOUBTS,
        ),
        Rung("Different", None, 0.035, 1, Trait.DOUBTS),
    )
    return (ladder,)


def _title(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    sex = _Value(groups, Element.GENDER, modifier=Modifier.DEFAULT)
    suffix, joint = _Value(groups, Element.SURNAME_SUFFIX), _Value(groups, Element.JOINT_NAME)
    ladder = Ladder.of(
        "Not given",
        all_of(sex.blank, suffix.blank, Not(joint.one_given)),
        Rung("A couple and one person", joint.one_given, 1e-3, 0.01, Trait.SEPARATES),
        Rung("Of two generations", suffix.differs, 1e-4, 1e-3, Trait.SEPARATES),
        Rung("A man's and a woman's", sex.differs, 2e-3, 0.49, _BARS),
        Rung("They fit", None, 1, 0.5, _NONE),
    )
    return (ladder,)


def _date(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    date, counted = _Value(groups, Element.DATE), (Element.DATE,)
    compare = partial(date.test, Comparator.DATE_COMPARE)
    slip = any_of(compare(Outcome.DAY_MONTH_REVERSED), date.edits(1))
    same_year = compare(Outcome.YEAR_MATCH)
    near = any_of(compare(AtMost(31), Outcome.DAY_YEAR_MATCH), date.part(Contains()).same)
    ladder = Ladder.of(
        "Not given",
        date.blank,
        Rung("The same", date.same, 0.93, 5e-5, counted=counted),
        Rung("A slip in the day or month", all_of(same_year, slip), 0.035, 1e-3),
        Rung("A slip in the year", slip, 0.015, 7e-4),
        Rung("Partly the same", any_of(all_of(same_year, near), compare(AtMost(31))), 0.01, 3e-3),
        Rung("Another year", compare(Outcome.DAY_MONTH_MATCH), 0.002, 2e-3, _BARS),
        Rung("Two slips", date.edits(2), 0.004, 0.025, _NONE),
        Rung("Only the year agrees", same_year, 0.001, 0.008, _BARS),
        Rung("Different", None, 0.002, 0.98, _BARS),
    )
    return (ladder,)


def _contact(element: Element, groups: tuple[str, str]) -> tuple[Ladder, ...]:
    value = _Value(groups, element)
    ladder = Ladder.of(
        "Not given",
        value.blank,
        Rung("The same", value.same, 0.75, 1e-6, counted=(element,)),
        Rung("One character differs", value.edits(1), 0.04, 2e-6),
        Rung("Different", None, 0.21, 1, _NONE),
    )
    return (ladder,)


def _code(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    value = _Value(groups, Element.GENERIC_STRING)
    ladder = Ladder.of(
        "Not given",
        value.blank,
        Rung("The same", value.same, 0.7, 0.05, counted=(Element.GENERIC_STRING,)),
        Rung("A slip", all_of(value.edits(1), value.alike(75)), 0.03, 0.005),
        Rung("Different", None, 0.27, 0.95, _NONE),
    )
    return (ladder,)


def _company(groups: tuple[str, str]) -> tuple[Ladder, ...]:
    name, counted = _Value(groups, Element.COMPANY), (Element.COMPANY,)
    core = _Value(groups, Element.COMPANY, modifier=Modifier.STANDARD_ABBREVIATION)
    shares = _once("SharesAWord", core.shares_a_word())
    ladder = Ladder.of(
        "Not given",
        name.blank,
        Rung("The same", name.same, 0.65, 1e-4, counted=counted),
        Rung("A slip in spelling", all_of(name.alike(85), core.alike(80)), 0.08, 2e-5, _AKIN),
        Rung("One is part of the other", all_of(shares, name.words_within()), 0.1, 1e-4, _AKIN),
        Rung("The distinctive words agree", all_of(shares, core.words_within()), 0.07, 5e-4, _AKIN),
        Rung("Most words agree", all_of(shares, name.words_within(75)), 0.04, 2e-3, _AKIN),
        Rung("Some words agree", any_of(shares, core.alike(70)), 0.03, 0.01, _AKIN),
        Rung("Only common words agree", name.shares_a_word(), 0.015, 0.1),
        Rung("Different", None, 0.015, 0.89, _NONE),
    )
    return (ladder,)


def _address(moving: float, groups: tuple[str, str]) -> tuple[Ladder, ...]:
    return _street(moving, groups), _place(moving, groups)


def _street(moving: float, groups: tuple[str, str]) -> Ladder:
    value = partial(_Value, groups)
    street, number = value(Element.MINORSTREET_DESCRIPTION), value(Element.MINORSTREET_NUMBER)
    building, box = value(Element.BUILDING_DESCRIPTION), value(Element.POBOX_NUMBER)
    flat = value(Element.SUBBUILDING_NUMBER)
    digits = [street.part(DelimitedField(r"\D+", place)).differs for place in (0, 1)]
    spelt_alike = any_of(street.alike(70), all_of(street.part(Contains()).same, street.alike(35)))
    same_street = _once("Street", any_of(street.same, all_of(spelt_alike, Not(any_of(*digits)))))
    # Many towns have a Health Centre.
    same_site = any_of(Not(street.differs), value(Element.POSTCODE).same)
    same_building = any_of(box.same, all_of(building.alike(90), same_site))
    near_number = number.test(Comparator.PREMISE_COMPARE, Outcome.NUMBER_MATCH_WITH_TRAILING_ALPHA, Outcome.OVERLAPPED)
    door = _once("Door", any_of(all_of(number.same, same_street), all_of(same_building, Not(number.differs))))
    counted = (Element.MINORSTREET_DESCRIPTION,)
    return Ladder.of(
        "No street to compare",
        all_of(street.blank, number.blank, building.blank, box.blank),
        Rung("Another flat of the building", all_of(flat.differs, door), 0.004, 5e-5, counted=counted),
        Rung("The same door", door, 0.8, 5e-5, counted=(*counted, Element.MINORSTREET_NUMBER)),
        Rung("The same street", all_of(same_street, any_of(number.blank, near_number)), 0.05, 5e-5, counted=counted),
        Rung("Another number in the street", same_street, 0.02, 2e-3, _AKIN, counted),
        Rung("The same number", number.same, 0.03, 5e-3, counted=(Element.MINORSTREET_NUMBER,)),
        Rung("Another street", None, moving, 1, Trait.AKIN),
    )


def _place(moving: float, groups: tuple[str, str]) -> Ladder:
    postcode, town = _Value(groups, Element.POSTCODE), _Value(groups, Element.LOCALITY)
    compare = partial(postcode.test, Comparator.POSTCODE_COMPARE)
    same_town = _once("Town", town.alike(75))
    district = _once("District", compare(Outcome.PART1_MATCH))
    near = _once("NearPostcode", any_of(district, postcode.edits(1)))
    by_postcode, by_town = (Element.POSTCODE,), (Element.LOCALITY,)
    return Ladder.of(
        "no place to compare",
        all_of(postcode.blank, town.blank),
        Rung("the same postcode", postcode.same, 0.72, 5e-4, _AKIN, by_postcode),
        Rung("the postcodes fit", compare(Outcome.POSTCODE_COMPATIBLE), 0.04, 2e-4, _AKIN, by_town),
        Rung("the same town", all_of(postcode.blank, same_town), 0.07, 2e-3, _AKIN, by_town),
        Rung("the same town, a near postcode", all_of(near, same_town), 0.04, 1e-3, _AKIN, by_town),
        Rung("the same town, another postcode", same_town, 0.04, 0.01, _AKIN, by_town),
        Rung("a near postcode", near, 0.01, 3e-3, _AKIN),
        Rung("another place", None, moving, 1, _NONE),
    )


def fields_of(entity: Entity, supplied: Supplied) -> tuple[Field, ...]:
    """The cheapest to compare come first. Names are read in their first group only, so a spouse joins nobody."""
    fields: list[Field] = []

    def add(label: str, role: Role, ladders: Callable[[tuple[str, str]], tuple[Ladder, ...]], *groups: str) -> None:
        if groups:
            pairings = tuple(Pairing(left, right, ladders((left, right))) for left in groups for right in groups)
            fields.append(Field(label, role, pairings))

    def usual(element: Element) -> tuple[str, ...]:
        groups = supplied.get(element, ())
        return ("",) if "" in groups else groups[:1]

    born = usual(Element.DATE) if entity == "person" else ()
    add("Email", Role.CONTACT, partial(_contact, Element.EMAIL), *supplied.get(Element.EMAIL, ()))
    add("Phone", Role.CONTACT, partial(_contact, Element.PHONE), *supplied.get(Element.PHONE, ()))
    add("Date of birth", Role.BIRTH_DATE, _date, *born)
    for group in supplied.get(Element.DATE, ()):
        if group not in born:
            add(f"Date ({group})" if group else "Date", Role.OTHER, _date, group)
    for group in supplied.get(Element.GENERIC_STRING, ()):
        add(f"Text ({group})" if group else "Text", Role.OTHER, _code, group)
    named = usual(Element.SURNAME)
    if entity == "person":
        add("Title and suffix", Role.TITLE, _title, *named)
        add("Middle name", Role.MIDDLE_NAME, _middle_name, *named)
        add("Surname", Role.SURNAME, _surname, *named)
        add("Forename", Role.FORENAME, _forename, *named)
    else:
        add("Contact's surname", Role.OTHER, _surname, *named)
    add("Address", Role.ADDRESS, partial(_address, _MOVING[entity]), *supplied.get(Element.POSTCODE, ()))
    add("Company", Role.COMPANY, _company, *usual(Element.COMPANY))
    return tuple(fields)
