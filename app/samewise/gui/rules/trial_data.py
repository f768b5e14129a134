"""The records that edited settings are tried on: the open store's, or else the open files'."""

from __future__ import annotations

from collections.abc import Sequence
from threading import Lock

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.evaluate.trials import Trials
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.jobs.preparation import Preparation
from samewise.matching.prepared import Prepared
from samewise.matching.settings import Settings
from samewise.review.decisions import in_force
from samewise.review.text_search import TextSearch
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store


class TrialData:
    """The open records, with the work that is shared by all trials of settings on them.

    The methods that take a `Progress` can be slow, and are meant for a worker thread.
    """

    def __init__(
        self, preparation: Preparation, store: Store | None, snapshot: Snapshot | None
    ) -> None:
        self.preparation = preparation
        self.records = preparation.records
        self.country = preparation.country
        self.store = store
        self.snapshot = snapshot
        self.search = TextSearch(self.records)

        self._lock = Lock()
        self._trials: Trials | None = None
        # The state of the store whose review decisions the trials have.
        self._decisions_snapshot: Snapshot | None = None

    def trials(self, progress: Progress) -> Trials:
        """Return the object that tries settings on the records, with the store's decisions."""
        prepared = self.preparation.get(progress)
        with self._lock:
            if self._trials is None:
                self._trials = Trials(prepared)
            # This is read once, because the window's thread may replace it at any time.
            snapshot = self.snapshot
            if self.store and snapshot and snapshot is not self._decisions_snapshot:
                decisions = in_force(snapshot, self.store.decisions.all())
                self._trials = self._trials.with_decisions(decisions)
                self._decisions_snapshot = snapshot
            return self._trials

    def fitted(self, settings: Settings, progress: Progress) -> Settings:
        """Return the settings with whatever they need to learn from the records."""
        return self.trials(progress).fitted(settings, progress)

    def prepared_for(self, settings: Settings, progress: Progress) -> Prepared:
        """Return the standardised records, with any tags that the settings add."""
        return self.trials(progress).tagged_for(settings, progress=progress).prepared

    def records_for(self, settings: Settings | None) -> Records:
        """Return the records with any tags that the settings add, or as they are if those fail."""
        if not settings:
            return self.records
        try:
            return settings.tagging(self.records)
        except SamewiseError:
            return self.records

    def text_columns(self) -> dict[str, str]:
        """Return the name of each column of other text by its group. The first source's counts."""
        names: dict[str, str] = {}
        for source in self.records.sources:
            for tagged in source.tags:
                if tagged.tag is Tag.GENERIC_STRING:
                    names.setdefault(tagged.group, " ".join(tagged.column.split()))
        return names

    def internal_ids(self, rows: Sequence[int]) -> list[int]:
        """Return the store's internal IDs of these rows, or [] if they are not in a store."""
        if not self.snapshot:
            return []
        ids: list[int] = self.snapshot.internal_ids[list(rows)].tolist()
        return ids


def current_trial_data(session: Session, previous: TrialData | None) -> TrialData | None:
    """Return the trial data for the session's records, or None if no records are open.

    If the records have not changed, `previous` is brought up to date and returned.
    """
    if previous and previous.preparation is session.preparation:
        previous.snapshot = shown_snapshot(session)
        return previous
    if not session.preparation:
        return None
    return TrialData(session.preparation, session.store, shown_snapshot(session))
