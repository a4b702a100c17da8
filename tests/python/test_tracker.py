"""`Tracker` passes its arguments on, and gives faces as arrays."""

import numpy as np
import pytest

import haardetect
from support import BGR, GREY, rows

CASCADE = "frontalface_alt2"
EMPTY = np.zeros_like(GREY)


def test_a_face_from_its_first_frame_to_its_last():
    tracker = haardetect.Tracker(CASCADE, min_size=50)
    (expected,) = rows(haardetect.Detector(CASCADE).detect(GREY, min_size=50))
    frames = [
        tracker.update(*frame) for frame in [(GREY, 1), (GREY, 1.1), (EMPTY, 1.2), (EMPTY, 2), (EMPTY, 9)]
    ]
    assert [rows(faces) for faces in frames] == [[expected]] * 3 + [[]] * 2
    assert [rows(faces.detections) for faces in frames] == [[expected]] * 2 + [[]] * 3
    states = [list(zip(faces.ids, faces.seen, faces.best, strict=True)) for faces in frames]
    assert states == [[(1, True, True)], [(1, True, False)], [(1, False, False)], [], []]
    assert [faces.ended for faces in frames] == [[], [], [], [], [1]]
    box, neighbors, score = expected
    first, last = (haardetect.Sighting(*when, tuple(box), neighbors, score) for when in [(0, 1), (1, 1.1)])
    assert tracker.tracks == [haardetect.Track(1, first, last, first, 2)]


def test_a_search_gives_angles_and_parts_between_whole_scans():
    search = haardetect.Search(CASCADE, angles=[0, -90], within="eye")
    tracker = haardetect.Tracker(search, every=5, min_size=70)
    for number in range(3):
        faces = tracker.update(np.rot90(GREY), number / 25)
        assert (faces.ids.tolist(), faces.seen.tolist(), faces.angles.tolist()) == ([1], [True], [-90])
        (x, y, width, height), eyes = faces.boxes[0], faces.parts[0]
        assert len(eyes) > 0
        assert all(x < left < x + width and y < top < y + height for left, top, _, _ in eyes)


@pytest.mark.parametrize(
    ("image", "layout"),
    [(BGR, {}), (BGR[..., ::-1], {"order": "rgb"}), (BGR.transpose(2, 0, 1).copy(), {"layout": "chw"})],
)
def test_every_layout_is_followed_alike(image, layout):
    def follow(frame, **layout):
        tracker = haardetect.Tracker(CASCADE, every=3)
        return [rows(tracker.update(frame, number / 25, **layout).detections) for number in range(3)]

    assert follow(image, **layout) == follow(BGR / 255)
    assert all(follow(image, **layout))


def test_bad_arguments_are_named():
    with pytest.raises(haardetect.ArgumentError, match="every"):
        haardetect.Tracker(every=0)
    with pytest.raises(haardetect.ArgumentError, match="scale_factor"):
        haardetect.Tracker(scale_factor=1)
    with pytest.raises(haardetect.ArgumentError, match="seconds"):
        haardetect.Tracker().update(GREY, float("nan"))
    with pytest.raises(TypeError, match="seconds"):
        haardetect.Tracker().update(GREY, None)
