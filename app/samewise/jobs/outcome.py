"""What a run found and wrote."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.evaluate.precision import AccuracyCheck
from samewise.export.exporter import Exporter
from samewise.export.writing import Written
from samewise.jobs.notices import Notice, ReadingNote
from samewise.jobs.refresh.wording import conflict_lines
from samewise.matching.engine import Matched
from samewise.reports.activity import Activity
from samewise.reports.summary import Summary

if TYPE_CHECKING:
    from samewise.jobs.linking.linked import Linked
    from samewise.jobs.refresh.tables import RefreshTables
    from samewise.store.maintenance.corrections import Conflict


@dataclass(frozen=True)
class Findings:
    """What a job found, before it writes anything. `notes` say what it did to its store."""

    exporter: Exporter
    notes: tuple[str, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    changes: RefreshTables | None = None
    accuracy: AccuracyCheck | None = None
    linked: Linked | None = None
    activity: Activity | None = None


@dataclass(frozen=True)
class Outcome:
    """What a job did. `notes` hold no record values, but the other sentences may."""

    exporter: Exporter
    notices: tuple[Notice, ...]
    notes: tuple[str, ...]
    conflicts: tuple[Conflict, ...]
    flag_lines: tuple[str, ...]
    change_files: tuple[Path, ...]
    written: tuple[Written, ...]
    reports: tuple[Path, ...]
    accuracy: AccuracyCheck | None
    """What a reviewer has measured in the job's store, if anything."""
    linked: Linked | None = None
    """The list with its matches, if the job has a link."""
    activity: Activity | None = None
    """The decisions and the latest changes in the job's store, if it has one."""

    @property
    def matched(self) -> Matched:
        """The records with their clusters."""
        return self.exporter.matched

    @cached_property
    def summary(self) -> Summary:
        """The result in a few figures."""
        return Summary.of(self.matched)

    @property
    def files(self) -> list[Path]:
        """Every file that the job wrote, other than its store."""
        exported = [path for written in self.written for path in written.files]
        return [*self.change_files, *exported, *self.reports]

    def output_lines(self) -> list[str]:
        """Return a sentence on each file or table that was written."""
        lines = [f"Changes written to {path}" for path in self.change_files[:1]]
        lines += map(str, self.written)
        lines += [f"Report written to {path}" for path in self.reports]
        return lines

    def lines(self) -> list[str]:
        """Return what to tell the user of a saved job. It may quote records: do not log it."""
        lines = [str(notice) for notice in self.notices if isinstance(notice, ReadingNote)]
        lines += self.flag_lines
        lines += self.notes
        lines += conflict_lines(self.conflicts)
        return lines + self.output_lines()
