"""OpenCV's `CascadeClassifier` and `groupRectangles`, with its names and its conventions."""

# ruff: noqa: N802, N803, PLR0917

import contextlib
import html
import importlib
import os
import sys
from pathlib import Path
from typing import Any, NoReturn, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from haardetect import _core, data
from haardetect._arguments import Size, integer, real, size
from haardetect._cascades import shared_detector
from haardetect._errors import CascadeError, DeviceError, Error
from haardetect._images import ImageLike, image_from

# Values for `flags`, which OpenCV ignores too.
CASCADE_DO_CANNY_PRUNING = 1
CASCADE_SCALE_IMAGE = 2
CASCADE_FIND_BIGGEST_OBJECT = 4
CASCADE_DO_ROUGH_SEARCH = 8

# OpenCV returns an empty tuple in place of an empty array.
Integers: TypeAlias = NDArray[np.int32] | tuple[()]
Reals: TypeAlias = NDArray[np.float64] | tuple[()]


class UMat(Protocol):
    """A `cv2.UMat`."""

    def get(self) -> NDArray[Any]: ...


class _Cascade:
    """What a classifier holds: a detector, or the reason why there is none. It pickles as its source."""

    def __init__(self, source: str | bytes | None = None) -> None:
        self.source = source
        self.detector: _core.Detector | None = None
        self.why_empty = "no cascade was loaded"
        try:
            if source is not None:
                self.detector = shared_detector(_or_stock_file(source) if isinstance(source, str) else source)
        except CascadeError as error:
            self.why_empty = str(error)

    def __reduce__(self) -> tuple[type, tuple[str | bytes | None]]:
        return _Cascade, (self.source,)


class CascadeClassifier:
    """A replacement for `cv2.CascadeClassifier`, with the same results.

    Constructing one is cheap, as a file is parsed only when it is new or has changed.
    """

    # OpenCV's class leaves every other name to subclasses, and calls none of their methods.
    __held = _Cascade()

    def __init__(self, filename: str | os.PathLike[str] | None = None) -> None:
        if filename is not None:
            CascadeClassifier.load(self, filename)

    def load(self, filename: str | os.PathLike[str]) -> bool:
        """Load a file or a built-in name, and return whether that worked. If not, detecting says why."""
        self.__held = _Cascade(os.fsdecode(filename))
        return self.__held.detector is not None

    def read(self, node: Any) -> bool:
        """Likewise from the first top-level node of a `cv2.FileStorage`."""
        content = "" if node is None else _xml(node)
        self.__held = _Cascade(f"<opencv_storage><_>{content}</_></opencv_storage>".encode())
        return self.__held.detector is not None

    def empty(self) -> bool:
        """Return whether it has no cascade."""
        return self.__held.detector is None

    def getOriginalWindowSize(self) -> tuple[int, int]:
        """Return the width and height that the cascade was trained at."""
        return self.__loaded().cascade.window

    def getFeatureType(self) -> int:
        """Return 0 for Haar features, and 1 for LBP."""
        return int(self.__loaded().cascade.is_lbp)

    def isOldFormatCascade(self) -> bool:
        """Return False, as OpenCV 4 does: loading converts the old format."""
        self.__loaded()
        return False

    def detectMultiScale(
        self,
        image: ImageLike | UMat | None,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: Size = None,
        maxSize: Size = None,
    ) -> Integers:
        """Return the boxes as an (N, 4) array of x, y, width and height, or `()` if there are none."""
        return self.__detect(image, scaleFactor, minNeighbors, flags, minSize, maxSize)[0]

    def detectMultiScale2(
        self,
        image: ImageLike | UMat | None,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: Size = None,
        maxSize: Size = None,
    ) -> tuple[Integers, Integers]:
        """Return the boxes, and how many raw hits were merged into each."""
        return self.__detect(image, scaleFactor, minNeighbors, flags, minSize, maxSize)[:2]

    def detectMultiScale3(
        self,
        image: ImageLike | UMat | None,
        scaleFactor: float | None = 1.1,
        minNeighbors: int | None = 3,
        flags: int | None = 0,
        minSize: Size = None,
        maxSize: Size = None,
        outputRejectLevels: bool | None = False,
    ) -> tuple[Integers, Integers, Reals]:
        """Return the boxes and, with `outputRejectLevels`, the stages that each passed and its score."""
        boxes, _, scores = self.__detect(image, scaleFactor, minNeighbors, flags, minSize, maxSize)
        if len(boxes) == 0 or not outputRejectLevels:
            return boxes, (), ()
        return boxes, np.full(len(boxes), self.__loaded().cascade.stage_count, np.int32), scores

    def __detect(
        self, image: Any, scale: object, neighbors: object, flags: object, least: Size, most: Size
    ) -> tuple[Integers, Integers, Reals]:
        detector = self.__loaded()
        if flags is not None:
            integer("flags", flags)  # Unused, but a size given here by position must not pass unnoticed.
        if image is None:
            return (), (), ()
        if type(image).__name__ == "UMat":
            image = image.get()
        if isinstance(image, np.ndarray) and image.ndim == 1:
            image = image[:, None]  # OpenCV sees one column.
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
            self.__fail(error)
        return found if len(found[0]) > 0 else ((), (), ())

    def __loaded(self) -> _core.Detector:
        held = self.__held
        if held.detector is None:
            self.__fail(CascadeError(f"this CascadeClassifier is empty: {held.why_empty}"))
        return held.detector

    def __fail(self, error: Error) -> NoReturn:
        if not isinstance(self, PatchedClassifier):
            raise error
        cv2 = importlib.import_module("cv2")
        theirs = cv2.error(str(error))
        code = cv2.Error.GpuApiCallError if isinstance(error, DeviceError) else cv2.Error.StsAssert
        vars(theirs).update(code=code, err=str(error), msg=str(error), func="", file="", line=-1)
        raise theirs from error


