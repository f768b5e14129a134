"""Blocking keys to and from JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from samewise.rules.key_vocabulary import Algorithm
from samewise.rules.keys import DEFAULT_BLOCK_LIMIT, Key, KeyPart
from samewise.rules.limits import MOST_KEY_PARTS, MOST_KEYS
from samewise.rules.located_json import (
    JsonReader,
    Located,
    as_country,
    as_list,
    as_one_of,
    as_text,
    as_whole_number,
    loosely,
    without_nones,
)
from samewise.rules.problems import FaultError
from samewise.rules.registry import ALGORITHMS, ELEMENTS, KEY_FIELDS, KEY_PART_FIELDS, MODIFIERS
from samewise.standardise.vocabulary import Element, Modifier
from samewise.wording import listed

_HARMLESS_FIELDS = {
    "id",
    "blockingkeyid",
    "elementspecificationid",
    "comment",
    "comments",
    "note",
    "notes",
    "version",
}


@lru_cache(32)
def parse_keys(text: str, *, name: str = "") -> tuple[Key, ...]:
    """An array of keys, or one key. `name` stands for the text in errors."""
    reader = _KeyReader()
    return reader.read(text, name, "keys", reader.keys)


def keys_json(keys: Iterable[Key]) -> list[dict[str, Any]]:
    """Fields that hold their default are left out."""
    return [
        {"description": key.description}
        | without_nones(
            countryCode=key.country_code or None,
            validCountries=list(key.valid_countries) or None,
            maxBlockSize=None if key.max_block_size == DEFAULT_BLOCK_LIMIT else key.max_block_size,
            splitLargeBlocks=key.split_large_blocks or None,
            elementSpecifications=[_part_json(part) for part in key.parts],
        )
        for key in keys
    ]


def dump_keys(keys: Iterable[Key]) -> str:
    """A line for each field of a key, and for each of its parts."""

    def written(key: dict[str, Any]) -> str:
        parts = ",\n".join(
            f"      {json.dumps(part, ensure_ascii=False)}"
            for part in key.pop("elementSpecifications")
        )
        fields = "".join(
            f'    "{name}": {json.dumps(value, ensure_ascii=False)},\n'
            for name, value in key.items()
        )
        return f'  {{\n{fields}    "elementSpecifications": [\n{parts}\n    ]\n  }}'

    return "[\n" + ",\n".join(map(written, keys_json(keys))) + "\n]\n"


def _part_json(part: KeyPart) -> dict[str, Any]:
    properties = without_nones(
        **{name: getattr(part, name) for name in ALGORITHMS[part.algorithm].properties}
    )
    algorithm = without_nones(name=part.algorithm.value, properties=properties or None)
    return without_nones(
        elementType=part.element.name,
        elementGroups=list(part.groups) or None,
        elementModifiers=[modifier.upper() for modifier in part.modifiers] or None,
        algorithm=None if part.algorithm is Algorithm.SIMPLIFIED_STRING else algorithm,
        includeFromNChars=None if part.include_from == 1 else part.include_from,
        truncateToNChars=part.truncate_to,
    )


def _is_foreign(written: str, valid: Sequence[str]) -> bool:
    """An unknown field is another program's, unless it looks like one of ours or one that belongs elsewhere."""
    from rapidfuzz import fuzz

    ours = [*valid, *KEY_FIELDS.names, *KEY_PART_FIELDS.names, "properties"]
    name = loosely(written)
    alike = (fuzz.ratio(name, known) >= 65 or name[:100] in known for known in map(loosely, ours))
    return name in _HARMLESS_FIELDS or name == "name" or not any(alike)


class _KeyReader(JsonReader):
    def keys(self, document: Located) -> tuple[Key, ...]:
        if not 0 < len(items := as_list(document)) <= MOST_KEYS:
            raise FaultError(document.span, f"A key file holds from 1 to {MOST_KEYS} keys.")
        return tuple(self.each(items, self._key))

    def _key(self, value: Located) -> Key:
        fields = self.fields(value, "a key", KEY_FIELDS.names, _is_foreign)
        specifications = as_list(fields.get("elementSpecifications"))
        if not 0 < len(specifications) <= MOST_KEY_PARTS:
            raise FaultError(
                value.span,
                f"A key needs elementSpecifications, with from 1 to {MOST_KEY_PARTS} parts.",
            )
        parts = tuple(self.each(specifications, self._part))
        return Key(
            as_text(fields["description"])
            if "description" in fields
            else "+".join(part.element for part in parts),
            parts,
            as_text(fields["countryCode"]) if "countryCode" in fields else "",
            tuple(self.each(as_list(fields.get("validCountries")), as_country)),
            as_whole_number(fields.get("maxBlockSize"), 1) or DEFAULT_BLOCK_LIMIT,
            _is_true(fields.get("splitLargeBlocks")),
        )

    def _part(self, value: Located) -> KeyPart:
        fields = self.fields(value, "a part of a key", KEY_PART_FIELDS.names, _is_foreign)
        modifiers = self.each(as_list(fields.get("elementModifiers")), _modifier)
        algorithm = Algorithm.SIMPLIFIED_STRING
        properties: dict[str, Any] = {}
        if "algorithm" in fields:
            with self.reporting():
                algorithm, properties = self._algorithm(fields["algorithm"])
        if "elementType" not in fields:
            raise FaultError(value.span, "A part of a key needs an elementType.")
        return KeyPart(
            Element[
                as_one_of(
                    fields["elementType"], "an element", [entry.name.name for entry in ELEMENTS]
                )
            ],
            tuple(self.each(as_list(fields.get("elementGroups")), as_text)),
            tuple(modifiers),
            algorithm,
            include_from=as_whole_number(fields.get("includeFromNChars"), 0) or 1,
            truncate_to=as_whole_number(fields.get("truncateToNChars"), 0) or None,
            **properties,
        )

    def _algorithm(self, value: Located) -> tuple[Algorithm, dict[str, Any]]:
        named = isinstance(value.data, str)
        fields = (
            {"name": value}
            if named
            else self.fields(value, "an algorithm", ["name", "properties"], _is_foreign)
        )
        if "name" not in fields:
            raise FaultError(value.span, "An algorithm needs a name.")
        entry = ALGORITHMS[as_one_of(fields["name"], "an algorithm", ALGORITHMS.names)]
        given = {}
        if "properties" in fields:
            given = self.fields(
                fields["properties"], f"the properties of {entry.name}", entry.properties
            )
        if len(given) < len(entry.properties):
            raise FaultError(
                fields["name"].span,
                f"{entry.name} needs {listed(entry.properties, 'and')} in properties.",
            )
        properties = {name: as_whole_number(number, 1) or 1 for name, number in given.items()}
        if properties.get("start", 0) > properties.get("end", 0):
            raise FaultError(given["end"].span, "The end comes before the start.")
        return entry.name, properties


def _is_true(value: Located | None) -> bool:
    if value is None:
        return False
    if not isinstance(value.data, bool):
        raise FaultError(value.span, "Expected true or false, without quotes.")
    return value.data


def _modifier(value: Located) -> Modifier:
    return MODIFIERS[
        as_one_of(value, "a modifier", [name.upper() for name in MODIFIERS.names])
    ].name
