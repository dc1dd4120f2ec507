"""The lessons that come with gdaviz: resources/lessons/NUMBER-NAME.gdalesson."""

from functools import cache

from gdaviz.files.lessons.lesson import LESSON_SUFFIX, Lesson
from gdaviz.files.resources import resource


def lesson_names() -> list[str]:
    """In the order of the course."""
    return [path.stem.partition("-")[2] for path in sorted(resource("lessons").glob(f"*{LESSON_SUFFIX}"))]


@cache
def shipped_lesson(name: str) -> Lesson:
    from gdaviz.files.lessons.storing import load_lesson  # slow to import

    number = lesson_names().index(name) + 1
    return load_lesson(resource(f"lessons/{number}-{name}{LESSON_SUFFIX}"))
