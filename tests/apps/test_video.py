"""haarcam without a window."""

import resource
import signal
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

from programs import (
    PATIENCE,
    PIPES,
    boxes_of,
    command,
    failure,
    files_in,
    haarcam,
    limited,
    opencv_boxes,
    records,
    running,
)
from videos import RATE, drawn_box, live_source, read_video, scene, write_video

JSON = ("--no-window", "--format", "json")


def frames_of(*arguments, **options):
    return records(haarcam(*JSON, *arguments, **options).stdout)


def ids_from_the_left(frame):
    return [one["id"] for one in sorted(frame["detections"], key=lambda one: one["x"])]


def test_a_face_on_its_side_is_followed_with_its_eyes():
    video = write_video(np.rot90(scene(4 * i)).copy() for i in range(3))
    frames = frames_of(video, "--angles", "0,-90", "--within", "eye", "--min-size", 70)
    seen = [(one["id"], one["angle"], len(one["parts"])) for frame in frames for one in frame["detections"]]
    assert seen == [(1, -90, 2)] * 3


def test_every_frame_of_a_file_has_opencvs_boxes():
    video = write_video(scene(4 * i) for i in range(8))
    frames = frames_of(video)
    assert [(frame["frame"], frame["time"]) for frame in frames] == [(i, i / RATE) for i in range(8)]
    assert [boxes_of(frame) for frame in frames] == [opencv_boxes(image) for image in read_video(video)[0]]


def test_faces_keep_their_ids():
    moving = [scene(6 * i, right=i >= 2) for i in range(6)]
    short_gap, long_gap = [scene(right=True)] * 10, [scene(right=True)] * 2 * RATE
    both = [scene(30, right=True)]
    frames = frames_of(write_video(moving + short_gap + both + long_gap + both), "--min-size", 50)
    expected = [[1]] * 2 + [[1, 2]] * 4 + [[2]] * 10 + [[1, 2]] + [[2]] * 2 * RATE + [[3, 2]]
    assert [ids_from_the_left(frame) for frame in frames] == expected


def test_a_weak_detection_gets_its_id_when_seen_again():
    video = write_video([scene(0), scene(), scene(), scene(0), scene(0)])
    frames = frames_of(video, "--scale-factor", 1.5, "--min-neighbors", 1, "--min-size", 60)
    assert [ids_from_the_left(frame) for frame in frames] == [[None], [], [], [None], [1]]


def test_boxes_neither_jitter_nor_blink():
    shaking = [scene(20 + 4 * (i % 2)) for i in range(10)]
    frames = frames_of(write_video([*shaking, scene(), *shaking[:1], *[scene()] * 10]), "-o", "out.avi")
    drawn = [drawn_box(image) for image in read_video("out.avi")[0]]
    raw_steps = np.abs(np.diff([boxes_of(frame)[0][0] for frame in frames[:10]]))
    assert np.abs(np.diff([box[0] for box in drawn[:10]])).sum() < raw_steps.sum() / 2
    assert frames[10]["detections"] == []
    assert drawn[10] is not None
    assert drawn[-1] is None


@pytest.mark.parametrize("name", ["out.mp4", "out.mov", "out.mkv", "12:30.avi"])
def test_the_output_has_the_size_and_rate_of_the_source(name):
    result = haarcam(write_video([scene(0)] * 6), "--no-window", "-o", name)
    assert result.stderr == "haarcam: frames 6, faces 1, backend cpu\n"
    frames, rate = read_video(f"./{name}")
    assert (len(frames), frames[0].shape, rate) == (6, (240, 400, 3), RATE)
    assert drawn_box(frames[-1])
    assert len(frames_of(name)) == 6


@pytest.mark.parametrize("turn", [1, -1])
def test_a_portrait_video_from_a_phone_is_upright(turn):
    film = bytearray(Path(write_video([np.rot90(scene(0), turn)], "phone.mov")).read_bytes())
    matrix = film.rindex(b"tkhd") + 44
    struct.pack_into(">5i", film, matrix, 0, turn << 16, 0, -turn << 16, 0)
    Path("phone.mov").write_bytes(film)
    assert ids_from_the_left(*frames_of("phone.mov")) == [1]


