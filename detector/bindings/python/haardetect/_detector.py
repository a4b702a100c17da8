"""`detect` and `Detector`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from haardetect import _core
from haardetect._arguments import Options, detection_options, detection_settings
from haardetect._cascades import CascadeSource, load_cascade, portable, shared_detector
from haardetect._images import Layout, Order, image_from, images_from

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@dataclass(eq=False, slots=True)
class Detections:
    """What was found in one image, with the most neighbours first. Iterating gives the boxes."""

    boxes: NDArray[np.int32]
    """Shape (N, 4): x, y, width and height."""
    neighbors: NDArray[np.int32]
    """Shape (N,): how many raw hits were merged into each box."""
    scores: NDArray[np.float64]
    """Shape (N,): the largest last-stage sum among those hits, which is OpenCV's level weight."""

    def __len__(self) -> int:
        return len(self.boxes)

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return iter(self.boxes)


def detect(
    image: object,
    cascade: CascadeSource | None = None,
    *,
    order: Order = "bgr",
    layout: Layout = "hwc",
    **options: Unpack[Options],
) -> NDArray[np.int32]:
    """Find faces, or what another cascade detects, as an (N, 4) array of x, y, width and height.

    The cascade is as for `Detector`, and the other arguments are those of `Detector.detect`. Without a
    cascade and a `min_size`, faces under 1/120 of the longer side are left out;
    `min_size=0` searches everything.
    """
    native = detection_options(**options)
    if cascade is None and options.get("min_size") is None:
        native.min_share = _core.DEFAULT_MIN_SHARE
    detector = shared_detector(_core.DEFAULT_CASCADE if cascade is None else cascade)
    return detector.detect(image_from(image, order, layout), native)[0]


class Detector:
    """Finds objects with one cascade. Threads may share it, and it pickles with its cascade.

    Args:
        cascade: One of `BUILTIN_CASCADES`, the path of an XML file, or such a file's bytes.
        backend: Where it runs; all give the same result. None: `HAARDETECT_BACKEND`, or else "auto".
        threads: The most CPU threads to use. 0: `HAARDETECT_THREADS`, or else every core.
        device: The GPU for images in host memory. A CUDA tensor is scanned where it lies.
    """

    def __init__(
        self,
        cascade: CascadeSource = _core.DEFAULT_CASCADE,
        *,
        backend: Literal["auto", "cpu", "cuda"] | None = None,
        threads: int = 0,
        device: int = 0,
    ) -> None:
        self._settings = detection_settings(backend, threads, device)
        self._source = portable(cascade)
        self._started: _core.Detector | None = _core.Detector(load_cascade(self._source), *self._settings)

    def detect(
        self, image: object, *, order: Order = "bgr", layout: Layout = "hwc", **options: Unpack[Options]
    ) -> Detections:
        """Find the objects in one image.

        Args:
            image: A NumPy array, a PIL image, or a DLPack tensor on the CPU or a CUDA GPU. It is grey or
                has 1 to 4 channels, of uint8, uint16, or float32 or float64 in 0..1.
            order: An array's colour order. A PIL image follows its mode.
            layout: "chw" if an array's channels come before its rows.
            **options: `scale_factor=1.1`, `min_neighbors=3`, `min_size` and `max_size`; see `Options`.
        """
        columns = self._native().detect(image_from(image, order, layout), detection_options(**options))
        return Detections(*columns)

    def detect_batch(
        self,
        images: Iterable[object],
        *,
        order: Order = "bgr",
        layout: Layout = "hwc",
        **options: Unpack[Options],
    ) -> list[Detections]:
        """Do `detect` on each image of a list, or along an array's first axis, overlapping them in time."""
        batch = self._native().detect_batch(images_from(images, order, layout), detection_options(**options))
        return [Detections(*columns) for columns in batch]

    @property
    def backend(self) -> str:
        """Either "cpu" or "cuda". Where the choice is automatic, the one that took the latest image."""
        return self._native().backend

    @property
    def threads(self) -> int:
        """The most CPU threads that a call uses."""
        return self._native().threads

    @property
    def window(self) -> tuple[int, int]:
        """The width and height that the cascade was trained at: the smallest object that it finds."""
        return self._native().cascade.window

    def __getstate__(self) -> dict[str, object]:
        # A copy starts on first use, because a pool hangs if a worker fails while unpickling its task.
        return {**self.__dict__, "_started": None}

    def _native(self) -> _core.Detector:
        if self._started is None:
            self._started = shared_detector(self._source, *self._settings)
        return self._started
