"""A few numbers by themselves, for a card beside the plot: on screen, in a figure or in a handout."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from gdaviz.figure.live_numbers import written
from gdaviz.figure.rooms import card_scale
from gdaviz.model.basics.cache import Job, Progress
from gdaviz.model.basics.wording import listed, only_if
from gdaviz.model.classifiers.protocol import QuadraticClassifier
from gdaviz.model.course.quantities import Waiting
from gdaviz.model.course.reading import Reader
from gdaviz.model.fit import Fit
from gdaviz.model.geometry.field import boundary_name
from gdaviz.model.instruments.case import case_features, far_from_all, reasons
from gdaviz.model.instruments.probe import ProbeReading, read_probe
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.ui.core import needs
from gdaviz.ui.core.commands import WhyNot
from gdaviz.ui.core.jobs import Jobs
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import boundary_cells, brief, figure, gaussian_cells, logarithm
from gdaviz.ui.tabs.painted_tab import PaintedTab, Writer
from gdaviz.ui.widgets.text.boxes import exact
from gdaviz.ui.widgets.text.page import Page

_MOST_MIX_UPS = 6
_QUICK_CASE = 12_000_000  # multiplications: classes × features²
_MOST_CLASSES, _MOST_READINGS, _MOST_POINTS, _MOST_FEATURES = 4, 8, 12, 8


class Readout(NamedTuple):
    title: str
    write: Callable[[Page, Reader], None]
    why_not: WhyNot
    tells_decisions: bool = True  # and so stays away while the boundary is hidden

    def put_on(self, page: Page, reader: Reader) -> None:
        if reason := self.why_not(page.store):
            page.note(reason)
        else:
            self.write(page, reader)


class ReadoutView(PaintedTab):
    """As high as its numbers need, with no scrolling."""

    margin = 6

    def __init__(self, store: Store, readout: Readout) -> None:
        super().__init__(store, readout.title)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._readout, self._jobs = readout, Jobs(self)
        self._jobs.changed.connect(self._look_again)
        self.area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def parts(self) -> Sequence[Writer]:
        return [self._write]

    def refresh(self) -> None:
        super().refresh()
        self.setFixedHeight(self.paper.height() - self.margin // 2)

    @property
    def _scale(self) -> float:
        return card_scale(self.store.style.scale)

    @property
    def _room(self) -> int:
        return self.width() - 2 * self.margin

    def _write(self, page: Page) -> None:
        with self._jobs.asking(start=self.store.gesture is None) as result:
            self._readout.put_on(page, Reader(self.store.analysis, result))


def write_values(page: Page, reader: Reader, rows: Sequence[tuple[str, str]]) -> None:
    """Write each name beside the quantity that its phrase names, unless the scene has none."""
    for name, phrase in rows:
        try:
            value = reader.read(phrase).value
        except Waiting:
            page.value(name, "…", stale=True)
            continue
        if value is not None:
            text = written(reader, phrase)
            page.value(name, text if isinstance(value, str) else exact(value, text))


def _parameters(page: Page, reader: Reader) -> None:
    fit = reader.analysis.plane
    assert fit.classifier
    for place, (index, gaussian) in enumerate(list(fit.gaussians.items())[:_MOST_CLASSES]):
        prior = fit.classifier.priors[place]
        page.class_heading(index, only_if(len(fit.classes) > 1, f"prior {exact(prior, f'{prior:.3g}')}"))
        (mean, covariance), colour = gaussian_cells(gaussian, gaussian), page.class_colour(index)
        page.line(
            page.named("μ", mean, colour), page.named("Σ" if len(mean) > 1 else "σ²", covariance, colour)
        )
    _say_if_more(page, len(fit.gaussians), _MOST_CLASSES, "classes")


def _boundary(page: Page, reader: Reader) -> None:
    fit, pair = reader.analysis.plane, reader.analysis.pair
    assert fit.rule and pair
    if (
        not isinstance(classifier := fit.rule.classifier, QuadraticClassifier)
        or not classifier.priors[list(pair)].any()
    ):
        page.note("This boundary has no equation.")
        return
    gaussians, f = list(fit.gaussians.values()), classifier.boundary(*pair)
    square, linear = boundary_cells(f, *(gaussians[place] for place in pair))
    page.value("Its kind", boundary_name(fit.rule, *pair, gaussians))
    page.line(
        *([page.named("W", square)] if fit.has_square_terms else []),
        page.named("w", linear),
        page.named("w₀", ((logarithm(f.w0),),)),
    )


def _coefficients(page: Page, reader: Reader) -> None:
    """Set the compared models' linear boundaries side by side, in the features' own units."""
    analysis, titles, columns = reader.analysis, [""], []
    assert analysis.pair
    for fit in (each.full for each in analysis.compared):
        if (
            isinstance(fit.classifier, QuadraticClassifier)
            and fit.classifier.is_linear
            and fit.classifier.has_posteriors
        ):
            f = fit.classifier.boundary(*analysis.pair[::-1])
            titles.append(fit.short_title)
            columns.append([figure(value) for value in (f.w0, *f.w[:_MOST_FEATURES].tolist())])
    if not columns:
        page.note("Choose LDA or logistic regression, or tick them under Compare.")
        return
    first, second = (analysis.document.classes[analysis.full.classes[each]].name for each in analysis.pair)
    page.note(f"Log odds of {second} to {first}")
    page.table(titles, list(zip(("intercept", *analysis.document.features), *columns, strict=False)))
    _say_if_more(page, analysis.document.dimension, _MOST_FEATURES, "features")


def _confusion(page: Page, reader: Reader) -> None:
    fit, names = reader.analysis.full, reader.analysis.document.class_names
    assert fit.predictions
    confusion = fit.predictions.test or fit.predictions.training
    page.note(f"{fit.short_title}, {'test' if fit.predictions.test else 'training'} rows: {confusion}")
    if len(fit.classes) <= _MOST_CLASSES:
        cells = [[f"{confusion.counts[true, said]:,}" for said in fit.classes] for true in fit.classes]
        write_square(page, [names[index] for index in fit.classes], cells)
        return
    wrong = confusion.counts * (1 - np.eye(len(names), dtype=int))
    for cell in np.argsort(-wrong, axis=None, kind="stable")[: min(np.count_nonzero(wrong), _MOST_MIX_UPS)]:
        true, said = divmod(int(cell), len(names))
        page.note(f"{wrong[true, said]:,} {names[true]} taken for {names[said]}", quiet=False)
    _say_if_more(page, int(np.count_nonzero(wrong)), _MOST_MIX_UPS, "kinds of error")


def write_square(page: Page, names: Sequence[str], cells: Sequence[Sequence[str]]) -> None:
    """Write a table with the true class down. Names that do not fit above the columns are numbered."""
    widths = [page.look.figures.width(name) + page.look.text.pixels for name in names]
    heads = names
    if sum(widths) + max(widths) > page.look.width:
        heads = [f"({number})" for number in range(1, len(names) + 1)]
        names = [f"{head} {name}" for head, name in zip(heads, names, strict=True)]
    page.table(("true class", *heads), [(name, *row) for name, row in zip(names, cells, strict=True)])


def _rates(page: Page, reader: Reader) -> None:
    fit, names = reader.analysis.full, reader.analysis.document.class_names
    assert fit.predictions
    confusion = fit.predictions.test or fit.predictions.training
    page.note(f"{fit.short_title}, {'test' if fit.predictions.test else 'training'} rows")
    for index in fit.classes[:_MOST_CLASSES]:
        right, rows = (
            confusion.counts[index, index],
            confusion.counts[index].sum() + confusion.rejections[index],
        )
        page.value(f"{names[index]} found", f"{right:,} of {rows:,}")
    write_values(page, reader, [("Area under the ROC", "test auc" if fit.predictions.test else "auc")])


def _cost(page: Page, reader: Reader) -> None:
    fit = reader.analysis.plane
    rows = [(f"{name} wrong", f"full errors of {name}") for name in reader.analysis.document.class_names]
    rows = rows * (len(rows) <= _MOST_CLASSES) + only_if(
        fit.settings.reject_cost is not None, [("Rejected", "rejected")]
    )
    write_values(
        page,
        reader,
        [*rows, ("Total cost", "cost"), ("If costs were ignored", "plain cost")]
        if fit.points.moments
        else [],
    )
    write_values(
        page,
        reader,
        only_if(not fit.points.moments, [("True risk", "true risk"), ("Bayes risk", "bayes risk")]),
    )


def _points(page: Page, reader: Reader) -> None:
    document = reader.analysis.document
    shown = document.points.take(np.arange(min(len(document.points), _MOST_POINTS)))
    rows = [
        (
            document.classes[label].name if label >= 0 else "?",
            *(exact(x, f"{x:.5g}".replace("-", "−")) for x in values[:2]),
        )
        for label, values in zip(shown.labels.tolist(), shown.values.tolist(), strict=True)
    ]
    page.table(("", *(brief(name, 10) for name in document.features[:2])), rows)
    _say_if_more(page, len(document.points), _MOST_POINTS, "rows")


def _verdict(page: Page, reader: Reader) -> None:
    document, fit, values = reader.analysis.document, reader.analysis.full, reader.analysis.case
    if values is None and document.schema.picture:
        page.note("Draw on the pad, or drop a picture on the window.")
        return
    if values is None:
        features = case_features(document.schema, document.case)
        lacking = [each.name for each in document.schema.inputs if each.name not in dict(document.case)]
        empty = [] if features is None else np.compress(np.isnan(features), document.schema.features).tolist()
        page.note(
            f"Still to give: {listed(lacking, 3)}."
            if lacking
            else f"There is no value of {listed(empty, 3)} for this case."
        )
        return
    names = document.class_names
    inputs = fit, tuple(values.tolist()), names, () if document.schema.picture else document.features
    is_quick = len(names) * len(values) ** 2 < _QUICK_CASE
    known = reader.result(Job(_judge_case, inputs, is_quick=is_quick))
    if known.value is None:
        page.note(known.waiting)
        return
    readings, warning, why = known.value
    for index in (each.index for each in readings if each.wins):
        page.class_heading(index, fit.short_title)
    if warning:
        page.note(warning, quiet=False)
    shown = sorted(
        sorted(readings, key=lambda each: -each.score)[:_MOST_READINGS], key=lambda each: each.index
    )
    columns = {"posterior": [exact(each.posterior, _probability(each.posterior)) for each in shown]}
    if not fit.settings.kind.has_posteriors:
        columns = {"fitted": [figure(each.score) for each in shown]}
    if fit.is_gaussian:
        columns["distance"] = [figure(each.mahalanobis) for each in shown]
    page.table(
        ("", *columns), list(zip((names[each.index] for each in shown), *columns.values(), strict=True))
    )
    for reason in why:
        page.note(reason, quiet=False)


def _judge_case(
    fit: Fit, case: tuple[float, ...], names: Sequence[str], features: Sequence[str], _: Progress
) -> tuple[list[ProbeReading], str, list[str]]:
    """Return the case's readings, any warning, and the reasons. A picture has no `features` to give those."""
    readings = read_probe(fit, values := np.array(case))
    if not features:
        return readings, "", []
    return readings, far_from_all(fit, readings), list(reasons(fit, values, readings, names, features))


