"""This module writes the manual's reference page. Run it as a program to print the page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.registry import COMPARATORS, OUTCOMES
from samewise.rules.comparators.results import COMMON_OUTCOMES
from samewise.rules.entries import Entry
from samewise.rules.language import limits, registry
from samewise.rules.language.grammar import GRAMMAR
from samewise.standardise.vocabulary import Modifier

_LIMITS = {
    "Characters in a ruleset with its included files, or in a key file": limits.MOST_CHARACTERS,
    "Operators, dots and brackets in a ruleset": limits.MOST_MARKS,
    "Depth of parentheses and `!` in one rule": limits.MOST_BRACKET_DEPTH,
    "Depth through references": limits.MOST_DEPTH,
    "Definitions of one rule, over its levels and groups": limits.MOST_DEFINITIONS_OF_A_RULE,
    "Included files": limits.MOST_INCLUDES,
    "Steps, once every pairing of groups is spelt out": limits.MOST_BOUND_NODES,
    "Keys in a file": limits.MOST_KEYS,
    "Parts of a key": limits.MOST_KEY_PARTS,
}


def reference_page() -> str:
    """Return the whole page, in Markdown."""
    paragraphs = [
        "# Rule and key reference",
        "Every name in rules and key files, in any letter case. "
        "[Writing rules and keys](rules.md) shows their use.\n"
        "This page is generated: "
        "`python -m samewise.rules.language.reference > docs/rule-reference.md`.",
        "## Elements",
        "Keys spell an element in capitals. "
        "Any modifier is accepted on any element; those listed can change it.",
        _element_table(),
        "## Modifiers",
        "Where a modifier has no value, the plain value is used.",
        _help_table(["Modifier", "Value"], registry.MODIFIERS),
        "## Comparators",
        f"Each also takes {_as_code(COMMON_OUTCOMES)}.",
        _comparator_table(),
        "## Results",
        "Several can hold at once. Of these, only `OnePopulated` and `NonePopulated` hold on a "
        "blank.",
        _help_table(["Result", "Holds for"], OUTCOMES),
        "## Filters",
        _example_table(["Filter", "Does"], registry.FILTERS),
        "## Directives",
        _example_table(["Directive", "Does"], registry.DIRECTIVES),
        "## Key fields",
        _help_table(["Field of a key", "Meaning"], registry.KEY_FIELDS),
        _help_table(["Field of a part", "Meaning"], registry.KEY_PART_FIELDS),
        "## Key algorithms",
        _algorithm_table(),
        "## Limits",
        _table(["What", "At most"], [[what, f"{limit:,}"] for what, limit in _LIMITS.items()]),
        "## Grammar",
        "A file is a series of statements, with `//` and `/* */` comments anywhere. "
        "In textX notation:",
        f"```\n{GRAMMAR.strip()}\n```",
    ]
    return "\n\n".join(paragraphs) + "\n"


def _element_table() -> str:
    rows = []
    for element in registry.ELEMENTS:
        modifiers = [name for name in element.modifiers if name is not Modifier.DEFAULT]
        rows.append([f"`{element.name}`", element.theme, element.help, _as_code(modifiers)])
    return _table(["Element", "Theme", "Holds", "Modifiers"], rows)


def _comparator_table() -> str:
    rows = []
    for comparator in COMPARATORS:
        elements = _as_code(comparator.elements) if comparator.elements else "all"
        rows.append([f"`{comparator.name}`", comparator.help, _own_results(comparator), elements])
    return _table(["Comparator", "Does", "Results", "Elements"], rows)


def _own_results(comparator: Comparator) -> str:
    """Return a list of the results that a comparator takes besides the common ones."""
    forms = []
    outcomes = [outcome for outcome in comparator.outcomes if outcome not in COMMON_OUTCOMES]
    if outcomes:
        forms.append(_as_code(outcomes))
    if comparator.counts:
        forms.append(f"`[n]`: at most n {comparator.counts}")
    if comparator.takes_tolerance:
        forms.append("`[x]`: at most x apart, which may be a decimal")
    if comparator.takes_text:
        forms.append('`["text"]`: this value, in any letter case')
    if comparator.takes_percent:
        forms.append("`[p%]`: at least p% alike")
    return "; ".join(forms)


def _algorithm_table() -> str:
    rows = [
        [f"`{algorithm.name}`", algorithm.help, _as_code(algorithm.properties)]
        for algorithm in registry.ALGORITHMS
    ]
    return _table(["Algorithm", "Gives", "Properties"], rows)


def _help_table(headings: Sequence[str], entries: Iterable[Entry[Any]]) -> str:
    return _table(headings, [[f"`{entry.name}`", entry.help] for entry in entries])


def _example_table(headings: Sequence[str], entries: Iterable[registry.FormEntry]) -> str:
    return _table(headings, [[f"`{entry.example}`", entry.help] for entry in entries])


def _as_code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    divider = ["---"] * len(headings)
    lines = [f"| {' | '.join(cells)} |" for cells in [headings, divider, *rows]]
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference_page(), end="")
