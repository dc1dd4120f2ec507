"""Copying points, and pasting points or tables."""

from __future__ import annotations

import weakref
import zlib
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.data.preparation import points_of
from gdaviz.model.data.table import DataTable
from gdaviz.model.document import Document, plain_schema
from gdaviz.model.edits import pasting
from gdaviz.model.edits.points import why_fixed
from gdaviz.ui.core.coroutines import in_background
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.core.store import Store
from gdaviz.ui.io.file_controller import FileController


class _Copy(NamedTuple):
    """What stands behind the text that was last copied, for as long as the clipboard still has that text."""

    text: int  # its hash
    rows: pasting.CopiedRows
    work: weakref.ref[OpenDocument]
    had_table: bool


_last: list[_Copy] = []


async def copy(store: Store) -> None:
    """Copy the selected points. Raises Cancelled."""
    from gdaviz.files.exports.points import selection_table

    document, selection = store.document, store.selection

    def write(_: object) -> tuple[bytes, int, pasting.CopiedRows]:
        text = selection_table(document, selection).encode()
        return text, _hashed(text), pasting.CopiedRows.of(document, selection)

    text, hashed, rows = await in_background("Copying the points", write)
    contents = QMimeData()
    contents.setData("text/plain", text)  # as bytes, which Qt decodes only when they are pasted
    QApplication.clipboard().setMimeData(contents)
    _last[:] = [_Copy(hashed, rows, weakref.ref(store.open_document), document.table is not None)]
    store.show_message(f"Copied {plural(len(selection), 'point')}.")


async def paste(store: Store, files: FileController) -> None:
    """Add the clipboard's rows if they have the document's columns, or else open them as a new table."""
    text, before, notes = QApplication.clipboard().text(), store.document, list[str]()
    if not text.strip():
        store.show_message("There is no table on the clipboard.")
        return
    rows = _own_rows(text, store) or await in_background("Pasting", lambda _: _rows_in(text, before))
    if rows is None:
        await files.open_text(text)
        return

    def edit(document: Document) -> Document:
        pasted, notes[:] = pasting.paste(document, rows)
        return pasted

    def select() -> None:
        store.select(np.arange(len(before.points), len(store.document.points)))
        dragging = only_if(not why_fixed(store.document), ": the Move tool drags them")
        said = f"Pasted {plural(len(store.selection), 'point')}, now selected{dragging}."
        store.show_message(" ".join([*notes, said]))

    store.apply("Paste", edit, then=select)


def _hashed(text: bytes) -> int:
    return zlib.crc32(text.replace(b"\r", b"").strip())


def _own_rows(text: str, store: Store) -> DataTable | None:
    """Return the rows that gdaviz itself copied, with the cells that their text does not show."""
    if not _last or _last[0].text != _hashed(text.encode(errors="replace")):
        return None
    copied, document = _last[0], store.document
    is_same_work = copied.work() is store.open_document and copied.had_table == (document.table is not None)
    return copied.rows.matched(document, is_same_work)


def _rows_in(text: str, document: Document) -> DataTable | None:
    """Read text as further rows of the document. None if it is another table."""
    from gdaviz.files.tables import match_document, parse_table

    readings = [document]
    if document.reduction:
        scores = plain_schema(document.features, document.label)
        readings.insert(0, replace(document, schema=scores, reduction=None, table=None))
    own = [*document.features, document.label]
    for reading in readings:
        try:
            table = parse_table(text)
            rows = match_document(table, reading, is_pasted=True)
            points_of(rows, reading.schema, reading.reduction, ())  # refuses rows of which none can be used
        except InputError:
            continue
        return rows if len(document.points) or table.names[: len(own)] == own else None
    return None
