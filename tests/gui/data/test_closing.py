"""New, Close, and opening a file while another is open."""

import pytest

from gui.storing import PEOPLE, with_store, written
from samewise.export.spec import Export
from samewise.gui.export.choices import ExportChoices


@pytest.fixture
def working(app, tmp_path):
    app.drop(written(tmp_path / "people.csv", PEOPLE))
    app.menu("Find Duplicates")
    return app


def names(app):
    return [read.source.name for read in app.session.inputs]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Add to this job", ["people", "other"]),
        ("Start a new job", ["other"]),
        ("Cancel", ["people"]),
    ],
)
def test_open_asks_which_job_the_file_is_for(working, tmp_path, answer, expected):
    working.will_pick(written(tmp_path / "other.csv", PEOPLE))
    working.menu("Open…")
    assert names(working) == ["people"]
    working.click(answer)
    assert names(working) == expected
    assert (working.session.matched is None) == (answer == "Start a new job")


@pytest.mark.parametrize("item", ["New", "Close"])
def test_a_result_is_closed_only_if_the_user_agrees(working, item):
    choices = ExportChoices.of(working.session)
    choices.change(level_words=True)
    working.menu(item)
    assert "will be lost" in working.dismiss()
    assert working.session.matched

    working.menu(item)
    working.click("Close")
    assert (names(working), working.session.matched) == ([], None)
    assert (working.window.page_name, choices.export) == ("data", Export())


def test_a_store_is_closed_without_a_question(app, tmp_path):
    with_store(app, tmp_path)
    app.menu("Close")
    assert (app.dialog, app.session.store, names(app)) == (None, None, [])
