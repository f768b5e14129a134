"""Examples, which are pairs of records with the answer that settings should give, as JSON."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from samewise.core.errors import SamewiseError, TooLargeError
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.core.wording import listed, shown
from samewise.explain.side_by_side import field_values
from samewise.export.lining_up import Field
from samewise.io.text_files import parse_json
from samewise.rules.language.plan import LEVEL_NAMES

MOST_EXAMPLES = 2000
MOST_FIELDS = 100
# These are the answers that an example can expect, indexed by level.
EXPECTATIONS = (*LEVEL_NAMES, "Apart")
_LEVEL_BY_EXPECTATION = {name.casefold(): level for level, name in enumerate(EXPECTATIONS)}


class Slot(NamedTuple):
    """A slot says what one value of an example is: its tag, and the tag's group if it has one."""

    tag: Tag
    group: str = ""

    def __str__(self) -> str:
        return f"{self.tag}:{self.group}" if self.group else str(self.tag)


@dataclass(frozen=True)
class TypedPair:
    """This is two records held as plain values. Each record has a value for each slot."""

    slots: tuple[Slot, ...]
    left: tuple[str, ...]
    right: tuple[str, ...]

    @staticmethod
    def of_rows(records: Records, left: int, right: int) -> TypedPair:
        """Return the tagged values of two rows, without their IDs."""
        rows = np.array([left, right])
        left_values, right_values = field_values(records, slot_fields(records), rows)
        return TypedPair(tuple(slots_of(records)), tuple(left_values), tuple(right_values))


@dataclass(frozen=True)
class Example:
    """An example gives the level at which a pair should match, or NO_MATCH if it should not."""

    pair: TypedPair
    level: int
    note: str = ""


def slot_fields(records: Records) -> list[Field]:
    """Return a field for each tag but the ID, so a column that has two tags has two fields.

    The first column with a slot in one source lines up with the first in another, and so on.
    """
    fields: dict[tuple[Slot, int], Field] = {}
    for source in records.sources:
        occurrences: Counter[Slot] = Counter()
        for tagged in source.tags:
            if tagged.tag is Tag.UNIQUE_ID:
                continue
            slot = Slot(tagged.tag, tagged.group)
            occurrences[slot] += 1
            key = (slot, occurrences[slot])
            if key not in fields:
                fields[key] = Field(tagged.column, slot.tag, slot.group)
            fields[key].columns[source.name] = tagged.column
    return list(fields.values())


def slots_of(records: Records) -> list[Slot]:
    """Return the slots that an example made from these records has."""
    return [Slot(field.tag, field.group) for field in slot_fields(records) if field.tag]


def dump_examples(examples: Iterable[Example]) -> str:
    """Return the text of an examples file, or "" if there are no examples."""
    body = ",\n".join(_dump_example(example) for example in examples)
    if not body:
        return ""
    return f"[\n{body}\n]\n"


def _dump_example(example: Example) -> str:
    """Return an example as three lines of JSON, with one record lined up under the other."""
    expect = _json(EXPECTATIONS[example.level])
    left = _dump_record(example.pair.slots, example.pair.left)
    right = _dump_record(example.pair.slots, example.pair.right)
    return (
        f'  {{"expect": {expect}, "note": {_json(example.note)},\n'
        f'   "left":  {left},\n'
        f'   "right": {right}}}'
    )


def _dump_record(slots: Sequence[Slot], values: Sequence[str]) -> str:
    """Return a record as a JSON object. A slot that occurs more than once has a list of values."""
    values_by_slot: dict[str, list[str]] = {}
    for slot, value in zip(slots, values, strict=True):
        values_by_slot.setdefault(str(slot), []).append(value)

    record: dict[str, str | list[str]] = {}
    for name, slot_values in values_by_slot.items():
        record[name] = slot_values if len(slot_values) > 1 else slot_values[0]
    return _json(record)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def parse_examples(text: str, name: str = "The examples") -> list[Example]:
    """Return the examples in a file's text. An error calls the file by `name`."""
    items = parse_json(text.strip() or "[]", name)
    if not isinstance(items, list):
        raise SamewiseError(f"{name}: expected a list of examples, in square brackets.")
    if len(items) > MOST_EXAMPLES:
        raise TooLargeError(
            f"{name}: there are {len(items):,} examples, and the limit is {MOST_EXAMPLES:,}."
        )

    examples = []
    for number, item in enumerate(items, 1):
        try:
            examples.append(_parse_example(item))
        except SamewiseError as error:
            raise SamewiseError(f"{name}, example {number}: {error}") from None
    return examples


def _parse_example(item: Any) -> Example:
    has_both_records = (
        isinstance(item, dict)
        and isinstance(item.get("left"), dict)
        and isinstance(item.get("right"), dict)
    )
    if not has_both_records:
        raise SamewiseError('it needs a "left" and a "right" record, such as {"NAME": "Ann Lee"}.')

    level = _LEVEL_BY_EXPECTATION.get(str(item.get("expect")).casefold())
    if level is None:
        raise SamewiseError(f'"expect" must be {listed(EXPECTATIONS)}.')

    left = _parse_record(item["left"])
    right = _parse_record(item["right"])
    keys = list(left | right)
    if not 0 < len(keys) <= MOST_FIELDS:
        raise SamewiseError(f"it needs from 1 to {MOST_FIELDS} fields.")

    pair = TypedPair(
        slots=tuple(slot for slot, _ in keys),
        left=tuple(left.get(key, "") for key in keys),
        right=tuple(right.get(key, "") for key in keys),
    )
    return Example(pair, level, _checked_text(item.get("note", "")))


def _parse_record(record: dict[str, Any]) -> dict[tuple[Slot, int], str]:
    """Return a record's values, each keyed by its slot and its position within that slot."""
    values = {}
    for name, value in record.items():
        tag_name, _, group = _checked_text(name).partition(":")
        slot = Slot(_parse_tag(tag_name), group)
        texts = value if isinstance(value, list) else [value]
        for position, text in enumerate(texts):
            values[slot, position] = _checked_text(text)
    return values


def _parse_tag(name: str) -> Tag:
    tag = Tag.__members__.get(name.upper())
    if tag is None or tag is Tag.UNIQUE_ID:
        allowed = [known for known in Tag if known is not Tag.UNIQUE_ID]
        raise SamewiseError(f"{shown(name)} is not a tag. The tags are {listed(allowed, 'and')}.")
    return tag


def _checked_text(value: object) -> str:
    """Return a value that must be text, with "?" for each lone surrogate, which UTF-8 forbids."""
    if not isinstance(value, str):
        raise SamewiseError("every value must be text, in double quotes.")
    return value.encode(errors="replace").decode()
