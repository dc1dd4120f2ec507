"""Documents that the tests of the file formats share."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from gdaviz.files.examples import load_example
from gdaviz.files.json_files import plain
from gdaviz.files.rules import rival_record
from gdaviz.files.tables import build_document, choose_roles, parse_table
from gdaviz.model.classifiers.linear import LinearClassifier
from gdaviz.model.classifiers.mixture import Mixture
from gdaviz.model.classifiers.neighbours import NearestNeighbours
from gdaviz.model.data.points import Points
from gdaviz.model.data.projection import Plane, Turned
from gdaviz.model.data.recipe import HandEdits, Patch
from gdaviz.model.data.table import DataTable
from gdaviz.model.data.variables import Variable
from gdaviz.model.document import Document, Titles, named_classes, plain_schema
from gdaviz.model.edits import (
    classes,
    data,
    decisions,
    keeping,
    options,
    picturing,
    points,
    preparing,
    reporting,
    sampling,
)
from gdaviz.model.estimation.reducer import Reducer
from gdaviz.model.samples.generators import CASES
from gdaviz.model.showing.annotations import Annotations, Text
from gdaviz.model.showing.display import Candidate, Show
from gdaviz.model.showing.viewport import Viewport
from gdaviz.model.write_up import Paragraph, Report

HOSTILE = (
    "=1+1",
    '"""\nimport os #',
    "\\input{x} 50% $&_^~",
    "@a,b;c",
    "猫 é β x₁ 🙂",
    "-1.5",
    "'); stop('x",
)


def document_of(values, labels, names="ABCDEFGH", features=None):
    values = np.array(values, float)
    return Document(
        points=Points.of(values, labels),
        classes=named_classes(names[: max(labels) + 1]),
        schema=plain_schema(features or [f"x{i}" for i in range(values.shape[1])], "class"),
    )


def hostile():
    labels = np.repeat(np.arange(len(HOSTILE)), 8)
    values = np.random.default_rng(1).normal(labels[:, None], 1, (len(labels), 2))
    return replace(document_of(values, labels, HOSTILE, HOSTILE[:2]), notes=HOSTILE)


def drawn():
    """A 2-D document in which nothing is left at its default."""
    document = CASES["three"].generate(size=6, seed=3)
    document = sampling.resample(document, document.points)
    fewer = document.points.without(np.array([1, 7])).with_labels(np.array([2]), -1)
    document = replace(
        classes.choose_priors(document, [0.5, 0.2, 0.3]),
        points=fewer.with_held_out(np.array([0, 9]), True),
        show=Show(
            "density",
            False,
            False,
            False,
            True,
            (0.5, 2.448),
            False,
            False,
            False,
            True,
            True,
            False,
            "log_ratio",
        ),
        home=Viewport(0.1, -2, 7, 1 / 3, equal=False),
        last_row=40,
        notes=("Two rows were left out.",),
    )
    document = options.show(document, coverage=True, equation=True, compare="overlay")
    document = options.show(
        document,
        compared=("fisher", "knn"),
        table=False,
        stage=("plane", "rank"),
        of_test=False,
        repeats=30,
        band=0.3,
        weighted=False,
        posterior_curves=True,
        posterior_of=None,
        orbit=(-40.0, 33.5),
        tilt=0.75,
        histogram_on_axis=True,
        decomposition=True,
        probe_shows="place",
        floating=("priors",),
    )
    document = options.folds(
        options.settings(document, neighbours=3, standardise=True, reject_cost=0.6), count=3, shuffle=False
    )
    for model in ("logistic", "least-squares", "knn"):
        document = options.add_ghost(document, options.choose_model(document, model).fit.rule, True, model)
    document = options.settings(
        document, divisor="mle", within="equal", axes=2, threshold=4, pooling=0.25, shrinkage=0.1
    )
    document = options.settings(document, towards="diagonal")
    return options.instruments(
        document,
        probes=((1.0, 2.0), (0.1, -3.0)),
        whitening=1.5,
        whitened_class=2,
        axis=(0.6, 0.8),
        pair=(2, 1),
        slice=((-1.0, 0.5), (2.0, 3.0)),
        annotations=Annotations((((0.0, 1.0), (2.0, 1.5)),), (Text((1.0, 1.0), "<b>far"),), (((0.5, 0.5),),)),
    )


def reduced():
    """Iris as three principal components, from a table with a text feature."""
    iris = load_example("iris")
    rows = zip(iris.points.values.tolist(), iris.points.labels, strict=True)
    lines = [
        f"{iris.class_names[label]},{'xyz'[n % 3]},{b},{c},{a}"
        for n, ((a, b, c, _), label) in enumerate(rows)
    ]
    document = document_from_text("\n".join(["species,kind,b,c,a", *lines]), "species", ["a", "kind", "b"])
    document = data.split(document, 0.2, 5)
    document = data.reduce(document, data.first_axes(document, "pca", 3, standardise=True))
    document = decisions.set_cost(document, 2, 1, 7.5)
    return data.choose_plane(
        options.choose_model(document, "lda"), Plane("pca", (2, 0), standardise=False, depth=1)
    )


def _needed(patch, added):
    places = np.flatnonzero(patch.cells.is_known | ~np.isin(patch.rows, added))
    return Patch(patch.rows[places], patch.cells.take(places))


