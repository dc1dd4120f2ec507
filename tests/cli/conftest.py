import csv
import io
import json
import shlex
from typing import NamedTuple

import pytest

from gdaviz.cli import main
from gdaviz.files.resources import resource


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def rows(self):
        assert self.status == 0, self.err
        return list(csv.DictReader(io.StringIO(self.out)))


@pytest.fixture
def gdaviz(capsys, tmp_path, monkeypatch):
    """Runs a command line in a folder that holds only iris.csv."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "iris.csv").write_bytes(resource("examples/iris.csv").read_bytes())
    return lambda line: Outcome(main(shlex.split(line)), *capsys.readouterr())
