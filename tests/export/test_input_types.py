"""Every kind of export gives back the numbers and dates that came in."""

import json
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from python_calamine import load_workbook

from exporting import exporter
from samewise.cli.main import main
from samewise.core.records import Records
from samewise.export.spec import Column, Export, ExportKind, Pick, Rule
from samewise.export.tables import input_table
from samewise.export.writing import run_export
from samewise.io.detect.tags import guess_tags
from samewise.io.files import read_file
from samewise.io.output import write_file
from samewise.io.saved_types import restored_types, types_to_save
from samewise.jobs.stores import store_exporter
from samewise.store.store import Store

JOINED = date(2020, 5, 17)
HEADER = ["ID", "Name", "Address", "Postcode", "Joined", "Spend", "Branch"]
ROWS = [
    [1, "Mr John Smith", "12 High Street", "LS1 4AB", JOINED, 10.25, 40915],
    [2, "Mr John Smith", "12 High Street", "LS1 4AB", JOINED, 0.25, "40915"],
    [3, "Ms Ada Okafor", "7 Mill Lane", "YO1 7HH", "unknown", 5, "00123"],
]


def tagged(path):
    source = read_file(path)
    return source.tagged(guess_tags(source))


@pytest.fixture
def book(tmp_path):
    with xlsxwriter.Workbook(
        tmp_path / "crm.xlsx", {"default_date_format": "dd/mm/yyyy"}
    ) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(number, 0, row)
    return tmp_path / "crm.xlsx"


@pytest.fixture
def export(tmp_path):
    def written_sheets(result, kind, **choices):
        run_export(result, Export(kind, file=str(tmp_path / "out.xlsx"), **choices))
        sheets = []
        with load_workbook(tmp_path / "out.xlsx") as workbook:
            for name in workbook.sheet_names:
                header, *rows = workbook.get_sheet_by_name(
                    name, load_merged_cells=False
                ).to_python()
                sheets.append(
                    {column: [row[place] for row in rows] for place, column in enumerate(header)}
                )
        return sheets

    return written_sheets


def rows_of(sheet):
    return [list(row) for row in zip(*(sheet[name] for name in HEADER), strict=True)]


def test_rows_keep_their_types_cell_by_cell(book, export):
    result = exporter(tagged(book))
    assert rows_of(export(result, ExportKind.ALL_ROWS)[0]) == ROWS
    assert rows_of(export(result, ExportKind.DUPLICATES)[0]) == ROWS[:2]

    kept, removed = export(result, ExportKind.ONE_A_CLUSTER, keep=Rule(Pick.FIRST))
    assert rows_of(kept) == [ROWS[0], ROWS[2]]
    assert rows_of(removed) == [ROWS[1]]
    assert removed["surviving_id"] == [1]


def test_pairs_ids_and_renamed_columns(book, export):
    result = exporter(tagged(book))
    (pairs,) = export(result, ExportKind.PAIRS)
    assert [pairs[name] for name in ("left_id", "left_Branch", "right_Branch")] == [
        [1],
        [40915],
        ["40915"],
    ]
    assert export(result, ExportKind.ID_TABLE)[0]["old_id"] == [1, 2, 3]
    assert export(result, ExportKind.ALL_ROWS, columns=(Column("Spend", "Value"),)) == [
        {"Value": [10.25, 0.25, 5]}
    ]


def test_a_sum_of_numbers_is_a_number(book, export, tmp_path):
    result = exporter(tagged(book))
    rules = {"Spend": Rule(Pick.SUM)}
    golden, _ = export(result, ExportKind.GOLDEN, rules=rules)
    assert golden["Spend"] == [10.5, 5]
    assert golden["Joined"] == [JOINED, "unknown"]

    run_export(result, Export(ExportKind.GOLDEN, rules=rules, file=str(tmp_path / "out.parquet")))
    assert pq.read_table(tmp_path / "out.parquet")["Spend"] == pa.chunked_array([[10.5, 5.0]])


def test_a_screened_list(book, export, tmp_path):
    (tmp_path / "stop.csv").write_text("Name,Address,Postcode\nAda Okafor,7 Mill Lane,YO1 7HH\n")
    kept, removed = export(
        exporter(tagged(book), tagged(tmp_path / "stop.csv")), ExportKind.SCREENED, against="stop"
    )
    assert rows_of(kept) == ROWS[:2]
    assert rows_of(removed) == ROWS[2:]


def test_the_text_of_another_source_stays_text(book, export, tmp_path):
    (tmp_path / "shop.csv").write_text(
        "ID,Name,Address,Postcode,spend\n4,Mr Tom Reilly,3 Park Road,BA1 2QP,5\n"
    )
    kept, _ = export(
        exporter(tagged(book), tagged(tmp_path / "shop.csv")),
        ExportKind.ONE_A_CLUSTER,
        keep=Rule(Pick.FIRST),
    )
    assert kept["ID"] == [1, 3, "4"]
    assert kept["Spend"] == [10.25, 5, "5"]


def test_csv_holds_the_text(book, tmp_path):
    run_export(exporter(tagged(book)), Export(file=str(tmp_path / "out.csv")))
    lines = (tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1] == "1,Mr John Smith,12 High Street,LS1 4AB,2020-05-17,10.25,40915,1,0"


def test_the_input_table_keeps_its_types_when_filtered(book, tmp_path):
    table = input_table(Records((tagged(book),))).filter([False, True, True])
    write_file(tmp_path / "out.parquet", {"Rows": table.select(["Spend", "Branch"])})
    assert pq.read_table(tmp_path / "out.parquet").to_pydict() == {
        "Spend": [0.25, 5],
        "Branch": ["40915", "00123"],
    }


def test_a_reopened_store_remembers_the_types(book, export, tmp_path):
    assert not main(["match", str(book), "--store", str(tmp_path / "crm.samewise")])
    with Store.open(tmp_path / "crm.samewise") as store:
        (sheet,) = export(store_exporter(store), ExportKind.ALL_ROWS)
    assert sheet["ID"] == [1, 2, 3]
    assert sheet["Joined"] == [JOINED, JOINED, "unknown"]
    assert sheet["Spend"] == [10.25, 0.25, 5]
    assert sheet["Branch"] == ["40915", "40915", "00123"]


def test_saved_types_hold_no_value(book):
    saved = json.loads(json.dumps(types_to_save(read_file(book))))
    assert saved == {"id": ["int64"], "joined": ["date32[day]"], "spend": ["double"], "branch": []}
    assert list(restored_types(saved, HEADER)) == ["ID", "Joined", "Spend"]
