"""gdaviz fit"""

import argparse
from pathlib import Path

from gdaviz.cli.held_out import add_test_options, with_test_rows
from gdaviz.cli.model_options import add_fold_options, with_fold_options
from gdaviz.cli.output import check_output, emit, print_notes, show
from gdaviz.cli.source import add_source_arguments, load_document
from gdaviz.files.exports import PARAMETER_FORMATS, as_json, format_of
from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.as_text import report
from gdaviz.files.scene import SCENE_SUFFIX, save_scene
from gdaviz.ui.core.system import prepare_qt

_REPORTS = (".html", ".htm", ".pdf")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    suffixes = ", ".join(each.suffix for each in PARAMETER_FORMATS)
    parser.add_argument("--json", action="store_true", help="print the parameters as JSON, not the report")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="OUT",
        help=f"write the parameters ({suffixes}), a report (.html, .pdf) or a scene ({SCENE_SUFFIX})",
    )
    add_test_options(parser)
    add_fold_options(parser)
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    output: Path | None = arguments.output
    check_output(arguments)
    # Before the data are read, which can take a while.
    suffix = output.suffix.lower() if output else SCENE_SUFFIX
    export = format_of(output) if output and suffix not in (SCENE_SUFFIX, *_REPORTS) else None
    document = with_fold_options(with_test_rows(load_document(arguments), arguments), arguments)
    summary = Summary(document, cross_validates=arguments.folds is not None)
    if export:
        emit(export.render(summary), output)
    elif output and suffix in _REPORTS:
        _write_report(output, summary, Path(arguments.source).name)
    elif output:
        save_scene(output, summary.document)
    if arguments.json:
        emit(as_json.render(summary))
    elif not output:
        show(report(summary))
    print_notes(summary.notes)
    return 0


def _write_report(path: Path, summary: Summary, title: str) -> None:
    prepare_qt(with_window=False)
    from gdaviz.figure.page import Layout
    from gdaviz.files.report.as_html import html_sections
    from gdaviz.ui.io.exporting.reports import export_report
    from gdaviz.ui.widgets.theme import qt_application

    qt_application()
    export_report(path, summary.analysis, html_sections(summary), title, Layout())
