"""What haarcam finds, prints and saves. tests/track has the rules for ids."""

import csv
import os
import re
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest

from clips import JSON, QUIET, encode, frames_of, ids_from_the_left, luma_of, size_of, small
from programs import CASCADES, boxes_of, failure, files_in, haarcam, opencv_boxes, read, records, write
from videos import RATE, scene, write_video


def two_faces(path="in.mp4"):
    """The one on the right is there from the start, and the other from frame 8."""
    return encode([scene(right=True)] * 8 + [scene(3 * i, right=True) for i in range(8)], path)


def table(path):
    with Path(path).open(newline="") as file:
        return list(csv.DictReader(file))


def test_every_frame_has_opencvs_boxes_for_its_luma():
    video = encode((scene(4 * i) for i in range(5)), "in.mp4")
    frames = frames_of(video)
    assert [(frame["frame"], frame["time"]) for frame in frames] == [(i, i / RATE) for i in range(5)]
    assert [boxes_of(frame) for frame in frames] == [opencv_boxes(luma) for luma in luma_of(video)]


def test_equalize_and_biggest():
    video = encode([scene(0, right=True) // 4], "in.mp4")
    expected = opencv_boxes(cv2.equalizeHist(luma_of(video)[0]))
    assert boxes_of(*frames_of(video, "--equalize")) == expected
    assert boxes_of(*frames_of(video, "--equalize", "--biggest")) == [max(expected, key=lambda box: box[2])]
    assert len(expected) > 1


def test_a_face_on_its_side_is_followed_with_its_eyes():
    video = write_video(np.rot90(scene(4 * i)).copy() for i in range(3))
    frames = frames_of(video, "--angles", "0,-90", "--within", "eye", "--min-size", 70)
    seen = [(one["id"], one["angle"], len(one["parts"])) for frame in frames for one in frame["detections"]]
    assert seen == [(1, -90, 2)] * 3


def test_every_finds_a_new_face_at_the_next_whole_scan():
    frames = frames_of(two_faces(), "--every", 5, "--min-size", 50)
    assert [len(frame["detections"]) for frame in frames] == [1] * 10 + [2] * 6
    assert ids_from_the_left(frames[-1]) == [2, 1]


def test_mot_lines_count_from_one():
    video = two_faces()
    first = next(frame for frame in frames_of(video) if 2 in ids_from_the_left(frame))
    (face,) = (one for one in first["detections"] if one["id"] == 2)
    lines = haarcam(video, *QUIET, "--format", "mot").stdout.splitlines()
    rows = [[int(field) for field in line.split(",")] for line in lines]
    box = [face["x"] + 1, face["y"] + 1, face["width"], face["height"]]
    assert next(row for row in rows if row[1] == 2) == [9, 2, *box, face["neighbors"], -1, -1, -1]
    assert [row[:2] for row in rows[-2:]] == [[16, 1], [16, 2]]


def test_the_summary_has_each_faces_times_and_best_frame():
    frames = frames_of(two_faces("=in.mp4"), "--summary", "faces.csv")
    rows = table("faces.csv")
    spans = [[row[key] for key in ("source", "id", "first_time", "last_frame", "sightings")] for row in rows]
    assert spans == [["./=in.mp4", "1", "0.000", "15", "16"], ["./=in.mp4", "2", "0.400", "15", "8"]]
    sightings = [(frame["frame"], one) for frame in frames for one in frame["detections"] if one["id"] == 2]
    number, best = max(sightings, key=lambda sighting: sighting[1]["neighbors"])
    assert [int(rows[1][f"best_{key}"]) for key in ("frame", "x")] == [number, best["x"]]


def test_a_summary_replaces_only_a_summary():
    arguments = (encode(small(2), "in.mp4"), *QUIET, "--summary", "faces.csv")
    Path("faces.csv").write_text("mine")
    assert "--force" in failure("haarcam", *arguments)
    assert Path("faces.csv").read_text() == "mine"
    haarcam(*arguments, "--force")
    haarcam(*arguments)
    assert table("faces.csv") == []


def test_an_edited_summary_is_the_users():
    arguments = (encode([scene(0)] * 3, "in.mp4"), *QUIET, "--summary", "faces.csv")
    try:
        os.setxattr("in.mp4", "user.trial", b"")
    except OSError:
        pytest.skip("this file system has no extended attributes")
    haarcam(*arguments)
    edited = Path("faces.csv").read_text().replace("in.mp4", "Anna")
    Path("faces.csv").write_text(edited)
    assert "--force" in failure("haarcam", *arguments)
    assert Path("faces.csv").read_text() == edited


def test_a_crop_is_the_unmarked_face_in_its_clearest_frame():
    blurred = cv2.GaussianBlur(scene(0), (0, 0), 4)
    video = encode([blurred] * 8 + [scene(0)] + [blurred] * 2, "talk.mp4")
    haarcam(video, *QUIET, "--crops", "faces", "-o", "out.avi", "--summary", "faces.csv")
    assert files_in("faces") == ["talk-face1.jpg"]
    crop = read("faces/talk-face1.jpg")
    sharp, soft = (cv2.matchTemplate(one, crop, cv2.TM_SQDIFF_NORMED).min() for one in (scene(0), blurred))
    assert (sharp < soft) == (table("faces.csv")[0]["best_frame"] == "8")
    assert min(sharp, soft) < 0.005


def test_crops_are_named_after_what_the_cascade_finds():
    Path("head.xml").write_bytes((CASCADES / "haarcascade_frontalface_alt2.xml").read_bytes())
    haarcam(encode([scene(0)] * 6, "talk.mp4"), "--no-window", "--cascade", "head.xml", "--crops", "out")
    assert files_in("out") == ["talk-head1.jpg"]


def test_crops_replace_only_those_of_the_same_video():
    Path("other").mkdir()
    video, namesake = two_faces("talk.mp4"), encode([scene(0)], "other/talk.mp4")
    mine = write("faces/talk-face2.jpg", scene()).read_bytes()
    haarcam(video, *QUIET, "--crops", "faces")
    haarcam(namesake, *QUIET, "--crops", "faces")
    assert files_in("faces") == ["talk-2-face1.jpg", "talk-2-face2.jpg", "talk-3-face1.jpg", "talk-face2.jpg"]
    haarcam(video, *QUIET, "--crops", "faces", "--max-frames", 8)
    assert files_in("faces") == ["talk-2-face1.jpg", "talk-3-face1.jpg", "talk-face2.jpg"]
    assert Path("faces/talk-face2.jpg").read_bytes() == mine
    assert b"talk" not in Path("faces/talk-2-face1.jpg").read_bytes()


def test_the_crops_of_a_stream_are_never_replaced():
    content = encode([scene(0)], "in.mkv").read_bytes()
    for _ in range(2):
        haarcam("-", *QUIET, "--crops", "faces", input=content, text=False)
    assert files_in("faces") == ["stream-2-face1.jpg", "stream-face1.jpg"]


def test_several_sources_give_what_each_gives_alone_and_a_bad_one_stops_none():
    names = [str(two_faces('a "1".mp4')), str(encode([scene(0)] * 3, "b.mkv"))]
    result = haarcam(*JSON, names[0], "missing.mp4", names[1], "--summary", "faces.csv", status=2)
    for name in names:
        own = [record for record in records(result.stdout) if record["source"] == name]
        assert own == [{"source": name, **frame} for frame in frames_of(name)]
    assert "missing.mp4: No such file" in result.stderr
    assert "b.mkv: frames 3, faces 1" in result.stderr
    assert [row["source"] for row in table("faces.csv")] == [names[0], names[0], names[1]]
    lines = haarcam(*QUIET, *names, "--format", "mot").stdout.splitlines()
    assert {row[10] for row in csv.reader(lines)} == set(names)


def test_more_files_than_are_read_at_once():
    video = encode(small(2), "in.mp4")
    names = [shutil.copy(video, f"{number:02}.mp4") for number in range(20)]
    assert sorted(record["source"] for record in frames_of(*names)) == sorted(names * 2)


def test_stats():
    lines = haarcam(encode(small(9), "in.mp4"), *QUIET, "--stats", "--backend", "cpu").stderr.splitlines()
    assert [re.sub(r"\d+\.\d+", "N", line) for line in lines] == [
        "haarcam: frames 9, faces 0, backend cpu",
        "haarcam: N frames a second, 0 dropped, decoded in software, search N ms a frame",
        "haarcam: in all: N frames a second, N ms of processor time a frame",
    ]


def test_size_and_max_frames():
    frames = frames_of(write_video([scene(0)] * 6), "--size", 200, "--max-frames", 4, "-o", "out.avi")
    assert [40 < boxes_of(frame)[0][2] < 55 for frame in frames] == [True] * 4
    assert size_of("out.avi") == (200, 120)


def test_without_a_display_it_says_so_and_goes_on():
    result = haarcam(write_video([scene(0)] * 2), "--format", "json")
    assert "no display" in result.stderr
    assert len(records(result.stdout)) == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["9999"], "camera 9999: there is no /dev/video9999"),
        (["/dev/null"], "not a camera"),
        (["missing.mp4", "-o", "out.mp4", "--summary", "out.csv"], "No such file"),
        (["notes.mp4"], "not a video"),
        (["."], "Is a directory"),
        (["in.avi", "-o", "out.txt"], "name a .mp4"),
        (["in.avi", "-o", "out.mp4", "--summary", "./out.mp4"], "-o names it too"),
        (["in.avi", "in.avi", "-o", "out.mp4"], "one source"),
        (["in.avi", "--format", "csv"], "use json or mot"),
        (["in.avi", "--size", 0], "--size"),
        (["in.avi", "--max-frames", 0], "--max-frames"),
        (["in.avi", "--every", 0], "--every"),
        (["in.avi", "--scale-factor", 1], "scale-factor"),
        (["in.avi", "-o", "out.mp4", "--quality", 101], "--quality"),
    ],
)
def test_a_failure_is_one_line(arguments, words):
    write_video([scene()])
    Path("notes.mp4").write_text("notes")
    assert words in failure("haarcam", "--no-window", *arguments)
    assert files_in(".") == ["in.avi", "notes.mp4"]


def test_a_full_disk_under_standard_output():
    with Path("/dev/full").open("w") as full:
        assert "No space left" in failure("haarcam", write_video([scene()]), *JSON, stdout=full)
