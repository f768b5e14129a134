"""Settings in a store: applying them, taking that back, and each ruleset's purpose and keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from samewise.errors import SamewiseError
from samewise.gui.messages import Dialog
from samewise.gui.session import Session
from samewise.gui.widgets import Choice, Label, Notice, button, column, named, row
from samewise.matching.settings import RuleSettings, Settings
from samewise.progress import Progress
from samewise.store.results import Details, StoreRuleset
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store
from samewise.wording import counted
from samewise.workspace.impact import Impact
from samewise.workspace.summary import Summary

_PURPOSES = ((True, "Clustering: it forms the clusters, and serves searches"), (False, "Search only"))
Alter = Callable[[Store, Progress], int]
"""Changes a store, and returns how many steps of its undo that took."""


class StoreNotice(Notice):
    """Changes the open store, says what came of it, and offers to take that back until anything else changes."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._revision, self._steps = -1, 0
        super().__init__("", "success", button("Take back", self._take_back, icon_name="undo"), button("OK", self.hide))
        session.result_changed.connect(self._withdraw_offer)
        session.store_changed.connect(self._withdraw_offer)

    def alter(self, alter: Alter, done: str, *, title: str = "Applying the settings") -> None:
        session, store, earlier = self._session, self._session.store, self._session.snapshot
        if store is None:
            return

        def work(progress: Progress) -> tuple[int, Snapshot, Summary]:
            steps = alter(store, progress)
            snapshot = store.snapshot(earlier)
            return steps, snapshot, Summary.of(snapshot)

        def finished(outcome: tuple[int, Snapshot, Summary]) -> None:
            if session.store is store and session.snapshot:
                self._steps, snapshot, summary = outcome
                self._revision = snapshot.revision
                if snapshot.revision > session.snapshot.revision:
                    session.set_matched(snapshot)
                words = f"{done} {store.name} now has {counted(summary.clusters, 'cluster')}."
                self.say(words if self._steps else "")
                session.announce(words)

        session.tasks.start(work, finished, title=title)

    def _take_back(self) -> None:
        revision, steps, earlier = self._revision, self._steps, self._session.snapshot

        def undo(store: Store, progress: Progress) -> int:
            if store.snapshot(earlier).revision != revision:
                raise SamewiseError("The store has changed since then. Undo the later changes first.")
            for _ in range(steps):
                store.undo(progress)
            return 0

        self.say("")
        self.alter(undo, "The change was taken back.", title="Taking back")

    def _withdraw_offer(self) -> None:
        if not self._session.snapshot or self._session.snapshot.revision != self._revision:
            self.say("")


class ApplyDialog(Dialog):
    def __init__(
        self, parent: QWidget, notice: StoreNotice, details: Details, settings: Settings, impact: Impact | None
    ) -> None:
        self._outcome, self._settings = notice, settings
        self._purpose = Choice("Purpose", _PURPOSES)
        self._namesake = next(
            (one for one in details.rulesets if one.name.casefold() == settings.name.casefold()), None
        )
        self._purpose.set_value(self._namesake is None or self._namesake.clustering)
        impact = impact if any(one.clustering for one in details.rulesets) else None
        effects = impact.effects.items() if impact else ()
        changes = "\n".join(f"{change}: {effect.total:,}" for change, effect in effects if effect.total)
        self._changes = Label(changes or ("No pair or cluster changes." if impact else ""))
        self._purpose.activated.connect(lambda: self._changes.setVisible(bool(self._purpose.value())))
        promise = Label("Cluster IDs and decisions are kept, and you can take this back.", "muted", wrap=True)
        parts = Label(settings.name, "heading", wrap=True), self._purpose, self._changes, promise
        super().__init__(parent, "Apply to the store", *parts, action="Apply")
        self._changes.setVisible(bool(self._purpose.value()))

    def submit(self) -> None:
        settings, clustering = self._settings, bool(self._purpose.value())
        if not clustering and self._namesake and self._namesake.clustering:
            cause = f"{settings.name} forms the store's clusters, and would be replaced."
            self.notice.say(f"{cause} Make a copy under another name, and apply that for searches.", "error")
            return

        def apply(store: Store, progress: Progress) -> int:
            store.set_ruleset(settings, clustering=clustering, progress=progress)
            return 1

        self._outcome.alter(apply, f"{settings.name} was applied{'' if clustering else ' for searches'}.")
        self.accept()


