"""What becomes of the picture when the features or the label change."""

from dataclasses import replace

from gdaviz.model.data.projection import Plane
from gdaviz.model.document import Document
from gdaviz.model.showing.display import Instruments, Orientation


def reframed(document: Document, before: Document, is_same_label: bool) -> Document:
    """Keep the picture where it still shows the same two columns, and otherwise frame the new one."""
    is_alike = document.features == before.features and document.schema.derived == before.schema.derived
    follows_label = document.dimension > 2 and document.plane.kind == "fisher" and not document.in_columns
    if is_alike and not before.has_fixed_reduction and (is_same_label or not follows_label):
        return document
    is_curved = (
        document.schema.has_two_inputs
        and not document.reduction
        and (before.in_columns or document.dimension > 2)
    )
    document = replace(
        document,
        classes=tuple(replace(each, truth=None) for each in document.classes),
        plane=replace(before.plane, in_columns=is_curved, turned=None),
    )
    shows_same_pair = len(_shown(document)) == 2 and _shown(document) == _shown(before)
    if shows_same_pair and (is_curved or not document.schema.derives_features):
        return replace(document, instruments=replace(document.instruments, axis=None, whitening=0.0))
    show = document.show
    if show.compare == "planes" and document.dimension <= 2:
        show = replace(show, compare="off")
    return replace(
        document,
        plane=_plane_after(document, before),
        show=show,
        instruments=Instruments(),
        home=None,
        orientation=Orientation(),
    )


def _shown(document: Document) -> tuple[str, ...]:
    if document.in_columns:
        return tuple(each.name for each in document.schema.inputs)
    return document.features


def _plane_after(document: Document, before: Document) -> Plane:
    """Return the first two axes, but keep in sight any feature that was, if it is still a feature."""
    if document.plane.kind != "features" or before.dimension <= 2 or document.dimension < 2:
        return replace(document.plane, axes=(0, 1))
    in_sight = [before.features[each] for each in before.plane.axes if each < before.dimension]
    staying = [name for name in in_sight if name in document.features]
    first, second, *_ = dict.fromkeys([*staying, *document.features])
    return replace(document.plane, axes=(document.features.index(first), document.features.index(second)))
