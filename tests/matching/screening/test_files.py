"""Ordinary do-not-contact files on the command line, with no options."""

import csv

import numpy as np
import pytest

from exporting import cells, sheets, source
from samewise.cli.main import main
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.export.exporter import Exporter
from samewise.export.spec import ExportKind
from samewise.jobs.steps import prepare
from samewise.library.presets import load_preset
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.standardise.lexicon import Lexicon

CUSTOMERS = """\
ID,Name,Billing Address,Billing Town,Billing Postcode,Email,Home Phone,Mobile
1,Mrs Ida Wrenn,12 Quay Street,Truro,TR1 2LL,ida@wrenn.example,01872 496001,07700 900201
2,Mr Tobias Quennell,9 Saltmarsh Close,Wymondham,NR18 0XS,tq@mail.example,,07700 900202
3,Dr Priya Raman,77 Viaduct Road,Ilkley,LS29 8HD,priya@raman.example,01943 496003,07700 900203
4,Mrs Nora Quennell,11 Saltmarsh Close,Wymondham,NR18 0XS,nq@mail.example,,07700 900204
"""
# Each of these lists the second and the third customer.
DO_NOT_CONTACT = {
    "emails": "Email\nTQ@mail.example\npriya@raman.example\nother@mail.example\n",
    "bare emails": "tq@mail.example\npriya@raman.example\n",
    "bare phones": "07700900202\n01943496003\n02079460000\n",
    "phones without their zero": "7700900202\n1943496003\n",
    "phones with their country code": "447700900202\n441943496003\n",
    "a register of numbers": "Number,Date registered\n07700900202,2020-01-03\n01943496003,2021-03-04\n",
    "bare emails and phones": "tq@mail.example\n01943 496003\n",
    "deceased": "Forename,Surname,Postcode,Date of death\nTobias,Quennell,NR180XS,2020-01-04\nPriya,Raman,LS29 8HD,\n",
    "gone away": 'Address\n"9 Saltmarsh Cl, Wymondham NR18 0XS"\n"77 Viaduct Rd, Ilkley, LS29 8HD"\n',
    "house and postcode": "House No,Postcode\n9,NR18 0XS\n77,LS29 8HD\n",
    "mixed": "Contact\ntq@mail.example\n01943 496003\nother@mail.example\n",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.csv").write_text(CUSTOMERS)

    def run(command):
        assert main(command.split()) == 0
        return "".join(capsys.readouterr())

    return run


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("kind", DO_NOT_CONTACT)
def test_an_ordinary_file_removes_the_same_people_wherever_each_list_is_kept(run, tmp_path, kind):
    (tmp_path / "dnc.csv").write_text(DO_NOT_CONTACT[kind])
    run("match list.csv dnc.csv --kind screened --output files.csv")
    run("match dnc.csv --store dnc.samewise")
    run("screen dnc.samewise list.csv --keep unmatched --output against.csv")
    run("match list.csv --store list.samewise")
    run("screen list.samewise dnc.csv --reverse --keep unmatched --output reverse.csv")
    for name in ("files", "against", "reverse"):
        assert cells(read(tmp_path / f"{name}.csv"), "ID") == ["1", "4"], name


def test_both_commands_give_the_reasons_and_count_the_thin_entries(run, tmp_path):
    (tmp_path / "dnc.csv").write_text(
        "Ref,Name,Phone\nD1,Mr Quennell,07700 900202\nD2,Priya Raman,\n"
    )
    thin = "Too thin to remove anyone: 1 entry of dnc (row 2)."
    assert thin in run("match list.csv dnc.csv --kind screened --output out.csv")
    run("match dnc.csv --store dnc.samewise")
    assert thin in run("screen dnc.samewise list.csv --keep matched --output matched.csv")

    (removed,) = tmp_path.glob("out*emoved.csv")
    for path in (removed, tmp_path / "matched.csv"):
        assert cells(read(path), "ID", "matched_id", "reason") == [
            ("2", "D1", "Same phone number as entry D1 of dnc")
        ]


def test_a_second_do_not_contact_file_is_screened_against_and_never_written(run, tmp_path):
    (tmp_path / "tps.csv").write_text("Phone\n07700 900201\n")
    (tmp_path / "unsubscribed.csv").write_text("Email\nnq@mail.example\nother@mail.example\n")
    assert "3 entries of tps and unsubscribed removed 2 of 4 rows" in run(
        "match tps.csv list.csv unsubscribed.csv --kind screened --output out.csv"
    )
    assert cells(read(tmp_path / "out.csv"), "ID") == ["2", "3"]


def test_a_reviewer_can_add_a_removal_but_not_prevent_one():
    header = "n=NAME | e=EMAIL"
    listed = source("dnc", header, "Ida Wrenn | ida@wrenn.example", "Bo Ng | bo@ng.example")
    own = source(
        "list",
        header,
        "Al Li | al@li.example",
        "Bo Ng | bo@ng.example",
        "Ida Voss | ida@voss.example",
    )
    decisions = Decisions(np.array([[0, 4]]), np.array([[1, 3]]))
    prepared = prepare(Records((listed, own)), "GBR", Lexicon(), Progress())
    matched = match(prepared, load_preset("GBR_Contact_Default"), Progress(), decisions)
    assert cells(sheets(Exporter(matched), ExportKind.SCREENED)["Removed"], "n", "reason") == [
        ("Bo Ng", "Same email address as entry 2 of dnc"),
        ("Ida Voss", "Marked by a reviewer as the same as entry 1 of dnc"),
    ]
