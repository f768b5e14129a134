"""The comparison levels for the parts of a person's name, and their priors."""

from __future__ import annotations

from samewise.approaches.automated.fields import ComparisonLevel, FieldComparison, Trait
from samewise.approaches.automated.levels.checks import Checks, Groups, all_of, any_of, named
from samewise.core.caches import personal_cache
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.forenames import (
    DIFFERENT_NAMES,
    FORENAME_COMPARE,
    INITIAL_VS_FULL_NAME,
    INVERTED_NAME_MATCH,
)
from samewise.rules.comparators.results import AtLeast, Outcome
from samewise.rules.comparators.similarity import JARO_WINKLER
from samewise.rules.comparators.transposed_names import TRANSPOSED, TRANSPOSED_NAME_COMPARE
from samewise.rules.language.comparisons import Contains, DelimitedField, SubString
from samewise.rules.language.plan import Node, Not
from samewise.standardise.vocabulary import Element, Modifier

_FIRST_WORD = DelimitedField(" ", 0)
_SECOND_WORD = DelimitedField(" ", 1)
_FIRST_LETTER = SubString(0, 1)
_SECOND_LETTER = SubString(1, 1)


def forename_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for the first forename."""
    names = Checks(groups, Element.FORENAMES)
    roots = Checks(groups, Element.FORENAMES, modifier=Modifier.ROOT_NAME)
    first = names.part(_FIRST_WORD)
    first_root = roots.part(_FIRST_WORD)
    counted = (Element.FORENAMES,)

    other_name = named("OtherName", names.check(FORENAME_COMPARE, DIFFERENT_NAMES))
    other_sex = Checks(groups, Element.GENDER, modifier=Modifier.DERIVED).differs
    slip = named("Slip", any_of(first.alike(66), names.alike(80)))
    similar = any_of(first.check(JARO_WINKLER, AtLeast(80)), first_root.alike(75))
    is_initial = first.part(_SECOND_LETTER).blank
    initial_fits = roots.check(FORENAME_COMPARE, INITIAL_VS_FULL_NAME)
    same_initial = first.part(_FIRST_LETTER).same

    return FieldComparison.of(
        "Not given",
        names.blank,
        ComparisonLevel(
            "The same", all_of(first.same, Not(is_initial)), m=0.75, u=0.005, counted=counted
        ),
        ComparisonLevel("Swapped with the surname", _names_swapped(groups), m=0.005, u=1e-7),
        ComparisonLevel(
            "The initial agrees",
            all_of(is_initial, any_of(first.same, initial_fits)),
            m=0.06,
            u=0.005,
        ),
        ComparisonLevel("One is the other's middle name", names.shares_a_word(), m=0.005, u=0.002),
        ComparisonLevel(
            "A like name of the other sex",
            all_of(other_name, other_sex, slip),
            m=2e-4,
            u=3e-4,
            traits=Trait.BARS,
        ),
        ComparisonLevel(
            "Another name, spelt much alike",
            all_of(other_name, slip),
            m=0.001,
            u=0.001,
            traits=Trait.AGREES | Trait.BARS,
            counted=counted,
        ),
        ComparisonLevel(
            "Another name with the same initial",
            all_of(other_name, same_initial),
            m=3e-4,
            u=0.05,
            traits=Trait.BARS,
        ),
        ComparisonLevel("Another name", other_name, m=0.001, u=0.7, traits=Trait.BARS),
        ComparisonLevel("A short form", first_root.same, m=0.08, u=0.001, counted=counted),
        ComparisonLevel("A slip in spelling", slip, m=0.07, u=0.001, counted=counted),
        ComparisonLevel("Similar", all_of(Not(is_initial), similar), m=0.02, u=0.005),
        ComparisonLevel(
            "Only the initial agrees", same_initial, m=0.002, u=0.02, traits=Trait.NONE
        ),
        ComparisonLevel("Different", None, m=0.004, u=0.26, traits=Trait.NONE),
    )


def middle_name_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for the second forename. Names in another order are not compared."""
    names = Checks(groups, Element.FORENAMES)
    middle = names.part(_SECOND_WORD)
    inverted = names.check(FORENAME_COMPARE, INVERTED_NAME_MATCH)
    shared_elsewhere = any_of(names.shares_a_word(), _name_half_swapped(groups))
    reordered = all_of(names.part(_FIRST_WORD).differs, shared_elsewhere)
    is_initial = middle.part(_SECOND_LETTER).blank

    return FieldComparison.of(
        "Not given",
        any_of(middle.blank, inverted, reordered),
        ComparisonLevel("The same", all_of(Not(is_initial), middle.alike(66)), m=0.3, u=0.003),
        ComparisonLevel("The initial agrees", middle.part(_FIRST_LETTER).same, m=0.69, u=0.07),
        ComparisonLevel("Different", None, m=0.01, u=0.93, traits=Trait.BARS),
    )


