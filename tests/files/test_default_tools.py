"""Exports open with what Python, R and Excel assume on Windows."""

import codecs
import json

import numpy as np
import pandas as pd

from gdaviz.cli import main


def test_exports_of_clicked_data_are_ascii(tmp_path):
    for name in ("a.json", "a.csv", "a.gdaviz"):
        assert main(["fit", "example:three", "-o", str(tmp_path / name)]) == 0
    assert main(["predict", "example:three", "-o", str(tmp_path / "b.csv")]) == 0
    assert all(path.read_bytes().isascii() for path in tmp_path.iterdir())
    assert json.loads((tmp_path / "a.json").read_text("cp1252"))["features"] == ["x₁", "x₂"]
    assert "x1" in np.genfromtxt(tmp_path / "a.csv", str, delimiter=",", encoding="cp1252")[:, 3]


def test_x1_and_x2_are_found_as_the_clicked_features(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("x2,x1\n3,-2\n0,1\n", encoding="utf-8")
    (tmp_path / "b.csv").write_text("x₁,x₂\n-2,3\n1,0\n", encoding="utf-8")
    said = [
        (main(["predict", "example:three", "--on", str(tmp_path / name)]), capsys.readouterr().out)
        for name in ("a.csv", "b.csv")
    ]
    assert said[0] == said[1] and said[0][0] == 0


def test_other_letters_are_marked_as_utf8_for_excel_but_not_in_a_pipe(tmp_path, capsys):
    (tmp_path / "in.csv").write_text("größe,class\n1,ä\n2,ä\n4,b\n6,b\n", encoding="utf-8")
    for command in ("fit", "predict", "project"):
        assert main([command, str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")]) == 0
        assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8)
        assert (pd.read_csv(tmp_path / "out.csv") == "ä").any(axis=None)
    main(["predict", str(tmp_path / "in.csv")])
    assert capsys.readouterr().out.startswith("row,")
