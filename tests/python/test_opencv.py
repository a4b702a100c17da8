"""`CascadeClassifier` against the live one of OpenCV 4, and `patch_cv2` on OpenCV 5."""

import pickle
import shutil
import time
from pathlib import Path

import cv2
import numpy as np
import pytest

import haardetect
from haardetect import CascadeClassifier
from support import BGR, DATA, GREY, run_python

STOCK = Path(haardetect.data.haarcascades)
FACES = str(STOCK / "haarcascade_frontalface_default.xml")

cv2.setNumThreads(1)  # With more, the order of its boxes varies.


def plain(result):
    """A result with its types, dtypes and shapes, in a form that compares with ==."""
    if isinstance(result, tuple):
        return tuple(map(plain, result))
    return type(result), result.dtype, result.shape, result.tolist()


def assert_as_opencv(file, image, *arguments, **keywords):
    ours, theirs = CascadeClassifier(file), cv2.CascadeClassifier(file)
    for name, more in [("", {}), ("2", {}), ("3", {"outputRejectLevels": True})]:
        method = f"detectMultiScale{name}"
        expected = getattr(theirs, method)(image, *arguments, **keywords, **more)
        assert plain(getattr(ours, method)(image, *arguments, **keywords, **more)) == plain(expected)


@pytest.mark.parametrize("name", sorted(file.name for file in STOCK.glob("*.xml")))
def test_stock_cascade(name):
    file = str(STOCK / name)
    assert (
        CascadeClassifier(file).getOriginalWindowSize() == cv2.CascadeClassifier(file).getOriginalWindowSize()
    )
    assert_as_opencv(file, GREY, 1.3, 1)


@pytest.mark.parametrize(
    "arguments",
    [
        (),
        (1.3, 5),
        (2,),
        (np.float32(1.2), np.int64(0)),
        (1.2, -1),
        (1.2, 1000),
        (1.2, 2, cv2.CASCADE_FIND_BIGGEST_OBJECT | cv2.CASCADE_SCALE_IMAGE, (30, 30)),
        (1.1, 0, 0, [50, 60], np.array([90, 80])),
        (1.1, 0, 0, (70, 70), (40, 40)),
        (1.2, 0, 0, (-5, -5), (0, 30)),
        (1.2, 0, 0, (0, 0), (-1, -1)),
        (1.2, 0, 0, (999, 999)),
        (None, None, None, None, None),
    ],
    ids=str,
)
def test_arguments_by_position(arguments):
    assert_as_opencv(FACES, GREY, *arguments)


def test_arguments_by_keyword():
    assert_as_opencv(
        FACES, GREY, maxSize=(90, 90), minSize=(40, 40), flags=0, minNeighbors=1, scaleFactor=1.2
    )
    assert len(CascadeClassifier(filename=FACES).detectMultiScale(image=GREY)) > 0


IMAGES = {
    "photo": cv2.imread(str(DATA / "grace_hopper.jpg"))[::2, ::2],
    "bgra": np.dstack([BGR, GREY]),
    "one channel": GREY[..., None],
    "one of three": BGR[..., 2],
    "region": BGR[11:200, 33:],
    "mirrored rgb": BGR[:, ::-1, ::-1],
    "column-major": np.asfortranarray(GREY),
    "broadcast": np.broadcast_to(GREY[100], GREY.shape),
    "UMat": cv2.UMat(GREY.copy()),
    "tiny": GREY[:5, :5],
    "empty": GREY[:0],
    "None": None,
}


@pytest.mark.parametrize("name", IMAGES)
def test_array_layout(name):
    assert_as_opencv(FACES, IMAGES[name], 1.2, 1)


def test_8_bit_values_in_uint16_give_their_faces():
    expected = cv2.CascadeClassifier(FACES).detectMultiScale(GREY)
    assert plain(CascadeClassifier(FACES).detectMultiScale(GREY.astype(np.uint16))) == plain(expected) != ()


def test_levels_and_weights_are_empty_unless_asked_for():
    classifier = CascadeClassifier(FACES)
    assert plain(classifier.detectMultiScale3(GREY)) == plain((classifier.detectMultiScale(GREY), (), ()))


def test_size_in_the_place_of_flags_is_refused():
    with pytest.raises(TypeError, match="flags"):
        CascadeClassifier(FACES).detectMultiScale(GREY, 1.1, 3, (30, 30))


def test_has_the_constants_and_files_of_opencv():
    constants = [name for name in dir(cv2) if name.startswith("CASCADE_")]
    assert [getattr(haardetect, name) for name in constants] == [getattr(cv2, name) for name in constants]
    files = list(Path(cv2.data.haarcascades).glob("*.xml"))
    assert files
    assert not any(CascadeClassifier(haardetect.data.haarcascades + file.name).empty() for file in files)


def test_failed_load_is_reported_on_use(tmp_path):
    classifier = CascadeClassifier()
    assert classifier.empty()
    assert classifier.load(FACES) is True
    assert classifier.load(tmp_path / "absent.xml") is False
    assert classifier.empty()
    with pytest.raises(haardetect.CascadeError, match=r"absent\.xml.*No such file"):
        classifier.detectMultiScale(GREY)


def test_file_is_parsed_again_only_when_it_changes(tmp_path, monkeypatch):
    file = tmp_path / "cascade.xml"
    shutil.copy(FACES, file)
    monkeypatch.setattr(time, "time_ns", lambda: 2**62)  # Long after it was written.
    assert CascadeClassifier(file)._detector is CascadeClassifier(file)._detector
    shutil.copy(STOCK / "haarcascade_smile.xml", file)
    assert CascadeClassifier(file).getOriginalWindowSize() == (36, 18)
    file.unlink()
    assert CascadeClassifier(file).empty()


def test_pickles():
    assert pickle.loads(pickle.dumps(CascadeClassifier(FACES))).getOriginalWindowSize() == (24, 24)


THIRD_PARTIES = """
import hashlib, sys
from pathlib import Path
import autocrop, cv2, cv2.data, willow

cv2.setNumThreads(1)
for photo in sorted(Path(sys.argv[1]).glob("*.jpg")):
    with photo.open("rb") as file:
        faces = willow.Image.open(file).detect_faces()
    assert faces
    print(faces, hashlib.sha256(autocrop.Cropper().crop(str(photo)).tobytes()).hexdigest())
print(cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_smile.xml").getOriginalWindowSize())
try:
    cv2.CascadeClassifier("absent.xml").detectMultiScale(cv2.imread(str(photo)))
except cv2.error:
    print("refused")
"""


def test_third_parties_run_unchanged_on_opencv_5():
    patch = "import cv2, haardetect; assert not hasattr(cv2, 'CascadeClassifier'); haardetect.patch_cv2()"
    expected = run_python("-c", THIRD_PARTIES, DATA)
    assert run_python("-c", patch + THIRD_PARTIES, DATA, opencv=5) == expected
