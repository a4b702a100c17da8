"""A camera, which fake_camera.cpp plays."""

import os
from pathlib import Path

import cv2
import pytest

from clips import frames_of, size_of
from programs import BUILD, write
from videos import scene


@pytest.mark.parametrize(
    ("size", "offers_mjpeg", "faces", "rate"),
    [((640, 480), True, 0, 30), ((800, 480), True, 1, 30), ((800, 480), False, 0, 5)],
)
def test_motion_jpeg_is_taken_only_where_it_is_faster(size, offers_mjpeg, faces, rate):
    if offers_mjpeg:
        write("camera.jpg", cv2.resize(scene(0), size))
    preloaded = {
        "LD_PRELOAD": str(Path(BUILD, "tests/video/libfake_camera.so")),
        "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0",
    }
    asked = ("--size", "{}x{}".format(*size)) if size[0] > 640 else ()
    arguments = ("/dev/zero", *asked, "--max-frames", 3, "--min-size", 120, "-o", "out.mp4")
    frames = frames_of(*arguments, env=os.environ | preloaded)
    assert [len(frame["detections"]) for frame in frames] == [faces] * 3
    assert [frame["time"] for frame in frames] == [round(frame["frame"] / rate, 3) for frame in frames]
    assert size_of("out.mp4") == size
