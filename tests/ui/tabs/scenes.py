"""Documents in the states that the tabs must cope with, and ways to drive and read a tab."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QPoint, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, named_classes, plain_schema
from gdaviz.model.edits import classes, data, options, points
from gdaviz.model.samples.generators import CASES


def cloud(names="AB", dimension=2, each=30, scale=1.0, offset=0.0, gap=1.6):
    rng = np.random.default_rng(7)
    parts = [
        rng.normal(size=(each, dimension)) * rng.uniform(0.6, 1.5, dimension)
        + gap * rng.normal(size=dimension)
        for _ in names
    ]
    features = ("x₁", "x₂") if dimension == 2 else [f"feature {i + 1}" for i in range(dimension)]
    return Document(
        points=Points.of(np.vstack(parts) * scale + offset, np.repeat(np.arange(len(names)), each)),
        classes=named_classes(list(names)),
        schema=plain_schema(features, "class"),
        home=None,
    )


def with_truth():
    return options.show(CASES["different"].generate(), truth=True)


SCENES = {
    "empty": Document,
    "one point": lambda: points.add(Document(), [1, 2], 0),
    "one point each": lambda: points.add(Document(), [[1, 2], [3, 1]], [0, 1]),
    "one class": lambda: cloud("A"),
    "borrowing": lambda: points.add(classes.add(cloud()), [[1, 2], [2, 2.5]], 2),
    "unlabelled": lambda: points.add(Document(), [[1, 2], [3, 1]], -1),
    "three": CASES["three"].generate,
    "truth": with_truth,
    "truth alone": lambda: points.clear(with_truth()),
    "lda": lambda: options.settings(cloud(), model="lda", threshold=4.0),
    "fisher": lambda: options.instruments(options.settings(cloud(), model="fisher"), axis=(0.6, 0.8)),
    "zero priors": lambda: classes.choose_priors(cloud("ABC"), [0, 0, 1]),
    "zero prior": lambda: classes.choose_priors(cloud(), [0, 1]),
    "equal means": lambda: points.add(Document(), [[1, 0], [-1, 0], [0, 1], [0, -1]], [0, 0, 1, 1]),
    "split": lambda: data.split(cloud("ABC", each=60), 0.3, 1),
    "1 feature": lambda: cloud(dimension=1),
    "4 features": lambda: replace(
        cloud(["setosa", "versicolor", "virginica"], 4, 50, gap=1), notes=("Left out “Id”: row numbers.",)
    ),
    "30 features": lambda: cloud(dimension=30, each=100, gap=0.3),
    "60 features": lambda: cloud("ABC", dimension=60, each=10),
    "11 classes": lambda: cloud([str(i + 1) for i in range(11)], each=48),
    "64 classes": lambda: cloud([f"c{i}" for i in range(64)], each=5),
    "odd names": lambda: cloud(["<b>bold</b> & $x^2$ \\frac{", "very long name " * 20, "日本語 🙂"]),
    "tiny": lambda: cloud(scale=1e-9),
    "far": lambda: cloud(scale=0.1, offset=1e7),
    "huge": lambda: cloud(scale=1e90),
}


def settle():
    """The store's timer, and then the painting that it causes."""
    for _ in range(3):
        QApplication.processEvents()


def figures_after(label, text, count=1):
    """The first numbers that follow the label."""
    rest = text[text.index(label) + len(label) :].replace("−", "-").replace("- ", "-")
    return [float(each) for each in re.findall(r"-?\d+\.?\d*", rest)[:count]]


def click_cell(qtbot, view, row, column, modifier=Qt.KeyboardModifier.NoModifier):
    place = view.visualRect(view.model().index(row, column)).center()
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, place)
    settle()


def painted_text(widget):
    """All that the widget hands to a painter as text, caught in an SVG."""
    buffer, generator = QBuffer(), QSvgGenerator()
    generator.setOutputDevice(buffer)
    with QPainter(generator) as painter:
        widget.render(painter, QPoint())
    texts = ElementTree.fromstring(bytes(buffer.data().data())).iter("{http://www.w3.org/2000/svg}text")
    return " ".join(each.text or "" for each in texts)
