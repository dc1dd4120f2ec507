"""What the Model tab adds for data with more than two features."""

from __future__ import annotations

import numpy as np

from gdaviz.figure.numbers import number
from gdaviz.model.remarks import plural
from gdaviz.ui.tabs.deferred import keeps_up
from gdaviz.ui.tabs.painting.page import Page

_MOST_LOADINGS = 40


def both_counts(page: Page) -> None:
    analysis = page.store.analysis
    plane, full = (analysis.tally, analysis.full_tally) if keeps_up(page.store) else (None, None)
    here = plural(plane.training.errors, "error") if plane else "… errors"
    there = f"{full.training.errors:,}" if full else "…"
    page.note(f"This plane: {here}; all {analysis.document.dimension:,} features: {there}.", quiet=False)


def loadings(page: Page) -> None:
    analysis = page.store.analysis
    projection, features = analysis.projection, analysis.document.features
    if projection is None:
        return
    page.heading("This plane")
    for place, title in zip(("Across", "Up"), projection.titles, strict=True):
        page.note(f"{place}: {title}", quiet=False)
    if projection.kind == "features":
        return
    weights, shown = projection.loadings, np.arange(len(features))
    if len(features) > _MOST_LOADINGS:
        # By what each feature adds to the scores, which does not depend on its units.
        bounds = analysis.document.points.bounds
        reach = np.abs(projection.axes).max(axis=1) * (bounds[1] - bounds[0])
        shown = np.argsort(-reach, kind="stable")[:_MOST_LOADINGS]
    rows = [(features[i], *map(number, weights[i].tolist())) for i in shown.tolist()]
    page.table(("Loadings", "across", "up"), rows)
    if len(rows) < len(features):
        page.note(f"These are the {len(rows)} of {len(features):,} features that move the points most.")
    if projection.kind == "pca" and analysis.document.plane.standardise:
        page.note("The loadings weigh the standardised features.")
