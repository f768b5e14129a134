"""What the window is made of: its pages, and the features that add to its menus.

Each page is imported when it is first shown, so that the window appears quickly.
"""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from samewise.gui.data import menu as data_menu
from samewise.gui.data.page import DataPage
from samewise.gui.jobs import menu as jobs_menu
from samewise.gui.link import menu as link_menu
from samewise.gui.rules import start as rules_start
from samewise.gui.shell.window import Feature, MainWindow, PageEntry
from samewise.gui.state.session import Session
from samewise.gui.store import menu as store_menu
from samewise.gui.why import features as why_features
from samewise.gui.widgets.page import Page


def _data_page(session: Session) -> Page:
    return DataPage(session, _store_overview)


def _store_overview(session: Session) -> QWidget:
    from samewise.gui.store.overview import Overview

    return Overview(session)


def _rules_page(session: Session) -> Page:
    from samewise.gui.rules.page import RulesPage

    return RulesPage(session)


def _clusters_page(session: Session) -> Page:
    from samewise.gui.clusters import arranging, threshold_dialog, why_tab
    from samewise.gui.clusters.page import ClustersPage

    page = ClustersPage(session)
    threshold_dialog.add_to_clusters_page(page)
    why_tab.install(page)
    arranging.install(page)
    return page


def _review_page(session: Session) -> Page:
    from samewise.gui.review.page import ReviewPage

    return ReviewPage(session)


def _search_page(session: Session) -> Page:
    from samewise.gui.search.page import SearchPage

    return SearchPage(session)


def _export_page(session: Session) -> Page:
    from samewise.gui.export.page import ExportPage

    return ExportPage(session)


# The pages are in the order of the side rail.
PAGES = (
    PageEntry("data", "Data", _data_page, "data.md"),
    PageEntry("rules", "Rules", _rules_page, "rule-workbench.md"),
    PageEntry("clusters", "Clusters", _clusters_page, "clusters.md"),
    PageEntry("review", "Review", _review_page, "reviewing.md"),
    PageEntry("search", "Search", _search_page, "searching.md"),
    PageEntry("export", "Export", _export_page, "exporting.md"),
)

# These modules are imported before the window shows, so they must import the engine late.
FEATURES: tuple[Feature, ...] = (
    data_menu.install,
    link_menu.install,
    rules_start.install,
    jobs_menu.install,
    store_menu.install,
    why_features.install,
)


def build_window() -> MainWindow:
    """Return a main window that has all the pages and features, and is not yet shown."""
    return MainWindow(PAGES, FEATURES)
