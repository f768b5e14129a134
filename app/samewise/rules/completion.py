"""What can be typed at a place in rule text, however broken the text is."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from samewise.rules import lexicon
from samewise.rules.checking import Analysis
from samewise.rules.comparisons import Comparator
from samewise.rules.highlighting import Kind
from samewise.rules.includes import includable
from samewise.rules.keys import ALL_GROUPS
from samewise.rules.limits import MOST_CHARACTERS
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.problems import Span
from samewise.rules.registry import (
    COMPARATORS,
    DIRECTIVES,
    ELEMENTS,
    FILTERS,
    LEVEL_CODES,
    MATCH,
    MODIFIERS,
    OUTCOMES,
    ElementEntry,
    Entry,
)
from samewise.rules.writing import group_text
from samewise.standardise.countries import country_names

_GROUPS = re.compile(r"#[\w-]*+\s*+\.")
_HEAD = re.compile(r"([\w-]++)\s*+\.\s*+([\w-]++)\s*+=")


class Completion(NamedTuple):
    text: str
    kind: Kind
    help: str = ""


class Completions(NamedTuple):
    """The chosen item's text replaces `span`, the part of it that is already typed."""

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
    """The names that are valid at the cursor and start with what is typed there. `groups` are those of the data.

    The `analysis` of the text as it was a moment ago will do, and saves reading it all again.
    """
    before = text[:position]
    if len(text) > MOST_CHARACTERS or any(span.end > position for span in lexicon.comments(before + " ")[-1:]):
        return Completions(Span(position, position), [])
    code = lexicon.without_comments(before)
    bones = lexicon.skeleton(code)
    if bones.endswith("}."):
        return Completions(Span(position, position), [])
    # The added letter belongs to whichever statement is still open at the cursor.
    *_, current = lexicon.statement_spans(bones + "_")
    analysis = analysis or Analysis(text, folder)
    typed, items = _candidates(code[current.start :], bones[current.start :], analysis, folder, groups)
    start = typed.casefold().lstrip('"')
    fitting = {item.text: item for item in items if item.text.casefold().lstrip('"').startswith(start)}
    closing = int(typed.startswith('"') and text.startswith('"', position))
    return Completions(Span(position - len(typed), position + closing), list(fitting.values()))


def _candidates(
    code: str, bones: str, analysis: Analysis, folder: Path | None, groups: Sequence[str]
) -> tuple[str, Iterable[Completion]]:
    if found := re.fullmatch(r'@include(?:\s*+=\s*+|\s++)("[^"]*+|)', code, re.IGNORECASE):
        return found[1], [Completion(lexicon.quote(name), Kind.TEXT) for name in includable(folder)]
    typed = re.split(r"[^\w-]", bones)[-1]
    opaque = bones[: len(bones) - len(typed)][-1:]
    if opaque == "#" and not re.match(r'\s*\[.*\]\s*$|"', code[len(code) - len(typed) :]):
        return _groups(code[len(code) - len(typed) :], groups)
    if opaque in ("#", '"'):
        return "", []
    if re.fullmatch(r"@[\w.]*+", bones):
        return bones, _entries(DIRECTIVES, Kind.DIRECTIVE)
    lead = bones[: len(bones) - len(typed)]
    if "{" in lead:
        return typed, _in_expression(lead, analysis)
    return typed, _outside_expression(_GROUPS.sub("", lead).strip(), analysis, grouped="#" in lead)


def _entries(entries: Iterable[Entry[Any]], kind: Kind) -> list[Completion]:
    return [Completion(str(entry.name), kind, entry.help) for entry in entries]


def _groups(written: str, groups: Sequence[str]) -> tuple[str, list[Completion]]:
    if not written.lstrip().startswith("["):
        short = [group for group in groups if re.fullmatch(lexicon.SHORT_GROUP, group)]
        return written, [Completion(group, Kind.GROUP) for group in short]
    *earlier, typed = (name.lstrip() for name in written.lstrip()[1:].split(","))
    used = {name.strip().casefold() for name in earlier}
    items = [Completion(name, Kind.GROUP) for name in map(group_text, groups) if name.casefold() not in used]
    return typed, items if earlier else [*items, Completion(ALL_GROUPS, Kind.GROUP, "Every group with these elements.")]


