"""What a new threshold or a new model is worked out from: the session's standardised records and its decisions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from samewise.gui.session import Session
from samewise.matching.clustering import Decisions
from samewise.matching.prepared import Prepared
from samewise.progress import Progress

if TYPE_CHECKING:
    from samewise.store.store import Store

Basis: TypeAlias = Callable[[Progress], tuple[Prepared, Decisions]]


def store_behind(session: Session) -> Store | None:
    """The open store, if the session's result is a snapshot of it."""
    return session.store if session.snapshot else None


def result_basis(session: Session) -> Basis:
    """For a task, about the records of the session's result."""
    matched, ready, store = session.matched, session.preparation and session.preparation.ready, store_behind(session)
    snapshot = session.snapshot
    assert matched

    def work(progress: Progress) -> tuple[Prepared, Decisions]:
        from samewise.workspace.review import in_force

        decisions = in_force(snapshot, store.decisions()) if store and snapshot else Decisions()
        if ready and ready.records is matched.records and ready.context is matched.context:
            return ready, decisions
        return Prepared.within(matched.context, matched.records, progress), decisions

    return work


def learning_basis(session: Session) -> Basis | None:
    """The records of the open store, or else the inputs."""
    preparation = session.preparation
    if session.matched and (store_behind(session) or not preparation):
        return result_basis(session)
    return (lambda progress: (preparation.get(progress), Decisions())) if preparation else None
