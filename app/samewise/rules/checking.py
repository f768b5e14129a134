"""What the statements of a ruleset mean together: its aliases and rules, and the problems between them."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from samewise.rules.includes import RuleFile, RuleFiles
from samewise.rules.keys import ALL_GROUPS
from samewise.rules.limits import MOST_DEFINITIONS_OF_A_RULE, MOST_DEPTH
from samewise.rules.problems import MOST_PROBLEMS, FaultError, Problem, Span, line_and_column
from samewise.rules.registry import COMPARATORS, ELEMENTS, FILTERS, LEVEL_CODES, MATCH, MODIFIERS, PREDEFINED_LEVELS
from samewise.rules.syntax import (
    Alias,
    DefaultCountry,
    Expression,
    Never,
    Reference,
    Rule,
    Unreadable,
    children,
    walk,
)
from samewise.standardise.countries import alpha2, country_code, country_names
from samewise.wording import listed, shown


@dataclass(frozen=True, eq=False)
class Definition:
    """A rule at one level, or a `@never`, which has no level. `group` is in folded case."""

    file: RuleFile
    index: int
    statement: Rule | Never
    name: str = "@never"
    level: int | None = None
    group: str | None = None

    @property
    def title(self) -> str:
        return self.name if self.level is None else f"{self.name}.{LEVEL_CODES[self.level]}"


def country_fault(code: str, span: Span) -> FaultError | None:
    if alpha2(code):
        return None
    cause = f"{shown(code)} is not a country code of three letters, such as GBR, USA or AUS."
    meant = country_code(code[:100]) if code.isprintable() else None
    return FaultError(span, cause, meant or code, [meant] if meant else country_names())


class Analysis:
    """All that can be known of rule text without the data. It never raises, so editors can use it on broken text."""

    def __init__(self, text: str, folder: Path | None = None, name: str = "") -> None:
        self.files = RuleFiles(text, folder, name)
        self.tree = self.files.root.tree
        self.aliases: dict[str, tuple[RuleFile, Alias]] = {}
        self.levels = {name.casefold(): level for name, level in PREDEFINED_LEVELS.items()}
        self.rules: dict[str, list[Definition]] = defaultdict(list)
        self.nevers: list[Definition] = []
        self._misplaced: set[str] = set()
        self._first: dict[tuple[str, int, str | None], Definition] = {}
        self._heights: dict[Definition, int] = {}
        self._collect()
        self.rules = dict(self.rules)
        self._check()

    @property
    def problems(self) -> list[Problem]:
        return sorted(self.files.problems, key=lambda problem: (problem.included, problem.file, problem.span))

    @property
    def definitions(self) -> list[Definition]:
        return [definition for same_name in self.rules.values() for definition in same_name] + self.nevers

    @property
    def level_names(self) -> list[str]:
        own = [alias.name for _, alias in self.aliases.values()]
        return [name for name in PREDEFINED_LEVELS if name.casefold() not in self.aliases] + own

    @property
    def rule_names(self) -> list[str]:
        return [same_name[0].name for same_name in self.rules.values()]

    def level_of(self, reference: Reference, enclosing: int | None) -> int | None:
        return enclosing if reference.level is None else self.levels.get(reference.level.casefold())

    def at_or_above(self, name: str, level: int | None) -> list[Definition]:
        """The definitions of a rule that make it true at a level, for any group, strictest first."""
        found = [
            definition
            for definition in self.rules.get(name.casefold(), ())
            if level is not None and definition.level is not None and definition.level <= level
        ]
        return sorted(found, key=lambda definition: definition.level or 0)

    def targets(self, reference: Reference, enclosing: int | None) -> list[Definition]:
        """The definitions that a reference can lead to."""
        found = self.at_or_above(reference.name, self.level_of(reference, enclosing))
        if not reference.groups or ALL_GROUPS in reference.groups:
            return found
        groups = {None, *map(str.casefold, reference.groups)}
        return [definition for definition in found if definition.group in groups]

    def _collect(self) -> None:
        statements = list(self.files.statements())
        countries: dict[RuleFile, str] = {}
        for file, _, statement in statements:
            if isinstance(statement, Alias):
                self._add_alias(file, statement)
            elif isinstance(statement, DefaultCountry):
                if fault := country_fault(statement.code, statement.span):
                    self.files.report(file, fault)
                elif countries.setdefault(file, statement.code) != statement.code:
                    cause = f"The default country is already {countries[file]}."
                    self.files.report(file, FaultError(statement.span, cause))
        for file, index, statement in statements:
            if isinstance(statement, Rule):
                self._add_rule(file, index, statement)
            elif isinstance(statement, Never):
                self.nevers.append(Definition(file, index, statement))
            elif isinstance(statement, Unreadable):
                self._misplaced.update(re.findall(r"[\w-]+", statement.text.partition("{")[0].casefold()))

    def _add_alias(self, file: RuleFile, alias: Alias) -> None:
        name, code = alias.name.casefold(), alias.level.upper()
        if code not in LEVEL_CODES:
            cause = f"An alias stands for {listed(LEVEL_CODES)}, not {shown(alias.level)}."
            self.files.report(file, FaultError(alias.level_span, cause))
            self._misplaced.add(name)
        elif (name in self.aliases or name.upper() in LEVEL_CODES) and LEVEL_CODES[self.levels[name]] != code:
            cause = f"{shown(alias.name)} already stands for {LEVEL_CODES[self.levels[name]]}."
            self.files.report(file, FaultError(alias.name_span, cause))
        else:
            self.aliases.setdefault(name, (file, alias))
            self.levels[name] = LEVEL_CODES.index(code)

    def _add_rule(self, file: RuleFile, index: int, rule: Rule) -> None:
        key, level = rule.name.casefold(), self.levels.get(rule.level.casefold())
        if level is None:
            self._unknown_level(file, rule.level, rule.level_span)
            self._misplaced.add(key)
            return
        element = ELEMENTS.find(key)
        name = str(element.name) if element else MATCH if key == MATCH.casefold() else rule.name
        group = None if rule.group is None else rule.group.casefold()
        definition = Definition(file, index, rule, name, level, group)
        first = self._first.setdefault((key, level, group), definition)
        if len(self.rules[key]) >= MOST_DEFINITIONS_OF_A_RULE:
            cause = f"A rule has {MOST_DEFINITIONS_OF_A_RULE} definitions at most, over all its levels and groups."
            self.files.report(file, FaultError(rule.name_span, cause))
        elif first is definition:
            self.rules[key].append(definition)
        elif len(self.files.problems) < MOST_PROBLEMS:
            line, _ = line_and_column(first.file.tree.text, first.statement.span.start)
            where = "" if first.file is file else f" of {first.file.name or 'the including file'}"
            cause = f"{definition.title} is defined twice: it is also on line {line}{where}."
            self.files.report(file, FaultError(Span(rule.name_span.start, rule.level_span.end), cause))

    def _unknown_level(self, file: RuleFile, written: str, span: Span) -> None:
        if any(names.find(written) for names in (COMPARATORS, MODIFIERS, FILTERS)):
            cause = "A test ends with its results in square brackets, such as [ExactMatch]."
            self.files.report(file, FaultError(span, cause))
        elif self.files.complete and written.casefold() not in self._misplaced:
            cause = f"{shown(written)} is not a level. The levels are L0 to L3 and their aliases."
            self.files.report(file, FaultError(span, cause, written, self.level_names))

    def _check(self) -> None:
        for definition in self.definitions:
            for _, node in walk(definition.statement):
                if isinstance(node, Reference) and len(self.files.problems) < MOST_PROBLEMS:
                    self._check_reference(definition, node)
        for definition in self.definitions:
            self._height(definition, (), 0)
        match = MATCH.casefold()
        if match not in self.rules and match not in self._misplaced and self.files.complete and not self.tree.faults:
            cause = "There is no Match rule. Add one, such as Match.L0 = {Surname[ExactMatch] & Postcode[ExactMatch]}."
            self.files.report(self.files.root, FaultError(Span(), cause))

    def _check_reference(self, within: Definition, reference: Reference) -> None:
        name, level = reference.name, self.level_of(reference, within.level)
        if reference.level is not None and level is None:
            self._unknown_level(within.file, reference.level, reference.level_span)
            return
        if self.targets(reference, within.level) or name.casefold() in self._misplaced or not self.files.complete:
            return
        if name.casefold() not in self.rules:
            if ELEMENTS.find(name):
                cause = f"{name} has no rule of its own. Define one, or write a test such as {name}[ExactMatch]."
                fault = FaultError(reference.name_span, cause)
            else:
                others = [other for other in self.rule_names if other not in (within.name, MATCH)]
                fault = FaultError(reference.name_span, f"There is no rule named {shown(name)}.", name, others)
        elif level is None:
            fault = FaultError(reference.core, f"In @never a reference needs a level, such as {name}.L0.")
        elif self.at_or_above(name, level):
            fault = FaultError(reference.span, f"{name} is defined only for other groups.")
        else:
            defined = listed(sorted({other.title for other in self.rules[name.casefold()]}), "and")
            cause = f"{name} is not defined at {LEVEL_CODES[level]} or any stricter level, only as {defined}."
            fault = FaultError(reference.core, cause)
        self.files.report(within.file, fault)

    def _height(self, definition: Definition, above: tuple[Definition, ...], depth: int) -> int:
        """How deep a definition nests through its references. A fault counts as 0, so that it is reported once."""
        if definition not in self._heights:
            self._heights[definition] = self._node_height(definition.statement.body, (*above, definition), depth + 1)
        return self._heights[definition]

    def _node_height(self, node: Expression, above: tuple[Definition, ...], depth: int) -> int:
        within, height = above[-1], 0
        if len(self.files.problems) >= MOST_PROBLEMS:
            return 0
        if depth <= MOST_DEPTH:
            for child in children(node):
                height = max(height, self._node_height(child, above, depth + 1))
            for target in self.targets(node, within.level) if isinstance(node, Reference) else ():
                if target in above:
                    circle = " > ".join(step.title for step in (*above[above.index(target) :], target))
                    cause = f"These rules depend on each other in a cycle: {circle}."
                    self.files.report(within.file, FaultError(node.core, cause))
                else:
                    height = max(height, self._height(target, above, depth))
        if depth + height > MOST_DEPTH:
            cause = f'Rules nest {MOST_DEPTH} deep at most, counting each reference, "!" and pair of parentheses.'
            self.files.report(within.file, FaultError(node.core, cause))
            return 0
        return height + 1
