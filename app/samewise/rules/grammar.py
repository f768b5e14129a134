"""The textX grammar of one statement. Comments are blanked before it sees the text."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from threading import Lock
from typing import Any, NamedTuple

from samewise.rules import lexicon
from samewise.rules.problems import Span
from samewise.wording import listed, shown

# A dotted chain is parsed as plain steps. The registry then says which is an element, a filter, a level and so on.
GRAMMAR = rf"""
Statement:  Rule | Alias | Country | Include | Never;
Rule:       groups=Groups? name=Word '.' level=Word '=' '{{' body=Expression '}}' '.'?;
Alias:      /define\b/ name=Word /as\b/ level=Word '.'?;
Country:    '@default.country' '=' code=Word '.'?;
Include:    '@include' '='? file=Text '.'?;
Never:      '@never' '=' '{{' body=Expression '}}' '.'?;

Expression: terms=Term (operators=Operator terms=Term)*;
Term:       nots*='!' groups=Groups? (steps+=Step['.'] | '(' inner=Expression ')');
Groups:     '#' ('[' names+=GroupName[','] ']' | names=ShortGroup) '.';
Step:       word=Word lists*=Values | lists+=Values;
Values:     '[' items+=Value[','] ']';

Operator:   /[&|]/;
Word:       /{lexicon.WORD}/;
Text:       /{lexicon.TEXT}/;
Value:      /{lexicon.WORD}|{lexicon.NUMBER}|{lexicon.TEXT}/;
GroupName:  /{lexicon.TEXT}|{lexicon.UNQUOTED_GROUP}/;
ShortGroup: /{lexicon.TEXT}|{lexicon.SHORT_GROUP}/;
"""

_IN_WORDS = {
    "Operator": '"&", "|"',
    "Word": "a name",
    "Text": "a file name in double quotes",
    "Value": "a result, a number or text in double quotes",
    "GroupName": "the name of a group",
    "ShortGroup": "the name of a group",
    "EOF": "the end of the statement",
}
_FOUND = re.compile(rf"[\w-]+|{lexicon.TEXT_SO_FAR}|\S")
_lock = Lock()


class Mismatch(NamedTuple):
    span: Span
    cause: str


@cache
def _metamodel() -> Any:
    from textx import metamodel_from_str

    return metamodel_from_str(GRAMMAR, ignore_case=True)


@lru_cache(maxsize=2048)
def parse_statement(code: str) -> Any:
    """The textX model, which callers share and must not change, or a `Mismatch`."""
    from textx import TextXSyntaxError

    with _lock:
        try:
            model = _metamodel().model_from_str(code)
        except TextXSyntaxError as error:
            return _mismatch(code, error.__cause__.position, error.expected_rules)
    del model._tx_parser  # It holds the parse tree, many times the size of the model.
    return model


def _mismatch(code: str, position: int, rules: list[Any]) -> Mismatch:
    found = _FOUND.search(code, position)
    if found and found.start() == 0:
        return Mismatch(
            Span(*found.span()), f"{shown(found[0])} cannot start a statement. A rule reads Name.L0 = {{...}}."
        )
    words = (_IN_WORDS.get(rule.rule_name) or '"' + rule.to_match.removesuffix(r"\b") + '"' for rule in rules)
    expected = listed(sorted(set(words)))
    if not found:
        return Mismatch(Span(len(code) - 1, len(code)), f"The statement ends too soon: expected {expected}.")
    if found[0].startswith('"') and not re.fullmatch(lexicon.TEXT, found[0]):
        return Mismatch(Span(*found.span()), "This quotation mark is never closed.")
    return Mismatch(Span(*found.span()), f"Expected {expected}, but found {shown(found[0])}.")
