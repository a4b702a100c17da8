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


def test_storm_of_forks():
    # In a new interpreter, as a fork costs in proportion to what other tests have loaded.
    forks = os.environ.get("HAARDETECT_TEST_FORKS", "2000")
    assert run_python(Path(__file__).with_name("fork_storm.py"), forks) == f"{forks} children agreed\n"
