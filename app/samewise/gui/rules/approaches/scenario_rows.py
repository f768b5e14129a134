"""The rows of a scenario's card: a condition, a part of a match key, or a field to score."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import (
    QDoubleSpinBox,
    QGridLayout,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from samewise.approaches.scenarios.model import (
    HEAVIEST_WEIGHT,
    KEY_ALGORITHMS,
    MOST_CONDITIONS,
    NEEDING_LENGTH,
    Blank,
    Column,
    Condition,
    Conflict,
    KeyPiece,
    Measure,
    Subject,
    Value,
    usual_strictness,
)
from samewise.approaches.scenarios.themes import allowances
from samewise.core.wording import capital
from samewise.gui.rules.approaches.algorithm_choice import AlgorithmChoice
from samewise.gui.widgets.basic import (
    Choice,
    ElidedLabel,
    Label,
    button,
    column,
    empty_out,
    named,
    plain_tip,
    row,
)
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.limits import LARGEST_NUMBER
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.registry import ALGORITHMS

Item = TypeVar("Item", bound=Condition | KeyPiece | Measure | Conflict)

_BLANK_CAPTIONS = {Blank.DIFFERENT: "Different", Blank.IGNORED: "Left out", Blank.SAME: "The same"}
_DEFAULT_KEY_LENGTH = 4
_LIST_WIDTH_IN_CHARACTERS = 10


class DecimalSpinBox(QDoubleSpinBox):
    """A spin box that shows no trailing zeros: 80 and 82.5, but never 80.00."""

    def __init__(
        self, name: str, value: float, minimum: float, maximum: float, suffix: str = ""
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setDecimals(4)
        self.setRange(minimum, maximum)
        self.setSuffix(suffix)
        self.setValue(value)

    def textFromValue(self, value: float) -> str:
        """Return the shortest text for the value, with the user's decimal point."""
        return f"{value:.10g}".replace(".", self.locale().decimalPoint())


def icon_button(icon_name: str, name: str, clicked: Callable[[], object]) -> QToolButton:
    """Return a button that shows only an icon. `name` is its tooltip and its accessible name."""
    widget = named(QToolButton(), name)
    widget.setIcon(icon(icon_name))
    widget.setToolTip(name)
    widget.clicked.connect(lambda: clicked())
    return widget


