"""Scores searches on the CMU/MIT faces, upright and turned, and prints the tables of docs/accuracy.md.

That set has landmarks and no boxes. For photos with boxes, or without the object, use haarscore.

FOLDER holds images/ and landmarks.txt, with a line for each face: the image's name, then x and y of both
eyes, the nose, and the left, centre and right of the mouth. A box matches a face if it holds both eyes and
the mouth's centre and is at most six eye-distances wide. A face matches once; every other box is false.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

import haardetect

DEFAULT_NEIGHBORS = 3
EYES_AND_MOUTH = [0, 1, 4]
MOST_EYE_DISTANCES = 6
MOST_FALSE_BOXES_PLOTTED = 60

UPRIGHT: dict[str, dict[str, Any]] = {
    "--cascade frontalface_default": {"cascades": "frontalface_default"},
    "no options": {},
    "--mirror": {"mirror": True},
    "--angles -30,0,30": {"angles": (-30, 0, 30)},
    "--thorough": {"thorough": True},
    "--thorough --cascade frontalface_default": {"cascades": "frontalface_default", "thorough": True},
}
TURNED: dict[str, dict[str, Any]] = {
    "no options": {},
    "--thorough": {"thorough": True},
    "--angles -30,0,30": {"angles": (-30, 0, 30)},
    "--angles -30,0,30 --thorough": {"angles": (-30, 0, 30), "thorough": True},
}
PLOTTED = ("--cascade frontalface_default", "no options", "--thorough")

Array = NDArray[Any]


@dataclass
class Photo:
    pixels: Array
    faces: Array  # (N, 3, 2): both eyes and the mouth's centre.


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


def read_grey(file: Path) -> Array:
    pixels = cv2.imread(str(file), cv2.IMREAD_GRAYSCALE)
    if pixels is None:
        raise SystemExit(f"{file} is not an image")
    return pixels


def read_photos(folder: Path) -> list[Photo]:
    faces: dict[str, list[Array]] = {}
    for name, *numbers in filter(None, map(str.split, (folder / "landmarks.txt").read_text().splitlines())):
        faces.setdefault(Path(name).stem, []).append(np.array(numbers, float).reshape(6, 2)[EYES_AND_MOUTH])
    files = sorted((folder / "images").iterdir())
    return [Photo(read_grey(file), np.reshape(faces.get(file.stem, []), (-1, 3, 2))) for file in files]


def turned(photo: Photo, degrees: float) -> Photo:
    """All of the photo, turned clockwise on a black ground."""
    size = np.array(photo.pixels.shape[::-1])
    matrix = cv2.getRotationMatrix2D((0, 0), -degrees, 1)
    new_size = np.ceil(np.abs(matrix[:, :2]) @ size).astype(int)
    matrix[:, 2] = (new_size - 1) / 2 - matrix[:, :2] @ (size - 1) / 2
    pixels = cv2.warpAffine(photo.pixels, matrix, new_size.tolist())
    return Photo(pixels, photo.faces @ matrix[:, :2].T + matrix[:, 2])


def match(found: haardetect.Findings, faces: Array) -> list[bool]:
    """Whether each box, in order, matches a face that no earlier one took."""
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


def judge(photos: Sequence[Photo], found: Sequence[haardetect.Findings]) -> Verdicts:
    is_face = [one for photo, boxes in zip(photos, found, strict=True) for one in match(boxes, photo.faces)]
    neighbors = np.concatenate([boxes.neighbors for boxes in found])
    return Verdicts(neighbors, np.array(is_face, bool), sum(len(photo.faces) for photo in photos))


def timed(find: Callable[[Array], Any], photos: Sequence[Photo]) -> tuple[list[Any], float]:
    start = time.process_time()
    return [find(photo.pixels) for photo in photos], time.process_time() - start


def opencv_seconds(photos: Sequence[Photo]) -> float:
    cv2.setNumThreads(1)
    classifier = cv2.CascadeClassifier(haardetect.data.haarcascades + "haarcascade_frontalface_alt2.xml")
    return timed(classifier.detectMultiScale, photos)[1]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def report(title: str, photos: Sequence[Photo], plans: dict[str, dict[str, Any]]) -> dict[str, Verdicts]:
    """Prints each plan's found and false on all photos, on the 1st, 3rd... and on the 2nd, 4th..."""
    print(f"\n{title}; OpenCV's plain scan takes {opencv_seconds(photos):.1f} CPU seconds\n")
    print_row("Options", "All", "Tuning half", "Held-out half", "CPU seconds")
    verdicts = {}
    for name, plan in plans.items():
        # More neighbours only drop boxes, so one run with the fewest gives the whole curve.
        search = haardetect.Search(**plan, backend="cpu", threads=1)
        found, seconds = timed(partial(search.find, min_neighbors=1), photos)
        parts = [judge(photos[part], found[part]) for part in (np.s_[:], np.s_[0::2], np.s_[1::2])]
        cells = ["{:.1f}%, {} false".format(*part.at(DEFAULT_NEIGHBORS)) for part in parts]
        print_row(name, *cells, f"{seconds:.1f}")
        verdicts[name] = parts[0]
    return verdicts


def plot(verdicts: dict[str, Verdicts], file: Path) -> None:
    from matplotlib.figure import Figure  # noqa: PLC0415 - only the plot needs it

    figure = Figure((6.4, 3.8), layout="constrained")
    axes = figure.subplots()
    for name in PLOTTED:
        found, false = zip(*map(verdicts[name].at, range(1, 40)), strict=True)
        axes.plot(false, found, marker="o", markevery=[DEFAULT_NEIGHBORS - 1], label=name)
    axes.set(
        xlim=(0, MOST_FALSE_BOXES_PLOTTED), ylim=(75, 100), xlabel="False boxes", ylabel="Faces found, %"
    )
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right")
    figure.savefig(file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw found against false, with Matplotlib")
    arguments = parser.parse_args()

    photos = read_photos(arguments.folder)
    verdicts = report(f"{len(photos)} photos, {sum(len(p.faces) for p in photos)} faces", photos, UPRIGHT)
    if arguments.plot:
        plot(verdicts, arguments.plot)
    # Each half has photos turned either way.
    leaning = [turned(photo, 30 if i % 4 < 2 else -30) for i, photo in enumerate(photos)]
    report("Turned by 30 degrees", leaning, TURNED)


if __name__ == "__main__":
    main()
