"""haardetect's options give OpenCV's boxes, in every output format."""

import csv
import io

import cv2
import numpy as np
import pytest

from programs import (
    ASTRONAUT,
    CASCADES,
    HOPPER,
    boxes,
    boxes_of,
    face,
    failure,
    haardetect,
    opencv_boxes,
    oracle,
    read,
    records,
    write,
)


@pytest.mark.parametrize("path", [ASTRONAUT, HOPPER], ids=lambda path: path.stem)
def test_a_photo_gives_opencvs_boxes_and_nothing_else(path):
    (box,) = opencv_boxes(read(path))
    result = haardetect(path)
    assert (result.stdout, result.stderr) == ("{} {} {} {}\n".format(*box), "")


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        (["--scale-factor", 1.25], {"scaleFactor": 1.25}),
        (["--min-size", 100], {"minSize": (100, 100)}),
        (["--max-size", "200x95"], {"maxSize": (200, 95)}),
        (["--cascade", "eye"], {"cascade": "eye"}),
        (["--cascade", CASCADES / "haarcascade_smile.xml"], {"cascade": "smile"}),
        (["--backend", "cpu", "--threads", 1], {}),
    ],
)
def test_options_mean_what_they_do_in_opencv(photo, arguments, options):
    expected = opencv_boxes(face(), minNeighbors=0, **options)
    assert expected
    assert boxes(photo, "--min-neighbors", 0, *arguments) == expected


def test_equalize_is_opencvs():
    dim = face() // 3 + 40
    expected = opencv_boxes(cv2.equalizeHist(cv2.cvtColor(dim, cv2.COLOR_BGR2GRAY)), minNeighbors=0)
    assert expected != opencv_boxes(dim, minNeighbors=0)
    assert boxes(write("dim.png", dim), "--equalize", "--min-neighbors", 0) == expected
    assert boxes(write("flat.png", dim * 0 + 9), "--equalize") == []


def test_biggest_and_center():
    pair = np.hstack([read(ASTRONAUT), read(HOPPER)[:512]])
    _, (x, y, width, height) = sorted(opencv_boxes(pair), key=lambda box: box[2])
    path = write("pair.png", pair)
    assert boxes(path, "--biggest") == [(x, y, width, height)]
    assert boxes(path, "--biggest", "--center") == [(x + width // 2, y + height // 2)]


def test_best_is_the_face_with_the_most_neighbors():
    pair = np.hstack([read(ASTRONAUT), read(HOPPER)[:512]])
    pair[:, 512:] = cv2.warpAffine(pair[:, 512:], cv2.getRotationMatrix2D((256, 220), 12, 1), (512, 512))
    found, neighbors = oracle().detectMultiScale2(pair)
    path = write("pair.png", pair)
    assert boxes(path, "--best") == [tuple(found[np.argmax(neighbors)])] != boxes(path, "--biggest")


def test_photos_are_listed_by_whether_they_have_a_face(photo):
    inputs = (photo, write("two\nlines.png", face() * 0), "missing.png")
    assert haardetect("-l", *inputs, status=2).stdout == "face.png\n"
    assert haardetect("-L", *inputs, status=2).stdout == "two\\nlines.png\n"
    assert haardetect("-L", "--null", *inputs, status=2).stdout == "two\nlines.png\0"


def test_json_and_csv_hold_neighbors_and_score(photo):
    ((x, y, width, height),), (neighbors,) = oracle().detectMultiScale2(face())
    *_, (score,) = oracle().detectMultiScale3(face(), outputRejectLevels=True)
    one = {"x": x, "y": y, "width": width, "height": height, "neighbors": neighbors, "score": score}
    (record,) = records(haardetect(photo, "--format", "json").stdout)
    assert record == {"file": "face.png", "width": 192, "height": 192, "detections": [one]}
    (row,) = csv.DictReader(io.StringIO(haardetect(photo, "--format", "csv").stdout))
    assert row.pop("file") == "face.png"
    assert {key: float(value) for key, value in row.items()} == one


def test_no_face_is_success_unless_quiet(photo):
    blank = write("blank.png", face() * 0)
    assert haardetect(blank).stdout == ""
    assert boxes_of(*records(haardetect(blank, "--format", "json").stdout)) == []
    for inputs, status in (([blank], 1), ([photo], 0), ([blank, photo], 0), ([photo, "missing.png"], 2)):
        assert haardetect("-q", *inputs, status=status).stdout == ""


def test_stats_go_to_standard_error(photo):
    result = haardetect(photo, "--stats", "--backend", "cpu", "--threads", 1)
    assert result.stdout == haardetect(photo).stdout
    assert "backend cpu, threads 1, photos 1, faces 1, failed 0" in result.stderr


def test_list_cascades():
    assert {"frontalface_alt2", "eye"} <= set(haardetect("--list-cascades").stdout.split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--scale-factor", 1], "scale-factor"),
        (["--scale-factor", "nan"], "scale-factor"),
        (["--min-neighbors", -1], "min-neighbors"),
        (["--min-size", "big"], "--min-size: 'big' is not a size"),
        (["--min-size", 50, "--max-size", 30], "max-size"),
        (["--cascade", "frontalface_alt3"], "frontalface_alt3"),
        (["--backend", "gpu"], "auto, cpu or cuda"),
        (["--threads", -1], "threads"),
        (["--format", "xml"], "text, json, csv, yolo or coco"),
        (["--labels", "out"], "--format yolo or coco"),
        (["-", "--format", "coco"], "must be files"),
        (["-L", "--format", "json"], "excludes"),
        (["--null"], "--files-without-face"),
        (["--best", "--biggest"], "choose one"),
        (["--crops", "c", "--crop-size", 0], "--crop-size"),
        (["--class", "a/b"], "--class"),
        (["--class", "a", "--class", "b"], "once for each --cascade"),
        (["--format", "json", "--center"], "--center"),
        (["--margin", 0.1], "--crops"),
        (["--crops", "c", "--margin", 20], "--margin"),
        (["-o", "out.pdf"], ".jpg, .png"),
        (["face.png", "-o", "out.jpg"], "need a folder"),
        (["-o", "-"], "standard output"),
        (["--crops", "-"], "standard output"),
        (["--files-from", "face.png"], "a list of names"),
        (["-", "-"], "only once"),
        (["--unknown"], "--unknown"),
    ],
)
def test_a_usage_error_is_one_line(photo, arguments, words):
    assert words in failure("haardetect", photo, *arguments)


def test_no_input_points_to_help():
    assert "--help" in failure("haardetect")
