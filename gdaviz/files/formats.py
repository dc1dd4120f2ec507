"""gdaviz's own file formats, and the migrations that bring each released version up to the present one."""

from gdaviz.files.json_files import Decoded, Format


def _scene_1_to_2(scene: Decoded) -> None:
    """Keep the sphere, which was the default target, and tell drawn points by their columns' names."""
    scene.setdefault("settings", {}).setdefault("towards", "sphere")
    scene["drawn"] = [column["name"] for column in scene["table"]["features"]] in (["x₁", "x₂"], ["x"])


def _only_additions(_: Decoded) -> None:
    """Leave a file as it is, for a version that only allows more."""


SCENE = Format("gdaviz-scene", "scene", [_scene_1_to_2])
LESSON = Format(
    "gdaviz-lesson",
    "lesson",
    [_only_additions],
    lambda lesson: [(SCENE, s["scene"]) for s in lesson["steps"]],
)
RECOVERY_COPY = Format("gdaviz-recovery", "recovery copy", parts=lambda index: [(SCENE, index["scene"])])
PARAMETERS = Format("gdaviz-parameters", "parameter file")
