"""What the user has chosen to hand over. The Export page edits it, and a saved job keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from samewise.gui.session import Session
from samewise.gui.tasks import Task
from samewise.progress import Progress
from samewise.workspace.export_spec import Export, Kind, Report

if TYPE_CHECKING:
    from samewise.store.store import Store
    from samewise.workspace.overrides import Override

KIND_TITLES = {
    Kind.ALL_ROWS: "Every row, with its cluster",
    Kind.ONE_A_CLUSTER: "One row for each cluster",
    Kind.GOLDEN: "Golden records",
    Kind.SCREENED: "A screened list",
    Kind.DUPLICATES: "Only the duplicates",
    Kind.ID_TABLE: "Old and surviving IDs",
    Kind.PAIRS: "Matching pairs",
}
_FILE_WORDS = {
    Kind.ALL_ROWS: "clustered",
    Kind.ONE_A_CLUSTER: "cleaned",
    Kind.GOLDEN: "golden records",
    Kind.ID_TABLE: "IDs",
}


class ExportChoices(QObject):
    """`export` names no destination. `handed_over` and `reports` are what has been written, with theirs."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.export = Export()
        self.overrides: tuple[Override, ...] = ()
        self.handed_over: list[Export] = []
        self.reports: list[Report] = []
        self.job_name = ""
        self._store_task: Task | None = None
        self._store: Store | None = None
        self._tables: dict[str, object] = {}
        self._follow_result()
        session.result_changed.connect(self._follow_result)
        session.store_changed.connect(self._exchange_with_store)
        self._exchange_with_store()

    @staticmethod
    def of(session: Session) -> ExportChoices:
        found = session.findChild(ExportChoices)
        return found if isinstance(found, ExportChoices) else ExportChoices(session)

    def change(self, **choices: Any) -> None:
        self.export = replace(self.export, **choices)
        self.changed.emit()

    def take_up(self, export: Export) -> None:
        self.export = replace(export, file="", database="", table="", replace=False)
        self.changed.emit()

    def remember(self, export: Export) -> None:
        place = export.file, export.database, export.table
        self.handed_over = [one for one in self.handed_over if (one.file, one.database, one.table) != place] + [export]

    def set_overrides(self, overrides: Sequence[Override]) -> None:
        from samewise.workspace.overrides import save_overrides

        self.overrides = kept = tuple(overrides)
        if store := self._open_store():
            self._store_task = self._session.tasks.start(
                lambda _: save_overrides(store, kept), after=self._store_task, cancellable=False
            )
        self.changed.emit()

    def input_files(self) -> list[Path]:
        files = [one.origin for one in self._session.inputs if isinstance(one.origin, Path)]
        return [*files, self._session.store.path] if self._session.store is not None else files

    def suggested_name(self, word: str = "") -> str:
        matched, kind = self._session.matched, self.export.kind
        names = [source.name for source in matched.records.sources] if matched else []
        first = next((name for name in names if kind is not Kind.SCREENED or name != self.export.against), "contacts")
        return f"{Path(first).name} {word or _FILE_WORDS.get(kind, kind)}"

    def _follow_result(self) -> None:
        """A row number is no longer sure to mean the same record once its file has been read again."""
        matched = self._session.matched
        sources = matched.records.sources if matched else ()
        lasting = {one.name for one in sources if one.id_column or one.table is self._tables.get(one.name)}
        self._tables = {one.name: one.table for one in sources}
        if self._store is None:
            self.overrides = tuple(one for one in self.overrides if one.source in lasting)

    def _open_store(self) -> Store | None:
        store = self._session.store
        return None if store is None or store.locked else store

    def _exchange_with_store(self) -> None:
        """Values that were typed before there was a store go into it."""
        typed = self.overrides if self._store is None else ()
        self.overrides, self._store = (), self._session.store
        if not (store := self._open_store()):
            return

        def work(_: Progress) -> tuple[Override, ...]:
            from samewise.workspace.overrides import save_overrides, saved_overrides

            saved = saved_overrides(store)
            if typed and not saved:
                save_overrides(store, typed)
            return saved or typed

        def done(overrides: tuple[Override, ...]) -> None:
            if store is self._open_store():
                self.overrides = overrides
                self.changed.emit()

        self._store_task = self._session.tasks.start(work, done, after=self._store_task, cancellable=False)
