"""The Clusters page, where the user filters, sorts, searches and reads what was found."""

from __future__ import annotations

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.clusters.bulk import BulkActions
from samewise.gui.clusters.filters import Filters
from samewise.gui.clusters.list import ClusterList
from samewise.gui.clusters.members import MembersPanel
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.store.access import ensure_store
from samewise.gui.widgets.basic import (
    ElidedLabel,
    EmptyState,
    Notice,
    PageHeader,
    boxed,
    button,
    column,
)
from samewise.gui.widgets.messages import tell
from samewise.gui.widgets.page import Page
from samewise.matching.engine import Matched
from samewise.reports.summary import Summary
from samewise.review.browsing import Browser, Filter, Listing, Order, overlaps

_STALE_WARNING = "The data or the settings have changed since these clusters were found."


class _Query(NamedTuple):
    """A query says which clusters the user wants listed, and in what order."""

    filter: Filter
    order: Order
    descending: bool


class _Overview(NamedTuple):
    """This is worked out once for each result, and serves every query of that result."""

    browser: Browser
    summary: Summary


class ClustersPage(Page):
    """This page has the filters at the top, and the list of clusters beside the selected one.

    The function that builds it, in `launch.features`, adds actions to `toolbar` and tabs to
    `side_panels`. These act on the session's `selected_cluster`, and on its `selected_rows`,
    which are the members that the user has picked.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._overview: _Overview | None = None
        self._shown_query: _Query | None = None
        self._notices: tuple[str, ...] = ()
        self._hidden_notices: tuple[str, ...] = ()
        self._listing_task = Latest(session.tasks)
        self._indexing_task = Latest(session.tasks)

        self._save_button = button("Save as a store…", self._save_or_unlock, icon_name="save")
        self.header = PageHeader("Clusters", "", self._save_button)
        self._build_banners()

        self.filters = Filters()
        self.list = ClusterList()
        self._count_label = ElidedLabel(role="muted")
        self._bulk = BulkActions(session, self.list)
        self.members = MembersPanel(session)
        self.toolbar = self.members.toolbar
        self.side_panels = self.members.side_panels

        self._build_empty_states()
        self._lay_out()
        self.setFocusProxy(self.list)
        self._connect_signals()

    def _build_banners(self) -> None:
        self._find_again_button = button("Find duplicates again", self.session.run, "link")
        self._stale_banner = Notice("", "warning", self._find_again_button)

        self._show_all_button = button("Show all", self._show_all_notices, "link")
        hide_button = button("Hide", self._hide_notices, "link")
        self._notice_banner = Notice("", "info", self._show_all_button, hide_button)

    def _build_empty_states(self) -> None:
        """Build what is shown when there is no result, and when no cluster is listed."""
        self._find_button = button("Find duplicates", self.session.run, "primary")
        self._unlock_button = button("Unlock…", self._save_or_unlock)
        data_button = button("Go to Data", partial(self.session.show_page, "data"))
        self._no_result = EmptyState(
            "clusters", "No clusters yet", "", self._find_button, self._unlock_button, data_button
        )

        self._clear_filters_button = button("Clear the filters", self.filters.clear)
        self._none_listed = EmptyState("search", "", "", self._clear_filters_button)

    def _lay_out(self) -> None:
        self._splitter = QSplitter()
        self._splitter.setObjectName("clusters")
        self._splitter.addWidget(boxed(column(self.list, self._count_label, self._bulk, gap=6)))
        self._splitter.addWidget(self.members)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([340, 800])

        # The blank widget is shown until the first listing arrives.
        self._body = QStackedWidget()
        for widget in (QWidget(), self._splitter, self._no_result, self._none_listed):
            self._body.addWidget(widget)

        layout = column(
            self.header, self._stale_banner, self._notice_banner, self.filters, self._body
        )
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

    def _connect_signals(self) -> None:
        session = self.session
        self.filters.changed.connect(self.refresh_soon)
        self.filters.search.installEventFilter(self)
        self.list.order_changed.connect(self.refresh_soon)
        self.list.chosen.connect(session.select)
        self.list.selectionModel().selectionChanged.connect(self._show_count)
        find_shortcut = QShortcut(QKeySequence.StandardKey.Find, self)
        find_shortcut.activated.connect(self.filters.search.setFocus)

        session.selection_changed.connect(self._show_selection)
        session.result_changed.connect(self._drop_old_result)
        session.tasks.changed.connect(self._enable_find_buttons)
        self.follow(
            session.result_changed,
            session.stale_changed,
            session.inputs_changed,
            session.store_changed,
        )

    def refresh(self) -> None:
        """Update the controls, and start to list the clusters that pass the filters."""
        matched = self.session.matched
        self._stale_banner.say(_STALE_WARNING if self.session.stale else "")
        self.filters.setVisible(matched is not None)
        self._save_button.setVisible(matched is not None and self.session.store is None)
        self._enable_find_buttons()

        if matched is None:
            self._show_no_result()
            return
        self.filters.update_controls(overlaps(matched.records))
        self._start_listing(matched)

    def _start_listing(self, matched: Matched) -> None:
        """Filter and sort the clusters in the background, and then show them."""
        query = _Query(self.filters.current, self.list.order, self.list.descending)
        previous_overview = self._overview

        def list_clusters(progress: Progress) -> tuple[_Overview, Listing]:
            overview = _overview_of(matched, previous_overview)
            browser = overview.browser
            return overview, browser.listing(query.filter, query.order, query.descending, progress)

        def show(result: tuple[_Overview, Listing]) -> None:
            overview, listing = result
            self._show_listing(overview, listing, query)

        self._listing_task.start(list_clusters, show)

    def _show_no_result(self) -> None:
        """Say why there are no clusters, and offer the next step."""
        store = self.session.store
        has_inputs = bool(self.session.inputs)
        is_locked = bool(store and store.locked)
        if store:
            advice = ""
        elif has_inputs:
            advice = "Your data is ready to be matched."
        else:
            advice = "Open a file of contacts, or try the sample."

        self.header.subtitle.clear()
        self._notice_banner.say("")
        self._find_button.setVisible(has_inputs)
        self._unlock_button.setVisible(is_locked)
        self._no_result.title.setText("The store is locked" if is_locked else "No clusters yet")
        self._no_result.advice.setText(advice)
        self._body.setCurrentWidget(self._no_result)

    def _show_listing(self, overview: _Overview, listing: Listing, query: _Query) -> None:
        """Show a listing. The user's position is kept unless the filters or the order changed."""
        matched = overview.browser.matched
        query_changed = self._shown_query is not None and query != self._shown_query
        self._overview = overview
        self._shown_query = query

        self._show_totals(matched, overview.summary)
        self._show_notices(matched, overview.summary)
        self.filters.show_counts(listing)

        selected = self.session.selected_cluster
        keep_position = selected is not None and not query_changed
        self.list.show_listing(matched.records, listing, keep_position=keep_position)
        keep_selection = keep_position and (matched.clusters.ids == selected).any()
        if not keep_selection:
            self._select_current_row(listing)
        self._show_selection()
        self._show_count()

    def _show_count(self) -> None:
        count = counted(len(self.list.listing or ()), "cluster")
        selected_count = len(self.list.selected_rows())
        if selected_count > 1:
            count += f" · {selected_count:,} selected"
        self._count_label.setText(count)

    def _select_current_row(self, listing: Listing) -> None:
        if len(listing) == 0:
            self.session.select(None)
        else:
            row = self.list.currentIndex().row()
            self.session.select(int(listing.ids[row]))

    def _show_selection(self) -> None:
        """Select the session's cluster in the list, or say that there is nothing to show."""
        if self._overview is None:
            return
        selected = self.session.selected_cluster
        self.list.select_cluster(selected)
        self._explain_empty_list()

        # Another page may have selected a cluster that the filters leave out.
        if self.list.listing or selected is not None:
            self._body.setCurrentWidget(self._splitter)
        else:
            self._body.setCurrentWidget(self._none_listed)

    def _explain_empty_list(self) -> None:
        """Set the words that are shown if no cluster is listed."""
        is_filtered = self.filters.current != Filter()
        if is_filtered:
            title = "No cluster fits"
            advice = "Try fewer words or other filters."
        else:
            title = "No duplicates were found"
            advice = "If you expected some, check the tags and what to find on the Data page."
        self._clear_filters_button.setVisible(is_filtered)
        self._none_listed.title.setText(title)
        self._none_listed.advice.setText(advice)

    def _show_totals(self, matched: Matched, summary: Summary) -> None:
        duplicates = counted(summary.duplicates, "duplicate")
        clusters = counted(summary.clusters, "cluster")
        records = counted(summary.records, "record")
        self.header.subtitle.setText(
            f"{duplicates} in {clusters}, among {records} · {matched.settings.name}"
        )

    def _show_notices(self, matched: Matched, summary: Summary) -> None:
        """Show the first of a result's notices, unless the user has hidden these same notices."""
        self._notices = summary.notices
        rejected_count = sum(len(source.rejected) for source in matched.records.sources)
        if rejected_count:
            rejected_notice = (
                f"{counted(rejected_count, 'row')} could not be read, and took no part. "
                "The Data page says why."
            )
            self._notices = (rejected_notice, *summary.notices)

        visible_notices = () if self._notices == self._hidden_notices else self._notices
        self._notice_banner.say(visible_notices[0] if visible_notices else "")
        self._show_all_button.setText(f"Show all {len(visible_notices)}")
        self._show_all_button.setVisible(len(visible_notices) > 1)

    def _show_all_notices(self) -> None:
        tell(self, "\n\n".join(self._notices))

    def _hide_notices(self) -> None:
        self._hidden_notices = self._notices
        self._notice_banner.say("")

    def _save_or_unlock(self) -> None:
        """Offer to unlock the store if it is locked, or to save a store if there is none."""
        ensure_store(self.session, self, lambda: None)

    def _enable_find_buttons(self) -> None:
        self._find_button.setEnabled(not self.session.is_running)
        self._find_again_button.setEnabled(not self.session.is_running)

    def _drop_old_result(self) -> None:
        """Stop listing the previous result, and drop its records if no result replaces it.

        This happens even while the page is hidden, so that a locked store leaves no record behind.
        """
        self._listing_task.cancel()
        if self.session.matched is None:
            self._indexing_task.cancel()
            self._overview = None
            self._shown_query = None
            self.list.show_nothing()
            self.filters.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Give the charts' room to the records if the page is short."""
        super().resizeEvent(event)
        self.filters.fit_charts(self.height())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Start to build the search index when the search box gets the focus, before any typing."""
        gained_focus = event.type() == QEvent.Type.FocusIn
        if gained_focus and self._overview and not self._indexing_task.running:
            search = self._overview.browser.search
            self._indexing_task.start(search.get_ready, lambda _result: None)
        return False


def _overview_of(matched: Matched, previous: _Overview | None) -> _Overview:
    """Return the overview of a result, reusing as much of the previous one as still holds."""
    if previous and previous.browser.matched is matched:
        return previous
    previous_search = previous.browser.search if previous else None
    return _Overview(Browser(matched, previous_search), Summary.of(matched))
