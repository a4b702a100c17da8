"""haartrain in the place of opencv_traincascade."""

from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from programs import boxes, failure, read, run, write
from scenes import save, scene, write_clutter, write_vec

INPUTS = ("-data", "out", "-vec", "a.vec", "-bg", "lists/bg.txt")
FLAGS = (*INPUTS, "-w", 18, "-h", 12, "-numPos", 300, "-numNeg", 100, "-maxFalseAlarmRate", 0.001)


@pytest.fixture(autouse=True)
def _inputs(_in_empty_folder, monkeypatch):
    monkeypatch.setenv("HAARDETECT_BACKEND", "cpu")
    random = np.random.default_rng(3)
    crops = [pixels[y : y + h, x : x + w] for pixels, (x, y, w, h) in (scene(random) for _ in range(200))]
    write_vec("a.vec", [cv2.resize(crop, (18, 12)) for crop in crops], count=1000)
    save("lists/bg.txt", "".join(f"\r\n{path}" for path in write_clutter(Path("bg"), 10)), "utf-16")


def train(*flags):
    run("haartrain", *FLAGS, *flags)
    return ElementTree.parse("out/cascade.xml").find("cascade")


@pytest.mark.parametrize("features", ["HAAR", "LBP"])
def test_the_flags_shape_a_cascade_that_opencv_runs(features):
    ignored_by_result = ("-precalcValBufSize", 256, "-precalcIdxBufSize", 256, "-numThreads", 1)
    cascade = train("-featureType", features, "-numStages", 2, "-maxWeakCount", 3, *ignored_by_result)
    stated = [cascade.findtext(name) for name in ("featureType", "width", "height", "stageNum")]
    assert stated == [features, "18", "12", "2"]
    assert all(len(trees) <= 3 for trees in cascade.iter("weakClassifiers"))
    photo = write("a.png", scene(np.random.default_rng(3))[0])
    theirs = cv2.CascadeClassifier("out/cascade.xml").detectMultiScale(read(photo), minNeighbors=0)
    assert len(theirs) > 0
    assert boxes("--cascade", "out/cascade.xml", "--min-neighbors", 0, photo) == sorted(map(tuple, theirs))


def test_a_rerun_goes_on_or_takes_fewer_stages_and_loses_none():
    def thresholds(stages, *flags):
        cascade = train("-numStages", stages, *flags)
        assert not cv2.CascadeClassifier("out/cascade.xml").empty()
        assert cascade.findtext("stageNum") == str(stages)
        return [one.text for one in cascade.iter("stageThreshold")]

    first = thresholds(1)
    both = thresholds(2, "-featureType", "LBP")
    assert both[:1] == first == thresholds(1)
    assert thresholds(2, "-numPos", 5) == both


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (("-baseFormatSave",), "-baseFormatSave is not supported"),
        (("-featureType", "HOG"), "-featureType HOG is not supported"),
        (("-bt", "RAB"), "-bt RAB is not supported; use GAB"),
        (("-nonsym", "-numStages", 3), "-nonsym is not a flag"),
        (("-numPos", "many"), "-numPos: 'many' is not a number"),
        (("-minHitRate", 99.5), "-minHitRate must be a number from 0 to 1"),
        (("-numNeg",), "-numNeg needs a value"),
        (("-w", 24), "a.vec: its samples are 18x12, but -w and -h say 24x12"),
    ],
)
def test_what_cannot_be_honoured_is_named(flags, message):
    assert message in failure("haartrain", *FLAGS, *flags)
    assert not Path("out/cascade.xml").exists()


@pytest.mark.parametrize("theirs", ["out/cascade.xml", "out/stage0.xml"])
def test_the_work_of_opencv_s_trainer_is_left_alone(theirs):
    save(theirs, "<opencv_storage/>")
    assert "--force" in failure("haartrain", *FLAGS)
    assert train("-numStages", 1, "--force").findtext("stageNum") == "1"
