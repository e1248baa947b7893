import pytest


@pytest.fixture(autouse=True)
def own_library(tmp_path_factory, monkeypatch):
    """No test reads or writes the library of whoever runs it."""
    folder = tmp_path_factory.mktemp("data") / "library"
    monkeypatch.setenv("HOGTRACK_LIBRARY", str(folder))
    return folder
