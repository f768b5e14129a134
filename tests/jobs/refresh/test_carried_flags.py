"""No flag that only a deleted record holds is lost while the same person stays in the store."""

import csv
import random
from pathlib import Path

import pytest

import samewise
from exporting import cells, saved, workbook
from samewise.cli.main import main
from samewise.core.progress import Progress
from samewise.export.spec import Export, ExportKind, Flag
from samewise.io.files import read_file
from samewise.jobs.model import Job, JobSource
from samewise.jobs.refresh.preview import preview_refresh
from samewise.jobs.runner import run_job
from samewise.library.workspace import Workspace
from samewise.store.maintenance import operations
from samewise.store.store import Store

HEADER = "ID,Name,Address,Postcode,Do not mail,Status"
TOM = "1,Mr Tom Reilly,3 Park Road,BA1 2QP,N,Active"
THOMAS = "2,Mr Thomas Reilly,3 Park Road,BA1 2QP,N,Active"
OPTED_OUT = THOMAS.replace(",N,", ",Y,")
OTHERS = [
    f"{number},{name},{number} {name.split()[1]} Lane,HU{number} 1AE,N,Active"
    for number, name in enumerate(["Al Li", "Bo Wu", "Cy Fox", "Di Kemp", "Ed Nash"], 11)
]
REFRESH = "refresh s.samewise list.csv --delete-missing --apply"


def write_list(*rows):
    saved(Path(), list="\n".join([HEADER, *rows, *OTHERS]) + "\n")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Return a function that runs a command in an empty folder, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(command, *more):
        assert main([*command.split(), *more]) == 0
        return "".join(capsys.readouterr())

    return run


def build(run, *rows, preset="Individual", files="list.csv"):
    write_list(*rows)
    run(f"match {files} --preset GBR_{preset}_Default --store s.samewise")


def value(unique_id, column="Do not mail", source=None):
    with Store.open(Path("s.samewise")) as store:
        return store.records.get(unique_id, source).values[column]


@pytest.mark.parametrize("rebuilding", [False, True])
def test_an_opt_out_set_by_hand_is_carried_and_outlasts_refreshes(run, monkeypatch, rebuilding):
    if rebuilding:
        monkeypatch.setattr(operations, "FEWEST_WORTH_REBUILDING", 0)
    build(run, TOM, THOMAS)
    run("store put s.samewise ID=2", "Do not mail=Y")
    write_list(TOM, "7,Flo Orr,9 Quay Side,TR1 1AA,N,Active")

    said = 'Record "2" has a flag (opt-out) that is carried to "1"'
    assert said in run("refresh s.samewise list.csv --delete-missing --changes c.xlsx")
    flags = workbook(Path("c.xlsx"))["Flags"]
    assert cells(flags, "id", "remaining_id", "new_values") == [("2", "1", "Do not mail: Y")]
    assert value("1") == "N"

    assert said in run(REFRESH)
    assert "the flags of 1 record were carried over" in run("store history s.samewise")
    assert "up to date already" in run(REFRESH)
    write_list(TOM.replace(",N,", ",No,"))
    run(REFRESH)
    assert value("1") == "Y"


@pytest.mark.parametrize(
    ("remaining", "preset"),
    [([], "Individual"), (["1,Mrs Ann Reilly,3 Park Road,BA1 2QP,N,Active"], "Household")],
    ids=["alone", "with a housemate"],
)
@pytest.mark.parametrize("flag", ["Do not mail=Y", "Status=Deceased", "Status=Gone away"])
def test_a_flag_set_by_hand_outlasts_a_truncated_file(run, remaining, preset, flag):
    build(run, *remaining, THOMAS, preset=preset)
    run("store put s.samewise ID=2", flag)
    write_list(*remaining)
    printed = run(REFRESH, "--changes", "c.xlsx")
    assert "0 deleted" in printed
    assert "Not deleted, so that no flag that was set by hand is lost: 1 record" in printed
    assert "has a flag" not in printed

    column, flag_value = flag.split("=")
    assert cells(workbook(Path("c.xlsx"))["Conflicts"], "id", "column", "holds") == [
        ("2", column, "the record is not deleted, so that no flag is lost")
    ]
    write_list(*remaining, THOMAS)
    run(REFRESH)
    assert value("2", column) == flag_value


def test_a_gone_away_set_by_hand_keeps_its_record_if_the_person_has_moved(run):
    build(run, TOM, THOMAS)
    run("store put s.samewise ID=2", "Status=Gone away")
    write_list("1,Mr Tom Reilly,80 Canal Street,M1 3HW,N,Active")
    run(REFRESH)
    assert [value("1", "Status"), value("2", "Status")] == ["Active", "Gone away"]


def test_a_flag_set_by_hand_keeps_its_record_although_the_file_lacks_the_column(run):
    build(run, THOMAS)
    run("store put s.samewise ID=2", "Do not mail=Y")
    saved(Path(), list="ID,Name\n" + "\n".join(",".join(row.split(",")[:2]) for row in OTHERS))
    run(REFRESH, "--partial")
    assert value("2") == "Y"


