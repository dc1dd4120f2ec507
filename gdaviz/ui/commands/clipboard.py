"""Points to and from the clipboard, as a table that any spreadsheet takes."""

import numpy as np
from PySide6.QtWidgets import QApplication

from gdaviz.model.document import plain_schema
from gdaviz.model.edits import data
from gdaviz.model.errors import InputError
from gdaviz.model.remarks import plural
from gdaviz.ui.filing import Filing
from gdaviz.ui.store import Store


def copy(store: Store) -> None:
    from gdaviz.files.exports.selection import selection_table

    QApplication.clipboard().setText(selection_table(store.document, store.selection))
    store.say(f"Copied {plural(len(store.selection), 'point')}.")


def paste(store: Store, filing: Filing) -> None:
    """Rows that have the document's columns are added to it. Any other table opens as new work."""
    from gdaviz.files.tables import match_dataset, parse_table

    text, document = QApplication.clipboard().text(), store.document
    if not text.strip():
        store.say("There is no table on the clipboard.")
        return
    schema = plain_schema(document.features, document.label) if document.reduction else document.schema
    try:
        table = parse_table(text)
        rows = match_dataset(
            table,
            schema,
            [each.name for each in document.classes],
            None if document.reduction else document.centre,
        )
    except InputError:
        filing.open_text(text)
        return
    own = [*document.features, document.label]
    if not len(document.points) and table.names[: len(own)] != own:
        filing.open_text(text)
    elif store.apply("Paste", lambda before: data.append(before, rows, reduced=True)):
        store.select(np.arange(len(document.points), len(store.document.points)))
        pasted = f"Pasted {plural(len(rows.labels), 'point')}, now selected: the Move tool drags them."
        store.say(" ".join([*rows.notes, pasted]))
