"""The comparison levels for the parts of a person's name, and their priors."""

from __future__ import annotations

from functools import partial

from samewise.approaches.automated.checks import FIRST_WORD, Checks, all_of, any_of, named
from samewise.approaches.automated.people.fields import ComparisonLevel, FieldComparison, Trait
from samewise.approaches.automated.people.presets import Presets
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.forenames import (
    ANY_NAME_MATCH,
    FORENAME_COMPARE,
    INITIAL_VS_FULL_NAME,
    INVERTED_NAME_MATCH,
)
from samewise.rules.comparators.name_words import DIFFERENT_NAMES, SPELLING_VARIANT
from samewise.rules.comparators.results import AtLeast, Outcome
from samewise.rules.comparators.similarity import JARO_WINKLER
from samewise.rules.comparators.surnames import (
    MALE_AND_FEMALE_FORMS,
    PART_LEFT_OFF,
    SHARED_PART,
    SURNAME_COMPARE,
)
from samewise.rules.comparators.transposed_names import TRANSPOSED_NAME_COMPARE
from samewise.rules.language.comparisons import DelimitedField, SubString
from samewise.rules.language.plan import Node, Not
from samewise.standardise.vocabulary import Element, Modifier

_SECOND_WORD = DelimitedField(" ", 1)
_LAST_WORD = DelimitedField(" ", -1)
_AFTER_FIRST_WORD = DelimitedField(r"^\S+ ", 1)
_FIRST_LETTER = SubString(0, 1)
_SECOND_LETTER = SubString(1, 1)
_ONE_NAME = Trait.AGREES | Trait.WHOLE


