"""Exported figures show what the screen shows, also in other people's renderers."""

import io
import json
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image, ImageFilter
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gdaviz.cli import main
from gdaviz.figure.page import Layout
from gdaviz.figure.style import Lettering
from gdaviz.files.exports.summary import Summary
from gdaviz.files.report import as_html
from gdaviz.files.resources import resource
from gdaviz.model.analysis import Analysis
from gdaviz.model.data.points import Points
from gdaviz.model.document import Document, plain_schema
from gdaviz.model.edits import classes, options
from gdaviz.ui.core.coroutines import run_here
from gdaviz.ui.io.exporting.figures import export_figure
from gdaviz.ui.io.exporting.reports import export_report
from tests.ui.hand import LEFT, naming, pixels_of
from tests.ui.scenes import case, of_points

HOSTILE = "<b>&amp;\"$x$'</svg>"


def rendered(path, size):
    if path.suffix == ".svg":
        fonts = [str(resource(f"fonts/Inter-{weight}.otf")) for weight in ("Regular", "SemiBold")]
        png = resvg_py.svg_to_bytes(
            svg_path=str(path), width=size[0], dpi=96, font_files=fonts, skip_system_fonts=True
        )
        image = Image.open(io.BytesIO(bytes(png)))
    elif path.suffix == ".pdf":
        image = pypdfium2.PdfDocument(path)[0].render(scale=4).to_pil()
    else:
        image = Image.open(path)
    return image.convert("RGB").resize(size, Image.Resampling.LANCZOS)


def blurred(image):
    return np.array(image.filter(ImageFilter.GaussianBlur(2)), int)


def on_screen(hand):
    hand.window.centre.chooser.hide()
    return Image.fromarray(hand.picture(hand.window.centre).astype(np.uint8))


def with_instruments(document):
    document = options.instruments(document, probes=((1, 1),), axis=(0.6, 0.8), whitening=1.3)
    return options.show(
        document, shading="posterior", coverage=True, truth=True, compare="overlay", table=False
    )


def far_away():
    near = case("three")
    return of_points(1e7 + near.points.values * 1e-3, near.points.labels, "ABC")


SCENES = {
    "instruments": lambda: with_instruments(case("different")),
    "far": far_away,
    "many": lambda: case("three", 20_000),
}


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize("scene", SCENES)
def test_an_export_looks_like_the_screen(hand, tmp_path, scene, suffix):
    hand.show(SCENES[scene]())
    with_knobs = on_screen(hand)
    hand.store.restyle(replace(hand.store.style, knobs=False))
    hand.settle()
    path, screen = tmp_path / f"figure{suffix}", on_screen(hand)
    assert screen != with_knobs
    with hand.answering(lambda dialog: QTest.mouseClick(dialog.save_button, LEFT), naming(path)):
        hand.keys("Ctrl+E")
    difference = np.abs(blurred(rendered(path, screen.size)) - blurred(screen))
    assert difference.mean() < 1.5
    assert difference.max() < 70
    assert suffix == ".png" or path.stat().st_size < 1_500_000


def test_the_clipboard_gets_the_figure(hand):
    hand.show(case("three"))
    hand.keys("Ctrl+Shift+C")
    screen, copied = (
        on_screen(hand),
        Image.fromarray(pixels_of(QApplication.clipboard().image())[:, :, :3].astype(np.uint8)),
    )
    assert np.abs(blurred(copied.resize(screen.size)) - blurred(screen)).mean() < 1.5


def test_parameters_and_points_export_from_the_menu(hand, tmp_path):
    hand.show(case("three"))
    with hand.answering(naming(tmp_path / "model"), naming(tmp_path / "rows")):
        hand.choose("export-parameters")
        hand.choose("export-points")
    assert json.loads((tmp_path / "model.json").read_text("utf-8"))["n"] == 180
    assert len((tmp_path / "rows.csv").read_text("utf-8").splitlines()) == 181


def test_names_stay_text_and_drawings_stay_vectors(qapp, tmp_path):
    analysis = Analysis(classes.rename(case("three"), 0, HOSTILE))
    for suffix in (".svg", ".pdf"):
        run_here(export_figure(tmp_path / f"f{suffix}", analysis, Layout(title=HOSTILE)))
    drawing = ElementTree.parse(tmp_path / "f.svg")
    assert [text.text for text in drawing.iterfind(".//{*}text")].count(HOSTILE) == 2
    assert not drawing.findall(".//{*}image")
    assert pypdfium2.PdfDocument(tmp_path / "f.pdf")[0].get_textpage().get_text_range().count("&amp;") == 2


def plotted(tmp_path, *words, name="f.png"):
    assert main(["plot", "example:three", "-o", str(tmp_path / name), *words]) == 0
    return Image.open(tmp_path / name)


def test_the_command_takes_a_size_a_resolution_and_a_ground(qapp, tmp_path):
    image = plotted(tmp_path, "--size", "400x300", "--dpi", "288", "--ground", "transparent")
    assert (image.size, round(image.info["dpi"][0]), image.getpixel((2, 2))[3]) == ((1200, 900), 288, 0)
    assert max(plotted(tmp_path, "--ground", "dark").getpixel((2, 2))[:3]) < 40


def test_greyscale_has_no_colour_and_still_tells_the_regions_apart(qapp, tmp_path):
    pixels = np.array(plotted(tmp_path, "--greyscale", "--panels", "plot", "--dpi", "96").convert("RGB"), int)
    assert np.ptp(pixels, axis=2).max() <= 1
    greys = sorted(np.median(pixels[y : y + 20, x : x + 20]) for x, y in ((100, 600), (880, 600), (120, 120)))
    assert np.diff(greys).min() > 12


@pytest.mark.parametrize("name", ["whitening", "axis", "pooling"])
def test_each_animation_moves(qapp, tmp_path, name):
    film = plotted(tmp_path, "--animate", name, "--size", "320x280", name="f.gif")
    first = np.array(film.convert("RGB"), int)
    film.seek(film.n_frames // 2)
    assert film.n_frames > 25
    assert (217, 234, 243) in [colour for _, colour in film.convert("RGB").getcolors()], "the tints flicker"
    assert (np.abs(np.array(film.convert("RGB"), int) - first).max(axis=2) > 60).sum() > 200


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["f.jpg"], ".png"),
        (["f.png", "--size", "big"], "--size"),
        (["f.gif"], "--animate"),
        (["no/f.png"], "folder"),
    ],
)
def test_the_command_refuses_clearly(qapp, tmp_path, capsys, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["plot", "example:three", "-o", *words]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_long_report_is_set_in_chapters_on_another_thread_and_loses_no_row(hand, tmp_path):
    values, labels = np.random.default_rng(0).normal(size=(12, 260)), np.arange(12) % 2
    schema = plain_schema([f"gene{number}" for number in range(260)], "class")
    summary = Summary(Document(Points.of(values, labels), schema=schema, drawn=False, home=None))
    written = as_html.written_parts(summary)
    assert len(as_html.chapters("".join(each.html for each in written))) > 2

    hand.store.when_ready(
        "Export",
        partial(export_report, tmp_path / "long.pdf", summary.analysis, written, "Genes", Lettering()),
    )
    hand.settle()
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(tmp_path / "long.pdf")]
    assert f"{len(pages)} of {len(pages)}" in pages[-1]
    letters = "".join("".join(pages).split())  # the reader parts the letters of a narrow page
    assert letters.count("gene259") == sum(each.html.count("gene259") for each in written)
