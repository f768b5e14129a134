"""What the pages share: the inputs, the chosen settings, the result and the user's place in it.

Read its attributes freely, and change them only through its methods, which send the signals. It
belongs to the window's thread. The engine is imported on first use, so that the window appears
quickly.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from PySide6.QtCore import QObject, Signal

from samewise.core.progress import Progress
from samewise.gui.state.tasks import Latest, Tasks
from samewise.jobs.preparation import Preparation

if TYPE_CHECKING:
    from samewise.core.records import Records, Source
    from samewise.io.detect.tags import ColumnGuess
    from samewise.io.files import ReadOptions
    from samewise.library.targets import Target
    from samewise.matching.engine import Matched
    from samewise.matching.settings import Settings
    from samewise.standardise.lexicon import Lexicon
    from samewise.store.store import Store

MatchChoice: TypeAlias = "Target | str | Settings"
"""What to find by default, a kind of preset such as "Contact", or the user's own settings."""


@dataclass(frozen=True)
class DatabaseOrigin:
    """A database's table, or else a query. The URL holds no password: that is in the keyring."""

    url: str
    table: str | None = None
    query: str | None = None


@dataclass(frozen=True, eq=False)
class Input:
    """A tagged source, where it came from, how it was read, and the country that it suggests.

    `renamed` gives the origin's name for each column that is known here by an older one.
    `guesses` has the guess for each column whose tag the user has not changed or confirmed.
    """

    source: Source
    origin: Path | DatabaseOrigin
    options: ReadOptions | None = None
    guessed_country: str | None = None
    renamed: tuple[tuple[str, str], ...] = ()
    guesses: tuple[ColumnGuess, ...] = ()

    @property
    def is_unchecked(self) -> bool:
        """Whether every tag is still a guess that the user has neither changed nor confirmed."""
        return len(self.guesses) == self.source.table.num_columns


