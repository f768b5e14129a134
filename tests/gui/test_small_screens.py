"""The pages in a small window."""

import pytest
from PySide6.QtWidgets import QToolButton

SMALL_SIZE = (1100, 600)


@pytest.mark.parametrize("page", ["data", "rules", "clusters", "review", "export"])
def test_opening_a_page_does_not_make_the_window_grow(matched_app, page):
    matched_app.window.resize(*SMALL_SIZE)
    matched_app.go(page)
    assert matched_app.window.size().toTuple() == SMALL_SIZE


def test_at_the_minimum_size_a_pair_and_all_its_actions_are_in_view(matched_app):
    matched_app.window.resize(1, 1)
    members = matched_app.go("clusters").members
    assert members.table.horizontalScrollBar().maximum() == 0
    assert members.table.verticalScrollBar().maximum() == 0
    for caption in ("Split…", "Move…", "Merge…"):
        assert matched_app.find(caption, QToolButton).isEnabled()

    assert not members.side_panels.isVisible()
    matched_app.click("Explain")
    assert members.side_panels.isVisible()


def test_only_a_cluster_of_three_or_more_has_a_graph(matched_app):
    page = matched_app.go("clusters")
    listing = page.list.listing
    for size, has_graph in ((2, False), (3, True), (2, False)):
        matched_app.session.select(int(listing.ids[listing.sizes == size][0]))
        matched_app.wait_until_idle()
        assert page.members.side_panels.isVisible()
        assert page.members.graph.isVisible() == has_graph
