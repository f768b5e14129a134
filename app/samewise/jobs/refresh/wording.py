"""What a refresh does, in the sentences that the command line, the window and jobs share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from samewise.core.wording import counted, listed, shown

if TYPE_CHECKING:
    from samewise.store.maintenance.corrections import Conflict
    from samewise.store.maintenance.refreshing import SourceRefresh

_CONFLICTS_SHOWN = 20


def corrections_lines(source: SourceRefresh) -> list[str]:
    """Return sentences, with no record values, on what becomes of the changes that users made."""
    kept = []
    if source.kept_values:
        kept.append(counted(source.kept_values, "corrected value"))
    if source.kept_additions:
        kept.append(counted(source.kept_additions, "added record"))
    if source.kept_deletions:
        kept.append(counted(source.kept_deletions, "deletion"))

    lines = []
    if kept:
        lines.append(f"Changes by hand that are kept: {listed(kept, 'and')}.")
    if source.conflicts:
        conflicts = counted(len(source.conflicts), "conflict")
        lines.append(f"{conflicts} between the file and changes by hand.")
    return lines


def columns_lines(source: SourceRefresh) -> list[str]:
    """Return sentences on the columns that only the store has, or only the file."""
    lines = []
    if source.columns.absent:
        blank = ", and are blank in added records" if source.added else ""
        absent = ", ".join(source.columns.absent)
        lines.append(f"Columns that the file lacks stay as they are{blank}: {absent}.")
    if source.columns.extra:
        extra = ", ".join(source.columns.extra)
        lines.append(f"Columns that the store lacks are left out: {extra}.")
    return lines


def conflict_lines(conflicts: Sequence[Conflict]) -> list[str]:
    """Return a line for each of the first conflicts. They quote records, so must not be logged."""
    lines = [
        f"Conflict in {conflict.source}, {_conflict_sentence(conflict)}"
        for conflict in conflicts[:_CONFLICTS_SHOWN]
    ]
    if len(conflicts) > len(lines):
        lines.append(f"And {counted(len(conflicts) - len(lines), 'more conflict')}.")
    return lines


def conflict_winner(conflict: Conflict) -> str:
    """Return a phrase that says which side of a conflict holds."""
    if not conflict.column:
        return "the file's row: the record is added again"
    if conflict.correction_holds:
        return "the corrected value, so that no flag is lost"
    return "the file's value"


def _conflict_sentence(conflict: Conflict) -> str:
    record = f"record {shown(conflict.unique_id)}"
    if not conflict.column:
        return (
            f"{record}: it was deleted by hand. The file's row holds, so the record is added again."
        )

    both = f"corrected to {shown(conflict.corrected)}, and the file has {shown(conflict.incoming)}"
    if conflict.correction_holds:
        return (
            f"{record}, {conflict.column}: {both}. "
            "The corrected value holds, so that no flag is lost."
        )
    return f"{record}, {conflict.column}: {both}. The file's value holds."
