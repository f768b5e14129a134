import pytest

from rules.rule_samples import cursor
from samewise.rules.completion import complete
from samewise.rules.highlighting import highlight_json_line, highlight_line
from samewise.rules.hover import hover
from samewise.rules.navigation import definition_at
from samewise.rules.renaming import rename
from samewise.rules.splicing import EditError

RULES = "define Sure as L0\nTel.L2={Phone[NoMatch]}\nPostcode.L3={[NoMatch]}\n"
COMMON = "ExactMatch OnePopulated NonePopulated NoMatch"


def coloured(line, in_comment=False):
    tokens, still_open = highlight_line(line, in_comment)
    return " ".join(
        f"{span.of(line)}:{kind}" for span, kind in tokens if kind != "punctuation"
    ), still_open


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        (
            "define Sure as L0. // x",
            "define:directive Sure:level as:directive L0:level // x:comment",
        ),
        (
            "#A.T.L0={!#[B, C].U.Sure",
            "#A.:group T:rule L0:level !:operator #[B, C].:group U:rule Sure:level",
        ),
        (
            "Email.RootName.Contains.Soundex[Match,8",
            "Email:element RootName:modifier Contains:filter Soundex:comparator Match:result 8:number",
        ),
        ('@include "a//b', '@include:directive "a//b:text'),
    ],
)
def test_highlighting(line, tokens):
    assert coloured(line) == (tokens, False)


def test_highlighting_of_keys():
    kinds = [
        kind for _, kind in highlight_json_line('{"end": 5, "name": "SOU') if kind != "punctuation"
    ]
    assert kinds == ["directive", "number", "directive", "text"]


def test_a_comment_runs_over_lines():
    assert coloured("A /*/") == ("A:rule /*/:comment", True)
    assert coloured("B", True) == ("B:comment", True)
    assert coloured("*/ C", True) == ("*/:comment C:rule", False)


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
        ("Match.L2={Forenames.R‸", "RootName Rarity"),
        ("Match.L2={Forenames.RootName.R‸", "Rarity"),
        ('Match.L2={Date.DelimitedField["&[",0].Da‸', "DamerauLevenshtein DateCompare"),
        ("Postcode.L0={Po‸", "PostcodeCompare PoBox_Number PoBox_Description Postcode"),
        ("Postcode.L0={[‸", COMMON),
        ("Postcode.L0={PostcodeCompare[Part1Match, P‸]}", "Part2Match PostcodeCompatible"),
        ("Match.L0={Email.SubString[0,2].[‸", COMMON),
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
    assert (
        " ".join(item.text for item in complete(text, position, groups=["Home", "Tel. 2"]).items)
        == offered
    )


@pytest.mark.parametrize(
    ("marked", "replaced"), [("Match.L0={Email.Lev‸[1]}", "Lev"), ('@include "com‸"', '"com"')]
)
def test_a_completion_replaces_what_is_typed(marked, replaced):
    text, position = cursor(marked)
    assert complete(text, position).span.of(text) == replaced


@pytest.mark.parametrize(
    ("marked", "title", "words"),
    [
        (
            "Match.L2={Surname.Leven‸shtein[1]}",
            "Levenshtein",
            "Surnames differ by at most 1 letter.",
        ),
        ("Match.L2={Surname[No‸Match]}", "NoMatch", "Both values are present"),
        ("Match.L2={T‸el}", "Tel", "Tel.L2={Phone[NoMatch]}"),
        ("Match.S‸ure={Tel.L2}", "Sure", "Level 0, Exact"),
        ("@ne‸ver={\nTel.L2}", "@never", "never share a cluster"),
    ],
)
def test_hover(marked, title, words):
    text, position = cursor(RULES + marked)
    found = hover(text, position)
    assert found.title == found.span.of(text) == title
    assert words in found.text


def test_go_to_definition(tmp_path):
    (tmp_path / "more.rules").write_text(
        "// more\nMail.L0={Email[NoMatch]}\n  Mail.L1={Email[NoMatch]}"
    )
    text = RULES + '@include "more.rules"\nMatch.L2={Tel & Mail & Mail.Sure}'

    def place(before):
        found = definition_at(text, text.rindex(before) + len(before), folder=tmp_path)
        return found and (found.file, found.line, found.column)

    assert place("{T") == ("", 2, 1)
    assert place("Tel & M") == ("more.rules", 3, 3)
    assert place("Mail & M") == ("more.rules", 2, 1)
    assert place("Mail.S") == ("", 1, 8)
    assert place('"mo') == ("more.rules", 1, 1)
    assert place("{Ph") is None


def test_rename_changes_every_use_and_nothing_else():
    text = "define Tel as L0 // Tel\nMatch.Tel={#[Tel].tel.Tel & Tel}\nTel.Tel={Phone[NoMatch]}"
    assert (
        rename(text, text.index("tel."), "X")
        == "define Tel as L0 // Tel\nMatch.Tel={#[Tel].X.Tel & X}\nX.Tel={Phone[NoMatch]}"
    )
    assert (
        rename(text, text.index("Tel"), "X")
        == "define X as L0 // Tel\nMatch.X={#[Tel].tel.X & Tel}\nTel.X={Phone[NoMatch]}"
    )


@pytest.mark.parametrize(
    ("marked", "name", "cause"),
    [
        ("Match.L2={T‸el}", "Surname", "taken"),
        ("Match.S‸ure={Tel.L2}", "Close", "taken"),
        ("Match.L2={T‸el}", "two words", "starts with a letter"),
        ("Match.L3={Post‸code}", "Zip", "part of the language"),
        ("Match.L‸2={Tel}", "Fair", "part of the language"),
        ("Match.L2={T‸el} Half.L0={Tel &", "Fone", "Mend"),
        ('@include "common/names.rules" Match.L2={Na‸me}', "Who", "included file"),
    ],
)
def test_a_rename_that_would_change_the_meaning_is_refused(marked, name, cause):
    with pytest.raises(EditError, match=cause):
        rename(*cursor(RULES + marked), name)
