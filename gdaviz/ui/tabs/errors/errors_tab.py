"""The Errors tab: how well the model on all features does, and the classical tests."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from gdaviz.figure.numbers import number
from gdaviz.model.continuity import fit_inputs
from gdaviz.model.document import Document
from gdaviz.model.estimation.fitting import Fit
from gdaviz.model.judging.judgement import MEANINGS, Judgement
from gdaviz.model.judging.statistics import Statistic
from gdaviz.model.judging.tally import Tally
from gdaviz.model.remarks import plural
from gdaviz.ui.store import Store
from gdaviz.ui.tabs.confusion import Verdicts
from gdaviz.ui.tabs.confusion_view import ConfusionView
from gdaviz.ui.tabs.deferred import Deferred, keeps_up
from gdaviz.ui.tabs.errors.split_controls import SplitControls
from gdaviz.ui.tabs.painting.page import Page
from gdaviz.ui.tabs.painting.painted_tab import PaintedTab, Part

_WAITING = "working…"
_STATISTICS = {"wilks": "Wilks' Λ", "box_m": "Box's M"}


class _Judged(NamedTuple):
    judgement: Judgement
    chances: dict[str, float]  # each statistic's p, whose library is slow to import

    @staticmethod
    def of(document: Document, fit: Fit) -> _Judged:
        judgement = Judgement.of(document, fit)
        each = {key: getattr(judgement, key) for key in _STATISTICS}
        return _Judged(judgement, {key: test.p for key, test in each.items() if isinstance(test, Statistic)})


class ErrorsTab(PaintedTab):
    def __init__(self, store: Store) -> None:
        super().__init__(store, "The model's errors")
        self.training = ConfusionView(self.paper, store, "Confusion matrix of the training rows")
        self.left_out = ConfusionView(self.paper, store, "Confusion matrix of leave-one-out")
        self.test = ConfusionView(self.paper, store, "Confusion matrix of the test rows")
        self.controls = SplitControls(self.paper, store)
        self._judged: Deferred[_Judged] = Deferred(self, store, self._follow)
        self._current = False

    def watched(self) -> tuple[object, ...]:
        return *super().watched(), self._judged.value

    def parts(self) -> Sequence[Part]:
        document, fit = self.store.document, self.store.analysis.full_fit
        if fit is None:
            return [self._introduction, self._test]
        self._current = self._judged.is_current(fit_inputs(document), partial(_Judged.of, document, fit))
        tests = (partial(self._statistic, key) for key in _STATISTICS)
        return [
            self._introduction,
            self._training,
            self._leave_one_out,
            self._test,
            self._eigenvalues,
            *tests,
        ]

    def _tallies(self) -> tuple[Tally | None, Tally | None]:
        """Of the model on all features, and of the rule that is drawn where that is another."""
        analysis = self.store.analysis
        if not keeps_up(self.store):
            return None, None
        return analysis.full_tally, analysis.tally if analysis.projection or analysis.is_turned else None

    def _drawn_rule(self, page: Page, errors: int) -> None:
        rule = "This plane alone" if self.store.analysis.projection else "The axis turned by hand"
        page.note(f"{rule}: {plural(errors, 'error')}.", quiet=False)

    def _introduction(self, page: Page) -> None:
        document = self.store.document
        features = f"all {document.dimension:,} features" if document.dimension > 2 else ""
        page.heading(document.settings.title, features, ruled=False)
        if self.store.analysis.full_fit is None:
            page.note(
                "Nothing is fitted yet. Give the classes some points, and their errors will appear here."
            )
        else:
            page.note("True class down, predicted class across. Click a cell to select its points.")

    def _training(self, page: Page) -> None:
        full, drawn = self._tallies()
        page.heading("Training", str(full.training) if full else _WAITING, stale=full is None)
        self.training.put_on(page, Verdicts.on_training(full) if full else None)
        if drawn:
            self._drawn_rule(page, drawn.training.errors)
        page.note(MEANINGS["training"])

    def _leave_one_out(self, page: Page) -> None:
        judgement = self._judged.value.judgement if self._judged.value else None
        if not (judgement and self._current):
            page.heading("Leave-one-out", _WAITING, stale=True)
            if not (judgement and isinstance(judgement.leave_one_out, str)):
                self.left_out.put_on(page, None)
        elif isinstance(judgement.leave_one_out, str):
            page.heading("Leave-one-out", "withheld")
            page.note(judgement.leave_one_out)
            return
        else:
            points, decisions = self.store.document.points, judgement.left_out
            assert decisions is not None
            page.heading("Leave-one-out", str(judgement.leave_one_out))
            self.left_out.put_on(
                page, Verdicts(judgement.leave_one_out, lambda: (points.fitted_labels, decisions))
            )
        page.note(MEANINGS["leave_one_out"])

    def _test(self, page: Page) -> None:
        full, drawn = self._tallies()
        if full and full.test:
            page.heading("Test", str(full.test))
            self.test.put_on(page, Verdicts.on_test(full, full.test))
            if drawn and drawn.test:
                self._drawn_rule(page, drawn.test.errors)
        elif not self.store.document.points.has_test:
            page.heading("Test", "no test rows")
        elif keeps_up(self.store):
            page.heading("Test", "no labelled test rows" if full else "no model to test")
        else:
            page.heading("Test", _WAITING, stale=True)
            self.test.put_on(page, None)
        page.note(MEANINGS["test"])
        self.controls.refresh()
        page.embed(self.controls)

    def _eigenvalues(self, page: Page) -> None:
        fit = self.store.analysis.full_fit
        page.heading("Fisher eigenvalues")
        if fit is None or fit.fisher is None:
            page.note("There is no Fisher axis: it takes two classes whose means differ.")
            return
        pairs = zip(fit.fisher.eigenvalues.tolist(), fit.fisher.proportions.tolist(), strict=True)
        rows = [(f"Axis {i}", number(value), f"{share:.1%}") for i, (value, share) in enumerate(pairs, 1)]
        page.table(("", "λ", "share"), rows)
        page.note(MEANINGS["eigenvalues"])
        if fit.fisher_pooled.regularised:
            page.note("The spread within the classes is regularised, and these values depend on that.")

    def _statistic(self, key: str, page: Page) -> None:
        judged = self._judged.value if self._current else None
        test: Statistic | str | None = getattr(judged.judgement, key) if judged else None
        if isinstance(test, str):
            page.heading(_STATISTICS[key], "withheld")
            page.note(test)
            return
        if judged and test:
            chance = judged.chances[key]
            p = "p < 10⁻³⁰⁰" if chance < 1e-300 else f"p = {number(chance, 2)}"
            page.heading(_STATISTICS[key], number(test.value))
            page.note(f"χ² = {number(test.chi2)}, df = {test.df:,}, {p}", quiet=False)
        else:
            page.heading(_STATISTICS[key], _WAITING, stale=True)
            page.note("χ² = …")
        page.note(MEANINGS[key])
