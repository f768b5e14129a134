"""The automated approach: whom to match, what was learned, and learning again."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QStackedWidget

from samewise.errors import SamewiseError
from samewise.gui.automated_wording import FIELD_HEADINGS, field_rows, summary
from samewise.gui.messages import report_in
from samewise.gui.page import Panel
from samewise.gui.session import Session
from samewise.gui.tables import LazyModel, TableView
from samewise.gui.tasks import Latest
from samewise.gui.threshold_basis import learning_basis
from samewise.gui.threshold_dialog import ThresholdButton
from samewise.gui.widgets import Card, ElidedLabel, EmptyState, Label, Notice, button, column, plain_tip, row
from samewise.matching.automated import Automated
from samewise.matching.automated_ladders import Entity
from samewise.matching.automated_model import Model
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.tags import NAME_TAGS, Tag
from samewise.wording import counted

_ENTITIES: dict[Entity, str] = {"person": "People", "business": "Businesses"}
_NARROWEST_COLUMN = 60
_NOT_YET = (
    "Samewise learns from your records how much each field says, how many duplicates there are, "
    "and where to draw the line. It does so when you find duplicates, and needs no set-up."
)


class AutomatedPanel(Panel):
    edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen: Automated | None = None
        self._learning = Latest(session.tasks)
        self._radios = {entity: QRadioButton(text) for entity, text in _ENTITIES.items()}
        for entity, radio in self._radios.items():
            radio.clicked.connect(partial(self._choose, entity))
        self._learn_now = button("Learn now", self._learn)
        self._learn_again = button("Learn again", self._learn, icon_name="refresh")
        self._from_decisions = button("Learn from my decisions", partial(self._learn, True), icon_name="review")
        self._own_threshold = button("Use the learned threshold", partial(self._set_threshold, None), "link")
        self.notice, self._summary, self._threshold = Notice(), Label(wrap=True), Label()
        self._keys, self._fields = ElidedLabel(role="muted"), LazyModel()
        self.table = TableView("What each field says", self._fields)
        self._empty = EmptyState("chart", "Nothing is learned yet", _NOT_YET, self._learn_now)
        heading = row(Label("What was learned", "heading"), None, self._learn_again, self._from_decisions, gap=8)
        self._learned = Card("", heading, self._summary, self.table, self._keys)
        self._body = QStackedWidget()
        self._body.addWidget(self._empty)
        self._body.addWidget(self._learned)
        tune = ThresholdButton(session, "Tune…", Automated)
        tune.applied.connect(self._set_threshold)
        top = row(Label("The records are"), *self._radios.values(), None, self._threshold, self._own_threshold, tune)
        self.setLayout(column(top, self.notice, self._body))
        self.follow(session.result_changed, session.inputs_changed, session.store_changed)
        session.inputs_changed.connect(self._learning.cancel)
        self.destroyed.connect(self._learning.cancel)
        session.tasks.changed.connect(self._enable)

    def set_settings(self, settings: Settings) -> None:
        assert isinstance(settings, Automated)
        self._learning.cancel()
        self._chosen = settings
        self.refresh()

    def settings(self) -> Automated:
        """Until the user chooses, businesses if the records name companies and no people."""
        if self._chosen:
            return self._chosen
        tags = {tagged.tag for one in self.session.inputs for tagged in one.source.tags}
        return Automated("business" if Tag.COMPANY in tags and tags.isdisjoint(NAME_TAGS) else "person")

    def _model(self) -> Model | None:
        """The settings' own, or else the one that the last run learned for them."""
        settings, matched = self.settings(), self.session.matched
        ran = matched.settings if matched and not self.session.stale else None
        return settings.model or (ran.model if isinstance(ran, Automated) and ran.entity == settings.entity else None)

    def refresh(self) -> None:
        settings, model = self.settings(), self._model()
        self._radios[settings.entity].setChecked(True)
        self._body.setCurrentWidget(self._learned if model else self._empty)
        threshold = model.threshold if model and settings.threshold is None else settings.threshold
        self._threshold.setText("" if threshold is None else f"Master threshold: {threshold:g}")
        self._own_threshold.setVisible(settings.threshold is not None)
        self.notice.say("\n".join(model.warnings) if model else "", "warning")
        self._enable()
        if model:
            self._summary.setText(" ".join(summary(model)))
            keys = [key.description for key in model.keys]
            self._keys.setText(f"It compares records that share any of {counted(len(keys), 'key')}: {'; '.join(keys)}")
            self._keys.setToolTip(plain_tip("\n".join(keys)))
            self._fields.set_rows(FIELD_HEADINGS, field_rows(model))
            self.table.fit_columns()
            self.table.setColumnWidth(len(FIELD_HEADINGS) - 1, _NARROWEST_COLUMN)

    def _enable(self) -> None:
        able = learning_basis(self.session) is not None and not self._learning.running
        for learn in (self._learn_now, self._learn_again, self._from_decisions):
            learn.setEnabled(able)

    def _change(self, settings: Automated) -> None:
        self.set_settings(settings)
        self.edited.emit()

    def _choose(self, entity: Entity) -> None:
        if entity != self.settings().entity:
            self._change(Automated(entity))

    def _set_threshold(self, threshold: float | None) -> None:
        self._change(replace(self.settings(), threshold=threshold))

    def _learn(self, from_decisions: bool = False) -> None:
        settings, basis = replace(self.settings(), model=None), learning_basis(self.session)
        assert basis

        def work(progress: Progress) -> Automated:
            prepared, decisions = basis(progress)
            if not from_decisions:
                return settings.fitted(prepared, progress)
            if not len(decisions.same) and not len(decisions.different):
                raise SamewiseError("There are no decisions yet. Review some pairs as the same or different first.")
            return settings.retrained(prepared, decisions, progress)

        self._learning.start(work, self._change, title="Learning", failed=partial(report_in, self.notice))
