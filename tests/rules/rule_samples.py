"""The tests of the rule language share these helpers and these strategies for random rules."""

import pytest
from hypothesis import strategies as st

from samewise.core import shipped
from samewise.rules.comparators.results import AtLeast, AtMost
from samewise.rules.editing.formatting import format_rules
from samewise.rules.language import plan
from samewise.rules.language.comparisons import Comparison, Contains, DelimitedField, SubString
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.parsing import parse_tree
from samewise.rules.language.registry import ELEMENTS
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.syntax import ElementTest, Junction, Negation, Operator, Reference
from samewise.standardise.vocabulary import Element, Modifier

EVERYTHING = dict.fromkeys(Element, ("",))
BUILT_IN_FILES = sorted(shipped.RULESETS.rglob("*.rules"))


def plan_summary(node):
    """Return a plan node in a few characters, such as "(Phone<Home:Work> & !Date)", or None."""
    match node:
        case plan.Check(comparison, "", ""):
            return str(comparison.element)
        case plan.Check(comparison, left_group, right_group):
            return f"{comparison.element}<{left_group}:{right_group}>"
        case plan.Named():
            return plan_summary(node.part)
        case plan.Not():
            return "!" + plan_summary(node.part)
        case plan.AllOf():
            return "(" + " & ".join(map(plan_summary, node.parts)) + ")"
        case plan.AnyOf():
            return "(" + " | ".join(map(plan_summary, node.parts)) + ")"
    return None


def level_summaries(text, supplied=EVERYTHING, **options):
    """Return the summary of the Match rule at each level, once the rules are bound."""
    bound = parse_rules(text, **options).bind(supplied)
    return [plan_summary(level) for level in bound.levels]


def errors_in(text, **options):
    """Return the diagnostics of rule text, which must be refused."""
    with pytest.raises(RuleError) as caught:
        parse_rules(text, **options)
    return caught.value.problems


def cursor(marked):
    """Return the text without the ‸ that marks a cursor, and the position of that cursor."""
    return marked.replace("‸", ""), marked.index("‸")


def comment_texts(text):
    """Return the comments of rule text, sorted."""
    return sorted(comment.of(text) for comment in parse_tree(text).comments)


def assert_formatting_is_safe(text):
    """Assert that formatting keeps the statements and the comments, and is stable."""
    formatted = format_rules(text)
    assert format_rules(formatted) == formatted
    assert parse_tree(formatted).statements == parse_tree(text).statements
    assert comment_texts(formatted) == comment_texts(text)


# Most of these delimiters could be mistaken for syntax.
delimiters = st.sampled_from([r"\-", " ", '"', "//", r"\\", "[}=]", "\t", r"/\*"])
filters = st.one_of(
    st.just(Contains()),
    st.builds(SubString, st.integers(-5, 5), st.integers(-5, 5)),
    st.builds(DelimitedField, delimiters, st.integers(-2, 2)),
)


@st.composite
def comparisons(draw):
    """Draw a valid comparison."""
    element = draw(st.sampled_from([ELEMENTS[Element.SURNAME], *ELEMENTS]))
    comparator = draw(st.sampled_from(element.comparators))
    all_results = [AtMost(0), AtMost(2), AtLeast(80), AtLeast(77.5), *comparator.outcomes]
    valid_results = [result for result in all_results if comparator.takes(result)]
    results = draw(st.lists(st.sampled_from(valid_results), min_size=1, max_size=2))
    modifier = draw(st.sampled_from(Modifier))
    text_filters = draw(st.lists(filters, max_size=2))
    return Comparison(element.name, tuple(results), comparator, modifier, tuple(text_filters))


# The empty tuple is repeated so that more nodes name no group.
groups = st.sampled_from(
    [(), (), (), ("*",), ("Home",), ("Home", "Work phone"), ("", 'Tel. [2], "old" // }')]
)
operators = st.sampled_from(Operator)
element_tests = st.builds(ElementTest, comparisons(), groups=groups)
references = st.builds(Reference, st.just("Leaf"), st.sampled_from(["L0", "Close"]), groups=groups)


def compound_expressions(parts):
    """Return a strategy for the negations and the junctions of parts."""
    part_tuples = st.lists(parts, min_size=2, max_size=3).map(tuple)
    return st.builds(Negation, parts) | st.builds(Junction, operators, part_tuples, groups=groups)


expressions = st.recursive(element_tests | references, compound_expressions, max_leaves=4)
