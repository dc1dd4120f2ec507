import json
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gdaviz.files.examples import examples, lesson_names, load_example, shipped_lesson
from gdaviz.files.lessons.lesson import Controls, Lesson, Step
from gdaviz.files.lessons.storing import load_lesson, save_lesson
from gdaviz.files.scene import to_scene
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.exercise import Choice, Exercise
from gdaviz.model.edits import options
from gdaviz.model.samples.generators import CASES

SCENE = options.instruments(CASES["different"].generate(3), probes=((1.0, 2.0),))
FULL = Step(SCENE, "Σ <b>", 'a "$x$"\n', "try", "why?", "so", True, Controls("Probe", ("axis",), "Errors"))
ASKED = Exercise("choice", "errors", (Choice("a", "always"), Choice("b")), 0.5, "look")
LESSON = Lesson("Título", "In short", (FULL, Step(SCENE, exercise=ASKED, carries_on=True, deals=True)))


@pytest.fixture
def path(tmp_path):
    save_lesson(tmp_path / "mine.gdalesson", LESSON)
    return tmp_path / "mine.gdalesson"


def comparable(lesson):
    return replace(lesson, steps=[replace(step, scene=to_scene(step.scene)) for step in lesson.steps])


def test_a_lesson_opens_as_it_was_saved(path):
    assert comparable(load_lesson(path)) == comparable(LESSON)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda file: file.update(version=4), "newer gdaviz"),
        (lambda file: file.update(format="gdaviz-scene"), "not a gdaviz lesson"),
        (lambda file: file.update(steps=[]), r"\$.steps"),
        (lambda file: file["steps"][0].update(capton="x"), "capton"),
        (lambda file: file["steps"][0].update(caption="x" * 501), r"steps\[0\].caption"),
        (lambda file: file["steps"][0]["controls"].update(tool="Hammer"), "Hammer"),
        (lambda file: file["steps"][1]["scene"]["points"]["labels"].pop(), "Step 2 of “mine.gdalesson”"),
    ],
)
def test_a_damaged_lesson_is_refused_with_the_place(path, spoil, message):
    file = json.loads(path.read_bytes())
    spoil(file)
    path.write_text(json.dumps(file))
    with pytest.raises(InputError, match=message):
        load_lesson(path)


def test_what_could_not_be_opened_never_replaces_a_good_file(path):
    before = path.read_bytes()
    with pytest.raises(InputError, match="cannot be saved"):
        save_lesson(path, LESSON.with_step(0, replace(FULL, title="x" * 81)))
    assert path.read_bytes() == before


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places(value[key])


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.data())
def test_any_damage_gives_a_lesson_or_a_clear_error(path, data):
    file, spoilt = json.loads(path.read_bytes()), path.with_name("spoilt.gdalesson")
    holder, key = data.draw(st.sampled_from(list(places(file))))
    plain = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4)
    holder[key] = data.draw(plain | st.lists(plain, max_size=2) | st.just({}))
    text = json.dumps(file).encode()
    spoilt.write_bytes(text[: data.draw(st.none() | st.integers(0, len(text)))])
    try:
        assert len(load_lesson(spoilt).steps) == 2
    except InputError as refusal:
        assert "spoilt.gdalesson" in str(refusal)


def test_revealing_brings_back_all_that_a_guess_hides():
    assert not FULL.opening.show.tells_decisions
    assert not FULL.opening.instruments.probes
    assert FULL.revealed(FULL.opening) == SCENE


def test_the_course_is_in_order_past_nine_lessons_and_every_step_has_something_to_do():
    assert (
        lesson_names()[:4] == ["gaussian", "distance", "likelihood", "bayes"]
        and lesson_names()[9] == "fisher"
    )
    for lesson in map(shipped_lesson, lesson_names()):
        assert any(step.exercise for step in lesson.steps)
        assert all(
            step.title and (step.task or step.question or step.derivation or "$$" in step.caption)
            for step in lesson.steps
        )
        assert all(step.controls.instruments is None and step.controls.tab is None for step in lesson.steps)


def test_every_step_is_an_example():
    names = {each.name for each in examples()}
    for name in lesson_names():
        assert names >= {f"{name}-{number + 1}" for number in range(len(shipped_lesson(name).steps))}
    assert np.array_equal(
        load_example("qda-2").points.values, shipped_lesson("qda").steps[1].scene.points.values
    )
