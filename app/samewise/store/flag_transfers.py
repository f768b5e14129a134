"""What becomes of a flag, such as an opt-out, when the only record that holds it is deleted."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from samewise.core.wording import counted, shown

_TRANSFERS_SHOWN = 20


class Fate(Enum):
    """What becomes of such a flag. Each value ends a sentence that starts "The flag is"."""

    CARRIED = "carried to a remaining record of the same person"
    RECORD_KEPT = "kept by not deleting the record, as the person's other record has no such column"
    NO_COLUMN = "lost, as the person's other record has no such column"
    OVERWRITTEN = "lost, as the file overwrites all changes by hand"
    OTHER_PERSON = "not carried, as the rest of its cluster may be other people"


@dataclass(frozen=True)
class NamedRecord:
    """A record, by its source and both its IDs."""

    source: str
    unique_id: str
    internal_id: int


@dataclass(frozen=True)
class FlagTransfer:
    """The flags of a deleted record that no remaining record holds, though its cluster remains.

    `flags` names them, as in "opt-out and death". If they are carried, `cells` has the values that
    the `receiver` gets, by column.
    """

    flags: str
    deleted: NamedRecord
    receiver: NamedRecord
    fate: Fate
    cells: Mapping[str, str] = field(default_factory=dict)

    def __str__(self) -> str:
        receiver = shown(self.receiver.unique_id)
        if self.receiver.source != self.deleted.source:
            receiver += f" of {self.receiver.source}"
        start = f"Record {shown(self.deleted.unique_id)} has a flag ({self.flags}) that is"

        if self.fate is Fate.CARRIED:
            values = ", ".join(f"{column} = {shown(value)}" for column, value in self.cells.items())
            return f"{start} carried to {receiver}, the same person: {values}."
        return f"{start} {self.fate.value}. See record {receiver}."


def transfer_lines(transfers: Sequence[FlagTransfer]) -> list[str]:
    """Return a line for each of the first transfers. They quote records, so must not be logged.

    Flags that are not carried come first, because the user may have to act on those.
    """
    ordered = sorted(transfers, key=lambda transfer: transfer.fate is Fate.CARRIED)
    lines = [str(transfer) for transfer in ordered[:_TRANSFERS_SHOWN]]
    if len(transfers) > _TRANSFERS_SHOWN:
        lines += transfer_counts(transfers)
    return lines


def transfer_counts(transfers: Sequence[FlagTransfer]) -> list[str]:
    """Return a sentence, with no record values, that counts the transfers of each fate."""
    counts = Counter(transfer.fate for transfer in transfers)
    return [
        f"Flags that only {counted(count, 'deleted record')} held: {fate.value}."
        for fate, count in counts.items()
    ]
