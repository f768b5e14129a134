import subprocess
import sys

import pytest

from samewise.sources.files import ReadOptions, read_file

HEADER = "Name,Address,Town,Postcode\n"
PLAIN_ROW = "Ann Lee,12 High Street,Leeds,LS1 4AB\n"


def read_names(folder, names, encoding, rows_before=3, line_end="\n", **options):
    text = HEADER + PLAIN_ROW * rows_before + "".join(f"{name},3 Mill Lane,York,YO1 7HH\n" for name in names)
    path = folder / "people.csv"
    path.write_bytes(text.replace("\n", line_end).encode(encoding))
    return read_file(path, ReadOptions(**options))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("rows_before", [0, 3, 200_000])
@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("mac-roman", ["René Dupont"]),
        ("mac-roman", ["Zoë Park", "Jürgen Müller", "François Côté"]),
        ("cp1252", ["René Dupont"]),
        ("cp1252", ["JOSÉ’S CAFÉ"]),
        ("cp1252", ["JOSÉ’S DINER", "Zoë O’Brien"]),
        ("cp1251", ["Иван Петров", "Ольга Смирнова", "Сергей Кузнецов"] * 3),
        ("utf-8", ["Łukasz Wałęsa", "山田太郎"]),
    ],
)
def test_names_come_out_right_however_deep_they_lie(tmp_path, encoding, names, rows_before, line_end):
    source = read_names(tmp_path, names, encoding, rows_before, line_end)
    assert source.table["Name"][rows_before:].to_pylist() == names


def test_a_classic_mac_file(tmp_path):
    assert read_names(tmp_path, ["René"], "mac-roman", line_end="\r").table["Name"][-1].as_py() == "René"


@pytest.mark.parametrize("shift", range(4))
def test_a_sample_that_ends_inside_a_character_is_still_utf8(tmp_path, shift):
    names = ["x" * shift + "山田太郎" * 20] * 500
    assert read_names(tmp_path, names, "utf-8", rows_before=0).table["Name"].to_pylist() == names


def test_an_encoding_other_than_unicode_is_named_with_a_value(tmp_path):
    advice = "If that is wrong, choose another encoding."
    detected = read_names(tmp_path, ["René Dupont"], "mac-roman")
    assert detected.notes == (f'people.csv was read as Mac Roman, which gives "René Dupont". {advice}',)

    path = tmp_path / "people.csv"
    chosen = read_file(path, ReadOptions(encoding="windows-1252"))
    assert chosen.notes == (f'people.csv was read as Windows-1252, which gives "RenŽ Dupont". {advice}',)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_note(tmp_path, encoding):
    assert read_names(tmp_path, ["René Dupont"], encoding).notes == ()


def test_plain_utf8_does_not_load_the_detector(tmp_path):
    read_names(tmp_path, ["René Dupont"], "utf-8")
    script = (
        "import pathlib, sys; from samewise.sources.files import read_file;"
        "read_file(pathlib.Path('people.csv')); print('chardet' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip() == "False"
