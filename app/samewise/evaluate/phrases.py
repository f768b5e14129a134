"""A whole expression of the rule language as one phrase, which can follow "when" or "because"."""

from __future__ import annotations

from dataclasses import replace

from samewise.core.wording import listed
from samewise.rules.comparators.results import Outcome
from samewise.rules.language import syntax
from samewise.rules.language.descriptions import within_sentence
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.sentences import syntax_sentence, text_column_of
from samewise.rules.language.symbols import SymbolTable
from samewise.standardise.vocabulary import Modifier

BLANK_OUTCOMES = (Outcome.ONE_POPULATED, Outcome.NONE_POPULATED)


def condition_phrase(node: syntax.Expression, symbols: SymbolTable, *, nested: bool = False) -> str:
    """Return a phrase such as "surnames are the same and dates differ by at most 1 day".

    The `symbols` supply the descriptions of themes.
    """
    if isinstance(node, syntax.Negation):
        return _negated_phrase(node.part, symbols)
    if isinstance(node, syntax.ElementTest):
        return _test_phrase(node, holds=True)
    if isinstance(node, syntax.Reference):
        return _reference_phrase(node, symbols, holds=True)
    if not isinstance(node, syntax.Junction):
        return syntax_sentence(node)
    if len(node.parts) == 1:
        return condition_phrase(node.parts[0], symbols, nested=nested)

    conjunction = "and" if node.operator is syntax.Operator.ALL else "or"
    phrases = [condition_phrase(part, symbols, nested=True) for part in node.parts]
    if any("," in phrase for phrase in phrases):
        phrase = f"; {conjunction} ".join(phrases)
    else:
        phrase = listed(phrases, conjunction)
    return f"({phrase})" if nested else phrase


def _negated_phrase(node: syntax.Expression, symbols: SymbolTable) -> str:
    if isinstance(node, syntax.Reference):
        return _reference_phrase(node, symbols, holds=False)
    if isinstance(node, syntax.ElementTest):
        return _test_phrase(node, holds=False)
    return f"it is not so that {condition_phrase(node, symbols, nested=True)}"


def _reference_phrase(reference: syntax.Reference, symbols: SymbolTable, *, holds: bool) -> str:
    sentence = syntax_sentence(_without_all_groups(reference), symbols, holds=holds)
    if reference.name.casefold() not in symbols.descriptions:
        return sentence
    # A description such as "No conflict in the towns" has no verb.
    if sentence.startswith(("No conflict ", "No sign ", "No unlikely ")):
        return f"there is {within_sentence(sentence)}"
    return within_sentence(sentence)


def _test_phrase(test: syntax.ElementTest, *, holds: bool) -> str:
    """Say a test without the details that would make a long sentence hard to read."""
    comparison = test.comparison
    if comparison.modifier is Modifier.STANDARD_SPELLING:
        comparison = replace(comparison, modifier=Modifier.DEFAULT)

    ending = ""
    results = tuple(result for result in comparison.results if result not in BLANK_OUTCOMES)
    if results and len(results) + len(BLANK_OUTCOMES) == len(comparison.results):
        comparison = replace(comparison, results=results)
        ending = " (or one is blank)" if holds else " (and neither is blank)"

    plain_test = _without_all_groups(replace(test, comparison=comparison))
    sentence = syntax_sentence(plain_test, holds=holds) + ending
    return sentence if text_column_of(test) else within_sentence(sentence)


def _without_all_groups(node: syntax.Expression) -> syntax.Expression:
    return replace(node, groups=()) if ALL_GROUPS in node.groups else node