def test_a_file_that_is_cut_short_gets_a_warning():
    video = Path(write_video([scene()] * 40))
    video.write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    assert "may be cut short" in haarcam(video, "--no-window").stderr


def test_size_and_max_frames():
    assert len(frames_of(write_video([scene(0)] * 6), "--size", 200, "--max-frames", 4, "-o", "out.avi")) == 4
    assert np.shape(read_video("out.avi")[0]) == (4, 120, 200, 3)


def test_without_a_display_it_says_so_and_goes_on():
    result = haarcam(write_video([scene(0)] * 2), "--format", "json")
    assert "no display" in result.stderr
    assert len(records(result.stdout)) == 2


def test_a_live_source_drops_old_frames():
    slow = ("--scale-factor", 1.002, "--threads", 1, "--backend", "cpu")
    with live_source([scene(0)] * 299 + [scene(150)], rate=300) as address:
        frames = frames_of(address, *slow, status=2)
    assert len(frames) < 150
    assert frames[-1]["frame"] == 299
    assert boxes_of(frames[-1])[0][0] > 150


def test_a_source_that_breaks_off_leaves_a_playable_file():
    with live_source([scene(0)] * 30) as address:
        assert "broke off after 30 frames" in failure("haarcam", address, "--no-window", "-o", "out.mp4")
    assert drawn_box(read_video("out.mp4")[0][-1])


def test_ctrl_c_leaves_a_playable_file_even_while_the_source_stalls():
    with (
        live_source([scene(0)] * 40, rate=100, stall=True) as address,
        running("haarcam", address, *JSON, "-o", "out.mp4") as process,
    ):
        while records(process.stdout.readline())[0]["frame"] < 39:
            pass
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == -signal.SIGINT
        assert "broke off" not in process.stderr.read()
    assert files_in(".") == ["out.mp4"]
    assert drawn_box(read_video("out.mp4")[0][-1])


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["9999"], "camera 9999: there is no /dev/video9999"),
        (["/dev/null"], "not a camera"),
        (["missing.mp4"], "No such file"),
        (["notes.mp4"], "not a video"),
        (["in.avi", "-o", "./in.avi"], "it is the input"),
        (["in.avi", "-o", "out.txt"], "name a .mp4"),
        (["in.avi", "--format", "csv"], "use json"),
        (["in.avi", "--size", 0], "--size"),
        (["in.avi", "--max-frames", 0], "--max-frames"),
    ],
)
def test_a_failure_is_one_line(arguments, words):
    write_video([scene()])
    Path("notes.mp4").write_text("notes")
    assert words in failure("haarcam", "--no-window", *arguments)
    assert files_in(".") == ["in.avi", "notes.mp4"]


@pytest.mark.parametrize("name", ["out.mp4", "out.mkv", "out.avi"])
def test_a_failed_write_is_an_error_and_leaves_no_file(name):
    video = write_video(scene(9 * i) for i in range(12))
    line = failure("haarcam", video, "--no-window", "-o", name, **limited(resource.RLIMIT_FSIZE, 8000))
    assert f"cannot write {name}" in line
    assert files_in(".") == [video]


def test_recording_stops_in_time_when_the_disk_fills():
    if subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "."], check=False).returncode != 0:
        pytest.skip("a small disk of our own needs a mount namespace")
    script = 'mkdir disk; mount -t tmpfs -o size=16500k none disk; "$@"; status=$?; cp disk/* .; exit $status'
    noise = np.random.default_rng(1).integers(100, 116, (60, 240, 400, 3), np.uint8)
    program = command("haarcam", write_video(noise), "--no-window", "-o", "disk/out.avi")
    result = subprocess.run(["unshare", "-rm", "sh", "-c", script, "sh", *program], check=False, **PIPES)
    assert result.returncode == 2
    assert "the disk is nearly full" in result.stderr
    assert 0 < len(read_video("out.avi")[0]) < 60


def test_a_full_disk_under_standard_output():
    with Path("/dev/full").open("w") as full:
        assert "No space left" in failure("haarcam", write_video([scene()]), *JSON, stdout=full)
