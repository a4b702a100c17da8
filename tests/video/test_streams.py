"""Pipes, downloads and live streams."""

import os
from pathlib import Path

import pytest

from clips import H264, JSON, QUIET, encode, frames_of, small, times_in
from programs import PATIENCE, boxes_of, failure, files_in, haarcam, records, running
from servers import download, jpegs, serving
from videos import RATE, drawn_box, read_video, scene

SLOW = ("--scale-factor", 1.005, "--threads", 1, "--backend", "cpu")
ONCE = ("--reconnect", 0)


@pytest.mark.parametrize(("name", "video"), [("-", "in.mkv"), ("/dev/stdin", "in.ts"), ("-", "in.h264")])
def test_a_pipe_gives_every_frame_with_its_own_time(name, video):
    content = encode(small(100), video).read_bytes()
    frames = frames_of(name, input=content, text=False)
    assert [(frame["frame"], frame["time"]) for frame in frames] == [(i, i / RATE) for i in range(100)]


def test_a_named_pipe():
    os.mkfifo("pipe")
    with running("haarcam", "pipe", *JSON) as process:
        Path("pipe").write_bytes(encode(small(9), "in.mkv").read_bytes())
        assert len(records(process.communicate(timeout=PATIENCE)[0])) == 9
    assert process.returncode == 0


def test_a_pipe_that_breaks_off_fails():
    content = encode(small(40), "in.mkv").read_bytes()
    assert (
        b"broke off" in haarcam("-", *QUIET, input=content[: len(content) // 2], text=False, status=2).stderr
    )


def test_live_drops_the_frames_of_a_pipe():
    content = encode([scene(0)] * 99 + [scene(150)], "in.mkv").read_bytes()
    frames = frames_of("-", "--live", *SLOW, input=content, text=False)
    assert len(frames) < 50
    assert (frames[-1]["frame"], frames[-1]["time"]) == (99, 99 / RATE)


def test_a_live_source_drops_old_frames():
    with serving(jpegs([scene(0)] * 199 + [scene(150)]), rate=500) as address:
        frames = frames_of(address, *SLOW, *ONCE, status=2)
    assert len(frames) < 100
    assert frames[-1]["frame"] == 199
    assert boxes_of(frames[-1])[0][0] > 150


def test_a_download_gives_every_frame_and_fails_if_it_breaks_off():
    content = encode(small(60), "in.ts").read_bytes()
    with serving(download(content), scheme="http") as address:
        assert len(frames_of(address)) == 60
    with serving(download(content, len(content) // 376 * 188), scheme="http") as address:
        result = haarcam(address, *JSON, status=2)
    assert 0 < len(records(result.stdout)) < 60
    assert "broke off" in result.stderr


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.avi"])
def test_a_fast_stream_without_times_is_recorded_as_it_came(name):
    with serving(jpegs(small(40)), rate=80) as address:
        frames = frames_of(address, *ONCE, "-o", name, status=2)
    # Frames that arrive together take one of an AVI file's coarse ticks each.
    slack = len(frames) / 300 if name == "out.avi" else 0.002
    assert times_in(name) == pytest.approx([frame["time"] - frames[0]["time"] for frame in frames], abs=slack)


def test_a_stream_that_drops_and_comes_back():
    content = encode([scene(0)] * 10, "in.ts", f"{H264} -bf 0").read_bytes()
    with serving([content], [], [content]) as address:
        result = haarcam(address, *JSON, "-o", "out.mp4", "--reconnect", 2, status=2)
    frames = records(result.stdout)
    assert frames[-1]["frame"] == 19
    lost, again, end = result.stderr.splitlines()
    assert lost == again == f"haarcam: {address}: the stream broke off; reconnecting"
    assert end.endswith("the stream broke off after 20 frames")
    # Each connection's frames keep their own spacing, and the second's begin after two waits.
    delays = [frame["time"] - frame["frame"] / RATE for frame in frames]
    assert delays == pytest.approx([0 if frame["frame"] < 10 else delays[-1] for frame in frames], abs=0.002)
    assert delays[-1] > 0.9
    assert len(times_in("out.mp4")) == len(frames)
    assert drawn_box(read_video("out.mp4")[0][-1])


@pytest.mark.parametrize(
    "spelling",
    [
        "http://admin:hunter2@{}/a",
        "http://admin:a@hunter2@{}/a",
        "http://{}/a?user=admin&password=hunter2&channel=1",
        "http://{}/user=admin_password=hunter2",
        "http://{}/a?access_token=hunter2",
    ],
)
def test_a_password_is_never_printed_or_saved(spelling):
    answer = [b"HTTP/1.1 200 OK\r\n\r\n", *jpegs([scene(0)] * 3)]
    with serving(answer, scheme="http") as address:
        host = address.removeprefix("http://")
        secret, other = spelling.format(host), encode(small(1), "in.mp4")
        saving = ("--summary", "faces.csv", "--crops", "faces", "--reconnect", 0.1)
        results = [haarcam(secret, other, *JSON, *saving, status=2)]
        results += [haarcam(secret, *QUIET, status=2), haarcam("--max-frames", secret, status=2)]
    assert host in results[0].stdout
    assert host in Path("faces.csv").read_text()
    assert not any("hunter2" in result.stdout + result.stderr for result in results)
    assert not any(b"hunter2" in name.encode() + Path(name).read_bytes() for name in files_in("."))


@pytest.mark.parametrize("mistyped", ["rtsp:/admin:hunter2@127.0.0.1/a", "admin:hun/ter2@127.0.0.1"])
def test_nor_is_one_in_a_mistyped_address(mistyped):
    line = failure("haarcam", mistyped, *QUIET)
    assert "admin:***@127.0.0.1" in line
    assert "No such file" in line
