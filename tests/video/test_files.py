"""Video files as they really come: every frame, as it is, at its own time."""

import struct
from pathlib import Path

import cv2
import numpy as np
import pytest

from clips import (
    H264,
    JSON,
    encode,
    ffmpeg,
    frames_of,
    ids_from_the_left,
    probe,
    size_of,
    small,
    times_in,
    tone,
)
from programs import boxes_of, haarcam, records, write
from videos import RATE, scene

NO_B_FRAMES = f"{H264} -bf 0"


def joined(path, *parts):
    Path(path).write_bytes(b"".join(part.read_bytes() for part in parts))
    return path


def test_a_chroma_format_that_changes():
    parts = [
        encode([scene(0)] * 2, f"{chroma}.mjpeg", f"-q:v 2 -pix_fmt yuvj{chroma}p")
        for chroma in (422, 420, 444)
    ]
    ffmpeg("-i", joined("all.mjpeg", *parts), "-c", "copy", "in.avi")
    assert [ids_from_the_left(frame) for frame in frames_of("in.avi", "-o", "out.mp4")] == [[1]] * 6
    assert len(times_in("out.mp4")) == 6


def test_a_size_that_changes_and_times_that_start_again():
    large = encode([cv2.resize(scene(100), None, fx=2, fy=2)] * 5, "large.ts")
    little, empty = encode([scene(100)] * 5, "little.ts"), encode([scene()[:96, :96]] * 5, "empty.ts")
    frames = frames_of(joined("in.ts", large, little, empty, large), "--min-size", 60, "-o", "out.mp4")
    assert [frame["time"] for frame in frames] == [i / RATE for i in range(20)]
    assert [ids_from_the_left(frame) for frame in frames[:15]] == [[1]] * 10 + [[]] * 5
    alone = [frames_of(part, "--min-size", 60) for part in (large, little, empty)]
    assert [*map(boxes_of, frames)] == [boxes_of(frame) for part in [*alone, alone[0]] for frame in part]
    assert (size_of("out.mp4"), len(times_in("out.mp4"))) == ((800, 480), 20)


def test_a_bad_packet_costs_one_frame_and_a_warning():
    video = encode(small(30), "in.mp4", f"{H264} -g 1")
    content = bytearray(video.read_bytes())
    struct.pack_into(">I", content, int(probe(video, "packet=pos")[10]["pos"]), 0x7FFFFFFF)
    video.write_bytes(content)
    result = haarcam(video, *JSON)
    assert [frame["time"] for frame in records(result.stdout)] == [i / RATE for i in range(30) if i != 10]
    assert result.stderr.count("damaged") == 1


@pytest.mark.parametrize("name", ["in.mp4", "in.ts"])
@pytest.mark.parametrize("late_from", [0, 5])
def test_a_picture_that_pauses_or_starts_long_after_the_sound(name, late_from):
    delay = f"-vf setpts=PTS+gte(N\\,{late_from})*15/TB -fps_mode passthrough"
    frames = frames_of(encode(small(10), name, f"{tone(16)} {delay} {NO_B_FRAMES}"))
    assert [frame["time"] for frame in frames] == [
        i / RATE + (15 if i >= late_from > 0 else 0) for i in range(10)
    ]


@pytest.mark.parametrize(("stored", "shape"), [("200:240", "2"), ("400:120", "1/2")])
def test_pixels_that_are_not_square(stored, shape):
    video = encode([scene(0)], "in.mp4", f"-vf scale={stored},setsar={shape} {H264}")
    (box,), (expected,) = (
        boxes_of(*frames_of(one, "-o", "out.mp4")) for one in (video, encode([scene(0)], "a.mp4"))
    )
    assert box == pytest.approx(expected, abs=6)
    frames_of(video, "-o", "out.mp4")
    assert size_of("out.mp4") == (400, 240)


def test_pixels_that_are_all_but_square_are_left_so():
    frames_of(encode([scene()], "in.mp4", f"-vf setsar=1.008:max=1000 {H264}"), "-o", "out.mp4")
    assert size_of("out.mp4") == (400, 240)


@pytest.mark.parametrize(
    ("store", "matrix"),
    [
        (np.rot90, (0, 1, -1, 0)),
        (lambda image: np.rot90(image, -1), (0, -1, 1, 0)),
        (lambda image: np.rot90(image, 2), (-1, 0, 0, -1)),
        (np.fliplr, (-1, 0, 0, 1)),
    ],
)
def test_a_video_from_a_phone_is_upright(store, matrix):
    lossless = f"{H264} -qp 0"
    film = bytearray(encode([store(scene(0))], "phone.mov", lossless).read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", film, film.rindex(b"tkhd") + 44, a, b, 0, c, d)
    Path("phone.mov").write_bytes(film)
    assert frames_of("phone.mov", "-o", "out.avi") == frames_of(encode([scene(0)], "plain.mov", lossless))
    assert ids_from_the_left(*frames_of("out.avi", "--max-size", 110)) == [1]
    assert size_of("out.avi") == (400, 240)


@pytest.mark.parametrize("pixels", ["yuv420p10le", "yuyv422", "uyvy422", "rgb24", "gray", "pal8"])
def test_any_pixel_format(pixels):
    video = encode([scene(0)[:, :398]], "in.nut", f"-c:v rawvideo -pix_fmt {pixels}")
    assert boxes_of(*frames_of(video, "--min-size", 70))[0] == pytest.approx((46, 70, 96, 96), abs=6)


def test_a_sequence_of_pictures():
    for number in range(3):
        write(f"f_{number + 100:03}.jpg", scene(40 * number))
    assert [boxes_of(frame)[0][0] // 40 for frame in frames_of("f_%03d.jpg")] == [1, 2, 3]
    write("f_%03d.jpg", scene())
    assert [frame["detections"] for frame in frames_of("f_%03d.jpg")] == [[]]


@pytest.mark.parametrize("name", ["in.mp4", "in.mkv", "in.avi", "in.ts", "in.flv"])
def test_a_file_that_breaks_off_fails_after_its_frames(name):
    video = encode(small(40), name, f"{tone(3)} {NO_B_FRAMES} -c:a aac -movflags +faststart")
    whole = haarcam(video, *JSON)
    assert (len(records(whole.stdout)), len(whole.stderr.splitlines())) == (40, 1)
    video.write_bytes(video.read_bytes()[: int(probe(video, "packet=pos")[20]["pos"]) + 100])
    result = haarcam(video, *JSON, "-o", "out.mkv", status=2)
    frames = records(result.stdout)
    assert frames[:20] == records(whole.stdout)[:20]
    assert f"{name}: it broke off after {len(frames)} frames" in result.stderr
    assert len(times_in("out.mkv")) == len(frames)


@pytest.mark.parametrize(("name", "header_bytes"), [("in.mp4", 0), ("in.avi", 8)])
def test_a_file_that_breaks_off_between_two_frames(name, header_bytes):
    video = encode(small(40), name, f"{NO_B_FRAMES} -movflags +faststart")
    video.write_bytes(video.read_bytes()[: int(probe(video, "packet=pos")[20]["pos"]) - header_bytes])
    assert len(frames_of(video, status=2)) == 20


def test_a_file_that_was_trimmed_without_encoding_is_whole():
    ffmpeg("-ss 0.5 -i", encode(small(40), "in.mp4"), "-t", 1, "-c", "copy", "trimmed.mp4")
    assert len(frames_of("trimmed.mp4")) == len(probe("trimmed.mp4", "frame=pts"))
