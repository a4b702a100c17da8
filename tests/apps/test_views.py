"""--angles, --mirror, --within, --thorough and several cascades."""

import csv
import io

import cv2
import numpy as np
import pytest

from programs import boxes, boxes_of, face, failure, haardetect, opencv_boxes, read, records, write
from videos import drawn_box


def detections(*arguments):
    (record,) = records(haardetect("--format", "json", *arguments).stdout)
    return record["detections"]


@pytest.mark.parametrize("angle", [90, 180, -90])
def test_a_turned_face_has_its_angle_and_an_upright_crop(angle):
    ((x, y, side, _),) = opencv_boxes(face())
    path = write("turned.png", np.rot90(face(), -angle // 90))
    assert boxes(path) == []
    ((*box, found_angle),) = boxes("--angles", "-90,0,90,180", path, "--crops", "faces", "--margin", 0.1)
    mask = cv2.rectangle(np.zeros((192, 192), np.uint8), (x, y, side, side), 1, -1)
    assert (tuple(box), found_angle) == (cv2.boundingRect(np.rot90(mask, -angle // 90).copy()), angle)
    more = round(side / 10)
    expected = face()[y - more : y + side + more, x - more : x + side + more]
    assert np.array_equal(read("faces/turned-face1.png"), expected)


def test_a_leaning_face_is_drawn_leaning():
    leaning = cv2.warpAffine(face(), cv2.getRotationMatrix2D((96, 96), -30, 1), (192, 192))
    ((x, y, side, _, angle),) = boxes(write("leaning.png", leaning), "--angles", 30, "-o", "marked.png")
    outline = ((x + side / 2 - 0.5, y + side / 2 - 0.5), (side, side), angle)
    corners = cv2.boxPoints(outline)
    marked = read("marked.png")
    for column, row in np.rint((corners + np.roll(corners, 1, axis=0)) / 2).astype(int):
        assert drawn_box(np.tile(marked[row, column], (11, 11, 1)))
    near = cv2.polylines(np.zeros((192, 192), np.uint8), [np.rint(corners).astype(np.int32)], True, 1, 11)
    assert np.array_equal(marked[near == 0], leaning[near == 0])


def test_parts_are_opencvs_boxes_in_each_face_in_every_format(photo):
    ((x, y, side, _),) = opencv_boxes(face())
    eyes = [(x + u, y + v, w, h) for u, v, w, h in opencv_boxes(face()[y : y + side, x : x + side], "eye")]
    assert len(eyes) == 2
    (whole,) = detections("--within", "eye", photo)
    assert boxes_of({"detections": whole["parts"]}) == eyes
    assert [one["cascade"] for one in (whole, *whole["parts"])] == ["frontalface_alt2", "eye", "eye"]

    first, *rest = haardetect("--within", "eye", photo).stdout.splitlines()
    assert first == f"{x} {y} {side} {side}"
    assert sorted(rest) == sorted("  {} {} {} {}".format(*eye) for eye in eyes)

    rows = csv.DictReader(io.StringIO(haardetect("--within", "eye", photo, "--format", "csv").stdout))
    assert [(row["cascade"], row["face"], row["is_part"]) for row in rows] == [
        ("frontalface_alt2", "1", "false"),
        *[("eye", "1", "true")] * 2,
    ]


def test_the_strongest_cascade_and_side_report_the_face(photo):
    names = ["frontalface_alt_tree", "frontalface_alt2"]
    candidates = [
        (one["neighbors"], name, mirrored)
        for name in names
        for mirrored, path in ((False, photo), (True, write("mirror.png", face()[:, ::-1])))
        for one in detections("--cascade", name, path)
    ]
    (one,) = detections("--mirror", "--cascade", names[0], "--cascade", names[1], photo)
    assert (one["neighbors"], one["cascade"], one["mirrored"]) == max(candidates)


def test_thorough_finds_a_face_cut_by_the_edge():
    ((x, y, side, _),) = opencv_boxes(face())
    path = write("cut.png", face()[y + 14 : y + side - 8, x + 14 : x + side - 8])
    assert (len(boxes(path)), len(boxes(path, "--thorough"))) == (0, 1)


@pytest.mark.parametrize("angles", ["left", "10,", "10;20", "1,,2", "nan", "1e999"])
def test_bad_angles_are_named(photo, angles):
    assert "--angles" in failure("haardetect", photo, "--angles", angles)
