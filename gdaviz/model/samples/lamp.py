"""Pictures of three matt objects under a lamp that moves."""

from __future__ import annotations

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes, plain_schema
from gdaviz.model.edits.data import set_reducer
from gdaviz.model.edits.following import with_table
from gdaviz.model.edits.picturing import set_format
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.settings import Settings

_SIDE, _LAMPS, _FINER = 20, 40, 4
_COMPONENTS = 12
_NOISE = 4.0  # grey levels, of 255


def lit_objects() -> Document:
    """Shade each object by Lambert's law, from lamps all round it."""
    rng = np.random.default_rng(1)
    y, x = np.mgrid[-1 : 1 : _SIDE * _FINER * 1j, -1 : 1 : _SIDE * _FINER * 1j]
    heights = {
        "ball": np.sqrt((0.8**2 - x**2 - y**2).clip(0)),
        "cone": (0.85 - np.hypot(x, y)).clip(0),
        "pyramid": (0.75 - np.maximum(np.abs(x), np.abs(y))).clip(0),
    }
    rows = np.array([_shaded(height, rng) for height in heights.values() for _ in range(_LAMPS)])
    document = Document(
        points=Points.of(rows, np.repeat(np.arange(len(heights)), _LAMPS)),
        classes=named_classes(list(heights)),
        schema=plain_schema([f"pixel {place + 1}" for place in range(_SIDE**2)], "object"),
        drawn=False,
        settings=Settings(),
        home=None,
    )
    pictured = set_format(with_table(document, "lamp"), PictureFormat(_SIDE, _SIDE))
    return set_reducer(pictured, Reducer("pca", _COMPONENTS, standardise=False))


def _shaded(height: Floats, rng: np.random.Generator) -> Floats:
    down, across = np.gradient(height, 2 / len(height))
    around, slant = rng.uniform(0, 2 * np.pi), rng.uniform(0.5, 1.2)
    lit = np.cos(slant) - np.sin(slant) * (across * np.cos(around) + down * np.sin(around))
    greys = 20 + 220 * (lit / np.sqrt(1 + across**2 + down**2)).clip(0) * (height > 0)
    coarse = greys.reshape(_SIDE, _FINER, _SIDE, _FINER).mean(axis=(1, 3)).ravel()
    return np.asarray(rng.normal(coarse, _NOISE).clip(0, 255).round())
