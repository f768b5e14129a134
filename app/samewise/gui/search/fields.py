"""What to search a store for: a field for each of its tags and groups."""

from __future__ import annotations

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.core.tags import NAME_TAGS, Tag
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.widgets.basic import ElidedLabel, column, empty_out, named
from samewise.store.results import Layout

# Where sources differ, one field for the whole serves for those that hold its parts.
_PARTS = {Tag.NAME: NAME_TAGS - {Tag.NAME}, Tag.ADDRESS: {Tag.PREMISE_AND_STREET}}


class SearchFields(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._edits: dict[tuple[str, Tag], QLineEdit] = {}
        self._layout = column(gap=6)
        self.setLayout(self._layout)

    def offer(self, sources: Sequence[Layout], after: QWidget) -> None:
        """What is typed stays, unless the fields change. The Tab key reaches them from `after`."""
        if (wanted := _fields_of(sources)) == list(self._edits):
            return
        self.setFocusProxy(None)  # type: ignore[arg-type]
        empty_out(self._layout)
        self._edits = {}
        for group, tag in wanted:
            name = TAG_NAMES[tag] + f" ({group})" * bool(group)
            edit = self._edits[group, tag] = named(QLineEdit(), name)
            edit.setClearButtonEnabled(True)
            edit.textChanged.connect(self.edited)
            self._layout.addLayout(column(ElidedLabel(name, "muted"), edit, gap=1))
            self.setTabOrder(after, edit)
            after = edit
        edits = list(self._edits.values())
        if edits:
            self.setFocusProxy(edits[0])

    def typed(self) -> dict[str, list[tuple[Tag, str]]]:
        """By group."""
        fields: dict[str, list[tuple[Tag, str]]] = {}
        for (group, tag), edit in self._edits.items():
            if text := edit.text().strip():
                fields.setdefault(group, []).append((tag, text))
        return fields

    def as_record(self, source: Layout) -> dict[str, str]:
        """What is typed, each in the first column that holds such a thing."""
        columns = {(one.group, one.tag): one.column for one in reversed(source.tags)}
        return {
            columns[field]: edit.text().strip()
            for field, edit in self._edits.items()
            if field in columns
        }

    def clear(self) -> None:
        for edit in self._edits.values():
            edit.setText("")


def _fields_of(sources: Sequence[Layout]) -> list[tuple[str, Tag]]:
    held = {
        (one.group, one.tag)
        for source in sources
        for one in source.tags
        if one.tag is not Tag.UNIQUE_ID
    }
    held -= {(group, part) for group, tag in held for part in _PARTS.get(tag, ())}
    return sorted(held, key=lambda field: (field[0], list(TAG_NAMES).index(field[1])))
