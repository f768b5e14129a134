"""Reviewers' decisions: which contradict which, and those that it takes to rearrange clusters."""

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
Row: TypeAlias = dict[str, Any]
# Beyond this many pairs across the parts of a split, each part is tied together and one record speaks for it.
_MOST_PAIRS_KEPT_APART = 2_000


def record_decisions(
    transaction: Transaction, pairs: Sequence[Pair], same: bool, note: str = ""
) -> None:
    """With no check. Nothing may be stored for these pairs yet."""
    about = {"same": same, "suspended": False, "note": note, **user_and_time()}
    rows = schema.DECISION.rows([{"key": one, "item": other, **about} for one, other in pairs])
    transaction.change(schema.DECISIONS, added=both_ways(rows))


def described(
    transaction: Transaction, config: StoreConfig, rows: Iterable[Row]
) -> tuple[Decision, ...]:
    """Each once, in the order of their records."""
    by_pair = {_ordered(row["key"], row["item"]): row for row in rows}
    if not by_pair:
        return ()
    known = reading.members(transaction, config, np.array(list(by_pair), np.int64).ravel())
    return tuple(
        Decision(
            known[one],
            known[other],
            row["same"],
            row["suspended"],
            row["note"],
            row["user"],
            row["time"],
        )
        for (one, other), row in sorted(by_pair.items())
    )


