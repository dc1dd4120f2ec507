import hashlib
import json
from contextlib import suppress
from dataclasses import fields, replace
from functools import reduce
from operator import attrgetter, getitem

import msgspec
import numpy as np
import pytest

from gdaviz.files.formats import LESSON, SCENE
from gdaviz.files.lessons.storing import LessonRecord
from gdaviz.files.scene import Scene, from_scene, load_scene, save_scene, schema, to_scene
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.data.projection import Plane
from gdaviz.model.document import Document
from gdaviz.model.edits import classes, data, options, sampling, shaping
from gdaviz.model.samples.generators import CASES
from gdaviz.model.settings import Settings
from gdaviz.model.showing.display import Instruments, Orientation, Show
from gdaviz.model.showing.viewport import Viewport
from tests.files.documents import (
    contents,
    document_of,
    drawn,
    hostile,
    pictured,
    prepared,
    reduced,
    written_up,
)


def large():
    document = data.split(CASES["three"].generate(10_000), 0.1, 1)
    return replace(document, points=document.points.without(np.array([5])))


def fisher_ghost():
    document = options.choose_model(CASES["three"].generate(5), "fisher")
    return sampling.resample(document, document.points)


def extreme():
    return document_of([[1e100], [-5e-324], [0.1 + 0.2]], [0, 1, 1])


@pytest.fixture
def path(tmp_path):
    return tmp_path / "work.gdaviz"


@pytest.mark.parametrize("make", [Document, drawn, reduced, hostile, large, fisher_ghost, extreme])
def test_everything_comes_back_exactly(path, make):
    document = make()
    save_scene(path, document)
    assert contents(load_scene(path)) == contents(document)


@pytest.mark.parametrize(
    ("kept", "stored"),
    [
        (Settings, schema.SettingsRecord),
        (Plane, schema.PlaneRecord),
        (Show, schema.ShowRecord),
        (Instruments, schema.InstrumentsRecord),
        (Viewport, schema.HomeRecord),
    ],
)
def test_the_schema_has_every_field(kept, stored):
    assert {field.name for field in fields(kept)} == set(stored.__struct_fields__)


def test_a_scene_can_be_embedded_and_numpy_scalars_are_saved():
    document = options.instruments(
        drawn(), whitened_class=np.int8(1), probes=((np.float64(1), np.float32(2)),)
    )
    (scene,) = msgspec.json.decode(msgspec.json.encode([to_scene(document)]), type=list[Scene])
    assert contents(from_scene(scene)) == contents(document)


def test_small_scenes_are_readable_and_large_ones_packed(path):
    save_scene(path, document_of([[1.5, 2], [3, 4]], [0, 1]))
    assert "      [1.5, 2.0],\n      [3.0, 4.0]\n" in path.read_text("utf-8")
    save_scene(path, large())
    assert json.loads(path.read_bytes())["points"]["encoding"] == "base64"


def test_what_could_not_be_opened_does_not_replace_a_good_file(path):
    save_scene(path, drawn())
    with pytest.raises(InputError, match="cannot be saved"):
        save_scene(path, options.instruments(drawn(), probes=((np.nan, 0.0),)))
    assert contents(load_scene(path)) == contents(drawn())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (b"", "empty"),
        (b"x,y\n1,2\n", "not a gdaviz scene"),
        (b'{"format": "gdaviz-parameters", "version": 1}', "not a gdaviz scene"),
        (b'{"format": "gdaviz-scene", "version": 4, "shapes": 1}', "newer gdaviz"),
        (b'{"format": "gdaviz-scene", "version": 1, "clas', "damaged"),
        (b'{"format": "\xff"}', "damaged"),
        pytest.param(b'{"a":' + b"[" * 100_000, "damaged", id="deep"),
    ],
)
def test_other_files_are_refused_by_name(path, text, words):
    path.write_bytes(text)
    with pytest.raises(InputError, match=rf"work\.gdaviz.*{words}"):
        load_scene(path)


def test_a_missing_file_is_refused(path):
    with pytest.raises(InputError, match="Cannot read"):
        load_scene(path)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"points"', '"pionts"', "unknown field"),
        ('"labels": [0', '"labels": [3', "class is not among"),
        ('"labels": [0,', '"labels": [', "values"),
        ('"rows": [1,', '"rows": [9,', "row numbers"),
        ('"name": "B"', '"name": "A"', "same name"),
        ('"#0072b2"', '"url(x)"', "colour"),
        ('"circle"', '"blob"', "marker"),
        ('"whitened_class": 2', '"whitened_class": 3', "whitened"),
        ('"model": "qda"', '"model": "fisher"', "do not apply"),
        ('"threshold": 4.0', '"threshold": NaN', "damaged"),
    ],
)
def test_damage_is_named(path, old, new, words):
    save_scene(path, drawn())
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=words):
        load_scene(path)


