"""The table of models. The toolbar, the menu, the command line and the API all read it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from gdaviz.model.basics.wording import only_if, plural
from gdaviz.model.classifiers.gaussian import fisher_classifier, gaussian_classifier, nearest_mean_classifier
from gdaviz.model.classifiers.linear import LeastSquares, least_squares
from gdaviz.model.classifiers.logistic import LogisticRegression, logistic_regression
from gdaviz.model.classifiers.mixture import Mixture, mixture
from gdaviz.model.classifiers.naive_bayes import CategoricalNaiveBayes, categorical_naive_bayes
from gdaviz.model.classifiers.neighbours import NearestNeighbours, nearest_neighbours
from gdaviz.model.classifiers.protocol import Classifier, Rival
from gdaviz.model.estimation.covariances import Shrinkage, Towards


class Blend(NamedTuple):
    """How the class covariances are drawn towards the pooled one, and then towards a simpler shape."""

    pooling: float
    shrinkage: Shrinkage = 0.0
    towards: Towards | None = None


_OWN = Blend(0.0)


@dataclass(frozen=True)
class ModelKind:
    title: str
    help: str
    # Takes the Estimate and then the value of each option. One that `reads_rows` takes the Points
    # instead, and as `earlier` the last such fit, from which it may start.
    build: Callable[..., Classifier]
    options: tuple[str, ...] = ()  # fields of Settings
    rival: type[Rival] | None = (
        None  # what it builds, if not plain Gaussians; files know it by the model's key
    )
    # In place of `build` where some features are text. Takes the Points, the Categories and the Estimator.
    build_with_text: Callable[..., Classifier] | None = None
    titled: Callable[..., str] | None = None  # takes the number of rows, and the value of each option
    key: str = ""  # in the window
    short: str = ""  # where its title is too long for a button or a table
    blend: Blend = _OWN  # of the class Gaussians
    blends: bool = False  # whether the user's pooling and shrinkage apply on top
    on_axes: bool = False  # whether it classifies on Fisher's axes
    reads_rows: bool = False  # it uses no Gaussians, and only priors that were chosen
    takes_priors: bool = True
    ignores_units: bool = True  # whether rescaling a column changes no posterior
    ignores_repeats: bool = True  # whether repeating one changes none, given enough rows

    @property
    def has_posteriors(self) -> bool:
        return self.rival is None or self.rival.has_posteriors

    @property
    def is_blend(self) -> bool:
        """Whether it is a point on the way from QDA to the nearest mean."""
        return not (self.on_axes or self.reads_rows)


MODELS = {
    "qda": ModelKind(
        "QDA",
        "Quadratic discriminant analysis: a covariance for each class",
        gaussian_classifier,
        key="Q",
        blends=True,
    ),
    "lda": ModelKind(
        "LDA",
        "Linear discriminant analysis: one covariance that all classes share",
        gaussian_classifier,
        key="L",
        blend=Blend(1.0),
        blends=True,
    ),
    "fisher": ModelKind(
        "Fisher",
        "Fisher's discriminant: project onto the best axis, and cut it",
        fisher_classifier,
        ("axes",),
        key="F",
        blend=Blend(1.0),
        on_axes=True,
    ),
    "naive-bayes": ModelKind(
        "Naive Bayes",
        "A Gaussian for each class, in which the features are independent",
        gaussian_classifier,
        rival=CategoricalNaiveBayes,
        build_with_text=categorical_naive_bayes,
        blend=Blend(0.0, 1.0, "diagonal"),
        ignores_repeats=False,
    ),
    "nearest-mean": ModelKind(
        "Nearest mean",
        "The class whose mean is nearest, by Euclidean distance",
        nearest_mean_classifier,
        blend=Blend(1.0, 1.0, "sphere"),
        takes_priors=False,
        ignores_units=False,
        ignores_repeats=False,
    ),
    "mixture": ModelKind(
        "Mixture",
        "Several Gaussians for each class, fitted by EM",
        mixture,
        ("components", "em_steps", "ddof"),
        rival=Mixture,
        titled=lambda _, components, steps, __: (
            f"Mixture of {components}" + only_if(steps is not None, f", EM step {steps}")
        ),
        reads_rows=True,
    ),
    "logistic": ModelKind(
        "Logistic regression",
        "Fit the log odds as a straight function of the features, with no Gaussians",
        logistic_regression,
        rival=LogisticRegression,
        key="Shift+R",
        short="Logistic",
        reads_rows=True,
    ),
    "least-squares": ModelKind(
        "Least squares",
        "Regress each class's 0/1 indicator on the features; the largest fitted value wins",
        least_squares,
        rival=LeastSquares,
        reads_rows=True,
        takes_priors=False,
    ),
    "knn": ModelKind(
        "Nearest neighbours",
        "The k nearest training points vote",
        nearest_neighbours,
        ("neighbours", "standardise"),
        rival=NearestNeighbours,
        titled=lambda rows, neighbours, _: plural(min(neighbours, rows), "nearest neighbour"),
        ignores_units=False,
        ignores_repeats=False,
        key="K",
        short="Neighbours",
        reads_rows=True,
    ),
}
FIRST_MODELS = ("qda", "lda", "fisher")  # the subject itself; the others are there to be compared with it
