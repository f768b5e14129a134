"""Choosing and checking the names of columns, sources and files."""

from __future__ import annotations

import re
from collections.abc import Iterable

from samewise.core.errors import SamewiseError

_NOT_IN_FILE_NAMES = re.compile(r"[^\w ()&+,'.-]")
_WINDOWS_DEVICE = re.compile(r"(?:CON|PRN|AUX|NUL|(?:COM|LPT)[1-9¹²³]) *(?:\..*)?", re.IGNORECASE)


def unused_name(wanted: str, taken: Iterable[str], separator: str = "_") -> str:
    """Return the wanted name, with a number after it if it is taken in any letter case."""
    used = {name.casefold() for name in taken}
    name = wanted
    number = 1
    while name.casefold() in used:
        number += 1
        name = f"{wanted}{separator}{number}"
    return name


def as_file_name(wanted: str, longest: int) -> str:
    """Return the name cut to length, with "_" for each character that some system refuses."""
    return _NOT_IN_FILE_NAMES.sub("_", wanted)[:longest].strip(" .")


def is_file_name(name: str, longest: int) -> bool:
    """Return whether Windows, macOS and Linux all accept this as the name of a file."""
    return (
        bool(name) and name == as_file_name(name, longest) and not _WINDOWS_DEVICE.fullmatch(name)
    )


def file_name_advice(longest: int) -> str:
    """Return the sentences that tell a user which file names are accepted."""
    return (
        f"Use up to {longest} letters, digits, spaces and _ - . , ( ) & + ', "
        "with no space or full stop at either end. "
        "Windows keeps names such as CON and NUL for itself."
    )


def no_such_column(name: str, known: Iterable[str]) -> SamewiseError:
    """Return the error for a column that does not exist, which lists those that do."""
    return SamewiseError(f'There is no column "{name}". The columns are: {", ".join(known)}.')
