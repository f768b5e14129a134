"""A comment can describe a theme, and the outline then speaks in those words."""

import pytest

from samewise.evaluate.phrases import condition_phrase
from samewise.rules.editing.outline import Heading, outline
from samewise.rules.editing.renaming import rename
from samewise.rules.language.checking import Analysis
from samewise.rules.language.syntax import Negation, Reference

THEME = "Other.Close={Surname[NoMatch]}\n"


def sentence_of(part, comments=""):
    analysis = Analysis(f"{comments}\n{THEME}Match.Close={{{part} & Email[ExactMatch]}}")
    assert not analysis.diagnostics
    return outline(analysis)[Heading.LEVELS][0].child_rows()[0].sentence


@pytest.mark.parametrize(
    ("comments", "holds", "fails"),
    [
        ("", "Other holds at level Close", "Other does not hold at level Close"),
        ("// Other is odd", "Other holds at level Close", "Other does not hold at level Close"),
        ("// Other means:", "Other holds at level Close", "Other does not hold at level Close"),
        ("// other means: the names differ.\r", "The names differ", "The names do not differ"),
        ("// Other means: The names conflict", "The names conflict", "No conflict in the names"),
        ("// Other means: They are kin", "They are kin", "It is not so that they are kin"),
        ("// !Other means: Strangers\n// Other means: Kin", "Kin", "Strangers"),
    ],
)
def test_a_use_of_a_theme_is_said_in_its_description(comments, holds, fails):
    assert sentence_of("Other.Close", comments) == holds
    assert sentence_of("!Other.Close", comments) == fails


@pytest.mark.parametrize(
    ("part", "sentence"),
    [
        ("!Surname[NoMatch]", "Surnames do not differ"),
        ("!Surname[ExactMatch,NoMatch]", "Surnames are not both given"),
        ("!Surname.Levenshtein[1]", "Surnames differ by more than 1 letter"),
        ("#Account.Generic_String[ExactMatch]", "Account values are the same"),
    ],
)
def test_tests_read_as_plain_sentences(part, sentence):
    assert sentence_of(part) == sentence


def test_a_description_follows_its_theme_when_that_is_renamed():
    text = f"// Other means: Kin\n// !Other means: Strangers\n{THEME}Match.Close={{Other.Close}}"
    assert rename(text, text.index("Other.Close"), "Kin") == text.replace("Other", "Kin")


def test_a_ruleset_overrules_the_description_in_an_included_file():
    analysis = Analysis('@include "common/names.rules"\n// Swapped means: Back to front')
    assert analysis.descriptions["swapped"].holds == "Back to front"


@pytest.mark.parametrize("kind", ["Business", "Contact", "Household", "Individual", "Location"])
def test_the_presets_describe_every_theme(kind):
    analysis = Analysis(f'@include "GBR_{kind}_Default.rules"')
    assert set(analysis.descriptions) == set(analysis.rules) - {"match"}


def test_errors_and_suggestions_use_the_descriptions():
    analysis = Analysis('@include "GBR_Business_Default.rules"')
    phrase = condition_phrase(Negation(Reference("OtherBranch", "Close")), analysis)
    assert phrase == "there is no conflict in the branch numbers or letters"
