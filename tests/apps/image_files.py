"""Makes image files of kinds that OpenCV does not write, and asks haardetect what it sees in one."""

import struct
import subprocess
import zlib
from pathlib import Path

import pytest

from programs import haardetect, read, write

SIDE = 192  # That of `face()`.


def convert(source, target, operation="copy", *arguments):
    """Saves with the vips command, which takes options in brackets after the name."""
    result = subprocess.run(["vips", operation, source, target, *arguments], check=False, capture_output=True)
    if result.returncode != 0 and b"Unsupported" in result.stderr:
        pytest.skip("libheif has no encoder for this format here")
    assert result.returncode == 0, result.stderr
    return Path(target.partition("[")[0])


def decoded(path):
    """The pixels that haardetect sees, by a search that marks nothing."""
    haardetect(path, "--min-size", 10_000, "-o", "decoded.png")
    return read("decoded.png")


def exif_block(orientation):
    return b"MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x112, 3, 1, orientation, 0, 0)


def write_turned_jpeg(name, stored, orientation):
    exif = b"Exif\0\0" + exif_block(orientation)
    path = write(name, stored)
    jpeg = path.read_bytes()
    path.write_bytes(jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:])
    return path


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_claiming(photo, width, height):
    """The bytes of a PNG file, with another size in its header."""
    png = photo.read_bytes()
    return png[:8] + png_chunk(b"IHDR", struct.pack(">II", width, height) + png[24:29]) + png[33:]


def write_tiff(name, *pages):
    """Each page is its pixels, and the tags in which it differs from RGB of `SIDE` squared."""
    room = 512  # For a page's directory in the first half, and its longer values in the second.
    content = b"II*\0" + struct.pack("<I", 8)
    for number, (pixels, own_tags) in enumerate(pages, 1):
        start = len(content)
        tags = {256: [SIDE], 257: [SIDE], 258: [8] * 3, 262: [2], 273: [start + room], 277: [3]}
        tags |= {279: [len(pixels)], **own_tags}
        directory, values = struct.pack("<H", len(tags)), b""
        for tag, value in sorted(tags.items()):
            kind, data = (
                (1, value) if isinstance(value, bytes) else (4, struct.pack(f"<{len(value)}I", *value))
            )
            place = struct.pack("<I", start + room // 2 + len(values))
            directory += struct.pack("<HHI", tag, kind, len(value)) + (data if len(data) == 4 else place)
            values += data
        directory += struct.pack("<I", start + room + len(pixels) if number < len(pages) else 0)
        content += directory.ljust(room // 2, b"\0") + values.ljust(room // 2, b"\0") + pixels
    Path(name).write_bytes(content)
    return Path(name)


def write_bmp(name, rows, bits, *, width=SIDE, palette=(), masks=(), old_header=False, run_length=False):
    """`rows` are the bytes of each, from the top. The old header is that of OS/2."""
    pixels = b"".join(row if run_length else row + bytes(-len(row) % 4) for row in reversed(rows))
    if old_header:
        header = struct.pack("<IHHHH", 12, width, len(rows), 1, bits)
    else:
        compression = 3 if masks else int(run_length)
        fields = (40 + 4 * len(masks), width, len(rows), 1, bits, compression, len(pixels), *masks)
        header = struct.pack(f"<IiiHHII16x{len(masks)}I", *fields)
    header += b"".join(bytes(colour).ljust(3 if old_header else 4, b"\0") for colour in palette)
    start = 14 + len(header)
    Path(name).write_bytes(b"BM" + struct.pack("<III", start + len(pixels), 0, start) + header + pixels)
    return Path(name)
