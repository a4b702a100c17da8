"""The video that -o writes."""

import resource
import signal
from pathlib import Path

import numpy as np
import pytest

from clips import H264, JSON, QUIET, encode, ffmpeg, frames_of, probe, size_of, small, times_in, tone
from programs import PATIENCE, failure, files_in, haarcam, limited, records, running
from servers import jpegs, serving
from videos import RATE, drawn_box, read_video, scene, write_video

NAMES = ["out.mp4", "out.mov", "out.mkv", "12:30.avi"]


@pytest.mark.parametrize("name", NAMES)
def test_the_output_has_the_size_and_rate_of_the_source_and_may_be_made_again(name):
    video = write_video([scene(0)] * 6)
    for _ in range(2):
        result = haarcam(video, *QUIET, "-o", name, "--backend", "cpu")
        assert result.stderr == "haarcam: frames 6, faces 1, backend cpu\n"
    frames, rate = read_video(f"./{name}")
    assert (len(frames), frames[0].shape, rate) == (6, (240, 400, 3), RATE)
    assert drawn_box(frames[-1])
    assert b"in.avi" not in Path(name).read_bytes()


@pytest.mark.parametrize("name", NAMES[:3])
@pytest.mark.parametrize("delay", [0, 3])
def test_every_frame_keeps_its_time_beside_the_copied_sound(name, delay):
    uneven = f"-vf settb=1/100,setpts=({delay}+N*N/100)/TB -fps_mode passthrough -enc_time_base 1/100"
    video = encode(small(20), "in.mp4", f"{tone(8)} {uneven} {H264}")
    haarcam(video, *QUIET, "-o", name)

    def times_after_the_sound(path):
        return np.array(times_in(path)) - times_in(path, "a")[0]

    assert len(set(np.diff(times_in(video)).round(3))) > 10
    assert times_after_the_sound(name) == pytest.approx(times_after_the_sound(video), abs=0.002)
    sound, copy = (
        [one["data_hash"] for one in probe(path, "packet=data_hash", "a")] for path in (video, name)
    )
    assert copy == sound


@pytest.mark.parametrize("name", NAMES)
def test_the_sound_of_a_broadcast_is_copied(name):
    video = encode(small(20), "in.ts", f"{tone(1)} {H264} -c:a aac")
    haarcam(video, *QUIET, "-o", name)
    assert len(probe(name, "frame=nb_samples", "a")) == len(probe(video, "frame=nb_samples", "a"))


def test_sound_that_the_format_cannot_hold_is_left_out_with_a_word():
    video = encode(small(5), "in.mkv", f"{tone(1)} {H264} -c:a pcm_mulaw")
    assert "out.mp4 will be silent" in haarcam(video, *QUIET, "-o", "out.mp4").stderr
    assert len(times_in("out.mp4")) == 5
    haarcam(video, *QUIET, "-o", "out.mkv")
    assert probe("out.mkv", "stream=codec_name", "a") == [{"codec_name": "pcm_mulaw"}]


@pytest.mark.parametrize("name", ["out.mp4", "out.avi"])
def test_quality_buys_faithfulness_with_size(name):
    video = write_video([scene(0)[::-1, :399].copy()] * 2)
    sizes, errors = [], []
    for quality in (20, 100):
        haarcam(video, *QUIET, "-o", name, "--quality", quality)
        sizes.append(Path(name).stat().st_size)
        errors.append(np.abs(read_video(name)[0][0].astype(int) - read_video(video)[0][0]).mean())
    assert sizes[0] < sizes[1]
    assert errors[1] < min(errors[0], 3)


def test_a_size_that_is_odd_is_rounded_down():
    haarcam(encode(small(2)[:, :47, :61], "in.nut", "-c:v rawvideo"), *QUIET, "-o", "out.mp4")
    assert size_of("out.mp4") == (60, 46)


def test_another_video_is_replaced_only_with_force():
    video, holiday = encode(small(2), "in.mp4"), encode(small(9), "holiday.mp4")
    content = holiday.read_bytes()
    assert "--force" in failure("haarcam", video, *QUIET, "-o", holiday)
    assert holiday.read_bytes() == content
    haarcam(video, *QUIET, "-o", holiday, "--force")
    assert len(times_in(holiday)) == 2


def test_a_source_that_fails_leaves_the_earlier_recording():
    haarcam(encode(small(2), "in.mp4"), *QUIET, "-o", "out.mp4")
    failure("haarcam", "missing.mp4", *QUIET, "-o", "out.mp4")
    assert len(times_in("out.mp4")) == 2


def test_a_video_made_from_a_recording_is_the_users():
    video = encode(small(2), "in.mp4")
    haarcam(video, *QUIET, "-o", "marked.mp4")
    ffmpeg("-i marked.mp4 -vf hflip edited.mp4")
    assert b"Recorded by haarcam" in Path("edited.mp4").read_bytes()
    assert "--force" in failure("haarcam", video, *QUIET, "-o", "edited.mp4")


@pytest.mark.parametrize("source", ["./in.mp4", "link.mp4", "twin.mp4", "file://{}", "-", "/dev/stdin"])
def test_the_source_is_never_replaced(source):
    video = encode(small(2), "in.mp4")
    Path("link.mp4").symlink_to(video)
    Path("twin.mp4").hardlink_to(video)
    with video.open("rb") as file:
        arguments = (source.format(video.resolve()), *QUIET, "-o", "new/../in.mp4", "--force")
        assert "it is one of the inputs" in failure("haarcam", *arguments, stdin=file)


@pytest.mark.parametrize(
    ("name", "signals"),
    [
        ("out.mp4", [signal.SIGINT]),
        ("out.mp4", [signal.SIGINT, signal.SIGINT]),
        ("out.mp4", [signal.SIGHUP]),
        *((name, [signal.SIGKILL]) for name in ("out.mp4", "out.mkv", "out.avi")),
    ],
)
def test_however_it_is_stopped_it_leaves_a_playable_file(name, signals):
    with (
        serving(jpegs([scene(0)] * 16), rate=10, stall=True) as address,
        running("haarcam", address, *JSON, "-o", name) as process,
    ):
        frames = 1
        while records(process.stdout.readline())[0]["frame"] < 15:
            frames += 1
        for number in signals:
            process.send_signal(number)
        assert process.wait(PATIENCE) == -signals[0]
    assert files_in(".") == [name]
    assert drawn_box(read_video(name)[0][-1])
    if signals in ([signal.SIGINT], [signal.SIGHUP]):
        assert len(times_in(name)) == frames


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.avi"])
def test_a_failed_write_is_an_error_and_keeps_what_was_written(name):
    video = encode(small(300), "in.mkv")
    haarcam(video, *QUIET, "-o", name)
    limit = limited(resource.RLIMIT_FSIZE, Path(name).stat().st_size // 2)
    assert f"cannot write {name}" in failure("haarcam", video, *QUIET, "-o", name, **limit)
    assert files_in(".") == ["in.mkv", name]
    assert len(frames_of(name, "--max-frames", 50)) == 50
