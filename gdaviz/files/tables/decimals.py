"""Finds out whether 1,234 is a little over one or over a thousand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from gdaviz.files.tables.cells import decimal_marks
from gdaviz.files.tables.table import Doubt, ReadOptions
from gdaviz.files.tables.wording import quoted


@dataclass(frozen=True)
class Decimals:
    usual: str
    by_column: list[str]
    doubt: Doubt | None = None


def find_decimals(columns: Sequence[Sequence[str]], options: ReadOptions) -> Decimals:
    """A column's own cells decide; where none can (1,234), the other columns, and then the delimiter."""
    if options.decimal:
        return Decimals(options.decimal, [options.decimal] * len(columns))
    marked = [
        {cell: decimal_marks(cell) for cell in column if "." in cell or "," in cell} for column in columns
    ]
    votes = [Counter(marks for marks in column.values() if len(marks) == 1) for column in marked]
    total: Counter[str] = sum(votes, Counter())
    if total:
        usual = max(".,", key=total.__getitem__)
        return Decimals(usual, [max(vote, key=vote.__getitem__) if vote else usual for vote in votes])
    usual, doubt = ".", None
    for cells, column in zip(columns, marked, strict=True):
        if not (example := next((cell for cell, marks in column.items() if marks), "")):
            continue
        mark = "," if "," in example else "."
        # 950 beside 1.250 looks like thousands; a column of nothing but 1.250 and 3.125 does not.
        beside_hundreds = any(cell.isdecimal() and len(cell) > 1 for cell in cells)
        if mark == "," and options.delimiter == ";" and not beside_hundreds:
            usual = ","
        elif mark == "," and options.delimiter == "," and beside_hundreds:
            usual = "."
        elif mark == "," or (beside_hundreds and options.delimiter == ";"):
            whole, fraction = example.replace(mark, ""), example.replace(mark, ".")
            doubt = Doubt(
                f"{quoted(example)} could mean {fraction} or {whole}, and nothing in the table says "
                "whether the decimal mark is a point or a comma.",
                "Say which with --decimal . or --decimal ,",
            )
    return Decimals(usual, [usual] * len(columns), doubt)
