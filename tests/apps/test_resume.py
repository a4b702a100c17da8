"""--resume gives the results of an uninterrupted run, and searches no photo twice."""

import os
import re
import shutil
from pathlib import Path

import pytest

from programs import CASCADES, face, failure, files_in, haardetect, records, running, wait_for, write

RESUME = ("--resume", "progress")


@pytest.fixture(autouse=True)
def _photos():
    write("in/a.png", face())
    write("in/b.png", face()[:30])
    write(os.fsdecode(b"in/caf\xe9\n.png"), face()[:, ::-1])


def resumed(*arguments, **options):
    """The output, and how many photos were searched."""
    result = haardetect("in", *RESUME, "--stats", *arguments, **options)
    return result.stdout, int(re.search(r"photos (\d+)", result.stderr)[1])


@pytest.mark.parametrize("output", ["text", "json", "csv", "coco"])
def test_every_format_is_whole(output):
    search = ("--within", "eye", "--mirror", "--angles", "0,10", "--crops", "faces", "-o", "marked")
    assert resumed(*search, "-q", "--threads", 1) == ("", 3)
    again = resumed(*search, "--format", output)
    assert again == (haardetect("in", *search, "--format", output).stdout, 0)


def test_a_killed_run_goes_on():
    os.mkfifo("stall.png")
    arguments = ("--crops", "in/faces", "--format", "json")
    with running("haardetect", "in/../in", "stall.png", *RESUME, *arguments, "--threads", 1):
        wait_for(lambda: Path("progress").exists() and Path("progress").read_text().count("}") == 3)
    Path("in/faces/.partial-Ab12Cd.png").write_bytes(Path("in/a.png").read_bytes()[:900])
    write("in/new.png", face())
    output, searched = resumed(*arguments)
    assert (output, searched) == (haardetect("in", *arguments).stdout, 1)
    assert len(records(output)) == 4


@pytest.mark.parametrize("missing", [1, 30, 100])
def test_a_line_that_was_cut_short_costs_only_its_photo(missing):
    expected, _ = resumed("--threads", 1)
    Path("progress").write_bytes(Path("progress").read_bytes()[:-missing])
    assert [resumed(), resumed()] == [(expected, 1), (expected, 0)]


def test_what_has_changed_or_failed_is_done_again():
    Path("in/bad.png").touch()
    resumed("--crops", "faces", status=2)
    crops = files_in("faces")
    Path("faces/a-face1.png").unlink()
    write("in/b.png", face())
    write("in/bad.png", face()[:30])
    assert resumed("--crops", "faces")[1] == 3
    assert files_in("faces") == sorted([*crops, "b-face1.png"])


def test_a_copy_does_not_take_the_crop_of_a_finished_photo():
    shutil.copytree("in", "copy")
    resumed("--crops", "faces")
    resumed("copy", "--crops", "faces")
    assert len(files_in("faces")) == 4


@pytest.mark.parametrize(
    "option", [["--min-neighbors", 9], ["--best"], ["--crops", "faces"], ["--force", "--mirror"]]
)
def test_other_options_are_refused(option):
    resumed()
    before = Path("progress").read_bytes()
    assert "other options" in failure("haardetect", "in", *RESUME, *option)
    assert Path("progress").read_bytes() == before


def test_a_folder_may_gain_a_slash():
    first = haardetect("in", *RESUME, "--crops", "faces").stdout
    assert haardetect("in", *RESUME, "--crops", "faces/").stdout == first


def test_a_cascade_that_has_changed_is_refused():
    shutil.copy(CASCADES / "haarcascade_eye.xml", "mine.xml")
    resumed("--cascade", "mine.xml")
    shutil.copy(CASCADES / "haarcascade_smile.xml", "mine.xml")
    assert "other options or cascades" in failure("haardetect", "in", *RESUME, "--cascade", "mine.xml")


def test_a_users_file_is_never_taken():
    Path("progress").write_text("my notes")
    assert "did not write it" in failure("haardetect", "in", *RESUME, "--force")
    assert Path("progress").read_text() == "my notes"
    assert "one of the inputs" in failure("haardetect", "in", "--resume", "in/a.png", "--force")
