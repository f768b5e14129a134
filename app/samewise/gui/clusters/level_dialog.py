"""Making rules stricter or looser by level, with the pairs that this gains or loses."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QHeaderView, QWidget

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.explain.wording import record_texts
from samewise.gui.state.basis import result_basis
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Choice, Label, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.engine import Matched, match
from samewise.matching.thresholds import PairChanges
from samewise.rules.language.plan import LEVEL_NAMES

_CAPTIONS = (
    "Exact matches only (strictest)",
    "Close or better",
    "Probable or better",
    "All, even Possible (loosest)",
)
_HEADERS = ("Change", "Level", "Record A", "Record B")
_ADVICE = "Choose another level to see the pairs that it gains or loses."


class LevelDialog(Dialog):
    """This dialog previews another loosest level. Nothing changes until the user clicks Apply."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Stricter or looser", action="Apply")
        assert session.matched
        self._session = session
        self._matched = session.matched
        self._basis = result_basis(session)
        self._work = Latest(session.tasks)
        self._previewed = self._matched

        self._level = Choice("What matches", enumerate(_CAPTIONS))
        self._level.set_value(self._matched.settings.loosest_level)
        self._level.activated.connect(self._preview)
        self._summary = Label(_ADVICE, wrap=True)
        self._model = LazyModel.of_rows(_HEADERS, [])
        self.pairs = TableView("Pairs gained or lost", self._model)
        self._lay_out()

        self.main_button.setEnabled(False)
        self.finished.connect(self._work.cancel)
        session.result_changed.connect(self.reject)

    def _lay_out(self) -> None:
        self.pairs.setWordWrap(True)
        self.pairs.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 10)
        header = self.pairs.horizontalHeader()
        for heading in ("Record A", "Record B"):
            header.setSectionResizeMode(_HEADERS.index(heading), QHeaderView.ResizeMode.Stretch)

        controls = row(Label("What matches"), self._level, self._summary)
        controls.setStretchFactor(self._summary, 1)
        self.body.addLayout(controls)
        self.body.addWidget(self.pairs, 1)
        self.resize(1000, 560)

    def _preview(self, level: int) -> None:
        current = self._matched
        self.main_button.setEnabled(False)
        self._summary.setText("Matching…")

        def match_again(progress: Progress) -> tuple[Matched, PairChanges]:
            result = current
            if level != current.settings.loosest_level:
                prepared, decisions = self._basis(progress)
                result = match(prepared, current.settings.up_to_level(level), progress, decisions)
            return result, PairChanges.between(current, result)

        self._work.start(match_again, self._show_changes, failed=self.show_failure)

    def _show_changes(self, outcome: tuple[Matched, PairChanges]) -> None:
        self._previewed, changes = outcome
        is_current = self._previewed is self._matched
        summary = f"This gains {counted(changes.gained, 'pair')} and loses {changes.lost:,}."
        self._summary.setText(_ADVICE if is_current else summary)
        self._model.set_source(_HEADERS, len(changes.links), partial(self._fetch_rows, changes))
        self.main_button.setEnabled(not is_current)

    def _fetch_rows(self, changes: PairChanges, start: int, stop: int) -> list[Row]:
        links = changes.links
        left_texts = record_texts(self._matched.records, links.left[start:stop])
        right_texts = record_texts(self._matched.records, links.right[start:stop])
        rows: list[Row] = []
        for index, left, right in zip(range(start, stop), left_texts, right_texts, strict=True):
            change = "Gained" if index < changes.gained else "Lost"
            rows.append((change, LEVEL_NAMES[links.level[index]], left, right))
        return rows

    def submit(self) -> None:
        """Apply the level to the open store, or else to the session's result."""
        session = self._session
        store = session.store
        result = self._previewed
        was_fresh = not session.stale
        self.accept()

        if store:
            session.tasks.start(
                lambda progress: store.rulesets.put(result.settings, progress=progress),
                lambda _change: session.announce(f"The store matches by {result.settings.name}."),
                title="Applying the level",
            )
            return
        # If the result is out of date, the user may have chosen other settings since.
        if was_fresh:
            session.choose(result.settings)
        session.set_matched(result, fresh=was_fresh)
