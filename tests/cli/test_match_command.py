import csv
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest

from samewise.cli.main import main
from samewise.core.shipped import RESOURCES
from samewise.io.output import write_file

PEOPLE = """id,name,address,postcode,note
007,Mr Colin Yarwood,7 Bryn Road,LL57 2AB,=1+1
008,Ada Voss,50 Fore Street,TR1 2LL,
009,COLIN YARWOOD,7 Bryn Rd,LL572AB,-5
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "people.csv").write_text(PEOPLE)

    def ran(*arguments):
        code = main(list(map(str, arguments)))
        return code, "".join(capsys.readouterr())

    return ran


def table(path="out.csv"):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def test_tags_and_what_to_find_are_guessed_and_printed(run):
    code, printed = run("match", "people.csv", "--output", "out.csv")
    assert code == 0
    assert (
        "name=NAME" in printed
        and "Finding people" in printed
        and "1 duplicate in 1 cluster" in printed
    )
    assert table()[0] == ["id", "name", "address", "postcode", "note", "cluster_id", "match_status"]
    assert [[row[0], *row[4:]] for row in table()[1:]] == [
        ["007", "'=1+1", "1", "1"],
        ["008", "", "2", "4"],
        ["009", "-5", "1", "1"],
    ]


def test_the_country_and_the_order_of_dates_are_shown(run, tmp_path):
    (tmp_path / "born.csv").write_text("Name,DoB\nAda Voss,02/28/1980\n")
    printed = run("match", "born.csv")[1]
    assert "taken as GBR" in printed and "DoB is read month first, as its values show" in printed


def test_sheets_that_are_passed_over_are_named_and_can_be_chosen(run):
    people = {"Name": ["Ada Voss"], "Postcode": ["TR1 2LL"]}
    write_file(
        Path("two.xlsx"), {"UK": pa.table(people), "More": pa.concat_tables([pa.table(people)] * 2)}
    )
    assert 'read the sheet "UK" only. --sheet chooses another: More.' in run("match", "two.xlsx")[1]
    assert "2 records" in run("match", "two.xlsx", "--sheet", "More")[1]


def test_what_is_detected_can_be_overruled(run, tmp_path):
    (tmp_path / "odd.csv").write_text("List\nName~Postcode\nŁucja Voss~TR1 2LL\n", "cp1250")
    options = "--separator", "~", "--encoding", "cp1250", "--header-row", 2
    assert run("match", "odd.csv", *options, "--output", "out.csv")[0] == 0
    assert table()[1][:2] == ["Łucja Voss", "TR1 2LL"]


def test_exact_output_leaves_formulas(run):
    run("match", "people.csv", "--output", "out.csv", "--exact")
    assert table()[1][4] == "=1+1"


def test_with_any_map_only_mapped_columns_count(run):
    run(
        "match",
        "people.csv",
        "--map",
        "name=NAME",
        "--preset",
        "GBR_Individual_Default",
        "--output",
        "out.csv",
    )
    assert [row[-1] for row in table()[1:]] == ["4", "4", "4"]


def test_files_of_different_layouts(run, tmp_path):
    (tmp_path / "web.csv").write_text(
        "First name,Last name,Street,Post code\nAda,Voss,50 Fore St,TR1 2LL\n"
    )
    run("match", "people.csv", "web.csv", "--output", "out.csv")
    header, *rows = table()
    found = [(row[header.index("source")], row[header.index("cluster_id")]) for row in rows]
    assert found == [("people", "1"), ("people", "2"), ("people", "1"), ("web", "2")]


def test_a_rejected_row_stops_the_run_unless_told_to_go_on(run, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE + "010,Ann Ek,1 Mill Lane,BA1 1AA,too,many\n")
    code, printed = run("match", "people.csv", "--output", "out.csv")
    assert code == 1 and "line 5" in printed and not (tmp_path / "out.csv").exists()
    assert run("match", "people.csv", "--output", "out.csv", "--skip-rejected")[0] == 0
    assert len(table()) == 4


def test_repeated_ids_are_kept_in_a_file_and_refused_by_a_store(run, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE.replace("009", "007"))
    tags = ["--map=id=UNIQUE_ID", "--map=name=NAME", "--map=address=ADDRESS"]
    code, printed = run("match", "people.csv", *tags, "--output", "out.csv")
    assert (
        code == 0
        and "1 row of people with an earlier row's ID (3)" in printed
        and len(table()) == 4
    )
    code, printed = run("match", "people.csv", *tags, "--store", "out.samewise")
    assert code == 1 and "row 3" in printed and not (tmp_path / "out.samewise").exists()


def test_a_header_alone_gives_a_header(run, tmp_path):
    (tmp_path / "people.csv").write_text("name,address\n")
    code, printed = run(
        "match", "people.csv", "--map=name=NAME", "--map=address=ADDRESS", "--output", "out.csv"
    )
    assert (code, table()) == (0, [["name", "address", "cluster_id", "match_status"]]), printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.csv", "missing.csv"),
        ("people.csv --output people.csv", "input"),
        ("people.csv --preset GBR_Individal", "GBR_Individual_Default"),
        ("people.csv --map nom=NAME", "nom"),
        ("people.csv --map id=UNIQUE_ID --preset GBR_Contact_Default", "tagged"),
        ("people.csv --country Narnia", "Narnia"),
        ("people.csv --rules people.csv", "--keys"),
        ("people.csv --rules people.csv --keys people.csv", "line 1"),
        ("people.csv --encrypt", "--store"),
        ("people.csv --learned-from people.csv", "people.csv"),
    ],
)
def test_a_fault_gets_its_cause(run, tmp_path, arguments, cause):
    code, printed = run("match", *arguments.split())
    assert code == 1 and cause in printed
    assert (tmp_path / "people.csv").read_text() == PEOPLE


def test_the_automated_approach_adds_its_columns_and_reuses_a_stores_model(run):
    sample = RESOURCES / "sample.csv"
    assert (
        run("match", sample, "--auto", "person", "--store", "a.samewise", "--output", "a.csv")[0]
        == 0
    )
    code, printed = run(
        "match",
        sample,
        "--auto=person",
        "--learned-from=a.samewise",
        "--output=out.csv",
        "--statistics",
    )
    assert code == 0 and "Learning" not in printed
    assert table() == table("a.csv")
    assert table()[0][-6:] == [
        "GroupId",
        "MatchKey",
        "RecordType",
        "MatchScore",
        "IsMatched",
        "MatchScenario",
    ]
    keys = [row[-5] for row in table() if row[-4] == "Duplicate"]
    assert keys
    assert all(len(key.split()) > 1 for key in keys)


def test_standardise_names_its_columns_as_keys_do(run):
    assert run("standardise", "people.csv", "--output", "out.csv")[0] == 0
    first = dict(zip(*table()[:2], strict=True))
    assert (first["UNIQUE_ID"], first["SURNAME"], first["MINORSTREET_NUMBER"]) == (
        "007",
        "YARWOOD",
        "7",
    )


def test_the_self_test_passes():
    done = subprocess.run(
        [sys.executable, "-m", "samewise", "--self-test"], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("ok  ") == 7


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux runs without a display.")
@pytest.mark.parametrize("arguments", [[], ["--self-test"]])
def test_the_window_does_not_run_unseen_without_a_display(arguments, monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"):
        monkeypatch.delenv(name, raising=False)
    done = subprocess.run(
        [sys.executable, "-m", "samewise", *arguments], capture_output=True, text=True, timeout=60
    )
    assert done.returncode != 0
    assert "display" in done.stderr