class ItemRows(QWidget, Generic[Item]):
    """A grid with a row of controls for each item, and buttons that add and remove rows.

    A row starts with a list of `subjects`, which says what the item looks at. A subclass supplies
    the other controls, each with an accessible name that ends in the row's number. `suggest_item`
    is given the subjects that are in use, and returns the item for a new row.
    """

    edited = Signal()

    # A subclass sets the heading and stretch factor of each column, and its word for an item.
    headings: tuple[str, ...]
    stretches: tuple[int, ...]
    noun: str
    fewest_items = 1

    def __init__(
        self,
        items: Sequence[Item],
        subjects: Sequence[Subject],
        suggest_item: Callable[[list[Subject]], Item],
    ) -> None:
        super().__init__()
        self._subjects = subjects
        self._suggest_item: Callable[[list[Subject]], Item] = suggest_item
        # For each row, a function that reads the item from its controls.
        self._readers: list[Callable[[], Item]] = []

        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(8)
        self._grid.setVerticalSpacing(4)
        for index, stretch in enumerate(self.stretches):
            self._grid.setColumnStretch(index, stretch)
        self._add_button = button(f"Add a {self.noun}", self._add_item, "link", "add")
        self.footer = row(self._add_button, None)
        self.setLayout(column(self._grid, self.footer, gap=2))
        self._show_items(items)

    def items(self) -> tuple[Item, ...]:
        """Return the items as the controls describe them."""
        return tuple(read() for read in self._readers)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Make the wheel scroll the cards, rather than change a value that it passes over."""
        is_wheel = event.type() == QEvent.Type.Wheel
        if is_wheel and isinstance(watched, QWidget) and not watched.hasFocus():
            event.ignore()
            return True
        return False

    def _build_controls(
        self, item: Item, subject: Choice, number: int
    ) -> tuple[list[QWidget], Callable[[], Item]]:
        """Return the controls that follow `subject`, and a function that reads the row's item."""
        raise NotImplementedError

    def _show_items(self, items: Sequence[Item]) -> None:
        empty_out(self._grid)
        self._readers = []
        if items:
            for index, heading in enumerate(self.headings):
                self._grid.addWidget(Label(heading, "muted"), 0, index)
        for number, item in enumerate(items, start=1):
            self._add_row(item, number, removable=len(items) > self.fewest_items)
        self._add_button.setEnabled(len(items) < MOST_CONDITIONS)

    def _add_row(self, item: Item, number: int, *, removable: bool) -> None:
        # The item's own subject is offered even if the open records lack it.
        subjects = dict.fromkeys([*self._subjects, item.subject])
        options = [(subject, _subject_caption(subject)) for subject in subjects]
        subject_list = _narrow_list(f"{self.noun.capitalize()} {number}", options, item.subject)

        other_controls, read_item = self._build_controls(item, subject_list, number)
        self._readers.append(read_item)
        remove_item = partial(self._remove_item, number - 1)
        remove_button = icon_button("close", f"Remove {self.noun} {number}", remove_item)
        remove_button.setEnabled(removable)

        controls: list[QWidget] = [subject_list, *other_controls, remove_button]
        for index, control in enumerate(controls):
            self._grid.addWidget(control, number, index)
            self._watch_for_edits(control)
            self._add_to_tab_order(control)

    def _watch_for_edits(self, control: QWidget) -> None:
        if isinstance(control, Choice):
            control.activated.connect(lambda: self.edited.emit())
        elif isinstance(control, QSpinBox | DecimalSpinBox):
            control.valueChanged.connect(lambda: self.edited.emit())
        else:
            return
        # With this policy the wheel does not give the control the focus.
        control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def _add_to_tab_order(self, control: QWidget) -> None:
        """Put the control just before the Add button. It would otherwise be last in the window."""
        if not isinstance(control, Label):
            # Qt can only put a widget after another, so this takes two moves.
            self.setTabOrder(self._add_button, control)
            self.setTabOrder(control, self._add_button)

    def _add_item(self) -> None:
        items = self.items()
        new_item = self._suggest_item([item.subject for item in items])
        self._show_items([*items, new_item])
        self.edited.emit()

    def _remove_item(self, index: int) -> None:
        # The button that has the focus is about to be deleted.
        self._add_button.setFocus()
        items = list(self.items())
        del items[index]
        self._show_items(items)
        self.edited.emit()


class ConditionRows(ItemRows[Condition]):
    """The conditions of an entity-based scenario: what must agree, and how strictly."""

    headings = ("All of these agree", "Strictness", "Accepts")
    stretches = (3, 0, 5)
    noun = "condition"

    def _build_controls(
        self, item: Condition, subject: Choice, number: int
    ) -> tuple[list[QWidget], Callable[[], Condition]]:
        strictness = Choice(f"Strictness {number}")
        strictness.setMinimumWidth(strictness.fontMetrics().horizontalAdvance("Probable") + 50)
        meaning = ElidedLabel(role="muted")
        meaning.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

        def read() -> Condition:
            return Condition(cast(Subject, subject.value()), strictness.currentIndex())

        def offer_levels(selected: int) -> None:
            # A file may ask for a looser level than the subject has, and that is kept.
            level_count = max(len(allowances(read().subject)), selected + 1)
            strictness.set_options(enumerate(LEVEL_NAMES[:level_count]))
            strictness.set_value(selected)
            _explain_condition(meaning, read())

        subject.currentIndexChanged.connect(lambda: offer_levels(usual_strictness(read().subject)))
        strictness.activated.connect(lambda: _explain_condition(meaning, read()))
        offer_levels(item.strictness)
        return [strictness, meaning], read