class DecisionEditor:
    """Changes to the decisions, staged one by one and then made by `finish`.

    `ids` are the records that may be named. With `replacing`, contradicted decisions are withdrawn and not refused.
    """

    def __init__(
        self,
        transaction: Transaction,
        config: StoreConfig,
        ids: Iterable[int],
        *,
        replacing: bool = False,
    ) -> None:
        if not config.compiled.clustering:
            raise SamewiseError(
                "This store forms no clusters, so there is nothing to decide. Add a clustering ruleset."
            )
        if not config.cluster_management:
            raise SamewiseError(
                "Cluster management is off for this store. Turn it on to change decisions."
            )
        self._transaction, self._config, self._replacing = transaction, config, replacing
        self._about: dict[int, dict[int, Row]] = defaultdict(dict)
        self._stored: dict[Pair, Row] = {}
        self._signature = user_and_time()
        self.withdrawn: list[Row] = []
        self._read(reading.existing_metadata(transaction, list(ids))["key"].tolist())

    def decide(self, one: int, other: int, same: bool, note: str) -> None:
        if one == other:
            raise SamewiseError("A decision is about two different records.")
        while contradicted := (self._against_joining if same else self._path)(one, other):
            self._overrule(contradicted, [row for row in contradicted if row["same"] != same][:1])
        self._set(
            {
                "key": one,
                "item": other,
                "same": same,
                "suspended": False,
                "note": note,
                **self._signature,
            }
        )

    def withdraw(self, one: int, other: int) -> Row:
        if other not in self._about[one]:
            raise NotFoundError("There is no decision about these two records.")
        del self._about[other][one]
        return self._about[one].pop(other)

    def confirm(self, one: int, other: int) -> None:
        row = self.withdraw(one, other)
        self.decide(one, other, row["same"], row["note"])

    def arrange(
        self, parts: Sequence[Sequence[int]], apart: Sequence[Sequence[int]], note: str
    ) -> None:
        """Have each of `parts` end in one cluster, and no two of the groups `apart` in the same."""
        part_of = {record: place for place, part in enumerate(parts) for record in part}
        against = [
            row
            for one, place in part_of.items()
            for other, row in self._about[one].items()
            if one < other
            and other in part_of
            and not row["suspended"]
            and row["same"] != (part_of[other] == place)
        ]
        self._overrule(against, against)
        if (
            sum(len(ones) * len(others) for ones, others in combinations(apart, 2))
            > _MOST_PAIRS_KEPT_APART
        ):
            for first, *rest in apart:
                self._join_all(first, rest, note)
            apart = [group[:1] for group in apart]
        for ones, others in combinations(apart, 2):
            for one, other in product(ones, others):
                if not self._holds(one, other, False):
                    self.decide(one, other, False, note)
        # A part may have hung together only through another, and @never may keep its pieces from joining.
        while pieces := [found for found in self._pieces(parts) if len(found) > 1]:
            for first, *rest in pieces:
                self._join_all(first, rest, note)

    def finish(self, transaction: Transaction | None = None) -> Effect:
        transaction = transaction or self._transaction
        now = {
            (one, other): row
            for one, own in self._about.items()
            for other, row in own.items()
            if one < other
        }
        old = [row for pair, row in self._stored.items() if now.get(pair) is not row]
        new = [row for pair, row in now.items() if self._stored.get(pair) is not row]
        transaction.change(
            schema.DECISIONS, *(both_ways(schema.DECISION.rows(rows)) for rows in (old, new))
        )
        ids = [row[end] for row in old + new for end in ("key", "item")]
        return recluster(transaction, self._config, np.array([*ids, *self._named], np.int64))

    def _read(self, ids: list[int]) -> None:
        """The decisions about these records, and about all that were decided the same as them."""
        self._named, seen = ids, set(ids)
        while ids:
            rows = self._transaction.find(schema.DECISIONS, ids).to_pylist()
            for row in rows:
                self._set(self._stored.setdefault(_ordered(row["key"], row["item"]), row))
            ids = list({row["item"] for row in rows if row["same"]} - seen)
            seen.update(ids)

    def _set(self, row: Row) -> None:
        self._about[row["key"]][row["item"]] = self._about[row["item"]][row["key"]] = row

    def _holds(self, one: int, other: int, same: bool) -> bool:
        row = self._about[one].get(other)
        return row is not None and row["same"] == same and not row["suspended"]

    def _overrule(self, contradicted: list[Row], withdrawn: list[Row]) -> None:
        if contradicted and not self._replacing:
            stored = [
                row
                for row in contradicted
                if self._stored.get(_ordered(row["key"], row["item"])) is row
            ]
            raise ContradictionError(
                described(self._transaction, self._config, stored or contradicted)
            )
        self.withdrawn += [self.withdraw(row["key"], row["item"]) for row in withdrawn]

    def _routes(self, start: int) -> dict[int, int]:
        """Each record that is the same as this one by decisions, with the next on its shortest way there."""
        routes, waiting = {start: start}, deque([start])
        while waiting:
            record = waiting.popleft()
            for other in sorted(self._about[record]):
                if other not in routes and self._holds(record, other, True):
                    routes[other] = record
                    waiting.append(other)
        return routes

    def _path(self, one: int, other: int) -> list[Row]:
        """The decisions that make two records the same, starting at the first."""
        routes, path = self._routes(other), []
        while one in routes and one != other:
            path.append(self._about[one][routes[one]])
            one = routes[one]
        return path

    def _against_joining(self, one: int, other: int) -> list[Row]:
        """The decisions that keep two records apart: those that say so, then those that lead to them."""
        theirs = self._routes(other)
        ends = [
            (a, b)
            for a in self._routes(one)
            for b in self._about[a]
            if b in theirs and self._holds(a, b, False)
        ]
        leading = [row for a, b in ends for row in self._path(one, a) + self._path(other, b)]
        return [self._about[a][b] for a, b in ends] + leading

    def _join_all(self, first: int, others: Iterable[int], note: str) -> None:
        joined = self._routes(first)
        for other in others:
            if other in joined:
                continue
            # A record in no decision contradicts none, and checking would take time for each.
            if self._about[other]:
                self.decide(other, first, True, note)
            else:
                self._set(
                    {
                        "key": first,
                        "item": other,
                        "same": True,
                        "suspended": False,
                        "note": note,
                        **self._signature,
                    }
                )

    def _pieces(self, parts: Sequence[Sequence[int]]) -> list[list[int]]:
        """For each part, its oldest record in each cluster that it would now lie in."""
        after = self.finish(self._transaction.copy()).after
        cluster_of = dict(after[["key", "cluster"]].tolist())
        return [
            sorted({cluster_of[one]: one for one in sorted(part, reverse=True)}.values())
            for part in parts
        ]


def _ordered(one: int, other: int) -> Pair:
    return min(one, other), max(one, other)
