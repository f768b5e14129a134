"""The Search page: look someone up in the store as you type, and add, edit or delete records."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QStackedLayout, QTabWidget, QWidget

from samewise.core.progress import Progress
from samewise.gui.search.changes import EraseDialog, ask_to_delete, show_in_clusters
from samewise.gui.search.fields import SearchFields
from samewise.gui.search.record import RecordDialog
from samewise.gui.search.results import (
    Found,
    RecordTable,
    find_by_cluster_id,
    find_by_fields,
    find_by_record_id,
    find_by_words,
)
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink, shown_snapshot
from samewise.gui.state.tasks import Latest
from samewise.gui.store.access import ensure_store
from samewise.gui.store.overview import LockedOrReading
from samewise.gui.store.screening import RulesetChoice
from samewise.gui.widgets.basic import (
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    Notice,
    PageHeader,
    boxed,
    button,
    column,
    named,
    row,
    scrolling,
)
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.page import Page
from samewise.review.text_search import TextSearch
from samewise.store.errors import LockedError
from samewise.store.results import Record

_WIDTH = 300
_PAUSE_MS = 250
_ADVICE = "Records appear as you type. A name with an address, postcode, email or phone finds their matches."


class SearchPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._link, self._searching = StoreLink.of(session), Latest(session.tasks)
        self._text_search: TextSearch | None = None
        self._found = Found()
        self._fields, self._ruleset = SearchFields(), RulesetChoice(session)
        self._record_id, self._cluster_id = (
            named(QLineEdit(), "Record ID"),
            named(QLineEdit(), "Cluster ID"),
        )
        self._ways = named(QTabWidget(), "Search by")
        self._table, self._count, self._notice = (
            RecordTable("Results"),
            ElidedLabel(role="heading"),
            Notice(),
        )
        self._nothing = EmptyState("search", "", "")
        self._save = button(
            "Save as a store…",
            partial(ensure_store, session, self, self.setFocus),
            "primary",
            "save",
        )
        self._to_data = button("Go to Data", partial(session.show_page, "data"))
        self._no_store, self._shut = (
            EmptyState("search", "Search needs a store", "", self._save, self._to_data),
            LockedOrReading(session),
        )
        self._views, self._results = QStackedLayout(self), QStackedLayout()
        self._lay_out()
        self._pause = QTimer(self)
        self._pause.setSingleShot(True)
        self._pause.timeout.connect(self._search_words)
        for signal in (self._fields.edited, self._ruleset.activated, self._ways.currentChanged):
            signal.connect(self._search)
        for typed, other in (
            (self._record_id, self._cluster_id),
            (self._cluster_id, self._record_id),
        ):
            typed.textEdited.connect(other.clear)
            typed.textEdited.connect(self._search)
        self._table.activated.connect(self._on_record(self._edit))
        self.follow(session.result_changed, session.store_changed, self._link.caught_up)
        self._link.emptied.connect(self._forget)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.setFocus)

    def _lay_out(self) -> None:
        session = self.session
        self._ways.addTab(scrolling(column(self._fields, None)), "Details")
        ids = (
            column(Label(edit.accessibleName(), "muted"), edit, gap=1)
            for edit in (self._record_id, self._cluster_id)
        )
        self._ways.addTab(boxed(column(*ids, None, gap=6)), "ID")
        self._ways.setCornerWidget(button("Clear", self._clear, "link"))
        self._ruleset.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        asking = Card("", self._ways, column(Label("Match by", "muted"), self._ruleset, gap=1))
        asking.body.setContentsMargins(12, 4, 12, 12)
        asking.setFixedWidth(_WIDTH)
        actions = row(
            button("Edit…", self._on_record(self._edit), icon_name="edit"),
            button(
                "Open in Clusters",
                self._on_record(partial(show_in_clusters, session)),
                icon_name="clusters",
            ),
            None,
            button(
                "Delete…",
                self._on_record(partial(ask_to_delete, self, session)),
                "danger",
                "delete",
            ),
            button(
                "Erase…",
                self._on_record(lambda record: EraseDialog(self, session, record).open()),
                "danger",
            ),
            gap=8,
        )
        self._listing = boxed(column(self._count, self._table, actions, gap=8))
        self._results.addWidget(self._nothing)
        self._results.addWidget(self._listing)
        answers = column(self._notice, self._results)
        answers.setStretch(1, 1)
        add = button("Add a record…", self._add, "primary", "add")
        header = PageHeader(
            "Search", "Look someone up before you add them, and correct what is there.", add
        )
        self._open = boxed(column(header, row(asking, answers, gap=14)))
        for view in (self._no_store, self._shut, self._open):
            self._views.addWidget(view)

    def refresh(self) -> None:
        session, details = self.session, self._link.details
        earlier = self._views.currentWidget()
        self._fields.offer(
            details.sources if details and session.shows_store else (), self._ways.tabBar()
        )
        view: QWidget = (
            self._open if session.shows_store else self._shut if session.store else self._no_store
        )
        self._views.setCurrentWidget(view)
        self._shut.show_state()
        self._save.setVisible(matched := session.matched is not None)
        self._to_data.setVisible(not matched)
        self._no_store.advice.setText(
            "Save these clusters as one, to look people up and to add, edit and delete records."
            if matched
            else "Open one, or find the duplicates in a file and save them as one."
        )
        self.setFocusProxy(
            {self._open: self._fields, self._shut: self._shut.unlock}.get(view, self._save)
        )
        if view is not earlier and self.isVisible():
            self.setFocus()
        self._search()

    def _clear(self) -> None:
        self._fields.clear()
        # Unlike `clear`, this also forgets what the field could undo.
        self._record_id.setText("")
        self._cluster_id.setText("")
        self._search()

    def _forget(self) -> None:
        self._text_search = None
        self._clear()

    def _search(self) -> None:
        self._pause.stop()
        store, fields, ruleset = (
            self.session.store,
            self._fields.typed(),
            str(self._ruleset.value()),
        )
        record_id, cluster_id, by_id = (
            self._record_id.text(),
            self._cluster_id.text(),
            self._ways.currentIndex() == 1,
        )
        self._ruleset.setEnabled(not by_id)
        if not (
            store
            and self.session.shows_store
            and (record_id.strip() or cluster_id.strip() if by_id else fields)
        ):
            self._searching.cancel()
            self._show(Found())
        elif not by_id:
            self._start(lambda _: find_by_fields(store, fields, ruleset), self._show_matches)
        elif record_id:
            self._start(lambda _: find_by_record_id(store, record_id), self._show)
        else:
            self._start(lambda _: find_by_cluster_id(store, cluster_id), self._show)

    def _start(self, work: Callable[[Progress], Found], done: Callable[[Found], None]) -> None:
        self._searching.start(work, done, failed=self._show_failure)

    def _show_matches(self, found: Found) -> None:
        """Reading every record for words is slow on a large store, so it waits for a pause in the typing."""
        if found.records:
            self._show(found)
        else:
            by_words = [one for one in self._found.records if not one[1]]
            self._show(
                Found(by_words, "No match under the rules. Looking for these words…", found.warning)
            )
            self._pause.start(_PAUSE_MS)

    def _search_words(self) -> None:
        store, snapshot, warning = (
            self.session.store,
            shown_snapshot(self.session),
            self._found.warning,
        )
        if store and snapshot:
            if self._text_search is None or self._text_search.records is not snapshot.records:
                self._text_search = TextSearch(snapshot.records)
            work = partial(find_by_words, store, snapshot, self._text_search, self._fields.typed())
            self._start(work, lambda found: self._show(replace(found, warning=warning)))

    def _show(self, found: Found) -> None:
        self._found = found
        self._table.show_records(found.records)
        self._count.setText(found.words)
        self._nothing.title.setText(found.words or "Who are you looking for?")
        self._nothing.advice.setText("Type a whole ID." if self._ways.currentIndex() else _ADVICE)
        self._results.setCurrentWidget(self._listing if found.records else self._nothing)
        self._notice.say(found.warning, "warning")

    def _show_failure(self, error: Exception) -> None:
        self._show(Found())
        if not isinstance(error, LockedError):
            report_in(self._notice, error)

    def _on_record(self, act: Callable[[Record], object]) -> Callable[[], object]:
        return lambda: (record := self._table.current) and act(record)

    def _edit(self, record: Record) -> None:
        RecordDialog(self, self.session, record).open()

    def _add(self) -> None:
        RecordDialog(self, self.session, None, self._fields.as_record).open()
