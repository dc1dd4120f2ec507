"""The choices on which textbooks and programs differ."""

from gdaviz.ui.core.store import Store
from gdaviz.ui.features.feature import Feature
from gdaviz.ui.widgets.actions import Actions
from gdaviz.ui.widgets.binding import setting, shown
from gdaviz.ui.widgets.form import Form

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

    divisor = setting(
        "divisor", "Divisor", "What a scatter matrix is divided by: unbiased, or maximum likelihood"
    )
    within = setting(
        "within", "Fisher's spread", "The within-class spread that Fisher's criterion divides by"
    )
    contours = shown(
        "distances", "Contour distances", "The Mahalanobis distances at which contours are drawn"
    )
    for text, choice in (
        ("Divisor", built.choice(divisor, _DIVISORS)),
        ("Spread", built.choice(within, _WITHIN)),
        ("Contours", built.choice(contours, _CONTOURS)),
    ):
        built.row(text, choice, stretches=(1, 2))
    return built


FEATURE = Feature("conventions", title="Conventions", form=form)
