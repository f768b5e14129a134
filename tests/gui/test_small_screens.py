"""The pages in a small window."""

import pytest
from PySide6.QtWidgets import QToolButton

SMALL_SIZE = (1100, 600)


@pytest.mark.parametrize("page", ["data", "rules", "clusters", "review", "export"])
def test_opening_a_page_does_not_make_the_window_grow(matched_app, page):
    matched_app.window.resize(*SMALL_SIZE)
    matched_app.go(page)
    assert matched_app.window.size().toTuple() == SMALL_SIZE


def test_cluster_actions_that_do_not_fit_are_in_a_menu(matched_app):
    matched_app.window.resize(1, 1)
    matched_app.go("clusters")
    menu = matched_app.find("More actions", QToolButton).menu()
    assert any("Merge" in action.text() for action in menu.actions())
