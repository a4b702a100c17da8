"""Decoding on the GPU changes no result."""

import struct
from pathlib import Path

import cv2
import pytest

from clips import H264, JSON, encode
from programs import haarcam, records
from videos import scene

pytestmark = pytest.mark.skipif("cuda: none" in haarcam("--version").stdout, reason="there is no GPU")


def walk(zoom=1):
    return [cv2.resize(scene(2 * i, right=True), None, fx=zoom, fy=zoom) for i in range(30)]


def assert_same_as_in_software(*arguments, decoded="by NVDEC", backend="cuda"):
    cpu, gpu = (haarcam(*JSON, *arguments, "--stats", "--backend", name) for name in ("cpu", backend))
    assert all(record["detections"] for record in records(cpu.stdout))
    assert sorted(gpu.stdout.splitlines()) == sorted(cpu.stdout.splitlines()) != []
    assert f"decoded {decoded}," in gpu.stderr


@pytest.mark.parametrize("options", [(), ("--every", 7), ("--angles", "0,30", "--within", "eye")])
def test_frames_are_searched_where_they_lie(options):
    assert_same_as_in_software(encode(walk(), "in.mp4"), *options)


@pytest.mark.parametrize("options", [("--size", 300), ("--equalize",)])
def test_frames_that_need_converting_are_fetched(options):
    assert_same_as_in_software(encode(walk(), "in.mp4"), *options, decoded="by NVDEC and fetched")


def test_several_sources_with_the_automatic_backend():
    hevc = encode(walk(), "hevc.mp4", "-c:v libx265 -x265-params log-level=none -pix_fmt yuv420p")
    assert_same_as_in_software(
        hevc, *(encode(walk(zoom), f"{zoom}.mkv") for zoom in (1, 2, 3)), backend="auto"
    )


def test_a_size_that_changes():
    Path("in.ts").write_bytes(b"".join(encode(walk(zoom), "part.ts").read_bytes() for zoom in (2, 1, 3)))
    assert_same_as_in_software("in.ts")


def test_a_portrait_video():
    film = bytearray(encode(walk(), "in.mov", f"-vf transpose=cclock {H264}").read_bytes())
    struct.pack_into(">5i", film, film.rindex(b"tkhd") + 44, 0, 1 << 16, 0, -1 << 16, 0)
    Path("in.mov").write_bytes(film)
    assert_same_as_in_software("in.mov", "--every", 3)


def test_pictures_come_from_the_gpus_frames():
    assert_same_as_in_software(encode(walk(), "in.mp4"), "-o", "out.avi", "--crops", "faces")
    assert all(record["detections"] for record in records(haarcam(*JSON, "out.avi").stdout))


@pytest.mark.parametrize("pixels", ["yuv420p10le", "yuv444p"])
def test_other_pixel_formats_are_decoded_in_software(pixels):
    assert_same_as_in_software(encode(walk(), "in.mp4", f"{H264} -pix_fmt {pixels}"), decoded="in software")
