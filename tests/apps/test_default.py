"""Without --cascade: the cascade `face`, and a minimum size that grows with the photo."""

import subprocess

import cv2
import numpy as np
import pytest

from programs import ASTRONAUT, BUILD, HOPPER, PATIENCE, PIPES, failure


def boxes(*arguments):
    result = subprocess.run([BUILD / "haardetect", *arguments], check=True, timeout=PATIENCE, **PIPES)
    return sorted([int(word) for word in line.split()] for line in result.stdout.splitlines())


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
    assert boxes(photo) == classifier.detectMultiScale(cv2.imread(str(photo))).tolist()
    assert len(boxes(photo)) == 1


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
