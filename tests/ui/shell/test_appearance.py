"""Themes, presentation mode, and what every control must have."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QSlider

from gdaviz.ui.core.settings import own_folder
from gdaviz.ui.features.registry import INSTRUMENTS
from gdaviz.ui.io.recent import recent_files, remember
from tests.ui.scenes import case


def test_the_plot_takes_most_of_a_small_screen(hand):
    centre = hand.window.centre
    assert hand.window.size().toTuple() == (1280, 720)
    assert centre.width() * centre.height() > 0.5 * 1280 * 720


def test_the_dark_theme_reaches_the_plot_and_the_panels(hand):
    hand.choose("theme-dark")
    assert hand.picture(hand.window).mean() < 60
    hand.choose("theme-light")
    assert hand.picture(hand.window).mean() > 220


def test_presentation_mode_is_one_key_and_keeps_the_tools_at_hand(hand):
    hand.show(case("three"))
    hand.keys("F5")
    window = hand.window
    assert window.isFullScreen()
    assert [part.isVisible() for part in (window.left, window.right, window.toolbar)] == [False, False, True]
    assert hand.store.style.scale > 1.3
    hand.keys("L", "I")
    assert (hand.document.settings.model, window.left.isVisible()) == ("lda", True)
    hand.keys("Esc")
    assert (window.isFullScreen(), window.right.isVisible(), hand.store.style.scale) == (False, True, 1)


def test_no_two_commands_share_a_key(window):
    keys = [key.toString() for name in window.commands for key in window.commands[name].shortcuts()]
    assert sorted(keys) == sorted(set(keys))


def test_every_control_has_a_name_and_a_tip_and_fits_its_panel(hand, subtests):
    for instrument in INSTRUMENTS:
        with subtests.test(instrument):
            left = hand.window.left
            left.open_only([instrument])
            hand.settle()
            kinds = QAbstractButton, QComboBox, QLineEdit, QSlider
            controls = [
                each
                for kind in kinds
                for each in left.sections[instrument].contents.findChildren(kind)
                if each.width()
            ]
            assert controls
            assert all(each.accessibleName() and each.toolTip() for each in controls)
            assert left.sections[instrument].contents.minimumSizeHint().width() <= left.tabs.width()


def test_the_equal_scales_switch_says_which_and_changes_it(hand):
    hand.show(case("pca-misleads"))
    for equal in (True, False, True):
        across, up = abs(hand.page((1, 1)) - hand.page((0, 0)))
        assert (across == pytest.approx(up), hand.window.commands["equal-scales"].isChecked()) == (
            equal,
            equal,
        )
        hand.choose("equal-scales")


def test_a_new_layout_keeps_every_point_in_sight(hand):
    hand.click((-7, 0), (7, 1))
    hand.keys("Shift+X")
    rect = hand.window.canvas.panes[0].transform.rect
    assert all(rect.holds(*hand.page(each)) for each in hand.document.points.values)


@pytest.mark.parametrize("width", [900, 1100, 1220, 1280])
def test_a_narrow_window_keeps_all_its_buttons(hand, width):
    hand.window.resize(width, 600)
    hand.settle()
    assert hand.control("Right panel", QAbstractButton).isVisible()


def test_an_idle_window_runs_no_timer(hand, qtbot):
    hand.show(case("three"))
    hand.click((0, 0))
    for tab in ("Errors", "Data", "Model"):
        hand.window.right.choose(tab)
        hand.settle()
    timers = hand.window.findChildren(QTimer)
    assert timers
    qtbot.waitUntil(lambda: not any(timer.isActive() for timer in timers), timeout=30_000)


def test_settings_that_are_cut_off_anywhere_or_garbled_are_ignored(window, tmp_path, monkeypatch):
    remember(tmp_path / "a.csv")
    window.appearance.save_layout()
    whole = (own_folder() / "settings.ini").read_bytes()
    garbled = [rb"[layout]", rb"geometry=@Variant(\0\0\0\x7f)", rb"widths=a, b", rb"left-folded=@Size(1 2)"]
    for number, text in enumerate([*(whole[:end] for end in range(0, len(whole), 3)), b"\n".join(garbled)]):
        monkeypatch.setenv("GDAVIZ_HOME", str(home := tmp_path / str(number)))
        home.mkdir()
        (home / "settings.ini").write_bytes(text)
        window.appearance.restore_layout()
        assert len(recent_files()) <= 1 and window.width() >= 500
