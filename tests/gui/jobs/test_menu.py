from dataclasses import replace

import pytest

from exporting import MAILING, cells, saved, workbook
from samewise.cli.main import main
from samewise.export.merging.overrides import Override
from samewise.export.spec import Export, ExportKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.store.access import ensure_store
from samewise.jobs.files import load_job
from samewise.jobs.runner import run_job
from samewise.library.targets import Target
from samewise.library.workspace import Workspace
from samewise.standardise.lexicon import Lexicon


@pytest.fixture
def worked(app, tmp_path):
    """A window in which a list has been cleaned, in a workspace of its own."""
    app.will_pick(tmp_path)
    app.menu("Open Workspace…")
    app.drop(*saved(tmp_path, mailing=MAILING))
    app.click("Households")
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
    assert app.session.choice is Target.HOUSEHOLDS
    assert app.find("One row for each cluster").isChecked()
    app.menu("Saved Jobs…")
    app.click("Delete")
    app.click("Delete")
    assert "No job is saved" in app.dismiss() and not Workspace(tmp_path).job_names()


def test_a_job_refreshes_the_open_store_and_the_next_window_returns_to_it(
    worked, new_window, tmp_path
):
    ensure_store(worked.session, worked.window, worked.wait_until_idle)
    worked.dialog.submit()
    worked.wait_until_idle()
    save_as(worked, "Monthly")
    saved(tmp_path, mailing=MAILING + "6,Mr Al Li,1 Elm Road,Hull,HU1 1AE,N\n")
    worked.menu("Saved Jobs…")
    worked.click("Run")
    assert "1 added" in worked.dismiss() and len(worked.session.matched.records) == 6
    worked.window.close()
    app = new_window()
    app.click("Carry on")
    assert app.session.store.name == "mailing" and app.find("One row for each cluster").isChecked()


def test_a_saved_job_stops_when_a_column_is_renamed(worked, tmp_path):
    save_as(worked, "Monthly")
    before = (tmp_path / "clean.xlsx").read_bytes()
    saved(tmp_path, mailing=MAILING.replace("Do not mail", "Col 6"))
    worked.menu("Saved Jobs…")
    worked.click("Run")
    assert '"Do not mail" may have been renamed "Col 6"' in worked.dismiss()
    assert (tmp_path / "clean.xlsx").read_bytes() == before


def test_a_job_asks_before_it_deletes_much_of_the_store(worked, tmp_path):
    ensure_store(worked.session, worked.window, worked.wait_until_idle)
    worked.dialog.submit()
    worked.wait_until_idle()
    worked.menu("Save as Job…")
    worked.click("Delete from the store the records that the files no longer hold")
    worked.click("Save the job")
    saved(tmp_path, mailing="".join(MAILING.splitlines(keepends=True)[:3]))
    worked.menu("Saved Jobs…")
    worked.click("Run")
    assert "3 of the 5 records" in worked.text() and len(worked.session.matched.records) == 5
    worked.click("Back up and delete")
    assert "backed up first" in worked.dismiss() and len(worked.session.matched.records) == 2


def test_typed_values_are_kept_beside_a_job_and_go_with_it(worked, tmp_path):
    ExportChoices.of(worked.session).set_overrides(
        [Override("mailing", "3", 0, "Town", "Old York")]
    )
    save_as(worked, "Monthly")
    workspace = Workspace(tmp_path)
    assert "Old York" not in workspace.job_file("Monthly").read_text()
    job = replace(
        load_job(workspace, "Monthly"), exports=(Export(ExportKind.GOLDEN, file="golden.xlsx"),)
    )
    run_job(job, workspace)
    assert "Old York" in cells(workbook(tmp_path / "golden.xlsx")["Golden records"], "Town")
    worked.menu("Saved Jobs…")
    worked.click("Delete")
    worked.click("Delete")
    assert not workspace.path(job.typed_values).exists()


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
