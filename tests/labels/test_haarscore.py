import csv
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from programs import ASTRONAUT, HOPPER, boxes, failure, read, run, write
from scenes import save, score

CASCADE = ("--cascade", "frontalface_alt2")
FACE = (176, 65, 98, 98)


@pytest.fixture
def labels():
    """One face that is found, a label on nothing, and a photo whose face has no label."""
    return save("info.dat", f"{ASTRONAUT} 2 {' '.join(map(str, FACE))} 10 400 50 50\n{HOPPER} 0")


def test_found_and_false_are_counted(labels):
    result = score(*CASCADE, labels, "--min-neighbors", 12)
    assert (result["objects"], result["found"], result["recall"], result["false_boxes"]) == (2, 1, 0.5, 1)
    assert result["missed"] == [{"file": str(ASTRONAUT), "box": [10, 400, 50, 50]}]
    assert [tuple(one["box"]) for one in result["false"]] == boxes(*CASCADE, HOPPER, "--min-neighbors", 12)
    text = run("haarscore", *CASCADE, labels, "--min-neighbors", 12).stdout
    assert "With --min-neighbors 12: found 1 of 2 (50.0%), 1 false box\n" in text
    assert f"Best is --min-neighbors {result['best']['min_neighbors']}:" in text


@pytest.mark.parametrize("options", [(), ("--biggest",), ("--mirror", "--scale-factor", 1.2)])
def test_the_curve_has_the_detector_s_boxes_at_each_setting(options):
    search = ("--cascade", "frontalface_default", *options)
    rows = csv.DictReader(run("haarscore", *search, "--negatives", HOPPER, "--format=csv").stdout.split())
    curve = {int(row["min_neighbors"]): int(row["false_boxes"]) for row in rows}
    for neighbors in (1, 2, 5, max(curve), max(curve) + 1):
        assert curve.get(neighbors, 0) == len(boxes(*search, HOPPER, "--min-neighbors", neighbors))
    raw = (*search, "--min-neighbors", 0)
    assert score(*raw, "--negatives", HOPPER)["false_boxes"] == len(boxes(*raw, HOPPER))


def test_the_overlap_can_be_set():
    save("info.dat", f"{ASTRONAUT} 1 176 65 98 200")
    assert [score(*CASCADE, "info.dat", "--iou", iou)["found"] for iou in (0.4, 0.6)] == [1, 0]
    assert "--iou is a share" in failure("haarscore", "info.dat", "--iou", 50)


def test_a_tight_crop_is_found_and_has_no_precision():
    x, y, width, height = FACE
    result = score(*CASCADE, write("crop.png", read(ASTRONAUT)[y : y + height : 4, x : x + width : 4]))
    assert (result["found"], result["false_boxes"], result["best"]) == (1, 0, None)


def test_the_plot_has_a_point_for_each_setting(labels):
    result = score(*CASCADE, labels, "--plot", "curve.svg")
    line = ElementTree.parse("curve.svg").find("{http://www.w3.org/2000/svg}polyline")
    assert len(line.get("points").split()) == len(result["curve"]) > 1


def test_the_sheet_frames_misses_above_false_boxes(labels):
    score(*CASCADE, labels, "--sheet", "sheet.png")
    misses, false_boxes = np.array_split(read("sheet.png")[..., ::-1], 2)
    assert (misses == (255, 200, 60)).all(axis=2).any()
    assert (false_boxes == (255, 120, 170)).all(axis=2).any()


@pytest.mark.parametrize("output", [("--plot", "a.svg"), ("--sheet", "a.png")])
def test_only_our_own_files_are_replaced(labels, output):
    save(output[1], "mine")
    assert "--force" in failure("haarscore", labels, *output)
    assert Path(output[1]).read_text() == "mine"
    score(labels, *output, "--force")
    score(labels, *output)


@pytest.mark.parametrize(
    "command",
    [
        ("haarscore", "list.txt", "--sheet", "a.png"),
        ("haarscore", "list.txt", "--plot", "link.svg"),
        ("haartrain", "list.txt", "-o", "new.xml", "--sheet", "a.png"),
        ("haartrain", "list.txt", "-o", "list.txt"),
        ("haartrain", ".", "-o", "a.xml"),
    ],
)
def test_no_input_is_replaced_even_by_force(command):
    write("a.png", read(ASTRONAUT))
    save("list.txt", "a.png 1 176 65 98 98")
    corners = "<xmin>176</xmin><ymin>65</ymin><xmax>274</xmax><ymax>163</ymax>"
    face = f"<object><name>face</name><bndbox>{corners}</bndbox></object>"
    save("a.xml", f"<annotation><filename>a.png</filename>{face}</annotation>")
    Path("link.svg").symlink_to("list.txt")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "it is one of the inputs" in failure(*command, "--force")
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_sheet_among_the_photos_is_not_scored(labels):
    Path("empty").mkdir()
    write("empty/a.png", np.zeros((60, 60), np.uint8))
    arguments = (labels, "--negatives", "empty", "--sheet", "empty/sheet.png")
    assert score(*arguments) == score(*arguments)
