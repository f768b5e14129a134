"""The two rule editors, used through their widgets."""

import random
import re

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, Qt
from PySide6.QtGui import QGuiApplication, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QComboBox, QSlider, QStyle, QToolButton

from gui.driving import Driver
from making import grouping, prepared, rule_settings
from samewise.gui.editor_fields import Pick
from samewise.gui.editor_items import COUNT, OUTCOME, SENTENCE
from samewise.gui.editor_rules import BOTH, TEXT, VISUAL, RulesEditor
from samewise.gui.tasks import Tasks
from samewise.gui.theme import apply_theme
from samewise.matching.engine import match
from samewise.progress import Progress
from samewise.rules.parsing import parse_tree
from samewise.rules.problems import Span
from samewise.rules.ruleset import parse_rules
from samewise.rules.syntax import Address
from samewise.shipped import RULESETS
from samewise.standardise.vocabulary import Element

Key, Modifier, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton
CONTROL = Modifier.ControlModifier
PRESETS = sorted(RULESETS.glob("*.rules"))
PHONES = {Element.SURNAME: ("",), Element.PHONE: ("Home", "Work")}
RULES = """// About 🙂 people.
Match.Exact={Name.Close & Postcode[ExactMatch] /* near */ & !Gender[NoMatch]}

Name.Close  =  {Surname.Levenshtein[80%] | Email[ExactMatch]}  // loose
"""
POSTCODES, GENDERS, EMAILS = "Postcodes are the same", "Not: Genders differ", "Emails are the same"
SURNAMES = "Surnames are at least 80% alike in spelling"


class Author(Driver):
    def __init__(self, editor):
        self.window = self.editor = editor
        self.tree, self.code = editor.visual.tree, editor.source.own

    def settle(self):
        self.editor.rules.catch_up()
        QCoreApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def open(self, text, tab=VISUAL, folder=None, read_only=False):
        self.editor.set_document(text, folder, read_only)
        self.editor.tabs.setCurrentIndex(tab)
        self.settle()

    def item(self, start):
        return next(item for item in self.tree.all_items() if item.text(SENTENCE).startswith(start))

    def point(self, start):
        self.tree.scrollToItem(item := self.item(start))
        return self.tree.visualItemRect(item).center()

    def select(self, *starts):
        for place, start in enumerate(starts):
            QTest.mouseClick(self.tree.viewport(), LEFT, CONTROL if place else Modifier.NoModifier, self.point(start))
            self.settle()

    def drag(self, start, onto, side="OnItem"):
        """From the drop on: Qt starts no drag without a real pointer."""
        self.select(start)
        self.tree.drop_selected(self.item(onto), self.tree.DropIndicatorPosition[side])
        self.settle()

    def add(self, caption):
        (action,) = (each for each in self.find("Add", QToolButton).menu().actions() if each.text() == caption)
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def press(self, key, modifier=Modifier.NoModifier, widget=None):
        widget = widget or (self.editor.source.shown if self.editor.source.isVisible() else self.tree)
        self.editor.activateWindow()
        widget.setFocus()
        self.settle()
        QTest.keyClick(widget, key, modifier)
        self.settle()

    def enter(self, name, text):
        field = self.find(name)
        self.type(name, text)
        QTest.keyClick(field, Key.Key_Return)
        self.settle()

    def options(self, name):
        box = self.find(name, QComboBox)
        return [box.itemText(place) for place in range(box.count())]

    def put_cursor(self, before, view=None):
        view = view or self.code
        place = view.text().index(before)
        view.select(Span(place, place))

    @property
    def selected(self):
        return [item.text(SENTENCE) for item in self.tree.selectedItems()]

    @property
    def problems(self):
        shown = self.editor.problems.list
        return [shown.item(place).text() for place in range(shown.count())]


@pytest.fixture
def author(qtbot):
    apply_theme("light")
    qtbot.addWidget(editor := RulesEditor(tasks := Tasks()))
    editor.resize(650, 560)
    editor.show()
    editor.activateWindow()
    yield Author(editor)
    tasks.shut_down()


