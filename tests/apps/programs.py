"""Runs the built programs, and asks OpenCV what they should say."""

import contextlib
import json
import os
import resource
import subprocess
import time
from pathlib import Path

import cv2

ROOT = Path(__file__).resolve().parent.parent.parent
BUILD = Path(os.environ.get("HAARDETECT_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("HAARDETECT_TEST_DATA", ROOT / "tests/data")).resolve()
CASCADES = Path(os.environ.get("HAARDETECT_STOCK_CASCADES", "/usr/share/opencv4")) / "haarcascades"
ASTRONAUT = DATA / "astronaut.jpg"
HOPPER = DATA / "grace_hopper.jpg"
PATIENCE = 120  # Seconds until a test gives up on a program that hangs.
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def command(program, *arguments):
    if program == "haardetect" and "--cascade" not in arguments:
        arguments = ("--cascade", "frontalface_alt2", *arguments)  # The one that OpenCV is asked about.
    return [str(word) for word in (BUILD / program, *arguments)]


def run(program, *arguments, status=0, **options):
    result = subprocess.run(command(program, *arguments), check=False, timeout=PATIENCE, **PIPES | options)
    assert result.returncode == status, result.stderr
    return result


def haardetect(*arguments, **options):
    return run("haardetect", *arguments, **options)


def haarcam(*arguments, **options):
    return run("haarcam", *arguments, **options)


@contextlib.contextmanager
def running(program, *arguments, **options):
    with subprocess.Popen(command(program, *arguments), **PIPES | options) as process:
        try:
            yield process
        finally:
            process.kill()


def failure(program, *arguments, **options):
    """The one line that a failing program prints."""
    (line,) = run(program, *arguments, status=2, **options).stderr.splitlines()
    return line


def limited(kind, amount):
    """Options for `run` that set a resource limit."""
    return {"preexec_fn": lambda: resource.setrlimit(kind, (amount, amount))}


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def boxes(*arguments, **options):
    lines = haardetect(*arguments, **options).stdout.splitlines()
    return sorted(tuple(map(int, line.split(" "))) for line in lines)


def boxes_of(record):
    return sorted((one["x"], one["y"], one["width"], one["height"]) for one in record["detections"])


def oracle(name="frontalface_alt2"):
    return cv2.CascadeClassifier(str(CASCADES / f"haarcascade_{name}.xml"))


def opencv_boxes(image, cascade="frontalface_alt2", **options):
    return sorted(tuple(map(int, box)) for box in oracle(cascade).detectMultiScale(image, **options))


def read(path, flags=cv2.IMREAD_COLOR):
    return cv2.imread(str(path), flags)


def write(path, image):
    """Saves an image under any name, in the format of its extension."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix, image)[1].tobytes())
    return path


def face():
    """A small picture with one face."""
    return read(ASTRONAUT)[20:212, 130:322]


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*") if path.is_file())
