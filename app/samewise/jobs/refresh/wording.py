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
    return lines + _missing_row_lines(source.conflicts)


def columns_lines(source: SourceRefresh) -> list[str]:
    """Return sentences on the columns that only one side has, or that the file has damaged."""
    lines = []
    if source.columns.absent:
        blank = ", and are blank in added records" if source.added else ""
        absent = ", ".join(source.columns.absent)
        lines.append(f"Columns that the file lacks stay as they are{blank}: {absent}.")
    if source.added_columns:
        lines.append(f"New columns in the store, with no tags: {', '.join(source.added_columns)}.")
    if source.columns.extra:
        extra = ", ".join(source.columns.extra)
        lines.append(f"Columns that the store lacks are left out: {extra}.")
    if source.damaged_values:
        values = counted(sum(source.damaged_values.values()), "value")
        lines.append(
            f"A spreadsheet seems to have dropped leading zeros or digits from {values}, under "
            f"{', '.join(source.damaged_values)}. The stored values are kept."
        )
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
    if conflict.row_is_missing:
        return _missing_row_outcome(conflict)
    if not conflict.column:
        return "the file's row: the record is added again"
    if conflict.correction_holds:
        return "the corrected value, so that no flag is lost"
    return "the file's value"


def _missing_row_lines(conflicts: Sequence[Conflict]) -> list[str]:
    """Return sentences that count what becomes of the corrections of records that a file lacks."""
    missing = [conflict for conflict in conflicts if conflict.row_is_missing]
    kept_records = {conflict.unique_id for conflict in missing if conflict.correction_holds}
    deleted = [conflict for conflict in missing if not conflict.correction_holds]
    carried = sum(1 for conflict in deleted if conflict.carried_to)
    lost = len(deleted) - carried

    lines = []
    if kept_records:
        lines.append(
            "Not deleted, so that no flag that was set by hand is lost: "
            f"{counted(len(kept_records), 'record')} that the file lacks. "
            "You can delete such a record by hand."
        )
    if carried:
        values = counted(carried, "corrected value")
        lines.append(f"Carried from deleted records to the same people's others: {values}.")
    if lost:
        lines.append(f"Lost with deleted records: {counted(lost, 'corrected value')}.")
    return lines


def _missing_row_outcome(conflict: Conflict) -> str:
    if conflict.correction_holds:
        return "the record is not deleted, so that no flag is lost"
    if conflict.carried_to:
        receivers = listed([shown(unique_id) for unique_id in conflict.carried_to], "and")
        return f"the record is deleted, and the value is carried to {receivers}, the same person"
    return "the record is deleted, and the corrected value is lost"


def _conflict_sentence(conflict: Conflict) -> str:
    record = f"record {shown(conflict.unique_id)}"
    if conflict.row_is_missing:
        return (
            f"{record}, {conflict.column}: corrected to {shown(conflict.corrected)}, "
            f"and the file lacks the row: {_missing_row_outcome(conflict)}."
        )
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