class NameLevels:
    """Builds the comparisons of the names in one group, which have some rules in common."""

    def __init__(self, group: str, presets: Presets) -> None:
        self._groups = (group, group)
        self._presets = presets
        self._forenames = Checks(self._groups, Element.FORENAMES)
        self._first = self._forenames.part(FIRST_WORD)
        self._surname = Checks(self._groups, Element.SURNAME)
        self._full_name = Checks(self._groups, Element.FULL_NAME)
        self._run_together = presets.theme("RunTogether")
        second = self._forenames.part(_SECOND_WORD)
        self._has_middle_name = Not(second.check(EXACT_STRING, Outcome.NONE_POPULATED))
        self._goes_by_middle_name = self._middle_name_rule()
        self._half_swapped = self._half_swapped_rule()
        self._swapped = self._swapped_rule()

    def forename(self) -> FieldComparison:
        """Return the levels for the first forename."""
        names = self._forenames
        first = self._first
        roots = Checks(self._groups, Element.FORENAMES, modifier=Modifier.ROOT_NAME)
        first_root = roots.part(FIRST_WORD)
        counted = (Element.FORENAMES,)

        as_written = Checks(self._groups, Element.FORENAMES, modifier=Modifier.DEFAULT)
        two_names = as_written.check(FORENAME_COMPARE, DIFFERENT_NAMES)
        other_name = named("OtherName", all_of(two_names, Not(self._run_together)))
        other_sex = Checks(self._groups, Element.GENDER, modifier=Modifier.DERIVED).differs
        variant = as_written.part(FIRST_WORD).check(FORENAME_COMPARE, SPELLING_VARIANT)
        slip = named("Slip", any_of(first.alike(66), variant, self._run_together))
        similar = any_of(first.check(JARO_WINKLER, AtLeast(80)), first_root.alike(75))
        same_initial = named("SameInitial", first.part(_FIRST_LETTER).same)
        starts_alike = all_of(same_initial, first.check(JARO_WINKLER, AtLeast(82)))
        spelt_alike = named("SpeltAlike", any_of(slip, starts_alike))
        is_initial = first.part(_SECOND_LETTER).blank
        initial_fits = roots.check(FORENAME_COMPARE, INITIAL_VS_FULL_NAME)

        return FieldComparison.of(
            "Not given",
            all_of(names.blank, Not(self._swapped)),
            ComparisonLevel(
                "The same", all_of(first.same, Not(is_initial)), 0.75, 0.005, _ONE_NAME, counted
            ),
            ComparisonLevel("Swapped with the surname", self._swapped, m=0.005, u=1e-7),
            ComparisonLevel(
                "The initial agrees",
                all_of(is_initial, any_of(first.same, initial_fits)),
                m=0.06,
                u=0.005,
            ),
            ComparisonLevel(
                "One is the other's middle name",
                self._goes_by_middle_name,
                m=0.005,
                u=0.002,
                counted=counted,
            ),
            ComparisonLevel(
                "A like name of the other sex",
                all_of(other_name, other_sex, spelt_alike),
                m=2e-4,
                u=3e-4,
                traits=Trait.NONE,
            ),
            ComparisonLevel(
                "Another name, spelt much alike",
                all_of(other_name, spelt_alike),
                m=0.001,
                u=0.001,
                traits=Trait.AGREES | Trait.DOUBTS,
                counted=counted,
            ),
            ComparisonLevel(
                "Another name with the same initial",
                all_of(other_name, same_initial),
                m=3e-4,
                u=0.05,
                traits=Trait.NONE,
            ),
            ComparisonLevel("Another name", other_name, m=0.001, u=0.7, traits=Trait.NONE),
            ComparisonLevel("A short form", first_root.same, 0.08, 0.001, _ONE_NAME, counted),
            ComparisonLevel("A slip in spelling", slip, 0.07, 0.001, _ONE_NAME, counted),
            ComparisonLevel(
                "Similar", all_of(Not(is_initial), similar), m=0.02, u=0.005, counted=counted
            ),
            ComparisonLevel(
                "Only the initial agrees", same_initial, m=0.002, u=0.02, traits=Trait.NONE
            ),
            ComparisonLevel("Different", None, m=0.004, u=0.26, traits=Trait.NONE),
        )

    def middle_names(self) -> FieldComparison:
        """Return the levels for all the words between the first name and the surname.

        Names in another order are not compared.
        """
        names = self._forenames
        middle = names.part(_AFTER_FIRST_WORD)
        second = names.part(_SECOND_WORD)
        counted = (Element.FORENAMES,)

        inverted = names.check(FORENAME_COMPARE, INVERTED_NAME_MATCH)
        moved = any_of(self._goes_by_middle_name, self._half_swapped, self._swapped)
        reordered = all_of(
            self._has_middle_name, self._first.differs, any_of(inverted, moved, self._run_together)
        )
        is_initial = second.part(_SECOND_LETTER).blank
        same = all_of(Not(is_initial), any_of(middle.same, middle.alike(80)))
        fits = Not(self._presets.theme("OtherMiddleName"))
        shares_a_word = named("SharesAWord", middle.shares_a_word())
        # The second forename may be a particle, as in Maria de Lourdes.
        last = names.part(_LAST_WORD)
        one_initial = any_of(second.part(_FIRST_LETTER).same, last.part(_FIRST_LETTER).same)

        return FieldComparison.of(
            "Not given",
            any_of(names.blank, reordered),
            # In a register of whole names, a missing middle name tells two people apart.
            ComparisonLevel("Only one has any", second.one_given, 0, 0, Trait.MISSING, most_bits=0),
            ComparisonLevel("Neither has any", second.blank, 0, 0, Trait.MISSING, most_bits=2),
            ComparisonLevel(
                "The same", all_of(same, fits), 0.12, 0.001, counted=counted, least_bits=0
            ),
            ComparisonLevel(
                "One has more",
                all_of(shares_a_word, middle.words_within()),
                m=0.005,
                u=3e-4,
                counted=counted,
                least_bits=-2,
            ),
            ComparisonLevel(
                "The initial agrees", all_of(fits, one_initial), 0.17, 0.012, least_bits=0
            ),
            ComparisonLevel(
                "Partly the same",
                any_of(same, fits, shares_a_word),
                m=6e-4,
                u=6e-4,
                traits=Trait.NONE,
            ),
            ComparisonLevel("Different", None, m=0.003, u=0.29, traits=Trait.NONE),
        )

    def surname(self) -> FieldComparison:
        """Return the levels for the surname. Swapped names are weighed with the forename."""
        surname = self._surname
        as_written = Checks(self._groups, Element.SURNAME, modifier=Modifier.DEFAULT)
        compare = partial(as_written.check, SURNAME_COMPARE)
        counted = (Element.SURNAME,)

        one_edit = all_of(surname.edits(1), surname.alike(66))
        other_form = compare(SPELLING_VARIANT, MALE_AND_FEMALE_FORMS)
        slip = any_of(all_of(one_edit, Not(compare(DIFFERENT_NAMES))), other_form)
        is_within = all_of(self._first.same, self._full_name.words_within())
        part_left_off = any_of(compare(PART_LEFT_OFF), is_within)
        # Garcia Lopez and Garcia Perez are spelt much alike, but are two names.
        other_part_differs = any_of(compare(DIFFERENT_NAMES), Not(surname.alike(85)))
        one_part_of_two = all_of(compare(SHARED_PART), other_part_differs)
        same_start = surname.part(SubString(0, 3)).same
        same_end = surname.part(SubString(-3, 0)).same

        return FieldComparison.of(
            "Not given, or swapped",
            any_of(surname.blank, self._swapped),
            ComparisonLevel("The same", surname.same, 0.86, 0.001, _ONE_NAME, counted),
            ComparisonLevel("A slip in spelling", slip, 0.08, 3e-4, _ONE_NAME, counted),
            ComparisonLevel(
                "Another name, spelt much alike", one_edit, 0.001, 1e-4, Trait.DOUBTS, counted
            ),
            ComparisonLevel("One of the other's forenames", self._half_swapped, m=0.005, u=0.001),
            ComparisonLevel(
                "Part of a double name", part_left_off, 0.005, 5e-5, _ONE_NAME, counted
            ),
            ComparisonLevel(
                "One part of two agrees", one_part_of_two, m=0.001, u=1e-4, traits=Trait.DOUBTS
            ),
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

    def title(self) -> FieldComparison:
        """Return the levels for what sexes, titles and suffixes say."""
        sex = Checks(self._groups, Element.GENDER, modifier=Modifier.DEFAULT)
        suffix = Checks(self._groups, Element.SURNAME_SUFFIX)
        joint = Checks(self._groups, Element.JOINT_NAME)

        return FieldComparison.of(
            "Not given",
            all_of(sex.blank, suffix.blank, Not(joint.one_given)),
            ComparisonLevel(
                "A couple and one person", joint.one_given, m=0.001, u=0.01, traits=Trait.SEPARATES
            ),
            ComparisonLevel(
                "Of two generations", suffix.differs, m=1e-4, u=0.001, traits=Trait.NONE
            ),
            ComparisonLevel(
                "A man's and a woman's", sex.differs, m=0.002, u=0.49, traits=Trait.NONE
            ),
            ComparisonLevel("They fit", None, m=1, u=0.5, traits=Trait.NONE),
        )

    def _middle_name_rule(self) -> Node:
        """Return a rule that the forenames share a word, other than just their middle names."""
        names = self._forenames
        only_middles = names.part(_AFTER_FIRST_WORD).shares_a_word()
        rule = all_of(self._has_middle_name, names.shares_a_word(), Not(only_middles))
        return named("ByMiddleName", rule)

    def _swapped_rule(self) -> Node:
        """Return a rule that one record has the other's forename and surname swapped."""
        same_words = all_of(self._forenames.differs, self._full_name.words_within(85))
        nearly = all_of(self._half_swapped, same_words)
        swapped = any_of(self._presets.theme("Swapped"), nearly)
        return named("Swapped", all_of(self._surname.differs, swapped))

    def _half_swapped_rule(self) -> Node:
        """Return a rule that a forename of one is the other's surname, and nothing else agrees."""
        rule = all_of(
            Not(self._surname.same),
            Not(self._forenames.shares_a_word()),
            self._surname.check(TRANSPOSED_NAME_COMPARE, ANY_NAME_MATCH),
            Not(self._surname.alike(60)),
        )
        return named("HalfSwapped", rule)
