"""The report as a PDF, drawn with ReportLab. All sizes are in points."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from io import BytesIO
from typing import NamedTuple

from anyascii import anyascii
from reportlab.graphics.shapes import Drawing, Rect, String
from reportlab.lib.colors import HexColor, white
from reportlab.lib.enums import TA_LEFT, TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, KeepTogether, Paragraph, SimpleDocTemplate, Spacer, Table

from samewise.reports.parts import (
    ACCENT_COLOUR,
    LINE_COLOUR,
    MUTED_COLOUR,
    PANEL_COLOUR,
    TEXT_COLOUR,
    Chart,
    Content,
    Figures,
    Grid,
    Part,
    Section,
)

_MARGIN = 44
# ReportLab pads the text by a further 6 points inside the margin.
_LEFT_EDGE = _MARGIN + 6
_WIDTH = A4[0] - 2 * _LEFT_EDGE
_FOOTER_BASELINE = 26
_BAR_STEP = 15
_BAR_HEIGHT = 10
_BAR_LABEL_WIDTH = 76
_BAR_FIGURE_WIDTH = 96
_NUMBERS_FONT_SIZE = 9
_RECORDS_FONT_SIZE = 7.5
# This is ReportLab's padding of 6 points, and a little more.
_COLUMN_GAP = 8
# A date or a phone number may have spaces in it, but has no more characters than this.
_LONGEST_UNBROKEN_LINE = 22


class _GridColumn(NamedTuple):
    """A table's column, with the widths at which no word is broken and no line is wrapped."""

    cells: list[Paragraph]
    least_width: float
    full_width: float


def report_pdf(content: Content) -> bytes:
    """Return the report as the bytes of an A4 PDF."""

    def draw_footer(canvas: Canvas, document: SimpleDocTemplate) -> None:
        canvas.setFont("Helvetica", 8)
        canvas.setFillColor(HexColor(MUTED_COLOUR))
        canvas.drawString(_LEFT_EDGE, _FOOTER_BASELINE, f"Made with Samewise. {content.footer}")
        canvas.drawRightString(_LEFT_EDGE + _WIDTH, _FOOTER_BASELINE, str(document.page))

    flowables = [
        _paragraph(content.title, 21, bold=True),
        _paragraph(content.subtitle, colour=MUTED_COLOUR),
        Spacer(0, 6),
    ]
    for section in content.sections:
        flowables += _section(section)

    pdf = BytesIO()
    document = SimpleDocTemplate(
        pdf,
        pagesize=A4,
        title=content.title,
        author="Samewise",
        leftMargin=_MARGIN,
        rightMargin=_MARGIN,
        topMargin=_MARGIN,
        bottomMargin=_MARGIN,
    )
    document.build(flowables, onFirstPage=draw_footer, onLaterPages=draw_footer)
    return pdf.getvalue()


def _section(section: Section) -> list[Flowable]:
    """Return a section in pieces that are each kept on one page. A page may end after a table."""
    pieces = []
    together = []
    if section.heading:
        together += [Spacer(0, 8), _paragraph(section.heading, 12, bold=True)]
    for part in section.parts:
        together += [*_part(part), Spacer(0, 4)]
        if isinstance(part, Grid):
            pieces.append(KeepTogether([*together, Spacer(0, 4)]))
            together = []
    if together:
        pieces.append(KeepTogether(together))
    return pieces


def _part(part: Part) -> list[Flowable]:
    match part:
        case Figures():
            return [_figures(part)]
        case Chart():
            return [_chart(part)]
        case Grid():
            return _grid(part)
    return [_paragraph(part)]


def _figures(figures: Figures) -> Table:
    cells = [
        [_paragraph(figure, 17, ACCENT_COLOUR, bold=True), _paragraph(caption)]
        for figure, caption in figures.figures
    ]
    # Each style names its first and its last cell, as (column, row).
    style = [
        ("BACKGROUND", (0, 0), (-1, -1), HexColor(PANEL_COLOUR)),
        ("INNERGRID", (0, 0), (-1, -1), 5, white),
        ("LEFTPADDING", (0, 0), (-1, -1), 12),
        ("TOPPADDING", (0, 0), (-1, -1), 8),
        ("BOTTOMPADDING", (0, 0), (-1, -1), 9),
    ]
    return Table([cells], _WIDTH / len(cells), style=style, spaceAfter=4)


