"""The count of the rows that each step takes out of a mailing list."""

from __future__ import annotations

from collections.abc import Mapping

from samewise.gui.widgets.basic import Card, Label, empty_out, row


class StepCounts(Card):
    """Lists the rows of the list, those that each step removes, and those that are left."""

    def show_steps(self, steps: Mapping[str, int]) -> None:
        """Show the counts, or hide the card if there are none."""
        empty_out(self.body)
        self.body.setSpacing(2)
        for index, (step, count) in enumerate(steps.items()):
            is_total = index in (0, len(steps) - 1)
            number = f"{count:,}" if is_total or not count else f"−{count:,}"
            role = "" if is_total else "muted"
            self.body.addLayout(row(Label(step, role), None, Label(number, role)))
        self.setVisible(bool(steps))
