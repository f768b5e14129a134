from PySide6.QtWidgets import QTabWidget

from exporting import NEW_CRM, cells, saved, workbook

CRM = """ID,Name,Address,Postcode,Email,Created,Do not mail
A1,Mr John Smith,12 High Street,LS1 4AB,john@smith.example,2021-05-13,Y
A2,Mr John Smith,12 High Street,LS1 4AB,js@work.example,2019-11-28,N
"""
EVENTS = """ID,Name,Address,Postcode
E1,Tom Reilly,3 Park Road,BA1 2QP
"""


def test_each_source_gets_its_merges_and_its_changes(app, tmp_path):
    app.drop(*saved(tmp_path, crm=CRM, new=NEW_CRM, events=EVENTS))
    app.click("Find duplicates")
    page = app.go("export")
    app.click("A file to load back")
    app.choose("Row to keep", "Oldest by Created")
    app.click("Keep other emails and phones")
    (tabs,) = page.findChildren(QTabWidget)
    titles = [tabs.tabText(index) for index in range(tabs.count()) if tabs.isTabVisible(index)]
    assert titles == ["crm (2)", "new (1)", "events (0)", "Golden rules"]

    app.will_pick(tmp_path / "load.xlsx")
    app.click("Export…")
    book = workbook(tmp_path / "load.xlsx")
    assert cells(book["crm"], "ID", "merge_into", "Do not mail", "other_email_1") == [
        ("A2", "", "Y", "john@smith.example"),
        ("A1", "A2", "", ""),
    ]
    assert cells(book["new"], "customer_id", "Marketing consent") == [("B1", "No")]
