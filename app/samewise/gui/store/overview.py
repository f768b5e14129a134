"""The Data page while a store is open: its sources, and what can be done with it."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedLayout, QTabBar

from samewise.core.wording import counted
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink, shown_snapshot
from samewise.gui.store import dialogs
from samewise.gui.store.access import ensure_store
from samewise.gui.store.details import DetailsDialog, LearningNotice
from samewise.gui.store.tags import TagsDialog
from samewise.gui.widgets.basic import (
    Card,
    EmptyState,
    Label,
    PageHeader,
    boxed,
    button,
    column,
    named,
    plain_caption,
    row,
    scrolling,
)
from samewise.gui.widgets.page import Panel
from samewise.gui.widgets.tables import LazyModel, TableView

_WIDTH = 272


class LockedOrReading(EmptyState):
    """Stands where a store's records would be, while it is locked or being read."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.unlock = button(
            "Unlock…", lambda: ensure_store(session, self, lambda: None), "primary", "unlock"
        )
        super().__init__(
            "lock", "", "", self.unlock, button("Close the store", session.close_store)
        )

    def show_state(self) -> None:
        if store := self._session.store:
            self.title.setText(
                f"{store.name} is locked" if store.locked else f"Reading {store.name}…"
            )
            self.advice.setText(
                "Its records cannot be seen or changed without the passphrase." * store.locked
            )
            self.unlock.setVisible(store.locked)


class Overview(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._header = PageHeader(
            "",
            "",
            button("Details…", lambda: DetailsDialog(self, session).open(), icon_name="info"),
            button("Close the store", session.close_store, icon_name="close"),
        )
        self._tabs, self._model = named(QTabBar(), "Sources of the store"), LazyModel()
        self._tabs.setExpanding(False)
        self._tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self._tabs.currentChanged.connect(self.refresh_soon)
        self._table = TableView("Records of the store", self._model)
        self._stand_in, self._views = LockedOrReading(session), QStackedLayout(self)
        tabs = row(self._tabs, None, button("Change the tags…", self._change_tags, "link"), gap=4)
        body = row(column(tabs, self._table, gap=8), self._next_steps(), gap=14)
        self._views.addWidget(self._stand_in)
        self._views.addWidget(boxed(column(self._header, LearningNotice(session), body)))
        self.setFocusProxy(self._table)
        self.follow(session.result_changed, session.store_changed, StoreLink.of(session).caught_up)

    def _next_steps(self) -> Card:
        session, steps = self.session, column(gap=16)
        go = session.show_page
        for text, icon_name, clicked, meaning in (
            (
                "Refresh from a file…",
                "refresh",
                partial(dialogs.refresh_from_files, self, session),
                "Load a newer export, keeping cluster IDs and decisions. You see what would change first.",
            ),
            (
                "Screen a file…",
                "check",
                partial(dialogs.screen_file, self, session),
                "Find which of its rows are in the store. The store does not change.",
            ),
            (
                "Search and correct",
                "search",
                partial(go, "search"),
                "Look someone up, and add, edit or delete records.",
            ),
            (
                "Change the rules",
                "rules",
                partial(go, "rules"),
                "Match again, keeping cluster IDs and decisions.",
            ),
        ):
            steps.addLayout(
                column(
                    button(text, clicked, "", icon_name), Label(meaning, "muted", wrap=True), gap=4
                )
            )
        steps.addStretch()
        card = Card("What next", scrolling(steps))
        card.setFixedWidth(_WIDTH)
        return card

    def _change_tags(self) -> None:
        if snapshot := shown_snapshot(self.session):
            TagsDialog(
                self, self.session, snapshot.records.sources[self._tabs.currentIndex()]
            ).open()

    def refresh(self) -> None:
        store, snapshot = self.session.store, shown_snapshot(self.session)
        self._views.setCurrentIndex(int(snapshot is not None))
        if store is None or snapshot is None:
            self._model.set_rows((), [])
            self._stand_in.show_state()
            return
        sources = snapshot.records.sources
        self._header.title.setText(store.name)
        self._header.subtitle.setText(
            f"A store of {counted(len(snapshot.records), 'record')} · {snapshot.settings.name} · "
            "Each change is saved as you make it."
        )
        with QSignalBlocker(self._tabs):
            while self._tabs.count() != len(sources):
                self._tabs.addTab("") if self._tabs.count() < len(
                    sources
                ) else self._tabs.removeTab(0)
            for place, source in enumerate(sources):
                self._tabs.setTabText(place, plain_caption(f"{source.name} ({len(source):,})"))
        table, top = (
            sources[self._tabs.currentIndex()].table,
            self._table.verticalScrollBar().value(),
        )
        same_columns = self._model.headers == table.column_names
        self._model.set_table(table)
        if same_columns:
            self._table.verticalScrollBar().setValue(top)
        else:
            self._table.fit_columns(210)
