"""A whole expression of the rule language as one phrase, which can follow "if" or "because"."""

from __future__ import annotations

from dataclasses import replace

from samewise.core.wording import listed
from samewise.rules.language import syntax
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.sentences import syntax_sentence
from samewise.standardise.vocabulary import Modifier


def condition_phrase(node: syntax.Expression, *, nested: bool = False) -> str:
    """Return a phrase such as "surnames are the same, and dates differ by at most 1 day"."""
    if isinstance(node, syntax.Negation):
        return f"it is not so that {condition_phrase(node.part, nested=True)}"
    if not isinstance(node, syntax.Junction):
        return _phrase_of_leaf(node)
    if len(node.parts) == 1:
        return condition_phrase(node.parts[0], nested=nested)

    conjunction = "and" if node.operator is syntax.Operator.ALL else "or"
    phrases = [condition_phrase(part, nested=True) for part in node.parts]
    phrase = listed(phrases, conjunction)
    return f"({phrase})" if nested else phrase


def _phrase_of_leaf(node: syntax.Expression) -> str:
    """Say a test or a reference, without the details that would make a long sentence hard."""
    if ALL_GROUPS in node.groups:
        node = replace(node, groups=())
    if isinstance(node, syntax.Reference):
        return syntax_sentence(node)

    if isinstance(node, syntax.ElementTest):
        comparison = node.comparison
        if comparison.modifier is Modifier.STANDARD_SPELLING:
            node = replace(node, comparison=replace(comparison, modifier=Modifier.DEFAULT))
    sentence = syntax_sentence(node)
    # A sentence that starts with an abbreviation, such as "PO box", keeps its capitals.
    if sentence[:2].isupper():
        return sentence
    return sentence[0].lower() + sentence[1:]
