"""Makes photos of an invented sign on clutter, and files that label them."""

import json
import struct
from pathlib import Path

import cv2
import numpy as np

from programs import run, write

SIGN_SHAPE = 1.5


def sign(height):
    """A light plate with a dark ring and a dark bar."""
    plate = np.full((80, 120), 220, np.uint8)
    cv2.circle(plate, (38, 40), 22, 30, 10)
    cv2.rectangle(plate, (82, 12), (98, 68), 30, -1)
    return cv2.resize(plate, (round(height * SIGN_SHAPE), height), interpolation=cv2.INTER_AREA)


def clutter(random, width=200, height=150):
    pixels = cv2.resize(random.integers(0, 256, (9, 12), np.uint8), (width, height))
    for x, y, size, grey in random.integers(4, [width, height, 30, 256], (40, 4)).tolist():
        if grey % 2:
            cv2.circle(pixels, (x, y), size // 2, grey, -1)
        else:
            cv2.rectangle(pixels, (x, y), (x + size, y + 34 - size), grey, -1)
    return pixels


def scene(random):
    """A photo with one sign, and its box."""
    pixels = clutter(random)
    plate = sign(int(random.integers(28, 50))) * random.uniform(0.6, 1.1)
    height, width = plate.shape
    x, y = random.integers(8, [192 - width, 142 - height]).tolist()
    pixels[y : y + height, x : x + width] = plate
    return pixels, (x, y, width, height)


def write_scenes(folder, count, seed):
    """Photos, and boxes.txt."""
    random = np.random.default_rng(seed)
    lines = []
    for number in range(count):
        pixels, box = scene(random)
        write(folder / f"{number}.png", pixels)
        lines.append(" ".join(map(str, (f"{number}.png", *box))))
    save(folder / "boxes.txt", "\n".join(lines))
    return folder


def write_clutter(folder, count):
    random = np.random.default_rng(7)
    return [write(folder / f"{number}.png", clutter(random)) for number in range(count)]


def save(path, text, encoding="utf-8"):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def write_vec(path, samples, count=None):
    header = struct.pack("<3i", count or len(samples), samples[0].size, 0)
    Path(path).write_bytes(header + b"".join(b"\0" + one.astype("<i2").tobytes() for one in samples))
    return path


def score(*arguments):
    return json.loads(run("haarscore", "--format", "json", *arguments).stdout)
