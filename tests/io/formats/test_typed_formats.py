import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from samewise.core.errors import SamewiseError, TooLargeError
from samewise.io import limits
from samewise.io.files import ReadOptions, preview_file, read_file


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book [1].xlsx"


def save(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


@pytest.mark.parametrize("date_1904", [False, True])
def test_typed_cells_become_what_was_typed(path, date_1904):
    with xlsxwriter.Workbook(
        path, {"date_1904": date_1904, "default_date_format": "dd/mm/yyyy"}
    ) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Zip", "Phone", "DoB", "Spend", "Name"])
        sheet.write_row(1, 0, [40915, 447700900123, date(1980, 2, 1), 12.5])
        sheet.write_formula(1, 4, '="Ann "&"Lee"', None, "Ann Lee")
        sheet.write_row(2, 0, ["02139", 7700900123, datetime(1975, 6, 7, 8, 9), True, " Bo "])
    assert read_file(path).table.to_pydict() == {
        "Zip": ["40915", "02139"],
        "Phone": ["447700900123", "7700900123"],
        "DoB": ["1980-02-01", "1975-06-07 08:09:00"],
        "Spend": ["12.5", "true"],
        "Name": ["Ann Lee", " Bo "],
    }


def test_titles_gaps_and_merged_cells(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("C2:F2", "Members")
        sheet.write_row("C4", ["Name", None, "Address", "Town"])
        sheet.write_row("C5", ["Ann Lee", None, None, "York"])
        sheet.write_row("C6", ["Bo Lee", None, None, "York"])
        sheet.merge_range("E5:E7", "1 High St")
        sheet.write("C900", "Cy Roe")
    assert preview_file(path).options.header_row == 4
    assert read_file(path).table.to_pydict() == {
        "Name": ["Ann Lee", "Bo Lee", "Cy Roe"],
        "Address": ["1 High St", "1 High St", ""],
        "Town": ["York", "York", ""],
    }


def test_the_first_sheet_of_contacts_is_read_unless_another_is_chosen(path):
    save(
        path,
        Blank=[],
        Notes=[["Read me"], ["Made in May"]],
        People=[["Name", "Town"], ["Ann", "York"]],
    )
    preview = preview_file(path)
    assert (preview.sheets, preview.options.sheet) == (("Blank", "Notes", "People"), "People")
    assert read_file(path, ReadOptions(sheet="Notes")).table.to_pydict() == {
        "Read me": ["Made in May"]
    }
    with pytest.raises(SamewiseError, match="Its sheets are: Blank, Notes, People"):
        read_file(path, ReadOptions(sheet="Other"))


def test_a_formula_with_no_saved_result_is_not_read_as_blank(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Name")
        sheet.write_formula("A2", '="Ann"', None, "")
    with pytest.raises(SamewiseError, match="formulas with no saved result"):
        read_file(path)


def test_workbooks_past_a_limit_are_refused(path, monkeypatch):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "Name")
        sheet.write("XFD1048576", "x")
    with pytest.raises(TooLargeError, match="row 1,048,576 and column 16,384"):
        read_file(path)
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TooLargeError, match="unpacks to"):
        read_file(path)


def test_a_stray_cell_is_read_unless_the_sheet_would_fill_the_memory(path):
    def read(cell, value="x"):
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            sheet.write_column("A1", ["Name", "Ann Lee"])
            sheet.write(cell, value, book.add_format({"bold": True}))
        return read_file(path)

    assert len(read("C9000")) == 2
    assert len(read("XFD1048576", None)) == 1
    with pytest.raises(TooLargeError, match="row 49,000 and column 2,000"):
        read("BXX49000")


def test_one_long_text_shared_by_many_cells_is_refused(path):
    save(path, People=[["x" * 32_000] * 20] * 1000)
    with pytest.raises(TooLargeError, match="repeat far more text"):
        read_file(path)


def test_an_error_cell_comes_out_as_it_is_shown(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Phone"])
        sheet.write(1, 0, "Ann Lee")
        sheet.write_formula(1, 1, "=NA()", None, "#N/A")
    assert read_file(path).table["Phone"].to_pylist() == ["#N/A"]


def test_damaged_and_empty_workbooks(path):
    save(path, People=[])
    whole = path.read_bytes()
    for content, words in [
        (whole, "no rows"),
        (whole[:-300], "damaged"),
        (b"Name\n", "damaged"),
        (b"", "empty"),
    ]:
        path.write_bytes(content)
        with pytest.raises(SamewiseError, match=words):
            read_file(path)


def test_xls():
    table = read_file(Path(__file__).with_name("people.xls")).table
    assert table.to_pylist() == [{"ID": "40915", "Name": "Zoë Park", "DoB": "1980-02-01"}]


def ods_row(*cells, times=1):
    content = "".join(f"<table:table-cell {cell}/>" for cell in cells)
    return f'<table:table-row table:number-rows-repeated="{times}">{content}</table:table-row>'


def ods_text(text, times=1):
    value = f'office:value-type="string" office:string-value="{text}"'
    return f'{value} table:number-columns-repeated="{times}"'


def read_ods(folder, *rows):
    with zipfile.ZipFile(path := folder / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml", f'<doc><table:table table:name="S">{"".join(rows)}</table:table></doc>'
        )
    return read_file(path).table


def test_ods_with_the_blank_rest_of_the_sheet_spelt_out(tmp_path):
    rest, number = (
        'table:number-columns-repeated="16382"',
        'office:value-type="float" office:value="40915"',
    )
    rows = ods_row(ods_text("Name"), ods_text("Zip"), rest), ods_row(ods_text("Ann"), number, rest)
    assert read_ods(tmp_path, *rows, ods_row(rest, times=1_048_574)).to_pylist() == [
        {"Name": "Ann", "Zip": "40915"}
    ]


@pytest.mark.parametrize(
    ("length", "columns", "words"), [(1, 90, "column 90"), (9000, 1, "repeat far more text")]
)
def test_ods_cells_repeated_past_reason_are_refused(tmp_path, length, columns, words):
    with pytest.raises(TooLargeError, match=words):
        read_ods(tmp_path, ods_row(ods_text("x" * length, columns), times=1_000_000))


def test_parquet(tmp_path):
    columns = {
        "id": ([2**62, None], ["4611686018427387904", ""]),
        "phone": ([447700900123.0, float("nan")], ["447700900123", ""]),
        "born": (
            [datetime(1980, 2, 1), datetime(1980, 2, 1, 9, 30)],
            ["1980-02-01", "1980-02-01 09:30:00"],
        ),
        "spend": ([Decimal("1.50"), None], ["1.50", ""]),
        "town": (pa.array(["York", None]).dictionary_encode(), ["York", ""]),
        "labels": ([["a"], None], ['["a"]', ""]),
        "nothing": ([None, None], ["", ""]),
    }
    table = pa.table(
        {**{name: given for name, (given, _) in columns.items()}, "home": [{"zip": "02139"}, None]}
    )
    pq.write_table(table, path := tmp_path / "a.parquet")
    expected = {**{name: texts for name, (_, texts) in columns.items()}, "home.zip": ["02139", ""]}
    assert read_file(path).table.to_pydict() == expected
    assert len(preview_file(path, rows=1).source) == 1


def test_json_lines_of_one_layout(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(
        '{"id": 1, "at": "2020-01-02T00:00:00"}\n{"at": null, "id": 2}\n'
    )
    assert read_file(path).table.to_pydict() == {
        "id": ["1", "2"],
        "at": ["2020-01-02T00:00:00", ""],
    }


def test_json_lines_keep_numbers_and_reject_bad_lines(tmp_path):
    lines = [
        '{"id": 12345678901234567890123}',
        "",
        '{"id": ',
        "[1]",
        '{"id": 1.50, "home": {"zip": "02139"}}',
    ]
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines), encoding="utf-16")
    source = read_file(path)
    assert source.table.to_pydict() == {
        "id": ["12345678901234567890123", "1.50"],
        "home.zip": ["", "02139"],
    }
    assert [(row.line, row.text) for row in source.rejected] == [(3, '{"id": '), (4, "[1]")]
