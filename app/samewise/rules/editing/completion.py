"""Code completion lists what can be typed at the cursor.

The statement at the cursor is usually unfinished, so it is read with regular expressions and is
not parsed. Its text up to the cursor is split in two: the `prefix` is the part of a name that is
already typed, and the `context` is everything before that.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.registry import COMPARATORS
from samewise.rules.editing.highlighting import TokenKind
from samewise.rules.entries import Entry
from samewise.rules.language import lexer
from samewise.rules.language.chains import is_step_name
from samewise.rules.language.checking import Analysis
from samewise.rules.language.comparisons import FILTERS_WITHOUT_ARGUMENTS
from samewise.rules.language.diagnostics import Span
from samewise.rules.language.element_entries import ElementEntry
from samewise.rules.language.includes import includable_files
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.rules.language.limits import MOST_CHARACTERS
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.printer import group_text
from samewise.rules.language.registry import (
    DIRECTIVES,
    ELEMENTS,
    FILTERS,
    LEVEL_CODES,
    MATCH,
    MODIFIERS,
)
from samewise.rules.language.sentences import LEVEL_NAMES_BY_CODE
from samewise.standardise.countries import country_names

_ALL_LEVELS = range(len(LEVEL_CODES))

_UNFINISHED_INCLUDE = re.compile(r'@include(?:\s*+=\s*+|\s++)(?P<file>"[^"]*+|)', re.IGNORECASE)
_UNFINISHED_DIRECTIVE = re.compile(r"@[\w.]*+")
# After a "#", a closed list or a quoted name leaves nothing to complete.
_FINISHED_GROUPS = re.compile(r'\s*\[.*\]\s*$|"')
_MASKED_GROUPS = re.compile(r"#[\w-]*+\s*+\.")
_RULE_NAME_AND_DOT = re.compile(rf"(?P<name>{lexer.WORD})\s*\.")
_RULE_HEAD = re.compile(r"(?P<name>[\w-]++)\s*+\.\s*+(?P<level>[\w-]++)\s*+=")
_VALUE_LIST = re.compile(r"\[[^\[\]]*+\]?")
# The end of a chain such as Surname.Soundex[NoMatch,
_OPEN_VALUE_LIST = re.compile(r"(?P<owner>[\w-]*+)\.?\[(?P<values>(?:[^\[\]]*,)?)$")
# The search for that end takes quadratic time, so it is given only this many characters.
_MAX_SEARCHED_LENGTH = 2000


class Completion(NamedTuple):
    """This is one name that can be typed, with a line of help on it."""

    text: str
    kind: TokenKind
    help: str = ""


class Completions(NamedTuple):
    """The text of the chosen item replaces `span`, which covers what is typed of it so far."""

    span: Span
    items: list[Completion]


def complete(
    text: str,
    position: int,
    *,
    folder: Path | None = None,
    groups: Sequence[str] = (),
    analysis: Analysis | None = None,
) -> Completions:
    """Return the names that are valid at the cursor, and that start with what is typed there.

    `groups` are those of the data. An `analysis` saves analysing the text again, and may be of the
    text as it was a moment ago.
    """
    nothing = Completions(Span(position, position), [])
    if len(text) > MOST_CHARACTERS or _is_in_comment(text, position):
        return nothing
    code = lexer.blank_comments(text[:position])
    masked_code = lexer.mask_literals(code)
    if masked_code.endswith("}."):  # This dot ends a statement, and starts no name.
        return nothing

    # The added character belongs to whichever statement is still open at the cursor.
    statement = list(lexer.statement_spans(masked_code + "_"))[-1]
    prefix, candidates = _candidates(
        code[statement.start :],
        masked_code[statement.start :],
        analysis or Analysis(text, folder),
        folder,
        groups,
    )

    end = position
    if prefix.startswith('"') and text.startswith('"', position):
        end += 1  # The completion brings its own closing quotation mark.
    return Completions(Span(position - len(prefix), end), _starting_with(prefix, candidates))


def _is_in_comment(text: str, position: int) -> bool:
    # A comment that is open at the cursor takes in the added space.
    comments = lexer.comment_spans(text[:position] + " ")
    return bool(comments) and comments[-1].end > position


def _starting_with(prefix: str, candidates: list[Completion]) -> list[Completion]:
    """Return the candidates that start with the prefix, each name once. Quotes are ignored."""
    wanted = prefix.casefold().lstrip('"')
    by_text = {}
    for candidate in candidates:
        if candidate.text.casefold().lstrip('"').startswith(wanted):
            by_text[candidate.text] = candidate
    return list(by_text.values())


def _candidates(
    code: str, masked_code: str, analysis: Analysis, folder: Path | None, groups: Sequence[str]
) -> tuple[str, list[Completion]]:
    """Return the prefix and all that is valid there, given a statement up to the cursor."""
    include = _UNFINISHED_INCLUDE.fullmatch(code)
    if include:
        file_names = [lexer.quote(name) for name in includable_files(folder)]
        return include["file"], [Completion(name, TokenKind.TEXT) for name in file_names]

    prefix = re.split(r"[^\w-]", masked_code)[-1]
    context = masked_code.removesuffix(prefix)

    # A masked literal is a "#" or a quotation mark, and then underscores, which pass for a prefix.
    if context.endswith("#"):
        return _group_candidates(code[len(context) :], groups)
    if context.endswith('"'):
        return "", []

    if _UNFINISHED_DIRECTIVE.fullmatch(masked_code):
        return masked_code, _from_entries(DIRECTIVES, TokenKind.DIRECTIVE)
    if "{" in context:
        return prefix, _expression_candidates(context, analysis)
    return prefix, _statement_candidates(context, analysis)


def _group_candidates(written: str, groups: Sequence[str]) -> tuple[str, list[Completion]]:
    """Return the prefix and the valid groups, given what is written after a "#"."""
    if _FINISHED_GROUPS.match(written):
        return "", []
    if not written.lstrip().startswith("["):
        short_names = [group for group in groups if re.fullmatch(lexer.SHORT_GROUP, group)]
        return written, [Completion(name, TokenKind.GROUP) for name in short_names]

    *earlier_names, prefix = written.lstrip().removeprefix("[").split(",")
    used = {name.strip().casefold() for name in earlier_names}
    names = [group_text(group) for group in groups]
    items = [Completion(name, TokenKind.GROUP) for name in names if name.casefold() not in used]
    if not earlier_names:
        items.append(Completion(ALL_GROUPS, TokenKind.GROUP, "Every group with these elements."))
    return prefix.lstrip(), items


def _statement_candidates(context: str, analysis: Analysis) -> list[Completion]:
    """Return what is valid in a directive, or on the left side of a rule."""
    has_group = "#" in context
    context = _MASKED_GROUPS.sub("", context).strip()
    words = context.casefold().split()

    if not words:
        items = [Completion(name, TokenKind.RULE) for name in (MATCH, *analysis.rule_names)]
        if not has_group:
            items += _from_entries(DIRECTIVES, TokenKind.DIRECTIVE)
        return items + _from_entries(ELEMENTS, TokenKind.ELEMENT)
    if "".join(words) == "@default.country=":
        return [Completion(code, TokenKind.TEXT, name) for code, name in country_names().items()]
    if words[0] == "define":
        return _alias_candidates(words)

    rule = _RULE_NAME_AND_DOT.fullmatch(context)
    if not rule:
        return []
    if has_group:
        return _level_items(analysis, _ALL_LEVELS)
    definitions = analysis.definitions_of(rule["name"])
    defined_levels = {definition.level for definition in definitions if definition.group is None}
    free_levels = [level for level in _ALL_LEVELS if level not in defined_levels]
    return _level_items(analysis, free_levels or _ALL_LEVELS)


def _alias_candidates(words: list[str]) -> list[Completion]:
    """Return what comes next in `define Sure as L0`, given its words so far."""
    match words:
        case ["define", _]:
            return [Completion("as", TokenKind.DIRECTIVE)]
        case ["define", _, _]:
            levels = LEVEL_NAMES_BY_CODE.items()
            return [Completion(code, TokenKind.LEVEL, name) for code, name in levels]
    return []


class _Scope:
    """The scope is the rule that holds the cursor. It decides which names can be used there."""

    def __init__(self, context: str, analysis: Analysis) -> None:
        self._analysis = analysis
        head = _RULE_HEAD.search(context.partition("{")[0])
        self._name = head["name"] if head else ""
        self._level = analysis.find_level(head["level"]) if head else None
        self.implied_element = ELEMENTS.find(self._name)

    def usable_levels(self, rule_name: str) -> list[int]:
        """Return the levels at which a rule can be used. It can use itself at stricter ones."""
        levels = _ALL_LEVELS
        if rule_name.casefold() == self._name.casefold() and self._level is not None:
            levels = range(self._level)
        return [level for level in levels if self._analysis.definitions_up_to(rule_name, level)]


def _expression_candidates(context: str, analysis: Analysis) -> list[Completion]:
    """Return what is valid inside the curly brackets of a rule."""
    scope = _Scope(context, analysis)
    current_term = re.split(r"[{(&|!]", context)[-1]
    chain = "".join(_MASKED_GROUPS.sub("", current_term).split())
    if not chain:
        return _first_word_candidates(scope, analysis)

    words = re.findall(r"[\w-]+", _VALUE_LIST.sub("", chain))
    element = _tested_element(words, scope)

    open_list = _OPEN_VALUE_LIST.search(chain[-_MAX_SEARCHED_LENGTH:])
    if open_list:
        return _result_candidates(open_list["owner"], open_list["values"]) if element else []
    if not words or not chain.endswith("."):
        return []

    items = []
    if chain == words[0] + ".":
        items += _level_items(analysis, scope.usable_levels(words[0]))
    if element and _takes_another_step(chain, words):
        items += _step_items(element, words)
    return items


def _first_word_candidates(scope: _Scope, analysis: Analysis) -> list[Completion]:
    """Return what can start a reference or a test."""
    items = [
        Completion(name, TokenKind.RULE)
        for name in analysis.rule_names
        if name != MATCH and scope.usable_levels(name)
    ]
    if scope.implied_element:
        items += _step_items(scope.implied_element, [])
    return items + _from_entries(ELEMENTS, TokenKind.ELEMENT)


def _tested_element(words: list[str], scope: _Scope) -> ElementEntry | None:
    """Return the element that a chain with these words tests, or None if it is no test."""
    if not words or is_step_name(words[0]):
        return scope.implied_element
    return ELEMENTS.find(words[0])


def _result_candidates(owner: str, values: str) -> list[Completion]:
    """Return the results that can join the `values` in the open bracket after the word `owner`."""
    text_filter = FILTERS.find(owner)
    if text_filter and text_filter.name not in FILTERS_WITHOUT_ARGUMENTS:
        return []  # The bracket holds the filter's arguments.
    comparator = COMPARATORS.find(owner) or EXACT_STRING
    used = values.casefold().split(",")
    unused = [outcome for outcome in comparator.outcomes if outcome.name.casefold() not in used]
    return _from_entries(unused, TokenKind.RESULT)


def _takes_another_step(chain: str, words: list[str]) -> bool:
    """Return whether a modifier, filter or comparator can follow a chain that ends in a dot."""
    last_step = chain.removesuffix(".").rpartition(".")[2]
    last_word = last_step.partition("[")[0]
    if FILTERS.find(last_word):
        return True
    if COMPARATORS.find(last_word) or chain.endswith("]."):
        return False
    return len(words) == 1 or MODIFIERS.find(last_word) is not None


def _step_items(element: ElementEntry, earlier_words: Sequence[str]) -> list[Completion]:
    """Return the modifiers, comparators and filters for an element. A test takes one modifier."""
    items = []
    if not any(MODIFIERS.find(word) for word in earlier_words):
        modifiers = [MODIFIERS[name] for name in element.modifiers]
        items += _from_entries(modifiers, TokenKind.MODIFIER)
    items += _from_entries(element.comparators, TokenKind.COMPARATOR)
    return items + _from_entries(FILTERS, TokenKind.FILTER)


def _level_items(analysis: Analysis, levels: Container[int]) -> list[Completion]:
    """Return every name for each of these levels."""
    items = []
    for name in analysis.level_names:
        level = analysis.levels[name.casefold()]
        if level in levels:
            items.append(Completion(name, TokenKind.LEVEL, f"Level {level}, {LEVEL_NAMES[level]}."))
    return items


def _from_entries(entries: Iterable[Entry[Any]], kind: TokenKind) -> list[Completion]:
    return [Completion(str(entry.name), kind, entry.help) for entry in entries]
