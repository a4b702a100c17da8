"""`train`, on a bright disc with a dark bar."""

import gzip
import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
import pytest

import haardetect

QUICK = {"window": 14, "effort": 0.1, "false_rate": 3e-5, "max_nodes": 200}


def background(seed):
    patches = np.random.default_rng(seed).integers(0, 256, (12, 12), np.uint8)
    return cv2.resize(patches, (96, 96), interpolation=cv2.INTER_CUBIC)


def scene(seed):
    image = background(seed)
    radius, x, y = np.random.default_rng(seed).integers((14, 30, 30), (22, 66, 66)).tolist()
    cv2.circle(image, (x, y), radius, 20, cv2.FILLED)
    cv2.circle(image, (x, y), radius * 3 // 4, 230, cv2.FILLED)
    cv2.line(image, (x - radius // 2, y), (x + radius // 2, y), 20, radius // 3)
    return image, [[x - radius, y - radius, 2 * radius + 1, 2 * radius + 1]]


IMAGES, BOXES = zip(*map(scene, range(30)), strict=True)


@pytest.fixture(scope="module")
def cascade():
    return haardetect.train(IMAGES, BOXES, **QUICK)


def count_found(cascade):
    detector = haardetect.Detector(cascade)
    unseen = map(scene, range(100, 120))
    return sum(
        any(np.abs(box - truth).max() < 8 for box in detector.detect(image)) for image, [truth] in unseen
    )


def test_finds_the_object_and_opencv_agrees(cascade, tmp_path):
    assert count_found(cascade) >= 19
    assert len(cascade.held_out) == 6
    cascade.save(tmp_path / "disc.xml")
    image = np.hstack([scene(seed)[0] for seed in range(100, 105)])
    expected = cv2.CascadeClassifier(str(tmp_path / "disc.xml")).detectMultiScale(image, minNeighbors=0)
    assert sorted(haardetect.detect(image, cascade, min_neighbors=0).tolist()) == sorted(expected.tolist())
    assert pickle.loads(pickle.dumps(cascade)).ending == cascade.ending != ""


def test_layout_and_threads_do_not_change_the_file(cascade):
    colour = [np.dstack([image] * 3) for image in IMAGES]
    assert haardetect.train(colour, np.array(BOXES), threads=1, **QUICK) == cascade


def test_crops_and_negatives():
    crops = [
        image[y : y + side, x : x + side] for image, [(x, y, side, _)] in zip(IMAGES, BOXES, strict=True)
    ]
    assert count_found(haardetect.train(crops, negatives=[*map(background, range(50, 80))], **QUICK)) >= 19


def test_save_replaces_only_trained_cascades(cascade, tmp_path):
    file = tmp_path / "mine.xml"
    file.write_text("notes")
    with pytest.raises(FileExistsError, match="force"):
        cascade.save(file)
    assert file.read_text() == "notes"
    cascade.save(file, force=True)
    file.chmod(0o600)
    cascade.save(file)
    assert (file.read_bytes(), file.stat().st_mode & 0o777, [*tmp_path.iterdir()]) == (cascade, 0o600, [file])


def test_ctrl_c_stops_and_progress_keeps_the_stages():
    reports = []

    def progress(report):
        reports.append(report)
        if report.stages == 2:
            os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        haardetect.train(IMAGES, BOXES, progress=progress, **QUICK)
    assert [report.stages for report in reports] == [1, 2]
    assert (
        count_found(haardetect.train(IMAGES, BOXES, resume=gzip.compress(reports[-1].cascade), **QUICK)) >= 19
    )


def test_exit_while_a_daemon_thread_trains():
    program = """
import threading, time, haardetect, test_training as t
started = threading.Event()
class Slow(list):
    def __getitem__(self, index):
        started.set()
        time.sleep(0.002)
        return super().__getitem__(index)
threading.Thread(target=haardetect.train, args=(Slow(t.IMAGES * 99), t.BOXES * 99), daemon=True).start()
started.wait()
"""
    result = subprocess.run(
        [sys.executable, "-c", program], cwd=Path(__file__).parent, check=False, timeout=120
    )
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"boxes": BOXES[:3]}, haardetect.ArgumentError, "30 images, but boxes has 3"),
        ({"boxes": [[1, 2, 3]] * 30}, haardetect.ArgumentError, r"boxes\[0\] has the shape"),
        ({"boxes": None}, haardetect.ArgumentError, "no background"),
        ({"images": ["absent.jpg"] * 30}, FileNotFoundError, "absent"),
        ({"features": "hog"}, haardetect.ArgumentError, "use haar"),
        ({"stages": 3}, TypeError, "stages"),
    ],
)
def test_mistakes_are_named(change, error, words):
    with pytest.raises(error, match=words):
        haardetect.train(**{"images": IMAGES, "boxes": BOXES, **QUICK, **change})
