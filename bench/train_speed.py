"""Trains with haartrain and with opencv_traincascade, and prints the table of docs/training.md.

UIUC is the folder of the UIUC car set: TrainImages/, TestImages/ and trueLocations.txt. Each folder of
--objects has train/ and test/, in which every NAME.jpg has its boxes of one class in a YOLO file NAME.txt.
opencv_traincascade takes many minutes, so its results stay in --keep and are used again.
"""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import numpy as np

CAR = np.array([100, 40])
CAR_TOLERANCE = np.array([25, 10])
CAR_BORDER = 20
CAR_SEARCH = ("--min-size", "85x34", "--max-size", "118x47")
CAR_STAGES = {"HAAR": 12, "LBP": 13}
USUAL_SIDE = 24
USUAL_SHARE_OF_POSITIVES = 0.9
OBJECT_CPU_SECONDS = 240

Word = str | int | Path


@dataclass
class Trained:
    cascade: Path
    cpu_seconds: float
    megabytes: float
    note: str = ""


def output_of(*command: Word, folder: Path | None = None) -> str:
    words = list(map(str, command))
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True, cwd=folder).stdout


def train(out: Path, folder: Path, *command: Word) -> None:
    """Runs a trainer in `folder`, and notes its cost and its output in `out`."""
    out.mkdir(parents=True, exist_ok=True)
    timer = ("/usr/bin/time", "--quiet", "-f", "%U %S %M", "-o", out / "time.txt")
    with (out / "log.txt").open("w") as log:
        subprocess.run(list(map(str, (*timer, *command))), check=False, stdout=log, stderr=log, cwd=folder)


def result_in(out: Path) -> Trained:
    if not (out / "cascade.xml").exists():
        raise SystemExit(f"the training failed:\n{(out / 'log.txt').read_text()}")
    user, system, kilobytes = map(float, (out / "time.txt").read_text().split())
    note = (out / "note.txt").read_text() if (out / "note.txt").exists() else ""
    return Trained(out / "cascade.xml", user + system, kilobytes / 1024, note)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def count_cars(centres: list[list[float]], corners: list[list[int]]) -> tuple[int, int]:
    """Found and false. A box is right if a car's window on its centre lies near a free car's place."""
    free = list(corners)
    for centre in centres:
        near = [one for one in free if np.linalg.norm((centre - CAR / 2 - one) / CAR_TOLERANCE) <= 1]
        if near:
            free.remove(near[0])
    found = len(corners) - len(free)
    return found, len(centres) - found


