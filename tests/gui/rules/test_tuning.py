import random
from string import ascii_lowercase

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabWidget

from gui.driving import cells
from samewise.core.tags import Tag, TaggedColumn
from samewise.gui.rules.editor.buffer import rewrite
from samewise.gui.rules.editor.items import COUNT
from samewise.gui.state.session import Input
from samewise.io.files import read_file
from samewise.library.targets import Target
from samewise.rules.language.syntax import Address

PEOPLE = 60
TAGS = {"Id": Tag.UNIQUE_ID, "Name": Tag.NAME, "Account": Tag.GENERIC_STRING}


def open_members(app, path):
    """Open two records of each person, which share an account that no preset looks at."""
    rng = random.Random(0)
    lines = ["Id,Name,Account,Who"]
    for person in range(PEOPLE):
        surname, account = ("".join(rng.choices(ascii_lowercase, k=8)).title() for _ in range(2))
        lines.append(f"a{person},Imogen {surname},{account},{person}")
        lines.append(f"b{person},I {surname},{account},{person}")
    path.write_text("\n".join(lines))
    tags = [TaggedColumn(column, tag) for column, tag in TAGS.items()]
    app.session.set_inputs([Input(read_file(path).tagged(tags), path)])
    app.session.choose("Individual")
    return app.go("rules")


def show_tab(app, panel):
    tabs = panel.parent().parent()
    assert isinstance(tabs, QTabWidget)
    tabs.setCurrentWidget(panel)
    app.wait_until_idle()


@pytest.fixture
def page(app, tmp_path):
    page = open_members(app, tmp_path / "members.csv")
    show_tab(app, page.tuning.errors)
    app.choose("Measure accuracy against", "The column Who")
    return page


def apply_top_suggestion(app):
    app.click("Suggest edits")
    app.click("Apply suggestion 1")


def test_a_cause_opens_its_pairs_and_marks_are_kept(app, page, new_window, tmp_path):
    causes = page.tuning.errors.causes
    assert causes.item(0).text() == "60 pairs missed"
    causes.itemClicked.emit(causes.item(1))
    assert "Pair 1 of 60. The labels say that they are the same." in app.text()
    app.dialog.activateWindow()
    app.wait_until_idle()
    QTest.keyClick(app.dialog.view, Qt.Key.Key_D)
    assert "Pair 2 of 60." in app.text()
    app.click("Close")
    assert causes.item(0).text() == "59 pairs missed"

    other = new_window()
    other_page = open_members(other, tmp_path / "members.csv")
    show_tab(other, other_page.tuning.errors)
    assert "From 1 labelled pair." in other.text()


def test_a_reason_leads_to_its_rule(app, page):
    causes = page.tuning.errors.causes
    cause = page.tuning.errors.report.missed[0].cause
    causes.itemClicked.emit(causes.item(1))
    app.click(f"Show the rule {cause.rule}")
    assert page.editors.rules.visual.tree.current_row.address.path[0] == cause.address.path[0]


def test_one_click_edits_a_copy_of_a_preset_and_there_is_a_way_back(app, page):
    apply_top_suggestion(app)
    assert not page.model.read_only
    assert page.tuning.errors.report.accuracy.f1 == "100.0%"

    app.click("Versions…")
    table = app.dialog.table
    assert [(row[0], row[5]) for row in cells(table)] == [("2", "100.0%"), ("1", "0.0%")]
    assert "F1 goes from 0.0% to 100.0%" in app.text()
    assert "\n+" in app.dialog.diff.toPlainText()
    assert app.find("Pairs gained: 60")
    app.click_cell(table, 1)
    app.click("Go back to this version")
    assert page.model.document == page.model.saved
    assert page.tuning.errors.report.accuracy.missed == PEOPLE


def test_labels_from_a_file_and_a_file_that_is_no_use(app, page, tmp_path):
    path = tmp_path / "pairs.csv"
    for text, expected in (("a1,b1\na2,b2", "From 2 labelled pairs"), ("x,y", "No row of pairs")):
        path.write_text(f"left_id,right_id\n{text}\n")
        app.will_pick(path)
        app.choose("Measure accuracy against", "A file of clusters or pairs…")
        assert expected in app.text()


def test_blank_rules_a_part_switched_off_and_a_count_opened(app, page):
    app.menu("New Blank Rules…")
    app.click("Create")
    assert "No rules yet" in app.text()
    editor = page.editors.rules
    rewrite(editor.rules.buffer, "Match.Close={Surname[ExactMatch] & Forenames[ExactMatch]}")
    page.editors.keys.set_text(
        '[{"description": "Surname", "elementSpecifications": [{"elementType": "SURNAME"}]}]'
    )
    editor.rules.check()
    editor.show_node(Address("", (0, 0, 1)))
    page.model.parse_now()
    app.wait_until_idle()
    editor.visual.tree.itemClicked.emit(editor.visual.tree.currentItem(), COUNT)
    app.wait_until_idle()
    assert "Pair 1 of 60." in app.dismiss()

    editor.visual._switch_off.trigger()
    page.model.parse_now()
    app.wait_until_idle()
    assert page.tuning.errors.report.accuracy.f1 == "100.0%"
    app.menu("Forenames[ExactMatch]")
    assert "off:" not in editor.text()


def test_the_page_does_not_open_on_a_draft_made_for_another_file(app, page, new_window, tmp_path):
    apply_top_suggestion(app)
    app.window.close()
    assert open_members(new_window(), tmp_path / "members.csv").model.unsaved
    assert open_members(new_window(), tmp_path / "others.csv").model.read_only


def test_the_threshold_dialog_measures_each_threshold(app, page):
    app.session.choose(Target.PEOPLE)
    app.session.run()
    app.wait_until_idle()
    app.go("clusters")
    app.click("Stricter or looser…")
    assert "from 120 labelled records" in app.dialog.accuracy.figures.text()
