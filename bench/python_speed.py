"""Times the Python package: what the binding adds, whole calls on 1080p and VGA frames, and calls on paths.

usage: python_speed.py [PHOTO...]

The `cv2` that is installed is timed too if it has a CascadeClassifier, and the GPU if there is one.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import cv2
import numpy as np
from PIL import Image

import haardetect

CASCADE = haardetect.data.haarcascades + "haarcascade_frontalface_default.xml"
SECONDS_PER_FIGURE = 0.1
LEAST_CALLS = 3
ROUNDS_PER_PATH = 7

Call = Callable[[], Any]


def seconds_of(call: Call, clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    call()
    return clock() - start


def median_seconds(call: Call) -> float:
    times: list[float] = []
    end = time.perf_counter() + SECONDS_PER_FIGURE
    while len(times) < LEAST_CALLS or time.perf_counter() < end:
        times.append(seconds_of(call))
    return statistics.median(times)


def print_means(title: str, seconds: dict[str, list[float]]) -> None:
    print(title)
    for name, times in seconds.items():
        print(f"  {name:34}{statistics.mean(times) * 1e6:12.1f} us")


def calls_on(grey: Any) -> dict[str, Call]:
    """Every way to get the boxes of one image."""
    cpu = haardetect.Detector(CASCADE, backend="cpu")
    calls: dict[str, Call] = {
        "detect": partial(haardetect.detect, grey, "frontalface_default"),
        "Detector, cpu": partial(cpu.detect, grey),
        "Detector, cpu, 1 thread": partial(
            haardetect.Detector(CASCADE, backend="cpu", threads=1).detect, grey
        ),
        "Detector, cpu, submit and get": lambda: cpu.submit(grey).get(),
        "CascadeClassifier": partial(haardetect.CascadeClassifier(CASCADE).detectMultiScale, grey),
        "CascadeClassifier, constructed": lambda: haardetect.CascadeClassifier(CASCADE).detectMultiScale(
            grey
        ),
    }
    if theirs := getattr(cv2, "CascadeClassifier", None):
        calls[f"cv2 {cv2.__version__}"] = partial(theirs(CASCADE).detectMultiScale, grey)
        calls[f"cv2 {cv2.__version__}, constructed"] = lambda: theirs(CASCADE).detectMultiScale(grey)
    if haardetect.cuda_devices():
        gpu = haardetect.Detector(CASCADE, backend="cuda")
        tensor = importlib.import_module("torch").from_numpy(grey).cuda()
        calls["Detector, cuda, NumPy"] = partial(gpu.detect, grey)
        calls["Detector, cuda, PyTorch"] = partial(gpu.detect, tensor)
    return calls


def report(title: str, images: list[Any]) -> None:
    seconds: dict[str, list[float]] = {}
    for image in images:
        expected = sorted(haardetect.detect(image, CASCADE).boxes.tolist())
        for name, call in calls_on(image).items():
            if sorted(box.tolist() for box in call()) != expected:
                sys.exit(f"{name} gives other boxes")
            seconds.setdefault(name, []).append(median_seconds(call))
    print_means(title, seconds)


def decode(path: str) -> None:
    with Image.open(path) as photo:
        photo.load()


def report_paths(paths: list[str]) -> None:
    """The calls take turns, so that a change in the machine's load hits them alike."""
    seconds: dict[str, list[float]] = {}
    for path in paths:
        pixels: Any = cv2.imread(path)
        if haardetect.detect(path).to_dicts() != haardetect.detect(pixels).to_dicts():
            sys.exit(f"{path} gives other detections than its pixels")
        calls: dict[str, Call] = {
            "Pillow's decoding alone": partial(decode, path),
            "detect on decoded pixels": partial(haardetect.detect, pixels),
            "detect on the path": partial(haardetect.detect, path),
        }
        rounds = [
            [seconds_of(call, time.process_time) for call in calls.values()] for _ in range(ROUNDS_PER_PATH)
        ]
        for name, times in zip(calls, zip(*rounds, strict=True), strict=True):
            seconds.setdefault(name, []).append(statistics.median(times))
    print_means("CPU time on the files as they are, with the default cascade:", seconds)


def main() -> None:
    print(
        haardetect.cpu_instruction_set(), haardetect.Detector().threads, "threads", haardetect.cuda_devices()
    )
    report("An image smaller than the window, which leaves the binding's cost:", [np.zeros((8, 8), np.uint8)])
    photos: list[Any] = [cv2.imread(file, cv2.IMREAD_GRAYSCALE) for file in sys.argv[1:]]
    for size in [(1920, 1080), (640, 480)] if photos else []:
        frames = [cv2.resize(photo, size, interpolation=cv2.INTER_AREA) for photo in photos]
        report(f"{size[0]}x{size[1]}, the mean of the photos' medians:", frames)
    if photos:
        report_paths(sys.argv[1:])


if __name__ == "__main__":
    main()
