"""The table of models. The toolbar, the menu, the command line and the API all read it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from gdaviz.model.classifiers.gaussian import fisher_classifier, gaussian_classifier
from gdaviz.model.classifiers.protocol import Classifier


@dataclass(frozen=True)
class ModelKind:
    title: str
    help: str
    build: Callable[..., Classifier]  # takes the Estimate, and then the value of each option
    options: tuple[str, ...] = ()  # fields of Settings
    key: str = ""  # in the window
    pools: bool = False  # whether the class Gaussians always share one covariance
    blends: bool = False  # whether pooling and shrinkage apply
    on_axes: bool = False  # whether it classifies on Fisher's axes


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
        pools=True,
        blends=True,
    ),
    "fisher": ModelKind(
        "Fisher",
        "Fisher's discriminant: project onto the best axis, and cut it",
        fisher_classifier,
        ("axes",),
        key="F",
        pools=True,
        on_axes=True,
    ),
}
