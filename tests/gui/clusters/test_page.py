from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from gui.driving import cells
from samewise.core.progress import Progress
from samewise.gui.clusters.graph import MAX_NODES
from samewise.gui.widgets.bar_chart import Bar
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match

LEFT_BUTTON = Qt.MouseButton.LeftButton


def matched_files(app, folder, **files):
    for name, text in files.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    app.drop(*(folder / f"{name}.csv" for name in files))
    app.click("Find duplicates")


def listed(app):
    return cells(app.find("Cluster list"))


def test_an_empty_page_leads_to_the_data(app):
    app.go("clusters")
    app.click("Go to Data")
    assert app.window.page_name == "data"


def test_a_bar_filters_by_mouse_and_by_keyboard(matched_app):
    app = matched_app
    everything = listed(app)
    levels = app.find("Levels")
    sizes = app.find("Sizes")
    QTest.mouseClick(levels, LEFT_BUTTON, pos=levels.bar_area(1).center())
    app.wait_until_idle()
    assert listed(app) == [line for line in everything if line[3] == "Close"]
    assert app.find("Level").currentText() == "Close"
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Space):
        QTest.keyClick(sizes, key)
    app.wait_until_idle()
    assert listed(app) == [line for line in everything if line[2:] == ["3", "Close"]]
    assert len(listed(app)) == sizes.bars[1].count > 0
    app.click("Clear")
    assert listed(app) == everything


def test_search_finds_any_record_whatever_its_accents(matched_app):
    app = matched_app
    app.type("Search the clusters", "woodward sian")
    assert "Siân Woodward" in listed(app)[0][1]
    assert f"Cluster {listed(app)[0][0]}" in app.text()
    app.type("Search the clusters", "nobody (at all")
    app.click("Clear the filters")
    assert len(listed(app)) > 20


def test_headers_sort(matched_app):
    matched_app.find("Cluster list").horizontalHeader().setSortIndicator(
        2, Qt.SortOrder.DescendingOrder
    )
    matched_app.wait_until_idle()
    sizes = [int(line[2]) for line in listed(matched_app)]
    assert sizes == sorted(sizes, reverse=True)
    assert matched_app.find("Members").model().columnCount() == sizes[0] > 2


def test_sources_line_up_and_differences_are_marked_as_plain_text(app, tmp_path):
    matched_files(
        app,
        tmp_path,
        old=(
            "Name,Address,Postcode,Note\n"
            "Ann Lee,1 High Street,LS1 4AP,<b>VIP</b>\n"
            "Bob Ray,9 Mill Lane,M8 5SH,\n"
        ),
        new="Post code,Full name,Address 1\nLS1 4AP,ANN LEE,1 High St\n",
    )
    members = app.find("Members")
    assert cells(members) == [
        ["old", "new"],
        ["Ann Lee", "≈ ANN LEE"],
        ["1 High Street", "≈ 1 High St"],
        ["LS1 4AP", "LS1 4AP"],
        ["<b>VIP</b>", "—"],
    ]
    assert "&lt;b&gt;VIP" in members.model().index(4, 0).data(Qt.ItemDataRole.ToolTipRole)
    assert app.find("Overlap of sources").bars[0] == Bar("In both", 1)
    app.choose("Source", "Only old")
    assert "No cluster fits" in app.text()


def test_records_are_picked_in_the_table_or_the_graph(matched_app):
    app = matched_app
    app.choose("Size", "3 records")
    rows = np.flatnonzero(app.session.matched.clusters.ids == app.session.selected_cluster).tolist()
    members = app.find("Members")
    graph = app.find("Who matched whom")
    app.click_cell(members, 1, 0)
    app.click_cell(members, 1, 2, Qt.KeyboardModifier.ControlModifier)
    assert app.session.selected_rows == (rows[0], rows[2])

    edge = graph.edges[0]
    middle = (graph.centre_of(edge.left) + graph.centre_of(edge.right)) / 2
    QTest.mouseClick(graph, LEFT_BUTTON, pos=middle.toPoint())
    app.wait_until_idle()
    pair = sorted([rows[edge.left], rows[edge.right]])
    assert members.picked_rows() == list(app.session.selected_rows) == pair


def test_a_big_cluster_shows_every_member_and_draws_those_near_the_picked_one(app, tmp_path):
    copies = "Ann Lee,1 High Street,LS1 4AP\n" * 1200
    matched_files(
        app, tmp_path, people=f"Name,Address,Postcode\n{copies}Anne Lee,1 High Street,LS1 4AP\n"
    )
    members = app.find("Members")
    graph = app.find("Who matched whom")
    app.click_cell(members, 0, 1200)
    assert members.currentIndex().data() == "≠ Anne Lee"
    assert len(graph.nodes) == MAX_NODES
    assert 1200 in graph.nodes


def test_the_place_is_kept_when_a_decision_replaces_the_result(matched_app):
    app = matched_app
    session = app.session
    view = app.find("Cluster list")
    app.click_cell(view, 40)
    before = view.verticalScrollBar().value(), session.selected_cluster
    ids = session.matched.clusters.ids
    status = session.matched.clusters.status
    pair = np.flatnonzero(ids == session.selected_cluster)[0], np.flatnonzero(status == 4)[-1]
    decisions = replace(Decisions(), same=np.array([pair]))
    session.set_matched(match(session.preparation.ready, session.settings(), Progress(), decisions))
    app.wait_until_idle()
    assert (view.verticalScrollBar().value(), session.selected_cluster) == before
    assert session.records.unique_ids()[pair[1]].as_py() in cells(app.find("Members"))[0]
    assert view.selectedIndexes()[0].row() == 40
    app.choose("Mark", "Manual")
    assert [int(line[0]) for line in listed(app)] == [before[1]]


def test_another_page_can_show_a_cluster_that_is_not_listed(matched_app):
    app = matched_app
    alone = int(app.session.matched.clusters.ids[app.session.matched.clusters.status == 4][0])
    app.go("data")
    app.session.show_cluster(alone)
    app.wait_until_idle()
    assert f"Cluster {alone}\nUnique" in app.text()


def test_clearing_the_session_leaves_no_record_in_a_hidden_page(matched_app):
    app = matched_app
    views = [app.find("Cluster list"), app.find("Members")]
    app.go("data")
    views.append(app.find("Preview"))
    app.session.clear()
    app.wait_until_idle()
    assert [cells(view) for view in views] == [[], [], []]
