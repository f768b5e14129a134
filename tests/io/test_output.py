import csv
import errno
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.errors import CancelledError, SamewiseError
from samewise.core.progress import Progress
from samewise.io.files import ReadOptions, preview_file, read_file
from samewise.io.formats.excel import writing as xlsx_writing
from samewise.io.output import check_output, write_file

TABLE = pa.table(
    {
        "Name": ["Zoë, Ann", "=1+1", None],
        "Zip": ["02139", 'a"b', "c\r\nd"],
        "cluster_id": [1, None, 3],
    }
)
SUFFIXES = [".csv", ".xlsx", ".parquet"]


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_csv_is_as_excel_wants_it(tmp_path):
    assert write_file(path := tmp_path / "out.csv", {"All": TABLE}) == [path]
    expected = (
        '\ufeffName,Zip,cluster_id\r\n"Zoë, Ann",02139,1\r\n\'=1+1,"a""b",\r\n,"c\r\nd",3\r\n'
    )
    assert path.read_bytes().decode() == expected


@settings(max_examples=50)
@given(
    st.integers(1, 3).flatmap(
        lambda width: st.lists(st.tuples(*[st.text('a=,"\r\n é', max_size=4)] * width), min_size=2)
    )
)
def test_exact_csv_gives_back_every_value(tmp_path, rows):
    table = pa.table(
        {f"={place}": list(column) for place, column in enumerate(zip(*rows, strict=True))}
    ).slice(1)
    write_file(path := tmp_path / "out.csv", {"All": table}, exact=True)
    assert csv_rows(path) == [table.column_names, *map(list, rows[1:])]


def test_formulas_are_defused_but_not_phones_or_numbers(tmp_path):
    risky = ["=A1", "+cmd|' /C calc'!A0", "-2+3", "@SUM(A1)", "\t=1", " =1", "\r=1", "-1\n=2"]
    harmless = [
        "+44 (0)20 7946 0000",
        "+1-202-555-0100 x12",
        "-12.50",
        "-1e-05",
        "-",
        "",
        "a=b",
        " Ann",
        "a@b.org",
    ]
    write_file(path := tmp_path / "out.csv", {"All": pa.table({"=head": risky + harmless})})
    assert [cell for (cell,) in csv_rows(path)] == [
        "'=head",
        *(f"'{cell}" for cell in risky),
        *harmless,
    ]


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".TSV"])
@pytest.mark.parametrize("rows", [0, 3])
def test_each_format_reads_back(tmp_path, suffix, rows):
    write_file(path := tmp_path / f"out [1]{suffix}", {"All": TABLE[:rows]}, exact=True)
    assert read_file(path).table.to_pydict() == {
        "Name": ["Zoë, Ann", "=1+1", ""][:rows],
        "Zip": ["02139", 'a"b', "c\r\nd"][:rows],
        "cluster_id": ["1", "", "3"][:rows],
    }


def test_further_sheets_go_to_sibling_files(tmp_path):
    paths = write_file(tmp_path / "out.parquet", {"Kept": TABLE, "Removed rows/..": TABLE[:1]})
    assert [path.name for path in paths] == ["out.parquet", "out-Removed-rows.parquet"]
    assert pq.read_table(paths[1]) == TABLE[:1]


def test_xlsx_holds_no_formula_and_goes_on_in_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_writing, "EXCEL_ROWS", 3)
    write_file(path := tmp_path / "out.xlsx", {"All": TABLE, "a/b": pa.table({"id": [2**62]})})
    assert preview_file(path).sheets == ("All", "All (2)", "a b")
    assert read_file(path, ReadOptions(sheet="All (2)")).table["cluster_id"].to_pylist() == ["3"]
    assert read_file(path, ReadOptions(sheet="a b")).table["id"].to_pylist() == [str(2**62)]
    with zipfile.ZipFile(path) as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_a_cell_too_long_for_excel_is_named(tmp_path):
    with pytest.raises(SamewiseError, match='Row 2 of "Note"'):
        write_file(tmp_path / "out.xlsx", {"All": pa.table({"Note": ["é" * 32_767, "x" * 32_768]})})
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("link", [None, os.link, os.symlink])
def test_an_input_is_never_overwritten(tmp_path, link):
    (source := tmp_path / "out-Removed.csv").write_text("precious")
    if link:
        try:
            link(source, tmp_path / "out.csv")
        except OSError:
            pytest.skip("This account cannot make links.")
    with pytest.raises(SamewiseError, match="is an input"):
        write_file(
            tmp_path / "out.csv",
            {"All": TABLE} | ({} if link else {"Removed": TABLE}),
            inputs=[source],
        )
    assert source.read_text() == "precious"


