"""Slow fits run away from the GUI thread. Here they wait at a gate, so that nothing depends on the clock."""

import gc
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTableView

from gdaviz.files import scene
from gdaviz.files.scene import load_scene
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.cache import checkpoint
from gdaviz.model.classifiers.gaussian import GaussianClassifier
from gdaviz.model.data.projection import Plane
from gdaviz.model.edits import classes, data, decisions, options, points
from gdaviz.model.estimation import estimate
from gdaviz.ui.core.background import Task
from gdaviz.ui.core.open_document import OpenDocument
from gdaviz.ui.io.importing import tables
from gdaviz.ui.plot.tool import Pointer
from gdaviz.ui.shell.window import Window
from tests.model.samples import document_of
from tests.ui.hand import LEFT, pressing


def measured(rows=300, width=30):
    rng = np.random.default_rng(0)
    labels = np.arange(rows) % 3
    return document_of(rng.normal(size=(rows, width)) + 0.4 * np.eye(3, width)[labels], labels)


class Gate:
    """Holds up every fit of all the features while it is shut."""

    def __init__(self, monkeypatch):
        self.open, self.threads, fit = threading.Event(), [], estimate.estimate_moments
        self.open.set()

        def held(by_class, *rest):
            if len(next(iter(by_class.values())).mean) > 3:
                self.threads.append(threading.current_thread())
                while not self.open.wait(0.01):
                    checkpoint()
            return fit(by_class, *rest)

        monkeypatch.setattr(estimate, "estimate_moments", held)


@pytest.fixture
def gate(hand, monkeypatch):
    hand.show(measured())
    shut = Gate(monkeypatch)
    shut.open.clear()
    hand.is_patient = False
    yield shut
    shut.open.set()


def let_through(hand, gate):
    gate.open.set()
    hand.is_patient = True
    hand.settle()


def test_the_old_figure_is_marked_and_can_be_zoomed_until_the_new_one_is_there(hand, gate, qtbot):
    before, width = hand.picture(hand.window), hand.store.viewport.width
    hand.keys("L")
    qtbot.waitUntil(hand.window.progress.isVisible)
    assert (hand.picture(hand.window) != before).any(axis=2).mean() > 0.2
    hand.wheel((0, 0), 1)
    assert hand.store.viewport.width < width and hand.document.settings.model == "qda"
    let_through(hand, gate)
    assert (hand.document.settings.model, len(hand.store.open_document.history.done)) == ("lda", 1)
    assert not hand.window.veil.isVisible() and threading.main_thread() not in gate.threads


@pytest.mark.parametrize("how", ["Esc", "button"])
def test_cancelling_takes_the_change_back_and_fits_nothing(hand, gate, qtbot, how):
    before = hand.store.analysis
    hand.keys("L", "F")
    qtbot.waitUntil(hand.window.progress.isVisible)
    hand.keys("Esc") if how == "Esc" else QTest.mouseClick(hand.window.progress.button, LEFT)
    assert hand.store.analysis is before and not hand.store.open_document.history.done
    assert "what waited for it: Fisher" in hand.window.notice.label.text()
    (worker,) = gate.threads
    worker.join()


def test_what_is_asked_for_meanwhile_happens_in_its_order(hand, gate, tmp_path):
    hand.store.open_document.path = tmp_path / "a.gdaviz"
    hand.keys("F", "K", "Ctrl+Z", "Ctrl+Z", "Ctrl+2", "Ctrl+S")
    assert not (tmp_path / "a.gdaviz").exists()
    let_through(hand, gate)
    assert (
        load_scene(tmp_path / "a.gdaviz").settings.model == "lda" and not hand.store.open_document.is_unsaved
    )
    assert [step.title for step in hand.store.open_document.history.done] == ["Choose LDA"]


@pytest.mark.parametrize(("ending", "kept"), [("Return", ["here"]), ("Esc", [])])
def test_a_label_typed_during_a_fit_gives_the_keys_back_as_soon_as_it_ends(hand, gate, ending, kept):
    hand.keys("Shift+T", "L")
    hand.drag_pixels((300, 200))
    QTest.keyClicks(QApplication.focusWidget(), "here")
    hand.keys(ending)
    assert hand.window.canvas.hasFocus()
    let_through(hand, gate)
    assert [each.text for each in hand.document.instruments.annotations.texts] == kept


def test_closing_waits_for_its_turn(hand, gate, qtbot, when_asked):
    when_asked("Discard")
    hand.keys("L")
    hand.window.close()
    assert hand.window.isVisible()
    let_through(hand, gate)
    qtbot.waitUntil(hand.window.isHidden)


