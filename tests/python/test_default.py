"""`detect` without a cascade has a minimum size that grows with the photo."""

import cv2
import numpy as np
import pytest

import haardetect
from support import GREY

PANORAMA = np.full((240, 6000), 128, np.uint8)
PANORAMA[:, :320] = GREY
PANORAMA[:80, 1000:1107] = cv2.resize(GREY, (107, 80), interpolation=cv2.INTER_AREA)


@pytest.mark.parametrize(
    ("arguments", "faces"),
    [
        ({}, 1),
        ({"mirror": True}, 1),
        ({"min_size": 0}, 2),
        ({"cascade": "face"}, 2),
        ({"cascade": "face", "min_size": "1%"}, 1),
        ({"max_size": "0.75%"}, 1),
    ],
)
def test_sizes_follow_the_longer_side(arguments, faces):
    assert len(haardetect.detect(PANORAMA, **arguments)) == faces


def test_a_detector_searches_every_size_unless_told():
    detector = haardetect.Detector()
    assert len(detector.detect(PANORAMA)) == 2
    assert [len(found) for found in detector.detect_batch([PANORAMA, PANORAMA[:, :1200]], min_size="1%")] == [
        1,
        2,
    ]
    with pytest.raises(haardetect.ArgumentError, match="min_size is '5'"):
        detector.detect(GREY, min_size="5")
    with pytest.raises(haardetect.ArgumentError, match="above max_size"):
        detector.detect(GREY, min_size="50%", max_size="10%")
