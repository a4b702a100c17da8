"""Loads cascades, and keeps the detectors of callers who name a cascade anew on every call."""

import functools
import os
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from haardetect import _core
from haardetect._errors import CascadeError

CascadeSource: TypeAlias = str | os.PathLike[str] | bytes
CascadeSources: TypeAlias = CascadeSource | Iterable[CascadeSource]

BUILTIN_CASCADES: tuple[str, ...] = tuple(_core.Cascade.builtin_names())
"""The names of the built-in cascades."""

KEPT_DETECTORS = 16
# File times are coarse, so a file this fresh could change again without its times changing.
_SETTLING_NS = 100_000_000
# More than the library accepts, so that it refuses an endless file.
_MOST_BYTES_READ = 64 << 20


class _FileContent(bytes):
    """A cascade file's bytes, which keep its name for messages."""

    name: str


def load_cascade(source: CascadeSource) -> _core.Cascade:
    source = _checked(source)
    if not isinstance(source, bytes):
        return _core.Cascade.load(source) if isinstance(source, str) else _core.Cascade.from_file(source)
    try:
        return _core.Cascade.from_memory(source)
    except CascadeError as error:
        if not isinstance(source, _FileContent):
            raise
        raise CascadeError(f"cannot load cascade {source.name!r}: {str(error).partition(': ')[2]}") from None


def portable(source: CascadeSource) -> CascadeSource:
    """The cascade in a form that another machine can load: a file becomes its content.

    Load this in place of the file, which may have changed since, or be a pipe.
    """
    source = _checked(source)
    if isinstance(source, bytes) or source in BUILTIN_CASCADES:
        return source
    try:
        with Path(source).open("rb") as file:
            content = _FileContent(file.read(_MOST_BYTES_READ))
    except (OSError, ValueError):
        return source  # Loading it will give the reason.
    content.name = os.fspath(source)
    return content


def listed(sources: CascadeSources) -> tuple[str | Path | bytes, ...]:
    if isinstance(sources, (str, bytes)) or not isinstance(sources, Iterable):
        return (_checked(sources),)
    return tuple(map(_checked, sources))


def shared_detector(
    source: CascadeSource, backend: str | None = None, threads: int = 0, device: int = 0
) -> _core.Detector:
    """The same detector for the same arguments, until the cascade's file changes."""
    source = _checked(source)
    return _detector(source, version(source), backend, threads, device)


@functools.lru_cache(maxsize=KEPT_DETECTORS)
def _detector(
    source: CascadeSource, _version: object, backend: str | None, threads: int, device: int
) -> _core.Detector:
    return _core.Detector(load_cascade(source), backend, threads, device)


def _checked(source: CascadeSource) -> str | Path | bytes:
    if isinstance(source, (str, bytes, Path)):
        return source
    if isinstance(source, os.PathLike):
        return Path(source)
    raise TypeError(f"cascade must be a built-in name, a path or bytes, not {type(source).__name__}")


def version(source: CascadeSource) -> object:
    """A value that equals an earlier one only if the cascade is sure to be unchanged."""
    if isinstance(source, bytes) or source in BUILTIN_CASCADES:
        return None
    try:
        status = os.stat(source)  # noqa: PTH116 - making a Path costs more than the call
    except OSError:
        return object()  # Loading it will give the reason.
    # Only POSIX has the time of any change; on Windows `st_ctime` is the file's creation.
    times = status.st_mtime_ns, status.st_ctime_ns
    now = time.time_ns()
    if any(abs(now - moment) < _SETTLING_NS for moment in times):
        return object()
    return status.st_dev, status.st_ino, status.st_size, times
