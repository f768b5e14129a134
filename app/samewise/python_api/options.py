"""The keyword arguments of the Python API, turned into the parts of a job."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict, TypeVar

from samewise.approaches.automated.settings import Automated
from samewise.approaches.scenarios.settings import parse_scenarios
from samewise.core.errors import SamewiseError
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import did_you_mean
from samewise.export.spec import Column, Export, ExportKind, Flag, FlagKind, Level, Pick, Rule
from samewise.io.text_files import read_text
from samewise.jobs.settings import named_settings
from samewise.library import documents
from samewise.matching.settings import Settings
from samewise.python_api.tables import FilePath, absolute_path

Tags: TypeAlias = Mapping[str, str]
"""The tag of each column to match on, as "TAG" or "TAG:GROUP"."""
Auto: TypeAlias = Literal["person", "business"]
KindName: TypeAlias = Literal[
    "all-rows", "one-a-cluster", "duplicates", "golden", "id-table", "pairs", "screened"
]
_Choice = TypeVar("_Choice", bound=StrEnum)


class ExportOptions(TypedDict, total=False):
    """The options of an export. Each does what the command line's option of that name does."""

    merge_up_to: Literal["exact", "close", "probable", "possible"]
    keep: str
    """The row to keep, such as "first" or "newest:Last updated"."""
    golden: Mapping[str, str]
    """The rule for each column of golden records, such as "sum"."""
    columns: Sequence[str]
    add_columns: Sequence[str]
    line_up: Mapping[str, str]
    against: str
    opt_out: Mapping[str, Sequence[str]]
    """For each column, the values that mean "do not contact". An empty list undoes a guess."""
    deceased: Mapping[str, Sequence[str]]
    gone_away: Mapping[str, Sequence[str]]


def tagged_columns(tags: Tags | None) -> tuple[TaggedColumn, ...]:
    """Return the caller's tags, or refuse one that does not exist."""
    tagged = []
    for column, text in (tags or {}).items():
        name, _, group = text.partition(":")
        tagged.append(TaggedColumn(str(column), tag_named(name), group))
    return tuple(tagged)


def tag_named(name: str) -> Tag:
    """Return the tag of this name, which may be in any letter case."""
    if name.upper() not in Tag.__members__:
        hint = did_you_mean(name, Tag.__members__)
        raise SamewiseError(f'"{name}" is not a tag.{hint} The tags: {", ".join(Tag)}')
    return Tag(name.upper())


def chosen_settings(settings: FilePath | None, auto: Auto | None) -> Settings | None:
    """Return the settings that the caller named, or None if a preset is to be chosen."""
    if auto and settings:
        raise SamewiseError("Give either settings or auto, and not both.")
    if auto:
        return Automated(auto)
    if not settings:
        return None

    kind = Path(settings).suffix.lower().removeprefix(".")
    if kind == "json":
        path = absolute_path(settings)
        return parse_scenarios(read_text(path), name=path.name)
    if isinstance(settings, str) and kind not in documents.KINDS:
        return named_settings(settings, None)
    return documents.read_document(absolute_path(settings)).settings()


def export_of(kind: KindName, options: ExportOptions) -> Export:
    """Return the export that some options describe. It has no destination yet."""
    for name in options:
        if name not in ExportOptions.__annotations__:
            hint = did_you_mean(name, ExportOptions.__annotations__)
            raise TypeError(f'An export has no option "{name}".{hint}')

    flags = [
        *_flags(options.get("opt_out", {}), None),
        *_flags(options.get("deceased", {}), FlagKind.DECEASED),
        *_flags(options.get("gone_away", {}), FlagKind.GONE_AWAY),
    ]
    return Export(
        kind=_choice(ExportKind, kind, "a kind of export"),
        level=_choice(Level, options.get("merge_up_to", Level.PROBABLE), "a level"),
        columns=tuple(map(Column, as_names(options.get("columns", ())))) or None,
        also=as_names(options.get("add_columns", ())),
        opt_outs=tuple(flags),
        keep=_rule(options.get("keep", Pick.STABLE)),
        rules={column: _rule(text) for column, text in options.get("golden", {}).items()},
        line_up=dict(options.get("line_up", {})),
        against=options.get("against", ""),
    )


def as_names(names: Iterable[str]) -> tuple[str, ...]:
    """Return a list of names as a tuple. A single string is one name, not a list of letters."""
    if isinstance(names, str):
        return (names,)
    return tuple(map(str, names))


def _flags(values_by_column: Mapping[str, Sequence[str]], kind: FlagKind | None) -> list[Flag]:
    return [Flag("", column, as_names(values), kind) for column, values in values_by_column.items()]


def _rule(text: str) -> Rule:
    pick, _, by = text.partition(":")
    return Rule(_choice(Pick, pick, "a rule"), by)


def _choice(choices: type[_Choice], text: str, what: str) -> _Choice:
    try:
        return choices(text)
    except ValueError:
        raise SamewiseError(f'"{text}" is not {what}. Give one of: {", ".join(choices)}.') from None
