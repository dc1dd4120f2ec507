"""Typing a new case. It is classified, and never joins the rows."""

from dataclasses import replace

import numpy as np

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.limits import MAX_MAGNITUDE
from gdaviz.model.document import Document
from gdaviz.model.edits.following import with_table


def set_input(document: Document, name: str, value: float | str) -> Document:
    if not isinstance(value, str) and not abs(value) <= MAX_MAGNITUDE:
        raise InputError("That number is too large.")
    return replace(document, case=tuple((dict(document.case) | {name: value}).items()))


def filled_with_means(document: Document) -> Document:
    """Give each input that has no value the training rows' mean, or their commonest word."""
    rows = document.points.rows[document.points.fitted_labels >= 0]
    cells, given = with_table(document).cells(rows), dict(document.case)
    for name in (each.name for each in document.schema.inputs if each.name not in given and len(rows)):
        own = cells[name]
        if own.numbers is not None and own.is_known.any():
            given[name] = float(f"{np.nanmean(own.numbers):.6g}")
        elif own.codes is not None and own.is_known.any():
            given[name] = own.words[np.bincount(own.codes[own.is_known]).argmax()]
    return replace(document, case=tuple(given.items()))