def _probability(value: float) -> str:
    return "<0.0001" if 0 < value < 5e-5 else ">0.9999" if 1 - 5e-5 < value < 1 else f"{value:.4f}"


def _say_if_more(page: Page, count: int, most: int, things: str) -> None:
    if count > most:
        page.note(f"The first {most} of {count:,} {things}")


def _why_no_gaussians(store: Store) -> str | None:
    return None if store.analysis.plane.gaussians else "This needs a class with points."


_UNSEEN = [
    ("Training", "full error"), ("Cross-validated", "cross-validated error"),
    ("Leave-one-out", "leave-one-out error"), ("Test", "test error"),
]  # fmt: skip
READOUTS: dict[FloatingName, Readout] = {
    "parameters": Readout("Parameters", _parameters, _why_no_gaussians, False),
    "boundary": Readout("Boundary", _boundary, needs.boundary),
    "coefficients": Readout("Coefficients", _coefficients, needs.boundary),
    "confusion": Readout("Confusion matrix", _confusion, needs.two_classes),
    "rates": Readout("Found of each class", _rates, needs.two_classes),
    "cost": Readout("Cost", _cost, needs.boundary),
    "unseen": Readout("Error rates", partial(write_values, rows=_UNSEEN), needs.two_classes),
    "truth": Readout(
        "Against the truth",
        partial(write_values, rows=[("True error", "true error"), ("Bayes error", "bayes error")]),
        needs.truth,
    ),
    "phi": Readout("Fisher's criterion", partial(write_values, rows=[("Φ", "phi")]), needs.axis, False),
    "verdict": Readout("The new case's class", _verdict, needs.fit),
    "points": Readout("Rows", _points, needs.points, False),
}
