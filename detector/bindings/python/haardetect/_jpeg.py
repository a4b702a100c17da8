"""Whether a JPEG file holds all of its picture. Pillow only knows whether it has an end marker."""

import io
import os
import re
from typing import IO

import numpy as np
from PIL import Image

_END = b"\xff\xd9"
# A decoder that still needs data draws this, and any other skips it. It has each of the restart markers.
_FILLER = b"".join(b"U" * 128 + bytes([0xFF, 0xD0 + number % 8]) for number in range(9))
_PADDING = bytes(64)  # An unfinished download ends in zeros, which decode without a complaint.
_CUT_SHORT = "it is cut short, and part of its picture is missing"


def looks_cut(photo: Image.Image, file: IO[bytes]) -> bool:
    """A quick guess. Pillow fills in grey after an early end marker."""
    file.seek(-len(_PADDING), os.SEEK_END)
    return file.read() == _PADDING or bool(np.isin(np.asarray(photo.getpixel((-1, -1))), (127, 128)).all())


def check_is_whole(photo: Image.Image, content: bytes) -> None:
    """Raises if more data at the file's end would change the picture."""
    data = (
        content.rstrip(b"\0").removesuffix(_END)
        if content.endswith(_PADDING)
        else content.rpartition(_END)[0]
    )
    try:
        is_whole = _opened(data + _FILLER).tobytes() == photo.tobytes()
    except OSError:
        is_whole = False
    if not is_whole:
        raise ValueError(_CUT_SHORT)


def completed(content: bytes) -> Image.Image:
    """The picture of a file that lacks nothing but its end marker."""
    if content.endswith(_PADDING):
        content = content.rstrip(b"\0")
    content = content.removesuffix(_END[:1])
    photo = _opened(content)
    check_is_whole(photo, content + _END)
    if photo.info.get("progressive") and _finished_coefficients(content) < 64 * len(photo.getbands()):
        raise ValueError(_CUT_SHORT)
    return photo


def _opened(unended: bytes) -> Image.Image:
    return Image.open(io.BytesIO(unended + _END))


def _finished_coefficients(content: bytes) -> int:
    """How many get their last bit in a progressive file's passes. A cut between two shows in no other way."""
    frame = content[content.rfind(b"\xff\xc2") :]  # A thumbnail comes before it.
    count = 0
    for header in re.finditer(rb"\xff\xda\x00.([\x01-\x04])", frame, re.DOTALL):
        channels = header[1][0]
        start = header.end() + 2 * channels
        first, last, bits = frame[start : start + 3]
        if bits & 0xF == 0:
            count += channels * (last - first + 1)
    return count
