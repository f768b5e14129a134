"""The view of one question on the Review page."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from samewise.core.records import Records
from samewise.explain.wording import record_label, record_texts
from samewise.gui.state.session import Session
from samewise.gui.why.panel import WhyPanel
from samewise.gui.widgets.basic import Card, ElidedLabel, Label, boxed, column, row
from samewise.gui.widgets.levels import LevelBadge
from samewise.gui.widgets.side_by_side import LEGEND, SideBySide
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.review.questions import POSSIBLE
from samewise.review.state import Question, ReviewState
from samewise.review.wording import REASON_NAMES, RelatedRecord

_RECORD_HEADINGS = ("Record A", "Record B")
_RELATED_HEADERS = ("How it stands", "ID", "Record")
# The half row shows that there are more to scroll to.
_RELATED_ROWS_IN_VIEW = 2.5
# This is Qt's QWIDGETSIZE_MAX, which lifts a maximum size.
_UNLIMITED_SIZE = (1 << 24) - 1


class QuestionView(QWidget):
    """The view shows why a pair is asked about, its records, those related, and the explanation."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._reason = LevelBadge()
        self._why_asked = Label(wrap=True)
        self.table = SideBySide("The records in question")
        self.why = WhyPanel(session)

        self._related_model = LazyModel()
        self._related = TableView("The records with them", self._related_model)
        self._related.horizontalHeader().hide()
        self._related.setWordWrap(True)
        two_lines = 2 * self.fontMetrics().height() + 10
        self._related.verticalHeader().setDefaultSectionSize(two_lines)
        self._related.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self._lay_out()

    def _lay_out(self) -> None:
        heading = row(self._reason, self._why_asked, gap=8)
        heading.setStretch(1, 1)

        records = column(self.table, ElidedLabel(LEGEND, "muted"), self._related, gap=6)
        records.setStretchFactor(self.table, 100)
        records.setStretchFactor(self._related, 1)

        splitter = QSplitter()
        splitter.setObjectName("review")
        splitter.addWidget(boxed(records))
        splitter.addWidget(Card("", self.why))
        splitter.setChildrenCollapsible(False)
        splitter.setStretchFactor(0, 2)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([740, 410])

        layout = column(heading, splitter)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_question(self, state: ReviewState, question: Question) -> None:
        """Show a question, and start working out its explanation."""
        snapshot = state.snapshot
        rows = (question.left, question.right)
        self.why.explain(snapshot, *rows, state.decisions, question.upcoming)
        self._reason.set_level(POSSIBLE, REASON_NAMES[question.reason])
        self._why_asked.setText(question.why)
        self.table.show_records(snapshot.records, rows, lambda index: _RECORD_HEADINGS[index])
        self._show_related(snapshot.records, question.related)

    def _show_related(self, records: Records, related: tuple[RelatedRecord, ...]) -> None:
        texts = record_texts(records, np.array([record.row for record in related], np.int64))
        table_rows = [
            (record.role, record_label(records, record.row), text)
            for record, text in zip(related, texts, strict=True)
        ]
        self._related_model.set_rows(_RELATED_HEADERS, table_rows)
        self._related.fit_columns(widest=160)
        # The last column stretches from this width to fill what is left, and its text wraps.
        self._related.setColumnWidth(2, 1)
        self._related.setVisible(bool(related))
        self._share_height(len(related))

    def _share_height(self, related_count: int) -> None:
        """Give the pair the height that it needs, and the related records what is left."""
        frame = 2 * self._related.frameWidth()
        row_height = self._related.verticalHeader().defaultSectionSize()
        rows_in_view = min(related_count, _RELATED_ROWS_IN_VIEW)
        self._related.setMinimumHeight(int(rows_in_view * row_height) + frame)

        if related_count:
            header_height = self.table.horizontalHeader().sizeHint().height()
            rows_height = self.table.verticalHeader().length()
            self.table.setMaximumHeight(header_height + rows_height + 2 * frame)
        else:
            self.table.setMaximumHeight(_UNLIMITED_SIZE)

    def clear(self) -> None:
        """Remove every record from the view."""
        self._why_asked.clear()
        self.table.show_nothing()
        self._related_model.set_rows((), ())
        self.why.clear()
