"""The commands of docs/recipes.md do what that page says."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from programs import ASTRONAUT, BUILD, PATIENCE, PIPES, ROOT, boxes_of, face, files_in, read, records, write


def test_the_recipes():
    write("photos/wall.jpg", face() * 0)
    shutil.copy(ASTRONAUT, "photos/anna.jpg")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/recipes.md").read_text(), re.DOTALL)
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", "".join(blocks)],
        env=os.environ | {"PATH": f"{BUILD}:{os.environ['PATH']}"},
        check=False,
        timeout=PATIENCE,
        **PIPES,
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert files_in("avatars") == ["anna-face1.jpg"]
    assert read("avatars/anna-face1.jpg").shape == (256, 256, 3)
    assert files_in("no_face") == ["wall.jpg"]
    assert "There is a face\n" in result.stdout
    assert [len(boxes_of(one)) for one in records(Path("faces.jsonl").read_text())] == [1, 0]
    assert {"anna.txt", "classes.txt"} < set(files_in("photos"))
    assert result.stdout.count("With --min-neighbors 3: found 1 of 1 (100.0%), 0 false boxes") == 2
    assert "anna-eye1.jpg" in files_in("eyes")
    assert read("marked.png").shape == (512, 512, 3)
