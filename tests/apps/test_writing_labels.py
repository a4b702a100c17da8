"""--format yolo and coco write what our readers read, and leave the user's own labels alone."""

import json
import os
from pathlib import Path

import numpy as np
import pytest

from image_files import write_turned_jpeg
from programs import boxes, boxes_of, face, failure, files_in, haardetect, records, run, write

YOLO = ("--format", "yolo")
COCO = ("--format", "coco", "--labels", "labels.json")
ODD_NAMES = ['a "b", c.d.png', "Zoë 顔.png", "two\nlines.png", "back\\slash.png", os.fsdecode(b"caf\xe9.png")]


def labels_read(*data):
    """How many photos haarscore reads, and their boxes, all of which it misses."""
    score = json.loads(run("haarscore", "--format", "json", "--min-neighbors", 9999, *data).stdout)
    return score["photos"], sorted(
        (Path(one["file"]).name, *map(round, one["box"])) for one in score["missed"]
    )


@pytest.mark.parametrize(
    ("arguments", "data"),
    [
        (YOLO, "set/images"),
        ((*YOLO, "--labels", "set/labels"), "set"),
        ((*YOLO, "--labels", "set/images/labels"), "set/images"),
        (COCO, "labels.json"),
        (("--format", "coco", "--labels", "set/annotations/all.json"), "set"),
    ],
)
def test_labels_come_back_as_they_were_found(arguments, data):
    for name in ODD_NAMES:
        write(f"set/images/{name}", face())
    write("set/images/deep/empty.png", face()[:30])
    write_turned_jpeg("set/images/turned.jpg", np.rot90(face()[:160]), 6)
    found = records(haardetect("set/images", "--format", "json").stdout)
    expected = sorted((Path(one["file"]).name, *box) for one in found for box in boxes_of(one))
    assert len(expected) == 6
    for _ in range(2):
        result = haardetect("set/images", *arguments)
        assert (result.stdout, result.stderr) == ("", "")
    assert labels_read(data, "--class", "face") == (7, expected)


def test_coco_goes_to_standard_output_with_the_parts(photo):
    coco = json.loads(haardetect(photo, "--format", "coco", "--within", "eye").stdout)
    assert coco["images"] == [{"id": 1, "file_name": "face.png", "width": 192, "height": 192}]
    assert [(one["id"], one["name"]) for one in coco["categories"]] == [(1, "face"), (2, "eye")]
    assert [(one["id"], one["category_id"]) for one in coco["annotations"]] == [(1, 1), (2, 2), (3, 2)]
    assert [tuple(coco["annotations"][0]["bbox"])] == boxes(photo)


def test_a_leaning_face_gets_its_upright_bounds_within_the_photo():
    haardetect(write("a.png", face()[42:148, 42:148]), *YOLO, "--angles", 12, "--min-neighbors", 1)
    assert Path("a.txt").read_text() == "0 0.500000 0.500000 1.000000 1.000000\n"


@pytest.mark.parametrize(("arguments", "name"), [(YOLO, "face.txt"), (COCO, "labels.json")])
def test_our_labels_are_replaced_until_they_are_corrected(photo, arguments, name):
    haardetect(photo, *arguments, "--min-neighbors", 0)
    raw = Path(name).read_text()
    haardetect(photo, *arguments)
    ours = Path(name).read_text()
    assert len(ours) < len(raw)
    Path(name).write_text(raw + " ")
    message = failure("haardetect", photo, *arguments)
    assert "kept your" in message
    assert "--force would lose the edits" in message
    assert Path(name).read_text() == raw + " "
    haardetect(".", *arguments, "--force")
    assert Path(name).read_text() == ours


def test_a_label_file_that_the_user_has_emptied_stays_empty(photo):
    haardetect(photo, *YOLO, "--min-neighbors", 9999)
    haardetect(photo, *YOLO)
    Path("face.txt").write_text("")
    write("next.png", face())
    assert "face.txt" in failure("haardetect", ".", *YOLO)
    assert Path("face.txt").read_text() == "" != Path("next.txt").read_text()


