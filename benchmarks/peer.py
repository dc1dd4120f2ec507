"""The usual recipe: scikit-learn and matplotlib draw the same picture after each change."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from scipy.stats import multivariate_normal
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.linear_model import LogisticRegression
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import KNeighborsClassifier

from benchmarks.data import sample
from gdaviz.model.basics.arrays import Floats, Ints

_PLOT_INCHES = 9.3, 8.1  # at 100 dpi, the size of gdaviz's plot and histogram in a 1440 × 900 window
_CIRCLE = np.array([np.cos(np.linspace(0, 2 * np.pi, 100)), np.sin(np.linspace(0, 2 * np.pi, 100))])
_MOST_RINGS, _MOST_IN_SPACE = 1_000, 5_000  # as in gdaviz
_MODELS: dict[str, Callable[[], Any]] = {
    "qda": partial(QuadraticDiscriminantAnalysis, store_covariance=True),
    "logistic": partial(LogisticRegression, C=np.inf),
    "knn": KNeighborsClassifier,
    "mixture": lambda: _Mixtures(),
}


class _Mixtures(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Two Gaussians for each class, from as many starts as gdaviz takes."""

    def fit(self, values: Floats, labels: Ints) -> "_Mixtures":
        self.classes_, self.counts_ = np.unique(labels, return_counts=True)
        self.mixtures_ = [
            GaussianMixture(2, n_init=8, random_state=0).fit(values[labels == each]) for each in self.classes_
        ]
        return self

    def predict(self, values: Floats) -> Ints:
        scores = np.column_stack([each.score_samples(values) for each in self.mixtures_]) + np.log(
            self.counts_
        )
        return np.asarray(self.classes_[scores.argmax(axis=1)])


def frame_seconds(count: int, frames: int, model: str = "qda") -> float:
    """The figure and its axes are made once, and nothing is put on screen."""
    values, labels = sample(count)
    figure = Figure(_PLOT_INCHES, dpi=100)
    canvas, (plot, histogram) = FigureCanvasAgg(figure), figure.subplots(2, height_ratios=[5, 1])
    times = []
    for _ in range(frames + 1):
        start = time.perf_counter()
        values[0] += 0.01
        _draw_plot(plot, values, labels, model)
        _draw_histogram(histogram, values, labels)
        canvas.draw()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def _draw_plot(plot: Axes, values: Floats, labels: Ints, model: str) -> None:
    plot.clear()
    fitted = _MODELS[model]().fit(values, labels)
    regions = DecisionBoundaryDisplay.from_estimator(
        fitted, values, response_method="predict", alpha=0.2, ax=plot
    )
    plot.contour(regions.xx0, regions.xx1, regions.response, [0.5, 1.5], colors="black")
    for index in range(3):
        mean = values[labels == index].mean(axis=0) if model != "qda" else fitted.means_[index]
        plot.scatter(
            *values[labels == index].T, s=12, color=f"C{index}", marker="o^s"[index], label="ABC"[index]
        )
        plot.plot(*mean, "X", color=f"C{index}")
        for distance in (1, 2) if model == "qda" else ():  # gdaviz draws no contours under the others
            arms = distance * np.linalg.cholesky(fitted.covariance_[index])
            plot.plot(*(mean[:, None] + arms @ _CIRCLE), f"C{index}")
    wrong = values[fitted.predict(values) != labels]
    if len(wrong) <= _MOST_RINGS:
        plot.scatter(*wrong.T, s=60, facecolors="none", edgecolors="black")
    plot.set(xlabel="x", ylabel="y", title=f"{model}: {len(wrong)} of {len(values)} wrong")
    plot.legend(loc="upper left")


def _draw_histogram(histogram: Axes, values: Floats, labels: Ints) -> None:
    histogram.clear()
    scores = LinearDiscriminantAnalysis().fit_transform(values, labels)[:, 0]
    bins, x = np.linspace(scores.min(), scores.max(), 40), np.linspace(scores.min(), scores.max(), 200)
    for index in range(3):
        own = scores[labels == index]
        histogram.hist(own, bins, histtype="stepfilled", alpha=0.5, color=f"C{index}")
        bell = np.exp(-((x - own.mean()) ** 2) / 2) / np.sqrt(2 * np.pi)
        histogram.plot(x, len(own) * (bins[1] - bins[0]) * bell, f"C{index}")
    histogram.set(ylabel="points", title="Histogram on the Fisher axis")


def solid_seconds(count: int, frames: int, view: str) -> float:
    """matplotlib's 3-D axes draw the hills over their floor, or the cloud with its ellipsoids and planes."""
    values, labels = sample(count, dimension=2 + (view == "space"))
    figure = Figure(_PLOT_INCHES, dpi=100)
    canvas, axes = FigureCanvasAgg(figure), figure.add_subplot(projection="3d")
    times = []
    for frame in range(frames + 1):
        start = time.perf_counter()
        axes.clear()
        (_draw_space if view == "space" else _draw_hills)(axes, values, labels)
        axes.view_init(24, -65 + 3 * frame)
        canvas.draw()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))


def _draw_hills(axes: Any, values: Floats, labels: Ints) -> None:
    """With plot_surface's own 50 × 50 facets, which are coarser than even gdaviz's draft."""
    qda = QuadraticDiscriminantAnalysis(store_covariance=True).fit(values, labels)
    x, y = np.meshgrid(*np.linspace(values.min(axis=0), values.max(axis=0), 50).T)
    fitted = zip(qda.means_, qda.covariance_, qda.priors_, strict=True)
    hills = np.array([p * multivariate_normal(m, c).pdf(np.dstack([x, y])) for m, c, p in fitted])
    winners, floor = hills.argmax(axis=0), -hills.max()
    axes.plot_surface(
        x, y, hills.max(axis=0), facecolors=to_rgba_array(["C0", "C1", "C2"])[winners], linewidth=0
    )
    axes.contourf(x, y, winners, [-0.5, 0.5, 1.5, 2.5], offset=floor, alpha=0.2, colors=["C0", "C1", "C2"])
    for index, (mean, covariance) in enumerate(zip(qda.means_, qda.covariance_, strict=True)):
        axes.scatter(*values[labels == index].T, floor, s=8, color=f"C{index}", marker="o^s"[index])
        for distance in (1, 2):
            axes.plot(
                *(mean[:, None] + distance * np.linalg.cholesky(covariance) @ _CIRCLE), floor, f"C{index}"
            )
    axes.set(xlabel="x", ylabel="y", zlabel="prior × density", zlim=(floor, -floor))


def _draw_space(axes: Any, values: Floats, labels: Ints) -> None:
    lda = LinearDiscriminantAnalysis(store_covariance=True).fit(values, labels)
    x, y = np.meshgrid(*np.linspace(values.min(axis=0), values.max(axis=0), 2).T[:2])
    arms = 2 * np.linalg.cholesky(lda.covariance_)
    for index, mean in enumerate(lda.means_):
        axes.scatter(
            *values[labels == index][: _MOST_IN_SPACE // 3].T, s=12, color=f"C{index}", marker="o^s"[index]
        )
        for pair in ([0, 1], [0, 2], [1, 2]):
            axes.plot(*(mean[:, None] + arms[:, pair] @ _CIRCLE), f"C{index}")
        w, w0 = lda.coef_[index] - lda.coef_[index - 1], lda.intercept_[index] - lda.intercept_[index - 1]
        axes.plot_surface(x, y, -(w[0] * x + w[1] * y + w0) / w[2], color="grey", alpha=0.2)
    axes.set(xlabel="x", ylabel="y", zlabel="z", zlim=(values[:, 2].min(), values[:, 2].max()))
