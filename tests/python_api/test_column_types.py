"""What goes in as a typed column comes out as one, in Arrow and in pandas."""

import uuid
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import samewise
from samewise.io.databases.tables import read_table

TAGS = {"ID": "UNIQUE_ID", "Name": "NAME", "Address": "ADDRESS", "ZIP": "POSTCODE"}
PEOPLE = pd.DataFrame(
    {
        "ID": [1, 2],
        "Name": ["Elena Carnford", "Tom Baker"],
        "Address": ["10 Cedar St", "4 Elm Rd"],
        "ZIP": ["01040", "02134"],
    }
)
ELENA = PEOPLE[:1]
PANDAS_COLUMNS = {
    "Card": pd.array([21900000000000123, None], "Int64"),
    "Small": pd.array([1, 2], "UInt8"),
    "Member": pd.array([True, None], "boolean"),
    "Rate": pd.array([1.5, None], "Float64"),
    "Note": pd.array(["a", "b"], "string"),
    "Count": pd.array([1, None], "int32[pyarrow]"),
    "Tier": pd.Categorical(["gold", None], ["silver", "gold"], ordered=True),
    "Loan": pd.to_timedelta(["3 days", None]),
    "Month": pd.PeriodIndex(["2026-01", None], freq="M"),
    "Range": pd.IntervalIndex.from_breaks([0, 5, 9]),
    "Seen": pd.to_datetime(["2026-06-01 23:00", None]).tz_localize("America/New_York"),
}


@pytest.mark.parametrize(
    "column",
    [
        pa.array([timedelta(days=3), None]),
        pa.array([Decimal("1.50"), None]),
        pa.array([b"\xff\x00", None]),
        pa.array([[1, 2], None]),
        pa.array([[{"a": timedelta(hours=1)}], []]),
        pa.array([[("a", 1)], None], pa.map_(pa.string(), pa.int8())),
        pa.array([(1, 2, 3), None], pa.month_day_nano_interval()),
        pa.array([uuid.UUID(int=7).bytes, None], pa.uuid()),
        pa.array(["a", None]).dictionary_encode(),
        pa.array([7, None]).dictionary_encode(),
        pa.nulls(2),
    ],
    ids=lambda column: str(column.type),
)
def test_an_export_has_the_type_that_went_in(column):
    result = samewise.dedupe(pa.table(PEOPLE).append_column("Extra", column), tags=TAGS)
    for kind in ("all-rows", "one-a-cluster", "golden"):
        exported = result.export(kind, columns={"Extra": "Renamed"})["Renamed"]
        assert exported.type == column.type
        assert exported.to_pylist() == column.to_pylist()


def test_the_fields_of_a_struct_are_exported_as_typed_columns():
    loans = pa.array([{"days": timedelta(days=3), "fee": 2}, None])
    result = samewise.dedupe(pa.table(PEOPLE).append_column("Loan", loans), tags=TAGS)
    assert result.export(columns=["Loan.days", "Loan.fee"]).to_pydict() == {
        "Loan.days": [timedelta(days=3), None],
        "Loan.fee": [2, None],
    }


def test_a_value_that_an_export_makes_is_readable_text():
    twice = pd.concat([ELENA, ELENA]).assign(ID=[1, 2], Loan=pd.to_timedelta(["3 days", "1h"]))
    golden = samewise.dedupe(twice).export("golden", golden={"Loan": "all-values"})
    assert golden["Loan"].to_pylist() == ["3 days; 01:00:00"]


def test_to_pandas_gives_back_the_frame():
    frame = PEOPLE.assign(**PANDAS_COLUMNS)
    result = samewise.dedupe(frame, tags=TAGS)
    linked = samewise.link(frame, PEOPLE, tags=TAGS)
    brought = samewise.link(PEOPLE, frame, other_tags=TAGS, bring=PANDAS_COLUMNS.keys())
    stacked = samewise.dedupe([frame[:1], frame[1:]], tags=TAGS)
    for table in (
        result.table,
        result.export("golden"),
        linked.table,
        brought.table,
        stacked.table,
    ):
        pd.testing.assert_frame_equal(table.to_pandas()[frame.columns], frame)


