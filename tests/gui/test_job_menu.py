import pytest

from exporting import MAILING, cells, saved, workbook
from samewise.cli.main import main
from samewise.gui.store_link import ensure_store
from samewise.standardise.lexicon import Lexicon
from samewise.workspace.folders import Workspace


@pytest.fixture
def worked(app, tmp_path):
    """A window in which a list has been cleaned, in a workspace of its own."""
    app.will_pick(tmp_path)
    app.menu("Open Workspace…")
    app.drop(*saved(tmp_path, mailing=MAILING))
    app.click("Household")
    app.click("Find duplicates")
    app.go("export")
    app.click("One row for each cluster")
    app.will_pick(tmp_path / "clean.xlsx")
    app.click("Export…")
    return app


def save_as(app, name):
    app.menu("Save as Job…")
    app.type("Name", name)
    app.click("Save the job")


def test_a_saved_job_runs_alike_from_the_window_and_the_command_line(worked, tmp_path):
    save_as(worked, "Monthly")
    assert str(tmp_path) not in Workspace(tmp_path).job_file("Monthly").read_text()
    saved(tmp_path, mailing=MAILING + "6,Mr Al Li,1 Elm Road,Hull,HU1 1AE,N\n")
    worked.menu("Saved Jobs…")
    worked.click("Run")
    assert "found 2 duplicates among 6 records" in worked.dismiss()
    from_window = workbook(tmp_path / "clean.xlsx")
    assert cells(from_window["Kept"], "ID") == ["1", "3", "5", "6"]
    (tmp_path / "clean.xlsx").unlink()
    assert main(["run", "Monthly"]) == 0
    assert workbook(tmp_path / "clean.xlsx") == from_window


def test_a_job_opens_in_another_window_and_can_be_deleted(worked, new_window, tmp_path):
    save_as(worked, "Monthly")
    app = new_window()
    app.menu("Saved Jobs…")
    app.click("Open in the window")
    assert app.session.choice == "Household" and app.find("One row for each cluster").isChecked()
    app.menu("Saved Jobs…")
    app.click("Delete")
    app.click("Delete")
    assert "No job is saved" in app.dismiss() and not Workspace(tmp_path).job_names()


def test_a_job_refreshes_the_open_store_and_the_next_window_returns_to_it(worked, new_window, tmp_path):
    ensure_store(worked.session, worked.window, worked.settle)
    worked.dialog.submit()
    worked.settle()
    save_as(worked, "Monthly")
    saved(tmp_path, mailing=MAILING + "6,Mr Al Li,1 Elm Road,Hull,HU1 1AE,N\n")
    worked.menu("Saved Jobs…")
    worked.click("Run")
    assert "1 added" in worked.dismiss() and len(worked.session.matched.records) == 6
    worked.window.close()
    app = new_window()
    app.click("Carry on")
    assert app.session.store.name == "mailing" and app.find("One row for each cluster").isChecked()


def test_a_bad_name_is_explained(worked):
    save_as(worked, "a/b")
    assert "cannot be the name of a job" in worked.dismiss()


def test_the_next_window_offers_to_carry_on_and_no_value_was_kept(worked, new_window, tmp_path):
    worked.session.set_lexicon(Lexicon(placeholders=("Okafor",)))
    worked.window.close()
    assert "okafor" not in (tmp_path / "left-off.json").read_text().lower()
    app = new_window()
    assert "Last time you were working on mailing.csv" in app.text()
    app.click("Carry on")
    assert app.window.page_name == "export" and app.find("One row for each cluster").isChecked()
    assert app.session.matched.settings.name == "GBR_Household_Default"
    assert "Last time" not in app.text()
