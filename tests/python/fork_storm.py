"""Forks again and again while other threads detect; each child detects too: fork_storm.py FORKS"""

import os
import signal
import sys
import threading

import haardetect
from support import GREY, rows

CHILDREN_AT_ONCE = 16

detector = haardetect.Detector("frontalface_alt2", backend="cpu", threads=16)
x, y, width, height = detector.detect(GREY).boxes[0]
face = GREY[max(y - 10, 0) : y + height + 10, max(x - 10, 0) : x + width + 10]
options = {"min_size": width * 3 // 4}
expected = rows(detector.detect(face, **options))
assert expected


def keep_threads_busy():
    while not stop.wait(0.001):
        detector.detect_batch([face] * 16, **options)
        detector.detect(GREY)


def fork_child(number):
    if os.fork() != 0:
        return
    try:
        signal.alarm(20)  # A hang ends as a failure.
        own = detector if number % 2 == 0 else haardetect.Detector("frontalface_alt2")
        found = (
            own.detect_batch([face, face], **options)[1] if number % 3 == 0 else own.detect(face, **options)
        )
        os._exit(0 if rows(found) == expected and own.threads == 1 else 1)
    finally:
        os._exit(2)


stop = threading.Event()
threading.Thread(target=keep_threads_busy).start()
try:
    forks = range(int(sys.argv[1]))
    for first in forks[::CHILDREN_AT_ONCE]:
        group = forks[first : first + CHILDREN_AT_ONCE]
        for number in group:
            fork_child(number)
        statuses = [os.waitstatus_to_exitcode(os.wait()[1]) for _ in group]
        assert not any(statuses), f"children from number {first} ended with {statuses}"
finally:
    stop.set()
print(len(forks), "children agreed")
