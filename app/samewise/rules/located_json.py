"""Reading JSON so that each fault has its line and column, for key files and scenario files."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from samewise.rules.checking import country_fault
from samewise.rules.limits import LARGEST_NUMBER, MOST_CHARACTERS
from samewise.rules.problems import MOST_PROBLEMS, FaultError, RuleError, Span
from samewise.wording import shown

_MOST_JSON_DEPTH = 20
_TOKEN = re.compile(r'"(?>(?:[^"\\]++|\\.)*)"?|[\[\]{}]|[^\s,:"\[\]{}]++', re.DOTALL)

T = TypeVar("T")


class Located(NamedTuple):
    """A JSON value with its place. An array holds a list of these, and an object a tuple of (name, value) pairs."""

    data: Any
    span: Span


class JsonReader:
    """Gathers faults as it goes, so that one reading reports them all."""

    def __init__(self) -> None:
        self.faults: list[FaultError] = []

    def read(self, text: str, name: str, contents: str, read: Callable[[Located], T]) -> T:
        """Raises RuleError if there is any fault. `name` stands for the text there, and `contents` is a plural."""
        with self.reporting():
            if len(text) > MOST_CHARACTERS:
                cause = f"The {contents} are longer than the limit of {MOST_CHARACTERS:,} characters."
                raise FaultError(Span(0, 1), cause)
            found = read(_located_json(text))
            if not self.faults:
                return found
        faults = sorted(self.faults[:MOST_PROBLEMS], key=lambda fault: fault.span)
        raise RuleError([fault.placed(text, name) for fault in faults])

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except FaultError as fault:
            self.faults.append(fault)

    def each(self, values: Iterable[Located], read: Callable[[Located], T]) -> list[T]:
        found = []
        for value in takewhile(lambda _: len(self.faults) < MOST_PROBLEMS, values):
            with self.reporting():
                found.append(read(value))
        return found

    def fields(
        self,
        value: Located,
        what: str,
        valid: Sequence[str],
        is_foreign: Callable[[str, Sequence[str]], bool] | None = None,
    ) -> dict[str, Located]:
        """A null counts as absent. An unknown field is a fault, unless it `is_foreign` beside the valid ones."""
        if not isinstance(value.data, tuple):
            raise FaultError(value.span, f"Expected {what}, in curly brackets.")
        spellings = {loosely(name): name for name in valid}
        fields: dict[str, Located] = {}
        for written, content in value.data:
            name = spellings.get(loosely(written.data))
            if name in fields:
                self.faults.append(FaultError(written.span, f"{name} is given twice."))
            elif content.data is None:
                continue
            elif name:
                fields[name] = content
            elif not (is_foreign and is_foreign(written.data, valid)):
                cause = f"{shown(written.data)} is not a field of {what}."
                self.faults.append(FaultError(written.span, cause, written.data, valid))
        return fields


def as_list(value: Located | None) -> list[Located]:
    """One value may stand for a list of one."""
    return [] if value is None else value.data if isinstance(value.data, list) else [value]


def as_text(value: Located) -> str:
    if not isinstance(value.data, str) or re.search("[\ud800-\udfff]", value.data):
        raise FaultError(value.span, "Expected text, in double quotes.")
    return value.data


def as_one_of(value: Located, what: str, valid: Sequence[str]) -> str:
    written = as_text(value)
    if name := {loosely(name): name for name in valid}.get(loosely(written)):
        return name
    raise FaultError(value.span, f"{shown(written)} is not {what}.", written, valid)


def as_country(value: Located) -> str:
    code = as_text(value).strip().upper()
    if fault := country_fault(code, value.span):
        raise fault
    return code


def as_whole_number(value: Located | None, least: int) -> int | None:
    if value is None:
        return None
    number = (
        float(value.data) if isinstance(value.data, str) and re.fullmatch(r" *[0-9]+ *", value.data) else value.data
    )
    if not isinstance(number, float) or not number.is_integer() or not least <= number <= LARGEST_NUMBER:
        raise FaultError(value.span, f"Expected a whole number from {least} to {LARGEST_NUMBER:,}.")
    return int(number)


def without_nones(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _located_json(text: str) -> Located:
    """`json` judges the syntax but keeps no places, so the tokens of text that it accepts are walked again."""
    text = " " + text[1:] if text.startswith("\ufeff") else text
    tokens = list(_TOKEN.finditer(text))
    depth = 0
    for token in tokens:
        depth += (token[0] in ("[", "{")) - (token[0] in ("]", "}"))
        if depth > _MOST_JSON_DEPTH:
            raise FaultError(Span(*token.span()), f"Brackets nest {_MOST_JSON_DEPTH} deep at most.")
    decoder = json.JSONDecoder(parse_int=float)
    try:
        decoder.decode(text)
    except json.JSONDecodeError as error:
        span = Span(error.pos, min(error.pos + 1, len(text)))
        raise FaultError(span, f"This is not valid JSON: {error.msg.removesuffix(' at')}.") from None
    open_lists: list[list[Located]] = [[]]
    starts = []
    for token in tokens:
        if token[0] in ("[", "{"):
            open_lists.append([])
            starts.append(token.start())
        elif token[0] in ("]", "}"):
            items = open_lists.pop()
            data = items if token[0] == "]" else tuple(zip(items[::2], items[1::2], strict=True))
            start = starts.pop()
            open_lists[-1].append(Located(data, Span(start, start + 1)))
        else:
            open_lists[-1].append(Located(decoder.decode(token[0]), Span(*token.span())))
    return open_lists[0][0]


@lru_cache(1024)
def loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()
