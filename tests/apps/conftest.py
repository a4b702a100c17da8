import pytest

from programs import face, write


@pytest.fixture(autouse=True)
def _alone(tmp_path, monkeypatch):
    """Each test has an empty current folder, no display and the default settings."""
    monkeypatch.chdir(tmp_path)
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "HAARDETECT_BACKEND", "HAARDETECT_THREADS"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture
def photo():
    return write("face.png", face())
