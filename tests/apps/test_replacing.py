"""A picture replaces only what we wrote, and in a folder only the result of the same input."""

import os
from pathlib import Path

import numpy as np
import pytest

from programs import PATIENCE, boxes, face, failure, files_in, haardetect, read, records, running, write

RAW = ("--min-neighbors", 0)


def contents(folder="."):
    return {name: Path(folder, name).read_bytes() for name in files_in(folder)}


def heights(folder):
    return {name: len(read(Path(folder, name))) for name in files_in(folder)}


def written(*arguments, **options):
    """The files that the JSON output names."""
    names = []
    for record in records(haardetect("--format", "json", *arguments, **options).stdout):
        names += [one["crop"] for one in record["detections"] if "crop" in one]
        names += [record["output"]] if "output" in record else []
    return names


@pytest.mark.parametrize("output", ["mine.jpg", "new/../mine.jpg", "link.jpg"])
def test_a_users_file_is_replaced_only_by_force(photo, output):
    mine = write("mine.jpg", face()[:50])
    Path("link.jpg").symlink_to(mine)
    before = contents()
    result = haardetect("-o", output, photo, status=2)
    assert "--force" in result.stderr
    assert result.stdout == haardetect(photo).stdout != ""
    assert contents() == before
    haardetect("-o", output, photo, "--force")
    assert len(read(mine)) == 192
    assert Path("link.jpg").is_symlink()


