import subprocess
import sys
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.files.lessons import storing
from gdaviz.files.lessons.lesson import Lesson, Step
from gdaviz.model.edits import options, reporting
from gdaviz.model.samples.generators import CASES
from gdaviz.model.showing.viewport import Viewport
from gdaviz.ui.features.registry import INSTRUMENTS
from gdaviz.ui.tabs.registry import TABS
from gdaviz.ui.tools.registry import TOOLS
from tests.ui.hand import labels, naming, pressing

EMPTY_SPOT = (0, 2.2)


@pytest.fixture
def open_lesson(hand, lesson_file):
    def open_it():
        with hand.answering(naming(lesson_file)):
            hand.keys("Ctrl+O")

    return open_it


def words(teaching):
    return teaching.player.bar.words.text


def test_page_down_alone_reveals_the_boundary_then_the_answer(hand, teaching, open_lesson):
    open_lesson()
    hand.keys("PgDown", "PgDown")
    assert words(teaching) == "Third: Where?"
    assert hand.colour_at((-3, -2)) == tuple(hand.store.style.background[:3])
    assert "wrong" not in " ".join(labels(hand.window.canvas.marks))
    assert hand.window.right.isHidden()
    hand.keys("PgDown")
    assert hand.colour_at((-3, -2)) == hand.tint(0)
    assert "wrong" in " ".join(labels(hand.window.canvas.marks))
    assert hand.window.right.isVisible()
    assert "Between" not in words(teaching)
    hand.keys("PgDown", "PgDown")
    assert words(teaching) == "Third: Where?\nAnswer: Between them."
    hand.keys("Ctrl+Z")
    assert teaching.player.bar.forward.text() == "Reveal"


def test_the_buttons_and_the_dashes_go_through_the_steps(hand, teaching, open_lesson):
    open_lesson()
    hand.push("Forward")
    assert words(teaching).startswith("Second")
    hand.push("Previous step", QToolButton)
    assert words(teaching).startswith("First")
    dashes = hand.control("Steps")
    hand.drag_pixels((dashes.width() - 5, 5), on=dashes)
    assert words(teaching).startswith("Third")


def test_a_step_keeps_its_edits_until_it_is_reset(hand, open_lesson):
    open_lesson()
    view = hand.store.viewport
    hand.click(EMPTY_SPOT)
    hand.wheel((0, 0), 3)
    hand.keys("PgDown")
    assert len(hand.document.points) == 40
    hand.keys("PgUp")
    assert len(hand.document.points) == 41
    hand.keys("Ctrl+R")
    assert (len(hand.document.points), hand.store.viewport) == (40, view)
    hand.keys("Ctrl+Z")
    assert len(hand.document.points) == 41


def test_a_step_sets_the_controls_and_leaving_puts_them_back(hand, open_lesson):
    window = hand.window
    hand.keys("S")
    open_lesson()
    assert window.left.isHidden() and window.right.isHidden()
    hand.keys("PgDown", "F5")
    hand.reactivate()
    assert window.toolbox.tool.name == "Probe"
    assert window.left.sections["priors"].contents.isVisible()
    hand.keys("Ctrl+Shift+L")
    assert window.left.isHidden()
    hand.keys("F5")
    assert window.left.isVisible() and window.right.isVisible()
    assert window.toolbox.tool.name == "Spray"
    assert not window.left.sections["priors"].button.isChecked()


def test_unsaved_work_is_set_aside_and_comes_back_with_its_history(hand, teaching, open_lesson):
    hand.click((1, 1), (2, 2))
    own = hand.document
    open_lesson()
    open_lesson()
    hand.push("Leave the lesson", QToolButton)
    assert hand.document is own
    assert teaching.player.bar.isHidden()
    hand.keys("Ctrl+Z")
    assert len(hand.document.points) == 1


def test_closing_asks_about_the_work_that_is_set_aside(hand, open_lesson):
    hand.click((1, 1))
    open_lesson()
    with hand.answering(pressing("Cancel", "“Untitled”")):
        assert not hand.window.close()
    hand.keys("Ctrl+Shift+L")
    assert len(hand.document.points) == 1


def test_points_added_in_a_lesson_are_not_dropped_unasked(hand, teaching, open_lesson, tmp_path):
    open_lesson()
    hand.click(EMPTY_SPOT)
    hand.keys("PgDown", "PgDown")
    for leaving in ("Ctrl+Shift+L", "Ctrl+N", "Ctrl+Q"):
        with hand.answering(pressing("Cancel", "changed step 1 of “Mine”")):
            hand.keys(leaving)
        assert teaching.playing.index == 2
    with hand.answering(pressing("Save"), naming(tmp_path / "copy")):
        hand.keys("Ctrl+Shift+L")
    assert teaching.playing is None
    first, _, hidden = storing.load_lesson(tmp_path / "copy.gdalesson").steps
    assert (len(first.scene.points), len(first.work.points)) == (40, 41)
    assert hidden.guess and hidden.scene.show.boundaries


def test_a_report_begun_in_a_lesson_is_not_dropped_unasked(hand, teaching, open_lesson):
    open_lesson()
    hand.store.apply("Title", lambda document: reporting.set_heading(document, title="My findings"))
    with hand.answering(pressing("Cancel", "changed step 1 of “Mine”")):
        hand.keys("Ctrl+Shift+L")
    assert hand.document.report.title == "My findings"


