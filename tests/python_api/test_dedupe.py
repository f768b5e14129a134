import os
import subprocess
import sys
from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import samewise
from samewise.core.shipped import RESOURCES, RULESETS

SAMPLE = RESOURCES / "sample.csv"
PEOPLE = {
    "Name": ["John Miller", "Ann Ortiz", "Jon Miller", "Ann Ortiz", None],
    "Address": ["12 Oak Street", None, "12 Oak St", None, None],
    "City": ["Boston", None, "Boston", None, None],
    "State": ["MA", None, "MA", None, None],
    "ZIP": [2134.0, None, 2134.0, None, None],
    "Phone": [None, 6172539841.0, None, 6172539841.0, None],
    "Joined": [date(2020, 1, 2), None, None, None, None],
    "Orders": [[1, 2], [], None, [3], None],
}


def cluster_ids(result):
    return result.table["cluster_id"].to_pylist()


@pytest.mark.parametrize("make", [pa.table, pd.DataFrame, pl.DataFrame])
def test_a_table_keeps_its_types_and_values(make):
    result = samewise.dedupe(make(PEOPLE))
    assert result.table.column_names == [*PEOPLE, "cluster_id", "match_status"]
    assert result.table.select(list(PEOPLE)).to_pydict() == PEOPLE
    assert result.table["ZIP"].type == pa.float64()
    assert cluster_ids(result) == [1, 2, 1, 2, 5]
    assert result.country == "USA"


@pytest.mark.parametrize(
    "read",
    [
        pd.read_csv,
        lambda path: pd.read_csv(path, dtype="category"),
        lambda path: pd.read_csv(path, dtype=object),
        lambda path: pd.read_csv(path).convert_dtypes(),
        lambda path: pd.read_csv(path).set_axis(range(900, 600, -1)),
        pl.read_csv,
        lambda path: pa.table(pl.read_csv(path)),
        lambda path: pa.concat_tables([pl.read_csv(path).to_arrow()] * 2).slice(300),
    ],
)
def test_a_table_matches_as_its_file_does(read):
    from_table = samewise.dedupe(read(SAMPLE))
    from_file = samewise.dedupe(SAMPLE)
    assert from_table.table.column_names == from_file.table.column_names
    assert from_table.tags == from_file.tags
    assert cluster_ids(from_table) == cluster_ids(from_file)


def test_numbers_and_text_meet_across_tables():
    numbers = pd.DataFrame(PEOPLE).iloc[:2]
    texts = pd.DataFrame(PEOPLE).iloc[2:4].assign(ZIP=["02134", ""], Phone=["", "(617) 253-9841"])
    result = samewise.dedupe([numbers, texts])
    assert cluster_ids(result) == [1, 2, 1, 2]
    assert result.table["source"].to_pylist() == ["table", "table", "table 2", "table 2"]


def test_odd_pandas_columns_are_taken():
    frame = pd.DataFrame(PEOPLE).assign(Mixed=[1, "A2", float("nan"), pd.NA, 2.5], cluster_id=7)
    frame[0] = "numbered"
    table = samewise.dedupe(frame).table
    assert table["Mixed"].to_pylist() == ["1", "A2", None, None, "2.5"]
    assert table.column_names[-4:] == ["cluster_id", "0", "cluster_id_2", "match_status"]


def test_an_empty_table_gives_an_empty_result():
    tags = {"Name": "name", "Address": "address"}
    assert len(samewise.dedupe(pa.table(PEOPLE).slice(0, 0), tags=tags).table) == 0


def test_a_parquet_file_keeps_its_types_and_is_never_overwritten(tmp_path):
    path = tmp_path / "people.parquet"
    pq.write_table(pa.table(PEOPLE), path)
    result = samewise.dedupe(path)
    assert result.table["Joined"].to_pylist() == PEOPLE["Joined"]
    with pytest.raises(samewise.SamewiseError, match="input"):
        result.write(path)


def test_settings_may_be_a_name_or_a_file():
    by_name = samewise.dedupe(SAMPLE, settings="gbr_household_default")
    by_file = samewise.dedupe(SAMPLE, settings=RULESETS / "GBR_Household_Default.rules")
    assert by_name.table == by_file.table
    assert cluster_ids(by_name) != cluster_ids(samewise.dedupe(SAMPLE))


def test_every_kind_of_export_works_with_scores():
    result = samewise.dedupe(SAMPLE, auto="person")
    for kind in ("one-a-cluster", "duplicates", "golden", "id-table"):
        assert "MatchScore" in result.export(kind).column_names
    assert "match_score" in result.export("pairs").column_names
    assert list(result.sheets("one-a-cluster")) == ["Kept", "Removed"]
    assert "Do not contact" in " ".join(result.export_notes("golden"))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (PEOPLE, {}, "A list cannot be matched"),
        (pd.Series(["a"]), {}, "A Series cannot be matched"),
        ([], {}, "empty"),
        ("absent.csv", {}, "There is no file"),
        (SAMPLE, {"tags": {"Nme": "NAME"}}, 'no column "Nme"'),
        (SAMPLE, {"tags": {"Name": "NAM"}}, "Did you mean"),
        (SAMPLE, {"settings": "GBR_Contact"}, "no settings named"),
        (SAMPLE, {"settings": "GBR_Contact_Default", "auto": "person"}, "not both"),
    ],
)
def test_bad_input_is_refused_with_its_cause(table, options, message):
    with pytest.raises(samewise.SamewiseError, match=message):
        samewise.dedupe(table, **options)


def test_unreadable_rows_are_skipped_only_on_request(tmp_path):
    path = tmp_path / "list.csv"
    path.write_text(SAMPLE.read_text("utf-8") + "x," * 20 + "x\n", "utf-8")
    with pytest.raises(samewise.UnreadableRowsError, match="skip_rejected=True"):
        samewise.dedupe(path)
    result = samewise.dedupe(path, skip_rejected=True)
    assert len(result.table) == 300
    assert "could not be read" in " ".join(result.notes)


def test_it_imports_little_prints_nothing_and_writes_nothing(tmp_path):
    script = f"""
import sys
import samewise
assert not {{"numpy", "pyarrow"}} & set(sys.modules)

class Absent:
    def find_spec(self, name, *_):
        if name in ("pandas", "polars", "PySide6"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent())
assert samewise.dedupe({str(SAMPLE)!r}).export("golden")
assert all(getattr(samewise, name) for name in samewise.__all__)
"""
    environment = os.environ | {"SAMEWISE_HOME": str(tmp_path / "home")}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())
