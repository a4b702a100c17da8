"""NumPy arrays, PIL images, DLPack tensors and image files as the library's images."""

# Pillow is imported where it is needed, which spares other callers its start.
# ruff: noqa: PLC0415

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal, Protocol, TypeAlias, Union

import numpy as np
from numpy.typing import NDArray

from haardetect import _core
from haardetect._errors import ArgumentError

if TYPE_CHECKING:
    import PIL.Image


class Tensor(Protocol):
    """An array that offers DLPack, as those of PyTorch, CuPy, JAX and TensorFlow do."""

    def __dlpack__(self) -> object: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...


ImageLike: TypeAlias = Union[np.ndarray[Any, Any], "PIL.Image.Image", Tensor, str, os.PathLike[str]]
Order: TypeAlias = Literal["bgr", "rgb"]
Layout: TypeAlias = Literal["hwc", "chw"]

# DLPack's numbers for CUDA's device and managed memory, and for its default stream.
_CUDA_MEMORY = (2, 13)
_DEFAULT_STREAM = 1

# PIL modes whose samples need no conversion; the 16-bit ones begin with "I;16".
_PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "RGBX", "I", "F")
_EXIF_ORIENTATION = 0x0112
_TIFF_SUBFILE_TYPE = 254  # Its lowest bit marks a reduced copy of another image.
_MOST_SENSOR_BITS = 14


def image_from(image: ImageLike, order: Order, layout: Layout) -> _core.Image:
    return _core.Image.from_array(*borrowed(image, order, layout))


def borrowed(image: object, order: Order, layout: Layout) -> tuple[Any, bool, bool]:
    """An array or a DLPack capsule for the extension, whether it is RGB, and whether it is planar."""
    if order not in ("bgr", "rgb"):
        raise ArgumentError(f"order is {order!r}; use 'bgr' or 'rgb'")
    if layout not in ("hwc", "chw"):
        raise ArgumentError(f"layout is {layout!r}; use 'hwc' or 'chw'")
    if isinstance(image, np.ndarray):
        return _full_range(_readable(image), layout == "chw"), order == "rgb", layout == "chw"
    if hasattr(image, "__dlpack__"):
        return _capsule(image), order == "rgb", layout == "chw"
    if _is_pil(image):
        return borrowed(_pil_pixels(image), "rgb", "hwc")
    if isinstance(image, str | os.PathLike):
        return borrowed(_file_pixels(image), "rgb", "hwc")
    if image is None:
        raise TypeError("image is None; cv2.imread returns that for a file that it cannot read")
    if isinstance(image, bytes):
        raise TypeError("image is bytes; open a file's content with PIL.Image.open(io.BytesIO(content))")
    return borrowed(np.asarray(image), order, layout)


def rgb_copy(image: ImageLike, order: Order, layout: Layout) -> NDArray[np.uint8]:
    """The colours of an image in host memory, as the detector takes them."""
    pixels, rgb, planar = borrowed(
        np.asarray(image) if hasattr(image, "__dlpack__") else image, order, layout
    )
    _core.Image.from_array(pixels, rgb, planar)  # It checks the shape.
    pixels = np.moveaxis(pixels, 0, -1) if planar and pixels.ndim == 3 else np.atleast_3d(pixels)
    colours = pixels[..., [0, 0, 0] if pixels.shape[-1] < 3 else [0, 1, 2] if rgb else [2, 1, 0]]
    if colours.dtype != np.uint8:
        colours = np.rint(colours / 257 if colours.dtype == np.uint16 else colours.clip(0, 1) * 255)
    return np.ascontiguousarray(colours, np.uint8)


def _file_pixels(path: str | os.PathLike[str]) -> NDArray[Any]:
    from PIL import Image, UnidentifiedImageError

    with Path(path).open("rb") as file:
        try:
            photo: Any = Image.open(file)
            if photo.format == "TIFF" and photo.tag_v2.get(_TIFF_SUBFILE_TYPE, 0) & 1:
                cause = "Pillow sees only its preview, as in a camera's raw file; export the photo as JPEG"
            elif photo.format == "EPS":
                cause = "it is a PostScript program"
            elif photo.format == "JPEG" and _ends_early(photo, file):
                cause = "it is cut short, and part of its picture is missing"
            else:
                return _pil_pixels(photo)
        except UnidentifiedImageError:
            cause = "it is damaged, or no kind of image that Pillow reads (HEIC needs a plugin)"
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
            cause = str(error)
    raise ArgumentError(f"cannot read the image {os.fspath(path)!r}: {cause}")


def _ends_early(jpeg: Any, file: BinaryIO) -> bool:
    """Pillow fills in grey after an early end marker. Data put before the marker then changes the picture."""
    from PIL import Image

    if not np.isin(jpeg.getpixel((-1, -1)), (127, 128)).all():
        return False
    file.seek(0)
    head, marker, _ = file.read().rpartition(b"\xff\xd9")
    return bool(Image.open(io.BytesIO(head + b"U" * 1024 + marker)).tobytes() != jpeg.tobytes())


def _is_pil(image: object) -> bool:
    pil = sys.modules.get("PIL.Image")
    return isinstance(image, getattr(pil, "Image", ()))


def _pil_pixels(image: Any) -> NDArray[Any]:
    """What the image shows: upright, and black where it is fully transparent."""
    is_16_bit = image.mode == "I" and image.format in ("PNG", "PPM")  # Otherwise its range is unknown.
    image = _upright(image)
    if image.mode.partition(";")[0] not in _PLAIN_MODES or (
        image.mode in ("L", "RGB") and "transparency" in image.info
    ):
        image = image.convert("RGBA")
    pixels = np.asarray(image, np.uint16 if is_16_bit else None)
    if image.mode in ("LA", "RGBA") and not pixels[..., -1].all():
        return np.where(pixels[..., -1:] > 0, pixels, np.uint8(0))
    return pixels


def _upright(image: Any) -> Any:
    # Only an image as it was opened has a format. One made from it inherits the EXIF tag even if it has been
    # turned by hand. PIL turns a TIFF image itself.
    if image.format in (None, "TIFF") or image.getexif().get(_EXIF_ORIENTATION, 1) == 1:
        return image
    from PIL import ImageOps

    return ImageOps.exif_transpose(image)


def _full_range(array: NDArray[Any], planar: bool) -> NDArray[Any]:
    """Moves up the samples of a 16-bit image that holds a sensor's 8 to 14 bits as they came."""
    if array.dtype.char != "H" or array.ndim not in (2, 3):
        return array
    planes = np.moveaxis(array, -1, 0) if array.ndim == 3 and not planar else array
    without_alpha = array if array.ndim == 2 else planes[: 3 if len(planes) >= 3 else 1]
    bits = int(without_alpha.max(initial=0)).bit_length()
    return array if bits > _MOST_SENSOR_BITS else (array >> max(bits - 8, 0)) * np.uint16(257)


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
