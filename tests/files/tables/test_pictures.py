"""Pictures from folders, stacks and IDX files, and what is fitted to them."""

import gzip
import json
import runpy
import struct

import numpy as np
import pytest
from PIL import Image
from scipy.io import savemat
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from gdaviz.cli import main
from gdaviz.files.examples import load_example
from gdaviz.files.scene import load_scene, save_scene
from gdaviz.files.tables import ReadOptions, read_table
from gdaviz.files.tables.formats import picture_files
from gdaviz.files.tables.source import open_source, with_test_rows
from gdaviz.model import fit
from gdaviz.model.analysis import Analysis
from gdaviz.model.basics.errors import InputError
from gdaviz.model.data.pictures import PictureFormat
from gdaviz.model.describing.provenance import digest
from gdaviz.model.edits import keeping, options
from gdaviz.model.edits.picturing import normalise, offered_format, set_format, turn

PICTURES = np.random.default_rng(0).integers(0, 256, (12, 6, 5), np.uint8)
LABELS = np.arange(12) // 4
NAMES = np.array(["ant", "bee", "cat"])[LABELS]


def opened(*paths):
    return open_source(paths, ReadOptions()).document()


def write(folder, pattern, pictures=PICTURES):
    for number, (name, picture) in enumerate(zip(NAMES, pictures, strict=True)):
        path = folder / pattern.format(name=name, number=number, part=["train", "test"][number % 4 == 3])
        path.parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(picture).save(path, None if path.suffix in (".png", ".pgm", ".BMP") else "GIF")
    return folder


def assert_whole(document, from_image_files=True):
    assert document.schema.picture == PictureFormat(6, 5, from_image_files=from_image_files)
    assert not document.plane.standardise
    assert np.array_equal(document.points.values, PICTURES.reshape(12, -1))
    assert np.array_equal(document.points.labels, LABELS)


@pytest.mark.parametrize(
    "pattern",
    [
        "{name}/{number}.png",
        "{name}_{number}.pgm",
        "{name}{number}.BMP",
        "{name}.{number}x",
        "my_{name}_{number}.png",
    ],
)
def test_a_folder_is_classed_by_subfolder_or_by_name_and_other_files_are_ignored(tmp_path, pattern):
    (tmp_path / "README.txt").write_text("Nothing")
    (tmp_path / "._a.png").write_text("A Mac's")
    assert_whole(opened(write(tmp_path, pattern)))


def test_folders_named_train_and_test_split_the_pictures(tmp_path):
    points = opened(write(tmp_path, "{part}/{name}/{number}.png")).points
    assert points.held_out.sum() == 3 and [each.count for each in points.moments.values()] == [3, 3, 3]


def test_stacks_of_numpy_matlab_and_mnist_are_the_same_pictures(tmp_path):
    np.savez(tmp_path / "a.npz", images=PICTURES, labels=LABELS)
    np.savez(tmp_path / "colour.npz", X=PICTURES[..., None].repeat(3, axis=3), y=LABELS)
    savemat(tmp_path / "a.mat", {"faces": np.moveaxis(PICTURES, 0, -1), "gnd": LABELS})
    images = struct.pack(">4I", 0x803, 12, 6, 5) + PICTURES.tobytes()
    (tmp_path / "t-images-idx3-ubyte.gz").write_bytes(gzip.compress(images))
    (tmp_path / "t-labels-idx1-ubyte.gz").write_bytes(
        gzip.compress(struct.pack(">2I", 0x801, 12) + bytes(list(LABELS)))
    )
    for name in ("a.npz", "colour.npz", "a.mat", "t-images-idx3-ubyte.gz"):
        assert_whole(opened(tmp_path / name), from_image_files=False)
    (tmp_path / "short").write_bytes(images[:-9])
    with pytest.raises(InputError, match="cut short"):
        opened(tmp_path / "short")


def test_large_pictures_are_scaled_down_and_a_scene_holds_them_in_bytes(tmp_path):
    large = np.random.default_rng(1).integers(0, 256, (12, 56, 46), np.uint8)
    document = opened(write(tmp_path / "faces", "{name}/{number}.pgm", large.repeat(2, 1).repeat(2, 2)))
    assert np.array_equal(document.points.values, large.reshape(12, -1))
    assert "Scaled down from 92 × 112" in digest(document).lines[0] and "46 × 56" in digest(document).lines[0]
    save_scene(tmp_path / "a.gdaviz", document)
    assert np.array_equal(load_scene(tmp_path / "a.gdaviz").points.values, document.points.values)
    save_scene(tmp_path / "b.gdaviz", load_example("digits"))
    assert (tmp_path / "b.gdaviz").stat().st_size < 2 * 1797 * 64


