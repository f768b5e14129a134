"""Small changes that work on lines and words, however broken the rules are."""

from __future__ import annotations

import re

from samewise.rules import lexicon
from samewise.rules.problems import Problem, Span
from samewise.rules.writing import group_text

_GROUP = re.compile(rf"{lexicon.TEXT}|{lexicon.UNQUOTED_GROUP}")


def word_at(text: str, position: int) -> Span:
    """The name that a cursor touches, or nothing."""
    words = (Span(*found.span()) for found in re.finditer(lexicon.WORD, text))
    return next((word for word in words if word.touches(position)), Span(position, position))


def toggle_comments(text: str, selection: Span) -> str:
    """Puts // before the selected lines, or takes it away if they all have it."""
    start = text.rfind("\n", 0, selection.start) + 1
    end = (text + "\n").index("\n", max(selection.start, selection.end - 1))
    lines = text[start:end].split("\n")
    written = [line for line in lines if line.strip()]
    if all(line.lstrip().startswith("//") for line in written):
        lines = [re.sub("// ?", "", line, count=1) for line in lines]
    else:
        margin = min(len(line) - len(line.lstrip()) for line in written)
        lines = [f"{line[:margin]}// {line[margin:]}" if line.strip() else line for line in lines]
    return text[:start] + "\n".join(lines) + text[end:]


def with_nearest_name(text: str, problem: Problem) -> str:
    """The text with a problem's wrong name replaced by its nearest valid one."""
    name, written = problem.nearest, problem.span.of(text)
    if not name:
        return text
    if written.startswith("#"):
        groups = list(map(lexicon.unquote, _GROUP.findall(written[1:].rstrip(". \t"))))

        name = "#[" + ", ".join(group_text(name if group == problem.written else group) for group in groups) + "]."
    elif written.casefold().startswith("@include") and '"' in written:
        name = f"@include {lexicon.quote(name)}"
    elif written.casefold().startswith("@default.country") and "=" in written:
        name = f"@default.country={name}"
    return text[: problem.span.start] + name + text[problem.span.end :]
