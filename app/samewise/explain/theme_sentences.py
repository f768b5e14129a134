"""What a named rule found, as a sentence about the two records."""

from __future__ import annotations

import re
from functools import cache

from samewise.core import shipped
from samewise.rules.language.descriptions import Description, read_descriptions
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.plan import Named
from samewise.rules.language.registry import ELEMENTS

# This finds the capital that starts each later word of a name such as "SameOffice".
_INNER_CAPITAL = re.compile(r"(?<=[a-z0-9])[A-Z](?=[a-z])")

# The themes of scenarios, and what they compare.
_SCENARIO_THEMES = {
    "Person's name": "names",
    "Business name": "company names",
    "Email or phone": "emails or phone numbers",
}


def theme_fact(theme: Named, holds: bool, level: str) -> str:
    """Return what it means that a theme holds, or does not. `level` is "" if it has only one."""
    name = theme.name
    at_level = f" at level {level}" if level else ""
    # Scenarios and older copies of the presets use the presets' themes without describing them.
    description = theme.description or _built_in_descriptions().get(name.casefold())
    if description:
        return description.sentence(holds) + at_level

    element = ELEMENTS.find(name)
    subject = element.plural if element else _SCENARIO_THEMES.get(name)
    if subject:
        return f"The {subject} {'agree' if holds else 'do not agree'}{at_level}"

    # A theme of the user's own is called by its name, split into words.
    words = _INNER_CAPITAL.sub(lambda capital: f" {capital[0].lower()}", name).replace("_", " ")
    return f'"{words}" is {"met" if holds else "not met"}{at_level}'


@cache
def _built_in_descriptions() -> dict[str, Description]:
    paths = sorted((shipped.RULESETS / "common").glob("*.rules"))
    return read_descriptions(parse_tree(path.read_text("utf-8")) for path in paths)
