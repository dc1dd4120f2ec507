"""Training rows that repeat one another, which flatter cross-validation."""

import numpy as np

from gdaviz.model.basics.cache import checkpoint
from gdaviz.model.basics.wording import agreeing, plural
from gdaviz.model.data.points import Points

_MIXER = np.uint64(0x9E3779B97F4A7C15)  # odd, so that different rows all but never hash alike
_FIRST_COLUMNS = 16  # spread over the table; these mostly tell its rows apart


def repeated_rows(points: Points) -> int:
    """Count the training rows that have the features and the class of an earlier one."""
    if not len(points):
        return 0
    suspects, count = [np.flatnonzero(block.fitted_labels >= 0) for block in points.blocks], 0
    step = points.dimension // _FIRST_COLUMNS
    for columns in (slice(None, None, step + 1), slice(None)) if step else (slice(None),):
        keys = []
        for block, rows in zip(points.blocks, suspects, strict=True):
            checkpoint()
            key = block.labels[rows].astype(np.uint64)
            for column in block.values.T[columns] if len(rows) else ():
                key = (key ^ (column[rows] + 0.0).view(np.uint64)) * _MIXER
                key ^= key >> np.uint64(32)
            keys.append(key)
        ordered = np.sort(np.concatenate(keys))
        repeated = ordered[1:][ordered[1:] == ordered[:-1]]
        if not (count := len(repeated)):
            break
        suspects = [rows[np.isin(key, repeated)] for rows, key in zip(suspects, keys, strict=True)]
    return count


def note_on_repeats(count: int) -> str:
    return (
        f"{plural(count, 'training row')} {agreeing(count, 'repeats', 'repeat')} an earlier one. "
        "If they are copies of one case, and not just alike, cross-validation is too hopeful."
    )
