"""What stands in an export for a card with a control: its title, and the values that it is set to."""

from collections.abc import Callable

from gdaviz.figure.views.phi_curve import degrees
from gdaviz.model.basics.wording import listed
from gdaviz.model.edits import classes, decisions
from gdaviz.model.settings import cutoff_of
from gdaviz.model.showing.annotations import FloatingName
from gdaviz.model.showing.display import TURNED, WHITENED
from gdaviz.ui.tabs.cells import figure, gaussian_cells
from gdaviz.ui.tabs.readouts import write_square
from gdaviz.ui.widgets.text.page import Page

_MOST_VALUES = 12


def _model(page: Page) -> None:
    page.note(page.store.analysis.full.short_title, quiet=False)


def _priors(page: Page) -> None:
    document = page.store.document
    _write_values(
        page, {document.classes[at].name: f"{prior:.2f}" for at, prior in classes.priors(document).items()}
    )


def _cutoff(page: Page) -> None:
    rule = page.store.analysis.full.rule
    if rule is None or len(rule.classes) != 2 or not rule.threshold:
        page.note("There is no cut-off.")
        return
    page.value(
        f"On P({page.store.document.classes[rule.classes[1]].name})", f"{cutoff_of(rule.threshold):.3g}"
    )
    page.value("Odds T", figure(rule.threshold))


def _costs(page: Page) -> None:
    document = page.store.document
    cells = [[f"{cost:.4g}" for cost in row] for row in decisions.costs(document).tolist()]
    write_square(page, document.class_names, cells)


def _reject(page: Page) -> None:
    cost = page.store.document.settings.reject_cost
    page.value("Rejecting costs", "never done" if cost is None else f"{cost:.3g}")


def _pooling(page: Page) -> None:
    page.value("Pooled share", f"{page.store.document.settings.pooled_share:.2f}")


def _shrinkage(page: Page) -> None:
    page.value("γ", f"{page.store.analysis.shrinkage:.2f}")


def _axis(page: Page) -> None:
    axis = page.store.analysis.plane.axis
    page.value("Angle", f"{degrees(axis.weights):.1f}°" if axis and len(axis.weights) > 1 else "none")


def _whitening(page: Page) -> None:
    progress = page.store.document.instruments.whitening
    stages = {0: "as they are", TURNED: "turned", WHITENED: "white"}
    page.value("The data", stages.get(progress, "partly turned" if progress < TURNED else "partly white"))


def _true_gaussians(page: Page) -> None:
    true = [
        (index, each.truth.gaussian) for index, each in enumerate(page.store.document.classes) if each.truth
    ]
    for index, gaussian in true[: _MOST_VALUES // 3]:
        (mean, covariance), colour = gaussian_cells(gaussian, gaussian), page.class_colour(index)
        page.class_heading(index, "")
        page.line(
            page.named("μ", mean, colour), page.named("Σ" if len(mean) > 1 else "σ²", covariance, colour)
        )


def _other_samples(page: Page) -> None:
    page.value("Earlier boundaries", str(len(page.store.document.instruments.ghosts)))


def _plane(page: Page) -> None:
    for letter, name in zip("xy", page.store.analysis.axis_names, strict=False):
        page.note(f"{letter}: {name}", quiet=False)


def _features(page: Page) -> None:
    page.note(listed(page.store.document.features, _MOST_VALUES), quiet=False)


def _case(page: Page) -> None:
    case = page.store.document.case
    _write_values(page, {name: value if isinstance(value, str) else f"{value:.6g}" for name, value in case})


def _em(page: Page) -> None:
    steps = page.store.document.settings.em_steps
    page.value("Steps", "until it settles" if steps is None else str(steps))


def _scatter(page: Page) -> None:
    page.value("Drawn", page.store.document.show.scatter)


def _write_values(page: Page, values: dict[str, str]) -> None:
    for name, value in list(values.items())[:_MOST_VALUES]:
        page.value(name, value)
    if len(values) > _MOST_VALUES:
        page.note(f"The first {_MOST_VALUES} of {len(values):,}")


SETTINGS_CARDS: dict[FloatingName, tuple[str, Callable[[Page], None]]] = {
    "model": ("Model", _model),
    "priors": ("Priors", _priors),
    "cutoff": ("Cut-off", _cutoff),
    "costs": ("Loss matrix", _costs),
    "reject": ("Rejection", _reject),
    "pooling": ("Pooling", _pooling),
    "shrinkage": ("Shrinkage γ", _shrinkage),
    "axis": ("Axis", _axis),
    "whitening": ("Whitening", _whitening),
    "gaussian": ("True Gaussian", _true_gaussians),
    "resample": ("Other samples", _other_samples),
    "plane": ("Plane", _plane),
    "features": ("Features", _features),
    "case": ("New case", _case),
    "em": ("EM", _em),
    "scatter": ("Scatter", _scatter),
}