class Session(QObject):
    """The state of one window. Its one result is `matched`, from a run or from a store."""

    # The sources, their tags, the country or the lexicon changed, and with them `preparation`.
    inputs_changed = Signal()
    settings_changed = Signal()
    # `matched` was replaced.
    result_changed = Signal()
    stale_changed = Signal()
    store_changed = Signal()
    # `selected_cluster` or `selected_rows` changed.
    selection_changed = Signal()
    page_requested = Signal(str)
    open_requested = Signal(object)
    close_requested = Signal()
    # The user has closed the job, so no choice that was made for it applies to the next.
    started_afresh = Signal()
    # This carries a list of inputs that were read while a store was open.
    offered_to_store = Signal(object)
    announced = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks = Tasks(self)
        self.inputs: tuple[Input, ...] = ()
        """While a store is open these have no rows. They say where its records came from."""
        self.chosen_country: str | None = None
        self.choice: MatchChoice | None = None
        """The user's choice, or None for whatever the records seem to list."""
        self.preparation: Preparation | None = None
        """This standardises the store's records, or else the inputs, if there are either."""
        self.matched: Matched | None = None
        self.stale = False
        """Whether the inputs or the settings have changed since `matched` was found."""
        self.store: Store | None = None
        self.selected_cluster: int | None = None
        self.selected_rows: tuple[int, ...] = ()
        """Rows of `matched.records`: the members that the user picked, or the pair under review."""
        self._lexicon: Lexicon | None = None
        self._run = Latest(self.tasks)
        self._inputs_revision = 0
        self._likeliest_target: Target | None = None
        self._likeliest_revision = 0
        # This is what `_run_key` returned when `matched` was found.
        self._matched_run_key: object = None

    @property
    def records(self) -> Records | None:
        """The store's records, or else those of the inputs, if there are either."""
        return self.preparation.records if self.preparation else None

    @property
    def shows_store(self) -> bool:
        """Whether a store is open and unlocked, so that `matched` holds its records."""
        return self.store is not None and self.matched is not None

    @property
    def country(self) -> str:
        """The country of the records that state none."""
        from samewise.jobs.steps import first_country
        from samewise.matching.settings import Settings

        if self.store and self.matched:
            return self.matched.context.country
        own_settings = self.choice if isinstance(self.choice, Settings) else None
        largest_first = sorted(self.inputs, key=lambda read: len(read.source), reverse=True)
        guesses = [read.guessed_country for read in largest_first]
        return first_country(self.chosen_country, own_settings, guesses)

    @property
    def lexicon(self) -> Lexicon:
        """The nicknames and placeholders with which the inputs are standardised."""
        from samewise.standardise.lexicon import Lexicon

        return self._lexicon or Lexicon()

    @property
    def likeliest_target(self) -> Target | None:
        """What the records seem to list, or None if their tags are not enough for anything."""
        from samewise.jobs.targets import likeliest_target

        records = self.records
        if records is None:
            return None
        # The answer can take a look at the values, so it is kept until the inputs change.
        if self._likeliest_revision != self._inputs_revision:
            self._likeliest_target = likeliest_target(records)
            self._likeliest_revision = self._inputs_revision
        return self._likeliest_target

    @property
    def effective_choice(self) -> MatchChoice | None:
        """The user's choice, or else what the records seem to list, if the tags allow any."""
        return self.choice or self.likeliest_target

    @property
    def is_running(self) -> bool:
        """Whether duplicates are being found. To follow this, connect to `tasks.changed`."""
        return self._run.running

    def settings(self) -> Settings | None:
        """Return the settings that `run` would use. The first call for a preset reads its files."""
        choice = self.effective_choice
        if choice is None:
            return None
        return _settings_for(choice, self.country)

    def set_inputs(self, inputs: Sequence[Input]) -> None:
        """Replace the inputs. Sources of one name are told apart by a number."""
        from samewise.jobs.steps import named_apart

        sources = named_apart(read.source for read in inputs).sources
        if self.store:
            sources = tuple(map(_without_rows, sources))
        self.inputs = tuple(
            replace(read, source=source) for read, source in zip(inputs, sources, strict=True)
        )
        self._prepare_again()

    def set_country(self, code: str | None) -> None:
        """Choose the country, or with None leave it to be guessed."""
        self.chosen_country = code
        if self.preparation and self.preparation.country != self.country:
            self._prepare_again()

    def set_lexicon(self, lexicon: Lexicon) -> None:
        """Standardise the inputs with these nicknames and placeholders."""
        if lexicon != self.lexicon:
            self._lexicon = lexicon
            self._prepare_again()

    def choose(self, choice: MatchChoice | None) -> None:
        """Choose what to find. The user's own settings may bring their country with them."""
        self.choice = choice
        self.set_country(self.chosen_country)
        self.settings_changed.emit()
        self._check_stale()

    def run(self, then: Callable[[], object] | None = None) -> None:
        """Find the duplicates among the inputs, and call `then`. With a store open, do nothing."""
        preparation = self.preparation
        if preparation is None or self.store:
            return
        choice = self.effective_choice
        run_key = self._run_key()
        unchecked = [opened for opened in self.inputs if opened.is_unchecked]

        def work(progress: Progress) -> Matched:
            from samewise.jobs.model import Job
            from samewise.jobs.notices import TagsGuessed
            from samewise.jobs.runner import FrontEnd, Given, Runner

            settings = None if choice is None else _settings_for(choice, preparation.country)
            guessed = tuple(TagsGuessed(read.source.name, read.guesses) for read in unchecked)
            given = Given(settings=settings, preparation=preparation, guessed=guessed)
            # The Data page has shown the user any rows that could not be read.
            job = Job(skip_rejected=True)
            return Runner(job, given=given, front_end=FrontEnd(progress)).run().matched

        def done(matched: Matched) -> None:
            self.select(None)
            self._replace_result(matched, run_key)
            if then:
                then()

        self._run.start(work, done, title="Finding duplicates")

    def set_guesses(self, checked: Input, guesses: tuple[ColumnGuess, ...]) -> None:
        """Keep only these of an input's guesses. Its tags stay, so no signal is sent."""
        changed = replace(checked, guesses=guesses)
        self.inputs = tuple(changed if opened is checked else opened for opened in self.inputs)

    def set_matched(self, matched: Matched | None, *, fresh: bool = False) -> None:
        """Replace the result, as after a decision. A stale one stays so, unless this is `fresh`."""
        self._run.cancel()
        if matched is None:
            self.select(None)
        elif self.matched is None or matched.records is not self.matched.records:
            # The cluster's ID still holds, but the numbers of its rows may not.
            self.select(self.selected_cluster)

        if self.stale and not fresh:
            self._replace_result(matched, self._matched_run_key)
        else:
            self._replace_result(matched, self._run_key())

    def set_store(self, store: Store | None, matched: Matched | None = None) -> None:
        """Set the store and its records. `StoreLink` calls this, also on locking and unlocking."""
        self.store = store
        if matched:
            if self.matched is None or len(self.matched.records) != len(matched.records):
                self.select(None)
            self.matched = matched
            self.set_inputs(() if self.stale else self.inputs)
        self.store_changed.emit()
        if matched:
            self.result_changed.emit()

    def clear(self) -> None:
        """Forget every record: the inputs, what was prepared from them and the result."""
        self.chosen_country = None
        self.set_matched(None)
        self.set_inputs(())
        self.choose(None)

    def select(self, cluster: int | None, rows: Sequence[int] = ()) -> None:
        """Select the cluster with this ID, and some rows."""
        if cluster == self.selected_cluster and tuple(rows) == self.selected_rows:
            return
        self.selected_cluster = cluster
        self.selected_rows = tuple(rows)
        self.selection_changed.emit()

    def show_page(self, name: str) -> None:
        """Ask the window to turn to a page."""
        self.page_requested.emit(name)

    def show_cluster(self, cluster: int, rows: Sequence[int] = ()) -> None:
        """Select a cluster, and turn to the Clusters page."""
        self.select(cluster, rows)
        self.show_page("clusters")

    def open_paths(self, paths: Sequence[Path]) -> None:
        """Open files as if they had been dropped on the window."""
        self.open_requested.emit(list(paths))

    def offer_to_store(self, inputs: Sequence[Input]) -> None:
        """Have the window ask what to do with inputs that were read while a store was open."""
        self.offered_to_store.emit(list(inputs))

    def close_store(self) -> None:
        """Ask the window to close the store, which leaves the session empty."""
        self.close_requested.emit()

    def start_afresh(self) -> None:
        """Close the store or the inputs, forget the choices for them, and turn to the Data page."""
        self.close_store()
        self.started_afresh.emit()
        self.show_page("data")

    def announce(self, text: str) -> None:
        """Say in the status bar, for a few seconds, what was done."""
        self.announced.emit(text)

    def _prepare_again(self) -> None:
        from samewise.core.records import Records

        self._run.cancel()
        self._inputs_revision += 1
        self.preparation = None
        if self.inputs:
            records = Records(tuple(read.source for read in self.inputs))
            self.preparation = Preparation(records, self.country, self.lexicon)
        self._prepare_store()
        self.inputs_changed.emit()
        self._check_stale()

    def _prepare_store(self) -> None:
        """If a store is shown, make the preparation and the inputs' tags follow its records."""
        if not (self.store and self.matched):
            return
        records = self.matched.records
        context = self.matched.context
        earlier = self.preparation
        if earlier is None or earlier.records is not records or earlier.context is not context:
            self.preparation = Preparation(records, context.country, context.lexicon, context)
        self.inputs = tuple(_tagged_as_stored(read, records) for read in self.inputs)

    def _run_key(self) -> object:
        """Return a value that changes whenever a run would give another result."""
        return self._inputs_revision, self.effective_choice

    def _replace_result(self, matched: Matched | None, run_key: object) -> None:
        self.matched = matched
        self._matched_run_key = run_key
        self._prepare_store()
        self._check_stale()
        self.result_changed.emit()

    def _check_stale(self) -> None:
        is_from_run = bool(self.matched and self.inputs and not self.store)
        stale = is_from_run and self._matched_run_key != self._run_key()
        if stale != self.stale:
            self.stale = stale
            self.stale_changed.emit()


def _without_rows(source: Source) -> Source:
    return replace(source, table=source.table.schema.empty_table())


def _tagged_as_stored(read: Input, stored: Records) -> Input:
    """Return the input with the store's tags, so that a job which is saved from it has those."""
    source = read.source
    stored_tags = {stored_source.name: stored_source.tags for stored_source in stored.sources}
    tags = stored_tags.get(source.name, source.tags)
    present_tags = [tagged for tagged in tags if tagged.column in source.table.column_names]
    return replace(read, source=source.tagged(present_tags))


def _settings_for(choice: MatchChoice, country: str) -> Settings:
    from samewise.matching.settings import Settings

    if isinstance(choice, Settings):
        return choice
    return _built_in_settings(choice, country)


@cache
def _built_in_settings(choice: Target | str, country: str) -> Settings:
    from samewise.library.presets import load_preset, preset_name

    if isinstance(choice, str):
        return load_preset(preset_name(country, choice))
    return choice.settings(country)