def test_rules_built_by_the_visual_editor_alone_cluster_as_the_same_rules_typed(author):
    rows = ["1|Wrenn|AB-1|P||", "2|Wrenn|AB-2||P|", "3|Wrenn|AB-3||P|X", "4|Wrenn|AB-4|P||Y", "5|Wrenn|CD-1|P||"]
    tags = "UNIQUE_ID SURNAME GENERIC_STRING:Account GENERIC_STRING:Home GENERIC_STRING:Work GENERIC_STRING:Tax"
    data = prepared(tags, [*rows, "6|Wrenn|AB-9|Q||"])
    author.editor.set_groups(data.elements.supplied)
    author.click("Add a match level")
    author.add("Test")
    author.choose("Element", "Text value")
    author.choose("Groups", "Account")
    author.choose("Filters", "Part of the text")
    author.enter("Length", "2")
    author.add("Test")
    author.choose("Element", "Text value")
    author.choose("Groups", "Home")
    author.choose("Groups", "Work")
    author.add("Never together")
    author.select("Surnames differ")
    author.choose("Element", "Text value")
    author.choose("Groups", "Tax")
    typed = """Match.L0={Surname[ExactMatch] & #[Account].Generic_String.SubString[0,2].[ExactMatch]
                         & #[Home,Work].Generic_String[ExactMatch]}
               @never={#[Tax].Generic_String[NoMatch]}"""
    built, wanted = (
        grouping(match(data, rule_settings(text), Progress()).clusters.ids) for text in (author.editor.text(), typed)
    )
    assert built == wanted
    assert built[0] == built[1] and built[2] != built[3] and built[4:] == [4, 5]


def test_the_rest_of_the_language_can_be_built_from_nothing(author):
    author.add("Level alias…")
    author.type("Name", "Sure")
    author.click("Add alias")
    author.add("Default country")
    author.choose("Country", "Australia")
    author.add("Included file…")
    assert "common/individual.rules" not in author.options("File"), "it needs a theme that is not there"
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
    author.add("Match level")
    author.add("Use of a theme")
    author.choose("At level", "That of this rule")
    author.choose("Groups", "Every group")
    author.click("Any of")
    author.click("Not")
    wanted = """define Sure as L0
        @default.country=AUS
        @include "common/aus.rules"
        #[Next of kin].Forenames.Sure={RootName.DelimitedField["-",1].Levenshtein[2,OnePopulated]}
        Match.Exact={Surname[ExactMatch] & (#[*].Forenames | !Surname[ExactMatch])}"""
    assert parse_tree(author.editor.text()).statements == parse_tree(wanted).statements
    assert not author.problems


@pytest.mark.parametrize("flat", [False, True])
def test_every_preset_comes_back_byte_for_byte(author, flat):
    for path in PRESETS:
        text = path.read_bytes().decode()
        text = parse_rules(text).flat_text if flat else text
        author.open(text, folder=RULESETS)
        for item in list(author.tree.all_items())[:6]:
            author.tree.setCurrentItem(item)
            item.setExpanded(True)
        assert author.editor.text() == text
        assert not author.problems
        assert not author.editor.rules.buffer.isUndoAvailable()


def test_looking_at_every_row_changes_nothing(author):
    text = parse_rules((RULESETS / "GBR_Individual_Default.rules").read_text("utf-8")).flat_text
    author.open(text)
    for path, _ in list(parse_tree(text).walk())[::3]:
        author.tree.select(Address("", path))
        assert path in (author.tree.row.path, author.tree.row.subject_path)
    assert author.editor.text() == text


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
    author.select("Not: Emails")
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


