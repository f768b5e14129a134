"""Settings in a store: applying them, taking that back, and each ruleset's purpose and keys."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QLayout, QListWidget, QListWidgetItem, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.impact import Impact
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.widgets.basic import Choice, Label, Notice, button, column, named, row
from samewise.gui.widgets.messages import Dialog
from samewise.matching.settings import Settings
from samewise.reports.summary import Summary
from samewise.rules.keys.model import Key
from samewise.store.results import Details, StoreRuleset
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

# The value of each option says whether the ruleset forms the clusters.
_PURPOSES = (
    (True, "Clustering: it forms the clusters, and serves searches"),
    (False, "Search only"),
)

# A function that changes a store, and returns the number of undo steps that would reverse it.
StoreChange = Callable[[Store, Progress], int]


class _ChangeResult(NamedTuple):
    """The state of a store after a change, and the number of undo steps that would reverse it."""

    undo_steps: int
    snapshot: Snapshot
    summary: Summary


class StoreNotice(Notice):
    """Changes the open store, reports the result, and offers to take the change back.

    The offer lasts until anything else changes the store.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        self._revision_after_change = -1
        self._undo_steps = 0
        take_back = button("Take back", self._take_back, icon_name="undo")
        super().__init__("", "success", take_back, button("OK", self.hide))
        session.result_changed.connect(self._hide_if_out_of_date)
        session.store_changed.connect(self._hide_if_out_of_date)

    def change_store(
        self, change: StoreChange, success_message: str, *, title: str = "Applying the settings"
    ) -> None:
        """Make the change on another thread, as a task with this title, and then report it."""
        session = self._session
        store = session.store
        previous_snapshot = shown_snapshot(session)
        if store is None:
            return

        def work(progress: Progress) -> _ChangeResult:
            undo_steps = change(store, progress)
            snapshot = store.snapshot(previous_snapshot)
            return _ChangeResult(undo_steps, snapshot, Summary.of(snapshot))

        def report(result: _ChangeResult) -> None:
            shown = shown_snapshot(session)
            if session.store is not store or not shown:
                return
            self._undo_steps = result.undo_steps
            self._revision_after_change = result.snapshot.revision
            if result.snapshot.revision > shown.revision:
                session.set_matched(result.snapshot)

            clusters = counted(result.summary.clusters, "cluster")
            message = f"{success_message} {store.name} now has {clusters}."
            self.say(message if self._undo_steps else "")
            session.announce(message)

        session.tasks.start(work, report, title=title)

    def _take_back(self) -> None:
        revision = self._revision_after_change
        undo_steps = self._undo_steps
        previous_snapshot = shown_snapshot(self._session)

        def undo(store: Store, progress: Progress) -> int:
            if store.snapshot(previous_snapshot).revision != revision:
                raise SamewiseError(
                    "The store has changed since then. Undo the later changes first."
                )
            for _ in range(undo_steps):
                store.history.undo(progress)
            return 0

        self.say("")
        self.change_store(undo, "The change was taken back.", title="Taking back")

    def _hide_if_out_of_date(self) -> None:
        snapshot = shown_snapshot(self._session)
        if not snapshot or snapshot.revision != self._revision_after_change:
            self.say("")


class ApplyDialog(Dialog):
    """Asks whether settings are for clustering or for searches, and applies them to the store."""

    def __init__(
        self,
        parent: QWidget,
        store_notice: StoreNotice,
        details: Details,
        settings: Settings,
        impact: Impact | None,
    ) -> None:
        self._store_notice = store_notice
        self._settings = settings
        self._replaced = _ruleset_named(details.rulesets, settings.name)

        self._purpose = Choice("Purpose", _PURPOSES)
        self._purpose.set_value(self._replaced is None or self._replaced.clustering)
        self._purpose.activated.connect(self._show_changes_if_clustering)
        has_clusters = any(ruleset.clustering for ruleset in details.rulesets)
        self._changes = Label(_describe_changes(impact) if impact and has_clusters else "")

        heading = Label(settings.name, "heading", wrap=True)
        promise = Label(
            "Cluster IDs and decisions are kept, and you can take this back.", "muted", wrap=True
        )
        parts = (heading, self._purpose, self._changes, promise)
        super().__init__(parent, "Apply to the store", *parts, action="Apply")
        self._show_changes_if_clustering()

    def _show_changes_if_clustering(self) -> None:
        self._changes.setVisible(bool(self._purpose.value()))

    def submit(self) -> None:
        """Apply the settings, unless search-only ones would replace the clustering ruleset."""
        settings = self._settings
        clustering = bool(self._purpose.value())
        if not clustering and self._replaced and self._replaced.clustering:
            self.notice.say(
                f"{settings.name} forms the store's clusters, and would be replaced. "
                "Make a copy under another name, and apply that for searches.",
                "error",
            )
            return

        def apply(store: Store, progress: Progress) -> int:
            store.rulesets.put(settings, clustering=clustering, progress=progress)
            return 1

        purpose = "" if clustering else " for searches"
        self._store_notice.change_store(apply, f"{settings.name} was applied{purpose}.")
        self.accept()