def test_a_record_goes_if_its_flag_is_from_the_file_or_the_file_is_told_to_win(run):
    build(run, OPTED_OUT)
    run("store put s.samewise ID=11", "Do not mail=Y")
    saved(Path(), list="\n".join([HEADER, *OTHERS[1:]]))
    assert "1 deleted" in run(REFRESH)
    printed = run(REFRESH, "--overwrite-corrections")
    assert "1 deleted" in printed
    assert "Lost with deleted records: 1 corrected value." in printed


def test_a_correction_is_carried_to_the_same_person_with_the_same_mistake(run):
    build(run, TOM, THOMAS)
    run("store put s.samewise ID=2 Status=Gold")
    write_list(TOM)
    assert 'the value is carried to "1"' in run(REFRESH)
    assert "up to date already" in run(REFRESH)
    assert value("1", "Status") == "Gold"


@pytest.mark.parametrize(
    ("remaining", "preset"),
    [
        (TOM.replace("Active", "Silver"), "Individual"),
        ("1,Mrs Ann Reilly,3 Park Road,BA1 2QP,N,Active", "Household"),
        ("1,Flo Orr,9 Quay Side,TR1 1AA,N,Active", "Individual"),
    ],
    ids=["another value", "a housemate", "a stranger"],
)
def test_a_correction_that_cannot_be_carried_is_reported_as_lost(run, remaining, preset):
    build(run, remaining, THOMAS, preset=preset)
    run("store put s.samewise ID=2 Status=Gold")
    write_list(remaining)
    printed = run(REFRESH, "--changes", "c.xlsx")
    assert 'record "2", Status: corrected to "Gold", and the file lacks the row' in printed
    assert "Lost with deleted records: 1 corrected value." in printed
    assert cells(workbook(Path("c.xlsx"))["Conflicts"], "corrected_value", "holds") == [
        ("Gold", "the record is deleted, and the corrected value is lost")
    ]
    assert value("1", "Status") == remaining.split(",")[-1]


def test_clearing_a_flag_by_hand_is_not_carried(run):
    build(run, TOM.replace(",N,", ",Y,"), OPTED_OUT)
    run("store put s.samewise ID=2", "Do not mail=N")
    write_list(TOM.replace(",N,", ",Y,"))
    assert "the corrected value is lost" in run(REFRESH)
    assert value("1") == "Y"


def test_undo_takes_back_the_deletion_and_the_carried_flag_together(run):
    build(run, TOM, OPTED_OUT)
    write_list(TOM)
    with Store.open(Path("s.samewise")) as store:
        files = {"list": read_file(Path("list.csv"))}
        store.refreshes.apply(
            preview_refresh(
                store, files, Progress(), delete_missing=True, overwrite_corrections=False
            )
        )
        store.history.undo()
    assert [value("1"), value("2")] == ["N", "Y"]


@pytest.mark.parametrize(
    "remaining",
    [
        "3,Mr Tom Reilly,3 Park Road,BA1 2QP,N,Active",
        "1,Mr Tom Reilly,80 Canal Street,M1 3HW,N,Active",
    ],
    ids=["merged under a new ID", "moved house"],
)
def test_the_remaining_record_may_change_in_the_same_refresh(run, remaining):
    build(run, TOM, OPTED_OUT)
    write_list(remaining)
    run(REFRESH, "--allow-mass-deletion")
    assert value(remaining[0]) == "Y"
    assert "up to date already" in run(REFRESH)


@pytest.mark.parametrize("status", ["Deceased", "Gone away"])
def test_the_other_kinds_of_flag_are_carried(run, status):
    build(run, TOM, THOMAS.replace("Active", status))
    write_list(TOM)
    run(REFRESH)
    assert value("1", "Status") == status


def test_gone_away_does_not_follow_someone_to_a_new_address(run):
    build(run, TOM, THOMAS.replace("Active", "Gone away"))
    write_list("1,Mr Tom Reilly,80 Canal Street,M1 3HW,N,Active")
    assert "has a flag" not in run(REFRESH)
    assert value("1", "Status") == "Active"


def test_a_flag_that_a_remaining_record_holds_is_not_mentioned(run):
    rows = [TOM, OPTED_OUT, "3" + OPTED_OUT[1:]]
    build(run, *rows)
    write_list(*rows[:2])
    assert "has a flag" not in run(REFRESH)
    assert value("1") == "N"


def test_nothing_passes_to_another_member_of_a_household_but_that_is_said(run):
    build(run, TOM, "2,Mrs Ann Reilly,3 Park Road,BA1 2QP,Y,Deceased", preset="Household")
    write_list(TOM)
    assert "(opt-out and death) that is not carried" in run(REFRESH)
    assert [value("1"), value("1", "Status")] == ["N", "Active"]


