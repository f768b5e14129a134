import re

import pytest

from exporting import MAILING, cells, saved, workbook
from samewise.cli.main import main

NEXT_MONTH = MAILING + "6,Mr Al Li,1 Elm Road,Hull,HU1 1AE,Y\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder with the store s.samewise, and gives all that it printed."""
    monkeypatch.chdir(tmp_path)

    def run(command, *more, status=0):
        assert main([*command.split(), *more]) == status
        return "".join(capsys.readouterr())

    saved(tmp_path, list=MAILING)
    run("match list.csv --preset GBR_Individual_Default --store s.samewise")
    return run


def actions(run, store="s.samewise"):
    return [line.split()[3] for line in run(f"store history {store}").splitlines()]


def test_a_renamed_column_is_refused_until_it_is_named_or_left_out(run, tmp_path):
    saved(tmp_path, next=NEXT_MONTH.replace("Do not mail", "DNM"))
    assert '--renamed "Do not mail=DNM"' in run("refresh s.samewise next.csv")
    assert "Nothing was changed" in run(
        "refresh s.samewise next.csv --apply --moves m.csv", status=1
    )
    assert "OLD=NEW" in run(
        "refresh s.samewise next.csv --apply --renamed", "DNM=Do not mail", status=1
    )
    assert actions(run) == ["build"] and not (tmp_path / "m.csv").exists()
    run("refresh s.samewise next.csv --apply --renamed", "Do not mail=DNM")
    run("export s.samewise --output out.xlsx")
    assert cells(workbook(tmp_path / "out.xlsx")["Records"], "Do not mail")[-1] == "Y"


def test_some_columns_of_known_records_need_no_option_but_new_records_do(run, tmp_path):
    saved(tmp_path, known="ID,Town\n2,Leeds\n", new="ID,Name\n6,Al Li\n")
    assert "1 updated" in run("refresh s.samewise known.csv --apply")
    assert "--partial" in run("refresh s.samewise new.csv --apply", status=1)
    assert "blank in added records" in run("refresh s.samewise new.csv --apply --partial")


def test_a_mass_deletion_needs_its_option_and_a_header_alone_is_always_refused(run, tmp_path):
    lines = MAILING.splitlines(keepends=True)
    saved(tmp_path, short="".join(lines[:3]), empty=lines[0])
    assert "3 of the 5" in run("refresh s.samewise short.csv --apply --delete-missing", status=1)
    assert "no rows" in run(
        "refresh s.samewise empty.csv --apply --delete-missing --allow-mass-deletion", status=1
    )
    assert actions(run) == ["build"]
    assert "backed up" in run(
        "refresh s.samewise short.csv --apply --delete-missing --allow-mass-deletion"
    )


def test_several_files_are_one_change(run, tmp_path):
    saved(tmp_path, other=MAILING)
    run("match list.csv other.csv --preset GBR_Individual_Default --store two.samewise")
    saved(tmp_path, list=NEXT_MONTH, next=NEXT_MONTH)
    assert "one --source for each" in run(
        "refresh two.samewise list.csv next.csv --apply", status=1
    )
    run("refresh two.samewise list.csv next.csv --source list --source other --apply")
    assert actions(run, "two.samewise") == ["refresh", "build"]
    assert "2 records added" in run("store history two.samewise")


def test_a_correction_is_kept_and_a_conflict_is_shown(run, tmp_path):
    assert "Update: 2 values changed" in run("store put s.samewise ID=3 Town=Selby Name=Ada")
    saved(tmp_path, next=MAILING.replace("York", "Ripon"))
    printed = run("refresh s.samewise next.csv --apply --changes changes.xlsx")
    assert (
        "kept: 1 corrected value" in printed
        and 'corrected to "Selby", and the file has "Ripon"' in printed
    )
    assert cells(workbook(tmp_path / "changes.xlsx")["Conflicts"], "id", "column") == [
        ("3", "Town")
    ]
    assert "up to date already" in run("refresh s.samewise next.csv --apply")
    assert "1 updated" in run("refresh s.samewise next.csv --overwrite-corrections")


def test_an_erasure_says_so(run):
    assert "Erase: 1 record erased" in run("store erase s.samewise 3")
    assert "erase  1 record erased" in run("store history s.samewise")


def test_ids_that_a_spreadsheet_has_damaged_stop_the_refresh(run, tmp_path):
    saved(tmp_path, next=re.sub(r"(?m)^(\d),", r"\1.0,", MAILING))
    refusal = run("refresh s.samewise next.csv --apply", status=1)
    assert '"1" in the store is "1.0" in the file' in refusal
    assert actions(run) == ["build"]
    assert "5 added" in run("refresh s.samewise next.csv --allow-changed-ids")
