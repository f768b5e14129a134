"""Every front end tells what an upgrade changed, and that a copy may be behind."""

import csv
import os
import shutil

import pytest

import samewise
from samewise.cli.main import main
from samewise.jobs.model import Job
from samewise.jobs.runner import Runner
from samewise.store.store import Store
from store.outdated import REGROUPED, outdated
from store.samples import PASSPHRASE, built, clusters

SUMMARY = "1 merger and 1 split of clusters, and gave 2 records another cluster ID"


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_the_report_stays_in_the_store_and_the_backup_is_the_old_file(path, passphrase):
    old_bytes = outdated(path, passphrase).read_bytes()
    with Store.open(path, passphrase) as store:
        assert clusters(store) == {1: "a1 a2 a3", 4: "b1 b2", 6: "c1", 7: "d1", 8: "e1"}
        assert store.clusters.get(5).id == 4
        assert SUMMARY in store.notices[0]
        assert "2 records got another cluster ID" in store.history.events()[0].outcome
        backup = path.with_name(store.upgrades.latest().backup)

    assert path.read_bytes() != old_bytes
    with Store.open(shutil.copy(backup, path.with_stem("again")), passphrase) as store:
        assert SUMMARY in store.notices[0]

    with Store.open(path, passphrase) as store:
        assert store.notices == ()
        store.records.delete("b1")
        store.records.erase([8])
        regrouped = store.upgrades.regrouped()
    assert regrouped.internal_ids.tolist() == [5, 7]
    assert (regrouped.old_clusters.tolist(), regrouped.new_clusters.tolist()) == ([5, 7], [4, 7])


def test_the_command_line(path, capsys):
    assert main(["search", str(outdated(path)), "--id", "b1"]) == 0
    printed = capsys.readouterr().err
    assert printed.count(SUMMARY) == 1
    assert "samewise store upgrade" in printed

    changes = path.with_name("regrouped.csv")
    assert main(["store", "upgrade", str(path), "--changes", str(changes)]) == 0
    assert SUMMARY in capsys.readouterr().out
    with changes.open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [
        (row["Id"], int(row["old_cluster_id"]), int(row["new_cluster_id"])) for row in rows
    ] == REGROUPED


def test_python(path):
    with pytest.warns(samewise.StoreWarning, match=SUMMARY) as caught:
        store = samewise.Store.open(outdated(path))
    with store:
        table = store.regrouped().select(["Id", "old_cluster_id", "new_cluster_id"])
    assert [tuple(row.values()) for row in table.to_pylist()] == REGROUPED
    assert caught[0].filename == __file__


def test_a_job(path):
    outcome = Runner(Job(store=str(outdated(path)))).run()
    assert SUMMARY in outcome.notes[0]


@pytest.mark.usefixtures("no_pause")
@pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody copy an open store")
def test_a_copy_that_may_be_behind(path, capsys):
    with built(path) as store:
        store.records.delete("a1")
        copy = shutil.copy(path, path.with_stem("copy"))

    assert main(["store", "info", str(copy)]) == 0
    assert "may be behind" in capsys.readouterr().err
    with pytest.warns(samewise.StoreWarning, match="may be behind"):
        samewise.Store.open(copy).close()
