"""This module gives the help that appears when the pointer rests on rule text."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from samewise.rules.comparators.registry import COMPARATORS, OUTCOMES
from samewise.rules.editing.highlighting import Token, TokenKind, highlight_line
from samewise.rules.entries import Names
from samewise.rules.language import lexer
from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import Span
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.registry import DIRECTIVES, ELEMENTS, FILTERS, MODIFIERS, FormEntry
from samewise.rules.language.sentences import syntax_sentence
from samewise.rules.language.syntax import ElementTest, NodePath, Reference, Rule, SyntaxTree

_REGISTRIES: Mapping[TokenKind, Names[Any]] = {
    TokenKind.ELEMENT: ELEMENTS,
    TokenKind.MODIFIER: MODIFIERS,
    TokenKind.FILTER: FILTERS,
    TokenKind.COMPARATOR: COMPARATORS,
    TokenKind.RESULT: OUTCOMES,
    TokenKind.DIRECTIVE: DIRECTIVES,
}
_GROUPS_HELP = (
    "Reads the columns of these groups. "
    "With several, any pairing of them may match; * is every group."
)


class Help(NamedTuple):
    """This is help on the token at `span`.

    It is plain text that may hold the user's own words, so escape it before showing it as HTML.
    """

    span: Span
    title: str
    text: str


def hover(text: str, position: int, *, folder: Path | None = None, within: str = "") -> Help | None:
    """Return help on the token that covers `position`, or None if there is none.

    The position is in the text itself, or else in the included file that `within` names.
    """
    analysis = Analysis(text, folder)
    tree = analysis.files.file_named(within).tree
    path = tree.path_at(position)
    if path is None:
        return None

    node_span = tree.node(path).span
    code = lexer.blank_comments(node_span.of(tree.text))
    token = _token_at(code, position - node_span.start)
    if token is None or token.kind in (TokenKind.PUNCTUATION, TokenKind.OPERATOR):
        return None

    written = token.span.of(code)
    paragraphs = _token_help(token.kind, written, analysis)
    paragraphs += _node_help(tree, path, position, analysis)
    if not paragraphs:
        return None
    return Help(token.span.shifted(node_span.start), written.rstrip("."), "\n".join(paragraphs))


def _token_at(code: str, position: int) -> Token | None:
    tokens, _ = highlight_line(code)
    return next((token for token in tokens if token.span.covers(position)), None)


def _token_help(kind: TokenKind, written: str, analysis: Analysis) -> list[str]:
    """Return the paragraphs that say what a word of the language means."""
    if kind is TokenKind.GROUP:
        return [_GROUPS_HELP]

    if kind is TokenKind.LEVEL:
        level = analysis.find_level(written)
        if level is None:
            return []
        name = LEVEL_NAMES[level]
        return [f"Level {level}, {name}. A rule true at a stricter level is true here too."]

    entry = _REGISTRIES[kind].find(written) if kind in _REGISTRIES else None
    if entry is None:
        return []
    if isinstance(entry, FormEntry):
        return [entry.help, entry.example]
    return [entry.help]


def _node_help(tree: SyntaxTree, path: NodePath, position: int, analysis: Analysis) -> list[str]:
    """Return the paragraphs that say what a test does, or how the rule of a name is defined."""
    node = tree.node(path)
    if isinstance(node, ElementTest):
        return [syntax_sentence(node) + "."]
    if isinstance(node, Rule) and node.name_span.touches(position):
        heading = syntax_sentence(node, analysis).removesuffix(" if")
        return [heading + ":", node.body.span.of(tree.text)]
    if isinstance(node, Reference) and node.name_span.touches(position):
        enclosing_level = analysis.statement_level(tree.statements[path[0]])
        return [definition.text for definition in analysis.resolve(node, enclosing_level)]
    return []
