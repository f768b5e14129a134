"""The list of approaches, and the loading of saved settings of any of them.

Each loader imports its approach when it is called, so that a run loads only the one that it uses.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.matching.settings import Settings


@dataclass(frozen=True)
class Approach:
    """One way to say what a match is."""

    # The "kind" of its saved settings.
    kind: str
    title: str
    # The suffix of its files in the library, without the dot.
    file_kind: str
    # This reads back what the settings' `to_json` gave.
    load: Callable[[dict[str, Any]], Settings]


def _load_rules(saved: dict[str, Any]) -> Settings:
    from samewise.approaches.rules.settings import RuleSettings

    return RuleSettings.from_json(saved)


def _load_scenarios(saved: dict[str, Any]) -> Settings:
    from samewise.approaches.scenarios.settings import ScenarioSettings

    return ScenarioSettings.from_json(saved)


def _load_automated(saved: dict[str, Any]) -> Settings:
    from samewise.approaches.automated.settings import Automated

    return Automated.from_json(saved)


def _load_exact(saved: dict[str, Any]) -> Settings:
    from samewise.approaches.exact.settings import ExactDuplicates

    return ExactDuplicates.from_json(saved)


APPROACHES = (
    Approach("rules", "Rules and keys", "rules", _load_rules),
    Approach("entity", "Entity based", "scenarios", _load_scenarios),
    Approach("custom", "Custom", "scenarios", _load_scenarios),
    Approach("automated", "Automated", "automated", _load_automated),
    Approach("exact", "Exact duplicates", "exact", _load_exact),
)


def find_approach(kind: object) -> Approach:
    """Return the approach whose settings are of this kind, or raise an error if there is none."""
    for approach in APPROACHES:
        if approach.kind == kind:
            return approach
    if kind is None:
        kinds = ", ".join(approach.kind for approach in APPROACHES)
        raise SamewiseError(f'The settings need a "kind", which is one of {kinds}.')
    raise SamewiseError(f'This version of Samewise does not know settings of the kind "{kind}".')


def settings_from_json(saved: dict[str, Any]) -> Settings:
    """Return the settings that were saved as this JSON object, whatever their approach."""
    return find_approach(saved.get("kind")).load(saved)
