"""The dialog that keeps a tried pair as an example."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtWidgets import (
    QWidget,
)

from samewise.evaluate.examples import Example, TypedPair
from samewise.evaluate.store_examples import KeptExample
from samewise.gui.rules.widgets import line_edit
from samewise.gui.widgets.basic import (
    Choice,
    Label,
)
from samewise.gui.widgets.messages import Dialog
from samewise.rules.language.plan import LEVEL_NAMES

# The index of each caption is the match level that it stands for.
EXPECTATION_CAPTIONS = (*(f"Should match as {name}" for name in LEVEL_NAMES), "Should not match")


class KeepExampleDialog(Dialog):
    """Asks for the right answer for a pair and for a note, to keep the pair as an example."""

    def __init__(
        self,
        parent: QWidget,
        pair: TypedPair,
        level: int,
        stored_record_ids: tuple[int, ...],
        keep: Callable[[KeptExample], object],
    ) -> None:
        self._keep = keep
        self._pair = pair
        self._stored_record_ids = stored_record_ids
        self._expected = Choice("The right answer", enumerate(EXPECTATION_CAPTIONS))
        self._expected.set_value(level)
        self._note = line_edit("Note", hint="What it shows, such as: a nickname")

        if stored_record_ids:
            where = (
                "These records are from the store, "
                "so the example is kept in it and erased with them."
            )
        else:
            where = "Both records are saved as plain text beside the rules."
        parts = (self._expected, self._note, Label(where, "muted", wrap=True))
        super().__init__(parent, "Keep as an example", *parts, action="Keep")

    def submit(self) -> None:
        """Close the dialog, and ask for the example to be kept."""
        example = Example(self._pair, self._expected.currentIndex(), self._note.text().strip())
        self.accept()
        self._keep(KeptExample(example, self._stored_record_ids))
