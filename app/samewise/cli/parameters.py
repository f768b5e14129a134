"""Short ways to declare a command's options and arguments, and to share them between commands."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, get_type_hints

import typer

Parser = Callable[[str], object]


class WrongOptionsError(Exception):
    """The options do not fit together. The command ends with its usage line and exit code 2."""


def flag(name: str, help: str, *, section: str | None = None) -> Any:
    """Declare an option that takes no value. `section` is its heading in the help."""
    return typer.Option(name, help=help, rich_help_panel=section)


def option(
    name: str, metavar: str, help: str, *, parser: Parser | None = None, section: str | None = None
) -> Any:
    """Declare an option that takes a value. If its type is a tuple, it can be repeated."""
    return typer.Option(name, metavar=metavar, help=help, parser=parser, rich_help_panel=section)


def argument(metavar: str, help: str, *, parser: Parser | None = None) -> Any:
    """Declare a positional argument. A metavar that ends in "..." shows that it takes several."""
    return typer.Argument(metavar=metavar, help=help, parser=parser)


def path_option(name: str, metavar: str, help: str, *, section: str | None = None) -> Any:
    """Declare an option that names a file or a folder.

    Typer does not look at the file, since the code that opens it gives better errors.
    """
    return option(name, metavar, help, parser=Path, section=section)


def path_argument(metavar: str, help: str) -> Any:
    """Declare an argument that names a file or a folder, which typer does not look at."""
    return argument(metavar, help, parser=Path)


def refuse_together(values: Mapping[str, object]) -> None:
    """Refuse more than one of these options. The values of those that were not given are None."""
    given = [name for name, value in values.items() if value is not None]
    if len(given) > 1:
        raise WrongOptionsError(f"{given[1]} is not allowed with {given[0]}.")


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Return the command in the form that typer needs, with one parameter for each option.

    Options that commands share are the fields of a dataclass. A command takes them all by having a
    parameter of that class. Typer is shown the fields, and the command is given the instance.
    """
    types = get_type_hints(command, include_extras=True)
    shared_classes = {}
    parameters = []
    for name, parameter in inspect.signature(command).parameters.items():
        if isinstance(types[name], type) and dataclasses.is_dataclass(types[name]):
            shared_classes[name] = types[name]
            parameters += _keyword_parameters(types[name])
        else:
            parameters.append(
                parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=types[name])
            )

    @wraps(command)
    def call_command(**values: Any) -> None:
        for name, shared_class in shared_classes.items():
            fields = dataclasses.fields(shared_class)
            values[name] = shared_class(**{field.name: values.pop(field.name) for field in fields})
        command(**values)

    call_command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call_command.__annotations__ = {each.name: each.annotation for each in parameters}
    return call_command


def _keyword_parameters(shared_class: type) -> list[inspect.Parameter]:
    """Return a parameter for each field of a dataclass."""
    types = get_type_hints(shared_class, include_extras=True)
    return [
        parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=types[name])
        for name, parameter in inspect.signature(shared_class).parameters.items()
    ]
