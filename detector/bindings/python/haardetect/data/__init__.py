"""OpenCV's stock cascades as XML files, like `cv2.data`."""

import os
from pathlib import Path

haarcascades: str = f"{Path(__file__).parent}{os.sep}"
"""The folder of the files, with a trailing slash, so that a file's name can be appended."""
