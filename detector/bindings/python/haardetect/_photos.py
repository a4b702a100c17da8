"""Image files and PIL images as arrays. Importing this starts Pillow."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFile, ImageOps, UnidentifiedImageError

from haardetect import _jpeg
from haardetect._errors import ArgumentError
from haardetect._samples import MOST_SENSOR_BITS, stretched

File: TypeAlias = str | os.PathLike[str] | IO[bytes]

# PIL modes whose samples need no conversion; the 16-bit ones begin with "I;16".
_PLAIN_MODES = ("L", "LA", "RGB", "RGBA", "RGBX", "I", "F")
_EXIF_ORIENTATION = 0x0112
_JPEG_FORMATS = ("JPEG", "MPO")
_FILE_IS_GONE = (OSError, EOFError, ValueError)  # It was removed, replaced or closed after it was read.
_TIFF_SUBFILE_TYPE = 254  # Its lowest bit marks a reduced copy of another image.
_TIFF_PLANAR = 284  # 2 if each channel is stored apart.
# For the byte order that ends one of Pillow's raw modes, the opposite one.
_OTHER_ORDER = {"B": "L", "L": "B", "N": "B" if sys.byteorder == "little" else "L"}
_JPEG_2000_HEADER = b"\xff\x4f\xff\x51"  # 38 bytes after it is the number of bits, less one.
_ONLY_TOP_BYTES = (
    "it uses few of its 16 bits, and Pillow reads only the top 8 of this kind of file; "
    "give the array from cv2.imread(path, cv2.IMREAD_UNCHANGED)"
)


class _Tile(NamedTuple):
    """An entry of a PIL image's `tile`, which says how to decode a part of it."""

    codec_name: str
    extents: Any
    offset: int
    args: Any


def file_pixels(file: File) -> NDArray[Any]:
    with _rewound(file) as stream, _refusals(file):
        return _checked_pixels(Image.open(stream), stream, is_fresh=True)


def pil_pixels(image: Any) -> NDArray[Any]:
    # Only an image as it was opened has either. Pillow forgets an open file once it has read the pixels.
    stream, path = getattr(image, "fp", None), getattr(image, "filename", None)
    file = os.fsdecode(path) if path else stream
    if file is None:
        return _shown(image)
    with _refusals(file):
        return _checked_pixels(image, file, is_fresh=False)


def _shown(image: Any, samples: NDArray[Any] | None = None) -> NDArray[Any]:
    """What the image shows: black where it is fully transparent."""
    pixels = _samples(image) if samples is None else samples
    if image.mode != "RGBX" and pixels.shape[2:] in ((2,), (4,)) and not pixels[..., -1].all():
        return np.where(pixels[..., -1:] > 0, pixels, np.uint8(0))
    return pixels


def _samples(image: Any) -> NDArray[Any]:
    upright = _upright(image)
    if image.mode == "I" and image.format in ("PNG", "PPM"):
        return np.asarray(upright, np.uint16)
    if image.mode in ("I", "F") and image.format:  # Such a file does not say what white is.
        return stretched(np.asarray(upright))
    is_plain = image.mode.partition(";")[0] in _PLAIN_MODES
    has_clear_colour = image.mode in ("L", "RGB") and "transparency" in image.info
    return np.asarray(upright if is_plain and not has_clear_colour else upright.convert("RGBA"))


def _upright(image: Any) -> Any:
    # Only an image as it was opened has a format. One made from it inherits the EXIF tag even if it has been
    # turned by hand. PIL turns a TIFF image itself.
    if image.format in (None, "TIFF") or image.getexif().get(_EXIF_ORIENTATION, 1) == 1:
        return image
    return ImageOps.exif_transpose(image)


@contextlib.contextmanager
def _rewound(file: File) -> Iterator[IO[bytes]]:
    if isinstance(file, str | os.PathLike):
        with Path(file).open("rb") as stream:
            yield stream
        return
    try:
        position = file.tell()
        file.seek(0)
    except OSError:  # A pipe or a download can be read only once.
        file, position = io.BytesIO(file.read()), 0
    try:
        yield file
    finally:
        file.seek(position)  # Pillow reads an animation's next frame from there.


@contextlib.contextmanager
def _refusals(file: File) -> Iterator[None]:
    try:
        yield
        return
    except UnidentifiedImageError:
        cause = "it is damaged, or no kind of image that Pillow reads (HEIC needs a plugin)"
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = str(error)
    name = os.fspath(file) if isinstance(file, str | os.PathLike) else getattr(file, "name", None)
    raise ArgumentError(f"cannot read the image{f' {name!r}' if name else ''}: {cause}")