class KeyRows(ItemRows[KeyPiece]):
    """The parts of a custom scenario's match key."""

    headings = ("Match key: compare records that share", "Taken as", "Characters")
    stretches = (1, 1, 0)
    noun = "key part"

    def _build_controls(
        self, item: KeyPiece, subject: Choice, number: int
    ) -> tuple[list[QWidget], Callable[[], KeyPiece]]:
        options = [(name, capital(ALGORITHMS[name].label)) for name in KEY_ALGORITHMS]
        algorithm = _narrow_list(f"Key algorithm {number}", options, item.algorithm)
        # A length of 0 stands for the whole value.
        length = named(QSpinBox(), f"Key length {number}")
        length.setMaximum(LARGEST_NUMBER)
        length.setValue(item.length or 0)
        length.setFixedWidth(length.fontMetrics().horizontalAdvance("Characters") + 20)

        def fit_length_to_algorithm() -> None:
            if algorithm.value() in NEEDING_LENGTH:
                length.setValue(length.value() or _DEFAULT_KEY_LENGTH)
                length.setMinimum(1)
                length.setSpecialValueText("")
            else:
                length.setMinimum(0)
                length.setSpecialValueText("All")

        def read() -> KeyPiece:
            return KeyPiece(
                cast(Value, subject.value()),
                cast(Algorithm, algorithm.value()),
                length.value() or None,
            )

        algorithm.activated.connect(fit_length_to_algorithm)
        fit_length_to_algorithm()
        return [algorithm, length], read


class MeasureRows(ItemRows[Measure]):
    """The fields that a custom scenario scores, and how each is compared and weighed."""

    headings = ("Score these fields", "Compared by", "At least", "Weight", "A blank is")
    stretches = (1, 1, 0, 0, 0)
    noun = "field"

    def _build_controls(
        self, item: Measure, subject: Choice, number: int
    ) -> tuple[list[QWidget], Callable[[], Measure]]:
        comparator = AlgorithmChoice(f"Algorithm {number}", subject, item.algorithms)
        threshold = DecimalSpinBox(f"Threshold {number}", item.threshold, 0, 100, "%")
        threshold.setSpecialValueText("Any")
        threshold.setSingleStep(5)
        threshold.setToolTip(
            "A pair that is less alike than this here fails the scenario, "
            "whatever its other fields say."
        )
        weight = DecimalSpinBox(f"Weight {number}", item.weight, 0, HEAVIEST_WEIGHT)
        blank = Choice(f"Blank {number}", _BLANK_CAPTIONS.items())
        blank.set_value(item.blank)

        def read() -> Measure:
            return Measure(
                cast(Value, subject.value()),
                comparator.algorithms,
                threshold.value(),
                weight.value(),
                cast(Blank, blank.value()),
            )

        return [comparator, threshold, weight, blank], read


class ConflictRows(ItemRows[Conflict]):
    """The fields in which a difference keeps two records out of one cluster."""

    headings = ("If both have it, and differ in", "Compared by", "Less alike than")
    stretches = (1, 1, 0)
    noun = "conflict"
    fewest_items = 0

    def _build_controls(
        self, item: Conflict, subject: Choice, number: int
    ) -> tuple[list[QWidget], Callable[[], Conflict]]:
        comparator = AlgorithmChoice(f"Conflict algorithm {number}", subject, item.algorithms)
        threshold = DecimalSpinBox(f"Conflict threshold {number}", item.threshold, 1, 100, "%")
        threshold.setSingleStep(5)

        def read() -> Conflict:
            return Conflict(cast(Value, subject.value()), comparator.algorithms, threshold.value())

        return [comparator, threshold], read


def _explain_condition(label: Label, condition: Condition) -> None:
    """Show what the condition's own level accepts, with the stricter levels in the tooltip."""
    accepted = allowances(condition.subject)[: condition.strictness + 1]
    opening = "Also" if len(accepted) > 1 else "Only"
    label.setText(f"{opening} {accepted[-1]}")
    lines = [f"{LEVEL_NAMES[level]}: {allowance}" for level, allowance in enumerate(accepted)]
    label.setToolTip(plain_tip("\n".join(lines)))


def _narrow_list(name: str, options: Sequence[tuple[Any, str]], selected: object) -> Choice:
    widget = NarrowChoice(name, _LIST_WIDTH_IN_CHARACTERS)
    widget.set_options(options)
    widget.set_value(selected)
    return widget


def _subject_caption(subject: Subject) -> str:
    if isinstance(subject, Column):
        return f"Column “{subject.name}”"
    return subject.label
