import csv
import json

import pytest

from exporting import DO_NOT_CONTACT, MAILING, cells, saved, workbook
from samewise.cli.main import main


@pytest.fixture
def store(tmp_path):
    saved(tmp_path, list=MAILING, suppress=DO_NOT_CONTACT)
    job = {
        "sources": [{"file": "suppress.csv"}, {"file": "list.csv"}],
        "settings": "GBR_Household_Default",
    }
    (tmp_path / "build.json").write_text(json.dumps(job | {"store": "s.samewise"}))
    assert main(["run", str(tmp_path / "build.json")]) == 0
    return str(tmp_path / "s.samewise")


def test_run_finds_a_job_by_its_name(tmp_path, capsys):
    saved(tmp_path, list=MAILING)
    (tmp_path / "jobs").mkdir()
    job = {
        "sources": [{"file": "list.csv"}],
        "exports": [{"kind": "duplicates", "file": "out.xlsx"}],
    }
    (tmp_path / "jobs" / "weekly.json").write_text(json.dumps(job))
    assert main(["run", "weekly", "--workspace", str(tmp_path)]) == 0
    assert cells(workbook(tmp_path / "out.xlsx")["Duplicates"], "ID") == ["4", "5"]
    assert main(["run", "monthly", "--workspace", str(tmp_path)]) == 1
    assert "Its jobs are: weekly" in capsys.readouterr().err


def test_export_writes_golden_records_and_a_report_from_a_store(store, tmp_path, capsys):
    arguments = [
        "--kind",
        "golden",
        "--golden",
        "Name=first",
        "--column",
        "Name=Addressee",
        "--opt-out",
        "Do not mail=Y",
    ]
    assert (
        main(
            [
                "export",
                store,
                *arguments,
                "--output",
                str(tmp_path / "o.csv"),
                "--report",
                str(tmp_path / "r.pdf"),
            ]
        )
        == 0
    )
    rows = list(csv.reader((tmp_path / "o.csv").read_text("utf-8-sig").splitlines()))
    assert (
        rows[0] == ["Addressee", "Do not mail"]
        and ["Mr John Smith", "Y"] in rows
        and ["Mr Tom Reilly", "N"] in rows
    )
    assert (tmp_path / "o-IDs.csv").exists() and (tmp_path / "r.pdf").read_bytes().startswith(
        b"%PDF"
    )
    assert "holds flags" in capsys.readouterr().err


def test_export_screens_against_the_source_whose_name_says_so(store, tmp_path):
    assert main(["export", store, "--kind", "screened", "--output", str(tmp_path / "o.xlsx")]) == 0
    assert cells(workbook(tmp_path / "o.xlsx")["Removed"], "Name") == ["Ms Ada Okafor"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "Say what to write"),
        (["--table", "t"], "both --database"),
        (["--output", "o.csv", "--golden", "a=b"], "not a rule"),
    ],
)
def test_export_refuses_options_that_make_no_sense(arguments, cause, capsys):
    assert main(["export", "s.samewise", *arguments]) == 1
    assert cause in capsys.readouterr().err
