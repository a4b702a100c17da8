"""The scorer of bench/ follows its rule."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest

from support import ROOT

FACE = np.array([[[45.0, 45], [55, 45], [50, 58]]])


@pytest.fixture(scope="module")
def scorer():
    return SimpleNamespace(**runpy.run_path(ROOT / "bench/accuracy.py"))


@pytest.mark.parametrize(
    ("boxes", "angle", "matched"),
    [
        ([(40, 40, 20, 20), (39, 39, 22, 22)], 0, [True, False]),
        ([(40, 37, 20, 20), (46, 40, 20, 20)], 0, [False, False]),
        ([(20, 20, 61, 61), (20, 20, 60, 60)], 0, [False, True]),
        ([(42, 45, 16, 12)], 0, [False]),
        ([(42, 45, 16, 12)], 90, [True]),
    ],
)
def test_a_face_matches_one_fitting_box(scorer, boxes, angle, matched):
    assert scorer.match(SimpleNamespace(boxes=np.array(boxes), angles=[angle] * len(boxes)), FACE) == matched


def test_labels_turn_with_their_photo(scorer):
    pixels = np.zeros((70, 200), np.uint8)
    pixels[57:60, 49:52] = 255
    turned = scorer.turned(scorer.Photo(pixels, FACE), 30)
    x, y = np.rint(turned.faces[0, 2]).astype(int)
    assert turned.pixels[y, x] == 255
    assert turned.faces[0, 1, 1] - turned.faces[0, 0, 1] == pytest.approx(5)
