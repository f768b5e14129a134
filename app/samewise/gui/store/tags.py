"""The dialog that changes the tags and groups of one of the store's sources."""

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
from samewise.gui.store.wording import describe_moves
from samewise.gui.widgets.basic import Card, ElidedLabel, Label
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.io.detect.profile import ColumnProfile, profile_source
from samewise.store.results import Change

_ADVICE = (
    "Choose what each column holds, and click a column to give it a group. When you apply the "
    "tags, the store learns again and matches all its records again. Cluster IDs and decisions "
    "are kept, and this can be undone."
)
_COLUMN_CARD_HEIGHT = 170


class TaggingDialog(WorkDialog):
    """This shows a source as the Data page shows a file, and lets the user change its tags."""

    def __init__(
        self, parent: QWidget, session: Session, source: Source, heading: QWidget, advice: str
    ) -> None:
        assert session.store
        self.store = session.store
        self.source = source
        self._profiles: Sequence[ColumnProfile] = ()

        self._preview = Preview()
        self._column = ColumnTab()
        column_card = Card("", self._column)
        column_card.setFixedHeight(_COLUMN_CARD_HEIGHT)
        parts = heading, Label(advice, wrap=True), self._preview, column_card
        super().__init__(parent, session, "Change the tags", *parts, action="Apply")
        self.parts.setStretchFactor(self._preview, 1)
        self.resize(1040, 620)

        self._preview.header.tag_chosen.connect(self.change_tag)
        self._preview.moved.connect(self._show_column)
        self._column.group_chosen.connect(self._change_group)
        self.set_tags(source.tags)

        self._profile_task = Latest(session.tasks)
        profile = partial(profile_source, source, session.country)
        self._profile_task.start(profile, self._show_profiles)
        self.finished.connect(self._profile_task.cancel)

    def change_tag(self, index: int, tag: str | None) -> None:
        """Give a column a tag."""
        self.set_tags(retagged(self.source, index, tag))

    def set_tags(self, tags: Sequence[TaggedColumn]) -> None:
        """Show the source with these tags."""
        self.source = self.source.tagged(tags)
        self.notice.say("")
        self._preview.show_source(self.source)
        self._show_column()

    def finished_source(self) -> Source:
        """Return the source with its tags, including a group that is still being typed."""
        self._column.take_group()
        return self.source

    def _show_profiles(self, profiles: Sequence[ColumnProfile]) -> None:
        self._profiles = profiles
        self._preview.header.show_fills([profile.fill for profile in profiles])
        self._show_column()

    def _change_group(self, column_name: str, group: str) -> None:
        self.set_tags(regrouped(self.source, column_name, group))

    def _show_column(self) -> None:
        index = self._preview.header.current
        profile = self._profiles[index] if self._profiles else None
        self._column.show_column(self.source, index, profile, None)


class TagsDialog(TaggingDialog):
    """This changes the tags of a stored source. Nothing changes until Apply is pressed."""

    def __init__(self, parent: QWidget, session: Session, source: Source) -> None:
        self._stored_tags = source.tags
        super().__init__(parent, session, source, ElidedLabel(source.name, "heading"), _ADVICE)

    def change_tag(self, index: int, tag: str | None) -> None:
        """Give a column a tag, unless that would move the unique IDs."""
        source = self.source
        is_id_column = source.table.column_names[index] == source.id_column
        is_id_tag = tag == Tag.UNIQUE_ID
        if not is_id_column and not is_id_tag:
            super().change_tag(index, tag)
            return

        # This puts the column's drop-down list back as it was.
        self.set_tags(source.tags)
        if is_id_column != is_id_tag:
            refusal = f"The unique IDs stay in {source.id_column}. For others, save a new store."
            self.notice.say(refusal, "warning")

    def submit(self) -> None:
        """Give the store the new tags in the background, if any have changed."""
        source = self.finished_source()
        if source.tags == self._stored_tags:
            self.accept()
            return

        store = self.store
        tags = {source.name: source.tags}
        self.work(
            lambda progress: store.rulesets.configure(tags=tags, progress=progress),
            self._applied,
            "Matching again",
        )

    def _applied(self, change: Change) -> None:
        self.session.announce(f"The tags were changed. {describe_moves(change)}")
        self.accept()
