"""Rules and plans are said in plain words."""

import pytest

from rules.rule_samples import EVERYTHING
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.plan import walk
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.sentences import plan_sentence, syntax_sentence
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
    (rule,) = parse_tree(f"Match.L0={{{written}}}").statements
    assert syntax_sentence(rule.body) == sentence


def test_a_tree_and_its_plan_in_words():
    ruleset = parse_rules('Match.L1={!Date[NoMatch] & #["", Work].Phone[ExactMatch]}')
    shared_sentences = ["All of these hold", "This does not hold", "Dates differ"]
    same_phones = "Phone numbers are the same"
    assert [syntax_sentence(node) for _, node in ruleset.analysis.tree.walk()] == [
        "The records match at level Close if",
        *shared_sentences,
        f"{same_phones} (in any pairing of the default group and Work)",
    ]

    plan = ruleset.bind(EVERYTHING | {Element.PHONE: ("", "Work")})
    assert [plan_sentence(node) for node in walk(*plan.levels)] == [
        "The records match at level Close",
        *shared_sentences,
        "Any of these holds",
        same_phones,
        f"{same_phones} (in Work)",
        f"{same_phones} (the default group against Work)",
        f"{same_phones} (Work against the default group)",
    ]