@pytest.mark.parametrize("name", ["m.jpg", "m.png", "m.webp", "m.tif"])
def test_our_picture_is_replaced_until_it_is_edited(photo, name):
    haardetect(write("other.png", face()[:50]), "-o", name)
    assert written(photo, "-o", name) == [name]
    assert len(read(name)) == 192
    edited = bytearray(Path(name).read_bytes())
    edited[len(edited) // 2] ^= 1
    Path(name).write_bytes(edited)
    assert "not a result of ours" in failure("haardetect", photo, "-o", name)


def test_an_empty_file_may_be_the_output(photo):
    Path("made_by_mktemp.png").touch()
    assert written(photo, "-o", "made_by_mktemp.png") == ["made_by_mktemp.png"]


@pytest.mark.parametrize("extension", ["jpg", "png", "webp", "tif"])
def test_the_mark_is_xmp_and_does_not_depend_on_any_path(photo, extension):
    elsewhere = write("private/anna.png", face())
    haardetect(photo, "-o", f"a.{extension}")
    haardetect(elsewhere.resolve(), "-o", f"private/b.{extension}")
    content = Path(f"a.{extension}").read_bytes()
    assert content == Path(f"private/b.{extension}").read_bytes()
    assert b'xmp:CreatorTool="haardetect"' in content
    assert haardetect(f"a.{extension}").stderr == ""


def test_permissions_are_kept_and_read_only_is_respected(photo):
    marked = Path(*written(photo, "-o", "out"))
    marked.chmod(0o600)
    assert written(photo, "-o", "out") == [str(marked)]
    assert marked.stat().st_mode & 0o777 == 0o600
    marked.chmod(0o440)
    assert "read-only" in failure("haardetect", photo, "-o", marked)
    assert written(photo, "-o", "out") == ["out/face-2.png"]
    assert written(photo, "-o", marked, "--force") == [str(marked)]
    assert marked.stat().st_mode & 0o777 == 0o440


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize("output", ["face.png", "link.png", "twin.png", "new/../face.png"])
def test_an_input_is_never_overwritten(photo, output, force):
    before = photo.read_bytes()
    Path("link.png").symlink_to(photo)
    os.link(photo, "twin.png")
    assert "one of the inputs" in failure("haardetect", photo, "-o", output, *force)
    with photo.open() as file:
        assert "one of the inputs" in failure("haardetect", "-", "-o", photo, *force, stdin=file)
    assert written(photo, "-o", ".", *force) == ["./face-2.png"]
    assert photo.read_bytes() == before


def test_in_a_folder_a_taken_name_gives_way_to_a_free_one():
    write("card/IMG.jpg", face())
    for name in ("IMG.jpg", "IMG-face7.jpg", "IMG-2.jpg"):
        write(f"Pictures/{name}", face()[:50])
    before = contents("Pictures")
    arguments = ("card", "-o", "Pictures", "--crops", "Pictures")
    for _ in range(2):
        assert written(*arguments) == ["Pictures/IMG-2-face1.jpg", "Pictures/IMG-3.jpg"]
        assert before.items() < contents("Pictures").items()
        assert len(files_in("Pictures")) == 5
    assert written(*arguments, "--force") == ["Pictures/IMG-face1.jpg", "Pictures/IMG.jpg"]
    assert files_in("Pictures") == ["IMG-2.jpg", "IMG-face1.jpg", "IMG-face7.jpg", "IMG.jpg"]


def test_equal_names_never_collide():
    names = ["one/a.jpg", "two/a.jpg", "two/a-2.jpg", "two/a.bmp", "tree/deep/a.jpg"]
    for extra, name in enumerate(names):
        write(name, face()[: 180 + extra])
    expected = {"a.jpg": 180, "a-3.jpg": 181, "a-2.jpg": 182, "a.bmp.jpg": 183, "deep/a.jpg": 184}
    for inputs in ([*names[:4], "tree"], ["tree", *names[3::-1]]):
        haardetect(*inputs, "-o", "out", "--crops", "faces")
        assert heights("out") == expected
        assert len(files_in("faces")) == 5


def test_copies_of_a_photo_keep_a_result_each():
    copies = [write(f"{year}/x.png", face()) for year in (2023, 2024)]
    for inputs in (copies, copies, copies[1:]):
        haardetect(*inputs, "--crops", "faces")
        assert files_in("faces") == ["x-2-face1.png", "x-face1.png"]


def test_a_crop_and_a_marked_picture_never_collide(photo):
    other = write("face-face1.png", face()[:190])
    names = written(photo, other, "-o", "out", "--crops", "out", "--force")
    assert len(set(names)) == len(files_in("out")) == 4
    assert "a crop has that name" in failure(
        "haardetect", photo, "--crops", "new", "-o", "new/face-face1.png"
    )


@pytest.mark.parametrize("paths", [("2023/x.png", "2024/x.png"), ("card/x.png", "card/x.png")])
def test_a_later_run_keeps_the_results_of_another_photo_of_that_name(paths):
    expected = {}
    for path, image, name in zip(paths, (face(), face() // 2), ("x-face1.png", "x-2-face1.png"), strict=True):
        write(path, image)
        ((x, y, width, height),) = boxes(path)
        for _ in range(2):
            assert written("--files-from", "-", "--crops", "faces", input=path) == [f"faces/{name}"]
        expected[name] = image[y : y + height, x : x + width]
    assert files_in("faces") == sorted(expected)
    assert all(np.array_equal(read(f"faces/{name}"), crop) for name, crop in expected.items())


def test_runs_side_by_side_keep_each_others_results():
    # The first run has listed the folder when it waits for x.png, and so takes that name for free.
    first = write("first.png", face())
    os.mkfifo("x.png")
    with running("haardetect", first, "x.png", "-o", "out", "--threads", 1) as process:
        process.stdout.readline()
        haardetect(write("other/x.png", face()[:50]), "-o", "out")
        Path("x.png").write_bytes(first.read_bytes())
        assert process.wait(PATIENCE) == 0
    assert heights("out") == {"first.png": 192, "x.png": 50, "x-2.png": 192}


def test_a_rerun_leaves_none_of_its_inputs_stale_crops(photo):
    others = written(write("other/face.png", face() // 2), "--crops", "faces", *RAW)
    assert len(written(photo, "--crops", "faces", *RAW)) > 10
    moved = write("moved/face.png", face())
    assert written(moved, "--crops", "faces") == ["faces/face-2-face1.png"]
    assert {f"faces/{name}" for name in files_in("faces")} == {*others, "faces/face-2-face1.png"}
    assert written(photo, "--crops", "faces", "--min-neighbors", 1000) == []
    assert {f"faces/{name}" for name in files_in("faces")} == set(others)


def test_a_rerun_leaves_a_crop_that_the_user_has_changed(photo):
    haardetect(photo, "--crops", "faces", *RAW)
    write("faces/face-face3.png", face()[:50])
    assert written(photo, "--crops", "faces") == ["faces/face-2-face1.png"]
    assert files_in("faces") == ["face-2-face1.png", "face-face3.png"]


@pytest.mark.parametrize("folder", ["V", "V/best"])
def test_our_pictures_are_no_inputs_where_they_are_written_but_the_users_are(folder):
    inputs = [str(write("V/a.jpg", face())), str(write("V/best/b.png", face()))]
    arguments = ("--format", "json", "--crops", folder, "-o", folder, "--margin", 0.5)
    first = haardetect("V", *arguments)
    assert [record["file"] for record in records(first.stdout)] == inputs
    after_one = contents()
    second = haardetect("V", *arguments)
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert contents() == after_one
    assert len(records(haardetect("V", "--format", "json").stdout)) == 6


def test_passing_over_a_named_result_is_told(photo):
    (crop,) = written(photo, "--crops", ".", "--margin", 0.5)
    assert "(1 passed over)" in haardetect(photo, crop, "--crops", ".").stderr
    assert written(crop, "--crops", ".") == ["./face-face1-face1.png"]


def test_a_named_folder_of_earlier_results_is_not_passed_over_in_silence(photo):
    haardetect(photo, "--crops", "avatars")
    assert "(1 passed over)" in haardetect("avatars", photo, "--crops", ".").stderr


def test_results_are_not_taken_for_a_folder_of_pictures(photo):
    assert "> faces.json" in failure("haardetect", photo, photo, "--format", "json", "-o", "faces.json")
    assert files_in(".") == ["face.png"]
