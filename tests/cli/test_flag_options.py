"""Stating flags on the command line and in a job."""

import csv
import json

import pytest

from samewise.cli.main import main

CODED = """ID,Name,Address,Town,Postcode,Suppression
1,Mr John Smith,12 High Street,Leeds,LS1 4AB,S9
2,Mrs Jane Smith,12 High Street,Leeds,LS1 4AB,
3,Mr Tom Reilly,3 Park Road,Bath,BA1 2QP,
4,Mrs Ann Reilly,3 Park Road,Bath,BA1 2QP,S1
"""
MATCH = [
    "match",
    "in.csv",
    "--preset",
    "GBR_Household_Default",
    "--kind",
    "one-a-cluster",
    "--keep",
    "first",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text(CODED)
    monkeypatch.chdir(tmp_path)


def kept(tmp_path):
    rows = csv.DictReader((tmp_path / "o.csv").read_text("utf-8-sig").splitlines())
    return [(row["ID"], row["Suppression"]) for row in rows]


def test_codes_stop_the_export_until_they_are_explained(tmp_path, capsys):
    assert main([*MATCH, "--output", "o.csv"]) == 1
    message = capsys.readouterr().err
    assert '"S9", "S1"' in message
    assert '--opt-out "Suppression=VALUE"' in message
    assert not (tmp_path / "o.csv").exists()

    assert (
        main(
            [
                *MATCH,
                "--opt-out",
                "Suppression=S1",
                "--deceased",
                "Suppression=S9",
                "--output",
                "o.csv",
            ]
        )
        == 0
    )
    assert kept(tmp_path) == [("2", ""), ("3", "S1")]
    assert (
        "Opt-outs: Suppression=S1\nDeceased: Suppression=S9\nGone away: none found"
        in capsys.readouterr().err
    )


def test_a_column_is_said_to_hold_no_flags(tmp_path):
    assert main([*MATCH, "--opt-out", "Suppression=", "--output", "o.csv"]) == 0
    assert kept(tmp_path) == [("1", "S9"), ("3", "")]


def test_a_job_states_flags_with_or_without_a_kind(tmp_path):
    flags = [
        {"source": "in", "column": "Suppression", "values": ["S1"]},
        {"source": "in", "column": "Suppression", "values": ["S9"], "kind": "gone-away"},
    ]
    for stated, status in [([], 1), (flags, 0)]:
        export = {
            "kind": "one-a-cluster",
            "keep": {"pick": "first"},
            "file": "o.csv",
            "opt_outs": stated,
        }
        job = {
            "sources": [{"file": "in.csv"}],
            "settings": "GBR_Household_Default",
            "exports": [export],
        }
        (tmp_path / "job.json").write_text(json.dumps(job))
        assert main(["run", "job.json"]) == status
    assert kept(tmp_path) == [("2", ""), ("3", "S1")]