def surname_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for the surname. Swapped names are weighed with the forename instead."""
    surname = Checks(groups, Element.SURNAME)
    counted = (Element.SURNAME,)
    slip = all_of(surname.edits(1), surname.alike(66))
    same_start = surname.part(SubString(0, 3)).same
    same_end = surname.part(SubString(-3, 0)).same

    as_written = Checks(groups, Element.SURNAME, modifier=Modifier.DEFAULT)
    second_part = as_written.part(DelimitedField("[- ]", 1))
    either_is_double = Not(second_part.check(EXACT_STRING, Outcome.NONE_POPULATED))
    same_forename = Checks(groups, Element.FORENAMES, _FIRST_WORD).same
    part_of_double_name = any_of(
        all_of(either_is_double, surname.part(Contains()).same),
        all_of(same_forename, Checks(groups, Element.FULL_NAME).words_within()),
    )

    return FieldComparison.of(
        "Not given, or swapped",
        any_of(surname.blank, _names_swapped(groups)),
        ComparisonLevel("The same", surname.same, m=0.86, u=0.001, counted=counted),
        ComparisonLevel("A slip in spelling", slip, m=0.08, u=3e-4, counted=counted),
        ComparisonLevel(
            "One of the other's forenames", _name_half_swapped(groups), m=0.005, u=0.001
        ),
        ComparisonLevel("Part of a double name", part_of_double_name, m=0.005, u=5e-5),
        ComparisonLevel("Similar", surname.alike(60), m=0.02, u=0.002, counted=counted),
        ComparisonLevel(
            "Begins or ends alike",
            any_of(same_start, same_end),
            m=0.004,
            u=0.02,
            traits=Trait.DOUBTS,
        ),
        ComparisonLevel("Different", None, m=0.035, u=1, traits=Trait.DOUBTS),
    )


def title_comparison(groups: Groups) -> FieldComparison:
    """Return the levels for what titles and suffixes say: a couple, a generation or a sex."""
    sex = Checks(groups, Element.GENDER, modifier=Modifier.DEFAULT)
    suffix = Checks(groups, Element.SURNAME_SUFFIX)
    joint = Checks(groups, Element.JOINT_NAME)

    return FieldComparison.of(
        "Not given",
        all_of(sex.blank, suffix.blank, Not(joint.one_given)),
        ComparisonLevel(
            "A couple and one person", joint.one_given, m=0.001, u=0.01, traits=Trait.SEPARATES
        ),
        ComparisonLevel(
            "Of two generations", suffix.differs, m=1e-4, u=0.001, traits=Trait.SEPARATES
        ),
        ComparisonLevel("A man's and a woman's", sex.differs, m=0.002, u=0.49, traits=Trait.BARS),
        ComparisonLevel("They fit", None, m=1, u=0.5, traits=Trait.NONE),
    )


@personal_cache(64)
def _names_swapped(groups: Groups) -> Node:
    """Return a rule that one record has the other's forename and surname the other way round."""
    surname = Checks(groups, Element.SURNAME)
    exactly = surname.check(TRANSPOSED_NAME_COMPARE, TRANSPOSED)
    same_words = all_of(
        Checks(groups, Element.FORENAMES).differs,
        Checks(groups, Element.FULL_NAME).words_within(85),
    )
    nearly = all_of(_name_half_swapped(groups), same_words)
    return named("Swapped", all_of(surname.differs, any_of(exactly, nearly)))


@personal_cache(64)
def _name_half_swapped(groups: Groups) -> Node:
    """Return a rule that a forename of one is the other's surname, and nothing else agrees."""
    surname = Checks(groups, Element.SURNAME)
    rule = all_of(
        Not(surname.same),
        Not(Checks(groups, Element.FORENAMES).shares_a_word()),
        Checks(groups, Element.FULL_NAME).shares_a_word(),
        Not(surname.alike(60)),
    )
    return named("HalfSwapped", rule)
