"""The grid in the key form that has a row of controls for each part of the key."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any

from PySide6.QtWidgets import QGridLayout, QSpinBox, QToolButton, QWidget

from samewise.core.wording import capital
from samewise.gui.widgets.basic import Label, boxed, named, plain_tip, row
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.rules.keys.model import KeyPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.limits import LARGEST_NUMBER
from samewise.rules.language.registry import ALGORITHMS, ELEMENTS, KEY_PART_FIELDS, MODIFIERS
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

# Each column has a heading, the JSON field whose help explains it, and a share of the spare width.
_COLUMNS = (
    ("Element", "elementType", 11),
    ("Groups", "elementGroups", 10),
    ("Variant", "elementModifiers", 13),
    ("Encoding", "algorithm", 13),
    ("At least", "includeFromNChars", 0),
    ("Cut to", "truncateToNChars", 0),
)
_ENCODING_COLUMN = 3
_MIN_CHOICE_LETTERS = 3
# With more groups than this, their combinations would be too many to list.
_MAX_GROUPS_TO_COMBINE = 4
# The numbers that some algorithms take, with the value that each has at first.
_DEFAULT_PROPERTIES = {"start": 1, "end": 3, "length": 3}


def parts_grid() -> QGridLayout:
    """Return a grid that holds only the headings, for each `PartRow` to add itself to."""
    grid = QGridLayout()
    grid.setSpacing(4)
    for index, (heading, json_field, stretch) in enumerate(_COLUMNS):
        label = Label(heading, "muted")
        label.setToolTip(plain_tip(KEY_PART_FIELDS[json_field].help))
        grid.addWidget(label, 0, index)
        grid.setColumnStretch(index, stretch)
    return grid


def number_field(name: str, minimum: int) -> QSpinBox:
    """Return a small field for a whole number, which reports it only when typing has ended."""
    field = named(QSpinBox(), name)
    field.setRange(minimum, LARGEST_NUMBER)
    field.setKeyboardTracking(False)
    field.setFixedWidth(58)
    return field


class PartRow:
    """The controls of one part take two lines. The second is for its algorithm's properties.

    `on_change` is called with the edited part, or with None if the user removes it.
    """

    def __init__(
        self, grid: QGridLayout, index: int, on_change: Callable[[KeyPart | None], None]
    ) -> None:
        self._on_change = on_change
        self._part = KeyPart(Element.SURNAME)
        self._supplied: Supplied = {}

        part_name = f"part {index + 1}"
        self._build_controls(part_name)
        self._build_property_fields(part_name)
        self._connect_signals()

        # Line 0 of the grid holds the headings.
        line = 1 + 2 * index
        for column, control in enumerate(self._controls):
            grid.addWidget(control, line, column)
        remaining_columns = len(self._controls) - _ENCODING_COLUMN
        grid.addWidget(self._properties_line, line + 1, _ENCODING_COLUMN, 1, remaining_columns)

    def _build_controls(self, part_name: str) -> None:
        self._element = NarrowChoice(f"Element of {part_name}", _MIN_CHOICE_LETTERS)
        self._element.set_options((entry.name, capital(entry.label)) for entry in ELEMENTS)
        self._groups = NarrowChoice(f"Groups of {part_name}", _MIN_CHOICE_LETTERS)
        self._modifiers = NarrowChoice(f"Variant of {part_name}", _MIN_CHOICE_LETTERS)
        self._algorithm = NarrowChoice(f"Encoding of {part_name}", _MIN_CHOICE_LETTERS)
        self._algorithm.set_options((entry.name, capital(entry.label)) for entry in ALGORITHMS)

        self._shortest = number_field(f"At least of {part_name}", minimum=1)
        self._longest = number_field(f"Cut to of {part_name}", minimum=0)
        self._longest.setSpecialValueText("All")

        self._remove_button = named(QToolButton(), f"Remove {part_name}")
        self._remove_button.setToolTip("Remove this part")
        self._remove_button.setIcon(icon("close"))

        self._choices = (self._element, self._groups, self._modifiers, self._algorithm)
        self._controls = (*self._choices, self._shortest, self._longest, self._remove_button)

    def _build_property_fields(self, part_name: str) -> None:
        self._property_fields: dict[str, QSpinBox] = {}
        self._labelled_properties: dict[str, QWidget] = {}
        for name in _DEFAULT_PROPERTIES:
            caption = name.capitalize()
            field = number_field(f"{caption} of {part_name}", minimum=1)
            self._property_fields[name] = field
            self._labelled_properties[name] = boxed(row(Label(caption), field, gap=6))
        self._properties_line = boxed(row(*self._labelled_properties.values(), None))

    def _connect_signals(self) -> None:
        self._element.activated.connect(self._change_element)
        self._groups.activated.connect(lambda: self._change(groups=self._groups.value()))
        self._modifiers.activated.connect(lambda: self._change(modifiers=self._modifiers.value()))
        self._algorithm.activated.connect(self._change_algorithm)
        self._shortest.valueChanged.connect(lambda count: self._change(include_from=count))
        self._longest.valueChanged.connect(lambda count: self._change(truncate_to=count or None))
        self._remove_button.clicked.connect(lambda: self._on_change(None))

        fields = self._property_fields
        fields["start"].valueChanged.connect(self._change_start)
        fields["end"].valueChanged.connect(self._change_end)
        fields["length"].valueChanged.connect(lambda count: self._change(length=count))

    def hide(self) -> None:
        """Hide the row, because the key has fewer parts."""
        self._properties_line.hide()
        for control in self._controls:
            control.hide()

    def show_part(self, part: KeyPart, supplied: Supplied, *, removable: bool) -> None:
        """Show a part, with the options that suit its element."""
        self._part = part
        self._supplied = supplied
        for control in self._controls:
            control.show()

        self._groups.set_options(_group_options(part, supplied.get(part.element, ())))
        self._modifiers.set_options(_modifier_options(part))
        self._element.set_value(part.element)
        self._groups.set_value(part.groups)
        self._modifiers.set_value(part.modifiers)
        self._algorithm.set_value(part.algorithm)
        # The boxes may be too narrow for their captions.
        for choice in self._choices:
            choice.setToolTip(plain_tip(choice.currentText()))

        self._shortest.setValue(part.include_from)
        self._longest.setValue(part.truncate_to or 0)
        self._remove_button.setEnabled(removable)
        self._show_properties(part)

    def _show_properties(self, part: KeyPart) -> None:
        properties = ALGORITHMS[part.algorithm].properties
        self._properties_line.setVisible(bool(properties))
        for name, field in self._property_fields.items():
            self._labelled_properties[name].setVisible(name in properties)
            field.setValue(getattr(part, name) or 1)

    def _change_element(self) -> None:
        """Take the element as most keys want it: in its standard spelling, from every group."""
        element = Element(str(self._element.value()))
        if element is self._part.element:
            return
        has_several_groups = len(self._supplied.get(element, ())) > 1
        has_standard_spelling = Modifier.STANDARD_SPELLING in ELEMENTS[element].modifiers
        groups = (ALL_GROUPS,) if has_several_groups else ()
        modifiers = (Modifier.STANDARD_SPELLING,) if has_standard_spelling else ()
        self._change(element=element, groups=groups, modifiers=modifiers)

    def _change_algorithm(self) -> None:
        """Take the algorithm with a value for each property that it has, and for no other."""
        algorithm = ALGORITHMS[str(self._algorithm.value())]
        properties: dict[str, int | None] = dict.fromkeys(_DEFAULT_PROPERTIES)
        for name, default in _DEFAULT_PROPERTIES.items():
            if name in algorithm.properties:
                properties[name] = getattr(self._part, name) or default
        self._change(algorithm=algorithm.name, **properties)

    def _change_start(self, start: int) -> None:
        """Move the start, and the end too if it would lie before the start."""
        self._change(start=start, end=max(start, self._part.end or 0))

    def _change_end(self, end: int) -> None:
        """Move the end, and the start too if it would lie after the end."""
        self._change(end=end, start=min(end, self._part.start or 1))

    def _change(self, **fields: Any) -> None:
        self._on_change(replace(self._part, **fields))


def _group_options(part: KeyPart, supplied_groups: Sequence[str]) -> list[tuple[object, str]]:
    """Return the sets of groups that a part might read, including the one that it does read."""
    # All the groups together need no combination of their own.
    largest_combination = len(supplied_groups) - 1
    if len(supplied_groups) > _MAX_GROUPS_TO_COMBINE:
        largest_combination = 1

    options: list[tuple[str, ...]] = [(), (ALL_GROUPS,)]
    for size in range(1, largest_combination + 1):
        options += combinations(supplied_groups, size)
    if part.groups not in options:
        options.append(part.groups)
    return [(groups, _groups_caption(groups)) for groups in options]


def _groups_caption(groups: tuple[str, ...]) -> str:
    if not groups:
        return "First group"
    if ALL_GROUPS in groups:
        return "Every group"
    return ", ".join(group or "Default" for group in groups)


def _modifier_options(part: KeyPart) -> list[tuple[object, str]]:
    """Return each order of up to two of the element's modifiers, and the part's own order."""
    # The first modifier of every element is the default, for which the empty order stands.
    modifiers = ELEMENTS[part.element].modifiers[1:]
    orders: list[tuple[Modifier, ...]] = [(), *permutations(modifiers, 1)]
    orders += permutations(modifiers, 2)
    if part.modifiers not in orders:
        orders.append(part.modifiers)
    return [(order, _modifiers_caption(order)) for order in orders]


def _modifiers_caption(modifiers: tuple[Modifier, ...]) -> str:
    applied = modifiers or (Modifier.DEFAULT,)
    labels = [MODIFIERS[modifier].label.removeprefix("in ") for modifier in applied]
    return capital(", else ".join(labels))
