"""Scenes: a whole document as one file."""

from pathlib import Path

from gdaviz.files.formats import SCENE
from gdaviz.files.json_files import readable_json
from gdaviz.files.scene.loading import from_scene
from gdaviz.files.scene.saving import to_scene
from gdaviz.files.scene.schema import Scene
from gdaviz.files.writing import write_atomically
from gdaviz.model.basics.errors import InputError
from gdaviz.model.document import Document

__all__ = ["SCENE_SUFFIX", "Scene", "from_scene", "load_scene", "save_scene", "to_scene"]

SCENE_SUFFIX = ".gdaviz"


def save_scene(path: Path, document: Document) -> None:
    """Write a whole document. The file is read back before it takes the place of an earlier one."""
    write_atomically(path, readable_json(to_scene(document)), check=load_scene)


def load_scene(path: Path) -> Document:
    scene = SCENE.read(path, Scene)
    try:
        return from_scene(scene)
    except InputError as error:
        raise InputError(f"“{path.name}” is damaged. {error}") from error
