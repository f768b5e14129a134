"""Settings of any kind, read back from what `Settings.to_json` gave."""

from __future__ import annotations

from typing import Any

from samewise.errors import SamewiseError
from samewise.matching.settings import RuleSettings, Settings


def settings_from_json(saved: dict[str, Any]) -> Settings:
    if saved.get("kind") == "rules":
        return RuleSettings.from_json(saved)
    raise SamewiseError(f'This version of Samewise does not know settings of the kind "{saved.get("kind")}".')
