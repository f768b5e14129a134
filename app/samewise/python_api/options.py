"""The keyword arguments of the Python API, turned into the parts of a job."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Literal, TypeAlias, TypedDict, cast

from samewise.approaches.automated.settings import Automated
from samewise.approaches.exact.settings import ExactDuplicates
from samewise.approaches.scenarios.settings import parse_scenarios
from samewise.core.errors import SamewiseError
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import did_you_mean
from samewise.export.spec import (
    Column,
    Exclusion,
    Export,
    ExportKind,
    Flag,
    FlagKind,
    Level,
    Pick,
    Rule,
    Tidy,
)
from samewise.io.text_files import read_text
from samewise.jobs.settings import named_settings
from samewise.library import documents
from samewise.library.targets import TargetName
from samewise.matching.settings import Settings
from samewise.python_api.arguments import checked_value
from samewise.python_api.tables import FilePath, absolute_path
from samewise.python_api.values import any_value_text

Tags: TypeAlias = Mapping[str, str | None]
"""The tag of each column to match on, as "TAG" or "TAG:GROUP". None leaves a column out."""
Auto: TypeAlias = Literal["person", "business"]
KindName: TypeAlias = Literal[
    "all-rows",
    "one-a-cluster",
    "duplicates",
    "golden",
    "id-table",
    "load-back",
    "pairs",
    "screened",
    "mailing",
]
Names: TypeAlias = str | Sequence[str]
_FlagValue: TypeAlias = bool | int | float | str | date
FlagValues: TypeAlias = Mapping[str, _FlagValue | Sequence[_FlagValue]]


class ExportOptions(TypedDict, total=False):
    """The options of an export. Each does what the command line's option of that name does."""

    merge_up_to: Literal["exact", "close", "probable", "possible"]
    keep: str
    """The row to keep, such as "first" or "newest:Last updated"."""
    golden: Mapping[str, str]
    """The rule for each column of golden records, such as "sum"."""
    columns: Names | Mapping[str, str]
    """The only columns to export. A dict gives each of them a heading."""
    add_columns: Names
    line_up: Mapping[str, str]
    against: Names
    other_details: bool
    """Whether a file to load back keeps the other emails and phones, in extra columns."""
    opt_out: FlagValues
    """For each column, the values that mean "do not contact". An empty list undoes a guess."""
    deceased: FlagValues
    gone_away: FlagValues
    leave_out: FlagValues
    """For each column, the values whose rows a mailing list leaves out."""
    personal_opt_outs: bool
    tidy: Names
    """The ways to tidy the columns, such as "case" and "phones"."""
    tidy_beside: bool
    level_words: bool
    """Whether match levels are given as words, such as "Close", and not as numbers."""
    on_note: Callable[[str], object]
    """A function, such as `print`, that is called with each of the export's notes."""


def tagged_columns(tags: Tags | None) -> tuple[TaggedColumn, ...]:
    """Return the caller's tags, or refuse one that does not exist."""
    if not tags:
        return ()

    tagged = []
    for column, text in tags.items():
        if text:
            name, _, group = text.partition(":")
            tagged.append(TaggedColumn(column, tag_named(name), group))
    if not tagged:
        raise SamewiseError("No column has a tag. Tag some, or give no tags to have them guessed.")
    return tuple(tagged)


def tag_named(name: str) -> Tag:
    """Return the tag of this name, which may be in any letter case."""
    if name.upper() not in Tag.__members__:
        hint = did_you_mean(name, Tag.__members__)
        raise SamewiseError(f'"{name}" is not a tag.{hint} The tags: {", ".join(Tag)}')
    return Tag(name.upper())


def chosen_settings(
    find: TargetName | None,
    settings: FilePath | None,
    auto: Auto | None,
    exact_on: Names | None = None,
) -> Settings | None:
    """Return the settings that the caller named, or None if the runner is to choose them."""
    arguments = {"find": find, "settings": settings, "auto": auto, "exact_on": exact_on}
    given = [name for name, value in arguments.items() if value]
    if len(given) > 1:
        raise SamewiseError(f"Give either {given[0]} or {given[1]}, and not both.")
    if exact_on:
        return ExactDuplicates(as_names(exact_on))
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


def checked_options(options: Mapping[str, object]) -> ExportOptions:
    """Return an export's options, or refuse a wrong one. None stands for an option's default."""
    known = ExportOptions.__annotations__
    valid = {}
    for name, value in options.items():
        if name not in known:
            raise SamewiseError(f'An export has no option "{name}".{did_you_mean(name, known)}')
        if value is not None:
            valid[name] = checked_value(ExportOptions, name, value)
    return cast(ExportOptions, valid)


def export_of(kind: KindName, options: ExportOptions) -> Export:
    """Return the export that some checked options describe. It has no destination yet."""
    flags = [
        *_flags(options.get("opt_out", {}), None),
        *_flags(options.get("deceased", {}), FlagKind.DECEASED),
        *_flags(options.get("gone_away", {}), FlagKind.GONE_AWAY),
    ]
    exclusions = [
        Exclusion(flag.column, value)
        for flag in _flags(options.get("leave_out", {}), None)
        for value in flag.values
    ]
    return Export(
        kind=ExportKind(kind),
        level=Level(options.get("merge_up_to", Level.PROBABLE)),
        columns=_columns(options.get("columns", ())) or None,
        also=as_names(options.get("add_columns", ())),
        opt_outs=tuple(flags),
        keep=Rule.parse(options.get("keep", Pick.STABLE)),
        rules={column: Rule.parse(text) for column, text in options.get("golden", {}).items()},
        line_up=dict(options.get("line_up", {})),
        against=as_names(options.get("against", ())),
        other_details=options.get("other_details", False),
        leave_out=tuple(exclusions),
        personal_opt_outs=options.get("personal_opt_outs", False),
        tidy=Tidy.parse(as_names(options["tidy"])) if "tidy" in options else None,
        tidy_beside=options.get("tidy_beside", False),
        level_words=options.get("level_words", False),
    )


def as_names(names: Names) -> tuple[str, ...]:
    """Return a list of names as a tuple. A single string is one name, not a list of letters."""
    if isinstance(names, str):
        return (names,)
    return tuple(names)


def _columns(columns: Names | Mapping[str, str]) -> tuple[Column, ...]:
    if isinstance(columns, Mapping):
        return tuple(Column(name, heading) for name, heading in columns.items())
    return tuple(map(Column, as_names(columns)))


def _flags(values_by_column: FlagValues, kind: FlagKind | None) -> list[Flag]:
    flags = []
    for column, given in values_by_column.items():
        values = given if isinstance(given, list | tuple) else [given]
        flags.append(Flag("", column, tuple(map(any_value_text, values)), kind))
    return flags
