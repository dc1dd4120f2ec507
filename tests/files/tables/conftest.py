import pytest

from gdaviz.files.tables import reading


@pytest.fixture
def one_process(monkeypatch):
    """For tests that read very many files, and cannot wait for a new process each time."""
    monkeypatch.setattr(reading, "read_apart", lambda reader, *arguments: reader(*arguments))
