"""`detect`."""

import functools
from collections.abc import Iterable

from haardetect import _core
from haardetect._arguments import Size, detection_options, reals
from haardetect._cascades import (
    KEPT_DETECTORS,
    CascadeSource,
    CascadeSources,
    listed,
    load_cascade,
    shared_detector,
    version,
)
from haardetect._detections import Detections, Source, detections_from
from haardetect._images import ImageLike, Layout, Order, image_from


def detect(
    image: ImageLike,
    cascade: CascadeSources | None = None,
    *,
    scale_factor: float = 1.1,
    min_neighbors: int = 3,
    min_size: Size | str = None,
    max_size: Size | str = None,
    thorough: bool = False,
    angles: Iterable[float] | None = None,
    mirror: bool = False,
    within: CascadeSources | None = None,
    order: Order = "bgr",
    layout: Layout = "hwc",
) -> Detections:
    """Find faces, or what another cascade detects.

    Args:
        image: A path, a binary file, a NumPy array, a PIL image, or a DLPack tensor on the CPU or a CUDA GPU.
        cascade: One of `BUILTIN_CASCADES`, the path of an XML file, or such a file's bytes; or several.
        scale_factor: From one size searched to the next; above 1.
        min_neighbors: A detection needs more raw hits than this. 0 gives the raw hits.
        min_size: The smallest object: (width, height), one number for both, or a share of the image's longer
            side, as "5%". Without it and a cascade, that share is 1/120; 0 searches everything.
        max_size: The largest object, likewise.
        thorough: Combine several nearby views: slower, and more accurate.
        angles: The tilts to look for, in degrees clockwise. None means upright.
        mirror: Also look for the mirror image of what each cascade knows.
        within: One cascade or several to run inside each object found, as "eye".
        order: An array's colour order. A file or a PIL image knows its own.
        layout: "chw" if an array's channels come before its rows.
    """
    options = detection_options(scale_factor, min_neighbors, min_size, max_size)
    if cascade is None and min_size is None:
        options.min_share = _core.DEFAULT_MIN_SHARE
    cascades = listed(_core.DEFAULT_CASCADE if cascade is None else cascade)
    if len(cascades) == 1 and not (thorough or mirror) and angles is None and within is None:
        find = shared_detector(cascades[0]).detect
    else:
        parts = () if within is None else listed(within)
        tilts = () if angles is None else tuple(reals("angles", angles))
        versions = tuple(map(version, cascades + parts))
        find = _shared_search(cascades, parts, versions, (tilts, bool(mirror), bool(thorough))).find
    return detections_from(find(image_from(image, order, layout), options), Source.of(image, order, layout))


@functools.lru_cache(maxsize=KEPT_DETECTORS)
def _shared_search(
    cascades: tuple[CascadeSource, ...],
    parts: tuple[CascadeSource, ...],
    _versions: object,
    views: tuple[tuple[float, ...], bool, bool],
) -> _core.Search:
    return _core.Search([*map(load_cascade, cascades)], *views, [*map(load_cascade, parts)], None, 0, 0)
