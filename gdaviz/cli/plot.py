"""Draw the figure as PNG, SVG or PDF, or an animation as GIF. No display is needed."""

import argparse
import re
from dataclasses import replace
from pathlib import Path

from gdaviz.cli.held_out import add_test_options, load_for_judging
from gdaviz.cli.model_options import add_fold_options, listed_models
from gdaviz.cli.output import check_output, print_notes
from gdaviz.cli.source import add_source_arguments
from gdaviz.figure.page import PIXELS_PER_INCH, POINTS_AT_SCALE_1, SIZES, SMALLEST, Layout
from gdaviz.figure.style import Lettering
from gdaviz.figure.views.comparison import table_height
from gdaviz.figure.views.registry import VIEWS, band_views
from gdaviz.figure.views.surface import faced
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.projection import Plane
from gdaviz.model.describing.provenance import data_notes
from gdaviz.model.describing.remarks import remarks
from gdaviz.model.document import Document
from gdaviz.model.edits import data, options
from gdaviz.model.showing.display import SHADING_TITLES, ViewName
from gdaviz.ui.core.system import prepare_qt


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_source_arguments(parser)
    add_test_options(parser)
    add_fold_options(parser)
    add = parser.add_argument_group("figure").add_argument
    add("-o", "--output", required=True, type=Path, metavar="OUT", help="a .png, .svg, .pdf or .gif file")
    add("--size", help=f"{', '.join(SIZES)}, or WIDTHxHEIGHT in 96ths of an inch")
    add("--view", type=str.lower, choices=list(VIEWS), help="draw this view alone")
    add(
        "--compare",
        type=listed_models,
        metavar="A,B",
        help="overlay these models, with the table of their errors",
    )
    add("--side-by-side", action="store_true", help="give each compared model a pane of its own")
    add("--rows", choices=("training", "test"), help="of a ROC curve (default: test, where there are any)")
    add("--dpi", type=float, help="of a PNG (default 192) or a GIF (default 96)")
    add("--title", default="", help="a line above the figure")
    add("--panels", choices=("both", "plot", "histogram"), help="default: both, or as the scene has it")
    add("--background", "--ground", choices=("light", "dark", "transparent"), default="light")
    add("--greyscale", "--grayscale", action="store_true", help="a style that reads without colour")
    add("--shading", choices=list(SHADING_TITLES), help="what lies under the points")
    add(
        "--plane",
        choices=("fisher", "pca", "features", "columns"),
        help="for more than two features, or derived ones",
    )
    add(
        "--biplot",
        action="store_true",
        default=None,
        help="draw the features' arrows on Fisher's plane or PCA's",
    )
    add("--animate", choices=("whitening", "axis", "pooling", "tilt"), help="what a GIF shows")
    add = parser.add_argument_group("for a paper").add_argument
    for axis, name in (("x", "horizontal"), ("y", "vertical")):
        add(f"--{axis}-title", default="", metavar="TEXT", help=f"of the plane's {name} axis")
        add(f"--{axis}-limits", type=_limits, metavar="LOW,HIGH", help=f"of the plane's {name} axis")
    add("--text-size", type=float, metavar="POINTS", help="points and lines grow with it")
    add("--names-at-means", action="store_true", help="write each class's name at its mean")
    add("--no-caption", action="store_true", help="leave out the model and its errors")
    add("--no-contour-labels", action="store_true", help="leave out “d = 1” and the like")
    add("--no-cards", action="store_true", help="leave out the scene's cards of numbers")


