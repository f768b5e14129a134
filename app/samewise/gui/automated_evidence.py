"""A chart of what each field says about one pair, under any scored approach."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from samewise.gui.theme import colours, tint
from samewise.gui.widgets import Label, column, plain_tip
from samewise.matching.automated_judge import AutomatedJudge
from samewise.matching.comparing import Pairs
from samewise.matching.scenario_judges import ScenarioEvidence, ScenarioJudge

if TYPE_CHECKING:
    from samewise.matching.automated_judge import Evidence
    from samewise.matching.prepared import Prepared
    from samewise.matching.settings import Settings

_BAR_HEIGHT = 6
_IDENTICAL = "Score 100: the records are equal once standardised."
_WEIGHTS_KEY = "Bars to the right speak for a match, and to the left against. Each point doubles or halves the odds."


class Line(NamedTuple):
    """`length` is a share of the longest bar, and is negative for one that runs to the left."""

    label: str
    outcome: str
    figure: str
    length: float
    favourable: bool


class EvidenceChart(QWidget):
    """It is blank for rules, which have no scores."""

    def __init__(self) -> None:
        super().__init__()
        self.verdict, self.key = Label(wrap=True), Label(role="muted", wrap=True)
        self.bars = EvidenceBars()
        self.setLayout(column(self.verdict, self.bars, self.key, gap=6))
        self.clear()

    def clear(self) -> None:
        self._show("", [], "")

    def show_pair(self, prepared: Prepared, settings: Settings, left_row: int, right_row: int) -> None:
        """The settings are a result's, and so are fitted. The rows are those of `prepared`."""
        judge = settings.judge(prepared.elements.supplied)
        pair = Pairs(prepared.comparer, np.array([left_row]), np.array([right_row]))
        if isinstance(judge, AutomatedJudge):
            self._show_weights(judge.evidence(pair), judge.threshold)
        elif isinstance(judge, ScenarioJudge):
            self._show_scenario(judge.evidence(pair)[0], judge.threshold)
        else:
            self.clear()

    def _show_weights(self, evidence: Evidence, threshold: float) -> None:
        weights = [("Two records at random", "", evidence.prior)]
        weights += [(clue.label, clue.outcome, clue.weight) for clue in evidence.clues]
        longest = max(1.0, *(abs(weight) for _, _, weight in weights))
        lines = [
            Line(label, outcome, _signed(weight), weight / longest, round(weight, 1) >= 0)
            for label, outcome, weight in weights
        ]
        verdict = evidence.held_back or _scored(evidence.score, threshold)
        self._show(_IDENTICAL if evidence.identical else verdict, lines, _WEIGHTS_KEY, two_sided=True)

    def _show_scenario(self, evidence: ScenarioEvidence, threshold: float) -> None:
        lines = [
            Line(
                one.label if one.weight is None else f"{one.label} (weight {one.weight:g})",
                "",
                one.outcome,
                (one.similarity or 0) / 100,
                one.passed,
            )
            for one in evidence.findings
        ]
        if not evidence.findings:
            self._show(_IDENTICAL, [], "")
        elif evidence.failure:
            self._show(f"No scenario holds. In “{evidence.name}”: {evidence.failure}", lines, "")
        else:
            self._show(f"{_scored(evidence.score, threshold)} By the scenario “{evidence.name}”.", lines, "")

    def _show(self, verdict: str, lines: list[Line], key: str, *, two_sided: bool = False) -> None:
        self.bars.set_lines(lines, two_sided)
        for label, text in ((self.verdict, verdict), (self.key, key)):
            label.setText(text)
            label.setVisible(bool(text))


def _signed(weight: float) -> str:
    return f"{weight:+.1f}".replace("-", "\N{MINUS SIGN}") if round(weight, 1) else "0"


def _scored(score: float, threshold: float) -> str:
    return f"Score {score:.4g}: {'at or above' if score >= threshold else 'below'} the threshold of {threshold:g}."


class EvidenceBars(QWidget):
    """Each line of text stands over its bar, so that the chart suits a narrow panel."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._two_sided = False
        self.setAccessibleName("Evidence of each field")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_lines(self, lines: list[Line], two_sided: bool) -> None:
        self.lines, self._two_sided = lines, two_sided
        told = "\n".join(f"{line.label}: {', '.join(filter(None, (line.outcome, line.figure)))}" for line in lines)
        self.setAccessibleDescription(told)
        self.setToolTip(plain_tip(told))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(260, self._line_height() * len(self.lines))

    def _line_height(self) -> int:
        return self.fontMetrics().height() + _BAR_HEIGHT + 8

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, theme, width = self.fontMetrics(), colours(), self.width()
        zero = width / 2 if self._two_sided else 0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, line in enumerate(self.lines):
                area = QRect(0, place * self._line_height(), width, metrics.height())
                colour = theme.success if line.favourable else theme.error
                painter.setPen(QColor(colour if line.length or not line.favourable else theme.muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignRight, line.figure)
                area.setRight(width - metrics.horizontalAdvance(line.figure) - 10)
                for text, ink in ((line.label, theme.text), (line.outcome, theme.muted)):
                    elided = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, area.width())
                    painter.setPen(QColor(ink))
                    painter.drawText(area, Qt.AlignmentFlag.AlignLeft, elided)
                    area.setLeft(area.left() + metrics.horizontalAdvance(elided) + 8)
                top = area.top() + metrics.height() + 2
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(tint(theme.outline, 0.35))
                painter.drawRoundedRect(QRectF(0, top, width, _BAR_HEIGHT), 2, 2)
                painter.setBrush(tint(colour, 0.85))
                painter.drawRoundedRect(QRectF(zero, top, (width - zero) * line.length, _BAR_HEIGHT).normalized(), 2, 2)
                if self._two_sided:
                    painter.fillRect(QRectF(zero - 0.5, top - 1, 1, _BAR_HEIGHT + 2), QColor(theme.muted))
