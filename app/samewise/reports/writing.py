"""Writing the report for a manager."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from samewise.core.progress import Progress
from samewise.evaluate.precision import AccuracyCheck
from samewise.export.spec import Level, Report
from samewise.io.output import check_output, replacing
from samewise.matching.engine import Matched
from samewise.reports.activity import Activity
from samewise.reports.content import report_content


def check_report(report: Report, inputs: Sequence[Path] = ()) -> None:
    """Raise an error if the report cannot be written where it is meant to go."""
    check_output(Path(report.file), inputs, (".pdf", ".html"))


def write_report(
    matched: Matched,
    report: Report,
    level: Level = Level.PROBABLE,
    inputs: Sequence[Path] = (),
    progress: Progress | None = None,
    accuracy: AccuracyCheck | None = None,
    activity: Activity | None = None,
) -> Path:
    """Write the report as PDF or HTML, by the file's suffix, and return its path.

    The report counts records as merged if they match at `level` or better. It gives the `accuracy`
    that a reviewer has measured, and the `activity` of a store, if there are any.
    """
    check_report(report, inputs)
    path = Path(report.file)
    with (progress or Progress()).stage("Writing the report"), replacing(path) as draft:
        content = report_content(
            matched, level, samples=report.samples, accuracy=accuracy, activity=activity
        )
        # ReportLab and Jinja2 are slow to import, so each is loaded only when it is needed.
        if path.suffix.lower() == ".pdf":
            from samewise.reports.pdf import report_pdf

            draft.write_bytes(report_pdf(content))
        else:
            from samewise.reports.html import report_html

            draft.write_text(report_html(content), "utf-8")
    return path