@dataclass
class Bench:
    build: Path
    opencv: Path | None
    keep: Path
    scratch: Path

    def tool(self, name: str) -> Path:
        if self.opencv is None:
            raise SystemExit(f"{name} is needed; give its folder with --opencv")
        return self.opencv / name

    def make_vec(self, folder: Path, count: int, width: int, height: int) -> Path:
        """Cuts out the boxes of the folder's info.dat."""
        vec = folder / "samples.vec"
        size = ("-num", count, "-w", width, "-h", height)
        output_of(self.tool("opencv_createsamples"), "-info", "info.dat", "-vec", vec, *size, folder=folder)
        return vec

    def theirs(self, name: str, run: Callable[[Path], None]) -> Trained:
        if not (self.keep / name / "cascade.xml").exists():
            # It would go on from the stages of an unfinished run, whose time is unknown.
            shutil.rmtree(self.keep / name, ignore_errors=True)
            run(self.keep / name)
        return result_in(self.keep / name)

    def ours(self, name: str, *data: Word) -> Trained:
        out = self.scratch / name
        train(out, self.scratch, self.build / "haartrain", *data, "-o", out / "cascade.xml", "--backend=cpu")
        return result_in(out)

    def score_cars(self, uiuc: Path, cascade: Path) -> str:
        padded = self.scratch / "padded"
        padded.mkdir(exist_ok=True)
        for file in (uiuc / "TestImages").glob("*.pgm"):
            pixels = np.asarray(cv2.imread(str(file), cv2.IMREAD_GRAYSCALE))
            cv2.imwrite(str(padded / file.name), np.pad(pixels, CAR_BORDER, "edge"))
        lines = (line.partition(":") for line in (uiuc / "trueLocations.txt").read_text().splitlines())
        places = {
            f"test-{number}": [[int(x), int(y)] for y, x in re.findall(r"(-?\d+),\s*(-?\d+)", rest)]
            for number, _, rest in lines
        }
        search = (self.build / "haardetect", "--format", "json", "--cascade", cascade, *CAR_SEARCH)
        counts = []
        for record in map(json.loads, output_of(*search, padded).splitlines()):
            centres = [
                [box["x"] + box["width"] / 2 - CAR_BORDER, box["y"] + box["height"] / 2 - CAR_BORDER]
                for box in record["detections"]
            ]
            counts.append(count_cars(centres, places[Path(record["file"]).stem]))
        found, false = np.sum(counts, axis=0)
        return f"{found} of {sum(map(len, places.values()))}, {false} false"

    def score_objects(self, test: Path, cascade: Path) -> str:
        score = json.loads(output_of(self.build / "haarscore", "--format=json", "--cascade", cascade, test))
        best = score["best"]
        return (
            f"{score['found']} of {score['objects']}, {score['false_boxes']} false; "
            f"with {best['min_neighbors']} neighbours {best['found']}, {best['false_boxes']} false; "
            f"average precision {score['average_precision']:.1%}"
        )


def report(case: str, tool: str, trained: Trained, score: Callable[[Path], str]) -> None:
    cost = (f"{trained.cpu_seconds:.1f} s", f"{trained.megabytes:.0f} MB")
    print_row(case, f"{tool} {trained.note}".strip(), *cost, score(trained.cascade))


def list_cars(uiuc: Path, folder: Path) -> int:
    """Writes info.dat and bg.txt, and gives the number of cars."""
    folder.mkdir()
    (folder / "TrainImages").symlink_to(uiuc / "TrainImages")
    cars, scenes = (len(list(folder.glob(f"TrainImages/{kind}-*.pgm"))) for kind in ("pos", "neg"))
    (folder / "info.dat").write_text("".join(f"TrainImages/pos-{i}.pgm 1 0 0 100 40\n" for i in range(cars)))
    (folder / "bg.txt").write_text("".join(f"TrainImages/neg-{i}.pgm\n" for i in range(scenes)))
    return cars


def compare_on_cars(bench: Bench, uiuc: Path) -> None:
    folder = bench.scratch / "cars"
    vec = bench.make_vec(folder, list_cars(uiuc, folder), 40, 16)
    score = partial(bench.score_cars, uiuc)

    def run(program: Path, features: str, out: Path) -> None:
        counts = ("-numPos", 500, "-numNeg", 1000, "-numStages", CAR_STAGES[features], "-numThreads", 1)
        inputs = ("-vec", vec, "-bg", "bg.txt", "-w", 40, "-h", 16, "-featureType", features)
        train(out, folder, program, "-data", out, *inputs, *counts)

    for features in CAR_STAGES:
        name, case = f"uiuc_{features.lower()}", f"Cars, {features} flags"
        theirs = bench.theirs(name, partial(run, bench.tool("opencv_traincascade"), features))
        report(case, "opencv_traincascade", theirs, score)
        run(bench.build / "haartrain", features, bench.scratch / name)
        ours = result_in(bench.scratch / name)
        ours.note = f"({theirs.cpu_seconds / ours.cpu_seconds:.0f}x)"
        report(case, "haartrain", ours, score)
    plain = bench.ours("uiuc", folder / "info.dat", "--negatives", folder / "bg.txt")
    report("Cars, no options", "haartrain", plain, score)


