"""The programs print the same on the GPU as on the CPU."""

import pytest

from programs import ASTRONAUT, HOPPER, haardetect, records, run
from videos import scene, write_video

pytestmark = pytest.mark.skipif("cuda: none" in haardetect("--version").stdout, reason="there is no GPU")


def assert_same_on_both(program, *arguments):
    cpu, cuda = (run(program, *arguments, "--format", "json", "--backend", name) for name in ("cpu", "cuda"))
    assert all(record["detections"] for record in records(cpu.stdout))
    assert cuda.stdout == cpu.stdout != ""
    assert "backend cuda" in cuda.stderr


def test_photos():
    assert_same_on_both("haardetect", *[ASTRONAUT, HOPPER] * 50, "--stats")


def test_views():
    views = ("--thorough", "--angles", "-30,0,90", "--mirror", "--within", "eye")
    assert_same_on_both("haardetect", ASTRONAUT, HOPPER, *views, "--stats")


def test_video():
    assert_same_on_both("haarcam", write_video(scene(4 * i, right=True) for i in range(12)), "--no-window")
