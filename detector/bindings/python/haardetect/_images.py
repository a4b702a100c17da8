"""NumPy arrays, PIL images and DLPack tensors as the library's images."""

import importlib
import os
import sys
from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from haardetect import _core
from haardetect._errors import ArgumentError

Order: TypeAlias = Literal["bgr", "rgb"]
Layout: TypeAlias = Literal["hwc", "chw"]

# DLPack's numbers for CUDA's device and managed memory, and for its default stream.
_CUDA_MEMORY = (2, 13)
_DEFAULT_STREAM = 1

# PIL modes whose samples need no conversion; the 16-bit ones begin with "I;16".
_PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "RGBX", "I", "F")
_EXIF_ORIENTATION = 0x0112
_MOST_SENSOR_BITS = 14


def image_from(image: object, order: Order, layout: Layout) -> _core.Image:
    rgb, planar = _is_rgb(order), _is_planar(layout)
    if _is_pil(image):
        image, rgb, planar = _pil_pixels(image), True, False
    return _core.Image.from_array(_exported(image, planar, batch_axes=0), rgb, planar)


def images_from(images: Iterable[object], order: Order, layout: Layout) -> list[_core.Image]:
    is_one_array = hasattr(images, "__dlpack__") and getattr(images, "dtype", None) != np.object_
    if is_one_array:
        rgb, planar = _is_rgb(order), _is_planar(layout)
        return _core.Image.slices_of(_exported(images, planar, batch_axes=1), rgb, planar)
    return [image_from(image, order, layout) for image in images]


def _is_rgb(order: str) -> bool:
    if order not in ("bgr", "rgb"):
        raise ArgumentError(f"order is {order!r}; use 'bgr' or 'rgb'")
    return order == "rgb"


def _is_planar(layout: str) -> bool:
    if layout not in ("hwc", "chw"):
        raise ArgumentError(f"layout is {layout!r}; use 'hwc' or 'chw'")
    return layout == "chw"


def _is_pil(image: object) -> bool:
    pil = sys.modules.get("PIL.Image")
    return isinstance(image, getattr(pil, "Image", ()))


def _pil_pixels(image: Any) -> NDArray[Any]:
    """What the image shows: upright, and black where it is fully transparent."""
    image = _upright(image)
    if image.mode.partition(";")[0] not in _PLAIN_MODES or (
        image.mode in ("L", "RGB") and "transparency" in image.info
    ):
        image = image.convert("RGBA")
    pixels = np.asarray(image)
    if image.mode in ("LA", "RGBA") and not pixels[..., -1].all():
        return np.where(pixels[..., -1:] > 0, pixels, np.uint8(0))
    return pixels


def _upright(image: Any) -> Any:
    # Only an image as it was opened has a format. One made from it inherits the EXIF tag even if it has been
    # turned by hand. PIL turns a TIFF image itself.
    if image.format in (None, "TIFF") or image.getexif().get(_EXIF_ORIENTATION, 1) == 1:
        return image
    return importlib.import_module("PIL.ImageOps").exif_transpose(image)


def _full_range(array: NDArray[Any], planar: bool, batch_axes: int) -> NDArray[Any]:
    """Moves up the samples of each 16-bit image that holds a sensor's 8 to 14 bits as they came."""
    if array.dtype.char != "H" or array.ndim - batch_axes not in (2, 3):
        return array
    axes = tuple(range(batch_axes, array.ndim))
    colours = array
    if len(axes) == 3:
        channel_axis = axes[0] if planar else axes[-1]
        without_alpha = slice(3 if array.shape[channel_axis] >= 3 else 1)
        colours = array[(slice(None),) * channel_axis + (without_alpha,)]
    bits = np.frexp(colours.max(axes, keepdims=True, initial=0))[1]
    if (bits > _MOST_SENSOR_BITS).all():
        return array
    top_8_bits = array >> np.maximum(bits - 8, 0).astype(np.uint16)
    return np.where(bits > _MOST_SENSOR_BITS, array, top_8_bits * np.uint16(257))


def _exported(image: Any, planar: bool, batch_axes: int) -> object:
    """An array or a DLPack capsule that the extension can borrow."""
    if isinstance(image, np.ndarray):
        return _full_range(_readable(image), planar, batch_axes)
    if hasattr(image, "__dlpack__"):
        return _capsule(image)
    if image is None:
        raise TypeError("image is None; cv2.imread returns that for a file that it cannot read")
    if isinstance(image, str | bytes | os.PathLike):
        raise TypeError("image must be pixels, not a file or its name; open it with PIL or cv2.imread")
    return _exported(np.asarray(image), planar, batch_axes)


def _capsule(tensor: Any) -> object:
    if getattr(tensor, "requires_grad", False):
        tensor = tensor.detach()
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
