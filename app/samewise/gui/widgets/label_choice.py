"""The drop-down list that chooses the labels to measure accuracy against."""

from __future__ import annotations

from pathlib import Path

from samewise.core.records import Records
from samewise.gui.state.labels import LabelOrigin, LabelSource
from samewise.gui.state.session import Session
from samewise.gui.widgets.file_dialogs import ask_open
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.io.formats.registry import readable_suffixes

_ANOTHER_FILE = object()


class LabelChoice(NarrowChoice):
    """Offers the review decisions, each untagged column, and a file of clusters or pairs."""

    def __init__(self, session: Session) -> None:
        super().__init__("Measure accuracy against", 16)
        self._session = session
        self._source = LabelSource.of(session)
        self.activated.connect(self._choose)
        self._source.changed.connect(self._list_origins)
        session.inputs_changed.connect(self._list_origins)
        self._list_origins()

    def _list_origins(self) -> None:
        preparation = self._session.preparation
        columns = _untagged_columns(preparation.records) if preparation else []
        origin = self._source.origin
        if isinstance(origin, str) and origin not in columns:
            columns.append(origin)

        own_caption = "Decisions and your marks" if self._session.store else "Your marks"
        options: list[tuple[object, str]] = [(None, own_caption)]
        options += [(name, f"The column {name}") for name in columns]
        if isinstance(origin, Path):
            options.append((origin, f"The file {origin.name}"))
        self.set_options([*options, (_ANOTHER_FILE, "A file of clusters or pairs…")])
        self.set_value(origin)

    def _choose(self) -> None:
        value = self.value()
        origin: LabelOrigin = value if isinstance(value, str | Path) else None
        if value is _ANOTHER_FILE:
            patterns = " ".join(f"*{suffix}" for suffix in readable_suffixes())
            path = ask_open(self, "Open a file of clusters or pairs", f"Labels ({patterns})")
            origin = path or self._source.origin
        self._source.choose(origin)


def _untagged_columns(records: Records) -> list[str]:
    """Return the name of each column that has no tag in some source, without repeats."""
    names: list[str] = []
    for source in records.sources:
        tagged_names = {tagged.column for tagged in source.tags}
        names += [name for name in source.table.column_names if name not in tagged_names]
    return list(dict.fromkeys(names))
