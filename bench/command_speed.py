"""Times whole haardetect processes on a folder of JPEG files.

  photos   each photo on one core, beside cv2.imread alone
  list     a list of COPIES photos, taken by turns, on the backend of $HAARDETECT_BACKEND
  rivals   against Debian's facedetect, and on COPIES photos against a cv2 loop

It needs python3-opencv.
"""

import argparse
import itertools
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import cv2

CASCADE = ("--cascade", "frontalface_alt2")  # The one that both rivals use.
CV2_LOOP = """
import cv2, json, pathlib, sys
cascade = cv2.CascadeClassifier("/usr/share/opencv4/haarcascades/haarcascade_frontalface_alt2.xml")
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    print(json.dumps(sorted(box.tolist() for box in cascade.detectMultiScale(cv2.imread(str(path))))))
"""


class Run(NamedTuple):
    wall: float
    cpu: float
    output: str


def timed(*command: str | Path) -> Run:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return Run(wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, output)


def report(title: str, ours: list[Run], theirs: list[Run]) -> None:
    for clock in ("wall", "cpu"):
        mine, rival = (statistics.median(getattr(run, clock) for run in runs) for runs in (ours, theirs))
        print(f"{title}, {clock}: {mine:.3f} s against {rival:.3f} s, {rival / mine:.1f}x", flush=True)


def imread_seconds(photo: Path) -> float:
    start = time.process_time()
    cv2.imread(str(photo))
    return time.process_time() - start


def each_photo(program: str, photos: list[Path]) -> None:
    """The least CPU time of several turns, as other work on the machine only adds to it."""
    variants = [[], ["--min-size", "1%"], ["--cascade", "face", "--min-size", f"{100 / 120}%"]]
    print("Milliseconds: cv2.imread", *(" ".join(one) or "default" for one in variants), sep=" | ")
    for photo in photos:
        command = (program, "--threads", "1", "--backend", "cpu", photo)
        turns = [[imread_seconds(photo), *(timed(*command, *one).cpu for one in variants)] for _ in range(7)]
        cells = (f"{1000 * min(times):.0f}" for times in zip(*turns, strict=True))
        print(photo.name, *cells, sep=" | ", flush=True)


def long_list(program: str, photos: list[Path], copies: int) -> None:
    names = "".join(f"{photo}\n" for photo in itertools.islice(itertools.cycle(photos), copies))
    for options in ((), CASCADE):
        print(" ".join(options) or "default", flush=True)
        command = [program, *options, "--files-from", "-", "--stats"]
        subprocess.run(command, input=names, text=True, check=True, stdout=subprocess.DEVNULL)


def one_photo(program: str, photos: list[Path]) -> None:
    pairs = [(timed(program, *CASCADE, photo), timed("facedetect", photo)) for photo in photos * 3]
    report("one photo, against facedetect", [pair[0] for pair in pairs], [pair[1] for pair in pairs])


def folder(program: str, photos: list[Path], copies: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        for number, photo in zip(range(copies), itertools.cycle(photos)):
            Path(name, f"{number:06}.jpg").symlink_to(photo)
        ours, theirs = (
            timed(program, *CASCADE, "--format", "json", name),
            timed(sys.executable, "-c", CV2_LOOP, name),
        )
    for line, expected in zip(ours.output.splitlines(), theirs.output.splitlines(), strict=True):
        record = json.loads(line)
        boxes = sorted([one["x"], one["y"], one["width"], one["height"]] for one in record["detections"])
        if boxes != json.loads(expected):
            sys.exit(f"{record['file']}: the boxes differ from OpenCV's")
    report(f"{copies} photos, against a cv2 loop", [ours], [theirs])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["photos", "list", "rivals"])
    parser.add_argument("program", metavar="HAARDETECT")
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("copies", type=int, nargs="?", default=200, metavar="COPIES")
    arguments = parser.parse_args()
    photos = sorted(arguments.folder.resolve().glob("*.jpg"))
    if arguments.what == "photos":
        each_photo(arguments.program, photos)
    elif arguments.what == "list":
        long_list(arguments.program, photos, arguments.copies)
    else:
        one_photo(arguments.program, photos)
        folder(arguments.program, photos, arguments.copies)


if __name__ == "__main__":
    main()
