"""This module says which choices are valid in the visual editor, so that it offers no others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.results import AtLeast, AtMost, Constant, Outcome, Result, Tolerance
from samewise.rules.editing.operations import add_statement
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.checking import Analysis
from samewise.rules.language.comparisons import Comparison, Filter
from samewise.rules.language.includes import includable_files
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.registry import ELEMENTS, MATCH
from samewise.rules.language.symbols import Definition
from samewise.rules.language.syntax import ElementTest, Include, Reference, references_in
from samewise.standardise.vocabulary import PERSON_ELEMENTS, Element, Modifier

DEFAULT_COUNT = AtMost(1)
DEFAULT_PERCENT = AtLeast(85)
DEFAULT_TOLERANCE = Tolerance(1)
DEFAULT_CONSTANT = Constant("VALUE")


def usable_references(row: OutlineRow) -> dict[str, list[str | None]]:
    """Return each rule that the row's rule can use without a cycle, with the levels that work.

    Among the levels, None stands for that of the row's own rule. The Match rule comes last.
    """
    analysis = row.analysis
    would_make_cycle = _dependent_definitions(row)
    levels = [*_offered_level_names(analysis), None]

    usable: dict[str, list[str | None]] = {}
    for name in sorted(analysis.rule_names, key=lambda name: (name == MATCH, name.casefold())):
        for level in levels:
            targets = analysis.resolve(Reference(name, level), row.level)
            if targets and would_make_cycle.isdisjoint(targets):
                usable.setdefault(name, []).append(level)
    return usable


def free_levels(
    analysis: Analysis, name: str, group: str | None = None, current_level: int | None = None
) -> list[str]:
    """Return the names of `current_level` and of the levels at which a rule is not yet defined."""
    group_key = None if group is None else group.casefold()
    taken = {rule.level for rule in analysis.definitions_of(name) if rule.group == group_key}
    taken.discard(current_level)
    return [
        level_name
        for level_name in _offered_level_names(analysis)
        if analysis.find_level(level_name) not in taken
    ]


def usable_includes(text: str, folder: Path | None) -> list[str]:
    """Return the files that are not included yet, and could be without bringing an error."""
    included = {file.name for file in Analysis(text, folder).files.files}
    usable = []
    for name in includable_files(folder):
        if name in included:
            continue
        try:
            add_statement(text, Include(name), folder=folder)
        except EditError:
            continue
        usable.append(name)
    return usable


def best_modifier(element: Element) -> Modifier:
    """Return the modifier under which equal things are most often written alike."""
    if Modifier.STANDARD_SPELLING in ELEMENTS[element].modifiers:
        return Modifier.STANDARD_SPELLING
    return Modifier.DEFAULT


def groups_can_meet(element: Element) -> bool:
    """Return whether a value in one group is worth comparing with a value in another.

    A home phone may meet a mobile, but a spouse's name is another thing than one's own.
    """
    return element not in (*PERSON_ELEMENTS, Element.DATE, Element.GENERIC_STRING)


def starting_test(
    element: Element, groups: Sequence[str] = (), outcome: Outcome = Outcome.EXACT_MATCH
) -> ElementTest:
    """Return the test that an author most likely wants of an element that is in these groups."""
    comparison = Comparison(element, (outcome,), modifier=best_modifier(element))
    # Some pairing of several groups nearly always differs, so only an agreement tries them all.
    if len(groups) > 1 and groups_can_meet(element) and outcome is Outcome.EXACT_MATCH:
        return ElementTest(comparison, groups=(ALL_GROUPS,))
    if len(groups) == 1 and groups[0] and element is Element.GENERIC_STRING:
        return ElementTest(comparison, groups=tuple(groups))
    return ElementTest(comparison)


def revise_comparison(
    comparison: Comparison,
    *,
    element: Element | None = None,
    modifier: Modifier | None = None,
    filters: Sequence[Filter] | None = None,
    comparator: Comparator | None = None,
    results: Sequence[Result] | None = None,
) -> Comparison:
    """Return the comparison with the given choices, and defaults for any that no longer fit."""
    element_entry = ELEMENTS[element or comparison.element]

    if modifier is None:
        modifier = comparison.modifier
        if element and modifier not in element_entry.modifiers:
            modifier = Modifier.DEFAULT

    if filters is None:
        filters = comparison.filters

    comparator = comparator or comparison.comparator
    if comparator not in element_entry.comparators:
        comparator = EXACT_STRING

    if results is None:
        results = comparison.results
        # With ExactMatch alone, a new comparator would make no difference.
        if results == (Outcome.EXACT_MATCH,) and comparator is not comparison.comparator:
            results = ()
    valid_results = tuple(result for result in results if comparator.takes(result))
    if not valid_results:
        valid_results = (_default_result(comparator),)

    return Comparison(element_entry.name, valid_results, comparator, modifier, tuple(filters))


def _default_result(comparator: Comparator) -> Result:
    if comparator.own_outcomes:
        return comparator.outcomes[0]
    if comparator.counts:
        return DEFAULT_COUNT
    if comparator.takes_tolerance:
        return DEFAULT_TOLERANCE
    if comparator.takes_text:
        return DEFAULT_CONSTANT
    if comparator.takes_percent:
        return DEFAULT_PERCENT
    return comparator.outcomes[0]


def _offered_level_names(analysis: Analysis) -> list[str]:
    """Return the plain names of the levels, then the aliases. Codes such as L1 are not offered."""
    return list(dict.fromkeys([*LEVEL_NAMES, *analysis.alias_names]))


def _dependent_definitions(row: OutlineRow) -> set[Definition]:
    """Return the definition that holds the row, and all that use it, directly or not."""
    analysis = row.analysis
    users: dict[Definition, list[Definition]] = defaultdict(list)
    for definition in analysis.definitions:
        for reference in references_in(definition.statement):
            for target in analysis.resolve(reference, definition.level):
                users[target].append(definition)

    stack = [
        definition
        for definition in analysis.definitions
        if definition.file is row.file and definition.index == row.statement_index
    ]
    dependents = set()
    while stack:
        definition = stack.pop()
        if definition not in dependents:
            dependents.add(definition)
            stack += users[definition]
    return dependents
