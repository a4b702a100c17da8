"""The values of a picture's samples, in a range that the library takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from haardetect._errors import ArgumentError

MOST_SENSOR_BITS = 14


def full_range(array: NDArray[Any], planar: bool) -> NDArray[Any]:
    """Moves up the samples of a 16-bit image that holds a sensor's 8 to 14 bits as they came."""
    if array.dtype.char != "H" or array.ndim not in (2, 3):
        return array
    planes = np.moveaxis(array, -1, 0) if array.ndim == 3 and not planar else array
    without_alpha = array if array.ndim == 2 else planes[: 3 if len(planes) >= 3 else 1]
    bits = int(without_alpha.max(initial=0)).bit_length()
    return array if bits > MOST_SENSOR_BITS else (array >> max(bits - 8, 0)) * np.uint16(257)


def stretched(array: NDArray[Any]) -> NDArray[np.float64]:
    """Samples of unknown range in 0..1, as the command has them: NaN is black, and hot pixels are clamped."""
    array = array.astype(np.float64)
    values = array[np.isfinite(array)]
    if values.size == 0:
        raise ArgumentError("no pixel has a finite value")
    ranks = [values.size // 1000, -1 - values.size // 1000]
    low, high = np.partition(values, ranks)[ranks]
    if width := high - low:
        values = values[(values >= low - width) & (values <= high + width)]
    black, white = values.min(), values.max()
    return np.asarray((np.fmin(np.fmax(array, black), white) - black) / (white - black or 1))