def contents(value):
    """Plain values that are equal only where every field and every number is."""
    if isinstance(value, LinearClassifier | NearestNeighbours | Mixture):
        return plain(rival_record(value, value.classes))  # without what only saves time
    if isinstance(value, Document) and value.reduction and value.table:  # its scores are summed afresh
        own = value.points
        value = replace(
            value, points=Points.of(own.values.round(9) + 0.0, own.labels, own.held_out, own.rows)
        )
    if isinstance(value, HandEdits):  # a gap in an added row needs no patch
        value = replace(value, cells={name: _needed(each, value.added) for name, each in value.cells.items()})
        value = replace(value, cells={name: each for name, each in value.cells.items() if len(each.rows)})
    if isinstance(value, Patch):
        return value.rows.tolist(), value.cells.cells(np.arange(len(value.rows)))
    if isinstance(value, dict):
        return {name: contents(each) for name, each in value.items()}
    if isinstance(value, Variable):
        cells = value.cells(np.arange(len(value.is_known)))
        return (
            value.name,
            value.heading,
            value.position,
            value.missing,
            value.reason,
            value.strays,
            value.notes,
            cells,
            value.numbers is None,
        )
    if isinstance(value, DataTable):
        value = replace(value, variables=tuple(sorted(value.variables, key=lambda each: each.name)))
    if is_dataclass(value):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return tuple(map(contents, value))
    return value.tolist() if isinstance(value, np.ndarray) else value


def prepared():
    """A table with ids and gaps, with all of a recipe and a turned plane."""
    rng = np.random.default_rng(2)
    lines = [
        f"p{n},{a:.2f},{b:.2f},{'' if n == 4 else n % 7},{'xy'[n % 2]},{'uvw'[n % 3]}"
        for n, (a, b) in enumerate(rng.normal(3, 1, (60, 2)))
    ]
    document = document_from_text("\n".join(["id,a,b,c,sex,kind", *lines]), "kind")
    document = preparing.derive(document, "far", "log(a) * (b - mean(b))", as_feature=True)
    document = preparing.rename(preparing.tick(document, "sex", True), "a", "a (mm)")
    document = preparing.set_condition(
        preparing.set_condition(document, "where", "b < 4.2"), "test_where", "c == 3"
    )
    document = preparing.tick(preparing.set_label(preparing.set_label(document, "c"), "kind"), "c", True)
    turned = Turned((0.0,) * 5, ((1.0, 0.0), (0.0, 1.0), (0.5, 0.0), (0.0, 0.0), (0.0, 0.25)), 2.0)
    document = replace(
        classes.rename(document, 0, "first"), plane=Plane(in_columns=True, turned=turned), home=Viewport()
    )
    document = points.remove(points.relabel(document, np.array([1, 2]), 2), np.array([5]))
    document = points.hold_out(points.set_value(document, 0, 1, 9.0), np.array([7]), True)
    return replace(
        options.show(document, biplot=True),
        saves_whole_table=True,
        titles=Titles("Far <b>", (("b", "B, in mm"),)),
        case=(("b", 2.5), ("sex", "x")),
    )


def document_from_text(text, label=None, features=None):
    table = parse_table(text)
    return build_document(table, choose_roles(table, label, features))


def survey_text(people=10):
    """Three rows a person, with ids, free text, categories, and gaps that cost “pulse” all of one class."""
    rng, lines = np.random.default_rng(4), ["person,email,sex,consent,height,weight,pulse,group"]
    for row in range(3 * people):
        who, group = row // 3, row // 3 % 3
        height, weight, pulse = rng.normal([160 + 6 * group, 60 + 5 * group, 70], 5).round(1)
        cells = [f"Name{who}", f"n{who}@example.org", "fm"[who % 2], "no" if who in (1, 6) else "yes"]
        cells += [height, "" if row == 7 else weight, "" if group == 2 or row == 0 else pulse, "ABC"[group]]
        lines.append(",".join(map(str, cells)))
    return "\n".join(lines) + "\n"


def survey(features=("height", "weight")):
    return document_from_text(survey_text(), "group", list(features))


def pictured():
    """Turned and normalised pictures, with a new case and a result that was kept under another label."""
    digits = preparing.set_condition(load_example("digits"), "where", "row() <= 60")
    digits = preparing.set_label(preparing.derive(keeping.keep(digits), "odd", "row() % 2"), "odd")
    digits = picturing.set_case(picturing.normalise(picturing.turn(digits)), np.eye(8))
    digits = options.settings(digits, components=3, em_steps=4)
    digits = options.instruments(digits, candidate=Candidate((1.0, 2.0), (0.5, 3.0), 0.25))
    return options.show(digits, thumbnails=False, pictures_of="drawn", scatter="both", marks_best=False)


def written_up():
    """With groups, a selection, a kept result and a report of one's own."""
    rng = np.random.default_rng(5)
    lines = [
        f"{n // 4},{n % 2 + a:.2f},{n % 2 - b:.2f},{c:.2f},{'uv'[n % 2]}"
        for n, (a, b, c) in enumerate(rng.normal(size=(80, 3)))
    ]
    document = document_from_text("\n".join(["subject,a,b,c,kind", *lines]), "kind", ["a", "b", "c"])
    document = keeping.keep(
        data.set_reducer(preparing.set_groups(document, "subject"), Reducer("pca", 2, False))
    )
    document = options.show(
        options.folds(data.set_reducer(document, Reducer("stepwise")), permutations=19), correlations=False
    )
    parts = (
        Paragraph("Mine <b>\n\nToo"),
        "errors",
        reporting.figure_of(options.stage(document, "roc"), "A & B"),
    )
    return replace(document, report=Report("Title", "Author", parts), home=Viewport())
