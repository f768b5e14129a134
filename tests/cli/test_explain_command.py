import pytest

from samewise.cli.main import main
from samewise.store.store import Store

PEOPLE = """\
ID,Name,Address,Postcode
a1,Bill Sayce,7 Bryn Road,LL57 2AB
a2,William Sayce,7 Bryn Road,LL57 2AB
a3,William Sayce,9 Bryn Road,LL57 2AB
a4,"Ada\x1b[2J
Voss",50 Fore Street,TR1 2LL
"""


@pytest.fixture
def people(tmp_path):
    (path := tmp_path / "people.csv").write_text(PEOPLE, encoding="utf-8")
    return path


@pytest.fixture
def run(capsys):
    def run(*arguments, status=0):
        assert main([str(one) for one in arguments]) == status
        return capsys.readouterr()[status]

    return run


def test_a_match_in_a_file(run, people):
    printed = run("explain", people, "a1", "a2", "--preset", "GBR_Individual_Default")
    assert printed.startswith("a1 (cluster 1): Bill Sayce, 7 Bryn Road, LL57 2AB\n")
    assert (
        "They match at level Close." in printed and "[+] The names agree at level Close" in printed
    )
    assert "The whole rule" not in printed


def test_the_tree_shows_every_test(run, people):
    printed = run("explain", people, "a2", "a3", "--preset", "GBR_Individual_Default", "--tree")
    assert 'change the house number "9" to "7"' in printed
    assert "The whole rule" in printed and '[+] Surnames are the same (both "SAYCE")' in printed


def test_the_default_gives_its_evidence(run, people):
    printed = run("explain", people, "a1", "a2")
    assert "with a score of" in printed and "[+] Surname" in printed


def test_a_record_cannot_command_the_terminal(run, people):
    assert "a4 (cluster 4): Ada [2J Voss" in run("explain", people, "a1", "a4")


def test_a_store_knows_its_decisions(run, people, tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEWISE_PASSPHRASE", "a long enough passphrase")
    run("match", people, "--store", path := tmp_path / "people.samewise", "--encrypt")
    with Store.open(path, "a long enough passphrase") as store:
        store.decisions.add(1, 2, False)
    assert "a reviewer decided that a2 and a1 are different" in run("explain", path, "a2", "a1")
    assert "Leave out --country" in run("explain", path, "a1", "a2", "--country", "USA", status=1)
    assert "one store by itself" in run("explain", path, people, "a1", "a2", status=1)


def test_ids_that_name_no_two_records_are_refused(run, people, tmp_path):
    assert 'No record has the unique ID "zz"' in run("explain", people, "a1", "zz", status=1)
    assert "one record twice" in run("explain", people, "a1", "a1", status=1)
    (more := tmp_path / "more.csv").write_text(PEOPLE, encoding="utf-8")
    assert "Say people:a1 or more:a1" in run("explain", people, more, "a1", "a2", status=1)
    assert "level Exact" in run("explain", people, more, "people:a1", "more:a1")