def _chart(chart: Chart) -> Drawing:
    drawing = Drawing(_WIDTH, _BAR_STEP * len(chart.bars))
    font = {"fontName": "Helvetica", "fontSize": 9.5, "fillColor": HexColor(TEXT_COLOUR)}
    full_length = _WIDTH - _BAR_LABEL_WIDTH - _BAR_FIGURE_WIDTH
    # Heights in a PDF count from the bottom, so the last bar is drawn first.
    for index, bar in enumerate(reversed(chart.bars)):
        bottom = index * _BAR_STEP + 2
        rectangle = Rect(_BAR_LABEL_WIDTH, bottom, bar.share * full_length, _BAR_HEIGHT)
        rectangle.fillColor = HexColor(bar.colour)
        rectangle.strokeColor = None
        drawing.add(String(0, bottom + 2, bar.label, **font))
        drawing.add(rectangle)
        drawing.add(String(_WIDTH, bottom + 2, bar.figure, textAnchor="end", **font))
    return drawing


def _grid(grid: Grid) -> list[Flowable]:
    """Return a table. If its columns cannot fit side by side unbroken, return it in several."""
    size = _NUMBERS_FONT_SIZE if grid.numbers else _RECORDS_FONT_SIZE
    bands: list[list[_GridColumn]] = [[]]
    for index, cells in enumerate(zip(grid.headings, *grid.rows, strict=True)):
        if grid.rows and not any(cells[1:]):
            continue
        column = _grid_column(cells, size, align_right=grid.numbers and index > 0)
        used_width = sum(earlier.least_width for earlier in bands[-1])
        if used_width + column.least_width > _WIDTH:
            bands.append([])
        bands[-1].append(column)
    return [_table(band) for band in bands if band]


def _grid_column(cells: Sequence[str], size: float, *, align_right: bool) -> _GridColumn:
    """Return a column whose first cell is its heading."""
    heading, *values = cells
    paragraphs = [_paragraph(heading, size, MUTED_COLOUR, bold=True, align_right=align_right)]
    paragraphs += [_paragraph(value, size, align_right=align_right) for value in values]

    lines = _in_western_letters("\n".join(values)).split("\n")
    unbroken = []
    for line in lines:
        unbroken += [line] if len(line) <= _LONGEST_UNBROKEN_LINE else line.split()

    def width(texts: list[str]) -> float:
        widths = [stringWidth(text, "Helvetica", size) for text in texts]
        widest = max([stringWidth(heading, "Helvetica-Bold", size), *widths])
        return min(float(widest) + _COLUMN_GAP, _WIDTH)

    return _GridColumn(paragraphs, width(unbroken), width(lines))


def _column_widths(columns: Sequence[_GridColumn]) -> list[float]:
    """Give each column its least width, and share the rest among those that would wrap."""
    full_width = sum(column.full_width for column in columns)
    if full_width <= _WIDTH:
        return [column.full_width * _WIDTH / full_width for column in columns]

    least_width = sum(column.least_width for column in columns)
    share = (_WIDTH - least_width) / (full_width - least_width)
    return [
        column.least_width + share * (column.full_width - column.least_width) for column in columns
    ]


def _table(columns: Sequence[_GridColumn]) -> Table:
    rows = list(zip(*(column.cells for column in columns), strict=True))
    style = [
        ("LINEBELOW", (0, 0), (-1, -1), 0.5, HexColor(LINE_COLOUR)),
        ("VALIGN", (0, 0), (-1, -1), "TOP"),
        ("LEFTPADDING", (0, 0), (0, -1), 0),
        ("RIGHTPADDING", (0, 0), (-1, -1), 0),
    ]
    return Table(rows, _column_widths(columns), style=style, repeatRows=1, spaceAfter=4)


def _paragraph(
    text: str,
    size: float = 9.5,
    colour: str = TEXT_COLOUR,
    *,
    bold: bool = False,
    align_right: bool = False,
) -> Paragraph:
    style = ParagraphStyle(
        "",
        fontName="Helvetica-Bold" if bold else "Helvetica",
        fontSize=size,
        leading=size * 1.35,
        textColor=HexColor(colour),
        alignment=TA_RIGHT if align_right else TA_LEFT,
        spaceAfter=3 if bold else 0,
    )
    # ReportLab reads markup in a paragraph, so the text is escaped.
    markup = escape(_in_western_letters(text), quote=False)
    return Paragraph(markup.replace("\n", "<br/>"), style)


def _in_western_letters(text: str) -> str:
    """Transliterate the letters that the standard fonts of a PDF do not have."""
    letters = (letter if letter.encode("cp1252", "ignore") else anyascii(letter) for letter in text)
    return "".join(letters)
