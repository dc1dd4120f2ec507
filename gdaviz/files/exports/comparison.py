"""The table of compared models, for a file or the clipboard."""

from collections.abc import Iterator
from pathlib import Path

from gdaviz.files.exports.as_latex import latex_text
from gdaviz.files.exports.cells import text_line
from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.errors import InputError
from gdaviz.model.evaluation.comparison import Comparison

COMPARISON_FORMATS = {".csv": "CSV table", ".tex": "LaTeX table"}


def comparison_rows(table: Comparison) -> list[list[str]]:
    """Return the titles and a row for each model. Errors are shares in full precision; a gap is empty."""
    columns = [["" if x is None else repr(x) for x in each.values or ()] for each in table.columns]
    return [
        ["model", *(each.title for each in table.columns)],
        *map(list, zip(table.models, *columns, strict=True)),
    ]


def export_comparison(path: Path, table: Comparison) -> None:
    """Write the table in the format that the name's extension asks for."""
    if path.suffix.lower() not in COMPARISON_FORMATS:
        raise InputError(f"The name “{path.name}” must end in .csv or .tex, which chooses the format.")
    is_csv = path.suffix.lower() == ".csv"
    write_atomically(
        path, map(text_line, comparison_rows(table)) if is_csv else map(str.encode, _latex(table))
    )


def _latex(table: Comparison) -> Iterator[str]:
    yield f"\\begin{{tabular}}{{l{'r' * len(table.columns)}}}\n"
    yield " & ".join(map(latex_text, ["model", *(each.title for each in table.columns)])) + " \\\\ \\hline\n"
    for place, model in enumerate(table.models):
        yield (
            " & ".join(map(latex_text, [model, *(each.written(place) for each in table.columns)])) + " \\\\\n"
        )
    yield "\\end{tabular}\n"