def run(arguments: argparse.Namespace) -> int:
    path: Path = arguments.output
    is_gif = path.suffix.lower() == ".gif"
    if is_gif != bool(arguments.animate):
        raise InputError(
            "An animation is a GIF, and a GIF is an animation.",
            "Give both --animate and a name ending in .gif.",
        )
    check_output(arguments)
    document = load_for_judging(arguments)
    if arguments.view not in (None, *document.show.stage):
        document = faced(Analysis(document), arguments.view)(document)
    analysis = Analysis(document := _as_asked(document, arguments))
    if arguments.view and (reason := VIEWS[arguments.view].why_not(analysis)):
        raise InputError(f"The view “{arguments.view}” does not apply. {reason}", "Change --view.")
    layout = Layout(
        *(_size(arguments.size) if arguments.size else _own_size(analysis, arguments.view)),
        dpi=PIXELS_PER_INCH * (1 if is_gif else 2) if arguments.dpi is None else arguments.dpi,
        title=arguments.title,
        panels=arguments.panels or ("both" if band_views(analysis) and not arguments.view else "plot"),
        theme=arguments.background,
        greyscale=arguments.greyscale,
        scale=None if arguments.text_size is None else (arguments.text_size or -1) / POINTS_AT_SCALE_1,
        lettering=Lettering(
            arguments.x_title,
            arguments.y_title,
            not arguments.no_caption,
            not arguments.no_contour_labels,
            arguments.names_at_means,
            not arguments.no_cards,
        ),
        x_limits=arguments.x_limits,
        y_limits=arguments.y_limits,
    )
    layout = layout.titled(analysis)
    prepare_qt(with_window=False)

    from gdaviz.ui.core.coroutines import run_here
    from gdaviz.ui.io.exporting.animations import export_animation
    from gdaviz.ui.io.exporting.figures import export_figure
    from gdaviz.ui.widgets.theme import qt_application

    qt_application()
    if is_gif:
        run_here(export_animation(path, analysis, layout, arguments.animate))
    else:
        run_here(export_figure(path, analysis, layout))
    print_notes([*data_notes(document), *remarks(document, analysis.full)])
    return 0


def _as_asked(document: Document, arguments: argparse.Namespace) -> Document:
    if arguments.plane == "columns":
        document = data.choose_plane(document, replace(document.plane, in_columns=True))
        if not document.in_columns:
            raise InputError("The features do not all derive from two columns.", "Change --plane.")
    elif arguments.plane and document.dimension <= 2:
        raise InputError(
            "These data have at most two features, so there is no plane to choose.", "Leave out --plane."
        )
    elif arguments.plane:
        document = data.choose_plane(document, Plane(arguments.plane, standardise=document.plane.standardise))
    if arguments.biplot and (
        document.dimension <= 2 or document.in_columns or document.plane.kind == "features"
    ):
        raise InputError(
            "Only Fisher's plane and PCA's have a biplot.", "Change --plane, or leave out --biplot."
        )
    if arguments.rows == "test" and not document.points.has_test:
        raise InputError("There are no test rows.", "Add --test or --split.")
    compares = arguments.compare or arguments.side_by_side
    given = {
        "shading": arguments.shading,
        "biplot": arguments.biplot,
        "stage": arguments.view and (arguments.view,),
        "tilt": arguments.view and 1.0,
        "compared": arguments.compare,
        "compare": ("models" if arguments.side_by_side else "overlay") if compares else None,
        "of_test": arguments.rows and arguments.rows == "test",
    }
    return options.show(document, **{name: value for name, value in given.items() if value is not None})


def _limits(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, re.split(r"[,;:\s]+", text.replace("−", "-").strip()))
    except ValueError:
        raise argparse.ArgumentTypeError(f"“{text}” is not two numbers, such as -3,3") from None
    return low, high


def _own_size(analysis: Analysis, view: ViewName | None) -> tuple[int, int]:
    width, height = SIZES["slide-4x3"][1]
    if view == "table":
        return width, max(table_height(analysis, 1.4), SMALLEST)
    aspect = VIEWS[view].aspect if view else None
    return (round(600 * aspect), 600) if aspect else (width, height)


def _size(text: str) -> tuple[int, int]:
    if text.lower() in SIZES:
        return SIZES[text.lower()][1]
    if match := re.fullmatch(r"\s*(\d{1,6})\s*[xX×]\s*(\d{1,6})\s*", text):
        return int(match[1]), int(match[2])
    raise InputError(f"“{text}” is not a size.", f"Give --size as 800x600, or as one of {', '.join(SIZES)}.")
