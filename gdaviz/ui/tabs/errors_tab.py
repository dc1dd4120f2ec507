"""The Errors tab: how well the model on all features does, and the classical tests."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from gdaviz.model.basics.wording import as_class
from gdaviz.model.evaluation.evaluation import MEANINGS, TESTS, Assessment, Evaluation
from gdaviz.model.evaluation.repeats import note_on_repeats
from gdaviz.model.evaluation.statistics import Statistic
from gdaviz.model.evaluation.uncertainty import baseline
from gdaviz.model.scoring.predictions import RATES_WITH_REJECTION
from gdaviz.ui.core.jobs import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import brief, figure
from gdaviz.ui.tabs.confusion import ConfusionView, Verdicts, write_weighed
from gdaviz.ui.tabs.painted_tab import PaintedTab, Writer
from gdaviz.ui.tabs.split_controls import folds_form
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Form
from gdaviz.ui.widgets.text.boxes import exact
from gdaviz.ui.widgets.text.page import Page

_WAITING = "working…"


class ErrorsTab(PaintedTab):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store, "The model's errors")
        self.training = ConfusionView(self.paper, store, "Confusion matrix of the training rows")
        self.left_out = ConfusionView(self.paper, store, "Confusion matrix of leave-one-out")
        self.folded = ConfusionView(self.paper, store, "Confusion matrix of cross-validation")
        self.folds = folds_form(store)
        self.folds.setParent(self.paper)
        self.folds.hide()
        self._folded_job: LatestJob[Assessment | str] = LatestJob(self)
        self._folded_job.finished.connect(self._look_again)
        self._folded: Assessment | str | None = None
        self.test = ConfusionView(self.paper, store, "Confusion matrix of the test rows")
        self._splitting = Form(store, across=True)
        self._splitting.row(self._splitting.button(actions["test-rows"]))
        self._splitting.setParent(self.paper)
        self._splitting.hide()
        self._job: LatestJob[Evaluation] = LatestJob(self)
        self._job.finished.connect(self._look_again)
        self._evaluation: Evaluation | None = None  # None while it is being worked out

    def parts(self) -> Sequence[Writer]:
        analysis = self.store.analysis
        if analysis.full.estimate is None:
            return [self._introduction, self._test]
        self._evaluation = self._job.result(analysis.evaluation, start=not self.store.gesture)
        job = self.store.document.validation.job(analysis.full)
        self._folded = self._folded_job.result(job, start=not self.store.gesture)
        unseen: list[Writer] = [self._cross_validation, self._leave_one_out]
        unseen.insert(0 if self.store.document.points.has_test else len(unseen), self._test)
        tests = (partial(self._statistic, key) for key in TESTS)
        return [
            self._introduction,
            self._training,
            *unseen,
            self._eigenvalues,
            *tests,
        ]

    def _introduction(self, page: Page) -> None:
        document, fit = self.store.document, self.store.analysis.full
        features = f"all {document.dimension:,} features" if document.dimension > 2 else ""
        page.heading(fit.title if fit.estimate else document.settings.title, features, ruled=False)
        if fit.estimate is None:
            page.note(
                "Nothing is fitted yet. Give the classes some points, and their errors will appear here."
            )
        else:
            page.note("True class down, predicted class across. Click a cell to select its points.")

    def _training(self, page: Page) -> None:
        fit = self.store.analysis.full
        assert fit.predictions
        page.heading(
            "Training, regularised" if fit.is_regularised else "Training", str(fit.predictions.training)
        )
        self.training.put_on(page, Verdicts.on_training(fit.predictions))
        self._rates(page, self.store.document.validation.assess_rows(fit))
        page.note(MEANINGS["training"])

    def _cross_validation(self, page: Page) -> None:
        self._unseen(
            page, "cross_validation", "Cross-validation", self.folded, self._folded, self._folded_job.value
        )
        if self._job.value and self._job.value.repeated_rows:
            page.note(note_on_repeats(self._job.value.repeated_rows), quiet=False)
        if groups := self.store.document.recipe.groups:
            page.note(f"Rows with the same “{groups}” are left out together.", quiet=False)
        page.embed(self.folds)

    def _leave_one_out(self, page: Page) -> None:
        now, last = (each.leave_one_out if each else None for each in (self._evaluation, self._job.value))
        self._unseen(page, "leave_one_out", "Leave-one-out", self.left_out, now, last)

    def _unseen(
        self,
        page: Page,
        key: str,
        title: str,
        view: ConfusionView,
        now: Assessment | str | None,
        last: Assessment | str | None,
    ) -> None:
        """Write a result of slow work. While it is worked out again, the last one keeps its place, faded."""
        if isinstance(now, str):
            page.heading(title, "withheld")
            page.note(now)
            return
        page.heading(title, str(now.confusion) if now else _WAITING, stale=now is None)
        if now:
            points, decisions = self.store.document.points, now.decisions
            assert decisions is not None
            view.put_on(page, Verdicts(now.confusion, lambda: (points.fitted_labels, decisions), now))
        elif not isinstance(last, str):
            view.put_on(page, None)
        if not isinstance(shown := now or last, str):
            self._rates(page, shown, stale=now is None)
        page.note(MEANINGS[key])

    def _rates(self, page: Page, assessment: Assessment | None, stale: bool = False) -> None:
        document, classes = self.store.document, self.store.analysis.full.classes
        if (
            assessment is None
            or len(classes) < 2
            or len(assessment.confusion.counts) != len(document.classes)
        ):
            return
        interval = " to ".join(map(_share, assessment.group_interval or assessment.interval))
        page.value("95%, over groups" if assessment.group_interval else "95% interval", interval, stale)
        page.value("Baseline error", _share(baseline(assessment.confusion)), stale)
        rates = [[_share(rate) for rate in row] for row in assessment.confusion.rates.tolist()]
        counted = np.flatnonzero(assessment.confusion.counts.any(axis=1)).tolist()
        classes = tuple(sorted({*classes, *counted}))  # test rows may have a class that training lacks
        if len(classes) == 2:
            first, second = (as_class(brief(document.classes[index].name, 10)) for index in classes)
            names = (
                f"Sensitivity ({second} found)",
                f"Specificity ({first} found)",
                f"Precision (of {second})",
            )
            for name, rate in zip(names, rates[classes[1]], strict=True):
                page.value(name, rate, stale)
        else:
            page.table(
                ("", "sensit.", "specif.", "precis."),
                [(document.classes[i].name, *rates[i]) for i in classes],
                stale,
            )
        if assessment.auc is not None:
            page.value("Area under the ROC curve", exact(assessment.auc, f"{assessment.auc:.3f}"), stale)
        if assessment.caution:
            page.note(assessment.caution)
        write_weighed(page, assessment, stale)
        if assessment.confusion.rejected:
            page.note(RATES_WITH_REJECTION)

    def _test(self, page: Page) -> None:
        predictions = self.store.analysis.full.predictions
        if predictions and predictions.test:
            page.heading("Test", str(predictions.test))
            self.test.put_on(page, Verdicts.on_test(predictions, predictions.test))
            validation = self.store.document.validation
            self._rates(page, validation.assess_rows(self.store.analysis.full, of_test=True))
        elif self.store.document.points.has_test:
            page.heading("Test", "no labelled test rows" if predictions else "no model to test")
        else:
            page.heading("Test", "no test rows")
        page.note(MEANINGS["test"])
        page.embed(self._splitting)

    def _eigenvalues(self, page: Page) -> None:
        fit = self.store.analysis.full.estimate
        page.heading("Fisher eigenvalues")
        if fit is None or fit.fisher is None:
            page.note("There is no Fisher axis: it takes two classes whose means differ.")
            return
        pairs = zip(fit.fisher.eigenvalues.tolist(), fit.fisher.proportions.tolist(), strict=True)
        rows = [
            (f"Axis {i}", figure(value), exact(share, f"{share:.1%}"))
            for i, (value, share) in enumerate(pairs, 1)
        ]
        page.table(("", "eigenvalue", "share"), rows)
        page.note(MEANINGS["eigenvalues"])
        if fit.fisher_pooled.regularised:
            page.note("The spread within the classes is regularised, and these values depend on that.")

    def _statistic(self, key: str, page: Page) -> None:
        test: Statistic | str | None = getattr(self._evaluation, key, None)
        if isinstance(test, str):
            page.heading(TESTS[key], "withheld")
            page.note(test)
            return
        if test:
            p = "p < 10⁻³⁰⁰" if test.p < 1e-300 else f"p = {figure(test.p, 2)}"
            page.heading(TESTS[key], figure(test.value))
            page.note(f"χ² = {figure(test.chi2)}, df = {test.df:,}, {p}", quiet=False)
        else:
            page.heading(TESTS[key], _WAITING, stale=True)
            page.note("χ² = …")
        page.note(MEANINGS[key])


def _share(rate: float) -> str:
    return "–" if math.isnan(rate) else exact(rate, f"{rate:.1%}")
