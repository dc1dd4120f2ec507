"""What every export and report says about a document's model."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from itertools import combinations

import numpy as np

from gdaviz.model.analysis import Analysis
from gdaviz.model.arrays import Ints
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.protocol import Boundary
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.errors import InputError
from gdaviz.model.evaluation.evaluation import Evaluation
from gdaviz.model.remarks import barely_enough_rows, listed, plural, remarks
from gdaviz.model.scoring.predictions import Confusion, Predictions

# About half a gigabyte of text. W alone has D² numbers for each pair of classes.
MOST_NUMBERS = 25_000_000


class Summary:
    """The model on all the features. `names` are those of the classes that take part in it."""

    def __init__(self, document: Document) -> None:
        self.document, self.analysis = document, Analysis(options.instruments(document, axis=None))
        self.fit = fit = self.analysis.full
        if fit.estimate is None or fit.rule is None:
            raise InputError("There is no model yet: it takes at least one point with a class.")
        assert isinstance(fit.classifier, GaussianClassifier)
        self.estimate, self.rule, self.classifier = fit.estimate, fit.rule, fit.classifier
        self.names = [document.classes[index].name for index in fit.classes]

    @property
    def settings(self) -> dict[str, object]:
        """By name, with automatic shrinkage as the number that it came to."""
        return asdict(self.fit.settings) | {"shrinkage": self.estimate.shrinkage}

    @property
    def predictions(self) -> Predictions:
        assert self.fit.predictions
        return self.fit.predictions

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.analysis.evaluation.run()

    @cached_property
    def notes(self) -> list[str]:
        document, settings, fisher = self.document, self.fit.settings, self.estimate.fisher
        notes = [*document.notes, *remarks(document, self.fit)]
        if barely_enough_rows(self.fit):
            notes.append("For automatic shrinkage, give --shrinkage auto, or press Automatic in the window.")
        if settings.shrinkage == "auto":
            notes.append(f"Automatic shrinkage (Ledoit and Wolf) chose γ = {self.estimate.shrinkage:.3g}.")
        if settings.kind.on_axes and fisher and settings.axes > len(fisher.eigenvalues):
            notes.append(
                f"{settings.axes:,} Fisher axes were asked for; there are only {len(fisher.eigenvalues)}."
            )
        if settings.kind.on_axes and document.instruments.axis:
            notes.append("This model uses Fisher's own axis, not the one turned by hand.")
        if document.points.has_test:
            labels = np.unique(document.points.labels[document.points.held_out]).tolist()
            unseen = [document.classes[i].name for i in labels if i >= 0 and i not in self.classifier.classes]
            if unseen:
                notes.append(f"No training row is of class {listed(unseen)}: such test rows count as errors.")
        return notes

    def boundaries(self) -> Iterator[tuple[str, str, Boundary]]:
        for a, b in combinations(range(len(self.names)), 2):
            yield self.names[a], self.names[b], self.classifier.boundary(a, b)

    def occupied(self, confusion: Confusion) -> tuple[list[str], Ints]:
        """Return the names and counts of the model's classes, and of any other class that has rows here."""
        kept = sorted({*self.classifier.classes, *np.flatnonzero(confusion.counts.sum(axis=1)).tolist()})
        return [self.document.classes[index].name for index in kept], confusion.counts[np.ix_(kept, kept)]

    def check_size(self) -> None:
        """Refuse a model that is too large for a format which writes out every matrix."""
        classes, dimension = len(self.names), self.document.dimension
        numbers = (classes * (classes - 1) // 2 + 2 * classes) * dimension**2
        if numbers > MOST_NUMBERS:
            raise InputError(
                f"With {plural(dimension, 'feature')} and {classes} classes the matrices hold "
                f"{numbers:,} numbers, and this format takes {MOST_NUMBERS:,}. "
                "Export a Python script, or use fewer features.",
                "Use -o model.py, or --features.",
            )
