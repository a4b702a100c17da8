import pytest

import haardetect


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not haardetect.cuda_devices():
        pytest.skip("there is no GPU")


@pytest.fixture(scope="session")
def detector():
    return haardetect.Detector("frontalface_alt2", backend="cpu")
