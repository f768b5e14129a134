"""Markup, SQL and formulas in values and in names stay plain text, on the pages and in dialogs."""

import csv
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QLabel,
    QMenu,
    QTabBar,
    QTreeView,
    QWidget,
)

from exporting import source, workbook
from gui.storing import save_store
from samewise.export.spec import Export, ExportKind, Report
from samewise.gui.state.session import Input
from samewise.library.documents import Document
from samewise.reports.writing import write_report
from scenario_samples import custom

ODD = "=1+<i>x</i>&y'); DROP TABLE t;--"
HEADER = (
    f"id=UNIQUE_ID | n{ODD[1:]}=NAME | a=ADDRESS | p=POSTCODE | "
    f"tel=PHONE:{ODD} | +{ODD[1:]} | Opt out {ODD[1:]}"
)


@pytest.fixture
def odd(app, tmp_path):
    row = f"Ann Lee | 2 Elm Road {ODD} | LS8 2QT | 0113 496 0721 | {ODD} | {ODD}"
    sources = [source(f"{ODD}{n}", HEADER, f"{ODD} | {row}", f"2 | Mrs {row}") for n in (1, 2)]
    app.session.set_inputs([Input(one, tmp_path / "in.csv") for one in sources])
    app.session.run()
    app.wait_until_idle()
    return app


def tips_in(view, parent):
    model = view.model()
    for row in range(model.rowCount(parent)):
        column = 0
        while (index := model.index(row, column, parent)).isValid():
            yield index.data(Qt.ItemDataRole.ToolTipRole)
            column += 1
        if isinstance(view, QTreeView):
            yield from tips_in(view, model.index(row, 0, parent))


def assert_all_is_text(app):
    """Qt looks for markup in labels and tooltips, and for a shortcut in captions."""
    top = app.dialog or app.window
    tips = [widget.toolTip() for widget in top.findChildren(QWidget)]
    for view in top.findChildren(QAbstractItemView):
        tips += tips_in(view, QModelIndex()) if view.model() else ()
    assert not [tip for tip in tips if tip and "<i>" in tip]
    labels = [
        label for label in top.findChildren(QLabel) if label.textFormat() != Qt.TextFormat.PlainText
    ]
    assert not [label.text() for label in labels if "<i>" in label.text()]
    captions = [button.text() for button in top.findChildren(QAbstractButton)]
    captions += [action.text() for menu in top.findChildren(QMenu) for action in menu.actions()]
    captions += [
        tabs.tabText(place) for tabs in top.findChildren(QTabBar) for place in range(tabs.count())
    ]
    assert not [caption for caption in captions if ">&y" in caption]


def test_on_the_pages_of_a_result_and_of_a_store(odd, tmp_path):
    def check_dialog():
        assert_all_is_text(odd)
        odd.dismiss()

    for page in ("data", "clusters"):
        odd.go(page)
        assert_all_is_text(odd)
    odd.menu("Save as a Store…")
    save_store(odd, tmp_path)
    odd.session.store.decisions.add(1, 2, False, note=ODD)
    odd.go("data")
    odd.click("Change the tags…")
    check_dialog()
    for item in ("Details…", "History…", "Compare Any Two Records…"):
        odd.menu(item)
        check_dialog()
    odd.go("review")
    odd.click("Decisions…")
    check_dialog()
    odd.go("search")
    odd.type("Full name", "Ann Lee")
    odd.type("Postcode or ZIP", "LS8 2QT")
    for caption in ("Add a record…", "Edit…", "Delete…", "Erase…"):
        odd.click(caption)
        check_dialog()


def test_on_the_rules_page(odd):
    page = odd.go("rules")
    phone_test = f'#["{ODD}"].Phone.DelimitedField["<i>",0].[ExactMatch]'
    rules = f"Match.L0={{{phone_test} & Surname[NoMatch]}} // {ODD}"
    part = f'{{"elementType": "PHONE", "elementGroups": "{ODD}"}}'
    keys = f'{{"description": "{ODD}", "elementSpecifications": {part}}}'
    document = Document("Odd", "rules", rules, keys, ODD)
    scenario = {
        "name": ODD,
        "key": [{"column": f"+{ODD[1:]}"}],
        "match": [{"field": "Phone", "group": ODD}],
    }
    for opened in (
        replace(document, text=rules.replace("DROP", "DRIP", 1)),
        document,
        Document.of(custom(scenario)),
    ):
        page.model.open_unfiled(opened)
        page.model.pair_requested.emit((0, 1))
        odd.wait_until_idle()
        for item in list(page.editors.rules.visual.tree.all_items()):
            page.editors.rules.visual.tree.setCurrentItem(item)
            assert_all_is_text(odd)
        odd.find("More", within=page.pair).menu().aboutToShow.emit()
        assert_all_is_text(odd)
    assert "They match as Exact." in odd.text()


def test_on_the_export_page_and_in_what_it_writes(odd, tmp_path):
    page = odd.go("export")
    odd.click("Golden records")
    assert f"Opt out {ODD[1:]}" in odd.text()
    odd.click("Change…")
    for _ in odd.session.inputs:
        odd.choose(f"Meaning of {ODD}", "Opted out")
        assert_all_is_text(odd)
        odd.click("Confirm")
    assert odd.dialog is None
    assert_all_is_text(odd)

    def written(format_name, name):
        odd.choose("Format", format_name)
        odd.will_pick(tmp_path / name)
        odd.click("Export…")
        return tmp_path / name

    def csv_cells(path):
        return [
            cell for row in csv.reader(path.read_text("utf-8-sig").splitlines()) for cell in row
        ]

    assert not [cell for cell in csv_cells(written("CSV", "a.csv")) if cell.startswith(("=", "+"))]
    assert ODD in csv_cells(written("CSV, formulas not defused", "b.csv"))
    assert workbook(written("Excel", "c.xlsx"))["Golden records"][0][f"+{ODD[1:]}"] == ODD
    page.write(Export(ExportKind.ALL_ROWS, database=f"sqlite:///{tmp_path / 'd.db'}", table=ODD))
    odd.wait_until_idle()
    with closing(sqlite3.connect(tmp_path / "d.db")) as database:
        assert database.execute(f'SELECT "+{ODD[1:]}" FROM "{ODD}"').fetchall() == [(ODD,)] * 4
    report = write_report(
        odd.session.matched, Report(str(tmp_path / "r.html"), samples=True)
    ).read_text("utf-8")
    assert "&lt;i&gt;" in report and "<i>" not in report
    odd.menu("Save as Job…")
    assert_all_is_text(odd)
