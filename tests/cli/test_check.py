import json

import pytest

from samewise.cli.main import main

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
    assert check("GBR_Household_Default") == (0, "GBR_Household_Default has no errors.\n10 of 10 examples passed.\n")


def test_faults_of_both_files_are_located(check, tmp_path):
    (tmp_path / "mine.rules").write_text("\nMatch.L0={Surnam[ExactMatch]}")
    (tmp_path / "mine.json").write_text(KEYS.replace("SURNAME", "SURNAM"))
    status, said = check("mine.rules")
    assert status == 1
    assert "mine.rules, line 2, column 11" in said and "mine.json, line 1, column 45" in said


def test_keys_may_be_named_apart(check, tmp_path):
    (tmp_path / "mine.json").rename(tmp_path / "keys.json")
    assert "--keys FILE" in check("--rules", "mine.rules")[1]
    assert check("--rules", "mine.rules", "--keys", "keys.json")[0] == 0


def test_a_warning_passes_but_a_failed_example_does_not(check, tmp_path):
    status, said = check("mine.rules")
    assert status == 0 and "Warning: Records can match as Close on phone number" in said
    phone = {"PHONE": "0113 496 0721"}
    example = {"expect": "Close", "note": "Phone", "left": phone | {"NAME": "A Lee"}, "right": phone}
    (tmp_path / "mine.examples.json").write_text(json.dumps([example]))
    status, said = check("mine.rules")
    assert status == 1 and "Example 1 (Phone) should be Close. They match as Close but would never be compared" in said


def test_accuracy_and_impact_on_records(check, tmp_path):
    (tmp_path / "people.csv").write_text("Name,Who\nAnn Lee,1\nA Lee,1\nBob Lee,2\nCy Okell,\n")
    (tmp_path / "old.rules").write_text("Match.L0={Full_Name[ExactMatch]}")
    (tmp_path / "old.json").write_text(KEYS)
    status, said = check(
        "mine.rules", "--data", "people.csv", "--map", "Name=NAME", "--truth", "Who", "--against", "old.rules"
    )
    assert status == 0 and "Precision 33.3%, recall 100.0%, from 3 labelled records" in said
    assert "Pairs gained 3 Pairs lost 0" in " ".join(said.split())
