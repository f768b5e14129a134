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
    "a register": "Number,Date registered\n07700900202,2020-01-03\n01943496003,2021-03-04\n",
    "bare emails and phones": "tq@mail.example\n01943 496003\n",
    "deceased": (
        "Forename,Surname,Postcode,Date of death\n"
        "Tobias,Quennell,NR180XS,2020-01-04\nPriya,Raman,LS29 8HD,\n"
    ),
    "gone away": (
        'Address\n"9 Saltmarsh Cl, Wymondham NR18 0XS"\n"77 Viaduct Rd, Ilkley, LS29 8HD"\n'
    ),
    "house and postcode": "House No,Postcode\n9,NR18 0XS\n77,LS29 8HD\n",
    "mixed": "Contact\ntq@mail.example\n01943 496003\nother@mail.example\n",
    "split phones": "07700,900202\n01943,496003\n",
    "split phones without their zero": "7700,900202\n1943,496003\n",
    "split phones with a name and a date": "Al,07700,900202,2020-01-03\nBo,01943,496003,\n",
    "STD code": "STD Code,Number\n07700,900202\n01943,496003\n01943,900201\n",
    "area code last": "Phone,Area Code\n900202,(07700)\n496003,(01943)\n",
    "area code of some": "Area Code,Phone\n,07700 900202\n01943,496003\n",
    "country code": "Country Code,Phone\n44,7700900202\n+44,1943496003\n",
    "country and area code": "Country Code,Area Code,Number\n44,7700,900202\n44,01943,496003\n",
    "bare country and area code": "44,7700,900202\n44,1943,496003\n",
    "Outlook": "Tobias Quennell <tq@mail.example>; Raman, Priya <priya@raman.example>",
    "Outlook on many lines": "TQ <tq@mail.example>; Al <al@li.example>;\nP <priya@raman.example>\n",
    "emails with commas": "al@li.example, tq@mail.example,\npriya@raman.example\n",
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


US_LISTS = {
    "whole": "ID,Phone\n1,(202) 555-0123\n2,208-555-0123\n3,303.555.0188\n",
    "split": "ID,Area Code,Phone\n1,202,555-0123\n2,208,555-0123\n3,303,555-0188\n",
    "two split": (
        "ID,Home Area Code,Home Phone,Work Area Code,Work Phone\n"
        "1,202,5550123,,\n2,208,5550123,202,5550188\n3,208,5550177,303,5550188\n"
    ),
}
US_REGISTRIES = {
    "bare": "202,5550123\n303,5550188\n",
    "with a header": "Area Code,Phone Number\n202,5550123\n303,5550188\n",
    "three parts": "202,555,0123\n303,555,0188\n",
    "with a country code": "1,202,5550123\n1,303,5550188\n",
    "whole": "2025550123\n3035550188\n",
}


@pytest.mark.parametrize("registry", US_REGISTRIES)
@pytest.mark.parametrize("customers", US_LISTS)
def test_an_area_code_in_its_own_column_is_part_of_the_number(
    run, tmp_path, monkeypatch, customers, registry
):
    monkeypatch.setattr("samewise.screening.engine._FEWEST_MANY_ENTRIES", 1)
    (tmp_path / "list.csv").write_text(US_LISTS[customers])
    (tmp_path / "dnc.csv").write_text(US_REGISTRIES[registry])
    options = "--preset USA_Contact_Default"
    run(f"match list.csv dnc.csv {options} --kind screened --output files.csv")
    run(f"match dnc.csv {options} --store dnc.samewise")
    run("screen dnc.samewise list.csv --keep unmatched --output against.csv")
    for name in ("files", "against"):
        assert cells(read(tmp_path / f"{name}.csv"), "ID") == ["2"], name


@pytest.mark.parametrize(
    "command",
    [
        "match list.csv dnc.csv --kind screened",
        "match list.csv dnc.csv tps.csv --kind screened",
        "screen list.samewise dnc.csv --reverse",
        "screen list.samewise tps.csv dnc.csv --reverse",
    ],
)
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Email\n", "dnc has no entries"),
        ("Name,Email\nIda Wrenn,none@none.com\n", "No entry of the do-not-contact list dnc"),
    ],
)
def test_a_file_that_could_remove_nobody_is_refused(run, tmp_path, capsys, command, content, cause):
    (tmp_path / "dnc.csv").write_text(content)
    (tmp_path / "tps.csv").write_text("Phone\n07700 900201\n")
    run("match list.csv --store list.samewise")

    assert main([*command.split(), "--output", "out.csv"]) != 0
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out.csv").exists()


def test_an_empty_store_is_refused(run, tmp_path, capsys):
    (tmp_path / "dnc.csv").write_text("Email\n")
    run("match dnc.csv --store dnc.samewise")
    assert main(["screen", "dnc.samewise", "list.csv"]) != 0
    assert "dnc has no entries" in capsys.readouterr().err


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
