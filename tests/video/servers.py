"""Streams and downloads on the loopback address."""

import contextlib
import socket
import threading

import cv2

from programs import PATIENCE
from videos import RATE


@contextlib.contextmanager
def serving(*connections, rate=RATE, stall=False, scheme="tcp"):
    """Sends each connection its chunks, paced, and gives the address. After the last, the port closes."""
    stop = threading.Event()

    def serve():
        for chunks in connections:
            with contextlib.suppress(OSError), server.accept()[0] as client:
                if scheme == "http":
                    client.recv(65536)
                for chunk in chunks:
                    client.sendall(chunk)
                    if stop.wait(1 / rate):
                        return
                stop.wait(PATIENCE if stall else 0)
        server.close()

    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"{scheme}://127.0.0.1:{server.getsockname()[1]}"
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield address
        finally:
            stop.set()


def jpegs(frames):
    """As a network camera sends them, without times."""
    for frame in frames:
        jpeg = cv2.imencode(".jpg", frame)[1].tobytes()
        yield b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(jpeg), jpeg)


def download(content, sent=None):
    """An HTTP answer that declares all of the content, and sends that many bytes of it."""
    return [b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(content), content[:sent])]
