"""The reference page of the rule language. `python -m samewise.rules.reference` prints it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from samewise.rules import limits, registry
from samewise.rules.grammar import GRAMMAR
from samewise.rules.registry import ComparatorEntry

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
    sections = [
        "# Rule and key reference",
        "Every name in rules and key files, in any letter case. [Writing rules and keys](rules.md) shows their use.\n"
        "This page is generated: `python -m samewise.rules.reference > docs/rule-reference.md`.",
        "## Elements",
        "Keys spell an element in capitals. Any modifier is accepted on any element; those listed can change it.",
        _table(
            ["Element", "Theme", "Holds", "Modifiers"],
            ([_code([each.name]), each.theme, each.help, _code(each.modifiers[1:])] for each in registry.ELEMENTS),
        ),
        "## Modifiers",
        "Where a modifier has no value, the plain value is used.",
        _table(["Modifier", "Value"], ([_code([each.name]), each.help] for each in registry.MODIFIERS)),
        "## Comparators",
        f"Each also takes {_code(registry.COMMON_OUTCOMES)}.",
        _table(
            ["Comparator", "Does", "Results", "Elements"],
            (
                [_code([each.name]), each.help, _results(each), _code(each.elements) if each.elements else "all"]
                for each in registry.COMPARATORS
            ),
        ),
        "## Results",
        "Several can hold at once. Only `OnePopulated` and `NonePopulated` hold on a blank.",
        _table(["Result", "Holds for"], ([_code([each.name]), each.help] for each in registry.OUTCOMES)),
        "## Filters",
        _table(["Filter", "Does"], ([_code([each.example]), each.help] for each in registry.FILTERS)),
        "## Directives",
        _table(["Directive", "Does"], ([_code([each.example]), each.help] for each in registry.DIRECTIVES)),
        "## Key fields",
        _table(["Field of a key", "Meaning"], ([_code([each.name]), each.help] for each in registry.KEY_FIELDS)),
        _table(["Field of a part", "Meaning"], ([_code([each.name]), each.help] for each in registry.KEY_PART_FIELDS)),
        "## Key algorithms",
        _table(
            ["Algorithm", "Gives", "Properties"],
            ([_code([each.name]), each.help, _code(each.properties)] for each in registry.ALGORITHMS),
        ),
        "## Limits",
        _table(["What", "At most"], ([what, f"{most:,}"] for what, most in _LIMITS.items())),
        "## Grammar",
        "A file is a series of statements, with `//` and `/* */` comments anywhere. In textX notation:",
        f"```\n{GRAMMAR.strip()}\n```",
    ]
    return "\n\n".join(sections) + "\n"


def _code(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _results(comparator: ComparatorEntry) -> str:
    forms = [
        _code(comparator.own_outcomes),
        f"`[n]`: at most n {comparator.counts}" if comparator.counts else "",
        "`[p%]`: at least p% alike" if comparator.takes_percent else "",
    ]
    return "; ".join(filter(None, forms))


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])


if __name__ == "__main__":
    print(reference_page(), end="")
