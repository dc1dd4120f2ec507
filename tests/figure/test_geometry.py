"""Ticks, numbers, ellipses and frames, at any scale."""

import numpy as np
import pytest

from gdaviz.figure.marks import Rect
from gdaviz.figure.numbers import number, ticks, to_resolution
from gdaviz.figure.shapes import ellipse
from gdaviz.figure.transform import Transform
from gdaviz.model.basics.gaussian import Gaussian
from gdaviz.model.instruments.whitening import Whitening
from gdaviz.model.showing.viewport import Viewport

RECT = Rect(60, 30, 800, 500)


@pytest.mark.parametrize(
    ("low", "high", "labels", "note"),
    [
        (-1.2, 1.2, ("−1.0", "−0.5", "0.0", "0.5", "1.0"), ""),
        (1e7, 1e7 + 2.2, ("0.0", "0.5", "1.0", "1.5", "2.0"), " − 1×10⁷"),
        (0, 4.5e-9, ("0", "1", "2", "3", "4"), "  (in units of 10⁻⁹)"),
    ],
)
def test_ticks_read_well(low, high, labels, note):
    assert ticks(low, high, 6)[1:] == (labels, note)


def test_ticks_are_short_and_all_different_at_any_offset_and_scale():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        span = 10 ** rng.uniform(-60, 60)
        low = span * rng.normal() * 10 ** rng.uniform(-1, 10)
        labels = ticks(low, low + span, 12).labels
        assert len(set(labels)) == len(labels) >= 4
        assert max(map(len, labels)) <= 8


def test_numbers_are_written_to_be_read():
    assert [number(x) for x in (0, -1.2345, 999.9, 123456.7, 1.5e-7)] == [
        "0",
        "−1.23",
        "1000",
        "123457",
        "1.50×10⁻⁷",
    ]
    assert [to_resolution(x, 0.02) for x in (1e7 + 0.126, -0.001, 0.5)] == ["10000000.13", "0.00", "0.50"]


@pytest.mark.parametrize("zoom", [1, 30, 1e3, 1e7])
def test_an_ellipse_is_true_to_half_a_pixel_at_any_zoom(zoom):
    arms = np.array([[3, 0.01], [1, -0.02]])
    on_it = arms @ [np.cos(0.3), np.sin(0.3)]
    transform = Transform.of(Viewport(*on_it, 12 / zoom, 9 / zoom), RECT)
    path = ellipse(transform, np.zeros(2), arms)
    angles = 0.3 + np.linspace(-1, 1, 200) / zoom
    for point in transform.to_page((arms @ [np.cos(angles), np.sin(angles)]).T):
        steps = np.diff(path, axis=0)
        along = (((point - path[:-1]) * steps).sum(axis=1) / (np.square(steps).sum(axis=1) + 1e-30)).clip(
            0, 1
        )
        assert np.hypot(*(path[:-1] + along[:, None] * steps - point).T).min() < 0.5


@pytest.mark.parametrize("progress", [0, 0.4, 1, 1.5, 2])
def test_a_whitened_frame_maps_both_ways_and_its_axes_read_the_whitened_coordinates(progress):
    whitening = Whitening.of(Gaussian.of([3, 400], [[2, 150], [150, 2e4]]))
    transform = Transform.of(Viewport(2, 300, 10, 900, equal=False), RECT).whitened(whitening, progress)
    point = np.array([4.0, 350])
    page = transform.to_page(point)
    assert transform.to_data(page) == pytest.approx(point)
    shares = (page[0] - RECT.left) / RECT.width, (RECT.bottom - page[1]) / RECT.height
    read = transform.ranges[0] + shares * (transform.ranges[1] - transform.ranges[0])
    kept = max(1 - progress, 0) * whitening.mean
    assert read == pytest.approx(whitening.matrix(progress) @ (point - whitening.mean) + kept)