class RulesetsDialog(Dialog):
    def __init__(
        self, parent: QWidget, notice: StoreNotice, details: Details, edit: Callable[[Settings], object]
    ) -> None:
        self._outcome, self._details, self._edit = notice, details, edit
        self._rulesets = list(details.rulesets)
        of_rules = (one.settings for one in self._rulesets if isinstance(one.settings, RuleSettings))
        self._all_keys = list(dict.fromkeys(key for settings in of_rules for key in settings.keys))
        self._list, self._keys = named(QListWidget(), "Rulesets"), named(QListWidget(), "Associated keys")
        self._purpose = Choice("Purpose", _PURPOSES)
        self._management = QCheckBox("Cluster management: reviewers may merge, split and move records")
        self._management.setChecked(details.cluster_management)
        self._remove = button("Remove", self._remove_chosen, "danger")
        left = column(
            Label("Rulesets", "muted"), self._list, row(button("Edit", self._open), self._remove, None), gap=6
        )
        right = column(Label("Purpose", "muted"), self._purpose, Label("Associated keys", "muted"), self._keys, gap=6)
        advice = (
            "To add a ruleset, open it on the Rules page and apply it as search only. A key that none uses is dropped."
        )
        parts = row(left, right, gap=16), self._management, Label(advice, "muted", wrap=True)
        super().__init__(parent, f"Rulesets of {details.name}", *parts, action="Apply")
        self._list.currentRowChanged.connect(self._show_chosen)
        self._purpose.activated.connect(self._change_purpose)
        self._keys.itemChanged.connect(self._change_keys)
        self._list_rulesets(0)
        self.resize(760, 480)

    def submit(self) -> None:
        rulesets, details, managed = tuple(self._rulesets), self._details, self._management.isChecked()
        if bare := [one.name for one in rulesets if isinstance(one.settings, RuleSettings) and not one.settings.keys]:
            self.notice.say(f"{bare[0]} has no key, so it would find nothing. Tick at least one.", "error")
            return
        switches = self._management.isEnabled() and managed != details.cluster_management

        def apply(store: Store, progress: Progress) -> int:
            if rulesets != details.rulesets:
                store.configure(rulesets, progress=progress)
            if switches:
                store.set_cluster_management(managed)
            return (rulesets != details.rulesets) + switches

        self._outcome.alter(apply, "The rulesets were applied.")
        self.accept()

    def _list_rulesets(self, chosen: int) -> None:
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems([f"{one.name}{'' if one.clustering else ' (search only)'}" for one in self._rulesets])
        self._list.setCurrentRow(chosen)
        self._remove.setEnabled(len(self._rulesets) > 1)
        self._management.setEnabled(clusters := any(one.clustering for one in self._rulesets))
        self.notice.say("" if clusters else "With no clustering ruleset, every record stands alone.", "warning")

    def _show_chosen(self, place: int) -> None:
        ruleset = self._rulesets[place]
        self._purpose.set_value(ruleset.clustering)
        with QSignalBlocker(self._keys):
            self._keys.clear()
            self._keys.setEnabled(isinstance(settings := ruleset.settings, RuleSettings))
            if not isinstance(settings, RuleSettings):
                self._keys.addItem("These settings work out their own keys.")
                return
            for key in self._all_keys:
                item = QListWidgetItem(key.description, self._keys)
                item.setCheckState(Qt.CheckState.Checked if key in settings.keys else Qt.CheckState.Unchecked)

    def _change_purpose(self) -> None:
        chosen, clustering = self._list.currentRow(), bool(self._purpose.value())
        self._rulesets = _with_purpose(self._rulesets, chosen, clustering)
        self._list_rulesets(chosen)

    def _change_keys(self) -> None:
        ruleset = self._rulesets[chosen := self._list.currentRow()]
        assert isinstance(ruleset.settings, RuleSettings)
        ticked = (self._keys.item(at).checkState() == Qt.CheckState.Checked for at in range(len(self._all_keys)))
        keys = tuple(key for key, wanted in zip(self._all_keys, ticked, strict=True) if wanted)
        self._rulesets[chosen] = replace(ruleset, settings=replace(ruleset.settings, keys=keys))

    def _remove_chosen(self) -> None:
        del self._rulesets[self._list.currentRow()]
        self._list_rulesets(0)

    def _open(self) -> None:
        self._edit(self._rulesets[self._list.currentRow()].settings)
        self.reject()


def _with_purpose(rulesets: Sequence[StoreRuleset], chosen: int, clustering: bool) -> list[StoreRuleset]:
    """At most one clusters."""
    return [
        replace(one, clustering=clustering if place == chosen else one.clustering and not clustering)
        for place, one in enumerate(rulesets)
    ]
