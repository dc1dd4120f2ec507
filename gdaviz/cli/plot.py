"""Draw the figure as PNG, SVG or PDF, or an animation as GIF. No display is needed."""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from gdaviz.cli.output import check_output, print_notes
from gdaviz.cli.source import add_source_arguments, load_document
from gdaviz.figure.page import PIXELS_PER_INCH, SIZES, Layout
from gdaviz.model.analysis import Analysis
from gdaviz.model.display import SHADING_TITLES
from gdaviz.model.document import Document
from gdaviz.model.edits import data, options
from gdaviz.model.errors import InputError
from gdaviz.model.remarks import remarks
from gdaviz.ui.core.system import prepare_qt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add = parser.add_argument_group("figure").add_argument
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="a .png, .svg, .pdf or .gif file")
    add("--size", default="slide-4x3", help=f"{', '.join(SIZES)}, or WIDTHxHEIGHT in 96ths of an inch")
    add("--dpi", type=float, help="of a PNG (default 192) or a GIF (default 96)")
    add("--title", default="", help="a line above the figure")
    add("--panels", choices=("both", "plot", "histogram"), help="default: both, or as the scene has it")
    add("--ground", choices=("light", "dark", "transparent"), default="light")
    add("--greyscale", "--grayscale", action="store_true", help="a style that reads without colour")
    add("--shading", choices=list(SHADING_TITLES), help="what lies under the points")
    add("--plane", choices=("fisher", "pca", "features"), help="for data with more than two features")
    add("--animate", choices=("whitening", "axis", "pooling"), help="what a GIF shows")


def run(arguments: argparse.Namespace) -> int:
    path: Path = arguments.output
    is_gif = path.suffix.lower() == ".gif"
    if is_gif != bool(arguments.animate):
        raise InputError(
            "An animation is a GIF, and a GIF is an animation.",
            "Give both --animate and a name ending in .gif.",
        )
    check_output(arguments)
    analysis = Analysis(_as_asked(load_document(arguments), arguments))
    document = analysis.document
    layout = Layout(
        *_size(arguments.size),
        dpi=PIXELS_PER_INCH * (1 if is_gif else 2) if arguments.dpi is None else arguments.dpi,
        title=arguments.title,
        panels=arguments.panels or ("both" if document.show.histogram else "plot"),
        theme=arguments.ground,
        greyscale=arguments.greyscale,
    )
    prepare_qt(with_window=False)

    from gdaviz.ui.io.exporting.animations import export_animation
    from gdaviz.ui.io.exporting.figures import export_figure
    from gdaviz.ui.widgets.theme import qt_application

    qt_application()
    if is_gif:
        export_animation(path, analysis, layout, arguments.animate)
    else:
        export_figure(path, analysis, layout)
    print_notes([*document.notes, *remarks(document, analysis.full)])
    return 0


def _as_asked(document: Document, arguments: argparse.Namespace) -> Document:
    if arguments.plane and document.dimension <= 2:
        raise InputError(
            "These data have at most two features, so there is no plane to choose.", "Leave out --plane."
        )
    if arguments.plane:
        document = data.choose_plane(document, replace(document.plane, kind=arguments.plane, axes=(0, 1)))
    return options.show(document, shading=arguments.shading) if arguments.shading else document


def _size(text: str) -> tuple[int, int]:
    if text.lower() in SIZES:
        return SIZES[text.lower()][1]
    if match := re.fullmatch(r"\s*(\d{1,6})\s*[xX×]\s*(\d{1,6})\s*", text):
        return int(match[1]), int(match[2])
    raise InputError(f"“{text}” is not a size.", f"Give --size as 800x600, or as one of {', '.join(SIZES)}.")
