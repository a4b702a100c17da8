"""Every format gives its boxes, and every fault is named. In blank photos, every box is listed as missed."""

import json
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest

from programs import failure, run, write
from scenes import clutter, save, score, write_vec

SEEDS = Path(__file__).parent / "seeds"
VOC = (SEEDS / "voc.xml").read_text()
INFO = "a.png 2 10 20 30 40 100 50 60 30\nsub/b b.png 1 8 8 64 48\nc.png 0\n"
INFO_BOXES = [("a.png", 10, 20, 30, 40), ("a.png", 100, 50, 60, 30), ("b b.png", 8, 8, 64, 48)]


def blank(*paths):
    for path in paths:
        write(path, np.zeros((240, 320), np.uint8))


def boxes(*arguments, photos=None):
    result = score(*arguments)
    assert photos in (None, result["photos"])
    return sorted((Path(one["file"]).name, *one["box"]) for one in result["missed"])


def refusal(*arguments):
    return failure("haarscore", *arguments).removeprefix("haarscore: ")


def coco(**changes):
    content = json.loads((SEEDS / "coco.json").read_text())
    content["annotations"].append(content["annotations"][0] | changes)
    return json.dumps(content)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (INFO, "utf-8"),
        (INFO.replace("\n", "\r\n").replace("/", "\\"), "utf-8-sig"),
        ("\r\n" + INFO.replace("\n", " \r\n\r\n"), "utf-16"),
        ("\ufeff" + INFO, "utf-16-be"),
        ("# Cars\r" + INFO.replace("\n", "\r"), "utf-8"),
        (INFO.replace("png ", "png\t").replace(" 100", "\n100").rstrip(), "utf-8"),
        (INFO.replace("sub/b b.png", '"C:\\Users\\me\\set\\sub\\b b.png"'), "utf-8"),
        ("a.png 10 20 30 40\nsub/b b.png 8 8 64 48\nc.png\n./a.png 100.0 50 60 30\n", "utf-8"),
    ],
)
def test_a_list_gives_its_boxes_however_it_was_saved(text, encoding):
    blank("set/a.png", "set/sub/b b.png", "set/c.png")
    assert boxes(save("set/info.dat", text, encoding), photos=3) == INFO_BOXES


def test_a_folder_is_read_by_the_list_in_it():
    blank("set/a.png", "set/sub/b b.png", "set/c.png")
    save("set/info.dat", INFO)
    save("set/README.txt", "Photos of cars.\n")
    assert boxes("set") == INFO_BOXES
    save("set/test.txt", INFO)
    assert boxes("set") == INFO_BOXES
    save("set/test.txt", INFO.replace("10 20", "15 20"))
    assert "set/info.dat and set/test.txt disagree" in refusal("set")


def test_names_may_start_from_the_working_folder():
    blank("photos/a.png")
    assert boxes(save("x/y/info.dat", "photos/a.png 1 1 2 30 40")) == [("a.png", 1, 2, 30, 40)]


def test_a_box_is_clipped_and_a_click_is_dropped():
    blank("a.png")
    assert boxes(save("info.dat", "a.png 2 -5 210 40 40 9 9 0 0")) == [("a.png", 0, 210, 35, 30)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("gone.png 1 0 0 9 9", "cannot find the image 'gone.png'"),
        ("a.png 1 0 0 9", "a count of 1 is followed by 3 numbers"),
        ("a.png 2 0 0 9 9", "a count of 2 is followed by 4 numbers"),
        ("a.png", "the number of boxes is missing"),
        ("a.png 1 0 O 9 9", "'O' is not a number"),
        ("a.png 1 0 nan 9 9", "'nan' is not a number"),
        ("a.png 1 20 20 -9 9", "the box has a negative size"),
        ("a.png 1 250 200 310 230", "the box of 310x230 at 250,200 lies mostly outside a.png"),
        ("info.dat 1 0 0 9 9", "info.dat: not a"),
    ],
)
def test_a_bad_line_is_named(line, cause):
    blank("a.png")
    save("info.dat", f"a.png 0\r\n\r\n{line}\r\n")
    assert refusal("info.dat").startswith(f"info.dat:3: {cause}")


def test_an_unknown_encoding_is_named():
    blank("é.png")
    assert refusal(save("info.dat", "é.png 0", "latin-1")).endswith("save the file as UTF-8")
    assert "UTF-16 with a byte-order mark" in refusal(save("info.dat", "é.png 0", "utf-16-le"))


