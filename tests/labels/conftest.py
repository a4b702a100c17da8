import sys
from pathlib import Path

import pytest

# For programs.py, which runs the built programs.
sys.path.append(str(Path(__file__).resolve().parent.parent / "apps"))


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
