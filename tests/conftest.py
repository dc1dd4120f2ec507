import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the program

import pytest


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Settings, recovery files and logs start empty in each test, and never touch the user's."""
    monkeypatch.setenv("GDAVIZ_HOME", str(tmp_path_factory.mktemp("home")))
