"""A user at haarcam's window, on a virtual screen."""

import contextlib
import os
import subprocess

import numpy as np
from Xlib import XK, X
from Xlib.display import Display
from Xlib.error import XError
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from programs import wait_for


@contextlib.contextmanager
def virtual_screen():
    """Starts Xvfb and gives its display's name."""
    reader, writer = os.pipe()
    arguments = ["Xvfb", "-displayfd", str(writer), "-noreset", "-screen", "0", "1400x900x24"]
    with subprocess.Popen(arguments, pass_fds=[writer], stderr=subprocess.DEVNULL) as server:
        os.close(writer)
        try:
            with os.fdopen(reader) as number:
                yield f":{int(number.readline())}"
        finally:
            server.terminate()


class Window:
    def __init__(self, display):
        self.display = Display(display)
        self.window = wait_for(self.find)
        self.window.set_input_focus(X.RevertToParent, X.CurrentTime)

    def find(self):
        for window in self.display.screen().root.query_tree().children:
            with contextlib.suppress(XError):  # The toolkit's own windows come and go.
                if window.get_attributes().map_state == X.IsViewable and window.get_wm_name() == "haarcam":
                    return window
        return None

    def screenshot(self):
        size = self.window.get_geometry()
        image = self.window.get_image(0, 0, size.width, size.height, X.ZPixmap, 0xFFFFFFFF)
        return np.frombuffer(image.data, np.uint8).reshape(size.height, size.width, 4)[..., :3]

    def press(self, key):
        code = self.display.keysym_to_keycode(XK.string_to_keysym(key))
        xtest.fake_input(self.display, X.KeyPress, code)
        xtest.fake_input(self.display, X.KeyRelease, code)
        self.display.sync()

    def close(self):
        """As a window manager does for a click on the close button."""
        protocols, delete = map(self.display.intern_atom, ("WM_PROTOCOLS", "WM_DELETE_WINDOW"))
        self.window.send_event(
            ClientMessage(window=self.window, client_type=protocols, data=(32, [delete, 0, 0, 0, 0]))
        )
        self.display.sync()
