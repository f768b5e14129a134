"""Settings that consist of blocking keys and of rules in the rule language."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from samewise.approaches.rules.judge import RuleJudge
from samewise.matching.settings import Settings
from samewise.rules.keys.files import dump_keys, parse_keys
from samewise.rules.keys.model import Key
from samewise.rules.language import syntax
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.ruleset import Ruleset, parse_rules
from samewise.standardise.elements import Supplied

_POSSIBLE = LEVEL_NAMES.index("Possible")


@dataclass(frozen=True)
class RuleSettings(Settings):
    """The keys say which records are compared, and the rules say at what level they match."""

    kind = "rules"
    gives_scores = False
    derives_keys = False
    needs_records = False

    name: str
    keys: tuple[Key, ...]
    ruleset: Ruleset
    # The Match rules of looser levels than this are left out.
    last_level: int = _POSSIBLE

    @staticmethod
    def from_json(saved: dict[str, Any]) -> RuleSettings:
        """Read back what `to_json` gave."""
        name = saved["name"]
        keys = parse_keys(saved["keys"])
        ruleset = parse_rules(saved["rules"], name=name)
        return RuleSettings(name, keys, ruleset, saved.get("last_level", _POSSIBLE))

    def to_json(self) -> dict[str, Any]:
        """Return the keys and the rules as text, with any included files written in."""
        saved: dict[str, Any] = {
            "kind": self.kind,
            "name": self.name,
            "keys": dump_keys(self.keys),
            "rules": self.ruleset.flat_text,
        }
        if self.last_level != _POSSIBLE:
            saved["last_level"] = self.last_level
        return saved

    def judge(self, supplied: Supplied) -> RuleJudge:
        """Bind the rules to the groups that the records supply."""
        plan = self.ruleset.bind(supplied)
        kept = plan.levels[: self.last_level + 1]
        left_out = (None,) * (len(plan.levels) - len(kept))
        return RuleJudge(self.keys, replace(plan, levels=kept + left_out))

    @property
    def loosest_level(self) -> int:
        """The loosest level whose Match rule is used."""
        return self.last_level

    def up_to_level(self, level: int) -> RuleSettings:
        """Return the same rules up to another level, under a name that says so."""
        name = self.name.removesuffix(_name_ending(self.last_level)) + _name_ending(level)
        return replace(self, name=name, last_level=level)

    @property
    def default_country(self) -> str | None:
        """The country that the rules declare, if any."""
        return self.ruleset.default_country

    @property
    def written_rules(self) -> Ruleset:
        """The rules, as they were parsed."""
        return self.ruleset

    @property
    def written_keys(self) -> tuple[Key, ...]:
        """All the keys, since none is derived."""
        return self.keys

    def with_keys(self, keys: tuple[Key, ...]) -> RuleSettings:
        """Return the same rules with other keys."""
        return replace(self, keys=keys)

    def named_groups(self) -> list[str]:
        """Return each group that a key or a rule names, in one spelling."""
        groups: list[str] = []
        for key in self.keys:
            for part in key.parts:
                groups += part.groups
        for file in self.ruleset.analysis.files.files:
            for _, node in file.tree.walk():
                if isinstance(node, syntax.Term):
                    groups += node.groups
                elif isinstance(node, syntax.Rule) and node.group:
                    groups.append(node.group)

        spellings = {group.casefold(): group for group in groups if group not in ("", ALL_GROUPS)}
        return list(spellings.values())


def _name_ending(level: int) -> str:
    return "" if level == _POSSIBLE else f" up to {LEVEL_NAMES[level]}"
