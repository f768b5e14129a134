"""The visual editor and the text editor work together on one document."""

import random
import re

import pytest

from gui.editor_driver import (
    CONTROL,
    EMAILS,
    GENDERS,
    PHONES,
    POSTCODES,
    RULES,
    Key,
    open_editor,
)
from samewise.core.shipped import RULESETS
from samewise.gui.rules.editor.items import COUNT, OUTCOME
from samewise.gui.rules.editor.rules import BOTH, TEXT, VISUAL
from samewise.gui.widgets.theme import apply_theme
from samewise.rules.language.diagnostics import Span
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import Address

PRESETS = sorted(RULESETS.glob("*.rules"))


@pytest.fixture
def author(qtbot):
    with open_editor(qtbot) as driver:
        yield driver


@pytest.mark.parametrize("flat", [False, True])
def test_every_preset_comes_back_byte_for_byte(author, flat):
    for path in PRESETS:
        text = path.read_bytes().decode()
        if flat:
            text = parse_rules(text).flat_text
        author.open(text, folder=RULESETS)
        for item in list(author.tree.all_items())[:6]:
            author.tree.setCurrentItem(item)
            item.setExpanded(True)
        assert author.editor.text() == text
        assert not author.problems
        assert not author.editor.rules.buffer.isUndoAvailable()


def test_a_visual_edit_keeps_line_breaks_marks_spaces_and_comments(author):
    text = "\ufeff" + RULES.replace("\n", "\r\n").replace("About ", "About\u00a0")
    author.open(text)
    author.select(POSTCODES)
    author.choose("Modifier", "In standard spelling")
    assert author.editor.text() == text.replace("Postcode[", "Postcode.StandardSpelling[")
    author.press(Key.Key_Z, CONTROL)
    assert author.editor.text() == text


def test_one_undo_stack_serves_both_editors(author):
    author.open(RULES, TEXT)
    author.put_cursor("Email")
    author.press("!")
    typed = author.editor.text()
    author.editor.tabs.setCurrentIndex(VISUAL)
    author.select("Emails are not")
    author.choose("Groups", "Every group")
    grouped = author.editor.text()
    assert "!#[*].Email" in grouped
    author.editor.tabs.setCurrentIndex(TEXT)
    author.press(Key.Key_Z, CONTROL)
    assert author.editor.text() == typed
    author.editor.tabs.setCurrentIndex(VISUAL)
    author.press(Key.Key_Z, CONTROL)
    assert author.editor.text() == RULES
    assert author.selected == [EMAILS]
    author.click("Redo")
    author.click("Redo")
    assert author.editor.text() == grouped


def test_counts_and_outcomes_are_shown_in_words_until_the_next_edit(author):
    author.open(RULES)
    author.editor.show_counts({Address("", (0, 0, 1)): 12345})
    author.editor.show_outcomes({Address("", (0, 0, 1)): True, Address("", (0, 0, 2)): False})
    assert author.item(POSTCODES).text(OUTCOME) == "Yes"
    assert author.item(POSTCODES).text(COUNT) == "12,345 ruled out"
    assert author.item(GENDERS).text(OUTCOME) == "No"

    author.select(POSTCODES)
    author.click("Move up")
    items = list(author.tree.all_items())
    assert {item.text(OUTCOME) for item in items} == {""}
    assert {item.text(COUNT) for item in items} == {""}


def test_a_preset_asks_to_be_copied_and_stays_as_it_is(author, qtbot):
    author.open(RULES, read_only=True)
    author.select(POSTCODES)

    def type_in_the_text():
        author.editor.tabs.setCurrentIndex(TEXT)
        author.press("x")

    for attempt in (
        lambda: author.choose("Element", "Email"),
        lambda: author.click("Remove"),
        lambda: author.add("Theme…"),
        type_in_the_text,
        lambda: author.click("Format"),
    ):
        with qtbot.waitSignal(author.editor.copy_requested):
            attempt()
        assert author.editor.text() == RULES


def test_signals_follow_the_text_and_the_groups(author, qtbot):
    with (
        qtbot.assertNotEmitted(author.editor.edited),
        qtbot.waitSignal(author.editor.checked) as checked,
    ):
        author.open("Match.L0={#[Hoem, Work].Phone[ExactMatch] & Email[ExactMatch]}", TEXT)
        apply_theme("dark")
    assert checked.args[0].text == author.editor.text()
    with qtbot.waitSignal(author.editor.checked) as checked:
        author.editor.set_groups(PHONES)
    assert checked.args == [None]
    with qtbot.waitSignals([author.editor.edited, author.editor.checked]):
        author.click("Use Home")
    assert "#[Home, Work].Phone" in author.editor.text()
    assert "needs Email" in author.problems[0]


@pytest.mark.parametrize(
    ("wrong", "right", "button"),
    [
        ("Postcod[", "Postcode[", "Postcode"),
        ("{Nam.Close", "{Name.Close", "Name"),
        ("=UK", "=GBR", "GBR"),
        ("common/gb.rules", "common/gbr.rules", "common/gbr.rules"),
        ("@inclde", "@include", "@include"),
    ],
)
def test_one_click_uses_the_nearest_name(author, wrong, right, button):
    text = RULES + '@default.country=GBR\n@include "common/gbr.rules"\n'
    author.open(text.replace(right, wrong))
    author.click(f"Use {button}")
    assert author.editor.text() == text


def test_a_wide_editor_shows_both_side_by_side(author):
    author.editor.resize(1400, 560)
    author.open(RULES, BOTH)
    assert author.tree.isVisible()
    assert author.code.isVisible()
    author.editor.resize(650, 560)
    author.wait_until_idle()
    assert not author.editor.tabs.isTabVisible(BOTH)
    assert not author.code.isVisible()


def test_half_typed_and_mangled_text_is_kept_and_shown(author):
    rng = random.Random(5)
    files = [RULESETS / "common/gbr.rules", RULESETS / "common/household.rules"]
    text = "".join(path.read_text("utf-8") for path in files).replace("@include", "// @include")
    author.open("", BOTH)

    def browse_and_expect(expected_text):
        """Open a random row and ask for a random tooltip, neither of which may change the text."""
        author.editor.rules.check_if_pending()
        items = list(author.tree.all_items())
        if items:
            item = rng.choice(items)
            author.tree.setCurrentItem(item)
            item.setExpanded(True)
        author.code.tooltip_at(rng.randint(0, len(expected_text)))
        assert author.editor.text() == expected_text

    # The text is typed a character at a time, but the inside of a comment all at once.
    typed = ""
    for piece in re.findall(r"(?<=/\* )[^*]+|(?<=// ).+|[\s\S]", text):
        author.code.insertPlainText(piece)
        typed += piece
        browse_and_expect(typed)
    assert typed == text

    for _ in range(100):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 1, 1, 9])
        replacement = rng.choice(["", "/*", "🙂", *'(){}[]!&|#.,"@=\n'])
        author.code.select(Span(start, end))
        author.code.insertPlainText(replacement)
        author.code.show_completions()
        text = text[:start] + replacement + text[end:]
        browse_and_expect(text)
