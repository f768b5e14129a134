"""Completion offers only what is valid at the cursor, which ‸ marks."""

import pytest

from rules.rule_samples import cursor
from samewise.rules.editing.completion import complete

RULES = "define Sure as L0\nTel.L2={Phone[NoMatch]}\nPostcode.L3={[NoMatch]}\n"

COMMON_OUTCOMES = "ExactMatch OnePopulated NonePopulated NoMatch"


@pytest.mark.parametrize(
    ("marked", "offered"),
    [
        ("@‸", "@default.country @include @never"),
        ("Mat‸", "Match"),
        ("@default.country=au‸", "AUS AUT"),
        ("define X ‸", "as"),
        ("define X as ‸", "L0 L1 L2 L3"),
        ("Tel.L‸", "L0 L1 L3"),
        ('@include "common/na‸"', '"common/names.rules"'),
        ("Match.L2={T‸", "Tel Title"),
        ("Tel.L0={T‸", "Title"),
        ("Match.L2={(Tel & !#[Home].Tel.‸", "L2 L3 Probable Possible"),
        ("Match.L2={#[Home].Te‸}", "Tel"),
        ("Match.L2={Postcode.P‸}", "Possible PostcodeCompare"),
        ("Match.L2={Forenames.R‸", "RootName Rarity Replace"),
        ("Match.L2={Forenames.RootName.R‸", "Rarity Replace"),
        (
            'Match.L2={Date.DelimitedField["&[",0].Da‸',
            "DamerauLevenshtein DaitchMokotoff DateCompare",
        ),
        ("Postcode.L0={Po‸", "PostcodeCompare PoBox_Number PoBox_Description Postcode"),
        ("Postcode.L0={[‸", COMMON_OUTCOMES),
        ("Postcode.L0={PostcodeCompare[Part1Match, P‸]}", "Part2Match PostcodeCompatible"),
        ("Match.L0={Email.SubString[0,2].[‸", COMMON_OUTCOMES),
        ("Match.L0={Email.SubString[‸", ""),
        ("Match.L0={Email.Soundex.‸", ""),
        ("Match.L0={Email[NoMatch] ‸", ""),
        ("Match.L2={Tel ‸", ""),
        ('Match.L0={Email.DelimitedField["T‸', ""),
        ("Match.L0={#[‸", 'Home "Tel. 2" *'),
        ("Match.L0={#[home, ‸]", '"Tel. 2"'),
        ("Match.L0={#H‸", "Home"),
        ("// Mat‸", ""),
        ("/* x */Mat‸", "Match"),
    ],
)
def test_completion_offers_only_what_is_valid(marked, offered):
    text, position = cursor(RULES + marked)
    completions = complete(text, position, groups=["Home", "Tel. 2"])
    assert " ".join(item.text for item in completions.items) == offered


@pytest.mark.parametrize(
    ("marked", "replaced"), [("Match.L0={Email.Lev‸[1]}", "Lev"), ('@include "com‸"', '"com"')]
)
def test_a_completion_replaces_what_is_typed(marked, replaced):
    text, position = cursor(marked)
    assert complete(text, position).span.of(text) == replaced
