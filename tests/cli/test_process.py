"""What only a real process shows: its imports, its encoding, and how it ends."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import pytest

from gdaviz.cli import examples
from gdaviz.cli.dispatch import COMMANDS
from gdaviz.cli.source import add_source_arguments, has_options, load_document
from gdaviz.files.scene import save_scene
from gdaviz.model.samples.generators import CASES

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("start", [["main.py"], ["-m", "gdaviz"]])
def test_each_way_of_starting_writes_utf8(start):
    done = subprocess.run(
        [sys.executable, *start, "project", "example:none₁"],
        cwd=ROOT,
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert done.returncode == 2
    assert "“none₁”" in done.stderr.decode()


def test_predicting_an_example_imports_nothing_slow():
    script = "import sys, gdaviz.cli; gdaviz.cli.main(['predict', 'example:iris']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).decode().split()
    assert "gdaviz.cli.predict" in modules
    assert not {"PySide6", "pyqtgraph", "scipy", "chardet", "gdaviz.files.tables"} & set(modules)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX pipes")
def test_a_closed_pipe_is_quiet(tmp_path):
    save_scene(tmp_path / "a.gdaviz", CASES["three"].generate(20_000))
    command = [sys.executable, "main.py", "predict", tmp_path / "a.gdaviz"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        child.stdout.close()
        assert (child.stderr.read(), child.wait()) == (b"", 141)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_gets_one_line():
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run(
            [sys.executable, "main.py", "examples"], cwd=ROOT, stdout=full, stderr=subprocess.PIPE
        )
    assert (done.returncode, done.stderr.count(b"\n")) == (2, 1)


def test_ctrl_c_is_quiet(gdaviz, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(examples, "run", interrupted)
    assert gdaviz("examples") == (130, "", "")


def test_version_help_and_examples(gdaviz):
    assert gdaviz("--version").out.split()[1][0].isdigit()
    assert set(COMMANDS) <= set(gdaviz("--help").out.split())
    lines = gdaviz("examples").out.splitlines()
    assert all(line.startswith("example:") and len(line.split()) > 1 for line in lines)
    assert lines[0].split()[0] == "example:iris"


@pytest.mark.parametrize("command", ["fit", "predict", "project"])
def test_each_command_has_help(gdaviz, capsys, command):
    with pytest.raises(SystemExit, match="0"):
        gdaviz(f"{command} --help")
    assert "--priors" in capsys.readouterr().out


def test_options_without_a_source_set_up_an_empty_plot():
    parser = argparse.ArgumentParser()
    add_source_arguments(parser, optional=True)
    assert not has_options(parser.parse_args(["a.csv"]))
    arguments = parser.parse_args(["--model", "lda", "--priors", "3,1", "--threshold", "2"])
    document = load_document(arguments)
    assert has_options(arguments)
    assert (document.settings.model, document.classes[0].prior, len(document.points)) == ("lda", 0.75, 0)
