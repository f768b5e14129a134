"""This module finds where a name is defined, for the "Go to definition" command."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import Span, line_and_column
from samewise.rules.language.includes import RuleFile
from samewise.rules.language.syntax import Include, Reference, Rule


class Location(NamedTuple):
    """A location is a span in one file. For the ruleset's own text, `file` is ""."""

    file: str
    span: Span
    line: int
    column: int


def definition_at(
    text: str, position: int, *, folder: Path | None = None, within: str = ""
) -> Location | None:
    """Return where the rule, alias or included file at a cursor is defined, or else None.

    The cursor is in the text itself, or else in the included file that `within` names.
    """
    analysis = Analysis(text, folder)
    file = analysis.files.file_named(within)
    path = file.tree.path_at(position)
    if path is None:
        return None
    node = file.tree.node(path)
    statement_index = path[0]

    if isinstance(node, Include) and statement_index in file.included:
        return _location(file.included[statement_index], Span())

    if isinstance(node, Rule | Reference) and node.level and node.level_span.touches(position):
        alias_key = node.level.casefold()
        if alias_key in analysis.aliases:
            alias_file, alias = analysis.aliases[alias_key]
            return _location(alias_file, alias.name_span)

    if isinstance(node, Reference):
        enclosing_level = analysis.statement_level(file.tree.statements[statement_index])
        return _rule_location(analysis, node, enclosing_level)
    return None


def _rule_location(
    analysis: Analysis, reference: Reference, enclosing_level: int | None
) -> Location | None:
    """Return the loosest definition that a reference leads to, or else its rule's last one."""
    definitions = analysis.resolve(reference, enclosing_level)
    if not definitions:
        definitions = analysis.definitions_of(reference.name)
    if not definitions:
        return None
    definition = definitions[-1]
    assert isinstance(definition.statement, Rule)
    return _location(definition.file, definition.statement.name_span)


def _location(file: RuleFile, span: Span) -> Location:
    line, column = line_and_column(file.tree.text, span.start)
    return Location(file.name, span, line, column)
