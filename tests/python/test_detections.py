"""The one result type: an array of boxes that can be filtered, printed, listed and drawn."""

import io
import json
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

import haardetect
from support import BGR, GREY, PHOTO, rows

GREEN, GOLD = (0, 255, 127), (255, 215, 0)


def made(*boxes, **fields):
    count = len(boxes)
    plain = {
        "neighbors": np.arange(count, 0, -1, np.int32) * 5,
        "scores": np.arange(count) / 3,
        "angles": np.zeros(count),
        "mirrored": np.zeros(count, bool),
        "cascades": np.zeros(count, np.int32),
        "parts": [made() for _ in boxes],
    }
    return haardetect.Detections(np.array(boxes, np.int32).reshape(-1, 4), **{**plain, **fields})


def three():
    parts = [made(), made((105, 12, 4, 4)), made()]
    boxes = (10, 20, 30, 40), (100, 5, 20, 20), (7, 8, 9, 10)
    return made(*boxes, angles=np.array([0, -12.5, 0]), parts=parts)


def test_every_call_gives_it():
    detector = haardetect.Detector()
    results = [
        haardetect.detect(GREY),
        detector.detect(GREY),
        detector.detect_batch([GREY])[0],
        detector.submit(GREY).get(),
        haardetect.Search().find(GREY),
        haardetect.Tracker().update(GREY, 0).detections,
    ]
    assert {type(found) for found in results} == {haardetect.Detections}
    assert [found.to_dicts() for found in results] == [results[0].to_dicts()] * 6 != [[]] * 6


@pytest.mark.parametrize("key", [slice(1, None), [1, 2], [False, True, True], np.array([-2, -1])], ids=str)
def test_choosing_rows_keeps_every_field(key):
    assert three()[key].to_dicts() == three().to_dicts()[1:]


def test_masks_come_from_its_fields():
    found = three()
    assert rows(found[(found.neighbors > 5) & (found[:, 2] < 30)]) == rows(found)[1:2]
    assert not found[found.scores > 9]
    with pytest.raises(IndexError):
        found[[True]]


class GpuTensor:
    """Like PyTorch's, it gives NumPy nothing until it is on the CPU and has no gradient."""

    __dlpack__ = None

    def __init__(self, array):
        self.detach = lambda: SimpleNamespace(cpu=lambda: np.asarray(array))


def test_tensors_are_fetched():
    assert rows(three()[GpuTensor([False, True, True])]) == rows(three())[1:]
    assert three().draw(GpuTensor(BGR)) == three().draw(BGR)


def test_it_stands_for_its_boxes():
    found, boxes = three(), three().boxes
    assert (found.shape, found.dtype, found.tolist()) == ((3, 4), np.int32, boxes.tolist())
    for use in [
        lambda array: array[-1],
        lambda array: array[:, 2] * array[:, 3],
        lambda array: array[array > 10],
        lambda array: (array / 2).astype(int),
        lambda array: boxes == array,
        lambda array: np.concatenate([array, array]),
        lambda array: np.maximum(array, 15).sum(axis=0),
        lambda array: max(array, key=lambda box: box[0]),
    ]:
        assert (type(use(found)), use(found).tolist()) == (np.ndarray, use(boxes).tolist())
    for array in (found, boxes):
        array[:, 2:] += array[:, :2]
        array *= 2  # noqa: PLW2901
    assert found.tolist() == boxes.tolist() != three().tolist()
    with pytest.raises(AttributeError, match="score"):
        _ = found.score


def test_dicts_are_plain_values():
    second = json.loads(json.dumps(pickle.loads(pickle.dumps(three())).to_dicts()))[1]
    (part,) = second.pop("parts")
    box = {"x": 100, "y": 5, "width": 20, "height": 20}
    assert second == {**box, "neighbors": 10, "score": 1 / 3, "angle": -12.5, "mirrored": False, "cascade": 0}
    assert (part["x"], part["parts"]) == (105, [])


def test_it_prints_the_columns_that_say_something():
    assert str(three()).splitlines() == [
        "3 detections",
        "     x   y  width  height  neighbors  score  angle  parts",
        "0   10  20     30      40         15   0.00    0.0      0",
        "1  100   5     20      20         10   0.33  -12.5      1",
        "2    7   8      9      10          5   0.67    0.0      0",
    ]
    assert repr(made((1, 2, 3, 4))).splitlines()[:2] == [
        "1 detection",
        "   x  y  width  height  neighbors  score",
    ]
    assert repr(made()) == "No detections"
    assert repr(made(*[(1, 2, 3, 4)] * 1000)).splitlines()[-2:] == [
        "29  1  2      3       4       4855   9.67",
        "...",
    ]


def test_tracked_faces_keep_their_ids():
    faces = haardetect.Tracker("frontalface_alt2").update(np.tile(GREY, 2), 0)
    assert [face["id"] for face in faces[faces.ids > 1].to_dicts()] == [2]


def test_outlines_turn_clockwise_and_have_their_cascades_colour():
    found = made((20, 20, 41, 41), (100, 90, 81, 21), angles=np.array([0, 45.0]), cascades=np.array([0, 1]))
    black = np.zeros((200, 200), np.uint8)
    picture = found.draw(black)
    assert [picture.getpixel(point) for point in [(60, 50), (50, 50), (168, 128), (168, 72)]] == [
        GREEN,
        (0, 0, 0),
        GOLD,
        (0, 0, 0),
    ]
    assert not black.any()


@pytest.mark.parametrize(
    ("image", "keywords"),
    [
        (BGR, {}),
        (BGR[..., ::-1], {"order": "rgb"}),
        (BGR.transpose(2, 0, 1) / 255, {"layout": "chw"}),
        (np.dstack([BGR, GREY]).astype(np.uint16) * 257, {}),
        (Image.fromarray(BGR[..., ::-1]), {}),
    ],
)
def test_it_draws_in_the_colours_that_were_searched(image, keywords):
    assert np.array_equal(haardetect.detect(image, **keywords)[:0].draw(image), BGR[..., ::-1])


def test_a_path_is_remembered_and_a_notebook_gets_a_png(monkeypatch):
    monkeypatch.chdir(PHOTO.parent)
    found = haardetect.detect(PHOTO.name)
    monkeypatch.chdir("..")
    x, y, width, _ = found[0].tolist()
    assert Image.open(io.BytesIO(found.draw()._repr_png_())).getpixel((x + width // 2, y)) == GREEN
    with pytest.raises(haardetect.ArgumentError, match="give draw the image"):
        haardetect.detect(GREY).draw()
