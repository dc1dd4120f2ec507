"""The usual recipe: scikit-learn and matplotlib draw the same picture after each change."""

import time

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.inspection import DecisionBoundaryDisplay

from benchmarks.data import sample

_PLOT_INCHES = 9.3, 8.1  # at 100 dpi, the size of gdaviz's plot and histogram in a 1440 × 900 window
_CIRCLE = np.array([np.cos(np.linspace(0, 2 * np.pi, 100)), np.sin(np.linspace(0, 2 * np.pi, 100))])


def frame_seconds(count: int, frames: int) -> float:
    values, labels = sample(count)
    figure = Figure(_PLOT_INCHES, dpi=100)
    canvas, (plot, histogram) = FigureCanvasAgg(figure), figure.subplots(2, height_ratios=[5, 1])
    times = []
    for _ in range(frames + 1):
        start = time.perf_counter()
        values[0] += 0.01
        plot.clear()
        histogram.clear()
        qda = QuadraticDiscriminantAnalysis(store_covariance=True).fit(values, labels)
        DecisionBoundaryDisplay.from_estimator(qda, values, response_method="predict", alpha=0.2, ax=plot)
        scores = LinearDiscriminantAnalysis().fit_transform(values, labels)[:, 0]
        bins = np.linspace(scores.min(), scores.max(), 40)
        for index, (mean, covariance) in enumerate(zip(qda.means_, qda.covariance_, strict=True)):
            plot.scatter(*values[labels == index].T, s=12, color=f"C{index}")
            for distance in (1, 2):
                plot.plot(*(mean[:, None] + distance * np.linalg.cholesky(covariance) @ _CIRCLE), f"C{index}")
            histogram.hist(scores[labels == index], bins, histtype="stepfilled", alpha=0.5)
        canvas.draw()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:]))
