import pytest

from rules.rule_samples import EVERYTHING
from samewise.rules.parsing import parse_tree
from samewise.rules.plan import walk
from samewise.rules.ruleset import parse_rules
from samewise.rules.sentences import plan_sentence, syntax_sentence
from samewise.standardise.vocabulary import Element


@pytest.mark.parametrize(
    ("written", "sentence"),
    [
        ("Surname.Levenshtein[1]", "Surnames differ by at most 1 letter"),
        (
            "Postcode.Levenshtein[2, 87.5%]",
            "Postcodes differ by at most 2 characters or are at least 87.5% alike in spelling",
        ),
        ("Forenames.RootName[ExactMatch]", "Forenames are the same, allowing for nicknames"),
        ("Country[NoMatch, OnePopulated]", "Countries differ or are blank in one record"),
        ("Surname.Soundex[ExactMatch, Match]", "Surnames sound alike (Soundex)"),
        ("Surname.NYSIIS[NoMatch]", "Surnames sound different (NYSIIS)"),
        ("Date.DateCompare[30]", "Dates are within 30 days of each other"),
        ("Email.Rarity[3]", "Emails are the same and held by at most 3 records"),
        (
            "Phone.SubString[-6,0].[ExactMatch]",
            "Phone numbers are the same, taking the last 6 characters",
        ),
        (
            'Surname.DelimitedField["-",-1].SubString[0,2].[NoMatch]',
            'Surnames differ, taking the last field when split at "-", then the first 2 characters',
        ),
        ("#[Home,Work].Tel.L1", "Tel holds at level Close (in any pairing of Home and Work)"),
        ("Surname", "Surnames agree at this rule's level"),
    ],
)
def test_an_expression_in_words(written, sentence):
    assert syntax_sentence(parse_tree(f"Match.L0={{{written}}}").node((0, 0))) == sentence


def test_a_tree_and_its_plan_in_words():
    ruleset = parse_rules('Match.L1={!Date[NoMatch] & #["", Work].Phone[ExactMatch]}')
    start = ["All of these hold", "This does not hold", "Dates differ"]
    same = "Phone numbers are the same"
    assert [syntax_sentence(node) for _, node in ruleset.analysis.tree.walk()] == [
        "The records match at level Close if",
        *start,
        f"{same} (in any pairing of the default group and Work)",
    ]
    assert [
        plan_sentence(node)
        for node in walk(*ruleset.bind(EVERYTHING | {Element.PHONE: ("", "Work")}).levels)
    ] == [
        "The records match at level Close",
        *start,
        "Any of these holds",
        same,
        f"{same} (in Work)",
        f"{same} (the default group against Work)",
        f"{same} (Work against the default group)",
    ]
