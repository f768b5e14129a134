import pytest

from samewise.rules.editing.switching import switch_off, switch_on, switched_off
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.parsing import parse_tree

TEXT = """Match.L0={Surname[ExactMatch] | (Tel.L0 /* why */ & !Date[NoMatch]) | Email[ExactMatch]}
Tel.L0={Phone[ExactMatch]}
@never={Gender[NoMatch]} // Husbands and wives.
"""


@pytest.mark.parametrize(
    ("path", "gone"),
    [
        ((0, 0, 0), "Surname[ExactMatch] |"),
        ((0, 0, 1), "| (Tel.L0 /* why */ & !Date[NoMatch])"),
        ((0, 0, 1, 1, 0), "& !Date[NoMatch]"),
        ((2, 0), "@never={Gender[NoMatch]}"),
    ],
)
def test_what_is_off_has_no_effect_and_comes_back_as_it_was(path, gone):
    off = switch_off(TEXT, path)
    assert parse_tree(off).statements == parse_tree(TEXT.replace(gone, "")).statements
    (item,) = switched_off(off)
    assert switch_on(off, item) == TEXT


def test_one_part_can_be_off_within_another():
    text = switch_off(switch_off(TEXT, (0, 0, 1)), (0, 0, 0))
    while items := switched_off(text):
        text = switch_on(text, items[0])
    assert text == TEXT


def test_a_rule_that_is_used_stays_on():
    with pytest.raises(EditError, match="need this one"):
        switch_off(TEXT, (1,))
