"""`Detections`, the result of every search."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias, TypeVar, overload

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import NDArray

from haardetect._errors import ArgumentError
from haardetect._images import ImageLike, Layout, Order, fetched, rgb_copy

if TYPE_CHECKING:
    import PIL.Image

Self = TypeVar("Self", bound="Detections")
Rows: TypeAlias = slice | list[int] | list[bool] | NDArray[Any]

_BOX_KEYS = ("x", "y", "width", "height")
_MOST_PRINTED = 30


class Source(NamedTuple):
    """How to read the image that was searched. A result never keeps its pixels alive."""

    path: Path | None = None
    order: Order = "bgr"
    layout: Layout = "hwc"

    @classmethod
    def of(cls, image: object, order: Order, layout: Layout) -> "Source":
        return cls(Path(image).absolute() if isinstance(image, (str, os.PathLike)) else None, order, layout)


@dataclass(eq=False, repr=False)
class Detections(NDArrayOperatorsMixin):
    """What was found in one image, with the most neighbours first.

    `found[0]` is one box, and a slice, a mask or a list of indices gives those detections. In loops, in
    arithmetic and for NumPy it stands for the array `boxes`, whose attributes it also has.
    """

    # The key of each array in `to_dicts`.
    _KEYS: ClassVar[dict[str, str]] = {
        "neighbors": "neighbors",
        "scores": "score",
        "angles": "angle",
        "mirrored": "mirrored",
        "cascades": "cascade",
    }

    boxes: NDArray[np.int32]
    """Shape (N, 4): x, y, width and height. An object's outline is its box, turned about its centre."""
    neighbors: NDArray[np.int32]
    """Shape (N,): how many raw hits were merged into each box."""
    scores: NDArray[np.float64]
    """Shape (N,): the largest last-stage sum among those hits, which is OpenCV's level weight."""
    angles: NDArray[np.float64]
    """Shape (N,): how far each object leans, in degrees clockwise."""
    mirrored: NDArray[np.bool_]
    """Shape (N,): whether it was found in the mirror image."""
    cascades: NDArray[np.int32]
    """Shape (N,): the index of the cascade that found it; for a part, among those of `within`."""
    parts: "list[Detections]"
    """For each object, what the cascades of `within` found in it, in the image's coordinates."""
    _source: Source = field(default_factory=Source, kw_only=True)

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return a dict of plain values for each detection, as for JSON or a data frame."""
        keys = [*_BOX_KEYS, *self._KEYS.values(), "parts"]
        columns = [*self.boxes.T.tolist(), *(getattr(self, name).tolist() for name in self._KEYS)]
        rows = zip(*columns, [parts.to_dicts() for parts in self.parts], strict=True)
        return [dict(zip(keys, row, strict=True)) for row in rows]

    def draw(self, image: ImageLike | None = None) -> "PIL.Image.Image":
        """Return a copy of the image with each outline and its index, which a notebook shows.

        Args:
            image: The one that was searched. If that was a path, it may be left out.
        """
        from haardetect._drawing import drawn  # noqa: PLC0415 - it starts Pillow

        path, order, layout = self._source
        if image is None and (image := path) is None:
            raise ArgumentError("give draw the image that was searched; only a path is remembered")
        return drawn(rgb_copy(image, order, layout), self.to_dicts())

    def __len__(self) -> int:
        return len(self.boxes)

    def __iter__(self) -> Iterator[NDArray[np.int32]]:
        return iter(self.boxes)

    @overload
    def __getitem__(self, key: int | np.integer[Any] | tuple[Any, ...]) -> NDArray[np.int32]: ...
    @overload
    def __getitem__(self: Self, key: Rows) -> Self: ...
    def __getitem__(self, key: Any) -> Any:
        key = fetched(key)  # NumPy would take PyTorch's mask of one detection for the index 0 or 1.
        if isinstance(key, tuple) or not (isinstance(key, slice) or np.ndim(key) == 1):
            return self.boxes[key]
        arrays = {name: getattr(self, name)[key] for name in ["boxes", *self._KEYS]}
        return replace(self, **arrays, parts=[self.parts[row] for row in np.arange(len(self))[key]])

    def __setitem__(self, key: Any, value: Any) -> None:
        self.boxes[key] = value

    def __repr__(self) -> str:
        title = f"{len(self) or 'No'} detection{'' if len(self) == 1 else 's'}"
        rows = [{**row, "parts": len(row["parts"])} for row in self[:_MOST_PRINTED].to_dicts()]
        if not rows:
            return title
        # What only a search or a tracker fills in is left out while it says nothing.
        keys = [key for key in rows[0] if key in (*_BOX_KEYS, "score") or any(row[key] for row in rows)]
        table = [["", *keys]]
        for index, row in enumerate(rows):
            table.append([str(index), *(format(row[key], ".2f" if key == "score" else "") for key in keys)])
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.rjust, cells, widths)) for cells in table]
        return "\n".join([title, *lines, *(["..."] if len(self) > len(rows) else [])])

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.boxes, dtype) if copy else np.asarray(self.boxes, dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **keywords: Any) -> Any:
        if "out" in keywords:
            keywords["out"] = _as_boxes(keywords["out"])
        return getattr(ufunc, method)(*_as_boxes(inputs), **keywords)

    if TYPE_CHECKING:  # A type checker that saw `__getattr__` would pass every misspelt name.
        shape: ClassVar[tuple[int, int]]
        ndim: ClassVar[int]
        size: ClassVar[int]
        dtype: ClassVar[np.dtype[np.int32]]
        T: ClassVar[NDArray[np.int32]]
        tolist: ClassVar[Callable[..., list[list[int]]]]
        astype: ClassVar[Callable[..., NDArray[Any]]]
        copy: ClassVar[Callable[..., NDArray[np.int32]]]
        reshape: ClassVar[Callable[..., NDArray[np.int32]]]
        flatten: ClassVar[Callable[..., NDArray[np.int32]]]
        ravel: ClassVar[Callable[..., NDArray[np.int32]]]
        min: ClassVar[Callable[..., Any]]
        max: ClassVar[Callable[..., Any]]
        sum: ClassVar[Callable[..., Any]]
        mean: ClassVar[Callable[..., Any]]
        any: ClassVar[Callable[..., Any]]
        all: ClassVar[Callable[..., Any]]
    else:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or not hasattr(np.ndarray, name):
                raise AttributeError(f"{type(self).__name__} has no attribute {name!r}")
            return getattr(self.boxes, name)


Findings: TypeAlias = Detections


def detections_from(columns: Sequence[Any] | None, source: Source) -> Detections:
    """From what the extension gives: all of the fields, those of a plain scan, or None for nothing."""
    if columns is None:
        return _NOTHING
    boxes, neighbors, scores, *rest = columns
    if rest:
        angles, mirrored, cascades, parts = rest
        parts = [detections_from(part, source) for part in parts]
    else:
        count = len(boxes)
        angles, mirrored, cascades = np.zeros(count), np.zeros(count, bool), np.zeros(count, np.int32)
        parts = [_NOTHING] * count if count else []
    return Detections(boxes, neighbors, scores, angles, mirrored, cascades, parts, _source=source)


def _as_boxes(values: Sequence[Any]) -> tuple[Any, ...]:
    return tuple(value.boxes if isinstance(value, Detections) else value for value in values)


_NOTHING: Detections = detections_from(
    (np.zeros((0, 4), np.int32), np.zeros(0, np.int32), np.zeros(0)), Source()
)
