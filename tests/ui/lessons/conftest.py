import pytest

from gdaviz.files.lessons.lesson import Controls, Lesson, Step
from gdaviz.files.lessons.storing import save_lesson
from gdaviz.model.samples.generators import CASES


@pytest.fixture
def teaching(window):
    return window.lessons


@pytest.fixture
def lesson():
    scene = CASES["spheres"].generate(20)
    return Lesson(
        "Mine",
        "A summary",
        (
            Step(scene, "First", r"Short, with $\Sigma^{-1}$.", "Click."),
            Step(scene, "Second", "Long. " * 60, controls=Controls("Probe", ("priors",), None)),
            Step(scene, "Third", "", "", "Where?", "Between them.", True, Controls(tab="Errors")),
        ),
    )


@pytest.fixture
def lesson_file(lesson, tmp_path):
    save_lesson(tmp_path / "mine.gdalesson", lesson)
    return tmp_path / "mine.gdalesson"
