"""`store.decisions`: reviewers' decisions that two records are the same or different."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from samewise.store.maintenance.changes import describe_change, with_clusters
from samewise.store.maintenance.decisions import DecisionEditor, Pair, describe_decisions
from samewise.store.results import Change, Decision
from samewise.store.shared_state import SharedState
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction


class StoreDecisions:
    """The decisions of a store, which overrule its matching. They name records by internal ID.

    A decision that contradicts earlier ones raises ContradictionError. With `replacing`, those
    are withdrawn instead, and the change that is returned lists them.
    """

    def __init__(self, shared: SharedState) -> None:
        self._shared = shared

    def all(self) -> tuple[Decision, ...]:
        """Return every decision, including those that are suspended."""
        with self._shared.transaction() as (transaction, config):
            return describe_decisions(
                transaction, config, transaction.all(schema.DECISIONS).to_pylist()
            )

    def about(self, internal_ids: Iterable[int]) -> tuple[Decision, ...]:
        """Return the decisions about any of these records, including those that are suspended."""
        with self._shared.transaction() as (transaction, config):
            rows = transaction.find(schema.DECISIONS, list(internal_ids))
            return describe_decisions(transaction, config, rows.to_pylist())

    def add(
        self, first: int, second: int, same: bool, *, note: str = "", replacing: bool = False
    ) -> Change:
        """Decide that two records are the same, or different, and return what changed."""
        return self.add_all([(int(first), int(second))], same, note=note, replacing=replacing)

    def add_all(
        self, pairs: Sequence[Pair], same: bool, *, note: str = "", replacing: bool = False
    ) -> Change:
        """Make the same decision about each of some pairs, in one change, and return it."""

        def edit(editor: DecisionEditor) -> None:
            for first, second in pairs:
                editor.decide(first, second, same, note)

        action = "same" if same else "different"
        return change_decisions(self._shared, action, _records_in(pairs), edit, replacing)

    def withdraw(self, first: int, second: int) -> Change:
        """Remove the decision about two records, and return what changed."""
        return self.withdraw_all([(int(first), int(second))])

    def withdraw_all(self, pairs: Sequence[Pair]) -> Change:
        """Remove the decision about each of some pairs, in one change, and return it."""

        def edit(editor: DecisionEditor) -> None:
            for first, second in pairs:
                editor.withdrawn.append(editor.withdraw(first, second))

        return change_decisions(self._shared, "withdraw", _records_in(pairs), edit)

    def confirm(self, first: int, second: int, *, replacing: bool = False) -> Change:
        """Put the suspended decision about two records back in force, and return what changed."""
        ids = [int(first), int(second)]

        def edit(editor: DecisionEditor) -> None:
            editor.confirm(*ids)

        return change_decisions(self._shared, "confirm", ids, edit, replacing)


def _records_in(pairs: Sequence[Pair]) -> list[int]:
    return sorted(set().union(*pairs))


def change_decisions(
    shared: SharedState,
    action: str,
    ids: list[int],
    edit: Callable[[DecisionEditor], None],
    replacing: bool = False,
) -> Change:
    """Let `edit` change the decisions about the records `ids`, and commit that as one change."""
    with shared.transaction() as (transaction, config):
        editor = DecisionEditor(transaction, config, ids, replacing=replacing)
        edit(editor)
        effect = editor.finish()

        pending = describe_change(
            action, transaction, config, effect, np.array(sorted(ids), np.int64)
        )
        pending = with_clusters(pending, Transaction(transaction.base_tables), config)
        change = replace(
            pending.change, withdrawn=describe_decisions(transaction, config, editor.withdrawn)
        )
        return shared.commit_undoably(replace(pending, change=change))
