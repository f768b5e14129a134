"""One blocking key as a form."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any

from PySide6.QtCore import QRegularExpression, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLineEdit, QSpinBox, QToolButton, QWidget

from samewise.core.wording import capital
from samewise.gui.widgets.basic import Label, boxed, button, column, named, plain_tip, row
from samewise.gui.widgets.icons import icon
from samewise.gui.widgets.narrow_choice import NarrowChoice
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.limits import LARGEST_NUMBER, MOST_KEY_PARTS
from samewise.rules.language.registry import (
    ALGORITHMS,
    ELEMENTS,
    KEY_FIELDS,
    KEY_PART_FIELDS,
    MODIFIERS,
)
from samewise.standardise.countries import country_code
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element, Modifier

_HEADINGS = {
    "Element": "elementType", "Groups": "elementGroups", "Variant": "elementModifiers", "Encoding": "algorithm",
    "At least": "includeFromNChars", "Cut to": "truncateToNChars",
}  # fmt: skip
_STRETCHES = (11, 10, 13, 12)
_GROUPS_COMBINED = 4
_USUAL_PROPERTIES = {"start": 1, "end": 3, "length": 3}


class KeyForm(QWidget):
    """`changed` gives the key as the form now has it."""

    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._key = Key("", ())
        self._rows: list[_PartRow] = []
        self._name, self._countries = (
            named(QLineEdit(), "Key name"),
            named(QLineEdit(), "Only for countries"),
        )
        self._name.textEdited.connect(lambda text: self._change(description=text))
        self._countries.setPlaceholderText("All")
        self._countries.setMaximumWidth(110)
        self._countries.setToolTip(
            plain_tip(KEY_FIELDS["validCountries"].help + " Give codes, such as GBR USA.")
        )
        self._countries.setValidator(
            QRegularExpressionValidator(QRegularExpression("[A-Za-z, ]*"), self)
        )
        self._countries.editingFinished.connect(self._change_countries)
        self._limit = _number("Largest block", 1)
        self._limit.setFixedWidth(84)
        self._limit.setToolTip(plain_tip(KEY_FIELDS["maxBlockSize"].help))
        self._limit.valueChanged.connect(lambda size: self._change(max_block_size=size))
        self._split = named(QCheckBox("Split larger blocks"), "Split larger blocks")
        self._split.setToolTip(plain_tip(KEY_FIELDS["splitLargeBlocks"].help))
        self._split.toggled.connect(lambda split: self._change(split_large_blocks=split))
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        for place, (heading, field) in enumerate(_HEADINGS.items()):
            self._grid.addWidget(label := Label(heading, "muted"), 0, place)
            label.setToolTip(plain_tip(KEY_PART_FIELDS[field].help))
        for place, stretch in enumerate(_STRETCHES):
            self._grid.setColumnStretch(place, stretch)
        self._add = button("Add a part", self._add_part, "link", "add")
        top = row(
            Label("Name"),
            self._name,
            Label("Largest block"),
            self._limit,
            Label("Countries"),
            self._countries,
            gap=6,
        )
        self.setLayout(column(top, self._grid, row(self._add, None, self._split), None, gap=6))

    def show_key(self, key: Key, supplied: Supplied) -> None:
        self._key = key
        self.blockSignals(True)
        if self._name.text() != key.description:
            self._name.setText(key.description)
        self._countries.setText(" ".join(key.valid_countries))
        self._limit.setValue(key.max_block_size)
        self._split.setChecked(key.split_large_blocks)
        while len(self._rows) < len(key.parts):
            self._rows.append(_PartRow(self, self._grid, len(self._rows)))
        for place, part_row in enumerate(self._rows):
            part_row.show_part(
                key.parts[place] if place < len(key.parts) else None, supplied, len(key.parts) > 1
            )
        self._add.setEnabled(len(key.parts) < MOST_KEY_PARTS)
        self.blockSignals(False)

    def change_part(self, place: int, part: KeyPart | None) -> None:
        parts = self._key.parts
        self._change(parts=(*parts[:place], *([part] if part else []), *parts[place + 1 :]))

    def _add_part(self) -> None:
        used = {part.element for part in self._key.parts}
        element = next(
            (one for one in (Element.SURNAME, Element.POSTCODE) if one not in used),
            Element.FORENAMES,
        )
        self.change_part(len(self._key.parts), KeyPart(element))

    def _change_countries(self) -> None:
        codes = map(country_code, self._countries.text().replace(",", " ").split())
        self._change(valid_countries=tuple(dict.fromkeys(filter(None, codes))))
        self._countries.setText(" ".join(self._key.valid_countries))

    def _change(self, **fields: Any) -> None:
        if not self.signalsBlocked() and (key := replace(self._key, **fields)) != self._key:
            self.changed.emit(key)


class _PartRow:
    """A part's controls, on two lines of the form's grid: the second is for an algorithm's properties."""

    def __init__(self, form: KeyForm, grid: QGridLayout, place: int) -> None:
        self._form, self._place, self._part = form, place, KeyPart(Element.SURNAME)
        self._supplied: Supplied = {}
        names = [f"{heading} of part {place + 1}" for heading in _HEADINGS]
        self._element, self._groups, self._modifiers, self._algorithm = choices = [
            NarrowChoice(name, 3) for name in names[:4]
        ]
        self._element.set_options((entry.name, capital(entry.label)) for entry in ELEMENTS)
        self._algorithm.set_options((entry.name, capital(entry.label)) for entry in ALGORITHMS)
        self._shortest, self._longest = _number(names[4], 1), _number(names[5], 0)
        self._longest.setSpecialValueText("All")
        self._remove = named(QToolButton(), f"Remove part {place + 1}")
        self._remove.setToolTip("Remove this part")
        self._remove.setIcon(icon("close"))
        self._controls: list[QWidget] = [*choices, self._shortest, self._longest, self._remove]
        for at, control in enumerate(self._controls):
            grid.addWidget(control, 2 * place + 1, at)
        self._numbers = {
            name: _number(f"{name.capitalize()} of part {place + 1}", 1)
            for name in _USUAL_PROPERTIES
        }
        self._boxes = {
            name: boxed(row(Label(name.capitalize()), one, gap=6))
            for name, one in self._numbers.items()
        }
        self._properties = boxed(row(*self._boxes.values(), None))
        grid.addWidget(self._properties, 2 * place + 2, 3, 1, 4)
        self._element.activated.connect(self._change_element)
        self._algorithm.activated.connect(self._change_algorithm)
        self._groups.activated.connect(lambda: self._change(groups=self._groups.value()))
        self._modifiers.activated.connect(lambda: self._change(modifiers=self._modifiers.value()))
        self._shortest.valueChanged.connect(lambda count: self._change(include_from=count))
        self._longest.valueChanged.connect(lambda count: self._change(truncate_to=count or None))
        self._numbers["length"].valueChanged.connect(lambda count: self._change(length=count))
        self._numbers["start"].valueChanged.connect(
            lambda at: self._change(start=at, end=max(at, self._part.end or 0))
        )
        self._numbers["end"].valueChanged.connect(
            lambda at: self._change(end=at, start=min(at, self._part.start or 1))
        )
        self._remove.clicked.connect(lambda: form.change_part(place, None))

    def show_part(self, part: KeyPart | None, supplied: Supplied, removable: bool) -> None:
        properties = ALGORITHMS[part.algorithm].properties if part else ()
        self._properties.setVisible(bool(properties))
        for control in self._controls:
            control.setVisible(part is not None)
        if part is None:
            return
        self._part, self._supplied = part, supplied
        groups = _group_options(supplied.get(part.element, ()))
        self._groups.set_options(
            (one, _groups_caption(one)) for one in dict.fromkeys([*groups, part.groups])
        )
        own = ELEMENTS[part.element].modifiers[1:]
        orders = dict.fromkeys([(), *permutations(own, 1), *permutations(own, 2), part.modifiers])
        self._modifiers.set_options((one, _modifiers_caption(one)) for one in orders)
        choices = self._element, self._groups, self._modifiers, self._algorithm
        for choice, value in zip(
            choices, (part.element, part.groups, part.modifiers, part.algorithm), strict=True
        ):
            choice.set_value(value)
            choice.setToolTip(plain_tip(choice.currentText()))
        self._shortest.setValue(part.include_from)
        self._longest.setValue(part.truncate_to or 0)
        for name, box in self._boxes.items():
            box.setVisible(name in properties)
            self._numbers[name].setValue(getattr(part, name) or 1)
        self._remove.setEnabled(removable)

    def _change_element(self) -> None:
        """It starts as most keys want it: in its standard spelling, and from every group that has it."""
        element = Element(str(self._element.value()))
        if element is not self._part.element:
            spelt = Modifier.STANDARD_SPELLING in ELEMENTS[element].modifiers
            groups = (ALL_GROUPS,) if len(self._supplied.get(element, ())) > 1 else ()
            self._change(
                element=element, groups=groups, modifiers=(Modifier.STANDARD_SPELLING,) * spelt
            )

    def _change_algorithm(self) -> None:
        entry = ALGORITHMS[str(self._algorithm.value())]
        properties = {
            name: (getattr(self._part, name) or usual) if name in entry.properties else None
            for name, usual in _USUAL_PROPERTIES.items()
        }
        self._change(algorithm=entry.name, **properties)

    def _change(self, **fields: Any) -> None:
        self._form.change_part(self._place, replace(self._part, **fields))


def _number(name: str, least: int) -> QSpinBox:
    number = named(QSpinBox(), name)
    number.setRange(least, LARGEST_NUMBER)
    number.setKeyboardTracking(False)
    number.setFixedWidth(58)
    return number


def _group_options(groups: Sequence[str]) -> list[tuple[str, ...]]:
    counts = range(1, len(groups) if len(groups) <= _GROUPS_COMBINED else 2)
    return [
        (),
        (ALL_GROUPS,),
        *(chosen for count in counts for chosen in combinations(groups, count)),
    ]


def _groups_caption(groups: tuple[str, ...]) -> str:
    return (
        "Every group"
        if ALL_GROUPS in groups
        else ", ".join(group or "Default" for group in groups) or "First group"
    )


def _modifiers_caption(modifiers: tuple[Modifier, ...]) -> str:
    labels = (
        MODIFIERS[modifier].label.removeprefix("in ")
        for modifier in modifiers or (Modifier.DEFAULT,)
    )
    return capital(", else ".join(labels))
