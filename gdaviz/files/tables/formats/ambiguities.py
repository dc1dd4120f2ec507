"""Tables with no header that read smoothly, and may yet mean something else."""

import re

import numpy as np

from gdaviz.files.tables.content.table import Ambiguity, ReadOptions, Table
from gdaviz.model.basics.wording import quoted

_TWO_DECIMAL_COMMAS = re.compile(r"\d,\d+, +-?\d+,\d")


def find_ambiguity(table: Table, lines: list[str], given: ReadOptions) -> Ambiguity | None:
    """Look for another reading of a table with no header, from its first lines and the options given."""
    if table.options.header:
        return None
    filled = [line.strip() for line in lines[:50] if line.strip()]
    if given.delimiter is None and table.options.delimiter == ",":
        spaced = [line for line in filled if _TWO_DECIMAL_COMMAS.search(line)]
        if 2 * len(spaced) > len(filled):
            return Ambiguity(
                f"In {quoted(spaced[0])}, the commas with no space after them could be decimal marks. "
                "If they are, put semicolons between the numbers.",
                "If they are not, give --delimiter ,",
            )
    first, width = [column.cell(0) for column in table.columns], len(table.columns)
    sizes = [[str(table.row_count - 1), str(columns)] for columns in (width, width - 1)]
    if given.header is None and table.row_count > 5 and first[:2] in sizes:
        return Ambiguity(
            f"The first row, {quoted(' '.join(first))}, could be a point, or the size of the table.",
            "Give --header yes to leave it out, or --header no to keep it.",
        )
    if given.header is None and _stands_apart(table):
        return Ambiguity(
            f"The first row, {quoted(' '.join(first))}, is unlike the rest. It could be a point, or the "
            "names of the columns.",
            "Give --header yes if it is names, or --header no if it is a point.",
        )
    return None


def _stands_apart(table: Table) -> bool:
    """Say whether the first row is whole numbers, above fractions that lie far away or have many digits."""
    tops = [column.numbers[:200] for column in table.columns[:50]]
    if table.row_count < 7 or not all(top[0] == np.round(top[0]) for top in tops):
        return False
    below = [(top[0], top[1:][~np.isnan(top[1:])]) for top in tops]
    measured = [(first, rest) for first, rest in below if len(rest) and (rest % 1 != 0).mean() > 0.5]
    far = sum(max(rest.min() - first, first - rest.max()) > np.ptp(rest) / 2 for first, rest in measured)
    is_fine = len(measured) > 1 and all((rest != rest.round(2)).mean() > 0.7 for _, rest in measured)
    return bool(2 * far > len(measured) or is_fine)
