"""What the export commands do."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from weakref import WeakKeyDictionary

from PySide6.QtWidgets import QApplication, QWidget

from gdaviz.figure.page import LARGEST, PIXELS_PER_INCH, SMALLEST, Layout, Theme, has_exported_band
from gdaviz.figure.views.registry import band_views
from gdaviz.files.exports import PARAMETER_FORMATS, export_parameters, export_points
from gdaviz.files.exports.summary import Summary
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import Progress
from gdaviz.model.document import Document, Titles
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.exporting.animations import ANIMATIONS, export_animation
from gdaviz.ui.io.exporting.dialog import ExportDialog
from gdaviz.ui.io.exporting.figures import FIGURE_FORMATS, export_figure, figure_image
from gdaviz.ui.widgets import messages

_last_exported: WeakKeyDictionary[OpenDocument, tuple[tuple[str, ...], Layout]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Exporter:
    """Exports the store's document, with its figure as it stands on screen."""

    parent: QWidget
    store: Store
    in_sight: Viewport
    plot_size: tuple[int, int]

    def figure(self) -> None:
        async def save(dialog: QWidget, suffix: str, layout: Layout) -> bool:
            kinds = {suffix: FIGURE_FORMATS[suffix]} | FIGURE_FORMATS
            return await self._write(
                dialog,
                "the figure",
                suffix,
                kinds,
                partial(export_figure, analysis=self._as_seen, layout=layout),
            )

        dialog = ExportDialog(
            self.parent, self._as_seen, self.lettered, FIGURE_FORMATS, save, self.copy_figure
        )
        if messages.run(dialog):
            axes = self.store.analysis.axis_names
            _last_exported[self.store.open_document] = axes, dialog.chosen
            self.store.apply("Title the figure", partial(_with_titles, axes, dialog.chosen))

    @property
    def lettered(self) -> Layout:
        """As on screen, with the document's titles, and the limits of its last figure on these axes."""
        axes, last = _last_exported.get(self.store.open_document, ((), self._on_screen))
        layout = replace(self._on_screen, lettering=replace(last.lettering, x_title="", y_title=""))
        if axes == self.store.analysis.axis_names:
            layout = replace(layout, x_limits=last.x_limits, y_limits=last.y_limits)
        return layout.titled(self.store.analysis)

    async def report(self, shows_ids: bool = False) -> None:
        from gdaviz.files.report.as_html import written_parts
        from gdaviz.ui.io.exporting.reports import REPORT_FORMATS, export_report

        async def write(path: Path) -> None:
            work = self.store.open_document
            scene = work.scene
            written = await in_background(
                "Writing the report", lambda _: written_parts(Summary(scene, shows_ids=shows_ids))
            )
            await export_report(path, self._as_seen, written, work.name, self.lettered.lettering)

        await self._write(self.parent, "the report", "-report", REPORT_FORMATS, write)

    async def copy_figure(self, layout: Layout | None = None) -> bool:
        with messages.reporting(self.parent, "The figure cannot be copied."):
            image = await figure_image(self._as_seen, layout or self._on_screen.titled(self._as_seen))
            QApplication.clipboard().setImage(image)
            self.store.show_message("The figure is on the clipboard.")
            return True
        return False

    def animation(self) -> None:
        async def save(dialog: QWidget, name: str, layout: Layout) -> bool:
            draw = partial(export_animation, start=self._as_seen, layout=layout, name=name)
            return await self._write(dialog, "the animation", f"-{name}.gif", {".gif": "GIF"}, draw)

        kinds = {name: each.title for name, each in ANIMATIONS.items()}
        if self.store.analysis.projection:  # Fisher's plane is white already, so offer first what moves
            kinds = {"pooling": kinds["pooling"]} | kinds
        messages.run(
            ExportDialog(
                self.parent, self._as_seen, replace(self._on_screen, dpi=PIXELS_PER_INCH), kinds, save
            )
        )

    async def parameters(self) -> None:
        kinds = {each.suffix: each.title for each in PARAMETER_FORMATS}
        write = partial(self._in_background, export_parameters)
        await self._write(self.parent, "the parameters", "-parameters", kinds, write)

    async def points(self, with_scores: bool = False) -> None:
        write = partial(self._in_background, partial(export_points, with_scores=with_scores))
        if (
            await self._write(self.parent, "the points", "-points.csv", {".csv": "CSV table"}, write)
            and self.store.analysis.full.is_turned
        ):
            self.store.show_message(
                "Exported the points, with Fisher's own predictions, not the turned axis's."
            )

    async def _in_background(self, export: Callable[[Path, Document, Progress], None], path: Path) -> None:
        await in_background(f"Writing {path.name}", partial(export, path, self.store.open_document.scene))

    async def _write(
        self,
        parent: QWidget,
        what: str,
        ending: str,
        kinds: Mapping[str, str],
        write: Callable[[Path], Awaitable[None]],
    ) -> bool:
        """Ask for a name and write the file. Say whether that succeeded."""
        if path := messages.path_to_save(
            parent, f"Export {what}", self.store.open_document.stem + ending, kinds
        ):
            with messages.reporting(parent, f"{path.name} cannot be written."):
                await write(path)
                self.store.show_message(f"Exported {path.name}.")
                return True
        return False

    @cached_property
    def _as_seen(self) -> Analysis:
        """The analysis with all that is in sight, and every axis pointing as it does on screen."""
        return Analysis(
            replace(self.store.document, home=self.in_sight), self.store.analysis.carry_over(in_gesture=False)
        )

    @property
    def _on_screen(self) -> Layout:
        store, (width, height) = self.store, self.plot_size
        has_band = bool(band_views(store.analysis)) and has_exported_band(store.analysis)
        theme: Theme = "dark" if store.style.dark else "light"
        width, height = (min(max(side, SMALLEST), LARGEST) for side in (width, height))
        return Layout(
            width, height, panels="both" if has_band else "plot", theme=theme, scale=store.style.scale
        )


def _with_titles(axes: tuple[str, ...], layout: Layout, document: Document) -> Document:
    typed = dict(zip(axes, (layout.lettering.x_title, layout.lettering.y_title), strict=False))
    kept = tuple((axis, title) for axis, title in (dict(document.titles.axes) | typed).items() if title)
    return replace(document, titles=Titles(layout.title, kept))
