"""The means that the readers of unspaced addresses share."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TypeAlias

from samewise.standardise.vocabulary import Element

Parts: TypeAlias = dict[Element, str]
# A reader takes a folded line and the folded cell of the town's column.
Reader: TypeAlias = Callable[[str, str], Parts]

_HAN_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
HAN_NUMBER = "[〇一二三四五六七八九十]+"


class Line:
    """A line from which parts are taken one at a time."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parts: Parts = {}

    def take(self, pattern: str, element: Element | None = None) -> bool:
        """Remove the pattern's first match, and return whether there was one.

        Its last group that matched becomes the element, unless the element has a value already.
        """
        match = re.search(pattern, self.text)
        if match is None:
            return False
        self.text = f"{self.text[: match.start()]} {self.text[match.end() :]}".strip(" ,")
        if element:
            self.parts.setdefault(element, match[match.lastindex or 0].strip(" ,"))
        return True

    def finish(self, element: Element) -> Parts:
        """Return the parts, with what is left of the line as the element."""
        rest = " ".join(re.split(r"[ ,()、]+", self.text)).strip(" -")
        if rest:
            self.parts.setdefault(element, rest)
        return self.parts


def as_digits(match: re.Match[str]) -> str:
    """Return a number below a hundred in digits, so that 二十三 is 23."""
    tens, ten, units = match[0].translate(_HAN_DIGITS).partition("十")
    if not ten:
        return tens
    return (tens or "1") + (units or "0")
