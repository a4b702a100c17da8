"""`train`."""

import errno
import operator
import os
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from haardetect import _core
from haardetect._arguments import Backend, Size, integer, real, size
from haardetect._errors import ArgumentError
from haardetect._images import ImageLike, Layout, Order, image_from


class TrainedCascade(bytes):
    """A cascade as OpenCV's XML. Every function that takes a cascade takes it."""

    ending: str = ""
    """Why the training ended, as a sentence."""
    held_out: Sequence[int] = ()
    """The images that no tree learnt from, by index. The `negatives` are numbered after the `images`."""

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the file whole. Only a cascade that haardetect trained is replaced, unless `force` is set."""
        target = Path(path).resolve()
        if target.exists() and not force:
            with target.open("rb") as file:
                if _core.TRAINED_MARK not in file.read(200):
                    cause = "it is not a cascade that haardetect trained; choose another name, or set force"
                    raise FileExistsError(errno.EEXIST, cause, os.fspath(path))
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            draft.write_bytes(self)
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)

    def __repr__(self) -> str:
        return f"<TrainedCascade of {len(self):,} bytes>"

    __str__ = __repr__


@dataclass(frozen=True, slots=True)
class TrainingProgress:
    """The state after a stage."""

    stages: int
    nodes: int
    recall: float
    """The share of windows on held-out objects that pass every stage so far."""
    pass_rate: float
    """The share of background windows that do."""
    done: float
    """A rough share of the whole training's time, from 0 to 1."""
    cascade: TrainedCascade
    """The whole cascade so far."""


def train(
    images: Sequence[ImageLike],
    boxes: Sequence[ArrayLike] | None = None,
    *,
    negatives: Sequence[ImageLike] = (),
    progress: Callable[[TrainingProgress], object] | None = None,
    resume: bytes = b"",
    order: Order = "bgr",
    layout: Layout = "hwc",
    features: Literal["haar", "haar_tilted", "lbp"] | None = None,
    window: Size = None,
    depth: int | None = None,
    mirror: bool = False,
    turn: float | None = None,
    strength: float | None = None,
    speed: float | None = None,
    effort: float | None = None,
    max_nodes: int | None = None,
    false_rate: float | None = None,
    seed: int = 0,
    memory_mb: int | None = None,
    backend: Backend = None,
    threads: int = 0,
    device: int = 0,
) -> TrainedCascade:
    """Train a cascade. Ctrl-C stops it; a `progress` function that saves the cascade loses nothing then.

    Args:
        images: As `Detector.detect` takes them, in host memory. A sequence may load each when it is indexed.
        boxes: For each image, its objects as rows of x, y, width and height; the rest is background.
            Without them, each image is a crop of one object.
        negatives: Images without the object.
        progress: Called after each stage.
        resume: The XML of a cascade to add stages to.
        order: An array's colour order.
        layout: "chw" if an array's channels come before its rows.

    The other keywords mean what the options of `haartrain` do, and None takes its default.
    """
    width, height = size("window", window)
    options = {
        **_given(integer, width=width, height=height, depth=depth, max_nodes=max_nodes, memory_mb=memory_mb),
        **_given(integer, threads=threads, device=device),
        **_given(real, turn=turn, strength=strength, speed=speed, effort=effort, false_rate=false_rate),
        **_given(_features, features=features),
        **_given(lambda _, name: str(name), backend=backend),
        "mirror": bool(mirror),
        "seed": operator.index(seed) % 2**64,
    }

    def image_at(index: int) -> _core.Image:
        return image_from(
            images[index] if index < len(images) else negatives[index - len(images)], order, layout
        )

    def on_stage(figures: tuple[int, int, float, float, float], xml: bytes) -> None:
        if progress is not None:
            progress(TrainingProgress(*figures, TrainedCascade(xml)))

    if boxes is None:
        objects = [[[0.0, 0.0, *image_at(index).size]] for index in range(len(images))]
    elif len(boxes) == len(images):
        objects = [_rows(index, rows) for index, rows in enumerate(boxes)]
    else:
        raise ArgumentError(f"there are {len(images)} images, but boxes has {len(boxes)} entries")
    labels = [(rows, boxes is not None) for rows in objects] + [([], True)] * len(negatives)
    xml, ending, held_out = _core.train(labels, image_at, options, bytes(resume), on_stage)
    cascade = TrainedCascade(xml)
    cascade.ending, cascade.held_out = ending, held_out
    return cascade


def _rows(index: int, boxes: ArrayLike) -> list[list[float]]:
    rows = np.asarray(boxes, dtype=np.float64)
    if rows.size > 0 and (rows.ndim > 2 or rows.shape[-1:] != (4,)):
        raise ArgumentError(f"boxes[{index}] has the shape {rows.shape}; give rows of x, y, width and height")
    return list(rows.reshape(-1, 4).tolist())


def _given(convert: Callable[[str, Any], object], **values: object) -> dict[str, object]:
    return {name: convert(name, value) for name, value in values.items() if value is not None}


def _features(name: str, value: str) -> _core.Features:
    if value not in _core.Features.__members__:
        raise ArgumentError(f"{name} {value!r} is unknown; use haar, haar_tilted or lbp")
    return _core.Features[value]
