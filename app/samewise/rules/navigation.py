"""What the name at a cursor means: help on it, its definition, and renaming it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from samewise.rules import lexicon
from samewise.rules.checking import Analysis, Definition
from samewise.rules.highlighting import Kind, highlight_line
from samewise.rules.includes import RuleFile
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.problems import Span, line_and_column
from samewise.rules.registry import (
    COMPARATORS,
    DIRECTIVES,
    ELEMENTS,
    FILTERS,
    MATCH,
    MODIFIERS,
    OUTCOMES,
    FormEntry,
    Names,
)
from samewise.rules.sentences import syntax_sentence
from samewise.rules.splicing import EditError, Splice, checked, spliced
from samewise.rules.syntax import Alias, ElementTest, Include, Reference, Rule, SyntaxNode, Tree
from samewise.wording import shown

_NAMES: Mapping[Kind, Names[Any]] = {
    Kind.ELEMENT: ELEMENTS,
    Kind.MODIFIER: MODIFIERS,
    Kind.FILTER: FILTERS,
    Kind.COMPARATOR: COMPARATORS,
    Kind.RESULT: OUTCOMES,
    Kind.DIRECTIVE: DIRECTIVES,
}
_GROUPS_HELP = "Reads the columns of these groups. With several, any pairing of them may match; * is every group."


class Help(NamedTuple):
    """Plain text that may hold the user's own words, so it must be escaped before it is shown as HTML."""

    span: Span
    title: str
    text: str


class Location(NamedTuple):
    """`file` is "" and `path` None within the text itself. `span` is in that file's text."""

    file: str
    path: Path | None
    span: Span
    line: int
    column: int


def hover(text: str, position: int, *, folder: Path | None = None, within: str = "") -> Help | None:
    """Help on the name, number or groups whose character is at `position`, in the text or `within` an included file."""
    analysis = Analysis(text, folder)
    tree = analysis.files.named(within).tree
    node = _node_at(tree, position)
    if node is None:
        return None
    code = lexicon.without_comments(node.span.of(tree.text))
    tokens = (token for token in highlight_line(code)[0] if token.span.touches(position - node.span.start))
    token = next((token for token in tokens if position - node.span.start < token.span.end), None)
    if token is None or token.kind in (Kind.PUNCTUATION, Kind.OPERATOR):
        return None
    written = token.span.of(code)
    paragraphs = [_GROUPS_HELP] if token.kind is Kind.GROUP else []
    if entry := _NAMES[token.kind].find(written) if token.kind in _NAMES else None:
        paragraphs += [entry.help, *([entry.example] if isinstance(entry, FormEntry) else [])]
    if token.kind is Kind.LEVEL and (level := analysis.levels.get(written.casefold())) is not None:
        paragraphs.append(f"Level {level}, {LEVEL_NAMES[level]}. A rule true at a stricter level is true here too.")
    if isinstance(node, ElementTest) or (isinstance(node, Rule) and node.name_span.touches(position)):
        paragraphs.append(syntax_sentence(node).removesuffix(" if") + ("." if isinstance(node, ElementTest) else ":"))
    if isinstance(node, Rule) and node.name_span.touches(position):
        paragraphs.append(node.body.span.of(tree.text))
    if isinstance(node, Reference) and node.name_span.touches(position):
        targets = _targets(analysis, tree, node, position)
        paragraphs += (each.statement.span.of(each.file.tree.text) for each in targets)
    span = Span(node.span.start + token.span.start, node.span.start + token.span.end)
    return Help(span, written.rstrip("."), "\n".join(paragraphs)) if paragraphs else None


def definition_at(text: str, position: int, *, folder: Path | None = None, within: str = "") -> Location | None:
    """Where the rule, alias or included file at a cursor is defined."""
    analysis = Analysis(text, folder)
    here = analysis.files.named(within)
    node, path = _node_at(here.tree, position), here.tree.path_at(position)
    if isinstance(node, Include) and path and (file := here.included.get(path[0])):
        return _location(file, Span())
    if not isinstance(node, Rule | Reference):
        return None
    if node.level and node.level_span.touches(position) and node.level.casefold() in analysis.aliases:
        file, alias = analysis.aliases[node.level.casefold()]
        return _location(file, alias.name_span)
    if isinstance(node, Reference):
        targets = _targets(analysis, here.tree, node, position) or analysis.rules.get(node.name.casefold(), [])
        if targets and isinstance(rule := targets[-1].statement, Rule):
            return _location(targets[-1].file, rule.name_span)
    return None


def rename(text: str, position: int, new_name: str, *, folder: Path | None = None) -> str:
    """Renames the rule or alias at a cursor wherever it stands. Raises EditError if that would change the meaning."""
    analysis = Analysis(text, folder)
    node = _node_at(analysis.tree, position)
    if analysis.tree.faults:
        raise EditError("Mend the underlined problems first: they may hide a use of the name.")
    checked_name(new_name)
    if not isinstance(node, Rule | Reference | Alias):
        raise EditError("Put the cursor on the name of a rule or an alias.")
    on_level = not isinstance(node, Alias) and node.level is not None and node.level_span.touches(position)
    is_alias = on_level or isinstance(node, Alias)
    written = node.level or "" if on_level else node.name
    old, new = written.casefold(), new_name.casefold()
    if old not in analysis.aliases if is_alias else _is_reserved(old):
        raise EditError(f"{shown(written)} is part of the language, so it cannot be renamed.")
    if new != old and (new in analysis.levels if is_alias else new in analysis.rules or _is_reserved(new)):
        raise EditError(f"The name {shown(new_name)} is taken.")
    for file in analysis.files.files[1:]:
        if _uses(file.tree, old, is_alias):
            raise EditError(f"{shown(written)} also stands in the included file {file.name}, so it must keep its name.")
    splices = [Splice(span, new_name) for span in _uses(analysis.tree, old, is_alias)]
    return checked(text, spliced(analysis.tree, splices), folder)


def checked_name(name: str) -> str:
    """Raises EditError unless it could name a rule or an alias."""
    if not re.fullmatch(lexicon.WORD, name):
        raise EditError("A name starts with a letter, and holds only letters, digits, underscores and hyphens.")
    return name


def _is_reserved(name: str) -> bool:
    return name == MATCH.casefold() or ELEMENTS.find(name) is not None


def _uses(tree: Tree, name: str, is_alias: bool) -> list[Span]:
    spans = []
    for _, node in tree.walk():
        if isinstance(node, Alias if is_alias else Rule | Reference) and node.name.casefold() == name:
            spans.append(node.name_span)
        elif is_alias and isinstance(node, Rule | Reference) and (node.level or "").casefold() == name:
            spans.append(node.level_span)
    return spans


def _node_at(tree: Tree, position: int) -> SyntaxNode | None:
    path = tree.path_at(position)
    return tree.at(path) if path else None


def _targets(analysis: Analysis, tree: Tree, reference: Reference, position: int) -> list[Definition]:
    statement = tree.at((tree.path_at(position) or ())[:1])
    enclosing = analysis.levels.get(statement.level.casefold()) if isinstance(statement, Rule) else None
    return analysis.targets(reference, enclosing)


def _location(file: RuleFile, span: Span) -> Location:
    return Location(file.name, file.path, span, *line_and_column(file.tree.text, span.start))
