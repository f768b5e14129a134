"""The rows of a scenario's card: a condition, a part of a match key, or a field to score."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSizePolicy, QSpinBox, QToolButton, QWidget

from samewise.gui.icons import icon
from samewise.gui.narrow_choice import NarrowChoice
from samewise.gui.widgets import Choice, ElidedLabel, Label, button, column, empty_out, named, plain_tip, row
from samewise.rules.comparisons import Comparator
from samewise.rules.keys import Algorithm
from samewise.rules.limits import LARGEST_NUMBER
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.registry import ALGORITHMS, COMPARATORS
from samewise.rules.scenario_themes import allowances
from samewise.rules.scenarios import (
    FIELD_ALGORITHMS,
    HEAVIEST_WEIGHT,
    KEY_ALGORITHMS,
    MOST_CONDITIONS,
    NEEDING_LENGTH,
    Blank,
    Column,
    Condition,
    KeyPiece,
    Measure,
    Subject,
    Value,
    usual_strictness,
)
from samewise.wording import capital

Item = TypeVar("Item", bound=Condition | KeyPiece | Measure)
_BLANKS = {Blank.DIFFERENT: "Different", Blank.IGNORED: "Left out", Blank.SAME: "The same"}
_USUAL_LENGTH = 4


class Number(QDoubleSpinBox):
    """Shows 80 and 82.5, never 80.00."""

    def __init__(self, name: str, value: float, least: float, most: float, suffix: str = "") -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDecimals(4)
        self.setRange(least, most)
        self.setSuffix(suffix)
        self.setValue(value)

    def textFromValue(self, value: float) -> str:
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())


def icon_button(icon_name: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    made = named(QToolButton(), name)
    made.setIcon(icon(icon_name))
    made.setToolTip(name)
    made.clicked.connect(lambda: clicked())
    return made


class Rows(QWidget, Generic[Item]):
    """A grid with a row of controls for each item. A control's name ends in its row's number."""

    edited = Signal()
    headings: tuple[str, ...]
    stretches: tuple[int, ...]
    noun: str

    def __init__(
        self, items: Sequence[Item], offered: Sequence[Subject], new_item: Callable[[list[Subject]], Item]
    ) -> None:
        super().__init__()
        self._offered = offered
        self._new_item: Callable[[list[Subject]], Item] = new_item
        self._readers: list[Callable[[], Item]] = []
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(4)
        for place, stretch in enumerate(self.stretches):
            self._grid.setColumnStretch(place, stretch)
        self._add = button(f"Add a {self.noun}", self._add_item, "link", "add")
        self.footer = row(self._add, None)
        self.setLayout(column(self._grid, self.footer, gap=2))
        self._fill(items)

    def items(self) -> tuple[Item, ...]:
        return tuple(read() for read in self._readers)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the cards, and changes no value that it passes over."""
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _controls(self, item: Item, subject: Choice, number: int) -> tuple[list[QWidget], Callable[[], Item]]:
        """Those that follow the subject's list, and how to read the item from them all."""
        raise NotImplementedError

    def _fill(self, items: Sequence[Item]) -> None:
        empty_out(self._grid)
        self._readers = []
        for place, heading in enumerate(self.headings):
            self._grid.addWidget(Label(heading, "muted"), 0, place)
        for number, item in enumerate(items, 1):
            self._add_row(item, number, removable=len(items) > 1)
        self._add.setEnabled(len(items) < MOST_CONDITIONS)

    def _add_row(self, item: Item, number: int, *, removable: bool) -> None:
        options = [(one, _caption(one)) for one in dict.fromkeys([*self._offered, item.subject])]
        subject = _choice(f"{self.noun.capitalize()} {number}", options, item.subject)
        others, read = self._controls(item, subject, number)
        self._readers.append(read)
        remove = icon_button("close", f"Remove {self.noun} {number}", partial(self._remove, number - 1))
        remove.setEnabled(removable)
        controls: list[QWidget] = [subject, *others, remove]
        for place, control in enumerate(controls):
            self._grid.addWidget(control, number, place)
            self._watch(control)

    def _watch(self, control: QWidget) -> None:
        if isinstance(control, Choice | QSpinBox | Number):
            signal = control.activated if isinstance(control, Choice) else control.valueChanged
            signal.connect(lambda: self.edited.emit())
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
            control.installEventFilter(self)
        if not isinstance(control, Label):
            # A new widget would otherwise come last in the window's tab order.
            self.setTabOrder(self._add, control)
            self.setTabOrder(control, self._add)

    def _add_item(self) -> None:
        self._fill([*self.items(), self._new_item([item.subject for item in self.items()])])
        self.edited.emit()

    def _remove(self, place: int) -> None:
        self._add.setFocus()
        self._fill([item for at, item in enumerate(self.items()) if at != place])
        self.edited.emit()


