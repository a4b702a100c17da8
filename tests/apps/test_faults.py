"""Full disks, closed pipes, too little memory and Ctrl-C."""

import fcntl
import os
import resource
import select
import signal
from pathlib import Path

import pytest

from image_files import convert, png_claiming
from programs import (
    PATIENCE,
    boxes,
    boxes_of,
    failure,
    files_in,
    haardetect,
    limited,
    read,
    records,
    running,
    wait_for,
)


def test_a_failed_write_leaves_the_old_file_and_no_other(photo):
    Path("marked.png").write_text("old")
    line = failure("haardetect", photo, "-o", "marked.png", "--force", **limited(resource.RLIMIT_FSIZE, 5000))
    assert line == "haardetect: face.png: cannot write marked.png: File too large"
    assert files_in(".") == ["face.png", "marked.png"]
    assert Path("marked.png").read_text() == "old"


def test_a_failed_write_keeps_the_boxes_and_the_other_picture(photo):
    expected = boxes(photo)
    writing = (photo, "-o", "marked.png", "--crops", "faces")
    too_small = {"status": 2, **limited(resource.RLIMIT_FSIZE, 40_000)}
    assert boxes(*writing, **too_small) == expected
    (record,) = records(haardetect(*writing, "--format", "json", **too_small).stdout)
    assert boxes_of(record) == expected
    assert record["error"] == "cannot write marked.png: File too large"
    assert "output" not in record
    assert files_in(".") == ["face.png", record["detections"][0]["crop"]]


def test_a_name_too_long_for_its_crop(photo):
    long = photo.rename("a" * 250 + ".png")
    assert failure("haardetect", long, "--crops", "out").endswith("-face1.png: File name too long")


def test_an_output_folder_that_cannot_be_made_stops_the_run(photo):
    assert "cannot write face.png/out" in failure("haardetect", photo, photo, "--crops", "face.png/out")


@pytest.mark.parametrize("argument", ["face.png", "--help", "--list-cascades"])
@pytest.mark.usefixtures("photo")
def test_a_full_disk_under_standard_output(argument):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in failure("haardetect", argument, stdout=full)


def test_a_closed_pipe(photo):
    reader, writer = os.pipe()
    os.close(reader)
    assert "Broken pipe" in failure("haardetect", *[photo] * 50, stdout=writer)
    os.close(writer)


def test_the_next_photo_works_after_one_runs_out_of_memory(photo):
    Path("large.png").write_bytes(png_claiming(photo, 30_000, 30_000))
    arguments = ("large.png", photo, "--format", "json", "--threads", 1)
    large, small = records(haardetect(*arguments, status=2, **limited(resource.RLIMIT_DATA, 1 << 30)).stdout)
    assert large["error"] == "out of memory"
    assert len(boxes_of(small)) == 1


def test_heic_ends_when_its_decoder_is_out_of_memory_for_a_thread(photo):
    def leave_no_room_for_a_stack():
        resource.setrlimit(resource.RLIMIT_STACK, (4 << 30, 4 << 30))
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    line = failure(
        "haardetect", convert(photo, "a.heic"), "--threads", 1, preexec_fn=leave_no_room_for_a_stack
    )
    assert line == "haardetect: a.heic: out of memory"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_whole_lines_and_whole_files(photo, number):
    Path("list").write_text(f"{photo}\n" * 10_000)
    with running("haardetect", "--files-from", "list", "--format", "json", "-o", "out") as process:
        output = "".join(process.stdout.readline() for _ in range(5))
        process.send_signal(number)
        output += process.stdout.read()
        assert process.wait(PATIENCE) == -number
    assert output.endswith("\n")
    assert 5 <= len(records(output)) <= len(files_in("out")) < 10_000
    for name in files_in("out"):
        assert name.startswith("face")
        assert read(f"out/{name}").shape == (192, 192, 3)


@pytest.mark.parametrize(("name", "stream"), [("face.png", "stdout"), ("missing.png", "stderr")])
@pytest.mark.usefixtures("photo")
def test_a_signal_ends_a_run_whose_pipe_is_full(name, stream):
    Path("list").write_text(f"{name}\n" * 10_000)
    reader, writer = os.pipe()
    fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
    with running("haardetect", "--files-from", "list", **{stream: writer}) as process:
        wait_for(lambda: not select.select([], [writer], [], 0)[1])
        process.terminate()
        assert process.wait(PATIENCE) == -signal.SIGTERM
    os.close(writer)
    with os.fdopen(reader) as pipe:
        assert pipe.read().endswith("\n")
