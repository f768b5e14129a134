import csv
import random

import numpy as np
import pyarrow as pa
import pytest

import samewise
from invented_people import word
from samewise.cli.main import main
from samewise.core.errors import SamewiseError
from samewise.core.shipped import RESOURCES
from samewise.export.spec import Export
from samewise.io.files import read_file
from samewise.jobs.confinement import confined
from samewise.jobs.linking.one_to_one import _odds_factor
from samewise.jobs.model import Job, JobSource, Link
from samewise.jobs.runner import run_job
from samewise.library.workspace import Workspace

LIST = """ID,Name,Address,Postcode
1,Alice Thornbury,4 Mill Lane,LS1 4AB
2,A Thornbury,4 Mill Lane,LS1 4AB
3,Dora Pell,2 Kings Road,HU1 2AA
"""
GIFTS = """Ref,Donor,Street,Post code,Total
G7,Mrs Alice Thornbury,4 Mill Ln,LS14AB,120
G8,Colin Voss,9 High Street,BA1 5AL,35
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "list.csv").write_text(LIST)
    (tmp_path / "gifts.csv").write_text(GIFTS)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def cells(path, name):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return [row[name] for row in csv.DictReader(file)]


def at_one_address(*names):
    return pa.table(
        {
            "ID": [f"R{number}" for number in range(len(names))],
            "Name": names,
            "Address": ["12 High Street"] * len(names),
            "Postcode": ["GL50 3BB"] * len(names),
        }
    )


def pairs(table, other, id_column="ID", **options):
    linked = samewise.link(table, other, one_to_one=True, **options).table
    return dict(zip(linked[id_column].to_pylist(), linked["matched_id"].to_pylist(), strict=True))


def test_the_command_writes_the_list_and_the_unmatched_rows_of_each(folder, capsys):
    command = "link list.csv gifts.csv --one-to-one --bring Total --output out.csv"
    assert main(command.split()) == 0
    assert cells("out.csv", "matched_id") == ["G7", "", ""]
    assert cells("out.csv", "Total") == ["120", "", ""]
    assert cells("out-Only-in-list.csv", "ID") == ["2", "3"]
    assert cells("out-Only-in-other.csv", "Ref") == ["G8"]
    assert "1 of 3 rows of list matched 1 of 2 rows of gifts." in capsys.readouterr().out


def test_a_store_is_linked_to_and_not_changed(folder):
    samewise.Store.build("gifts.samewise", "gifts.csv").close()
    command = "link list.csv gifts.samewise --bring Total --no-unmatched --output out.csv"
    assert main(command.split()) == 0
    assert cells("out.csv", "Total") == ["120", "120", ""]
    assert not (folder / "out-Only-in-list.csv").exists()

    linked = samewise.link("list.csv", "gifts.samewise", bring="Total", one_to_one=True)
    assert linked.table["matched_id"].to_pylist() == ["G7", None, None]
    assert linked.unmatched["ID"].to_pylist() == ["2", "3"]
    assert linked.other_unmatched["Ref"].to_pylist() == ["G8"]
    assert linked.overlap.other_rows == 2


def test_a_store_of_several_sources_names_the_source_of_each_match(folder):
    more = pa.table({"ID": ["G7"], "Name": ["Dora Pell"], "Address": ["2 Kings Rd, HU1 2AA"]})
    samewise.Store.build("all.samewise", {"gifts": "gifts.csv", "more": more}).close()
    linked = samewise.link("list.csv", "all.samewise").table
    assert linked["matched_source"].to_pylist() == ["gifts", "gifts", "more"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--bring Totl --output out.csv", 'no column "Totl"'),
        ("--output gifts.csv", "input"),
    ],
)
def test_a_wrong_option_is_refused(folder, capsys, arguments, message):
    assert main(["link", "list.csv", "gifts.csv", *arguments.split()]) != 0
    assert message in capsys.readouterr().err
    assert (folder / "gifts.csv").read_text() == GIFTS


def test_a_saved_job_links(folder):
    sources = (JobSource(file="list.csv"), JobSource(file="gifts.csv"))
    job = Job.from_json(Job(sources, link=Link(bring=("Total",), file="out.csv")).to_json())
    outcome = run_job(job, Workspace(folder))
    assert cells("out.csv", "Total") == ["120", "120", ""]
    assert len(outcome.files) == 3

    with pytest.raises(SamewiseError, match="outside the workspace"):
        confined(Job(sources, link=Link(file="../out.csv")), Workspace(folder))
    with pytest.raises(SamewiseError, match="two sources"):
        Job(sources[:1], link=Link()).check_can_be_saved()
    with pytest.raises(SamewiseError, match="another job"):
        Job(sources, link=Link(), exports=(Export(file="a.csv"),)).check_can_be_saved()


def test_a_row_takes_its_second_choice_so_that_another_is_not_left_out():
    table = at_one_address("J Fisher", "John Fisher")
    other = at_one_address("John Fisher", "Jane Fisher")
    assert pairs(table, other) == {"R0": "R1", "R1": "R0"}


def test_a_row_that_fits_two_unused_people_matches_neither():
    other = at_one_address("Mr John Fisher", "Mrs Jane Fisher")
    assert pairs(at_one_address("J Fisher"), other) == {"R0": None}


@pytest.mark.parametrize("copies", [3, 40])
def test_copies_are_paired_off(copies):
    table = at_one_address(*["Andrew Fisher"] * copies)
    matched_ids = list(pairs(table, table.slice(1)).values())
    assert len(set(matched_ids)) == copies
    assert matched_ids.count(None) == 1


def test_an_empty_side_matches_nothing():
    table = at_one_address("Andrew Fisher", "Joan Clarke")
    tags = {"ID": "UNIQUE_ID", "Name": "NAME", "Address": "ADDRESS", "Postcode": "POSTCODE"}
    assert pairs(table, table[:0], tags=tags, other_tags=tags) == {"R0": None, "R1": None}
    assert pairs(table[:0], table, tags=tags, other_tags=tags) == {}


@pytest.mark.parametrize("settings", [None, "GBR_Contact_Default"])
def test_the_order_of_rows_plays_no_part(settings):
    sample = read_file(RESOURCES / "sample.csv").table
    id_column = sample.column_names[0]
    generator = np.random.default_rng(1)
    sides = [sample.take(generator.permutation(len(sample))[:200]) for _ in range(2)]
    shuffled = [side.take(generator.permutation(200)) for side in sides]

    found = pairs(*sides, id_column, settings=settings)
    assert found == pairs(*shuffled, id_column, settings=settings)
    used = [matched_id for matched_id in found.values() if matched_id]
    assert len(used) == len(set(used)) > 0


def invented_players(count, seed):
    rng = random.Random(seed)
    rows = []
    for number in range(count):
        born = f"{rng.randint(1940, 1999)}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}"
        rows.append(
            {
                "ID": f"{seed}-{number}",
                "First name": word(rng),
                "Surname": word(rng),
                "Date of birth": born,
                "Town": word(rng),
            }
        )
    return rows


@pytest.mark.parametrize(("strangers", "is_linked"), [(0, True), (1500, False)])
def test_another_forename_is_passed_over_only_if_nearly_every_row_matches(strangers, is_linked):
    shared = invented_players(600, 1)
    renamed = [{**shared[0], "First name": "Lefty"}, *shared[1:]]
    table = pa.Table.from_pylist(renamed + invented_players(strangers, 2))
    other = pa.Table.from_pylist(shared + invented_players(strangers, 3))
    assert (pairs(table, other)["1-0"] == "1-0") == is_linked


def test_a_near_miss_gains_most_where_few_rows_are_left_free():
    assert _odds_factor(10_000, 10_000, 100) < 5
    assert _odds_factor(10_000, 10_000, 9_000) > 100


@pytest.mark.parametrize("one_to_one", [False, True])
def test_a_couple_is_linked_to_either_partner(folder, one_to_one):
    (folder / "a.csv").write_text(
        "ID,Name,Address,Postcode\n"
        "A1,Una Birtle & Vic Naismith,15 Cru Road,GL5 1AB\n"
        "A2,Ann Jones,4 Mill Lane,LS1 4AB\n"
        "A3,Mr & Mrs C Voss,9 High Street,BA1 5AL\n"
        "A4,Peter Jones,4 Mill Lane,LS1 4AB\n"
    )
    (folder / "b.csv").write_text(
        "ID,Name,Address,Postcode\n"
        "B1,Vic Naismith,15 Cru Road,GL5 1AB\n"
        "B2,John Lee and Ann Jones,4 Mill Lane,LS1 4AB\n"
        "B3,Mrs Ida Voss,9 High Street,BA1 5AL\n"
    )
    linked = samewise.link("a.csv", "b.csv", one_to_one=one_to_one)
    linked.write("out.csv")
    assert cells("out.csv", "matched_id") == ["B1", "B2", "B3", ""]
    assert cells("out.csv", "match_status")[:2] == ["3", "3"]
