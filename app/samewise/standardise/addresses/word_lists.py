"""The word lists in resources/addresses.

A file holds lists, each under its name in square brackets. Commas and line ends separate entries.
An entry is a long form, then a short form, then other spellings, with slashes between them. A line
that starts with a semicolon is a comment.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from samewise.core.shipped import RESOURCES

WORD_FOLDER = RESOURCES / "addresses"


class WordLists:
    """The common lists, together with one country's own."""

    def __init__(
        self,
        word_file: Path,
        more_provinces: Iterable[Sequence[str]] = (),
        shared_files: Iterable[Path] = (WORD_FOLDER / "common.txt",),
    ) -> None:
        # Many provinces are named after a town, and nothing says which.
        names = [list(forms) for forms in more_provinces]
        provinces = {"provinces": names, "towns": names}
        self._files = [provinces, *map(_read_lists, shared_files), _read_lists(word_file)]

    def entries(self, *names: str) -> Iterator[tuple[str, list[str]]]:
        """Yield each entry of the named lists with its list's name. A later entry should win."""
        for lists in self._files:
            for name in names:
                for forms in lists.get(name, []):
                    yield name, forms

    def words(self, *names: str) -> list[str]:
        """Return every form of every entry in the named lists."""
        words = []
        for _, forms in self.entries(*names):
            words += forms
        return words

    def long_forms(self, *names: str) -> dict[str, str]:
        """Return the long form of each spelling in the named lists."""
        long_forms = {}
        for _, forms in self.entries(*names):
            for form in forms:
                long_forms[form] = forms[0]
        return long_forms

    def short_forms(self, *names: str) -> dict[str, str]:
        """Return the short form of each long form that has one in the named lists."""
        return {forms[0]: forms[1] for _, forms in self.entries(*names) if len(forms) > 1}


@cache
def _read_lists(file: Path) -> dict[str, list[list[str]]]:
    lists: dict[str, list[list[str]]] = {}
    entries: list[list[str]] = []
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = []
            lists[line.strip("[]")] = entries
        elif line and not line.startswith(";"):
            entries += [entry.split("/") for entry in line.split(", ")]
    return lists
