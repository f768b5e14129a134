"""Binding turns checked rules into a plan, given the elements and groups that the data has.

It replaces each reference by the definitions that it leads to, and each list of groups by an any-of
over the pairings of those groups.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple, TypeAlias

from samewise.core.wording import listed, shown
from samewise.rules.language.checking import Analysis
from samewise.rules.language.comparisons import Comparison
from samewise.rules.language.diagnostics import (
    MOST_PROBLEMS,
    Diagnostic,
    RuleError,
    Span,
    SpanError,
)
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.limits import MOST_BOUND_NODES
from samewise.rules.language.missing_elements import MissingElement, missing_element_warnings
from samewise.rules.language.plan import LEVEL_NAMES, AllOf, AnyOf, Check, Named, Node, Not, Plan
from samewise.rules.language.registry import MATCH
from samewise.rules.language.symbols import Definition
from samewise.rules.language.syntax import (
    Address,
    ElementTest,
    Expression,
    Junction,
    NodePath,
    Operator,
    Reference,
    Rule,
    children,
)
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

Trace: TypeAlias = Mapping[Address, tuple[Node, ...]]
"""A trace gives the plan nodes of each syntax node that is used, one for each pairing of groups."""

GroupPairing: TypeAlias = tuple[str, str] | None
"""A pairing is the left record's group and the right record's, or None where no group is named."""

_MAX_GROUPS_IN_MESSAGE = 20


@dataclass(frozen=True, eq=False)
class Step:
    """A step is one use of a plan node, at its place in the text.

    The plan merges equal nodes. Steps keep them apart, so that the editor can count what each part
    of the text decides. The `parts` are tried in order until one holds or, if the step `needs_all`,
    until one fails. A step that only gathers pairings of groups, or levels, has no `address`.
    """

    node: Node
    parts: tuple[Step, ...] = ()
    needs_all: bool = False
    address: Address | None = None


class Binding(NamedTuple):
    """A binding is a plan, together with what links it to the text.

    The parts of `match` are the Match rules, strictest first. Those of `never` are the `@never`s.
    """

    plan: Plan
    trace: Trace
    warnings: tuple[Diagnostic, ...]
    match: Step
    never: Step


def bind(analysis: Analysis, supplied: Supplied) -> Binding:
    """Bind rules that have no errors to the data.

    Raise RuleError if they name a group that the data lacks, or if the plan grows too large.
    """
    return _Binder(analysis, supplied).bind()


class _Binder:
    """This walks the rules from Match and `@never` down, and builds their steps and plan nodes.

    In its methods, `enclosing` is the definition that holds the node, `path` is the node's place in
    that file, and `pairing` gives the groups that were named above the node.
    """

    def __init__(self, analysis: Analysis, supplied: Supplied) -> None:
        self._analysis = analysis
        self._supplied = supplied
        self._data_groups = ["", *named_groups(supplied)]

        # A node can be bound many times, so these are keyed by its place, to report it only once.
        self._errors: dict[tuple[str, Span, str], Diagnostic] = {}
        self._missing_elements: dict[tuple[Definition, NodePath], MissingElement] = {}

        # Each inner dictionary serves as an ordered set.
        self._trace: dict[Address, dict[Node, None]] = defaultdict(dict)
        self._interned_nodes: dict[object, Node] = {}
        self._step_cache: dict[tuple[Definition, NodePath, GroupPairing], Step] = {}
        self._elements_cache: dict[Definition, frozenset[Element]] = {}
        self._work_done = 0

    def bind(self) -> Binding:
        """Bind the Match rule of every level, and every `@never`."""
        levels = [self._bind_match_level(level) for level in range(len(LEVEL_NAMES))]
        never = self._any_of(self._bind_definition(rule, None) for rule in self._analysis.nevers)
        if self._errors:
            raise RuleError(list(self._errors.values()))

        warnings = missing_element_warnings(self._analysis, self._missing_elements.values())
        plan = Plan(
            levels=tuple(step.node if step else None for step in levels),
            nevers=_distinct_nodes(never.parts),
            warnings=tuple(str(warning) for warning in warnings),
        )
        trace = {address: tuple(nodes) for address, nodes in self._trace.items()}
        match = self._any_of(step for step in levels if step)
        return Binding(plan, trace, warnings, match, never)

    def _bind_match_level(self, level: int) -> Step | None:
        """Bind the Match rules of one level, or return None if it has none."""
        rules = [rule for rule in self._analysis.definitions_of(MATCH) if rule.level == level]
        if not rules:
            return None
        return self._any_of(self._bind_in_own_group(rule) for rule in rules)

    def _bind_in_own_group(self, definition: Definition) -> Step:
        """Bind a definition in the group that it is defined for, if it has one."""
        rule = definition.statement
        if not isinstance(rule, Rule) or rule.group is None:
            return self._bind_definition(definition, None)
        group_span = Span(rule.span.start, rule.name_span.start)
        group = self._find_group(rule.group, definition, group_span)
        return self._bind_definition(definition, (group, group))

    def _bind_definition(self, definition: Definition, pairing: GroupPairing) -> Step:
        path = (definition.index,)
        body = self._bind_expression(definition.statement.body, definition, (*path, 0), pairing)
        if definition.level is None:
            node = body.node
        else:
            description = self._analysis.descriptions.get(definition.name.casefold())
            node = self._intern(Named, definition.name, definition.level, body.node, description)
        return self._add_to_trace(Step(node, (body,)), definition, path)

    def _bind_expression(
        self, node: Expression, enclosing: Definition, path: NodePath, pairing: GroupPairing
    ) -> Step:
        self._count_work(1, node, enclosing)
        if node.groups:
            pairing = None  # The node's own groups overrule those that were named above it.

        key = (enclosing, path, pairing)
        if key not in self._step_cache:
            if node.groups:
                step = self._bind_for_own_groups(node, enclosing, path)
            else:
                step = self._bind_for_pairing(node, enclosing, path, pairing)
            self._step_cache[key] = self._add_to_trace(step, enclosing, path)
        return self._step_cache[key]

    def _bind_for_own_groups(self, node: Expression, enclosing: Definition, path: NodePath) -> Step:
        """Bind a node for each pairing of its groups: like with like first, then crossed."""
        groups = self._groups_named_by(node, enclosing)
        self._count_work(len(groups) ** 2, node, enclosing)
        pairings = [(group, group) for group in groups]
        pairings += permutations(groups, 2)
        return self._any_of(
            [self._bind_for_pairing(node, enclosing, path, pairing) for pairing in pairings]
        )

    def _bind_for_pairing(
        self, node: Expression, enclosing: Definition, path: NodePath, pairing: GroupPairing
    ) -> Step:
        """Bind a node for one pairing, taking no notice of any groups that it names itself."""
        if isinstance(node, ElementTest):
            return self._bind_test(node.comparison, enclosing, path, pairing)
        if isinstance(node, Reference):
            return self._bind_reference(node, enclosing, pairing)

        parts = tuple(
            self._bind_expression(child, enclosing, (*path, index), pairing)
            for index, child in enumerate(children(node))
        )
        if isinstance(node, Junction):
            return self._join(AllOf if node.operator is Operator.ALL else AnyOf, parts)
        return Step(self._intern(Not, parts[0].node), parts)

    def _bind_test(
        self, comparison: Comparison, enclosing: Definition, path: NodePath, pairing: GroupPairing
    ) -> Step:
        """Bind a test. With no group named, it reads the default group, or else its first."""
        element_groups = self._supplied.get(comparison.element, ())
        if pairing:
            left, right = pairing
        elif "" in element_groups or not element_groups:
            left = right = ""
        else:
            left = right = element_groups[0]

        if left == right and left not in element_groups:
            group = left if element_groups else None
            missing = MissingElement(enclosing, path, comparison.element, group)
            self._missing_elements.setdefault((enclosing, path), missing)
        return Step(self._intern(Check, comparison, left, right))

    def _bind_reference(
        self, reference: Reference, enclosing: Definition, pairing: GroupPairing
    ) -> Step:
        targets = self._analysis.resolve(reference, enclosing.level)
        # The reference itself has been counted already, and stands for its first target.
        self._count_work(len(targets) - 1, reference, enclosing)

        chosen = _definitions_for_pairing(targets, pairing)
        if chosen:
            return self._any_of([self._bind_definition(target, pairing) for target in chosen])
        # The rule is defined only for other groups, so each definition reads its own.
        return self._any_of([self._bind_in_own_group(target) for target in targets])

    def _groups_named_by(self, node: Expression, enclosing: Definition) -> list[str]:
        """Return the node's groups. "*" is each group that has an element that the node reads."""
        if ALL_GROUPS not in node.groups:
            groups = [self._find_group(name, enclosing, node.groups_span) for name in node.groups]
            return list(dict.fromkeys(groups))

        relevant_groups: set[str] = set()
        for element in self._elements_read(node, enclosing):
            relevant_groups.update(self._supplied.get(element, ()))
        return [group for group in self._data_groups if group in relevant_groups] or [""]

    def _elements_read(self, node: Expression, enclosing: Definition) -> frozenset[Element]:
        """Return the elements that a node reads, except in parts that name groups of their own."""
        if isinstance(node, ElementTest):
            return frozenset([node.comparison.element])

        elements: set[Element] = set()
        for child in children(node):
            if not child.groups:
                elements |= self._elements_read(child, enclosing)
        if isinstance(node, Reference):
            for target in self._analysis.resolve(node, enclosing.level):
                elements |= self._elements_read_by_definition(target)
        return frozenset(elements)

    def _elements_read_by_definition(self, definition: Definition) -> frozenset[Element]:
        body = definition.statement.body
        if body.groups:
            return frozenset()
        if definition not in self._elements_cache:
            self._elements_cache[definition] = self._elements_read(body, definition)
        return self._elements_cache[definition]

    def _find_group(self, written: str, enclosing: Definition, span: Span) -> str:
        """Return the data's spelling of a group. If it has none, report that and return ""."""
        if written in self._data_groups:
            return written
        for group in self._data_groups:
            if group.casefold().strip() == written.casefold().strip():
                return group
        if len(self._errors) < MOST_PROBLEMS:
            self._report_unknown_group(written, enclosing, span)
        return ""

    def _report_unknown_group(self, written: str, enclosing: Definition, span: Span) -> None:
        names = [shown(group) for group in self._data_groups if group]
        if names:
            advice = f"The groups are {listed(names[:_MAX_GROUPS_IN_MESSAGE], 'and')}."
        else:
            advice = "No column has a group yet."
        cause = f"No column is in the group {shown(written)}. {advice}"
        error = SpanError(span, cause, written, self._data_groups)
        diagnostic = self._analysis.files.make_diagnostic(enclosing.file, error)
        self._errors[enclosing.file.name, span, written] = diagnostic

    def _any_of(self, parts: Iterable[Step]) -> Step:
        return self._join(AnyOf, tuple(parts))

    def _join(self, node_class: type[AllOf | AnyOf], parts: tuple[Step, ...]) -> Step:
        """Join steps in an all-of or an any-of. A single distinct node needs no junction."""
        nodes = _distinct_nodes(parts)
        node = nodes[0] if len(nodes) == 1 else self._intern(node_class, nodes)
        return Step(node, parts, needs_all=node_class is AllOf and len(parts) > 1)

    def _intern(self, node_class: Callable[..., Node], *fields: object) -> Node:
        """Return the one plan node that has this class and these fields (hash consing)."""
        key = (node_class, fields)
        if key not in self._interned_nodes:
            self._interned_nodes[key] = node_class(*fields)
        return self._interned_nodes[key]

    def _add_to_trace(self, step: Step, enclosing: Definition, path: NodePath) -> Step:
        """Record which syntax node a step came from, and return the step with that address."""
        address = Address(enclosing.file.name, path)
        self._trace[address][step.node] = None
        return Step(step.node, step.parts, step.needs_all, address)

    def _count_work(self, amount: int, node: Expression, enclosing: Definition) -> None:
        """Add to the work done, and raise RuleError at the node if that passes the limit."""
        self._work_done += amount
        if self._work_done > MOST_BOUND_NODES:
            cause = (
                f"The rules grow past {MOST_BOUND_NODES:,} steps here. "
                "Compare fewer groups with each other."
            )
            error = SpanError(node.span, cause)
            raise RuleError([self._analysis.files.make_diagnostic(enclosing.file, error)])


def named_groups(supplied: Supplied) -> list[str]:
    """Return each group of the data once, leaving out the default group."""
    names = []
    for groups in supplied.values():
        names += [group for group in groups if group]
    return list(dict.fromkeys(names))


def _distinct_nodes(steps: Iterable[Step]) -> tuple[Node, ...]:
    return tuple(dict.fromkeys(step.node for step in steps))


def _definitions_for_pairing(targets: list[Definition], pairing: GroupPairing) -> list[Definition]:
    """Choose, at each level, between a rule's general definition and those for single groups.

    Within one group, that group's own definition wins. Across two groups the general one wins.
    """
    groups = {group.casefold() for group in pairing or ()}
    is_across_groups = len(groups) > 1

    chosen: list[Definition] = []
    for level in range(len(LEVEL_NAMES)):
        at_level = [target for target in targets if target.level == level]
        general = [target for target in at_level if target.group is None]
        specific = [target for target in at_level if target.group in groups]
        if is_across_groups:
            chosen += general or specific
        else:
            chosen += specific or general
    return chosen
