"""The text editor for rules is used through its widgets."""

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from gui.editor_driver import CONTROL, LEFT_BUTTON, RULES, Key, Modifier, open_editor
from samewise.gui.rules.editor.rules import TEXT
from samewise.rules.language.parsing import parse_tree


@pytest.fixture
def author(qtbot):
    with open_editor(qtbot) as driver:
        yield driver


def test_problems_and_help_are_placed_past_wide_characters(author, qtbot):
    author.open(RULES, TEXT)
    author.put_cursor("code[")
    with qtbot.waitSignal(author.editor.rules.analysed):
        QTest.keyClicks(author.code, "x")
    underlined = [selection.cursor.selectedText() for selection in author.code.extraSelections()]
    assert "Postxcode" in underlined
    author.click_cell(author.editor.diagnostic_list.list, 0)
    assert author.code.textCursor().selectedText() == "Postxcode"
    assert "is not an element" in author.code.tooltip_at(author.code.position() - 1)
    author.open('Match.L0={Surname.DelimitedField["<b>",0].[ExactMatch]}', TEXT)
    tip = author.code.tooltip_at(12)
    assert "The family name" in tip
    assert "&lt;b&gt;" in tip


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
    text_editor = author.editor.text_editor
    author.put_cursor("ame.Close")
    start = author.code.position()
    QTest.mouseClick(
        author.code.viewport(), LEFT_BUTTON, CONTROL, author.code.cursorRect().center()
    )
    assert text_editor.current_view.file_name == "common/names.rules"
    assert text_editor.current_view.isReadOnly()
    assert text_editor.current_view.textCursor().block().text().startswith("Name.Close=")
    author.put_cursor("Swapped.Close |")
    author.press(Key.Key_F12)
    assert text_editor.current_view.textCursor().block().text().startswith("Swapped.Close=")
    author.click("Back")
    author.press(Key.Key_Left, Modifier.AltModifier)
    assert text_editor.current_view is author.code
    assert author.code.position() == start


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