def test_an_edit_of_rows_that_have_moved_meanwhile_is_refused_with_a_word(hand, gate):
    for title in ("Delete", "Erase", "Cut", "Erase"):
        hand.store.apply(title, partial(points.remove, indices=np.arange(5)))
    let_through(hand, gate)
    assert len(hand.document.points) == 295
    assert hand.window.notice.label.text().endswith("changed meanwhile: erase (2 times) and cut.")


def test_a_name_and_a_prior_do_not_depend_on_rows_that_are_being_deleted(hand, gate):
    hand.open_instrument("priors")
    hand.store.apply("Delete", partial(points.remove, indices=np.arange(5)))
    hand.type_into("Prior 1", "0.5")
    hand.push("Classes", QTableView)
    hand.keys("F2")
    QTest.keyClicks(QApplication.focusWidget(), "Delta")
    hand.keys("Return")
    let_through(hand, gate)
    assert classes.priors(hand.document)[0] == 0.5 and "Delta" in hand.document.class_names


def test_costs_typed_from_cell_to_cell_replace_the_old_ones_and_outlast_a_fit(hand, gate):
    hand.open_instrument("decisions")
    view = hand.control("Costs", QTableView)
    hand.drag_pixels(view.visualRect(view.model().index(0, 1)).center().toTuple(), on=view.viewport())
    QTest.keyClicks(QApplication.focusWidget(), "3.5")
    hand.keys("Tab")
    let_through(hand, gate)
    QTest.keyClicks(QApplication.focusWidget(), "9")
    hand.store.apply("Set a cost", partial(decisions.set_cost, true=1, said=0, cost=4))
    hand.settle()
    hand.keys("Return")
    assert decisions.costs(hand.document)[:2].tolist() == [[0, 3.5, 9], [4, 0, 1]]


def test_a_number_typed_during_a_fit_is_taken_as_typed(hand, gate):
    hand.open_instrument("priors")
    hand.keys("L")
    hand.type_into("Prior 1", "0.5")
    let_through(hand, gate)
    assert classes.priors(hand.document) == pytest.approx({0: 0.5, 1: 0.25, 2: 0.25})


def test_a_typed_prior_goes_to_the_class_that_was_current_then(hand, gate):
    let_through(hand, gate)
    hand.show(document_of(measured().points.values, np.arange(300) % 6))
    hand.open_instrument("priors")
    gate.open.clear()
    hand.is_patient = False
    hand.keys("5", "L")
    hand.type_into("Prior 5", "0.5")
    hand.keys("6")
    let_through(hand, gate)
    assert classes.priors(hand.document)[4] == pytest.approx(0.5)


@pytest.mark.parametrize(("command", "choice"), [("relabel", "2"), ("remove-class", "2"), ("delete", None)])
def test_a_waiting_command_does_not_act_on_what_is_chosen_after_it(hand, gate, command, choice):
    hand.store.select(np.arange(5))
    hand.settle()
    hand.keys("L")
    hand.window.commands[command].trigger()
    if choice:
        hand.keys(choice)
    else:
        hand.store.select(np.arange(5, 10))
    let_through(hand, gate)
    assert [step.title for step in hand.store.open_document.history.done] == ["Choose LDA"]
    assert "changed meanwhile" in hand.window.notice.label.text()


def test_waiting_commands_act_on_what_those_before_them_chose(hand, gate):
    hand.store.select(np.arange(5))
    hand.settle()
    hand.keys("L", "A", "Shift+L")
    let_through(hand, gate)
    assert hand.document.points.labels[:6].tolist() == [3, 3, 3, 3, 3, 2]


def test_a_selection_is_not_marked_on_a_drawing_of_other_rows(hand, monkeypatch):
    monkeypatch.setattr("gdaviz.ui.plot.view_row.is_slow_to_draw", lambda _: True)
    hand.show(measured(30, 2))
    hand.store.apply("Add", partial(points.add, values=[[0, 0]], labels=[0]))
    hand.store.select(np.array([30]))
    assert len(hand.window.canvas.panes[0].points) == 30 and hand.window.canvas._selected == [[]]
    hand.settle()
    assert hand.window.canvas._selected[0]


def test_a_click_on_a_drawing_of_other_features_adds_nothing(hand, monkeypatch):
    hand.show(document_of([[0.0], [1.0]], [0, 1]))
    hand.keys("P")
    monkeypatch.setattr("gdaviz.ui.plot.view_row.is_slow_to_draw", lambda _: True)
    hand.store.apply("Widen", lambda _: document_of([[0.0, 0.0], [1.0, 1.0]], [0, 1]))
    said = []
    hand.store.message_shown.connect(said.append)
    QTest.mouseClick(hand.window.canvas.viewport(), LEFT)
    hand.settle()
    assert len(hand.document.points) == 2 and said == ["The plot is still being drawn."]


