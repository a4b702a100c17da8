"""Times the whole haardetect process against facedetect and against a cv2 loop.

usage: command_speed.py HAARDETECT FOLDER_OF_JPEGS [COPIES]

Needs Debian's facedetect and python3-opencv. The folder run reads COPIES photos (200), taken by turns.
"""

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
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    photos = sorted(Path(sys.argv[2]).resolve().glob("*.jpg"))
    one_photo(sys.argv[1], photos)
    folder(sys.argv[1], photos, int(sys.argv[3]) if len(sys.argv) == 4 else 200)


if __name__ == "__main__":
    main()
