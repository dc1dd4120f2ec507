"""Keeping a model with its features for the table of models, and going back to one."""

from dataclasses import replace

from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.wording import listed, plural
from gdaviz.model.classifiers.models import MODELS
from gdaviz.model.document import Document
from gdaviz.model.edits import data, picturing, preparing
from gdaviz.model.edits.following import with_table
from gdaviz.model.settings import Settings
from gdaviz.model.write_up import MOST_KEPT, KeptResult

_LONGEST_LIST = 44  # letters of features' names in a title
_MOST_NAMED_BY_FIRST = 60  # features; among more, such as pixels, the first one's name says nothing


def present_result(document: Document) -> KeptResult:
    """Describe the model in use, without the costs and the rejection, by which every result is judged."""
    plain = replace(document.settings, threshold=1.0, costs=None, reject_cost=None)
    unused = {name for kind in MODELS.values() for name in kind.options} - {*plain.kind.options, "ddof"}
    plain, picture = (
        replace(plain, **{name: getattr(Settings(), name) for name in unused}),
        document.schema.picture,
    )
    features = tuple(preparing.feature_columns(document))
    return KeptResult(plain, features, document.reducer, bool(picture and picture.normalised))


def why_not_kept(document: Document) -> str | None:
    if len(document.points.moments) < 2:
        return "There is no result yet: it takes two classes."
    if present_result(document) in document.kept:
        return "This result is kept already."
    if len(document.kept) >= MOST_KEPT:
        return f"At most {MOST_KEPT} results are kept. Forget one first."
    return preparing.why_not_prepared(document)


def keep(document: Document) -> Document:
    if reason := why_not_kept(document):
        raise InputError(reason)
    kept = *document.kept, present_result(document)
    return replace(with_table(document), kept=kept, show=replace(document.show, table=True))


def forget(document: Document) -> Document:
    """Forget the kept result that is in use, or else the last."""
    present = present_result(document)
    left = tuple(each for each in document.kept if each != present)
    return replace(document, kept=document.kept[:-1] if left == document.kept else left)


def bring_back(document: Document, result: KeptResult) -> Document:
    now, present = document.settings, present_result(document)
    if (present.features, present.reducer) != (result.features, result.reducer):
        plain = data.set_reducer(document, None)
        chosen = preparing.choose(plain, result.features, preparing.label_column(plain))
        document = data.set_reducer(chosen, result.reducer)
    if document.schema.picture and present.normalised != result.normalised:
        document = picturing.normalise(document, result.normalised)
    settings = replace(result.settings, threshold=now.threshold, costs=now.costs, reject_cost=now.reject_cost)
    return replace(document, settings=settings)


def title_of(result: KeptResult) -> str:
    settings, names = result.settings, listed(result.features, len(result.features))
    model = settings.title
    if settings.kind.titled:
        model = settings.kind.titled(settings.neighbours, *settings.options).replace(" nearest", "")
    if result.normalised:
        model += ", normalised,"
    if result.reducer and result.reducer.kind == "pca":
        return f"{model} on {result.reducer.title}"
    if len(result.features) > _MOST_NAMED_BY_FIRST:
        names = plural(len(result.features), "feature")
    elif len(names) > _LONGEST_LIST:
        names = f"{result.features[0]} and {plural(len(result.features) - 1, 'other')}"
    return f"{model}, {result.reducer.title}" if result.reducer else f"{model} on {names}"
