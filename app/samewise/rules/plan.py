"""Rules as the engine runs them: every reference followed and every group settled.

Nodes compare by identity. A node that is used in several places is one object, and is evaluated once for a pair.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from samewise.rules.comparisons import Comparison

LEVEL_NAMES = ("Exact", "Close", "Probable", "Possible")
NO_MATCH = len(LEVEL_NAMES)


@dataclass(frozen=True, eq=False)
class Check:
    """A comparison of the left record's value in one group with the right record's in another, or the same."""

    comparison: Comparison
    left_group: str = ""
    right_group: str = ""


@dataclass(frozen=True, eq=False)
class AllOf:
    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class AnyOf:
    """With no parts it is false."""

    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Not:
    part: Node


@dataclass(frozen=True, eq=False)
class Named:
    """The definition of one rule at one level. The name serves explanation only."""

    name: str
    level: int
    part: Node


Node: TypeAlias = Check | AllOf | AnyOf | Not | Named


@dataclass(frozen=True)
class Plan:
    """`levels[i]` is the Match rule of level i, or None. Each of `nevers` keeps apart the records that meet it."""

    levels: tuple[Node | None, ...]
    nevers: tuple[Node, ...] = ()
    warnings: tuple[str, ...] = ()


def children(node: Node) -> tuple[Node, ...]:
    match node:
        case AllOf() | AnyOf():
            return node.parts
        case Not() | Named():
            return (node.part,)
    return ()


def walk(*roots: Node | None) -> Iterator[Node]:
    """Each node below the roots, once."""
    seen: set[Node] = set()
    waiting = [root for root in reversed(roots) if root]
    while waiting:
        if (node := waiting.pop()) not in seen:
            seen.add(node)
            waiting.extend(reversed(children(node)))
            yield node
