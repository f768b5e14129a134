"""Reading and writing small text files, such as settings and saved jobs."""

from __future__ import annotations

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from samewise.core.errors import SamewiseError, TooLargeError

LARGEST_FILE = 20_000_000


def read_text(path: Path) -> str:
    """Return the text of a UTF-8 file, or raise an error that tells the user what is wrong."""
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise TooLargeError(
                f"{path.name} is larger than a settings file can be: {LARGEST_FILE:,} bytes."
            )
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SamewiseError(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise SamewiseError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error


def write_text(path: Path, text: str) -> None:
    """Write a UTF-8 file whole or not at all, and make its folder if that is missing."""
    from samewise.io.output import replacing

    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def parse_json(text: str, name: str) -> Any:
    """Return the value of some JSON text. Errors refer to the text as `name`."""
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise SamewiseError(
            f"{name}, line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}."
        ) from None
    except (ValueError, RecursionError):
        raise SamewiseError(
            f"{name} is not valid JSON: it nests too deeply, or a number is too long."
        ) from None


def json_text(value: object) -> str:
    """Return a value as JSON that is laid out for people to read and edit."""
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"
