"""Fetches the photos of sources.tsv, and writes them in grey with COCO labels for haartrain.

The faces are model-labelled, by YuNet.
"""

import argparse
import csv
import json
import math
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Box = tuple[float, float, float, float]
Image = NDArray[Any]

LAST_FAIRFACE = 9000  # The later pictures are the test set.
FAIRFACE_CENTRE, FAIRFACE_SIZE = (112, 102), 102.5  # Of its median face, in a picture of 224 pixels.
HEIGHT_IN_EYES_TO_MOUTH = 2.73
BOX_WIDTH, BOX_HEIGHT = 0.85, 1.02  # In a face's heights. It is about as wide as frontalface_alt2's box.
DOUBTFUL, CERTAIN = 0.35, 0.86  # YuNet's confidence.
SMALLEST_FACE = 18
VALIDATION_SHARE = 8  # One Open Images photo in so many is kept for choosing thresholds.


@dataclass
class Part:
    """A folder of photos and their labels."""

    folder: Path
    images: list[dict[str, Any]] = field(default_factory=list)
    annotations: list[dict[str, Any]] = field(default_factory=list)

    def add(self, name: str, grey: Image, faces: list[Box], doubtful: list[Box]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        settings = [cv2.IMWRITE_JPEG_QUALITY, 80, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
        cv2.imwrite(str(self.folder / name), grey, settings)
        photo = len(self.images)
        self.images.append({"id": photo, "file_name": name, "width": grey.shape[1], "height": grey.shape[0]})
        for is_doubtful, boxes in enumerate([faces, doubtful]):
            for box in boxes:
                label = {"image_id": photo, "category_id": 1, "iscrowd": is_doubtful}
                self.annotations.append(
                    {"id": len(self.annotations), "bbox": [round(v, 2) for v in box], **label}
                )

    def save(self) -> None:
        if self.images:
            categories = [{"id": 1, "name": "face"}]
            content = {"images": self.images, "annotations": self.annotations, "categories": categories}
            (self.folder / "labels.json").write_text(json.dumps(content))


def fetch(source: dict[str, str]) -> Iterator[Path]:
    """A source's image files, and nothing else of its repository."""
    with tempfile.TemporaryDirectory() as folder:
        for command in (
            ["init", "--quiet"],
            ["remote", "add", "origin", f"https://github.com/{source['repository']}"],
            ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", source["commit"]],
            ["sparse-checkout", "set", "--no-cone", *source["files"].split()],
            ["checkout", "--quiet", source["commit"]],
        ):
            subprocess.run(["git", "-C", folder, *command], check=True)
        yield from sorted(path for path in Path(folder).rglob("*") if path.suffix in {".jpg", ".png"})


def read_reduced(path: Path, longest_side: int) -> Image:
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    if image is None:
        raise SystemExit(f"{path.name} is not an image")
    scale = longest_side / max(image.shape[:2])
    # The detector's own filter, so that fine detail aliases as it does in a scan.
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR) if scale < 1 else image


def box_of(face: Image, is_fairface: bool) -> Box:
    """The window for one of YuNet's faces, whose landmarks are steadier than its box."""
    x, _, width, height = map(float, face[:4])
    eyes, nose, mouth = (face[4:6] + face[6:8]) / 2, face[8:10], (face[10:12] + face[12:14]) / 2
    size = height**0.4 * (HEIGHT_IN_EYES_TO_MOUTH * max(math.dist(eyes, mouth), height / 5)) ** 0.6
    centre_x = 0.4 * (x + width / 2) + 0.6 * float(2 * eyes[0] + nose[0]) / 3
    centre_y = float(eyes[1] + mouth[1]) / 2 - 0.09 * size
    if is_fairface and math.dist((centre_x, centre_y), FAIRFACE_CENTRE) < FAIRFACE_SIZE / 3 < size / 2:
        # FairFace's own alignment is a second opinion, and their mean is steadier still.
        size = size**0.6 * FAIRFACE_SIZE**0.4
        centre_y = 0.6 * centre_y + 0.4 * FAIRFACE_CENTRE[1]
    width, height = BOX_WIDTH * size, BOX_HEIGHT * size
    return centre_x - width / 2, centre_y - height / 2, width, height


def label(image: Image, yunet: cv2.FaceDetectorYN, is_fairface: bool) -> tuple[list[Box], list[Box]]:
    """The faces to learn from, and those only to keep away from."""
    rows, columns = image.shape[:2]
    yunet.setInputSize((columns, rows))
    found = yunet.detect(image)[1]
    faces: list[Box] = []
    doubtful: list[Box] = []
    for face in [] if found is None else found:
        x, y, width, height = box = box_of(face, is_fairface)
        is_inside = min(x, y, columns - x - width, rows - y - height) >= 0
        (faces if face[14] >= CERTAIN and width >= SMALLEST_FACE and is_inside else doubtful).append(box)
    if is_fairface and not faces:
        doubtful.append((0, 0, columns, rows))  # It has a face, whether YuNet sees that or not.
    return faces, doubtful


def prepare(source: dict[str, str], output: Path, yunet: cv2.FaceDetectorYN, seen: set[str]) -> None:
    name = source["name"]
    training, validation = Part(output / "training" / name), Part(output / "validation" / name)
    is_fairface, is_open_images = name == "fairface", name.startswith("open-images")
    for path in fetch(source):
        if (is_fairface and int(path.stem) > LAST_FAIRFACE) or (is_open_images and path.stem in seen):
            continue
        seen.add(path.stem)
        image = read_reduced(path, int(source["side"]))
        is_kept_back = is_open_images and zlib.crc32(path.stem.encode()) % VALIDATION_SHARE == 0
        part = validation if is_kept_back else training
        part.add(
            path.stem + ".jpg", cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), *label(image, yunet, is_fairface)
        )
    validation.save()
    training.save()
    print(f"{name}: {len(training.images)} photos for training, {len(validation.images)} for validation")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yunet", help="face_detection_yunet_2023mar.onnx, from OpenCV's model zoo")
    parser.add_argument("output", type=Path, help="a folder; the sources that it holds already are skipped")
    arguments = parser.parse_args()
    yunet = cv2.FaceDetectorYN.create(arguments.yunet, "", (320, 320), DOUBTFUL)
    finished = [file.parent for file in arguments.output.glob("*/*/labels.json")]
    seen = {photo.stem for folder in finished for photo in folder.glob("*.jpg")}
    with Path(__file__).with_name("sources.tsv").open() as table:
        for source in csv.DictReader(table, delimiter="\t"):
            if arguments.output / "training" / source["name"] not in finished:
                prepare(source, arguments.output, yunet, seen)


if __name__ == "__main__":
    main()
