"""Numbers, dates, times and booleans go back out as they came in."""

import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime, time
from decimal import Decimal
from xml.etree import ElementTree
from zipfile import ZipFile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import load_workbook

from samewise.core.column_types import ColumnType
from samewise.io.databases.tables import read_table, write_tables
from samewise.io.files import read_file
from samewise.io.formats.excel import reading as workbooks
from samewise.io.formats.excel import writing as xlsx_writing
from samewise.io.output import write_file

# The clocks went back between these two, so both are 01:30 in London.
TWICE_HALF_PAST_ONE = [datetime(2024, 10, 27, hour, 30, tzinfo=UTC) for hour in (0, 1)]
TYPED = pa.table(
    {
        "small": pa.array([-3, 0, None], pa.int16()),
        "big": [2**62 + 1, 7, None],
        "huge": pa.array([2**64 - 1, 7, None], pa.uint64()),
        "real": [0.1 + 0.2, 1e-7, None],
        "single": pa.array([1.1, 2, None], pa.float32()),
        "money": pa.array([Decimal("1.50"), Decimal("-0.05"), None], pa.decimal128(10, 2)),
        "exact": pa.array(
            [Decimal("12345678901234567.8901234567"), Decimal("1e-10"), None], pa.decimal128(30, 10)
        ),
        "born": [date(1850, 3, 4), date(1980, 2, 1), None],
        "seen": [datetime(2020, 1, 2), datetime(2020, 1, 2, 3, 4, 5, 678901), None],
        "nano": pa.array([1, 10**18, None], pa.timestamp("ns")),
        "zoned": pa.array([*TWICE_HALF_PAST_ONE, None], pa.timestamp("us", "Europe/London")),
        "at": [time(9, 30), time(23, 59, 59, 500000), None],
        "member": [True, False, None],
        "code": ["40915", "2020-01-02", ""],
    }
)


def to_write(source):
    fields = [
        source.types.get(name, ColumnType()).text_field(name) for name in source.table.column_names
    ]
    return source.table.cast(pa.schema(fields))


def sheet_columns(path, sheet=0):
    with load_workbook(path) as book:
        header, *rows = book.get_sheet_by_index(sheet, load_merged_cells=False).to_python()
    return {name: [row[place] for row in rows] for place, name in enumerate(header)}


def save_sheet(path, columns):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        sheet = book.add_worksheet()
        for place, (name, cells) in enumerate(columns.items()):
            sheet.write_column(0, place, [name, *cells])
    return path


@pytest.fixture
def from_parquet(tmp_path):
    pq.write_table(TYPED, tmp_path / "in.parquet")
    return to_write(read_file(tmp_path / "in.parquet"))


def test_parquet_comes_back_equal(tmp_path, from_parquet):
    write_file(tmp_path / "out.parquet", {"All": from_parquet})
    assert pq.read_table(tmp_path / "out.parquet") == TYPED


def test_what_excel_cannot_hold_stays_text(tmp_path, from_parquet):
    write_file(tmp_path / "out.xlsx", {"All": from_parquet})
    assert sheet_columns(tmp_path / "out.xlsx") == {
        "small": [-3, 0],
        "big": [str(2**62 + 1), 7],
        "huge": [str(2**64 - 1), 7],
        "real": [0.1 + 0.2, 1e-7],
        "single": [1.1, 2],
        "money": [1.5, -0.05],
        "exact": ["12345678901234567.8901234567", 1e-10],
        "born": ["1850-03-04", date(1980, 2, 1)],
        "seen": [date(2020, 1, 2), "2020-01-02 03:04:05.678901"],
        "nano": ["1970-01-01 00:00:00.000000001", datetime(2001, 9, 9, 1, 46, 40)],
        "zoned": ["2024-10-27 01:30:00+01:00", "2024-10-27 01:30:00+00:00"],
        "at": [time(9, 30), time(23, 59, 59, 500000)],
        "member": [True, False],
        "code": ["40915", "2020-01-02"],
    }


@pytest.mark.parametrize("kind", ["duckdb", "postgresql", "sqlite"])
@pytest.mark.usefixtures("own_keyring")
def test_a_database_keeps_types_and_values(tmp_path, request, from_parquet, kind):
    url = (
        request.getfixturevalue("postgres_url")
        if kind == "postgresql"
        else f"{kind}:///{tmp_path}/a.db"
    )
    write_tables(url, {"typed": from_parquet})
    write_file(tmp_path / "out.parquet", {"All": to_write(read_table(url, "typed"))})
    back = pq.read_table(tmp_path / "out.parquet").to_pydict()

    expected = TYPED.drop_columns("nano").to_pydict()
    expected["single"] = [1.1, 2, None]
    expected["huge"] = [str(2**64 - 1), "7", ""]
    expected["nano"] = ["1970-01-01 00:00:00.000000001", "2001-09-09 01:46:40", ""]
    expected["zoned"] = [*TWICE_HALF_PAST_ONE, None]
    if kind == "sqlite":
        expected["money"] = [1.5, -0.05, None]
        expected["exact"] = from_parquet["exact"].to_pylist()
        expected["zoned"] = ["2024-10-27 00:30:00+00:00", "2024-10-27 01:30:00+00:00", ""]
    else:
        back["zoned"] = [instant and instant.astimezone(UTC) for instant in back["zoned"]]
    assert back == expected


