"""Rows that are pictures: opening a folder of them, their shape, and a picture file as the new case."""

from __future__ import annotations

import math
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QInputDialog

from gdaviz.figure.marks import Mark
from gdaviz.figure.overlays.thumbnails import enlarged
from gdaviz.files.suffixes import PICTURE_SUFFIXES
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.edits import picturing
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import Command, Menu, MenuGroup, edit_command
from gdaviz.ui.features.feature import Feature, FeatureContext
from gdaviz.ui.plot.tool import Pointer
from gdaviz.ui.tools.picking import nearest
from gdaviz.ui.widgets.messages import folder_to_open, path_to_open, reporting

_LEAST_SIDE, _REACH = 3, 12


def commands(context: FeatureContext) -> list[MenuGroup]:
    store = context.store

    def open_folder() -> None:
        if folder := folder_to_open(context.parent, "Open a folder of pictures"):
            context.files.open(folder)

    async def choose_test_folder() -> None:
        if folder := folder_to_open(context.parent, "Open a folder of test pictures"):
            await context.files.add_test_rows([folder])

    def choose_case() -> None:
        if path := path_to_open(context.parent, "Classify a picture"):
            with reporting(context.parent, f"{path.name} cannot be classified."):
                _classify(context, path)

    def takes_as_case(path: Path) -> bool:
        if is_case := bool(store.analysis.pictures) and path.suffix.lower() in PICTURE_SUFFIXES:
            _classify(context, path)
        return is_case

    context.files.takers.append(takes_as_case)
    context.canvas.under_cursor = _under_cursor
    own = [
        Command(
            "as-pictures",
            "Take the rows as pictures",
            partial(_switch_pictures, context),
            help="Each row holds one picture's grey values, row by row",
            checked=lambda _: bool(store.document.schema.picture),
            why_not=lambda _: (
                None
                if store.document.schema.picture or _formats(len(store.document.schema.features))
                else "A picture needs width × height features."
            ),
        ),
        edit_command(
            store,
            "turn-pictures",
            "Turn the pictures",
            picturing.turn,
            help="For pictures that lie on their side, as MATLAB's do. The fit does not change",
            why_not=needs.pictures,
        ),
        edit_command(
            store,
            "normalise",
            "Normalise the pictures",
            lambda now: picturing.normalise(now, not (now.schema.picture and now.schema.picture.normalised)),
            help="Divide each by its length, so that its brightness plays no part",
            checked=lambda _: bool((picture := store.document.schema.picture) and picture.normalised),
            why_not=needs.pictures,
        ),
        Command(
            "test-folder",
            "Add test pictures from a folder…",
            choose_test_folder,
            help="Judge the fit on pictures that are classed by their subfolders or their names",
            why_not=lambda _: needs.pictures(store) or needs.fit(store),
        ),
        Command(
            "picture-case",
            "Classify a picture file…",
            choose_case,
            help="It becomes the new case. You can also drop it on the window",
            why_not=lambda _: needs.pictures(store) or needs.fit(store),
        ),
    ]
    opening = Command(
        "open-folder",
        "Open a &folder of pictures…",
        open_folder,
        help="They are classed by their subfolders, or by the start of their names",
    )
    return [MenuGroup("open pictures", [opening]), MenuGroup("pictures", [Menu("Pictures", own)])]


def _under_cursor(pointer: Pointer) -> list[Mark]:
    pane = pointer.pane
    found = (
        pane.analysis.pictures and not pane.opens and nearest(pane, pointer.page, _REACH * pane.style.scale)
    )
    return enlarged(pane, *found) if found else []


def _formats(pixels: int) -> list[PictureFormat]:
    """List the shapes that so many pixels can have, the squarest first."""
    widths = [each for each in range(_LEAST_SIDE, pixels // _LEAST_SIDE + 1) if not pixels % each]
    return [
        PictureFormat(pixels // each, each)
        for each in sorted(widths, key=lambda each: abs(math.log(each**2 / pixels)))
    ]


def _switch_pictures(context: FeatureContext) -> None:
    store, picture = context.store, None
    if not store.document.schema.picture and not (picture := picturing.offered_format(store.document)):
        formats = {str(each): each for each in _formats(len(store.document.schema.features))}
        text, is_chosen = QInputDialog.getItem(
            context.parent, "Pictures", "Width × height", list(formats), 0, False
        )
        if not is_chosen:
            store.notify()
            return
        picture = formats[text]
    store.apply(
        "Take the rows as pictures" if picture else "Take the rows as numbers",
        partial(picturing.set_format, picture=picture),
    )


def _classify(context: FeatureContext, path: Path) -> None:
    from gdaviz.files.tables.formats.picture_files import read_picture  # these two are slow to import
    from gdaviz.model.instruments.handwriting import Handwriting

    pictures, picture = context.store.analysis.pictures, context.store.document.schema.picture
    assert pictures and picture
    shown = Handwriting.of(pictures).adapted(picture.shown_file(read_picture(path).astype(float)))
    context.store.apply("Classify a picture", partial(picturing.set_case, shown=shown))
    context.reveal("case")


FEATURE = Feature("pictures", commands)
