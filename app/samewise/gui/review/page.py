"""The Review page, which shows doubtful pairs singly or in groups, with a key for each answer."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QProgressBar, QPushButton, QStackedWidget

from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.precision import AccuracyCheck, count_joined_pairs, whole_percent
from samewise.gui.review.controller import Answer, ReviewController
from samewise.gui.review.decisions import DecisionsDialog
from samewise.gui.review.groups import GroupsView
from samewise.gui.review.question import QuestionView
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.gui.state.tasks import Latest
from samewise.gui.store.access import ensure_store
from samewise.gui.widgets.basic import (
    Choice,
    EmptyState,
    Notice,
    PageHeader,
    boxed,
    button,
    column,
    named,
    row,
)
from samewise.gui.widgets.decisions import offer_to_replace
from samewise.gui.widgets.page import Page
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import Matched
from samewise.review.accuracy import SAMPLE_SIZE
from samewise.review.groups import Group
from samewise.review.questions import SURER_LEVELS, Reason
from samewise.review.queue import ReviewQueue
from samewise.review.session import Review
from samewise.review.state import Pair, Question, ReviewState
from samewise.review.wording import REASON_NAMES

_OUTCOMES = {
    Answer.SAME: "are the same",
    Answer.DIFFERENT: "are different",
    Answer.SKIP: "are skipped",
}
_CHECK_ADVICE = (
    f"To measure how many matches are right, answer about {SAMPLE_SIZE} pairs drawn at random."
)
_LONGEST_NOTE = 2000
_ANSWER_BUTTON_WIDTH = 130


class ReviewPage(Page):
    """The page shows the current question, or a message that says what to do next."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.controller = ReviewController(session, self)
        self._counting = Latest(session.tasks)
        # The note box was last filled from this pair and note. While they stay the same, what
        # the reviewer has typed there is left alone.
        self._note_origin: tuple[Pair, str] | None = None

        self._build_header()
        self._build_notices()
        self.view = QuestionView(session)
        self.groups = GroupsView()
        self._build_note()
        self._build_answers()
        self._build_message()
        self._lay_out()

        self.controller.state_changed.connect(self._show_state)
        self.controller.answered.connect(self._announce_answer)
        self.controller.contradicted.connect(partial(offer_to_replace, self))
        self.groups.selection_changed.connect(self._enable_answers)
        session.result_changed.connect(self._forget_closed_store)
        self.follow(session.result_changed, session.store_changed)

    def _build_header(self) -> None:
        self._reasons = Choice("Reason")
        self._reasons.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._reasons.activated.connect(lambda: self._ask_only(self._reasons.value()))
        self._decisions = button("Decisions…", self._show_decisions, icon_name="history")
        self._check = button("Check the accuracy", self._check_accuracy, icon_name="chart")
        self._check.setToolTip(_CHECK_ADVICE)
        self._in_groups = button("In groups", self._show_state, icon_name="clusters")
        self._in_groups.setCheckable(True)
        self._in_groups.setToolTip("Answer like cases together")
        controls = (self._reasons, self._in_groups, self._check, self._decisions)
        self.header = PageHeader("Review", "", *controls)
        self._progress = named(QProgressBar(), "Progress of the review")
        self._progress.setTextVisible(False)

    def _build_notices(self) -> None:
        self._group_notice = Notice("", "info", button("See them all", self._show_group, "link"))
        teach = partial(self.controller.request, Review.teach, "Learning from your answers")
        self._teach = button("Learn from my answers", teach, "link")
        self._teaching_notice = Notice("", "info", self._teach)

    def _build_note(self) -> None:
        self.note = named(QLineEdit(), "Note")
        self.note.setPlaceholderText("A note to keep with your answer (N)")
        self.note.setMaxLength(_LONGEST_NOTE)
        # If focus fell here from a button that was just disabled, answers would become text.
        self.note.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

        # N enters the note, and Esc or Return leaves it.
        enter = QShortcut(QKeySequence("N"), self)
        enter.activated.connect(self.note.setFocus)
        leave = QShortcut(QKeySequence("Esc"), self.note, context=Qt.ShortcutContext.WidgetShortcut)
        leave.activated.connect(self.setFocus)
        self.note.returnPressed.connect(self.setFocus)

    def _build_answers(self) -> None:
        self._answer_buttons: dict[Answer, QPushButton] = {}
        self._add_answer_button(Answer.SAME, "Same", key="S", icon_name="merge")
        self._add_answer_button(Answer.DIFFERENT, "Different", key="D", icon_name="split")
        self._add_answer_button(Answer.SKIP, "Skip", key="K", icon_name="forward")
        self._add_answer_button(Answer.UNDO, "Undo", key="U", icon_name="undo")
        self._answer_bar = boxed(row(*self._answer_buttons.values(), self.note, gap=8))

    def _add_answer_button(self, answer: Answer, text: str, key: str, icon_name: str) -> None:
        def press() -> None:
            note = self.note.text().strip()
            if answer is Answer.UNDO or not self._shows_groups:
                self.controller.press(answer, note)
            elif answer is not Answer.SKIP:
                self.controller.answer_all(answer, self.groups.chosen_pairs(), note)

        answer_button = named(button(f"{text}  ({key})", press, icon_name=icon_name), text)
        answer_button.setMinimumWidth(_ANSWER_BUTTON_WIDTH)
        self._answer_buttons[answer] = answer_button

        shortcut = QShortcut(QKeySequence(key), self)
        # A key that is held down must not answer one question after another.
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(press)

    def _build_message(self) -> None:
        """Build the message that stands in for a question, with every button that it may offer."""
        session = self.session
        open_store = partial(ensure_store, session, self, self.refresh_soon)
        ask_skipped = partial(self.controller.request, Review.ask_skipped_again)
        seek_near_misses = partial(self._ask_only, Reason.NEAR_MISS)
        start_check = partial(ensure_store, session, self, self._check_accuracy)
        self._message_buttons = {
            "data": button("Go to Data", partial(session.show_page, "data")),
            "start": button("Start reviewing", open_store, "primary"),
            "start check": button("Check the accuracy", start_check),
            "unlock": button("Unlock…", open_store, "primary"),
            "retry": button("Try again", self.refresh_soon),
            "all reasons": button("Show all reasons", partial(self._ask_only, None), "primary"),
            "doubtful": button("Review the doubtful pairs", partial(self._ask_only, None)),
            "check again": button("Draw a new sample", partial(self._check_accuracy, afresh=True)),
            "skipped": button("Ask the skipped ones again", ask_skipped),
            "near misses": button("Look for near misses", seek_near_misses),
            "export": button("Go to Export", partial(session.show_page, "export"), "primary"),
        }
        self._message = EmptyState("review", "", "", *self._message_buttons.values())
        # All the buttons at once would force the window to grow before the first refresh.
        for message_button in self._message_buttons.values():
            message_button.hide()

    def _lay_out(self) -> None:
        self._body = QStackedWidget()
        self._body.addWidget(self._message)
        self._body.addWidget(self.view)
        self._body.addWidget(self.groups)
        notices = (self._teaching_notice, self._group_notice)
        layout = column(self.header, self._progress, *notices, self._body, self._answer_bar)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    @property
    def _shows_groups(self) -> bool:
        return self._body.currentWidget() is self.groups

    def refresh(self) -> None:
        """Go on with the review of the open store, or say what is needed before one can start."""
        session = self.session
        self._counting.cancel()
        snapshot = shown_snapshot(session)
        if session.store and snapshot:
            self.controller.catch_up(session.store, snapshot)
            if not self.controller.state:
                self._show_message("Finding the doubtful matches…", "")
        elif session.matched:
            self._offer_to_start(session.matched)
        elif session.store and session.store.locked:
            advice = "Unlock it to go on with the review."
            self._show_message("The store is locked", advice, "unlock")
        else:
            advice = "Find the duplicates first. The doubtful ones will wait here."
            self._show_message("Nothing to review yet", advice, "data")

    def _forget_closed_store(self) -> None:
        """Drop the records of a store that is locked or closed, even while the page is hidden."""
        if not self.session.shows_store:
            self.controller.close()
            self._show_message("", "")

    def _offer_to_start(self, matched: Matched) -> None:
        """Offer to review a result that has no store yet, and count its questions meanwhile."""
        advice = (
            "Your decisions are kept in a store, "
            "one file that also holds the records and their clusters."
        )

        button_names = ["start"]
        if count_joined_pairs(matched.clusters.ids):
            button_names.append("start check")

        def count_questions(_progress: Progress) -> int:
            return len(ReviewQueue.of(matched, Decisions()).questions)

        def show_count(count: int) -> None:
            title = "No match is doubtful"
            if count:
                title = f"{counted(count, 'doubtful pair')} to review"
            full_advice = advice
            if not matched.judge.keeps_near_misses:
                full_advice += " A review can also look for pairs that nearly match."
            if "start check" in button_names:
                full_advice += f"\n{_CHECK_ADVICE}"
            self._show_message(title, full_advice, *button_names)

        self._show_message("Review the doubtful matches", advice, *button_names)
        self._counting.start(count_questions, show_count)

    def _show_message(self, title: str, advice: str, *button_names: str) -> None:
        """Show a message and the named buttons in place of the question."""
        self._note_origin = None
        self.view.clear()
        self.groups.clear()
        self.note.clear()

        self._message.title.setText(title)
        self._message.advice.setText(advice)
        for name, message_button in self._message_buttons.items():
            message_button.setVisible(name in button_names)
        self._body.setCurrentWidget(self._message)
        self._update_controls()

    def _show_state(self) -> None:
        state = self.controller.state
        if not state:
            self._show_message("The review was not started", "", "retry")
        elif state.groups and self._in_groups.isChecked():
            self._show_groups(state)
        elif state.question:
            self._show_question(state, state.question)
        elif state.only is Reason.SAMPLE and state.accuracy:
            self._show_accuracy(state.accuracy)
        else:
            self._show_finished(state)

    def _show_groups(self, state: ReviewState, chosen: Group | None = None) -> None:
        self._note_origin = None
        self.note.clear()
        self._body.setCurrentWidget(self.groups)
        self.groups.show_groups(state, chosen)
        self._update_controls()

    def _show_group(self) -> None:
        """Turn to the groups, with that of the current question selected."""
        state = self.controller.state
        if state and state.question:
            self._show_groups(state, state.question.group)
            self.groups.pairs.setFocus()

    def _show_question(self, state: ReviewState, question: Question) -> None:
        note_origin = (question.pair, question.note)
        if note_origin != self._note_origin:
            self._note_origin = note_origin
            self.note.setText(question.note)
        self.view.show_question(state, question)
        self._body.setCurrentWidget(self.view)
        self._update_controls()

    def _show_accuracy(self, check: AccuracyCheck) -> None:
        """Say what a finished check of the accuracy has measured."""
        if not check.answered:
            advice = "No pair of the sample was answered."
            self._show_message("Nothing was measured", advice, "doubtful", "check again")
            return
        title = f"Measured precision: {whole_percent(check.precision)}"
        finding, *details = check.sentences()
        advice = f"{finding}\n\n{' '.join(details)}\n\nThis goes into the report."
        self._show_message(title, advice, "doubtful", "check again", "export")

    def _show_finished(self, state: ReviewState) -> None:
        """Say that no question is left, either of the chosen reason or at all."""
        waiting = sum(state.waiting)
        if waiting:
            advice = f"{counted(waiting, 'question')} of other kinds can still be asked."
            self._show_message("None of these is left", advice, "all reasons")
            return

        advice = "Every decision is saved in the store."
        button_names = ["export"]
        if state.skipped:
            advice += f" You skipped {counted(state.skipped, 'question')}."
            button_names.append("skipped")
        if not state.near_misses_sought:
            button_names.append("near misses")
        self._show_message("Nothing is left to review", advice, *button_names)

    def _update_controls(self) -> None:
        """Bring the header, the progress bar and the answer buttons up to date."""
        state = self.controller.state
        for control in (self._reasons, self._decisions, self._progress, self._answer_bar):
            control.setVisible(state is not None)
        self._in_groups.setVisible(bool(state and state.groups))
        self._in_groups.setChecked(self._shows_groups)
        self._update_notices(state)
        self._check.setVisible(state is not None and state.only is not Reason.SAMPLE)
        if not state:
            self.header.subtitle.clear()
            return

        if state.only is Reason.SAMPLE and state.accuracy:
            self._show_sample_counts(state.accuracy, state.sample_waiting)
        else:
            self._show_counts(state)
        self._reasons.set_options(_reason_options(state))
        self._reasons.set_value(state.only)
        self._decisions.setEnabled(bool(state.decided))
        self._enable_answers()

    def _enable_answers(self) -> None:
        state = self.controller.state
        can_answer = bool(state and state.question)
        if self._shows_groups:
            can_answer = self.groups.groups.selectionModel().hasSelection()

        self.note.setEnabled(can_answer)
        buttons = self._answer_buttons
        buttons[Answer.SAME].setEnabled(can_answer)
        buttons[Answer.DIFFERENT].setEnabled(can_answer)
        buttons[Answer.SKIP].setEnabled(can_answer and not self._shows_groups)
        buttons[Answer.UNDO].setEnabled(bool(state and state.can_undo))

    def _update_notices(self, state: ReviewState | None) -> None:
        question = state.question if state and not self._shows_groups else None
        self._group_notice.say(_about_group(question))
        self._teaching_notice.say(_about_teaching(state))
        self._teach.setVisible(bool(state and state.can_teach))

    def _show_counts(self, state: ReviewState) -> None:
        waiting = sum(state.waiting)
        decided = len([decision for decision in state.decided if not decision.suspended])
        self.header.subtitle.setText(
            f"{waiting:,} to go · {decided:,} decided · {state.skipped:,} skipped"
        )
        # With a maximum of 0, Qt would draw the bar as busy.
        total = max(waiting + decided + state.skipped, 1)
        self._progress.setMaximum(total)
        self._progress.setValue(total - waiting)

    def _show_sample_counts(self, check: AccuracyCheck, waiting: int) -> None:
        self.header.subtitle.setText(
            f"{waiting} to go · {check.same} same · {check.different} different"
        )
        self._progress.setMaximum(check.size)
        self._progress.setValue(check.size - waiting)

    def _check_accuracy(self, *, afresh: bool = False) -> None:
        """Start or take up a check of the accuracy, in a review that may only just have a store."""
        self.refresh()
        self.controller.request(partial(Review.check_accuracy, afresh=afresh))
        self.setFocus()

    def _announce_answer(self, answer: Answer, names: str) -> None:
        self._note_origin = None
        if self.note.hasFocus():
            self.setFocus()
        if answer is Answer.UNDO:
            self.session.announce("Your last answer is undone.")
        else:
            self.session.announce(f"{names} {_OUTCOMES[answer]}.")

    def _ask_only(self, choice: object) -> None:
        """Limit the questions to the chosen reason. Any other choice lifts the limit."""
        reason = choice if isinstance(choice, Reason) else None
        state = self.controller.state
        # Only the first search for near misses is slow enough to need a title and Cancel.
        is_slow = reason is Reason.NEAR_MISS and state and not state.near_misses_sought
        title = "Reviewing" if is_slow else ""
        self.controller.request(lambda review, progress: review.ask_only(reason, progress), title)
        self.setFocus()

    def _show_decisions(self) -> None:
        state = self.controller.state
        if state:
            DecisionsDialog(self, self.session, state.snapshot, state.decided).open()