class PatchedClassifier(CascadeClassifier):
    """The `CascadeClassifier` inside `cv2`, whose callers expect to catch `cv2.error`."""


def groupRectangles(
    rectList: ArrayLike | None, groupThreshold: int, eps: float | None = 0.2
) -> tuple[Integers, Integers]:
    """Merge rectangles that are alike, as `cv2.groupRectangles` does.

    Return the mean of each group of more than `groupThreshold`, and how many were merged into it.
    """
    given = np.asarray(() if rectList is None else rectList)
    if given.size > 0 and (given.shape[1:] != (4,) or given.dtype.kind not in "iu"):
        raise TypeError(f"rectList must be rows of four integers, not {given.dtype} of shape {given.shape}")
    rows = given.reshape(-1, 4).tolist()
    threshold = integer("groupThreshold", groupThreshold)
    boxes, counts, _ = _core.group(rows, threshold, 0.2 if eps is None else real("eps", eps))
    return (boxes, counts) if len(boxes) > 0 else ((), ())


def patch_cv2() -> None:
    """Put `CascadeClassifier`, `groupRectangles`, the `CASCADE_*` constants and `data.haarcascades` in `cv2`.

    Code written for OpenCV 4 then runs unchanged on OpenCV 5. Call it before importing that code.
    """
    cv2: Any = importlib.import_module("cv2")
    cv2.CascadeClassifier = PatchedClassifier
    cv2.groupRectangles = groupRectangles
    vars(cv2).update({name: value for name, value in globals().items() if name.startswith("CASCADE_")})
    cv2.data = sys.modules.setdefault("cv2.data", data)
    cv2.data.haarcascades = data.haarcascades


def data_folder_of(cv2: Any) -> Path:
    """Where OpenCV 4 keeps the stock cascades."""
    return Path(cv2.__file__).with_name("data")


def _or_stock_file(path: str) -> str:
    """The path itself, or our copy of a stock cascade that the folder of `cv2` lacks."""
    if os.path.lexists(path) or "cv2" not in sys.modules:
        return path
    missing = Path(path)
    stock = Path(data.haarcascades, missing.name)
    with contextlib.suppress(OSError, ValueError):
        if stock.is_file() and missing.parent.resolve() == data_folder_of(sys.modules["cv2"]).resolve():
            return str(stock)
    return path


def _xml(node: Any) -> str:
    """A `cv2.FileNode`'s content as the XML that it could have been read from."""
    if node.isMap():
        return "".join(f"<{key}>{_xml(node.getNode(key))}</{key}>" for key in node.keys())  # noqa: SIM118
    if node.isSeq():
        items = map(node.at, range(node.size()))
        return "".join(
            f"<_>{_xml(item)}</_>" if item.isMap() or item.isSeq() else _xml(item) for item in items
        )
    return f"{node.real()!r} " if node.isInt() or node.isReal() else html.escape(node.string())
