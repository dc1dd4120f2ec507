import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from gdaviz.files.lessons.lesson import LONGEST, Controls
from gdaviz.files.lessons.storing import load_lesson
from gdaviz.model.course.exercise import Exercise
from gdaviz.model.samples.generators import CASES
from gdaviz.ui.core.coroutines import run_here
from tests.ui.hand import LEFT, naming, pressing


class Teacher:
    def __init__(self, hand, editor):
        self.hand, self.editor = hand, editor

    def control(self, name, kind=QWidget):
        (found,) = [each for each in self.editor.findChildren(kind) if each.accessibleName() == name]
        return found

    def push(self, name):
        QTest.mouseClick(self.control(name), LEFT)
        self.hand.settle()

    def add_step(self, title):
        self.hand.reactivate()
        self.hand.keys("Ctrl+K")
        QTest.keyClicks(self.control("Title", QLineEdit), title)
        self.hand.window.canvas.setFocus()

    @property
    def titles(self):
        steps = self.editor.steps.list
        return [steps.item(row).text() for row in range(steps.count())]


@pytest.fixture
def teacher(hand, teaching):
    return Teacher(hand, teaching.editor)


def test_a_lesson_is_written_saved_and_played(hand, teacher, teaching, tmp_path, qtbot):
    hand.click((1, 1))
    teacher.add_step("One")
    assert teacher.editor.isVisible() and QApplication.activeModalWidget() is None
    hand.click((2, 1))
    hand.keys("L", "O")
    teacher.add_step("Two")
    preview = teacher.editor.form.preview
    blank = hand.picture(preview)
    QTest.keyClicks(teacher.control("Caption", QPlainTextEdit), r"See $\mu$")
    qtbot.waitUntil(lambda: preview.text == r"Two: See $\mu$")
    assert not np.array_equal(hand.picture(preview), blank)
    QTest.keyClick(teacher.control("Hide the boundary until it is revealed", QCheckBox), Qt.Key.Key_Space)
    QTest.keyClick(teacher.control("Left panel", QComboBox), Qt.Key.Key_Down)
    QTest.keyClicks(teacher.control("Lesson"), "Week 1")
    teacher.push("Move up")
    assert teacher.titles == ["1. Two", "2. One"]
    with hand.answering(naming(tmp_path / "week")):
        teacher.push("Save")
    lesson = load_lesson(tmp_path / "week.gdalesson")
    two, one = lesson.steps
    assert (lesson.title, two.caption, two.guess) == ("Week 1", r"See $\mu$", True)
    assert two.controls == Controls("Probe", ("probe",), None)
    assert (len(one.scene.points), len(two.scene.points), two.scene.settings.model) == (1, 2, "lda")
    teacher.push("Play step")
    assert teaching.player.bar.forward.text() == "Reveal"


def test_a_saved_lesson_opens_again_and_takes_a_new_scene(hand, teacher, lesson_file):
    hand.choose("write-lesson")
    with hand.answering(naming(lesson_file)):
        teacher.push("Open")
    assert teacher.titles == ["1. First", "2. Second", "3. Third"]
    hand.click((1, 1))
    teacher.push("Replace it")
    teacher.push("Save")
    first = load_lesson(lesson_file).steps[0]
    assert (first.title, len(first.scene.points)) == ("First", 1)


def test_a_scene_taken_during_a_guess_keeps_its_boundary(hand, teacher, teaching, lesson):
    teaching.player.play(lesson, index=2)
    hand.settle()
    hand.click((0, 2.2))
    hand.choose("edit-lesson")
    teacher.push("Replace it")
    scene = teacher.editor.draft.lesson.steps[2].scene
    assert len(scene.points) == 41 and scene.show.boundaries
    with hand.answering():
        teacher.push("Play step")
    assert len(hand.document.points) == 41


def test_a_deleted_step_can_be_had_back(teacher):
    teacher.add_step("One")
    teacher.add_step("Two")
    teacher.push("Delete the step")
    teacher.push("Delete the step")
    assert teacher.titles == []
    assert not teacher.control("Save").isEnabled()
    teacher.push("Undo the last change")
    teacher.push("Undo the last change")
    assert teacher.titles == ["1. One", "2. Two"]


