"""What the user has chosen to export. The Export page edits it, and a saved job keeps it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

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
    ExportKind.MAILING: "A list ready to mail",
    ExportKind.SCREENED: "A screened list",
    ExportKind.DUPLICATES: "Only the duplicates",
    ExportKind.ID_TABLE: "Old and surviving IDs",
    ExportKind.LOAD_BACK: "A file to load back",
    ExportKind.PAIRS: "Matching pairs",
}
# The words that end a suggested file name. The other kinds use their own names.
_FILE_NAME_ENDINGS = {
    ExportKind.ALL_ROWS: "clustered",
    ExportKind.ONE_A_CLUSTER: "cleaned",
    ExportKind.GOLDEN: "golden records",
    ExportKind.ID_TABLE: "IDs",
    ExportKind.LOAD_BACK: "to load back",
    ExportKind.MAILING: "mailing list",
}


class _StoreChoices(NamedTuple):
    """The values that the user typed over golden records, and the choices of how to merge."""

    overrides: tuple[Override, ...]
    kept: KeptChoices


class ExportChoices(QObject):
    """Holds a session's choices, and keeps those that say how to merge in its open store.

    `export` is what the page shows, and names no destination. `written_exports` and
    `written_reports` are what has been written so far, each with its destination.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.export = Export()
        self.overrides: tuple[Override, ...] = ()
        self.written_exports: list[Export] = []
        self.written_reports: list[Report] = []
        self.job_name = ""

        self._store: Store | None = None
        self._kept_in_store = KeptChoices()
        self._store_task: Task | None = None
        # The table of each source of the last result, to tell when one has been read again.
        self._tables_by_source: dict[str, object] = {}

        self._follow_result()
        self._follow_store()
        session.result_changed.connect(self._follow_result)
        session.store_changed.connect(self._follow_store)
        session.started_afresh.connect(self._forget_job)

    @staticmethod
    def of(session: Session) -> ExportChoices:
        """Return the session's choices, which are made when they are first asked for."""
        found = session.findChild(ExportChoices)
        return found if isinstance(found, ExportChoices) else ExportChoices(session)

    def change(self, **fields: Any) -> None:
        """Change some fields of the export. An open store keeps those that say how to merge."""
        before = KeptChoices.of(self.export)
        self.export = replace(self.export, **fields)
        after = KeptChoices.of(self.export)

        store = self._unlocked_store()
        if store and after != before:
            self._kept_in_store = after
            self._start_store_task(lambda _: after.save(store))
        self.changed.emit()

    def take_from_job(self, export: Export) -> None:
        """Show a job's export. Its own rules stay the job's, and are not kept in the store."""
        without_destination = replace(export, file="", database="", table="", replace=False)
        self.export = self._kept_in_store.applied_to(without_destination)
        self.changed.emit()

    def set_overrides(self, overrides: Sequence[Override]) -> None:
        """Replace the values that the user has typed over golden records."""
        from samewise.export.merging.overrides import save_overrides

        new_overrides = tuple(overrides)
        self.overrides = new_overrides
        store = self._unlocked_store()
        if store:
            self._start_store_task(lambda _: save_overrides(store, new_overrides))
        self.changed.emit()

    def remember_export(self, export: Export) -> None:
        """Note that an export was written. It replaces any earlier one to the same place."""
        place = _destination(export)
        others = [earlier for earlier in self.written_exports if _destination(earlier) != place]
        self.written_exports = [*others, export]

    def remember_report(self, report: Report) -> None:
        """Note that a report was written. It replaces any earlier one to the same file."""
        others = [earlier for earlier in self.written_reports if earlier.file != report.file]
        self.written_reports = [*others, report]

    def input_files(self) -> list[Path]:
        """Return the open files and the open store, which an export must not write over."""
        origins = [opened.origin for opened in self._session.inputs]
        files = [origin for origin in origins if isinstance(origin, Path)]
        if self._session.store is not None:
            files.append(self._session.store.path)
        return files

    def suggested_name(self, ending: str = "") -> str:
        """Return a file name without a suffix: the first source's, and then what the file holds."""
        matched = self._session.matched
        kind = self.export.kind
        names = [source.name for source in matched.records.sources] if matched else []
        if kind.screens:
            names = [name for name in names if name not in self.export.against_names]

        beginning = Path(names[0]).name if names else "contacts"
        return f"{beginning} {ending or _FILE_NAME_ENDINGS.get(kind, kind)}"

    def _forget_job(self) -> None:
        self.export = Export()
        self.overrides = ()
        self.written_exports = []
        self.written_reports = []
        self.job_name = ""
        self.changed.emit()

    def _follow_result(self) -> None:
        """Drop the overrides whose records can no longer be told for sure.

        An override in a source without IDs names a row number, which may mean another record once
        the file has been read again.
        """
        matched = self._session.matched
        sources = matched.records.sources if matched else ()
        stable_sources = set()
        for source in sources:
            if source.id_column or source.table is self._tables_by_source.get(source.name):
                stable_sources.add(source.name)
        self._tables_by_source = {source.name: source.table for source in sources}

        if self._store is None:
            self.overrides = tuple(
                override for override in self.overrides if override.source in stable_sources
            )

    def _follow_store(self) -> None:
        """Load the store's choices. Those made before there was a store go into it."""
        unsaved = _StoreChoices((), KeptChoices())
        if self._store is None:
            unsaved = _StoreChoices(self.overrides, KeptChoices.of(self.export))
        elif self._store is not self._session.store:
            # One store's rules must not pass to whatever is opened next.
            self.export = replace(self.export, keep=Export.keep, rules={}, line_up={})
            self.changed.emit()

        self._store = self._session.store
        self._kept_in_store = KeptChoices()
        self.overrides = ()
        store = self._unlocked_store()
        if store:
            work = partial(_load_choices, store, unsaved)
            self._start_store_task(work, partial(self._take_store_choices, store))

    def _take_store_choices(self, store: Store, choices: _StoreChoices) -> None:
        if store is not self._unlocked_store():
            return
        self.overrides = choices.overrides
        self._kept_in_store = choices.kept
        self.export = choices.kept.applied_to(self.export)
        self.changed.emit()

    def _unlocked_store(self) -> Store | None:
        store = self._session.store
        if store is None or store.locked:
            return None
        return store

    def _start_store_task(
        self, work: Callable[[Progress], Any], done: Callable[[Any], object] = lambda _: None
    ) -> None:
        """Use the store after the previous such task, so that changes keep their order."""
        tasks = self._session.tasks
        self._store_task = tasks.start(work, done, after=self._store_task, cancellable=False)


def _destination(export: Export) -> tuple[str, str, str]:
    return export.file, export.database, export.table


def _load_choices(store: Store, unsaved: _StoreChoices, _progress: Progress) -> _StoreChoices:
    """Return a store's choices, after giving it the unsaved ones where it has none of its own."""
    from samewise.export.merging.overrides import save_overrides, saved_overrides

    overrides = saved_overrides(store)
    if unsaved.overrides and not overrides:
        overrides = unsaved.overrides
        save_overrides(store, overrides)
    if KeptChoices.load(store) == KeptChoices():
        unsaved.kept.save(store)
    return _StoreChoices(overrides, KeptChoices.load(store))
