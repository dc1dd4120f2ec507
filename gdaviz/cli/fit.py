"""gdaviz fit"""

import argparse
from dataclasses import replace
from pathlib import Path

from gdaviz.cli.data_options import asked_ids
from gdaviz.cli.held_out import add_test_options, load_for_judging
from gdaviz.cli.model_options import add_fold_options
from gdaviz.cli.output import check_output, emit, print_notes, show
from gdaviz.cli.report_options import add_report_options, with_report_options
from gdaviz.cli.source import add_source_arguments
from gdaviz.files.exports import PARAMETER_FORMATS, as_json, format_of
from gdaviz.files.exports.summary import Summary
from gdaviz.files.report.as_text import report
from gdaviz.files.scene import SCENE_SUFFIX, save_scene
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document
from gdaviz.model.edits.sharing import kept_for_conditions, only_what_is_in_use, what_is_unused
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
    parser.add_argument(
        "--whole-table",
        action="store_true",
        help="a scene also keeps the unused columns and the rows left out",
    )
    parser.add_argument("--ids", action="store_true", help="the report gives each row's id beside its number")
    add_report_options(parser)
    add_test_options(parser)
    add_fold_options(parser)
    add_source_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    output: Path | None = arguments.output
    check_output(arguments)
    if arguments.whole_table and not (output and output.suffix.lower() == SCENE_SUFFIX):
        raise InputError(
            "Only a scene holds a table.", f"Add -o NAME{SCENE_SUFFIX}, or leave out --whole-table."
        )
    # Before the data are read, which can take a while.
    suffix = output.suffix.lower() if output else SCENE_SUFFIX
    export = format_of(output) if output and suffix not in (SCENE_SUFFIX, *_REPORTS) else None
    document = load_for_judging(arguments)
    document = with_report_options(document, arguments)
    # A training error says little of features that were chosen by it, and nothing of groups.
    cross_validates = any(
        (
            arguments.folds,
            arguments.permutations,
            document.recipe.groups,
            arguments.select,
            suffix in _REPORTS,
        )
    )
    summary = Summary(document, cross_validates, shows_ids=bool(asked_ids(arguments, document.ids)))
    if export:
        emit(export.render(summary), output)
    elif output and suffix in _REPORTS:
        _write_report(output, summary, Path(arguments.source).name)
    elif output:
        _write_scene(output, document, arguments.whole_table)
    if arguments.json:
        emit(as_json.render(summary))
    elif not output:
        show(report(summary))
    print_notes(summary.notes)
    return 0


def _write_scene(path: Path, document: Document, is_whole: bool) -> None:
    if is_whole:
        save_scene(path, replace(document, saves_whole_table=True))
        return
    save_scene(path, replace(only_what_is_in_use(document), saves_whole_table=None))
    if unused := what_is_unused(document):
        note = f"The scene leaves out {unused}. Give --whole-table to keep all."
        print_notes([f"{note} {kept_for_conditions(document)}".strip()])


def _write_report(path: Path, summary: Summary, title: str) -> None:
    prepare_qt(with_window=False)
    from gdaviz.figure.page import Layout
    from gdaviz.files.report.as_html import written_parts
    from gdaviz.ui.core.coroutines import run_here
    from gdaviz.ui.io.exporting.reports import export_report
    from gdaviz.ui.widgets.theme import qt_application

    qt_application()
    lettering = Layout().titled(summary.analysis).lettering
    run_here(export_report(path, summary.analysis, written_parts(summary), title, lettering))
