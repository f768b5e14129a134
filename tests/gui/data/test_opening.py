"""Folders, and rows from the clipboard."""

from PySide6.QtGui import QGuiApplication

from samewise.gui.data import opening


def test_each_layout_in_a_folder_becomes_a_source(app, tmp_path):
    folder = tmp_path / "lists"
    folder.mkdir()
    (folder / "a.csv").write_text("Name,Email\nAnn Lee,ann@mail.example\n")
    (folder / "b.csv").write_text("Name,Email\nBo Wu,bo@mail.example\n")
    (folder / "shop.csv").write_text("Surname,Phone\nLee,020 7946 0018\n")
    app.drop(folder)
    app.wait_until_idle()
    assert [(read.source.name, len(read.source)) for read in app.session.inputs] == [
        ("a", 2),
        ("shop", 1),
    ]


def test_pasted_rows_are_saved_and_opened(app, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "ask_save", lambda *_: tmp_path / "Pasted rows.txt")
    QGuiApplication.clipboard().setText("Name\tZip\r\nZoë Park\t02139\r\n")
    opening.paste_rows(app.window, app.session)
    app.wait_until_idle()
    assert app.session.inputs[0].source.table.to_pylist() == [{"Name": "Zoë Park", "Zip": "02139"}]
