"""Scores face detectors on public sets, and prints the tables of docs/accuracy.md and docs/face.md.

For your own labelled photos, use haarscore. FOLDER holds:

  fddb/       photos, and boxes.txt with a line "name x y width height" for each face
  faceless/   photos without a face
  cmu_mit/    images/, and landmarks.txt with a line for each face: the image's name, then x and y of both
              eyes, the nose, and the left, centre and right of the mouth
  fairface/   FairFace's validation pictures with the wide margin, and fairface_label_val.csv
  bench/      1920x1080 photos for the times
"""

import argparse
import csv
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import haardetect

DEFAULT_NEIGHBORS = 3
EYES_AND_MOUTH = [0, 1, 4]
MOST_EYE_DISTANCES = 6
LEAST_OVERLAP = 0.4
FIRST_FAIRFACE_TEST = 9001  # `face` learnt from those before it.
FAIRFACE_SIDE, FAIRFACE_BOX = 160, (45, 45, 70, 70)
YUNET_CONFIDENCE = 0.7

PLANS: dict[str, dict[str, Any]] = {
    "face": {},
    "face --thorough": {"thorough": True},
    "frontalface_alt2": {"cascades": "frontalface_alt2"},
    "frontalface_default": {"cascades": "frontalface_default"},
}
TURNED_PLANS: dict[str, dict[str, Any]] = {
    "face": {},
    "face --thorough": {"thorough": True},
    "face --angles -30,0,30": {"angles": (-30, 0, 30)},
}

Array = NDArray[Any]
Finder = Callable[[Array], haardetect.Findings]
Rule = Callable[[haardetect.Findings, Array], list[bool]]


@dataclass
class Photo:
    pixels: Array
    faces: Array  # Boxes (N, 4), or for CMU/MIT (N, 3, 2): both eyes and the mouth's centre.


@dataclass
class Verdicts:
    """For each box of some photos, its neighbours and whether it matched a face."""

    neighbors: Array
    is_face: Array
    faces: int

    def at(self, min_neighbors: int) -> tuple[float, int]:
        """The percentage of faces found, and the number of false boxes."""
        kept = self.is_face[self.neighbors > min_neighbors]
        return 100 * int(kept.sum()) / self.faces, int((~kept).sum())


def read_pixels(file: Path) -> Array:
    pixels = cv2.imread(str(file))
    if pixels is None:
        raise SystemExit(f"{file} is not an image")
    return pixels


def read_cmu_mit(folder: Path) -> list[Photo]:
    faces: dict[str, list[Array]] = {}
    for name, *numbers in filter(None, map(str.split, (folder / "landmarks.txt").read_text().splitlines())):
        faces.setdefault(Path(name).stem, []).append(np.array(numbers, float).reshape(6, 2)[EYES_AND_MOUTH])
    files = sorted((folder / "images").iterdir())
    return [Photo(read_pixels(file), np.reshape(faces.get(file.stem, []), (-1, 3, 2))) for file in files]


def read_boxed(folder: Path) -> list[Photo]:
    faces = defaultdict(list)
    if (labels := folder / "boxes.txt").exists():
        for name, *numbers in map(str.split, labels.read_text().splitlines()):
            faces[name].append([float(number) for number in numbers])
    return [
        Photo(read_pixels(file), np.reshape(faces[file.name], (-1, 4)))
        for file in sorted(folder.glob("*.jpg"))
    ]


