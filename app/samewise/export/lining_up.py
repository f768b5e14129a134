"""Sources with different columns, lined up as one table.

Tagged columns are matched by their tag and its group, and the others by name.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import no_such_column, unused_name
from samewise.core.records import Records, Source
from samewise.core.tags import (
    ADDRESS_TAGS,
    DATE_PART_TAGS,
    DATE_TAGS,
    NAME_TAGS,
    ONE_A_GROUP_TAGS,
    Tag,
)
from samewise.export.tables import column_or_blanks
from samewise.io.detect.tags.parties import other_party, own_party

_ROWS_SAMPLED = 200
_LIKE_A_DATE = re.compile(
    r" *(?:"
    r"\d{4}[-/.]\d\d?[-/.]\d"  # 2024-05-31
    r"|\d\d?[-/. ]+(?:\d\d?|[A-Za-z]{3,9})[-/., ]+\d\d"  # 31/05/24, 31 May 2024
    r"|[A-Za-z]{3,9} \d\d?,? \d{4}"  # May 31, 2024
    r"|(?:19|20)\d\d[01]\d[0-3]\d"  # 20240531
    r")"
)
# The digits may have a sign or a currency on either side, as in -£1,200.50 or 12,50 EUR.
_LIKE_AN_AMOUNT = re.compile(r"\W{0,4}(?:[A-Z]{3} )?\d[\d.,' ]*(?:[A-Z]{3}|\W{1,2})?$")


@dataclass(eq=False)
class Field:
    """One column of the lined-up table. `columns` gives its name in each source that has it.

    `party` says whom it is about, such as "spouse", and is blank for the row's own person.
    """

    name: str
    tag: Tag | None
    group: str
    columns: dict[str, str] = field(default_factory=dict)
    party: str = ""


@dataclass(frozen=True)
class Unit:
    """The fields that make up one value: a name, an address, a date, or a field by itself."""

    fields: tuple[Field, ...]

    @property
    def name(self) -> str:
        """The name of the first field."""
        return self.fields[0].name

    @property
    def tag(self) -> Tag | None:
        """The tag of the first field."""
        return self.fields[0].tag

    @property
    def is_name(self) -> bool:
        """Whether the fields are the parts of a person's name."""
        return self.tag in NAME_TAGS

    @property
    def is_address(self) -> bool:
        """Whether the fields are the parts of an address."""
        return self.tag in ADDRESS_TAGS


class Layout:
    """The fields of the lined-up table. `line_up` joins each of its keys to another field."""

    def __init__(self, records: Records, line_up: Mapping[str, str] | None = None) -> None:
        self.records = records
        self.fields: list[Field] = []
        for source in records.sources:
            self._add(source)
        for name, target in (line_up or {}).items():
            self._join(self.field(name), self.field(target))

    @property
    def main_address(self) -> Unit | None:
        """The address that a group shares, as against a second one such as a place of work."""
        addresses = [unit for unit in self.units if unit.is_address]
        return min(addresses, key=lambda unit: bool(unit.fields[0].group), default=None)

    def field(self, name: str) -> Field:
        """Return the field with this name, or else the first that a source calls by it."""
        for candidate in self.fields:
            if candidate.name == name:
                return candidate
        for candidate in self.fields:
            if name in candidate.columns.values():
                return candidate
        raise no_such_column(name, (field.name for field in self.fields))

    def field_of(self, source: str, column: str) -> Field:
        """Return the field that holds a source's column."""
        return next(field for field in self.fields if field.columns.get(source) == column)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        """The fields, with the parts of each name and of each address gathered together."""
        units: dict[object, list[Field]] = {}
        for part in self.fields:
            tags = _tags_of_same_unit(part.tag)
            key = (tags, part.group.casefold(), _stray_party(part)) if tags else part
            units.setdefault(key, []).append(part)
        return tuple(Unit(tuple(fields)) for fields in units.values())

    @cached_property
    def table(self) -> pa.Table:
        """Every row, blank in the fields that its source lacks."""
        tables = [
            pa.table({field.name: _cells(source, field) for field in self.fields})
            for source in self.records.sources
        ]
        return pa.concat_tables(tables)

    @cached_property
    def date_fields(self) -> tuple[Field, ...]:
        """The fields that are tagged as dates, or whose first values mostly look like dates."""
        return tuple(field for field in self.fields if self._holds_dates(field))

    @cached_property
    def amount_fields(self) -> tuple[Field, ...]:
        """The untagged fields whose first values mostly look like numbers or sums of money."""
        untagged = [field for field in self.fields if field.tag is None]
        amounts = [field for field in untagged if self._looks_like(field, _LIKE_AN_AMOUNT)]
        return tuple(field for field in amounts if field not in self.date_fields)

    def _holds_dates(self, field: Field) -> bool:
        if field.tag is not None:
            return field.tag is Tag.DATE
        return self._looks_like(field, _LIKE_A_DATE)

    def _looks_like(self, field: Field, pattern: re.Pattern[str]) -> bool:
        values = []
        for source in self.records.sources:
            if source.name in field.columns:
                sample = source.table[field.columns[source.name]][:_ROWS_SAMPLED]
                values += [value for value in sample.to_pylist() if value.strip()]
        alike = [value for value in values if pattern.match(value)]
        return len(alike) > len(values) / 2

    def _add(self, source: Source) -> None:
        """Join each of the source's columns to a field that it matches, or else make it a field."""
        unmatched = _fields_of(source)
        for matches in _WAYS_TO_MATCH:
            for new in list(unmatched):
                free = (old for old in self.fields if source.name not in old.columns)
                match = next((old for old in free if matches(old, new)), None)
                if match is not None:
                    match.columns[source.name] = new.name
                    unmatched.remove(new)

        for new in unmatched:
            taken = [field.name for field in self.fields]
            if new.name in taken:
                new.name = unused_name(new.name, [*taken, *source.table.column_names])
            self.fields.insert(self._place_for(new, source), new)

    def _place_for(self, new: Field, source: Source) -> int:
        """Return the end, except that a later source's part of a unit stands with the others."""
        tags = _tags_of_same_unit(new.tag)
        related = [
            place
            for place, old in enumerate(self.fields)
            if old.tag in tags and old.group == new.group
        ]
        if not related or source is self.records.sources[0]:
            return len(self.fields)
        alike = [place for place in related if _tags_alike(self.fields[place], new)]
        return (alike or related)[-1] + 1

    def _join(self, moved: Field, target: Field) -> None:
        with_both = moved.columns.keys() & target.columns.keys()
        if with_both:
            raise SamewiseError(
                f'"{moved.name}" and "{target.name}" cannot be one column: '
                f"{min(with_both)} has both."
            )
        target.columns |= moved.columns
        self.fields.remove(moved)


