"""The Python, C and C# examples in the docs print what they should, and the shared library is tidy."""

import os
import re
import shutil
from pathlib import Path

import pytest

import haardetect
from support import DATA, GREY, PHOTO, ROOT, run, run_python

LIBRARY = Path(os.environ.get("HAARDETECT_BUILD", ROOT / "build"), "detector/libhaardetect.so")
FACE = " ".join(map(str, haardetect.detect(GREY)[0]))

# An example's output follows it as a block of text. Without one, it must show the face in the photo, unless
# its page has a pattern here.
PHOTO_FACE = r"\b179\D+60\D+90\D+108\b"
OUTPUT_PATTERNS = {"training.md": r"(?s)\A1 [\d.]+\n.*\d detections?\n"}


def examples(language):
    """The code of each, and the output that the page gives for it."""
    pages = [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    block = re.compile(rf"^```{language}\n(.*?)^```(?:\n\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL)
    return {
        f"{page.name}-{number}": example
        for page in pages
        for number, example in enumerate(block.findall(page.read_text(encoding="utf-8")), 1)
    }


def python_examples():
    for name, (code, output) in examples("python").items():
        marks = [pytest.mark.cuda] if "import torch" in code else []
        yield pytest.param(name.rpartition("-")[0], code, output, id=name, marks=marks)


@pytest.mark.parametrize(("page", "code", "expected"), list(python_examples()))
def test_python_example(page, code, expected, tmp_path):
    if "import torch" in code:
        pytest.importorskip("torch")
    for name in re.findall(r'"(\w+\.jpg)"', code):
        shutil.copy(PHOTO, tmp_path / name)
    shutil.copytree(DATA, tmp_path / "photos")
    (tmp_path / "example.py").write_text(code, encoding="utf-8")
    output = run_python("example.py", cwd=tmp_path, opencv=5)
    if expected:
        assert output == expected
    else:
        assert re.search(OUTPUT_PATTERNS.get(page, PHOTO_FACE), output), output


def test_c_example(tmp_path):
    (tmp_path / "faces.c").write_text(examples("c")["c.md-1"][0])
    flags = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{ROOT}/detector/include"]
    flags.append(f"-I{LIBRARY.parents[1]}/include")
    run("cc", *flags, "faces.c", LIBRARY, f"-Wl,-rpath,{LIBRARY.parent}", "-o", "faces", cwd=tmp_path)
    assert run(tmp_path / "faces", DATA / "astronaut.pgm") == f"{FACE}\n"


def test_csharp_example(tmp_path):
    (tmp_path / "Faces.cs").write_text(examples("csharp")["c.md-1"][0])
    (tmp_path / "pixels").write_bytes(GREY.tobytes())
    run("mcs", "-unsafe", "-warnaserror", "Faces.cs", cwd=tmp_path)
    environment = {**os.environ, "LD_LIBRARY_PATH": str(LIBRARY.parent)}
    output = run("mono", "Faces.exe", "pixels", "320", "240", cwd=tmp_path, env=environment)
    mirrored = " ".join(map(str, haardetect.detect(GREY[:, ::-1])[0]))
    assert output.splitlines() == [f"0: {FACE}", f"0: {FACE}", f"1: {mirrored}"]


def test_library_has_a_version_and_exports_only_public_names():
    assert re.search(r"SONAME +libhaardetect\.so\.\d", run("objdump", "-p", LIBRARY))
    names = run("nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", LIBRARY).splitlines()
    headers = "".join(file.read_text() for file in ROOT.glob("*/include/haardetect/*"))
    assert {name for name in names if name.startswith("haar_")} == set(re.findall(r"(haar_\w+)\(", headers))
    for name in names:
        ours = re.match(r"(?:(?:typeinfo|typeinfo name|vtable) for )?haar(?:::|(?=_))(\w+)", name)
        assert ours, name
        assert ours[1] in headers, name
