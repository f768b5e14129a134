"""The dialog in which the user edits the blocking keys of entity-based scenarios."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QListWidget, QWidget

from samewise.approaches.scenarios.model import MOST_OWN_KEYS
from samewise.core.naming import unused_name
from samewise.gui.rules.keys.form import KeyForm
from samewise.gui.widgets.basic import Label, button, column, named, row, scrolling
from samewise.gui.widgets.messages import Dialog
from samewise.rules.keys.model import Key, KeyPart
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

_ADVICE = (
    "Only records that share a key are compared. Once you change these keys, "
    "they stay as they are when you edit the scenarios."
)


class EntityKeysDialog(Dialog):
    """Starts from the user's own keys, or else the derived ones.

    `save` is called with the edited keys, or with none if they are just the derived ones.
    """

    def __init__(
        self,
        parent: QWidget,
        own_keys: tuple[Key, ...],
        derived_keys: tuple[Key, ...],
        supplied: Supplied,
        save: Callable[[tuple[Key, ...]], object],
    ) -> None:
        self._keys = list(own_keys or derived_keys)
        self._derived_keys = derived_keys
        self._supplied = supplied
        self._save = save

        self._list = named(QListWidget(), "Keys")
        self._form = KeyForm()
        self._add_button = button("Add a key", self._add_key, "link", "add")
        self._remove_button = button("Remove", self._remove_key, "link", "delete")
        toolbar = row(self._add_button, self._remove_button, None, gap=2)
        advice = Label(_ADVICE, "muted", wrap=True)
        form = scrolling(column(self._form))
        super().__init__(parent, "Keys", advice, self._list, toolbar, form, action="Use these keys")
        self.buttons.insertWidget(0, button("Restore the automatic keys", self._restore))

        self._list.currentRowChanged.connect(self._show_key)
        self._form.changed.connect(self._replace_key)
        self._list_keys(selected=0)
        self.resize(860, 600)

    def submit(self) -> None:
        """Save the keys as they stand."""
        # Moving the focus makes a field that is still being edited keep its text.
        self.main_button.setFocus()
        keys = tuple(self._keys)
        self._save(() if keys == self._derived_keys else keys)
        self.accept()

    def _list_keys(self, selected: int) -> None:
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems([key.description for key in self._keys])
            self._list.setCurrentRow(selected)
        self._add_button.setEnabled(len(self._keys) < MOST_OWN_KEYS)
        self._remove_button.setEnabled(len(self._keys) > 1)
        self._show_key(selected)

    def _show_key(self, index: int) -> None:
        self._form.setVisible(bool(self._keys))
        if self._keys:
            self._form.show_key(self._keys[index], self._supplied)

    def _replace_key(self, key: Key) -> None:
        index = self._list.currentRow()
        self._keys[index] = key
        self._list.item(index).setText(key.description)
        self._show_key(index)

    def _add_key(self) -> None:
        name = unused_name("Key", [key.description for key in self._keys], " ")
        self._keys.append(Key(name, (KeyPart(Element.SURNAME),)))
        self._list_keys(selected=len(self._keys) - 1)

    def _remove_key(self) -> None:
        index = self._list.currentRow()
        del self._keys[index]
        self._list_keys(selected=min(index, len(self._keys) - 1))

    def _restore(self) -> None:
        self._keys = list(self._derived_keys)
        self._list_keys(selected=0)
