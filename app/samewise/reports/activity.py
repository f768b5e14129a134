"""What has been decided in a store, and what has changed there since its last refresh."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from samewise.reports.parts import Figures, Grid, Part, Section
from samewise.store.actions import describe_action

if TYPE_CHECKING:
    from samewise.store.results import Event
    from samewise.store.store import Store

_EVENTS_AT_ONCE = 1000
_REFRESH = "refresh"
_BUILD = "build"


@dataclass(frozen=True)
class Activity:
    """Counts of a store's decisions and changes. It names no record and no user."""

    same: int
    different: int
    suspended: int
    last_load: Event | None
    """The last refresh that was not undone, or else the making of the store, if it is logged."""
    changes: dict[str, int]
    """How often each action was taken since then, and not undone."""

    @staticmethod
    def of(store: Store) -> Activity:
        """Read the activity of an unlocked store."""
        decisions = store.decisions.all()
        in_force = [decision for decision in decisions if not decision.suspended]
        same = sum(decision.same for decision in in_force)

        last_load = None
        changes: Counter[str] = Counter()
        for event in _latest_first(store):
            action = event.action.removeprefix("undo ").removeprefix("redo ")
            changes[action] += -1 if event.action.startswith("undo ") else 1
            if action in (_REFRESH, _BUILD) and changes[action] > 0:
                last_load = event
                del changes[action]
                break

        return Activity(
            same=same,
            different=len(in_force) - same,
            suspended=len(decisions) - len(in_force),
            last_load=last_load,
            changes={action: count for action, count in changes.most_common() if count > 0},
        )

    def sections(self) -> list[Section]:
        """Return the report's sections on the decisions and on the changes."""
        return [self._decisions_section(), self._changes_section()]

    def _decisions_section(self) -> Section:
        heading = "Decisions"
        if not (self.same or self.different or self.suspended):
            return Section(heading, ("Nobody has decided about any pair of records.",))

        figures = [
            (f"{self.same:,}", "decided to be the same"),
            (f"{self.different:,}", "decided to be different"),
        ]
        text = "Each decision is about a pair of records, and holds when the store is refreshed."
        if self.suspended:
            figures.append((f"{self.suspended:,}", "to be confirmed"))
            text += " One that is to be confirmed has no effect until it is answered in Review."
        return Section(heading, (Figures(tuple(figures)), text))

    def _changes_section(self) -> Section:
        heading = "What has changed since the store was made"
        parts: list[Part] = []
        if self.last_load:
            time = datetime.fromisoformat(self.last_load.time).astimezone()
            day = f"{time.day} {time:%B %Y}"
            if self.last_load.action == _BUILD:
                parts.append(f"The store was made on {day}, and has not been refreshed.")
            else:
                heading = "The last refresh, and what has changed since"
                parts.append(f"The store was refreshed on {day}: {self.last_load.outcome}.")

        if not self.changes:
            return Section(heading, (*parts, "Nothing has changed since."))
        rows = tuple(
            (describe_action(action).capitalize(), f"{count:,}")
            for action, count in self.changes.items()
        )
        return Section(heading, (*parts, Grid(("Since then", "Times"), rows, numbers=True)))


def _latest_first(store: Store) -> Iterator[Event]:
    """Yield the events of the log, reading no further back than is needed."""
    events = store.history.events(_EVENTS_AT_ONCE)
    while events:
        yield from events
        events = store.history.events(_EVENTS_AT_ONCE, before=events[-1].number)
