"""The choices on which textbooks and programs differ."""

from typing import Any

from gdaviz.model.edits import options
from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.form import Binding, Form

_DIVISORS = {"unbiased": "n − 1, as R", "mle": "n, as scikit-learn"}
_WITHIN = {"pooled": "pooled", "equal": "classes count equally"}
_CONTOURS = {
    (1.0,): "d = 1",
    (1.0, 2.0): "d = 1, 2",
    (1.0, 2.0, 3.0): "d = 1, 2, 3",
    (1.1774100225154747, 2.447746830680816): "50% and 95%",
}


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)

    def setting(field: str, title: str, help: str, **more: Any) -> Binding:
        return Binding(
            title,
            help,
            lambda document: getattr(document.settings, field),
            lambda document, value: options.settings(document, **{field: value}),
            **more,
        )

    def axis_counts(_: object) -> dict[int, str]:
        document = store.document
        most = max(min(len(document.points.moments) - 1, document.dimension), document.settings.axes)
        return {count: str(count) for count in range(1, min(most, 64) + 1)}

    divisor = setting(
        "divisor", "Divisor", "What a scatter matrix is divided by: unbiased, or maximum likelihood"
    )
    within = setting(
        "within", "Fisher's spread", "The within-class spread that Fisher's criterion divides by"
    )
    axes = setting(
        "axes",
        "Fisher axes",
        "How many axes Fisher's model classifies on. With all of them it is LDA.",
        why_not=lambda _: None if store.document.settings.kind.on_axes else "This is for Fisher's model.",
    )
    contours = Binding(
        "Contour distances",
        "The Mahalanobis distances at which contours are drawn",
        lambda document: document.show.distances,
        lambda document, distances: options.show(document, distances=distances),
    )
    for text, choice in (
        ("Divisor", built.choice(divisor, _DIVISORS)),
        ("Spread", built.choice(within, _WITHIN)),
        ("Axes", built.choice(axes, axis_counts)),
        ("Contours", built.choice(contours, _CONTOURS)),
    ):
        built.row(text, choice, stretches=(1, 2))
    return built


FEATURE = Feature("conventions", title="Conventions", form=form)
