import csv

import pytest

from samewise.cli.main import main
from samewise.store.store import Store
from store.samples import COLUMNS, PASSPHRASE, PEOPLE, built, clusters, rows_of

IDA = ["n", "Ida Nash", "2 Fore Street", "Looe", "PL13 1AA", ""]


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Return a function that runs a command, with STORE for people.samewise, and gives its text."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SAMEWISE_PASSPHRASE", raising=False)
    built(tmp_path / "people.samewise").close()

    def run(command, *more, status=0):
        assert main([*command.replace("STORE", "people.samewise").split(), *more]) == status
        return "".join(capsys.readouterr())

    return run


def write(path, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([list(COLUMNS), *rows])


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def stored(folder, passphrase=None):
    with Store.open(folder / "people.samewise", passphrase) as store:
        return clusters(store)


def test_search(run):
    found = run(
        "search STORE", "NAME=Mr Tobias Quennell", "address=9 Saltmarsh Close, Wymondham, NR18 0XS"
    )
    assert found.split()[:4] == ["Exact", "cluster", "7", "d1,"]
    assert "No record matches" in run("search STORE NAME=Nobody")
    assert "Ilkley" in run("search STORE --id c1")
    assert len(run("search STORE --cluster 1").splitlines()) == 3
    assert '"Spouse"' in run("search STORE NAME:Spouse=Ida", status=1)
    assert "Give fields" in run("search STORE", status=1)


def test_screen(run, tmp_path):
    write(tmp_path / "list.csv", [IDA, rows_of(PEOPLE)[-1]])
    assert "1 of 2 rows matched" in run("screen STORE list.csv --output all.csv")
    assert [(row["match_level"], row["matched_id"]) for row in read(tmp_path / "all.csv")] == [
        ("4", ""),
        ("0", "d1"),
    ]
    run("screen STORE list.csv --output clean.csv --keep unmatched")
    assert [row["Id"] for row in read(tmp_path / "clean.csv")] == ["n"]


def test_refresh_only_previews_until_told_to_apply(run, tmp_path):
    before = stored(tmp_path)
    write(tmp_path / "next.csv", [*rows_of(PEOPLE)[:-1], IDA])
    assert "1 added, 0 updated, 6 unchanged, 1 deleted" in run(
        "refresh STORE next.csv --delete-missing --moves m.csv"
    )
    assert [list(row.values()) for row in read(tmp_path / "m.csv")] == [
        ["", "8", "1"],
        ["7", "", "1"],
    ]
    write(tmp_path / "bad.csv", [IDA, IDA])
    assert "row 2" in run("refresh STORE bad.csv --apply", status=1)
    assert stored(tmp_path) == before
    run("refresh STORE next.csv --apply")
    assert stored(tmp_path) == before | {8: "n"}


def test_records_and_decisions(run, tmp_path):
    assert "Add: new" in run("store put STORE Id=n Name=Nash")
    assert "c1, n" in run("store decide STORE same n c1 --note married")
    assert "c1 and n are the same" in run("store decide STORE different n c1", status=1)
    assert "married" in run("store decisions STORE")
    run("store decide STORE withdraw n c1")
    run("store delete STORE a3")
    assert "delete  removed  records 3" in run("store history STORE --last 1")
    assert stored(tmp_path) == {1: "a1 a2", 4: "b1 b2", 6: "c1", 7: "d1", 9: "n"}


def test_rules_and_info(run):
    run("store rules STORE --preset GBR_Location_Default --search-only --cluster-management off")
    run("store learn STORE")
    info = run("store info STORE")
    assert "7 records" in info
    assert "GBR_Location_Default: search only" in info
    assert "cluster management off" in info
    assert "Location" not in run("store rules STORE --remove GBR_Location_Default")


def test_tags_are_changed(run):
    run("store rules STORE --map Notes=GENERIC_STRING:Account --untag Town")
    tags = (
        "Id=UNIQUE_ID, Name=NAME, Street=ADDRESS, Postcode=POSTCODE, Notes=GENERIC_STRING:Account"
    )
    assert tags in run("store info STORE")
    assert 'no column "Fax"' in run("store rules STORE --map Fax=PHONE", status=1)


def test_backup_erase_and_restore(run, tmp_path):
    before = stored(tmp_path)
    run("store backup STORE")
    run("store backup STORE --to elsewhere.bak")
    assert "elsewhere.bak (not encrypted)" in run("store erase STORE d1")
    run("store restore STORE elsewhere.bak")
    assert stored(tmp_path) == before
    assert len(run("store backups STORE").splitlines()) == 3
    assert "Removed elsewhere.bak" in run("store erase STORE --remove-backups")
    assert "no backups" in run("store backups STORE")


def test_encrypting_names_the_backups_and_restoring_one_keeps_it(run, tmp_path, monkeypatch):
    run("store backup STORE --to plain.bak")
    monkeypatch.setenv("SAMEWISE_NEW_PASSPHRASE", PASSPHRASE)
    assert "plain.bak (not encrypted)" in run("store passphrase STORE")
    monkeypatch.delenv("SAMEWISE_NEW_PASSPHRASE")
    assert "passphrase is needed" in run("store restore STORE plain.bak", status=1)

    monkeypatch.setenv("SAMEWISE_PASSPHRASE", PASSPHRASE)
    assert "the store still is" in run("store restore STORE plain.bak")
    assert "Removed plain.bak" in run("store backups STORE --remove")
    assert b"Harcastle" not in (tmp_path / "people.samewise").read_bytes()


def test_a_store_gains_columns_and_a_source(run, tmp_path):
    with (tmp_path / "new.csv").open("w", newline="") as file:
        csv.writer(file).writerows([[*COLUMNS, "Region"], [*IDA, "West"]])
    assert "--add-columns" in run("refresh STORE new.csv")
    run("refresh STORE new.csv --add-columns --apply")
    run("store add-column STORE Mobile --tag PHONE:Mobile")
    assert "1 record added" in run("store add-source STORE new.csv --name shop")
    with Store.open(tmp_path / "people.samewise") as store:
        record = store.records.get("n", "people")
        assert (record.values["Region"], record.values["Mobile"]) == ("West", "")
        assert store.details().sources[1].name == "shop"
        assert len(store.clusters.get(record.cluster_id).members) == 2


def test_an_earlier_ruleset_is_restored(run):
    run("store rules STORE --preset GBR_Household_Default")
    assert run("store versions STORE").endswith("GBR_Household_Default (in use)\n")
    assert run("store versions STORE --restore 1").count("the same as version 1 (in use)\n") == 1


def test_passphrases_come_from_the_environment_or_the_terminal(run, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWISE_NEW_PASSPHRASE", PASSPHRASE)
    run("store passphrase STORE")
    assert "Set SAMEWISE_PASSPHRASE" in run("store info STORE", status=1)
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", "wrong")
    assert "not the store's passphrase" in run("store info STORE", status=1)
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", PASSPHRASE)
    monkeypatch.delenv("SAMEWISE_NEW_PASSPHRASE")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    typed = iter(["one thing", "another"])
    monkeypatch.setattr("getpass.getpass", lambda prompt: next(typed))
    assert "differ" in run("store passphrase STORE", status=1)
    assert stored(tmp_path, PASSPHRASE)[7] == "d1"
