"""The report as one HTML page that needs no other file and runs no script."""

from __future__ import annotations

from html import escape

from samewise.workspace.report_content import ACCENT, INK, MUTED, PANEL, RULE, Chart, Content, Figures, Grid, Part

_STYLE = f"""
body {{ font: 15px/1.5 system-ui, "Segoe UI", sans-serif; color: {INK}; background: white; max-width: 860px;
  margin: 40px auto; padding: 0 24px; print-color-adjust: exact; }}
h1 {{ font-size: 28px; margin: 0; }}
h2 {{ font-size: 18px; margin: 30px 0 10px; break-after: avoid; }}
.muted, th {{ color: {MUTED}; }}
table {{ width: 100%; border-collapse: collapse; break-inside: avoid; }}
th {{ text-align: left; font-weight: 600; }}
.figures {{ border-collapse: separate; border-spacing: 6px; }}
.figures td {{ background: {PANEL}; border-radius: 8px; padding: 14px; width: 25%; vertical-align: top; }}
.figures b {{ display: block; font-size: 26px; color: {ACCENT}; }}
.chart th {{ width: 110px; font-weight: normal; color: {INK}; }}
.chart td:last-child {{ width: 150px; text-align: right; }}
.chart div {{ height: 16px; margin: 4px 0; border-radius: 3px; }}
.grid td, .grid th {{ border-bottom: 1px solid {RULE}; padding: 5px 10px 5px 0; vertical-align: top; }}
.grid {{ font-size: 14px; overflow-wrap: break-word; }}
.numbers td + td, .numbers th + th {{ text-align: right; }}
footer {{ margin-top: 36px; border-top: 1px solid {RULE}; padding-top: 10px; font-size: 13px; }}
"""


def report_html(content: Content) -> str:
    body = [f"<h1>{escape(content.title)}</h1>", f'<p class="muted">{escape(content.subtitle)}</p>']
    for section in content.sections:
        body += [f"<h2>{escape(section.heading)}</h2>"] * bool(section.heading) + list(map(_part, section.parts))
    return "\n".join(
        [
            '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">""",
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(content.title)}</title>\n<style>{_STYLE}</style>\n</head>\n<body>",
            *body,
            f'<footer class="muted">Made with Samewise. {escape(content.footer)}</footer>\n</body>\n</html>\n',
        ]
    )


def _part(part: Part) -> str:
    match part:
        case Figures():
            cells = (f"<td><b>{escape(figure)}</b>{escape(caption)}</td>" for figure, caption in part.figures)
            return f'<table class="figures"><tr>{"".join(cells)}</tr></table>'
        case Chart():
            rows = (
                f'<tr><th>{escape(bar.label)}</th><td><div style="width: {bar.share:.2%}; background: {bar.colour}">'
                f"</div></td><td>{escape(bar.figure)}</td></tr>"
                for bar in part.bars
            )
            return f'<table class="chart">{"".join(rows)}</table>'
        case Grid():
            lines = [_row("th", part.headings), *(_row("td", row) for row in part.rows)]
            return f'<table class="grid{" numbers" * part.numbers}">{"".join(lines)}</table>'
    return f"<p>{escape(part)}</p>"


def _row(tag: str, cells: tuple[str, ...]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
