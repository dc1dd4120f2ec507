"""Why a control cannot be used just now. Each gives the reason, or None if it can."""

from gdaviz.ui.core.store import Store


def points(store: Store) -> str | None:
    return None if len(store.document.points) else "There are no points yet."


def selection(store: Store) -> str | None:
    return None if len(store.selection) else "Select some points first, with the Move tool."


def fit(store: Store) -> str | None:
    return None if store.document.points.moments else "There are no labelled points yet."


def two_classes(store: Store) -> str | None:
    return None if len(store.document.points.moments) > 1 else "This needs points of two classes."


def two_features(store: Store) -> str | None:
    return None if store.document.dimension > 1 else "This needs two features, and these data have one."


def many_features(store: Store) -> str | None:
    return None if store.document.dimension > 2 else "This is for data with more than two features."


def gaussians(store: Store) -> str | None:
    return two_features(store) or (
        None if store.analysis.plane.gaussians else "This needs a class with points."
    )


def axis(store: Store) -> str | None:
    equal_means = "The means are equal: there is no Fisher axis."
    return two_features(store) or two_classes(store) or (None if store.analysis.plane.axis else equal_means)


def boundary(store: Store) -> str | None:
    return (
        None if len(store.analysis.plane.gaussians) > 1 else "There is no boundary yet: it takes two classes."
    )


def threshold(store: Store) -> str | None:
    if len(store.analysis.full.classes) > 2:
        return "A threshold needs exactly two classes. With more, the priors do its job."
    return boundary(store) or (
        None if store.analysis.full.has_threshold else "A prior of 0 leaves no choice to tilt."
    )


def threshold_and_rows(store: Store) -> str | None:
    return two_classes(store) or threshold(store)


def truth(store: Store) -> str | None:
    return None if store.analysis.truth else "There is no true Gaussian. Drag one out with the Gaussian tool."
