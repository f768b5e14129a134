"""A value that is put in a column of dates or numbers does not cost the column its type."""

from datetime import date, time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from exporting import cells, saved, workbook
from samewise.cli.main import main
from samewise.core.tags import Tag, TaggedColumn
from samewise.io.typed_sources import source_of_cells
from samewise.library.presets import load_preset
from samewise.store.maintenance.building import build_store
from samewise.store.store import Store
from store.samples import learned

HEADER = ["ID", "Name", "Postcode", "Phone", "Joined", "Gift", "Calls at", "Member", "Notes"]
TAGS = {"ID": Tag.UNIQUE_ID, "Name": Tag.NAME, "Postcode": Tag.POSTCODE, "Phone": Tag.PHONE}
ROWS = [
    [1, "Al Li", "HU1 1AE", 7700900001, date(2020, 5, 17), 10.25, time(9), True, ""],
    [2, "Bo Wu", "LS1 4AB", 7700900002, date(2020, 5, 18), 5.5, time(10), False, ""],
    [3, "Cy Fox", "BA1 2QP", 7700900003, date(2020, 5, 19), 7.5, time(11), False, ""],
]


def build(path, rows=ROWS, country="GBR"):
    source = source_of_cells(HEADER, rows).tagged(map(TaggedColumn, TAGS, TAGS.values()))
    build_store(path, learned(source, country=country), load_preset("GBR_Contact_Default"))


def exported(path, suffix):
    output = path.with_suffix(suffix)
    assert main(["export", str(path), "--output", str(output)]) == 0
    return output


@pytest.mark.parametrize(
    ("country", "column", "typed", "stored"),
    [
        ("GBR", "Joined", "23/04/2021", "2021-04-23"),
        ("GBR", "Joined", "5/6/2021", "2021-06-05"),
        ("USA", "Joined", "5/6/2021", "2021-05-06"),
        ("USA", "Joined", "23.04.2021", "2021-04-23"),
        ("GBR", "Joined", "23rd April 2021", "2021-04-23"),
        ("GBR", "Joined", "23/04/2021 2:30 pm", "2021-04-23 14:30:00"),
        ("GBR", "Joined", "31/02/2021", "31/02/2021"),
        ("GBR", "Joined", "23/04/28", "23/04/28"),
        ("GBR", "Joined", "April 2021", "April 2021"),
        ("GBR", "Gift", " 1,200.50", "1200.50"),
        ("GBR", "Gift", "1,200", "1200"),
        ("GBR", "Gift", ".5", "0.5"),
        ("DEU", "Gift", "-1.200,5", "-1200.5"),
        ("DEU", "Gift", "1,200", "1,200"),
        ("GBR", "Gift", "007", "007"),
        ("GBR", "Gift", "€5", "€5"),
        ("GBR", "Calls at", "9:30", "09:30:00"),
        ("GBR", "Member", "FALSE", "false"),
        ("GBR", "Phone", "770 090 001", "770 090 001"),
        ("GBR", "Notes", "23/04/2021", "23/04/2021"),
    ],
)
def test_only_a_value_that_plainly_has_its_columns_type_is_rewritten(
    path, country, column, typed, stored
):
    build(path, country=country)
    with Store.open(path) as store:
        assert store.records.put({"ID": "1", column: typed}).after.record.values[column] == stored


def test_an_edited_date_is_exported_as_a_date(path):
    build(path)
    assert main(["store", "put", str(path), "ID=2", "Joined=23/04/2021"]) == 0
    joined = pq.read_table(exported(path, ".parquet"))["Joined"]
    assert joined.type == pa.date32()
    assert joined[1].as_py() == date(2021, 4, 23)


def test_an_odd_cell_leaves_the_others_of_a_spreadsheet_alone(path):
    rows = [list(row) for row in ROWS]
    rows[2][HEADER.index("Gift")] = "7.5"
    build(path, rows)
    assert main(["store", "put", str(path), "ID=2", "Joined=unknown"]) == 0

    records = workbook(exported(path, ".xlsx"))["Records"]
    assert cells(records, "Joined") == [date(2020, 5, 17), "unknown", date(2020, 5, 19)]
    assert cells(records, "Gift")[:2] == [10.25, 5.5]


def test_a_refresh_from_a_text_file_keeps_the_dates(path, capsys):
    build(path)
    (file,) = saved(path.parent, next="ID,Joined\n1,05/17/2020\n2,06/07/2021\n")
    assert main(["refresh", str(path), str(file), "--apply"]) == 0
    assert "1 updated, 1 unchanged" in capsys.readouterr().out
    assert pq.read_table(exported(path, ".parquet"))["Joined"][1].as_py() == date(2021, 6, 7)
