"""The symbol table holds the rules and levels that a ruleset defines, and resolves references.

Names are not case-sensitive, so every dictionary here is keyed by the case-folded name. A level
is a number, and 0 is the strictest.
"""

from __future__ import annotations

from dataclasses import dataclass

from samewise.rules.language.descriptions import Description
from samewise.rules.language.includes import RuleFile
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.registry import ELEMENTS, LEVEL_CODES, MATCH, PREDEFINED_LEVELS
from samewise.rules.language.syntax import Alias, Never, Reference, Rule, Statement


@dataclass(frozen=True, eq=False)
class Definition:
    """A definition is a rule at one level, or a `@never`, which has no level.

    `index` is the place of the statement in its file. `group` is case-folded.
    """

    file: RuleFile
    index: int
    statement: Rule | Never
    name: str = "@never"
    level: int | None = None
    group: str | None = None

    @property
    def title(self) -> str:
        """Return what messages call it, such as "Name.L1"."""
        if self.level is None:
            return self.name
        return f"{self.name}.{LEVEL_CODES[self.level]}"

    @property
    def text(self) -> str:
        """Return the statement as it is written."""
        return self.statement.span.of(self.file.tree.text)


class SymbolTable:
    """This looks up rules and levels by name. The checker fills it."""

    def __init__(self) -> None:
        self.aliases: dict[str, tuple[RuleFile, Alias]] = {}
        self.levels = {name.casefold(): level for name, level in PREDEFINED_LEVELS.items()}
        self.rules: dict[str, list[Definition]] = {}
        self.nevers: list[Definition] = []
        self.descriptions: dict[str, Description] = {}

    @property
    def definitions(self) -> list[Definition]:
        """Return every definition: those of each rule in turn, then each `@never`."""
        definitions = []
        for rule_definitions in self.rules.values():
            definitions += rule_definitions
        return definitions + self.nevers

    @property
    def rule_names(self) -> list[str]:
        """Return the name of each rule, as its first definition spells it."""
        return [definitions[0].name for definitions in self.rules.values()]

    @property
    def alias_names(self) -> list[str]:
        """Return the name of each alias, as it is spelt where it is defined."""
        return [alias.name for _, alias in self.aliases.values()]

    @property
    def level_names(self) -> list[str]:
        """Return every name for a level: the predefined ones, then the aliases."""
        predefined = [name for name in PREDEFINED_LEVELS if name.casefold() not in self.aliases]
        return predefined + self.alias_names

    def find_level(self, name: str) -> int | None:
        """Return the level that a name stands for, or None if it is no level."""
        return self.levels.get(name.casefold())

    def statement_level(self, statement: Statement) -> int | None:
        """Return the level that a statement defines, or None unless it is a rule with a level."""
        if isinstance(statement, Rule):
            return self.find_level(statement.level)
        return None

    def reference_level(self, reference: Reference, enclosing_level: int | None) -> int | None:
        """Return the level that a reference names, or else that of the rule that holds it."""
        if reference.level is None:
            return enclosing_level
        return self.find_level(reference.level)

    def definitions_of(self, name: str) -> list[Definition]:
        """Return the definitions of a rule, at every level and for every group."""
        return self.rules.get(name.casefold(), [])

    def definitions_up_to(self, name: str, level: int | None) -> list[Definition]:
        """Return the definitions of a rule at a level or any stricter one, strictest first.

        These are the ones that can make the rule true at that level.
        """
        if level is None:
            return []
        definitions = [
            definition
            for definition in self.definitions_of(name)
            if definition.level is not None and definition.level <= level
        ]
        return sorted(definitions, key=lambda definition: definition.level or 0)

    def resolve(self, reference: Reference, enclosing_level: int | None) -> list[Definition]:
        """Return the definitions that a reference can lead to, strictest first."""
        level = self.reference_level(reference, enclosing_level)
        definitions = self.definitions_up_to(reference.name, level)
        if not reference.groups or ALL_GROUPS in reference.groups:
            return definitions

        groups = {group.casefold() for group in reference.groups}
        return [
            definition
            for definition in definitions
            if definition.group is None or definition.group in groups
        ]


def is_match_rule(name: str) -> bool:
    """Return whether the name is that of the Match rule, which gives each pair its level."""
    return name.casefold() == MATCH.casefold()


def is_reserved_rule_name(name: str) -> bool:
    """Return whether a rule's name is part of the language: Match, or the name of an element."""
    return is_match_rule(name) or ELEMENTS.find(name) is not None
