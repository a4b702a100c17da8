"""haarcam's window and keys."""

import contextlib
import itertools
import os
import time
from pathlib import Path

import pytest

from clips import encode, small
from programs import BUILD, PATIENCE, haarcam, read, records, running, wait_for
from screen import Window, virtual_screen
from servers import jpegs, serving
from videos import RATE, drawn_box, read_video, scene, write_video

SHOWN = ("--cascade", "frontalface_alt2", "--format", "json")


@pytest.fixture
def display(monkeypatch):
    with virtual_screen() as name:
        monkeypatch.setenv("DISPLAY", name)
        yield name


@contextlib.contextmanager
def watching(display, *arguments):
    """haarcam on a live source, once its window shows a box."""
    with (
        serving(jpegs(itertools.repeat(scene(0), 2000))) as address,
        Path("frames.json").open("w") as frames,
        running("haarcam", address, *SHOWN, *arguments, stdout=frames) as process,
    ):
        window = Window(display)
        wait_for(lambda: drawn_box(window.screenshot()))
        yield process, window


def frames_done():
    return Path("frames.json").read_text().count("\n")


def next_message(process):
    return next(line for line in process.stderr if line.startswith("haarcam: "))


def pause(window):
    """OpenCV keeps only the last of the keys that arrive together, so this waits until the key is obeyed."""
    wait_for(lambda: frames_done() > 3 and window.screenshot()[-28:, -80:].max() > 100)
    hint = window.screenshot()[-28:, -80:].tolist()
    window.press("space")
    wait_for(lambda: window.screenshot()[-28:, -80:].tolist() != hint)


@pytest.mark.usefixtures("display")
def test_a_file_plays_every_frame_and_ends():
    result = haarcam(write_video([scene(0)] * 10), "--format", "json")
    assert "no display" not in result.stderr
    assert [frame["frame"] for frame in records(result.stdout)] == list(range(10))


def test_a_display_that_does_not_work_counts_as_none(monkeypatch):
    with virtual_screen() as name:
        monkeypatch.setenv("DISPLAY", name + ".7")  # Our own server, which has no such screen.
        assert "no display" in haarcam(write_video([scene(0)])).stderr


def test_opencv_built_with_gtk_plays_on_until_the_window_is_closed(display, monkeypatch):
    monkeypatch.setenv("LD_PRELOAD", str(BUILD / "tests/video/libfake_gtk.so"))
    monkeypatch.setenv("ASAN_OPTIONS", os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0")
    with watching(display) as (process, window):
        wait_for(lambda: frames_done() > 5)
        assert process.poll() is None
        window.close()
        assert process.wait(PATIENCE) == 0
    assert frames_done() < 2000


@pytest.mark.parametrize("way", ["q", "Escape", "close", "close while paused"])
def test_quitting_leaves_a_playable_file(display, way):
    with watching(display, "-o", "out.mp4") as (process, window):
        if way == "close while paused":
            pause(window)
        if way.startswith("close"):
            window.close()
        else:
            window.press(way)
        assert process.wait(PATIENCE) == 0
    assert drawn_box(read_video("out.mp4")[0][-1])


def test_pause_snapshot_and_going_on_at_the_newest_frame(display):
    Path("haarcam-001.png").write_text("taken")
    with watching(display) as (process, window):
        pause(window)
        window.press("s")
        assert next_message(process) == "haarcam: saved haarcam-002.png\n"
        paused_at = frames_done()
        time.sleep(1)
        assert frames_done() == paused_at
        window.press("space")
        wait_for(lambda: frames_done() > paused_at)
    before, after = records(Path("frames.json").read_text())[paused_at - 1 : paused_at + 1]
    assert after["frame"] > before["frame"] + 1
    snapshot = read("haarcam-002.png")
    assert snapshot.shape == (240, 400, 3)
    assert drawn_box(snapshot)
    assert Path("haarcam-001.png").read_text() == "taken"


def test_the_status_bar_and_the_keys_show(display):
    with watching(display) as (_, window):
        bar = window.screenshot()[-28:]
        assert bar.mean() < 60
        assert bar.max() > 200
        for shown in (True, False):
            window.press("h")
            wait_for(lambda shown=shown: (window.screenshot()[15, 300].max() < 60) == shown)


def test_switching_the_backend_works_or_says_why_not(display):
    has_gpu = "cuda: none" not in haarcam("--version").stdout
    with watching(display, "--backend", "cpu") as (process, window):
        window.press("g")
        message = next_message(process)
        assert "switched to cuda" in message if has_gpu else "CUDA" in message or "GPU" in message
        done = frames_done()
        wait_for(lambda: frames_done() > done)


def test_the_arrow_keys_seek_in_a_file(display):
    video = encode(small(90 * RATE), "in.mp4")
    with (
        Path("frames.json").open("w") as frames,
        running("haarcam", video, *SHOWN, stdout=frames),
    ):
        window = Window(display)
        pause(window)
        for key in ("Right", "Right", "Left"):
            done = frames_done()
            window.press(key)
            wait_for(lambda done=done: frames_done() > done)
    start, *landings = records(Path("frames.json").read_text())[-4:]
    assert [one["frame"] - start["frame"] for one in landings] == [5 * RATE, 10 * RATE, 5 * RATE]
    assert [one["time"] for one in landings] == [one["frame"] / RATE for one in landings]


def test_the_arrow_keys_neither_quit_nor_save_in_a_stream(display):
    with watching(display) as (process, window):
        for key in ("Left", "Right"):
            window.press(key)
            assert next_message(process) == "haarcam: only a file can seek\n"
