"""Reviewers' decisions: which contradict each other, and which are needed to rearrange clusters."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from itertools import combinations, product
from typing import Any, TypeAlias

import numpy as np

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.store import reading
from samewise.store.config import StoreConfig
from samewise.store.conversion import Effect
from samewise.store.errors import ContradictionError
from samewise.store.history import user_and_time
from samewise.store.maintenance.operations import both_ways, recluster
from samewise.store.results import Decision
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

Pair: TypeAlias = tuple[int, int]
# A row of the table of decisions. Its "key" and "item" are the internal IDs of the two records.
Row: TypeAlias = dict[str, Any]

# If it would take more decisions than this to keep every pair across some groups apart, each group
# is tied together instead, and only their first records are kept apart.
_MOST_PAIRS_KEPT_APART = 2_000


def record_decisions(
    transaction: Transaction, pairs: Sequence[Pair], same: bool, note: str = ""
) -> None:
    """Store decisions about pairs that have none, without looking for contradictions."""
    made_by = user_and_time()
    rows = [_new_row(first, second, same, note, made_by) for first, second in pairs]
    transaction.change(schema.DECISIONS, added=both_ways(schema.DECISION.rows(rows)))


def describe_decisions(
    transaction: Transaction, config: StoreConfig, rows: Iterable[Row]
) -> tuple[Decision, ...]:
    """Return the decisions in these rows, each once, sorted by the IDs of their records."""
    by_pair = {_pair_of(row): row for row in rows}
    if not by_pair:
        return ()

    members = reading.members(transaction, config, np.array(list(by_pair), np.int64).ravel())
    several_sources = len(config.layouts) > 1
    decisions = []
    for (first, second), row in sorted(by_pair.items()):
        details = (row["same"], row["suspended"], row["note"], row["user"], row["time"])
        decisions.append(Decision(members[first], members[second], *details, several_sources))
    return tuple(decisions)


class DecisionEditor:
    """Collects changes to the decisions, which `finish` then makes.

    Only the records `ids` may be named. A decision that contradicts earlier ones raises
    ContradictionError. With `replacing`, those are withdrawn instead, and listed in `withdrawn`.
    """

    def __init__(
        self,
        transaction: Transaction,
        config: StoreConfig,
        ids: Iterable[int],
        *,
        replacing: bool = False,
    ) -> None:
        _check_decisions_allowed(config)
        self.withdrawn: list[Row] = []
        self._transaction = transaction
        self._config = config
        self._replacing = replacing
        self._made_by = user_and_time()
        self._ids: list[int] = reading.existing_metadata(transaction, list(ids))["key"].tolist()
        # The decisions as they are stored, and as they stand after the edits so far. The latter is
        # a graph: `_graph[a][b]` and `_graph[b][a]` are the same row.
        self._stored: dict[Pair, Row] = {}
        self._graph: dict[int, dict[int, Row]] = defaultdict(dict)
        self._load()

    def decide(self, first: int, second: int, same: bool, note: str) -> None:
        """Decide that two records are the same, or that they are different."""
        if first == second:
            raise SamewiseError("A decision is about two different records.")

        # Withdraw as little as possible: one opposing decision at a time, until none is in the way.
        while True:
            contradicted = self._contradicted_by(first, second, same)
            if not contradicted:
                break
            opposing = [row for row in contradicted if row["same"] != same]
            self._overrule(contradicted, opposing[:1])
        self._put(_new_row(first, second, same, note, self._made_by))

    def withdraw(self, first: int, second: int) -> Row:
        """Remove the decision about two records, and return it."""
        if second not in self._graph[first]:
            raise NotFoundError("There is no decision about these two records.")
        del self._graph[second][first]
        return self._graph[first].pop(second)

    def confirm(self, first: int, second: int) -> None:
        """Make the decision about two records again, so that it is not suspended."""
        row = self.withdraw(first, second)
        self.decide(first, second, row["same"], row["note"])

    def arrange(
        self, parts: Sequence[Sequence[int]], apart: Sequence[Sequence[int]], note: str
    ) -> None:
        """Add decisions so that each of `parts` is in one cluster, and no two of `apart` are."""
        contradicted = self._contradicted_by_parts(parts)
        self._overrule(contradicted, contradicted)
        self._keep_apart(apart, note)

        # A part may have hung together only through another part, and a rule of @never may keep
        # its pieces from joining. So pieces are tied together until every part is whole.
        while True:
            broken_parts = [pieces for pieces in self._pieces(parts) if len(pieces) > 1]
            if not broken_parts:
                break
            for pieces in broken_parts:
                self._tie_together(pieces, note)

    def finish(self) -> Effect:
        """Write the changes to the transaction, and update the clusters."""
        return self._write(self._transaction)

    def _load(self) -> None:
        """Read the decisions about the named records, and about all that are the same as those."""
        waiting = self._ids
        seen = set(waiting)
        while waiting:
            rows = self._transaction.find(schema.DECISIONS, waiting).to_pylist()
            for row in rows:
                # Each decision is stored twice, and the row that is read first stands for both.
                self._put(self._stored.setdefault(_pair_of(row), row))
            waiting = list({row["item"] for row in rows if row["same"]} - seen)
            seen.update(waiting)

    def _write(self, transaction: Transaction) -> Effect:
        current = {}
        for first, rows in self._graph.items():
            for second, row in rows.items():
                if first < second:
                    current[first, second] = row

        # Rows are never altered, so a decision is unchanged if it is the very same object.
        removed = [row for pair, row in self._stored.items() if current.get(pair) is not row]
        added = [row for pair, row in current.items() if self._stored.get(pair) is not row]
        transaction.change(
            schema.DECISIONS,
            both_ways(schema.DECISION.rows(removed)),
            both_ways(schema.DECISION.rows(added)),
        )

        affected = list(self._ids)
        for row in removed + added:
            affected += _pair_of(row)
        return recluster(transaction, self._config, np.array(affected, np.int64))

    def _put(self, row: Row) -> None:
        first, second = _pair_of(row)
        self._graph[first][second] = row
        self._graph[second][first] = row

    def _is_decided(self, first: int, second: int, *, same: bool) -> bool:
        """Return whether a decision that is not suspended says this of the two records."""
        row = self._graph[first].get(second)
        return row is not None and row["same"] == same and not row["suspended"]

    def _overrule(self, contradicted: list[Row], to_withdraw: list[Row]) -> None:
        """Withdraw decisions if that is allowed, or else raise an error that names the conflict."""
        if contradicted and not self._replacing:
            stored = [row for row in contradicted if self._stored.get(_pair_of(row)) is row]
            named = describe_decisions(self._transaction, self._config, stored or contradicted)
            raise ContradictionError(named)
        for row in to_withdraw:
            self.withdrawn.append(self.withdraw(row["key"], row["item"]))

    def _contradicted_by(self, first: int, second: int, same: bool) -> list[Row]:
        """Return the decisions that together say the opposite of a new one."""
        if not same:
            return self._chain(first, second)

        # Two records are kept apart if any that is the same as one differs from any that is the
        # same as the other. Those decisions come first, and then the chains that lead to them.
        same_as_second = self._next_steps(second)
        separating = []
        chains = []
        for near in self._next_steps(first):
            for far in self._graph[near]:
                if far in same_as_second and self._is_decided(near, far, same=False):
                    separating.append(self._graph[near][far])
                    chains += self._chain(first, near) + self._chain(second, far)
        return separating + chains

    def _contradicted_by_parts(self, parts: Sequence[Sequence[int]]) -> list[Row]:
        """Return the decisions of "same" across the parts, and of "different" within one."""
        part_of: dict[int, int] = {}
        for index, part in enumerate(parts):
            part_of |= dict.fromkeys(part, index)

        contradicted = []
        for first in part_of:
            for second, row in self._graph[first].items():
                if first < second and second in part_of and not row["suspended"]:
                    in_one_part = part_of[first] == part_of[second]
                    if row["same"] != in_one_part:
                        contradicted.append(row)
        return contradicted

    def _next_steps(self, goal: int) -> dict[int, int]:
        """Map each record that decisions make the same as `goal` to the next on its way there.

        This is a breadth-first search, so the ways are the shortest.
        """
        next_steps = {goal: goal}
        waiting = deque([goal])
        while waiting:
            record = waiting.popleft()
            for neighbour in sorted(self._graph[record]):
                if neighbour not in next_steps and self._is_decided(record, neighbour, same=True):
                    next_steps[neighbour] = record
                    waiting.append(neighbour)
        return next_steps

    def _chain(self, start: int, goal: int) -> list[Row]:
        """Return the decisions of "same" that lead from one record to another, if any do."""
        next_steps = self._next_steps(goal)
        chain = []
        record = start
        while record in next_steps and record != goal:
            chain.append(self._graph[record][next_steps[record]])
            record = next_steps[record]
        return chain

    def _keep_apart(self, groups: Sequence[Sequence[int]], note: str) -> None:
        """Decide that the records of each group are different from those of every other."""
        pair_count = sum(len(left) * len(right) for left, right in combinations(groups, 2))
        if pair_count > _MOST_PAIRS_KEPT_APART:
            for group in groups:
                self._tie_together(group, note)
            groups = [group[:1] for group in groups]

        for left, right in combinations(groups, 2):
            for first, second in product(left, right):
                if not self._is_decided(first, second, same=False):
                    self.decide(first, second, False, note)

    def _tie_together(self, records: Sequence[int], note: str) -> None:
        """Decide that each record is the same as the first, unless decisions say so already."""
        first, *others = records
        already_tied = self._next_steps(first)
        for other in others:
            if other in already_tied:
                continue
            if self._graph[other]:
                self.decide(other, first, True, note)
            else:
                # A record that is in no decision contradicts none, so the slow check is skipped.
                self._put(_new_row(first, other, True, note, self._made_by))

    def _pieces(self, parts: Sequence[Sequence[int]]) -> list[list[int]]:
        """Return for each part its oldest record in each of the clusters that it would lie in."""
        metadata = self._write(self._transaction.copy()).after
        cluster_of = dict(metadata[["key", "cluster"]].tolist())

        pieces = []
        for part in parts:
            oldest_by_cluster: dict[int, int] = {}
            for record in sorted(part):
                oldest_by_cluster.setdefault(cluster_of[record], record)
            pieces.append(list(oldest_by_cluster.values()))
        return pieces


def _check_decisions_allowed(config: StoreConfig) -> None:
    if not config.compiled.clustering:
        raise SamewiseError(
            "This store forms no clusters, so there is nothing to decide. Add a clustering ruleset."
        )
    if not config.cluster_management:
        raise SamewiseError(
            "Cluster management is off for this store. Turn it on to change decisions."
        )


def _new_row(first: int, second: int, same: bool, note: str, made_by: dict[str, str]) -> Row:
    return {"key": first, "item": second, "same": same, "suspended": False, "note": note, **made_by}


def _pair_of(row: Row) -> Pair:
    """Return the internal IDs of a decision's two records, the lower first."""
    return min(row["key"], row["item"]), max(row["key"], row["item"])
