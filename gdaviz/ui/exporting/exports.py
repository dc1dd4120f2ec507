"""What the export commands do."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QProgressDialog, QWidget

from gdaviz.figure.layouts import LARGEST, PIXELS_PER_INCH, Layout
from gdaviz.files.exports import PARAMETER_FORMATS, export_parameters, export_points
from gdaviz.model.analysis import Analysis
from gdaviz.ui.background import Cancelled, run_with_progress
from gdaviz.ui.dialogs.messages import path_to_save, run
from gdaviz.ui.exporting.animations import ANIMATIONS, export_animation
from gdaviz.ui.exporting.dialog import ExportDialog
from gdaviz.ui.exporting.figures import FIGURE_FORMATS, export_figure, figure_image

if TYPE_CHECKING:
    from gdaviz.ui.window import Window


def figure(window: Window) -> None:
    def save(dialog: QWidget, suffix: str, layout: Layout) -> bool:
        kinds = {suffix: FIGURE_FORMATS[suffix]} | FIGURE_FORMATS
        if path := path_to_save(dialog, "Export the figure", window.store.work.stem + suffix, kinds):
            with window.filing.reporting(f"{path.name} cannot be written."):
                export_figure(path, _as_seen(window), layout)
                return _done(window, path)
        return False

    run(
        ExportDialog(
            window,
            _as_seen(window),
            _screen_layout(window),
            FIGURE_FORMATS,
            save,
            partial(copy_figure, window),
        )
    )


def copy_figure(window: Window, layout: Layout | None = None) -> bool:
    with window.filing.reporting("The figure cannot be copied."):
        QApplication.clipboard().setImage(figure_image(_as_seen(window), layout or _screen_layout(window)))
        window.store.say("The figure is on the clipboard.")
        return True
    return False


def animation(window: Window) -> None:
    def save(dialog: QWidget, name: str, layout: Layout) -> bool:
        path = path_to_save(
            dialog, "Export the animation", f"{window.store.work.stem}-{name}.gif", {".gif": "GIF"}
        )
        if path is None:
            return False
        # Painting belongs to this thread; a modal progress dialog keeps the window alive between frames.
        waiting = QProgressDialog("Drawing the frames…", "Cancel", 0, 100, dialog, minimumDuration=200)
        waiting.setWindowModality(Qt.WindowModality.WindowModal)

        def progress(share: float) -> None:
            waiting.setValue(int(100 * share))
            if waiting.wasCanceled():
                raise Cancelled

        with window.filing.reporting(f"{path.name} cannot be written."):
            try:
                export_animation(path, _as_seen(window), layout, name, progress)
            finally:
                waiting.reset()
            return _done(window, path)
        return False

    kinds = {name: each.title for name, each in ANIMATIONS.items()}
    run(
        ExportDialog(
            window, _as_seen(window), replace(_screen_layout(window), dpi=PIXELS_PER_INCH), kinds, save
        )
    )


def parameters(window: Window) -> None:
    work, kinds = window.store.work, {each.suffix: each.title for each in PARAMETER_FORMATS}
    if path := path_to_save(window, "Export the parameters", f"{work.stem}-parameters", kinds):
        with window.filing.reporting(f"{path.name} cannot be written."):
            run_with_progress(
                window, f"Writing {path.name}…", partial(export_parameters, path, work.document)
            )
            _done(window, path)


def points(window: Window) -> None:
    work = window.store.work
    if path := path_to_save(window, "Export the points", f"{work.stem}-points.csv", {".csv": "CSV table"}):
        with window.filing.reporting(f"{path.name} cannot be written."):
            run_with_progress(window, f"Writing {path.name}…", partial(export_points, path, work.document))
            _done(window, path)
            if window.store.analysis.is_turned:
                window.store.say(
                    f"Exported {path.name}, with Fisher's own predictions, not the turned axis's."
                )


def _as_seen(window: Window) -> Analysis:
    """With all that is in sight, and every axis pointing as it does on screen."""
    store = window.store
    return Analysis(
        replace(store.document, home=window.canvas.in_sight), store.analysis.continuity(in_gesture=False)
    )


def _screen_layout(window: Window) -> Layout:
    store, canvas = window.store, window.canvas
    charts = (
        window.centre.charts.height() if store.document.show.histogram and store.analysis.histogram else 0
    )
    return Layout(
        min(canvas.width(), LARGEST),
        min(canvas.height() + charts, LARGEST),
        panels="both" if charts else "plot",
        ground="dark" if store.style.dark else "light",
        scale=store.style.scale,
    )


def _done(window: Window, path: Path) -> bool:
    window.store.say(f"Exported {path.name}.")
    return True
