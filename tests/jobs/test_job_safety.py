"""A job that meets something wrong stops, and changes neither its store nor any output."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from exporting import MAILING, cells, saved, workbook
from samewise.core.errors import SamewiseError
from samewise.export.spec import Column, Export, ExportKind
from samewise.jobs.model import Job, JobSource
from samewise.jobs.runner import open_for_job, run_job
from samewise.library.workspace import Workspace
from samewise.store.storage import encryption

HEADER = MAILING.splitlines()[0]
COLUMNS = tuple(HEADER.split(","))
NEXT_MONTH = MAILING + "6,Mr Al Li,1 Elm Road,Hull,HU1 1AE,Y\n"
RENAMED = NEXT_MONTH.replace("Do not mail", "Col 6")
MAILSHOT = Export(ExportKind.ONE_A_CLUSTER, file="out.xlsx")
FROM_FILE = Job(
    (JobSource("list.csv", columns=COLUMNS),),
    settings="GBR_Individual_Default",
    exports=(MAILSHOT,),
)


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(encryption, "ARGON2_COSTS", {"iterations": 1, "lanes": 1, "memory_cost": 8})
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", "a long passphrase")
    (tmp_path / "space").mkdir()
    saved(tmp_path / "space", list=MAILING)
    return Workspace(tmp_path / "space")


@pytest.fixture(params=[False, True], ids=["plain", "encrypted"])
def job(request, workspace):
    """A job that has built its store."""
    job = replace(
        FROM_FILE, sources=(JobSource("list.csv"),), store="s.samewise", encrypt=request.param
    )
    run_job(job, workspace)
    return job


def with_source(job, **changes):
    return replace(job, sources=(replace(job.sources[0], **changes),))


def contents(workspace):
    found = {
        path.name: path.read_bytes()
        for path in workspace.folder.iterdir()
        if path.suffix != ".samewise"
    }
    if workspace.path("s.samewise").exists():
        with open_for_job(workspace.path("s.samewise")) as store:
            found["store"] = (
                store.history.events(),
                store.records.by_internal_ids(store.snapshot().internal_ids),
            )
    return found


def refused(job, workspace):
    """Return why the job stops, having checked that it changes nothing."""
    before = contents(workspace)
    with pytest.raises(SamewiseError) as caught:
        run_job(job, workspace)
    assert contents(workspace) == before
    return str(caught.value)


def opt_outs(workspace):
    return dict(cells(workbook(workspace.path("out.xlsx"))["Kept"], "ID", "Do not mail"))


def test_a_renamed_column_stops_the_job_until_it_is_told_the_new_name(job, workspace):
    saved(workspace.folder, list=RENAMED)
    assert '"renamed": {"Do not mail": "Col 6"}' in refused(job, workspace)
    outcome = run_job(with_source(job, renamed={"Do not mail": "Col 6"}), workspace)
    assert "Do not mail" in outcome.lines()[0]
    assert opt_outs(workspace)["6"] == "Y"


def test_a_job_without_a_store_keeps_to_its_columns_too(workspace):
    run_job(FROM_FILE, workspace)
    saved(workspace.folder, list=RENAMED)
    assert '"Do not mail" may have been renamed "Col 6"' in refused(FROM_FILE, workspace)
    run_job(with_source(FROM_FILE, renamed={"Do not mail": "Col 6"}), workspace)
    assert opt_outs(workspace)["6"] == "Y"


def test_a_job_that_lists_no_columns_misses_one_that_held_flags_last_time(workspace):
    job = with_source(FROM_FILE, columns=())
    run_job(job, workspace)
    saved(workspace.folder, list=NEXT_MONTH.replace("Town", "City"))
    run_job(job, workspace)
    saved(workspace.folder, list=RENAMED)
    assert '"renamed": {"Do not mail": "Col 6"}' in refused(job, workspace)
    run_job(with_source(job, renamed={"Do not mail": "Col 6"}), workspace)
    assert opt_outs(workspace)["6"] == "Y"
    assert run_job(with_source(job, columns=COLUMNS[:-1]), workspace).summary.records == 6


def test_a_partial_source_must_be_declared_and_still_needs_its_own_columns(job, workspace):
    saved(workspace.folder, list="ID,Do not mail\n3,Y\n")
    assert '"partial": true' in refused(job, workspace)
    job = with_source(job, partial=True, columns=("ID", "Do not mail"))
    run_job(job, workspace)
    assert opt_outs(workspace)["3"] == "Y"
    saved(workspace.folder, list="ID,Stop\n1,Y\n")
    assert 'no column "Do not mail"' in refused(job, workspace)


def test_a_new_column_of_opt_outs_stops_the_job(job, workspace):
    saved(
        workspace.folder,
        list=f"{HEADER},Unsubscribed\n3,Ms Ada Okafor,7 Mill Lane,York,YO1 7HH,N,Yes\n",
    )
    assert '"Unsubscribed"' in refused(job, workspace)
    outcome = run_job(with_source(job, columns=(*COLUMNS, "Unsubscribed")), workspace)
    assert "Columns that the store lacks are left out: Unsubscribed." in outcome.notes


def test_a_header_alone_empties_neither_the_store_nor_the_mailing(job, workspace):
    saved(workspace.folder, list=f"{HEADER}\n")
    assert "no rows" in refused(
        replace(job, delete_missing=True, allow_mass_deletion=True), workspace
    )
    assert "no rows" in refused(FROM_FILE, workspace)
    assert "no rows" in refused(replace(job, store="new.samewise"), workspace)
    assert run_job(job, workspace).summary.records == 5


def test_one_of_several_sources_may_be_allowed_to_be_empty(workspace):
    saved(workspace.folder, late=f"{HEADER}\n")
    assert "may_be_empty" in refused(
        replace(FROM_FILE, sources=(*FROM_FILE.sources, JobSource("late.csv"))), workspace
    )
    sources = (*FROM_FILE.sources, JobSource("late.csv", may_be_empty=True))
    assert run_job(replace(FROM_FILE, sources=sources), workspace).summary.records == 5


def test_a_mass_deletion_needs_its_own_field_and_is_backed_up(job, workspace):
    saved(workspace.folder, list="\n".join(MAILING.splitlines()[:4]))
    job = replace(job, delete_missing=True)
    assert "2 of the 5 records" in refused(job, workspace)
    outcome = run_job(replace(job, allow_mass_deletion=True), workspace)
    (backup,) = workspace.folder.glob("*.samewise-backup")
    assert outcome.summary.records == 3 and backup.name in outcome.notes[-1]


def test_an_export_that_cannot_be_made_is_found_before_anything_changes(job, workspace):
    database = workspace.add_database(f"sqlite:///{workspace.path('crm.db')}")
    with closing(sqlite3.connect(workspace.path("crm.db"))) as connection:
        connection.execute("CREATE TABLE taken (id)")
    saved(workspace.folder, list=NEXT_MONTH)
    no_column = Export(file="more.csv", columns=(Column("Fax"),))
    for failing in (
        no_column,
        Export(file="nowhere/more.csv"),
        Export(database=database, table="taken"),
    ):
        for store in (job.store, "", "new.samewise"):
            refused(replace(job, store=store, exports=(MAILSHOT, failing)), workspace)


def test_a_flag_that_cannot_be_read_is_found_before_anything_changes(job, workspace):
    saved(workspace.folder, list=NEXT_MONTH.replace("1AE,Y", "1AE,Q7"))
    assert "Q7" in refused(job, workspace)


def test_several_sources_are_refreshed_together_or_not_at_all(workspace):
    saved(workspace.folder, other=MAILING)
    job = replace(
        FROM_FILE, sources=(JobSource("list.csv"), JobSource("other.csv")), store="s.samewise"
    )
    run_job(job, workspace)
    saved(workspace.folder, list=NEXT_MONTH, other=MAILING + MAILING.splitlines()[1])
    assert "other, row 6" in refused(job, workspace)
    saved(workspace.folder, other=NEXT_MONTH)
    run_job(replace(job, changes="changes.xlsx"), workspace)
    assert cells(workbook(workspace.path("changes.xlsx"))["Records"], "source", "ID") == [
        ("list", "6"),
        ("other", "6"),
    ]
    history, _ = contents(workspace)["store"]
    assert [event.action for event in history] == ["refresh", "build"]


def test_conflicts_are_told_and_exported_and_an_opt_out_by_hand_is_never_lost(job, workspace):
    with open_for_job(workspace.path(job.store)) as store:
        store.records.put({"ID": "3", "Town": "Old York", "Do not mail": "Y"})
    saved(workspace.folder, list=MAILING.replace("York,YO1 7HH,N", "Selby,YO1 7HH,No"))
    outcome = run_job(replace(job, changes="changes.xlsx"), workspace)
    told = "\n".join(outcome.lines())
    assert (
        'Town: corrected to "Old York", and the file has "Selby". The file\'s value holds.' in told
    )
    assert "York" not in " ".join(outcome.notes)
    conflicts = workbook(workspace.path("changes.xlsx"))["Conflicts"]
    assert cells(conflicts, "corrected_value", "file_value", "holds") == [
        ("Old York", "Selby", "the file's value"),
        ("Y", "No", "the corrected value, so that no flag is lost"),
    ]
    assert run_job(job, workspace).conflicts == ()
    assert opt_outs(workspace)["3"] == "Y"
