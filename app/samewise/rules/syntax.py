"""Rules as they are written: a tree whose nodes know their place in the text.

Nodes compare by what they say and not by where they stand, so the same classes describe what an edit is to write.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from samewise.rules.comparisons import Comparison
from samewise.rules.problems import FaultError, Span

NodePath: TypeAlias = tuple[int, ...]
"""The index of a statement, then of a child at each step down. A rule's expression is its child 0."""


class Address(NamedTuple):
    """`file` is "" for the ruleset's own text, else the name of an included file."""

    file: str
    path: NodePath


class Operator(StrEnum):
    ALL = "&"
    ANY = "|"


NOWHERE = Span()


@dataclass(frozen=True, kw_only=True)
class Placed:
    span: Span = field(default=NOWHERE, compare=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class Term(Placed):
    """`span` takes in the node's groups and parentheses; `core` leaves them out."""

    groups: tuple[str, ...] = ()
    groups_span: Span = field(default=NOWHERE, compare=False, repr=False)
    core: Span = field(default=NOWHERE, compare=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class NameAndLevel:
    name_span: Span = field(default=NOWHERE, compare=False, repr=False)
    level_span: Span = field(default=NOWHERE, compare=False, repr=False)


@dataclass(frozen=True)
class ElementTest(Term):
    comparison: Comparison


@dataclass(frozen=True)
class Reference(Term, NameAndLevel):
    """The level is as written, perhaps an alias. With none it is that of the enclosing rule."""

    name: str
    level: str | None = None


@dataclass(frozen=True)
class Junction(Term):
    """Parentheses round a single part make a junction of one, whose operator is ALL."""

    operator: Operator
    parts: tuple[Expression, ...]
    operator_spans: tuple[Span, ...] = field(default=(), compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Negation(Term):
    part: Expression


@dataclass(frozen=True)
class Faulty(Term):
    """A part of an expression that has a problem."""

    text: str


Expression: TypeAlias = ElementTest | Reference | Junction | Negation | Faulty


@dataclass(frozen=True)
class Rule(Placed, NameAndLevel):
    """`group` is set where the rule is defined for one group only."""

    name: str
    level: str
    body: Expression
    group: str | None = None


@dataclass(frozen=True)
class Never(Placed):
    body: Expression


@dataclass(frozen=True)
class Alias(Placed, NameAndLevel):
    name: str
    level: str


@dataclass(frozen=True)
class DefaultCountry(Placed):
    code: str


@dataclass(frozen=True)
class Include(Placed):
    file: str


@dataclass(frozen=True)
class Unreadable(Placed):
    """Text that is no statement. A rule whose left side can be read is a `Rule` with a `Faulty` body instead."""

    text: str


Statement: TypeAlias = Rule | Never | Alias | DefaultCountry | Include | Unreadable
SyntaxNode: TypeAlias = Statement | Expression


@dataclass(frozen=True, eq=False)
class Tree:
    text: str
    statements: tuple[Statement, ...]
    comments: tuple[Span, ...] = ()
    faults: tuple[FaultError, ...] = ()

    def at(self, path: NodePath) -> SyntaxNode:
        """Raises IndexError if there is no such node."""
        node: SyntaxNode = self.statements[path[0]]
        for index in path[1:]:
            node = children(node)[index]
        return node

    def walk(self) -> Iterator[tuple[NodePath, SyntaxNode]]:
        """Every node, in the order of the text."""
        for index, statement in enumerate(self.statements):
            yield from walk(statement, (index,))

    def comments_in(self, span: Span) -> tuple[Span, ...]:
        first, last = (bisect_left(self.comments, position, key=lambda comment: comment.start) for position in span)
        return self.comments[first:last]

    @property
    def line_break(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def path_at(self, position: int) -> NodePath | None:
        """The innermost node at a cursor."""
        paths = [path for path, node in self.walk() if node.span.touches(position)]
        return paths[-1] if paths else None


def children(node: SyntaxNode) -> tuple[Expression, ...]:
    match node:
        case Junction():
            return node.parts
        case Negation():
            return (node.part,)
        case Rule() | Never():
            return (node.body,)
    return ()


def walk(node: SyntaxNode, path: NodePath = ()) -> Iterator[tuple[NodePath, SyntaxNode]]:
    yield path, node
    for index, child in enumerate(children(node)):
        yield from walk(child, (*path, index))
