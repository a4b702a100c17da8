"""A file gives the result of its picture, or an error that names the cause."""

import io
import os
import re

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFile

import haardetect
from support import BGR, GREY, PHOTO, rows, saved

RGB = BGR[..., ::-1]
JPEG_OPTIONS = [{}, {"progressive": True}, {"restart_marker_rows": 1}]


def forms_of(path):
    """Each way to hand over a file."""
    yield path
    yield io.BytesIO(path.read_bytes())
    yield Image.open(io.BytesIO(path.read_bytes()))
    with Image.open(path) as photo:
        yield photo
        yield photo  # Now its pixels have been read.


@pytest.mark.parametrize(
    ("image", "kind"),
    [
        (RGB, "BMP"),
        (GREY[..., None].repeat(3, 2) // 4, "JPEG2000"),
        (GREY, "GIF"),
        *((GREY.astype(np.uint16) * 257, kind) for kind in ("PNG", "PPM", "TIFF")),
    ],
)
def test_file_gives_the_result_of_its_pixels(detector, image, kind, tmp_path):
    path = tmp_path / "caf\u00e9 [1].jpg"
    path.write_bytes(saved(Image.fromarray(image), kind))
    expected = rows(detector.detect(image, order="rgb"))
    assert rows(detector.detect(path, layout="chw")) == expected != []
    assert list(map(rows, detector.detect_batch(tmp_path.iterdir()))) == [expected]


@pytest.mark.parametrize("options", JPEG_OPTIONS, ids=str)
def test_jpeg_that_is_grey_at_its_end_is_whole(detector, options, tmp_path):
    padded = Image.fromarray(np.pad(GREY, (0, 50), constant_values=128)).convert("RGB")
    padded.save(tmp_path / "padded.jpg", **options)
    assert (
        rows(detector.detect(tmp_path / "padded.jpg"))
        == rows(detector.detect(Image.open(tmp_path / "padded.jpg").copy()))
        != []
    )


BAD_FILES = {
    "truncated": saved(Image.fromarray(GREY), "PNG")[:9000],
    "cut short": PHOTO.read_bytes()[:9000] + b"\xff\xd9",
    "no kind of image": b"<html>",
    "preview": saved(Image.fromarray(GREY), "TIFF", tiffinfo={254: 1}),
    "PostScript": saved(Image.fromarray(GREY), "EPS"),
    "finite": saved(Image.new("F", (50, 50), np.nan), "TIFF"),
    "top 8.*imread": b"P3 1 1 65535 1000 2000 3000 ",
    "few of its 16 bits": cv2.imencode(".jp2", BGR.astype(np.uint16) << 4)[1].tobytes(),
}


@pytest.mark.parametrize("words", BAD_FILES)
def test_bad_file_is_named(words, tmp_path):
    path = tmp_path / "bad.jpg"
    with pytest.raises(FileNotFoundError, match=r"bad\.jpg"):
        haardetect.detect(path)
    path.write_bytes(BAD_FILES[words])
    with pytest.raises(haardetect.ArgumentError, match=rf"bad\.jpg': .*{words}"):
        haardetect.detect(path)


@pytest.mark.parametrize("words", [words for words in BAD_FILES if words != "no kind of image"])
def test_bad_file_is_refused_in_every_form(words, tmp_path):
    (tmp_path / "bad").write_bytes(BAD_FILES[words])
    for image in forms_of(tmp_path / "bad"):
        with pytest.raises(haardetect.ArgumentError, match=words):
            haardetect.detect(image)


@pytest.mark.parametrize("words", ["cut short", "preview"])
def test_changed_image_is_searched_as_it_is(detector, words, tmp_path):
    (tmp_path / "bad").write_bytes(BAD_FILES[words])
    with Image.open(tmp_path / "bad") as photo:
        photo.paste(Image.fromarray(GREY))
        ImageDraw.Draw(photo).line((0, 0, 20, 0), "red")
        assert rows(detector.detect(photo)) == rows(detector.detect(photo.copy())) != []


def test_opened_image_outlives_its_file(detector, tmp_path):
    dark = RGB // 4
    Image.fromarray(dark).save(tmp_path / "dark.png")
    with Image.open(tmp_path / "dark.png") as photo:
        before = rows(detector.detect(photo))
    (tmp_path / "dark.png").unlink()
    assert rows(detector.detect(photo)) == before == rows(detector.detect(dark, order="rgb"))


def test_searching_a_frame_does_not_disturb_its_animation(detector):
    frames = [Image.fromarray(RGB // divisor) for divisor in (4, 5, 6)]
    animation = Image.open(io.BytesIO(saved(frames[0], "PNG", save_all=True, append_images=frames[1:])))
    for index, frame in enumerate(frames):
        animation.seek(index)
        assert rows(detector.detect(animation)) == rows(detector.detect(frame))
        assert np.array_equal(animation, frame)


def test_open_file_is_read_from_its_start_and_stays_open(detector):
    with PHOTO.open("rb") as file:
        found = detector.detect_batch([file, file])
        assert not file.closed
    assert list(map(rows, found)) == [rows(detector.detect(PHOTO))] * 2 != [[], []]


def test_pipe_is_read(detector):
    content = saved(Image.fromarray(GREY), "JPEG", quality=20)
    reading, writing = os.pipe()
    os.write(writing, content)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        assert rows(detector.detect(pipe)) == rows(detector.detect(io.BytesIO(content))) != []


@pytest.mark.parametrize("bits", [8, 12, 14])
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.png", []), ("a.ppm", []), ("a.tif", []), ("a.tif", [cv2.IMWRITE_TIFF_COMPRESSION, 1])],
)
def test_sensor_colour_in_a_16_bit_file(detector, bits, name, options, tmp_path):
    cv2.imwrite(tmp_path / name, BGR.astype(np.uint16) << (bits - 8), options)
    for image in forms_of(tmp_path / name):
        assert rows(detector.detect(image)) == rows(detector.detect(BGR)) != []


def test_sensor_colour_is_black_where_it_is_transparent(tmp_path):
    alpha = np.where(GREY > 99, 0xFF00, 0).astype(np.uint16)
    cv2.imwrite(tmp_path / "a.png", np.dstack([BGR.astype(np.uint16) << 4, alpha]))
    assert np.array_equal(haardetect.detect(tmp_path / "a.png")[:0].draw(), RGB * (GREY > 99)[..., None])


@pytest.mark.parametrize(("dtype", "white"), [(np.float32, 0.05), (np.float32, 9000), (np.int32, 255_000)])
def test_file_of_unknown_range_is_stretched(detector, dtype, white, tmp_path):
    grey = GREY.copy()
    grey[0, :4] = 0, 255, 255, 0
    wide = grey * (white / 255)
    wide[0, 2:4] = white * 1000, np.nan if dtype is np.float32 else 0
    Image.fromarray(wide.astype(dtype)).save(tmp_path / "a.tif")
    for image in forms_of(tmp_path / "a.tif"):
        assert rows(detector.detect(image)) == rows(detector.detect(grey)) != []


@pytest.mark.parametrize("options", JPEG_OPTIONS, ids=str)
@pytest.mark.parametrize("end", [b"", b"\xff", bytes(999), b"\xff\xd9" + bytes(999)], ids=len)
def test_whole_jpeg_needs_no_end_marker(detector, options, end, tmp_path):
    content = saved(Image.fromarray(RGB), "JPEG", **options)
    (tmp_path / "a.jpg").write_bytes(content[:-2] + end)
    for image in forms_of(tmp_path / "a.jpg"):
        assert rows(detector.detect(image)) == rows(detector.detect(io.BytesIO(content))) != []


@pytest.mark.parametrize("options", JPEG_OPTIONS, ids=str)
@pytest.mark.parametrize("padding", [0, 20_000])
def test_cut_jpeg_is_refused(options, padding):
    content = saved(Image.fromarray(RGB), "JPEG", **options)
    _, *between_parts = [marker.start() for marker in re.finditer(rb"\xff[\xd0-\xd7\xda]", content)]
    for length in [*between_parts, *range(1000, len(content) - 50, 997)]:
        with pytest.raises(haardetect.ArgumentError, match="cut short"):
            haardetect.detect(io.BytesIO(content[:length] + bytes(padding)))


def test_pillows_leave_to_load_cut_files_holds_for_its_images(monkeypatch):
    monkeypatch.setattr(ImageFile, "LOAD_TRUNCATED_IMAGES", True)
    content = saved(Image.fromarray(RGB), "JPEG")
    cut = content[: len(content) * 3 // 4]
    assert len(haardetect.detect(Image.open(io.BytesIO(cut)))) == 1
    with pytest.raises(haardetect.ArgumentError, match="cut short"):
        haardetect.detect(io.BytesIO(cut))