def test_an_unsaved_lesson_is_not_dropped_unasked(hand, teacher):
    teacher.add_step("One")
    with hand.answering():
        teacher.editor.close()
        hand.reactivate()
        hand.keys("Ctrl+N")
    with hand.answering(pressing("Cancel", "the lesson")):
        assert not hand.window.close()
    with hand.answering(pressing("Cancel", "the lesson")):
        teacher.push("New")
    assert teacher.titles == ["1. One"]
    with hand.answering(pressing("Discard", "the lesson")):
        assert hand.window.close()
    assert not teacher.editor.isVisible()


def test_a_lesson_that_cannot_be_saved_stays_unsaved(hand, teacher, lesson, tmp_path):
    run_here(teacher.editor.replace_with(lesson, tmp_path / "gone" / "mine.gdalesson"))
    teacher.push("Move down")
    with hand.answering(pressing("Save"), pressing("Ok", "folder does not exist")):
        assert not hand.window.close()
    assert "*" in teacher.editor.windowTitle()


def test_a_caption_takes_no_more_than_the_file_can_hold(teacher):
    teacher.add_step("One")
    caption = teacher.control("Caption", QPlainTextEdit)
    caption.insertPlainText("x" * (LONGEST["caption"] - 1) + "z")
    QTest.keyClick(caption, Qt.Key.Key_Left)
    QTest.keyClicks(caption, "yy")
    assert teacher.editor.draft.step.caption == caption.toPlainText() == "x" * (LONGEST["caption"] - 1) + "z"


def test_the_editor_leaves_the_plot_in_view_and_gives_way_to_a_presentation(hand, teacher):
    teacher.add_step("One")
    window, editor = hand.window, teacher.editor
    assert (window.width(), window.height()) == (1280, 720)
    assert (
        window.canvas.width() > 500
        and editor.x() >= window.canvas.mapTo(window, window.canvas.rect().topRight()).x()
    )
    hand.keys("F5")
    assert editor.isHidden()
    hand.keys("F5")
    assert editor.isVisible()
    editor.close()
    assert window.right.isVisible()


def test_save_in_the_editor_saves_the_lesson_and_not_the_scene(hand, teacher, tmp_path):
    teacher.add_step("One")
    teacher.control("Title").setFocus()
    with hand.answering(naming(tmp_path / "week")):
        hand.keys("Ctrl+S")
    assert load_lesson(tmp_path / "week.gdalesson").steps[0].title == "One"


def test_an_exercise_is_written_with_its_faults_named_and_is_then_marked(hand, teacher, teaching, qtbot):
    hand.show(CASES["spheres"].generate(20))
    teacher.add_step("Count")
    form = teacher.editor.form
    for _ in range(2):
        QTest.keyClick(teacher.control("Exercise", QComboBox), Qt.Key.Key_Down)
    QTest.keyClicks(teacher.control("Check", QLineEdit), "points of C")
    qtbot.waitUntil(lambda: form.fault.text() == "This scene has no class named “C”.")
    QTest.keyClick(teacher.control("Check", QLineEdit), Qt.Key.Key_Backspace)
    QTest.keyClicks(teacher.control("Check", QLineEdit), "B")
    QTest.keyClicks(teacher.control("Tolerance"), "1.5")
    (points, *_) = teacher.control("Insert a live number").menu().actions()
    points.trigger()
    qtbot.waitUntil(lambda: form.preview.text == "Count: 40" and not form.fault.text())
    assert teacher.editor.draft.step.exercise == Exercise("number", "points of B", tolerance=1.5)
    teacher.push("Play step")
    hand.type_into("Your answer", "21")
    assert teaching.player.exercise.verdict.text() == "✓ Right."


def test_a_title_that_still_has_the_keys_stays_when_its_step_is_played(hand, teacher, teaching):
    teacher.add_step("One")
    teacher.control("Title", QLineEdit).setFocus()
    teaching.player.play(teacher.editor.draft.lesson)
    hand.settle()
    assert teaching.player.playing and teacher.titles == ["1. One"]
