"""Test images and helpers. They need NumPy alone."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("HAARDETECT_TEST_DATA", ROOT / "tests/data"))
PHOTO = DATA / "astronaut.jpg"

GREY = np.frombuffer((DATA / "astronaut.pgm").read_bytes()[-240 * 320 :], np.uint8).reshape(240, 320)
# The channels differ so much that the wrong order gives other detections.
BGR = np.dstack([255 - GREY, GREY // 2 + 60, GREY])


class TensorFlowTensor:
    """Exports an array as TensorFlow exports a tensor on a GPU: it refuses to be given a stream."""

    __module__ = "tensorflow.python.framework.ops"

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, *, stream=None):
        if stream is not None:
            raise RuntimeError("no stream is supported")
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return 2, 0


def rows(found):
    """Detections as plain values that compare with ==."""
    return list(zip(found.boxes.tolist(), found.neighbors.tolist(), found.scores.tolist(), strict=True))


def saved(image, kind, **options):
    """The content of a PIL image's file."""
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def run(*command, **options):
    """The output of a command that must succeed."""
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def run_python(*arguments, opencv=4, **options):
    """The output of a new interpreter, whose `cv2` is that version."""
    folders = [f"{sys.prefix}/opencv5"] if opencv == 5 else []
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(folders + sys.path)}
    return run(sys.executable, *arguments, env=environment, timeout=300, **options)
