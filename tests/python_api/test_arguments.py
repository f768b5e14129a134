"""Natural arguments are taken, and the others are refused with what is wanted."""

import numpy as np
import pandas as pd
import pytest

import samewise

TWICE = pd.DataFrame(
    {
        "ID": [1, 2],
        "Name": "Elena Carnford",
        "Address": "10 Cedar St",
        "ZIP": "01040",
        "Held": [False, True],
        "Code": [0, 7],
    }
)


@pytest.fixture(scope="module")
def result():
    return samewise.dedupe(TWICE)


@pytest.mark.parametrize(
    ("column", "values", "kept"),
    [("Held", True, True), ("Held", [np.True_], True), ("Code", 7, 7), ("Code", {7.0}, 7)],
)
def test_a_flag_may_be_any_value(result, column, values, kept):
    exported = result.export("one-a-cluster", keep="first", opt_out={column: values})
    assert exported.select(["ID", column]).to_pylist() == [{"ID": 1, column: kept}]


def test_none_is_the_default(result):
    assert result.export("golden", keep=None, columns=None) == result.export("golden")
    assert "ZIP" not in samewise.dedupe(TWICE, tags=result.tags | {"ZIP": None}).tags


def test_columns_are_chosen_and_renamed(result):
    assert result.export(columns={"Name": "Who", "ID": "ID"}).column_names == ["Who", "ID"]
    assert result.export(columns=TWICE.columns[:2]).column_names == ["ID", "Name"]


def test_columns_may_be_numbered():
    numbered = TWICE.set_axis(range(6), axis=1)
    assert samewise.dedupe(numbered, tags={1: "name", 2: "address"}).summary.duplicates == 1


def test_a_dict_names_the_sources(tmp_path):
    TWICE[1:].to_csv(tmp_path / "file.csv", index=False)
    result = samewise.dedupe({"crm": TWICE[:1], "web": tmp_path / "file.csv"})
    assert result.table["source"].to_pylist() == ["crm", "web"]
    assert result.export("one-a-cluster", keep="source:web")["source"].to_pylist() == ["web"]


def test_notes_come_with_the_export(result, tmp_path):
    exported = []
    written = []
    result.export("golden", opt_out={"Held": True}, on_note=exported.append)
    result.write(tmp_path / "a.csv", "golden", opt_out={"Held": True}, on_note=written.append)
    assert exported == written == result.export_notes("golden", opt_out={"Held": True})
    assert "Held" in exported[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kind": "gold"}, "one of: all-rows"),
        ({"kind": None}, "one of: all-rows"),
        ({"golden": ["ID=first"]}, "golden must be a dict"),
        ({"golden": {"ID": sum}}, "names of their rules"),
        ({"golden": {"ID": "newest"}}, "newest:COLUMN"),
        ({"keep": "newest"}, "newest:COLUMN"),
        ({"keep": "source"}, "source:NAME"),
        ({"keep": "last"}, "not a rule"),
        ({"keep": True}, "keep must be a rule"),
        ({"merge_up_to": 2}, "one of: exact"),
        ({"opt_out": "Held"}, "opt_out must be a dict"),
        ({"opt_out": {"Held": None}}, "opt_out must be a dict"),
        ({"columns": len}, "columns must be a list"),
        ({"add_columns": {"a": "b"}}, "add_columns must be"),
        ({"line_up": ["a"]}, "line_up must be a dict"),
        ({"against": TWICE}, "name of a source"),
        ({"on_note": True}, "a function"),
        ({"colums": ["ID"]}, "Did you mean"),
    ],
)
def test_a_wrong_option_of_an_export_is_refused(result, options, message):
    with pytest.raises(samewise.SamewiseError, match=message):
        result.export(**{"kind": "golden"} | options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: samewise.dedupe(TWICE, tags=["Name"]), "tags must be a dict"),
        (lambda: samewise.dedupe(TWICE, tags={"Name": None}), "No column has a tag"),
        (lambda: samewise.dedupe(TWICE, auto=True), '"person" or "business"'),
        (lambda: samewise.dedupe(TWICE, country=["USA"]), "ISO code"),
        (lambda: samewise.dedupe(TWICE, settings={}), "name of a preset"),
        (lambda: samewise.dedupe(TWICE, skip_rejected="maybe"), "True or False"),
        (lambda: samewise.dedupe(samewise.File(None)), "path must be"),
        (lambda: samewise.dedupe(samewise.File("a.csv", header_row="top")), "header_row must"),
        (lambda: samewise.link(TWICE, TWICE, bring=True), "bring must be"),
        (lambda: samewise.Store.build(TWICE, "a.samewise"), "path must be"),
        (lambda: samewise.Store.open("a.samewise", ["secret"]), "passphrase must be text.$"),
        (lambda: samewise.dedupe(TWICE).write(None), "path must be"),
        (lambda: samewise.dedupe(TWICE).explain([1], 2), "single value"),
    ],
)
def test_a_wrong_argument_is_refused(call, message):
    with pytest.raises(samewise.SamewiseError, match=message):
        call()
