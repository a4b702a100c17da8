"""Marked pictures and crops."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from programs import boxes, face, failure, files_in, haardetect, read, write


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