@pytest.mark.parametrize("photos", [("a.png", "face.png"), ("a.png",)])
@pytest.mark.usefixtures("photo")
def test_our_classes_do_not_name_the_numbers_in_the_users_labels(photos):
    write("a.png", face())
    Path("face.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    assert "face.txt has no list of classes" in failure("haardetect", *photos, *YOLO)
    assert files_in(".") == ["a.png", "face.png", "face.txt"]


def test_notes_beside_the_photos_are_no_labels(photo):
    Path("notes.txt").write_text("2 more to take\n")
    haardetect(photo, *YOLO)
    assert Path("classes.txt").read_text() == "face\n"


def test_the_labels_of_another_photo_of_that_name_stay():
    haardetect(write("2023/x.png", face()), *YOLO, "--labels", "out")
    assert "--force" in failure("haardetect", write("2024/x.png", face()[:30]), *YOLO, "--labels", "out")
    assert Path("out/x.txt").read_text() != ""


@pytest.mark.parametrize(
    ("name", "text"), [("classes.txt", "\ufeffcar\r\nhead"), ("data.yaml", "names: [car, head]")]
)
def test_the_users_classes_give_the_numbers_and_never_change(photo, name, text):
    Path(name).write_bytes(text.encode())
    assert "has no class 'face'" in failure("haardetect", photo, *YOLO, "--force")
    assert files_in(".") == sorted([name, "face.png"])
    haardetect(photo, *YOLO, "--class", "head")
    assert Path("face.txt").read_text().startswith("1 ")
    assert Path(name).read_bytes() == text.encode()


def test_our_classes_keep_their_numbers(photo):
    haardetect(photo, *YOLO)
    haardetect(write("b.png", face()), *YOLO, "--cascade", "eye")
    assert Path("classes.txt").read_text() == "face\neye\n"
    assert Path("b.txt").read_text().startswith("1 ")


def test_folders_that_were_labelled_one_by_one_are_read_by_their_own_classes():
    (box,) = boxes(write("set/a/one.png", face()))
    haardetect("set/a", *YOLO, "--cascade", "eye")
    haardetect(write("set/b/two.png", face()), *YOLO)
    haardetect(write("set/three.png", face()), *YOLO)
    assert labels_read("set", "--class", "face") == (3, [("three.png", *box), ("two.png", *box)])


def test_a_run_that_reads_no_photo_keeps_the_earlier_coco_file(photo):
    haardetect(photo, *COCO)
    before = Path("labels.json").read_text()
    assert "No such file" in failure("haardetect", "mistyped", *COCO)
    Path("empty").mkdir()
    assert "no photo" in failure("haardetect", "empty", *COCO)
    assert Path("labels.json").read_text() == before


def test_photos_that_cannot_have_a_label_file_are_named(photo):
    photo.rename("no_extension")
    for name in ("a.png", "a.jpg", "classes.png", "good.png"):
        write(name, face())
    assert len(haardetect(".", *YOLO, "--force", status=2).stderr.splitlines()) == 4
    assert [name for name in files_in(".") if name.endswith(".txt")] == ["classes.txt", "good.txt"]
    assert Path("classes.txt").read_text() == "face\n"


@pytest.mark.parametrize("arguments", [YOLO, ("--format", "coco", "--labels", "face.txt")])
def test_labels_never_replace_an_input(photo, arguments):
    Path("face.txt").write_text(str(photo))
    assert "one of the inputs" in failure("haardetect", "--files-from", "face.txt", *arguments, "--force")


def test_our_pictures_are_neither_background_nor_labelled():
    write("photos/a.png", face())
    haardetect("photos", *YOLO, "-o", "photos/marked", "--crops", "photos/crops")
    write("photos/wall.png", face() * 0)
    run("haarscore", "photos", "--sheet", "photos/sheet.jpg")
    assert labels_read("photos")[0] == labels_read("--negatives", "photos")[0] == 2
    assert "3 passed over" in haardetect("photos", *YOLO).stderr
    assert labels_read("photos")[0] == 2


def test_a_folder_of_our_pictures_serves_when_it_is_named():
    haardetect(write("photos/a.png", face()), *YOLO, "--crops", "photos/crops")
    assert [box[0] for box in labels_read("photos/crops")[1]] == ["a-face1.png"]
    assert labels_read("photos", "--negatives", "photos/crops")[0] == 2
    haardetect("photos/crops", *YOLO)
    assert labels_read("photos")[0] == 2


def test_labels_go_into_the_tree_of_a_data_set():
    for name in ("train/a", "train/b", "val/c"):
        write(f"set/images/{name}.png", face())
    Path("set/data.yaml").write_text("train: images/train\nval: images/val\nnames: [car, face]")
    mine = Path("set/labels/train/a.txt")
    mine.parent.mkdir(parents=True)
    mine.write_text("1 0.5 0.5 0.2 0.2\n")
    assert "kept your labels" in failure("haardetect", "set/images", *YOLO)
    assert mine.read_text() == "1 0.5 0.5 0.2 0.2\n"
    assert files_in("set/images") == ["train/a.png", "train/b.png", "val/c.png"]
    assert labels_read("set") == (1, [("c.png", *box) for box in boxes("set/images/val/c.png")])


def test_a_folder_of_photos_named_labels_is_no_tree():
    write("photos/labels/a.png", face())
    haardetect(write("photos/a.png", face()), *YOLO)
    assert files_in("photos/labels") == ["a.png"]


def test_a_folder_of_letters_named_labels_is_no_tree(photo):
    Path("labels").mkdir()
    Path("labels/face.txt").write_text("Dear Ann")
    haardetect(photo, *YOLO, "--force")
    assert Path("labels/face.txt").read_text() == "Dear Ann"


def test_a_replaced_caption_leaves_no_line(photo):
    Path("face.txt").write_text("2 people on a beach\n")
    haardetect(photo, *YOLO, "--force")
    assert [line[:4] for line in Path("face.txt").read_text().splitlines()] == ["0 0."]


def test_yolo_lines_of_other_classes_stay(photo):
    haardetect(photo, *YOLO)
    faces = Path("face.txt").read_text()
    haardetect(photo, *YOLO, "--cascade", "eye")
    eyes = Path("face.txt").read_text().removeprefix(faces)
    assert {line[0] for line in eyes.splitlines()} == {"1"}
    haardetect(photo, *YOLO, "--min-neighbors", 9999)
    assert Path("face.txt").read_text() == eyes


def test_the_users_lines_stay_theirs_when_another_class_is_forced_in(photo):
    haardetect(photo, *YOLO)
    Path("face.txt").write_text("0 0.5 0.5 0.2 0.2\n")
    haardetect(photo, *YOLO, "--cascade", "eye", "--force")
    assert "kept your labels" in failure("haardetect", photo, *YOLO)
    assert Path("face.txt").read_text().startswith("0 0.5 0.5 0.2 0.2\n1 ")


def test_coco_boxes_of_other_classes_are_not_lost(photo):
    haardetect(photo, *COCO)
    before = Path("labels.json").read_text()
    assert "class 'face'" in failure("haardetect", photo, *COCO, "--cascade", "eye")
    assert Path("labels.json").read_text() == before
    haardetect(photo, *COCO, "--within", "eye")
    assert len(labels_read("labels.json", "--class", "eye")[1]) == 2


def test_a_raw_file_leaves_the_label_file_to_its_twin(photo):
    write("face.tif", face()).rename("face.dng")
    assert "RAW" in failure("haardetect", ".", *YOLO)
    assert labels_read(".") == (1, [("face.png", *box) for box in boxes(photo)])
