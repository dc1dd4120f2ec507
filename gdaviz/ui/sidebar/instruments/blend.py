"""Pooling and shrinkage: the models between QDA, LDA, naive Bayes and the nearest mean."""

from gdaviz.figure.numbers import fixed
from gdaviz.model.edits import options
from gdaviz.ui.commands.actions import Actions
from gdaviz.ui.controls.form import Bound, Form
from gdaviz.ui.store import Store

_TARGETS = {"diagonal": "to diagonal", "sphere": "to sphere"}


def form(store: Store, actions: Actions) -> Form:
    built = Form(store)
    pooling = Bound(
        "Pooling",
        "λ: how far each class's covariance is drawn towards the pooled one",
        lambda document: document.settings.pooled_share,
        lambda doc, value: options.blend(doc, value, doc.settings.shrinkage),
    )
    shrinkage = Bound(
        "Shrinkage",
        "γ: how far each covariance is drawn towards a sphere, or towards its own diagonal",
        lambda _: store.analysis.shrinkage,
        lambda doc, value: options.blend(doc, doc.settings.pooled_share, value),
    )
    towards = Bound(
        "Shrinkage target",
        "What full shrinkage leaves of a covariance",
        lambda document: document.settings.towards,
        lambda document, target: options.settings(document, towards=target),
    )
    built.row("Pooling λ", built.field(pooling, fixed), stretches=(1, 0))
    built.row(built.slider(pooling, 0, 1))
    built.ends("own (QDA)", "pooled (LDA)")
    built.row("Shrinkage γ", built.field(shrinkage, fixed), stretches=(1, 0))
    built.row(built.slider(shrinkage, 0, 1))
    built.row(built.choice(towards, _TARGETS), built.button(actions["shrink-automatically"], "Automatic"))
    for stops in (("QDA", "LDA"), ("Naive Bayes", "Nearest mean")):
        built.row(*(built.button(actions[f"glide-{stop}"]) for stop in stops))
    return built
