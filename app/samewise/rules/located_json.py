"""This module reads JSON and keeps the place of each value, so that an error can point at it."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from samewise.core.caches import personal_cache
from samewise.rules.language.diagnostics import BYTE_ORDER_MARK, Span, SpanError

_MAX_DEPTH = 20
_OPENING = ("[", "{")
_CLOSING = ("]", "}")
# A token is a string, a bracket, or a word such as 12 or true. Commas and colons are skipped.
_TOKEN = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|[\[\]{}]|[^\s,:"\[\]{}]++', re.DOTALL)
# Every number is read as a float, because `int` refuses a number of thousands of digits.
_DECODER = json.JSONDecoder(parse_int=float)


class Located(NamedTuple):
    """This is a JSON value with its place. That of an array or object is its opening bracket.

    An array's data is a list of located values. An object's is a tuple of located (name, value)
    pairs, because it may give a name twice.
    """

    data: Any
    span: Span

    def plain(self) -> Any:
        """Return the data without any places. An object is still a tuple of pairs."""
        if isinstance(self.data, list):
            return [item.plain() for item in self.data]
        if isinstance(self.data, tuple):
            return tuple((name.data, value.plain()) for name, value in self.data)
        return self.data

    def find(self, path: Sequence[str | int]) -> Located:
        """Return the value at a path of field names and list indexes, or else the nearest to it."""
        found = self
        for step in path:
            if isinstance(step, str):
                field = found._field(step)
                if field is None:
                    break
                found = field
            elif isinstance(found.data, list):  # A lone value may stand for a list of one.
                found = found.data[step]
        return found

    def _field(self, wanted: str) -> Located | None:
        if isinstance(self.data, tuple):
            for name, value in self.data:
                if value.data is not None and loosely(name.data) == loosely(wanted):
                    return value
        return None


@personal_cache(1024)
def loosely(name: str) -> str:
    """Return a name in lower case without separators, so that its spellings compare equal."""
    return re.sub(r"[\s_-]", "", name).casefold()


def parse_json(text: str) -> Located:
    """Return the JSON value of the text. Raise an error with its place if it is not valid.

    The `json` module judges the syntax but keeps no places, so the tokens are then walked again.
    """
    if text.startswith(BYTE_ORDER_MARK):
        text = " " + text[1:]  # A space in its stead keeps every later position the same.
    tokens = list(_TOKEN.finditer(text))
    _check_depth(tokens)
    _check_syntax(text)
    return _build_tree(tokens)


def without_nones(**fields: Any) -> dict[str, Any]:
    """Return the fields that have a value, to be written as a JSON object."""
    return {name: value for name, value in fields.items() if value is not None}


def _check_depth(tokens: list[re.Match[str]]) -> None:
    """Refuse deep nesting, on which the `json` module would exhaust the stack."""
    depth = 0
    for token in tokens:
        if token[0] in _OPENING:
            depth += 1
        elif token[0] in _CLOSING:
            depth -= 1
        if depth > _MAX_DEPTH:
            raise SpanError(Span(*token.span()), f"Brackets nest {_MAX_DEPTH} deep at most.")


def _check_syntax(text: str) -> None:
    try:
        _DECODER.decode(text)
    except json.JSONDecodeError as error:
        span = Span(error.pos, min(error.pos + 1, len(text)))
        reason = error.msg.removesuffix(" at")
        raise SpanError(span, f"This is not valid JSON: {reason}.") from None


def _build_tree(tokens: list[re.Match[str]]) -> Located:
    """Return the value that the tokens of valid JSON spell."""
    document = Located([], Span())
    # This stack holds each array or object that is still open, with the items read so far.
    stack = [document]
    for token in tokens:
        span = Span(*token.span())
        if token[0] in _OPENING:
            stack.append(Located([], span))
            continue

        if token[0] == "]":
            value = stack.pop()
        elif token[0] == "}":
            # The items of an object are a name, its value, the next name, and so on.
            items, opening = stack.pop()
            value = Located(tuple(zip(items[::2], items[1::2], strict=True)), opening)
        else:
            value = Located(_DECODER.decode(token[0]), span)
        stack[-1].data.append(value)
    return document.data[0]
