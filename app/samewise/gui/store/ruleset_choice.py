"""The drop-down list of the store's rulesets."""

from __future__ import annotations

from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.widgets.basic import Choice


class RulesetChoice(Choice):
    """The value of this list is the name of one of the store's rulesets."""

    def __init__(self, session: Session) -> None:
        super().__init__("Ruleset")
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._link = StoreLink.of(session)
        self._link.caught_up.connect(self._list_rulesets)
        self._list_rulesets()

    def _list_rulesets(self) -> None:
        details = self._link.details
        rulesets = details.rulesets if details else ()
        names = [ruleset.name for ruleset in rulesets]
        listed_names = [self.itemText(index) for index in range(self.count())]
        # Filling the list again would lose the user's choice.
        if names != listed_names:
            self.set_options((name, name) for name in names)
