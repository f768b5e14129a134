"""One question on the Review page: why it is asked, the two records, those with them, and the explanation."""

from __future__ import annotations

import numpy as np
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from samewise.gui.levels import LevelBadge
from samewise.gui.session import Session
from samewise.gui.side_by_side import LEGEND, SideBySide
from samewise.gui.tables import LazyModel, TableView
from samewise.gui.why_panel import WhyPanel
from samewise.gui.widgets import Card, ElidedLabel, Label, boxed, column, row
from samewise.sources.records import Records
from samewise.workspace.explaining import record_label, record_texts
from samewise.workspace.review import Question, Standing
from samewise.workspace.review_questions import POSSIBLE
from samewise.workspace.review_words import REASON_NAMES, Company

_COMPANY_IN_SIGHT = 2.5
_NO_LIMIT = (1 << 24) - 1


class QuestionView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._reason, self._why_asked = LevelBadge(), Label(wrap=True)
        self.table, self.why = SideBySide("The records in question"), WhyPanel(session)
        self._others = LazyModel()
        self.company = TableView("The records with them", self._others)
        self.company.horizontalHeader().hide()
        self.company.setWordWrap(True)
        self.company.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 10)
        asked = row(self._reason, self._why_asked, gap=8)
        asked.setStretch(1, 1)
        splitter = QSplitter()
        splitter.setObjectName("review")
        self.company.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        records = column(self.table, ElidedLabel(LEGEND, "muted"), self.company, gap=6)
        records.setStretch(0, 100)
        records.setStretch(2, 1)
        splitter.addWidget(boxed(records))
        splitter.addWidget(Card("", self.why))
        splitter.setChildrenCollapsible(False)
        splitter.setStretchFactor(0, 2)
        splitter.setStretchFactor(1, 1)
        splitter.setSizes([740, 410])
        layout = column(asked, splitter)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def show_question(self, standing: Standing, question: Question) -> None:
        snapshot, rows = standing.snapshot, (question.left, question.right)
        self.why.explain(snapshot, *rows, standing.decisions, question.upcoming)
        self._reason.set_level(POSSIBLE, REASON_NAMES[question.reason])
        self._why_asked.setText(question.why)
        self.table.show_records(snapshot.records, rows, ("Record A", "Record B").__getitem__)
        self._show_company(snapshot.records, question.company)

    def _show_company(self, records: Records, company: tuple[Company, ...]) -> None:
        texts = record_texts(records, np.array([one.row for one in company], np.int64))
        lines = [(one.role, record_label(records, one.row), text) for one, text in zip(company, texts, strict=True)]
        self._others.set_rows(("How it stands", "ID", "Record"), lines)
        self.company.fit_columns(widest=160)
        self.company.setColumnWidth(2, 1)
        self.company.setVisible(bool(lines))
        # The two records come first, and the others have what height is left.
        line, frame = self.company.verticalHeader().defaultSectionSize(), 2 * self.company.frameWidth()
        self.company.setMinimumHeight(int(min(len(lines), _COMPANY_IN_SIGHT) * line) + frame)
        needed = self.table.horizontalHeader().sizeHint().height() + self.table.verticalHeader().length() + 2 * frame
        self.table.setMaximumHeight(needed if lines else _NO_LIMIT)

    def clear(self) -> None:
        self._why_asked.clear()
        self.table.show_nothing()
        self._others.set_rows((), ())
        self.why.clear()
