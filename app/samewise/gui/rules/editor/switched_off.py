"""The banner that says what is switched off in the rules, and switches it on again."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QMenu

from samewise.core.wording import counted
from samewise.explain.findings import shortened
from samewise.gui.rules.editor.controller import TreeController
from samewise.gui.rules.widgets import menu_button
from samewise.gui.widgets.basic import Notice, plain_caption
from samewise.rules.editing.switching import switched_off


class SwitchedOffNotice(Notice):
    """It is hidden while nothing is switched off."""

    def __init__(self, controller: TreeController) -> None:
        self._controller = controller
        self._menu = QMenu()
        super().__init__("", "info", menu_button("Switch on", self._menu))
        self._menu.setParent(self, self._menu.windowFlags())

    def refresh(self) -> None:
        """List what is switched off in the text as it stands."""
        controller = self._controller
        items = switched_off(controller.document.text)
        self._menu.clear()
        for item in items:
            switch_on = partial(controller.run, partial(controller.switch_on, item))
            self._menu.addAction(plain_caption(shortened(item.caption)), switch_on)
        self.say(
            f"Switched off: {counted(len(items), 'rule or part', 'rules or parts')}."
            if items
            else ""
        )
