"""Rules that give each token of an address its role, and the grammar that applies them in order.

A row is a string with one character for each token: its class until a rule claims the token, and
from then on its role. So each rule sees what the rules before it found.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from samewise.core.arrays import Bools
from samewise.standardise.addresses.classes import ColumnMark, Role
from samewise.standardise.notation import CompiledPattern, Vocabulary
from samewise.standardise.tokens import Letters

# A longer row is no address, and would make the rules slow.
_LONGEST_ROW = 64
_MARKS_OF_NOTE = {
    "0": "",
    "1": ColumnMark.TOWN_COLUMN.value,
    "2": ColumnMark.POSTCODE_COLUMN.value,
    "3": ColumnMark.TOWN_COLUMN + ColumnMark.POSTCODE_COLUMN,
}


@dataclass(frozen=True, eq=False)
class Rule:
    """A pattern that gives roles to the tokens that it matches."""

    name: str
    pattern: str
    """The pattern, in the notation of `standardise.notation`."""
    example: str
    """An address that needs this rule, with each part that it claims written as [ROLE: words].

    Bars may follow, before the values of the town, province and postcode columns.
    """
    needs: str = ""
    """The rule is tried only on a row that has one of these classes or roles, if any are named."""
    unless: str = ""
    """The rule is not tried on a row that has any of these classes, roles or marks."""
    repeat: bool = False
    """Whether the rule claims every match, and not only the first."""


class CompiledRule:
    """A rule in one vocabulary. Its pattern is compiled when a row first needs it."""

    def __init__(self, rule: Rule, vocabulary: Vocabulary) -> None:
        self.rule = rule
        self._vocabulary = vocabulary

    @cached_property
    def _pattern(self) -> CompiledPattern:
        return self._vocabulary.compile(self.rule.pattern)

    def apply(self, row: str) -> str:
        """Return the row with the rule's roles in it, or the same string if it claims nothing."""
        regex, roles = self._pattern
        for match in regex.finditer(row):
            for group, role in enumerate(roles, 1):
                start, end = match.span(group)
                if end > start:
                    row = row[:start] + role * (end - start) + row[end:]
            if not self.rule.repeat:
                break
        return row


class Grammar:
    """Rules that are applied in order."""

    def __init__(self, rules: Sequence[Rule], vocabulary: Vocabulary) -> None:
        self._steps = []
        for rule in rules:
            needs = vocabulary.characters(rule.needs)
            unless = vocabulary.characters(rule.unless)
            self._steps.append((needs, unless, CompiledRule(rule, vocabulary)))

    def resolve(self, classes_and_note: str) -> str:
        """Return the role of each token, or its class if no rule claims it.

        The argument is a row's classes, followed by its note from `column_notes`.
        """
        classes = classes_and_note[:-1]
        if len(classes_and_note) > _LONGEST_ROW:
            return Role.BUILDING * len(classes)

        row = classes + _MARKS_OF_NOTE[classes_and_note[-1]]
        present = set(row)
        for needs, unless, rule in self._steps:
            if not unless.isdisjoint(present) or (needs and needs.isdisjoint(present)):
                continue
            claimed = rule.apply(row)
            if claimed is not row:
                row = claimed
                present = set(row)
        return row[: len(classes)]


def column_notes(has_town: Bools, has_postcode: Bools | None = None) -> Letters:
    """Return a digit for each row: 1 if it has a town in a column, plus 2 if it has a postcode."""
    notes = np.uint8(ord("0")) + has_town.view(np.uint8)
    if has_postcode is not None:
        notes += 2 * has_postcode.view(np.uint8)
    return notes
