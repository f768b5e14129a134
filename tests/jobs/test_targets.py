import json

import pytest

import samewise
from samewise.cli.main import main
from samewise.core.errors import SamewiseError
from samewise.jobs.model import Job
from samewise.jobs.runner import run_job
from samewise.library.workspace import Workspace

FAMILY = """\
Name,Address,Postcode
Mr Martin Okell,7 Bryn Road,LL57 2AB
Martin Okell,7 Bryn Rd,LL572AB
Mrs Miriam Okell,7 Bryn Road,LL57 2AB
Rhea Voss,7 Bryn Road,LL57 2AB
Tom Ash,1 Mill Lane,BA1 1AA
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_file(text, name="list.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    return write_file


def cluster_ids(result):
    return result.table["cluster_id"].to_pylist()


@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("Name\nRhea Voss\nRHEA VOSS\nTom Ash\n", "People (automated)"),
        ("Email\nrv@mail.example\nRV@mail.example\nta@mail.example\n", "People (automated)"),
        ("Phone\n020 7946 0001\n02079460001\n0161 496 0321\n", "People (automated)"),
        ("Company\nThornby Ltd\nTHORNBY Limited\nQuay Motors plc\n", "Organisations (automated)"),
        (
            "Address,Postcode\n7 Bryn Road,LL57 2AB\n7 Bryn Rd,LL572AB\n9 Bryn Road,LL57 2AB\n",
            "GBR_Location_Default",
        ),
    ],
)
def test_one_kind_of_value_alone_is_matched_and_merged_without_warnings(write, text, settings):
    result = samewise.dedupe(write(text))
    assert (result.settings, cluster_ids(result)) == (settings, [1, 1, 3])
    assert len(result.export("one-a-cluster")) == 2
    assert result.summary.notices == ()


@pytest.mark.parametrize(
    ("find", "expected"),
    [("people", [1, 1, 3, 4, 5]), ("households", [1, 1, 1, 4, 5]), ("addresses", [1, 1, 1, 1, 5])],
)
def test_each_front_end_finds_what_is_asked(write, tmp_path, find, expected):
    name = write(FAMILY)
    assert cluster_ids(samewise.dedupe(name, find=find)) == expected

    job = Job.from_json({"sources": [{"file": name}], "find": find})
    assert json.loads(json.dumps(job.to_json()))["find"] == find
    assert run_job(job, Workspace(tmp_path)).matched.clusters.ids.tolist() == expected

    assert main(["match", name, "--find", find, "--output", "out.csv"]) == 0
    header, *lines = (tmp_path / "out.csv").read_text("utf-8-sig").splitlines()
    assert header == "Name,Address,Postcode,cluster_id,match_status"
    assert [int(line.split(",")[3]) for line in lines] == expected


def test_a_store_keeps_the_columns_that_its_settings_give(write):
    name = write(FAMILY)
    samewise.Store.build("plain.samewise", name).close()
    samewise.Store.build("scored.samewise", name, auto="person").close()
    with samewise.Store.open("plain.samewise") as store:
        assert store.result().table.column_names[-2:] == ["cluster_id", "match_status"]
    with samewise.Store.open("scored.samewise") as store:
        assert "MatchScore" in store.result().table.column_names


def test_a_store_can_be_told_to_find_something_else(write):
    samewise.Store.build("list.samewise", write(FAMILY)).close()
    assert main(["store", "rules", "list.samewise", "--find", "households"]) == 0
    with samewise.Store.open("list.samewise") as store:
        assert len(set(cluster_ids(store.result()))) == 3


def test_a_list_of_emails_does_not_decide_what_a_file_of_companies_lists(write):
    firms = write("Company,Email\nThornby Ltd,info@thornby.example\n")
    emails = write("Email\na@mail.example\nb@mail.example\n", "stop.csv")
    assert samewise.dedupe([emails, firms]).settings == "Organisations (automated)"


def test_what_cannot_be_found_says_which_columns_it_needs(write):
    with pytest.raises(SamewiseError, match="To find organisations, tag a company"):
        samewise.dedupe(write(FAMILY), find="organisations")
    with pytest.raises(SamewiseError, match="not enough to match on"):
        samewise.dedupe(write(FAMILY), tags={"Name": "GENERIC_STRING"})


def test_find_does_not_go_with_settings(write):
    name = write(FAMILY)
    with pytest.raises(SamewiseError, match="either find or settings"):
        samewise.dedupe(name, find="people", settings="GBR_Contact_Default")
    with pytest.raises(SamewiseError, match='both "find" and "settings"'):
        Job.from_json({"sources": [{"file": name}], "find": "people", "settings": "Mine"})
    with pytest.raises(SamewiseError, match="find"):
        Job.from_json({"sources": [{"file": name}], "find": "firms"})
    assert main(["match", name, "--find", "people", "--auto", "person"]) != 0
