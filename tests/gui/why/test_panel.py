from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTreeWidgetItemIterator

from gui.driving import cells
from gui.reviewing import clusters, decisions, opened
from samewise.approaches.automated.settings import Automated

SAYCES = """\
ID,Name,Address,Postcode
a1,William Sayce,7 Bryn Road,LL57 2AB
a2,William Sayce,7 Bryn Road,LL57 2AB
a3,W Sayce,7 Bryn Road,LL57 2AB
a4,<b>Ada</b> Voss,50 Fore Street,TR1 2LL
"""


def why_tab(app, tmp_path):
    tabs = opened(app, tmp_path, SAYCES).find("About this cluster")
    tabs.setCurrentIndex([tabs.tabText(index) for index in range(tabs.count())].index("Why"))
    app.wait_until_idle()


def lines(tree):
    return [position.value().text(0) for position in QTreeWidgetItemIterator(tree)]


def test_the_tab_explains_the_weakest_member_and_then_the_two_that_are_picked(app, tmp_path):
    why_tab(app, tmp_path)
    assert "Records 3 and 1" in app.text()
    assert "They match at level Probable." in app.text()
    members = app.find("Members")
    app.click_cell(members, 1, 0)
    app.click_cell(members, 1, 1, Qt.KeyboardModifier.ControlModifier)
    assert "Records 1 and 2" in app.text()
    assert "They match at level Exact." in app.text()


def test_the_tree_is_folded_to_what_decided_and_opens_on_a_click(app, tmp_path):
    why_tab(app, tmp_path)
    tree = app.find("The rules, step by step")
    assert 'For: The names agree at level Probable, "W SAYCE" and "WILLIAM SAYCE"' in lines(tree)
    assert any(line.startswith("Against: First names") for line in lines(tree))
    folded = len(lines(tree))
    height = tree.height()
    first_line = tree.visualItemRect(tree.topLevelItem(0))
    QTest.mouseClick(tree.viewport(), Qt.MouseButton.LeftButton, pos=first_line.center())
    assert len(lines(tree)) > folded
    assert tree.height() > height
    assert not tree.grab().isNull()


def test_a_scored_approach_shows_its_evidence(app, tmp_path):
    why_tab(app, tmp_path)
    app.session.choose(Automated("person"))
    app.menu("Find Duplicates")
    assert "with a score of" in app.text()
    assert "Surname" in app.find("Evidence of each field").accessibleDescription()


def test_any_two_records_can_be_compared_and_decided(app, tmp_path):
    opened(app, tmp_path).menu("Compare Any Two Records…")
    app.type("First record", "p6")
    assert "Find two different records" in app.text()
    app.type("Second record", "truro ada")
    assert [line[0] for line in cells(app.find("Second record: records found"))] == ["p6", "p7"]
    QTest.keyClick(app.find("Second record"), Qt.Key.Key_Down)
    app.wait_until_idle()
    assert "They were compared, and do not match." in app.text()
    assert "change the surname" in app.text()

    app.click("They are the same")
    app.click("Save")
    assert decisions(app) == ["p6 and p7 are the same"]
    assert ["p6", "p7"] in clusters(app)
    assert "A reviewer decided that they are the same." in app.text()
    app.click("They are different")
    app.click("Replace")
    assert "a reviewer decided that p6 and p7 are different" in app.text()
