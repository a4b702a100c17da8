"""`Tracker`."""

import threading
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from haardetect import _core
from haardetect._arguments import Size, detection_options, integer, real
from haardetect._cascades import CascadeSource
from haardetect._detections import Detections, Source, detections_from
from haardetect._images import ImageLike, Layout, Order, image_from
from haardetect._search import Search


@dataclass(eq=False, repr=False)
class Faces(Detections):
    """The faces that are followed in one frame, by id, with smoothed boxes."""

    _KEYS: ClassVar = {**Detections._KEYS, "ids": "id", "seen": "seen", "best": "best"}

    ids: NDArray[np.int32]
    """Shape (N,): ids count from 1, and are never used again."""
    seen: NDArray[np.bool_]
    """Shape (N,): whether it was found in this frame. One that is missing stays for a moment."""
    best: NDArray[np.bool_]
    """Shape (N,): whether this is its clearest frame so far, and so the one to keep a picture of."""
    detections: Detections
    """All that was found in the frame, as it was found, stray boxes included."""
    ended: list[int]
    """The ids that were given up with this frame."""


class Sighting(NamedTuple):
    """A face in one frame. Frames count from 0."""

    frame: int
    seconds: float
    box: tuple[int, int, int, int]
    neighbors: int
    score: float


class Track(NamedTuple):
    """The history of one id. Its best sighting is the one with the most neighbours."""

    id: int
    first: Sighting
    last: Sighting
    best: Sighting
    sightings: int


class Tracker:
    """Follows faces through the frames of one video.

    Args:
        search: A cascade as for `Detector`, or a `Search`, which the trackers of several videos may share.
        every: Scan the whole of every Nth frame, and in between only around what is followed.
        biggest: Take only the largest detection of each frame.
        scale_factor, min_neighbors, min_size, max_size: As for `Detector.detect`.
    """

    def __init__(
        self,
        search: Search | CascadeSource = _core.DEFAULT_CASCADE,
        *,
        every: int = 1,
        biggest: bool = False,
        scale_factor: float = 1.1,
        min_neighbors: int = 3,
        min_size: Size | str = None,
        max_size: Size | str = None,
    ) -> None:
        native = (search if isinstance(search, Search) else Search(search))._native()
        options = detection_options(scale_factor, min_neighbors, min_size, max_size)
        self._native = _core.Tracker(native, options, integer("every", every), bool(biggest))
        # The extension lets other threads run, and a tracker takes one at a time.
        self._lock = threading.Lock()

    def update(
        self, image: ImageLike, seconds: float, *, order: Order = "bgr", layout: Layout = "hwc"
    ) -> Faces:
        """Take the next frame and its time. A time before the previous one ends every track."""
        arguments = image_from(image, order, layout), real("seconds", seconds)
        with self._lock:
            columns, states, detections, ended = self._native.update(*arguments)
        source = Source.of(image, order, layout)
        ids, seen, best = np.array(states, np.int32).reshape(-1, 3).T
        return Faces(
            **vars(detections_from(columns, source)),
            ids=ids,
            seen=seen.astype(bool),
            best=best.astype(bool),
            detections=detections_from(detections, source),
            ended=ended,
        )

    @property
    def tracks(self) -> list[Track]:
        """Every id that has been given, in order."""
        with self._lock:
            rows = self._native.tracks()
        return [
            Track(number, Sighting(*first), Sighting(*last), Sighting(*best), sightings)
            for number, first, last, best, sightings in rows
        ]
