import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.driving import cells
from samewise.approaches.automated.settings import Automated
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.why.evidence import EvidenceChart
from samewise.reports.summary import Summary
from samewise.store.store import Store
from scenario_samples import custom, entity

NAMES = custom(
    {"key": {"field": "Postcode"}, "match": {"field": "Full_Name", "algorithm": "Levenshtein"}}
)


def find_with(app, settings):
    app.drop(SAMPLE)
    app.session.choose(settings)
    app.menu("Find Duplicates")
    return app.session.matched


def test_the_defaults_threshold_is_kept_for_the_next_run(matched_app):
    app = matched_app
    app.click("Stricter or looser…")
    app.dialog.slider.setValue(98)
    app.wait_until_idle()
    app.click("Apply")
    app.go("data")
    assert app.find("People").isChecked()
    app.click("Find duplicates")
    assert app.session.matched.judge.threshold == 98


def test_rules_offer_levels_in_place_of_scores(matched_app):
    matched_app.session.choose("Contact")
    matched_app.menu("Find Duplicates")
    matched_app.click("Stricter or looser…")
    assert matched_app.dialog.windowTitle() == "Stricter or looser"


@pytest.mark.parametrize(
    "settings",
    [NAMES, entity("person address"), Automated("person")],
    ids=lambda settings: settings.name,
)
def test_the_effect_that_is_shown_is_applied_and_a_new_run_gives_it_too(app, settings):
    before = find_with(app, settings)
    app.click("Stricter or looser…")
    assert app.find("Duplicates").text() == str(Summary.of(before).duplicates)
    slider = app.find("Threshold slider")
    QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=QPoint(round(slider.x_of(99)), 50))
    QTest.keyClick(slider, Qt.Key.Key_Right)
    app.wait_until_idle()
    shown = int(app.find("Duplicates").text())
    assert f"{Summary.of(before).duplicates - shown} fewer" in app.text()
    assert app.session.matched is before
    app.click("Apply")
    applied = app.session.matched
    assert (Summary.of(applied).duplicates, applied.judge.threshold, app.session.stale) == (
        shown,
        100,
        False,
    )
    app.menu("Find Duplicates")
    assert app.session.matched.clusters.ids.tolist() == applied.clusters.ids.tolist()


def test_examples_lie_on_both_sides_until_pairs_are_gained_and_cancel_changes_nothing(app):
    before = find_with(app, NAMES)
    app.click("Stricter or looser…")
    examples = app.dialog.examples
    assert {outcome for _, outcome in cells(examples)} == {"Matched", "Kept apart"}
    app.type("Master threshold", "75")
    assert {(float(score) >= 75, outcome) for score, outcome in cells(examples)} == {(1, "Gained")}
    app.click_cell(examples, len(cells(examples)) - 1)
    assert f"Score {cells(examples)[-1][0]}" in app.text()
    app.click("Cancel")
    assert (app.session.matched, app.session.choice) == (before, NAMES)


def test_a_store_keeps_the_new_threshold_and_its_decisions(app, tmp_path):
    with Store.save(tmp_path / "people.samewise", find_with(app, NAMES)) as store:
        store.decisions.add(1, 2, True)
        app.session.set_store(store)
        app.session.set_matched(store.snapshot())
        app.wait_until_idle()
        app.click("Stricter or looser…")
        app.type("Master threshold", "95")
        shown = int(app.find("Duplicates").text())
        app.click("Apply")
        assert (
            store.rulesets.default_settings.threshold == app.session.matched.judge.threshold == 95
        )
        assert Summary.of(store.snapshot()).duplicates == shown


def test_the_chart_says_which_condition_failed(app, qtbot):
    matched = find_with(app, entity("person:exact address"))
    chart = EvidenceChart()
    qtbot.addWidget(chart)
    chart.show_pair(app.session.preparation.ready, matched.settings, 0, 1)
    assert "Person's name does not agree closely enough" in chart.verdict.text()
    assert chart.bars.accessibleDescription() == "Person's name: No match\nAddress: No match"
    assert not chart.grab().isNull()


@pytest.mark.parametrize("approach", ["Automated", "Entity based", "Custom"])
def test_the_rules_page_runs_each_approach_and_follows_its_threshold(app, approach):
    app.drop(SAMPLE)
    page = app.go("rules")
    app.choose("Approach", approach)
    app.click("Use these settings")
    app.click("Tune…")
    app.type("Master threshold", "96")
    app.click("Apply")
    assert (
        page.editors.currentWidget().settings().threshold
        == app.session.matched.judge.threshold
        == 96
    )
