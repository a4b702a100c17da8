import multiprocessing
import os
from pathlib import Path

import pytest

import haardetect
from support import GREY, rows, run_python


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_pool_after_the_parent_has_detected(method):
    detector = haardetect.Detector(backend="cpu")
    images = [GREY, GREY[:, ::-1]]
    expected = list(map(rows, detector.detect_batch(images)))
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert list(map(rows, pool.map_async(detector.detect, images).get(timeout=60))) == expected


def test_child_keeps_its_threads_after_numpy_has_started_its_own():
    program = """
import os, haardetect, numpy as np, support
np.ones((300, 300)) @ np.ones((300, 300))
detector = haardetect.Detector("frontalface_alt2")
threads = detector.threads
if os.fork() == 0:
    print(len(detector.detect(support.GREY)), detector.threads == haardetect.Detector().threads == threads)
else:
    os.wait()
"""
    assert run_python("-c", program) == "1 True\n"


def test_storm_of_forks():
    # In a new interpreter, as a fork costs in proportion to what other tests have loaded.
    forks = os.environ.get("HAARDETECT_TEST_FORKS", "2000")
    assert run_python(Path(__file__).with_name("fork_storm.py"), forks) == f"{forks} children agreed\n"