def _levels(analysis: Analysis, allowed: Iterable[int]) -> list[Completion]:
    levels, wanted = {name: analysis.levels[name.casefold()] for name in analysis.level_names}, set(allowed)
    return [
        Completion(name, Kind.LEVEL, f"Level {level}, {LEVEL_NAMES[level]}.")
        for name, level in levels.items()
        if level in wanted
    ]


def _outside_expression(lead: str, analysis: Analysis, *, grouped: bool) -> list[Completion]:
    words = lead.casefold().split()
    if not words:
        rules = [Completion(name, Kind.RULE) for name in (MATCH, *analysis.rule_names)]
        return [*rules, *([] if grouped else _entries(DIRECTIVES, Kind.DIRECTIVE)), *_entries(ELEMENTS, Kind.ELEMENT)]
    if "".join(words) == "@default.country=":
        return [Completion(code, Kind.TEXT, name) for code, name in country_names().items()]
    if words[0] == "define":
        codes = [Completion(code, Kind.LEVEL, name) for code, name in zip(LEVEL_CODES, LEVEL_NAMES, strict=True)]
        return {2: [Completion("as", Kind.DIRECTIVE)], 3: codes}.get(len(words), [])
    if found := re.fullmatch(rf"({lexicon.WORD})\s*\.", lead):
        same_name = [] if grouped else analysis.rules.get(found[1].casefold(), [])
        taken = {definition.level for definition in same_name if definition.group is None}
        return _levels(analysis, set(range(len(LEVEL_CODES))) - taken or range(len(LEVEL_CODES)))
    return []


def _in_expression(lead: str, analysis: Analysis) -> Iterator[Completion]:
    head = _HEAD.search(lead.partition("{")[0])
    rule, level = (head[1], analysis.levels.get(head[2].casefold())) if head else ("", None)
    element = ELEMENTS.find(rule)
    chain = "".join(_GROUPS.sub("", re.split(r"[{(&|!]", lead)[-1]).split())
    words = re.findall(r"[\w-]+", re.sub(r"\[[^\[\]]*+\]?", "", chain))

    def usable_levels(name: str) -> list[int]:
        loosest = level if name.casefold() == rule.casefold() and level is not None else len(LEVEL_CODES)
        return [each for each in range(loosest) if analysis.at_or_above(name, each)]

    if not chain:
        yield from (
            Completion(name, Kind.RULE) for name in analysis.rule_names if name != MATCH and usable_levels(name)
        )
        yield from _steps(element, []) if element else ()
        yield from _entries(ELEMENTS, Kind.ELEMENT)
        return
    element = (ELEMENTS.find(words[0]) if words else None) or element
    is_test = not words or any(names.find(words[0]) for names in (ELEMENTS, MODIFIERS, FILTERS, COMPARATORS))
    if found := re.search(r"([\w-]*+)\.?\[((?:[^\[\]]*,)?)$", chain[-2000:]):
        takes_values = FILTERS.find(found[1]) and found[1].casefold() != "contains"
        if element and is_test and not takes_values:
            comparator = COMPARATORS.find(found[1]) or COMPARATORS[Comparator.EXACT_STRING]
            unused = (name for name in comparator.outcomes if name.casefold() not in found[2].casefold().split(","))
            yield from _entries((OUTCOMES[name] for name in unused), Kind.RESULT)
    elif chain.endswith(".") and words:
        if chain == words[0] + ".":
            yield from _levels(analysis, usable_levels(words[0]))
        last = chain[:-1].rpartition(".")[2].partition("[")[0]
        finished = COMPARATORS.find(last) or (chain.endswith("].") and not FILTERS.find(last))
        if element and is_test and not finished and (len(words) == 1 or MODIFIERS.find(last) or FILTERS.find(last)):
            yield from _steps(element, words)


def _steps(element: ElementEntry, so_far: Sequence[str]) -> Iterator[Completion]:
    if not any(map(MODIFIERS.find, so_far)):
        yield from _entries((MODIFIERS[name] for name in element.modifiers), Kind.MODIFIER)
    yield from _entries((COMPARATORS[name] for name in element.comparators), Kind.COMPARATOR)
    yield from _entries(FILTERS, Kind.FILTER)
