"""The fitted model and the points, for other programs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from gdaviz.files.exports import as_csv, as_json, as_latex, as_python, as_r
from gdaviz.files.exports.points import export_points
from gdaviz.files.exports.summary import Summary
from gdaviz.files.writing import reporting, write_atomically
from gdaviz.model.basics.cache import Progress
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document

__all__ = ["PARAMETER_FORMATS", "ParameterFormat", "export_parameters", "export_points", "format_of"]


@dataclass(frozen=True)
class ParameterFormat:
    suffix: str
    title: str
    render: Callable[[Summary], Iterable[bytes]]


PARAMETER_FORMATS = (
    ParameterFormat(".json", "JSON", as_json.render),
    ParameterFormat(".csv", "CSV table", as_csv.render),
    ParameterFormat(".tex", "LaTeX", as_latex.render),
    ParameterFormat(".py", "Python script", as_python.render),
    ParameterFormat(".R", "R script", as_r.render),
)


def format_of(path: Path) -> ParameterFormat:
    for each in PARAMETER_FORMATS:
        if path.suffix.lower() == each.suffix.lower():
            return each
    suffixes = ", ".join(each.suffix for each in PARAMETER_FORMATS)
    raise InputError(f"The name “{path.name}” must end in one of {suffixes}, which chooses the format.")


def export_parameters(path: Path, document: Document, progress: Progress = lambda _: None) -> None:
    """Write the model on all the features, in the format that the name's extension asks for."""
    write_atomically(path, reporting(format_of(path).render(Summary(document)), 1, progress))
