"""The comparison levels for dates, contact details, companies and other text, and their priors."""

from __future__ import annotations

from functools import partial

from samewise.approaches.automated.checks import FIRST_WORD, Checks, Groups, all_of, any_of, named
from samewise.approaches.automated.people.fields import ComparisonLevel, FieldComparison, Trait
from samewise.approaches.automated.people.levels.ages import AGE_COMPARE, NEAR_AGES
from samewise.rules.comparators.dates import (
    DATE_COMPARE,
    DATE_COMPATIBLE,
    DAY_MONTH_MATCH,
    DAY_MONTH_REVERSED,
    DAY_YEAR_MATCH,
    MONTH_YEAR_MATCH,
    YEAR_MATCH,
)
from samewise.rules.comparators.results import AtMost
from samewise.rules.language.comparisons import SubString
from samewise.rules.language.plan import Node, Not
from samewise.standardise.vocabulary import Element, Modifier

# About one stranger in 64 was born in the same year, and one in 750 in the same month.
_BITS_OF_A_YEAR = 6
_BITS_OF_A_MONTH = 9.5


def date_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for a date, with the priors of a date of birth."""
    date = Checks(groups, Element.DATE)
    compare = partial(date.check, DATE_COMPARE)
    counted = (Element.DATE,)

    slip = any_of(compare(DAY_MONTH_REVERSED), date.edits(1))
    same_year = compare(YEAR_MATCH)
    within_a_month = AtMost(31)
    partly_same = compare(within_a_month, DAY_YEAR_MATCH)
    # A date is held as 1980-04-03, so one that lacks its day has no tenth character.
    is_partial = named("Partial", date.part(SubString(9, 1)).blank)
    fits = named("Fits", any_of(date.same, compare(DATE_COMPATIBLE)))

    return FieldComparison.of(
        "Not given",
        date.blank,
        ComparisonLevel(
            "The same", all_of(date.same, Not(is_partial)), m=0.91, u=5e-5, counted=counted
        ),
        ComparisonLevel(
            "The same month, with no day to compare",
            all_of(fits, compare(MONTH_YEAR_MATCH)),
            m=0.01,
            u=2e-5,
            most_bits=_BITS_OF_A_MONTH,
        ),
        ComparisonLevel(
            "The same year, with no more to compare",
            fits,
            m=0.01,
            u=5e-4,
            traits=Trait.AGREES | Trait.DOUBTS,
            most_bits=_BITS_OF_A_YEAR,
        ),
        ComparisonLevel("A slip in the day or month", all_of(same_year, slip), m=0.035, u=0.001),
        ComparisonLevel("A slip in the year", slip, m=0.015, u=7e-4),
        ComparisonLevel("Partly the same", partly_same, m=0.01, u=0.003),
        ComparisonLevel("Another year", compare(DAY_MONTH_MATCH), m=0.002, u=0.002),
        ComparisonLevel("Two slips", date.edits(2), m=0.004, u=0.025, traits=Trait.NONE),
        ComparisonLevel("Only the year agrees", same_year, m=0.001, u=0.008, traits=Trait.NONE),
        ComparisonLevel("Different", None, m=0.002, u=0.98, traits=Trait.NONE),
    )


def email_comparison(is_desk_mailbox: Node, groups: Groups) -> FieldComparison:
    """Return the levels for an email address. One such as info@ is nobody's own."""
    email = Checks(groups, Element.EMAIL)
    return FieldComparison.of(
        "Not given",
        any_of(email.blank, all_of(email.same, is_desk_mailbox)),
        *_contact_levels(email, Element.EMAIL),
    )