def test_impossible_outputs_are_refused_beforehand(tmp_path):
    (tmp_path / "folder.csv").mkdir()
    for name, words in [
        ("gone/out.csv", "no folder"),
        ("folder.csv", "is a folder"),
        ("out.doc", "End it in .csv"),
    ]:
        with pytest.raises(SamewiseError, match=words):
            check_output(tmp_path / name)
    check_output(tmp_path / "out.csv")
    assert os.listdir(tmp_path) == ["folder.csv"]


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("stop", [CancelledError, KeyboardInterrupt])
def test_stopping_leaves_the_old_file_and_nothing_else(tmp_path, suffix, stop):
    def listen(_, share):
        if share:
            raise stop

    (path := tmp_path / f"out{suffix}").write_text("old")
    with pytest.raises(stop):
        write_file(path, {"All": pa.concat_tables([TABLE, TABLE])}, progress=Progress(listen))
    assert (os.listdir(tmp_path), path.read_text()) == ([path.name], "old")


def test_a_file_open_in_excel(tmp_path, monkeypatch):
    def refuse_as_windows_does(draft, target):
        raise PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))

    monkeypatch.setattr(os, "replace", refuse_as_windows_does)
    with pytest.raises(SamewiseError, match="open in another program"):
        write_file(tmp_path / "out.csv", {"All": TABLE})
    assert not os.listdir(tmp_path)


def test_a_draft_that_a_virus_scanner_holds_for_a_moment(tmp_path, monkeypatch):
    def refuse_once(*_):
        monkeypatch.undo()
        raise PermissionError

    monkeypatch.setattr(os, "replace", refuse_once)
    write_file(tmp_path / "out.csv", {"All": TABLE})
    assert os.listdir(tmp_path) == ["out.csv"]


def test_a_workbook_needs_no_temporary_folder(tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "gone"):
        monkeypatch.setenv("TMPDIR", str(folder))
        write_file(path := tmp_path / "out.xlsx", {"All": TABLE})
        assert read_file(path).table["Zip"] == TABLE["Zip"]


def test_rows_keep_their_order_over_many_batches(tmp_path):
    table = pa.Table.from_batches(pa.table({"n": range(5000)}).to_batches(37))
    write_file(path := tmp_path / "out.csv", {"All": table})
    assert csv_rows(path)[1:] == [[str(number)] for number in range(5000)]


def test_a_read_only_folder(tmp_path, monkeypatch):
    def refuse(path, **_):
        raise PermissionError(errno.EACCES, "Permission denied", str(path))

    monkeypatch.setattr(Path, "touch", refuse)  # Permissions do not bind a test that runs as root.
    with pytest.raises(SamewiseError, match="is read-only"):
        check_output(tmp_path / "out.csv")


WRITE_WITH_LITTLE_ROOM = """
import pathlib, resource, sys
import pyarrow as pa
from samewise.core.errors import SamewiseError
from samewise.io.output import write_file
resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
for suffix in sys.argv[1:]:
    try:
        write_file(pathlib.Path("out" + suffix), {"All": pa.table({"id": range(20_000)})})
    except SamewiseError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on file size")
def test_a_full_disk(tmp_path):
    command = [sys.executable, "-B", "-c", WRITE_WITH_LITTLE_ROOM, *SUFFIXES]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout.count("The disk is full"), done.stderr) == (len(SUFFIXES), "")
    assert not os.listdir(tmp_path)
