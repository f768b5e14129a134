"""A plan holds rules as the engine runs them, with every reference and group resolved.

Nodes compare by identity. A node that is used in several places is one object, so it is evaluated
only once for a pair of records.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.descriptions import Description

LEVEL_NAMES = ("Exact", "Close", "Probable", "Possible")
# A cluster's status is its match level, or "Unique" if it has only one record.
STATUS_NAMES = (*LEVEL_NAMES, "Unique")
# The level of a pair that meets no Match rule. It sorts after every real level.
NO_MATCH = len(LEVEL_NAMES)


@dataclass(frozen=True, eq=False)
class Check:
    """This compares the left record's value in one group with the right record's in another.

    The two groups are usually the same, and "" is the default group.
    """

    comparison: Comparison
    left_group: str = ""
    right_group: str = ""


@dataclass(frozen=True, eq=False)
class AllOf:
    """This holds if every one of its parts does."""

    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class AnyOf:
    """This holds if at least one of its parts does, so with no parts it never holds."""

    parts: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Not:
    """This holds if its part does not."""

    part: Node


@dataclass(frozen=True, eq=False)
class Named:
    """This is one rule at one level, and holds if its part does. The rest is for explanations."""

    name: str
    level: int
    part: Node
    description: Description | None = None


Node: TypeAlias = Check | AllOf | AnyOf | Not | Named


@dataclass(frozen=True)
class Plan:
    """A plan holds the root nodes that the engine evaluates.

    `levels[i]` is the Match rule of level i, or None if there is none. Each of `nevers` keeps
    apart the records that meet it.
    """

    levels: tuple[Node | None, ...]
    nevers: tuple[Node, ...] = ()
    warnings: tuple[str, ...] = ()


def children(node: Node) -> tuple[Node, ...]:
    """Return the nodes directly below a node."""
    match node:
        case AllOf() | AnyOf():
            return node.parts
        case Not() | Named():
            return (node.part,)
    return ()


def walk(*roots: Node | None) -> Iterator[Node]:
    """Yield the roots and every node below them, depth first. A shared node is yielded once."""
    visited: set[Node] = set()
    stack = [root for root in reversed(roots) if root]
    while stack:
        node = stack.pop()
        if node not in visited:
            visited.add(node)
            stack.extend(reversed(children(node)))
            yield node
