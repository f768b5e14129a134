"""Checking a caller's arguments against their annotations, with errors that say what is wanted."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping, Set, ValuesView
from functools import cache, wraps
from typing import Any, Literal, ParamSpec, TypeVar, get_args, get_origin, get_type_hints

from pydantic import ConfigDict, TypeAdapter, ValidationError

from samewise.core.errors import SamewiseError

_Arguments = ParamSpec("_Arguments")
_Returned = TypeVar("_Returned")

_TAGS = 'a dict of columns and their tags, such as {"Surname": "SURNAME"}'
_NAMES = "the name of a column, or a list of them"
_SOURCE = "the name of a source"
_FLAGS = 'a dict of columns and the values that count, such as {"Status": ["stop", "no mail"]}'
# What each argument takes, in words. Those that are a bool or a Literal need no entry.
_WANTED = {
    "path": "the path of a file",
    "sheet": "the name of a sheet",
    "separator": 'a character, such as ";"',
    "encoding": 'the name of an encoding, such as "cp1252"',
    "header_row": "a row's number, counted from 1, or 0 for no header",
    "settings": "the name of a preset, or the path of a rules or scenarios file",
    "find": '"people", "households", "addresses" or "organisations"',
    "auto": '"person" or "business"',
    "tags": _TAGS,
    "other_tags": _TAGS,
    "country": 'an ISO code, such as "GBR"',
    "passphrase": "text",
    "bring": _NAMES,
    "source": _SOURCE,
    "second_source": _SOURCE,
    "note": "text",
    "keep": 'a rule, such as "first" or "newest:Last updated"',
    "golden": 'a dict of columns and the names of their rules, such as {"Spend": "sum"}',
    "columns": 'a list of columns, or a dict of columns and headings, such as {"Name": "Who"}',
    "add_columns": _NAMES,
    "line_up": 'a dict of columns and those that they join, such as {"Tel": "Phone"}',
    "against": f"{_SOURCE}, or a list of them",
    "opt_out": _FLAGS,
    "deceased": _FLAGS,
    "gone_away": _FLAGS,
    "on_note": "a function, such as print",
}


def checked(function: Callable[_Arguments, _Returned]) -> Callable[_Arguments, _Returned]:
    """Make a function check its options. Tables, rows and IDs are checked where they are read."""
    signature = inspect.signature(function)

    @wraps(function)
    def check_and_call(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Returned:
        bound = signature.bind(*args, **kwargs)
        for name, value in bound.arguments.items():
            bound.arguments[name] = checked_value(function, name, value)
        return function(*bound.args, **bound.kwargs)

    return check_and_call


def checked_value(owner: Callable[..., object], name: str, value: object) -> Any:
    """Return a value in the type that a function or a TypedDict declares for it, or refuse it."""
    wanted = _wanted(owner, name)
    if not wanted:
        return value
    try:
        return _validator(owner, name).validate_python(_plain(value))
    except ValidationError:
        # The value is not quoted, since it may be a passphrase or a whole table.
        raise SamewiseError(f"The argument {name} must be {wanted}.") from None


@cache
def _wanted(owner: Callable[..., object], name: str) -> str:
    """Return what an argument takes, in words, or "" if it is not checked here."""
    annotation = get_type_hints(owner).get(name)
    if annotation is bool:
        return "True or False"
    if get_origin(annotation) is Literal:
        return f"one of: {', '.join(get_args(annotation))}"
    return _WANTED.get(name, "")


@cache
def _validator(owner: Callable[..., object], name: str) -> TypeAdapter[Any]:
    # pandas lets a column be named by a number.
    config = ConfigDict(coerce_numbers_to_str=True)
    return TypeAdapter(get_type_hints(owner)[name], config=config)


def _plain(value: Any) -> object:
    """Return a value with sets, and the arrays and scalars of numpy and pandas, as plain Python."""
    if isinstance(value, Mapping):
        return {_plain(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | Set | ValuesView):
        return [_plain(item) for item in value]
    if hasattr(value, "tolist"):
        return value.tolist()
    return value
