import sys
from pathlib import Path

import pytest

# The tests of all programs share `programs` and `videos`.
sys.path.append(str(Path(__file__).parents[1] / "apps"))


@pytest.fixture(autouse=True)
def _alone(tmp_path, monkeypatch):
    """Each test has an empty current folder, no display, no proxy and the default settings."""
    monkeypatch.chdir(tmp_path)
    for variable in ("DISPLAY", "WAYLAND_DISPLAY", "HAARDETECT_BACKEND", "HAARDETECT_THREADS", "http_proxy"):
        monkeypatch.delenv(variable, raising=False)
