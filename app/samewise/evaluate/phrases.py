"""A whole expression of the rule language as one phrase, which can follow "when" or "because"."""

from __future__ import annotations

from dataclasses import replace

from samewise.core.wording import listed
from samewise.rules.comparators.results import Outcome
from samewise.rules.language import syntax
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.sentences import result_phrase, syntax_sentence
from samewise.standardise.vocabulary import Modifier

BLANK_OUTCOMES = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)


def condition_phrase(node: syntax.Expression, *, nested: bool = False) -> str:
    """Return a phrase such as "surnames are the same and dates differ by at most 1 day"."""
    if isinstance(node, syntax.Negation):
        return _negated_phrase(node.part)
    if isinstance(node, syntax.ElementTest):
        return _test_phrase(node)
    if not isinstance(node, syntax.Junction):
        return syntax_sentence(_without_all_groups(node))
    if len(node.parts) == 1:
        return condition_phrase(node.parts[0], nested=nested)

    conjunction = "and" if node.operator is syntax.Operator.ALL else "or"
    phrases = [condition_phrase(part, nested=True) for part in node.parts]
    if any("," in phrase for phrase in phrases):
        phrase = f"; {conjunction} ".join(phrases)
    else:
        phrase = listed(phrases, conjunction)
    return f"({phrase})" if nested else phrase


def _negated_phrase(node: syntax.Expression) -> str:
    phrase = condition_phrase(node, nested=True)
    if isinstance(node, syntax.Reference) and " holds " in phrase:
        return phrase.replace(" holds ", " does not hold ", 1)
    if isinstance(node, syntax.ElementTest) and len(node.comparison.results) == 1:
        comparison = node.comparison
        (result,) = comparison.results
        denial = comparison.comparator.finding(result, comparison.element, False)
        return phrase.replace(result_phrase(result, comparison), denial, 1)
    return f"it is not so that {phrase}"


def _test_phrase(test: syntax.ElementTest) -> str:
    """Say a test without the details that would make a long sentence hard to read."""
    comparison = test.comparison
    if comparison.modifier is Modifier.STANDARD_SPELLING:
        comparison = replace(comparison, modifier=Modifier.DEFAULT)

    ending = ""
    results = tuple(result for result in comparison.results if result not in BLANK_OUTCOMES)
    if results and len(results) + len(BLANK_OUTCOMES) == len(comparison.results):
        comparison = replace(comparison, results=results)
        ending = " (or one is blank)"

    sentence = syntax_sentence(_without_all_groups(replace(test, comparison=comparison))) + ending
    # A sentence that starts with an abbreviation, such as "PO box", keeps its capitals.
    if sentence[:2].isupper():
        return sentence
    return sentence[0].lower() + sentence[1:]


def _without_all_groups(node: syntax.Expression) -> syntax.Expression:
    return replace(node, groups=()) if ALL_GROUPS in node.groups else node
