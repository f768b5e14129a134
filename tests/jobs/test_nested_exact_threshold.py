import csv
import subprocess
import sys

import pytest

import samewise
from samewise.core.errors import SamewiseError
from samewise.jobs.model import Job
from samewise.jobs.runner import run_job
from samewise.library.workspace import Workspace

PEOPLE = """\
ID,Name,Address,Town,Postcode,Email
1,Michael Parker,4 Elm Road,Leeds,LS1 4AB,mparker@example.org
2,Michael Parker,4 Elm Rd,Leeds,LS1 4AB,
3,Patricia Parker,4 Elm Road,Leeds,LS1 4AB,
4,Owen Platt,4 Elm Road,Leeds,LS1 4AB,
5,Michael Parker,9 High Street,Bath,BA1 5AL,MParker@example.org
6,Ida Voss,9 High Street,Bath,BA1 5AL,
7,Dora Pell,,,,
8,Colin Marsh,,,,
9,I Voss,9 High Street,Bath,BA1 5AL,
"""
PRESET = "GBR_Contact_Default"


@pytest.fixture
def people(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE, encoding="utf-8")
    return tmp_path / "people.csv"


def column(path, name):
    with path.open(encoding="utf-8-sig") as file:
        return [int(row[name]) for row in csv.DictReader(file)]


def matched_by_command(people, *options):
    output = people.with_name("out.csv")
    command = [sys.executable, "-m", "samewise", "match", people, "--output", output, *options]
    subprocess.run(command, check=True, capture_output=True)
    return output


def cluster_ids(table, **options):
    return samewise.dedupe(table, **options).table["cluster_id"].to_pylist()


def test_ids_nest_and_a_mover_does_not_join_two_addresses(people):
    output = matched_by_command(people, "--preset", PRESET, "--nested-ids")
    assert column(output, "cluster_id") == [1, 1, 3, 4, 1, 6, 7, 8, 6]
    assert column(output, "household_id") == [1, 1, 1, 4, 1, 6, 7, 8, 6]
    assert column(output, "address_id") == [1, 1, 1, 1, 1, 6, 7, 8, 6]


def test_exact_duplicates_ignore_capitals_and_leave_blank_rows_alone(people):
    output = matched_by_command(people, "--exact-on", "Email")
    assert column(output, "cluster_id") == [1, 2, 3, 4, 1, 6, 7, 8, 9]


def test_exact_duplicates_may_share_a_blank(people):
    assert cluster_ids(people, exact_on=["Address", "Email"]) == [1, 2, 3, 3, 5, 6, 7, 8, 6]


def test_exact_duplicates_need_no_contact_details_and_have_no_limit(tmp_path):
    rows = ["red,n/a", "red,", "blue,n/a"] * 400
    (tmp_path / "stock.csv").write_text("\n".join(["Colour,Size", *rows]))
    assert cluster_ids(tmp_path / "stock.csv", exact_on="*") == [1, 2, 3] * 400


def test_exact_duplicates_can_be_found_by_the_id(tmp_path):
    (tmp_path / "twice.csv").write_text("ID,Name\nc1,Ida Voss\nc2,Tom Ash\nc1,I Voss\n")
    assert cluster_ids(tmp_path / "twice.csv", exact_on="ID") == [1, 2, 1]


def test_a_merged_exact_duplicate_passes_on_its_opt_out(tmp_path):
    text = "Name,Email,Do not mail\nIda Voss,i@example.org,\nI Voss,i@example.org,Y\n"
    (tmp_path / "flags.csv").write_text(text)
    output = matched_by_command(tmp_path / "flags.csv", "--exact-on", "Email", "--kind", "golden")
    with output.open(encoding="utf-8-sig") as file:
        assert [row["Do not mail"] for row in csv.DictReader(file)] == ["Y"]


def test_a_preset_is_made_stricter_by_level(people):
    output = matched_by_command(people, "--preset", PRESET, "--threshold", "close")
    assert column(output, "cluster_id")[8] == 9


def test_the_default_is_made_stricter_by_score_or_by_level(people):
    assert cluster_ids(people)[8] == 6
    assert cluster_ids(people, threshold=100)[8] == 9
    assert cluster_ids(people, threshold="exact")[8] == 9


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exact_on": "Emale"}, 'has no column "Emale"'),
        ({"threshold": "loose"}, "Give a score from 0 to 100, or one of"),
        ({"threshold": 80, "settings": PRESET}, "gives levels, and no scores"),
    ],
)
def test_a_wrong_option_says_how_to_mend_it(people, options, message):
    with pytest.raises(SamewiseError, match=message):
        samewise.dedupe(people, **options)


@pytest.mark.parametrize(
    ("fields", "name", "expected"),
    [
        ({"settings": {"kind": "exact", "columns": ["Town"]}}, "cluster_id", 5),
        (
            {"settings": {"kind": "exact", "columns": ["Town"]}, "store": "a.samewise"},
            "cluster_id",
            5,
        ),
        ({"settings": PRESET, "threshold": "close", "store": "a.samewise"}, "cluster_id", 9),
        ({"settings": PRESET, "threshold": "close"}, "household_id", 6),
    ],
)
def test_a_saved_job_runs_again_with_the_same_result(people, fields, name, expected):
    export = {"file": "out.csv", "also": [name]}
    job = Job.from_json({"sources": [{"file": "people.csv"}], "exports": [export], **fields})
    for _ in range(2):
        run_job(job, Workspace(people.parent))
        assert column(people.with_name("out.csv"), name)[8] == expected