@pytest.mark.parametrize(
    ("image", "labels", "names"),
    [
        ("set/a.png", "set/a.txt", "set/classes.txt"),
        ("set/images/a.png", "set/labels/a.txt", "set/labels/classes.txt"),
        ("set/images/train/a.png", "set/labels/train/a.txt", "set/classes.txt"),
        ("set/train/images/a.png", "set/train/labels/a.txt", "set/obj.names"),
    ],
)
def test_yolo_layouts(image, labels, names):
    blank(image, image.replace("a.png", "unlabelled.png"))
    save(labels, (SEEDS / "yolo.txt").read_text())
    save(names, "car\r\ntraffic light\r\n", "utf-8-sig")
    car, light = ("a.png", 60, 90, 40, 60), ("a.png", 160, 120, 80, 90)
    assert boxes("set", "--class", "car", photos=2) == [car]
    assert boxes(Path(image).parent, "--class", "traffic light") == [light]
    assert boxes(save("set/list.txt", image), "--class", "1", "--class", "car") == [car, light]


@pytest.mark.parametrize(
    "parts",
    [
        "train: train/images\nval: valid/images",
        "train: ../train/images\nval: ../valid/images",
        "path: /content/elsewhere\ntrain: train\nval: [valid]",
        "train: C:\\set\\train\\images\nval: valid.txt",
    ],
)
def test_a_yolo_data_set_is_scored_on_its_val_part(parts):
    for part, name in (("train", "a"), ("valid", "b")):
        blank(f"set/{part}/images/{name}.png")
        save(f"set/{part}/labels/{name}.txt", "1 0,5 0,5 0,25 0,25")
    save("set/valid.txt", "./valid/images/b.png")
    save("set/data.yaml", parts + "\nnames: ['car', 'dog']\n")
    for data in ("set", "set/data.yaml"):
        assert boxes(data, "--class", "dog") == [("b.png", 120, 90, 80, 60)]
    assert boxes("set/train", "--class", "dog") == [("a.png", 120, 90, 80, 60)]


def test_yolo_key_points_are_not_an_outline():
    blank("set/a.png")
    save("set/a.txt", "0 0.5 0.5 0.25 0.25 0.1 0.1")
    save("set/data.yaml", "names: {0: car}\nkpt_shape: [1, 2]")
    assert boxes("set") == [("a.png", 120, 90, 80, 60)]


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("a.txt", "\n0 100 50 20 20", "set/a.txt:2: 100 is not a share"),
        ("a.txt", "0 0.5 0.5 0.1", "set/a.txt:1: there are 3 numbers after the class"),
        ("a.txt", "0.5 0.5 0.1 0.1", "set/a.txt:1: the line must start with the number of a class"),
        ("b.txt", "0 0.5 0.5 0.1 0.1", "set/b.txt:1: cannot find an image"),
        ("data.yaml", "train: gone\nnames: [a]", "set/data.yaml: cannot find 'gone'"),
        ("data.yaml", "train: .\nnames: a: b", "set/data.yaml:2: this YAML cannot be read"),
        ("a.xml", VOC.replace("<ymax>60</ymax>", ""), "set/a.xml:4: the object has no <ymax>"),
        ("a.xml", VOC.replace(">21<", ">x<"), "set/a.xml:7: 'x' is not a number"),
        ("a.xml", VOC.replace("</name>", ""), "set/a.xml:8: this XML is damaged"),
        ("a.xml", VOC.replace("320", "500"), "set/a.xml:2: the labels are for a photo of 500x240"),
        ("b.xml", VOC.replace("a.png", "b.png"), "set/b.xml:2: cannot find the image 'b.png'"),
        ("a.json", coco(image_id=9), "set/a.json: annotations[1]: no image has the id 9"),
        ("a.json", coco(bbox=[1, 2]), 'set/a.json: annotations[1]: "bbox" must be'),
        ("a.json", "{\n\n]", "set/a.json: this JSON is damaged: parse error at line 3"),
        ("a.json", '{"shapes": []}', "set/a.json: these are not YOLO, Pascal VOC or COCO labels"),
    ],
)
def test_a_fault_in_a_folder_is_named(file, text, message):
    blank("set/a.png")
    save(f"set/{file}", text)
    assert refusal("set").startswith(message)


@pytest.mark.parametrize(
    ("image", "labels"),
    [
        ("set/a.png", "set/a.xml"),
        ("set/JPEGImages/a.png", "set/Annotations/a.xml"),
        ("set/images/train/a.png", "set/annotations/train/other.xml"),
        ("set/renamed.jpg", "set/renamed.xml"),
    ],
)
def test_voc_layouts(image, labels):
    blank(image)
    save(labels, VOC, "utf-16")
    assert boxes("set") == boxes(labels) == [(Path(image).name, 10, 20, 30, 40)]


def test_photos_do_not_pass_for_crops_beside_their_labels():
    blank("set/JPEGImages/a.png")
    save("set/Annotations/a.xml", VOC)
    assert "its labels seem to be in" in refusal("set/JPEGImages")


