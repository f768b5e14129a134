"""Settings of any kind, read back from what `Settings.to_json` gave."""

from __future__ import annotations

from typing import Any

from samewise.errors import SamewiseError
from samewise.matching.settings import RuleSettings, Settings


def settings_from_json(saved: dict[str, Any]) -> Settings:
    kind = saved.get("kind")
    if kind == "rules":
        return RuleSettings.from_json(saved)
    if kind in ("entity", "custom"):
        from samewise.matching.scenarios import ScenarioSettings

        return ScenarioSettings.from_json(saved)
    if kind == "automated":
        from samewise.matching.automated import Automated

        return Automated.from_json(saved)
    raise SamewiseError(f'This version of Samewise does not know settings of the kind "{kind}".')
