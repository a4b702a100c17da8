"""`Tracker`."""

from __future__ import annotations

import threading
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from haardetect import _core
from haardetect._arguments import Options, detection_options, integer, real
from haardetect._images import Layout, Order, image_from
from haardetect._search import Findings, Search, _findings

if TYPE_CHECKING:
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from haardetect._cascades import CascadeSource


@dataclass(eq=False, slots=True)
class Faces(Findings):
    """The faces that are followed in one frame, by id, with smoothed boxes. Iterating gives the boxes."""

    ids: NDArray[np.int32]
    """Shape (N,): ids count from 1, and are never used again."""
    seen: NDArray[np.bool_]
    """Shape (N,): whether it was found in this frame. One that is missing stays for a moment."""
    best: NDArray[np.bool_]
    """Shape (N,): whether this is its clearest frame so far, and so the one to keep a picture of."""
    detections: Findings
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
        options: As for `Detector.detect`.
    """

    def __init__(
        self,
        search: Search | CascadeSource = _core.DEFAULT_CASCADE,
        *,
        every: int = 1,
        biggest: bool = False,
        **options: Unpack[Options],
    ) -> None:
        native = (search if isinstance(search, Search) else Search(search))._native()
        self._native = _core.Tracker(
            native, detection_options(**options), integer("every", every), bool(biggest)
        )
        # The extension lets other threads run, and a tracker takes one at a time.
        self._lock = threading.Lock()

    def update(self, image: object, seconds: float, *, order: Order = "bgr", layout: Layout = "hwc") -> Faces:
        """Take the next frame and its time. A time before the previous one ends every track."""
        arguments = image_from(image, order, layout), real("seconds", seconds)
        with self._lock:
            columns, states, detections, ended = self._native.update(*arguments)
        found = _findings(columns)
        ids, seen, best = np.array(states, np.int32).reshape(-1, 3).T
        return Faces(
            **{field.name: getattr(found, field.name) for field in fields(found)},
            ids=ids,
            seen=seen.astype(bool),
            best=best.astype(bool),
            detections=_findings(detections),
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
