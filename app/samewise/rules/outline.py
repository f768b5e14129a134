"""A ruleset as the rows of a tree, under headings."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from samewise.rules.checking import Analysis
from samewise.rules.includes import RuleFile
from samewise.rules.problems import Problem
from samewise.rules.registry import MATCH
from samewise.rules.reshaping import is_bare
from samewise.rules.sentences import syntax_sentence
from samewise.rules.syntax import (
    Address,
    Junction,
    Negation,
    Never,
    NodePath,
    Operator,
    Reference,
    Rule,
    Statement,
    SyntaxNode,
    Unreadable,
    children,
)


class Heading(StrEnum):
    UNREADABLE = "Text that cannot be read"
    LEVELS = "Match levels"
    NEVERS = "Never together"
    THEMES = "Themes"
    SETTINGS = "Settings"


_DECIDING = {
    Heading.LEVELS: "Pairs that get their level from this rule",
    Heading.NEVERS: "Pairs that match, and that this keeps apart",
    Heading.THEMES: "Pairs that another rule asks about, and that this is the strictest level to pass",
}


@dataclass(frozen=True)
class Row:
    """A node. A rule shares its row with its all-of or any-of, and a "not" with its part: that is the `subject`."""

    analysis: Analysis
    file: RuleFile
    path: NodePath

    @property
    def address(self) -> Address:
        return Address(self.file.name, self.path)

    @cached_property
    def node(self) -> SyntaxNode:
        return self.file.tree.at(self.path)

    @property
    def statement(self) -> Statement:
        return self.file.tree.statements[self.path[0]]

    @property
    def is_statement(self) -> bool:
        return len(self.path) == 1

    @property
    def level(self) -> int | None:
        """That of the rule that the row is in."""
        return self.analysis.levels.get(rule.level.casefold()) if isinstance(rule := self.statement, Rule) else None

    @cached_property
    def subject_path(self) -> NodePath:
        match self.node:
            case Rule(body=body) | Never(body=body) if is_bare(body):
                return (*self.path, 0)
            case Negation(part) if not isinstance(part, Negation):
                return (*self.path, 0)
        return self.path

    @cached_property
    def subject(self) -> SyntaxNode:
        return self.file.tree.at(self.subject_path)

    @property
    def takes_parts(self) -> bool:
        return isinstance(self.subject, Junction | Rule | Never)

    @property
    def sentence(self) -> str:
        own, subject = syntax_sentence(self.node), syntax_sentence(self.subject)
        if self.subject_path == self.path:
            return f"{own} this holds" if isinstance(self.node, Rule | Never) else own
        if self.is_statement:
            return f"{own} {subject.lower()}"
        if isinstance(self.subject, Junction):
            is_all = self.subject.operator is Operator.ALL
            return subject.replace("All", "Not all", 1) if is_all else subject.replace("Any", "None", 1)
        return f"Not: {subject}"

    @property
    def rules_out(self) -> bool:
        """Whether it is one of several parts that must all hold."""
        above = None if self.is_statement else self.file.tree.at(self.path[:-1])
        return isinstance(above, Junction) and above.operator is Operator.ALL and len(above.parts) > 1

    @property
    def deciding(self) -> str:
        """Which pairs count as decided by this row."""
        if self.is_statement:
            return _DECIDING.get(_heading(self.statement), "")
        if self.rules_out:
            return "Pairs that get this far, and that this rules out"
        return "Pairs that get this far, and that this lets through"

    def peers(self) -> list[int]:
        """The statements of its file that it can change places with, itself included. Match rules go by level."""
        heading = _heading(self.statement)
        rows = (Row(self.analysis, self.file, (index,)) for index in range(len(self.file.tree.statements)))
        alike = (row for row in rows if _heading(row.statement) is heading)
        return [row.path[0] for row in alike if heading is not Heading.LEVELS or row.level == self.level]

    def below(self) -> list[Row]:
        """Its parts or, under a reference, the definitions that it leads to."""
        if isinstance(subject := self.subject, Reference):
            targets = self.analysis.targets(subject, self.level)
            return [Row(self.analysis, target.file, (target.index,)) for target in targets]
        return [Row(self.analysis, self.file, (*self.subject_path, place)) for place in range(len(children(subject)))]

    def among(self, problems: list[Problem]) -> list[Problem]:
        """The problems that lie in this node."""
        start, end = self.node.span
        here = (problem for problem in problems if problem.file == self.file.name and problem.span.end)
        return [problem for problem in here if start <= problem.span.start < end]


def outline(analysis: Analysis) -> dict[Heading, list[Row]]:
    """Every statement of the ruleset and of the files that it includes. No heading is empty."""
    found: dict[Heading, list[Row]] = {heading: [] for heading in Heading}
    for file, index, statement in analysis.files.statements():
        found[_heading(statement)].append(Row(analysis, file, (index,)))
    found[Heading.LEVELS].sort(key=lambda row: row.level or 0)
    return {heading: rows for heading, rows in found.items() if rows}


def _heading(statement: Statement) -> Heading:
    match statement:
        case Rule():
            return Heading.LEVELS if statement.name.casefold() == MATCH.casefold() else Heading.THEMES
        case Never():
            return Heading.NEVERS
        case Unreadable():
            return Heading.UNREADABLE
    return Heading.SETTINGS
