import subprocess
import sys

import pytest

from samewise.core.errors import SamewiseError
from samewise.io.files import ReadOptions, read_file

HEADER = "Name,Address,Town,Postcode\n"
PLAIN_ROW = "Ann Lee,12 High Street,Leeds,LS1 4AB\n"


def read_names(folder, names, encoding, rows_before=3, line_end="\n", **options):
    text = (
        HEADER
        + PLAIN_ROW * rows_before
        + "".join(f"{name},3 Mill Lane,York,YO1 7HH\n" for name in names)
    )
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
        ("cp1250", ["Łukasz Wójcik", "Małgorzata Dąbrowska", "Paweł Kozłowski"]),
        ("cp1250", ["Jiří Novák", "Petr Dvořák", "Tomáš Černý"]),
        ("cp1250", ["Gergő Tóth", "Zoltán Szűcs", "Enikő Molnár"]),
        ("cp1254", ["Ayşe Yılmaz", "Emine Doğan", "İbrahim Yıldız"]),
        ("cp1257", ["Rūta Kazlauskienė", "Kęstutis Balčiūnas"]),
        ("cp1252", ["José Muñoz", "Begoña Núñez", "Andrés Ibáñez"]),
        ("cp1252", ["Niccolò Foà", "Mosè Calò"]),
        ("utf-8", ["Łukasz Wałęsa", "山田太郎"]),
    ],
)
def test_names_come_out_right_however_deep_they_lie(
    tmp_path, encoding, names, rows_before, line_end
):
    source = read_names(tmp_path, names, encoding, rows_before, line_end)
    assert source.table["Name"][rows_before:].to_pylist() == names


def test_a_classic_mac_file(tmp_path):
    assert (
        read_names(tmp_path, ["René"], "mac-roman", line_end="\r").table["Name"][-1].as_py()
        == "René"
    )


@pytest.mark.parametrize("shift", range(4))
def test_a_sample_that_ends_inside_a_character_is_still_utf8(tmp_path, shift):
    names = ["x" * shift + "山田太郎" * 20] * 500
    assert read_names(tmp_path, names, "utf-8", rows_before=0).table["Name"].to_pylist() == names


def test_an_encoding_other_than_unicode_is_named_with_a_value(tmp_path):
    advice = "If that is wrong, choose another encoding."
    detected = read_names(tmp_path, ["René Dupont"], "mac-roman")
    assert detected.notes == (
        f'people.csv was read as Mac Roman, which gives "René Dupont". {advice}',
    )

    path = tmp_path / "people.csv"
    chosen = read_file(path, ReadOptions(encoding="windows-1252"))
    assert chosen.notes == (
        f'people.csv was read as Windows-1252, which gives "RenŽ Dupont". {advice}',
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_needs_no_note(tmp_path, encoding):
    assert read_names(tmp_path, ["René Dupont"], encoding).notes == ()


def test_plain_utf8_does_not_load_the_detector(tmp_path):
    read_names(tmp_path, ["René Dupont"], "utf-8")
    script = (
        "import pathlib, sys; from samewise.io.files import read_file;"
        "read_file(pathlib.Path('people.csv')); print('chardet' in sys.modules)"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True).strip()
        == "False"
    )


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize(
    "name",
    [
        "José",
        "Müller",
        "Óscar",
        "Ángel Brontë",
        "Núñez",
        "Åsa D’Arcy",
        "Seán O’Brien",
        "Søren",
        "Gonçalves",
    ],
)
def test_one_accented_name_is_enough_for_windows_1252(tmp_path, name, case):
    assert read_names(tmp_path, [case(name)], "cp1252").table["Name"][-1].as_py() == case(name)


@pytest.mark.parametrize(
    ("name", "encoding", "shown"),
    [
        ("JOSÉ’S DINER", "cp1252", "JOSɒS DINER"),
        ("ZOË’S", "cp1252", "ZO˒S"),
        ("Ann O’Brien", "mac-roman", "Ann OÕBrien"),
        ("Lech Wałęsa", "cp1250", "Lech Wa³êsa"),
    ],
)
def test_an_ambiguous_file_is_refused_until_its_encoding_is_chosen(tmp_path, name, encoding, shown):
    with pytest.raises(SamewiseError, match=f'is unclear.*"{shown}".*--encoding'):
        read_names(tmp_path, [name], encoding)
    chosen = read_file(tmp_path / "people.csv", ReadOptions(encoding=encoding))
    assert chosen.table["Name"][-1].as_py() == name


def test_a_chosen_encoding_is_obeyed_however_the_text_looks(tmp_path):
    (tmp_path / "people.csv").write_bytes("Name\nJOSÉ’S\n".encode("cp1252"))
    assert read_file(tmp_path / "people.csv", ReadOptions(encoding="utf-8")).table[
        "Name"
    ].to_pylist() == ["JOSɒS"]


@pytest.mark.parametrize(
    "name", ["Zoë Park", "MUÑOZ", "O’Brien", "Łukasz Wałęsa", "Иван Петров", "山田太郎"]
)
def test_utf8_with_a_stray_byte_is_refused_until_its_encoding_is_chosen(tmp_path, name):
    path = tmp_path / "people.csv"
    path.write_bytes(f"Name,Town\n{name},York\n".encode() + b"Ren\xe9,Leeds\n")
    with pytest.raises(SamewiseError, match="--encoding"):
        read_file(path)
    chosen = read_file(path, ReadOptions(encoding="utf-8"))
    assert (chosen.table["Name"].to_pylist(), len(chosen.rejected)) == ([name], 1)


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *[
            ("utf-8", [name])
            for name in (
                "ZoÃ« M‹LLER",
                "Kɔfi",
                "MəMMəDOV",
                "Hawaiʻi",
                "ȘTEFAN",
                "Nguyễn",
                "ABC商事",
            )
        ],
        ("utf-8", ["JOSɒS", "Zoë"]),
        ("cp1252", ["Acme® Café", "1º Dto Mª João", "Gal·la", "O´Neill", "SÃO JOÃO", "Ó hÉalaí"]),
        (
            "cp1252",
            [
                "René Smith†",
                "Café north–south",
                "Hélène said “wait…no”",
                "£5 for 20m²",
                "Miloš Žižek",
            ],
        ),
        ("cp932", ["山田太郎", "ABC商事Co", "佐藤さくら", "東京都港区"] * 3),
        ("gb18030", ["王小明", "北京市朝阳区", "张伟", "上海有限公司"] * 3),
        ("cp949", ["김민준", "서울특별시 강남구", "이서연"] * 3),
        ("cp1253", ["Γιώργος Παπαδόπουλος", "Μαρία Νικολάου"] * 3),
        ("cp1255", ["דוד כהן", "שרה לוי", "תל אביב"] * 3),
        ("cp1256", ["محمد عبد الله", "فاطمة الزهراء"] * 3),
        ("cp874", ["สมชาย ใจดี", "กรุงเทพมหานคร"] * 3),
    ],
)
def test_honest_files_are_not_refused(tmp_path, encoding, names):
    assert read_names(tmp_path, names, encoding).table["Name"][3:].to_pylist() == names
