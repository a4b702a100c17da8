import enum
import os
from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

_Columns: TypeAlias = tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]
_FindingColumns: TypeAlias = tuple[
    _Columns, NDArray[np.float64], NDArray[np.bool_], NDArray[np.int32], list[_FindingColumns]
]
_Sighting: TypeAlias = tuple[int, float, tuple[int, int, int, int], int, float]

DEFAULT_CASCADE: str
DEFAULT_MIN_SHARE: float
TRAINED_MARK: bytes
VERSION: str

class Cascade:
    @staticmethod
    def load(name_or_path: str, /) -> Cascade: ...
    @staticmethod
    def from_file(path: str | os.PathLike[str], /) -> Cascade: ...
    @staticmethod
    def from_memory(content: bytes, /) -> Cascade: ...
    @staticmethod
    def builtin_names() -> list[str]: ...
    @property
    def window(self) -> tuple[int, int]: ...
    @property
    def stage_count(self) -> int: ...

class Image:
    @staticmethod
    def from_array(array: object, rgb: bool, planar: bool, /) -> Image: ...
    @staticmethod
    def slices_of(array: object, rgb: bool, planar: bool, /) -> list[Image]: ...
    @property
    def size(self) -> tuple[int, int]: ...

class Options:
    min_share: float
    max_share: float
    def __init__(
        self,
        scale_factor: float,
        min_neighbors: int,
        min_size: tuple[int, int],
        max_size: tuple[int, int],
        as_opencv: bool,
        /,
    ) -> None: ...

class Detector:
    def __init__(self, cascade: Cascade, backend: str | None, threads: int, device: int, /) -> None: ...
    def detect(self, image: Image, options: Options, /) -> _Columns: ...
    def detect_batch(self, images: list[Image], options: Options, /) -> list[_Columns]: ...
    @property
    def cascade(self) -> Cascade: ...
    @property
    def backend(self) -> str: ...
    @property
    def threads(self) -> int: ...

class Search:
    def __init__(
        self,
        cascades: list[Cascade],
        angles: list[float],
        mirror: bool,
        thorough: bool,
        within: list[Cascade],
        backend: str | None,
        threads: int,
        device: int,
        /,
    ) -> None: ...
    def find(self, image: Image, options: Options, /) -> _FindingColumns: ...
    @property
    def backend(self) -> str: ...

class Tracker:
    def __init__(self, search: Search, options: Options, every: int, biggest: bool, /) -> None: ...
    def update(
        self, image: Image, seconds: float, /
    ) -> tuple[_FindingColumns, list[tuple[int, bool, bool]], _FindingColumns, list[int]]: ...
    def tracks(self) -> list[tuple[int, _Sighting, _Sighting, _Sighting, int]]: ...

class Features(enum.Enum):
    haar = 0
    haar_tilted = 1
    lbp = 2

def train(
    photos: list[tuple[list[list[float]], bool]],
    image_at: Callable[[int], Image],
    options: dict[str, object],
    resume: bytes,
    on_stage: Callable[[tuple[int, int, float, float, float], bytes], None],
    /,
) -> tuple[bytes, str, list[int]]: ...
def cuda_devices() -> list[str]: ...
def cpu_instruction_set() -> str: ...
