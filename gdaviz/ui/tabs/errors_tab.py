"""The Errors tab: how well the model on all features does, and the classical tests."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from gdaviz.model.evaluation.evaluation import MEANINGS, TESTS, Evaluation
from gdaviz.model.evaluation.statistics import Statistic
from gdaviz.ui.core.background import LatestJob
from gdaviz.ui.core.store import Store
from gdaviz.ui.tabs.cells import figure
from gdaviz.ui.tabs.confusion import ConfusionView, Verdicts
from gdaviz.ui.tabs.painted_tab import PaintedTab, Writer
from gdaviz.ui.tabs.split_controls import SplitControls
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.text.boxes import exact
from gdaviz.ui.widgets.text.page import Page

_WAITING = "working…"


class ErrorsTab(PaintedTab):
    def __init__(self, store: Store, actions: Actions) -> None:
        super().__init__(store, "The model's errors")
        self.training = ConfusionView(self.paper, store, "Confusion matrix of the training rows")
        self.left_out = ConfusionView(self.paper, store, "Confusion matrix of leave-one-out")
        self.test = ConfusionView(self.paper, store, "Confusion matrix of the test rows")
        self.controls = SplitControls(self.paper, store, actions["open-test-file"])
        self._job: LatestJob[Evaluation] = LatestJob(self)
        self._job.finished.connect(self._look_again)
        self._evaluation: Evaluation | None = None  # None while it is being worked out

    def parts(self) -> Sequence[Writer]:
        analysis = self.store.analysis
        if analysis.full.estimate is None:
            return [self._introduction, self._test]
        self._evaluation = self._job.result(analysis.evaluation, start=not self.store.gesture)
        tests = (partial(self._statistic, key) for key in TESTS)
        return [
            self._introduction,
            self._training,
            self._leave_one_out,
            self._test,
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
        predictions = self.store.analysis.full.predictions
        assert predictions
        page.heading("Training", str(predictions.training))
        self.training.put_on(page, Verdicts.on_training(predictions))
        page.note(MEANINGS["training"])

    def _leave_one_out(self, page: Page) -> None:
        evaluation, last = self._evaluation, self._job.value
        if evaluation is None:
            page.heading("Leave-one-out", _WAITING, stale=True)
            if not (last and isinstance(last.leave_one_out, str)):
                self.left_out.put_on(page, None)
        elif isinstance(evaluation.leave_one_out, str):
            page.heading("Leave-one-out", "withheld")
            page.note(evaluation.leave_one_out)
            return
        else:
            points, decisions = self.store.document.points, evaluation.left_out
            assert decisions is not None
            page.heading("Leave-one-out", str(evaluation.leave_one_out))
            self.left_out.put_on(
                page, Verdicts(evaluation.leave_one_out, lambda: (points.fitted_labels, decisions))
            )
        page.note(MEANINGS["leave_one_out"])

    def _test(self, page: Page) -> None:
        predictions = self.store.analysis.full.predictions
        if predictions and predictions.test:
            page.heading("Test", str(predictions.test))
            self.test.put_on(page, Verdicts.on_test(predictions, predictions.test))
        elif self.store.document.points.has_test:
            page.heading("Test", "no labelled test rows" if predictions else "no model to test")
        else:
            page.heading("Test", "no test rows")
        page.note(MEANINGS["test"])
        self.controls.refresh()
        page.embed(self.controls)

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
        page.table(("", "λ", "share"), rows)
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
