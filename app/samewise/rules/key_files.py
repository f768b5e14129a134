"""Blocking keys to and from JSON."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import takewhile
from typing import Any, NamedTuple, TypeVar

from samewise.rules.checking import country_fault
from samewise.rules.keys import DEFAULT_BLOCK_LIMIT, Algorithm, Key, KeyPart
from samewise.rules.limits import LARGEST_NUMBER, MOST_CHARACTERS, MOST_KEY_PARTS, MOST_KEYS
from samewise.rules.problems import MOST_PROBLEMS, FaultError, RuleError, Span, listed, shown
from samewise.rules.registry import ALGORITHMS, ELEMENTS, KEY_FIELDS, KEY_PART_FIELDS, MODIFIERS
from samewise.standardise.vocabulary import Element, Modifier

_MOST_JSON_DEPTH = 20
_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"?|[\[\]{}]|[^\s,:"\[\]{}]++', re.DOTALL)
_HARMLESS_FIELDS = {"id", "blockingkeyid", "elementspecificationid", "comment", "comments", "note", "notes", "version"}

T = TypeVar("T")


class _Value(NamedTuple):
    """A JSON value with its place. An array holds a list of these, and an object a tuple of (name, value) pairs."""

    data: Any
    span: Span


def parse_keys(text: str, *, name: str = "") -> tuple[Key, ...]:
    """An array of keys, or one key. `name` stands for the text in errors."""
    reader = _Reader()
    keys: list[Key] = []
    with reader.reporting():
        document = _located_json(text)
        items = document.data if isinstance(document.data, list) else [document]
        if not 0 < len(items) <= MOST_KEYS:
            raise FaultError(document.span, f"A key file holds from 1 to {MOST_KEYS} keys.")
        keys = reader.each(items, reader.key)
    if reader.faults:
        faults = sorted(reader.faults[:MOST_PROBLEMS], key=lambda fault: fault.span)
        raise RuleError([fault.placed(text, name) for fault in faults])
    return tuple(keys)


def keys_json(keys: Iterable[Key]) -> list[dict[str, Any]]:
    """Fields that hold their default are left out."""
    return [
        {"description": key.description}
        | _present(
            countryCode=key.country_code or None,
            validCountries=list(key.valid_countries) or None,
            maxBlockSize=None if key.max_block_size == DEFAULT_BLOCK_LIMIT else key.max_block_size,
            elementSpecifications=[_part_json(part) for part in key.parts],
        )
        for key in keys
    ]


def dump_keys(keys: Iterable[Key]) -> str:
    """A line for each field of a key, and for each of its parts."""

    def written(key: dict[str, Any]) -> str:
        parts = ",\n".join(f"      {json.dumps(part, ensure_ascii=False)}" for part in key.pop("elementSpecifications"))
        fields = "".join(f'    "{name}": {json.dumps(value, ensure_ascii=False)},\n' for name, value in key.items())
        return f'  {{\n{fields}    "elementSpecifications": [\n{parts}\n    ]\n  }}'

    return "[\n" + ",\n".join(map(written, keys_json(keys))) + "\n]\n"


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _part_json(part: KeyPart) -> dict[str, Any]:
    properties = _present(**{name: getattr(part, name) for name in ALGORITHMS[part.algorithm].properties})
    algorithm = _present(name=part.algorithm.value, properties=properties or None)
    return _present(
        elementType=part.element.name,
        elementGroups=list(part.groups) or None,
        elementModifiers=[modifier.upper() for modifier in part.modifiers] or None,
        algorithm=None if part.algorithm is Algorithm.SIMPLIFIED_STRING else algorithm,
        includeFromNChars=None if part.include_from == 1 else part.include_from,
        truncateToNChars=part.truncate_to,
    )


def _located_json(text: str) -> _Value:
    """`json` judges the syntax but keeps no places, so the tokens of text that it accepts are walked again."""
    if len(text) > MOST_CHARACTERS:
        raise FaultError(Span(0, 1), f"The keys are longer than the limit of {MOST_CHARACTERS:,} characters.")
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
    open_lists: list[list[_Value]] = [[]]
    starts = []
    for token in tokens:
        if token[0] in ("[", "{"):
            open_lists.append([])
            starts.append(token.start())
        elif token[0] in ("]", "}"):
            items = open_lists.pop()
            data = items if token[0] == "]" else tuple(zip(items[::2], items[1::2], strict=True))
            start = starts.pop()
            open_lists[-1].append(_Value(data, Span(start, start + 1)))
        else:
            open_lists[-1].append(_Value(decoder.decode(token[0]), Span(*token.span())))
    return open_lists[0][0]


def _loosely(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).casefold()


def _is_misspelt(written: str, valid: Sequence[str]) -> bool:
    """An unknown field is another program's, unless it looks like one of ours or one that belongs elsewhere."""
    from rapidfuzz import fuzz

    ours = [*valid, *KEY_FIELDS.names, *KEY_PART_FIELDS.names, "properties"]
    name = _loosely(written)
    alike = (fuzz.ratio(name, known) >= 65 or name[:100] in known for known in map(_loosely, ours))
    return name not in _HARMLESS_FIELDS and name != "name" and any(alike)


