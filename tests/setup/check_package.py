"""Checks an installed haardetect on every backend that it finds. It needs NumPy alone."""

from importlib import metadata
from pathlib import Path

import numpy as np

import haardetect

TESTS = Path(__file__).resolve().parents[1]
GREY = np.frombuffer((TESTS / "data/astronaut.pgm").read_bytes()[-240 * 320 :], np.uint8).reshape(240, 320)
# What OpenCV finds there.
FACES = {
    "face": [[107, 56, 93, 111]],
    "frontalface_alt2": [[107, 66, 95, 95]],
    "lbp_frontalface": [[101, 64, 102, 102]],
}

package = metadata.distribution("haardetect")
assert Path(haardetect.__file__).samefile(package.locate_file("haardetect/__init__.py"))
assert package.metadata["License-Expression"] == "Apache-2.0"
files = {file.name for file in package.files}
assert {"py.typed", "_core.pyi", "LICENSE", "NOTICE", "CASCADE-NOTICES.txt", "nanobind.txt"} <= files

for backend in ["cpu", "cuda"] if haardetect.cuda_devices() else ["cpu"]:
    for cascade, faces in FACES.items():
        detector = haardetect.Detector(cascade, backend=backend)
        assert detector.detect(GREY).boxes.tolist() == faces, (backend, cascade)
    print(f"haardetect {package.version} finds the face with {detector.backend}")

classifier = haardetect.CascadeClassifier(haardetect.data.haarcascades + "haarcascade_frontalface_alt2.xml")
assert classifier.detectMultiScale(GREY).tolist() == FACES["frontalface_alt2"]
