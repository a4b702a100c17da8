import re
import shutil
import signal
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from programs import boxes, failure, read, run, running, write
from scenes import save, score, sign, write_clutter, write_scenes

QUICK = ("--backend", "cpu", "--effort", 0.1, "--window", "18x12", "--false-rate", 2e-5)
TINY = (*QUICK, "--max-nodes", 4)


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    return write_scenes(tmp_path_factory.mktemp("train"), 30, seed=1)


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    return write_scenes(tmp_path_factory.mktemp("test"), 10, seed=2)


@pytest.fixture(scope="module", params=["haar", "lbp"])
def trained(request, photos, tmp_path_factory):
    """The cascade, and what haartrain printed."""
    cascade = tmp_path_factory.mktemp("out") / f"{request.param}.xml"
    options = ("--features", request.param, "--sheet", cascade.with_suffix(".jpg"))
    return cascade, haartrain(photos, "-o", cascade, *QUICK, *options).stdout


def haartrain(*arguments, **options):
    return run("haartrain", *arguments, **options)


def stages_of(cascade):
    return ElementTree.parse(cascade).findall("cascade/stages/_")


def assert_finds_signs(cascade, unseen):
    best = score("--cascade", cascade, unseen)["best"]
    assert best["found"] >= 9
    assert best["false_boxes"] <= 1


def test_it_finds_unseen_objects(trained, unseen):
    assert_finds_signs(trained[0], unseen)


def test_opencv_gives_the_same_boxes(trained, unseen):
    opencv = cv2.CascadeClassifier(str(trained[0]))
    for photo in (unseen / "0.png", unseen / "1.png"):
        theirs = sorted(map(tuple, opencv.detectMultiScale(read(photo), minNeighbors=0)))
        assert theirs
        assert boxes("--cascade", trained[0], "--min-neighbors", 0, photo) == theirs


def test_it_reports_each_stage_and_the_result(trained):
    cascade, text = trained
    assert len(re.findall(r"^Stage", text, re.MULTILINE)) == len(stages_of(cascade))
    assert re.search(
        r"^Held out: \d+ photos with \d+ objects\nWith --min-neighbors 3: found", text, re.MULTILINE
    )
    assert "A 1920x1080 frame" in text
    assert read(cascade.with_suffix(".jpg")) is not None


def test_haar_stumps_suit_openmv(photos):
    haartrain(photos, "-o", "a.xml", *QUICK, "--depth", 1)
    cascade = ElementTree.parse("a.xml").find("cascade")
    assert int(cascade.findtext("stageNum")) == len(stages_of("a.xml"))
    for stage in stages_of("a.xml"):
        trees = stage.findall("weakClassifiers/_")
        assert int(stage.findtext("maxWeakCount")) == len(trees) <= 255
        assert abs(float(stage.findtext("stageThreshold"))) < 128
        for tree in trees:
            _, _, _, threshold = tree.findtext("internalNodes").split()
            assert abs(float(threshold)) < 8
            assert all(abs(float(leaf)) < 128 for leaf in tree.findtext("leafValues").split())
    for feature in cascade.findall("features/_"):
        assert int(feature.findtext("tilted", "0")) == 0
        for rect in feature.findall("rects/_"):
            assert abs(int(re.fullmatch(r"\s*(?:\d+ ){4}(-?\d+)\.", rect.text)[1])) < 128


def test_one_seed_gives_one_file_on_any_number_of_threads(photos):
    for name, options in {"a": ("--threads", 1), "b": ("--threads", 3), "c": ("--seed", 1)}.items():
        haartrain(photos, "-o", name, *TINY, *options)
    assert Path("a").read_text() == Path("b").read_text() != Path("c").read_text()


@pytest.mark.parametrize("transparent", [False, True])
def test_a_single_picture_is_enough(unseen, transparent):
    picture = cv2.cvtColor(sign(80), cv2.COLOR_GRAY2BGRA)
    write("sign.png", np.pad(picture, ((90, 10), (30, 200), (0, 0))) if transparent else picture)
    write_clutter(Path("scenes"), 20)
    text = haartrain("sign.png", "--negatives", "scenes", "-o", "a.xml", *QUICK).stdout
    assert ("pasted copies" if transparent else "No object could be held out") in text
    assert_finds_signs("a.xml", unseen)


def test_ctrl_c_leaves_a_cascade_to_resume(photos):
    command = (photos, "-o", "a.xml", "--backend", "cpu", "--window", "18x12", "--false-rate", 1e-9)
    with running("haartrain", *command) as process:
        assert any(line.startswith("Stage") for line in process.stdout)
        process.send_signal(signal.SIGINT)
        assert "--resume" in process.communicate()[1]
    assert process.returncode == -signal.SIGINT
    first, *others = stages_of("a.xml")
    text = haartrain(*command, "--resume", "--effort", 0.1, "--max-nodes", 30).stdout
    assert re.search(r"Stage +(\d+)", text)[1] == str(len(others) + 2)
    assert stages_of("a.xml")[0].findtext("stageThreshold") == first.findtext("stageThreshold")
    assert sorted(map(str, Path().iterdir())) == ["a.xml"]


def test_a_rerun_keeps_the_earlier_cascade(trained, photos):
    shutil.copy(trained[0], "a.xml")
    assert "a.previous.xml" in haartrain(photos, "-o", "a.xml", *TINY).stderr
    assert Path("a.previous.xml").read_text() == trained[0].read_text() != Path("a.xml").read_text()


def test_another_file_is_replaced_only_with_force(photos):
    save("a.xml", "mine")
    for resume in ((), ("--resume",)):
        assert "--force" in failure("haartrain", photos, "-o", "a.xml", *resume)
    assert "cannot go on from a.xml" in failure("haartrain", photos, "-o", "a.xml", "--resume", "--force")
    assert Path("a.xml").read_text() == "mine"
    haartrain(photos, "-o", "a.xml", "--force", *TINY)
    assert stages_of("a.xml")


def test_faults_are_named_before_training(photos):
    write("crops/a.png", sign(40))
    assert "add --negatives" in failure("haartrain", "crops", "-o", "a.xml")
    save("scenes/bad.jpg", "no image")
    assert "scenes/bad.jpg: not a" in failure("haartrain", "crops", "--negatives", "scenes", "-o", "a.xml")
    assert "no object" in failure("haartrain", save("info.dat", "crops/a.png 0"), "-o", "a.xml")
    assert "cannot write" in failure("haartrain", photos, "-o", "info.dat/a.xml")
    assert "-o object.xml" in failure("haartrain", photos)
    for folder in ("models/", "crops"):
        assert "-o needs a file name" in failure("haartrain", "not_read", "-o", folder)
    assert "--vary must be from" in failure("haartrain", photos, "-o", "a.xml", "--vary", -1)
    assert not Path("a.xml").exists()


def test_a_yolo_data_set_trains_on_its_train_part(photos):
    for part, count in (("train", 2), ("val", 1)):
        for number in range(count):
            save(f"set/{part}/{number}.txt", "0 0.5 0.5 0.3 0.3")
            shutil.copy(photos / f"{number}.png", f"set/{part}")
    save("set/data.yaml", "train: train\nval: val\nnames: [sign]")
    assert haartrain("set", "-o", "a.xml", *TINY).stdout.startswith("Objects: 2;")
