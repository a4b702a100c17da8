"""Images as people save them."""

import struct
import subprocess
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest

from programs import ASTRONAUT, boxes, face, failure, haardetect, opencv_boxes, read, write

RAW = ("--min-neighbors", 0)


def convert(source, target, operation="copy", *arguments):
    """Saves with the vips command, which takes options in brackets after the name."""
    result = subprocess.run(["vips", operation, source, target, *arguments], check=False, capture_output=True)
    if result.returncode != 0 and b"Unsupported" in result.stderr:
        pytest.skip("libheif has no encoder for this format here")
    assert result.returncode == 0, result.stderr
    return Path(target.partition("[")[0])


def decoded(path):
    """The pixels that haardetect sees, by a search that marks nothing."""
    haardetect(path, "--min-neighbors", 1000, "-o", "decoded.png")
    return read("decoded.png")


def variant(kind):
    colour, grey = face(), cv2.cvtColor(face(), cv2.COLOR_BGR2GRAY)
    return {
        "colour": colour,
        "grey": grey,
        "alpha": np.dstack([colour, grey]),
        "colour16": colour.astype(np.uint16) * 257,
        "grey16": grey.astype(np.uint16) * 257,
    }[kind]


@pytest.mark.parametrize(
    "name",
    [
        *("colour.jpg", "grey.jpg", "colour.png", "grey.png", "alpha.png", "colour16.png", "grey16.png"),
        *("colour.webp", "colour.tif", "grey16.tif", "colour.ppm", "grey.pgm", "colour16.ppm"),
        *("colour.bmp", "grey.bmp"),
    ],
)
def test_pixels_and_boxes_are_those_of_imread(name):
    path = write(name, variant(Path(name).stem))
    assert np.array_equal(decoded(path), read(path))
    assert boxes(path, *RAW) == opencv_boxes(read(path), minNeighbors=0) != []


@pytest.mark.parametrize(
    "conversion",
    [
        ["a.gif"],
        ["a.heic"],
        ["a.avif[effort=0]"],
        ["a.jp2"],
        ["a.png[palette]"],
        ["a.png[interlace]"],
        ["a.jpg[interlace]"],
        ["cmyk.jpg", "colourspace", "cmyk"],
        ["cmyk.tif", "colourspace", "cmyk"],
        ["lab.tif", "colourspace", "labs"],
        ["float.tif", "linear", "0.00392", "0"],
    ],
    ids=lambda conversion: conversion[0],
)
def test_other_formats_show_the_same_face(photo, conversion):
    path = convert(photo, *conversion)
    (found,), (expected,) = boxes(path), opencv_boxes(face())
    assert found == pytest.approx(expected, abs=6)  # These formats change the pixels.
    assert cv2.PSNR(decoded(path), face()) > 20


def test_16_bits_are_cut_and_not_rounded():
    assert np.array_equal(decoded(write("16.png", face().astype(np.uint16) * 256 + 255)), face())


def test_a_pnm_file_is_scaled_by_its_own_white():
    Path("10bit.pgm").write_bytes(
        b"P5 192 192 1020\n" + (variant("grey").astype(int) * 4).astype(">u2").tobytes()
    )
    assert np.array_equal(decoded("10bit.pgm")[..., 0], variant("grey"))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied(orientation):
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)
    jpeg = write("plain.jpg", face()[:160]).read_bytes()
    Path("turned.jpg").write_bytes(
        jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]
    )
    assert np.array_equal(read("turned.jpg"), read("plain.jpg")) == (orientation == 1)
    assert np.array_equal(decoded("turned.jpg"), read("turned.jpg"))


def test_content_decides_the_format(photo):
    assert boxes(photo.rename("face.jpg")) == opencv_boxes(face())


@pytest.mark.parametrize("share", [0.01, 0.6, 0.97])
@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "tif", "gif", "heic", "ppm", "jp2", "bmp"])
def test_a_truncated_file_is_refused(photo, extension, share):
    path = write("cut.bmp", face()) if extension == "bmp" else convert(photo, f"cut.{extension}")
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    assert failure("haardetect", path).startswith(f"haardetect: {path}: this ")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.jpg", b"", "the file is empty"),
        ("big_endian.tif", b"MM\0*\0\1\0\0", "this TIFF file is cut short"),
        ("page.jpg", b"<!DOCTYPE html><html></html>", "not a JPEG, PNG"),
        (
            "drawing.svg",
            b'<svg xmlns="http://www.w3.org/2000/svg" width="50" height="50"/>',
            "not a JPEG, PNG",
        ),
        ("text.pdf", b"%PDF-1.4\n" * 9, "not a JPEG, PNG"),
        ("film.mp4", b"\0\0\0\x18ftypisom\0\0\0\0isommp41", "open it with haarcam"),
    ],
)
def test_an_unsupported_file_is_named_with_the_cause(name, content, cause):
    Path(name).write_bytes(content)
    line = failure("haardetect", name)
    assert line.startswith(f"haardetect: {name}: ")
    assert cause in line


def test_the_pixel_limit_is_checked_from_the_header(photo):
    png = bytearray(photo.read_bytes())
    png[16:24] = struct.pack(">II", 40_000, 30_000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    jpeg = bytearray(ASTRONAUT.read_bytes())
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 30_000, 40_000)
    bmp = bytearray(write("a.bmp", face()).read_bytes())
    struct.pack_into("<ii", bmp, 18, 40_000, -30_000)
    for content in (png, jpeg, bmp):
        Path("huge").write_bytes(content)
        assert "40000x30000 is too large" in failure("haardetect", "huge")
