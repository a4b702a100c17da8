"""Without --cascade: the cascade `face`, and a minimum size that grows with the photo, and a JPEG's luma."""

import os
import subprocess

import cv2
import numpy as np
import pytest

from image_files import write_turned_jpeg
from programs import ASTRONAUT, BUILD, HOPPER, PATIENCE, PIPES, boxes_of, failure, read, records, write


def by_default(*arguments, **options):
    return subprocess.run([BUILD / "haardetect", *arguments], check=True, timeout=PATIENCE, **PIPES | options)


def boxes(*arguments):
    return sorted([int(word) for word in line.split()] for line in by_default(*arguments).stdout.splitlines())


@pytest.fixture(scope="module")
def panorama(tmp_path_factory):
    """6,000 pixels wide, with one face of about 90 pixels and one of about 30."""
    photo = cv2.imread(str(ASTRONAUT))[:256]
    pixels = np.full((256, 6000, 3), 128, np.uint8)
    pixels[:, :512] = photo
    pixels[:85, 1000:1170] = cv2.resize(photo, (170, 85), interpolation=cv2.INTER_AREA)
    file = tmp_path_factory.mktemp("default") / "panorama.png"
    cv2.imwrite(str(file), pixels)
    return file


@pytest.mark.parametrize("photo", [ASTRONAUT, HOPPER])
def test_opencv_gives_the_same_face_with_the_installed_file(photo):
    classifier = cv2.CascadeClassifier(str(BUILD / "face.xml"))
    assert len(boxes(photo)) == 1
    for options, flags in (([], cv2.IMREAD_GRAYSCALE), (["--cascade", "face"], cv2.IMREAD_COLOR)):
        expected = classifier.detectMultiScale(read(photo, flags), minNeighbors=0)
        assert boxes(photo, "--min-neighbors", "0", *options) == sorted(expected.tolist())


@pytest.mark.parametrize("orientation", [1, 6])
def test_a_jpeg_is_reduced_as_far_as_the_minimum_size_allows(orientation):
    upright = cv2.resize(read(ASTRONAUT)[:384], None, fx=0.75, fy=0.75)
    path = write_turned_jpeg("a.jpg", np.rot90(upright, orientation // 6), orientation)
    classifier = cv2.CascadeClassifier(str(BUILD / "face.xml"))
    (box,), (hits,) = classifier.detectMultiScale2(read(path, cv2.IMREAD_REDUCED_GRAYSCALE_2))
    assert box[2] < 40  # So its hits count double.
    (record,) = records(by_default(path, "--min-size", "40", "--format", "json").stdout)
    assert (record["width"], record["height"], boxes_of(record)) == (384, 288, [tuple(2 * box)])
    assert record["detections"][0]["neighbors"] == 2 * hits
    for neighbors, count in ((2 * hits - 1, 1), (2 * hits, 0)):
        assert len(boxes(path, "--min-size", "40", "--min-neighbors", str(neighbors))) == count


@pytest.mark.parametrize("least", [23, 34, 60, 90])
def test_reduced_boxes_keep_within_the_limits(least):
    raw = boxes(ASTRONAUT, "--min-neighbors", "0", "--min-size", str(least), "--max-size", "125")
    assert raw
    assert all(least <= width < height <= 125 for _, _, width, height in raw)


def test_pictures_have_every_pixel_and_do_not_change_the_boxes():
    search = (ASTRONAUT, "--min-size", "60")
    assert boxes(*search, "-o", "a.png", "--crops", "faces") == boxes(*search) != []
    assert np.array_equal(read("a.png")[300:], read(ASTRONAUT)[300:])


def test_searching_a_jpeg_file_does_not_load_libvips():
    traced = {"env": os.environ | {"LD_DEBUG": "files"}}
    assert "libvips" not in by_default(ASTRONAUT, **traced).stderr
    assert "libvips" in by_default(write("a.png", read(ASTRONAUT)[:50]), **traced).stderr


@pytest.mark.parametrize(
    ("options", "found"),
    [
        ([], ["large"]),
        (["--thorough"], ["large"]),
        (["--min-size", "0"], ["large", "small"]),
        (["--cascade", "face"], ["large", "small"]),
        (["--min-size", "0.4%"], ["large", "small"]),
        (["--cascade", "face", "--min-size", "1%"], ["large"]),
        (["--max-size", "45"], ["small"]),
        (["--max-size", "0.75%"], ["small"]),
    ],
)
def test_sizes_follow_the_longer_side(panorama, options, found):
    assert ["large" if x < 512 else "small" for x, *_ in boxes(panorama, *options)] == found


@pytest.mark.parametrize("size", ["%", "-1%", "101%", "nan%", "5x5%"])
def test_a_bad_share_is_named(size):
    assert "write it as 5%" in failure("haardetect", ASTRONAUT, f"--min-size={size}")


def test_shares_that_cross_are_refused():
    assert "above" in failure("haardetect", ASTRONAUT, "--min-size=5%", "--max-size=2%")


def test_thorough_finds_a_face_smaller_than_the_window_and_one_at_the_edge(tmp_path):
    photo = cv2.imread(str(ASTRONAUT))
    cv2.imwrite(str(tmp_path / "tiny.png"), cv2.resize(photo, (80, 80), interpolation=cv2.INTER_AREA))
    cv2.imwrite(str(tmp_path / "cut.png"), photo[92:330, 100:400])
    for name, centre in (("tiny.png", (35, 18)), ("cut.png", (124, 35))):
        assert boxes(tmp_path / name) == []
        ((x, y, width, height),) = boxes(tmp_path / name, "--thorough")
        assert np.abs(np.subtract((x + width / 2, y + height / 2), centre)).max() < width / 6