def test_an_opt_out_follows_a_changed_surname_but_a_death_needs_more(run):
    build(
        run, "1,Ann Reilly,3 Park Road,BA1 2QP,N,Active", "2,Ann Voss,8 Elm Row,M1 3HW,Y,Deceased"
    )
    with Store.open(Path("s.samewise")) as store:
        store.decisions.add(1, 2, same=True)
    assert "(death) that is not carried" in run("store delete s.samewise 2")
    assert [value("1"), value("1", "Status")] == ["Y", "Active"]


def test_another_source_gets_the_flag_in_its_own_words(run):
    saved(Path(), shop="Ref,Name,Address,Postcode,Marketing consent\n" + "S" + TOM[:-8] + "Yes\n")
    build(run, OPTED_OUT, files="list.csv shop.csv")
    write_list()
    assert 'carried to "S1" of shop' in run(REFRESH)
    assert value("S1", "Marketing consent", "shop") == "No"


def test_a_record_stays_if_its_persons_other_source_has_no_column_for_the_flag(run):
    saved(Path(), shop="Ref,Name,Address,Postcode\nS1,Mr Tom Reilly,3 Park Road,BA1 2QP\n")
    build(run, OPTED_OUT, files="list.csv shop.csv")
    write_list()
    printed = run(REFRESH)
    assert "0 deleted" in printed
    assert "kept by not deleting the record" in printed
    assert value("2", source="list") == "Y"
    assert "that is lost" in run("store delete s.samewise 2 --source list")


def test_a_file_that_overwrites_corrections_says_which_flags_go(run):
    build(run, TOM, OPTED_OUT)
    write_list(TOM)
    assert "that is lost" in run(REFRESH, "--overwrite-corrections")
    assert value("1") == "N"


@pytest.mark.parametrize("command", ["delete", "erase"])
def test_deleting_by_hand_carries_the_flag_too(run, command):
    build(run, TOM, OPTED_OUT)
    assert 'carried to "1"' in run(f"store {command} s.samewise 2")
    write_list(TOM)
    run(REFRESH)
    assert value("1") == "Y"


def test_deleting_from_python_carries_the_flag(run):
    build(run, TOM, OPTED_OUT)
    with samewise.Store.open("s.samewise") as store:
        store.delete("2")
    assert value("1") == "Y"


def test_a_job_carries_a_flag_that_only_its_export_names(run, tmp_path):
    flag = Flag("list", "Status", ("Z9",))
    export = Export(ExportKind.ONE_A_CLUSTER, file="out.csv", opt_outs=(flag,))
    job = Job(
        (JobSource("list.csv"),),
        settings="GBR_Individual_Default",
        store="s.samewise",
        delete_missing=True,
        exports=(export,),
    )
    write_list(TOM, THOMAS.replace("Active", "Z9"))
    run_job(job, Workspace(tmp_path))
    write_list(TOM)
    notes = run_job(job, Workspace(tmp_path)).notes

    assert any("only 1 deleted record held: carried" in note for note in notes)
    with open("out.csv", encoding="utf-8-sig") as file:
        assert next(csv.DictReader(file))["Status"] == "Z9"


@pytest.mark.parametrize("seed", range(3))
def test_whichever_records_go_each_remaining_person_keeps_exactly_their_opt_out(run, seed):
    rng = random.Random(seed)
    rows = []
    for other in OTHERS:
        person = other.split(",")[1:4]
        for _ in range(4):
            rows.append([f"r{len(rows)}", *person, rng.choice("NNNY"), "Active"])
    build(run, *map(",".join, rows))
    write_list(*map(",".join, rng.sample(rows, 6)))
    run(REFRESH, "--allow-mass-deletion")

    with Store.open(Path("s.samewise")) as store:
        stored = store.snapshot().records.sources[0].table.to_pylist()
    opted_out = {record["Name"] for record in stored if record["Do not mail"] == "Y"}
    assert opted_out == {row[1] for row in rows if row[4] == "Y"}


def test_a_death_that_is_noted_only_in_a_name_is_carried(run):
    build(run, TOM, "2" + TOM[1:].replace("Reilly", "Reilly (Deceased)"))
    with Store.open(Path("s.samewise")) as store:
        store.decisions.add(1, 2, same=True)
    write_list(TOM)
    assert "(death) that is carried" in run(REFRESH)
    assert "up to date already" in run(REFRESH)
    assert value("1", "Name") == "Mr Tom Reilly (Deceased)"


def test_an_opt_out_from_one_kind_of_message_does_not_stand_for_another(run):
    header = "ID,Name,Address,Postcode,Reminder opt out,Survey opt out"
    person = "Mr Tom Reilly,3 Park Road,BA1 2QP"
    saved(Path(), list=f"{header}\n1,{person},Y,N\n2,{person},N,Y\n3,{person},Y,N\n")
    run("match list.csv --preset GBR_Individual_Default --store s.samewise")
    assert "has a flag" not in run("store delete s.samewise 3")
    run("store delete s.samewise 2")
    assert value("1", "Survey opt out") == "Y"
