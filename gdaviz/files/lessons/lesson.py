"""A lesson in memory."""

import re
from dataclasses import dataclass, replace

from gdaviz.model.course.exercise import Attempt, Exercise
from gdaviz.model.document import Document
from gdaviz.model.edits import options
from gdaviz.model.edits.dealing import deal

LESSON_SUFFIX = ".gdalesson"
MOST_STEPS = 200
# In characters. A step's words must leave the screen to its plot.
LONGEST = {
    "title": 80, "summary": 200, "caption": 500, "task": 250, "question": 300, "answer": 500,
    "hint": 250, "check": 400, "choice": 60, "derivation": 3_000,
}  # fmt: skip
# What a guess turns off, since each would give the boundary away.
_HIDDEN: dict[str, object] = {
    "boundaries": False, "errors": False, "fisher_axis": False, "truth": False, "compare": "off",
    "posterior_curves": False, "probe_shows": "place",
}  # fmt: skip
# The quantities that can be read off the plot, its caption or the probe's card.
_SHOWN = re.compile(
    r"\b(errors?|euclid|mahalanobis|density|score|posterior|log odds|winner|case|cut|boundary)\b", re.I
)


@dataclass(frozen=True)
class Controls:
    """What the window offers at a step. None folds a panel away."""

    tool: str = "Point"
    instruments: tuple[str, ...] | None = None  # those that are open in the left panel
    tab: str | None = None  # of the right panel


@dataclass(frozen=True)
class Step:
    """The words are plain text, apart from $maths$ and {{live numbers}}."""

    scene: Document
    title: str = ""
    caption: str = ""
    task: str = ""  # a thing to try
    question: str = ""
    answer: str = ""
    guess: bool = False  # whether the boundary is hidden until it is revealed
    controls: Controls = Controls()
    exercise: Exercise | None = None
    carries_on: bool = False  # with the points of the step before, if those were changed
    deals: bool = False  # whether it offers fresh numbers
    derivation: str = ""  # lines of algebra, which are revealed one by one
    solution: Document | None = None  # of a goal; it may have test rows that the scene keeps back
    attempts: tuple[Attempt, ...] = ()  # a student's, one for each set of numbers
    last_deal: int = 1  # the set that the student left on screen; `scene` is always set 1
    work: Document | None = None  # the scene as a student left it; the words still speak of `scene`

    @property
    def hides(self) -> bool:
        """Whether the decisions are hidden: for a guess, or where they would show an exercise's answer."""
        if self.exercise is None or self.exercise.kind == "goal":
            return self.guess
        return (
            self.guess or self.exercise.kind == "sketch" or any(map(_SHOWN.search, self.exercise.conditions))
        )

    @property
    def is_goal(self) -> bool:
        return self.exercise is not None and self.exercise.kind == "goal"

    @property
    def is_question(self) -> bool:
        """Whether it asks for a number or a choice, which are marked on the scene as it began."""
        return self.exercise is not None and self.exercise.kind in ("number", "choice")

    @property
    def hint(self) -> str:
        return self.exercise.hint.strip() if self.exercise else ""

    def dealt(self, number: int) -> "Step":
        """Return the step with another set of numbers, in which no usual mistake passes for the answer."""
        if not self.deals or number == 1:
            return self
        exercise = self.exercise
        scene = deal(self.scene, number, exercise.confusable if exercise else None)
        return replace(self, scene=scene, solution=None)

    @property
    def opening(self) -> Document:
        """For a guess, without all that would give the boundary away. A probe that is asked about stays."""
        scene = options.show(self.scene, marks_best=False) if self.is_goal else self.scene
        if not self.hides:
            return scene
        shading = "density" if self.scene.show.shading == "density" else "none"
        hidden = options.show(scene, shading=shading, **_HIDDEN)
        if not self.scene.points.moments:  # the true Gaussians are then all that there is to go on
            hidden = options.show(hidden, truth=self.scene.show.truth)
        return hidden if self.is_question else options.instruments(hidden, probes=())

    @property
    def resumed(self) -> Document | None:
        """The student's work, with the same hidden as at the opening."""
        return replace(self, scene=self.work).opening if self.work else None

    def solved(self, document: Document, is_met: bool) -> Document:
        """Go to a goal's solution. One's own stays, and is given any test rows that were kept back."""
        solution = self.solution
        if solution and not is_met:
            return solution
        if (
            solution
            and solution.points.has_test
            and not document.points.has_test
            and document.points is self.scene.points
        ):
            return replace(solution, settings=document.settings, home=document.home)
        return document

    def revealed(self, document: Document) -> Document:
        """Put back what `opening` hid, keeping whatever has been done to the document since."""
        own = self.scene.show
        shown = options.show(document, **{name: getattr(own, name) for name in ("shading", *_HIDDEN)})
        return options.instruments(shown, probes=document.instruments.probes or self.scene.instruments.probes)


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    summary: str = ""
    steps: tuple[Step, ...] = ()

    @property
    def name(self) -> str:
        return " ".join(self.title.split()) or "Untitled lesson"

    def with_step(self, index: int, step: Step) -> "Lesson":
        return replace(self, steps=(*self.steps[:index], step, *self.steps[index + 1 :]))


@dataclass(frozen=True)
class PlayedLesson:
    """A lesson with the work and the answers of someone who goes through it, and is not writing it."""

    lesson: Lesson
