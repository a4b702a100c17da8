"""A fast Viola-Jones cascade detector for the CPU and CUDA that gives exactly OpenCV's boxes.

`detect` finds faces in one call, and gives `Detections`.
`Detector` adds batches, detection in the background and a choice of backend.
`Search` also finds faces that lean or look aside, and their parts.
`Tracker` follows faces through a video.
`train` makes a cascade for your own object.
`CascadeClassifier`, `groupRectangles` and `patch_cv2` serve code that was written for OpenCV.
"""

from haardetect import _core, data
from haardetect._cascades import BUILTIN_CASCADES
from haardetect._detect import detect
from haardetect._detections import Detections, Findings
from haardetect._detector import Detector, PendingDetections
from haardetect._errors import ArgumentError, CascadeError, DeviceError, Error
from haardetect._images import ImageLike
from haardetect._opencv import (
    CASCADE_DO_CANNY_PRUNING,
    CASCADE_DO_ROUGH_SEARCH,
    CASCADE_FIND_BIGGEST_OBJECT,
    CASCADE_SCALE_IMAGE,
    CascadeClassifier,
    groupRectangles,
    patch_cv2,
)
from haardetect._search import Search
from haardetect._tracker import Faces, Sighting, Track, Tracker
from haardetect._training import TrainedCascade, TrainingProgress, train

__all__ = [
    "BUILTIN_CASCADES",
    "CASCADE_DO_CANNY_PRUNING",
    "CASCADE_DO_ROUGH_SEARCH",
    "CASCADE_FIND_BIGGEST_OBJECT",
    "CASCADE_SCALE_IMAGE",
    "ArgumentError",
    "CascadeClassifier",
    "CascadeError",
    "Detections",
    "Detector",
    "DeviceError",
    "Error",
    "Faces",
    "Findings",
    "ImageLike",
    "PendingDetections",
    "Search",
    "Sighting",
    "Track",
    "Tracker",
    "TrainedCascade",
    "TrainingProgress",
    "cpu_instruction_set",
    "cuda_devices",
    "data",
    "detect",
    "groupRectangles",
    "patch_cv2",
    "train",
]

__version__: str = _core.VERSION


def cuda_devices() -> list[str]:
    """Return the names of the GPUs, by device number; none without a GPU, its driver or a CUDA build."""
    return _core.cuda_devices()


def cpu_instruction_set() -> str:
    """Return the vector instructions that the CPU backend uses here, as "AVX2"."""
    return _core.cpu_instruction_set()
