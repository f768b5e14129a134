"""The editor of each approach, in the order in which the Rules page offers them.

Each editor is imported when it is first made, so that the page loads only the approach in use.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from samewise.approaches.registry import find_approach

if TYPE_CHECKING:
    from samewise.gui.rules.approaches.automated_panel import AutomatedPanel
    from samewise.gui.rules.approaches.scenario_editor import ScenarioEditor
    from samewise.gui.state.session import Session

# An editor is a widget with `set_settings`, `settings` (which gives None while they are incomplete)
# and the signal `edited`.
Editor: TypeAlias = "AutomatedPanel | ScenarioEditor"


class ApproachEditor(NamedTuple):
    """A kind of settings from the registry, and the function that makes its editor."""

    kind: str
    # This is None for rules and keys, whose editors are part of the Rules page itself.
    make_editor: Callable[[Session], Editor] | None

    @property
    def title(self) -> str:
        """The name by which the user knows the approach."""
        return find_approach(self.kind).title


def _automated_editor(session: Session) -> Editor:
    from samewise.gui.rules.approaches.automated_panel import AutomatedPanel

    return AutomatedPanel(session)


def _scenario_editor(session: Session, kind: str) -> Editor:
    from samewise.gui.rules.approaches.scenario_editor import ScenarioEditor

    return ScenarioEditor(session, kind)


RULES_APPROACH = ApproachEditor("rules", None)
APPROACHES = (
    RULES_APPROACH,
    ApproachEditor("automated", _automated_editor),
    ApproachEditor("entity", partial(_scenario_editor, kind="entity")),
    ApproachEditor("custom", partial(_scenario_editor, kind="custom")),
)
