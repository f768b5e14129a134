"""What a new threshold or a new model is worked out from: the session's standardised records and its decisions."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np

from samewise.gui.session import Session
from samewise.matching.clustering import Decisions
from samewise.matching.prepared import Prepared
from samewise.progress import Progress

if TYPE_CHECKING:
    from samewise.store.snapshots import Snapshot
    from samewise.store.store import Store

Basis: TypeAlias = Callable[[Progress], tuple[Prepared, Decisions]]


def store_behind(session: Session) -> Store | None:
    """The open store, if the session's result is a snapshot of it."""
    return session.store if hasattr(session.matched, "internal_ids") else None


def result_basis(session: Session) -> Basis:
    """For a task, about the records of the session's result."""
    matched, ready, store = session.matched, session.preparation and session.preparation.ready, store_behind(session)
    assert matched

    def work(progress: Progress) -> tuple[Prepared, Decisions]:
        decisions = _decisions(store, cast("Snapshot", matched)) if store else Decisions()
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


def _decisions(store: Store, snapshot: Snapshot) -> Decisions:
    in_force = [one for one in store.decisions() if not one.suspended]
    rows = snapshot.rows_of([end.internal_id for one in in_force for end in (one.one, one.other)]).reshape(-1, 2)
    same, present = np.array([one.same for one in in_force], bool), (rows >= 0).all(axis=1)
    return Decisions(rows[same & present], rows[~same & present])
