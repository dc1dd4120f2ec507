"""A lesson as it is stored, which docs/file-formats.md introduces."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from gdaviz.files.formats import LESSON
from gdaviz.files.json_files import plain, readable_json
from gdaviz.files.lessons.lesson import LONGEST, MOST_STEPS, Controls, Lesson, Step
from gdaviz.files.records import Record
from gdaviz.files.scene import Scene, from_scene, to_scene
from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.errors import InputError
from gdaviz.model.course.exercise import MOST_CHOICES, Attempt, Choice, Exercise, ExerciseKind
from gdaviz.model.document import Document
from gdaviz.model.edits.dealing import MOST_DEALS
from gdaviz.model.edits.sharing import only_what_is_in_use

ToolName = Literal["Point", "Spray", "Gaussian", "Move", "Erase", "Probe", "Pen", "Text", "Guess"]
InstrumentName = Literal[
    "probe",
    "whitening",
    "blend",
    "priors",
    "decisions",
    "axis",
    "compare",
    "truth",
    "case",
    "conventions",
    "estimates",
]
TabName = Literal["Model", "Formula", "Errors", "Data", "Prepare"]
Title = Annotated[str, Meta(max_length=LONGEST["title"])]
DealNumber = Annotated[int, Meta(ge=1, le=MOST_DEALS)]
_WORDS = ("title", "caption", "task", "question", "answer", "guess", "carries_on", "deals", "derivation")
_SCENES = ("scene", "solution", "work")


class ControlsRecord(Record, frozen=True):
    tool: ToolName = "Point"
    instruments: tuple[InstrumentName, ...] | None = (
        None  # those that are open; null folds the left panel away
    )
    tab: TabName | None = None  # null folds the right panel away


Check = Annotated[str, Meta(max_length=LONGEST["check"])]


class ChoiceRecord(Record, frozen=True, omit_defaults=True):
    text: Annotated[str, Meta(max_length=LONGEST["choice"])]
    when: Check = ""  # the condition under which it is right


class ExerciseRecord(Record, frozen=True, omit_defaults=True):
    kind: ExerciseKind
    check: Check = ""  # a number's name, or a goal's condition
    choices: Annotated[tuple[ChoiceRecord, ...], Meta(max_length=MOST_CHOICES)] = ()
    tolerance: Annotated[float, Meta(ge=0, le=1e300)] | None = None
    hint: Annotated[str, Meta(max_length=LONGEST["hint"])] = ""

    def restored(self) -> Exercise:
        choices = tuple(Choice(each.text, each.when) for each in self.choices)
        return Exercise(self.kind, self.check, choices, self.tolerance, self.hint)


class AttemptRecord(Record, frozen=True):
    answer: Check
    is_right: bool
    tries: Annotated[int, Meta(ge=1)] = 1
    deal: DealNumber = 1


class StepRecord(Record, frozen=True, kw_only=True, omit_defaults=True):
    title: Title = ""
    caption: Annotated[str, Meta(max_length=LONGEST["caption"])] = ""
    task: Annotated[str, Meta(max_length=LONGEST["task"])] = ""
    question: Annotated[str, Meta(max_length=LONGEST["question"])] = ""
    answer: Annotated[str, Meta(max_length=LONGEST["answer"])] = ""
    guess: bool = False  # whether the boundary is hidden until Page Down
    exercise: ExerciseRecord | None = None
    carries_on: bool = False  # with the points of the step before, if they were changed
    deals: bool = False  # whether it offers new numbers
    controls: ControlsRecord = ControlsRecord()
    derivation: Annotated[str, Meta(max_length=LONGEST["derivation"])] = ""
    attempts: tuple[AttemptRecord, ...] = ()  # a student's, one for each set of numbers
    last_deal: DealNumber = 1
    scene: Scene
    solution: Scene | None = None  # a scene that meets the goal
    work: Scene | None = None  # the scene as a student left it


class LessonRecord(Record, frozen=True, kw_only=True):
    format: Literal["gdaviz-lesson"]
    version: Literal[3]
    title: Title = ""
    summary: Annotated[str, Meta(max_length=LONGEST["summary"])] = ""
    steps: Annotated[list[StepRecord], Meta(min_length=1, max_length=MOST_STEPS)]


def load_lesson(path: Path) -> Lesson:
    stored = LESSON.read(path, LessonRecord)
    steps = []
    for number, step in enumerate(stored.steps, 1):
        try:
            scenes = {name: from_scene(scene) for name in _SCENES if (scene := getattr(step, name))}
        except InputError as error:
            raise InputError(f"Step {number} of “{path.name}” is damaged. {error}") from error
        controls = Controls(**msgspec.structs.asdict(step.controls))
        exercise = step.exercise.restored() if step.exercise else None
        attempts = tuple(Attempt(*msgspec.structs.astuple(each)) for each in step.attempts)
        fields = {name: getattr(step, name) for name in _WORDS}
        fields.update(scenes)
        steps.append(
            Step(controls=controls, exercise=exercise, attempts=attempts, last_deal=step.last_deal, **fields)
        )
    return Lesson(stored.title, stored.summary, tuple(steps))


def save_lesson(path: Path, lesson: Lesson, whole_tables: bool = False) -> None:
    """Write a lesson. It is made for others, so its scenes hold only the columns and rows in use.

    The file is read back before it takes the place of an earlier one.
    """

    def stored_scene(scene: Document) -> Scene:
        return to_scene(scene if whole_tables else only_what_is_in_use(scene))

    steps = [
        {name: getattr(step, name) for name in _WORDS}
        | {name: stored_scene(scene) for name in _SCENES if (scene := getattr(step, name))}
        | {
            "exercise": step.exercise and asdict(step.exercise),
            "controls": asdict(step.controls),
            "attempts": [each._asdict() for each in step.attempts],
            "last_deal": step.last_deal,
        }
        for step in lesson.steps
    ]
    heading = LESSON.heading | {"title": lesson.title, "summary": lesson.summary}
    try:
        stored = msgspec.convert(plain(heading | {"steps": steps}), LessonRecord)
    except msgspec.ValidationError as error:
        raise InputError(f"This lesson holds a value that cannot be saved: {error}.") from error
    write_atomically(path, readable_json(stored), check=load_lesson)
