"""What the pages share: the inputs, the chosen settings, the result and the user's place in it.

Read its attributes freely, and change them only through its methods, which send the signals. It belongs to the
window's thread. The engine is imported on first use, so that the window appears quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, Signal

from samewise.gui.tasks import Latest, Tasks
from samewise.progress import Progress

if TYPE_CHECKING:
    from samewise.matching.engine import Matched
    from samewise.matching.prepared import Context, Prepared
    from samewise.matching.settings import Settings
    from samewise.sources.files import ReadOptions
    from samewise.sources.records import Records, Source
    from samewise.standardise.lexicon import Lexicon
    from samewise.store.snapshots import Snapshot
    from samewise.store.store import Store


@dataclass(frozen=True)
class DatabaseOrigin:
    """A table, or else a query. The URL holds no password: that is in the keyring."""

    url: str
    table: str | None = None
    query: str | None = None


@dataclass(frozen=True, eq=False)
class Input:
    """A tagged source, where it came from, how it was read, and the country that its values suggest.

    `renamed` gives the origin's name for each column that is known here by an older one.
    """

    source: Source
    origin: Path | DatabaseOrigin
    options: ReadOptions | None = None
    guessed_country: str | None = None
    renamed: tuple[tuple[str, str], ...] = ()


class Preparation:
    """Records that are standardised when some task first asks for them, and only once. Any thread may use it."""

    def __init__(self, records: Records, country: str, lexicon: Lexicon, context: Context | None = None) -> None:
        self.records, self.country, self.lexicon = records, country, lexicon
        self.context = context
        """A store's, whose learned tables are used rather than learned again."""
        self.ready: Prepared | None = None
        self._lock = Lock()

    def get(self, progress: Progress) -> Prepared:
        if self.ready is None:
            with progress.stage("Standardising"):
                while not self._lock.acquire(timeout=0.05):
                    progress.check()
            try:
                self.ready = self.ready or self._prepare(progress)
            finally:
                self._lock.release()
        return self.ready

    def _prepare(self, progress: Progress) -> Prepared:
        from samewise.jobs.steps import prepare
        from samewise.matching.prepared import Prepared

        if self.context:
            return Prepared.within(self.context, self.records, progress)
        return prepare(self.records, self.country, self.lexicon, progress)


