import re
from threading import Event

import pytest
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QTableView

from gui.driving import cells
from gui.reviewing import clusters, decisions, opened, stored
from samewise.gui.state.store_link import StoreLink, contents_of
from samewise.store.store import Store


@pytest.fixture
def reviewing(app, tmp_path):
    stored(app, tmp_path)
    app.go("review")
    return app


def press(app, keys, wait=True):
    if not app.window.isActiveWindow():
        app.window.activateWindow()
        assert QTest.qWaitForWindowActive(app.window)
    for key in keys:
        QTest.keyClick(QApplication.focusWidget() or app.window, key)
    if wait:
        app.wait_until_idle()


def on_screen(app):
    return cells(app.find("The records in question"))[0]


def test_with_no_result_it_says_what_to_do(app):
    app.go("review")
    assert "Find the duplicates first" in app.text()
    press(app, "sdku")
    assert app.dialog is None


def test_the_accuracy_of_a_file_is_checked_and_reported(matched_app, tmp_path):
    app = matched_app
    app.go("review")
    app.click("Check the accuracy")
    app.click("Save")
    assert "drawn at random" in app.text() and "30 to go" in app.text()
    press(app, "s" * 29 + "k")
    assert "Measured precision: 100%" in app.text() and "88% to 100%" in app.text()

    app.click("Review the doubtful pairs")
    assert "29 decided" in app.text()
    app.click("Check the accuracy")
    app.click("Go to Export")
    app.click("Report…")
    app.choose("Format", "Web page (HTML)")
    app.will_pick(tmp_path / "r.html")
    app.click("Save the report…")
    assert "confirmed 29 of 29 pairs" in (tmp_path / "r.html").read_text("utf-8")


def test_a_question_shows_its_records_reason_and_explanation(reviewing):
    assert on_screen(reviewing) == ["p3", "p1"]
    others = cells(reviewing.find("The records with them"))
    assert others == [["Also matches A", "p2", "Miriam Okell, 7 Bryn Road, Bangor, LL57 2AB"]]
    text = reviewing.text()
    assert "Ambiguous" in text and "p3 could belong elsewhere" in text and "5 to go" in text


def test_clusters_and_review_count_the_same_ambiguous_clusters(reviewing):
    assert reviewing.find("Reason").findText("Ambiguous (1 cluster, 2 pairs)") > 0
    page = reviewing.go("clusters")
    reviewing.choose("Mark", "Ambiguous")
    assert len(page.list.listing) == 1


def test_job_5_review_the_doubtful_matches_and_give_a_manager_a_report(app, tmp_path):
    opened(app, tmp_path)
    app.go("review")
    assert "4 doubtful pairs" in app.text()
    app.click("Start reviewing")
    app.click("Save")
    app.type("Note", "Martin signs as M")
    app.click("Same")
    assert on_screen(app) == ["p4", "p5"] and "They match at level Possible." in app.text()
    press(app, "sd")
    assert on_screen(app) == ["p2", "p3"]
    press(app, "ds")
    assert "Nothing is left to review" in app.text()
    assert clusters(app) == [["p1", "p3"], ["p2"], ["p4", "p5"], ["p6", "p7"], ["p8"], ["p9"]]

    app.click("Go to Export")
    app.click("Report…")
    app.choose("Format", "Web page (HTML)")
    app.will_pick(tmp_path / "report.html")
    app.click("Save the report…")
    report = re.sub(r"<[^>]+>", " ", (tmp_path / "report.html").read_text("utf-8"))
    assert (
        "A reviewer joined records in 3 clusters" in report
        and "for someone to review" not in report
    )
    assert not any(word in report for word in ("Okell", "Voss", "Bryn", "signs as"))


def test_fast_keys_go_one_to_each_pair_and_the_screen_waits_for_the_store(reviewing):
    free = Event()
    reviewing.session.store.listen(lambda change: free.wait(30))
    press(reviewing, "dskud", wait=False)
    QCoreApplication.processEvents()
    assert on_screen(reviewing) == ["p3", "p1"]
    free.set()
    reviewing.wait_until_idle()
    assert decisions(reviewing) == [
        "p1 and p3 are different",
        "p4 and p5 are the same",
        "p8 and p9 are different",
    ]
    assert on_screen(reviewing) == ["p6", "p7"]


