"""Why a control cannot be used just now. Each gives the reason, or None if it can."""

from gdaviz.model.describing.remarks import why_no_posteriors, why_no_threshold
from gdaviz.ui.core.store import Store


def points(store: Store) -> str | None:
    return None if len(store.document.points) else "There are no points yet."


def table(store: Store) -> str | None:
    return None if store.document.table else "These points were not read from a table."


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


def other_plane(store: Store) -> str | None:
    return None if store.document.in_columns else many_features(store)


def biplot(store: Store) -> str | None:
    has_axes = store.document.plane.kind != "features" and not store.document.in_columns
    return many_features(store) or (None if has_axes else "Only Fisher's plane and PCA's have a biplot.")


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


def posteriors(store: Store) -> str | None:
    return why_no_posteriors(store.analysis.full)


def priors(store: Store) -> str | None:
    settings = store.document.settings
    return posteriors(store) or (None if settings.kind.takes_priors else f"{settings.title} takes no priors.")


def threshold(store: Store) -> str | None:
    return why_no_threshold(store.analysis.full)


def log_ratio(store: Store) -> str | None:
    return two_classes(store) or (None if store.analysis.full.has_log_ratio else threshold(store))


def plane(store: Store) -> str | None:
    return None if "plane" in store.document.show.stage else "This works on the plane, which is not on show."


def truth(store: Store) -> str | None:
    return None if store.analysis.truth else "There is no true Gaussian. Drag one out with the Gaussian tool."


def pictures(store: Store) -> str | None:
    return None if store.document.schema.picture else "This is for rows that are pictures."
