"""A picture that cannot be searched is refused with its real cause, and only such a picture is."""

import os
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

from image_files import convert, decoded, png_claiming, write_tiff
from programs import ASTRONAUT, boxes, face, failure, read, write

END_MARKER = b"\xff\xd9"
JPEG_KINDS = {
    "baseline": [],
    "progressive": [cv2.IMWRITE_JPEG_PROGRESSIVE, 1],
    "restarts": [cv2.IMWRITE_JPEG_RST_INTERVAL, 12],
}


def jpeg_of(kind):
    return cv2.imencode(".jpg", face(), JPEG_KINDS[kind])[1].tobytes()


@pytest.mark.parametrize("end", [b"", bytes(500), END_MARKER + bytes(500)], ids=["bare", "zeros", "padded"])
@pytest.mark.parametrize("kind", JPEG_KINDS)
def test_a_jpeg_file_with_every_pixel_needs_no_end_marker(kind, end):
    Path("whole.jpg").write_bytes(jpeg_of(kind))
    Path("a.jpg").write_bytes(jpeg_of(kind).removesuffix(END_MARKER) + end)
    assert np.array_equal(decoded("a.jpg"), read("whole.jpg"))


@pytest.mark.parametrize("end", [b"", END_MARKER, bytes(50_000)], ids=["bare", "marker", "zeros"])
@pytest.mark.parametrize("share", [0.06, 0.25])
@pytest.mark.parametrize("kind", JPEG_KINDS)
def test_a_jpeg_file_that_is_mostly_missing_is_cut_short_however_it_ends(kind, share, end):
    jpeg = jpeg_of(kind)
    Path("a.jpg").write_bytes(jpeg[: int(len(jpeg) * share)] + end)
    assert "is cut short: " in failure("haardetect", "a.jpg")


def test_a_progressive_file_that_ends_between_scans_is_cut_short():
    jpeg = jpeg_of("progressive")
    Path("a.jpg").write_bytes(jpeg[: jpeg.rindex(b"\xff\xc4")])
    assert "is cut short: " in failure("haardetect", "a.jpg")


@pytest.mark.parametrize("kind", JPEG_KINDS)
def test_small_damage_to_a_jpeg_file_is_accepted(kind):
    jpeg = jpeg_of(kind)
    scan = jpeg.index(b"\xff\xda")
    for damaged in (
        jpeg[:-40] + END_MARKER,
        jpeg[:-3000] + jpeg[-2990:],
        jpeg[:scan] + b"stray" + jpeg[scan:],
    ):
        Path("a.jpg").write_bytes(damaged)
        assert np.array_equal(decoded("a.jpg"), read("a.jpg"))


@pytest.mark.parametrize("share", [0.01, 0.6, 0.97])
@pytest.mark.parametrize(
    "extension", ["jpg", "png", "webp", "tif", "gif", "heic", "ppm", "jp2", "jxl", "bmp"]
)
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
    png = png_claiming(photo, 40_000, 30_000)
    jpeg = bytearray(ASTRONAUT.read_bytes())
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 30_000, 40_000)
    bmp = bytearray(write("a.bmp", face()).read_bytes())
    struct.pack_into("<ii", bmp, 18, 40_000, -30_000)
    for content in (png, jpeg, bmp):
        Path("huge").write_bytes(content)
        assert "40000x30000 is too large" in failure("haardetect", "huge")


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("dng.tif", {50706: b"\1\4\0\0"}),
        ("sensor_below_thumbnail.tif", {254: [1], 330: [8]}),
        ("sensor_first.tif", {262: [32803]}),
        ("named.NEF", {}),
    ],
)
def test_raw_that_looks_like_tiff_is_refused_as_raw(name, tags):
    assert "camera RAW" in failure("haardetect", write_tiff(name, (face().tobytes(), tags)))


@pytest.mark.parametrize(
    ("name", "start", "words"),
    [
        ("a", b"\0\0\0\x18ftypcrx ", "camera RAW"),
        ("a", b"FUJIFILMCCD-RAW ", "camera RAW"),
        ("a", b"II*\0\x10\0\0\0CR\2\0", "camera RAW"),
        ("a.orf", b"unknown", "camera RAW"),
        ("a", b"8BPS\0\1", "Photoshop"),
        ("a", b"v/1\1", "OpenEXR"),
        ("a", bytes(128) + b"DICM", "DICOM"),
        ("a.tga", b"\0\0\2", "Targa"),
        ("a", b"P5 2 2 255\n", ".pnm"),
        ("a", b"\xff\xd8\xff", "this JPEG file"),
    ],
)
def test_no_photo_in_a_folder_is_passed_over_without_a_word(name, start, words):
    Path(name).write_bytes(start + bytes(100))
    Path("notes.txt").write_text("P1 is the first priority")
    line = failure("haardetect", ".")
    assert line.startswith(f"haardetect: ./{name}: ")
    assert words in line


@pytest.mark.parametrize("name", ["a.pnm", "a.jp2", "a.jxl"])
def test_an_unhardened_loader_needs_the_name_and_no_block(photo, name):
    path = write(name, face()) if name == "a.pnm" else convert(photo, name)
    blocked = {"env": os.environ | {"VIPS_BLOCK_UNTRUSTED": "1"}}
    assert len(boxes(path)) == len(boxes(photo, **blocked)) == 1
    assert "VIPS_BLOCK_UNTRUSTED" in failure("haardetect", path, **blocked)
    advice = f"a name that ends in {path.suffix}"
    with path.open() as file:
        assert advice in failure("haardetect", "-", stdin=file)
    assert advice in failure("haardetect", path.rename("upload.jpg"))


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("Invalid input: Unspecified: Metadata not correctly assigned to image", "libheif 1.18"),
        ("Usage error: Unspecified: Too many auxiliary image references", "libheif 1.18"),
        ("Unsupported feature: Unsupported codec", "libheif-plugin-libde265"),
        (
            "Error while loading plugin: No decoding plugin installed for this format",
            "libheif-plugin-libde265",
        ),
    ],
)
def test_what_libheif_lacks_is_named(photo, message, advice):
    """A stand-in for libheif's decoder fails as those of other systems do."""
    path = convert(photo, "a.heic")
    source = f"""struct error {{ int code, subcode; const char* message; }};
        struct error heif_decode_image(void) {{ return (struct error){{4, 0, "{message}"}}; }}"""
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", "fake.so"], input=source, text=True, check=True
    )
    preload = {"LD_PRELOAD": "./fake.so", "ASAN_OPTIONS": "verify_asan_link_order=0"}
    assert advice in failure("haardetect", path, env=os.environ | preload)
