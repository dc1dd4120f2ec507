"""Derivations, goals and marks, as a class meets them."""

import shutil

import numpy as np

from gdaviz.files.examples import lesson_names, shipped_lesson
from gdaviz.files.lessons.storing import load_lesson
from gdaviz.model.analysis import Analysis
from gdaviz.model.course.reading import Reader
from gdaviz.model.edits import options, points
from gdaviz.ui.core.settings import recovery_folder
from gdaviz.ui.shell.application import restore_unsaved
from tests.ui.hand import labels, naming, pressing
from tests.ui.io.copies import choosing


def play(hand, name):
    lesson, number = name.rsplit("-", 1)
    hand.window.lessons.play_shipped(lesson, int(number) - 1)
    hand.settle()
    return hand.window.lessons.player


def test_page_down_reveals_lines_without_moving_the_plot_and_a_term_lights_its_class(hand):
    player = play(hand, "lda-3")
    lines, rect = player.derivation.lines, hand.window.canvas.panes[0].transform.rect
    for count in (1, 2, 3):
        assert len(lines.blocks) == count
        hand.keys("PgDown")
    assert hand.window.canvas.panes[0].transform.rect == rect and player.playing.index == 2
    before = hand.picture()
    hand.move_to(next(at for at, thing in lines.terms if thing == 1).center().toTuple(), on=lines)
    hand.settle()
    changed = (hand.picture() != before).any(axis=2)
    x, y = hand.page(hand.store.analysis.plane.gaussians[1].mean).round().astype(int)
    other_x, other_y = hand.page(hand.store.analysis.plane.gaussians[0].mean).round().astype(int)
    assert changed[y - 12, x] and not changed[other_y - 12, other_x]
    hand.keys("PgDown")
    assert player.playing.index == 3 and player.derivation.card.isHidden()


GOALS = [
    f"{name}-{at}"
    for name in lesson_names()
    for at, step in enumerate(shipped_lesson(name).steps, 1)
    if step.is_goal
]


def test_page_down_states_a_goals_answer_over_a_scene_that_meets_it(hand, subtests):
    for name in GOALS:
        with subtests.test(name):
            visit = play(hand, name).playing.visit
            hand.keys(*["PgDown"] * (1 + bool(visit.step.hint)))
            hand.rest()
            assert visit.is_done and Reader(hand.store.analysis).holds(visit.step.exercise.check)
            assert visit.attempt is None and not visit.has_own_work()


def test_the_test_rows_come_once_cross_validation_has_chosen(hand, qtbot):
    player = play(hand, "limits-8")
    assert not hand.document.points.has_test
    hand.store.apply("Neighbours", lambda now: options.settings(now, neighbours=3))
    qtbot.waitUntil(lambda: hand.document.points.has_test, timeout=30_000)
    hand.rest()
    assert hand.document.settings.neighbours == 3 and "12.5%" in player.bar.words.text


def test_moving_the_probe_fools_no_marking_and_the_answer_is_saved_with_the_lesson(hand, tmp_path):
    player = play(hand, "distance-8")
    right = Reader(player.playing.visit.began).read("mahalanobis of A").value
    hand.click(hand.store.analysis.plane.gaussians[0].mean)
    assert hand.document.instruments.probes == player.playing.visit.step.scene.instruments.probes
    hand.type_into("Your answer", "0")
    wrong_role = player.exercise.verdict.foregroundRole()
    assert player.exercise.verdict.text().startswith("✗")
    hand.type_into("Your answer", f"sqrt({3 * right**2:.6g}/3)")
    assert player.exercise.verdict.text() == "✓ Right."
    assert player.exercise.verdict.foregroundRole() != wrong_role
    with hand.answering(naming(tmp_path / "mine.gdalesson")):
        hand.choose("save-answers")
    (attempt,) = load_lesson(tmp_path / "mine.gdalesson").steps[7].attempts
    assert attempt.is_right and attempt.tries == 2 and attempt.answer.startswith("sqrt")


