"""The summary and the warnings of the refresh dialog."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from samewise.core.wording import counted
from samewise.gui.store.wording import side_effects
from samewise.jobs.refresh.wording import columns_lines, corrections_lines
from samewise.store.maintenance.refreshing import Refresh, SourceRefresh
from samewise.store.maintenance.summaries import moved_records
from samewise.store.results import Change

_WRONG_FILE_WARNING = (
    "No ID in the file is in the store. "
    "Check that it is the right file, and that its IDs are intact."
)


def summarise(refresh: Refresh, *, applied: bool) -> str:
    """Return what a refresh would do or did. With several sources, each has a line of its own."""
    lines = []
    for source in refresh.sources:
        lines += _about_source(refresh, source, [_summarise_source(source, applied)])

    moved = moved_records(refresh.change.moves)
    if moved:
        verb = "got" if applied else "would get"
        lines.append(f"{counted(moved, 'record')} {verb} another cluster ID.")
    separator = "\n" if len(refresh.sources) > 1 else " "
    return separator.join(lines)


def _summarise_source(source: SourceRefresh, applied: bool) -> str:
    sentences = []
    if source.added or source.updated or source.deleted:
        stage = "Done" if applied else "Preview"
        sentences.append(
            f"{stage}: {source.added:,} added, {source.updated:,} changed, "
            f"{source.deleted:,} deleted and {source.unchanged:,} unchanged."
        )
    else:
        sentences.append("The file has nothing new or changed.")

    if source.missing > source.deleted:
        records = counted(source.missing, "record")
        sentences.append(f"The store keeps {records} that the file lacks.")
    return " ".join(sentences + corrections_lines(source))


def warnings_before(refresh: Refresh, column_problems: Mapping[str, str]) -> list[str]:
    """Return what to know before applying a refresh. The problems are by the names of sources."""
    lines = [refresh.mass_deletion] if refresh.mass_deletion else []
    for source in refresh.sources:
        warnings = _source_warnings(source, column_problems.get(source.name, ""))
        lines += _about_source(refresh, source, warnings)
    return lines + side_effects(refresh.change)


def _source_warnings(source: SourceRefresh, column_problem: str) -> list[str]:
    lines = []
    if column_problem:
        lines.append(
            f"{column_problem} To go on, name any column that was renamed, add any that is new, "
            "or apply only the columns that both have."
        )
    if source.unusable:
        lines.append(
            f"{counted(source.unusable, 'row')} cannot be used. "
            "Nothing is deleted from a source while any of its rows is rejected."
        )
    shares_no_id = source.updated == 0 and source.unchanged == 0
    if source.added and source.missing and shares_no_id:
        lines.append(_WRONG_FILE_WARNING)
    return lines + columns_lines(source)


def warnings_after(refresh: Refresh, change: Change) -> list[str]:
    """Return what to know once a refresh has made this change."""
    lines = []
    for source in refresh.sources:
        lines += _about_source(refresh, source, columns_lines(source))
    return lines + side_effects(change)


def _about_source(refresh: Refresh, source: SourceRefresh, lines: Iterable[str]) -> list[str]:
    """Return the lines, each led by the source's name if the refresh has other sources too."""
    if len(refresh.sources) == 1:
        return list(lines)
    return [f"{source.name} · {line}" for line in lines]
