"""Any array is an image, and gives the detections of the equivalent 8-bit picture."""

import io

import numpy as np
import pytest
from PIL import Image, ImageOps

import haardetect
from support import BGR, GREY, PHOTO, TensorFlowTensor, rows, saved

RGB = BGR[..., ::-1]
OPAQUE = np.full(GREY.shape, 65535, np.uint16)


class Tensor:
    """Offers DLPack alone, as a deep learning library's tensor does."""

    def __init__(self, array, device=1):
        self.array, self.device, self.streams = array.copy(), device, []

    def __dlpack__(self, *, stream=None):
        self.streams.append(stream)
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return self.device, 0


def as_field(array):
    records = np.zeros(array.shape, [("tag", "u1"), ("sample", array.dtype)])
    records["sample"] = array
    return records["sample"]


def with_inverting_palette(indices):
    image = Image.fromarray(indices)
    image.putpalette(np.arange(255, -1, -1).repeat(3).tolist())
    return image


FORMS_OF_GREY = {
    "one channel": (GREY[..., None], {}),
    "one plane": (GREY[None], {"layout": "chw"}),
    "alpha": (np.dstack([GREY, 255 - GREY]), {}),
    "broadcast": (np.broadcast_to(GREY[..., None], BGR.shape), {}),
    "column-major": (np.asfortranarray(GREY), {}),
    "flipped": (GREY[::-1, ::-1].copy()[::-1, ::-1], {}),
    "every other column": (GREY.repeat(2, axis=1)[:, ::2], {}),
    "uint16": (GREY.astype(np.uint16) * 257, {}),
    **{f"{bits} bits in 16": (GREY.astype(np.uint16) << (bits - 8), {}) for bits in (8, 10, 12, 14)},
    "12 bits and opaque alpha": (np.dstack([GREY.astype(np.uint16) << 4, OPAQUE]), {}),
    "planes of 12 bits and alpha": (
        np.stack([GREY.astype(np.uint16) << 4] * 3 + [OPAQUE]),
        {"layout": "chw"},
    ),
    "big-endian": ((GREY / 255).astype(">f4"), {}),
    "unaligned": (as_field(GREY / 255), {}),
    "list of planes": ([GREY], {"layout": "chw"}),
    "buffer": (memoryview(GREY), {}),
    "PIL L": (Image.fromarray(GREY), {}),
    "PIL LA": (Image.fromarray(GREY).convert("LA"), {}),
    "PIL P": (with_inverting_palette(255 - GREY), {}),
    "PIL I;16": (Image.fromarray(GREY.astype(np.uint16) * 257), {}),
    "PIL I;16 with 12 bits": (Image.fromarray(GREY.astype(np.uint16) << 4), {}),
}

FORMS_OF_BGR = {
    "rgb": (RGB.copy(), {"order": "rgb"}),
    "reversed channels": (RGB.copy()[..., ::-1], {}),
    "bgra": (np.dstack([BGR, GREY]), {}),
    "rgba": (np.dstack([RGB, GREY]), {"order": "rgb"}),
    "planar float32": (RGB.transpose(2, 0, 1).copy() / np.float32(255), {"order": "rgb", "layout": "chw"}),
    "column-major float64": (np.asfortranarray(BGR / 255), {}),
    "DLPack": (Tensor(BGR), {}),
    "TensorFlow": (TensorFlowTensor(BGR), {}),
    "PIL RGB": (Image.fromarray(RGB), {}),
    "PIL RGBA": (Image.fromarray(RGB).convert("RGBA"), {"layout": "chw"}),
    "PIL CMYK": (Image.fromarray(RGB).convert("CMYK"), {}),
}


@pytest.mark.parametrize("form", [*FORMS_OF_GREY, *FORMS_OF_BGR])
def test_form_gives_the_plain_result(detector, form):
    image, keywords = {**FORMS_OF_GREY, **FORMS_OF_BGR}[form]
    expected = rows(detector.detect(GREY if form in FORMS_OF_GREY else BGR))
    assert expected
    assert rows(detector.detect(image, **keywords)) == expected


def test_15_bits_count_as_16(detector):
    image = GREY.astype(np.uint16) << 7
    assert rows(detector.detect(image)) == rows(detector.detect(np.rint(image / 257).astype(np.uint8))) != []


def reopened(image, kind, **options):
    return Image.open(io.BytesIO(saved(image, kind, **options)))


def turned(turn, orientation):
    """The arguments that save the picture lying as a camera might have held it."""
    exif = Image.Exif()
    exif[0x0112] = orientation
    return {"image": Image.fromarray(GREY).transpose(turn), "exif": exif, "lossless": True}


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize(("turn", "orientation"), [("ROTATE_180", 3), ("TRANSPOSE", 5), ("ROTATE_90", 6)])
def test_opened_photo_is_searched_upright(detector, kind, turn, orientation, tmp_path):
    path = tmp_path / "photo"
    path.write_bytes(saved(kind=kind, **turned(Image.Transpose[turn], orientation)))
    with Image.open(io.BytesIO(path.read_bytes())) as photo:
        for image in (photo, photo, path, str(path)):
            assert rows(detector.detect(image)) == rows(detector.detect(GREY)) != []
    assert np.array_equal(detector.detect(path)[:0].draw(), np.dstack([GREY] * 3))