def test_answers_and_work_come_back_after_a_kill(hand, qtbot, tmp_path):
    player = play(hand, "distance-8")
    hand.type_into("Your answer", "0")
    player.play(player.playing.lesson, index=3)
    hand.store.apply("Add", lambda document: points.add(document, np.zeros(2), 0))
    count = len(hand.document.points)
    qtbot.waitUntil(lambda: hand.window.autosaver.is_idle)
    (copy,) = recovery_folder().glob("*/played.gdalesson")
    shutil.copytree(copy.parent, tmp_path / "left")
    with hand.answering(pressing("Discard")):
        hand.keys("Ctrl+Shift+L")
    shutil.copytree(tmp_path / "left", recovery_folder() / "left")
    with hand.answering(choosing("Restore")):
        restore_unsaved(hand.window)
    assert player.playing.index == 7 and player.exercise.verdict.text().startswith("✗")
    assert player.playing.unsaved_steps() == [3, 7]
    player.play(player.playing.lesson, index=3)
    assert len(hand.document.points) == count
    hand.choose("reset-step")
    assert len(hand.document.points) == count - 1


def test_euclid_s_distance_passes_for_mahalanobis_s_in_no_set_of_numbers():
    for number in range(1, 20):
        reader = Reader(Analysis(shipped_lesson("distance").steps[7].dealt(number).scene))
        euclid, mahalanobis = (reader.read(f"{name} of A").value for name in ("euclid", "mahalanobis"))
        assert abs(euclid / mahalanobis - 1) > 0.02


def test_em_is_stepped_and_played_until_it_settles(hand):
    play(hand, "limits-10")
    before = hand.picture()
    hand.push("Take a step of EM")
    assert hand.document.settings.em_steps == 1 and (hand.picture() != before).any()
    hand.push("Play EM")
    hand.store.interrupt()
    hand.finish()
    assert (
        hand.document.settings.em_steps is None and hand.store.analysis.full.predictions.training.errors == 0
    )


def test_an_answer_outlives_a_visit_to_another_lesson_and_is_asked_about_on_leaving(hand):
    player = play(hand, "distance-8")
    hand.type_into("Your answer", "2.16")
    play(hand, "qda-1")
    play(hand, "distance-8")
    assert player.playing.visit.attempt.is_right and "2.16" in player.exercise.verdict.text()
    with hand.answering(lambda box: box.reject()):
        hand.keys("Ctrl+Shift+L")
    assert player.playing


def test_a_questions_points_are_locked_until_it_is_answered(hand, qtbot):
    play(hand, "gaussian-2")
    before = hand.document.points
    with qtbot.waitSignal(
        hand.store.message_shown, check_params_cb=lambda said: "about these points" in said
    ):
        hand.click((1.5, 0.6))
    assert hand.document.points is before
    hand.type_into("Your answer", "5.5")
    hand.click((1.5, 0.6))
    assert len(hand.document.points) == len(before) + 1


def test_each_step_of_em_raises_the_log_likelihood_in_the_legend(hand):
    play(hand, "limits-10")
    shown = []
    for _ in range(4):
        (text,) = [each for each in labels(hand.window.canvas.marks) if "log-likelihood" in each]
        shown.append(float(text.split()[-1].replace("−", "-")))
        hand.push("Take a step of EM")
        hand.rest()
    assert shown == sorted(set(shown))


def test_each_set_keeps_its_own_answer_and_its_number_in_a_saved_copy(hand, tmp_path):
    player = play(hand, "distance-8")
    first = hand.document.instruments.probes
    hand.type_into("Your answer", "2.16")
    player.deal(2)
    hand.settle()
    second = hand.document.instruments.probes
    assert player.exercise.verdict.text() == ""
    hand.type_into("Your answer", "0")
    with hand.answering(naming(tmp_path / "mine.gdalesson")):
        hand.choose("save-answers")
    player.play(load_lesson(tmp_path / "mine.gdalesson"), index=7)
    hand.settle()
    assert hand.control("New numbers").value() == 2 and hand.document.instruments.probes == second != first
    assert player.exercise.verdict.text() == "✗ Your answer was: 0"
    player.deal(1)
    hand.settle()
    assert hand.document.instruments.probes == first
    assert player.exercise.verdict.text() == "✓ Your answer was: 2.16"


def test_undoing_new_numbers_brings_back_the_earlier_set_s_verdict(hand):
    player = play(hand, "distance-8")
    hand.type_into("Your answer", "0")
    player.deal(2)
    hand.settle()
    hand.choose("undo")
    assert player.exercise.verdict.text() == "✗ Your answer was: 0"
