"""A document's rows as pictures, and the pictures that its means, axes and Gaussians stand for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from gdaviz.model.basics.arrays import Floats, Ints
from gdaviz.model.basics.cache import Job, Progress, lazy
from gdaviz.model.basics.matrices import eigenpairs
from gdaviz.model.data.cells import Cells
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.data.points import Points
from gdaviz.model.data.preparation import values_of
from gdaviz.model.data.projection import Projection, principal_components
from gdaviz.model.data.recipe import Recipe
from gdaviz.model.data.schema import Schema
from gdaviz.model.data.table import DataTable
from gdaviz.model.fit import Fit
from gdaviz.model.showing.display import PicturesOf

MOST_TILES = 80
IN_A_ROW = 10
_MOST_REGRESSED = 5_000  # rows


@dataclass(frozen=True, eq=False)
class Pictures:
    format: PictureFormat
    points: Points  # the document's rows, in pixels whatever they were reduced to

    @staticmethod
    def of(points: Points, table: DataTable, recipe: Recipe, schema: Schema, is_reduced: bool) -> Pictures:
        assert schema.picture
        if is_reduced:
            values = np.nan_to_num(values_of(Cells(table, recipe, points.rows), schema, None))
            points = Points.of(values, points.labels, points.held_out, points.rows)
        return Pictures(schema.picture, points)

    @lazy
    def range(self) -> tuple[float, float]:
        """The values that are shown as black and as white."""
        low, high = self.points.bounds
        if self.format.normalised:  # the brightest pixel of all would leave most pictures dark
            return float(low.min()), float(np.median(self.points.take(self.spread).values.max(axis=1)))
        return float(low.min()), float(high.max())

    @lazy
    def spread(self) -> Ints:
        """The indices of the training rows, or of some from all over if they are very many."""
        rows = np.flatnonzero(self.points.fitted_labels >= 0)
        rows = rows if len(rows) else np.arange(len(self.points))
        return rows[:: -(-len(rows) // _MOST_REGRESSED)]

    def greys(self, rows: Floats) -> Floats:
        """Turn (…, D) rows into upright pictures from 0 to 1."""
        low, high = self.range
        return self.format.shown(((rows - low) / (high - low or 1)).clip(0, 1))

    def signed(self, rows: Floats) -> Floats:
        """Turn (…, D) directions into upright pictures, each from −1 to 1."""
        sizes = np.quantile(np.abs(rows), 0.99, axis=-1, keepdims=True)
        sizes = np.where(sizes > 0, sizes, np.abs(rows).max(axis=-1, keepdims=True).clip(1e-300))
        return self.format.shown((rows / sizes).clip(-1, 1))

    def at(self, indices: Ints) -> Floats:
        """Return the greys of those rows, in that order."""
        ascending = np.unique(indices)
        return self.greys(self.points.take(ascending).values[np.searchsorted(ascending, indices)])

    def behind(self, scores: Points) -> Callable[[Floats], Floats]:
        """Return the map from scores of these rows to pixels: their least-squares regression.

        For principal components it is the mean plus the scores times the components.
        """
        known, pixels = scores.take(self.spread).values, self.points.take(self.spread).values
        centre, mean = known.mean(axis=0), pixels.mean(axis=0)
        slopes = np.linalg.pinv(known - centre) @ (pixels - mean)
        return lambda at: np.asarray(mean + (at - centre) @ slopes)


class Tile(NamedTuple):
    picture: Floats
    caption: str = ""
    owner: int | None = None  # the class that it belongs to
    is_signed: bool = False


class Shelf(NamedTuple):
    title: str
    tiles: Sequence[Tile]
    owner: int | None = None


def mean_tiles(pictures: Pictures, names: Sequence[str]) -> list[Tile]:
    return [
        Tile(pictures.greys(own.mean), names[index], index) for index, own in pictures.points.moments.items()
    ]


def gallery_job(
    pictures: Pictures,
    fit: Fit,
    reduction: Projection | None,
    names: tuple[str, ...],
    what: PicturesOf,
    seed: int,
) -> Job[list[Shelf]]:
    return Job(_shelves, (_Gallery(pictures, replace(fit, counter=None), reduction, names, seed), what))


def _shelves(gallery: _Gallery, what: PicturesOf, progress: Progress) -> list[Shelf]:
    makers = {
        "means": gallery.means,
        "components": gallery.components,
        "axes": gallery.axes,
        "weights": gallery.weights,
        "wrong": gallery.wrong,
    }
    if what == "covariances" or what == "drawn":
        return list(gallery.by_class(what, progress))
    if what != "overview":
        return [makers[what]()]
    shelves: list[Shelf] = []
    for make in (gallery.means, gallery.drawn, gallery.components, gallery.axes, gallery.weights):
        progress(len(shelves) / 5)
        shelf = make()
        shelves.append(shelf._replace(tiles=shelf.tiles[:IN_A_ROW]))
    return [each for each in shelves if each.tiles]


@dataclass(frozen=True)
class _Gallery:
    pictures: Pictures
    fit: Fit
    reduction: Projection | None
    names: tuple[str, ...]  # of all the classes
    seed: int

    def means(self) -> Shelf:
        return Shelf("Means", mean_tiles(self.pictures, self.names))

    def components(self) -> Shelf:
        found = principal_components(self.pictures.points, standardise=False)
        pairs = zip(self.pictures.signed(found.axes.T[:MOST_TILES]), found.shares, strict=False)
        tiles = [
            Tile(each, f"{share:.1%}", is_signed=True) for each, share in pairs if share and share > 1e-12
        ]
        return Shelf("Principal components", tiles)

    def axes(self) -> Shelf:
        fisher = self.fit.estimate and self.fit.estimate.fisher
        pairs = zip(self._directions(fisher.axes), fisher.proportions, strict=True) if fisher else ()
        return Shelf("Fisher's axes", [Tile(each, f"{share:.1%}", is_signed=True) for each, share in pairs])

    def weights(self) -> Shelf:
        """Each class's Σ⁻¹(μ − the mean of all): the pixels that speak for it, and against it."""
        settings = self.fit.settings
        lda = self.fit if settings.model == "lda" else replace(self.fit, settings=settings.as_model("lda"))
        centre, gaussians = lda.points.total.mean, lda.gaussians
        weights = np.column_stack([each.precision @ (each.mean - centre) for each in gaussians.values()])
        pairs = zip(self._directions(weights), gaussians, strict=True)
        return Shelf("LDA's weights", [Tile(each, self.names[i], i, True) for each, i in pairs])

    def drawn(self) -> Shelf:
        tiles = [Tile(self._drawn(i, 1)[0], self.names[i], i) for i in list(self.fit.gaussians)[:IN_A_ROW]]
        return Shelf(f"Drawn from {self._source}", tiles)

    def wrong(self) -> Shelf:
        predictions, points = self.fit.predictions, self.fit.points
        labels = points.test_labels if predictions and predictions.test else points.fitted_labels
        said = predictions.predicted if predictions else labels
        found = np.flatnonzero((labels >= 0) & (said >= 0) & (said != labels))
        shown = found[:MOST_TILES]
        tiles = [
            Tile(picture, f"{self.names[labels[row]]} → {self.names[said[row]]}", int(labels[row]))
            for picture, row in zip(self.pictures.at(shown) if len(shown) else (), shown, strict=True)
        ]
        rows = "test" if predictions and predictions.test else "training"
        some = f" (the first {len(shown)})" if len(shown) < len(found) else ""
        return Shelf(f"{len(found):,} of {np.count_nonzero(labels >= 0):,} {rows} rows go wrong{some}", tiles)

    def by_class(self, what: Literal["covariances", "drawn"], progress: Progress) -> Iterator[Shelf]:
        for place, (index, own) in enumerate(list(self.pictures.points.moments.items())[:IN_A_ROW]):
            progress(place / IN_A_ROW)
            tiles = [Tile(self.pictures.greys(own.mean), owner=index)]
            if what == "drawn":
                tiles += map(Tile, self._drawn(index, IN_A_ROW + 1))
            elif own.count > 1:
                directions = eigenpairs(own.scatter)[1].T[::-1][: min(IN_A_ROW + 1, own.count - 1)]
                tiles += [Tile(each, is_signed=True) for each in self.pictures.signed(directions)]
            yield Shelf(self.names[index], tiles, index)

    @property
    def _source(self) -> str:
        return self.fit.short_title if self.fit.is_gaussian else "its Gaussian"

    @lazy
    def _to_pixels(self) -> Callable[[Floats], Floats]:
        return self.pictures.behind(self.fit.points) if self.reduction else np.asarray

    def _drawn(self, index: int, count: int) -> Floats:
        values = self.fit.gaussians[index].sample(count, np.random.default_rng([self.seed, index]))
        return self.pictures.greys(self._to_pixels(values))

    def _directions(self, columns: Floats) -> Floats:
        """Show weights on the model's features as those on the pixels, times each pixel's deviation.

        A pixel that hardly varies can have a huge weight and no effect, and would hide all the others.
        """
        weights = (self.reduction.axes @ columns if self.reduction else columns).T
        return self.pictures.signed(weights * np.sqrt(self.pictures.points.total.scatter.diagonal()))
