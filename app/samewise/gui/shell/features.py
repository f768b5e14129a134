"""What the window is made of. Each part is named as "module:attribute", and imported only when it is needed."""

from __future__ import annotations

from importlib import import_module
from typing import Any, NamedTuple


class PageEntry(NamedTuple):
    """`name` is also its icon's. `page` is a subclass of `Page`, and `manual` the file in docs/ that F1 opens."""

    name: str
    title: str
    page: str
    manual: str


# In the order of the side rail.
PAGES = (
    PageEntry("data", "Data", "data.page:DataPage", "data.md"),
    PageEntry("rules", "Rules", "rules.page:RulesPage", "rule-workbench.md"),
    PageEntry("clusters", "Clusters", "clusters.page:ClustersPage", "clusters.md"),
    PageEntry("review", "Review", "review.page:ReviewPage", "reviewing.md"),
    PageEntry("search", "Search", "search.page:SearchPage", "searching.md"),
    PageEntry("export", "Export", "export.page:ExportPage", "exporting.md"),
)  # fmt: skip

# Functions that are given the `MainWindow` before it shows, to add menu items, openers, preferences and status widgets.
# Their modules must import no more than Qt and the window's kit at the top, or the window will be slow to appear.
WINDOW_FEATURES: tuple[str, ...] = (
    "data.menu:install",
    "rules.start:install",
    "jobs.menu:install",
    "store.menu:install",
    "why.features:install",
)  # fmt: skip

# Functions that are given the `ClustersPage` when it is built, to add to its toolbar and its side panels.
CLUSTER_FEATURES: tuple[str, ...] = (
    "clusters.threshold_dialog:add_to_clusters_page",
    "why.tab:install",
    "review.arranging:install",
)  # fmt: skip

# Dialogs that set a file against the open store. Each is given a parent, the session and the `Input`.
REFRESH, SCREEN = "store.refresh:RefreshDialog", "store.screening:ScreeningDialog"


def load(part: str) -> Any:
    module, attribute = part.split(":")
    return getattr(import_module(f"samewise.gui.{module}"), attribute)
