"""Python values as the library's types, with errors that name the argument. The library checks ranges."""

import operator
import re
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

from haardetect import _core
from haardetect._errors import ArgumentError

Size: TypeAlias = int | Sequence[int] | None
Backend: TypeAlias = Literal["auto", "cpu", "cuda"] | None

_INT_LIMIT = 2**31


def real(name: str, value: Any) -> float:
    if not hasattr(value, "__float__"):
        raise TypeError(f"{name} must be a number, not {value!r}")
    return float(value)


def reals(name: str, values: Any) -> list[float]:
    if not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a list of numbers, not {values!r}")
    return [real(f"each of {name}", value) for value in values]


def integer(name: str, value: Any) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be an integer, not {value!r}") from None
    if not -_INT_LIMIT <= number < _INT_LIMIT:
        raise ArgumentError(f"{name} is {number}, which does not fit in 32 bits")
    return number


def size(name: str, value: Any) -> tuple[int, int]:
    if value is None:
        return 0, 0
    try:
        width, height = value
    except TypeError:
        width = height = value
    except ValueError:
        raise TypeError(f"{name} must be (width, height), not {value!r}") from None
    return integer(name, width), integer(name, height)


def detection_settings(backend: str | None, threads: int, device: int) -> tuple[str | None, int, int]:
    return None if backend is None else str(backend), integer("threads", threads), integer("device", device)


def _share(name: str, text: str) -> float:
    if not re.fullmatch(r"\d*\.?\d+%", text) or float(text[:-1]) > 100:
        raise ArgumentError(f'{name} is {text!r}; give pixels as a number, or a share from "0%" to "100%"')
    return float(text[:-1]) / 100


def detection_options(
    scale_factor: float, min_neighbors: int, min_size: Size | str, max_size: Size | str
) -> _core.Options:
    options = _core.Options(
        real("scale_factor", scale_factor),
        integer("min_neighbors", min_neighbors),
        size("min_size", None if isinstance(min_size, str) else min_size),
        size("max_size", None if isinstance(max_size, str) else max_size),
        False,
    )
    if isinstance(min_size, str):
        options.min_share = _share("min_size", min_size)
    if isinstance(max_size, str):
        options.max_share = _share("max_size", max_size)
        if options.min_share > options.max_share > 0:
            raise ArgumentError(f"min_size {min_size} is above max_size {max_size}")
    return options
