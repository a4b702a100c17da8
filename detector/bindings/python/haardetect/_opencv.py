"""OpenCV's `CascadeClassifier`, with its names and its conventions."""

# ruff: noqa: N802, N803, PLR0913, PLR0917

import importlib
import os
import sys
from typing import Any, NoReturn, TypeAlias

import numpy as np
from numpy.typing import NDArray

from haardetect import _core, data
from haardetect._arguments import Size, integer, real, size
from haardetect._cascades import shared_detector
from haardetect._errors import CascadeError, Error
from haardetect._images import image_from

# Values for `flags`, which OpenCV ignores too.
CASCADE_DO_CANNY_PRUNING = 1
CASCADE_SCALE_IMAGE = 2
CASCADE_FIND_BIGGEST_OBJECT = 4
CASCADE_DO_ROUGH_SEARCH = 8

# OpenCV returns an empty tuple in place of an empty array.
Integers: TypeAlias = NDArray[np.int32] | tuple[()]
Reals: TypeAlias = NDArray[np.float64] | tuple[()]


class CascadeClassifier:
    """A replacement for `cv2.CascadeClassifier`, with the same results.

    Constructing one is cheap, as a file is parsed only when it is new or has changed.
    """

    def __init__(self, filename: str | os.PathLike[str] | None = None) -> None:
        self._detector: _core.Detector | None = None
        self._filename: str | None = None
        self._why_empty = "no cascade was loaded"
        if filename is not None:
            self.load(filename)

    def load(self, filename: str | os.PathLike[str]) -> bool:
        """Load a file or a built-in name, and return whether that worked. If not, detecting says why."""
        path = os.fsdecode(filename)
        self._detector = None
        self._filename = path
        try:
            self._detector = shared_detector(path)
        except CascadeError as error:
            self._why_empty = str(error)
        return not self.empty()

    def empty(self) -> bool:
        """Return whether it has no cascade."""
        return self._detector is None

    def getOriginalWindowSize(self) -> tuple[int, int]:
        """Return the width and height that the cascade was trained at."""
        return self._loaded().cascade.window

    def detectMultiScale(
        self,
        image: object,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: Size = None,
        maxSize: Size = None,
    ) -> Integers:
        """Return the boxes as an (N, 4) array of x, y, width and height, or `()` if there are none."""
        return self._detect(image, scaleFactor, minNeighbors, flags, minSize, maxSize)[0]

    def detectMultiScale2(
        self,
        image: object,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: Size = None,
        maxSize: Size = None,
    ) -> tuple[Integers, Integers]:
        """Return the boxes, and how many raw hits were merged into each."""
        return self._detect(image, scaleFactor, minNeighbors, flags, minSize, maxSize)[:2]

    def detectMultiScale3(
        self,
        image: object,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: Size = None,
        maxSize: Size = None,
        outputRejectLevels: bool | None = False,
    ) -> tuple[Integers, Integers, Reals]:
        """Return the boxes and, with `outputRejectLevels`, the stages that each passed and its score."""
        boxes, _, scores = self._detect(image, scaleFactor, minNeighbors, flags, minSize, maxSize)
        if len(boxes) == 0 or not outputRejectLevels:
            return boxes, (), ()
        return boxes, np.full(len(boxes), self._loaded().cascade.stage_count, np.int32), scores

    def __reduce__(self) -> tuple[type, tuple[str | None]]:
        return type(self), (self._filename,)

    def _detect(
        self, image: Any, scale: object, neighbors: object, flags: object, least: Size, most: Size
    ) -> tuple[Integers, Integers, Reals]:
        detector = self._loaded()
        if flags is not None:
            integer("flags", flags)  # Unused, but a size given here by position must not pass unnoticed.
        if image is None:
            return (), (), ()
        if type(image).__name__ == "UMat":
            image = image.get()
        try:
            options = _core.Options(
                1.1 if scale is None else real("scaleFactor", scale),
                3 if neighbors is None else integer("minNeighbors", neighbors),
                size("minSize", least),
                size("maxSize", most),
                True,
            )
            found = detector.detect(image_from(image, "bgr", "hwc"), options)
        except Error as error:
            self._fail(error)
        return found if len(found[0]) > 0 else ((), (), ())

    def _loaded(self) -> _core.Detector:
        if self._detector is None:
            self._fail(CascadeError(f"this CascadeClassifier is empty: {self._why_empty}"))
        return self._detector

    def _fail(self, error: Error) -> NoReturn:
        raise error


class PatchedClassifier(CascadeClassifier):
    """The `CascadeClassifier` inside `cv2`, whose callers expect to catch `cv2.error`."""

    def _fail(self, error: Error) -> NoReturn:
        raise importlib.import_module("cv2").error(str(error)) from error


def patch_cv2() -> None:
    """Put `CascadeClassifier`, the `CASCADE_*` constants and `data.haarcascades` into `cv2`.

    Code written for OpenCV 4 then runs unchanged on OpenCV 5. Call it before importing that code.
    """
    cv2: Any = importlib.import_module("cv2")
    cv2.CascadeClassifier = PatchedClassifier
    vars(cv2).update({name: value for name, value in globals().items() if name.startswith("CASCADE_")})
    cv2.data = sys.modules.setdefault("cv2.data", data)
    cv2.data.haarcascades = data.haarcascades
