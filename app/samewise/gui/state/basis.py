"""Fetching the standardised records and the decisions that a new threshold or model is based on."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from samewise.core.progress import Progress
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import shown_snapshot
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.prepared import Prepared

Basis: TypeAlias = Callable[[Progress], tuple[Prepared, Decisions]]
"""A basis is called on a worker thread, and returns standardised records and their decisions."""


def result_basis(session: Session) -> Basis:
    """Return the basis for the records of the session's result."""
    # The session is read here, because the worker thread must not touch it.
    matched = session.matched
    assert matched
    snapshot = shown_snapshot(session)
    store = session.store
    ready = session.preparation.ready if session.preparation else None

    def fetch(progress: Progress) -> tuple[Prepared, Decisions]:
        # This is imported late, so that the window opens without loading the store.
        from samewise.review.decisions import in_force

        decisions = Decisions()
        if store and snapshot:
            decisions = in_force(snapshot, store.decisions.all())

        if ready and ready.records is matched.records and ready.context is matched.context:
            return ready, decisions
        return Prepared.within(matched.context, matched.records, progress), decisions

    return fetch


def learning_basis(session: Session) -> Basis | None:
    """Return the basis for the open store, else for the inputs, else for the result, else None."""
    preparation = session.preparation
    if session.matched and (session.store or not preparation):
        return result_basis(session)
    if not preparation:
        return None

    def fetch(progress: Progress) -> tuple[Prepared, Decisions]:
        return preparation.get(progress), Decisions()

    return fetch
