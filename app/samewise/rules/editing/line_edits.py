"""These text editor commands work on lines and words, so they work on broken rules too."""

from __future__ import annotations

import re

from samewise.rules.language import lexer
from samewise.rules.language.diagnostics import Diagnostic, Span
from samewise.rules.language.printer import groups_text

_GROUP_NAME = re.compile(rf"{lexer.STRING}|{lexer.UNQUOTED_GROUP}")


def word_at(text: str, position: int) -> str:
    """Return the name that a cursor touches, or "" if there is none."""
    for match in re.finditer(lexer.WORD, text):
        if Span(*match.span()).touches(position):
            return match[0]
    return ""


def start_of_line(text: str, position: int) -> int:
    """Return the start of the line that holds a position."""
    return text.rfind("\n", 0, position) + 1


def toggle_comments(text: str, selection: Span) -> str:
    """Put // before the selected lines, or take it away if they all have it."""
    start = start_of_line(text, selection.start)
    # A selection that ends at the start of a line does not take in that line.
    last_selected = max(selection.start, selection.end - 1)
    end = (text + "\n").index("\n", last_selected)

    lines = text[start:end].split("\n")
    filled_lines = [line for line in lines if line.strip()]
    if all(line.lstrip().startswith("//") for line in filled_lines):
        new_lines = [re.sub("// ?", "", line, count=1) for line in lines]
    else:
        indent = min(len(line) - len(line.lstrip()) for line in filled_lines)
        new_lines = [_comment_out(line, indent) for line in lines]
    return text[:start] + "\n".join(new_lines) + text[end:]


def _comment_out(line: str, indent: int) -> str:
    if not line.strip():
        return line
    return f"{line[:indent]}// {line[indent:]}"


def apply_quick_fix(text: str, diagnostic: Diagnostic) -> str:
    """Return the text with the diagnostic's misspelt name replaced by the one that it suggests."""
    suggestion = diagnostic.nearest
    if not suggestion:
        return text

    # The span can cover more than the name: a whole list of groups, or a whole directive.
    old = diagnostic.span.of(text)
    if old.startswith("#"):
        new = _replace_group(old, diagnostic.written, suggestion)
    elif old.casefold().startswith("@include") and '"' in old:
        new = f"@include {lexer.quote(suggestion)}"
    elif old.casefold().startswith("@default.country") and "=" in old:
        new = f"@default.country={suggestion}"
    else:
        new = suggestion
    return text[: diagnostic.span.start] + new + text[diagnostic.span.end :]


def _replace_group(group_list: str, old_group: str, new_group: str) -> str:
    """Return a list of groups such as "#[Home, Work]." with one of its names replaced."""
    names = _GROUP_NAME.findall(group_list.removeprefix("#").rstrip(". \t"))
    groups = [lexer.unquote(name) for name in names]
    return groups_text([new_group if group == old_group else group for group in groups])
