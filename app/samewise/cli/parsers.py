"""Reading the values of options, such as COLUMN=TAG, from the text that was typed."""

from typing import NamedTuple

from typer import BadParameter

from samewise.core.errors import SamewiseError
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import did_you_mean
from samewise.export.spec import Rule

_MOST_DIGITS_IN_A_ROW_NUMBER = 7


class Assignment(NamedTuple):
    """The two sides of NAME=VALUE."""

    name: str
    value: str


class SearchField(NamedTuple):
    """The parts of TAG=VALUE or TAG:GROUP=VALUE."""

    tag: Tag
    group: str
    value: str


def parse_assignment(text: str) -> Assignment:
    """Split NAME=VALUE at its first "=", so that the value may hold another."""
    name, equals, value = text.partition("=")
    if not equals:
        raise BadParameter(f'"{text}" needs a name and = before it')
    return Assignment(name, value)


def parse_column_assignment(text: str) -> Assignment:
    """Split COLUMN=VALUE at its last "=", so that the column's name may hold another."""
    column, equals, value = text.rpartition("=")
    if not equals:
        raise BadParameter(f'"{text}" should have = after the name of a column')
    return Assignment(column, value)


def parse_tagged_column(text: str) -> TaggedColumn:
    """Read COLUMN=TAG or COLUMN=TAG:GROUP."""
    column, equals, tag_and_group = text.rpartition("=")
    if not equals:
        raise BadParameter(f'"{text}" should read COLUMN=TAG, such as "Last name=SURNAME"')
    tag, _, group = tag_and_group.partition(":")
    return TaggedColumn(column, _parse_tag(tag), group)


def parse_search_field(text: str) -> SearchField:
    """Read TAG=VALUE or TAG:GROUP=VALUE."""
    tag_and_group, value = parse_assignment(text)
    tag, _, group = tag_and_group.partition(":")
    return SearchField(_parse_tag(tag), group, value)


def parse_row_number(text: str) -> int:
    """Read the number of a row, which may be 0."""
    if not text.isdecimal() or len(text) > _MOST_DIGITS_IN_A_ROW_NUMBER:
        raise BadParameter(f'"{text}" is not the number of a row')
    return int(text)


def parse_rule(text: str) -> Rule:
    """Read a rule that chooses a row or a value, such as "first" or "newest:COLUMN"."""
    try:
        return Rule.parse(text)
    except SamewiseError as error:
        raise BadParameter(str(error)) from None


def _parse_tag(name: str) -> Tag:
    if name.upper() not in Tag.__members__:
        hint = did_you_mean(name, Tag.__members__)
        raise BadParameter(f'"{name}" is not a tag.{hint} The tags: {", ".join(Tag)}')
    return Tag(name.upper())
