"""What a command says of a result."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.cli.store_access import show
from samewise.cli.terminal import say

if TYPE_CHECKING:
    from samewise.matching.engine import Matched


def print_summary(matched: Matched, seconds: float) -> None:
    from samewise.rules.plan import LEVEL_NAMES
    from samewise.wording import counted
    from samewise.workspace.summary import Summary

    summary = Summary.of(matched)
    found = f"{counted(summary.duplicates, 'duplicate')} in {counted(summary.clusters, 'cluster')}"
    show(f"{counted(summary.records, 'record')}, {found} ({seconds:.1f} s)")
    for name, clusters in zip(LEVEL_NAMES, summary.clusters_by_level, strict=True):
        show(f"  {name:<10}{clusters:>12,}")
    if summary.ambiguous:
        show(f"{counted(summary.ambiguous, 'cluster')} matched two that conflict, and joined neither.")
    for notice in summary.notices:
        say(notice)
