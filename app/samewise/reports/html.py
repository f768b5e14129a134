"""The report as one HTML page that needs no other file and runs no script."""

from __future__ import annotations

from jinja2 import StrictUndefined, Template

from samewise.core.shipped import RESOURCES
from samewise.reports import parts
from samewise.reports.parts import Content


def report_html(content: Content) -> str:
    """Return the report as HTML. Every value is escaped, so the user's text stays text."""
    template = Template(
        (RESOURCES / "report.html.jinja").read_text(encoding="utf-8"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return template.render(
        report=content,
        text_colour=parts.TEXT_COLOUR,
        muted_colour=parts.MUTED_COLOUR,
        line_colour=parts.LINE_COLOUR,
        panel_colour=parts.PANEL_COLOUR,
        accent_colour=parts.ACCENT_COLOUR,
    )
