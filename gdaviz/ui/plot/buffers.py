"""Qt's arrays of points and lines, filled from numpy without a Python call for each item."""

from typing import Any

import numpy as np
from PySide6.QtGui import QPolygonF
from shiboken6 import Shiboken, VoidPtr

from gdaviz.model.basics.arrays import Floats


def polygon(corners: Floats) -> QPolygonF:
    """Copy (n, 2) corners into a polygon."""
    filled = QPolygonF()
    filled.resize(len(corners))
    if len(corners):
        memory: Any = VoidPtr(filled.data(), 16 * len(corners), True)  # type: ignore[arg-type, call-arg]
        np.frombuffer(memory).reshape(-1, 2)[:] = corners
    return filled


def as_c_array(table: Floats, kind: type) -> tuple[Any, int]:
    """View a C-ordered table as structs of doubles, one a row. The table must outlive the view."""
    return Shiboken.wrapInstance(table.ctypes.data, kind), len(table)
