import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.errors import CancelledError, NotFoundError, SamewiseError, TooLargeError
from samewise.core.progress import Progress
from samewise.io import limits
from samewise.io.detect.tags import guess_tags
from samewise.io.files import ReadOptions, preview_file, read_file
from samewise.io.formats.delimited import reading as delimited
from samewise.io.formats.delimited.quoting import RowReader

HEADER = ["ID", "Name", "Address", "Postcode", "Phone"]
ROWS = [
    ["007", "Zoë O’Brien", "Flat 1, 2 High St", "LS1 4AB", "0113 496 0001"],
    ["12345678901234567890", 'Al "Bud" Søren', "3 Mill Lane\nLeeds", "", "NULL"],
    ["a1", "Ann Lee", "4 Mill Lane; rear", "02139", ""],
    ["A1", " Bo Lee ", "5 Mill Lane", "N/A", "1.50"],
]


def text_of(rows, delimiter=",", end="\n", **dialect):
    lines = []
    for row in rows:
        csv.writer(line := io.StringIO(), delimiter=delimiter, **dialect).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + end)
    return "".join(lines)


def rows_of(source):
    return [list(row.values()) for row in source.table.to_pylist()]


@pytest.fixture
def read(tmp_path):
    def read(content, name="people.csv", **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_file(path, ReadOptions(**options))

    return read


TABLE = [HEADER, *ROWS]
CLEAN = text_of(TABLE)
FORMS = {
    "clean": CLEAN,
    "semicolons": text_of(TABLE, ";"),
    "tabs": text_of(TABLE, "\t"),
    "pipes": text_of(TABLE, "|"),
    "all quoted": text_of(TABLE, quoting=csv.QUOTE_ALL),
    "crlf": text_of(TABLE, end="\r\n"),
    "cr": text_of(TABLE, end="\r"),
    "doubled cr": text_of(TABLE, end="\r\r\n"),
    "mixed ends": text_of(TABLE[:2], end="\r\n") + text_of(TABLE[2:]),
    "no last line end": CLEAN[:-1],
    "DOS end of file": CLEAN + "\x1a",
    "sep line": "sep=^\r\n" + text_of(TABLE, "^"),
    "Markdown fence": f"```csv\n{CLEAN}```\n",
    "title": "Customer list\n\n" + CLEAN,
    "title with commas": "Contacts, by name, 2024\n" + text_of(TABLE, ";"),
    "padded title": "Customer list,,,,\n,,,,\n" + CLEAN,
    "export details": "Exported by,Company\nDate,2024-01-31\nRows,4\n" + CLEAN,
    "group names above": ",Person,Home,,Contact\n" + CLEAN,
    "empty rows": "\n" + text_of([*TABLE[:2], [], ["  "], [""] * 5, *TABLE[2:], [""] * 9, []]),
    "empty columns": text_of([["", *row[:2], "", *row[2:], ""] for row in TABLE]),
    "separator after each row": text_of([HEADER, *([*row, ""] for row in ROWS)]),
    "separator after one row": text_of([*TABLE[:2], [*TABLE[2], "", ""], *TABLE[3:]]),
    "last blank left out": text_of([*TABLE[:3], TABLE[3][:4], TABLE[4]]),
    "padded headers": text_of([[f" {name} " for name in HEADER], *ROWS]),
    "gzip": gzip.compress(CLEAN.encode()),
    **{
        name: CLEAN.encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_table(read, form):
    source = read(FORMS[form])
    assert (source.table.column_names, rows_of(source), source.rejected) == (HEADER, ROWS, ())


@pytest.mark.parametrize(
    "name", ["a [1] (copy)/é [ab].CSV", "it's 100%.txt", "export.xls", "list.csv.gz", "plain"]
)
def test_odd_paths(read, name):
    assert rows_of(read(CLEAN, name)) == ROWS


def test_the_source_is_named_after_the_file(read):
    assert read(FORMS["gzip"], "list.csv.gz").name == "list"


def test_an_accent_far_into_the_file_settles_the_encoding(read):
    source = read(("id,name\n" + "1,Ann Lee\n" * 30_000 + "2,O’Brien – é\n").encode("cp1252"))
    assert source.table["name"][-1].as_py() == "O’Brien – é"


def test_other_scripts_are_detected(read):
    text = "id,name,town\n" + "1,Иван Петров,Москва\n2,Ольга Смирнова,Нижний Новгород\n" * 5
    assert read(text.encode("cp1251")).table["name"][0].as_py() == "Иван Петров"


def test_one_bad_byte_costs_one_row(read):
    source = read("id,name\n1,Zoë\n".encode("utf-8-sig") + b"2,Ren\xe9\n" + "3,Søren\n".encode())
    assert rows_of(source) == [["1", "Zoë"], ["3", "Søren"]]
    assert [(row.line, "utf-8" in row.cause) for row in source.rejected] == [(3, True)]


def test_repeated_and_missing_headers(read):
    source = read("Name,Phone,phone,,Phone (2)\nAnn,1,2,3,4,5\nBo,1,2,3,4,5\n")
    assert source.table.column_names == [
        "Name",
        "Phone",
        "phone (3)",
        "Column 4",
        "Phone (2)",
        "Column 6",
    ]


@pytest.mark.parametrize(
    "text", [text_of(ROWS), "John,Smith\nMary,Jones\n", "ann@example.com\nbo@example.com\n"]
)
def test_a_file_with_no_header_loses_no_row(read, text):
    assert rows_of(read(text)) == list(csv.reader(io.StringIO(text)))


def test_unknown_headers_are_not_passed_over_for_values_that_sound_like_headers(read):
    source = read("Wer,Art,Wo\nKlaus,Mobile,Company\nUte,Phone,Street\n")
    assert (source.table.column_names, len(source)) == (["Wer", "Art", "Wo"], 2)


def test_years_can_be_headers(read):
    assert read("Name,Town,2022,2023,2024\nAnn,York,1,2,3\n").table.column_names[-1] == "2024"


def test_one_column_keeps_its_commas(read):
    assert rows_of(read("Name\nLee, Ann\nLee, Bo\n")) == [["Lee, Ann"], ["Lee, Bo"]]


def test_a_header_alone_is_a_table_with_no_rows(read):
    source = read("Name,Email")
    assert (len(source), len(guess_tags(source))) == (0, 2)


def test_spaces_after_separators_do_not_break_quotes(read):
    assert rows_of(read('id, name, town\n1, "Lee, Ann", York\n')) == [["1", "Lee, Ann", " York"]]


def test_stray_quotes_are_text(read):
    source = read('id,name,height\n1,Al "Bud" Lee,5\'10"\n2,"Bud" Lee,6\n')
    assert rows_of(source) == [["1", 'Al "Bud" Lee', "5'10\""], ["2", '"Bud" Lee', "6"]]


@pytest.mark.parametrize(
    "last", ["3,Cy,York", '3,"Lee, Cy",York', '3,"",York', '3,Cy",York', '3,Cy,York"']
)
def test_an_unclosed_quote_swallows_no_row(read, last):
    source = read(f'id,name,town\n1,"Ann,Leeds\n2,Bo,Hull\n{last}\n')
    assert source.table["id"].to_pylist() == ["2", "3"]
    assert [(row.line, row.text) for row in source.rejected] == [(2, '1,"Ann,Leeds')]
    assert "never closed" in source.rejected[0].cause


def test_paragraphs_full_of_commas_are_one_cell(read):
    rows = [
        [
            "1",
            "Ann",
            "a",
            "b",
            "c",
            "Likes tea, cake, jam, buns, pies, figs\nNot ham, eel, cod, egg, rye, soy",
        ]
    ]
    assert rows_of(read(text_of([[*HEADER, "Notes"], *rows]))) == rows


def test_long_and_cut_rows_are_rejected_by_line(read):
    source = read(
        'Title\r\n\r\nid,name,town\r\n1,"A\r\nB",York\r\n2,Lee, Bo,Hull\r\n3,Cy,Bath\r\n4,D'
    )
    assert source.table["id"].to_pylist() == ["1", "3"]
    assert [(row.line, row.text) for row in source.rejected] == [(6, "2,Lee, Bo,Hull"), (8, "4,D")]
    assert source.rejected[0].cause == "It has 4 cells, but the table has 3 columns."


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_BYTES", 7)


@settings(max_examples=60)
@given(st.lists(st.lists(st.text('ab ,"\r\né', max_size=6), min_size=2, max_size=2), max_size=8))
def test_what_a_csv_writer_wrote_comes_back(read, tiny_blocks, cells):
    rows = [[f"r{number}", *row] for number, row in enumerate(cells)]
    source = read(text_of([["id", "x", "y"], *rows], end="\r\n"), separator=",", header_row=1)
    assert (rows_of(source), source.rejected) == (rows, ())


@settings(max_examples=150)
@given(st.lists(st.text('a ,""', max_size=8), max_size=6))
def test_any_lines_are_read_as_one_row_at_a_time_would_be(read, tiny_blocks, tails):
    lines = [f"{number},{tail}\n".encode() for number, tail in enumerate(tails, 2)]
    source = read(b"id,x,y\n" + b"".join(lines), separator=",", header_row=1)
    loaded = {int(row[0]): row for row in rows_of(source)}
    spanned = sum(cell.count("\n") for row in loaded.values() for cell in row)
    assert len(loaded) + spanned + sum(row.text.count("\n") + 1 for row in source.rejected) == len(
        lines
    )
    for number, row in loaded.items():
        cells = [
            cell.decode() for cell in RowReader(",").read(b"".join(lines[number - 2 :]), 0).cells
        ]
        assert row == (cells + [""] * 9)[: len(row)]


def test_options_overrule_detection_and_the_preview_gives_them_back(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes(("Report\n\n" + text_of(TABLE, ";")).encode("cp1252"))
    preview = preview_file(path, rows=2)
    assert preview.options == ReadOptions(separator=";", encoding="cp1252", header_row=3)
    assert rows_of(preview.source) == ROWS[:2]
    assert rows_of(read_file(path, preview.options)) == ROWS
    assert len(read_file(path, ReadOptions(header_row=0))) == 6
    assert (
        read_file(path, ReadOptions(encoding="mac_roman"))
        .table["Name"][0]
        .as_py()
        .startswith("ZoÎ")
    )


@pytest.mark.parametrize(
    ("content", "options", "words"),
    [
        (b"", {}, "is empty"),
        (b"\xef\xbb\xbf\r\n , \n", {}, "is empty"),
        (bytes(range(256)) * 9, {}, "is not"),
        (bytes(5000), {}, "is not"),
        (b"<html><table>", {}, "is not a table"),
        (FORMS["gzip"][:-20], {}, "is damaged"),
        (b"PK\x03\x04 and no more", {}, "is damaged"),
        (b"PAR1 and no more", {}, "is damaged"),
        (CLEAN.encode("utf-16")[:-1], {}, "is "),
        (CLEAN, {"encoding": "klingon"}, "Choose an encoding"),
        (CLEAN, {"separator": "::"}, "Choose one character"),
        (CLEAN, {"header_row": 99}, "no row that starts on line 99"),
    ],
    ids=range(12),
)
def test_a_bad_file_gets_one_sentence(read, content, options, words):
    with pytest.raises(SamewiseError, match=f"^people.csv .*{words}"):
        read(content, **options)


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(NotFoundError, match="There is no file"):
        read_file(tmp_path / "gone.csv")
    with pytest.raises(SamewiseError, match="holds no file that can be read"):
        read_file(tmp_path)


def test_large_cells_and_wide_tables_are_within_the_limits(read):
    note = "a line, of text\n" * 70_000
    assert rows_of(read(text_of([["id", "name", "note"], ["1", "Al", note]]))) == [
        ["1", "Al", note]
    ]
    wide = [
        [f"h{place}" for place in range(limits.MAX_COLUMNS)],
        ["1"] * limits.MAX_COLUMNS,
        ["2"] * 300,
    ]
    assert read(text_of(wide)).table.shape == (2, limits.MAX_COLUMNS)


def test_input_past_a_limit_is_refused(read):
    with pytest.raises(TooLargeError, match="2,000 columns"):
        read("a," * 100_000 + "\n")
    assert (
        read("id,name\n1,Al\n2" + "," * 100_000 + "x\n").rejected[0].cause
        == "It has more than 2,000 cells."
    )
    with pytest.raises(TooLargeError, match="16 MB"):
        read(gzip.compress(b"id,name\n1," + b"x" * (limits.MAX_ROW_BYTES + 1), 1))


def test_cancel_stops_a_read(tmp_path, tiny_blocks):
    (path := tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    progress = Progress(lambda *_: progress.cancel())
    with pytest.raises(CancelledError):
        read_file(path, progress=progress)
