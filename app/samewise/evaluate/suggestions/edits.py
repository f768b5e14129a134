"""The edits that can be suggested, each with its sentence and the change that it makes.

An edit finds its rule by what the rule says, and not by where it stands. It can therefore be made
to a copy of a preset, whose statements are in another order.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeAlias

from samewise.approaches.rules.settings import RuleSettings
from samewise.rules.editing import operations
from samewise.rules.editing.text_edits import EditError, apply_checked, surround
from samewise.rules.keys.model import Key
from samewise.rules.language.includes import RuleFiles
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.printer import expression_text, implied_element
from samewise.rules.language.registry import MATCH
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import (
    Expression,
    Junction,
    Never,
    NodePath,
    Operator,
    Rule,
    Statement,
    is_bare_junction,
)

TextChange: TypeAlias = Callable[[str, Path | None], str]
"""A change takes rule text and the folder of its included files, and returns the new text."""


class EditKind(Enum):
    """The kinds of edit. A list of suggestions has few of any one kind."""

    ADD_ALTERNATIVE = auto()
    ADD_NEVER = auto()
    DROP_NEVER = auto()
    NARROW_NEVER = auto()
    REQUIRE = auto()
    CHANGE_TEST = auto()
    REMOVE_PART = auto()
    ADD_KEY = auto()
    REMOVE_KEY = auto()


class Place(NamedTuple):
    """A statement, and the path from it down to one of its nodes."""

    statement: Statement
    path: NodePath = ()


@dataclass(frozen=True, eq=False)
class Edit:
    """One small change to the rules, to the keys, or to both."""

    kind: EditKind
    sentence: str
    change: TextChange | None = None
    added_key: Key | None = None
    removed_key: Key | None = None

    def text_after(self, text: str, folder: Path | None) -> str:
        """Return rule text with the edit made. Raise EditError if its rule is not there."""
        return self.change(text, folder) if self.change else text

    def keys_after(self, keys: tuple[Key, ...]) -> tuple[Key, ...]:
        """Return the keys with the edit made."""
        kept = [key for key in keys if key != self.removed_key]
        if self.added_key:
            kept.append(self.added_key)
        return tuple(kept)

    def applied_to(self, settings: RuleSettings) -> RuleSettings:
        """Return the settings with the edit made, and with any included files written in."""
        ruleset = settings.ruleset
        if self.change:
            ruleset = parse_rules(self.change(ruleset.flat_text, None), name=ruleset.name)
        return replace(settings, keys=self.keys_after(settings.keys), ruleset=ruleset)


def removing(place: Place) -> TextChange:
    """Return the change that removes a statement, or a part of one."""

    def change(text: str, folder: Path | None) -> str:
        text, path = _located(text, folder, place)
        return operations.remove_nodes(text, [path], folder=folder)

    return change


def replacing(place: Place, node: Expression) -> TextChange:
    """Return the change that puts an expression in the place of another."""

    def change(text: str, folder: Path | None) -> str:
        text, path = _located(text, folder, place)
        return operations.replace_node(text, path, node, folder=folder)

    return change


def extending(statement: Rule | Never, operator: Operator, part: Expression) -> TextChange:
    """Return the change that joins one more part to the whole body of a statement."""

    def change(text: str, folder: Path | None) -> str:
        text, path = _located(text, folder, Place(statement, (0,)))
        tree = parse_tree(text)
        body = tree.node(path)
        assert isinstance(body, Expression)

        # The new part has a line of its own, and the rest stays as its author laid it out.
        line_start = text.rfind("\n", 0, body.span.start) + 1
        indent = " " * (body.span.start - line_start)
        part_text = expression_text(part, implied_element(statement), nested=True)
        addition = f"{tree.line_break}{indent}{operator} {part_text}"
        if isinstance(body, Junction) and is_bare_junction(body) and body.operator is not operator:
            return apply_checked(tree, surround(body.span, "(", ")" + addition), folder)
        return apply_checked(tree, surround(body.span, "", addition), folder)

    return change


def adding_alternative(loosest_rule: Rule | None, alternative: Expression) -> TextChange:
    """Return the change that adds a way to match at the loosest level, whose rule may be None."""
    if loosest_rule:
        return extending(loosest_rule, Operator.ANY, alternative)
    return partial(_add_statement, Rule(MATCH, LEVEL_NAMES[-1], alternative))


def adding_never(condition: Expression) -> TextChange:
    """Return the change that adds a @never."""
    return partial(_add_statement, Never(condition))


def _add_statement(statement: Statement, text: str, folder: Path | None) -> str:
    return operations.add_statement(text, statement, folder=folder)


def _located(text: str, folder: Path | None, place: Place) -> tuple[str, NodePath]:
    """Return the text and the path of a place. Included files are written in if it is in one."""
    path = parse_tree(text).path_of(place.statement)
    if path is None:
        text = RuleFiles(text, folder, "").flat_text()
        path = parse_tree(text).path_of(place.statement)
    if path is None:
        raise EditError("The rule that this suggestion edits has been changed.")
    return text, (*path, *place.path)
