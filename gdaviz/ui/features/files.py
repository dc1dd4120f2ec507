"""Opening, saving and exporting, and going back to the tables that were read."""

from __future__ import annotations

from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from gdaviz.model.basics.wording import plural
from gdaviz.model.edits import data, points
from gdaviz.model.edits.preparing import why_not_prepared
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, edit_command
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.tabs.columns import has_columns

if TYPE_CHECKING:
    from gdaviz.ui.io.exporting.exports import Exporter

Key = QKeySequence.StandardKey


def commands(context: FeatureContext) -> list[MenuGroup]:
    store, files = context.store, context.files

    def export_report(shows_ids: bool) -> None:
        store.turns.alone("Export the report", lambda: _exporter(context).report(shows_ids))

    @cache
    def report_window() -> QWidget:
        from gdaviz.ui.io.report_window import ReportWindow  # on first use, to keep the start quick

        return ReportWindow(
            context.parent,
            store,
            export_report,
            partial(context.run, "save"),
        )

    def show_report() -> None:
        report_window().show()
        report_window().raise_()

    report = Command(
        "report",
        "Full &report…",
        show_report,
        ["Ctrl+I"],
        "Read the report, choose its sections, and add your own words",
        why_not=needs.fit,
    )

    def add_to_report() -> None:
        from gdaviz.ui.io.report_parts import add_view  # on first use, to keep the start quick

        add_view(store)
        store.show_message("The view is now a figure of the report (Ctrl+I).")

    adding = Command(
        "add-to-report",
        "Add this view to the report",
        add_to_report,
        ["Ctrl+Shift+I"],
        "As a figure, under the present model",
        why_not=needs.fit,
    )
    return [
        MenuGroup("report", [report]),
        MenuGroup("report figure", [adding]),
        MenuGroup("new", [Command("new", "&New", files.new, [Key.New], "Start again with an empty plot")]),
        MenuGroup(
            "open",
            [
                Command(
                    "open",
                    "&Open…",
                    files.choose_and_open,
                    [Key.Open],
                    "Open a table, a scene or a lesson. Several tables are one class a file",
                    "folder-open",
                ),
                Menu("Open &recent", []),
            ],
        ),
        MenuGroup(
            "save",
            [
                Command("save", "&Save", files.save, [Key.Save], "Save the scene", "save"),
                Command("save-as", "Save &as…", files.save_as, ["Ctrl+Shift+S"]),
                edit_command(
                    store,
                    "save-whole-table",
                    "Save the whole table",
                    lambda document: replace(document, saves_whole_table=not document.saves_whole_table),
                    help="With this, a scene also keeps the unused columns, and the rows that are left out",
                    checked=lambda _: bool(store.document.saves_whole_table),
                    why_not=needs.table,
                ),
            ],
        ),
        MenuGroup(
            "export",
            [
                Command(
                    "export-figure",
                    "&Export figure…",
                    lambda: _exporter(context).figure(),
                    ["Ctrl+E"],
                    "Export the figure as PNG, SVG or PDF",
                    "download",
                ),
                Command(
                    "copy-figure",
                    "&Copy figure",
                    lambda: _exporter(context).copy_figure(),
                    ["Ctrl+Shift+C"],
                    "Copy the figure to the clipboard",
                ),
                Command(
                    "export-animation",
                    "Export an&imation…",
                    lambda: _exporter(context).animation(),
                    [],
                    "Export whitening, the turning axis or QDA becoming LDA as a GIF",
                    why_not=needs.gaussians,
                ),
                Command(
                    "export-parameters",
                    "Export &parameters…",
                    lambda: _exporter(context).parameters(),
                    ["Ctrl+Shift+E"],
                    "Export the fitted model as JSON, CSV, LaTeX, Python or R",
                    why_not=needs.fit,
                ),
                Command(
                    "export-report",
                    "Export &report…",
                    lambda: _exporter(context).report(),
                    [],
                    "Export the report on the full model, with the figure, as HTML or PDF",
                    why_not=needs.fit,
                ),
                Command(
                    "export-points",
                    "Export poin&ts…",
                    lambda: _exporter(context).points(),
                    ["Ctrl+Shift+P"],
                    "Export the points with predictions and posteriors as CSV",
                    why_not=needs.points,
                ),
                Command(
                    "export-scores",
                    "Export points with scores…",
                    lambda: _exporter(context).points(with_scores=True),
                    help="The same, with each row's scores on Fisher's axes and its distance from each mean",
                    why_not=needs.fit,
                ),
            ],
        ),
        MenuGroup(
            "table",
            [
                Command(
                    "prepare",
                    "&Prepare the table…",
                    partial(context.reveal, "Prepare"),
                    ["Ctrl+D"],
                    "Derive columns, and choose the label",
                    why_not=lambda _: needs.points(store) or why_not_prepared(store.document),
                ),
                Command(
                    "choose-features",
                    "Choose features and &rows…",
                    partial(context.reveal, "Table"),
                    help="Tick the columns to fit, and keep rows by a condition",
                    why_not=lambda _: None if has_columns(store.document) else "This is for a table of data.",
                ),
                Command(
                    "test-rows",
                    "&Split off test rows…",
                    partial(context.reveal, "Table"),
                    help="Hold out rows at random, by a condition or from a file",
                ),
                Command(
                    "columns",
                    "&Columns…",
                    files.choose_columns,
                    [],
                    "Choose the layout, the label and the features again",
                    why_not=lambda _: (
                        None if store.open_document.source else "These points were not read from a table."
                    ),
                ),
                edit_command(
                    store,
                    "restore-rows",
                    "Go back to the rows as read",
                    points.restore_rows,
                    help="Take back every row that was deleted, added, moved or relabelled by hand",
                    why_not=lambda _: (
                        None if points.has_hand_edits(store.document) else "No row has been changed by hand."
                    ),
                ),
            ],
        ),
        MenuGroup(
            "test rows",
            [
                Command(
                    "open-test-file",
                    "Add test rows from a &file…",
                    files.choose_test_file,
                    [],
                    "Judge the fit on rows from another table",
                    why_not=needs.fit,
                ),
                Command(
                    "remove-test-rows",
                    "Delete the test rows",
                    partial(_delete_test_rows, store),
                    why_not=lambda _: None if store.document.points.has_test else "There are no test rows.",
                ),
            ],
        ),
    ]


def _delete_test_rows(store: Store) -> None:
    before = store.document

    def tell() -> None:
        if unseen := before.omissions.rows - store.document.omissions.rows:
            seen = plural(before.points.test_count, "test row")
            store.show_message(f"Deleted {seen}, and {unseen:,} more that a filter or a gap had left out.")

    store.apply("Delete the test rows", data.remove_test_rows, then=tell)


def _exporter(context: FeatureContext) -> Exporter:
    from gdaviz.ui.io.exporting.exports import Exporter  # on first use, to keep the start quick

    canvas = context.canvas
    picture = canvas.parentWidget() or canvas  # with the band and the cards
    return Exporter(context.parent, context.store, canvas.in_sight, (picture.width(), picture.height()))


FEATURE = Feature("files", commands)
