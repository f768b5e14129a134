"""A theme can be described in a comment, such as `// Name means: The names agree`.

A second comment, `// !Name means: ...`, may word the opposite. Since both are comments, they never
change what the rules do. Each names its theme, so it can stand anywhere in the ruleset.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from samewise.core.wording import capital
from samewise.rules.language import lexer
from samewise.rules.language.syntax import SyntaxTree

_DESCRIBING_COMMENT = re.compile(
    rf"//[ \t]*+(?P<negation>!?)(?P<name>{lexer.WORD}) means:(?P<sentence>.*)"
)
_CONFLICT = re.compile(r"The (?P<subject>.+) conflict")
_VERBS_TO_NEGATE = ("agree", "differ")


class Description(NamedTuple):
    """A description has a sentence for when a theme holds, and one for when it does not."""

    holds: str
    fails: str

    def sentence(self, holds: bool) -> str:
        """Return the sentence for one answer."""
        return self.holds if holds else self.fails


def describing_comments(tree: SyntaxTree) -> Iterator[re.Match[str]]:
    """Yield a match for each comment that describes a theme, with positions in the tree's text."""
    for comment in tree.comments:
        match = _DESCRIBING_COMMENT.fullmatch(tree.text, comment.start, comment.end)
        if match:
            yield match


def read_descriptions(trees: Iterable[SyntaxTree]) -> dict[str, Description]:
    """Return each description by its theme's case-folded name. The first of several counts."""
    affirmations: dict[str, str] = {}
    denials: dict[str, str] = {}
    for tree in trees:
        for comment in describing_comments(tree):
            sentence = capital(comment["sentence"].strip().removesuffix("."))
            sentences = denials if comment["negation"] else affirmations
            if sentence:
                sentences.setdefault(comment["name"].casefold(), sentence)
    return {
        name: Description(sentence, denials.get(name) or _denial(sentence))
        for name, sentence in affirmations.items()
    }


def within_sentence(sentence: str) -> str:
    """Return a sentence without its first capital, unless that is part of a name or acronym."""
    first_word = sentence.partition(" ")[0]
    if any(letter.isupper() for letter in first_word[1:]):
        return sentence
    return sentence[:1].lower() + sentence[1:]


def _denial(sentence: str) -> str:
    """Return the opposite of a sentence."""
    conflict = _CONFLICT.fullmatch(sentence)
    if conflict:
        return f"No conflict in the {conflict['subject']}"
    subject, _, verb = sentence.rpartition(" ")
    if subject and verb in _VERBS_TO_NEGATE:
        return f"{subject} do not {verb}"
    return f"It is not so that {within_sentence(sentence)}"
