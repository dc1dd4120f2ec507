"""gdaviz's own file formats, and the migrations that bring each released version up to the present one."""

import re

from gdaviz.files.json_files import Decoded, Format
from gdaviz.model.data.syntax import quoted_name, quoted_text


def _scene_1_to_2(scene: Decoded) -> None:
    """Keep the defaults that have changed, and tell drawn points by their columns' names."""
    if scene.setdefault("show", {}).get("compare") in ("overlay", "models"):
        scene["show"] |= {"compared": ["qda", "lda", "fisher"], "table": False}
    scene.setdefault("settings", {}).setdefault("towards", "sphere")
    scene["drawn"] = [column["name"] for column in scene["table"]["features"]] in (["x₁", "x₂"], ["x"])


def _scene_2_to_3(scene: Decoded) -> None:
    from gdaviz.files.version_2 import migrate  # few files need it

    migrate(scene)
    show = scene.get("show", {})
    # The small ROC curve under the plot now stands beside it.
    if show.pop("roc", False) and show.get("stage", ["plane"]) == ["plane"] and len(scene["classes"]) == 2:
        show |= {"stage": ["plane", "roc"], "histogram_elsewhere": show.get("histogram", True)}


def _unchanged(_: Decoded) -> None:
    """Only the scenes inside it have changed, and those have their own versions."""


def _lesson_1_to_2(lesson: Decoded) -> None:
    """Open the threshold's own instrument wherever it was opened as a part of the priors'."""
    for step in lesson["steps"]:
        if "priors" in (instruments := step.get("controls", {}).get("instruments") or []):
            instruments.append("decisions")


def _lesson_2_to_3(lesson: Decoded) -> None:
    """Write each condition as an expression."""
    for exercise in (step["exercise"] for step in lesson["steps"] if step.get("exercise")):
        if exercise["kind"] == "goal" and "check" in exercise:
            exercise["check"] = _as_expression(exercise["check"])
        for choice in exercise.get("choices", ()):
            choice["when"] = _as_expression(choice.get("when", ""))


def _as_expression(condition: str) -> str:
    """Rewrite `error of B < 15% and winner = A`. What was no condition stays as it is."""
    parts = []
    for part in re.split(r"\sand\s", condition.replace("==", "=")):
        pieces = [piece.strip() for piece in re.split(r"(<=|>=|<|>|!=|=)", part)]
        if len(pieces) != 3 or not all(pieces):
            return condition
        phrase, sign, other = pieces
        if re.match(r"(boundary|case|winner)\b", phrase, re.IGNORECASE):
            other = quoted_text(other)
        else:
            try:
                other = (
                    f"{float(other.replace('−', '-').removesuffix('%')) / (100 if '%' in other else 1):.15g}"
                )
            except ValueError:
                other = quoted_name(other)
        parts.append(f"{quoted_name(phrase)} {'==' if sign == '=' else sign} {other}")
    return " and ".join(parts)


SCENE = Format("gdaviz-scene", "scene", [_scene_1_to_2, _scene_2_to_3])
LESSON = Format(
    "gdaviz-lesson",
    "lesson",
    [_lesson_1_to_2, _lesson_2_to_3],
    lambda lesson: [(SCENE, s["scene"]) for s in lesson["steps"]],
)
RECOVERY_COPY = Format("gdaviz-recovery", "recovery copy", [_unchanged, _unchanged])
PARAMETERS = Format("gdaviz-parameters", "parameter file")
