"""The form that edits one blocking key: its name, its limits and its parts."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRegularExpression, QSignalBlocker, Signal
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from samewise.gui.rules.keys.parts import PartRow, number_field, parts_grid
from samewise.gui.widgets.basic import Label, button, column, named, plain_tip, row
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.limits import MOST_KEY_PARTS
from samewise.rules.language.registry import KEY_FIELDS
from samewise.standardise.countries import country_code
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element


class KeyForm(QWidget):
    """The form only reports each edit. It is then shown the key that has resulted."""

    # It gives the key with the user's edit.
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._key = Key("", ())
        # Rows are made as they are needed, and hidden while the key has fewer parts.
        self._part_rows: list[PartRow] = []

        self._name = named(QLineEdit(), "Key name")
        self._name.textEdited.connect(lambda text: self._change(description=text))
        self._build_countries_field()
        self._build_block_size_controls()
        self._grid = parts_grid()
        self._add_button = button("Add a part", self._add_part, "link", "add")
        self._lay_out()

    def _build_countries_field(self) -> None:
        self._countries = named(QLineEdit(), "Only for countries")
        self._countries.setPlaceholderText("All")
        self._countries.setMaximumWidth(110)
        help_text = KEY_FIELDS["validCountries"].help
        self._countries.setToolTip(plain_tip(f"{help_text} Give codes, such as GBR USA."))
        validator = QRegularExpressionValidator(QRegularExpression("[A-Za-z, ]*"), self)
        self._countries.setValidator(validator)
        self._countries.editingFinished.connect(self._change_countries)

    def _build_block_size_controls(self) -> None:
        self._max_block_size = number_field("Largest block", minimum=1)
        self._max_block_size.setFixedWidth(84)
        self._max_block_size.setToolTip(plain_tip(KEY_FIELDS["maxBlockSize"].help))
        self._max_block_size.valueChanged.connect(lambda size: self._change(max_block_size=size))

        self._split = named(QCheckBox("Split larger blocks"), "Split larger blocks")
        self._split.setToolTip(plain_tip(KEY_FIELDS["splitLargeBlocks"].help))
        self._split.toggled.connect(lambda split: self._change(split_large_blocks=split))

    def _lay_out(self) -> None:
        top = row(
            Label("Name"),
            self._name,
            Label("Largest block"),
            self._max_block_size,
            Label("Countries"),
            self._countries,
            gap=6,
        )
        bottom = row(self._add_button, None, self._split)
        self.setLayout(column(top, self._grid, bottom, None, gap=6))

    def show_key(self, key: Key, supplied: Supplied) -> None:
        """Show a key, and offer for each part the groups in which the records supply it."""
        self._key = key
        with QSignalBlocker(self):
            # Setting the same text again would move the cursor of a user who is typing.
            if self._name.text() != key.description:
                self._name.setText(key.description)
            self._countries.setText(" ".join(key.valid_countries))
            self._max_block_size.setValue(key.max_block_size)
            self._split.setChecked(key.split_large_blocks)
            self._show_parts(key.parts, supplied)

    def _show_parts(self, parts: tuple[KeyPart, ...], supplied: Supplied) -> None:
        for index in range(len(self._part_rows), len(parts)):
            self._part_rows.append(PartRow(self._grid, index, partial(self._replace_part, index)))
        for part_row, part in zip(self._part_rows, parts, strict=False):
            part_row.show_part(part, supplied, removable=len(parts) > 1)
        for spare_row in self._part_rows[len(parts) :]:
            spare_row.hide()
        self._add_button.setEnabled(len(parts) < MOST_KEY_PARTS)

    def _replace_part(self, index: int, part: KeyPart | None) -> None:
        """Put a part in place of the one at this index, or remove that one if `part` is None."""
        parts = list(self._key.parts)
        parts[index : index + 1] = [part] if part else []
        self._change(parts=tuple(parts))

    def _add_part(self) -> None:
        used_elements = {part.element for part in self._key.parts}
        if Element.SURNAME not in used_elements:
            element = Element.SURNAME
        elif Element.POSTCODE not in used_elements:
            element = Element.POSTCODE
        else:
            element = Element.FORENAMES
        self._change(parts=(*self._key.parts, KeyPart(element)))

    def _change_countries(self) -> None:
        """Take the countries that were typed, without repeats and words that name none."""
        codes = []
        for word in self._countries.text().replace(",", " ").split():
            code = country_code(word)
            if code and code not in codes:
                codes.append(code)
        self._change(valid_countries=tuple(codes))
        self._countries.setText(" ".join(self._key.valid_countries))

    def _change(self, **fields: Any) -> None:
        # While `show_key` fills the controls, they report changes that the user did not make.
        if self.signalsBlocked():
            return
        key = replace(self._key, **fields)
        if key != self._key:
            self.changed.emit(key)
