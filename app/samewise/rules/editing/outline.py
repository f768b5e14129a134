"""The outline shows a ruleset as rows under headings. It is the model of the visual editor."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import Diagnostic
from samewise.rules.language.includes import RuleFile
from samewise.rules.language.sentences import syntax_sentence
from samewise.rules.language.symbols import is_match_rule
from samewise.rules.language.syntax import (
    Address,
    ElementTest,
    Expression,
    InvalidStatement,
    Junction,
    Negation,
    Never,
    NodePath,
    Operator,
    Reference,
    Rule,
    Statement,
    SyntaxNode,
    Term,
    ancestor_paths,
    children,
    is_bare_junction,
    is_statement_path,
)
from samewise.standardise.vocabulary import Element


class Heading(StrEnum):
    """The outline lists statements under these headings, in this order."""

    UNREADABLE = "Text that cannot be read"
    LEVELS = "Match levels"
    NEVERS = "Never together"
    THEMES = "Themes"
    SETTINGS = "Settings"


_STATEMENT_COUNT_DESCRIPTIONS = {
    Heading.LEVELS: "Pairs that get their level from this rule",
    Heading.NEVERS: "Pairs that match, and that this keeps apart",
    Heading.THEMES: (
        "Pairs that another rule asks about, and that this is the strictest level to pass"
    ),
}


@dataclass(frozen=True)
class OutlineRow:
    """A row shows the syntax node at `path` in `file`.

    To keep the outline short, a rule shares its row with the all-of or any-of that is its body, and
    a negation shares its row with its part. That second node is the row's `inner_node`. In any
    other row, `inner_node` is the same as `node`.
    """

    analysis: Analysis
    file: RuleFile
    path: NodePath

    @property
    def address(self) -> Address:
        """Return the file name and path of the row's node."""
        return Address(self.file.name, self.path)

    @cached_property
    def node(self) -> SyntaxNode:
        """Return the outermost node that the row shows."""
        return self.file.tree.node(self.path)

    @cached_property
    def inner_path(self) -> NodePath:
        """Return the path of `inner_node`."""
        node = self.node
        if isinstance(node, Rule | Never) and is_bare_junction(node.body):
            return (*self.path, 0)
        if isinstance(node, Negation) and not isinstance(node.part, Negation):
            return (*self.path, 0)
        return self.path

    @cached_property
    def inner_node(self) -> SyntaxNode:
        """Return the innermost node that the row shows."""
        return self.file.tree.node(self.inner_path)

    @property
    def expression(self) -> Expression:
        """Return the row's node or, for a rule or a `@never`, its body. Other rows have none."""
        node = self.node
        if isinstance(node, Rule | Never):
            return node.body
        assert isinstance(node, Expression)
        return node

    @property
    def statement_index(self) -> int:
        """Return the place in its file of the statement that holds the row."""
        return self.path[0]

    @property
    def statement(self) -> Statement:
        """Return the statement that holds the row."""
        return self.file.tree.statements[self.statement_index]

    @property
    def level(self) -> int | None:
        """Return the level of the rule that holds the row, or None if it has none."""
        return self.analysis.statement_level(self.statement)

    @property
    def is_statement(self) -> bool:
        """Return whether the row shows a whole statement, rather than a part of one."""
        return is_statement_path(self.path)

    @property
    def is_in_rule(self) -> bool:
        """Return whether the row shows a rule or a `@never`, or a part of one."""
        return isinstance(self.statement, Rule | Never)

    @property
    def is_in_theme(self) -> bool:
        """Return whether the row shows a theme, or a part of one."""
        return _heading_of(self.statement) is Heading.THEMES

    @property
    def is_included(self) -> bool:
        """Return whether the row comes from an included file, which makes it read-only."""
        return bool(self.file.name)

    @property
    def takes_parts(self) -> bool:
        """Return whether a new part can be put inside the row."""
        return isinstance(self.inner_node, Junction | Rule | Never)

    @property
    def rules_pairs_out(self) -> bool:
        """Return whether the row is one of several parts that must all hold."""
        if self.is_statement:
            return False
        parent = self.file.tree.parent(self.path)
        return (
            isinstance(parent, Junction)
            and parent.operator is Operator.ALL
            and len(parent.parts) > 1
        )

    @property
    def sentence(self) -> str:
        """Return the row in plain words, with no knowledge of the data."""
        return self.sentence_naming({})

    def sentence_naming(self, text_columns: Mapping[str, str]) -> str:
        """Return the row in plain words, given the name of each column of other text by group."""
        column = self._text_column(text_columns)
        if self.inner_path == self.path:
            sentence = syntax_sentence(self.node, self.analysis, column=column)
            return f"{sentence} this holds" if isinstance(self.node, Rule | Never) else sentence

        if self.is_statement:
            body_sentence = syntax_sentence(self.inner_node).lower()
            return f"{syntax_sentence(self.node, self.analysis)} {body_sentence}"

        # The row is a negation together with its part.
        return syntax_sentence(self.inner_node, self.analysis, holds=False, column=column)

    def _text_column(self, text_columns: Mapping[str, str]) -> str:
        """Return the name of the column of other text that the row must be testing, or ""."""
        test = self.inner_node
        if not isinstance(test, ElementTest):
            return ""
        if test.comparison.element is not Element.GENERIC_STRING:
            return ""
        if test.groups:
            return text_columns.get(test.groups[0], "") if len(test.groups) == 1 else ""
        if len(text_columns) == 1:
            return next(iter(text_columns.values()))

        # Groups can also come from a part above, or from wherever a theme is used.
        ancestors = [self.file.tree.node(path) for path in ancestor_paths(self.inner_path)]
        has_groups_above = any(isinstance(node, Term) and node.groups for node in ancestors)
        if has_groups_above or self.is_in_theme:
            return ""
        return text_columns.get("", "")

    def count_text(self, count: int) -> str:
        """Return the number of pairs that the row decides, with a word for what happens to them."""
        heading = _heading_of(self.statement) if self.is_statement else None
        if heading is Heading.LEVELS:
            return f"{count:,} matched"
        if heading is Heading.NEVERS:
            return f"{count:,} kept apart"
        if self.rules_pairs_out:
            return f"{count:,} ruled out"
        return f"{count:,} passed"

    @property
    def count_description(self) -> str:
        """Return which pairs are counted as decided by this row, in plain words."""
        if self.is_statement:
            return _STATEMENT_COUNT_DESCRIPTIONS.get(_heading_of(self.statement), "")
        if self.rules_pairs_out:
            return "Pairs that get this far, and that this rules out"
        return "Pairs that get this far, and that this lets through"

    def child_rows(self) -> list[OutlineRow]:
        """Return the rows of its parts or, for a reference, of the definitions that it leads to."""
        if isinstance(self.inner_node, Reference):
            targets = self.analysis.resolve(self.inner_node, self.level)
            return [OutlineRow(self.analysis, target.file, (target.index,)) for target in targets]
        return [
            OutlineRow(self.analysis, self.file, (*self.inner_path, index))
            for index in range(len(children(self.inner_node)))
        ]

    def peer_indexes(self) -> list[int]:
        """Return the indexes of the statements that its own can change places with, and its own.

        They are those of its file under the same heading. Match rules are listed by level, so they
        can change places only within one level.
        """
        heading = _heading_of(self.statement)
        indexes = []
        for index, statement in enumerate(self.file.tree.statements):
            if _heading_of(statement) is not heading:
                continue
            if heading is Heading.LEVELS and self.analysis.statement_level(statement) != self.level:
                continue
            indexes.append(index)
        return indexes

    def own_diagnostics(self, diagnostics: list[Diagnostic]) -> list[Diagnostic]:
        """Return those of the diagnostics that start within the row's node."""
        return [
            diagnostic
            for diagnostic in diagnostics
            if diagnostic.file == self.file.name
            and diagnostic.has_span
            and self.node.span.covers(diagnostic.span.start)
        ]


def outline(analysis: Analysis) -> dict[Heading, list[OutlineRow]]:
    """Return a row for each statement, included ones too. Empty headings are left out."""
    rows_by_heading: dict[Heading, list[OutlineRow]] = {heading: [] for heading in Heading}
    for file, index, statement in analysis.files.statements():
        rows_by_heading[_heading_of(statement)].append(OutlineRow(analysis, file, (index,)))
    rows_by_heading[Heading.LEVELS].sort(key=lambda row: row.level or 0)
    return {heading: rows for heading, rows in rows_by_heading.items() if rows}


def _heading_of(statement: Statement) -> Heading:
    match statement:
        case Rule():
            return Heading.LEVELS if is_match_rule(statement.name) else Heading.THEMES
        case Never():
            return Heading.NEVERS
        case InvalidStatement():
            return Heading.UNREADABLE
    return Heading.SETTINGS