def phone_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for a phone number."""
    phone = Checks(groups, Element.PHONE)
    return FieldComparison.of("Not given", phone.blank, *_contact_levels(phone, Element.PHONE))


def _contact_levels(value: Checks, element: Element) -> list[ComparisonLevel]:
    return [
        ComparisonLevel("The same", value.same, m=0.75, u=1e-6, counted=(element,)),
        ComparisonLevel("One character differs", value.edits(1), m=0.04, u=2e-6),
        ComparisonLevel("Different", None, m=0.21, u=1, traits=Trait.NONE),
    ]


def identifier_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for one kind of number that names a person, such as a passport's."""
    value = Checks(groups, Element.IDENTIFIER)
    slip = any_of(all_of(value.edits(1), value.alike(80)), all_of(value.edits(2), value.alike(83)))
    return FieldComparison.of(
        "Not given",
        value.blank,
        ComparisonLevel("The same", value.same, m=0.94, u=1e-7, counted=(Element.IDENTIFIER,)),
        ComparisonLevel("A slip", slip, m=0.04, u=1e-5),
        ComparisonLevel("Different", None, m=0.02, u=1, traits=Trait.NONE),
    )


def other_name_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for a second name in the record, such as a parent's or a spouse's."""
    name = Checks(groups, Element.FULL_NAME)
    first_root = Checks(groups, Element.FORENAMES, FIRST_WORD, modifier=Modifier.ROOT_NAME)
    similar = any_of(name.alike(80), name.words_within(), first_root.same)
    return FieldComparison.of(
        "Not given",
        name.blank,
        ComparisonLevel("The same", name.same, m=0.8, u=0.001),
        ComparisonLevel("Similar", similar, m=0.17, u=0.02),
        ComparisonLevel("Different", None, m=0.03, u=0.98, traits=Trait.LOWERS),
    )


def text_comparison(element: Element, groups: Groups) -> FieldComparison:
    """Return the levels for text of unknown meaning, such as an account number or a category."""
    value = Checks(groups, element)
    near_number = value.check(AGE_COMPARE, NEAR_AGES)
    return FieldComparison.of(
        "Not given",
        value.blank,
        ComparisonLevel("The same", value.same, m=0.7, u=0.05, counted=(element,)),
        ComparisonLevel("A slip", all_of(value.edits(1), value.alike(75)), m=0.03, u=0.005),
        ComparisonLevel("A near number", near_number, m=0.02, u=0.07, traits=Trait.NONE),
        ComparisonLevel("Different", None, m=0.25, u=0.88, traits=Trait.NONE),
    )


def company_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for the name of an organisation."""
    name = Checks(groups, Element.COMPANY)
    # The core of a name is its distinctive words.
    core = Checks(groups, Element.COMPANY, modifier=Modifier.STANDARD_ABBREVIATION)
    shares_core_word = named("SharesAWord", core.shares_a_word())
    counted = (Element.COMPANY,)

    return FieldComparison.of(
        "Not given",
        name.blank,
        ComparisonLevel("The same", name.same, m=0.65, u=1e-4, counted=counted),
        ComparisonLevel(
            "A slip in spelling",
            all_of(name.alike(85), core.alike(80)),
            m=0.08,
            u=2e-5,
            traits=Trait.AGREES | Trait.RELATED,
        ),
        ComparisonLevel(
            "One is part of the other",
            all_of(shares_core_word, name.words_within()),
            m=0.1,
            u=1e-4,
            traits=Trait.AGREES | Trait.RELATED,
        ),
        ComparisonLevel(
            "The distinctive words agree",
            all_of(shares_core_word, core.words_within()),
            m=0.07,
            u=5e-4,
            traits=Trait.AGREES | Trait.RELATED,
        ),
        ComparisonLevel(
            "Most words agree",
            all_of(shares_core_word, name.words_within(75)),
            m=0.04,
            u=0.002,
            traits=Trait.AGREES | Trait.RELATED,
        ),
        ComparisonLevel(
            "Some words agree",
            any_of(shares_core_word, core.alike(70)),
            m=0.03,
            u=0.01,
            traits=Trait.AGREES | Trait.RELATED,
        ),
        ComparisonLevel("Only common words agree", name.shares_a_word(), m=0.015, u=0.1),
        ComparisonLevel("Different", None, m=0.015, u=0.89, traits=Trait.NONE),
    )
