"""What the visual editor's commands do to the rows of an outline, and the choices that are valid there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from samewise.rules import editing
from samewise.rules.checking import Analysis, Definition
from samewise.rules.includes import includable
from samewise.rules.outline import Row
from samewise.rules.parsing import parse_tree
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.registry import MATCH
from samewise.rules.reshaping import (
    expression_at,
    expression_path,
    is_bare,
    junction_at,
    moved,
    reordered,
    without_parentheses,
)
from samewise.rules.splicing import EditError, Splice, checked, spliced
from samewise.rules.syntax import (
    Expression,
    Faulty,
    Include,
    Junction,
    Negation,
    Never,
    NodePath,
    Operator,
    Reference,
    Statement,
    children,
    walk,
)

_MARKER = Reference("The-part-that-moves")


class Edited(NamedTuple):
    """The new text, and the node in it that the edit made or changed."""

    text: str
    path: NodePath


class Place(NamedTuple):
    """As for `editing.insert_node`."""

    parent: NodePath
    position: int


def place_at(row: Row) -> Place:
    """Where a new part goes: last in a row that takes parts, and otherwise just after the row."""
    tree = row.file.tree
    if row.takes_parts:
        parent = expression_path(tree, row.subject_path)
        return Place(parent, len(node.parts) if isinstance(node := tree.at(parent), Junction) else 1)
    if isinstance(tree.at(row.path[:-1]), Junction):
        return Place(row.path[:-1], row.path[-1] + 1)
    return Place(row.path, 1)


def with_statement(text: str, statement: Statement, folder: Path | None) -> Edited:
    new = editing.add_statement(text, statement, folder=folder)
    places = [index for index, other in enumerate(parse_tree(new).statements) if other == statement]
    if not places:
        raise EditError("Mend the problems in the text first.")
    return Edited(new, (places[-1],))


def with_part(text: str, place: Place, part: Expression, folder: Path | None) -> Edited:
    _refuse_faulty(text, place.parent)
    return Edited(editing.insert_node(text, *place, part, folder=folder), (*place.parent, place.position))


def with_move(text: str, path: NodePath, place: Place, folder: Path | None) -> Edited:
    _refuse_faulty(text, path, place.parent)
    new, tree = editing.move_node(text, path, *place, folder=folder), parse_tree(text)
    # A move can empty and so remove what it leaves. To see where the part ends up, a marker makes the same move.
    marked = parse_tree(spliced(tree, [Splice(tree.at(path).span, _MARKER.name)]))
    arrived = parse_tree(moved(marked, path, *place, Operator.ALL))
    return Edited(new, next((where for where, node in arrived.walk() if node == _MARKER), path))


def with_statement_moved(text: str, row: Row, position: int, folder: Path | None) -> Edited:
    """To that position among its `peers`."""
    tree, places = parse_tree(text), row.peers()
    order = [index for index in places if index != row.path[0]]
    order.insert(position, row.path[0])
    if tree.faults:
        raise EditError("Mend the problems in the text first.")
    new = reordered(tree, {place: index for place, index in zip(places, order, strict=True) if place != index})
    return Edited(checked(text, new, folder), (places[order.index(row.path[0])],))


def grouped(text: str, rows: Sequence[Row], operator: Operator, partner: Expression, folder: Path | None) -> Edited:
    """Several rows become an all-of or any-of of their own. One alone is joined by the new `partner`."""
    tree = parse_tree(text)
    paths = sorted(expression_path(tree, row.path) for row in rows)
    first = paths[0]
    _refuse_faulty(text, *paths)
    if len(paths) > 1:
        new = editing.wrap_nodes(text, paths, operator, folder=folder)
        if len(paths) < len(children(tree.at(first[:-1]))):
            return Edited(new, first)
        if is_bare(expression_at(tree, first[:-1])):
            new = editing.wrap_nodes(new, [first[:-1]], operator, folder=folder)
        return Edited(new, first[:-1])
    while isinstance(node := parse_tree(text).at(first), Junction) and (len(node.parts) > 1 or node.groups):
        text = editing.wrap_nodes(text, [first], operator, folder=folder)
    return Edited(editing.insert_node(text, first, 1, partner, operator, folder=folder), (*first, 1))


def ungrouped(text: str, path: NodePath, folder: Path | None) -> Edited:
    """The parts of an all-of or any-of join those above it, or the rule itself."""
    tree = parse_tree(text)
    node = junction_at(tree, path)
    if len(path) == 2 and not node.groups:
        return Edited(spliced(tree, without_parentheses(node)), path)
    return Edited(editing.unwrap_node(text, path, folder=folder), path)


def with_not_switched(text: str, row: Row, folder: Path | None) -> Edited:
    path = expression_path(row.file.tree, row.path)
    _refuse_faulty(text, path)
    switch = editing.unwrap_node if isinstance(row.file.tree.at(path), Negation) else editing.negate_node
    return Edited(switch(text, path, folder=folder), path)


def read_part(written: str) -> Expression:
    """An expression from the clipboard."""
    tree = parse_tree(f"@never={{{written}\n}}")
    if tree.faults or len(tree.statements) != 1 or not isinstance(never := tree.statements[0], Never):
        raise EditError("The clipboard holds no part of a rule.")
    return never.body


def usable_references(row: Row) -> dict[str, list[str | None]]:
    """Each rule that the row's rule can use with no cycle, and the levels for it. None is the row's own level."""
    analysis, barred = row.analysis, _users(row)
    found: dict[str, list[str | None]] = {}
    for name in sorted(analysis.rule_names, key=lambda name: (name == MATCH, name.casefold())):
        for level in (*_level_names(analysis), None):
            targets = analysis.targets(Reference(name, level), row.level)
            if targets and barred.isdisjoint(targets):
                found.setdefault(name, []).append(level)
    return found


def free_levels(analysis: Analysis, name: str, group: str | None = None, own: int | None = None) -> list[str]:
    """The names of the levels at which a rule is not yet defined, and of the level `own`."""
    folded = None if group is None else group.casefold()
    taken = {rule.level for rule in analysis.rules.get(name.casefold(), ()) if rule.group == folded} - {own}
    return [level for level in _level_names(analysis) if analysis.levels[level.casefold()] not in taken]


def usable_includes(text: str, folder: Path | None) -> list[str]:
    """The files that bring no problem, and are not included yet."""
    present, found = {file.name for file in Analysis(text, folder).files.files}, []
    for name in includable(folder):
        try:
            editing.add_statement(text, Include(name), folder=folder)
        except EditError:
            continue
        found += [name] * (name not in present)
    return found


def _level_names(analysis: Analysis) -> list[str]:
    return list(dict.fromkeys([*LEVEL_NAMES, *(alias.name for _, alias in analysis.aliases.values())]))


def _users(row: Row) -> set[Definition]:
    """The row's own definition, and all that lead to it."""
    analysis, users = row.analysis, defaultdict(list)
    for definition in analysis.definitions:
        for _, node in walk(definition.statement):
            for target in analysis.targets(node, definition.level) if isinstance(node, Reference) else ():
                users[target].append(definition)
    waiting = [each for each in analysis.definitions if (each.file, each.index) == (row.file, row.path[0])]
    found = set()
    while waiting:
        if (definition := waiting.pop()) not in found:
            found.add(definition)
            waiting += users[definition]
    return found


def _refuse_faulty(text: str, *paths: NodePath) -> None:
    tree = parse_tree(text)
    if any(isinstance(tree.at(path), Faulty) for path in paths):
        raise EditError("This part cannot be read. Mend it in the text first.")
