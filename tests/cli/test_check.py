import json

import pytest

from samewise.cli.main import main
from samewise.evaluate.examples import parse_examples
from samewise.evaluate.store_examples import KeptExample, rewrite_store_examples
from samewise.store.store import Store

KEYS = '[{"elementSpecifications": [{"elementType": "SURNAME"}]}]'


@pytest.fixture
def check(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.rules").write_text("Match.L1={Surname[ExactMatch] | Phone[ExactMatch]}")
    (tmp_path / "mine.json").write_text(KEYS)

    def run(*arguments):
        return main(["check", *arguments]), "".join(capsys.readouterr())

    return run


def test_a_preset_passes(check):
    assert check("GBR_Household_Default") == (
        0,
        "GBR_Household_Default has no errors.\n10 of 10 examples passed.\n",
    )


def test_faults_of_both_files_are_located(check, tmp_path):
    (tmp_path / "mine.rules").write_text("\nMatch.L0={Surnam[ExactMatch]}")
    (tmp_path / "mine.json").write_text(KEYS.replace("SURNAME", "SURNAM"))
    status, printed = check("mine.rules")
    assert status == 1
    assert "mine.rules, line 2, column 11" in printed and "mine.json, line 1, column 45" in printed


def test_keys_may_be_named_apart(check, tmp_path):
    (tmp_path / "mine.json").rename(tmp_path / "keys.json")
    assert "--keys FILE" in check("--rules", "mine.rules")[1]
    assert check("--rules", "mine.rules", "--keys", "keys.json")[0] == 0


def test_a_warning_passes_but_a_failed_example_does_not(check, tmp_path):
    status, printed = check("mine.rules")
    assert status == 0 and "Warning: Records can match as Close on phone number" in printed
    phone = {"PHONE": "0113 496 0721"}
    example = {
        "expect": "Close",
        "note": "Phone",
        "left": phone | {"NAME": "A Lee"},
        "right": phone,
    }
    (tmp_path / "mine.examples.json").write_text(json.dumps([example]))
    status, printed = check("mine.rules")
    assert (
        status == 1
        and "Example 1 (Phone) should be Close. They match as Close but would never be compared"
        in printed
    )


def test_the_examples_sealed_in_a_store_are_run_when_it_is_named(check, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", "correct horse")
    (tmp_path / "people.csv").write_text("Name\nAnn Lee\nBob Lee\n")
    assert (
        main(
            [
                "match",
                "people.csv",
                "--map=Name=NAME",
                "--auto=person",
                "--store=people.samewise",
                "--encrypt",
            ]
        )
        == 0
    )
    pair = {
        "expect": "Apart",
        "note": "Siblings",
        "left": {"NAME": "Ann Lee"},
        "right": {"NAME": "Bob Lee"},
    }
    with Store.open(tmp_path / "people.samewise", "correct horse") as store:
        rewrite_store_examples(
            store, lambda _: [KeptExample(*parse_examples(json.dumps([pair])), (1, 2))]
        )
    assert check("mine.rules")[0] == 0
    status, printed = check("mine.rules", "--store", "people.samewise")
    assert status == 1 and "Example 1 (Siblings) should be Apart" in printed
    assert check("GBR_Individual_Default", "--store", "people.samewise")[0] == 0


def test_errors_suggestions_and_tuning_from_a_file_of_labels(check, tmp_path):
    people = [f"{name} Lee,K{number // 2}" for number, name in enumerate(["Ann", "Bob"] * 30)]
    (tmp_path / "people.csv").write_text("\n".join(["Name,Account", *people]))
    truth = [f"{number + 1},{number // 2}" for number in range(60)]
    (tmp_path / "truth.csv").write_text("\n".join(["row,cluster", *truth]))
    (tmp_path / "old.rules").write_text("Match.L0={Phone[ExactMatch]}")
    (tmp_path / "old.json").write_text(KEYS)
    options = ["--data", "people.csv", "--labels", "truth.csv"]
    options += ["--map", "Name=NAME", "--map", "Account=GENERIC_STRING"]

    _, printed = check("old.rules", *options)
    assert "30  Phone numbers are blank in both records (Match.L0)" in printed
    assert "1. Also match when" in printed
    check("old.rules", *options, "--tune", "new.rules")
    assert "F1 100.0%" in check("new.rules", *options)[1]


def test_accuracy_and_impact_on_records(check, tmp_path):
    (tmp_path / "people.csv").write_text("Name,Who\nAnn Lee,1\nA Lee,1\nBob Lee,2\nCy Okell,\n")
    (tmp_path / "old.rules").write_text("Match.L0={Full_Name[ExactMatch]}")
    (tmp_path / "old.json").write_text(KEYS)
    status, printed = check(
        "mine.rules",
        "--data",
        "people.csv",
        "--map",
        "Name=NAME",
        "--truth",
        "Who",
        "--against",
        "old.rules",
    )
    assert status == 0
    assert "Precision 33.3%, recall 100.0%, F1 50.0%, from 3 labelled records" in printed
    assert "Pairs gained 3 Pairs lost 0" in " ".join(printed.split())