def test_a_fault_in_one_waiting_action_does_not_hold_up_the_next(hand, gate, qtbot):
    hand.keys("L")
    hand.store.when_ready("Fail", lambda: 1 / 0)
    hand.keys("F")
    with qtbot.captureExceptions() as raised:
        let_through(hand, gate)
    assert [each[0] for each in raised] == [ZeroDivisionError] and hand.document.settings.model == "fisher"


def test_a_probe_can_be_dragged_while_its_clearing_waits(hand, gate):
    let_through(hand, gate)
    hand.show(options.instruments(hand.document, probes=((0.0, 0.0), (1.0, 1.0))))
    gate.open.clear()
    hand.is_patient = False
    hand.keys("M", "L", "Shift+O")
    hand.drag((1, 1), (2, 1))
    let_through(hand, gate)
    assert np.allclose(hand.document.instruments.probes, [(2, 1)], atol=0.05)


def test_a_click_is_not_made_on_features_that_came_while_the_button_was_down(hand, gate):
    let_through(hand, gate)
    hand.show(document_of([[0.0], [1.0], [2.0], [3.0]], [0, 0, 1, 1]))
    hand.keys("P")
    pointer, finish = Pointer(hand.window.canvas.panes[0], np.zeros(2)), threading.Event()
    place = next(iter(hand.window.toolbox.tool.grips(pointer))).page
    hand.is_patient = False
    hand.store.turns.work(True, lambda _: finish.wait(), lambda _: None)
    hand.store.apply("Widen", lambda _: document_of([[0.0, 0.0], [1.0, 1.0]], [0, 1]))
    hand.store.when_ready("Let go", lambda: QTest.mouseRelease(hand.window.canvas.viewport(), LEFT))
    hand.press_at(place)
    finish.set()
    let_through(hand, gate)
    assert len(hand.document.points) == 2 and "changed meanwhile" in hand.window.notice.label.text()


def test_a_half_typed_number_does_not_go_into_the_next_work(hand):
    hand.show(measured(30, 2))
    hand.open_instrument("priors")
    hand.push("Prior 1", QLineEdit)
    hand.keys("Ctrl+A")
    QTest.keyClicks(QApplication.focusWidget(), "0.9")
    hand.store.switch(OpenDocument(measured(60, 2)))
    hand.window.canvas.setFocus()  # as the next step of a lesson does
    hand.settle()
    assert not hand.store.open_document.history.done


def test_a_slow_undo_can_be_cancelled(hand, gate):
    for _ in range(2):
        hand.store.apply("Delete", partial(points.remove, indices=np.arange(5)))
        let_through(hand, gate)
    gate.open.clear()
    hand.is_patient = False
    hand.keys("Ctrl+Z", "Esc")
    assert (len(hand.document.points), len(hand.store.open_document.history.done)) == (290, 2)
    hand.keys("Ctrl+Z", "Ctrl+Z")
    let_through(hand, gate)
    assert len(hand.document.points) == 300


def test_a_drag_skips_what_it_has_no_time_for_but_loses_no_stroke(hand, gate):
    sliding = hand.store.begin("Pooling")
    for pooling in (0.1, 0.2, 0.3, 0.4):
        sliding.preview(partial(options.settings, pooling=pooling))
    sliding.commit()
    erasing = hand.store.begin("Erase")
    for _ in range(4):
        erasing.extend(partial(points.remove, indices=np.arange(2)))
    erasing.commit()
    let_through(hand, gate)
    assert (hand.document.settings.pooling, len(gate.threads)) == (0.4, 3)
    fresh = Analysis(hand.document).full.predictions.training
    assert fresh.total == 292
    assert fresh.counts.tolist() == hand.store.analysis.full.predictions.training.counts.tolist()


def test_a_prior_a_reject_level_or_a_plane_refits_and_rescores_nothing(hand, gate, monkeypatch):
    let_through(hand, gate)
    widths, evidence = [], GaussianClassifier.evidence
    monkeypatch.setattr(
        GaussianClassifier, "evidence", lambda self, x: widths.append(x.shape) or evidence(self, x)
    )
    for edit in (
        partial(classes.set_prior, index=0, prior=0.8),
        partial(options.settings, reject_cost=0.3),
        lambda document: data.choose_plane(document, Plane("pca")),
    ):
        assert hand.store.apply("Edit", edit)
        hand.settle()
    assert not gate.threads
    assert (300, 30) not in widths
    assert str(hand.store.analysis.full.predictions.training) == str(
        replace(hand.document, points=measured().points).fit.predictions.training
    )


