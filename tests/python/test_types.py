"""`help` and mypy see the keywords and the types of image."""

import inspect
import re

import pytest

import haardetect
from support import run_python

OPTIONS = {"scale_factor": 1.1, "min_neighbors": 3, "min_size": None, "max_size": None}


@pytest.mark.parametrize(
    "function",
    [
        haardetect.detect,
        haardetect.Detector.detect,
        haardetect.Detector.detect_batch,
        haardetect.Detector.submit,
        haardetect.Search.find,
        haardetect.Tracker,
    ],
)
def test_signature_has_each_option_and_its_default(function):
    parameters = inspect.signature(function).parameters
    assert {name: parameters[name].default for name in OPTIONS} == OPTIONS


def test_help_names_the_types_of_image():
    assert re.search(
        r"image: .*ndarray.*PIL.Image.*Tensor.*PathLike", str(inspect.signature(haardetect.detect))
    )


def test_mypy_accepts_right_calls_and_refuses_wrong_ones(tmp_path):
    # With --strict, an ignore that hides no error is an error itself.
    (tmp_path / "program.py").write_text("""
import haardetect, io, numpy, pathlib, PIL.Image
found = haardetect.detect("photo.jpg", ["face", "eye"], thorough=True, min_size="5%")
picture: PIL.Image.Image = found[found.neighbors > 5].draw()
x, y, width, height = found[0]
haardetect.Detector().detect_batch([picture, pathlib.Path("photo.jpg"), numpy.zeros((9, 9))])
count: int = found.shape[0] + found.size + found.tolist()[0][0] + found.astype(int).ndim + found.max()
haardetect.detect(io.BytesIO())
haardetect.detect(open("photo.jpg", "rb"))
found.to_list()  # type: ignore[attr-defined]
haardetect.detect(42)  # type: ignore[arg-type]
haardetect.detect(picture, minSize=30)  # type: ignore[call-arg]
haardetect.train([picture], efort=2)  # type: ignore[call-arg]
found.score  # type: ignore[attr-defined]
""")
    assert "Success" in run_python("-m", "mypy", "--strict", "program.py", cwd=tmp_path)