def _fields_of(source: Source) -> list[Field]:
    """Return a field for each of a source's columns. A column's first tag is the one used."""
    tags = {tagged.column: (tagged.tag, tagged.group) for tagged in reversed(source.tags)}
    names = [tagged for tagged in source.tags if tagged.tag in NAME_TAGS]
    main_names = [tagged for tagged in names if not tagged.group] or names
    party = own_party({tagged.column: tagged.tag for tagged in main_names})

    fields = []
    for name in source.table.column_names:
        tag, group = tags.get(name, (None, ""))
        fields.append(Field(name, tag, group, {source.name: name}, other_party(name, party)))
    return fields


def _stray_party(field: Field) -> str:
    """Return whose name or date a field holds, if it is another's but tagged as the row's own."""
    if not field.group and field.tag in DATE_TAGS | NAME_TAGS:
        return field.party
    return ""


def _cells(source: Source, field: Field) -> pa.ChunkedArray:
    if field.tag is Tag.UNIQUE_ID:
        return source.unique_ids()
    return column_or_blanks(source, field.columns.get(source.name))


def _tags_of_same_unit(tag: Tag | None) -> frozenset[Tag]:
    """Return the tags of a name, an address or a date in parts, if this is one of them."""
    if tag in NAME_TAGS:
        return NAME_TAGS
    if tag in ADDRESS_TAGS:
        return ADDRESS_TAGS
    if tag in DATE_PART_TAGS:
        return frozenset(DATE_PART_TAGS)
    return frozenset()


def _tags_alike(old: Field, new: Field) -> bool:
    return old.tag is new.tag or {old.tag, new.tag} == {Tag.ADDRESS, Tag.PREMISE_AND_STREET}


def _names_alike(old: Field, new: Field) -> bool:
    """Return whether the names differ only in case, spaces and the marks that stand for spaces."""
    spellings = {re.sub(r"[\s_.-]+", "", field.name.casefold()) for field in (old, new)}
    return len(spellings) == 1


def _match_by_tag_and_name(old: Field, new: Field) -> bool:
    """Match two mobiles, though one is its source's second phone and the other its only phone."""
    return old.tag is new.tag and old.tag in ONE_A_GROUP_TAGS and _names_alike(old, new)


def _match_by_tag_and_group(old: Field, new: Field) -> bool:
    if new.tag is None or _stray_party(old) != _stray_party(new):
        return False
    return _tags_alike(old, new) and old.group.casefold() == new.group.casefold()


def _match_untagged_by_name(old: Field, new: Field) -> bool:
    tags = {old.tag, new.tag}
    return None in tags and Tag.UNIQUE_ID not in tags and _names_alike(old, new)


# Each way is tried on all of a source's columns before the next is tried on any.
_WAYS_TO_MATCH: tuple[Callable[[Field, Field], bool], ...] = (
    _match_by_tag_and_name,
    _match_by_tag_and_group,
    _match_untagged_by_name,
)