def _about_group(question: Question | None) -> str:
    if not (question and question.group):
        return ""
    text = f"{question.group.title}, and this is one of them."
    if question.asks_group:
        text += " They are best answered together."
    return text


def _about_teaching(state: ReviewState | None) -> str:
    if state and state.lesson:
        return str(state.lesson)
    if state and state.can_teach:
        return "Samewise can learn from your answers, which may settle other questions."
    return ""


def _reason_options(state: ReviewState) -> list[tuple[Reason | None, str]]:
    """Return the reasons to choose from, each with a caption that counts its questions."""
    options: list[tuple[Reason | None, str]] = [(None, f"All reasons ({sum(state.waiting):,})")]
    for reason in Reason:
        count = state.waiting[reason]
        if reason is Reason.SAMPLE:
            if state.accuracy:
                options.append((reason, f"{REASON_NAMES[reason]} ({state.sample_waiting})"))
        elif reason is Reason.NEAR_MISS and not state.near_misses_sought:
            options.append((reason, f"{REASON_NAMES[reason]} (look for them)"))
        elif reason in SURER_LEVELS and reason is not state.only:
            options.append((reason, f"{REASON_NAMES[reason]} (queue them)"))
        elif reason is Reason.AMBIGUOUS and count:
            clusters = counted(state.ambiguous_clusters, "cluster")
            options.append((reason, f"Ambiguous ({clusters}, {counted(count, 'pair')})"))
        elif count or reason in (state.only, Reason.NEAR_MISS):
            options.append((reason, f"{REASON_NAMES[reason]} ({count:,})"))
    return options
