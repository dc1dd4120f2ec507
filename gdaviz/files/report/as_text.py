"""The report, for reading in a terminal."""

from collections.abc import Iterator

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.sections import sections
from gdaviz.model.blocks import Block, Grid, Title
from gdaviz.model.document import Document
from gdaviz.model.errors import printable

_MOST_MATRIX_FEATURES, _DIGITS = 6, 6


def report_on(document: Document) -> str:
    summary = Summary(document, cross_validates=False)
    return "\n\n".join([report(summary), *map(printable, summary.notes)])


def report(summary: Summary) -> str:
    blocks = (block for section in sections(summary, _MOST_MATRIX_FEATURES) for block in section.blocks())
    return "\n".join(printable(line) for block in blocks for line in _lines(block)).strip()


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Title):
        yield from ("", block.text)
    elif isinstance(block, Grid):
        cells = block.cells(_DIGITS)
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for name, *rest in cells:
            yield "  " + "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
    else:
        yield block
