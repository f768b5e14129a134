"""Pairing the columns of a new file with the columns that are expected of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.core.wording import listed, nearest, shown

_MOST_NAMED = 10


@dataclass(frozen=True)
class ColumnPairing:
    """How a file's columns correspond to the expected ones.

    `paired` gives the file's name for each expected column that it has. The other expected columns
    are `absent`, and the file's other columns are `extra`. `likely_names` gives the extra column
    that an absent one has probably become.
    """

    paired: dict[str, str]
    absent: tuple[str, ...]
    extra: tuple[str, ...]
    likely_names: dict[str, str]

    @property
    def new(self) -> tuple[str, ...]:
        """The extra columns, other than those that seem to be renamed ones."""
        return tuple(name for name in self.extra if name not in self.likely_names.values())

    def only(self, wanted: Sequence[str]) -> ColumnPairing:
        """Return the pairing as if no other columns than these were absent."""
        absent = tuple(name for name in self.absent if name in wanted)
        likely_names = {old: new for old, new in self.likely_names.items() if old in wanted}
        return replace(self, absent=absent, likely_names=likely_names)

    def describe_absent(self, file_name: str) -> str:
        """Return sentences that name the absent columns and what they are likely to be called."""
        names = [shown(column) for column in self.absent[:_MOST_NAMED]]
        if len(self.absent) > _MOST_NAMED:
            names.append(f"{len(self.absent) - _MOST_NAMED:,} more")
        sentences = [f"{file_name} has no column {listed(names)}."]
        for old, new in list(self.likely_names.items())[:_MOST_NAMED]:
            sentences.append(f"{shown(old)} may have been renamed {shown(new)}.")
        return " ".join(sentences)


def pair_columns(expected: Sequence[str], given: Sequence[str]) -> ColumnPairing:
    """Pair columns by name. Letter case and outer spaces count only to tell two columns apart."""
    unpaired = {_folded(name): name for name in given if name not in expected}
    paired = {}
    for name in expected:
        if name in given:
            paired[name] = name
        elif _folded(name) in unpaired:
            paired[name] = unpaired.pop(_folded(name))

    absent = tuple(name for name in expected if name not in paired)
    extra = tuple(name for name in given if name not in paired.values())
    return ColumnPairing(paired, absent, extra, _likely_names(expected, given, absent, extra))


def with_old_names(file: Source, renamed: Mapping[str, str]) -> Source:
    """Return the file with renamed columns under their old names. `renamed` goes from old to new.

    A new name that the file lacks is passed over, since the column may have its old name again.
    """
    names = file.table.column_names
    found = pair_columns(list(renamed.values()), names).paired
    old_names = {found[new]: old for old, new in renamed.items() if new in found}
    new_header = [old_names.get(name, name) for name in names]
    for new, old in old_names.items():
        if new_header.count(old) > 1:
            raise SamewiseError(
                f"{file.name} has both {shown(old)} and {shown(new)}, "
                "so that column was not renamed."
            )

    tags = tuple(replace(tag, column=old_names.get(tag.column, tag.column)) for tag in file.tags)
    types = {old_names.get(name, name): column_type for name, column_type in file.types.items()}
    return replace(file, table=file.table.rename_columns(new_header), tags=tags, types=types)


def similar_names(absent: Sequence[str], extra: Sequence[str]) -> dict[str, str]:
    """Return for each absent column the extra one that is spelled most like it, if any is."""
    similar = {}
    unclaimed = list(extra)
    for old in absent:
        new = nearest(old, unclaimed)
        if new:
            similar[old] = new
            unclaimed.remove(new)
    return similar


def _folded(name: str) -> str:
    return name.strip().casefold()


def _likely_names(
    expected: Sequence[str], given: Sequence[str], absent: Sequence[str], extra: Sequence[str]
) -> dict[str, str]:
    """Return the extra column that each absent one has probably become, where there is one."""
    # First go by place in the header, if all the other columns have kept theirs.
    likely = {}
    unclaimed = list(extra)
    kept_their_places = all(
        old == new or old in absent for old, new in zip(expected, given, strict=False)
    )
    for old, new in zip(expected, given, strict=False):
        if kept_their_places and old in absent and new in unclaimed:
            likely[old] = new
            unclaimed.remove(new)

    # Then go by spelling.
    likely |= similar_names([old for old in absent if old not in likely], unclaimed)

    # Last, if only one column is left on each side, take them for the same.
    unclaimed = [new for new in extra if new not in likely.values()]
    unexplained = [old for old in absent if old not in likely]
    if len(unexplained) == len(unclaimed) == 1:
        likely[unexplained[0]] = unclaimed[0]
    return likely
