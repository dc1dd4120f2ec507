"""The report as HTML, plain enough for Qt to set as well, and for a word processor to take its tables."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.sections import TITLES, blocks_of, parts_of
from gdaviz.model.describing.blocks import Block, NumberTable, Title
from gdaviz.model.write_up import Paragraph, Part, Report, ReportFigure

FIGURE_SIZE = 660, 400
_MOST_MATRIX_FEATURES, _DIGITS = 16, 4
_MOST_ROWS = 120  # of a table; a longer one goes on underneath, so that Qt can set it piece by piece
_MOST_CELLS = 1_500  # that Qt sets in one go
_MOST_LETTERS = 92  # across a table; a wider one goes on underneath
STYLE = """
h1 { font-size: x-large; font-weight: 600; margin-bottom: 4px; }
h2 { font-size: large; font-weight: 600; margin-top: 20px; margin-bottom: 0; }
h3 { font-size: medium; font-weight: 600; margin-top: 12px; margin-bottom: 3px; }
p { margin-top: 3px; margin-bottom: 3px; }
p.own, p.figure { margin-top: 12px; white-space: pre-wrap; }
table { border-collapse: collapse; margin-top: 4px; margin-bottom: 6px; }
th, td { padding: 2px 8px; }
th { font-weight: 600; border-bottom: 1px solid #9aa0ab; }
"""
_PAGE = """
body { font: 15px/1.45 Inter, system-ui, sans-serif; color: #1f2430; max-width: 56em; margin: 2em auto; }
body { padding: 0 1em; }
img { max-width: 100%; height: auto; }
td { font-variant-numeric: tabular-nums; }
table { break-inside: avoid; }
h2, h3 { break-after: avoid; }
"""


class Written(NamedTuple):
    part: Part
    html: str  # of a figure, its caption

    @property
    def is_figure(self) -> bool:
        return self.part == "figure" or isinstance(self.part, ReportFigure)


def written_parts(summary: Summary) -> list[Written]:
    """Write each part that has something to say."""
    written, figures = [], 0
    for part in parts_of(summary.document):
        if isinstance(part, Paragraph):
            paragraphs = filter(str.strip, part.text.split("\n\n"))
            html = "\n".join(f'<p class="own">{escape(each.strip())}</p>' for each in paragraphs)
        elif isinstance(part, ReportFigure) or part == "figure":
            figures += 1
            caption = (
                part.caption
                if isinstance(part, ReportFigure)
                else summary.document.titles.figure or _usual_caption(summary)
            )
            html = f"<p><b>Figure {figures}.</b> {escape(caption)}</p>"
        elif html := "\n".join(_html(blocks_of(part, summary, _MOST_MATRIX_FEATURES))):
            html = f"<h2>{escape(TITLES[part])}</h2>\n{html}"
        if html:
            written.append(Written(part, html))
    return written


def _usual_caption(summary: Summary) -> str:
    stage = summary.document.show.stage
    return (
        f"The rows, and the regions of {summary.fit.title}."
        if stage == ("plane",)
        else f"Under {summary.fit.title}."
    )


def body(report: Report, written: Iterable[Written], sources: Sequence[str]) -> str:
    """Join the parts under the title. `sources` are the addresses of the figures' images, in their order."""
    parts, waiting = [f"<h1>{escape(report.title)}</h1>"], iter(sources)
    if report.author:
        parts.append(f"<p>{escape(report.author)}</p>")
    for each in written:
        if each.is_figure:
            size = 'width="{}" height="{}"'.format(*FIGURE_SIZE)
            parts.append(f'<p class="figure"><img alt="A figure" {size} src="{next(waiting)}"></p>')
        parts.append(each.html)
    return "\n".join(parts)


def chapters(html: str) -> list[str]:
    """Cut HTML, just after tables, into pieces that Qt can set without holding up the window."""
    pieces, cells = [""], 0
    for part in re.split("(?<=</table>)", html):
        cells += part.count("<td")
        if cells > _MOST_CELLS and pieces[-1]:
            pieces.append("")
            cells = part.count("<td")
        pieces[-1] += part
    return pieces


def abridged(html: str) -> str:
    """Shorten a part that would run to dozens of pages, for a preview."""
    first, *rest = chapters(html)
    return f"{first}\n<p><i>The exported report has the rest of this part.</i></p>" if rest else first


def page(title: str, html: str) -> bytes:
    """Make one file that needs no other."""
    head = f'<meta charset="utf-8">\n<title>{escape(title)}</title>\n<style>{STYLE}{_PAGE}</style>'
    return f'<!DOCTYPE html>\n<html lang="en">\n{head}\n{html}\n</html>\n'.encode(
        "ascii", "xmlcharrefreplace"
    )


def _html(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, NumberTable):
            yield from map(_table, _narrow(block.even_cells(_DIGITS)))
        elif isinstance(block, Title):
            yield f"<h3>{escape(block.text)}</h3>"
        else:
            yield f"<p>{escape(block.strip())}</p>"


def _narrow(rows: list[list[str]]) -> Iterator[list[list[str]]]:
    """Part a table into ones that fit across a page. Each repeats the rows' names. A heading may wrap."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(len, [*cells, *head.split(), ""])) + 3 for head, *cells in columns]
    start = 1
    while start < len(columns):
        end = start + 1
        while end < len(columns) and min(widths[0], 30) + sum(widths[start : end + 1]) <= _MOST_LETTERS:
            end += 1
        yield [[row[0], *row[start:end]] for row in rows]
        start = end


def _table(rows: list[list[str]]) -> str:
    head, tables = _row(rows[0], "th"), []
    for start in range(1, max(len(rows), 2), _MOST_ROWS):
        below = "\n".join(_row(row, "td") for row in rows[start : start + _MOST_ROWS])
        tables.append(f"<table>\n<thead>{head}</thead>\n{below}\n</table>")
    return "\n".join(tables)


def _row(cells: list[str], tag: str) -> str:
    written = (
        f'<{tag} align="{"right" if place else "left"}">{escape(cell)}</{tag}>'
        for place, cell in enumerate(cells)
    )
    return f"<tr>{''.join(written)}</tr>"
