"""`Search`."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from haardetect import _core
from haardetect._arguments import Options, detection_options, detection_settings, reals
from haardetect._cascades import CascadeSource, load_cascade, portable
from haardetect._detector import Detections
from haardetect._images import Layout, Order, image_from

if TYPE_CHECKING:
    from collections.abc import Iterable

    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack


@dataclass(eq=False, slots=True)
class Findings(Detections):
    """Detections, and what found them. An object's outline is its box, turned about its centre."""

    angles: NDArray[np.float64]
    """Shape (N,): how far each object leans, in degrees clockwise."""
    mirrored: NDArray[np.bool_]
    """Shape (N,): whether it was found in the mirror image."""
    cascades: NDArray[np.int32]
    """Shape (N,): the index of the cascade that found it; for a part, among those of `within`."""
    parts: list[Findings]
    """For each object, what the cascades of `within` found in it, in the image's coordinates."""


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

    def __init__(  # noqa: PLR0913
        self,
        cascades: CascadeSource | Iterable[CascadeSource] = _core.DEFAULT_CASCADE,
        *,
        angles: Iterable[float] = (0,),
        mirror: bool = False,
        thorough: bool = False,
        within: CascadeSource | Iterable[CascadeSource] = (),
        backend: Literal["auto", "cpu", "cuda"] | None = None,
        threads: int = 0,
        device: int = 0,
    ) -> None:
        self._views = reals("angles", angles), bool(mirror), bool(thorough)
        self._settings = detection_settings(backend, threads, device)
        self._sources = [*map(portable, _as_list(cascades))], [*map(portable, _as_list(within))]
        self._started: _core.Search | None = self._start()

    def find(
        self, image: object, *, order: Order = "bgr", layout: Layout = "hwc", **options: Unpack[Options]
    ) -> Findings:
        """Find each object once. The arguments are those of `Detector.detect`."""
        return _findings(self._native().find(image_from(image, order, layout), detection_options(**options)))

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


def _as_list(cascades: CascadeSource | Iterable[CascadeSource]) -> list[CascadeSource]:
    return [cascades] if isinstance(cascades, str | bytes | os.PathLike) else list(cascades)


def _findings(columns: _core._FindingColumns) -> Findings:
    detections, angles, mirrored, cascades, parts = columns
    return Findings(*detections, angles, mirrored, cascades, [*map(_findings, parts)])
