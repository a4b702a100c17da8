"""`Search`."""

from collections.abc import Iterable

from haardetect import _core
from haardetect._arguments import Backend, Size, detection_options, detection_settings, reals
from haardetect._cascades import CascadeSources, listed, load_cascade, portable
from haardetect._detections import Detections, Source, detections_from
from haardetect._images import ImageLike, Layout, Order, image_from


class Search:
    """Finds what one plain scan misses. Threads may share it, and it pickles with its cascades.

    Args:
        cascades: One cascade or several, each as for `Detector`.
        angles: The tilts to look for, in degrees clockwise.
        mirror: Also look for the mirror image of what each cascade knows.
        thorough: Combine several nearby views: slower, and more accurate.
        within: One cascade or several to run inside each object found.
        backend, threads, device: As for `Detector`.
    """

    def __init__(
        self,
        cascades: CascadeSources = _core.DEFAULT_CASCADE,
        *,
        angles: Iterable[float] = (0,),
        mirror: bool = False,
        thorough: bool = False,
        within: CascadeSources = (),
        backend: Backend = None,
        threads: int = 0,
        device: int = 0,
    ) -> None:
        self._views = reals("angles", angles), bool(mirror), bool(thorough)
        self._settings = detection_settings(backend, threads, device)
        self._sources = [*map(portable, listed(cascades))], [*map(portable, listed(within))]
        self._started: _core.Search | None = self._start()

    def find(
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
        """Find each object once. The arguments are those of `Detector.detect`."""
        options = detection_options(scale_factor, min_neighbors, min_size, max_size)
        columns = self._native().find(image_from(image, order, layout), options)
        return detections_from(columns, Source.of(image, order, layout))

    @property
    def backend(self) -> str:
        """Either "cpu" or "cuda". Where the choice is automatic, the one that took the latest image."""
        return self._native().backend

    def __getstate__(self) -> dict[str, object]:
        # As with a detector, a copy starts on first use.
        return {**self.__dict__, "_started": None}

    def _start(self) -> _core.Search:
        cascades, within = ([*map(load_cascade, sources)] for sources in self._sources)
        return _core.Search(cascades, *self._views, within, *self._settings)

    def _native(self) -> _core.Search:
        if self._started is None:
            self._started = self._start()
        return self._started
