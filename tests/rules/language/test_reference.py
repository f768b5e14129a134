import re
from pathlib import Path

import pytest

from samewise.rules.keys.files import parse_keys
from samewise.rules.language import registry
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.reference import reference_page
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.vocabulary import Element, Modifier

DOCS = Path(__file__).parents[3] / "docs"


@pytest.mark.parametrize(
    ("names", "members"),
    [
        (registry.ELEMENTS, Element),
        (registry.MODIFIERS, Modifier),
        (registry.ALGORITHMS, Algorithm),
    ],
)
def test_the_registry_has_every_name_that_the_engine_has(names, members):
    assert names.names == list(members)


def test_the_reference_page_is_up_to_date():
    page = (DOCS / "rule-reference.md").read_text("utf-8")
    assert page == reference_page(), (
        "Run: python -m samewise.rules.language.reference > docs/rule-reference.md"
    )


def test_the_examples_in_the_manual_are_valid():
    examples = re.findall(
        r"```(rules|json)\n(.*?)```", (DOCS / "rules.md").read_text("utf-8"), re.DOTALL
    )
    assert {language for language, _ in examples} == {"rules", "json"}
    for language, text in examples:
        assert (parse_rules if language == "rules" else parse_keys)(text)
