import csv

from PySide6.QtCore import Qt

from gui.driving import cells
from gui.reviewing import clusters, decisions, opened

PEOPLE = """\
ID,Name,Address,Town,Postcode
a1,Rhea Voss,3 Quay Lane,Hull,HU1 1AA
a2,Rhea Voss,Quay Lane,Hull,
b1,Tom Ash,1 Mill Lane,Bath,BA1 1AA
b2,Tom Ash,Mill Lane,Bath,
c1,Owen Platt,9 Kiln Road,Leeds,LS1 4AB
c2,Owen Platt,Kiln Road,Leeds,
d1,Dora Pell,2 Kings Road,York,YO1 7HH
d2,D Pell,2 Kings Road,York,YO1 7HH
e1,Colin Marsh,8 High Street,Truro,TR1 2LL
e2,C Marsh,8 High Street,Truro,TR1 2LL
"""
CONTROL = Qt.KeyboardModifier.ControlModifier


def reviewing(app, folder):
    page = opened(app, folder, PEOPLE).go("review")
    app.click("Start reviewing")
    app.click("Save")
    return page


def exported_cluster_count(app, folder):
    app.go("export")
    app.will_pick(folder / "out.csv")
    app.click("Export…")
    with (folder / "out.csv").open(encoding="utf-8-sig") as file:
        return len({row["cluster_id"] for row in csv.DictReader(file)})


def test_a_group_is_rejected_in_one_step_that_can_be_undone(app, tmp_path):
    page = reviewing(app, tmp_path)
    assert "3 pairs agree wherever both have a value, and this is one of them." in app.text()
    app.click("See them all")
    assert len(cells(page.groups.pairs)) == 3

    app.click("Different")
    assert len(decisions(app)) == 3
    app.click("Undo")
    assert decisions(app) == []

    app.click("See them all")
    app.click("Different")
    assert exported_cluster_count(app, tmp_path) == 8


def test_an_exception_is_answered_apart_from_its_group(app, tmp_path):
    page = reviewing(app, tmp_path)
    app.click("In groups")
    app.click_cell(page.groups.pairs, 1)
    app.click("Different")
    app.click("Same")
    assert decisions(app) == [
        "a1 and a2 are the same",
        "b1 and b2 are different",
        "c1 and c2 are the same",
    ]


def test_a_surer_level_can_be_queued(app, tmp_path):
    page = reviewing(app, tmp_path)
    app.choose("Reason", "Probable match (queue them)")
    app.click("In groups")
    assert cells(page.groups.groups)[0][0] == "2 pairs differ only by an initial"


def test_selected_clusters_are_rejected_together(app, tmp_path):
    page = opened(app, tmp_path, PEOPLE).go("clusters")
    app.click_cell(page.list, 1)
    app.click_cell(page.list, 3, modifier=CONTROL)
    assert "5 clusters · 2 selected" in app.text()
    app.click("Reject")
    app.click("Save")
    assert decisions(app) == ["b1 and b2 are different", "d1 and d2 are different"]

    app.menu("Undo: decided different")
    assert len(clusters(app)) == 5
    app.menu("Redo: decided different")
    assert exported_cluster_count(app, tmp_path) == 7


def test_a_checked_cluster_is_filtered_and_not_asked_about(app, tmp_path):
    reviewing(app, tmp_path)
    page = app.go("clusters")
    app.click_cell(page.list, 0)
    app.click("Checked")
    assert cells(page.list)[0][1] == "✓ Rhea Voss"

    app.choose("Mark", "Not checked")
    assert len(cells(page.list)) == 4
    page.list.selectAll()
    app.click("Accept")
    assert len(decisions(app)) == 4
    app.go("review")
    assert "Nothing is left to review" in app.text()


def test_answers_teach_the_model_and_undo_takes_that_back(matched_app):
    app = matched_app
    app.go("review")
    app.click("Start reviewing")
    app.click("Save")
    app.choose("Reason", "Close match (queue them)")
    untaught = app.session.matched.settings
    for _ in range(10):
        app.click("Different")

    app.click("Learn from my answers")
    assert "Learning from 10 decisions settled" in app.text()
    assert app.session.matched.settings != untaught
    app.click("Undo")
    assert app.session.matched.settings == untaught
    assert len(decisions(app)) == 10
