import gc
import os
import tempfile

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as in the program

import pytest

import gdaviz.ui  # noqa: F401  (before the other libraries, which it makes quicker to import)


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    return tmp_path_factory.mktemp("homes")


@pytest.fixture(autouse=True)
def own_folders(homes, monkeypatch):
    """Settings, recovery files and logs start empty in each test, and never touch the user's."""
    monkeypatch.setenv("GDAVIZ_HOME", tempfile.mkdtemp(dir=homes))  # pytest would list all the others first


def pytest_collection_finish():
    """As in the program: the libraries' objects are no garbage, and searching them slows each collection."""
    gc.freeze()
    gc.set_threshold(20_000)
