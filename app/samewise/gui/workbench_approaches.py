"""The approaches to matching that the Rules page offers, each with its editor."""

from __future__ import annotations

from typing import NamedTuple


class Approach(NamedTuple):
    """One way to say what a match is.

    `kind` is the "kind" that its settings are saved with. `editor` names a widget class as
    "module:Class", which is called with the session and then `arguments`. The widget must have
    `set_settings(Settings)`, `settings() -> Settings | None` and the signal `edited`.
    """

    kind: str
    title: str
    editor: str = ""
    arguments: tuple[object, ...] = ()


# This approach names no editor, because the rule and key editors are built into the Rules page.
RULES_APPROACH = Approach("rules", "Rules and keys")

APPROACHES = (
    RULES_APPROACH,
    Approach("automated", "Automated", "automated_panel:AutomatedPanel"),
    Approach("entity", "Entity based", "scenario_editor:ScenarioEditor", ("entity",)),
    Approach("custom", "Custom", "scenario_editor:ScenarioEditor", ("custom",)),
)
