import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from exporting import cells, saved, workbook

SUPPORTERS = """ID,Title,First name,Surname,Address,Town,Postcode,Kind,Do not mail,Deceased
1,Mr,Michael,Parker,4 Elm Road,Leeds,LS1 4AB,Donor,,
2,Mrs,Patricia,Parker,4 Elm Rd,Leeds,LS1 4AB,Donor,,
3,MR,PETER,MCDONALD,3 MILL LANE,READING,rg81du,Donor,,
4,Ms,Dora,Pell,2 Kings Road,Hull,HU1 2AA,Donor,Y,
5,Mr,Colin,Voss,9 High Street,Bath,BA1 5AL,Donor,,Y
6,Mrs,Ida,Voss,9 High Street,Bath,BA1 5AL,Donor,,
7,Mr,Owen,Platt,12 Evington Drive,Leicester,LE5 5PF,Donor,,
8,Ms,Ada,Okafor,7 Mill Lane,York,YO1 7HH,Staff,,
"""
COMPLAINTS = "Name,Address,Postcode\nO Platt,12 Evington Dr,LE5 5PF\n"


@pytest.fixture
def page(app, tmp_path):
    app.drop(*saved(tmp_path, supporters=SUPPORTERS, complaints=COMPLAINTS))
    app.click("Households")
    app.click("Find duplicates")
    return app.go("export")


def show_tab(app, page, title):
    (tabs,) = page.findChildren(QTabWidget)
    titles = [tabs.tabText(index) for index in range(tabs.count())]
    tabs.setCurrentIndex(titles.index(title))
    app.wait_until_idle()


def test_a_list_ready_to_mail(app, page, tmp_path):
    app.click("A list ready to mail")
    assert "Everyone in all your files is mailed" in app.text()
    app.click("Screen against complaints")
    assert "Everyone in all your files is mailed" not in app.text()

    show_tab(app, page, "Leave out")
    app.choose("Column to leave out by", "Kind")
    app.type("Find a value", "sta")
    app.find("Values to leave out").item(0).setCheckState(Qt.CheckState.Checked)
    app.wait_until_idle()
    assert "Left out: Kind is Staff." in app.text()
    assert "Do-not-contact file" in app.text()

    app.choose("Format", "Excel")
    app.will_pick(tmp_path / "letters.xlsx")
    app.click("Export…")
    book = workbook(tmp_path / "letters.xlsx")
    assert cells(book["Mailing list"], "addressee", "salutation", "Postcode") == [
        ("Mr Michael and Mrs Patricia Parker", "Dear Mr and Mrs Parker", "LS1 4AB"),
        ("Mr Peter McDonald", "Dear Mr McDonald", "RG8 1DU"),
        ("Mrs Ida Voss", "Dear Mrs Voss", "BA1 5AL"),
    ]
    assert cells(book["Removed"], "removed_as") == [
        "Duplicate",
        "Opted out",
        "Deceased",
        "Do-not-contact file",
        "Left out by value",
    ]

    app.click("Golden records")
    assert "Left out by value" not in app.text()


def test_tidied_columns_beside_the_originals(app, page, tmp_path):
    show_tab(app, page, "Tidy")
    app.click("Proper case")
    app.click("Join addresses")
    app.choose("Tidied columns", "Beside the originals")

    app.choose("Format", "CSV")
    app.will_pick(tmp_path / "tidy.csv")
    app.click("Export…")
    rows = list(csv.DictReader((tmp_path / "tidy.csv").read_text("utf-8-sig").splitlines()))
    assert cells(rows, "Surname", "Surname_tidied", "full_address")[2] == (
        "MCDONALD",
        "McDonald",
        "3 Mill Lane, Reading, rg81du",
    )
