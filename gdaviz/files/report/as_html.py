"""The report as HTML, plain enough for Qt to set as well."""

import base64
from collections.abc import Iterable, Iterator
from html import escape

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.sections import sections
from gdaviz.model.blocks import Block, Grid, Section, Title
from gdaviz.model.provenance import preparation

_MOST_MATRIX_FEATURES, _DIGITS = 16, 4
_MOST_COLUMNS = 7  # of figures; a wider grid goes on underneath
STYLE = """
h3 { font-size: medium; font-weight: 600; margin-top: 14px; margin-bottom: 3px; }
p { margin-top: 3px; margin-bottom: 3px; }
table { border-collapse: collapse; margin-top: 4px; margin-bottom: 6px; }
th, td { padding: 2px 9px; }
th { font-weight: 600; border-bottom: 1px solid #9aa0ab; }
"""
_PAGE = """
body { font: 15px/1.45 Inter, system-ui, sans-serif; color: #1f2430; max-width: 56em; margin: 2em auto; }
body { padding: 0 1em; }
img { max-width: 100%; }
td { font-variant-numeric: tabular-nums; }
summary { font-size: 1.2em; font-weight: 600; margin-top: 0.9em; cursor: pointer; }
"""


def html_sections(summary: Summary) -> list[tuple[Section, str]]:
    """Return each section that has something to say, with its HTML."""
    every = [
        *sections(summary, _MOST_MATRIX_FEATURES),
        Section(
            "Notes",
            lambda: [note for note in summary.notes if note != preparation(summary.document)],
            leads=True,
        ),
    ]
    written = [(section, "\n".join(_html(section.blocks()))) for section in every]
    return [each for each in written if each[1]]


def page(title: str, written: Iterable[tuple[Section, str]], svg: bytes) -> bytes:
    """Make one file that needs no other: the figure, the leading sections, and the rest folded."""
    figure = f'<img alt="The figure" src="data:image/svg+xml;base64,{base64.b64encode(svg).decode()}">'
    parts = (
        f"<details{' open' * section.leads}><summary>{escape(section.title)}</summary>\n{html}\n</details>"
        for section, html in written
    )
    head = f'<meta charset="utf-8">\n<title>{escape(title)}</title>\n<style>{STYLE}{_PAGE}</style>'
    lines = [
        '<!DOCTYPE html>\n<html lang="en">',
        head,
        f"<h1>{escape(title)}</h1>",
        figure,
        *parts,
        "</html>\n",
    ]
    return "\n".join(lines).encode("ascii", "xmlcharrefreplace")


def _html(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Grid):
            rows = block.cells(_DIGITS)
            for start in range(1, len(rows[0]), _MOST_COLUMNS):
                part = (
                    _row([row[0], *row[start : start + _MOST_COLUMNS]], "td" if n else "th")
                    for n, row in enumerate(rows)
                )
                yield "<table>\n" + "\n".join(part) + "\n</table>"
        else:
            yield (
                f"<h3>{escape(block.text)}</h3>"
                if isinstance(block, Title)
                else f"<p>{escape(block.strip())}</p>"
            )


def _row(cells: list[str], tag: str) -> str:
    written = (
        f'<{tag} align="{"right" if place else "left"}">{escape(cell)}</{tag}>'
        for place, cell in enumerate(cells)
    )
    return f"<tr>{''.join(written)}</tr>"
