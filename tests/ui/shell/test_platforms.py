"""What other systems, keyboards and screens send, as simulated events."""

import sys

import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QFileOpenEvent, QKeyEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox, QTableView

from gdaviz.cli import windowed
from gdaviz.files.examples import load_example
from gdaviz.files.scene import save_scene
from gdaviz.ui.shell import application
from gdaviz.ui.shell.application import FileOpener
from gdaviz.ui.shell.window import open_windows
from tests.ui.hand import PLAIN

CONTROL = Qt.KeyboardModifier.ControlModifier


def scroll(hand, x, y, modifiers=PLAIN):
    at, phase = QPointF(300, 200), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, at, QPoint(), QPoint(x, y), Qt.MouseButton.NoButton, modifiers, phase, False)
    before = hand.store.viewport
    QApplication.sendEvent(hand.window.canvas.viewport(), event)
    after = hand.store.viewport
    return (
        "zoom" if after.width != before.width else (np.sign(after.x - before.x), np.sign(after.y - before.y))
    )


def test_on_windows_two_fingers_pan_and_a_wheel_or_a_pinch_zooms(hand, monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert [scroll(hand, 0, 120), scroll(hand, 0, 17), scroll(hand, -30, 0)] == ["zoom", (0, 1), (1, 0)]
    assert scroll(hand, 0, 17, CONTROL) == "zoom"


@pytest.fixture
def touch(hand):
    device, handle = QTest.createTouchDevice(), hand.window.windowHandle()

    def send(*fingers):
        sequence = QTest.touchEvent(handle, device, False)
        for number, (how, x, y) in enumerate(fingers):
            getattr(sequence, how)(number, hand.window.canvas.mapTo(hand.window, QPoint(x, y)), handle)
        sequence.commit()
        hand.settle()

    return send


def test_a_finger_adds_a_point_and_a_pinch_adds_none(hand, touch):
    touch(("press", 300, 300))
    touch(("move", 320, 310))
    touch(("release", 320, 310))
    assert hand.page(hand.document.points.values[0]) == pytest.approx([320, 310], abs=1)
    width = hand.store.viewport.width
    touch(("press", 400, 200))
    touch(("move", 400, 200), ("press", 500, 200))
    touch(("move", 350, 200), ("move", 550, 200))
    touch(("release", 350, 200), ("release", 550, 200))
    assert (len(hand.document.points), hand.store.gesture) == (1, None)
    assert hand.store.viewport.width == pytest.approx(width / 2)


@pytest.mark.parametrize(
    ("platform", "codes"), [("linux", (46, 11, 52)), ("win32", (38, 3, 44)), ("darwin", (37, 19, 6))]
)
def test_shortcuts_go_by_the_keys_place_on_cyrillic_and_azerty(hand, monkeypatch, platform, codes):
    def press(character, code, modifiers=PLAIN):
        event = QKeyEvent(QEvent.Type.KeyPress, ord(character.upper()), modifiers, code, code, 0, character)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            QApplication.sendEvent(hand.window.canvas, event)
        hand.settle()

    press("д", codes[0])
    press("é", codes[1])
    assert (hand.document.settings.model, hand.store.current_class) == ("lda", 1)
    press("я", codes[2], CONTROL)
    assert hand.document.settings.model == "qda"


def test_finder_opens_each_file_in_an_empty_window(qtbot, tmp_path):
    opener = FileOpener()
    for name in ("iris", "three"):
        save_scene(tmp_path / f"{name}.gdaviz", load_example(name))
        assert opener.eventFilter(opener, QFileOpenEvent(str(tmp_path / f"{name}.gdaviz")))
    qtbot.waitUntil(lambda: [each.store.open_document.stem for each in open_windows()] == ["iris", "three"])
    open_windows()[0].commands["quit"].trigger()
    qtbot.waitUntil(lambda: not open_windows())


def test_only_about_and_quit_move_to_the_macs_application_menu(window):
    roles = {name: window.commands[name].menuRole() for name in window.commands}
    moved = {name: role for name, role in roles.items() if role != QAction.MenuRole.NoRole}
    assert moved == {"about": QAction.MenuRole.AboutRole, "quit": QAction.MenuRole.QuitRole}


def test_presenting_follows_the_screen_and_ends_with_full_screen(hand, qtbot):
    hand.keys("Ctrl+Shift+F")
    assert hand.store.presenting
    with qtbot.waitSignal(hand.store.rearranged):
        hand.window.windowHandle().screenChanged.emit(hand.window.screen())
    hand.window.showNormal()
    hand.settle()
    assert (hand.store.presenting, hand.window.menuBar().isVisible(), hand.store.style.scale) == (
        False,
        True,
        1,
    )


def test_menus_tables_and_messages_have_the_apps_font(window):
    assert {kind(window).font().family() for kind in (QMenu, QTableView, QMessageBox)} == {"Inter"}


def test_the_windowed_entry_point_needs_no_streams_and_shows_why_it_failed(monkeypatch):
    shown = []
    monkeypatch.setattr(windowed, "show_failure", shown.append)
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert windowed.main(["examples"]) == 0
    assert windowed.main(["example:nothing"]) == 2
    monkeypatch.setattr("gdaviz.cli.dispatch._run", lambda _: __import__("a_missing_library"))
    assert windowed.main([]) == 1
    assert "nothing" in shown[0] and "a_missing_library" in shown[1]


def test_finder_does_not_open_the_words_of_the_command_line(qtbot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", [".venv/bin/gdaviz"])
    monkeypatch.setattr(application, "_empty_window", lambda: pytest.fail("the launcher was opened"))
    opener = FileOpener()
    assert opener.eventFilter(opener, QFileOpenEvent(".venv/bin/gdaviz"))
    QApplication.processEvents()


@pytest.mark.parametrize(
    ("character", "code", "model", "chosen"), [("+", 10, "lda", 0), (";", 24, "qda", 1), ("/", 24, "qda", 1)]
)
def test_czech_greek_and_hebrew_keys_go_by_their_place(hand, monkeypatch, character, code, model, chosen):
    hand.keys("L", "2")
    monkeypatch.setattr(sys, "platform", "linux")
    for kind in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
        event = QKeyEvent(kind, ord(character), PLAIN, code, code, 0, character)
        event.ignore()
        assert hand.window.event(event)  # sendEvent would try the shortcuts without the key's place
    hand.settle()
    assert (hand.document.settings.model, hand.store.current_class) == (model, chosen)