def test_a_key_is_for_the_pair_that_was_showing_when_the_store_changes_under_it(reviewing):
    press(reviewing, "")
    reviewing.session.store.decisions.add(2, 3, False)
    press(reviewing, "s")
    assert decisions(reviewing) == ["p1 and p3 are the same", "p2 and p3 are different"]


def test_letters_in_a_note_answer_nothing(reviewing):
    press(reviewing, "nsaid dusk")
    assert not decisions(reviewing)
    press(reviewing, [Qt.Key.Key_Return, "d"])
    assert [decision.note for decision in reviewing.session.store.decisions.all()] == ["said dusk"]
    assert reviewing.find("Note").text() == ""
    press(reviewing, "u")
    assert (reviewing.find("Note").text(), on_screen(reviewing)) == ("said dusk", ["p3", "p1"])


def test_a_contradiction_is_named_stops_later_keys_and_can_be_replaced(reviewing):
    press(reviewing, "")
    store = reviewing.session.store
    store.decisions.add(1, 2, False, note="Twins")
    store.decisions.add(2, 3, True)
    press(reviewing, "sss")
    text = reviewing.text()
    assert (
        "p1 and p2 are different" in text and "Twins" in text and "p2 and p3 are the same" in text
    )
    assert len(decisions(reviewing)) == 2
    reviewing.click("Replace")
    assert decisions(reviewing) == ["p1 and p3 are the same", "p2 and p3 are the same"]


def test_the_place_survives_a_restart(reviewing, new_window, tmp_path):
    reviewing.choose("Reason", "Possible match (2)")
    press(reviewing, "k")
    reviewing.window.close()
    again = new_window()
    again.drop(tmp_path / "people.samewise")
    again.go("review")
    assert on_screen(again) == ["p8", "p9"] and "1 skipped" in again.text()
    again.click("Skip")
    again.click("Show all reasons")
    for _ in range(3):
        again.click("Skip")
    again.click("Ask the skipped ones again")
    assert "5 to go" in again.text()


def test_closing_the_window_in_the_middle_of_an_answer_keeps_it(reviewing, tmp_path):
    press(reviewing, "s", wait=False)
    reviewing.window.close()
    QCoreApplication.processEvents()
    assert not reviewing.session.tasks.running
    with Store.open(tmp_path / "people.samewise") as store:
        assert list(map(str, store.decisions.all())) == ["p1 and p3 are the same"]


def test_a_past_decision_can_be_found_and_withdrawn(reviewing):
    press(reviewing, "ds")
    reviewing.click("Decisions…")
    reviewing.type("Find a decision", "p4")
    assert [line[1:4] for line in cells(reviewing.find("Decisions", QTableView))] == [
        ["p4", "p5", "Same"]
    ]
    reviewing.click("Withdraw")
    reviewing.dismiss()
    assert decisions(reviewing) == ["p1 and p3 are different"] and "3 to go" in reviewing.text()


def test_locking_clears_the_page(app, tmp_path):
    store = Store.save(
        tmp_path / "sealed.samewise",
        opened(app, tmp_path).session.matched,
        passphrase="long enough",
    )
    StoreLink.of(app.session).adopt(store, contents_of(store))
    page = app.go("review")
    assert on_screen(app) == ["p3", "p1"]
    store.lock()
    app.wait_until_idle()
    assert (
        page.controller.state is None
        and not cells(page.view.table)
        and not page.view.why.headline.text()
    )


def test_a_cluster_can_be_split_and_merged_and_a_record_moved(app, tmp_path):
    stored(app, tmp_path)
    app.session.show_cluster(4)
    app.wait_until_idle()
    app.click("Split…")
    app.type("Note", "Two people")
    app.click("Split")
    assert ["p4"] in clusters(app) and app.session.store.decisions.all()[0].note == "Two people"

    app.click("Merge…")
    app.type("Other cluster", "rhea")
    assert "1 record found outside this cluster" in app.text()
    app.click("Merge")
    assert "p4 and p5 are different" in app.text()
    app.click("Replace")
    assert app.dialog is None and ["p4", "p5"] in clusters(app)

    app.session.show_cluster(8, [8])
    app.wait_until_idle()
    app.click("Move…")
    app.type("Other cluster", "p6")
    assert "p9 will join cluster 6 (1 record)" in app.text()
    app.click("Move")
    assert {("p6", "p9"), ("p8",)} <= set(
        map(tuple, clusters(app))
    ) and app.session.selected_cluster == 6
