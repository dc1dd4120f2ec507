"""The standard cases, drawn from a seed."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from gdaviz.model.basics.arrays import Floats
from gdaviz.model.basics.gaussian import Gaussian, rotation
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, Truth, named_classes, plain_schema

Sampler = Callable[[int, "np.random.Generator"], Floats]


@dataclass(frozen=True)
class Case:
    title: str
    shows: str
    classes: tuple[Gaussian | Sampler, ...]  # a Gaussian becomes the class's truth
    shares: tuple[float, ...] = ()  # of the size asked for; the default is all of it for each class
    stray: tuple[float, float] | None = None  # where the first class's last point is put
    test_size: int = 0  # of each class
    model: str = "qda"

    def generate(self, size: int = 60, seed: int = 1) -> Document:
        """Draw the case, with `size` points in its largest class."""
        document, rng = Document(seed=seed, home=None).draw_random()
        classes, samples = [], []
        shares = self.shares or (1.0,) * len(self.classes)
        for info, source, share in zip(named_classes("ABCDEFGH"), self.classes, shares, strict=False):
            count = max(1, round(size * share))
            samples.append(_drawn(source, count, rng))
            classes.append(
                replace(info, truth=Truth(source, share)) if isinstance(source, Gaussian) else info
            )
        if self.stray:
            samples[0][-1] = self.stray
        labels = np.repeat(np.arange(len(samples)), [len(sample) for sample in samples])
        points = Points.of(np.vstack(samples), labels)
        for index, source in enumerate(self.classes if self.test_size else ()):
            points = points.appended(_drawn(source, self.test_size, rng), index, held_out=True)
        if points.dimension != 2:
            names = (
                [f"x{number}" for number in range(1, points.dimension + 1)] if points.dimension > 2 else ["x"]
            )
            document = replace(document, schema=plain_schema(names, "class"))
        return replace(
            document,
            points=points,
            settings=document.settings.as_model(self.model),
            classes=tuple(classes),
            show=replace(document.show, truth=points.dimension == 1, histogram=points.dimension > 1),
        )


def _drawn(source: Gaussian | Sampler, count: int, rng: np.random.Generator) -> Floats:
    return source.sample(count, rng) if isinstance(source, Gaussian) else source(count, rng)


def _oval(x: float, y: float, long: float, short: float, degrees: float = 0) -> Gaussian:
    turn = rotation(math.radians(degrees))
    covariance = turn @ np.diag([long**2, short**2]) @ turn.T
    return Gaussian.of([x, y], (covariance + covariance.T) / 2)


def _corners(sign: int) -> Sampler:
    return lambda n, rng: np.outer(np.resize([1.8, -1.8], n), [1, sign]) + rng.normal(0, 0.7, (n, 2))


def _moon(sign: int) -> Sampler:
    def sample(count: int, rng: np.random.Generator) -> Floats:
        angles = rng.uniform(0, np.pi, count)
        arc = np.column_stack([3 * np.cos(angles) - 1.5, 3 * np.sin(angles) - 0.7])
        moon: Floats = sign * arc + rng.normal(0, 0.3, (count, 2))
        return moon

    return sample


def _heavy(x: float) -> Sampler:
    return lambda n, rng: (
        np.array([x, 0]) + rng.normal(0, 0.7, (n, 2)) / np.sqrt(rng.chisquare(2, (n, 1)) / 2)
    )


def _skewed(x: float, y: float) -> Sampler:
    return lambda n, rng: np.exp(np.array([x, y]) + rng.normal(0, 0.6, (n, 2)))


def _with_far_cluster(count: int, rng: np.random.Generator) -> Floats:
    far = (np.arange(count) % 4 == 3)[:, None]
    values: Floats = np.where(far, [7.5, -7.0], [0.6, -0.6]) + rng.normal(0, 1, (count, 2)) @ np.array(
        [[0.8, 0.5], [0.1, 0.4]]
    )
    return values


def _in_a_plane(place: int, classes: int, features: int) -> Sampler:
    """Make one of several classes whose means lie on a circle, in a plane that is askew to every feature."""
    phases = np.arange(features) * 2 * np.pi / features + 2 * np.pi * place / classes
    return lambda n, rng: 2.6 * np.sqrt(2 / features) * np.cos(phases) + rng.normal(0, 1, (n, features))


CASES = {
    "spheres": Case(
        "Equal spheres", "round classes of one size, where the nearest mean is the best rule",
        (_oval(-1.6, -0.6, 1, 1), _oval(1.6, 0.6, 1, 1)),
    ),
    "tilted": Case(
        "Shared tilt", "one tilted covariance, where LDA is right and the nearest mean is not",
        (_oval(-1.2, 0, 1.8, 0.55, 40), _oval(1.2, 0, 1.8, 0.55, 40)),
    ),
    "different": Case(
        "Different covariances", "classes that lie across each other, parted by a hyperbola",
        (_oval(-1.5, 0, 1.7, 0.6, 65), _oval(1.6, 0.2, 1.5, 0.6, -20)),
    ),
    "concentric": Case(
        "Concentric classes", "one class inside another: QDA draws a ring, and LDA is lost",
        (_oval(0, 0, 0.6, 0.6), _oval(0, 0, 2, 2)),
    ),
    "three": Case(
        "Three classes", "three covariances, and the point where three regions meet",
        (_oval(-2.4, -0.9, 1.3, 0.7, 35), _oval(2.3, -1, 1.2, 0.75, -30), _oval(0, 1.8, 1.3, 0.6)),
    ),
    "unequal": Case(
        "Unequal sizes", "a rare class, which the priors push the boundary towards",
        (_oval(-1, 0, 1.3, 0.9, 30), _oval(1.6, -0.4, 1.3, 0.9, 30)), shares=(1, 0.15),
    ),
    "outlier": Case(
        "An outlier", "one stray point that turns a covariance, and the boundary with it",
        (_oval(-1.5, 0, 1.1, 0.5, 80), _oval(1.5, 0, 1.1, 0.5, 80)), stray=(9, 4.5),
    ),
    "pca-misleads": Case(
        "PCA misleading", "the direction of most variance is the worst for telling the classes apart",
        (_oval(-0.35, 0.75, 2.6, 0.35, 25), _oval(0.35, -0.75, 2.6, 0.35, 25)),
    ),
    "xor": Case("XOR", "two clusters a class: not Gaussian, though QDA copes", (_corners(1), _corners(-1))),
    "moons": Case("Moons", "curved classes that no conic can part", (_moon(1), _moon(-1))),
    "heavy-tails": Case("Heavy tails", "far points inflate the covariances", (_heavy(-1.8), _heavy(1.8))),
    "one-feature": Case(
        "One feature", "two bells of one width: the cut, and the two areas of error on its sides",
        (Gaussian.of([-1.25], [[1]]), Gaussian.of([1.25], [[1]])), shares=(0.4, 0.4), model="lda",
    ),
    "one-feature-widths": Case(
        "One feature, two widths", "a narrow bell beside a wide one, which takes two cuts to part",
        (Gaussian.of([0], [[0.36]]), Gaussian.of([1.5], [[3.24]])), shares=(0.4, 0.4),
    ),
    "skewed": Case(
        "Skewed classes", "long tails on one side, which mislead LDA more than logistic regression",
        (_skewed(-0.4, -0.4), _skewed(0.9, 0.9)), test_size=100,
    ),
    "far-cluster": Case(
        "A far cluster", "points far on the right side, which pull least squares but not logistic regression",
        (_oval(-0.4, 0.4, 0.95, 0.45, 35).sample, _with_far_cluster),
    ),
    "masking": Case(
        "Three in a row", "a middle class that least squares masks, and LDA does not",
        (_oval(-3, -2.2, 0.8, 0.8), _oval(0, 0, 0.8, 0.8), _oval(3, 2.2, 0.8, 0.8)),
    ),
    "low-rank": Case(
        "Means in a plane", "six classes in 20 features with test rows, for which two Fisher axes beat five",
        tuple(_in_a_plane(place, 6, 20) for place in range(6)), shares=(0.25,) * 6, test_size=60,
    ),
}  # fmt: skip