def test_boxes_follow_a_resized_photo():
    write("a.png", np.zeros((120, 160), np.uint8))
    assert boxes(save("a.xml", VOC)) == [("a.png", 5, 10, 15, 20)]


def test_boxes_refer_to_the_upright_photo():
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, 6, 0)
    blank("a.jpg")
    stored = Path("a.jpg").read_bytes()
    Path("a.jpg").write_bytes(stored[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + stored[2:])
    save("a.txt", "0 0.5 0.5 0.5 0.5")
    assert boxes(".") == [("a.jpg", 60, 80, 120, 160)]
    assert "EXIF orientation" in refusal(save("a.xml", VOC))


@pytest.mark.parametrize("image", ["set/annotations/a.png", "set/images/a.png", "set/val2017/a.png"])
def test_coco_layouts(image):
    blank(image)
    labels = save("set/annotations/instances_val2017.json", coco(image_id="1", bbox=["1", 2, 3, 4]))
    assert boxes("set") == boxes(labels) == [("a.png", 1, 2, 3, 4), ("a.png", 10, 20, 30.5, 40)]


def test_a_coco_id_may_be_written_as_a_float():
    blank("a.png")
    content = json.loads((SEEDS / "coco.json").read_text())
    content["images"][0]["id"] = 100000
    content["annotations"][0]["image_id"] = 100000.0
    assert boxes(save("a.json", json.dumps(content))) == [("a.png", 10, 20, 30.5, 40)]


def test_crowds_and_difficult_objects_need_not_be_found():
    blank("a.png")
    assert boxes(save("a.json", coco(iscrowd=1, bbox=[0, 0, 99, 99]))) == [("a.png", 10, 20, 30.5, 40)]
    assert boxes(save("a.xml", VOC.replace(">0<", ">1<"))) == []


def test_one_of_several_classes_must_be_chosen():
    blank("a.png")
    save("a.json", coco(category_id=7, bbox=[1, 2, 3, 4]))
    assert refusal("a.json").endswith("choose with --class among 7 (1), car (1)")
    assert refusal("a.json", "--class", "cat").startswith("--class cat: choose among")
    assert boxes("a.json", "--class", "3") == [("a.png", 10, 20, 30.5, 40)]


def one_box(image, box, name="car"):
    """COCO labels for a photo."""
    return json.dumps(
        {
            "images": [{"id": 1, "file_name": image, "width": 320, "height": 240}],
            "categories": [{"id": 1, "name": name}],
            "annotations": [{"image_id": 1, "category_id": 1, "bbox": box}] if box else [],
        }
    )


@pytest.mark.parametrize("names", [("classes.txt", "car"), ("data.yaml", "names: [car]")])
def test_formats_that_disagree_are_named_and_each_can_be_chosen(names):
    blank("set/a.png")
    save(f"set/{names[0]}", names[1])
    save("set/a.txt", "0 0.078125 0.166667 0.09375 0.166667\n")
    save("set/a.xml", VOC)
    save("set/all.json", one_box("a.png", [10, 20, 30.5, 40]))
    save("set/info.dat", "a.png 1 10 20 30 40")
    assert boxes("set", photos=1) == [("a.png", 10, 20, 30, 40)]
    save("set/a.txt", "0 0.5 0.5 0.25 0.25\n")
    assert "set/a.xml and set/a.txt disagree; give only one" in refusal("set")
    chosen = [boxes("set", "--label-format", one)[0][3] for one in ("yolo", "voc", "coco", "list")]
    assert chosen == [80, 30, 30.5, 30]


@pytest.mark.parametrize("correction", [([50, 20, 30, 40],), (None,), ([10, 20, 30, 40], "van")])
def test_a_corrected_copy_is_not_merged_with_its_original(correction):
    blank("set/a.png")
    save("set/cars.json", one_box("a.png", [10, 20, 30, 40]))
    save("set/corrected.json", one_box("a.png", *correction))
    assert "set/cars.json and set/corrected.json disagree" in refusal("set")


def test_named_files_are_joined_only_for_different_classes():
    blank("a.png")
    save("cars.json", one_box("a.png", [10, 20, 30, 40]))
    assert "disagree" in refusal("cars.json", save("b.json", one_box("a.png", [50, 20, 30, 40])))
    save("b.json", one_box("a.png", [50, 20, 30, 40], "van"))
    assert len(boxes("cars.json", "b.json", "--class", "car", "--class", "van")) == 2


def test_labels_of_different_photos_add_up():
    blank(*(f"set/{name}.png" for name in "abcde"))
    save("set/a.xml", VOC)
    save("set/train.json", one_box("b.png", [1, 2, 30, 40]))
    save("set/val.json", one_box("c.png", [3, 4, 30, 40]))
    save("set/a.txt", "A caption, and no label")
    assert [box[0] for box in boxes("set", photos=3)] == ["a.png", "b.png", "c.png"]
    assert "no labels of that --label-format" in refusal("set", "--label-format", "list")
    save("set/d.txt", "0 0.5 0.5 0.25 0.25")
    save("set/classes.txt", "car")
    assert [box[0] for box in boxes("set", photos=4)] == ["a.png", "b.png", "c.png", "d.png"]


@pytest.mark.parametrize(
    ("name", "text"), [("runs.json", ""), ("train.txt", "a.png 3"), ("camera.txt", "721 0 609 0 721 172")]
)
def test_a_stray_file_does_not_stop_a_labelled_folder(name, text):
    blank("set/a.png")
    save("set/a.xml", VOC)
    save(f"set/{name}", text)
    assert boxes("set", photos=1) == [("a.png", 10, 20, 30, 40)]


def test_cocos_own_files_are_read_by_their_instances():
    blank("set/a.png")
    save("set/instances_val.json", one_box("a.png", [10, 20, 30, 40]))
    save("set/person_keypoints_val.json", one_box("a.png", None, "person"))
    assert boxes("set") == [("a.png", 10, 20, 30, 40)]


def test_a_tree_beside_images_labels_only_those():
    blank("set/a.png", "set/images/a.png")
    save("set/labels/a.txt", "0 0.5 0.5 0.25 0.25")
    save("set/images/a.txt", "A caption")
    assert boxes("set", photos=2) == [("a.png", 120, 90, 80, 60)]


def test_another_format_adds_no_photos_to_a_part():
    blank("set/train/a.png", "set/val/b.png")
    save("set/val/b.txt", "0 0.5 0.5 0.25 0.25")
    save("set/train.json", one_box("train/a.png", [1, 2, 30, 40]))
    save("set/data.yaml", "train: train\nval: val\nnames: [car]")
    assert boxes("set", photos=1) == [("b.png", 120, 90, 80, 60)]


def test_yolo_labels_beside_a_photo_must_agree_with_those_in_the_tree():
    blank("set/images/a.png")
    save("set/labels/a.txt", "0 0.5 0.5 0.25 0.25")
    save("set/images/a.txt", "0 0.5001 0.5 0.25 0.25")
    assert boxes("set", photos=1) == [("a.png", 120, 90, 80, 60)]
    save("set/images/a.txt", "")
    assert refusal("set").startswith("set/images/a.png is labelled twice")


def test_photos_do_not_pass_for_crops_in_silence():
    blank("photos/a.png")
    assert "found no labels for 1 of 1 images" in run("haarscore", "photos").stderr
    save("labels/a.txt", "0 0.5 0.5 0.25 0.25")
    assert refusal("photos").startswith("photos: its labels seem to be in labels; move that folder into")
    shutil.move("labels", "photos")
    assert boxes("photos") == [("a.png", 120, 90, 80, 60)]


def test_crops_and_several_sources():
    blank("crops/a.png", "crops/more/b.png", "crops/.hidden/c.png", "d.png", "scenes/e.png", "f.png")
    Path("crops/more/circle").symlink_to("..")
    negatives = ("--negatives", "scenes", "--negatives", save("bg.txt", "\nf.png\nd.png\n"))
    whole = [(name, 0, 0, 320, 240) for name in ("a.png", "b.png", "d.png")]
    assert boxes("crops", "d.png", "./d.png", *negatives, photos=5) == whole
    shutil.rmtree("scenes")
    assert refusal("crops", *negatives) == "scenes: No such file or directory"


def test_a_folder_within_the_other_decides_between_crop_and_background():
    blank("set/a.png", "set/inner/b.png")
    assert boxes("set", "--negatives", "set/inner", photos=2) == [("a.png", 0, 0, 320, 240)]
    assert boxes("set/inner", "--negatives", "set", photos=2) == [("b.png", 0, 0, 320, 240)]


@pytest.mark.parametrize("size", [(24, 24), (36, 16), (16, 36), (40, 16)])
def test_a_vec_file_shows_its_shape_and_true_count(size):
    random = np.random.default_rng(0)
    samples = [clutter(random)[: size[1], : size[0]] for _ in range(20)]
    result = score(write_vec("a.vec", samples, count=1000), "--cascade", "frontalface_alt2")
    assert result["objects"] == 20
    assert result["missed"][0]["box"] == [0, 0, *size]


def test_a_file_that_is_no_vec_is_refused():
    assert refusal(save("a.vec", INFO)).startswith("a.vec: this is not a .vec file")
