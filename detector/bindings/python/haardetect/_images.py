"""NumPy arrays, PIL images, DLPack tensors and image files as the library's images."""

# Pillow is imported where it is needed, which spares other callers its start.
# ruff: noqa: PLC0415

import io
import os
import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypeGuard, Union

import numpy as np
from numpy.typing import NDArray

from haardetect import _core
from haardetect._errors import ArgumentError
from haardetect._samples import full_range

if TYPE_CHECKING:
    import PIL.Image


class Tensor(Protocol):
    """An array that offers DLPack, as those of PyTorch, CuPy, JAX and TensorFlow do."""

    def __dlpack__(self) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


ImageLike: TypeAlias = Union[
    np.ndarray[Any, Any], "PIL.Image.Image", Tensor, str, os.PathLike[str], IO[bytes]
]
Order: TypeAlias = Literal["bgr", "rgb"]
Layout: TypeAlias = Literal["hwc", "chw"]

# DLPack's numbers for CUDA's device and managed memory, and for its default stream.
_CUDA_MEMORY = (2, 13)
_DEFAULT_STREAM = 1


def image_from(image: ImageLike, order: Order, layout: Layout) -> _core.Image:
    return _core.Image.from_array(*borrowed(image, order, layout))


def borrowed(image: object, order: Order, layout: Layout) -> tuple[Any, bool, bool]:
    """An array or a DLPack capsule for the extension, whether it is RGB, and whether it is planar."""
    if order not in ("bgr", "rgb"):
        raise ArgumentError(f"order is {order!r}; use 'bgr' or 'rgb'")
    if layout not in ("hwc", "chw"):
        raise ArgumentError(f"layout is {layout!r}; use 'hwc' or 'chw'")
    if isinstance(image, np.ndarray):
        return full_range(_readable(image), layout == "chw"), order == "rgb", layout == "chw"
    if hasattr(image, "__dlpack__"):
        return _capsule(image), order == "rgb", layout == "chw"
    if isinstance(image, io.TextIOBase):
        raise TypeError("image is a file open for text; open it with the mode 'rb'")
    if _is_pil(image) or is_file(image):
        from haardetect._photos import file_pixels, pil_pixels

        return borrowed(file_pixels(image) if is_file(image) else pil_pixels(image), "rgb", "hwc")
    if _is_batch(image, layout):
        raise TypeError("image is a sequence of images; give it to Detector.detect_batch")
    if image is None:
        raise TypeError("image is None; cv2.imread returns that for a file that it cannot read")
    if isinstance(image, bytes):
        raise TypeError("image is bytes; give a file's content as io.BytesIO(content)")
    return borrowed(np.asarray(image), order, layout)


def rgb_copy(image: ImageLike, order: Order, layout: Layout) -> NDArray[np.uint8]:
    """The colours of an image, as the detector takes them."""
    pixels, rgb, planar = borrowed(fetched(image), order, layout)
    _core.Image.from_array(pixels, rgb, planar)  # It checks the shape.
    pixels = np.moveaxis(pixels, 0, -1) if planar and pixels.ndim == 3 else np.atleast_3d(pixels)
    colours = pixels[..., [0, 0, 0] if pixels.shape[-1] < 3 else [0, 1, 2] if rgb else [2, 1, 0]]
    if colours.dtype != np.uint8:
        colours = np.rint(colours / 257 if colours.dtype == np.uint16 else colours.clip(0, 1) * 255)
    return np.ascontiguousarray(colours, np.uint8)


def fetched(value: Any) -> Any:
    """A tensor on any device as a NumPy array, and anything else as it is."""
    if not hasattr(value, "__dlpack__"):
        return value
    # PyTorch and CuPy leave the GPU only when they are told to.
    if hasattr(value, "detach"):
        value = value.detach().cpu()
    elif type(value).__module__.startswith("cupy"):
        value = value.get()
    return np.asarray(value)


def is_file(image: object) -> TypeGuard[str | os.PathLike[str] | IO[bytes]]:
    """Whether it is a path or an open file."""
    return isinstance(image, str | os.PathLike) or (hasattr(image, "read") and hasattr(image, "seek"))


def _is_pil(image: object) -> bool:
    pil = sys.modules.get("PIL.Image")
    return isinstance(image, getattr(pil, "Image", ()))


def _is_batch(images: object, layout: Layout) -> bool:
    """A list may also hold the rows or the planes of one image."""
    if not isinstance(images, list | tuple):
        return isinstance(images, Iterator)
    least_axes = 3 if layout == "chw" else 2
    return any(is_file(each) or _is_pil(each) or getattr(each, "ndim", 0) >= least_axes for each in images)


def _capsule(tensor: Any) -> object:
    if getattr(tensor, "requires_grad", False):
        tensor = tensor.detach()
    # TensorFlow refuses to be given a stream. Its export waits until the GPU is idle.
    if type(tensor).__module__.startswith("tensorflow."):
        return tensor.__dlpack__()
    # PyTorch answers the first question much faster than the second.
    if getattr(tensor, "is_cuda", False) or tensor.__dlpack_device__()[0] in _CUDA_MEMORY:
        # The tensor's library makes that stream wait for whatever is still writing the pixels.
        return tensor.__dlpack__(stream=_DEFAULT_STREAM)
    return tensor.__dlpack__()


def _readable(array: NDArray[Any]) -> NDArray[Any]:
    """The array itself, or a copy of the rare one that is byte-swapped, unaligned or broadcast."""
    dtype = array.dtype
    if dtype.char not in "BHfd":
        raise ArgumentError(f"image dtype is {dtype}; use uint8, uint16, or float32 or float64 in 0..1")
    repeats = 0 in array.strides and any(
        stride == 0 and length > 1 for stride, length in zip(array.strides, array.shape, strict=True)
    )
    if repeats or not dtype.isnative or not array.flags.aligned:
        return np.array(array, dtype.newbyteorder("="), order="C")
    return array