def list_objects(photos: Path, folder: Path) -> list[list[int]]:
    """Writes info.dat, and bg.txt with copies of the photos whose objects are painted over."""
    (folder / "bg").mkdir(parents=True)
    (folder / "photos").symlink_to(photos)
    boxes, info, backgrounds = [], "", ""
    for file in sorted(photos.glob("*.jpg")):
        pixels = np.asarray(cv2.imread(str(file), cv2.IMREAD_GRAYSCALE))
        size = np.array(pixels.shape[::-1])
        for label in np.loadtxt(file.with_suffix(".txt"), ndmin=2):
            edges = np.clip([label[1:3] - label[3:5] / 2, label[1:3] + label[3:5] / 2], 0, 1)
            left, top, right, bottom = np.rint(edges * size).astype(int).ravel().tolist()
            boxes.append([right - left, bottom - top])
            info += f"photos/{file.name} 1 {left} {top} {right - left} {bottom - top}\n"
            pixels[top:bottom, left:right] = pixels.mean()
        cv2.imwrite(str(folder / f"bg/{file.stem}.pgm"), pixels)
        backgrounds += f"bg/{file.stem}.pgm\n"
    (folder / "info.dat").write_text(info)
    (folder / "bg.txt").write_text(backgrounds)
    return boxes


def train_as_usual(bench: Bench, objects: Path, out: Path) -> None:
    """opencv_traincascade's defaults with LBP, on a window of the usual area in the boxes' shape."""
    folder = bench.scratch / f"{objects.name}_lists"
    sizes = list_objects(objects / "train", folder)
    stretch = float(np.median([width / height for width, height in sizes])) ** 0.5
    width, height = round(USUAL_SIDE * stretch), round(USUAL_SIDE / stretch)
    command: tuple[Word, ...] = (
        *(bench.tool("opencv_traincascade"), "-data", out, "-bg", "bg.txt", "-featureType", "LBP"),
        *("-vec", bench.make_vec(folder, len(sizes), width, height), "-w", width, "-h", height),
        *("-numPos", int(USUAL_SHARE_OF_POSITIVES * len(sizes)), "-numThreads", 1),
    )
    train(out, folder, "prlimit", f"--cpu={OBJECT_CPU_SECONDS}", *command)
    if not (out / "cascade.xml").exists():
        stages = len(list(out.glob("stage*.xml")))
        output_of(*command, "-numStages", stages, folder=folder)
        (out / "note.txt").write_text(f"(cut short at {stages} stages)")


def compare_on_objects(bench: Bench, objects: Path) -> None:
    score = partial(bench.score_objects, objects / "test")
    theirs = bench.theirs(objects.name, partial(train_as_usual, bench, objects))
    report(objects.name, "opencv_traincascade", theirs, score)
    report(objects.name, "haartrain", bench.ours(objects.name, objects / "train"), score)


def absolute(text: str) -> Path:
    return Path(text).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=absolute, default="build", help="the folder of our programs")
    parser.add_argument("--opencv", type=absolute, help="the folder of OpenCV 3's programs")
    parser.add_argument("--keep", type=absolute, default="build/traincascade", help="OpenCV's results")
    parser.add_argument("--uiuc", type=absolute)
    parser.add_argument("--objects", type=absolute, nargs="+", default=[])
    parser.add_argument("--score", type=absolute, metavar="CASCADE", help="only score this one on UIUC")
    arguments = parser.parse_args()
    if arguments.score and not arguments.uiuc:
        parser.error("--score needs --uiuc")

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.build, arguments.opencv, arguments.keep, Path(scratch))
        if arguments.score:
            print(bench.score_cars(arguments.uiuc, arguments.score))
            return
        print_row("Case", "Trainer", "CPU time", "Memory", "Found")
        if arguments.uiuc:
            compare_on_cars(bench, arguments.uiuc)
        for objects in arguments.objects:
            compare_on_objects(bench, objects)


if __name__ == "__main__":
    main()
