"""A lesson in memory."""

from dataclasses import dataclass, replace

from gdaviz.model.document import Document
from gdaviz.model.edits import options

LESSON_SUFFIX = ".gdalesson"
MOST_STEPS = 200
# In characters. A step's words must leave the screen to its plot.
LONGEST = {"title": 80, "summary": 200, "caption": 500, "task": 250, "question": 300, "answer": 500}


@dataclass(frozen=True)
class Controls:
    """What the window offers at a step. None folds a panel away."""

    tool: str = "Point"
    instruments: tuple[str, ...] | None = None  # those that are open in the left panel
    tab: str | None = None  # of the right panel


@dataclass(frozen=True)
class Step:
    """The words are plain text, apart from $maths$."""

    scene: Document
    title: str = ""
    caption: str = ""
    task: str = ""  # a thing to try
    question: str = ""
    answer: str = ""
    guess: bool = False  # whether the boundary is hidden until it is revealed
    controls: Controls = Controls()

    @property
    def opening(self) -> Document:
        """For a guess, without all that would give the boundary away."""
        if not self.guess:
            return self.scene
        shading = "density" if self.scene.show.shading == "density" else "none"
        hidden = options.show(self.scene, shading=shading, boundaries=False, errors=False, fisher_axis=False)
        return options.instruments(hidden, probes=())

    def revealed(self, document: Document) -> Document:
        """Put back what `opening` hid, keeping whatever has been done to the document since."""
        own = self.scene.show
        shown = options.show(
            document,
            shading=own.shading,
            boundaries=own.boundaries,
            errors=own.errors,
            fisher_axis=own.fisher_axis,
        )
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
