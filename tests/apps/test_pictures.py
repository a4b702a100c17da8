"""Marked pictures and crops."""

import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest

from image_files import convert
from programs import CASCADES, PIPES, boxes, face, failure, files_in, haardetect, read, write


def test_the_marked_picture_differs_only_along_the_box(photo):
    ((x, y, width, height),) = boxes(photo, "-o", "marked.png")
    marked = read("marked.png")
    near = cv2.rectangle(np.zeros((192, 192), np.uint8), (x, y, width, height), 1, 9) == 1
    assert np.array_equal(marked[~near], face()[~near])
    for column, row in ((x, y + 30), (x + width, y + 30), (x + 30, y), (x + 30, y + height)):
        assert tuple(marked[row, column]) == (130, 230, 64)


@pytest.mark.parametrize(
    ("name", "start"),
    [("m.JPG", b"\xff\xd8"), ("m.png", b"\x89PNG"), ("m.webp", b"RIFF"), ("m[1].tif", b"II*")],
)
def test_the_extension_chooses_the_format(name, start):
    haardetect(write("grey.png", face()[..., 1]), "-o", name)
    assert Path(name).read_bytes().startswith(start)
    assert read(name, cv2.IMREAD_UNCHANGED).shape == (192, 192, 3)


@pytest.mark.parametrize("margin", [0, 0.2, 3])
def test_a_crop_is_the_unmarked_box_with_its_margin(photo, margin):
    ((x, y, side, _),) = boxes(photo, "--crops", "faces", "--margin", margin, "-o", "marked.png")
    more = round(side * margin)
    expected = face()[max(0, y - more) : y + side + more, max(0, x - more) : x + side + more]
    assert files_in("faces") == ["face-face1.png"]
    assert np.array_equal(read("faces/face-face1.png"), expected)


@pytest.mark.parametrize("option", ["-o", "--crops"])
def test_an_empty_output_name_is_refused(photo, option):
    assert "the name is empty" in failure("haardetect", photo, option, "")


@pytest.mark.parametrize(("margin", "size"), [(0, 64), (0.3, 333), (4, 1)])
def test_crops_have_the_size_asked_for(photo, margin, size):
    haardetect(photo, "--crops", "faces", "--crop-size", size, "--margin", margin, "--angles", 0)
    haardetect(photo, "--crops", "leaning", "--crop-size", size, "--margin", margin, "--angles", 10)
    assert read("faces/face-face1.png").shape == read("leaning/face-face1.png").shape == (size, size, 3)


def test_a_square_crop_at_the_edge_stays_inside_the_photo():
    corner = face()[35:, 35:185]
    haardetect(write("a.png", corner), "--crops", "faces", "--crop-size", 150, "--margin", 1)
    assert np.array_equal(read("faces/a-face1.png"), corner[:150])


@pytest.mark.parametrize(
    ("cascade", "options", "crop"),
    [
        ("haarcascade_eye.xml", [], "eye1"),
        ("cascade.xml", [], "object1"),
        ("surface.xml", [], "surface1"),
        ("haarcascade_frontalcatface.xml", [], "frontalcatface1"),
        ("MyFaces.xml", [], "face1"),
        ("cars24.xml", [], "cars24-1"),
        ("cascade.xml", ["--class", "2 eyes"], "2 eyes1"),
    ],
)
def test_crops_are_named_after_what_they_show(photo, cascade, options, crop):
    shutil.copy(CASCADES / "haarcascade_eye.xml", cascade)
    haardetect(photo, "--crops", "out")
    for keep in ([], ["--best"]):
        haardetect(photo, "--crops", "out", "--cascade", cascade, *options, *keep)
    assert set(files_in("out")) == {"face-face1.png", f"face-{crop}.png"}


def test_a_class_that_is_a_number_replaces_no_crop_of_another_photo():
    for year in range(3):
        haardetect(write(f"{year}/a.png", face()[year:]), "--crops", "out", "--class", 2)
    assert files_in("out") == ["a-2-1.png", "a-2-2-1.png", "a-3-2-1.png"]


def test_each_cascade_has_its_colour_and_its_tag(photo):
    green, yellow = (130, 230, 64), (60, 200, 255)
    both = ("--cascade", "frontalface_alt2", "--cascade", "eye")
    whole, *eyes = sorted(boxes(photo, *both, "-o", "a.png", "--crops", "out"), key=lambda box: -box[2])
    assert files_in("out") == ["face-eye1.png", "face-eye2.png", "face-face1.png"]
    marked = read("a.png")
    for (x, y, side, _), colour in ((whole, green), *((eye, yellow) for eye in eyes)):
        assert tuple(marked[y + side, x + side // 2]) == tuple(marked[y - 3, x + 1]) == colour
    haardetect(photo, *both, "--class", "<b> & c", "--class", "eye", "-o", "b.png")
    rows = np.flatnonzero((marked != read("b.png")).any(axis=(1, 2)))
    assert rows.max() < whole[1]


def test_a_jpeg_files_colour_profile_is_passed_on(photo):
    def profile(path):
        return subprocess.run(["vipsheader", "-f", "icc-profile-data", path], check=True, **PIPES).stdout

    source = convert(photo, "p3.jpg[profile=p3]")
    haardetect(source, "-o", "a.jpg", "--crops", "faces", "--crop-size", 40)
    assert profile("a.jpg") == profile("faces/p3-face1.jpg") == profile(source) != ""
