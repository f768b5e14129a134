"""Registries of the names that users write, each name with its label and its help."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

NameT = TypeVar("NameT", bound=str)


@dataclass(frozen=True, eq=False)
class Entry(Generic[NameT]):
    """An entry describes one name. Its `label` is in plain words, for lists and sentences."""

    name: NameT
    label: str
    help: str

    def __str__(self) -> str:
        return str(self.name)


EntryT = TypeVar("EntryT", bound=Entry)  # type: ignore[type-arg]


class Names(Generic[EntryT]):
    """A registry finds entries by name, in any letter case, and lists them in the order given."""

    def __init__(self, entries: Iterable[EntryT] = ()) -> None:
        self._entries: dict[str, EntryT] = {}
        for entry in entries:
            self.add(entry)

    def __iter__(self) -> Iterator[EntryT]:
        return iter(self._entries.values())

    def __getitem__(self, name: str | EntryT) -> EntryT:
        return self._entries[str(name).casefold()]

    def add(self, entry: EntryT) -> None:
        """Add an entry unless it is here already. Raise ValueError if another has its name."""
        if self._entries.setdefault(entry.name.casefold(), entry) is not entry:
            raise ValueError(f"Two entries are named {entry.name}.")

    def find(self, name: str) -> EntryT | None:
        """Return the entry that has this name, or None if there is none."""
        return self._entries.get(name.casefold())

    @property
    def names(self) -> list[str]:
        """Return the name of every entry, as plain text."""
        return [str(entry) for entry in self]
