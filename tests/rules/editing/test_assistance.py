"""These test hover help, going to a definition and renaming. A ‸ marks the cursor."""

import pytest

from rules.rule_samples import cursor
from samewise.rules.editing.hover import hover
from samewise.rules.editing.navigation import definition_at
from samewise.rules.editing.renaming import rename
from samewise.rules.editing.text_edits import EditError

RULES = "define Sure as L0\nTel.L2={Phone[NoMatch]}\nPostcode.L3={[NoMatch]}\n"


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

    def definition_after(snippet):
        """Return the file, line and column of the definition, for a cursor after the snippet."""
        location = definition_at(text, text.rindex(snippet) + len(snippet), folder=tmp_path)
        if location is None:
            return None
        return location.file, location.line, location.column

    assert definition_after("{T") == ("", 2, 1)
    assert definition_after("Tel & M") == ("more.rules", 3, 3)
    assert definition_after("Mail & M") == ("more.rules", 2, 1)
    assert definition_after("Mail.S") == ("", 1, 8)
    assert definition_after('"mo') == ("more.rules", 1, 1)
    assert definition_after("{Ph") is None


def test_rename_changes_every_use_and_nothing_else():
    text = "define Tel as L0 // Tel\nMatch.Tel={#[Tel].tel.Tel & Tel}\nTel.Tel={Phone[NoMatch]}"
    rule_renamed = "define Tel as L0 // Tel\nMatch.Tel={#[Tel].X.Tel & X}\nX.Tel={Phone[NoMatch]}"
    alias_renamed = "define X as L0 // Tel\nMatch.X={#[Tel].tel.X & Tel}\nTel.X={Phone[NoMatch]}"
    assert rename(text, text.index("tel."), "X") == rule_renamed
    assert rename(text, text.index("Tel"), "X") == alias_renamed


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
