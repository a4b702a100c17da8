"""One real build, as `pip install git+file://...` does it. It builds the last commit, without CUDA."""

import os
import sys
import zipfile

import pytest

import haardetect
from support import GREY, ROOT, run

pytestmark = pytest.mark.wheel

PROGRAM = """
import haardetect, support
classifier = haardetect.CascadeClassifier(haardetect.data.haarcascades + "haarcascade_frontalface_alt2.xml")
print(haardetect.detect(support.GREY).tolist(), classifier.detectMultiScale(support.GREY).tolist())
print(*{line.split()[-1] for line in open("/proc/self/maps") if "/" in line})
"""


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is no git checkout")
def test_repaired_wheel_stands_alone(tmp_path):
    outside = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    folders = {"HAARDETECT_WHEEL_BUILD": str(tmp_path), "HAARDETECT_DIST": str(tmp_path)}
    source = [f"git+{ROOT.as_uri()}", "--config-settings=cmake.define.HAARDETECT_CUDA=OFF"]
    run(ROOT / "scripts/wheel", *source, env={**outside, **folders, "PYTHON": sys.executable})

    (wheel,) = tmp_path.glob("haardetect-*manylinux*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name.rpartition("/")[2] for name in archive.namelist()}
    assert {"py.typed", "_core.pyi", "CASCADE-NOTICES.txt", "onetbb.txt", "nanobind.txt"} <= names

    python = tmp_path / "user/bin/python"
    run(sys.executable, "-m", "venv", tmp_path / "user")
    run(python, "-m", "pip", "install", wheel, env=outside)
    output = run(python, "-c", PROGRAM, cwd=tmp_path, env={**outside, "PYTHONPATH": f"{ROOT}/tests/python"})
    boxes, libraries = output.splitlines()
    assert (
        boxes == f"{haardetect.detect(GREY).tolist()} {haardetect.detect(GREY, 'frontalface_alt2').tolist()}"
    )
    needed = [file for file in libraries.split() if any(n in file for n in ("tbb", "hwy", "pugi", "opencv"))]
    assert needed
    assert all(file.startswith(str(tmp_path)) for file in needed)
