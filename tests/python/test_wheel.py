"""A wheel of the working tree works outside it. The scripts try the other ways to build and install one."""

import os
import re
import sys
from pathlib import Path

import pytest

from support import ROOT, run

pytestmark = pytest.mark.wheel

BUILD = Path(os.environ.get("HAARDETECT_BUILD", ROOT / "build"))


def settings_of_build():
    """With these, in a folder beside the main build, a compiler cache has every object already."""
    names = "CMAKE_(?:BUILD_TYPE|COMPILE_WARNING_AS_ERROR|CXX_COMPILER|CXX_COMPILER_LAUNCHER|CXX_FLAGS)"
    found = re.findall(rf"^({names}):\w+=(.+)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
    found.append(("HAARDETECT_CUDA", "OFF"))  # ccache cannot match nvcc's commands from another folder.
    return [f"build-dir={BUILD}-package", *(f"cmake.define.{name}={value}" for name, value in found)]


def test_wheel_works_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip"]
    settings = [f"--config-settings={setting}" for setting in settings_of_build()]
    run(*pip, "wheel", "--no-deps", "--no-build-isolation", "--wheel-dir", tmp_path, *settings, ROOT)
    (wheel,) = tmp_path.glob("*.whl")

    run(*pip, "install", "--no-deps", "--target", tmp_path / "site", wheel)
    outside = {**os.environ, "PYTHONPATH": str(tmp_path / "site")}
    assert "with cpu" in run(sys.executable, ROOT / "tests/setup/check_package.py", cwd=tmp_path, env=outside)
