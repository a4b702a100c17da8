"""Outlines on a copy of an image."""

import cmath
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

_COLOURS = ("springgreen", "gold", "deepskyblue", "hotpink", "mediumpurple", "darkorange")


def drawn(pixels: NDArray[np.uint8], detections: list[dict[str, Any]]) -> Image.Image:
    """Each cascade has its colour. A detection is labelled with its id, or else with its index."""
    picture = Image.fromarray(pixels)
    pen = ImageDraw.Draw(picture)
    # A notebook scales a large photo down, so lines and labels grow with it.
    thickness = max(2, sum(picture.size) // 800)
    for index, detection in enumerate(detections):
        colour = _COLOURS[detection["cascade"] % len(_COLOURS)]
        for outlined in [*detection["parts"], detection]:
            corners = _corners(outlined)
            pen.line([*corners, *corners[:2]], colour, thickness, joint="curve")
        x, y = corners[0]
        label = str(detection.get("id", index))
        place = x + 2 * thickness, y + thickness
        pen.text(place, label, colour, font_size=7 * thickness, stroke_width=1, stroke_fill="black")
    return picture


def _corners(detection: dict[str, Any]) -> list[tuple[int, int]]:
    """Clockwise from the top left. As rows run downwards, a positive complex angle turns clockwise too."""
    half = complex(detection["width"] - 1, detection["height"] - 1) / 2
    centre = complex(detection["x"], detection["y"]) + half
    turn = cmath.rect(1, math.radians(detection["angle"]))
    points = (centre + corner * turn for corner in (-half, half.conjugate(), half, -half.conjugate()))
    return [(round(point.real), round(point.imag)) for point in points]