def test_sqlite_has_types_cell_by_cell(tmp_path):
    with closing(sqlite3.connect(tmp_path / "a.db")) as database:
        database.executescript(
            "CREATE TABLE t (zip); INSERT INTO t VALUES (40915), ('40915'), ('02139'), (1.5)"
        )
    write_file(
        tmp_path / "out.xlsx", {"All": to_write(read_table(f"sqlite:///{tmp_path}/a.db", "t"))}
    )
    assert sheet_columns(tmp_path / "out.xlsx") == {"zip": [40915, "40915", "02139", 1.5]}


def test_a_sheet_as_parquet(tmp_path):
    columns = {
        "Zip": [40915, 2139],
        "Spend": [1, 2.5],
        "Born": [date(1980, 2, 1), None],
        "Mixed": [40915, "40915"],
    }
    write_file(
        tmp_path / "out.parquet",
        {"All": to_write(read_file(save_sheet(tmp_path / "in.xlsx", columns)))},
    )
    assert pq.read_table(tmp_path / "out.parquet") == pa.table(
        columns | {"Mixed": ["40915", "40915"]}
    )


def test_the_first_days_of_excel(tmp_path):
    days = [date(1900, 1, 1), date(1900, 2, 28), date(1900, 3, 1), date(9999, 12, 31)]
    write_file(tmp_path / "out.xlsx", {"All": pa.table({"day": days})})
    assert sheet_columns(tmp_path / "out.xlsx") == {"day": days}


CELLS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(-(10**14), 10**14),
    st.sampled_from([0.5, -1e-9, 1e22, 123456.789, 2.0**60]),
    st.dates(date(1901, 1, 1)),
    st.sampled_from([datetime(1975, 6, 7, 8, 9, 10), time(9, 30)]),
    st.sampled_from(
        [
            "40915",
            "00123",
            "1.50",
            "12345678901234567890",
            "true",
            "1980-02-01",
            "2020-02-30",
            "n/a",
        ]
    ),
)


@settings(max_examples=40)
@given(st.lists(CELLS, min_size=1, max_size=12))
def test_each_cell_of_a_mixed_column_keeps_its_type(tmp_path, monkeypatch, cells):
    monkeypatch.setattr(workbooks, "_CELLS_AT_ONCE", 6)
    monkeypatch.setattr(xlsx_writing, "_CELLS_AT_ONCE", 8)
    names = [None if cell is None else "Ann Lee" for cell in cells]
    given_path = save_sheet(
        tmp_path / "in.xlsx", {"Name": ["Bo Lee", *names], "Notes": ["x", *cells]}
    )
    write_file(tmp_path / "out.xlsx", {"All": to_write(read_file(given_path))})
    expected = [cell for cell in sheet_columns(given_path)["Notes"] if cell != ""]
    assert list(map(repr, sheet_columns(tmp_path / "out.xlsx")["Notes"])) == list(
        map(repr, expected)
    )


@settings(max_examples=60)
@given(
    st.lists(
        st.sampled_from([*'a &<>"=\r\n\t\x01_\uffff', "_x000D_", "_x0041 ", "é"]), min_size=1
    ).map("".join)
)
def test_any_text_survives_a_workbook(tmp_path, text):
    write_file(tmp_path / "out.xlsx", {"A & <B>": pa.table({"Note": [text]})})
    with ZipFile(tmp_path / "out.xlsx") as archive:
        parts = [ElementTree.fromstring(archive.read(name)) for name in archive.namelist()]
    assert not any(part.findall(".//{*}f") for part in parts)
    assert sheet_columns(tmp_path / "out.xlsx") == {"Note": [text]}


def test_a_mixed_column_leaves_the_others_alone(tmp_path):
    columns = {
        "Born": [date(1980, 2, 1), date(1981, 3, 2), 1975, 1976, time(9, 30), time(9, 45)],
        "Seen": [date(2020, 1, 2), *[datetime(2020, 1, 2, 3, 4, 5)] * 5],
        "Phone": [447700900123] * 6,
    }
    write_file(
        tmp_path / "out.xlsx",
        {"All": to_write(read_file(save_sheet(tmp_path / "in.xlsx", columns)))},
    )
    assert sheet_columns(tmp_path / "out.xlsx") == columns


def test_a_time_is_the_nearest_fraction_of_a_day(tmp_path):
    write_file(tmp_path / "out.xlsx", {"All": pa.table({"at": [time(9, 30)]})})
    with ZipFile(tmp_path / "out.xlsx") as archive:
        sheet = ElementTree.fromstring(archive.read("xl/worksheets/sheet1.xml"))
    assert float(sheet.findtext(".//{*}c[@r='A2']/{*}v")) == 9.5 / 24
