import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from queue import Queue

import keyring
import pytest

from exporting import MAILING, cells, saved, workbook
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.merging.overrides import Override, save_overrides, saved_overrides
from samewise.export.spec import Column, Export, ExportKind, Flag, Pick, Report, Rule
from samewise.io.files import ReadOptions
from samewise.jobs.background import JobQueue, State
from samewise.jobs.confinement import confined
from samewise.jobs.files import load_job, save_job
from samewise.jobs.model import Job, JobSource
from samewise.jobs.runner import open_for_job, run_job
from samewise.library.presets import load_preset
from samewise.library.settings import Library
from samewise.library.workspace import Workspace
from samewise.standardise.lexicon import Lexicon

HOUSEHOLDS = Job(
    (JobSource("list.csv"),),
    settings="GBR_Household_Default",
    exports=(Export(ExportKind.ONE_A_CLUSTER, file="out.xlsx"),),
    reports=(Report("report.html"),),
)


@pytest.fixture
def workspace(tmp_path):
    (folder := tmp_path / "space").mkdir()
    saved(folder, list=MAILING)
    return Workspace(folder)


def test_a_job_comes_back_as_it_was_saved(workspace):
    source = JobSource(
        "a.csv", ReadOptions(separator=";"), tags=(TaggedColumn("n", Tag.NAME, "G"),)
    )
    export = Export(
        ExportKind.GOLDEN,
        columns=(Column("n", "N"),),
        opt_outs=(Flag("a", "x", ("Y",)),),
        file="o.csv",
    )
    exports = (replace(export, rules={"n": Rule(Pick.NEWEST, "d")}), replace(export, opt_outs=()))
    job = Job((source,), lexicon=Lexicon((("Ann", "Nan"),)), exports=exports)
    save_job(workspace, "Month end (UK)", job)
    assert workspace.job_names() == ["Month end (UK)"]
    assert load_job(workspace, "Month end (UK)") == job


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"sources": [{"fiel": "a.csv"}]}', "sources.0.fiel: no such field"),
        ('{"sources": [{"file": "a.csv"}], "exports": [{"kind": "gold"}]}', "exports.0.kind"),
        ('{"sources": [{"file": "a.csv"}], "exports": [{}]}', "names a file"),
        ('{"sources": [{"database": "postgresql://u:p@h/d", "table": "t"}]}', "not by address"),
        ("{}", "no sources"),
        ("[]", "not valid"),
        ("{\n,", "line 2"),
    ],
)
def test_a_faulty_job_is_refused_with_its_cause(workspace, text, cause):
    save_job(workspace, "j", HOUSEHOLDS).write_text(text)
    with pytest.raises(SamewiseError, match=cause):
        load_job(workspace, "j")


@pytest.mark.parametrize("name", ["../j", "a/b", "a\\b", "", "CON", "j.", "C:j"])
def test_a_name_cannot_be_a_path(workspace, name):
    with pytest.raises(SamewiseError, match="cannot be the name"):
        save_job(workspace, name, HOUSEHOLDS)


@pytest.mark.parametrize("form", ["preset", "library", "inline"])
def test_a_job_runs_with_settings_in_each_form(workspace, form):
    preset = load_preset("GBR_Household_Default")
    Library(workspace.folder).save_settings("Mine", preset)
    job = replace(
        HOUSEHOLDS,
        settings={"preset": preset.name, "library": "Mine", "inline": preset.to_json()}[form],
    )
    outcome = run_job(job, workspace, progress := Progress())
    assert [path.name for path in outcome.files] == ["out.xlsx", "report.html"]
    assert cells(workbook(outcome.files[0])["Kept"], "ID", "Do not mail") == [
        ("1", "Y"),
        ("3", "N"),
        ("5", "N"),
    ]
    assert {"Reading", "Standardising", "Writing"} <= set(progress.stage_seconds)


def test_unreadable_rows_stop_a_job_unless_it_says_otherwise(workspace):
    saved(workspace.folder, list=MAILING + "6,Al,b,c,d,e,f,g\n")
    with pytest.raises(SamewiseError, match="1 row of list could not be read"):
        run_job(HOUSEHOLDS, workspace)
    assert run_job(replace(HOUSEHOLDS, skip_rejected=True), workspace).summary.records == 5


def test_a_job_reads_and_writes_the_databases_of_a_workspace_that_has_moved(workspace, tmp_path):
    name = workspace.add_database(f"sqlite:///{workspace.path('crm.db')}")
    workspace = Workspace(workspace.folder.rename(tmp_path / "moved"))
    run_job(replace(HOUSEHOLDS, exports=(Export(database=name, table="people"),)), workspace)
    export = Export(ExportKind.DUPLICATES, database=name, table="twice")
    job = replace(
        HOUSEHOLDS, sources=(JobSource(database=name, table="people"),), exports=(export,)
    )
    run_job(confined(job, workspace), workspace)
    with closing(sqlite3.connect(workspace.path("crm.db"))) as database:
        assert database.execute("SELECT ID FROM twice").fetchall() == [
            ("1",),
            ("2",),
            ("4",),
            ("5",),
        ]
    with pytest.raises(SamewiseError, match="is an input"):
        run_job(replace(job, exports=(replace(export, table="People", replace=True),)), workspace)


