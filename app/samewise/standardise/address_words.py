"""The word lists in resources/addresses."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from samewise.shipped import RESOURCES


class WordLists:
    """The shared lists with one country's own. Each entry is a long form, then a short form, then other spellings."""

    def __init__(self, profile: str) -> None:
        self._files = [_read("common"), _read(profile)]

    def entries(self, *names: str) -> Iterator[tuple[str, list[str]]]:
        """Each entry of the named lists, with its list's name. One that should win comes later."""
        for lists in self._files:
            for name in names:
                for forms in lists.get(name, []):
                    yield name, forms

    def words(self, *names: str) -> list[str]:
        return [form for _, forms in self.entries(*names) for form in forms]

    def long_forms(self, *names: str) -> dict[str, str]:
        """The long form of each spelling."""
        return {form: forms[0] for _, forms in self.entries(*names) for form in forms}

    def short_forms(self, *names: str) -> dict[str, str]:
        """The short form of each long form that has one."""
        return {forms[0]: forms[1] for _, forms in self.entries(*names) if len(forms) > 1}


@cache
def _read(profile: str) -> dict[str, list[list[str]]]:
    lists: dict[str, list[list[str]]] = {}
    entries: list[list[str]] = []
    for line in (RESOURCES / "addresses" / f"{profile}.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            entries = lists[line.strip("[]")] = []
        elif line and not line.startswith(";"):
            entries += [entry.split("/") for entry in line.split(", ")]
    return lists
