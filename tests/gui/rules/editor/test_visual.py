"""The visual editor for rules is used through its widgets."""

import random

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QSlider, QStyle

from gui.editor_driver import (
    CONTROL,
    EMAILS,
    GENDERS,
    LEFT_BUTTON,
    PHONES,
    POSTCODES,
    RULES,
    SURNAMES,
    Key,
    Modifier,
    open_editor,
)
from making import grouping, prepared, rule_settings
from samewise.core.progress import Progress
from samewise.core.shipped import RULESETS
from samewise.gui.rules.editor.asking import EditDialog
from samewise.gui.rules.editor.fields import DropDown
from samewise.gui.rules.editor.items import SENTENCE, child_items
from samewise.matching.engine import match
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import Address
from samewise.standardise.vocabulary import Element


@pytest.fixture
def author(qtbot):
    with open_editor(qtbot) as driver:
        yield driver


def test_rules_built_by_the_visual_editor_alone_cluster_as_the_same_rules_typed(author):
    tags = (
        "UNIQUE_ID SURNAME GENERIC_STRING:Account "
        "GENERIC_STRING:Home GENERIC_STRING:Work GENERIC_STRING:Tax"
    )
    rows = [
        "1|Wrenn|AB-1|P||",
        "2|Wrenn|AB-2||P|",
        "3|Wrenn|AB-3||P|X",
        "4|Wrenn|AB-4|P||Y",
        "5|Wrenn|CD-1|P||",
        "6|Wrenn|AB-9|Q||",
    ]
    data = prepared(tags, rows)

    def clusters_of(text):
        return grouping(match(data, rule_settings(text), Progress()).clusters.ids)

    author.editor.set_groups(data.elements.supplied)
    author.click("Add a match level")
    author.click("Add level")
    assert "Choose what to compare." in author.text()
    assert author.editor.text() == ""
    author.choose("Compare", "Surname")
    author.click("Add level")
    author.add_test("Account")
    author.choose("Filters", "Part of the text")
    author.enter("Length", "2")
    author.add_test("Home")
    author.choose("Groups", "Work")
    author.add_test("Tax", "Never together…", "Add rule")

    typed = """
        Match.L0={Surname[ExactMatch]
                  & #[Account].Generic_String.SubString[0,2].[ExactMatch]
                  & #[Home,Work].Generic_String[ExactMatch]}
        @never={#[Tax].Generic_String[NoMatch]}"""
    clusters = clusters_of(author.editor.text())
    assert clusters == clusters_of(typed)
    assert clusters[0] == clusters[1]
    assert clusters[2] != clusters[3]
    assert clusters[4:] == [4, 5]


def test_a_new_test_has_the_best_modifier_and_all_the_groups_that_can_meet(author):
    author.editor.set_groups(PHONES | {Element.GENERIC_STRING: ("", "Tax")})
    author.editor.set_text_columns({"": "Account", "Tax": "Tax"})
    author.add_test("Phone number", "Match level…", "Add level")
    author.add_test("Account")
    assert author.selected == ["Account values are the same"]
    author.add_test("Phone number", "Never together…", "Add rule")

    wanted = """Match.Exact={#[*].Phone.StandardSpelling[ExactMatch] & Generic_String[ExactMatch]}
        @never={Phone.StandardSpelling[NoMatch]}"""
    assert parse_tree(author.editor.text()).statements == parse_tree(wanted).statements


