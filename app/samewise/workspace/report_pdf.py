"""The report as a PDF. Its standard fonts hold Western letters only, so others are spelt in those."""

from __future__ import annotations

from html import escape
from io import BytesIO
from typing import Any

from anyascii import anyascii
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib.colors import HexColor, white
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Spacer, Table

from samewise.workspace.report_content import ACCENT, INK, MUTED, PANEL, RULE, Chart, Content, Figures, Grid, Part

_MARGIN, _FRAME_PADDING = 44, 6
_WIDTH = A4[0] - 2 * (_MARGIN + _FRAME_PADDING)
_BAR_STEP, _BAR_HEIGHT, _LABEL_WIDTH, _FIGURE_WIDTH = 15, 10, 76, 96


def report_pdf(content: Content) -> bytes:
    def footer(canvas: Any, document: Any) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.setFillColor(HexColor(MUTED))
        canvas.drawString(_MARGIN + _FRAME_PADDING, 26, f"Made with Samewise. {content.footer}")
        canvas.drawRightString(A4[0] - _MARGIN - _FRAME_PADDING, 26, str(document.page))

    story = [_text(content.title, 21, bold=True), _text(content.subtitle, colour=MUTED), Spacer(0, 6)]
    for section in content.sections:
        together = [Spacer(0, 8), _text(section.heading, 12, bold=True)] if section.heading else []
        for part in section.parts:
            together += [_part(part), Spacer(0, 4)]
            if isinstance(part, Grid):
                story.append(KeepTogether([*together, Spacer(0, 4)]))
                together = []
        story += [KeepTogether(together)] if together else []
    pdf = BytesIO()
    margins = dict.fromkeys(("leftMargin", "rightMargin", "topMargin", "bottomMargin"), _MARGIN)
    SimpleDocTemplate(pdf, pagesize=A4, title=content.title, author="Samewise", **margins).build(story, footer, footer)
    return pdf.getvalue()


def _part(part: Part) -> Flowable:
    match part:
        case Figures():
            cells = [[_text(figure, 17, ACCENT, bold=True), _text(caption)] for figure, caption in part.figures]
            style = [
                ("BACKGROUND", (0, 0), (-1, -1), HexColor(PANEL)),
                ("INNERGRID", (0, 0), (-1, -1), 5, white),
                ("LEFTPADDING", (0, 0), (-1, -1), 12),
                ("TOPPADDING", (0, 0), (-1, -1), 8),
                ("BOTTOMPADDING", (0, 0), (-1, -1), 9),
            ]
            return Table([cells], _WIDTH / len(cells), style=style, spaceAfter=4)
        case Chart():
            return _chart(part)
        case Grid():
            return _grid(part)
    return _text(part)


def _chart(chart: Chart) -> Drawing:
    drawing = Drawing(_WIDTH, _BAR_STEP * len(chart.bars))
    font = {"fontName": "Helvetica", "fontSize": 9.5, "fillColor": HexColor(INK)}
    for place, bar in enumerate(reversed(chart.bars)):
        bottom, length = place * _BAR_STEP + 2, bar.share * (_WIDTH - _LABEL_WIDTH - _FIGURE_WIDTH)
        drawing.add(String(0, bottom + 2, bar.label, **font))
        drawing.add(Rect(_LABEL_WIDTH, bottom, length, _BAR_HEIGHT, fillColor=HexColor(bar.colour), strokeColor=None))
        drawing.add(String(_WIDTH, bottom + 2, bar.figure, textAnchor="end", **font))
    return drawing


def _grid(grid: Grid) -> Table:
    size = 9 if grid.numbers else 7.5
    rows = [
        [_text(cell, size, INK if n else MUTED, bold=not n, right=grid.numbers and i > 0) for i, cell in enumerate(row)]
        for n, row in enumerate((grid.headings, *grid.rows))
    ]
    lengths = [min(max(map(len, column)), 40) + 4 for column in zip(grid.headings, *grid.rows, strict=True)]
    style = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, HexColor(RULE)),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("RIGHTPADDING", (0, 0), (-1, -1), 0),
    ]
    return Table(rows, [_WIDTH * length / sum(lengths) for length in lengths], style=style, repeatRows=1)


def _text(text: str, size: float = 9.5, colour: str = INK, *, bold: bool = False, right: bool = False) -> Paragraph:
    western = "".join(letter if letter.encode("cp1252", "ignore") else anyascii(letter) for letter in text)
    style = ParagraphStyle(
        "",
        fontName="Helvetica-Bold" if bold else "Helvetica",
        fontSize=size,
        leading=size * 1.35,
        textColor=HexColor(colour),
        alignment=TA_RIGHT if right else TA_LEFT,
        spaceAfter=3 * bold,
    )
    return Paragraph(escape(western, quote=False), style)
