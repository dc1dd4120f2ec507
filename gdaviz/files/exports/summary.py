"""What every export and report says about a document's model."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from itertools import combinations

import numpy as np

from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.basics.matrices import LowRank
from gdaviz.model.basics.wording import plural
from gdaviz.model.classifiers.decision import reject_level
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.classifiers.parts import Naming, Parameters
from gdaviz.model.classifiers.protocol import Boundary, QuadraticClassifier
from gdaviz.model.describing.provenance import data_notes, is_prepared, preparation
from gdaviz.model.describing.remarks import barely_enough_rows, remarks, why_no_model
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.estimation.estimate import Estimate
from gdaviz.model.estimation.stepwise import StepwiseMove, stepwise
from gdaviz.model.evaluation.discriminants import Discriminants
from gdaviz.model.evaluation.evaluation import Assessment, Evaluation
from gdaviz.model.evaluation.permutation import PermutationTest
from gdaviz.model.evaluation.repeats import note_on_repeats, repeated_rows
from gdaviz.model.scoring.predictions import Confusion, Predictions

# About half a gigabyte of text. W alone has D² numbers for each pair of classes.
MOST_NUMBERS = 25_000_000


class Summary:
    """The model on all the features. `names` are those of the classes that take part in it."""

    def __init__(self, document: Document, cross_validates: bool = True, shows_ids: bool = False) -> None:
        self._cross_validates = cross_validates
        self.shows_ids = shows_ids  # beside the rows' numbers
        self.document, self.analysis = document, Analysis(options.instruments(document, axis=None))
        self.fit = fit = self.analysis.full
        if not document.points.moments or fit.rule is None:
            raise InputError(why_no_model(document))
        self.rule, self.classifier = fit.rule, fit.rule.classifier
        self.names = [document.classes[index].name for index in fit.classes]

    @property
    def estimate(self) -> Estimate:
        assert self.fit.estimate
        return self.fit.estimate

    @property
    def gaussians(self) -> tuple[Gaussian, ...]:
        """Those that classify, of which a rival has none."""
        return self.classifier.gaussians if isinstance(self.classifier, GaussianClassifier) else ()

    @property
    def is_wide(self) -> bool:
        """Whether the (D, D) matrices are too large to write out."""
        return self.document.points.is_wide

    @property
    def low_ranks(self) -> list[LowRank]:
        """The covariances that classify, if the data are wide. All have one factor."""
        return [each.covariance for each in self.gaussians if isinstance(each.covariance, LowRank)]

    @property
    def settings(self) -> dict[str, object]:
        """By name, as they are in force: automatic shrinkage is a number, and the costs are the rule's."""
        rule, settings = self.rule, self.fit.settings
        return asdict(settings) | {
            "shrinkage": self.estimate.shrinkage,
            "towards": settings.blend.towards or settings.towards,
            "threshold": rule.threshold or 1.0,
            "costs": None if rule.costs is None else rule.costs.tolist(),
            "reject_cost": rule.reject_cost,
            "reject": max(reject_level(rule.reject_cost), 0.0),
        }

    @cached_property
    def assessments(self) -> dict[str, Assessment | str | None]:
        """By their keys in the parameter file. A string says why there is none."""
        validation = self.document.validation
        job = validation.job(self.fit)
        return {
            "training": validation.assess_rows(self.fit),
            "cross_validation": job.run() if self._cross_validates else None,
            "leave_one_out": self.evaluation.leave_one_out,
            "test": validation.assess_rows(self.fit, of_test=True),
        }

    @property
    def predictions(self) -> Predictions:
        assert self.fit.predictions
        return self.fit.predictions

    @cached_property
    def evaluation(self) -> Evaluation:
        return self.analysis.evaluation.run()

    @cached_property
    def discriminants(self) -> Discriminants:
        return Discriminants.of(self.fit, self.document.validation.why_untested)

    @cached_property
    def selection(self) -> list[StepwiseMove]:
        """The steps that chose the features, if they were selected."""
        reducer = self.document.reducer
        if reducer is None or reducer.kind != "stepwise":
            return []
        return stepwise(list(self.document.validation.unreduced.moments.values()))[: reducer.count or None]

    @cached_property
    def permutation(self) -> PermutationTest | str:
        return PermutationTest.job(self.fit, self.document.validation).run()

    @cached_property
    def notes(self) -> list[str]:
        document, settings, fisher = self.document, self.fit.settings, self.estimate.fisher
        notes = [*data_notes(document), *remarks(document, self.fit)]
        if is_prepared(document):
            notes.append(preparation(document))
        if repeats := repeated_rows(document.validation.unreduced):
            notes.append(note_on_repeats(repeats))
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
        return notes

    def boundaries(self) -> Iterator[tuple[str, str, Boundary]]:
        if isinstance(self.classifier, QuadraticClassifier):
            for a, b in combinations(range(len(self.names)), 2):
                yield self.names[a], self.names[b], self.classifier.boundary(a, b)

    @cached_property
    def parameters(self) -> Parameters:
        """The numbers that are the model's own, beyond Gaussians and boundaries."""
        return self.classifier.parameters(Naming(self.names, self.document.features))

    def check_has_parameters(self) -> None:
        if not (self.gaussians or self.parameters.tables or isinstance(self.classifier, QuadraticClassifier)):
            raise InputError(
                f"The model “{self.fit.settings.title}” has no parameters to list. "
                "JSON and the Python script can hold it.",
                "Use -o model.json or -o model.py.",
            )

    def occupied(self, confusion: Confusion) -> tuple[list[str], Confusion]:
        """Return the names and counts of the model's classes, and of any other class that has rows here."""
        rows = confusion.counts.sum(axis=1) + confusion.rejections
        kept = sorted({*self.classifier.classes, *np.flatnonzero(rows).tolist()})
        names = [self.document.classes[index].name for index in kept]
        return names, Confusion(confusion.counts[np.ix_(kept, kept)], confusion.rejections[kept])

    def check_size(self) -> None:
        """Refuse a model that is too large for a format which writes out every matrix."""
        classes, dimension = len(self.names), self.document.dimension
        numbers = (classes * (classes - 1) // 2 + 2 * classes) * dimension**2
        if self.is_wide:
            numbers = (classes**2 + self.estimate.count) * dimension
        if self.classifier.held_rows:
            numbers = self.classifier.held_rows * dimension
        if numbers > MOST_NUMBERS:
            raise InputError(
                f"With {plural(dimension, 'feature')} and {classes} classes the matrices hold "
                f"{numbers:,} numbers, and this format takes {MOST_NUMBERS:,}. "
                "Export a Python script, or use fewer features.",
                "Use -o model.py, or --features.",
            )
