"""The Search page: look someone up in the store as you type, and add, edit or delete records."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QStackedLayout, QWidget

from samewise.core.progress import Progress
from samewise.gui.search.changes import EraseDialog, ask_to_delete, show_in_clusters
from samewise.gui.search.form import SearchForm
from samewise.gui.search.lookups import (
    Found,
    find_anything,
    find_by_cluster_id,
    find_by_fields,
    find_by_record_id,
    find_by_words,
)
from samewise.gui.search.record import RecordDialog
from samewise.gui.search.results import RecordTable
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink, shown_snapshot
from samewise.gui.state.tasks import Latest
from samewise.gui.store.access import ensure_store
from samewise.gui.store.locked_view import LockedView
from samewise.gui.widgets.basic import (
    ElidedLabel,
    EmptyState,
    Notice,
    PageHeader,
    boxed,
    button,
    column,
    named,
    row,
)
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.page import Page
from samewise.review.text_search import TextSearch
from samewise.store.errors import LockedError
from samewise.store.results import Record

# Reading every record for words is slow in a large store, so it waits for a pause in the typing.
_TYPING_PAUSE_MS = 250
_PURPOSE = "Look someone up before you add them, and correct what is there."
_DETAILS_ADVICE = (
    "Type anything in the box above, and records appear as you type. Under Details, "
    "a name with an address, postcode, email or phone finds their matches by the rules."
)
_ID_ADVICE = "Type a whole ID."
_SAVE_ADVICE = "Save these clusters as one, to look people up and to add, edit and delete records."
_OPEN_ADVICE = "Open one, or find the duplicates in a file and save them as one."


class SearchPage(Page):
    """This page has a box for anything, above the search form and the records that were found."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._link = StoreLink.of(session)
        self._search_task = Latest(session.tasks)
        self._text_search: TextSearch | None = None
        self._found = Found()

        self._box = named(QLineEdit(), "Search for anything")
        self._box.setPlaceholderText("Any name, address, email, phone or ID, or #cluster")
        self._box.setClearButtonEnabled(True)
        self._box.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._form = SearchForm(session)
        self._search_view = self._build_search_view()
        self._no_store_view = self._build_no_store_view()
        self._locked_view = LockedView(session)
        self._views = QStackedLayout(self)
        for view in (self._no_store_view, self._locked_view, self._search_view):
            self._views.addWidget(view)

        self._pause_timer = QTimer(self)
        self._pause_timer.setSingleShot(True)
        self._pause_timer.timeout.connect(self._search_by_words)
        self._box.textEdited.connect(self._follow_box)
        self._form.changed.connect(self._follow_form)
        self._link.emptied.connect(self._forget_search)
        self.follow(session.result_changed, session.store_changed, self._link.caught_up)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self.setFocus)

    def _build_no_store_view(self) -> EmptyState:
        save = partial(ensure_store, self.session, self, self.setFocus)
        self._save_button = button("Save as a store…", save, "primary", "save")
        self._data_button = button("Go to Data", partial(self.session.show_page, "data"))
        title = "Search needs a store"
        return EmptyState("search", title, "", self._save_button, self._data_button)

    def _build_search_view(self) -> QWidget:
        self._notice = Notice()
        self._nothing_found = EmptyState("search", "", "")
        self._listing = self._build_listing()
        self._results = QStackedLayout()
        self._results.addWidget(self._nothing_found)
        self._results.addWidget(self._listing)
        right_side = column(self._notice, self._results)
        right_side.setStretch(1, 1)

        add_button = button("Add a record…", self._add, "primary", "add")
        header = PageHeader("Search", _PURPOSE, add_button)
        return boxed(column(header, self._box, row(self._form, right_side, gap=14)))

    def _build_listing(self) -> QWidget:
        """Build the table of records, with the buttons that act on the selected one."""
        edit = partial(self._with_selected, self._edit)
        show_cluster = partial(self._with_selected, partial(show_in_clusters, self.session))
        delete = partial(self._with_selected, partial(ask_to_delete, self, self.session))
        erase = partial(self._with_selected, self._erase)
        buttons = row(
            button("Edit…", edit, icon_name="edit"),
            button("Open in Clusters", show_cluster, icon_name="clusters"),
            None,
            button("Delete…", delete, "danger", "delete"),
            button("Erase…", erase, "danger"),
            gap=8,
        )

        self._summary = ElidedLabel(role="heading")
        self._table = RecordTable("Results")
        self._table.activated.connect(lambda: edit())
        return boxed(column(self._summary, self._table, buttons, gap=8))

    def refresh(self) -> None:
        """Show the view that suits the session, and search again."""
        details = self._link.details
        sources = details.sources if details and self.session.shows_store else ()
        self._form.show_fields_for(sources)

        if self.session.shows_store:
            self._show_view(self._search_view, self._box)
        elif self.session.store:
            self._locked_view.refresh()
            self._show_view(self._locked_view, self._locked_view.unlock_button)
        else:
            has_result = self.session.matched is not None
            self._save_button.setVisible(has_result)
            self._data_button.setVisible(not has_result)
            self._no_store_view.advice.setText(_SAVE_ADVICE if has_result else _OPEN_ADVICE)
            self._show_view(self._no_store_view, self._save_button)
        self._search()

    def _show_view(self, view: QWidget, main_control: QWidget) -> None:
        """Bring a view to the front. If it was not there already, give its control the focus."""
        is_another_view = view is not self._views.currentWidget()
        self._views.setCurrentWidget(view)
        self.setFocusProxy(main_control)
        if is_another_view and self.isVisible():
            self.setFocus()

    def _forget_search(self) -> None:
        self._text_search = None
        # Unlike `clear`, this also forgets the text that the box could bring back by undo.
        self._box.setText("")
        self._form.clear()

    def _follow_box(self) -> None:
        """Empty the form, so that the page shows one query. That starts the search."""
        self._form.clear()

    def _follow_form(self) -> None:
        if not self._form.is_blank:
            self._box.setText("")
        self._search()

    def _search(self) -> None:
        """Start the look-up that the form asks for, or show nothing if it is blank."""
        self._pause_timer.stop()
        store = self.session.store
        if store is None or not self.session.shows_store:
            self._show_nothing()
            return

        form = self._form
        record_id = form.record_id.text()
        cluster_id = form.cluster_id.text()
        fields = form.fields.typed()
        ruleset = str(form.ruleset.value())
        if self._box.text().strip():
            self._search_task.cancel()
            self._pause_timer.start(_TYPING_PAUSE_MS)
        elif form.by_id and record_id.strip():
            self._start(lambda _: find_by_record_id(store, record_id), self._show)
        elif form.by_id and cluster_id.strip():
            self._start(lambda _: find_by_cluster_id(store, cluster_id), self._show)
        elif fields and not form.by_id:
            self._start(lambda _: find_by_fields(store, fields, ruleset), self._show_matches)
        else:
            self._show_nothing()

    def _start(self, work: Callable[[Progress], Found], done: Callable[[Found], None]) -> None:
        self._search_task.start(work, done, failed=self._show_failure)

    def _show_matches(self, found: Found) -> None:
        """Show the matches. If there are none, go on to look for the typed words."""
        if found.records:
            self._show(found)
            return
        # What the last search by words found stays meanwhile, so that the table does not flicker.
        found_by_words = [entry for entry in self._found.records if not entry.level]
        summary = "No match under the rules. Looking for these words…"
        self._show(Found(found_by_words, summary, found.warning))
        self._pause_timer.start(_TYPING_PAUSE_MS)

    def _search_by_words(self) -> None:
        store = self.session.store
        snapshot = shown_snapshot(self.session)
        if store is None or snapshot is None:
            return
        if self._text_search is None or self._text_search.records is not snapshot.records:
            self._text_search = TextSearch(snapshot.records)

        text = self._box.text()
        if text.strip():
            self._start(
                partial(find_anything, store, snapshot, self._text_search, text), self._show
            )
            return

        warning = self._found.warning
        work = partial(find_by_words, store, snapshot, self._text_search, self._form.fields.typed())
        self._start(work, lambda found: self._show(replace(found, warning=warning)))

    def _show(self, found: Found) -> None:
        self._found = found
        self._table.show_records(found.records)
        self._summary.setText(found.summary)
        self._nothing_found.title.setText(found.summary or "Who are you looking for?")
        self._nothing_found.advice.setText(_ID_ADVICE if self._form.by_id else _DETAILS_ADVICE)
        self._results.setCurrentWidget(self._listing if found.records else self._nothing_found)
        self._notice.say(found.warning, "warning")

    def _show_nothing(self) -> None:
        self._search_task.cancel()
        self._show(Found())

    def _show_failure(self, error: Exception) -> None:
        self._show(Found())
        # If the store was locked during the search, the page is about to say so.
        if not isinstance(error, LockedError):
            report_in(self._notice, error)

    def _with_selected(self, act: Callable[[Record], object]) -> None:
        """Call `act` with the selected record, if there is one."""
        record = self._table.current
        if record:
            act(record)

    def _add(self) -> None:
        RecordDialog(self, self.session, None, self._form.fields.as_record).open()

    def _edit(self, record: Record) -> None:
        RecordDialog(self, self.session, record).open()

    def _erase(self, record: Record) -> None:
        EraseDialog(self, self.session, record).open()