EXTREMES = {
    ("draws",): 2**62,
    ("seed",): 2**62,
    ("last_row",): 2**30,
    ("points", "rows", -1): 2**30,
    ("points", "values", 0, 0): 1e100,
    ("classes", 0, "prior"): 1e300,
    ("classes", 0, "truth", "prior"): 1e300,
    ("classes", 0, "truth", "mean", 0): 1e100,
    ("classes", 0, "truth", "covariance", 0, 0): 1e200,
    ("settings", "threshold"): 1e308,
    ("settings", "axes"): 2**30,
    ("instruments", "probes"): [[1e102, -1e102]] * 100,
    ("instruments", "pair"): [63, 63],
    ("instruments", "axis"): [1e150, 1e-300],
    ("instruments", "ghosts", -1, "rule", "classes", -1, "index"): 63,
    ("instruments", "ghosts", 0, "rule", "rival", "slopes", 1, 0): 1e150,
    ("instruments", "ghosts", 2, "rule", "rival", "neighbours"): 2**40,
    ("settings", "neighbours"): 5_000_000,
    ("bearing", "turn"): 1e6,
    ("bearing", "plane_flips"): [63, 0],
    ("home", "x"): 1e102,
    ("home", "width"): 1e102,
}


@pytest.mark.parametrize("place", EXTREMES, ids=str)
def test_a_scene_that_opens_can_be_edited_and_saved(path, place):
    save_scene(path, drawn())
    scene = json.loads(path.read_bytes())
    reduce(getitem, place[:-1], scene)[place[-1]] = EXTREMES[place]
    path.write_text(json.dumps(scene))
    document = load_scene(path)
    for edit in (
        lambda now: sampling.spray(now, np.zeros((3, 2)), np.eye(2), 0),
        lambda now: sampling.resample(now, now.points),
        classes.add,
        lambda now: shaping.set_truth(now, 3, Gaussian.of([0, 0], np.eye(2))),
        lambda now: options.place_probe(now, (1e103, 0), pin_last=True),
        lambda now: classes.remove(now, 1),
    ):
        with suppress(InputError):
            document = edit(document)
        analysis = Analysis(document)
        assert analysis.plane.estimate
        save_scene(path, replace(document, orientation=analysis.orientation))
        assert contents(load_scene(path).points) == contents(document.points)


def test_every_field_of_the_document_is_tried_away_from_its_default(path):
    """So that a new field which saving or loading forgets fails the round trip."""
    made = (
        replace(drawn(), orientation=Orientation((0,), (1,), 0.5)),
        reduced(),
        prepared(),
        written_up(),
        pictured(),
    )
    for each in made:
        save_scene(path, each)
        assert contents(load_scene(path)) == contents(each)
    for part in (lambda d: d, *map(attrgetter, ("settings", "show", "instruments", "plane", "orientation"))):
        usual, tried = contents(part(Document())), [contents(part(each)) for each in made]
        assert [name for name in usual if all(each[name] == usual[name] for each in tried)] == []


def outline_of(kind):
    """The keys and the named choices of a stored type, however deep they lie."""
    if isinstance(kind, msgspec.inspect.StructType):
        return {each.encode_name: outline_of(each.type) for each in kind.fields}
    if isinstance(kind, msgspec.inspect.LiteralType):
        return sorted(map(str, kind.values))
    inner = [*getattr(kind, "types", ()), *getattr(kind, "item_types", ()), getattr(kind, "item_type", None)]
    return [type(kind).__name__, *sorted((outline_of(each) for each in inner if each), key=str)]


def test_the_format_changes_only_with_its_version():
    """If this fails and version 3 has been released, add a version and a migration. Then renew the mark."""
    outline = json.dumps(outline_of(msgspec.inspect.type_info(LessonRecord)), sort_keys=True)
    mark = hashlib.sha256(outline.encode()).hexdigest()[:12]
    assert (SCENE.version, LESSON.version, mark) == (3, 3, "9a24e7095a01")
