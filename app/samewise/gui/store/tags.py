"""Changing the tags and groups of one of the store's sources."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.core.records import Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.gui.data.column import ColumnTab
from samewise.gui.data.preview import Preview, regrouped, retagged
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.store.words import moves_words
from samewise.gui.widgets.basic import Card, ElidedLabel, Label
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.io.detect.profile import ColumnProfile, profile_source
from samewise.store.results import Change

_ADVICE = (
    "Choose what each column holds, and click a column to give it a group. When you apply the tags, the store learns "
    "again and matches all its records again. Cluster IDs and decisions are kept, and this can be undone."
)
_COLUMN_HEIGHT = 170


class TagsDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session, source: Source) -> None:
        assert session.store
        self._store, self._stored_tags, self._source = session.store, source.tags, source
        self._profiles: Sequence[ColumnProfile] = ()
        self._preview, self._column = Preview(), ColumnTab()
        details = Card("", self._column)
        details.setFixedHeight(_COLUMN_HEIGHT)
        parts = (
            ElidedLabel(source.name, "heading"),
            Label(_ADVICE, wrap=True),
            self._preview,
            details,
        )
        super().__init__(parent, session, "Change the tags", *parts, action="Apply")
        self.parts.setStretchFactor(self._preview, 1)
        self.resize(1040, 620)
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._preview.moved.connect(self._show_column)
        self._column.group_chosen.connect(
            lambda name, group: self._retag(regrouped(self._source, name, group))
        )
        self._retag(source.tags)
        self._profiling = Latest(session.tasks)
        self._profiling.start(partial(profile_source, source, session.country), self._take_profiles)
        self.finished.connect(self._profiling.cancel)

    def _take_profiles(self, profiles: Sequence[ColumnProfile]) -> None:
        self._profiles = profiles
        self._preview.header.show_fills([profile.fill for profile in profiles])
        self._show_column()

    def _change_tag(self, place: int, tag: str | None) -> None:
        source = self._source
        is_id = source.table.column_names[place] == source.id_column
        refused = is_id != (tag == Tag.UNIQUE_ID)
        self._retag(source.tags if is_id or refused else retagged(source, place, tag))
        if refused:
            self.notice.say(
                f"The unique IDs stay in {source.id_column}. For others, save a new store.",
                "warning",
            )

    def _retag(self, tags: Sequence[TaggedColumn]) -> None:
        self._source = self._source.tagged(tags)
        self.notice.say("")
        self._preview.show_source(self._source)
        self._show_column()

    def _show_column(self) -> None:
        place = self._preview.header.current
        self._column.show_column(
            self._source, place, self._profiles[place] if self._profiles else None, None
        )

    def submit(self) -> None:
        self._column.take_group()
        store, tags = self._store, {self._source.name: self._source.tags}
        if self._source.tags == self._stored_tags:
            self.accept()
        else:
            self.work(
                lambda progress: store.rulesets.configure(tags=tags, progress=progress),
                self._applied,
                "Matching again",
            )

    def _applied(self, change: Change) -> None:
        self.session.announce(f"The tags were changed. {moves_words(change)}")
        self.accept()
