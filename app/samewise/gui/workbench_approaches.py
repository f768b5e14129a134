"""The ways to say what a match is, each with its editor."""

from __future__ import annotations

from typing import NamedTuple


class Approach(NamedTuple):
    """`kind` is that of `Settings.to_json`. `editor` is "module:Class", and is given the session and `arguments`.

    It has `set_settings(Settings)`, `settings() -> Settings | None` and the signal `edited`.
    """

    kind: str
    title: str
    editor: str = ""
    arguments: tuple[object, ...] = ()


# The editors of the first are part of the Rules page.
APPROACHES = (
    Approach("rules", "Rules and keys"),
    Approach("automated", "Automated", "automated_panel:AutomatedPanel"),
    Approach("entity", "Entity based", "scenario_editor:ScenarioEditor", ("entity",)),
    Approach("custom", "Custom", "scenario_editor:ScenarioEditor", ("custom",)),
)  # fmt: skip
