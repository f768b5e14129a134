"""Checked rules to a plan, given the elements and groups that the data has."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

from samewise import shipped
from samewise.rules import lexicon
from samewise.rules.checking import Analysis, Definition
from samewise.rules.comparisons import Comparison, Outcome
from samewise.rules.includes import SUFFIX
from samewise.rules.keys import ALL_GROUPS
from samewise.rules.limits import MOST_BOUND_NODES
from samewise.rules.plan import LEVEL_NAMES, AllOf, AnyOf, Check, Named, Node, Not, Plan
from samewise.rules.problems import MOST_PROBLEMS, FaultError, Problem, RuleError, Span
from samewise.rules.registry import MATCH
from samewise.rules.syntax import (
    Address,
    ElementTest,
    Expression,
    Junction,
    Negation,
    NodePath,
    Operator,
    Reference,
    Rule,
    children,
    walk,
)
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element
from samewise.wording import listed, shown

Trace: TypeAlias = Mapping[Address, tuple[Node, ...]]
"""The plan nodes of each syntax node: one for each pairing of groups, none if it is unused."""
Pairing: TypeAlias = tuple[str, str] | None
"""The groups of the left and the right record, or None where no group has been named."""


@dataclass(frozen=True, eq=False)
class Step:
    """A node of the plan where the text puts it. Its `parts` are tried in order, until one holds or, if it
    `needs_all`, until one fails. One that only gathers pairings of groups, or levels, has no `address`."""

    node: Node
    parts: tuple[Step, ...] = ()
    needs_all: bool = False
    address: Address | None = None


class Binding(NamedTuple):
    """`match` has the Match rules for its parts, from the strictest, and `never` the @never rules."""

    plan: Plan
    trace: Trace
    warnings: tuple[Problem, ...]
    match: Step
    never: Step


def bind(analysis: Analysis, supplied: Supplied) -> Binding:
    binder = _Binder(analysis, supplied)
    match_rules = analysis.rules[MATCH.casefold()]
    by_level = [[rule for rule in match_rules if rule.level == level] for level in range(len(LEVEL_NAMES))]
    levels = [binder.any_of(map(binder.in_own_group, rules)) if rules else None for rules in by_level]
    never = binder.any_of(binder.definition(never, None) for never in analysis.nevers)
    if binder.problems:
        raise RuleError(list(binder.problems.values()))
    trace, warnings = {address: tuple(nodes) for address, nodes in binder.trace.items()}, binder.warnings()
    nevers = tuple(dict.fromkeys(step.node for step in never.parts))
    plan = Plan(tuple(step.node if step else None for step in levels), nevers, tuple(map(str, warnings)))
    return Binding(plan, trace, warnings, binder.any_of(filter(None, levels)), never)


class _Binder:
    def __init__(self, analysis: Analysis, supplied: Supplied) -> None:
        self.analysis, self.supplied = analysis, supplied
        self.groups = list(dict.fromkeys(["", *(group for groups in supplied.values() for group in groups)]))
        self.problems: dict[tuple[str, Span, str], Problem] = {}
        self.trace: dict[Address, dict[Node, None]] = defaultdict(dict)
        self._interned: dict[object, Node] = {}
        self._bound: dict[tuple[Definition, NodePath, Pairing], Step] = {}
        self._elements: dict[Definition, frozenset[Element]] = {}
        self._lacking: dict[tuple[Definition, NodePath], tuple[Element, str | None]] = {}
        self._work = 0

    def any_of(self, parts: Iterable[Step]) -> Step:
        return self._joined(AnyOf, tuple(parts))

    def in_own_group(self, definition: Definition) -> Step:
        rule = definition.statement
        if not isinstance(rule, Rule) or rule.group is None:
            return self.definition(definition, None)
        group = self._known_group(rule.group, definition, Span(rule.span.start, rule.name_span.start))
        return self.definition(definition, (group, group))

    def definition(self, definition: Definition, pairing: Pairing) -> Step:
        body = self._node(definition.statement.body, definition, (definition.index, 0), pairing)
        node = part = body.node
        if (level := definition.level) is not None:
            node = self._intern((Named, definition.name, level, part), lambda: Named(definition.name, level, part))
        return self._placed(Step(node, (body,)), definition, (definition.index,))

    def _node(self, node: Expression, within: Definition, path: NodePath, pairing: Pairing) -> Step:
        self._spend(1, node, within)
        key = (within, path, None if node.groups else pairing)
        if key not in self._bound:
            if node.groups:
                groups = self._groups_of(node, within)
                self._spend(len(groups) ** 2, node, within)
                pairings = [(group, group) for group in groups]
                pairings += [(left, right) for left in groups for right in groups if left != right]
                step = self.any_of([self._ungrouped(node, within, path, each) for each in pairings])
            else:
                step = self._ungrouped(node, within, path, pairing)
            self._bound[key] = self._placed(step, within, path)
        return self._bound[key]

    def _placed(self, step: Step, within: Definition, path: NodePath) -> Step:
        self.trace[address := Address(within.file.name, path)][step.node] = None
        return Step(step.node, step.parts, step.needs_all, address)

    def _spend(self, steps: int, node: Expression, within: Definition) -> None:
        self._work += steps
        if self._work > MOST_BOUND_NODES:
            cause = f"The rules grow past {MOST_BOUND_NODES:,} steps here. Compare fewer groups with each other."
            raise RuleError([self.analysis.files.placed(within.file, FaultError(node.span, cause))])

    def _ungrouped(self, node: Expression, within: Definition, path: NodePath, pairing: Pairing) -> Step:
        if isinstance(node, ElementTest):
            return Step(self._check(node.comparison, within, path, pairing))
        if isinstance(node, Reference):
            return self._reference(node, within, pairing)
        parts = tuple(self._node(child, within, (*path, index), pairing) for index, child in enumerate(children(node)))
        if isinstance(node, Junction):
            return self._joined(AllOf if node.operator is Operator.ALL else AnyOf, parts)
        return Step(self._intern((Not, parts[0].node), lambda: Not(parts[0].node)), parts)

    def _check(self, comparison: Comparison, within: Definition, path: NodePath, pairing: Pairing) -> Node:
        suppliers = self.supplied.get(comparison.element, ())
        usual = "" if "" in suppliers or not suppliers else suppliers[0]
        left, right = pairing or (usual, usual)
        if left == right and left not in suppliers:
            self._lacking.setdefault((within, path), (comparison.element, left if suppliers else None))
        return self._intern((comparison, left, right), lambda: Check(comparison, left, right))

    def _reference(self, reference: Reference, within: Definition, pairing: Pairing) -> Step:
        targets = self.analysis.targets(reference, within.level)
        self._spend(len(targets) - 1, reference, within)
        left, right = map(str.casefold, pairing) if pairing else (None, None)
        chosen: list[Definition] = []
        for level in range(len(LEVEL_NAMES)):
            general = [target for target in targets if target.level == level and target.group is None]
            special = [target for target in targets if target.level == level and target.group in (left, right)]
            chosen += (special or general) if left == right else (general or special)
        if not chosen:
            return self.any_of([self.in_own_group(target) for target in targets])
        return self.any_of([self.definition(target, pairing) for target in chosen])

    def _groups_of(self, node: Expression, within: Definition) -> list[str]:
        if ALL_GROUPS not in node.groups:
            return list(dict.fromkeys(self._known_group(name, within, node.groups_span) for name in node.groups))
        elements = self._elements_read(node, within)
        suppliers = {group for element in elements for group in self.supplied.get(element, ())}
        return [group for group in self.groups if group in suppliers] or [""]

    def _elements_read(self, node: Expression, within: Definition) -> frozenset[Element]:
        """The elements that a node's groups apply to: not those of parts that name groups of their own."""
        if isinstance(node, ElementTest):
            return frozenset([node.comparison.element])
        found = [self._elements_read(child, within) for child in children(node) if not child.groups]
        for target in self.analysis.targets(node, within.level) if isinstance(node, Reference) else ():
            if target not in self._elements:
                body = target.statement.body
                self._elements[target] = frozenset() if body.groups else self._elements_read(body, target)
            found.append(self._elements[target])
        return frozenset().union(*found)

    def _known_group(self, written: str, within: Definition, span: Span) -> str:
        if written in self.groups:
            return written
        for group in self.groups:
            if group.casefold().strip() == written.casefold().strip():
                return group
        if len(self.problems) < MOST_PROBLEMS:
            named = [shown(group) for group in self.groups if group]
            known = f"The groups are {listed(named[:20], 'and')}." if named else "No column has a group yet."
            fault = FaultError(span, f"No column is in the group {shown(written)}. {known}", written, self.groups)
            self.problems[within.file.name, span, written] = self.analysis.files.placed(within.file, fault)
        return ""

    def _joined(self, kind: type[AllOf | AnyOf], parts: tuple[Step, ...]) -> Step:
        distinct = tuple(dict.fromkeys(part.node for part in parts))
        node = distinct[0] if len(distinct) == 1 else self._intern((kind, distinct), lambda: kind(distinct))
        return Step(node, parts, kind is AllOf and len(parts) > 1)

    def _intern(self, key: object, make: Callable[[], Node]) -> Node:
        if key not in self._interned:
            self._interned[key] = make()
        return self._interned[key]

    def warnings(self) -> tuple[Problem, ...]:
        warnings: dict[Element, Problem] = {}
        for (within, path), (element, group) in self._lacking.items():
            if element in warnings or self._tolerates_blank(within, path, element) or within in self._built_in:
                continue
            where = "" if group is None else f" in the group {shown(group)}" if group else " in the default group"
            cause = f"{within.title} needs {element}, which no column{where} supplies, so it is blank in every record."
            fault = FaultError(within.file.tree.at(path).span, cause)
            warnings[element] = self.analysis.files.placed(within.file, fault)
        return tuple(warnings.values())

    def _tolerates_blank(self, within: Definition, path: NodePath, element: Element) -> bool:
        """True under a "!", or if the rule at any of its levels accepts two blanks."""
        above = (within.file.tree.at(path[:length]) for length in range(1, len(path)))
        return sum(isinstance(node, Negation) for node in above) % 2 == 1 or (within.name, element) in self._optional

    @cached_property
    def _optional(self) -> set[tuple[str, Element]]:
        return {
            (definition.name, node.comparison.element)
            for definition in self.analysis.definitions
            for _, node in walk(definition.statement)
            if isinstance(node, ElementTest) and Outcome.NONE_POPULATED in node.comparison.results
        }

    @cached_property
    def _built_in(self) -> set[Definition]:
        """The rules of each built-in file that is here in full, whether included, flattened or copied."""
        written = {each: each.statement.span.of(each.file.tree.text).split() for each in self.analysis.definitions}
        present = {" ".join(words) for words in written.values()}
        built_in = {rule for rules in _built_in_rules() if rules <= present for rule in rules}
        return {definition for definition, words in written.items() if " ".join(words) in built_in}


@cache
def _built_in_rules() -> list[set[str]]:
    found = []
    for path in shipped.RULESETS.rglob(f"*{SUFFIX}"):
        text = path.read_text("utf-8")
        spans = lexicon.statement_spans(lexicon.skeleton(lexicon.without_comments(text)))
        found.append({" ".join(span.of(text).split()) for span in spans if "{" in span.of(text)})
    return found