def read_fairface(folder: Path) -> tuple[list[Photo], list[dict[str, str]]]:
    with (folder / "fairface_label_val.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if int(Path(row["file"]).stem) >= FIRST_FAIRFACE_TEST]
    pictures = (read_pixels(folder / Path(row["file"]).name) for row in rows)
    small = (
        cv2.resize(one, (FAIRFACE_SIDE, FAIRFACE_SIDE), interpolation=cv2.INTER_AREA) for one in pictures
    )
    return [Photo(one, np.array([FAIRFACE_BOX])) for one in small], rows


def turned(photo: Photo, degrees: float) -> Photo:
    """All of the photo, turned clockwise on a black ground."""
    size = np.array(photo.pixels.shape[1::-1])
    matrix = cv2.getRotationMatrix2D((0, 0), -degrees, 1)
    new_size = np.ceil(np.abs(matrix[:, :2]) @ size).astype(int)
    matrix[:, 2] = (new_size - 1) / 2 - matrix[:, :2] @ (size - 1) / 2
    pixels = cv2.warpAffine(photo.pixels, matrix, new_size.tolist())
    return Photo(pixels, photo.faces @ matrix[:, :2].T + matrix[:, 2])


def match(found: haardetect.Findings, faces: Array) -> list[bool]:
    """Whether each box, in order, holds the eyes and mouth of a face that no earlier one took."""
    is_free = np.ones(len(faces), bool)
    eye_distances = np.linalg.norm(faces[:, 0] - faces[:, 1], axis=1)
    matched = []
    for box, angle in zip(found.boxes, np.radians(found.angles), strict=True):
        axes = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        is_held = (np.abs((faces - box[:2] - box[2:] / 2) @ axes) <= box[2:] / 2).all(axis=(1, 2))
        matches = np.flatnonzero(is_free & is_held & (box[2] <= MOST_EYE_DISTANCES * eye_distances))
        is_free[matches[:1]] = False
        matched.append(len(matches) > 0)
    return matched


def match_boxes(found: haardetect.Findings, faces: Array) -> list[bool]:
    """Whether each box, in order, overlaps enough with a face that no earlier one took."""
    is_free = np.ones(len(faces), bool)
    matched = []
    for box in found.boxes:
        sides = np.minimum(box[:2] + box[2:], faces[:, :2] + faces[:, 2:]) - np.maximum(box[:2], faces[:, :2])
        shared = sides.clip(0).prod(axis=1)
        overlaps = is_free * shared / (box[2:].prod() + faces[:, 2:].prod(axis=1) - shared)
        matched.append(bool(overlaps.max(initial=0) >= LEAST_OVERLAP))
        if matched[-1]:
            is_free[overlaps.argmax()] = False
    return matched


def judge(photos: Sequence[Photo], found: Sequence[haardetect.Findings], rule: Rule) -> Verdicts:
    is_face = [one for photo, boxes in zip(photos, found, strict=True) for one in rule(boxes, photo.faces)]
    neighbors = np.concatenate([boxes.neighbors for boxes in found])
    return Verdicts(neighbors, np.array(is_face, bool), max(sum(len(photo.faces) for photo in photos), 1))


def searcher(plan: dict[str, Any]) -> Finder:
    search = haardetect.Search(**plan, backend="cpu", threads=1)
    # More neighbours only drop boxes, so one run with the fewest gives the whole curve.
    return lambda pixels: search.find(pixels, min_neighbors=1)


def yunet_finder(model: str) -> Finder:
    cv2.setNumThreads(1)
    yunet = cv2.FaceDetectorYN.create(model, "", (320, 320), YUNET_CONFIDENCE)

    def find(pixels: Array) -> haardetect.Findings:
        yunet.setInputSize(pixels.shape[1::-1])
        faces = yunet.detect(pixels)[1]
        boxes = np.rint(np.zeros((0, 4)) if faces is None else faces[:, :4]).astype(np.int32)
        zeros: Array = np.zeros(len(boxes), np.int32)
        return haardetect.Findings(boxes, zeros + DEFAULT_NEIGHBORS + 1, zeros, zeros, zeros, zeros, [])

    return find


def milliseconds(finders: dict[str, Finder], photos: Sequence[Photo]) -> dict[str, float]:
    """The mean over the photos of the median CPU time of a call. The finders take turns."""
    seconds = np.zeros((5, len(photos), len(finders)))
    for turn, photo, index in np.ndindex(seconds.shape):
        start = time.process_time()
        list(finders.values())[index](photos[photo].pixels)
        seconds[turn, photo, index] = time.process_time() - start
    return dict(zip(finders, 1000 * np.median(seconds, axis=0).mean(axis=0), strict=True))


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def cell(verdicts: Verdicts) -> str:
    return "{:.1f}%, {}".format(*verdicts.at(DEFAULT_NEIGHBORS))


def report_sets(folder: Path, finders: dict[str, Finder]) -> dict[str, Verdicts]:
    """Prints faces found and false boxes, and returns the verdicts on FDDB."""
    sets: list[tuple[list[Photo], Rule]] = [
        (read_boxed(folder / "fddb"), match_boxes),
        (read_boxed(folder / "faceless"), match_boxes),
        (read_cmu_mit(folder / "cmu_mit"), match),
    ]
    times = milliseconds(finders, read_boxed(folder / "bench"))
    print_row("Detector", "FDDB", "No face", "CMU/MIT", "1080p, ms")
    on_fddb = {}
    for name, find in finders.items():
        fddb, faceless, cmu = (
            judge(photos, [find(one.pixels) for one in photos], rule) for photos, rule in sets
        )
        print_row(name, cell(fddb), faceless.at(DEFAULT_NEIGHBORS)[1], cell(cmu), f"{times[name]:.0f}")
        on_fddb[name] = fddb
    return on_fddb


def report_groups(folder: Path, finders: dict[str, Finder]) -> None:
    photos, rows = read_fairface(folder / "fairface")
    found = [[find(photo.pixels) for photo in photos] for find in finders.values()]
    groups = {"All": list(range(len(rows)))}
    for column in ("race", "gender", "age"):
        for value in sorted({row[column] for row in rows}):
            groups[value] = [index for index, row in enumerate(rows) if row[column] == value]
    print_row("Group", "Faces", *finders)
    for name, members in groups.items():
        verdicts = (
            judge([photos[i] for i in members], [one[i] for i in members], match_boxes) for one in found
        )
        print_row(name, len(members), *(f"{one.at(DEFAULT_NEIGHBORS)[0]:.1f}" for one in verdicts))


def report_turned(folder: Path) -> None:
    photos = [
        turned(photo, 30 if i % 4 < 2 else -30) for i, photo in enumerate(read_cmu_mit(folder / "cmu_mit"))
    ]
    print_row("Detector", "CMU/MIT, turned by 30 degrees")
    for name, plan in TURNED_PLANS.items():
        find = searcher(plan)
        print_row(name, cell(judge(photos, [find(photo.pixels) for photo in photos], match)))


def plot(verdicts: dict[str, Verdicts], file: Path) -> None:
    from matplotlib.figure import Figure  # noqa: PLC0415 - only the plot needs it

    figure = Figure((6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, one in verdicts.items():
        steps = range(1, 40 if name in PLANS else DEFAULT_NEIGHBORS + 1)
        found, false = zip(*map(one.at, steps), strict=True)
        axes.plot(false, found, marker="o", markevery=[DEFAULT_NEIGHBORS - 1], label=name)
    axes.set(xlim=(0, 100), ylim=(60, 100), xlabel="False boxes", ylabel="Faces found, %")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--yunet", metavar="FILE", help="also score this ONNX file of YuNet")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw FDDB's curves, with Matplotlib")
    arguments = parser.parse_args()

    finders = {name: searcher(plan) for name, plan in PLANS.items()}
    if arguments.yunet:
        finders["YuNet"] = yunet_finder(arguments.yunet)
    on_fddb = report_sets(arguments.folder, finders)
    if arguments.plot:
        plot(on_fddb, arguments.plot)
    report_groups(arguments.folder, finders)
    report_turned(arguments.folder)


if __name__ == "__main__":
    main()
