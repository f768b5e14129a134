"""The keys and rules of the built-in presets, from which the scored approaches borrow."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from samewise.core.shipped import RULESETS
from samewise.rules.keys.files import parse_keys
from samewise.rules.keys.model import Key
from samewise.rules.language.plan import Named, Plan, walk
from samewise.rules.language.ruleset import Ruleset, parse_rules
from samewise.standardise.countries.registry import preset_country


@cache
def preset_keys(country: str, kind: str) -> tuple[Key, ...]:
    """Return the keys of the country's preset of a kind such as "Household"."""
    return parse_keys(_preset_text(country, kind, ".json"))


@cache
def preset_rules(country: str, kind: str) -> Ruleset:
    """Return the rules of the country's preset of a kind such as "Household"."""
    return parse_rules(_preset_text(country, kind, ".rules"))


def themes_named(plan: Plan, names: Sequence[str]) -> list[Named]:
    """Return the nodes of the plan's themes that have these names."""
    return [node for node in walk(*plan.levels) if isinstance(node, Named) and node.name in names]


def _preset_text(country: str, kind: str, suffix: str) -> str:
    path = RULESETS / f"{preset_country(country)}_{kind}_Default{suffix}"
    return path.read_text("utf-8")
