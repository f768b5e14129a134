"""The abstract syntax tree (AST) holds rules as they are written.

Each parsed node knows its span in the text. Spans are ignored when nodes are compared, so the
editors also build nodes with no spans, to describe what they want written.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple, TypeAlias

from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.diagnostics import Span, SpanError

NodePath: TypeAlias = tuple[int, ...]
"""A path holds the index of a statement, then the index of a child at each step down.

The body of a rule is its child 0, so (2, 0, 1) is the second part of the third statement's body.
"""

_NO_SPAN = Span()


class Address(NamedTuple):
    """This identifies a node within a ruleset and the files that it includes.

    `file` is the name of an included file, or "" for the ruleset's own text.
    """

    file: str
    path: NodePath


class Operator(StrEnum):
    """An operator joins the parts of a junction."""

    ALL = "&"
    ANY = "|"


@dataclass(frozen=True, kw_only=True)
class _Node:
    """Every node has a span in the text."""

    span: Span = field(default=_NO_SPAN, compare=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class _NameAndLevelSpans:
    """A node that has a name and a level also knows where each of them stands."""

    name_span: Span = field(default=_NO_SPAN, compare=False, repr=False)
    level_span: Span = field(default=_NO_SPAN, compare=False, repr=False)


@dataclass(frozen=True, kw_only=True)
class Term(_Node):
    """This is the base class of expressions, any of which can name groups.

    In `#[Home].(A & B)`, `span` covers everything, `groups_span` covers `#[Home].` and
    `inner_span` covers `A & B`.
    """

    groups: tuple[str, ...] = ()
    groups_span: Span = field(default=_NO_SPAN, compare=False, repr=False)
    inner_span: Span = field(default=_NO_SPAN, compare=False, repr=False)


@dataclass(frozen=True)
class ElementTest(Term):
    """A test compares one element of two records, as in `Surname.Levenshtein[1]`."""

    comparison: Comparison


@dataclass(frozen=True)
class Reference(Term, _NameAndLevelSpans):
    """A reference uses another rule, as in `Name.L1`.

    The level is as written, so it may be an alias. None means the level of the enclosing rule.
    """

    name: str
    level: str | None = None


@dataclass(frozen=True)
class Junction(Term):
    """A junction is an all-of, `A & B`, or an any-of, `A | B`.

    Parentheses round a single part make a junction of one part, whose operator is ALL.
    """

    operator: Operator
    parts: tuple[Expression, ...]
    operator_spans: tuple[Span, ...] = field(default=(), compare=False, repr=False, kw_only=True)


@dataclass(frozen=True)
class Negation(Term):
    """A negation holds when its part does not, as in `!A`."""

    part: Expression


@dataclass(frozen=True)
class InvalidExpression(Term):
    """This keeps the text of an expression that could not be parsed."""

    text: str


Expression: TypeAlias = ElementTest | Reference | Junction | Negation | InvalidExpression


@dataclass(frozen=True)
class Rule(_Node, _NameAndLevelSpans):
    """A rule gives an expression a name at one level, as in `Name.L0 = {...}`.

    `group` is set if the rule is defined for one group only, as in `#Home.Tel.L0 = {...}`.
    """

    name: str
    level: str
    body: Expression
    group: str | None = None


@dataclass(frozen=True)
class Never(_Node):
    """`@never = {...}` keeps two records that meet its body out of one cluster."""

    body: Expression


@dataclass(frozen=True)
class Alias(_Node, _NameAndLevelSpans):
    """An alias gives a level another name, as in `define Sure as L0`."""

    name: str
    level: str


@dataclass(frozen=True)
class DefaultCountry(_Node):
    """`@default.country=GBR` gives the country of the records that state none."""

    code: str


@dataclass(frozen=True)
class Include(_Node):
    """`@include "names.rules"` brings in the statements of another file."""

    file: str


@dataclass(frozen=True)
class InvalidStatement(_Node):
    """This keeps text that is no statement.

    A rule whose left side can be parsed is a `Rule` with an `InvalidExpression` instead.
    """

    text: str


Statement: TypeAlias = Rule | Never | Alias | DefaultCountry | Include | InvalidStatement
SyntaxNode: TypeAlias = Statement | Expression


@dataclass(frozen=True, eq=False)
class SyntaxTree:
    """This is one parsed file: its text, statements, comments and syntax errors."""

    text: str
    statements: tuple[Statement, ...]
    comments: tuple[Span, ...] = ()
    errors: tuple[SpanError, ...] = ()

    @property
    def line_break(self) -> str:
        """Return the line break that the text uses."""
        return "\r\n" if "\r\n" in self.text else "\n"

    def node(self, path: NodePath) -> SyntaxNode:
        """Return the node at a path. Raise IndexError if there is none."""
        node: SyntaxNode = self.statements[path[0]]
        for index in path[1:]:
            node = children(node)[index]
        return node

    def parent(self, path: NodePath) -> SyntaxNode:
        """Return the parent of the expression at a path."""
        return self.node(path[:-1])

    def walk(self) -> Iterator[tuple[NodePath, SyntaxNode]]:
        """Yield every node with its path, in the order of the text."""
        for index, statement in enumerate(self.statements):
            yield from walk(statement, (index,))

    def path_of(self, wanted: SyntaxNode) -> NodePath | None:
        """Return the path of the first node that equals `wanted`, or None if there is none."""
        return next((path for path, node in self.walk() if node == wanted), None)

    def path_at(self, position: int) -> NodePath | None:
        """Return the path of the innermost node at a cursor, or None if there is none."""
        paths = [path for path, node in self.walk() if node.span.touches(position)]
        return paths[-1] if paths else None

    def comments_in(self, span: Span) -> tuple[Span, ...]:
        """Return the comments that start within a span."""
        first = bisect_left(self.comments, span.start, key=attrgetter("start"))
        last = bisect_left(self.comments, span.end, key=attrgetter("start"))
        return self.comments[first:last]


def children(node: SyntaxNode) -> tuple[Expression, ...]:
    """Return the nodes directly below a node."""
    match node:
        case Junction():
            return node.parts
        case Negation():
            return (node.part,)
        case Rule() | Never():
            return (node.body,)
    return ()


def walk(node: SyntaxNode, path: NodePath = ()) -> Iterator[tuple[NodePath, SyntaxNode]]:
    """Yield a node and all the nodes below it, each with its path, in the order of the text."""
    yield path, node
    for index, child in enumerate(children(node)):
        yield from walk(child, (*path, index))


def references_in(node: SyntaxNode) -> list[Reference]:
    """Return the references at or below a node, in the order of the text."""
    return [descendant for _, descendant in walk(node) if isinstance(descendant, Reference)]


def is_bare_junction(node: Expression) -> bool:
    """Return whether a parsed node is a junction without parentheses, as a rule's body can be."""
    return isinstance(node, Junction) and node.span == node.inner_span


def is_statement_path(path: NodePath) -> bool:
    """Return whether the path leads to a whole statement."""
    return len(path) == 1


def is_body_path(path: NodePath) -> bool:
    """Return whether the path leads to the whole body of a rule or a `@never`."""
    return len(path) == 2


def is_within(path: NodePath, ancestor: NodePath) -> bool:
    """Return whether the path leads to the node at `ancestor`, or to a node below it."""
    return path[: len(ancestor)] == ancestor


def ancestor_paths(path: NodePath) -> list[NodePath]:
    """Return the paths of the nodes above a node, from its statement down to its parent."""
    return [path[:length] for length in range(1, len(path))]
