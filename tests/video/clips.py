"""Videos that the ffmpeg command makes and reads, and haarcam's results for them."""

import json
import subprocess
from pathlib import Path

import numpy as np

from programs import PATIENCE, haarcam, records
from videos import RATE

QUIET = ("--no-window", "--cascade", "frontalface_alt2")
JSON = (*QUIET, "--format", "json")
H264 = "-c:v libx264 -preset ultrafast -bf 2 -pix_fmt yuv420p"


def frames_of(*arguments, **options):
    return records(haarcam(*JSON, *arguments, **options).stdout)


def ids_from_the_left(frame):
    return [one["id"] for one in sorted(frame["detections"], key=lambda one: one["x"])]


def ffmpeg(words, *more, data=None):
    command = ["ffmpeg", "-v", "error", "-y", *words.split(), *map(str, more)]
    return subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True, timeout=PATIENCE).stdout


def encode(frames, path, options=H264):
    """Saves BGR frames. The options may begin with further inputs."""
    frames = np.array(list(frames))
    source = f"-f rawvideo -pix_fmt bgr24 -s {frames.shape[2]}x{frames.shape[1]} -r {RATE} -i -"
    ffmpeg(f"{source} {options} -threads 1", f"file:{path}", data=frames.tobytes())
    return Path(path)


def tone(seconds):
    return f"-f lavfi -i sine=duration={seconds}:sample_rate=48000"


def small(count):
    """Tiny frames that all differ, for tests that count frames and not faces."""
    return np.random.default_rng(1).integers(100, 140, (count, 48, 64, 3), np.uint8)


def probe(path, entries, stream="v"):
    """The packets, frames or streams of a file, with those fields."""
    command = ["ffprobe", "-v", "error", "-of", "json", "-show_data_hash", "crc32", "-select_streams", stream]
    done = subprocess.run(
        [*command, "-show_entries", entries, f"file:{path}"], stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout)[entries.partition("=")[0] + "s"]


def times_in(path, stream="v"):
    """In seconds, on the file's own clock."""
    return sorted(float(packet["pts_time"]) for packet in probe(path, "packet=pts_time", stream))


def size_of(path):
    (stream,) = probe(path, "stream=width,height")
    return stream["width"], stream["height"]


def luma_of(path):
    """The planes of a 4:2:0 video, as they are stored."""
    width, height = size_of(path)
    planes = np.frombuffer(ffmpeg("-i", path, "-f", "rawvideo", "-"), np.uint8)
    return planes.reshape(-1, height * 3 // 2, width)[:, :height]
