"""The editor of the automated approach: what to match, what was learned, and learning again."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QStackedWidget

from samewise.approaches.automated.entities import Entity
from samewise.approaches.automated.file_model import FileModel
from samewise.approaches.automated.settings import Automated
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.gui.clusters.threshold_dialog import ThresholdButton
from samewise.gui.rules.approaches.automated_wording import (
    FIELD_HEADINGS,
    field_rows,
    key_descriptions,
    summary_sentences,
)
from samewise.gui.state.basis import learning_basis
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import (
    Card,
    ElidedLabel,
    EmptyState,
    Label,
    Notice,
    button,
    column,
    plain_tip,
    row,
)
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.page import Panel
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.library.targets import Target
from samewise.matching.settings import Settings

_ENTITY_CAPTIONS: dict[Entity, str] = {"person": "People", "business": "Organisations"}
_MIN_LAST_COLUMN_WIDTH = 60
_NOTHING_LEARNED_ADVICE = (
    "Samewise learns from your records how much each field says, how many duplicates there are, "
    "and where to draw the line. It does so when you find duplicates, and needs no set-up."
)


class AutomatedPanel(Panel):
    """Shows the model that was learned, and lets the user set the entity and the threshold."""

    edited = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chosen_settings: Automated | None = None
        self._tried_settings: Settings | None = None
        self._learning_task = Latest(session.tasks)

        self._entity_radios: dict[Entity, QRadioButton] = {}
        for entity, caption in _ENTITY_CAPTIONS.items():
            radio = QRadioButton(caption)
            radio.clicked.connect(partial(self._set_entity, entity))
            self._entity_radios[entity] = radio
        self._threshold = Label()
        self._reset_threshold_button = button(
            "Use the learned threshold", partial(self._set_threshold, None), "link"
        )
        tune = ThresholdButton(session, "Tune…", lambda settings: isinstance(settings, Automated))
        tune.applied.connect(self._set_threshold)
        toolbar = row(
            Label("The records are"),
            *self._entity_radios.values(),
            None,
            self._threshold,
            self._reset_threshold_button,
            tune,
        )
        self.notice = Notice()
        self._build_views()
        self.setLayout(column(toolbar, self.notice, self._views))

        self.follow(session.result_changed, session.inputs_changed, session.store_changed)
        session.inputs_changed.connect(self._learning_task.cancel)
        self.destroyed.connect(self._learning_task.cancel)
        session.tasks.changed.connect(self._enable_learn_buttons)

    def _build_views(self) -> None:
        """Build the view of a learned model, and the view that is shown until there is one."""
        learn_now = button("Learn now", self._learn)
        learn_again = button("Learn again", self._learn, icon_name="refresh")
        learn_from_decisions = button(
            "Learn from my decisions", partial(self._learn, from_decisions=True), icon_name="review"
        )
        self._learn_buttons = (learn_now, learn_again, learn_from_decisions)

        self._empty_view = EmptyState(
            "chart", "Nothing is learned yet", _NOTHING_LEARNED_ADVICE, learn_now
        )

        title = Label("What was learned", "heading")
        heading = row(title, None, learn_again, learn_from_decisions, gap=8)
        self._summary = Label(wrap=True)
        self._table_model = LazyModel()
        self.table = TableView("What each field says", self._table_model)
        self._keys = ElidedLabel(role="muted")
        self._model_view = Card("", heading, self._summary, self.table, self._keys)

        self._views = QStackedWidget()
        self._views.addWidget(self._empty_view)
        self._views.addWidget(self._model_view)

    def set_settings(self, settings: Settings) -> None:
        """Show these settings, without sending `edited`."""
        assert isinstance(settings, Automated)
        self._learning_task.cancel()
        self._chosen_settings = settings
        self.refresh()

    def show_trial(self, settings: Settings | None) -> None:
        """Take up the settings that were last tried on the records, with what they learned."""
        self._tried_settings = settings
        self.refresh()

    def snapshot(self) -> Settings:
        """Return what `set_settings` needs to bring back the present state."""
        return self.settings()

    def settings(self) -> Automated:
        """Return the settings that were chosen, or else those that suit the open files."""
        if self._chosen_settings:
            return self._chosen_settings
        if self.session.likeliest_target is Target.ORGANISATIONS:
            return Automated("business")
        return Automated("person")

    def refresh(self) -> None:
        """Show the settings, and their model if one has been learned."""
        settings = self.settings()
        model = self._learned_model()
        self._entity_radios[settings.entity].setChecked(True)
        self._views.setCurrentWidget(self._model_view if model else self._empty_view)

        threshold = settings.threshold
        if threshold is None and model:
            threshold = model.threshold
        self._threshold.setText("" if threshold is None else f"Master threshold: {threshold:g}")
        self._reset_threshold_button.setVisible(settings.threshold is not None)

        self.notice.say("\n".join(model.warnings) if model else "", "warning")
        self._enable_learn_buttons()
        if model:
            self._show_model(model)

    def _learned_model(self) -> FileModel | None:
        """Return the settings' own model, or else the one that a trial or a run learned."""
        settings = self.settings()
        if settings.model:
            return settings.model

        tried = self._tried_settings
        if isinstance(tried, Automated) and tried.entity == settings.entity and tried.model:
            return tried.model

        matched = self.session.matched
        if not matched or self.session.stale:
            return None
        last_run = matched.settings
        if isinstance(last_run, Automated) and last_run.entity == settings.entity:
            return last_run.model
        return None

    def _show_model(self, model: FileModel) -> None:
        self._summary.setText(" ".join(summary_sentences(model)))

        keys = key_descriptions(model)
        self._keys.setText(f"It compares records that share any of these: {'; '.join(keys)}")
        self._keys.setToolTip(plain_tip("\n".join(keys)))

        self._table_model.set_rows(FIELD_HEADINGS, field_rows(model))
        self.table.fit_columns()
        # The last column stretches, so starting it narrow keeps the table within its view.
        self.table.setColumnWidth(len(FIELD_HEADINGS) - 1, _MIN_LAST_COLUMN_WIDTH)

    def _enable_learn_buttons(self) -> None:
        can_learn = learning_basis(self.session) is not None and not self._learning_task.running
        for learn_button in self._learn_buttons:
            learn_button.setEnabled(can_learn)

    def _apply_edit(self, settings: Automated) -> None:
        self.set_settings(settings)
        self.edited.emit()

    def _set_entity(self, entity: Entity) -> None:
        if entity != self.settings().entity:
            self._apply_edit(Automated(entity, is_default=self.settings().is_default))

    def _set_threshold(self, threshold: float | None) -> None:
        self._apply_edit(replace(self.settings(), threshold=threshold))

    def _learn(self, *, from_decisions: bool = False) -> None:
        """Learn a new model from the records, and from the review decisions too if asked."""
        settings = replace(self.settings(), model=None)
        load_training_data = learning_basis(self.session)
        assert load_training_data

        def work(progress: Progress) -> Automated:
            prepared, decisions = load_training_data(progress)
            if not from_decisions:
                return settings.fitted(prepared, progress)
            if not len(decisions.same) and not len(decisions.different):
                raise SamewiseError(
                    "There are no decisions yet. Review some pairs as the same or different first."
                )
            return settings.retrained(prepared, decisions, progress)

        self._learning_task.start(
            work, self._apply_edit, title="Learning", failed=partial(report_in, self.notice)
        )
