"""A run with guessed tags stops if they would miss most duplicates."""

import pytest

import samewise
from invented_files import invented_source
from samewise.cli.main import main
from samewise.jobs.guess_checks import PoorGuessError


def table_of(columns):
    return invented_source("en", list(columns), list(columns.values())).table


def write(path, columns):
    rows = [",".join(row.values()) for row in table_of(columns).to_pylist()]
    path.write_text("\n".join([",".join(columns), *rows]), encoding="utf-8")
    return str(path)


@pytest.mark.parametrize(
    ("columns", "advice"),
    [
        ({"Item": "name", "Address": "line", "Zip": "postcode"}, "Item=NAME"),
        ({"Name": "name", "Notes": "line", "Email": "email"}, "Notes=ADDRESS"),
    ],
)
def test_the_only_names_or_addresses_must_be_used(columns, advice):
    with pytest.raises(PoorGuessError, match=advice):
        samewise.dedupe(table_of(columns))


@pytest.mark.parametrize(
    "columns",
    [
        {"Owner": "other", "Company": "firm", "Address": "line"},
        {"Created By": "other", "Address": "line", "Zip": "postcode"},
        {"Name": "name", "Bank Address": "line", "Email": "email"},
        {"Name": "name", "Xyz": "other", "Address": "line", "Abc": "other_line"},
        {"Email": "email"},
    ],
)
def test_a_column_that_is_plainly_anothers_stops_nothing(columns):
    assert len(samewise.dedupe(table_of(columns)).table) == 60


def test_most_records_must_have_a_key_unless_the_user_gave_the_tags(tmp_path, capsys):
    path = write(tmp_path / "in.csv", {"Name": "rarely", "Xyz": "code", "Amount": "amount"})
    output = tmp_path / "out.csv"
    store = tmp_path / "new.samewise"

    assert main(["match", path, "--output", str(output), "--store", str(store)]) != 0
    assert "These have no tag: Xyz, Amount." in " ".join(capsys.readouterr().err.split())
    assert not output.exists()
    assert not store.exists()
    assert main(["match", path, "--output", str(output), "--map", "Name=NAME"]) == 0


def test_doubtful_guesses_are_printed(tmp_path, capsys):
    path = write(tmp_path / "in.csv", {"X1": "name", "X2": "birth", "X3": "email"})
    main(["match", path, "--output", str(tmp_path / "out.csv")])
    assert "Check X2=DATE: Its dates" in capsys.readouterr().err
