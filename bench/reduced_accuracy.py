"""Scores haardetect's search of a JPEG's reduced luma against its search of all the colour pixels.

usage: reduced_accuracy.py HAARDETECT FOLDER

FOLDER is that of accuracy.py. Its photos are small, so they get the minimum sizes of larger ones.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import accuracy
import cv2
import numpy as np

import haardetect

ZOOMS_AND_MINIMUMS = [(1, 34), (2, 34), (2, 67)]  # The default minimums of 12 and of 48 megapixels.


def findings_in(line: str, zoom: int) -> haardetect.Findings:
    fields = ("x", "y", "width", "height", "neighbors")
    rows = np.reshape([[one[key] for key in fields] for one in json.loads(line)["detections"]], (-1, 5))
    boxes: Any = rows[:, :4] / zoom
    zeros: Any = np.zeros(len(rows), np.int32)
    return haardetect.Findings(boxes, rows[:, 4], zeros, zeros, zeros, zeros, [])


def compare(program: str, name: str, photos: list[accuracy.Photo], rule: accuracy.Rule) -> None:
    for zoom, minimum in ZOOMS_AND_MINIMUMS:
        cells = []
        with tempfile.TemporaryDirectory() as folder:
            for number, photo in enumerate(photos):
                pixels = cv2.resize(photo.pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
                cv2.imwrite(f"{folder}/{number:06}.jpg", pixels)
            for cascade in (["--cascade", "face"], []):
                command = [program, folder, "--format", "json", "--min-size", str(minimum), *cascade]
                lines = subprocess.check_output(command, text=True).splitlines()
                cells.append(
                    accuracy.cell(accuracy.judge(photos, [findings_in(one, zoom) for one in lines], rule))
                )
        accuracy.print_row(name, zoom, minimum, *cells)


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    program, folder = sys.argv[1], Path(sys.argv[2])
    accuracy.print_row("Set", "Enlarged", "Minimum", "All pixels", "Reduced luma")
    compare(program, "FDDB", accuracy.read_boxed(folder / "fddb"), accuracy.match_boxes)
    compare(program, "CMU/MIT", accuracy.read_cmu_mit(folder / "cmu_mit"), accuracy.match)
    compare(program, "No face", accuracy.read_boxed(folder / "faceless"), accuracy.match_boxes)


if __name__ == "__main__":
    main()
