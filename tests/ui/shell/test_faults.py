import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from gdaviz.figure.pane import Pane
from gdaviz.files.scene import load_scene
from gdaviz.model.analysis import Analysis
from gdaviz.model.edits import points
from gdaviz.ui.core.guards import contained
from gdaviz.ui.plot.painter import MarkPainter
from gdaviz.ui.shell import faults
from gdaviz.ui.shell.application import answer_fault
from gdaviz.ui.shell.faults import catching_faults, log_path
from gdaviz.ui.tools.clicks import PointTool
from tests.ui.hand import naming
from tests.ui.io.copies import cloud, same


def fail(*_):
    raise ZeroDivisionError("on purpose")


def entries():
    return log_path().read_text("utf-8").count("Traceback")


def in_a_thread():
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()


@pytest.mark.parametrize("cause", [lambda: QTimer.singleShot(0, fail), in_a_thread])
def test_a_fault_cancels_the_drag_and_drawing_goes_on(hand, cause):
    with catching_faults(answer_fault):
        hand.drag((0, 0), (1, 1), release=False)
        size = hand.window.canvas.size()
        cause()
        with contained():  # older PySide hands it to whoever called processEvents
            hand.settle()
        hand.settle()
        assert hand.store.gesture is None and not len(hand.document.points)
        assert hand.window.notice.isVisible() and QApplication.activeModalWidget() is None
        assert hand.window.canvas.hasFocus() and hand.window.canvas.size() == size
        hand.release_at(hand.page((1, 1)))
        hand.click((2, -2))
    assert len(hand.document.points) == 1
    assert "ZeroDivisionError: on purpose" in log_path().read_text("utf-8")


def test_a_fault_in_an_event_handler_is_caught(hand, monkeypatch):
    monkeypatch.setattr(PointTool, "press", fail)
    with catching_faults(answer_fault):
        QTimer.singleShot(0, lambda: hand.press_at((200, 300)))
        hand.settle()
    assert entries() == 1 and hand.window.notice.isVisible()


def test_a_fault_in_every_frame_is_told_once_and_stays_closed(hand, monkeypatch, qtbot):
    paints = []
    with catching_faults(answer_fault), monkeypatch.context() as patch:
        patch.setattr(MarkPainter, "_label", lambda *_: fail(paints.append(1)))
        for count in range(10):
            hand.window.canvas.viewport().update()
            qtbot.waitUntil(lambda count=count: len(paints) > count)
        assert len(paints) >= 10 and hand.window.notice.isVisible()
        hand.window.notice.hide()
        hand.settle()
        count = len(paints)
        hand.settle()
        assert len(paints) == count and not hand.window.notice.isVisible()
    assert entries() == 1
    hand.click((1, -1))
    assert hand.picture().std() > 0 and len(hand.document.points) == 1


@pytest.mark.parametrize("broken", ["fit", "figure"])
def test_undo_and_saving_outlive_a_document_that_cannot_be_shown(hand, monkeypatch, qtbot, tmp_path, broken):
    hand.show(cloud(20))
    before, picture = hand.document, hand.picture()
    owner, name = (Analysis, "_in_plane") if broken == "fit" else (Pane, "of")
    work = getattr(owner, name)

    def unless_edited(analysis, *more, **options):
        return (work if len(analysis.document.points) == 20 else fail)(analysis, *more, **options)

    monkeypatch.setattr(owner, name, unless_edited)
    with catching_faults(answer_fault):
        hand.store.apply("Add", lambda document: points.add(document, np.ones(2), 0))
        hand.settle()
        assert hand.window.notice.isVisible()
        with hand.answering(naming(tmp_path / "rescued.gdaviz")):
            hand.keys("Ctrl+S")
        assert same(load_scene(tmp_path / "rescued.gdaviz"), hand.document) and hand.document is not before
        hand.keys("Ctrl+Z")
    assert hand.document is before and np.array_equal(hand.picture(), picture)


def test_a_fault_in_saving_keeps_the_window_open(hand, when_asked, monkeypatch):
    hand.click((1, 1))
    monkeypatch.setattr(hand.window.files, "save", fail)
    when_asked("Save")
    with catching_faults(answer_fault):
        hand.keys("Ctrl+Q")
    assert hand.window.isVisible() and hand.window.notice.isVisible()


def test_the_log_is_bounded(hand, monkeypatch):
    monkeypatch.setattr(faults, "LOG_BYTES", 2000)
    with catching_faults(answer_fault):
        for number in range(200):
            sys.excepthook(type(f"Fault{number}", (Exception,), {}), None, None)
    assert 2000 < sum(log.stat().st_size for log in log_path().parent.glob("*.log")) < 4400


def test_the_notice_comes_even_where_no_log_can_be_written(hand):
    log_path().mkdir()
    with catching_faults(answer_fault):
        in_a_thread()
        hand.settle()
    assert hand.window.notice.isVisible()
