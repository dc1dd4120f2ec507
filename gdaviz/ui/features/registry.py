"""The table of features. The instruments stand in the left panel in this order."""

from gdaviz.figure.pane import Pane
from gdaviz.ui.features import (
    annotations,
    axis,
    blend,
    case,
    classes,
    compare,
    conventions,
    decisions,
    editing,
    estimates,
    files,
    floating,
    judging,
    layers,
    pictures,
    planes,
    priors,
    probe,
    stage,
    truth,
    whitening,
)
from gdaviz.ui.plot.tool import Grip

FEATURES = [
    each.FEATURE
    for each in (
        probe,
        whitening,
        blend,
        priors,
        decisions,
        axis,
        compare,
        truth,
        estimates,
        case,
        conventions,
        files,
        editing,
        classes,
        layers,
        stage,
        planes,
        judging,
        pictures,
        annotations,
        floating,
    )
]
INSTRUMENTS = {each.name: each for each in FEATURES if each.form}


def instrument_grips(pane: Pane) -> list[Grip]:
    """List what the instruments offer to drag. They belong to the document's own plane."""
    return [grip for each in FEATURES for grip in each.grips(pane)] if pane.is_own_plane else []
