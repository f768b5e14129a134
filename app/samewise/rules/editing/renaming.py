"""This module renames a rule or an alias, wherever it is used."""

from __future__ import annotations

import re
from pathlib import Path

from samewise.core.wording import shown
from samewise.rules.editing.text_edits import EditError, TextEdit, apply_checked
from samewise.rules.language import lexer
from samewise.rules.language.checking import Analysis
from samewise.rules.language.descriptions import describing_comments
from samewise.rules.language.diagnostics import Span
from samewise.rules.language.symbols import is_reserved_rule_name
from samewise.rules.language.syntax import Alias, Reference, Rule, SyntaxTree


def rename(text: str, position: int, new_name: str, *, folder: Path | None = None) -> str:
    """Return the text with the rule or alias at a cursor renamed.

    Raise EditError if that would change what the rules mean.
    """
    analysis = Analysis(text, folder)
    if analysis.tree.errors:
        raise EditError("Mend the underlined problems first: they may hide a use of the name.")
    check_name(new_name)

    old_name, is_level = _name_at(analysis.tree, position)
    _check_can_rename(analysis, old_name, new_name, is_level=is_level)

    find_uses = _level_uses if is_level else _rule_uses
    for file in analysis.files.files:
        if file is not analysis.files.root and find_uses(file.tree, old_name):
            raise EditError(
                f"{shown(old_name)} also stands in the included file {file.name}, "
                "so it must keep its name."
            )
    edits = [TextEdit(span, new_name) for span in find_uses(analysis.tree, old_name)]
    if not is_level:
        for comment in describing_comments(analysis.tree):
            if comment["name"].casefold() == old_name.casefold():
                edits.append(TextEdit(Span(*comment.span("name")), new_name))
    return apply_checked(analysis.tree, edits, folder)


def check_name(name: str) -> None:
    """Raise EditError unless the text is a valid name for a rule or an alias."""
    if not re.fullmatch(lexer.WORD, name):
        raise EditError(
            "A name starts with a letter, and holds only letters, digits, underscores and hyphens."
        )


def _name_at(tree: SyntaxTree, position: int) -> tuple[str, bool]:
    """Return the name at a cursor, and whether it names a level rather than a rule."""
    path = tree.path_at(position)
    node = tree.node(path) if path else None
    if isinstance(node, Alias):
        return node.name, True
    if not isinstance(node, Rule | Reference):
        raise EditError("Put the cursor on the name of a rule or an alias.")
    if node.level is not None and node.level_span.touches(position):
        return node.level, True
    return node.name, False


def _check_can_rename(analysis: Analysis, old_name: str, new_name: str, *, is_level: bool) -> None:
    """Raise EditError if the old name belongs to the language, or the new one is in use."""
    old_key = old_name.casefold()
    new_key = new_name.casefold()
    if is_level:
        is_reserved = old_key not in analysis.aliases
        is_taken = new_key in analysis.levels
    else:
        is_reserved = is_reserved_rule_name(old_key)
        is_taken = new_key in analysis.rules or is_reserved_rule_name(new_key)

    if is_reserved:
        raise EditError(f"{shown(old_name)} is part of the language, so it cannot be renamed.")
    if is_taken and new_key != old_key:
        raise EditError(f"The name {shown(new_name)} is taken.")


def _rule_uses(tree: SyntaxTree, name: str) -> list[Span]:
    """Return each span at which a rule's name is defined or used."""
    return [
        node.name_span
        for _, node in tree.walk()
        if isinstance(node, Rule | Reference) and node.name.casefold() == name.casefold()
    ]


def _level_uses(tree: SyntaxTree, name: str) -> list[Span]:
    """Return each span at which an alias is defined or used."""
    key = name.casefold()
    spans = []
    for _, node in tree.walk():
        if isinstance(node, Alias) and node.name.casefold() == key:
            spans.append(node.name_span)
        elif isinstance(node, Rule | Reference) and node.level and node.level.casefold() == key:
            spans.append(node.level_span)
    return spans
