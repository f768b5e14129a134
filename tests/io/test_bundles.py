"""Folders and zip archives of files."""

import csv
import zipfile

import pytest

from samewise.cli.main import main
from samewise.core.errors import SamewiseError, TooLargeError
from samewise.io.files import ReadOptions, read_file

FILES = {
    "january.csv": "Name,Email\nAnn Lee,ann.lee@mail.example\n",
    "march.csv": "Email;Name\nbo.wu@mail.example;Bo Wu\n",
    "notes.pdf": "%PDF-1.4",
    ".DS_Store": "",
}
OTHER_LAYOUT = {"shop.csv": "First name,Surname,E-mail\nAnn,Lee,ann.lee@mail.example\n"}


@pytest.fixture(params=["folder", "zip"])
def bundle(request, tmp_path):
    def make(files):
        if request.param == "zip":
            with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
                for name, text in files.items():
                    archive.writestr(name, text)
            return tmp_path / "lists.zip"
        (tmp_path / "lists").mkdir()
        for name, text in files.items():
            (tmp_path / "lists" / name).write_text(text)
        return tmp_path / "lists"

    return make


def test_files_with_the_same_columns_are_one_table(bundle):
    source = read_file(bundle(FILES))
    assert source.name == "lists"
    assert source.table.to_pydict() == {
        "Name": ["Ann Lee", "Bo Wu"],
        "Email": ["ann.lee@mail.example", "bo.wu@mail.example"],
        "Source file": ["january.csv", "march.csv"],
    }
    assert "passed over notes.pdf." in source.notes[1]


def test_no_file_with_other_columns_is_dropped_in_silence(bundle):
    path = bundle(FILES | OTHER_LAYOUT)
    with pytest.raises(SamewiseError, match=r"different columns: january\.csv and shop\.csv"):
        read_file(path)
    assert len(read_file(path, ReadOptions(sheet="march.csv"))) == 2


def test_the_command_line_matches_across_layouts(bundle, tmp_path):
    output = tmp_path / "out.csv"
    assert not main(["match", str(bundle(FILES | OTHER_LAYOUT)), "--output", str(output)])
    with output.open(encoding="utf-8-sig") as file:
        assert [row["cluster_id"] for row in csv.DictReader(file)] == ["1", "2", "1"]


def test_an_output_cannot_become_the_next_runs_input(tmp_path, capsys):
    (tmp_path / "january.csv").write_text(FILES["january.csv"])
    assert main(["match", str(tmp_path), "--output", str(tmp_path / "out.csv")])
    assert "folder of inputs" in capsys.readouterr().err


def test_a_damaged_archive_is_named(tmp_path):
    (tmp_path / "lists.zip").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(SamewiseError, match=r"lists\.zip is damaged"):
        read_file(tmp_path / "lists.zip")


def test_an_archive_past_the_limit_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("samewise.io.bundles.most_unpacked_bytes", lambda _: 10)
    with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
        archive.writestr("january.csv", FILES["january.csv"])
    with pytest.raises(TooLargeError, match="unpacks to more than"):
        read_file(tmp_path / "lists.zip")


def test_a_member_is_never_unpacked_outside_the_temporary_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "lists.zip", "w") as archive:
        archive.writestr(str(tmp_path / "outside.csv"), FILES["january.csv"])
    assert len(read_file(tmp_path / "lists.zip")) == 1
    assert not (tmp_path / "outside.csv").exists()
