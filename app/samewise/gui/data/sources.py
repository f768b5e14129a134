"""The open sources: their tags over a preview, and what is known of their columns and rows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QTabWidget, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.core.tags import TaggedColumn
from samewise.core.wording import counted
from samewise.gui.data.choice import ChoicePanel
from samewise.gui.data.column import ColumnTab
from samewise.gui.data.opening import choose_database, choose_files_to_add, choose_read_options
from samewise.gui.data.overview import Overview
from samewise.gui.data.parsed import ParsedTab
from samewise.gui.data.placeholders import PlaceholdersTab
from samewise.gui.data.preview import Preview, regrouped, retagged
from samewise.gui.data.problems import Checked, ProblemsTab
from samewise.gui.state.session import Input, Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import (
    Card,
    Notice,
    PageHeader,
    button,
    column,
    named,
    plain_caption,
    plain_tip,
    row,
)
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.page import Panel
from samewise.io.detect.tags import ColumnGuess, guess_country
from samewise.standardise.learned import Learned

# A source with more columns than this is first shown as all its columns, and not as rows.
_MOST_COLUMNS_SHOWN_AS_ROWS = 24


class Sources(Panel):
    """This panel has a tab for each input, over its preview and the details of what is selected.

    In the background, each source is checked for problems, and placeholders are learned from all.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._checked_by_name: dict[str, Checked] = {}
        self._shown_table: object = None
        self._learned: Learned | None = None
        self._checking_task = Latest(session.tasks)
        self._learning_task = Latest(session.tasks)

        self._build_controls()
        self._build_details()
        self._lay_out()
        self.follow(session.inputs_changed)
        session.inputs_changed.connect(self._forget_old_inputs)

    def _build_controls(self) -> None:
        add_file = partial(choose_files_to_add, self, self.session)
        add_table = partial(choose_database, self, self.session)
        file_button = button("Add a file…", add_file, icon_name="add")
        database_button = button("Add from a database…", add_table, icon_name="database")
        self._header = PageHeader("Data", "", file_button, database_button)

        self._tabs = named(QTabBar(), "Sources")
        self._tabs.setExpanding(False)
        self._tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self._tabs.currentChanged.connect(self.refresh_soon)
        self._reading_button = button("Sheet, separator, header…", self._change_reading, "link")
        self._reading_notice = Notice("", "info", button("Change", self._change_reading, "link"))
        self._problem_notice = Notice("", "warning", button("Show", self._show_problems, "link"))

        self._preview = Preview()
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._preview.moved.connect(self._show_current_cell)

        self._overview = Overview()
        self._overview.tag_chosen.connect(self._change_tag)
        self._overview.rows_wanted.connect(self._show_column_in_rows)
        self._overview.all_confirmed.connect(self._confirm_tags)
        self._views = QStackedWidget()
        self._view_button = button("All columns", self._switch_view, "link")
        check_button = button("Check", partial(self._show_overview, True), "link")
        self._doubt_notice = Notice("", "warning", check_button)

    def _build_details(self) -> None:
        self._column = ColumnTab()
        self._column.group_chosen.connect(self._change_group)
        self._parsed = ParsedTab(self.session)
        self._parsed.row_chosen.connect(self._preview.go_to)
        self._placeholders = PlaceholdersTab(self.session)
        self._problems = ProblemsTab()
        self._problems.row_chosen.connect(self._preview.go_to)

        self._details = named(QTabWidget(), "Details")
        self._details.addTab(self._column, "Column")
        self._details.addTab(self._parsed, "Parsed row")
        self._details.addTab(self._placeholders, "Placeholders")
        self._details.addTab(self._problems, "Problems")

    def _lay_out(self) -> None:
        details = Card("", self._details)
        details.body.setContentsMargins(10, 4, 10, 10)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self._preview)
        splitter.addWidget(details)
        splitter.setCollapsible(0, False)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([300, 220])

        remove_button = button("Remove", self._remove_input, "link")
        self._views.addWidget(splitter)
        self._views.addWidget(self._overview)
        tabs = row(self._tabs, None, self._view_button, self._reading_button, remove_button, gap=4)
        notices = (self._reading_notice, self._problem_notice, self._doubt_notice)
        sources = column(tabs, *notices, self._views, gap=8)
        sources.setStretchFactor(self._views, 1)

        choice = ChoicePanel(self.session)
        self.setLayout(column(self._header, row(sources, choice, gap=14)))
        self.setFocusProxy(choice.focusProxy())

    @property
    def _current_input(self) -> Input:
        # The tabs lag behind the inputs until the next refresh.
        index = min(self._tabs.currentIndex(), len(self.session.inputs) - 1)
        return self.session.inputs[max(index, 0)]

    def refresh(self) -> None:
        """Show the current input, and start to find out what is not yet known about the inputs."""
        preparation = self.session.preparation
        if preparation is None or self.session.store:
            return

        self._list_sources()
        records = counted(len(preparation.records), "record")
        advice = "Check what each column holds, then find the duplicates."
        self._header.subtitle.setText(f"{records}. {advice}")

        current = self._current_input
        self._reading_button.setVisible(isinstance(current.origin, Path))
        self._reading_notice.say(" ".join(current.source.notes))
        self._preview.show_source(current.source)
        table = current.source.table
        if table is not self._shown_table:
            self._shown_table = table
            self._show_overview(table.num_columns > _MOST_COLUMNS_SHOWN_AS_ROWS)
        else:
            self._show_guesses()

        self._check_next_source()
        if self._learned is None and not self._learning_task.running:
            self._learning_task.start(
                lambda progress: preparation.get(progress).context.learned,
                self._take_learned,
                failed=self._learning_failed,
            )
        self._show_findings()

    def _switch_view(self) -> None:
        self._show_overview(self._views.currentWidget() is not self._overview)

    def _show_overview(self, shown: bool) -> None:
        """Show all the columns at once, or else the rows."""
        self._views.setCurrentIndex(self._views.indexOf(self._overview) if shown else 0)
        self._view_button.setText("Rows" if shown else "All columns")
        self._show_guesses()

    def _show_column_in_rows(self, column_index: int) -> None:
        self._show_overview(False)
        self._details.setCurrentWidget(self._column)
        self._preview.go_to(0, column_index)

    def _show_guesses(self) -> None:
        """Mark the doubtful tags in the view that is shown."""
        current = self._current_input
        doubts = {guess.column: guess.reason for guess in current.guesses if guess.is_doubtful}
        self._preview.header.show_doubts(doubts)
        warning = ""
        if self._views.currentWidget() is self._overview:
            guesses = {guess.column: guess for guess in current.guesses}
            self._overview.show_source(current.source, guesses)
        elif doubts:
            warning = f"Samewise is unsure about {counted(len(doubts), 'column')}."
        self._doubt_notice.say(warning)

    def _list_sources(self) -> None:
        """Give each input a tab, and turn to the last one that is new."""
        inputs = self.session.inputs
        with QSignalBlocker(self._tabs):
            while self._tabs.count() > len(inputs):
                self._tabs.removeTab(self._tabs.count() - 1)
            while self._tabs.count() < len(inputs):
                self._tabs.setCurrentIndex(self._tabs.addTab(""))

        for index, opened in enumerate(inputs):
            origin = opened.origin
            location = str(origin) if isinstance(origin, Path) else origin.url
            caption = f"{opened.source.name} ({len(opened.source):,})"
            self._tabs.setTabText(index, plain_caption(caption))
            self._tabs.setTabToolTip(index, plain_tip(location))

    def _forget_old_inputs(self) -> None:
        """Drop what was found in inputs that have gone, and clear the views if none is left.

        This happens even while the page is hidden, so that no record lingers out of sight.
        """
        self._checking_task.cancel()
        self._learning_task.cancel()
        self._learned = None

        still_valid = {}
        for opened in self.session.inputs:
            checked = self._checked_by_name.get(opened.source.name)
            if checked and checked.source.table is opened.source.table:
                still_valid[opened.source.name] = checked
        self._checked_by_name = still_valid

        empty_source = Source.of_rows("", ("",), ())
        tables = [opened.source.table for opened in self.session.inputs]
        if not any(table is self._shown_table for table in tables):
            self._shown_table = None
            self._overview.show_source(empty_source, {})

        if not self.session.inputs or self.session.store:
            self._reading_notice.say("")
            self._preview.show_source(empty_source)
            self._column.show_column(empty_source, 0, None, None)
            self._placeholders.show_learned(Learned())
            self._problems.show_problems(None)

    # Checking and learning

    def _check_next_source(self) -> None:
        """Start to check one source that needs it. The one in sight comes first."""
        country = self.session.country
        for opened in (self._current_input, *self.session.inputs):
            source = opened.source
            checked = self._checked_by_name.get(source.name)
            if not checked or checked.source.tags != source.tags or checked.country != country:
                self._checking_task.start(partial(Checked.of, source, country), self._take_checked)
                return

    def _take_checked(self, checked: Checked) -> None:
        self._checked_by_name[checked.source.name] = checked
        self._check_next_source()
        self._show_findings()

    def _take_learned(self, learned: Learned) -> None:
        self._learned = learned
        self._show_findings()

    def _learning_failed(self, error: Exception) -> None:
        if isinstance(error, SamewiseError):
            # Nothing can be learned with these tags. Finding duplicates will say what is wrong.
            self._take_learned(Learned())
        else:
            self.session.tasks.failed.emit(error)

    def _show_findings(self) -> None:
        """Show the problems and the placeholders that have been found so far."""
        self._mark_tabs_with_problems()

        checked = self._checked_by_name.get(self._current_input.source.name)
        profiles = checked.profiles if checked else ()
        self._preview.header.show_fills([profile.fill for profile in profiles])
        self._problem_notice.say(checked.summary if checked else "")
        self._problems.show_problems(checked)
        self._show_count(self._problems, "Problems", checked.count if checked else 0)

        placeholder_count = len(self._learned.placeholders) if self._learned else 0
        self._placeholders.show_learned(self._learned)
        self._show_count(self._placeholders, "Placeholders", placeholder_count)
        self._show_current_cell()

    def _mark_tabs_with_problems(self) -> None:
        for index, opened in enumerate(self.session.inputs):
            checked = self._checked_by_name.get(opened.source.name)
            picture = icon("warning", "warning") if checked and checked.count else icon("file")
            self._tabs.setTabIcon(index, picture)

    def _show_count(self, tab: QWidget, title: str, count: int) -> None:
        caption = f"{title} ({count:,})" if count else title
        self._details.setTabText(self._details.indexOf(tab), caption)

    def _show_current_cell(self) -> None:
        """Show the details of the column and the row that are selected in the preview."""
        if not self.session.inputs or self.session.store:
            return
        source = self._current_input.source
        column_index = min(self._preview.header.current, source.table.num_columns - 1)
        checked = self._checked_by_name.get(source.name)
        profile = checked.profiles[column_index] if checked else None
        self._column.show_column(source, column_index, profile, self._learned)
        self._parsed.show_row(source.name, self._preview.current_row)

    def _show_problems(self) -> None:
        self._show_overview(False)
        self._details.setCurrentWidget(self._problems)

    # Changing the inputs

    def _change_tag(self, column_index: int, tag: str | None) -> None:
        source = self._current_input.source
        tags = retagged(source, column_index, tag)
        name = source.table.column_names[column_index]
        if tags != list(source.tags):
            self._set_tags(tags, name)
        else:
            self._keep_guesses(self._guesses_without(name))

    def _change_group(self, column_name: str, group: str) -> None:
        self._set_tags(regrouped(self._current_input.source, column_name, group), column_name)

    def _confirm_tags(self) -> None:
        self._keep_guesses(())

    def _guesses_without(self, column_name: str) -> tuple[ColumnGuess, ...]:
        return tuple(guess for guess in self._current_input.guesses if guess.column != column_name)

    def _keep_guesses(self, guesses: tuple[ColumnGuess, ...]) -> None:
        """Take the tags of all other columns as confirmed. No result is made stale by that."""
        self.session.set_guesses(self._current_input, guesses)
        self._show_guesses()

    def _set_tags(self, tags: list[TaggedColumn], changed_column: str) -> None:
        current = self._current_input
        source = current.source.tagged(tags)
        guesses = self._guesses_without(changed_column)
        country = guess_country(source)
        changed = replace(current, source=source, guessed_country=country, guesses=guesses)
        inputs = [changed if opened is current else opened for opened in self.session.inputs]
        self.session.set_inputs(inputs)

    def _change_reading(self) -> None:
        current = self._current_input
        if isinstance(current.origin, Path):
            choose_read_options(self, self.session, current.origin, current)

    def _remove_input(self) -> None:
        others = [opened for opened in self.session.inputs if opened is not self._current_input]
        if others:
            self.session.set_inputs(others)
        else:
            self.session.clear()
