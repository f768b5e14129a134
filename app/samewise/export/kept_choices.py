"""The golden rules, keep rule and line-ups that a store keeps for all its exports."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING

from samewise.export.spec import Export, Pick, Rule

if TYPE_CHECKING:
    from samewise.store.store import Store

_STORE_KEY = "golden-record choices"


@dataclass(frozen=True)
class KeptChoices:
    """The parts of an export that say how rows are merged. They hold no record values."""

    keep: Rule = Export.keep
    rules: dict[str, Rule] = field(default_factory=dict)
    line_up: dict[str, str] = field(default_factory=dict)

    @staticmethod
    def of(export: Export) -> KeptChoices:
        """Return the choices that an export makes."""
        return KeptChoices(export.keep, dict(export.rules), dict(export.line_up))

    @staticmethod
    def load(store: Store) -> KeptChoices:
        """Return the store's choices, or the defaults if it keeps none."""
        saved = store.values.get(_STORE_KEY)
        if not saved:
            return KeptChoices()
        rules = {column: _load_rule(rule) for column, rule in saved["rules"].items()}
        return KeptChoices(_load_rule(saved["keep"]), rules, saved["line_up"])

    def save(self, store: Store) -> None:
        """Replace the store's choices with these."""
        if self != KeptChoices.load(store):
            store.values.update(_STORE_KEY, asdict(self))

    def applied_to(self, export: Export) -> Export:
        """Return the export with these choices wherever it makes none of its own."""
        keep = export.keep
        if keep == Export.keep:
            keep = self.keep

        # The export's rules go last, since of two rules for one name or address the later holds.
        rules = {column: rule for column, rule in self.rules.items() if column not in export.rules}
        return replace(
            export, keep=keep, rules=rules | export.rules, line_up=self.line_up | export.line_up
        )


def _load_rule(saved: dict[str, str]) -> Rule:
    return Rule(Pick(saved["pick"]), saved["by"])
