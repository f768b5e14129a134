"""The Review page: the doubtful pairs one after another, with a key for each answer."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QProgressBar, QPushButton, QStackedWidget

from samewise.gui.page import Page
from samewise.gui.review_changes import offer_to_replace
from samewise.gui.review_decisions import DecisionsDialog
from samewise.gui.review_desk import Answer, Desk
from samewise.gui.review_question import QuestionView
from samewise.gui.session import Session
from samewise.gui.store_link import ensure_store
from samewise.gui.tasks import Latest
from samewise.gui.widgets import Choice, EmptyState, PageHeader, boxed, button, column, named, row
from samewise.matching.clustering import Decisions
from samewise.matching.engine import Matched
from samewise.matching.settings import RuleJudge
from samewise.wording import counted
from samewise.workspace.review import Pair, Question, Review, Standing
from samewise.workspace.review_questions import Reason
from samewise.workspace.review_queue import ReviewQueue
from samewise.workspace.review_words import REASON_NAMES

_KEYS = (
    (Answer.SAME, "Same", "S", "merge"),
    (Answer.DIFFERENT, "Different", "D", "split"),
    (Answer.SKIP, "Skip", "K", "forward"),
    (Answer.UNDO, "Undo", "U", "undo"),
)
_OUTCOMES = {Answer.SAME: "are the same", Answer.DIFFERENT: "are different", Answer.SKIP: "are skipped"}
_LONGEST_NOTE = 2000


class ReviewPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.desk, self._counting = Desk(session, self), Latest(session.tasks)
        self._shown: tuple[Pair, str] | None = None
        self._reasons = Choice("Reason")
        self._reasons.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._reasons.activated.connect(lambda: self._ask_only(self._reasons.value()))
        self._decisions = button("Decisions…", self._show_decisions, icon_name="history")
        self.header = PageHeader("Review", "", self._reasons, self._decisions)
        self._progress = named(QProgressBar(), "Progress of the review")
        self._progress.setTextVisible(False)
        self.view, self.note = QuestionView(session), named(QLineEdit(), "Note")
        self.note.setPlaceholderText("A note to keep with your answer (N)")
        self.note.setMaxLength(_LONGEST_NOTE)
        # Focus that falls here from a button that has just been disabled would turn the answers into text.
        self.note.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._buttons = {answer: self._answer_button(answer, *rest) for answer, *rest in _KEYS}
        self._build_messages()
        self._answers = boxed(row(*self._buttons.values(), self.note, gap=8))
        self._body = QStackedWidget()
        self._body.addWidget(self._message)
        self._body.addWidget(self.view)
        layout = column(self.header, self._progress, self._body, self._answers)
        layout.setStretchFactor(self._body, 1)
        self.setLayout(layout)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        QShortcut(QKeySequence("N"), self).activated.connect(self.note.setFocus)
        QShortcut(QKeySequence("Esc"), self.note, context=Qt.ShortcutContext.WidgetShortcut).activated.connect(
            self.setFocus
        )
        self.note.returnPressed.connect(self.setFocus)
        self.desk.moved.connect(self._show_standing)
        self.desk.answered.connect(self._tell_of_answer)
        self.desk.contradicted.connect(partial(offer_to_replace, self))
        session.result_changed.connect(self._let_go)
        self.follow(session.result_changed, session.store_changed)

    def _answer_button(self, answer: Answer, text: str, key: str, picture: str) -> QPushButton:
        def press() -> None:
            self.desk.press(answer, self.note.text().strip())

        made = named(button(f"{text}  ({key})", press, icon_name=picture), text)
        made.setMinimumWidth(130)
        shortcut = QShortcut(QKeySequence(key), self)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(press)
        return made

    def _build_messages(self) -> None:
        session = self.session
        self._offers = {
            "data": button("Go to Data", partial(session.show_page, "data")),
            "start": button("Start reviewing", partial(ensure_store, session, self, self.refresh_soon), "primary"),
            "unlock": button("Unlock…", partial(ensure_store, session, self, self.refresh_soon), "primary"),
            "again": button("Try again", self.refresh_soon),
            "all": button("Show all reasons", partial(self._ask_only, None), "primary"),
            "skipped": button("Ask the skipped ones again", partial(self.desk.ask, Review.ask_skipped_again)),
            "near": button("Look for near misses", partial(self._ask_only, Reason.NEAR_MISS)),
            "export": button("Go to Export", partial(session.show_page, "export"), "primary"),
        }
        self._message = EmptyState("review", "", "", *self._offers.values())

    def refresh(self) -> None:
        matched, store = self.session.matched, self.session.store
        self._counting.cancel()
        if store and (snapshot := self.session.snapshot):
            self.desk.catch_up(store, snapshot)
            if not self.desk.standing:
                self._say("Finding the doubtful matches…", "")
        elif matched:
            self._offer_to_start(matched)
        elif store and store.locked:
            self._say("The store is locked", "Unlock it to go on with the review.", "unlock")
        else:
            self._say("Nothing to review yet", "Find the duplicates first. The doubtful ones will wait here.", "data")

    def _let_go(self) -> None:
        """The records of a store that is locked or closed must not linger, even out of sight."""
        if self.session.snapshot is None:
            self.desk.close()
            self._say("", "")

    def _offer_to_start(self, matched: Matched) -> None:
        advice = "Your decisions are kept in a store, one file that also holds the records and their clusters."

        def show(count: int) -> None:
            found = f"{counted(count, 'doubtful pair')} to review" if count else "No match is doubtful"
            later = " Near misses may add to these." * isinstance(matched.judge, RuleJudge)
            self._say(found, advice + later, "start")

        self._say("Review the doubtful matches", advice, "start")
        self._counting.start(lambda _: len(ReviewQueue.of(matched, Decisions()).questions), show)

    def _say(self, title: str, advice: str, *offers: str) -> None:
        self._shown = None
        self.view.clear()
        self.note.clear()
        self._message.title.setText(title)
        self._message.advice.setText(advice)
        for name, offer in self._offers.items():
            offer.setVisible(name in offers)
        self._body.setCurrentWidget(self._message)
        self._show_progress()

    def _show_standing(self) -> None:
        if not (standing := self.desk.standing):
            self._say("The review was not started", "", "again")
        elif not (question := standing.question):
            self._say_finished(standing)
        else:
            if self._shown != (question.pair, question.note):
                self._shown = question.pair, question.note
                self.note.setText(question.note)
            self.view.show_question(standing, question)
            self._body.setCurrentWidget(self.view)
            self._show_progress()

    def _say_finished(self, standing: Standing) -> None:
        if others := sum(standing.waiting):
            self._say(
                "None of these is left", f"{counted(others, 'question')} of other kinds can still be asked.", "all"
            )
            return
        skipped = f" You skipped {counted(standing.skipped, 'question')}." * bool(standing.skipped)
        offers = ["skipped"] * bool(standing.skipped) + ["near"] * (not standing.near_misses_sought)
        self._say("Nothing is left to review", f"Every decision is saved in the store.{skipped}", *offers, "export")

    def _show_progress(self) -> None:
        standing = self.desk.standing
        for part in (self._reasons, self._decisions, self._progress, self._answers):
            part.setVisible(standing is not None)
        if not standing:
            self.header.subtitle.clear()
            return
        waiting, decided = sum(standing.waiting), sum(not one.suspended for one in standing.decided)
        self.header.subtitle.setText(f"{waiting:,} to go · {decided:,} decided · {standing.skipped:,} skipped")
        self._progress.setMaximum(max(waiting + decided + standing.skipped, 1))
        self._progress.setValue(self._progress.maximum() - waiting)
        counts = {reason: f" ({standing.waiting[reason]:,})" for reason in Reason}
        counts[Reason.NEAR_MISS] = counts[Reason.NEAR_MISS] if standing.near_misses_sought else " (look for them)"
        offered = [one for one in Reason if standing.waiting[one] or one in (standing.only, Reason.NEAR_MISS)]
        options = [(None, f"All reasons ({waiting:,})"), *((one, REASON_NAMES[one] + counts[one]) for one in offered)]
        self._reasons.set_options(options)
        self._reasons.set_value(standing.only)
        self._decisions.setEnabled(bool(standing.decided))
        self.note.setEnabled(standing.question is not None)
        for answer, one in self._buttons.items():
            one.setEnabled(standing.can_undo if answer is Answer.UNDO else standing.question is not None)

    def _tell_of_answer(self, answer: Answer, question: Question | None) -> None:
        self._shown = None
        if self.note.hasFocus():
            self.setFocus()
        if answer is Answer.UNDO or not question:
            self.session.announce("Your last answer is undone.")
        else:
            self.session.announce(f"{question.names} {_OUTCOMES[answer]}.")

    def _ask_only(self, reason: object) -> None:
        only = reason if isinstance(reason, Reason) else None
        seeking = only is Reason.NEAR_MISS and self.desk.standing and not self.desk.standing.near_misses_sought
        self.desk.ask(lambda review, progress: review.ask_only(only, progress), "Reviewing" if seeking else "")
        self.setFocus()

    def _show_decisions(self) -> None:
        if standing := self.desk.standing:
            DecisionsDialog(self, self.session, standing.snapshot, standing.decided).open()
