"""Ordinary do-not-contact files on the command line, with no options."""

import csv
import json

import numpy as np
import pytest

import samewise
from exporting import cells, sheets, source
from samewise.cli.main import main
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.export.exporter import Exporter
from samewise.export.spec import ExportKind
from samewise.jobs.model import Job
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


IDA = "Name,Postcode\nIda Wrenn,TR1 2LL\nCy Bell,LS1 4AB\n"


@pytest.fixture
def screen_with(run, tmp_path):
    """Screen the list against dnc and one more file. Return the IDs that stay, and the messages."""
    (tmp_path / "dnc.csv").write_text(DO_NOT_CONTACT["emails"])

    def screen_with(name, content, options="--against dnc"):
        (tmp_path / f"{name}.csv").write_text(content)
        said = run(f"match list.csv dnc.csv {name}.csv --kind screened {options} --output out.csv")
        return cells(read(tmp_path / "out.csv"), "ID"), said

    return screen_with


@pytest.mark.parametrize(
    "name", ["bereavement", "deaths", "bereavement_register", "TBR2026", "mortascreen", "no-mail"]
)
def test_a_register_is_known_by_its_name(screen_with, name):
    kept, said = screen_with(name, IDA)
    assert kept == ["4"]
    assert f"Screened: list. Used as do-not-contact lists: dnc and {name} (going by its" in said


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("Date of death", "2020-01-04"),
        ("Gone away", "Y"),
        ("Do not mail", "Y"),
        ("Status", "Deceased"),
    ],
)
def test_a_register_is_known_by_its_flags(screen_with, column, value):
    content = f"Name,Postcode,{column}\nIda Wrenn,TR1 2LL,{value}\nCy Bell,LS1 4AB,{value}\n"
    kept, said = screen_with("march", content)
    assert kept == ["4"]
    assert "march (going by its rows' flags)" in said


@pytest.mark.parametrize(
    ("name", "column", "values", "options"),
    [
        ("deadline", "Deceased", "YN", ""),
        ("casino_mailing", "Email consent", "NN", ""),
        ("april", "Unsubscribed", "YY", "--opt-out Unsubscribed="),
    ],
)
def test_a_second_list_is_screened_too(screen_with, name, column, values, options):
    content = (
        f"ID,Name,Postcode,{column}\n5,Al Li,M1 1AE,{values[0]}\n6,Cy Bell,LS1 4AB,{values[1]}\n"
    )
    kept, said = screen_with(name, content, options)
    assert kept == ["1", "4", "5", "6"]
    assert f"Screened: list and {name}. Used as the do-not-contact list: dnc (going" in said


def test_several_sources_can_be_chosen(screen_with, tmp_path):
    kept, said = screen_with("march", IDA, "--against march.csv --against dnc")
    assert kept == ["4"]
    assert "Screened: list. Used as do-not-contact lists: dnc and march." in said

    result = samewise.dedupe([tmp_path / f"{name}.csv" for name in ("list", "dnc", "march")])
    notes = result.export_notes("screened", against=["march", "dnc"])
    assert "Screened: list. Used as do-not-contact lists: dnc and march." in notes


@pytest.mark.parametrize("against", ["dnc", ["dnc", "march"]])
def test_a_job_names_one_source_or_several(run, tmp_path, against):
    (tmp_path / "dnc.csv").write_text(DO_NOT_CONTACT["emails"])
    (tmp_path / "march.csv").write_text(IDA)
    job = {
        "sources": [{"file": f"{name}.csv"} for name in ("list", "dnc", "march")],
        "exports": [{"kind": "screened", "against": against, "file": "out.csv"}],
    }
    assert Job.from_json(job).to_json()["exports"][0]["against"] == against
    (tmp_path / "job.json").write_text(json.dumps(job))
    screened = "list and march" if against == "dnc" else "list"
    assert f"Screened: {screened}. " in run("run job.json")


def test_a_list_that_sounds_like_a_register_does_not_make_the_others_lists(run, tmp_path):
    (tmp_path / "stop_smoking.csv").write_text(CUSTOMERS)
    (tmp_path / "dnc.csv").write_text(DO_NOT_CONTACT["emails"])
    (tmp_path / "deaths.csv").write_text(IDA)
    run("match stop_smoking.csv deaths.csv dnc.csv --kind screened --against dnc --output out.csv")
    assert cells(read(tmp_path / "out.csv"), "ID") == ["4"]


def test_a_register_is_not_written_among_the_rows_that_a_store_leaves(run, tmp_path, capsys):
    (tmp_path / "dnc.csv").write_text(DO_NOT_CONTACT["emails"])
    (tmp_path / "deaths.csv").write_text(IDA)
    run("match dnc.csv --store dnc.samewise")
    command = "screen dnc.samewise list.csv deaths.csv --keep unmatched --output out.csv"
    assert main(command.split()) != 0
    assert "The people in deaths" in capsys.readouterr().err
    said = run(command.replace(" deaths.csv", ""))
    assert "Screened: list. Used as the do-not-contact list: dnc." in said


def test_only_a_removed_rows_flags_pass_and_in_each_files_own_words(run, tmp_path):
    ann = "Ann Voss,4 Mill Lane,BA1 1AA"
    bob = "Bob Okell,7 Bryn Road,LL57 2AB"
    (tmp_path / "a.csv").write_text(
        "ID,Name,Address,Postcode,Email,Do not mail\n"
        f"1,{ann},tq@mail.example,Y\n2,{bob},,Y\n3,{bob},,N\n"
    )
    (tmp_path / "b.csv").write_text(f"ID,Name,Address,Postcode,Send mail\n4,{ann},Yes\n")
    (tmp_path / "dnc.csv").write_text(DO_NOT_CONTACT["emails"])
    preset = "--preset GBR_Individual_Default"
    run(f"match a.csv b.csv dnc.csv {preset} --kind screened --output files.csv")
    run(f"match dnc.csv {preset} --store dnc.samewise")
    run("screen dnc.samewise a.csv b.csv --keep unmatched --output against.csv")
    for name in ("files", "against"):
        rows = cells(read(tmp_path / f"{name}.csv"), "ID", "Do not mail", "Send mail")
        assert rows == [("2", "Y", ""), ("3", "N", ""), ("4", "Y", "No")], name
