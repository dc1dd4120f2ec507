"""What is wrong with the way that the window has given out its room."""

from itertools import combinations

import numpy as np
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton, QLabel, QToolButton, QWidget

from gdaviz.figure.labels import boxes_of
from gdaviz.figure.marks import Label, Lines, Rect
from gdaviz.figure.pane import at_small_steps
from gdaviz.ui.widgets.text.text_view import TextView


def flat(marks):
    for mark in marks:
        yield from flat(mark.marks) if hasattr(mark, "marks") else [mark]


def text_faults(marks, page, style):
    labels = [mark for mark in flat(marks) if isinstance(mark, Label) and mark.text.strip()]
    boxes = [(label.text, [box.grown(-1) for box in boxes_of(label, style)]) for label in labels]
    for text, own in boxes:
        if "…" in text[:-1] or not all(page.contains(box) for box in own):
            yield f"“{text}” is cut"
    for (first, own), (second, other) in combinations(boxes, 2):
        if any(a.overlaps(b) for a in own for b in other):
            yield f"“{first}” lies on “{second}”"


def pane_faults(pane, marks, style):
    frame, points = pane.transform.rect, pane.transform.to_page(pane.points.values)
    inside = [mark for each in marks if getattr(each, "rect", None) == frame for mark in flat([each])]
    curves = [mark for mark in inside if isinstance(mark, Lines) and mark.colour.alpha == 255]
    paths = [at_small_steps(path.clip(-5e3, 5e3), 3) for each in curves for path in each.paths if len(path)]
    x, y = np.concatenate([points, *paths]).T
    written = {each.text for each in pane.document.instruments.annotations.texts}
    for label in inside:
        if isinstance(label, Label) and label.text not in written and label.align == 0.5:
            (box,) = boxes_of(label, style)
            if ((x > box.left) & (x < box.right) & (y > box.top) & (y < box.bottom)).any():
                yield f"“{label.text}” covers a point or a curve"


def span(pane):
    """The larger of the shares of the frame's width and height that its points and ellipses take."""
    corners = [pane.points.values]
    gaussians = [
        *pane.fit.gaussians.values(),
        *(pane.analysis.truth.gaussians if pane.analysis.truth else ()),
    ]
    for each in gaussians:
        angles = np.linspace(0, 2 * np.pi, 40)
        circle = np.array([np.cos(angles), np.sin(angles)])[: pane.dimension]
        ring = each.mean + 2.5 * (np.linalg.cholesky(each.covariance) @ circle).T
        corners.append(np.pad(ring, ((0, 0), (0, 2 - pane.dimension))))
    on_page = pane.transform.to_page(np.concatenate(corners))
    return (np.ptp(on_page, axis=0) / pane.transform.rect[2:])[: pane.dimension].max()


def layout_faults(window):
    style, canvas, cards = window.store.style, window.canvas, window.canvas.cards
    for row in (canvas, window.centre.charts):
        if row.isVisible():
            yield from text_faults(row.marks, row.page, style)
    for card in cards.drawn:
        if card.isVisible():
            yield from text_faults(card.marks, Rect(0, 0, card.width(), card.height()), style)
    for pane in canvas.panes:
        yield from pane_faults(pane, canvas.marks, style)
        if len(pane.points) > 9 and span(pane) < 2 / 3:
            yield f"the data span {span(pane):.0%} of their frame"
    parts = [each for each in (canvas, window.centre.charts, *cards.cards, *cards.drawn) if each.isVisible()]
    rects = [(each.accessibleName(), QRect(each.mapTo(window, QPoint()), each.size())) for each in parts]
    for (first, own), (second, other) in combinations(rects, 2):
        if own.intersects(other):
            yield f"{first} lies on {second}"
    if cards.isVisible() and cards.verticalScrollBar().maximum():
        yield f"the cards do not all fit: {[rect.getRect() for _, rect in rects]}"
    yield from widget_faults(window)


def visible(window, kind):
    return filter(QWidget.isVisible, window.findChildren(kind))


def widget_faults(window):
    for each in visible(window, QAbstractButton):
        has_text = each.text() and not (isinstance(each, QToolButton) and not each.icon().isNull())
        needed = each.fontMetrics().horizontalAdvance(each.text().replace("&", ""))
        if has_text and needed + (18 if each.inherits("QCheckBox") else 4) > each.width():
            yield f"the button “{each.text()}” is cut"
    for each in visible(window, QLabel):
        if each.text() and not each.wordWrap() and each.sizeHint().width() > each.width() + 1:
            yield f"the label “{each.text()}” is cut"
    for each in visible(window, TextView):
        for block in each.blocks:
            for placed in block.placed:
                if "…" in placed.glyphs.written.rstrip("…"):
                    yield f"“{placed.text}” is cut"
    if window.toolbar.sizeHint().width() > window.toolbar.width():
        yield "the toolbar spills over"