def test_the_rest_of_the_language_can_be_built_from_nothing(author):
    author.add("Level alias…")
    author.type("Name", "Sure")
    author.click("Add alias")
    author.add("Default country")
    author.choose("Country", "Australia")
    author.add("Included file…")
    assert "common/individual.rules" not in author.options("File"), (
        "it needs a theme that is not there"
    )
    author.choose("File", "common/aus.rules")
    author.click("Include")
    author.add("Theme…")
    author.find("Name").setEditText("Forenames")
    author.click("Add theme")
    author.choose("Level", "Sure")
    author.choose("Only for", "Another group…")
    author.enter("Group name", "Next of kin")
    author.select("Forenames are the same")
    author.choose("Modifier", "Allowing for nicknames")
    author.choose("Filters", "One field of the text")
    author.choose("Split at", "a hyphen")
    author.enter("Field", "2")
    author.choose("Comparator", "Spelling")
    author.choose("Results", "Are blank in one record")
    author.enter("At most", "2")
    author.add_test("Surname", "Match level…", "Add level")
    author.add("Use of a theme")
    author.choose("At level", "That of this rule")
    author.choose("Groups", "Every group")
    author.click("Any of")
    author.click("Not")
    wanted = """define Sure as L0
        @default.country=AUS
        @include "common/aus.rules"
        #[Next of kin].Forenames.Sure={RootName.DelimitedField["-",1].Levenshtein[2,OnePopulated]}
        Match.Exact={Surname.StandardSpelling[ExactMatch]
                     & (#[*].Forenames | !Surname.StandardSpelling[ExactMatch])}"""
    assert parse_tree(author.editor.text()).statements == parse_tree(wanted).statements
    assert not author.problems


def test_looking_at_every_row_changes_nothing(author):
    text = parse_rules((RULESETS / "GBR_Individual_Default.rules").read_text("utf-8")).flat_text
    author.open(text)
    for path, _ in list(parse_tree(text).walk())[::3]:
        author.tree.select(Address("", path))
        assert path in (author.tree.current_row.path, author.tree.current_row.inner_path)
    assert author.editor.text() == text


