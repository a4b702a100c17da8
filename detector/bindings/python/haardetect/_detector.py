"""`Detector`."""

from collections.abc import Iterable

import numpy as np

from haardetect import _core
from haardetect._arguments import Backend, Size, detection_options, detection_settings
from haardetect._cascades import CascadeSource, load_cascade, portable, shared_detector
from haardetect._detections import Detections, Source, detections_from
from haardetect._errors import ArgumentError
from haardetect._images import ImageLike, Layout, Order, Tensor, borrowed, image_from, is_file


class PendingDetections:
    """The result of `Detector.submit`. It keeps the image alive, and dropping it waits for the scan."""

    def __init__(self, native: _core.Pending, source: Source) -> None:
        self._native, self._source = native, source

    def ready(self) -> bool:
        """Return whether the scan has ended."""
        return self._native.ready()

    def get(self) -> Detections:
        """Wait for the detections. Call it once."""
        return detections_from(self._native.get(), self._source)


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
        backend: Backend = None,
        threads: int = 0,
        device: int = 0,
    ) -> None:
        self._settings = detection_settings(backend, threads, device)
        self._source = portable(cascade)
        self._started: _core.Detector | None = _core.Detector(load_cascade(self._source), *self._settings)

    def detect(
        self,
        image: ImageLike,
        *,
        scale_factor: float = 1.1,
        min_neighbors: int = 3,
        min_size: Size | str = None,
        max_size: Size | str = None,
        order: Order = "bgr",
        layout: Layout = "hwc",
    ) -> Detections:
        """Find the objects in one image.

        Args:
            image: A path, a binary file, a NumPy array, a PIL image, or a DLPack tensor on the CPU or a CUDA
                GPU. An array is grey or has 1 to 4 channels, of uint8, uint16, or float32 or float64 in 0..1.
            scale_factor: From one size searched to the next; above 1.
            min_neighbors: A detection needs more raw hits than this. 0 gives the raw hits.
            min_size: The smallest object: (width, height), one number for both, or a share of the image's
                longer side, as "5%".
            max_size: The largest object, likewise.
            order: An array's colour order. A file or a PIL image knows its own.
            layout: "chw" if an array's channels come before its rows.
        """
        options = detection_options(scale_factor, min_neighbors, min_size, max_size)
        columns = self._native().detect(image_from(image, order, layout), options)
        return detections_from(columns, Source.of(image, order, layout))

    def detect_batch(
        self,
        images: Iterable[ImageLike] | Tensor,
        *,
        scale_factor: float = 1.1,
        min_neighbors: int = 3,
        min_size: Size | str = None,
        max_size: Size | str = None,
        order: Order = "bgr",
        layout: Layout = "hwc",
    ) -> list[Detections]:
        """Do `detect` on each image of a list, or along an array's first axis, overlapping them in time."""
        options = detection_options(scale_factor, min_neighbors, min_size, max_size)
        native = self._native()
        if is_file(images):
            raise TypeError("images is one path or file; give a list of them, or call detect")
        shape = tuple(getattr(images, "shape", ()))
        if len(shape) == 2 or (len(shape) == 3 and 1 <= shape[0 if layout == "chw" else 2] <= 4):
            raise ArgumentError(f"images has the shape {shape}: that is one image; give it to detect")
        if hasattr(images, "__dlpack__") and not isinstance(images, np.ndarray):
            batch = native.detect_stack(*borrowed(images, order, layout), options)
            return [detections_from(columns, Source(None, order, layout)) for columns in batch]

        each = list(images)
        sources = [Source.of(image, order, layout) for image in each]
        views = (image_from(image, order, layout) for image in each)
        if any(map(is_file, each)):
            # One at a time, since a folder's photos would not fit in memory.
            batch = [native.detect(view, options) for view in views]
        else:
            batch = native.detect_batch(list(views), options)
        return list(map(detections_from, batch, sources))

    def submit(
        self,
        image: ImageLike,
        *,
        scale_factor: float = 1.1,
        min_neighbors: int = 3,
        min_size: Size | str = None,
        max_size: Size | str = None,
        order: Order = "bgr",
        layout: Layout = "hwc",
    ) -> PendingDetections:
        """Start `detect` and return. The pixels must stay unchanged until the result's `get` returns."""
        options = detection_options(scale_factor, min_neighbors, min_size, max_size)
        native = self._native().submit(image_from(image, order, layout), options)
        return PendingDetections(native, Source.of(image, order, layout))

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