def test_a_store_is_built_and_then_refreshed_and_keeps_its_overrides(workspace, monkeypatch):
    job = replace(
        HOUSEHOLDS,
        store="s.samewise",
        encrypt=True,
        exports=(Export(ExportKind.GOLDEN, file="out.xlsx"),),
    )
    with pytest.raises(SamewiseError, match="SAMEWISE_PASSPHRASE"):
        run_job(job, workspace)
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", "a long passphrase")
    assert run_job(job, workspace).notes == ("Built s.samewise.",)
    typed = (
        Override("list", "3", 0, "Town", "Old York"),
        Override("list", "4", 0, "Town", "Bath Spa"),
    )
    with open_for_job(workspace.path("s.samewise")) as store:
        assert store.encrypted
        save_overrides(store, typed)
    saved(workspace.folder, list=MAILING.replace("1,Mr John", "6,Mr John"))
    assert (
        "1 added, 0 updated, 1 deleted"
        in run_job(replace(job, delete_missing=True), workspace).notes[0]
    )
    assert cells(workbook(workspace.path("out.xlsx"))["Golden records"], "Town") == [
        "Leeds",
        "Old York",
        "Bath Spa",
    ]
    with open_for_job(workspace.path("s.samewise")) as store:
        store.records.erase([store.records.get("3").internal_id])
        assert saved_overrides(store) == typed[1:]


def test_a_password_goes_to_the_keyring_alone(workspace, monkeypatch):
    kept = []
    monkeypatch.setattr(keyring, "set_password", lambda *entry: kept.append(entry[-1]))
    assert workspace.add_database("postgresql://al:secret@127.0.0.1/crm") == "crm"
    assert json.loads(workspace.path("databases.json").read_text()) == {
        "crm": "postgresql://al@127.0.0.1/crm"
    }
    assert kept == ["secret"]


def test_a_confined_job_cannot_leave_the_workspace(workspace, tmp_path):
    outside = str(saved(tmp_path, other=MAILING)[0])
    for changes in (
        {"sources": (JobSource(outside),)},
        {"sources": (JobSource("../other.csv"),)},
        {"sources": (JobSource("a\0.csv"),)},
        {"sources": (JobSource(database="crm", table="t"),)},
        {
            "sources": (
                JobSource(
                    database=workspace.add_database(f"sqlite:///{tmp_path}/a.db"), query="SELECT 1"
                ),
            )
        },
        {"store": "../s.samewise"},
        {"exports": (Export(file="jobs/../../o.csv"),)},
        {"reports": (Report("../r.pdf"),)},
    ):
        with pytest.raises(SamewiseError, match="over the API"):
            confined(replace(HOUSEHOLDS, **changes), workspace)


@pytest.mark.parametrize("link", ["out.csv", "out-Removed.csv"])
def test_a_link_that_is_made_later_is_caught_when_the_job_runs(workspace, tmp_path, link):
    job = confined(
        replace(HOUSEHOLDS, exports=(Export(ExportKind.ONE_A_CLUSTER, file="out.csv"),)), workspace
    )
    (outside,) = saved(tmp_path, other=MAILING)
    try:
        workspace.path(link).symlink_to(outside)
    except OSError:
        if os.name != "nt":
            raise
        pytest.skip("This account cannot make links.")
    with pytest.raises(SamewiseError, match="outside the workspace"):
        run_job(job, workspace)


def test_the_runner_tells_how_each_job_ended(workspace):
    save_job(workspace, "good", HOUSEHOLDS)
    save_job(workspace, "bad", replace(HOUSEHOLDS, sources=(JobSource("gone.csv"),)))
    ended = Queue()
    with closing(JobQueue(workspace)) as runner:
        with pytest.raises(NotFoundError):
            runner.start("unknown")
        started = [runner.start(name, ended.put) for name in ("bad", "good")]
        bad, good = ended.get(timeout=60), ended.get(timeout=60)
    assert [runner.get(run.id) for run in started] == runner.runs() == [bad, good]
    assert bad.state is State.FAILED and "gone.csv" in bad.error
    assert (good.state, good.records, good.duplicates, good.outputs) == (
        State.SUCCEEDED,
        5,
        2,
        ("out.xlsx", "report.html"),
    )
    assert good.stage_seconds["Reading"] > 0


def test_the_current_workspace_is_the_default_until_another_is_opened(workspace, own_home):
    assert Workspace.current().folder == own_home / "workspace"
    workspace.make_current()
    assert Workspace.current() == workspace


def test_a_job_builds_and_refreshes_a_store_by_scenarios_over_an_untagged_column(workspace):
    scenario = {"key": [{"column": "Do not mail"}], "match": [{"column": "Do not mail"}]}
    job = Job(
        (JobSource("list.csv"),),
        settings={"kind": "custom", "scenarios": [scenario]},
        store="s.samewise",
    )
    assert run_job(job, workspace).matched.clusters.ids.tolist() == [1, 2, 1, 1, 1]
    saved(workspace.folder, list=MAILING + "6,Mr Al Li,1 Elm Road,Hull,HU1 1AE,Y\n")
    assert run_job(job, workspace).matched.clusters.ids.tolist() == [1, 2, 1, 1, 1, 2]


def test_an_ambiguous_encoding_stops_a_job_without_quoting_a_record(workspace):
    workspace.path("list.csv").write_bytes("Name,Town\nJOSÉ’S,York\n".encode("cp1252"))
    with pytest.raises(SamewiseError, match="Choose the encoding") as refusal:
        run_job(HOUSEHOLDS, workspace, Progress())
    assert "JOS" not in str(refusal.value)


def test_a_job_with_no_store_does_not_wait_for_a_database_to_load():
    script = "import sys, samewise.jobs.runner; assert 'duckdb' not in sys.modules"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
