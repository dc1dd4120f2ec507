"""The examples that ship with gdaviz: real measurements, the standard cases, and the lessons."""

import csv
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.resources import resource
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes, plain_schema
from gdaviz.model.edits import options
from gdaviz.model.edits.data import first_layers
from gdaviz.model.edits.following import with_table
from gdaviz.model.edits.picturing import set_format
from gdaviz.model.samples.generators import CASES
from gdaviz.model.samples.lamp import lit_objects
from gdaviz.model.settings import Settings

EXAMPLE_PREFIX = "example:"

_MEASURED = (
    ("iris", "Iris", "Fisher's 150 flowers: three species, four measurements"),
    ("wine", "Wine", "178 wines of three cultivars in 13 features, for Fisher against PCA"),
    ("penguins", "Penguins", "342 Antarctic penguins of three species: bill, flipper and body mass"),
    (
        "tumours",
        "Breast tumours",
        "569 biopsies, benign or malignant, in ten features of their cells' nuclei",
    ),
    (
        "digits",
        "Handwritten digits",
        "1,797 pictures of 8 × 8 pixels: their means, new ones drawn, and your own",
    ),
)


_OVERLAID = {"compare": "overlay", "table": False}
_STAGING: dict[str, tuple[str | None, dict[str, object]]] = {
    "spheres": ("nearest-mean", {}),
    "tilted": ("lda", {}),
    "unequal": ("lda", {}),
    "pca-misleads": ("fisher", {"histogram_on_axis": True}),
    "skewed": ("lda", _OVERLAID | {"compared": ("lda", "logistic")}),
    "far-cluster": ("least-squares", _OVERLAID | {"compared": ("logistic", "least-squares")}),
    "masking": ("least-squares", {}),
    "digits": ("lda", {}),
    "lamp": ("lda", {"compare": "planes"}),
    "low-rank": ("fisher", {"stage": ("plane", "rank")}),
}


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    shows: str
    group: str  # a heading in the gallery
    load: Callable[[], Document]


def examples() -> list[Example]:
    return list(_in_turn())


def _in_turn() -> Iterator[Example]:
    """Yield the examples. The lessons come last, and are read only when they are reached."""
    yield from data_sets()
    for name in lesson_names():
        lesson = shipped_lesson(name)
        for number, step in enumerate(lesson.steps, 1):
            shows = f"{lesson.title}, step {number}: {step.title}"
            yield Example(f"{name}-{number}", step.title, shows, "Lessons", partial(getattr, step, "scene"))


def data_sets() -> list[Example]:
    return [
        *(Example(*about, "Real data", partial(_measurements, about[0])) for about in _MEASURED),
        Example(
            "lamp",
            "A moving lamp",
            "Three objects in changing light: components follow the lamp, and Fisher's axes the object",
            "Standard cases",
            lit_objects,
        ),
        *(
            Example(name, case.title, case.shows, "Standard cases", case.generate)
            for name, case in CASES.items()
        ),
    ]


def load_example(name: str) -> Document:
    for example in _in_turn():
        if example.name == name:
            return example.load()
    raise InputError(f"There is no example named “{name}”.", "List them with: gdaviz examples")


def staged_example(name: str) -> Document:
    """Load an example as the window opens it: on the model and the view that it is about."""
    document = load_example(name)
    model, shown = _STAGING.get(name, (None, {}))
    return options.show(options.choose_model(document, model) if model else document, **shown)


def _measurements(name: str) -> Document:
    """Read a bundled table. It is known to be plain, so the slow imports of the reader are spared."""
    (*features, label), *rows = csv.reader(resource(f"examples/{name}.csv").read_text("utf-8").splitlines())
    names = sorted({row[-1] for row in rows})
    document = Document(
        points=Points.of(np.array([row[:-1] for row in rows], float), [names.index(row[-1]) for row in rows]),
        classes=named_classes(names),
        schema=plain_schema(features, label),
        drawn=False,
        settings=Settings(),
        home=None,
    )
    document = with_table(document, name)
    if name == "digits":
        return set_format(replace(document, show=first_layers(len(names))), PictureFormat(8, 8))
    return document


def lesson_names() -> list[str]:
    """List the shipped lessons' names in the order of the course."""
    return list(_lesson_files())


@cache
def shipped_lesson(name: str) -> Lesson:
    from gdaviz.files.lessons.storing import load_lesson  # slow to import

    return load_lesson(_lesson_files()[name])


def _lesson_files() -> dict[str, Path]:
    """Find the files, which are named by their place in the course and then by their own name."""
    files = {tuple(path.stem.split("-", 1)): path for path in resource("lessons").glob(f"*{LESSON_SUFFIX}")}
    return {name: files[place, name] for place, name in sorted(files, key=lambda each: int(each[0]))}