@pytest.mark.parametrize("model", ["qda", "logistic"])
def test_every_view_and_tab_takes_more_features_than_rows(hand, model):
    hand.show(options.choose_model(measured(12, 1_010), model))
    for name in hand.window.commands:
        if name.startswith(("view-", "show-", "float-")) or name in (
            "typical-case",
            "compare-planes",
            "whiten",
        ):
            hand.window.commands[name].trigger()
            hand.finish()
    for tab in ("Formula", "Errors", "Data", "Prepare", "Model"):
        hand.window.right.choose(tab)
        hand.settle()
    for plane in ("pca", "features"):
        assert hand.store.apply(
            "Plane", lambda document, kind=plane: data.choose_plane(document, Plane(kind))
        )
        hand.settle()
    assert hand.store.analysis.full.predictions.training.total == 12


def test_a_worker_neither_collects_cycles_nor_frees_what_its_work_held(hand, qtbot):
    freed_on = []

    class Held:
        def __del__(self):
            freed_on.append(threading.current_thread())

    def work(held, _):
        return [[] for _ in range(100_000)]

    cycle = Held()
    cycle.itself = cycle
    task = Task(hand.window, partial(work, Held()))
    del cycle
    qtbot.waitSignal(task.finished).wait()
    gc.collect()
    assert freed_on == [threading.main_thread()] * 2


@pytest.fixture
def slow_disk(hand, monkeypatch, tmp_path):
    """Holds up the saving of a scene, and the reading of a table, until it is set."""
    is_ready = threading.Event()

    def held(function):
        def wait(*given):
            while not is_ready.wait(0.01):
                checkpoint()
            return function(*given)

        return wait

    monkeypatch.setattr(scene, "save_scene", held(scene.save_scene))
    monkeypatch.setattr(tables, "read_tables", held(tables.read_tables))
    hand.click((1, 1), (2, 0))
    hand.store.open_document.path = tmp_path / "a.gdaviz"
    hand.is_patient = False
    yield is_ready
    is_ready.set()


def let_disk_finish(hand, slow_disk):
    slow_disk.set()
    hand.is_patient = True
    hand.settle()


def test_while_saving_the_plot_can_be_zoomed_and_no_click_or_key_is_lost(hand, slow_disk, qtbot, tmp_path):
    width = hand.store.viewport.width
    hand.keys("Ctrl+S")
    qtbot.waitUntil(hand.window.progress.isVisible)
    hand.click((0, 2))
    hand.keys("L")
    hand.wheel((0, 0), 1)
    assert hand.window.progress.words.text().startswith("Saving a.gdaviz. Then: ")
    assert hand.store.viewport.width < width and not hand.window.veil.isVisible()
    let_disk_finish(hand, slow_disk)
    assert len(load_scene(tmp_path / "a.gdaviz").points) == 2
    assert (len(hand.document.points), hand.document.settings.model) == (3, "lda")
    assert hand.store.open_document.is_unsaved


def test_a_cancelled_save_says_so_and_leaves_the_work_unsaved(hand, slow_disk, qtbot, tmp_path):
    with qtbot.waitSignal(hand.store.message_shown) as said:
        hand.keys("Ctrl+S", "Esc")
    assert said.args == ["Saving a.gdaviz was cancelled."]
    assert hand.store.open_document.is_unsaved and not (tmp_path / "a.gdaviz").exists()


@pytest.mark.parametrize("command", ["close", "quit"])
def test_a_window_closes_only_once_its_work_is_written(hand, slow_disk, qtbot, tmp_path, command):
    other = Window()
    other.show()
    with hand.answering(pressing("Save")):
        hand.window.commands[command].trigger()
    assert hand.window.isVisible() and other.isVisible()
    let_disk_finish(hand, slow_disk)
    qtbot.waitUntil(hand.window.isHidden)
    hand.settle()
    assert len(load_scene(tmp_path / "a.gdaviz").points) == 2 and other.isHidden() == (command == "quit")


def test_a_click_on_the_old_plot_is_not_put_into_the_file_that_was_being_opened(hand, slow_disk, tmp_path):
    (tmp_path / "b.csv").write_text("x₁,x₂,class\n1,2,A\n2,1.5,A\n4,4.5,B\n5,3,B\n", "utf-8")
    hand.store.open_document.saved = hand.document
    hand.window.files.open(tmp_path / "b.csv")
    hand.store.apply("Add a class", classes.add)
    let_disk_finish(hand, slow_disk)
    assert (len(hand.document.points), len(hand.document.classes)) == (4, 2)
    assert "changed meanwhile" in hand.window.notice.label.text()
