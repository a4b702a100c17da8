"""`python -m haardetect copy-cascades`."""

import argparse
import importlib
import shutil
import sys
import tempfile
from pathlib import Path

from haardetect import data
from haardetect._opencv import data_folder_of


def copy_cascades(folder: Path) -> int:
    """Add the stock cascades that the folder lacks, each of them whole, and return how many."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [file for file in Path(data.haarcascades).glob("*.xml") if not (folder / file.name).exists()]
    for file in missing:
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as drafts:
            shutil.copyfile(file, Path(drafts, file.name)).replace(folder / file.name)
    return len(missing)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="python -m haardetect",
        description="Put the stock cascades where OpenCV 4 had them, for libraries that look for the files.",
    )
    parser.add_argument("command", choices=["copy-cascades"])
    parser.add_argument("folder", nargs="?", type=Path, help="another folder than the data folder of cv2")
    given = parser.parse_args().folder
    try:
        folder = given or data_folder_of(importlib.import_module("cv2"))
        print(f"Added {copy_cascades(folder)} cascades to {folder}")
    except (ImportError, OSError) as error:
        sys.exit(f"cannot copy the cascades: {error}")


if __name__ == "__main__":
    main()
