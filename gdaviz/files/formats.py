"""gdaviz's own file formats, and the migrations that bring each released version up to the present one."""

from gdaviz.files.json_files import Decoded, Format


def _scene_1_to_2(scene: Decoded) -> None:
    """Keep the defaults that have changed, and tell drawn points by their columns' names."""
    if scene.setdefault("show", {}).get("compare") in ("overlay", "models"):
        scene["show"] |= {"compared": ["qda", "lda", "fisher"], "table": False}
    scene.setdefault("settings", {}).setdefault("towards", "sphere")
    scene["drawn"] = [column["name"] for column in scene["table"]["features"]] in (["x₁", "x₂"], ["x"])


def _scene_2_to_3(scene: Decoded) -> None:
    from gdaviz.files.version_2 import move_points_into_table  # few files need it

    move_points_into_table(scene)


def _unchanged(_: Decoded) -> None:
    """Only the scenes inside it have changed, and those have their own versions."""


def _lesson_1_to_2(lesson: Decoded) -> None:
    """Open the threshold's own instrument wherever it was opened as a part of the priors'."""
    for step in lesson["steps"]:
        if "priors" in (instruments := step.get("controls", {}).get("instruments") or []):
            instruments.append("decisions")


SCENE = Format("gdaviz-scene", "scene", [_scene_1_to_2, _scene_2_to_3])
LESSON = Format(
    "gdaviz-lesson",
    "lesson",
    [_lesson_1_to_2, _unchanged],
    lambda lesson: [(SCENE, s["scene"]) for s in lesson["steps"]],
)
RECOVERY_COPY = Format("gdaviz-recovery", "recovery copy", [_unchanged, _unchanged])
PARAMETERS = Format("gdaviz-parameters", "parameter file")
