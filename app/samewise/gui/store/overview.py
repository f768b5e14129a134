"""The Data page while a store is open: its sources, and what can be done with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QStackedLayout, QTabBar, QVBoxLayout, QWidget

from samewise.core.records import Source
from samewise.core.wording import counted
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.store import dialogs
from samewise.gui.store.learning import LearningNotice
from samewise.gui.store.locked_view import LockedView
from samewise.gui.store.tags import TagsDialog
from samewise.gui.widgets.basic import (
    Card,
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

_NEXT_STEPS_WIDTH = 272
_WIDEST_COLUMN = 210


class Overview(Panel):
    """This panel has a tab for each of the store's sources, beside a card of next steps."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._locked_view = LockedView(session)
        self._records_view = self._build_records_view()
        self._views = QStackedLayout(self)
        self._views.addWidget(self._locked_view)
        self._views.addWidget(self._records_view)

        self.setFocusProxy(self._table)
        self._source_tabs.currentChanged.connect(self.refresh_soon)
        self.follow(session.result_changed, session.store_changed, StoreLink.of(session).caught_up)

    def _build_records_view(self) -> QWidget:
        session = self.session
        show_details = partial(dialogs.show_details, self, session)
        details_button = button("Details…", show_details, icon_name="info")
        close_button = button("Close the store", session.close_store, icon_name="close")
        self._header = PageHeader("", "", details_button, close_button)

        self._source_tabs = named(QTabBar(), "Sources of the store")
        self._source_tabs.setExpanding(False)
        self._source_tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        tags_button = button("Change the tags…", self._change_tags, "link")
        tab_row = row(self._source_tabs, None, tags_button, gap=4)

        self._model = LazyModel()
        self._table = TableView("Records of the store", self._model)
        body = row(column(tab_row, self._table, gap=8), self._build_next_steps(), gap=14)
        return boxed(column(self._header, LearningNotice(session), body))

    def _build_next_steps(self) -> Card:
        session = self.session
        refresh = _next_step(
            "Refresh from a file…",
            "refresh",
            partial(dialogs.refresh_from_files, self, session),
            "Load a newer export, keeping cluster IDs and decisions. "
            "You see what would change first.",
        )
        screen = _next_step(
            "Screen a file…",
            "check",
            partial(dialogs.screen_file, self, session),
            "Find which of its rows are in the store. The store does not change.",
        )
        search = _next_step(
            "Search and correct",
            "search",
            partial(session.show_page, "search"),
            "Look someone up, and add, edit or delete records.",
        )
        change_rules = _next_step(
            "Change the rules",
            "rules",
            partial(session.show_page, "rules"),
            "Match again, keeping cluster IDs and decisions.",
        )
        steps = column(refresh, screen, search, change_rules, None, gap=16)
        card = Card("What next", scrolling(steps))
        card.setFixedWidth(_NEXT_STEPS_WIDTH)
        return card

    def refresh(self) -> None:
        """Show the store's records, or else why they cannot be seen."""
        store = self.session.store
        matched = self.session.matched
        if store is None or matched is None:
            self._model.set_rows((), [])
            self._locked_view.refresh()
            self._views.setCurrentWidget(self._locked_view)
            return

        self._views.setCurrentWidget(self._records_view)
        self._header.title.setText(store.name)
        self._header.subtitle.setText(
            f"A store of {counted(len(matched.records), 'record')} · {matched.settings.name} · "
            "Each change is saved as you make it."
        )
        sources = matched.records.sources
        self._show_tabs(sources)
        self._show_source(sources[self._source_tabs.currentIndex()])

    def _show_tabs(self, sources: Sequence[Source]) -> None:
        """Show a tab for each source. The tabs are reused, so that the current one stays so."""
        tabs = self._source_tabs
        with QSignalBlocker(tabs):
            while tabs.count() < len(sources):
                tabs.addTab("")
            while tabs.count() > len(sources):
                tabs.removeTab(0)
        for index, source in enumerate(sources):
            tabs.setTabText(index, plain_caption(f"{source.name} ({len(source):,})"))

    def _show_source(self, source: Source) -> None:
        """Show a source's records, without moving the view unless the columns are different."""
        scroll_position = self._table.verticalScrollBar().value()
        has_same_columns = self._model.headers == source.table.column_names
        self._model.set_table(source.table)
        if has_same_columns:
            self._table.verticalScrollBar().setValue(scroll_position)
        else:
            self._table.fit_columns(_WIDEST_COLUMN)

    def _change_tags(self) -> None:
        records = self.session.records
        if records is not None:
            source = records.sources[self._source_tabs.currentIndex()]
            TagsDialog(self, self.session, source).open()


def _next_step(
    caption: str, icon_name: str, clicked: Callable[[], object], explanation: str
) -> QVBoxLayout:
    """Return a button with an explanation beneath it."""
    step_button = button(caption, clicked, icon_name=icon_name)
    return column(step_button, Label(explanation, "muted", wrap=True), gap=4)
