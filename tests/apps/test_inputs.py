"""Many inputs, and awkward names."""

import csv
import io
import os
import pty
import subprocess
from pathlib import Path

import pytest

from programs import ASTRONAUT, boxes, face, haardetect, records, running, write


def files_reported(*arguments, **options):
    return [
        record["file"] for record in records(haardetect("--format", "json", *arguments, **options).stdout)
    ]


def test_folders_are_recursive_and_sorted_without_their_other_files():
    for name in ("b.png", "a/z.jpg", "a/deep/y.png", "c.JPG"):
        write(f"in/{name}", face())
    for name in ("notes.txt", "._b.png", "film.mp4", "BMW.txt"):
        Path("in", name).write_text("BMW is not a bitmap, whatever it begins with")
    Path("in/empty").touch()
    Path("in/a/loop").symlink_to("..")
    os.mkfifo("in/pipe.jpg")
    assert files_reported("in") == ["in/a/deep/y.png", "in/a/z.jpg", "in/b.png", "in/c.JPG"]


def test_the_path_follows_unless_one_file_is_named(photo):
    line = haardetect(photo).stdout.strip()
    assert haardetect(photo, photo).stdout == f"{line} face.png\n" * 2
    assert haardetect(".").stdout == f"{line} ./face.png\n"
    assert haardetect("--files-from", "-", input="face.png").stdout == f"{line} face.png\n"


def test_output_is_in_input_order(photo):
    inputs = [str(ASTRONAUT), *(str(write(f"{40 - i}.png", face()[:30])) for i in range(40)), str(photo)]
    assert files_reported(*inputs) == inputs


def test_each_failure_has_its_own_cause_and_the_rest_is_done(photo):
    Path("cut.jpg").write_bytes(ASTRONAUT.read_bytes()[:9000])
    Path("cut.png").write_bytes(photo.read_bytes()[:9000])
    Path("empty.jpg").touch()
    inputs = ["cut.jpg", "cut.png", "face.png", "missing.jpg"]
    alone = [haardetect("--format", "json", name, status=0 if name == "face.png" else 2) for name in inputs]
    together = haardetect("--format", "json", *inputs * 20, status=2)
    assert together.stdout == "".join(result.stdout for result in alone) * 20
    assert together.stderr == "".join(result.stderr for result in alone) * 20
    assert records(together.stdout)[3] == {"file": "missing.jpg", "error": "No such file or directory"}
    assert files_reported(".", status=2) == ["./cut.jpg", "./cut.png", "./empty.jpg", "./face.png"]


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "bmp", "webp"])
def test_standard_input(extension):
    path = write(f"face.{extension}", face())
    with path.open() as file:
        assert boxes("-", stdin=file) == boxes(path) != []
    with subprocess.Popen(["cat", path], stdout=subprocess.PIPE) as cat:
        assert boxes("-", stdin=cat.stdout) == boxes(path)


def test_empty_standard_input():
    assert "empty" in haardetect("-", input="", status=2).stderr


@pytest.mark.parametrize(
    "text",
    [
        "a.png\nb c.png\n",
        "\ufeffa.png\r\n\r\nb c.png",
        " \na.png\n \t \r\nb c.png\n  ",
        "a.png \nb c.png\t\n",
        "a.png\rb c.png\r",
        "a.png\0b c.png\0",
    ],
)
def test_lists_as_people_save_them(text):
    names = [str(write(name, face())) for name in ("a.png", "b c.png")]
    Path("list").write_bytes(text.encode())
    assert files_reported("--files-from", "list") == names


def test_a_listed_name_may_end_in_a_space(photo):
    photo.rename("face ")
    assert files_reported("--files-from", "-", input="face \n") == ["face "]


def test_an_empty_list_is_no_error():
    assert files_reported("--files-from", "-", input="") == []


@pytest.mark.parametrize(
    ("name", "in_text", "in_json", "in_csv"),
    [
        ('a "b", c.png',) * 4,
        ("b.png[1]",) * 4,
        ("Zoë 顔.png",) * 4,
        ("two\nlines.png", r"two\nlines.png", "two\nlines.png", "two\nlines.png"),
        ("\x1b[2J.png", r"\x1b[2J.png", "\x1b[2J.png", "\x1b[2J.png"),
        (os.fsdecode(b"caf\xe9.png"), *[r"caf\xe9.png"] * 3),
        (*["=1+1.png"] * 3, "./=1+1.png"),
    ],
    ids=["quotes", "brackets", "unicode", "newline", "escape", "latin1", "formula"],
)
def test_any_name_stays_text(photo, name, in_text, in_json, in_csv):
    photo.rename(name)
    assert [line.split(" ", 4)[4] for line in haardetect(name, name).stdout.splitlines()] == [in_text] * 2
    assert files_reported(name) == [in_json]
    (row,) = csv.DictReader(io.StringIO(haardetect(name, "--format", "csv").stdout))
    assert row["file"] == in_csv


def test_a_terminal_shows_progress(photo):
    Path("list").write_text(f"{photo}\n" * 100_000)
    screen, terminal = pty.openpty()
    with running("haardetect", "--files-from", "list", stdout=subprocess.DEVNULL, stderr=terminal):
        os.close(terminal)
        shown = b""
        while b" left" not in shown:
            shown += os.read(screen, 1000)
    os.close(screen)
    assert b"of 100000 files" in shown