def test_a_drag_of_a_slider_is_one_step_of_undo(author):
    author.open(RULES)
    author.select(SURNAMES)
    slider = author.find("At least slider", QSlider)
    handle_width = 14
    travel = QStyle.sliderPositionFromValue(0, 100, 80, slider.width() - handle_width)
    handle = QPoint(handle_width // 2 + travel, slider.height() // 2)
    QTest.mousePress(slider, LEFT_BUTTON, pos=handle)
    for step in range(1, 6):
        QTest.mouseMove(slider, handle - QPoint(10 * step, 0))
    QTest.mouseRelease(slider, LEFT_BUTTON, pos=handle - QPoint(50, 0))
    assert slider.value() < 75
    assert author.editor.text() == RULES.replace("80%", f"{slider.value()}%")
    author.click("Undo")
    assert author.editor.text() == RULES


def test_lists_offer_only_what_is_valid(author):
    author.editor.set_groups(PHONES)
    author.open(RULES + "Outer.Close={Name.Close}\nOther.Probable={Phone[ExactMatch]}\n")
    author.select(POSTCODES)
    assert "Parts of a postcode" in author.options("Comparator")
    assert "Parts of a date" not in author.options("Comparator")
    assert author.options("Modifier") == ["As written", "In standard spelling"]
    author.select("Phone numbers are the same")
    assert author.options("Groups") == ["None named", "Every group", "Home", "Work"]
    author.select(EMAILS)
    author.add("Use of a theme")
    assert author.options("Theme") == ["Other"], "the rest would make a cycle"
    assert author.options("At level") == ["Probable", "Possible"]


def test_parts_are_grouped_moved_and_removed_by_keyboard(author):
    author.open(RULES)
    author.select(POSTCODES, GENDERS)
    author.press(Key.Key_G, CONTROL | Modifier.ShiftModifier)
    assert (
        "{Name.Close & (Postcode[ExactMatch] /* near */ | !Gender[NoMatch])}"
        in author.editor.text()
    )
    author.press(Key.Key_Up, Modifier.AltModifier)
    assert (
        "{(Postcode[ExactMatch] /* near */ | !Gender[NoMatch]) & Name.Close}"
        in author.editor.text()
    )
    author.press("!")
    assert author.selected == ["None of these holds"]
    author.select(GENDERS)
    author.press(Key.Key_X, CONTROL)
    author.select(EMAILS)
    author.press(Key.Key_V, CONTROL)
    assert author.selected == [GENDERS]
    author.select(SURNAMES, EMAILS)
    author.press(Key.Key_Delete)
    assert "Name.Close  =  {!Gender[NoMatch]}  // loose" in author.editor.text()
    assert "/* near */" in author.editor.text()


def test_a_refused_edit_says_why(author):
    author.open(RULES)
    author.select("Name holds at level Close if")
    author.click("Remove")
    assert 'There is no rule named "Name"' in author.text()
    author.select(EMAILS)
    QGuiApplication.clipboard().setText("} Evil.L0={")
    author.press(Key.Key_V, CONTROL)
    assert "no part of a rule" in author.text()
    assert author.editor.text() == RULES


def test_selection_and_expansion_survive_edits_above_them(author):
    author.open(RULES)
    author.item("Name holds at level Close").setExpanded(True)
    author.select(EMAILS)
    item = author.tree.currentItem()
    author.code.insertPlainText("@default.country=GBR\nFirst.L0={Title[NoMatch]}\n")
    author.put_cursor("Surname")
    author.code.insertPlainText("Date[ExactMatch] | ")
    author.wait_until_idle()
    assert author.tree.selectedItems() == [item]
    author.add_test("Surname")
    assert author.tree.currentItem().parent() is item.parent(), (
        "the work goes on where the rule was opened"
    )
    author.press(Key.Key_Left)
    author.select("Name holds at level Close")
    author.press(Key.Key_F12)
    assert author.tree.currentItem().parent().text(SENTENCE) == "Themes"


def test_included_rules_are_read_only_until_they_are_copied_in(author):
    text = (RULESETS / "GBR_Individual_Default.rules").read_text("utf-8")
    author.open(text)
    author.select("The names agree at level Exact")
    author.click("Remove")
    assert "included file common/individual.rules" in author.text()
    assert author.editor.text() == text
    author.click("Make editable")
    author.click("Remove")
    assert "Match.Exact={Name.Exact" not in author.editor.text()
    assert "#[*].Address.Exact | #[*].EqualNumberedDoor.Exact" in author.editor.text()


def test_a_row_is_dropped_into_a_group_or_between_rows(author):
    author.open(RULES)
    author.drag(GENDERS, "Name holds at level Close if")
    assert "| Email[ExactMatch] | !Gender[NoMatch]}" in author.editor.text()
    assert author.selected == [GENDERS]
    author.drag(POSTCODES, EMAILS, "AboveItem")
    assert "[80%] | Postcode[ExactMatch] | Email" in author.editor.text()


def test_a_row_of_an_included_file_cannot_be_dragged(author, tmp_path):
    (tmp_path / "more.rules").write_text("More.L0={Date[NoMatch] & Phone[ExactMatch]}\n")
    text = RULES + '@include "more.rules"\nMatch.Close={More}\n'
    author.open(text, folder=tmp_path)
    author.item("More holds").setExpanded(True)
    drops = []
    author.tree.part_dropped.connect(lambda row, _point: drops.append(row))
    author.drag("Dates differ", "Name holds at level Close if")
    assert drops == []
    assert author.selected == ["Dates differ"]
    assert author.editor.text() == text


def test_whole_statements_are_reordered_with_their_comments(author):
    first = "// One\nA.L0={Date[NoMatch]}"
    second = "B.L0={A} // two"
    third = "/* Three */\nC.L0={B}"
    text = "/* About */\nMatch.L0={{C}}\n{}\n\n{}\nMatch.L1={{A}}\n{}\n"
    author.open(text.format(first, second, third))
    author.select("B holds at level Exact if")
    author.click("Move down")
    assert author.editor.text() == text.format(first, third, second)
    assert author.selected == ["B holds at level Exact if this holds"]
    assert not author.find("Move down").isEnabled()
    author.drag("B holds at level Exact if", "A holds at level Exact if", "AboveItem")
    assert author.editor.text() == text.format(second, first, third)
    author.select("The records match at level Close")
    assert not author.find("Move up").isEnabled(), "Match rules go by level"
    author.open("Match.L0={A} A.L0={B} B.L0={Date[NoMatch]} // last")
    author.select("B holds at level Exact if")
    author.press(Key.Key_Up, Modifier.AltModifier)
    assert author.editor.text() == "Match.L0={A} B.L0={Date[NoMatch]} // last\n A.L0={B}"


ASKING_FOR_A_TEST = ("Test…", "Match level…", "Never together…")


def select_at_random(author, rng):
    """Make a random row current. Then either expand it, or select a second row too."""
    items = list(author.tree.all_items())
    item = rng.choice(items)
    author.tree.setCurrentItem(item)
    if rng.random() < 0.2:
        rng.choice(items).setSelected(True)
    else:
        item.setExpanded(True)


def edit_at_random(author, rng):
    """Choose a random option in the form, or trigger a random action that stays in the tree."""
    visual = author.editor.visual
    drop_downs = [box for box in visual.findChildren(DropDown) if box.isVisible()]
    if drop_downs and rng.random() < 0.4:
        drop_down = rng.choice(drop_downs)
        index = rng.randrange(drop_down.count())
        drop_down.setCurrentIndex(index)
        drop_down.activated.emit(index)
        return

    actions = []
    for action in author.tree.actions() + visual.actions():
        leaves_the_tree = action.text().endswith("…") or action.text() == "Show in the text"
        if action.isEnabled() and not leaves_the_tree:
            actions.append(action)
    asking = [action for action in visual.actions() if action.text() in ASKING_FOR_A_TEST]
    rng.choice(actions + [action for action in asking if action.isEnabled()]).trigger()

    # This answers the dialog, if the action asks what a new test compares.
    for dialog in visual.findChildren(EditDialog):
        if dialog.isVisible():
            field = dialog.findChild(QComboBox)
            field.setCurrentIndex(rng.randrange(field.count()))
            dialog.submit()
            dialog.reject()


def assert_tree_shows(tree, text):
    """Assert that every row of the tree is up to date with the text."""
    for item in tree.all_items():
        if item.row is None:
            continue
        assert item.row.file.tree.text == text
        assert item.text(SENTENCE) == item.row.sentence
        if item.is_populated:
            assert [child.row for child in child_items(item)] == item.row.child_rows()


@pytest.mark.parametrize("broken", [False, True])
def test_random_visual_edits_keep_the_comments_and_the_tree_true_to_the_text(author, broken):
    rng = random.Random(broken)
    start = RULES + "@never={!!#[*].(Phone[NoMatch] & Date[NoMatch])}\n"
    if broken:
        start += "Odd.L0={Surnme[ExactMatch] & Lost.L1}\nWorse.L9={A &\n@never={(}\nwhat\n"
    author.editor.set_groups(PHONES)

    for step in range(200):
        if step % 40 == 0:
            author.open(start)
        select_at_random(author, rng)
        edit_at_random(author, rng)

        text = author.editor.text()
        # In a part that is switched off, the end of a comment is escaped.
        for comment in ("// About 🙂 people.", "/* near *", "// loose"):
            assert comment in text
        if not broken:
            assert not author.editor.rules.errors, text
        assert_tree_shows(author.tree, text)


def test_patterns_tolerances_and_constants_are_set_in_the_form(author):
    author.open("Match.L0={Surname[ExactMatch] & Date[ExactMatch]}")
    author.select("Surnames are the same")
    author.choose("Filters", "Replace by a pattern")
    author.enter("Pattern", "^(A)C")
    author.enter("Replacement", r"\1")
    author.choose("Filters", "No leading zeros")
    author.choose("Comparator", "Numbers within a tolerance")
    author.enter("Within", "0.25")
    author.select("Dates are the same")
    author.choose("Comparator", "A given value in either")
    author.enter("Value", "1900; 1901")
    wanted = r"""Match.L0={Surname.Replace["^(A)C","\\1"].NoLeadingZeros.NumberCompare[0.25]
        & Date.EitherIs["1900","1901"]}"""
    assert parse_tree(author.editor.text()).statements == parse_tree(wanted).statements
