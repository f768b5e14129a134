"""The options of a refresh, and what it would do to a store and to each of its sources."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from samewise.core.arrays import Ints
from samewise.core.records import RejectedRow
from samewise.core.wording import counted
from samewise.store.maintenance.carrying import FlagReader
from samewise.store.maintenance.changes import Pending
from samewise.store.maintenance.columns import ColumnPairing
from samewise.store.maintenance.corrections import Conflict, FlagTest
from samewise.store.maintenance.operations import RowChanges
from samewise.store.results import Change, Rejection

# A refresh needs consent to delete more than one in this many of a source's records.
_MASS_DELETION_ONE_IN = 5


@dataclass(frozen=True)
class RefreshOptions:
    """How files are applied. By default, no column is known to hold flags."""

    delete_missing: bool = False
    """Whether to delete the records that the files lack."""
    overwrite_corrections: bool = False
    """Whether the files win over all that users changed by hand."""
    allow_changed_ids: bool = False
    """Whether to go on although a file seems to hold the stored records under other IDs."""
    add_columns: bool = False
    """Whether the files' further columns are added to their sources, without tags."""
    raises_flag: FlagTest = lambda source, column, value: False
    """Tells which corrected values hold even against a newer value from the source."""
    flag_reader: FlagReader | None = None
    """Finds the flags of deleted records that have to be carried to remaining ones."""


@dataclass(frozen=True, eq=False)
class SourceRefresh:
    """What a new file would do to one source."""

    name: str
    stored: int
    """The number of records that the source holds before the refresh."""
    added: int
    updated: int
    unchanged: int
    deleted: int
    """The number of missing records if they are to be deleted, and otherwise 0."""
    missing_ids: Ints
    """The records that the file lacks, except those added by hand or kept for their flags."""
    rejected: tuple[Rejection, ...]
    """The rows that are left out because their IDs are blank or repeated."""
    unreadable: tuple[RejectedRow, ...]
    columns: ColumnPairing
    conflicts: tuple[Conflict, ...]
    kept_values: int
    """This and the next two count the changes by hand that the refresh leaves alone."""
    kept_additions: int
    kept_deletions: int
    damaged_values: dict[str, int]
    """How many values a spreadsheet has damaged in each column. The stored ones are kept."""
    rows: RowChanges = field(repr=False)
    """The rows that the file changes. Of the new versions, the updated come before the added."""
    added_columns: tuple[str, ...] = ()

    @property
    def missing(self) -> int:
        """The number of records that the file lacks."""
        return len(self.missing_ids)

    @property
    def unusable(self) -> int:
        """The number of the file's rows that are left out."""
        return len(self.rejected) + len(self.unreadable)

    @property
    def is_mass_deletion(self) -> bool:
        """Whether the refresh deletes over a fifth of the source."""
        return self.deleted * _MASS_DELETION_ONE_IN > self.stored

    @property
    def may_lose_a_column(self) -> bool:
        """Whether a column that the file lacks may be renamed, or would be blank in new records."""
        return bool(self.columns.absent and (self.columns.extra or self.added))


@dataclass(frozen=True, eq=False)
class Refresh:
    """What a refresh would do to a store. `change.moves` has the old and new cluster IDs."""

    sources: tuple[SourceRefresh, ...]
    pending: Pending = field(repr=False)
    revision: int = field(repr=False)

    @property
    def change(self) -> Change:
        """The change that applying the refresh would make."""
        return self.pending.change

    @property
    def changes_anything(self) -> bool:
        """Whether the refresh would change a record or a correction, or add a column."""
        transaction = self.pending.transaction
        return bool(transaction.edits or transaction.reshaped)

    @property
    def conflicts(self) -> tuple[Conflict, ...]:
        """The conflicts of all the sources."""
        return tuple(conflict for source in self.sources for conflict in source.conflicts)

    @property
    def mass_deletion(self) -> str:
        """A sentence on the sources that would lose over a fifth of their records, or else ""."""
        losses = [
            f"{source.deleted:,} of the {counted(source.stored, 'record')} of {source.name}"
            for source in self.sources
            if source.is_mass_deletion
        ]
        if not losses:
            return ""
        return f"This would delete {' and '.join(losses)}, which is over a fifth."


@dataclass(frozen=True)
class Refreshed:
    """A refresh that was made, and the backup that came before it if it needed one."""

    change: Change
    backup: Path | None
