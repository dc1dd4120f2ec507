"""The check that an edited document could be saved and opened again."""

from dataclasses import replace

from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.recipe import NO_EDITS
from gdaviz.model.document import Document

# These change at every click. Any value of theirs can be stored, and the points are checked apart.
_ALWAYS_SOUND = ("points", "draws", "last_row", "omissions", "notes")

_BEHIND_POINTS = ("table", "recipe", "schema", "reduction", "reducer", "classes")


def check_savable(document: Document, sound: Document) -> None:
    """Raise InputError unless a document would open again once saved. `sound` is one that would.

    What the two have in common is not looked at again, so this is quick at any size. A table's cells need
    no check: its points were made by the very function that will make them on opening.
    """
    known = set(sound.points.blocks) if len(document.classes) >= len(sound.classes) else set()
    new_blocks = (block for block in document.points.blocks if block not in known)
    if any(block.labels.max() >= len(document.classes) for block in new_blocks):
        raise InputError("A point's class is not among the classes.")
    if document.table and document.points is not sound.points:
        if all(getattr(document, name) is getattr(sound, name) for name in _BEHIND_POINTS):
            raise InputError("The points no longer follow from the table.")
    outline, before = _outline(document), _outline(sound)
    if any(
        value != getattr(before, name) for name, value in vars(outline).items() if name not in _ALWAYS_SOUND
    ):
        _save_and_open(outline, before)


def _save_and_open(document: Document, sound: Document) -> None:
    # Imported here, so that the first click does not wait for the file formats.
    from gdaviz.files.scene.loading import without_data
    from gdaviz.files.scene.saving import without_rows

    if document.dimension == sound.dimension:  # a pinned boundary of neighbours holds thousands of rows
        ghosts = tuple(set(document.instruments.ghosts) - set(sound.instruments.ghosts))
        document = replace(document, instruments=replace(document.instruments, ghosts=ghosts))
    without_data(without_rows(document), document.table.by_name if document.table else ())


def _outline(document: Document) -> Document:
    if document.table is None:
        return document
    return replace(document, recipe=replace(document.recipe, edits=NO_EDITS, test_marks=None))
