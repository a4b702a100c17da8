"""Images as people save them."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from image_files import convert, decoded, exif_block, png_chunk, write_bmp, write_tiff, write_turned_jpeg
from programs import boxes, face, failure, opencv_boxes, read, write

RAW = ("--min-neighbors", 0)


def variant(kind):
    colour, grey = face(), cv2.cvtColor(face(), cv2.COLOR_BGR2GRAY)
    return {
        "colour": colour,
        "grey": grey,
        "alpha": np.dstack([colour, grey | 1]),
        "colour16": colour.astype(np.uint16) * 257,
        "grey16": grey.astype(np.uint16) * 257,
    }[kind]


@pytest.mark.parametrize(
    "name",
    [
        *("colour.jpg", "grey.jpg", "colour.png", "grey.png", "alpha.png", "colour16.png", "grey16.png"),
        *("colour.webp", "colour.tif", "grey16.tif", "colour.ppm", "grey.pgm", "colour16.ppm"),
        *("colour.bmp", "grey.bmp"),
    ],
)
def test_pixels_and_boxes_are_those_of_imread(name):
    path = write(name, variant(Path(name).stem))
    assert np.array_equal(decoded(path), read(path))
    assert boxes(path, *RAW) == opencv_boxes(read(path), minNeighbors=0) != []


@pytest.mark.parametrize(
    "conversion",
    [
        ["a.gif"],
        ["a.heic"],
        ["a.avif[effort=0]"],
        ["a.jp2"],
        ["a.jxl[effort=1]"],
        ["a.png[palette]"],
        ["a.png[interlace]"],
        ["a.jpg[interlace]"],
        ["cmyk.jpg", "colourspace", "cmyk"],
        ["cmyk.tif", "colourspace", "cmyk"],
        ["lab.tif", "colourspace", "labs"],
        ["float.tif", "linear", "0.00392", "0"],
    ],
    ids=lambda conversion: conversion[0],
)
def test_other_formats_show_the_same_face(photo, conversion):
    path = convert(photo, *conversion)
    (found,), (expected,) = boxes(path), opencv_boxes(face())
    assert found == pytest.approx(expected, abs=6)  # These formats change the pixels.
    assert cv2.PSNR(decoded(path), face()) > 20


def test_16_bits_are_cut_and_not_rounded():
    assert np.array_equal(decoded(write("16.png", face().astype(np.uint16) * 256 + 255)), face())


@pytest.mark.parametrize("bits", [8, 10, 12, 14])
@pytest.mark.parametrize("name", ["grey.png", "colour.tif", "grey.pgm", "alpha.png"])
def test_fewer_bits_in_16_are_read_from_their_own_top(name, bits):
    image = variant(Path(name).stem)
    wide = image.astype(np.uint16) << (bits - 8)
    if name == "alpha.png":
        wide[..., 3] = 65535
    assert np.array_equal(decoded(write(name, wide)), read(write("8.png", image)))


def test_15_bits_count_as_16():
    assert np.array_equal(decoded(write("15.png", face().astype(np.uint16) << 7)), face() >> 1)


def ranging_0_to_255():
    grey = variant("grey")
    grey[0, :2] = 0, 255
    return grey


@pytest.mark.parametrize(
    ("dtype", "odd", "shown"),
    [
        *(("f4", 1e9, 255), ("f4", np.inf, 255), ("f4", -np.inf, 0), ("f4", np.nan, 0), ("f4", -9999, 0)),
        *(("i4", 2**31 - 1, 255), ("i2", -32768, 0)),
    ],
)
def test_one_odd_pixel_does_not_set_the_range(dtype, odd, shown):
    expected = ranging_0_to_255()
    wide = expected.astype(dtype) * 4 - 100
    wide[5, 5], expected[5, 5] = odd, shown
    tags = {258: [8 * wide.itemsize], 262: [1], 277: [1], 339: [3 if dtype[0] == "f" else 2]}
    assert np.array_equal(decoded(write_tiff("wide.tif", (wide.tobytes(), tags)))[..., 0], expected)


def test_floats_without_a_finite_value_are_refused():
    assert "finite" in failure("haardetect", write("nan.tif", np.full((50, 50), np.nan, np.float32)))


def test_pfm_is_upright():
    path = write("a.pfm", ranging_0_to_255() / np.float32(255))
    assert np.array_equal(decoded(path)[..., 0], ranging_0_to_255())


@pytest.mark.parametrize("name", ["a.png", "16.png", "grey.png", "a.tif", "a.webp[lossless]", "a.bmp"])
def test_what_is_fully_transparent_is_neither_found_nor_shown(name):
    colours = np.dstack([variant("grey")] * 3)
    alpha = np.full((192, 192), 255, np.uint8)
    alpha[40:150, 40:150], alpha[:20] = 0, 1
    image = np.dstack([colours, alpha])
    if name == "a.bmp":
        path = write_bmp(
            name, [row.tobytes() for row in image], 32, masks=(0xFF0000, 0xFF00, 0xFF, 0xFF << 24)
        )
    elif name == "grey.png":
        path = convert(write("rgba.png", image), name, "extract_band", "2", "--n", "2")
    elif name == "16.png":
        path = write(name, image.astype(np.uint16) * 257)
    else:
        path = convert(write("rgba.png", image), name)
    assert boxes(path) == [] != opencv_boxes(colours)
    assert np.array_equal(decoded(path), colours * (alpha[..., None] > 0))


def test_an_extra_channel_that_is_not_alpha_hides_nothing():
    pixels = np.dstack([face()[..., ::-1], np.zeros((192, 192), np.uint8)]).tobytes()
    tiff = write_tiff("selection.tif", (pixels, {258: [8] * 4, 277: [4], 338: [0]}))
    assert np.array_equal(decoded(tiff), face())


def test_a_tiff_file_that_begins_with_a_thumbnail_is_read_at_full_size():
    thumbnail = (bytes(16 * 16 * 3), {254: [1], 256: [16], 257: [16]})
    assert np.array_equal(decoded(write_tiff("a.tif", thumbnail, (face()[..., ::-1].tobytes(), {}))), face())
    assert decoded(write_tiff("alone.tif", thumbnail)).shape == (16, 16, 3)


@pytest.mark.parametrize(("orientation", "quarter_turns"), [(1, 0), (3, 2), (6, 1), (8, 3)])
def test_subsampled_tiff(orientation, quarter_turns):
    luma = np.rot90(variant("grey"), quarter_turns).reshape(96, 2, 96, 2).swapaxes(1, 2).reshape(-1, 4)
    units = np.hstack([luma, np.full((len(luma), 2), 128, np.uint8)])
    tiff = write_tiff("420.tif", (units.tobytes(), {262: [6], 274: [orientation], 530: [2, 2]}))
    assert np.array_equal(decoded(tiff), np.dstack([variant("grey")] * 3))
    tiff.write_bytes(tiff.read_bytes()[:-9000])
    assert "cut short" in failure("haardetect", tiff)


@pytest.mark.parametrize("before", [b"IDAT", b"IEND"])
def test_exif_rotation_of_png_wherever_it_stands(before):
    png = write("plain.png", np.rot90(face()[:160])).read_bytes()
    place = png.index(before) - 4
    Path("turned.png").write_bytes(png[:place] + png_chunk(b"eXIf", exif_block(6)) + png[place:])
    assert np.array_equal(decoded("turned.png"), face()[:160])


def test_animated_avif(photo):
    still = convert(photo, "still.avif[effort=0]")
    Path("animated.avif").write_bytes(still.read_bytes().replace(b"ftypavif", b"ftypavis", 1))
    assert np.array_equal(decoded("animated.avif"), decoded(still))


@pytest.mark.parametrize("old_header", [False, True])
@pytest.mark.parametrize("bits", [1, 4, 8])
def test_bmp_with_a_palette(bits, old_header):
    indices = variant("grey")[:, :189] >> (8 - bits)
    palette = np.random.default_rng(1).integers(0, 256, (1 << bits, 3), np.uint8)
    rows = [np.packbits(np.unpackbits(row[:, None], axis=1)[:, -bits:]).tobytes() for row in indices]
    path = write_bmp("a.bmp", rows, bits, width=189, palette=palette, old_header=old_header)
    assert np.array_equal(decoded(path), palette[indices])


def test_run_length_bmp():
    palette = np.random.default_rng(1).integers(0, 256, (256, 3), np.uint8)
    halves = variant("grey")[:, ::2]
    rows = [np.dstack([np.full_like(row, 2), row]).tobytes() + b"\0\0" for row in halves]
    rows[0] = rows[0][:-1] + b"\1"
    path = write_bmp("a.bmp", rows, 8, palette=palette, run_length=True)
    assert np.array_equal(decoded(path), palette[halves.repeat(2, axis=1)])
    path.write_bytes(path.read_bytes()[:-900])
    assert "cut short" in failure("haardetect", path)


@pytest.mark.parametrize("alpha_mask", [0, 0xFF])
def test_bmp_with_bit_fields_and_a_byte_that_is_not_used(alpha_mask):
    pixels = np.dstack([np.zeros((192, 192), np.uint8), face()])
    masks = (0xFF << 24, 0xFF0000, 0xFF00, alpha_mask)
    assert np.array_equal(
        decoded(write_bmp("a.bmp", [row.tobytes() for row in pixels], 32, masks=masks)), face()
    )


def test_a_pnm_file_is_scaled_by_its_own_white():
    Path("10bit.pgm").write_bytes(
        b"P5 192 192 1020\n" + (variant("grey").astype(int) * 4).astype(">u2").tobytes()
    )
    assert np.array_equal(decoded("10bit.pgm")[..., 0], variant("grey"))


@pytest.mark.parametrize("orientation", range(1, 9))
def test_exif_rotation_is_applied(orientation):
    write("plain.jpg", face()[:150])
    write_turned_jpeg("turned.jpg", face()[:150], orientation)
    assert np.array_equal(read("turned.jpg"), read("plain.jpg")) == (orientation == 1)
    assert np.array_equal(decoded("turned.jpg"), read("turned.jpg"))


def test_content_decides_the_format(photo):
    assert boxes(photo.rename("face.jpg")) == opencv_boxes(face())
