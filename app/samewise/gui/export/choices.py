"""What the user has chosen to hand over. The Export page edits it, and a saved job keeps it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from samewise.core.progress import Progress
from samewise.export.kept_choices import KeptChoices
from samewise.export.spec import Export, ExportKind, Report
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Task

if TYPE_CHECKING:
    from samewise.export.merging.overrides import Override
    from samewise.store.store import Store

KIND_TITLES = {
    ExportKind.ALL_ROWS: "Every row, with its cluster",
    ExportKind.ONE_A_CLUSTER: "One row for each cluster",
    ExportKind.GOLDEN: "Golden records",
    ExportKind.SCREENED: "A screened list",
    ExportKind.DUPLICATES: "Only the duplicates",
    ExportKind.ID_TABLE: "Old and surviving IDs",
    ExportKind.PAIRS: "Matching pairs",
}
_FILE_WORDS = {
    ExportKind.ALL_ROWS: "clustered",
    ExportKind.ONE_A_CLUSTER: "cleaned",
    ExportKind.GOLDEN: "golden records",
    ExportKind.ID_TABLE: "IDs",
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
        self._kept = KeptChoices()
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
        """Change some fields of the export. An open store keeps those that say how to merge."""
        before = KeptChoices.of(self.export)
        self.export = replace(self.export, **choices)
        after = KeptChoices.of(self.export)
        store = self._open_store()
        if store and after != before:
            self._kept = after
            self._store_task = self._session.tasks.start(
                lambda _: after.save(store), after=self._store_task, cancellable=False
            )
        self.changed.emit()

    def take_up(self, export: Export) -> None:
        """Show a job's export. Its own rules stay the job's, and are not kept in the store."""
        self.export = self._kept.applied_to(
            replace(export, file="", database="", table="", replace=False)
        )
        self.changed.emit()

    def remember(self, export: Export) -> None:
        place = export.file, export.database, export.table
        self.handed_over = [
            one for one in self.handed_over if (one.file, one.database, one.table) != place
        ] + [export]

    def set_overrides(self, overrides: Sequence[Override]) -> None:
        from samewise.export.merging.overrides import save_overrides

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
        first = next(
            (
                name
                for name in names
                if kind is not ExportKind.SCREENED or name != self.export.against
            ),
            "contacts",
        )
        return f"{Path(first).name} {word or _FILE_WORDS.get(kind, kind)}"

    def _follow_result(self) -> None:
        """A row number is no longer sure to mean the same record once its file has been read again."""
        matched = self._session.matched
        sources = matched.records.sources if matched else ()
        lasting = {
            one.name for one in sources if one.id_column or one.table is self._tables.get(one.name)
        }
        self._tables = {one.name: one.table for one in sources}
        if self._store is None:
            self.overrides = tuple(one for one in self.overrides if one.source in lasting)

    def _open_store(self) -> Store | None:
        store = self._session.store
        return None if store is None or store.locked else store

    def _exchange_with_store(self) -> None:
        """Load the store's typed values and rules. Those chosen before there was a store go into it."""
        typed = self.overrides if self._store is None else ()
        chosen = KeptChoices.of(self.export) if self._store is None else KeptChoices()
        if self._store is not None and self._store is not self._session.store:
            self.export = replace(self.export, keep=Export.keep, rules={}, line_up={})
            self.changed.emit()
        self._kept = KeptChoices()
        self.overrides, self._store = (), self._session.store
        if not (store := self._open_store()):
            return

        def work(_: Progress) -> tuple[tuple[Override, ...], KeptChoices]:
            from samewise.export.merging.overrides import save_overrides, saved_overrides

            saved = saved_overrides(store)
            if typed and not saved:
                save_overrides(store, typed)
            if KeptChoices.load(store) == KeptChoices():
                chosen.save(store)
            return saved or typed, KeptChoices.load(store)

        def done(loaded: tuple[tuple[Override, ...], KeptChoices]) -> None:
            if store is self._open_store():
                self.overrides, self._kept = loaded
                self.export = self._kept.applied_to(self.export)
                self.changed.emit()

        self._store_task = self._session.tasks.start(
            work, done, after=self._store_task, cancellable=False
        )