def test_integers_with_gaps_never_become_floats():
    card = 21900000000000123
    other = ELENA.assign(ID=card, Visits=3)
    linked = samewise.link(PEOPLE, other, other_tags=TAGS, bring="Visits").table.to_pandas()
    assert linked["matched_id"].tolist() == [card, pd.NA]
    assert linked["Visits"].tolist() == [3, pd.NA]


def test_binned_numbers_come_back_as_labels():
    result = samewise.dedupe(PEOPLE.assign(Band=pd.cut([1, 9], [0, 5, 10])))
    for table in (result.table, result.export("golden")):
        assert table.to_pandas()["Band"].tolist() == ["(0, 5]", "(5, 10]"]


@pytest.mark.parametrize("as_files", [False, True])
def test_the_newest_is_told_across_time_zones(tmp_path, as_files):
    tables = [
        ELENA.assign(Seen=pd.Timestamp("2026-06-02 01:00", tz="UTC")),
        ELENA.assign(ID=2, Seen=pd.Timestamp("2026-06-01 23:00", tz="America/New_York")),
    ]
    if as_files:
        paths = [tmp_path / "a.parquet", tmp_path / "b.parquet"]
        for table, path in zip(tables, paths, strict=True):
            pq.write_table(pa.table(table), path)
        tables = paths

    result = samewise.dedupe(tables)
    assert result.table["Seen"].to_pylist() == [
        datetime(2026, 6, 2, hour, tzinfo=UTC) for hour in (1, 3)
    ]
    result.write(tmp_path / "kept.csv", "one-a-cluster", keep="newest:Seen")
    assert "2026-06-01 23:00:00-04:00" in (tmp_path / "kept.csv").read_text("utf-8")


def test_a_database_gives_instants_with_their_offsets(tmp_path):
    with duckdb.connect(tmp_path / "a.duckdb") as database:
        database.execute("CREATE TABLE t AS SELECT TIMESTAMPTZ '2026-06-01 23:00-04' AS seen")
    (text,) = read_table(f"duckdb:///{tmp_path}/a.duckdb", "t").table["seen"].to_pylist()
    assert datetime.fromisoformat(text) == datetime(2026, 6, 2, 3, tzinfo=UTC)


@pytest.mark.parametrize("zone", ["Pacific/Auckland", "America/Los_Angeles"])
def test_a_date_of_birth_with_a_zone_matches_as_its_local_date(zone):
    plain = ELENA.assign(**{"Date of birth": date(1980, 2, 1)})
    zoned = ELENA.assign(ID=2, **{"Date of birth": pd.Timestamp("1980-02-01", tz=zone)})
    result = samewise.dedupe([zoned, plain], settings="USA_Contact_Default")
    assert samewise.dedupe(zoned).tags["Date of birth"] == "DATE"
    unzoned = samewise.dedupe([plain.assign(ID=2), plain], settings="USA_Contact_Default")
    assert result.explain(1, 2) == unzoned.explain(1, 2)


@pytest.mark.parametrize(
    ("born", "noted"),
    [
        (date(1980, 2, 1), False),
        (pd.Timestamp("1980-02-01", tz="UTC"), False),
        ("1980-02-01", False),
        ("19800201", False),
        ("1 Feb 1980", False),
        ("01/02/1980", True),
        ("25/02/1980", True),
        ("1.2.80", True),
        ("01021980", True),
    ],
)
def test_the_order_of_day_and_month_is_noted_only_where_it_matters(born, noted):
    result = samewise.dedupe(PEOPLE.assign(Born=born), tags=TAGS | {"Born": "DATE"})
    assert any("Born is read" in note for note in result.notes) == noted