class _Reader:
    def __init__(self) -> None:
        self.faults: list[FaultError] = []

    @contextmanager
    def reporting(self) -> Iterator[None]:
        try:
            yield
        except FaultError as fault:
            self.faults.append(fault)

    def each(self, values: Iterable[_Value], read: Callable[[_Value], T]) -> list[T]:
        found = []
        for value in takewhile(lambda _: len(self.faults) < MOST_PROBLEMS, values):
            with self.reporting():
                found.append(read(value))
        return found

    def key(self, value: _Value) -> Key:
        fields = self._fields(value, "a key", KEY_FIELDS.names)
        specifications = _items(fields.get("elementSpecifications"))
        if not 0 < len(specifications) <= MOST_KEY_PARTS:
            raise FaultError(value.span, f"A key needs elementSpecifications, with from 1 to {MOST_KEY_PARTS} parts.")
        parts = tuple(self.each(specifications, self._part))
        return Key(
            _text(fields["description"]) if "description" in fields else "+".join(part.element for part in parts),
            parts,
            _text(fields["countryCode"]) if "countryCode" in fields else "",
            tuple(self.each(_items(fields.get("validCountries")), _country)),
            _number(fields.get("maxBlockSize"), 1) or DEFAULT_BLOCK_LIMIT,
        )

    def _part(self, value: _Value) -> KeyPart:
        fields = self._fields(value, "a part of a key", KEY_PART_FIELDS.names)
        modifiers = self.each(_items(fields.get("elementModifiers")), _modifier)
        algorithm = Algorithm.SIMPLIFIED_STRING
        properties: dict[str, Any] = {}
        if "algorithm" in fields:
            with self.reporting():
                algorithm, properties = self._algorithm(fields["algorithm"])
        if "elementType" not in fields:
            raise FaultError(value.span, "A part of a key needs an elementType.")
        return KeyPart(
            Element[_one_of(fields["elementType"], "an element", [entry.name.name for entry in ELEMENTS])],
            tuple(self.each(_items(fields.get("elementGroups")), _text)),
            tuple(modifiers),
            algorithm,
            include_from=_number(fields.get("includeFromNChars"), 0) or 1,
            truncate_to=_number(fields.get("truncateToNChars"), 0) or None,
            **properties,
        )

    def _algorithm(self, value: _Value) -> tuple[Algorithm, dict[str, Any]]:
        named = isinstance(value.data, str)
        fields = {"name": value} if named else self._fields(value, "an algorithm", ["name", "properties"])
        if "name" not in fields:
            raise FaultError(value.span, "An algorithm needs a name.")
        entry = ALGORITHMS[_one_of(fields["name"], "an algorithm", ALGORITHMS.names)]
        given = {}
        if "properties" in fields:
            given = self._fields(fields["properties"], f"the properties of {entry.name}", entry.properties, strict=True)
        if len(given) < len(entry.properties):
            raise FaultError(
                fields["name"].span, f"{entry.name} needs {listed(entry.properties, 'and')} in properties."
            )
        properties = {name: _number(number, 1) or 1 for name, number in given.items()}
        if properties.get("start", 0) > properties.get("end", 0):
            raise FaultError(given["end"].span, "The end comes before the start.")
        return entry.name, properties

    def _fields(self, value: _Value, what: str, valid: Sequence[str], *, strict: bool = False) -> dict[str, _Value]:
        """A null counts as absent."""
        if not isinstance(value.data, tuple):
            raise FaultError(value.span, f"Expected {what}, in curly brackets.")
        spellings = {_loosely(name): name for name in valid}
        fields: dict[str, _Value] = {}
        for written, content in value.data:
            name = spellings.get(_loosely(written.data))
            if name in fields:
                self.faults.append(FaultError(written.span, f"{name} is given twice."))
            elif content.data is None:
                continue
            elif name:
                fields[name] = content
            elif strict or _is_misspelt(written.data, valid):
                cause = f"{shown(written.data)} is not a field of {what}."
                self.faults.append(FaultError(written.span, cause, written.data, valid))
        return fields


def _items(value: _Value | None) -> list[_Value]:
    """One value may stand for a list of one."""
    return [] if value is None else value.data if isinstance(value.data, list) else [value]


def _text(value: _Value) -> str:
    if not isinstance(value.data, str) or re.search("[\ud800-\udfff]", value.data):
        raise FaultError(value.span, "Expected text, in double quotes.")
    return value.data


def _one_of(value: _Value, what: str, valid: Sequence[str]) -> str:
    written = _text(value)
    if name := {_loosely(name): name for name in valid}.get(_loosely(written)):
        return name
    raise FaultError(value.span, f"{shown(written)} is not {what}.", written, valid)


def _modifier(value: _Value) -> Modifier:
    return MODIFIERS[_one_of(value, "a modifier", [name.upper() for name in MODIFIERS.names])].name


def _country(value: _Value) -> str:
    code = _text(value).strip().upper()
    if fault := country_fault(code, value.span):
        raise fault
    return code


def _number(value: _Value | None, least: int) -> int | None:
    if value is None:
        return None
    number = (
        float(value.data) if isinstance(value.data, str) and re.fullmatch(r" *[0-9]+ *", value.data) else value.data
    )
    if not isinstance(number, float) or not number.is_integer() or not least <= number <= LARGEST_NUMBER:
        raise FaultError(value.span, f"Expected a whole number from {least} to {LARGEST_NUMBER:,}.")
    return int(number)
