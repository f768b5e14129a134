"""Files that are not plain delimited text are read properly, or refused by name."""

import gzip
import io
import json
import zipfile

import pytest
import xlsxwriter

from samewise.core.errors import SamewiseError
from samewise.io import limits
from samewise.io.files import ReadOptions, read_file

PEOPLE = [
    {"name": "Zoë Park", "id": 10**20, "home": {"zip": "02139"}},
    {"name": "Ann Lee", "id": None},
]
COLUMNS = {"name": ["Zoë Park", "Ann Lee"], "id": [str(10**20), ""], "home.zip": ["02139", ""]}
FIXED = [
    ("1", "Ann Lee", "12 High Street", "Leeds"),
    ("2", "Robert Fitzgerald", "Flat 1, 3 Mill Lane", "York"),
    ("3", "Cy Roe", "7 Park Road", "Hull"),
]


@pytest.fixture
def read(tmp_path):
    def read(content, name="people.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(tmp_path / name, ReadOptions(**options))

    return read


def lined_up(rows):
    return "".join(
        f"{number:<4}{name:<20}{street:<24}{town}\n" for number, name, street, town in rows
    )


def zipped(*parts):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for part in parts:
            archive.writestr(part, "")
    return content.getvalue()


@pytest.mark.parametrize("name", ["people.json", "people.csv", "people.txt", "people.jsonl"])
@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize(
    "document",
    [
        PEOPLE,
        {"count": 2, "contacts": PEOPLE},
        {"name": "Export", "links": [{"rel": "a"}] * 3, "d": {"rows": PEOPLE}},
    ],
)
def test_a_json_document_is_read_whatever_its_name(read, document, indent, name):
    assert read(json.dumps(document, indent=indent), name).table.to_pydict() == COLUMNS


@pytest.mark.parametrize(
    "encode", [lambda text: text.encode("utf-16"), lambda text: gzip.compress(text.encode())]
)
def test_json_in_other_forms(read, encode):
    assert read(encode(json.dumps(PEOPLE, ensure_ascii=False))).table.to_pydict() == COLUMNS
    assert read(encode("\n".join(map(json.dumps, PEOPLE)))).table.to_pydict() == COLUMNS


def test_the_array_that_was_read_is_named(read):
    assert read(json.dumps({"data": PEOPLE})).notes == (
        'people.csv: read the records under "data" only.',
    )


def test_a_document_on_one_line_may_be_longer_than_a_row(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW_BYTES", 100)
    assert len(read(json.dumps(PEOPLE * 500))) == 1000


def test_one_object_is_one_record(read):
    record = {"name": "Ann Lee", "email": "ann@example.com", "orders": [{"total": 5}, {"total": 6}]}
    assert read(json.dumps(record)).table["name"].to_pylist() == ["Ann Lee"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lined_up([("ID", "Name", "Address", "Town"), *FIXED]), "fixed-width"),
        (lined_up(FIXED), "fixed-width"),
        (
            lined_up([(number, "Lee, A", "1 High St", town) for number, _, _, town in FIXED]),
            "fixed-width",
        ),
        ("Members\n\n" + lined_up(FIXED * 3), "fixed-width"),
        (json.dumps(PEOPLE, indent=1)[:-9], "JSON document that is damaged or cut short at line"),
        ('[["Ann", "York"], ["Bo", "Hull"]]', "no array of objects"),
        ('{"name": {"0": "Ann"}, "town": {"0": "York"}}', "no array of objects"),
        ("[]", "no array of objects"),
        ("[" * 5000, "no array of objects"),
        ('<?xml version="1.0"?>\n<people><person/></people>', "an XML document"),
        ("<people>\n<person>Ann</person>\n</people>".encode("utf-16"), "an XML document"),
        ('<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>', "an XML spreadsheet"),
        ("\ufeff\n<table><tr><td>Ann</td></tr></table>", "a web page"),
        ("<!DOCTYPE html>\n<html>", "a web page"),
        ("dn: cn=Ann Lee,mail=ann@example.com\ncn: Ann Lee\n", "an LDIF"),
        ("-- A dump\nCREATE TABLE people (name text);\n", "an SQL script"),
        ("- name: Ann Lee\n  town: York\n", "a YAML"),
        (b"%PDF-1.7\n%\xe2\xe3\xcf\xd3\n", "a PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0", "a picture"),
        (b"SQLite format 3\0\x10", "an SQLite database"),
        (zipped("[Content_Types].xml", "word/document.xml"), "a Word document"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
@pytest.mark.parametrize("name", ["people.csv", "people.xls"])
def test_other_formats_are_refused_by_name(read, content, words, name):
    with pytest.raises(SamewiseError, match=f"^{name} .*{words}"):
        read(content, name)


def test_choosing_a_separator_reads_lined_up_text_as_it_is(read):
    assert read(lined_up(FIXED), separator="\t", header_row=0).table.shape == (3, 1)


@pytest.mark.parametrize(
    "values",
    [
        [
            "12 High Street, Leeds LS1 4AB",
            "3 Mill Lane  York",
            "Flat 1, 7 Park Road, Hull  HU1 2AA   ",
        ],
        ["ann@example.com", "bo@example.org", "cy@example.net"],
        ["<ann@example.com>", "<bo@example.org>"],
    ],
)
def test_a_list_of_one_column_still_loads(read, values):
    header = "Email" if "@" in values[0] else "Address"
    assert read("\n".join([header, *values, ""])).table.to_pydict() == {header: values}


def test_delimited_text_that_resembles_another_format(read):
    assert read("[ID],[Name]\n1,Ann Lee\n").table.column_names == ["[ID]", "[Name]"]
    assert read("Name    ,Town  \nAnn Lee ,  York\nBo      ,  Hull\n").table.shape == (2, 2)
    assert read("Name~Town\nAnn Lee~York\n").table.to_pylist() == [
        {"Name": "Ann Lee", "Town": "York"}
    ]


@pytest.mark.parametrize(
    "last", ['Total,,"$1,012.50"', ",Grand total:,1012.5", "Count,2,", "Total records: 2,,"]
)
def test_a_row_of_totals_is_passed_over_with_a_note(read, last):
    source = read(f'Name,Town,Spend\nAnn Lee,York,"$1,000.00"\nBo Roe,Hull,$12.50\n{last}\n')
    assert source.table["Name"].to_pylist() == ["Ann Lee", "Bo Roe"]
    assert source.notes == ("people.csv: the last row holds totals, and was passed over.",)


@pytest.mark.parametrize("last", ["Total,Paris,30", "Total,,7", "Total,,"])
def test_a_company_called_total_is_kept(read, last):
    assert len(read(f"Company,Town,Spend\nAcme,York,10\nBolt,Hull,20\n{last}\n")) == 3


@pytest.mark.parametrize(
    ("display_format", "number", "text"),
    [
        ("00000", 2139, "02139"),
        ("00000", 40915, "40915"),
        ("00000\\-0000", 21391234, "02139-1234"),
        ("[<=99999]00000;00000\\-0000", 2139, "02139"),
        ("000\\-00\\-0000", 12345678, "012-34-5678"),
        ("0####\\ ######", 7700900123, "07700 900123"),
        ("0.00", 0.5, "0.5"),
        ("00000", 2.5, "2.5"),
    ],
)
def test_leading_zeros_that_a_cell_shows_are_kept(tmp_path, display_format, number, text):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row("B2", ["Name", "Code"])
        sheet.write("B3", "Ann Lee")
        sheet.write("C3", number, book.add_format({"num_format": display_format}))
    assert read_file(tmp_path / "a.xlsx").table.to_pylist() == [{"Name": "Ann Lee", "Code": text}]
