"""The Clusters page: what was found, to filter, sort, search and read."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSplitter, QStackedWidget, QWidget

from samewise.gui import features
from samewise.gui.clusters_filters import Filters
from samewise.gui.clusters_list import ClusterList
from samewise.gui.clusters_members import MembersPanel
from samewise.gui.messages import tell
from samewise.gui.page import Page
from samewise.gui.session import Session
from samewise.gui.store_link import ensure_store
from samewise.gui.tasks import Latest
from samewise.gui.widgets import ElidedLabel, EmptyState, Notice, PageHeader, boxed, button, column
from samewise.progress import Progress
from samewise.wording import counted
from samewise.workspace.browsing import Browser, Filter, Listing, overlaps
from samewise.workspace.summary import Summary


class ClustersPage(Page):
    """A function in `features.CLUSTER_FEATURES` may add actions to `toolbar` and tabs to `side_panels`.

    They act on the session's `selected_cluster` and `selected_rows`, which are the members that the user has picked.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._browser: Browser | None = None
        self._summary: Summary | None = None
        self._view: object = None
        self._every_notice: tuple[str, ...] = ()
        self._hidden_notices: tuple[str, ...] = ()
        self._listing_task, self._indexing = Latest(session.tasks), Latest(session.tasks)
        get_store = partial(ensure_store, session, self, lambda: None)
        self._save, self._unlock = button("Save as a store…", get_store, "", "save"), button("Unlock…", get_store)
        self.header = PageHeader("Clusters", "", self._save)
        self._find_again = button("Find duplicates again", session.run, "link")
        self._stale = Notice("", "warning", self._find_again)
        self._all_notices = button("Show all", self._show_all_notices, "link")
        self._notices = Notice("", "info", self._all_notices, button("Hide", self._hide_notices, "link"))
        self.filters, self.list, self.members = Filters(), ClusterList(), MembersPanel(session)
        self.toolbar, self.side_panels = self.members.toolbar, self.members.side_panels
        self._count = ElidedLabel(role="muted")
        self._find = button("Find duplicates", session.run, "primary")
        self._no_result = EmptyState(
            "clusters",
            "No clusters yet",
            "",
            self._find,
            self._unlock,
            button("Go to Data", partial(session.show_page, "data")),
        )
        self._clear = button("Clear the filters", self.filters.clear)
        self._none_listed = EmptyState("search", "", "", self._clear)
        self._lay_out()
        self.setFocusProxy(self.list)
        self.filters.changed.connect(self.refresh_soon)
        self.filters.search.installEventFilter(self)
        self.list.order_changed.connect(self.refresh_soon)
        self.list.chosen.connect(session.select)
        session.selection_changed.connect(self._mark_selected)
        session.result_changed.connect(self._let_go)
        session.tasks.changed.connect(self._enable_finding)
        self.follow(session.result_changed, session.stale_changed, session.inputs_changed, session.store_changed)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.filters.search.setFocus)
        for feature in features.CLUSTER_FEATURES:
            features.load(feature)(self)

    def _lay_out(self) -> None:
        self._splitter = QSplitter()
        self._splitter.setObjectName("clusters")
        self._splitter.addWidget(boxed(column(self.list, self._count, gap=6)))
        self._splitter.addWidget(self.members)
        self._splitter.setChildrenCollapsible(False)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([340, 800])
        self._body = QStackedWidget()
        for part in (QWidget(), self._splitter, self._no_result, self._none_listed):
            self._body.addWidget(part)
        layout = column(self.header, self._stale, self._notices, self.filters, self._body)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)

    def refresh(self) -> None:
        session, matched = self.session, self.session.matched
        self._stale.say("The data or the settings have changed since these clusters were found." * session.stale)
        self.filters.setVisible(matched is not None)
        self._save.setVisible(matched is not None and session.store is None)
        self._enable_finding()
        if matched is None:
            self._show_no_result()
            return
        self.filters.offer_overlaps(overlaps(matched.records))
        earlier, summary, wanted, order = self._browser, self._summary, self.filters.wanted, self.list.order

        def work(progress: Progress) -> tuple[Browser, Summary, Listing]:
            if earlier and summary and earlier.matched is matched:
                return earlier, summary, earlier.listing(wanted, *order, progress)
            browser = Browser(matched, earlier.search if earlier else None)
            return browser, Summary.of(matched), browser.listing(wanted, *order, progress)

        self._listing_task.start(work, lambda found: self._show_listing(*found, (wanted, order)))

    def _show_no_result(self) -> None:
        ready = bool(self.session.inputs)
        self.header.subtitle.clear()
        self._notices.say("")
        self._find.setVisible(ready)
        advice = "Your data is ready to be matched." if ready else "Open a file of contacts, or try the sample."
        locked = bool(self.session.store and self.session.store.locked)
        self._unlock.setVisible(locked)
        self._no_result.title.setText("The store is locked" if locked else "No clusters yet")
        self._no_result.advice.setText("" if self.session.store else advice)
        self._body.setCurrentWidget(self._no_result)

    def _show_listing(self, browser: Browser, summary: Summary, listing: Listing, view: object) -> None:
        session, matched = self.session, browser.matched
        view_changed = self._view is not None and view != self._view
        self._browser, self._summary, self._view = browser, summary, view
        self._show_summary()
        self.filters.show_counts(listing)
        self._count.setText(counted(len(listing), "cluster"))
        selected = session.selected_cluster
        self.list.show_listing(matched.records, listing, keep_place=not view_changed and selected is not None)
        if view_changed or selected is None or not (matched.clusters.ids == selected).any():
            session.select(int(listing.ids[self.list.currentIndex().row()]) if len(listing) else None)
        self._mark_selected()

    def _mark_selected(self) -> None:
        if self._browser is None:
            return
        self.list.mark(self.session.selected_cluster)
        filtered = self.filters.wanted != Filter()
        self._clear.setVisible(filtered)
        self._none_listed.title.setText("No cluster fits" if filtered else "No duplicates were found")
        self._none_listed.advice.setText(
            "Try fewer words or other filters."
            if filtered
            else "If you expected some, check the tags and what to find on the Data page."
        )
        something = self.list.listing or self.session.selected_cluster is not None
        self._body.setCurrentWidget(self._splitter if something else self._none_listed)

    def _show_summary(self) -> None:
        assert self._summary and self._browser
        summary = self._summary
        self.header.subtitle.setText(
            f"{counted(summary.duplicates, 'duplicate')} in {counted(summary.clusters, 'cluster')}, "
            f"among {counted(summary.records, 'record')} · {self._browser.matched.settings.name}"
        )
        self._every_notice = summary.notices
        if rejected := sum(len(source.rejected) for source in self._browser.matched.records.sources):
            left_out = f"{counted(rejected, 'row')} could not be read, and took no part. The Data page says why."
            self._every_notice = (left_out, *summary.notices)
        notices = () if self._every_notice == self._hidden_notices else self._every_notice
        self._notices.say(notices[0] if notices else "")
        self._all_notices.setText(f"Show all {len(notices)}")
        self._all_notices.setVisible(len(notices) > 1)

    def _show_all_notices(self) -> None:
        tell(self, "\n\n".join(self._every_notice))

    def _hide_notices(self) -> None:
        self._hidden_notices = self._every_notice
        self._notices.say("")

    def _enable_finding(self) -> None:
        for find in (self._find, self._find_again):
            find.setEnabled(not self.session.is_running)

    def _let_go(self) -> None:
        """A listing of the earlier result must not arrive now, nor the records of a locked store linger."""
        self._listing_task.cancel()
        if self.session.matched is None:
            self._indexing.cancel()
            self._browser = self._summary = self._view = None
            self.list.show_nothing()
            self.filters.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The search gets ready while the user reaches for the keys."""
        if event.type() == QEvent.Type.FocusIn and self._browser and not self._indexing.running:
            self._indexing.start(self._browser.search.get_ready, lambda _: None)
        return False
