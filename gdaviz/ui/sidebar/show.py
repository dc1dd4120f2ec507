"""Which layers the plot shows."""

from gdaviz.model.display import GROUND_TITLES
from gdaviz.model.edits import options
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Bound, Form
from gdaviz.ui.store import Store

_PAIRS = (
    ("show-boundaries", "show-contours"),
    ("show-means", "show-errors"),
    ("show-fisher-axis", "show-histogram"),
)


def show_form(store: Store, actions: Actions) -> Form:
    form = Form(store)
    ground = Bound(
        "Shading",
        "What lies under the points",
        lambda document: document.show.ground,
        lambda document, chosen: options.show(document, ground=chosen),
    )
    form.row(form.choice(ground, GROUND_TITLES))
    for names in _PAIRS:
        form.row(*(form.check(actions[name]) for name in names))
    form.row(form.check(actions["equal-scales"]))
    return form
