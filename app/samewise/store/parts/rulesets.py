"""`store.rulesets`: the settings with which a store matches its records."""

from __future__ import annotations

from collections.abc import Sequence

from samewise.core.errors import NotFoundError
from samewise.core.progress import Progress
from samewise.matching.blocking.blocks import KeyStatistics
from samewise.matching.settings import Settings
from samewise.standardise.lexicon import Lexicon
from samewise.store import ruleset_versions
from samewise.store.maintenance import configuring
from samewise.store.maintenance.tallies import key_statistics
from samewise.store.results import Change, RulesetVersion, StoreRuleset
from samewise.store.shared_state import SharedState


class StoreRulesets:
    """The rulesets of a store. One at most forms the clusters, and the others serve for searches.

    Changing them matches the records again where that is needed. It keeps cluster IDs and
    decisions, and can be undone. `store.details().rulesets` lists them.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    @property
    def default_settings(self) -> Settings:
        """The settings of the clustering ruleset, or of the first ruleset if none clusters."""
        with self._shared.transaction() as (_, config):
            return config.rulesets[0].settings

    def blocking_statistics(self) -> tuple[KeyStatistics, ...]:
        """Return the statistics of each blocking key of all the rulesets.

        Their `matches_only_here` dates from when all the records were last matched at once.
        """
        with self._shared.transaction() as (transaction, config):
            return key_statistics(transaction, config.compiled)

    def put(
        self,
        settings: Settings,
        *,
        clustering: bool = True,
        tags: configuring.Tags | None = None,
        progress: Progress | None = None,
    ) -> Change:
        """Add a ruleset, replacing any that has its name, and return what changed.

        A `clustering` ruleset also replaces the one that formed the clusters. `tags` is as for
        `configure`.
        """
        with self._shared.transaction() as (_, config):
            name = settings.name.casefold()
            kept = [ruleset for ruleset in config.rulesets if ruleset.name.casefold() != name]
            if clustering:
                kept = [ruleset for ruleset in kept if not ruleset.clustering]
            added = StoreRuleset(settings, clustering)
            return self.configure([*kept, added], tags=tags, progress=progress)

    def remove(self, name: str, progress: Progress | None = None) -> Change:
        """Remove the ruleset that has this name, and return what changed."""
        with self._shared.transaction() as (_, config):
            kept = list(config.rulesets)
            del kept[config.compiled.index_of(name)]
            return self.configure(kept, progress=progress)

    def versions(self) -> list[RulesetVersion]:
        """Return every ruleset that has been applied, the oldest first."""
        with self._shared.transaction() as (transaction, _):
            return ruleset_versions.versions(transaction)

    def restore(self, number: int, progress: Progress | None = None) -> Change:
        """Apply the version that has this number again, as `put` does, and return what changed."""
        with self._shared.exclusively():
            versions = self.versions()
            if not 1 <= number <= len(versions):
                raise NotFoundError(
                    f"There is no version {number}. The versions are 1 to {len(versions)}."
                )
            ruleset = versions[number - 1].ruleset
            return self.put(ruleset.settings, clustering=ruleset.clustering, progress=progress)

    def configure(
        self,
        rulesets: Sequence[StoreRuleset] | None = None,
        lexicon: Lexicon | None = None,
        *,
        tags: configuring.Tags | None = None,
        learn: bool = False,
        progress: Progress | None = None,
    ) -> Change:
        """Replace all the rulesets, the lexicon or some tags in one step, and return what changed.

        `tags` gives new tags by the name of their source; the unique IDs stay in their column.
        With `learn`, or with new tags, the store learns again from the records that it holds.
        """
        progress = progress or Progress()
        with self._shared.transaction() as (transaction, config):
            if rulesets is None:
                rulesets = config.rulesets
            lexicon = lexicon or config.context.lexicon
            pending = configuring.configure(
                transaction, config, rulesets, lexicon, tags or {}, learn, progress
            )
            return self._shared.commit_undoably(pending, progress)
