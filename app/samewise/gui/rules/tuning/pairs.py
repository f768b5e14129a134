"""The dialog that steps through some pairs, and lets the user mark each with one key."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QWidget

from samewise.core.errors import SamewiseError
from samewise.evaluate.errors.pairs import RowPairs
from samewise.evaluate.labels import Labels
from samewise.evaluate.trials import Trial
from samewise.explain.wording import record_label
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.state.labels import LabelSource
from samewise.gui.widgets.basic import Label, button, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.side_by_side import LEGEND, SideBySide
from samewise.rules.language.syntax import Address

_MOST_LINKS_SHOWN = 3


@dataclass(frozen=True, eq=False)
class PairList:
    """Some pairs to step through, with what they have in common."""

    title: str
    pairs: RowPairs
    # How many pairs there are in all, if `pairs` is a sample.
    total: int = 0
    labels: Labels | None = None
    # The part of the rules that is to blame, and the name of its rule.
    address: Address | None = None
    rule: str = ""
    # If the pairs are joined by chains, the trial that has the links.
    chained_in: Trial | None = None


class PairsDialog(Dialog):
    """Shows one pair at a time. The figures take the marks in when the dialog closes."""

    def __init__(self, parent: QWidget, model: RulesEditorModel, listed: PairList) -> None:
        assert model.trial_data
        self._model = model
        self._listed = listed
        self._records = model.trial_data.records
        self._source = LabelSource.of(model.session)
        self._has_marked = False
        # Neighbours in the list often share a record, so a fixed shuffle shows more variety.
        self._order = np.random.default_rng(0).permutation(listed.pairs.size)
        self._position = 0

        self._status = Label(wrap=True)
        self.view = SideBySide()
        title = Label(listed.title, "heading", wrap=True)
        legend = Label(LEGEND, "muted")
        super().__init__(parent, "Pairs", title, self._status, self.view, legend)
        self.body.setStretchFactor(self.view, 1)
        self._add_buttons()
        self.resize(860, 520)

        model.trial_data_changed.connect(self.reject)
        self.finished.connect(self._announce_marks)
        self._show_pair()

    def _add_buttons(self) -> None:
        self._previous = self._keyed_button("Previous", "Left", partial(self._move, -1))
        self._next = self._keyed_button("Next", "Right", partial(self._move, 1))
        same = self._keyed_button("Same (S)", "S", partial(self._mark, True))
        different = self._keyed_button("Different (D)", "D", partial(self._mark, False))
        self._unmark = self._keyed_button("Unmark (U)", "U", partial(self._mark, None))
        self.body.addLayout(
            row(self._previous, self._next, None, same, different, self._unmark, gap=8)
        )

        self.buttons.insertWidget(0, button("Try this pair", self._try_pair, "link"))
        if self._listed.address:
            show_rule = button(f"Show the rule {self._listed.rule}", self._show_rule, "link")
            self.buttons.insertWidget(0, show_rule)

    def _keyed_button(self, caption: str, key: str, action: Callable[[], None]) -> QPushButton:
        widget = button(caption, action)
        widget.setAutoDefault(False)
        QShortcut(QKeySequence(key), self, widget.click)
        return widget

    @property
    def pair(self) -> tuple[int, int]:
        """The rows of the pair that is shown."""
        index = self._order[self._position]
        return int(self._listed.pairs.left[index]), int(self._listed.pairs.right[index])

    def _move(self, step: int) -> None:
        self._position = min(max(self._position + step, 0), len(self._order) - 1)
        self._show_pair()

    def _mark(self, same: bool | None) -> None:
        try:
            self._source.mark(self._records, *self.pair, same)
        except SamewiseError as error:
            self.show_failure(error)
            return
        self._has_marked = True
        self._move(0 if same is None else 1)

    def _show_pair(self) -> None:
        left, right = self.pair
        rows = [left, *self._rows_between(left, right), right]

        def heading(index: int) -> str:
            noun = "Record" if rows[index] in (left, right) else "Through"
            return f"{noun} {record_label(self._records, rows[index])}"

        self.view.show_records(self._records, rows, heading)
        mark = self._source.mark_of(self._records, left, right)
        self._status.setText(f"{self._place_sentence()} {self._label_sentence(mark)}")
        self._previous.setEnabled(self._position > 0)
        self._next.setEnabled(self._position < len(self._order) - 1)
        self._unmark.setEnabled(mark is not None)
        self.notice.say("")

    def _rows_between(self, left: int, right: int) -> list[int]:
        trial = self._listed.chained_in
        return trial.chain_between(left, right)[:_MOST_LINKS_SHOWN] if trial else []

    def _place_sentence(self) -> str:
        sentence = f"Pair {self._position + 1:,} of {len(self._order):,}"
        if self._listed.total > len(self._order):
            sentence += f", a sample of {self._listed.total:,}"
        return sentence + "."

    def _label_sentence(self, mark: bool | None) -> str:
        if mark is not None:
            return f"You marked them as {'the same' if mark else 'different'}."
        labels = self._listed.labels
        if labels is None:
            return "Are they the same?"
        left, right = self.pair
        answers = labels.answers(np.array([left]), np.array([right]))
        if answers.same[0]:
            return "The labels say that they are the same."
        if answers.different[0]:
            return "The labels say that they are different."
        return "They have no label. Are they the same?"

    def _try_pair(self) -> None:
        self._model.pair_requested.emit(self.pair)
        self.accept()

    def _show_rule(self) -> None:
        self._model.rule_requested.emit(self._listed.address)
        self.accept()

    def _announce_marks(self) -> None:
        if self._has_marked:
            self._source.changed.emit()


def open_pairs(parent: QWidget, model: RulesEditorModel, listed: PairList) -> None:
    """Open the dialog, unless there are no pairs. A double click opens only one."""
    if listed.pairs.size and model.trial_data and not parent.findChildren(PairsDialog):
        PairsDialog(parent, model, listed).open()