class Session(QObject):
    # The sources, their tags, the country or the lexicon, and with them `preparation`.
    inputs_changed = Signal()
    settings_changed = Signal()
    # `matched` was replaced.
    result_changed = Signal()
    stale_changed = Signal()
    store_changed = Signal()
    # `selected_cluster` or `selected_rows`.
    selection_changed = Signal()
    page_requested = Signal(str)
    open_requested = Signal(object)
    close_requested = Signal()
    announced = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.inputs: tuple[Input, ...] = ()
        self.chosen_country: str | None = None
        self.choice: str | Settings | None = None
        """A kind of preset, the user's own settings, or None for the preset that suits the tags best."""
        self.preparation: Preparation | None = None
        """Of the store's records, or else of the inputs; None while there are neither."""
        self.matched: Matched | None = None
        self.stale = False
        """Whether the inputs or the settings have changed since `matched` was found."""
        self.store: Store | None = None
        """With one open, `matched` is its snapshot, and `inputs` have no rows: they say where those came from."""
        self.selected_cluster: int | None = None
        self.selected_rows: tuple[int, ...] = ()
        """Rows of `matched.records`: the members that the user has picked, or the pair under review."""
        self._lexicon: Lexicon | None = None
        self._run = Latest(self.tasks)
        self._revision = 0
        self._matched_from: object = None

    @property
    def records(self) -> Records | None:
        return self.preparation.records if self.preparation else None

    @property
    def snapshot(self) -> Snapshot | None:
        """`matched`, if a store is open and unlocked."""
        return cast("Snapshot | None", self.matched) if self.store else None

    @property
    def country(self) -> str:
        """The country of the records that state none."""
        from samewise.standardise.countries.registry import DEFAULT_COUNTRY

        if self.snapshot:
            return self.snapshot.context.country
        own = None if self.choice is None or isinstance(self.choice, str) else self.choice.default_country
        guessed = (one.guessed_country for one in sorted(self.inputs, key=lambda one: -len(one.source)))
        return next(filter(None, (self.chosen_country, own, *guessed)), DEFAULT_COUNTRY)

    @property
    def lexicon(self) -> Lexicon:
        from samewise.standardise.lexicon import Lexicon

        return self._lexicon or Lexicon()

    @property
    def suitable_kinds(self) -> list[str]:
        from samewise.workspace.presets import suitable_kinds

        sources = self.records.sources if self.records is not None else ()
        return suitable_kinds(tagged for source in sources for tagged in source.tags)

    @property
    def effective_choice(self) -> str | Settings | None:
        """`choice`, or else the likeliest kind of preset, if any suits the tags."""
        return self.choice or next(iter(self.suitable_kinds), None)

    def settings(self) -> Settings | None:
        """What `run` would use. The first call for a preset reads its files."""
        choice = self.effective_choice
        return None if choice is None else _settings_for(choice, self.country)

    def set_inputs(self, inputs: Sequence[Input]) -> None:
        """Sources of one name are told apart by a number."""
        from samewise.jobs.steps import named_apart

        sources = named_apart(one.source for one in inputs).sources
        if self.store:
            sources = tuple(replace(one, table=one.table.schema.empty_table()) for one in sources)
        self.inputs = tuple(replace(one, source=source) for one, source in zip(inputs, sources, strict=True))
        self._prepare_again()

    def set_country(self, code: str | None) -> None:
        self.chosen_country = code
        if self.preparation and self.preparation.country != self.country:
            self._prepare_again()

    def set_lexicon(self, lexicon: Lexicon) -> None:
        if lexicon != self.lexicon:
            self._lexicon = lexicon
            self._prepare_again()

    def choose(self, choice: str | Settings | None) -> None:
        self.choice = choice
        self.set_country(self.chosen_country)
        self.settings_changed.emit()
        self._check_stale()

    @property
    def is_running(self) -> bool:
        """To follow it, connect to `tasks.changed`."""
        return self._run.running

    def run(self, then: Callable[[], object] | None = None) -> None:
        """Find the duplicates among the inputs, replace `matched`, and call `then`. A store is never replaced."""
        if (preparation := self.preparation) is None or self.store:
            return
        choice, basis = self.effective_choice, self._basis()

        def work(progress: Progress) -> Matched:
            from samewise.jobs.steps import choose_preset
            from samewise.matching.engine import match

            records, country = preparation.records, preparation.country
            settings = choose_preset(records, country) if choice is None else _settings_for(choice, country)
            tagged = settings.tagging(records)
            own = preparation if tagged is records else Preparation(tagged, country, preparation.lexicon)
            return match(own.get(progress), settings, progress)

        def done(matched: Matched) -> None:
            self.select(None)
            self._replace_result(matched, basis)
            if then:
                then()

        self._run.start(work, done, title="Finding duplicates")

    def set_matched(self, matched: Matched | None, *, fresh: bool = False) -> None:
        """Replace the result, as after a decision or from a store. A stale one stays stale unless this is `fresh`."""
        self._run.cancel()
        if matched is None:
            self.select(None)
        elif self.matched is None or matched.records is not self.matched.records:
            self.select(self.selected_cluster)
        self._replace_result(matched, self._basis() if fresh or not self.stale else self._matched_from)

    def set_store(self, store: Store | None, snapshot: Snapshot | None = None) -> None:
        """For `StoreLink`, which also calls it when the store is locked or unlocked."""
        self.store = store
        if snapshot:
            if self.matched is None or len(self.matched.records) != len(snapshot.records):
                self.select(None)
            self.matched = snapshot
            self.set_inputs(() if self.stale else self.inputs)
        self.store_changed.emit()
        if snapshot:
            self.result_changed.emit()

    def clear(self) -> None:
        """Forget every record: the inputs, what was prepared from them and the result."""
        self.chosen_country = None
        self.set_matched(None)
        self.set_inputs(())
        self.choose(None)

    def select(self, cluster: int | None, rows: Sequence[int] = ()) -> None:
        """`cluster` is a cluster ID."""
        if (cluster, tuple(rows)) != (self.selected_cluster, self.selected_rows):
            self.selected_cluster, self.selected_rows = cluster, tuple(rows)
            self.selection_changed.emit()

    def show_page(self, name: str) -> None:
        self.page_requested.emit(name)

    def show_cluster(self, cluster: int, rows: Sequence[int] = ()) -> None:
        self.select(cluster, rows)
        self.show_page("clusters")

    def open_paths(self, paths: Sequence[Path]) -> None:
        """As if they had been dropped on the window."""
        self.open_requested.emit(list(paths))

    def close_store(self) -> None:
        """This leaves the session empty."""
        self.close_requested.emit()

    def announce(self, text: str) -> None:
        """Say in the status bar, for a few seconds, what was done."""
        self.announced.emit(text)

    def _prepare_again(self) -> None:
        from samewise.sources.records import Records

        self._run.cancel()
        self._revision += 1
        records = Records(tuple(one.source for one in self.inputs))
        self.preparation = Preparation(records, self.country, self.lexicon) if self.inputs else None
        self._prepare_store()
        self.inputs_changed.emit()
        self._check_stale()

    def _prepare_store(self) -> None:
        if snapshot := self.snapshot:
            context, earlier = snapshot.context, self.preparation
            if not (earlier and earlier.records is snapshot.records and earlier.context is context):
                self.preparation = Preparation(snapshot.records, context.country, context.lexicon, context)
            self.inputs = tuple(_tagged_as_stored(one, snapshot.records) for one in self.inputs)

    def _basis(self) -> object:
        return self._revision, self.effective_choice

    def _replace_result(self, matched: Matched | None, basis: object) -> None:
        self.matched, self._matched_from = matched, basis
        self._prepare_store()
        self._check_stale()
        self.result_changed.emit()

    def _check_stale(self) -> None:
        stale = bool(self.matched and self.inputs and not self.store) and self._matched_from != self._basis()
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit()


def _tagged_as_stored(read: Input, stored: Records) -> Input:
    """A job that is saved from the inputs must follow changes to the store's tags."""
    source = read.source
    tags = next((one.tags for one in stored.sources if one.name == source.name), source.tags)
    return replace(read, source=source.tagged(one for one in tags if one.column in source.table.column_names))


def _settings_for(choice: str | Settings, country: str) -> Settings:
    return _preset(choice, country) if isinstance(choice, str) else choice


@cache
def _preset(kind: str, country: str) -> Settings:
    from samewise.workspace.presets import load_preset, preset_name

    return load_preset(preset_name(country, kind))
