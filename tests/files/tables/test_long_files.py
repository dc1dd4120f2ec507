"""Past its first block, a clean file is parsed by numpy. It must read the same as the first block."""

import numpy as np
import pytest

from gdaviz.files.tables.reading import read_table


@pytest.mark.parametrize("late", ["", "1.250,5;2,5;St. Paul\n"])
def test_decimal_commas_and_commas_in_names(tmp_path, late):
    values = np.random.default_rng(0).normal(50, 20, (40_000, 2)).round(2)
    lines = [
        f"{x};{y};".replace(".", ",") + ["Berg, alt\n", "Tal\n"][row % 2] for row, (x, y) in enumerate(values)
    ]
    (tmp_path / "a.csv").write_text("x;y;class\n" + "".join(lines) + late, encoding="utf-8")
    x, y, label = read_table(tmp_path / "a.csv").columns
    assert np.array_equal(np.column_stack([x.numbers, y.numbers])[:40_000], values)
    assert (x.numbers[40_000:].tolist(), label.words) == (
        [1250.5] * bool(late),
        ("Berg, alt", "Tal", *["St. Paul"] * bool(late)),
    )