def test_an_odd_size_a_damaged_file_and_too_many_are_named(tmp_path, monkeypatch):
    write(tmp_path, "{name}/{number}.png")
    Image.new("L", (7, 7)).save(tmp_path / "bee" / "odd.png")
    with pytest.raises(InputError, match=r"12 pictures of 5 × 6.*bee/odd.png \(7 × 7\)"):
        opened(tmp_path)
    (tmp_path / "bee" / "odd.png").write_bytes(b"\x89PNG and no more")
    with pytest.raises(InputError, match=r"odd\.png cannot be read"):
        opened(tmp_path)
    monkeypatch.setattr(picture_files, "MAX_PICTURES", 5)
    with pytest.raises(InputError, match="at most 5 pictures"):
        opened(tmp_path)


def test_pictures_are_offered_for_pixels_and_not_for_other_squares(tmp_path):
    assert offered_format(set_format(load_example("digits"), None)) == PictureFormat(8, 8)
    np.savez(tmp_path / "noise.npz", X=np.random.default_rng(2).random((90, 64)), y=np.arange(90) % 2)
    assert offered_format(opened(tmp_path / "noise.npz")) is None


def test_normalised_components_agree_with_scikit_learn_also_in_every_export(tmp_path, capsys):
    values, labels = load_digits(return_X_y=True)
    np.savetxt(tmp_path / "d.csv", np.column_stack([values, labels]), "%d", ",")
    given = [str(tmp_path / "d.csv"), "--label", "65", "--image", "8x8", "--normalise", "--reduce", "pca:9"]
    for name in ("m.json", "m.py"):
        assert main(["fit", *given, "--model", "lda", "--divisor", "mle", "-o", str(tmp_path / name)]) == 0
    said = (
        make_pipeline(PCA(9), LinearDiscriminantAnalysis())
        .fit(normalize(values), labels)
        .predict(normalize(values))
    )
    assert json.loads((tmp_path / "m.json").read_text())["image"] == [8, 8]
    assert list(map(int, runpy.run_path(str(tmp_path / "m.py"))["predict"](3 * values))) == said.tolist()
    capsys.readouterr()
    assert main(["predict", str(tmp_path / "m.json"), "--on", str(tmp_path / "d.csv")]) == 0
    assert [int(line.split(",")[2]) for line in capsys.readouterr().out.splitlines()[1:]] == said.tolist()
    assert main(["fit", *given[:3], "--image", "7x9"]) == 2 and "63 pixels" in capsys.readouterr().err


def test_further_pictures_are_brought_to_the_fitted_size(tmp_path, capsys):
    write(tmp_path / "a", "{name}/{number}.png")
    write(tmp_path / "b", "{name}/{number}.png", PICTURES.repeat(3, 1).repeat(3, 2))
    assert (
        main(
            [
                "fit",
                str(tmp_path / "a"),
                "--test",
                str(tmp_path / "b"),
                "--model",
                "knn",
                "--neighbours",
                "1",
                "--json",
            ]
        )
        == 0
    )
    test = json.loads(capsys.readouterr().out)["test"]
    assert (test["n"], test["errors"]) == (12, 0)


def test_names_that_start_alike_are_different_classes(tmp_path):
    assert opened(write(tmp_path, "dr_{name}_{number}.png")).class_names == ("dr_ant", "dr_bee", "dr_cat")


def test_a_fold_with_fewer_rows_than_components_is_not_judged_by_rounding():
    digits = load_digits()
    model = fit(digits.data[:50], digits.target[:50], "lda", reduce="pca:48", standardise=False)
    assert model.cross_validate(5).error_rate < 0.4


def test_a_kept_result_stays_as_it_was_when_the_pictures_are_normalised():
    document = keeping.keep(options.choose_model(load_example("digits"), "lda"))
    (plain,) = Analysis(document).comparison_job.run()
    now, kept = Analysis(normalise(document)).comparison_job.run()
    assert kept.folded.confusion.errors == plain.folded.confusion.errors != now.folded.confusion.errors


def test_further_image_files_lie_as_the_first_did_however_those_are_shown(tmp_path):
    write(tmp_path / "first", "{name}/{number}.png")
    save_scene(tmp_path / "s.gdaviz", turn(opened(tmp_path / "first")))
    turned = load_scene(tmp_path / "s.gdaviz")
    retaken = turn(set_format(set_format(turned, None), PictureFormat(6, 5)))
    for document in (turned, retaken):
        rows = with_test_rows(document, read_table(tmp_path / "first")).points
        assert np.array_equal(rows.values[12:], PICTURES.reshape(12, -1))
        assert np.array_equal(document.schema.picture.shown_file(PICTURES[0]), PICTURES[0].T)


def test_image_files_are_laid_on_their_side_for_a_stack_that_lies_so(tmp_path):
    write(tmp_path / "upright", "{name}/{number}.png")
    np.savez(tmp_path / "stack.npz", X=PICTURES.swapaxes(1, 2), y=NAMES)
    rows = with_test_rows(turn(opened(tmp_path / "stack.npz")), read_table(tmp_path / "upright")).points
    assert np.array_equal(rows.values[12:], rows.values[:12])
