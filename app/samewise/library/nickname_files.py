"""Reading a file of nicknames that the user has from elsewhere."""

from __future__ import annotations

import re
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.core.wording import shown
from samewise.io.text_files import read_text

_SEPARATOR = re.compile(r"[,;:=|\t]")
# A first line that starts with one of these names its columns.
_HEADER = re.compile(r"(formal|full|first|given|root|canonical|fore)?[ _]?name ?1?|formal|root")
# Some files say this between the two names.
_RELATIONSHIP = "has_nickname"


def read_nicknames(path: Path) -> list[tuple[str, str]]:
    """Return each formal name and short form in a file that has a line for each formal name.

    The line gives the formal name and then its short forms, with commas or the like between them.
    """
    pairs: list[tuple[str, str]] = []
    for number, line in enumerate(read_text(path).splitlines(), start=1):
        cells = [cell.strip().strip('"') for cell in _SEPARATOR.split(line)]
        names = [cell for cell in cells if cell and cell != _RELATIONSHIP]
        if not names or line.startswith("#"):
            continue
        formal, *others = names
        if not pairs and _HEADER.fullmatch(formal.casefold()):
            continue

        if not others or not all(name[0].isalpha() for name in names):
            raise SamewiseError(
                f"{path.name}, line {number}: {shown(line)} is not a name with its short forms. "
                'Write each line like "William, Bill, Will".'
            )
        # A short form is one word, so those such as "Mary Lou" cannot be used.
        pairs += [(formal, short) for short in others if len(short.split()) == 1]

    if not pairs:
        raise SamewiseError(f"{path.name} holds no nicknames.")
    return pairs
