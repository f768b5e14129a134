import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from making import grouping
from samewise.approaches.registry import settings_from_json
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.rules.approaches.scenario_editor import ScenarioEditor
from scenario_samples import CUSTOM, ENTITY, custom, entity, run, sample_records


@pytest.fixture
def editor_of(app, qtbot):
    def show(kind):
        app.drop(SAMPLE)
        editor = ScenarioEditor(app.session, kind)
        qtbot.addWidget(editor)
        editor.show()
        app.wait_until_idle()
        return editor

    return show


def assert_same_as_the_file(app, editor, saved):
    from_file = settings_from_json(saved)
    assert editor.settings() == from_file
    found = run(editor.settings(), app.session.records).clusters.ids
    assert grouping(found) == grouping(run(from_file, sample_records()).clusters.ids)
    assert len(set(found)) < len(found) - 20


def test_entity_scenarios_are_built_in_the_editor_alone(app, editor_of):
    editor = editor_of("entity")
    app.type("Scenario name", "At home", editor)
    app.choose("Strictness 1", "Possible", editor)
    assert "Also a title in place of a forename" in app.text(editor)
    app.click("Add a scenario", editor)
    app.type("Scenario name", "Reachable", editor.cards[1])
    app.choose("Condition 2", "Column “Town”", editor.cards[1])
    app.click("Add a condition", editor.cards[1])
    app.choose("Condition 3", "Email or phone", editor.cards[1])
    app.click("Remove condition 2", editor.cards[1])
    assert_same_as_the_file(app, editor, ENTITY)


def test_a_custom_scenario_is_built_in_the_editor_alone(app, editor_of):
    editor = editor_of("custom")
    app.type("Scenario name", "Near by", editor)
    app.choose("Key part 1", "Postcode", editor)
    app.type("Key length 1", "4", editor)
    app.choose("Field 1", "Column “Name”", editor)
    app.choose("Algorithm 1", "Jaro-Winkler likeness", editor)
    app.choose("Algorithm 1", "Spelling with swaps", editor)  # This unticks the suggested one.
    app.type("Threshold 1", "70", editor)
    app.type("Weight 1", "3", editor)
    app.click("Add a field", editor)
    app.choose("Field 2", "Column “Address 1”", editor)
    app.choose("Algorithm 2", "Spelling", editor)
    app.choose("Algorithm 2", "Spelling with swaps", editor)
    app.type("Threshold 2", "0", editor)
    app.choose("Blank 2", "Left out", editor)
    assert_same_as_the_file(app, editor, CUSTOM)


@pytest.mark.parametrize(
    "settings",
    [
        entity(
            "contact:possible Honorifics/Spouse @<b>Gone",
            "business",
            threshold=92.5,
            country="USA",
            name="Mine",
        ),
        custom(
            {
                "key": {"column": "Gone", "algorithm": "END_SUBSTRING", "length": 3},
                "maxBlockSize": 5000,
                "match": {
                    "field": "Hash",
                    "algorithm": "NYSIIS",
                    "threshold": 33.25,
                    "weight": 0.125,
                    "blank": "same",
                },
            }
        ),
    ],
)
def test_settings_come_back_as_given_even_if_the_data_cannot_serve_them(
    app, editor_of, qtbot, settings
):
    editor = editor_of(settings.kind)
    with qtbot.assertNotEmitted(editor.edited):
        editor.set_settings(settings)
        app.drop(SAMPLE)
    assert editor.settings() == settings
    assert 'Gone", which no source has' in app.text(editor)


def test_unusable_scenarios_say_why(app, editor_of, qtbot):
    editor = editor_of("custom")
    with qtbot.waitSignal(editor.edited):
        app.type("Weight 1", "0", editor)
    assert editor.settings() is None
    assert "Every weight is 0" in app.text(editor)
    app.type("Weight 1", "2", editor)
    assert editor.settings()
    assert not editor.notice.isVisible()


def test_tab_goes_through_the_rows_in_order(app, editor_of):
    editor = editor_of("entity")
    editor.activateWindow()
    app.click("Add a condition", editor)
    app.find("Scenario name", within=editor).setFocus()
    names = []
    for _ in range(10):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        names.append(
            QApplication.focusWidget().accessibleName() or QApplication.focusWidget().text()
        )
    rows = [
        f"{name} {number}"
        for number in (1, 2, 3)
        for name in ("Condition", "Strictness", "Remove condition")
    ]
    assert names == [*rows, "Add a condition"]


def test_a_conflict_is_added_and_removed(app, editor_of):
    editor = editor_of("custom")
    app.click("Add a conflict", editor)
    app.choose("Conflict 1", "Forenames", editor)
    app.choose("Conflict algorithm 1", "Nicknames", editor)
    app.choose("Conflict algorithm 1", "Spelling", editor)
    app.type("Conflict threshold 1", "60", editor)
    never = {"field": "Forenames", "algorithm": ["NicknameCompare", "Levenshtein"], "threshold": 60}
    assert editor.settings().to_json()["never"] == [never]
    app.click("Remove conflict 1", editor)
    assert editor.settings().conflicts == ()


def test_the_keys_of_entities_are_edited_and_restored(app, editor_of):
    editor = editor_of("entity")
    editor.setParent(app.window, Qt.WindowType.Window)
    editor.show()
    app.click("Keys…", editor)
    app.click("Add a key")
    app.type("Key name", "Mine")
    app.click("Use these keys")
    *derived, added = editor.settings().keys
    assert derived
    assert added.description == "Mine"

    app.click("Your keys…", editor)
    app.click("Restore the automatic keys")
    app.click("Use these keys")
    assert editor.settings().keys == ()