def test_photo_that_was_turned_already_stays_so(detector):
    photo = reopened(kind="JPEG", **turned(Image.Transpose.ROTATE_90, 6))
    expected = rows(detector.detect(np.rot90(np.asarray(photo), -1)))
    assert expected
    for image in (photo, ImageOps.exif_transpose(photo), photo.rotate(-90, expand=True)):
        assert rows(detector.detect(image)) == expected
    assert photo.size == GREY.shape
    ImageOps.exif_transpose(photo, in_place=True)
    assert rows(detector.detect(photo)) == expected


@pytest.mark.parametrize("mode", ["LA", "RGBA"])
def test_what_a_pil_image_hides_is_not_found(detector, mode):
    image = Image.fromarray(GREY).convert(mode)
    image.putalpha(1)
    assert rows(detector.detect(image)) == rows(detector.detect(GREY)) != []
    image.putalpha(0)
    assert rows(detector.detect(image)) == []


@pytest.mark.parametrize("mode", ["L", "P"])
def test_a_transparent_colour_is_black(detector, mode):
    coarse = GREY // 64 * 64
    image = reopened(Image.fromarray(coarse).convert(mode), "PNG", transparency=128)
    expected = rows(detector.detect(np.where(coarse == 128, 0, coarse), min_neighbors=0))
    assert rows(detector.detect(image, min_neighbors=0)) == expected
    assert expected != rows(detector.detect(coarse, min_neighbors=0))


def test_order_matters(detector):
    assert rows(detector.detect(BGR, order="rgb")) != rows(detector.detect(BGR))


@pytest.mark.parametrize(("device", "stream"), [(1, None), (2, 1), (3, None), (13, 1)])
def test_only_cuda_tensors_are_ordered_on_a_stream(detector, device, stream):
    tensor = Tensor(GREY[:8], device)
    detector.detect(tensor)
    assert tensor.streams == [stream]


@pytest.mark.parametrize("shape", [(0, 0), (0, 50, 3), (19, 19), (1, 100_000), (100_000, 1), (50, 50)])
def test_small_or_flat_image_has_no_faces(shape):
    boxes = haardetect.detect(np.zeros(shape, np.uint8))
    assert (boxes.shape, boxes.dtype) == ((0, 4), np.int32)


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (GREY.astype(np.float32), "0..255"),
        (np.full((50, 50), np.nan), "NaN"),
        (GREY.astype(np.int64), "dtype is int64"),
        (Tensor(GREY.astype(np.float16)), "dtype"),
        (GREY[0], r"shape is \(320\)"),
        (BGR[None], "detect_batch"),
        (BGR.transpose(2, 0, 1), "layout"),
        (np.zeros((0, 2**32), np.uint8), "too large"),
        (np.zeros((40_000, 40_000), np.uint8), "limit"),
        (np.lib.stride_tricks.as_strided(GREY, strides=(100, 1)), "strides"),
    ],
)
def test_bad_array_is_named(image, words):
    with pytest.raises(haardetect.ArgumentError, match=f"image.*{words}"):
        haardetect.detect(image)


@pytest.mark.parametrize(
    ("image", "words"),
    [
        (None, "imread"),
        (b"BM", "BytesIO"),
        (io.StringIO(), "'rb'"),
        *(
            (images, "detect_batch")
            for images in (["a.jpg", "b.jpg"], (GREY, BGR), PHOTO.parent.glob("*.jpg"))
        ),
    ],
)
def test_what_is_no_image_is_named(image, words):
    with pytest.raises(TypeError, match=f"image.*{words}"):
        haardetect.detect(image)


def test_batch_of_mixed_images(detector):
    images = [GREY, GREY[:0], Image.fromarray(RGB), BGR[10:, 5:]]
    found = detector.detect_batch(iter(images), min_neighbors=1)
    assert list(map(rows, found)) == [rows(detector.detect(image, min_neighbors=1)) for image in images]
    assert detector.detect_batch([]) == []


@pytest.mark.parametrize(
    ("stack", "layout"),
    [
        (np.stack([GREY, GREY[:, ::-1]])[::-1], "hwc"),
        (np.stack([BGR, RGB]), "hwc"),
        (np.lib.stride_tricks.sliding_window_view(GREY, (200, 320))[::20, 0], "hwc"),
        (np.stack([GREY * np.uint16(gain) for gain in (1, 16, 200)]), "hwc"),
        (np.stack([BGR, RGB]).transpose(0, 3, 1, 2) / 255, "chw"),
        (np.zeros((0, 50, 50), np.uint8), "hwc"),
    ],
)
def test_batch_along_the_first_axis(detector, stack, layout):
    expected = [rows(detector.detect(image, layout=layout)) for image in stack]
    assert list(map(rows, detector.detect_batch(stack, layout=layout))) == expected
    if stack.dtype != np.uint16:  # A tensor always counts as 16 bits.
        assert list(map(rows, detector.detect_batch(Tensor(stack), layout=layout))) == expected


@pytest.mark.parametrize("image", [GREY, BGR, "photo.jpg", io.BytesIO()])
def test_one_image_is_no_batch(detector, image):
    with pytest.raises((haardetect.ArgumentError, TypeError), match=r"is one (image|path)"):
        detector.detect_batch(image)


def test_the_planes_of_one_image_are_no_batch(detector):
    with pytest.raises(haardetect.ArgumentError, match="is one image"):
        detector.detect_batch(BGR.transpose(2, 0, 1), layout="chw")
