import zipfile
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter

from samewise.errors import SamewiseError, TooLargeError
from samewise.sources import workbooks
from samewise.sources.files import ReadOptions, preview_file, read_file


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
    with xlsxwriter.Workbook(path, {"date_1904": date_1904, "default_date_format": "dd/mm/yyyy"}) as book:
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
    save(path, Blank=[], Notes=[["Read me"], ["Made in May"]], People=[["Name", "Town"], ["Ann", "York"]])
    preview = preview_file(path)
    assert (preview.sheets, preview.options.sheet) == (("Blank", "Notes", "People"), "People")
    assert read_file(path, ReadOptions(sheet="Notes")).table.to_pydict() == {"Read me": ["Made in May"]}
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
    with pytest.raises(TooLargeError, match="100 million cells"):
        read_file(path)
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(TooLargeError, match="unpacks to"):
        read_file(path)


def test_damaged_and_empty_workbooks(path):
    save(path, People=[])
    whole = path.read_bytes()
    for content, words in [(whole, "no rows"), (whole[:-300], "damaged"), (b"Name\n", "damaged"), (b"", "empty")]:
        path.write_bytes(content)
        with pytest.raises(SamewiseError, match=words):
            read_file(path)


def test_xls():
    table = read_file(Path(__file__).with_name("people.xls")).table
    assert table.to_pylist() == [{"ID": "40915", "Name": "Zoë Park", "DoB": "1980-02-01"}]


def test_ods(tmp_path):
    def row(*cells):
        return f"<table:table-row>{''.join(f'<table:table-cell {cell}/>' for cell in cells)}</table:table-row>"

    text = 'office:value-type="string" office:string-value="{}"'.format
    rows = row(text("Name"), text("Zip")) + row(text("Ann"), 'office:value-type="float" office:value="40915"')
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<document><table:table table:name="S">{rows}</table:table></document>')
    assert read_file(path).table.to_pylist() == [{"Name": "Ann", "Zip": "40915"}]


def test_parquet(tmp_path):
    columns = {
        "id": ([2**62, None], ["4611686018427387904", ""]),
        "phone": ([447700900123.0, float("nan")], ["447700900123", ""]),
        "born": ([datetime(1980, 2, 1), datetime(1980, 2, 1, 9, 30)], ["1980-02-01", "1980-02-01 09:30:00"]),
        "spend": ([Decimal("1.50"), None], ["1.50", ""]),
        "town": (pa.array(["York", None]).dictionary_encode(), ["York", ""]),
        "labels": ([["a"], None], ['["a"]', ""]),
        "nothing": ([None, None], ["", ""]),
    }
    table = pa.table({**{name: given for name, (given, _) in columns.items()}, "home": [{"zip": "02139"}, None]})
    pq.write_table(table, path := tmp_path / "a.parquet")
    expected = {**{name: texts for name, (_, texts) in columns.items()}, "home.zip": ["02139", ""]}
    assert read_file(path).table.to_pydict() == expected
    assert len(preview_file(path, rows=1).source) == 1


def test_json_lines_of_one_layout(tmp_path):
    (path := tmp_path / "a.jsonl").write_text('{"id": 1, "at": "2020-01-02T00:00:00"}\n{"at": null, "id": 2}\n')
    assert read_file(path).table.to_pydict() == {"id": ["1", "2"], "at": ["2020-01-02T00:00:00", ""]}


def test_json_lines_keep_numbers_and_reject_bad_lines(tmp_path):
    lines = ['{"id": 12345678901234567890123}', "", '{"id": ', "[1]", '{"id": 1.50, "home": {"zip": "02139"}}']
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines), encoding="utf-16")
    source = read_file(path)
    assert source.table.to_pydict() == {"id": ["12345678901234567890123", "1.50"], "home.zip": ["", "02139"]}
    assert [(row.line, row.text) for row in source.rejected] == [(3, '{"id": '), (4, "[1]")]


def test_other_json_is_named_as_such(tmp_path):
    (path := tmp_path / "a.json").write_text('[\n{"id": 1},\n{"id": 2}\n]')
    with pytest.raises(SamewiseError, match="is not JSON Lines"):
        read_file(path)
