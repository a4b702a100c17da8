"""Generated videos."""

import cv2
import numpy as np

from programs import HOPPER, face, read

RATE = 20
FIRST_COLOUR = (130, 230, 64)


def scene(left=None, right=False):
    """A 400x240 frame with one face `left` pixels from the edge, and another on the right."""
    frame = np.full((240, 400, 3), 110, np.uint8)
    if left is not None:
        frame[24:216, left : left + 192] = face()
    if right:
        frame[40:190, 272:] = cv2.resize(read(HOPPER), (128, 150), interpolation=cv2.INTER_AREA)
    return frame


def write_video(frames, path="in.avi"):
    frames = list(frames)
    size = frames[0].shape[1::-1]
    video = cv2.VideoWriter(path, cv2.CAP_FFMPEG, cv2.VideoWriter_fourcc(*"MJPG"), RATE, size)
    for frame in frames:
        video.write(frame)
    video.release()
    return path


def read_video(path):
    """The frames and their rate."""
    video, frames = cv2.VideoCapture(path, cv2.CAP_FFMPEG), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    return frames, video.get(cv2.CAP_PROP_FPS)


def drawn_box(image):
    """Where the first face's colour is, or None."""
    coloured = np.abs(image.astype(int) - FIRST_COLOUR).max(axis=2) < 45
    return cv2.boundingRect(coloured.astype(np.uint8)) if coloured.sum() > 100 else None
