"""The report, for reading in a terminal."""

from collections.abc import Iterator

from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.sections import blocks_of, parts_of
from gdaviz.model.basics.errors import printable
from gdaviz.model.describing.blocks import Block, NumberTable, Title
from gdaviz.model.document import Document
from gdaviz.model.write_up import Paragraph

_MOST_MATRIX_FEATURES, _DIGITS = 6, 6


def report_on(document: Document) -> str:
    summary = Summary(document, cross_validates=False)
    return "\n\n".join([report(summary), *map(printable, summary.notes)])


def report(summary: Summary) -> str:
    """Write the report's words and tables. Its notes go elsewhere, and it has no figures."""
    own = summary.document.report
    blocks: list[Block] = list(filter(None, (own.title, own.author)))
    for part in parts_of(summary.document):
        if isinstance(part, Paragraph):
            blocks += ["", *part.text.splitlines()]
        elif isinstance(part, str) and part != "notes":
            blocks += blocks_of(part, summary, _MOST_MATRIX_FEATURES)
    return "\n".join(printable(line) for block in blocks for line in _lines(block)).strip()


def _lines(block: Block) -> Iterator[str]:
    if isinstance(block, Title):
        yield from ("", block.text)
    elif isinstance(block, NumberTable):
        cells = block.cells(_DIGITS)
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        for name, *rest in cells:
            yield "  " + "  ".join([name.ljust(widths[0]), *map(str.rjust, rest, widths[1:])])
    else:
        yield block
