"""Pairs of records with the answer that settings should give, and the file that holds them."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from samewise.errors import SamewiseError, TooLargeError
from samewise.rules.plan import LEVEL_NAMES
from samewise.sources.records import Records
from samewise.tags import Tag
from samewise.wording import listed, shown
from samewise.workspace.fields import field_values
from samewise.workspace.lining_up import Field
from samewise.workspace.text_files import parse_json

MOST_EXAMPLES = 2000
MOST_FIELDS = 100
EXPECTATIONS = (*LEVEL_NAMES, "Apart")


class Slot(NamedTuple):
    tag: Tag
    group: str = ""

    def __str__(self) -> str:
        return f"{self.tag}:{self.group}" if self.group else str(self.tag)


@dataclass(frozen=True)
class TypedPair:
    """Each record has a value for each slot."""

    slots: tuple[Slot, ...]
    left: tuple[str, ...]
    right: tuple[str, ...]

    @staticmethod
    def of_rows(records: Records, left: int, right: int) -> TypedPair:
        """The tagged values of two records, but not their IDs."""
        ones, others = field_values(records, slot_fields(records), np.array([left, right]))
        return TypedPair(tuple(slots_of(records)), tuple(ones), tuple(others))


@dataclass(frozen=True)
class Example:
    """`level` is NO_MATCH for two records that should stay apart."""

    pair: TypedPair
    level: int
    note: str = ""


def slot_fields(records: Records) -> list[Field]:
    """One for each tag but the ID, so a column that is read in two ways has two. Only equal slots line up."""
    fields: dict[tuple[Slot, int], Field] = {}
    for source in records.sources:
        seen: Counter[Slot] = Counter()
        for one in (one for one in source.tags if one.tag is not Tag.UNIQUE_ID):
            seen[slot := Slot(one.tag, one.group)] += 1
            fields.setdefault((slot, seen[slot]), Field(one.column, *slot)).columns[source.name] = one.column
    return list(fields.values())


def slots_of(records: Records) -> list[Slot]:
    return [Slot(field.tag, field.group) for field in slot_fields(records) if field.tag]


def dump_examples(examples: Iterable[Example]) -> str:
    def written(example: Example) -> str:
        pair = example.pair
        head = _json({"expect": EXPECTATIONS[example.level], "note": example.note})[:-1]
        left, right = (_json(_record_json(pair.slots, values)) for values in (pair.left, pair.right))
        return f'  {head},\n   "left":  {left},\n   "right": {right}}}'

    body = ",\n".join(map(written, examples))
    return f"[\n{body}\n]\n" if body else ""


def parse_examples(text: str, name: str = "The examples") -> list[Example]:
    items = parse_json(text.strip() or "[]", name)
    if not isinstance(items, list):
        raise SamewiseError(f"{name}: expected a list of examples, in square brackets.")
    if len(items) > MOST_EXAMPLES:
        raise TooLargeError(f"{name}: there are {len(items):,} examples, and the limit is {MOST_EXAMPLES:,}.")
    examples = []
    for number, item in enumerate(items, 1):
        try:
            examples.append(_example(item))
        except SamewiseError as error:
            raise SamewiseError(f"{name}, example {number}: {error}") from None
    return examples


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _record_json(slots: Sequence[Slot], values: Sequence[str]) -> dict[str, str | list[str]]:
    record: dict[str, list[str]] = {}
    for slot, value in zip(slots, values, strict=True):
        record.setdefault(str(slot), []).append(value)
    return {name: lines if len(lines) > 1 else lines[0] for name, lines in record.items()}


def _example(item: Any) -> Example:
    if not isinstance(item, dict) or not all(isinstance(item.get(side), dict) for side in ("left", "right")):
        raise SamewiseError('it needs a "left" and a "right" record, such as {"NAME": "Ann Lee"}.')
    levels = {name.casefold(): level for level, name in enumerate(EXPECTATIONS)}
    if (level := levels.get(str(item.get("expect")).casefold())) is None:
        raise SamewiseError(f'"expect" must be {listed(EXPECTATIONS)}.')
    left, right = _cells(item["left"]), _cells(item["right"])
    if not 0 < len(places := list(left | right)) <= MOST_FIELDS:
        raise SamewiseError(f"it needs from 1 to {MOST_FIELDS} fields.")
    ones, others = (tuple(cells.get(place, "") for place in places) for cells in (left, right))
    return Example(TypedPair(tuple(slot for slot, _ in places), ones, others), level, _text(item.get("note", "")))


def _cells(record: dict[str, Any]) -> dict[tuple[Slot, int], str]:
    cells = {}
    for name, value in record.items():
        tag, _, group = _text(name).partition(":")
        if tag.upper() not in Tag.__members__ or tag.upper() == Tag.UNIQUE_ID:
            raise SamewiseError(f"{shown(tag)} is not a tag. The tags are {listed(list(Tag)[1:], 'and')}.")
        for line, text in enumerate(value if isinstance(value, list) else [value]):
            cells[Slot(Tag(tag.upper()), group), line] = _text(text)
    return cells


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise SamewiseError("every value must be text, in double quotes.")
    return value.encode(errors="replace").decode()
