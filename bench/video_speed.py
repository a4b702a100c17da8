"""Times haarcam beside ffmpeg, on 1080p H.264 that it makes from a photo.

usage: video_speed.py HAARCAM PHOTO [--released HAARCAM] [--only decode,every,record] [--seconds N]

The video is a slow, noisy pan over the photo at 5 Mbit/s. A PHOTO that ends in .mp4 is used as it is.
"""

import argparse
import json
import re
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

RATE = 30
FILES = 8
# The video is played this many times over where decoding is timed, so that starting up counts for little.
LOOPS = 12
PAN = "scale=2000:1126,setsar=1,crop=1920:1080:40+38*sin(t):23+20*cos(1.3*t)"
NOISE = "format=yuv420p,noise=alls=6:allf=t"
FFMPEG = ("ffmpeg", "-v", "error", "-nostdin")

Word = str | int | Path
Box = dict[str, int]


class Run(NamedTuple):
    wall: float
    cpu: float
    output: str
    messages: str


def timed(*command: Word) -> Run:
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run([*map(str, command)], check=True, capture_output=True, text=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return Run(wall, cpu, done.stdout, done.stderr)


def decode(haarcam: tuple[Word, ...], video: Path, folder: Path) -> None:
    long = folder / "long.mp4"
    timed(*FFMPEG, "-stream_loop", LOOPS - 1, "-i", video, "-c", "copy", long)

    def report(title: str, frames: int, run: Run) -> None:
        print(
            f"{title}: {frames / run.wall:.0f} frames a second on {run.cpu / run.wall:.2f} cores", flush=True
        )

    one = timed(*haarcam, long, "--backend", "cuda", "--stats")
    assert "by NVDEC," in one.messages, one.messages
    frames = len(one.output.splitlines())
    report("one file", frames, one)
    on_gpu = ("-hwaccel", "cuda", "-hwaccel_output_format", "cuda")
    report("ffmpeg -hwaccel cuda", frames, timed(*FFMPEG, *on_gpu, "-i", long, "-f", "null", "-"))
    report(f"{FILES} files", FILES * frames, timed(*haarcam, *[long] * FILES, "--backend", "cuda"))


def is_near(one: Box, other: Box) -> bool:
    """Whether they share over half of their joint area."""
    across, down = (
        max(0, min(one[start] + one[side], other[start] + other[side]) - max(one[start], other[start]))
        for start, side in (("x", "width"), ("y", "height"))
    )
    return 3 * across * down > one["width"] * one["height"] + other["width"] * other["height"]


def processor_ms(run: Run) -> float:
    return float(re.findall(r"([\d.]+) ms of processor time", run.messages)[0])


def every(haarcam: tuple[Word, ...], video: Path) -> None:
    one_core = (*haarcam, video, "--backend", "cpu", "--threads", 1, "--stats")
    runs = [timed(*one_core, "--every", number) for number in (1, 10)]
    decoding = timed(*one_core, "--min-size", 1000)  # Next to nothing is that large.
    whole, sparse = (processor_ms(run) - processor_ms(decoding) for run in runs)
    print(f"--every 10: {sparse:.1f} ms a frame against {whole:.1f}, {whole / sparse:.1f}x, decoding aside")
    frames = [[json.loads(line)["detections"] for line in run.output.splitlines()] for run in runs]
    kept = [
        (box["id"] is not None, any(is_near(box, other) for other in others))
        for boxes, others in zip(*frames, strict=True)
        for box in boxes
    ]
    for title, some in (("all", kept), ("those with an id", [one for one in kept if one[0]])):
        print(f"  detections kept, of {title}: {sum(found for _, found in some)} of {len(some)}", flush=True)


def record(haarcam: tuple[Word, ...], released: str, video: Path, folder: Path) -> None:
    outputs = folder / "new.mp4", folder / "released.mp4"
    new = timed(*haarcam, video, "-o", outputs[0])
    old = timed(released, *haarcam[1:], video, "-o", outputs[1])
    sizes = " against ".join(f"{path.stat().st_size / 1e6:.1f} MB" for path in outputs)
    print(f"-o: {new.cpu:.1f} s of processor time against {old.cpu:.1f}, {new.cpu / old.cpu:.0%}; {sizes}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("haarcam")
    parser.add_argument("photo", type=Path)
    parser.add_argument("--released", help="an earlier haarcam, to compare recording with")
    parser.add_argument("--only", default="decode,every,record")
    parser.add_argument("--seconds", type=int, default=10)
    arguments = parser.parse_args()
    haarcam = (arguments.haarcam, "--no-window", "--format", "json", "--cascade", "frontalface_alt2")
    with tempfile.TemporaryDirectory() as name:
        folder, video = Path(name), arguments.photo
        if video.suffix != ".mp4":
            video = folder / "pan.mp4"
            source = ("-loop", 1, "-framerate", RATE, "-i", arguments.photo, "-t", arguments.seconds)
            timed(*FFMPEG, *source, "-vf", f"{PAN},{NOISE}", "-preset", "veryfast", "-b:v", "5M", video)
        if "decode" in arguments.only:
            decode(haarcam, video, folder)
        if "every" in arguments.only:
            every(haarcam, video)
        if "record" in arguments.only and arguments.released:
            record(haarcam, arguments.released, video, folder)


if __name__ == "__main__":
    main()