class ConditionRows(Rows[Condition]):
    headings, stretches, noun = ("All of these agree", "Strictness", "Accepts"), (3, 0, 5), "condition"

    def _controls(self, item: Condition, subject: Choice, number: int) -> tuple[list[QWidget], Callable[[], Condition]]:
        strictness, meaning = Choice(f"Strictness {number}"), ElidedLabel(role="muted")
        strictness.setMinimumWidth(strictness.fontMetrics().horizontalAdvance("Probable") + 50)
        meaning.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        def read() -> Condition:
            return Condition(cast(Subject, subject.value()), strictness.currentIndex())

        def explain() -> None:
            accepted = allowances(read().subject)[: read().strictness + 1]
            meaning.setText(f"{'Also' if accepted[1:] else 'Only'} {accepted[-1]}")
            meaning.setToolTip(plain_tip("\n".join(f"{LEVEL_NAMES[at]}: {one}" for at, one in enumerate(accepted))))

        def offer(wanted: int) -> None:
            levels = max(len(allowances(read().subject)), wanted + 1)
            strictness.set_options(enumerate(LEVEL_NAMES[:levels]))
            strictness.set_value(wanted)
            explain()

        subject.currentIndexChanged.connect(lambda: offer(usual_strictness(read().subject)))
        strictness.activated.connect(explain)
        offer(item.strictness)
        return [strictness, meaning], read


class KeyRows(Rows[KeyPiece]):
    headings, stretches, noun = (
        ("Match key: compare records that share", "Taken as", "Characters"),
        (1, 1, 0),
        "key part",
    )

    def _controls(self, item: KeyPiece, subject: Choice, number: int) -> tuple[list[QWidget], Callable[[], KeyPiece]]:
        options = [(one, capital(ALGORITHMS[one].label)) for one in KEY_ALGORITHMS]
        algorithm = _choice(f"Key algorithm {number}", options, item.algorithm)
        length = named(QSpinBox(), f"Key length {number}")
        length.setMaximum(LARGEST_NUMBER)
        length.setValue(item.length or 0)
        length.setFixedWidth(length.fontMetrics().horizontalAdvance("Characters") + 20)

        def require_length() -> None:
            needed = algorithm.value() in NEEDING_LENGTH
            length.setValue(length.value() or _USUAL_LENGTH * needed)
            length.setMinimum(int(needed))
            length.setSpecialValueText("" if needed else "All")

        def read() -> KeyPiece:
            return KeyPiece(cast(Value, subject.value()), cast(Algorithm, algorithm.value()), length.value() or None)

        algorithm.activated.connect(require_length)
        require_length()
        return [algorithm, length], read


class MeasureRows(Rows[Measure]):
    headings = ("Score these fields", "Compared by", "At least", "Weight", "A blank is")
    stretches, noun = (1, 1, 0, 0, 0), "field"

    def _controls(self, item: Measure, subject: Choice, number: int) -> tuple[list[QWidget], Callable[[], Measure]]:
        options = [(one, capital(COMPARATORS[one].label)) for one in FIELD_ALGORITHMS]
        algorithm = _choice(f"Algorithm {number}", options, item.algorithm)
        for place, one in enumerate(FIELD_ALGORITHMS):
            algorithm.setItemData(place, plain_tip(f"{one}: {COMPARATORS[one].help}"), Qt.ItemDataRole.ToolTipRole)
        threshold = Number(f"Threshold {number}", item.threshold, 0, 100, "%")
        threshold.setSpecialValueText("Any")
        threshold.setSingleStep(5)
        threshold.setToolTip(
            "A pair that is less alike than this here fails the scenario, whatever its other fields say."
        )
        weight = Number(f"Weight {number}", item.weight, 0, HEAVIEST_WEIGHT)
        blank = Choice(f"Blank {number}", _BLANKS.items())
        blank.set_value(item.blank)

        def read() -> Measure:
            how = cast(Comparator, algorithm.value()), threshold.value(), weight.value(), cast(Blank, blank.value())
            return Measure(cast(Value, subject.value()), *how)

        return [algorithm, threshold, weight, blank], read


def _choice(name: str, options: Sequence[tuple[Any, str]], value: object) -> Choice:
    made = NarrowChoice(name, 10)
    made.set_options(options)
    made.set_value(value)
    return made


def _caption(subject: Subject) -> str:
    return f"Column “{subject.name}”" if isinstance(subject, Column) else subject.label
