"""The store commands say enough for a user to tell what happened."""

import csv
import shutil

import pytest

from samewise.approaches.automated.settings import Automated
from samewise.cli.main import main
from samewise.standardise import pipeline
from store.samples import PASSPHRASE, PEOPLE, built, source


@pytest.fixture
def path(tmp_path):
    return tmp_path / "people.samewise"


@pytest.fixture
def run(path, capsys):
    """Return a function that runs a store command on the store, and gives its text."""

    def run(command, *more):
        assert main(["store", command, str(path), *more]) == 0
        return "".join(capsys.readouterr())

    return run


def test_records_are_named_with_their_sources_if_there_are_several(path, run):
    built(path, source(name="north"), source(name="south")).close()
    printed = run("decide", "same", "c1", "d1", "--source", "north", "--other-source", "south")
    assert "c1 (north), c1 (south)" in printed
    assert "c1 (north) and d1 (south) are the same" in run("decisions")


def test_a_record_that_a_decision_leaves_between_two_others_is_explained(path, run):
    built(path).close()
    assert "Cluster 3 is ambiguous" in run("decide", "different", "a1", "a2")


def test_versions_of_one_name_are_told_apart(path, run):
    with built(path, settings=Automated("person")) as store:
        store.sources.add(source(PEOPLE.replace("Edmund", "Edward"), name="shop"))
    printed = run("versions", "--restore", "1")
    assert "version 1 with its model learned again" in printed
    assert "the same as version 1 (in use)" in printed
    assert "not the cluster IDs" in printed


def test_encrypting_and_backups_that_are_known_only_by_name(path, run, monkeypatch):
    built(path).close()
    shutil.copy(path, path.with_suffix(".2020-01-01T000000-01.samewise-backup"))
    monkeypatch.setenv("SAMEWISE_NEW_PASSPHRASE", PASSPHRASE)
    assert "is now encrypted" in run("passphrase")

    shutil.copy(path, path.with_suffix(".2020-01-01T000000-02.samewise-backup"))
    path.with_suffix(".2020-01-01T000000-03.samewise-backup").write_text("torn")
    printed = run("backups")
    assert "01.samewise-backup (not encrypted)" in printed
    assert "02.samewise-backup (encrypted)" in printed
    assert "03.samewise-backup\n" in printed


def test_an_upgrade_mentions_scores_and_has_a_column_for_sources(path, run, monkeypatch):
    built(path, source(name="north"), source(name="south")).close()
    monkeypatch.setattr(pipeline, "STANDARDISER_VERSION", pipeline.STANDARDISER_VERSION + 1)
    changes = path.with_name("changes.csv")
    assert "Scores and match levels" in run("upgrade", "--changes", str(changes))
    with changes.open(newline="", encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[-1] == "source"
