"""Helpers and random rules that the tests of the rule language share."""

import pytest
from hypothesis import strategies as st

from samewise import shipped
from samewise.rules import plan
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparison,
    Contains,
    DelimitedField,
    SubString,
)
from samewise.rules.problems import RuleError
from samewise.rules.registry import COMPARATORS, ELEMENTS
from samewise.rules.ruleset import parse_rules
from samewise.rules.syntax import ElementTest, Junction, Negation, Operator, Reference
from samewise.standardise.vocabulary import Element, Modifier

EVERYTHING = dict.fromkeys(Element, ("",))
BUILT_IN_FILES = sorted(shipped.RULESETS.rglob("*.rules"))


def outline(node):
    """A plan node in a few characters, without the names of its rules."""
    match node:
        case plan.Check(comparison, left, right):
            return comparison.element + (f"<{left}:{right}>" if left or right else "")
        case plan.Named():
            return outline(node.part)
        case plan.Not():
            return "!" + outline(node.part)
        case plan.AllOf() | plan.AnyOf():
            return (
                "("
                + (" & " if isinstance(node, plan.AllOf) else " | ").join(map(outline, node.parts))
                + ")"
            )
    return None


def levels(text, supplied=EVERYTHING, **options):
    return [outline(level) for level in parse_rules(text, **options).bind(supplied).levels]


def problems(text, **options):
    with pytest.raises(RuleError) as caught:
        parse_rules(text, **options)
    return caught.value.problems


def cursor(marked):
    """The text without its ‸, and where that was."""
    return marked.replace("‸", ""), marked.index("‸")


filters = st.one_of(
    st.just(Contains()),
    st.builds(SubString, st.integers(-5, 5), st.integers(-5, 5)),
    st.builds(
        DelimitedField,
        st.sampled_from([r"\-", " ", '"', "//", r"\\", "[}=]", "\t", r"/\*"]),
        st.integers(-2, 2),
    ),
)


@st.composite
def comparisons(draw):
    element = draw(st.sampled_from([ELEMENTS[Element.SURNAME], *ELEMENTS]))
    comparator = COMPARATORS[draw(st.sampled_from(element.comparators))]
    results = filter(
        comparator.takes, [AtMost(0), AtMost(2), AtLeast(80), AtLeast(77.5), *comparator.outcomes]
    )
    return Comparison(
        element.name,
        tuple(draw(st.lists(st.sampled_from(list(results)), min_size=1, max_size=2))),
        comparator.name,
        draw(st.sampled_from(Modifier)),
        tuple(draw(st.lists(filters, max_size=2))),
    )


groups = st.sampled_from(
    [(), (), (), ("*",), ("Home",), ("Home", "Work phone"), ("", 'Tel. [2], "old" // }')]
)
operators = st.sampled_from(Operator)
expressions = st.recursive(
    st.builds(ElementTest, comparisons(), groups=groups)
    | st.builds(Reference, st.just("Leaf"), st.sampled_from(["L0", "Close"]), groups=groups),
    lambda parts: (
        st.builds(Negation, parts)
        | st.builds(
            Junction, operators, st.lists(parts, min_size=2, max_size=3).map(tuple), groups=groups
        )
    ),
    max_leaves=4,
)