class RulesetsDialog(Dialog):
    """Lists a store's rulesets, to change the purpose and keys of each or to remove it.

    `open_in_editor` is called with the settings of the ruleset that the user wants to edit.
    """

    def __init__(
        self,
        parent: QWidget,
        store_notice: StoreNotice,
        details: Details,
        open_in_editor: Callable[[Settings], object],
    ) -> None:
        self._store_notice = store_notice
        self._details = details
        self._open_in_editor = open_in_editor
        self._rulesets = list(details.rulesets)
        self._all_keys = _distinct_keys(details.rulesets)

        self._ruleset_list = named(QListWidget(), "Rulesets")
        self._key_list = named(QListWidget(), "Associated keys")
        self._purpose = Choice("Purpose", _PURPOSES)
        self._remove_button = button("Remove", self._remove_selected, "danger")
        self._cluster_management = QCheckBox(
            "Cluster management: reviewers may merge, split and move records"
        )
        self._cluster_management.setChecked(details.cluster_management)
        advice = (
            "To add a ruleset, open it on the Rules page and apply it as search only. "
            "A key that none uses is dropped."
        )
        parts = (self._lay_out_lists(), self._cluster_management, Label(advice, "muted", wrap=True))
        super().__init__(parent, f"Rulesets of {details.name}", *parts, action="Apply")

        self._ruleset_list.currentRowChanged.connect(self._show_ruleset)
        self._purpose.activated.connect(self._change_purpose)
        self._key_list.itemChanged.connect(self._change_keys)
        self._list_rulesets(selected=0)
        self.resize(760, 480)

    def _lay_out_lists(self) -> QLayout:
        buttons = row(button("Edit", self._edit_selected), self._remove_button, None)
        left = column(Label("Rulesets", "muted"), self._ruleset_list, buttons, gap=6)
        right = column(
            Label("Purpose", "muted"),
            self._purpose,
            Label("Associated keys", "muted"),
            self._key_list,
            gap=6,
        )
        return row(left, right, gap=16)

    def submit(self) -> None:
        """Apply whatever has been changed, unless a ruleset is left with no key."""
        rulesets = tuple(self._rulesets)
        for ruleset in rulesets:
            if not ruleset.settings.derives_keys and not ruleset.settings.written_keys:
                problem = f"{ruleset.name} has no key, so it would find nothing."
                self.notice.say(f"{problem} Tick at least one.", "error")
                return

        rulesets_changed = rulesets != self._details.rulesets
        managed = self._cluster_management.isChecked()
        management_changed = (
            self._cluster_management.isEnabled() and managed != self._details.cluster_management
        )

        def apply(store: Store, progress: Progress) -> int:
            undo_steps = 0
            if rulesets_changed:
                store.rulesets.configure(rulesets, progress=progress)
                undo_steps += 1
            if management_changed:
                store.clusters.set_management(managed)
                undo_steps += 1
            return undo_steps

        self._store_notice.change_store(apply, "The rulesets were applied.")
        self.accept()

    def _list_rulesets(self, selected: int) -> None:
        with QSignalBlocker(self._ruleset_list):
            self._ruleset_list.clear()
            for ruleset in self._rulesets:
                suffix = "" if ruleset.clustering else " (search only)"
                self._ruleset_list.addItem(ruleset.name + suffix)
        self._ruleset_list.setCurrentRow(selected)
        self._remove_button.setEnabled(len(self._rulesets) > 1)

        has_clusters = any(ruleset.clustering for ruleset in self._rulesets)
        self._cluster_management.setEnabled(has_clusters)
        warning = "" if has_clusters else "With no clustering ruleset, every record stands alone."
        self.notice.say(warning, "warning")

    def _show_ruleset(self, index: int) -> None:
        ruleset = self._rulesets[index]
        settings = ruleset.settings
        self._purpose.set_value(ruleset.clustering)
        with QSignalBlocker(self._key_list):
            self._key_list.clear()
            if settings.derives_keys:
                self._key_list.setEnabled(False)
                self._key_list.addItem("These settings work out their own keys.")
                return
            self._key_list.setEnabled(True)
            for key in self._all_keys:
                item = QListWidgetItem(key.description, self._key_list)
                is_used = key in settings.written_keys
                item.setCheckState(Qt.CheckState.Checked if is_used else Qt.CheckState.Unchecked)

    def _change_purpose(self) -> None:
        index = self._ruleset_list.currentRow()
        clustering = bool(self._purpose.value())
        if clustering:
            # Only one ruleset can form the clusters.
            self._rulesets = [replace(ruleset, clustering=False) for ruleset in self._rulesets]
        self._rulesets[index] = replace(self._rulesets[index], clustering=clustering)
        self._list_rulesets(selected=index)

    def _change_keys(self) -> None:
        index = self._ruleset_list.currentRow()
        ruleset = self._rulesets[index]
        settings = ruleset.settings.with_keys(self._ticked_keys())
        self._rulesets[index] = replace(ruleset, settings=settings)

    def _ticked_keys(self) -> tuple[Key, ...]:
        ticked = []
        for index, key in enumerate(self._all_keys):
            if self._key_list.item(index).checkState() == Qt.CheckState.Checked:
                ticked.append(key)
        return tuple(ticked)

    def _remove_selected(self) -> None:
        del self._rulesets[self._ruleset_list.currentRow()]
        self._list_rulesets(selected=0)

    def _edit_selected(self) -> None:
        self._open_in_editor(self._rulesets[self._ruleset_list.currentRow()].settings)
        self.reject()


def _ruleset_named(rulesets: Sequence[StoreRuleset], name: str) -> StoreRuleset | None:
    for ruleset in rulesets:
        if ruleset.name.casefold() == name.casefold():
            return ruleset
    return None


def _distinct_keys(rulesets: Sequence[StoreRuleset]) -> list[Key]:
    keys: list[Key] = []
    for ruleset in rulesets:
        keys += ruleset.settings.written_keys
    return list(dict.fromkeys(keys))


def _describe_changes(impact: Impact) -> str:
    """Return a line for each kind of change that happens, with its count."""
    lines = [
        f"{change}: {effect.total:,}" for change, effect in impact.effects.items() if effect.total
    ]
    return "\n".join(lines) or "No pair or cluster changes."
