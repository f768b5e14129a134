"""The fields of a search by details: one for each tag and group that the store has."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.core.tags import NAME_TAGS, Tag
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.widgets.basic import ElidedLabel, column, empty_out, named
from samewise.store.results import Layout

# If one source has a whole name and another has its parts, one field serves both.
_PARTS_OF_WHOLE = {Tag.NAME: NAME_TAGS - {Tag.NAME}, Tag.ADDRESS: {Tag.PREMISE_AND_STREET}}


class _Field(NamedTuple):
    group: str
    tag: Tag

    def caption(self, sources: Sequence[Layout]) -> str:
        """Return the name of the tag or, for other text, of the first column that has it."""
        if self.tag is Tag.GENERIC_STRING:
            for source in sources:
                for tagged in source.tags:
                    if (tagged.group, tagged.tag) == self:
                        return tagged.column
        if self.group:
            return f"{TAG_NAMES[self.tag]} ({self.group})"
        return TAG_NAMES[self.tag]


class SearchFields(QWidget):
    """This is a column of text fields. It emits `edited` when the text of any of them changes."""

    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._edits: dict[_Field, QLineEdit] = {}
        self._layout = column(gap=6)
        self.setLayout(self._layout)

    def show_fields_for(self, sources: Sequence[Layout], after: QWidget) -> None:
        """Show the fields that these sources need. The Tab key reaches them from `after`.

        What has been typed stays, unless the fields change.
        """
        fields = _fields_of(sources)
        if fields == list(self._edits):
            return
        # The focus proxy is about to be deleted.
        self.setFocusProxy(None)  # type: ignore[arg-type]
        empty_out(self._layout)
        self._edits = {field: self._add_edit(field.caption(sources)) for field in fields}

        previous = after
        for edit in self._edits.values():
            self.setTabOrder(previous, edit)
            previous = edit
        if fields:
            self.setFocusProxy(self._edits[fields[0]])

    def _add_edit(self, caption: str) -> QLineEdit:
        edit = named(QLineEdit(), caption)
        edit.setClearButtonEnabled(True)
        edit.textChanged.connect(self.edited)
        self._layout.addLayout(column(ElidedLabel(caption, "muted"), edit, gap=1))
        return edit

    def typed(self) -> dict[str, list[tuple[Tag, str]]]:
        """Return the tag and text of each field that is filled in, under the name of its group."""
        texts_by_group: dict[str, list[tuple[Tag, str]]] = {}
        for field, edit in self._edits.items():
            text = edit.text().strip()
            if text:
                texts_by_group.setdefault(field.group, []).append((field.tag, text))
        return texts_by_group

    def as_record(self, source: Layout) -> dict[str, str]:
        """Return each field's text under the first of the source's columns that has its tag."""
        first_columns: dict[_Field, str] = {}
        for tagged in source.tags:
            first_columns.setdefault(_Field(tagged.group, tagged.tag), tagged.column)

        values = {}
        for field, edit in self._edits.items():
            if field in first_columns:
                values[first_columns[field]] = edit.text().strip()
        return values

    def clear(self) -> None:
        """Empty every field."""
        for edit in self._edits.values():
            # Unlike `clear`, this also forgets the text that the field could bring back by undo.
            edit.setText("")


def _fields_of(sources: Sequence[Layout]) -> list[_Field]:
    """Return the fields for these sources, by group and then in the usual order of the tags."""
    fields: set[_Field] = set()
    for source in sources:
        for tagged in source.tags:
            if tagged.tag is not Tag.UNIQUE_ID:
                fields.add(_Field(tagged.group, tagged.tag))

    parts: set[_Field] = set()
    for field in fields:
        parts.update(_Field(field.group, part) for part in _PARTS_OF_WHOLE.get(field.tag, ()))

    tag_order = list(TAG_NAMES)
    return sorted(fields - parts, key=lambda field: (field.group, tag_order.index(field.tag)))