def test_a_drag_of_a_slider_is_one_step_of_undo(author):
    author.open(RULES)
    author.select(SURNAMES)
    slider = author.find("At least slider", QSlider)
    handle = QPoint(7 + QStyle.sliderPositionFromValue(0, 100, 80, slider.width() - 14), slider.height() // 2)
    QTest.mousePress(slider, LEFT, pos=handle)
    for step in range(1, 6):
        QTest.mouseMove(slider, handle - QPoint(10 * step, 0))
    QTest.mouseRelease(slider, LEFT, pos=handle - QPoint(50, 0))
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
    assert "{Name.Close & (Postcode[ExactMatch] /* near */ | !Gender[NoMatch])}" in author.editor.text()
    author.press(Key.Key_Up, Modifier.AltModifier)
    assert "{(Postcode[ExactMatch] /* near */ | !Gender[NoMatch]) & Name.Close}" in author.editor.text()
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
    author.settle()
    assert author.tree.selectedItems() == [item]
    author.add("Test")
    assert author.tree.currentItem().parent() is item.parent(), "the work goes on where the rule was opened"
    author.press(Key.Key_Left)
    author.select("Name holds at level Close")
    author.press(Key.Key_F12)
    assert author.tree.currentItem().parent().text(SENTENCE) == "Themes"


def test_counts_and_outcomes_are_shown_in_words_until_the_next_edit(author):
    author.open(RULES)
    author.editor.show_counts({Address("", (0, 0, 1)): 12345})
    author.editor.show_outcomes({Address("", (0, 0, 1)): True, Address("", (0, 0, 2)): False})
    assert [author.item(POSTCODES).text(column) for column in (OUTCOME, COUNT)] == ["Yes", "−12,345"]
    assert author.item(GENDERS).text(OUTCOME) == "No"
    author.select(POSTCODES)
    author.click("Move up")
    assert {item.text(column) for item in author.tree.all_items() for column in (OUTCOME, COUNT)} == {""}


def test_a_preset_asks_to_be_copied_and_stays_as_it_is(author, qtbot):
    author.open(RULES, read_only=True)
    author.select(POSTCODES)
    for attempt in (
        lambda: author.choose("Element", "Email"),
        lambda: author.click("Remove"),
        lambda: author.add("Theme…"),
        lambda: author.editor.tabs.setCurrentIndex(TEXT) or author.press("x"),
        lambda: author.click("Format"),
    ):
        with qtbot.waitSignal(author.editor.copy_requested):
            attempt()
        assert author.editor.text() == RULES


def test_included_rules_are_read_only_until_they_are_copied_in(author):
    text = (RULESETS / "GBR_Individual_Default.rules").read_text("utf-8")
    author.open(text)
    author.select("Name holds at level Exact")
    author.click("Remove")
    assert "included file common/individual.rules" in author.text()
    assert author.editor.text() == text
    author.click("Make editable")
    author.click("Remove")
    assert "Match.Exact={Name.Exact" not in author.editor.text()
    assert "#[*].Address.Exact | #[*].EqualNumberedDoor.Exact" in author.editor.text()


def test_signals_follow_the_text_and_the_groups(author, qtbot):
    with qtbot.assertNotEmitted(author.editor.edited), qtbot.waitSignal(author.editor.checked) as checked:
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


def test_problems_and_help_are_placed_past_wide_characters(author, qtbot):
    author.open(RULES, TEXT)
    author.put_cursor("code[")
    with qtbot.waitSignal(author.editor.rules.analysed):
        QTest.keyClicks(author.code, "x")
    assert "Postxcode" in [each.cursor.selectedText() for each in author.code.extraSelections()]
    author.click_cell(author.editor.problems.list, 0)
    assert author.code.textCursor().selectedText() == "Postxcode"
    assert "is not an element" in author.code.tip_at(author.code.position() - 1)
    author.open('Match.L0={Surname.DelimitedField["<b>",0].[ExactMatch]}', TEXT)
    tip = author.code.tip_at(12)
    assert "The family name" in tip and "&lt;b&gt;" in tip


def test_completion_finishes_a_name(author):
    author.open("// 🙂\n", TEXT)
    author.code.moveCursor(QTextCursor.MoveOperation.End)
    for typed in ("Ma", ".Cl", "={Postc", "[Ex"):
        QTest.keyClicks(author.code, typed)
        QTest.keyClick(author.code.completions.popup(), Key.Key_Return)
    QTest.keyClicks(author.code, "]}")
    assert author.editor.text() == "// 🙂\nMatch.Close={Postcode[ExactMatch]}"


def test_a_definition_is_followed_through_included_files_and_back(author):
    author.open('@include "common/names.rules"\nMatch.L1={Name.Close}', TEXT)
    source = author.editor.source
    author.put_cursor("ame.Close")
    start = author.code.position()
    QTest.mouseClick(author.code.viewport(), LEFT, CONTROL, author.code.cursorRect().center())
    assert source.shown.file == "common/names.rules" and source.shown.isReadOnly()
    assert source.shown.textCursor().block().text().startswith("Name.Close=")
    author.put_cursor("Swapped.Close)", source.shown)
    author.press(Key.Key_F12)
    assert source.shown.textCursor().block().text().startswith("Swapped.Close=")
    author.click("Back")
    author.press(Key.Key_Left, Modifier.AltModifier)
    assert source.shown is author.code and author.code.position() == start


def test_rename_comment_format_and_replace(author):
    author.open(RULES, TEXT)
    author.put_cursor("Name.Close &")
    author.press(Key.Key_F2)
    author.enter("New name", "Surname")
    assert "is taken" in author.text()
    author.enter("New name", "Person")
    renamed = RULES.replace("Name.Close", "Person.Close")
    assert author.editor.text() == renamed
    author.code.selectAll()
    author.press(Key.Key_Slash, CONTROL)
    assert not parse_tree(author.editor.text()).statements
    author.press(Key.Key_Slash, CONTROL)
    assert author.editor.text() == renamed
    author.click("Format")
    assert "Person.Close = {Surname" in author.editor.text()
    author.click("Find")
    author.type("Find what", "person.")
    assert "1 of 2" in author.text()
    author.type("Replace with", r"P\1.")
    author.click("Replace")
    author.click("Replace all")
    assert author.editor.text().count(r"P\1.Close") == 2


def test_a_wide_editor_shows_both_side_by_side(author):
    author.editor.resize(1400, 560)
    author.open(RULES, BOTH)
    assert author.tree.isVisible() and author.code.isVisible()
    author.editor.resize(650, 560)
    author.settle()
    assert not author.editor.tabs.isTabVisible(BOTH) and not author.code.isVisible()


def test_half_typed_and_mangled_text_is_kept_and_shown(author):
    rng = random.Random(5)
    text = "".join((RULESETS / "common" / name).read_text("utf-8") for name in ("gbr.rules", "household.rules"))
    text = text.replace("@include", "// @include")
    author.open("", BOTH)

    def look(wanted):
        author.editor.rules.catch_up()
        if items := list(author.tree.all_items()):
            author.tree.setCurrentItem(item := rng.choice(items))
            item.setExpanded(True)
        author.code.tip_at(rng.randint(0, len(wanted)))
        assert author.editor.text() == wanted

    # A comment is typed at a stroke, less its two ends.
    typed = ""
    for piece in re.findall(r"(?<=/\* )[^*]+|(?<=// ).+|[\s\S]", text):
        author.code.insertPlainText(piece)
        look(typed := typed + piece)
    assert typed == text
    for _ in range(100):
        start = rng.randint(0, len(text))
        end, new = start + rng.choice([0, 1, 1, 9]), rng.choice(["", "/*", "🙂", *'(){}[]!&|#.,"@=\n'])
        author.code.select(Span(start, end))
        author.code.insertPlainText(new)
        author.code.offer_completions()
        look(text := text[:start] + new + text[end:])


@pytest.mark.parametrize("broken", [False, True])
def test_random_visual_edits_keep_the_comments_and_the_tree_true_to_the_text(author, broken):
    rng = random.Random(broken)
    start = RULES + "@never={!!#[*].(Phone[NoMatch] & Date[NoMatch])}\n"
    start += "Odd.L0={Surnme[ExactMatch] & Lost.L1}\nWorse.L9={A &\n@never={(}\nwhat\n" * broken
    author.editor.set_groups(PHONES)
    author.open(start)
    visual = author.editor.visual
    actions = author.tree.actions() + [each for each in visual.actions() if not each.text().endswith("…")]
    actions = [action for action in actions if action.text() != "Show in the text"]
    for step in range(200):
        if step % 40 == 0:
            author.open(start)
        items = list(author.tree.all_items())
        author.tree.setCurrentItem(item := rng.choice(items))
        rng.choice(items).setSelected(True) if rng.random() < 0.2 else item.setExpanded(True)
        lists = [box for box in visual.findChildren(Pick) if box.isVisible()]
        if lists and rng.random() < 0.4:
            box = rng.choice(lists)
            box.setCurrentIndex(place := rng.randrange(box.count()))
            box.activated.emit(place)
        else:
            rng.choice([action for action in actions if action.isEnabled()]).trigger()
        text = author.editor.text()
        assert all(comment in text for comment in ("// About 🙂 people.", "/* near */", "// loose"))
        assert broken or not author.editor.rules.errors, text
        for item in author.tree.all_items():
            if item.row:
                assert item.row.file.tree.text == text
                assert item.text(SENTENCE) == item.row.sentence
                assert not item.filled or [each.row for each in item.items()] == item.row.below()


def test_a_row_is_dropped_into_a_group_or_between_rows(author):
    author.open(RULES)
    author.drag(GENDERS, "Name holds at level Close if")
    assert "| Email[ExactMatch] | !Gender[NoMatch]}" in author.editor.text()
    assert author.selected == [GENDERS]
    author.drag(POSTCODES, EMAILS, "AboveItem")
    assert "[80%] | Postcode[ExactMatch] | Email" in author.editor.text()


def test_whole_statements_are_reordered_with_their_comments(author):
    first, second, third = "// One\nA.L0={Date[NoMatch]}", "B.L0={A} // two", "/* Three */\nC.L0={B}"
    text = "/* About */\nMatch.L0={{C}}\n{}\n\n{}\nMatch.L1={{A}}\n{}\n"
    author.open(text.format(first, second, third))
    author.select("B holds at level Exact if")
    author.click("Move down")
    assert author.editor.text() == text.format(first, third, second)
    assert author.selected == ["B holds at level Exact if this holds"] and not author.find("Move down").isEnabled()
    author.drag("B holds at level Exact if", "A holds at level Exact if", "AboveItem")
    assert author.editor.text() == text.format(second, first, third)
    author.select("The records match at level Close")
    assert not author.find("Move up").isEnabled(), "Match rules go by level"
    author.open("Match.L0={A} A.L0={B} B.L0={Date[NoMatch]} // last")
    author.select("B holds at level Exact if")
    author.press(Key.Key_Up, Modifier.AltModifier)
    assert author.editor.text() == "Match.L0={A} B.L0={Date[NoMatch]} // last\n A.L0={B}"
