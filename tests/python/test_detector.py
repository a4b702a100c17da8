import gzip
import os
import pickle
import sys
import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import haardetect
from haardetect import ArgumentError, CascadeError, Detector
from support import GREY, rows, run_python

XML = Path(haardetect.data.haarcascades, "haarcascade_frontalface_default.xml")


def test_detect_gives_the_boxes_of_a_detector():
    assert haardetect.detect(GREY).tolist() == Detector().detect(GREY).boxes.tolist()
    boxes, found = haardetect.detect(GREY, "frontalface_alt2"), Detector("frontalface_alt2").detect(GREY)
    assert (boxes.shape, boxes.dtype) == ((1, 4), np.int32)
    assert boxes.tolist() == [box.tolist() for box in found]
    assert (len(found), found.neighbors.dtype, found.scores.dtype) == (1, np.int32, np.float64)


def test_options_mean_what_they_do_in_opencv():
    detector = Detector("frontalface_alt2")
    classifier = haardetect.CascadeClassifier("frontalface_alt2")
    boxes, neighbors = classifier.detectMultiScale2(GREY, 1.05, 0, 0, (56, 56), (300, 66))
    found = detector.detect(GREY, scale_factor=1.05, min_neighbors=0, min_size=56, max_size=[300, 66])
    assert (found.boxes.tolist(), found.neighbors.tolist()) == (boxes.tolist(), neighbors.tolist())


def test_most_neighbors_come_first():
    neighbors = Detector("eye").detect(GREY, min_neighbors=1, scale_factor=1.02).neighbors.tolist()
    assert len(set(neighbors)) > 1
    assert neighbors == sorted(neighbors, reverse=True)


@pytest.mark.parametrize(
    "source", [XML, str(XML), XML.read_bytes(), gzip.compress(XML.read_bytes(), 1)], ids=type
)
def test_every_source_of_a_cascade(source):
    expected = Detector("frontalface_default").detect(GREY)
    assert rows(Detector(source).detect(GREY)) == rows(expected)
    assert haardetect.detect(GREY, source).tolist() == expected.boxes.tolist()


def test_pickle_carries_the_cascade_and_the_settings(tmp_path):
    file = tmp_path / os.fsdecode(b"caf\xe9.xml")
    file.write_bytes(XML.read_bytes())
    original = Detector(file, threads=1)
    file.unlink()
    copy = pickle.loads(pickle.dumps(original))
    assert (copy.window, copy.threads) == ((24, 24), 1)
    assert rows(pickle.loads(pickle.dumps(copy.detect(GREY)))) == rows(original.detect(GREY))


@pytest.mark.parametrize(
    ("keyword", "value", "error"),
    [
        ("scale_factor", 1, ArgumentError),
        ("scale_factor", float("nan"), ArgumentError),
        ("scale_factor", "1.1", TypeError),
        ("min_neighbors", -1, ArgumentError),
        ("min_neighbors", 2**31, ArgumentError),
        ("min_neighbors", 2.5, TypeError),
        ("min_size", (-1, 5), ArgumentError),
        ("min_size", 101, ArgumentError),
        ("min_size", (1, 2, 3), TypeError),
        ("max_size", -1, ArgumentError),
        ("max_size", (1.5, 2), TypeError),
        ("order", "RGB", ArgumentError),
        ("layout", "nchw", ArgumentError),
        ("minSize", 30, TypeError),
    ],
)
def test_bad_option_is_named(detector, keyword, value, error):
    options = {"max_size": 100, keyword: value}
    with pytest.raises(error, match=keyword):
        detector.detect(GREY, **options)
    with pytest.raises(error, match=keyword):
        detector.detect_batch([GREY], **options)


@pytest.mark.parametrize(
    ("keywords", "error", "words"),
    [
        ({"backend": "gpu"}, ArgumentError, "backend 'gpu'"),
        ({"threads": -1}, ArgumentError, "threads"),
        ({"device": "cuda:0"}, TypeError, "device"),
        ({"backend": "cuda", "device": 1000}, haardetect.DeviceError, "CUDA|GPU"),
        ({"cascade": None}, TypeError, "cascade"),
        ({"cascade": "smyle"}, CascadeError, "'smile'"),
        ({"cascade": b"<html>"}, CascadeError, "in memory"),
        ({"cascade": os.fsdecode(b"no/caf\xe9.xml")}, CascadeError, "no/caf.*No such file"),
    ],
)
def test_bad_setting_is_named(keywords, error, words):
    with pytest.raises(error, match=words):
        Detector(**keywords)


def test_set_is_no_cascade():
    with pytest.raises(TypeError, match=r"cascade.*not set"):
        Detector({"eye"})


def test_submit_keeps_its_image_until_it_is_collected():
    detector = Detector("frontalface_alt2")
    images = [GREY[:, shift:].copy() for shift in range(4)]
    expected = [rows(detector.detect(image, min_neighbors=0)) for image in images]
    references = list(map(weakref.ref, images))
    pending = [detector.submit(image, min_neighbors=0) for image in images]
    del images, detector
    assert all(reference() is not None for reference in references)
    pending.pop()  # Never collected.
    while not pending[0].ready():
        time.sleep(0.001)
    assert [rows(one.get()) for one in pending] == expected[:3]
    assert all(reference() is None for reference in references)
    with pytest.raises(ArgumentError, match="collected already"):
        pending[0].get()


def test_threads_share_a_detector(detector):
    images = [GREY[: 150 + 5 * i, 3 * i :] for i in range(16)]
    with ThreadPoolExecutor(8) as pool:
        assert list(map(rows, pool.map(detector.detect, images))) == [
            rows(detector.detect(i)) for i in images
        ]


def test_detecting_releases_the_gil(detector):
    interval, waiting = sys.getswitchinterval(), threading.Event()
    other = threading.Thread(target=lambda: (waiting.wait(), waiting.clear()))
    sys.setswitchinterval(1000)  # The other thread now runs only when this one lets it.
    try:
        other.start()
        waiting.set()
        for _ in range(1000):
            if waiting.is_set():
                detector.detect(GREY)
        assert not waiting.is_set()
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_keeps_no_reference_to_an_image(detector):
    image = np.full((1, 30, 30), np.nan)
    references = sys.getrefcount(image)
    with pytest.raises(ArgumentError):
        detector.detect_batch(image)
    image[:] = 0
    detector.detect(image, layout="chw")
    assert sys.getrefcount(image) == references


@pytest.mark.parametrize(
    "long_call",
    [
        "haardetect.Detector(backend='cpu').detect_batch([image] * 20_000, scale_factor=1.05)",
        "haardetect.Search(angles=np.arange(0, 360, 0.02), backend='cpu').find(image, scale_factor=1.05)",
    ],
    ids=["batch", "search"],
)
def test_ctrl_c_ends_a_long_call(long_call):
    program = f"""
import signal, haardetect, numpy as np, support
image = np.tile(support.GREY, (3, 3))
signal.signal(signal.SIGVTALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_VIRTUAL, 0.5)  # Processor time, which a busy machine does not shorten.
try:
    {long_call}
except KeyboardInterrupt:
    print(len(haardetect.detect(support.GREY, "frontalface_alt2")))
"""
    assert run_python("-c", program) == "1\n"


def test_exits_cleanly_while_a_daemon_thread_detects():
    program = """
import threading, haardetect, support
started = threading.Event()
def loop():
    while True:
        haardetect.detect(support.GREY[:40, :40])
        started.set()
threading.Thread(target=loop, daemon=True).start()
started.wait()
print("done")
"""
    assert run_python("-c", program) == "done\n"
