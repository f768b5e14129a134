"""The dialog that lists the versions of the store's rulesets, and goes back to one."""

from __future__ import annotations

from PySide6.QtWidgets import QAbstractItemView, QWidget

from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.store.wording import describe_moves, local_time
from samewise.gui.widgets.basic import Label
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.store.results import Change, RulesetVersion

_HEADERS = "Version", "When", "Who", "Ruleset", "Used for", "In use"
_NOTE = (
    "Every ruleset that has been applied, the latest first. Restoring one matches the records "
    "again. Cluster IDs and decisions are kept, and this can be undone."
)


class VersionsDialog(WorkDialog):
    """This lists every ruleset that has been applied, and applies the selected one again."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        assert session.store
        self._rulesets = session.store.rulesets
        self._versions: list[RulesetVersion] = []
        self._model = LazyModel.of_rows(_HEADERS, [])
        self._table = TableView("Versions", self._model)
        self._table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self._table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        parts = Label(_NOTE, "muted", wrap=True), self._table
        super().__init__(parent, session, "Versions of the rules", *parts, action="Restore")
        self.resize(820, 420)

        self._table.selectionModel().selectionChanged.connect(self._enable_restore)
        self._enable_restore()
        self._read_task = Latest(session.tasks)
        self._read_task.start(lambda _: self._rulesets.versions(), self._show_versions)
        self.finished.connect(self._read_task.cancel)

    def _show_versions(self, versions: list[RulesetVersion]) -> None:
        self._versions = versions[::-1]
        self._model.set_rows(_HEADERS, [_version_row(version) for version in self._versions])
        self._table.fit_columns()

    def _selected(self) -> RulesetVersion | None:
        for index in self._table.selectionModel().selectedRows():
            return self._versions[index.row()]
        return None

    def _enable_restore(self) -> None:
        version = self._selected()
        self.main_button.setEnabled(version is not None and not version.in_use)

    def submit(self) -> None:
        """Apply the selected version in the background."""
        version = self._selected()
        if version:
            self.work(
                lambda progress: self._rulesets.restore(version.number, progress),
                self._restored,
                "Matching again",
            )

    def _restored(self, change: Change) -> None:
        self.accept()
        self.session.announce(f"The ruleset was restored. {describe_moves(change)}")


def _version_row(version: RulesetVersion) -> Row:
    ruleset = version.ruleset
    use = "Clusters and searches" if ruleset.clustering else "Searches only"
    in_use = "Yes" if version.in_use else ""
    name = f"{ruleset.name}, {version.remark}" if version.remark else ruleset.name
    return str(version.number), local_time(version.time), version.user, name, use, in_use