def test_trying_the_models_is_not_asked_about(hand, teaching, open_lesson):
    open_lesson()
    with hand.answering():
        hand.keys("L", "C", "Ctrl+Shift+L")
    assert teaching.playing is None


def test_paging_in_mid_drag_takes_the_drag_back(hand, open_lesson):
    open_lesson()
    before = hand.document
    hand.drag(before.points.values[0], EMPTY_SPOT, release=False)
    hand.keys("PgDown")
    hand.release_at(hand.page(EMPTY_SPOT))
    hand.keys("PgUp")
    assert hand.document is before


def test_a_damaged_file_leaves_the_open_lesson_alone(hand, teaching, open_lesson, lesson_file):
    open_lesson()
    lesson_file.write_text("{")
    with hand.answering(naming(lesson_file), pressing("Ok", "damaged")):
        hand.keys("Ctrl+O")
    assert words(teaching).startswith("First")


def test_the_plot_keeps_its_height_and_the_words_grow_when_presented(hand, teaching, open_lesson):
    open_lesson()
    bar = teaching.player.bar
    height, size = hand.window.centre.height(), bar.words.text_size
    for _ in range(4):
        hand.keys("PgDown")
        assert hand.window.centre.height() == height
    hand.keys("F5")
    assert bar.words.text_size > size
    assert np.ptp(hand.picture(bar.words)) > 150


def test_page_down_runs_on_into_the_next_lesson_and_page_up_back(hand, teaching):
    first, second = map(shipped_lesson, lesson_names()[:2])
    teaching.player.play(first, index=len(first.steps) - 1)
    hand.settle()
    hand.keys("PgDown", "PgDown")
    assert teaching.player.bar.forward.text() == "Next lesson"
    hand.keys("PgDown")
    assert (teaching.playing.lesson, teaching.playing.index) == (second, 0)
    hand.keys("PgUp")
    assert (teaching.playing.lesson, teaching.playing.index) == (first, len(first.steps) - 1)


def test_nothing_is_asked_while_presenting_and_nothing_is_lost(hand, teaching, lesson):
    hand.click((1, 1))
    hand.keys("F5")
    hand.reactivate()
    with hand.answering():
        teaching.player.play(lesson)
        hand.settle()
        hand.click(EMPTY_SPOT)
        assert not hand.window.status.message.text()
        teaching.player.play(shipped_lesson("qda"))
        hand.keys("Ctrl+Shift+L", "Ctrl+N")
        assert len(hand.document.points) == 0
        teaching.player.play(lesson)
        assert len(hand.document.points) == 41
    with hand.answering(pressing("Discard", "step 1 of “Mine”"), pressing("Cancel", "“Untitled”")):
        assert not hand.window.close()
    hand.keys("Ctrl+Shift+L")
    assert len(hand.document.points) == 1


def test_a_step_carries_on_with_the_points_of_the_one_before(hand, teaching, lesson):
    teaching.player.play(lesson.with_step(1, replace(lesson.steps[1], carries_on=True)))
    hand.settle()
    hand.click(EMPTY_SPOT)
    hand.keys("PgDown")
    assert len(hand.document.points) == 41
    hand.keys("Ctrl+Z")
    assert len(hand.document.points) == 40


@pytest.mark.parametrize("ending", [None, "Esc", "PgUp", "C"])
def test_a_step_moves_into_the_next_and_ends_exactly_however_it_is_cut_short(hand, teaching, qtbot, ending):
    scene = CASES["different"].generate(20)
    target = replace(options.choose_model(scene, "lda"), home=Viewport(3, 0, 30, 20))
    hand.choose("move-between-steps")
    teaching.player.play(Lesson(steps=(Step(scene), Step(target))))
    hand.settle()
    hand.keys("PgDown")
    qtbot.waitUntil(lambda: 0 < hand.document.settings.pooled_share < 1)
    assert hand.store.viewport.width < 30 and not hand.window.isWindowModified()
    if ending:
        hand.keys(ending)
    hand.finish()
    moved = teaching.playing.visits[1].open_document
    qtbot.waitUntil(lambda: moved.viewport == target.home)
    assert moved.document.settings == target.settings
    assert len(moved.history.done) == (ending == "C")


def test_live_numbers_follow_a_drag(hand, teaching, lesson):
    teaching.player.play(
        lesson.with_step(0, replace(lesson.steps[0], caption="{{points of A}} and {{no such}}", task=""))
    )
    hand.settle()
    assert words(teaching) == "First: 20 and {{no such}}"
    hand.press_at(hand.page(EMPTY_SPOT))
    assert words(teaching) == "First: 21 and {{no such}}"


def test_the_file_can_name_just_the_controls_that_the_window_has():
    assert set(get_args(storing.ToolName)) == {tool.name for tool in TOOLS}
    assert set(get_args(storing.InstrumentName)) == set(INSTRUMENTS)
    assert set(get_args(storing.TabName)) == set(TABS)


def test_the_menus_import_none_of_their_windows():
    code = "import sys, gdaviz.ui.shell.window; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert {name for name in modules.split() if ".lessons." in name or ".help." in name} == {
        "gdaviz.ui.lessons.host",
        "gdaviz.ui.lessons.controller",
        "gdaviz.ui.shell.help.commands",
        "gdaviz.files.lessons.lesson",
    }
