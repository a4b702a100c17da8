"""A cascade's file is read once, so a pickled copy holds what the original loaded."""

import pickle
import subprocess
from pathlib import Path

import pytest

import haardetect
from support import GREY

XML = Path(haardetect.data.haarcascades, "haarcascade_frontalface_default.xml")
KINDS = [(haardetect.Detector, "detect"), (haardetect.Search, "find")]


@pytest.mark.parametrize(("kind", "method"), KINDS)
def test_cascade_from_a_pipe_pickles(kind, method):
    with subprocess.Popen(["cat", XML], stdout=subprocess.PIPE) as cat:
        original = kind(f"/dev/fd/{cat.stdout.fileno()}")
    expected = haardetect.detect(GREY, XML).tolist()
    for finder in (original, pickle.loads(pickle.dumps(original))):
        assert getattr(finder, method)(GREY).boxes.tolist() == expected != []


def test_bad_file_is_named(tmp_path):
    (tmp_path / "page.xml").write_text("<html>")
    for path, words in ((tmp_path / "page.xml", r"page\.xml': "), ("/dev/zero", "zero': .*the limit")):
        with pytest.raises(haardetect.CascadeError, match=f"cannot load cascade '.*{words}"):
            haardetect.Detector(path)
