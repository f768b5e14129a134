"""The open sources: their tags over a preview, and what is known of their columns and rows."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSplitter, QTabBar, QTabWidget

from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.core.tags import TaggedColumn
from samewise.core.wording import counted
from samewise.gui.data.choice import ChoicePanel
from samewise.gui.data.column import ColumnTab
from samewise.gui.data.menu import choose_database, choose_files, choose_read_options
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
from samewise.io.detect.tags import guess_country
from samewise.standardise.learned import Learned


class Sources(Panel):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._checked: dict[str, Checked] = {}
        self._learned: Learned | None = None
        self._checking, self._learning = Latest(session.tasks), Latest(session.tasks)
        self._header = PageHeader(
            "Data",
            "",
            button("Add a file…", partial(choose_files, self, session), icon_name="add"),
            button(
                "Add from a database…",
                partial(choose_database, self, session),
                icon_name="database",
            ),
        )
        self._tabs = named(QTabBar(), "Sources")
        self._tabs.setExpanding(False)
        self._tabs.setElideMode(Qt.TextElideMode.ElideMiddle)
        self._tabs.currentChanged.connect(self.refresh_soon)
        self._options = button("Sheet, separator, header…", self._change_reading, "link")
        self._notice = Notice("", "warning", button("Show", self._show_problems, "link"))
        self._reading_notes = Notice("", "info", button("Change", self._change_reading, "link"))
        self._preview = Preview()
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._preview.moved.connect(self._show_cell)
        self._column, self._parsed, self._problems = ColumnTab(), ParsedTab(session), ProblemsTab()
        self._placeholders = PlaceholdersTab(session)
        self._column.group_chosen.connect(self._change_group)
        self._parsed.row_chosen.connect(self._preview.go_to)
        self._problems.row_chosen.connect(self._preview.go_to)
        self._lay_out()
        self.follow(session.inputs_changed)
        session.inputs_changed.connect(self._let_go)

    def _lay_out(self) -> None:
        self._details = named(QTabWidget(), "Details")
        for tab, title in (
            (self._column, "Column"),
            (self._parsed, "Parsed row"),
            (self._placeholders, "Placeholders"),
            (self._problems, "Problems"),
        ):
            self._details.addTab(tab, title)
        details = Card("", self._details)
        details.body.setContentsMargins(10, 4, 10, 10)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.addWidget(self._preview)
        splitter.addWidget(details)
        splitter.setCollapsible(0, False)
        splitter.setStretchFactor(0, 1)
        splitter.setSizes([300, 220])
        tabs = row(self._tabs, None, self._options, button("Remove", self._remove, "link"), gap=4)
        sources = column(tabs, self._reading_notes, self._notice, splitter, gap=8)
        sources.setStretchFactor(splitter, 1)
        choice = ChoicePanel(self.session)
        self.setLayout(column(self._header, row(sources, choice, gap=14)))
        self.setFocusProxy(choice.focusProxy())

    @property
    def _input(self) -> Input:
        return self.session.inputs[
            min(max(self._tabs.currentIndex(), 0), len(self.session.inputs) - 1)
        ]

    def _let_go(self) -> None:
        """What was learned of the earlier inputs must not arrive now, nor their values linger out of sight."""
        self._checking.cancel()
        self._learning.cancel()
        self._learned = None
        self._checked = {
            one.source.name: checked
            for one in self.session.inputs
            if (checked := self._checked.get(one.source.name))
            and checked.source.table is one.source.table
        }
        if not self.session.inputs or self.session.store:
            nothing = Source.of_rows("", ("",), ())
            self._reading_notes.say("")
            self._preview.show_source(nothing)
            self._column.show_column(nothing, 0, None, None)
            self._placeholders.show_learned(Learned())
            self._problems.show_problems(None)

    def refresh(self) -> None:
        if (preparation := self.session.preparation) is None or self.session.store:
            return
        self._list_sources()
        source = self._input.source
        records = counted(len(preparation.records), "record")
        self._header.subtitle.setText(
            f"{records}. Check what each column holds, then find the duplicates."
        )
        self._options.setVisible(isinstance(self._input.origin, Path))
        self._reading_notes.say(" ".join(source.notes))
        self._preview.show_source(source)
        self._check_next()
        if self._learned is None and not self._learning.running:
            self._learning.start(
                lambda progress: preparation.get(progress).context.learned,
                self._take_learned,
                failed=self._unlearned,
            )
        self._show_findings()

    def _list_sources(self) -> None:
        inputs, earlier = self.session.inputs, self._tabs.count()
        with QSignalBlocker(self._tabs):
            while self._tabs.count() > len(inputs):
                self._tabs.removeTab(self._tabs.count() - 1)
            for place, one in enumerate(inputs):
                if place >= earlier:
                    self._tabs.setCurrentIndex(self._tabs.addTab(""))
                self._tabs.setTabText(
                    place, plain_caption(f"{one.source.name} ({len(one.source):,})")
                )
                self._tabs.setTabToolTip(
                    place, plain_tip(str(getattr(one.origin, "url", one.origin)))
                )

    def _check_next(self) -> None:
        """One source at a time, the one in sight first."""
        country = self.session.country
        for source in (one.source for one in (self._input, *self.session.inputs)):
            checked = self._checked.get(source.name)
            if not (checked and checked.source.tags == source.tags and checked.country == country):
                self._checking.start(partial(Checked.of, source, country), self._take_checked)
                return

    def _take_checked(self, checked: Checked) -> None:
        self._checked[checked.source.name] = checked
        self._check_next()
        self._show_findings()

    def _take_learned(self, learned: Learned) -> None:
        self._learned = learned
        self._show_findings()

    def _unlearned(self, error: Exception) -> None:
        """While the tags are unfit, there is nothing to learn. Finding duplicates says what is wrong with them."""
        if isinstance(error, SamewiseError):
            self._take_learned(Learned())
        else:
            self.session.tasks.failed.emit(error)

    def _show_findings(self) -> None:
        troubled = {name for name, checked in self._checked.items() if checked.count}
        for place, one in enumerate(self.session.inputs):
            self._tabs.setTabIcon(
                place, icon("warning", "warning") if one.source.name in troubled else icon("file")
            )
        checked = self._checked.get(self._input.source.name)
        self._preview.header.show_fills(
            [profile.fill for profile in checked.profiles] if checked else ()
        )
        self._notice.say(checked.summary if checked else "")
        self._problems.show_problems(checked)
        self._placeholders.show_learned(self._learned)
        for tab, title, count in (
            (
                self._placeholders,
                "Placeholders",
                len(self._learned.placeholders) if self._learned else 0,
            ),
            (self._problems, "Problems", checked.count if checked else 0),
        ):
            self._details.setTabText(
                self._details.indexOf(tab), f"{title} ({count:,})" if count else title
            )
        self._show_cell()

    def _show_cell(self) -> None:
        if self.session.inputs and not self.session.store:
            source = self._input.source
            place = min(self._preview.header.current, source.table.num_columns - 1)
            checked = self._checked.get(source.name)
            self._column.show_column(
                source, place, checked.profiles[place] if checked else None, self._learned
            )
            self._parsed.show_row(source.name, self._preview.current_row)

    def _show_problems(self) -> None:
        self._details.setCurrentWidget(self._problems)

    def _change_tag(self, place: int, tag: str | None) -> None:
        source = self._input.source
        if (tags := retagged(source, place, tag)) != list(source.tags):
            self._retag(tags)

    def _change_group(self, name: str, group: str) -> None:
        self._retag(regrouped(self._input.source, name, group))

    def _retag(self, tags: list[TaggedColumn]) -> None:
        current = self._input
        source = current.source.tagged(tags)
        changed = replace(current, source=source, guessed_country=guess_country(source))
        self.session.set_inputs([changed if one is current else one for one in self.session.inputs])

    def _change_reading(self) -> None:
        current = self._input
        if isinstance(current.origin, Path):
            choose_read_options(self, self.session, current.origin, current)

    def _remove(self) -> None:
        others = [one for one in self.session.inputs if one is not self._input]
        if others:
            self.session.set_inputs(others)
        else:
            self.session.clear()
