"""Sources of different layouts as one table: tagged columns meet by tag and group, and the others by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.core.naming import no_such_column, unused_name
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, ONE_A_GROUP_TAGS, Tag

_ROWS_SAMPLED = 200
_LIKE_A_DATE = re.compile(
    r" *(?:\d{4}[-/.]\d\d?[-/.]\d|\d\d?[-/. ]+(?:\d\d?|[A-Za-z]{3,9})[-/., ]+\d\d"
    r"|[A-Za-z]{3,9} \d\d?,? \d{4}|(?:19|20)\d\d[01]\d[0-3]\d)"
)


@dataclass(eq=False)
class Field:
    """One column of the lined-up table. `columns` names what feeds it, by the name of the source."""

    name: str
    tag: Tag | None
    group: str
    columns: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Unit:
    """Fields that a golden record takes from one record together: a name, an address, or a field by itself."""

    fields: tuple[Field, ...]

    @property
    def name(self) -> str:
        return self.fields[0].name

    @property
    def is_name(self) -> bool:
        return self.fields[0].tag in NAME_TAGS

    @property
    def is_address(self) -> bool:
        return self.fields[0].tag in ADDRESS_TAGS


class Layout:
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
        """By its own name, or by the name that a source has for it."""
        found = [one for one in self.fields if one.name == name]
        if not (found := found or [one for one in self.fields if name in one.columns.values()]):
            raise no_such_column(name, (one.name for one in self.fields))
        return found[0]

    def field_of(self, source: str, column: str) -> Field:
        return next(one for one in self.fields if one.columns.get(source) == column)

    @cached_property
    def units(self) -> tuple[Unit, ...]:
        together: dict[object, list[Field]] = {}
        for one in self.fields:
            theme = next((tags for tags in (NAME_TAGS, ADDRESS_TAGS) if one.tag in tags), None)
            together.setdefault((theme, one.group.casefold()) if theme else one, []).append(one)
        return tuple(Unit(tuple(fields)) for fields in together.values())

    @cached_property
    def table(self) -> pa.Table:
        """Every row, blank in the fields that its source lacks."""
        tables = []
        for source in self.records.sources:
            blank = pa.repeat("", len(source))
            columns = {}
            for one in self.fields:
                if one.tag is Tag.UNIQUE_ID:
                    columns[one.name] = source.unique_ids()
                else:
                    columns[one.name] = (
                        source.table[one.columns[source.name]]
                        if source.name in one.columns
                        else blank
                    )
            tables.append(pa.table(columns))
        return pa.concat_tables(tables)

    @cached_property
    def date_fields(self) -> tuple[Field, ...]:
        """Those whose first values mostly look like dates."""

        def holds_dates(one: Field) -> bool:
            columns = [
                source.table[one.columns[source.name]]
                for source in self.records.sources
                if source.name in one.columns
            ]
            values = [
                value
                for column in columns
                for value in column[:_ROWS_SAMPLED].to_pylist()
                if value.strip()
            ]
            return 2 * sum(bool(_LIKE_A_DATE.match(value)) for value in values) > len(values)

        return tuple(
            one
            for one in self.fields
            if one.tag is Tag.DATE or (one.tag is None and holds_dates(one))
        )

    def _add(self, source: Source) -> None:
        tags = {tagged.column: tagged for tagged in reversed(source.tags)}
        waiting = [
            Field(
                name,
                tags[name].tag if name in tags else None,
                tags[name].group if name in tags else "",
            )
            for name in source.table.column_names
        ]
        for meet in _WAYS_TO_MEET:
            for new in list(waiting):
                if old := next(
                    (f for f in self.fields if source.name not in f.columns and meet(f, new)), None
                ):
                    old.columns[source.name] = new.name
                    waiting.remove(new)
        for new in waiting:
            new.columns[source.name] = new.name
            taken = [one.name for one in self.fields]
            if new.name in taken:
                new.name = unused_name(new.name, [*taken, *source.table.column_names])
            self.fields.insert(self._place(new, source), new)

    def _place(self, new: Field, source: Source) -> int:
        """A later source's part of a name or an address stands with the other parts."""
        theme = next((tags for tags in (NAME_TAGS, ADDRESS_TAGS) if new.tag in tags), frozenset())
        related = [
            place
            for place, old in enumerate(self.fields)
            if old.tag in theme and old.group == new.group
        ]
        alike = [place for place in related if _line(self.fields[place].tag) is _line(new.tag)]
        return (
            (alike or related)[-1] + 1
            if related and source is not self.records.sources[0]
            else len(self.fields)
        )

    def _join(self, moved: Field, target: Field) -> None:
        if shared := moved.columns.keys() & target.columns.keys():
            raise SamewiseError(
                f'"{moved.name}" and "{target.name}" cannot be one column: {min(shared)} has both.'
            )
        target.columns |= moved.columns
        self.fields.remove(moved)


def _spelling(name: str) -> str:
    return re.sub(r"[\s_.-]+", "", name.casefold())


def _line(tag: Tag | None) -> Tag | None:
    return Tag.ADDRESS if tag is Tag.PREMISE_AND_STREET else tag


def _same_detail_by_name(old: Field, new: Field) -> bool:
    """A mobile meets a mobile, though it is the second phone of one source and the only phone of the other."""
    return (
        old.tag is new.tag
        and old.tag in ONE_A_GROUP_TAGS
        and _spelling(old.name) == _spelling(new.name)
    )


def _same_tag(old: Field, new: Field) -> bool:
    return (
        new.tag is not None
        and _line(old.tag) is _line(new.tag)
        and old.group.casefold() == new.group.casefold()
    )


def _untagged_by_name(old: Field, new: Field) -> bool:
    tags = {old.tag, new.tag}
    return None in tags and Tag.UNIQUE_ID not in tags and _spelling(old.name) == _spelling(new.name)


_WAYS_TO_MEET: tuple[Callable[[Field, Field], bool], ...] = (
    _same_detail_by_name,
    _same_tag,
    _untagged_by_name,
)