def _checked_pixels(photo: Any, file: File, *, is_fresh: bool) -> NDArray[Any]:
    """Goes back to the file only if the picture looks wrong, and only if its owner has not changed it."""
    if photo.format == "EPS" and photo.tile:
        raise ValueError("it is a PostScript program")
    try:
        photo.load()
    except OSError as error:
        if photo.format not in _JPEG_FORMATS or "truncated" not in str(error):
            raise
        whole = _jpeg.completed(_content(file))
        if whole.size != photo.size:  # `draft` has reduced it.
            raise
        return _shown(whole)

    def is_as_opened() -> bool:
        return is_fresh or _is_unchanged(photo, file)

    if _is_preview(photo) and is_as_opened():
        raise ValueError("Pillow sees only its preview, as in a camera's raw file; export the photo as JPEG")
    wants_whole = is_fresh or not ImageFile.LOAD_TRUNCATED_IMAGES
    if photo.format in _JPEG_FORMATS and wants_whole and _looks_cut(photo, file) and is_as_opened():
        _jpeg.check_is_whole(photo, _content(file))
    if _may_be_sensor_colour(photo) and is_as_opened() and (deep := _deep_samples(photo, file)) is not None:
        return _shown(photo, deep)
    return _shown(photo)


def _content(file: File) -> bytes:
    with _rewound(file) as stream:
        return stream.read()


@contextlib.contextmanager
def _reopened(photo: Any, file: File) -> Iterator[Any]:
    with _rewound(file) as stream:
        twin = Image.open(stream)
        twin.seek(photo.tell())
        yield twin


def _is_unchanged(photo: Any, file: File) -> bool:
    with contextlib.suppress(*_FILE_IS_GONE), _reopened(photo, file) as twin:
        return bool(twin.tobytes() == photo.tobytes())
    return False


def _looks_cut(jpeg: Any, file: File) -> bool:
    with contextlib.suppress(*_FILE_IS_GONE), _rewound(file) as stream:
        return _jpeg.looks_cut(jpeg, stream)
    return False


def _is_preview(photo: Any) -> bool:
    # A later page is its owner's choice.
    return bool(photo.format == "TIFF" and photo.tell() == 0 and photo.tag_v2.get(_TIFF_SUBFILE_TYPE, 0) & 1)


def _may_be_sensor_colour(photo: Any) -> bool:
    """Pillow keeps only the top byte of 16-bit colour, which holds little of a sensor's 8 to 14 bits."""
    if photo.format not in ("PNG", "PPM", "TIFF", "JPEG2000") or photo.mode not in ("RGB", "RGBA", "RGBX"):
        return False
    return all(most <= 1 << (MOST_SENSOR_BITS - 8) for _, most in photo.getextrema()[:3])


def _deep_samples(photo: Any, file: File) -> NDArray[np.uint16] | None:
    """All 16 bits, if the file has them. Told the wrong byte order, Pillow decodes the low bytes."""
    if photo.format == "JPEG2000":
        if _content(file).partition(_JPEG_2000_HEADER)[2][38:39] == bytes([15]):
            raise ValueError(_ONLY_TOP_BYTES)
        return None
    with _reopened(photo, file) as high, _reopened(photo, file) as low:
        tiles = [_Tile(*tile) for tile in high.tile]
        if tiles[0].codec_name.startswith("ppm") and tiles[0].args[-1] == 0xFFFF:
            codec = "raw" if tiles[0].codec_name == "ppm" else tiles[0].codec_name
            high.tile = tiles = [tiles[0]._replace(codec_name=codec, args="RGB;16B")]
        mode = tiles[0].args if isinstance(tiles[0].args, str) else tiles[0].args[0]
        if not mode.endswith((";16B", ";16L", ";16N")):
            return None
        is_planar = photo.format == "TIFF" and photo.tag_v2.get(_TIFF_PLANAR) == 2
        if is_planar or tiles[0].codec_name == "ppm_plain" or not mode.startswith(photo.mode):
            raise ValueError(_ONLY_TOP_BYTES)
        mode = mode[:-1] + _OTHER_ORDER[mode[-1]]
        low.tile = [
            tile._replace(args=mode if isinstance(tile.args, str) else (mode, *tile.args[1:]))
            for tile in tiles
        ]
        return np.asarray(_samples(high).astype(np.uint16) << 8 | _samples(low))
