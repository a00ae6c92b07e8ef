"""A virtual screen with a window manager, a keyboard, a mouse and a clipboard."""

import os
import re
import shutil
import struct
import subprocess
from pathlib import Path

import cv2
import numpy as np

from support.programs import missing, wait_for

# Its key code. With newer keymaps, xdotool holds Alt for the name.
F1 = "67"


class Desktop:
    def __init__(self, folder, size=(1366, 768)):
        for program in ("Xvfb", "openbox", "xdotool", "xclip"):
            if not shutil.which(program):
                missing(program)
        self.folder = Path(folder)
        screen = ["-screen", "0", "{}x{}x24".format(*size), "-fbdir", self.folder]
        screen += ["-ardelay", "60000"]  # or a key would repeat while xdotool waits for a processor
        self._server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", *screen],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.environment = {
            "DISPLAY": f":{int(self._server.stdout.readline())}",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",
            "GSETTINGS_BACKEND": "memory",
            "NO_AT_BRIDGE": "1",
        }
        self._variables = os.environ | self.environment | {"LC_ALL": "C.UTF-8"}
        self._manager = subprocess.Popen(
            ["openbox", "--sm-disable"],
            env=self._variables | {"XDG_CONFIG_HOME": str(folder), "XDG_CACHE_HOME": str(folder)},
            stderr=subprocess.DEVNULL,
        )
        wait_for("the window manager", lambda: self.xdotool("get_num_desktops"))

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in (self._manager, self._server):
            process.terminate()
            process.communicate()

    def _output(self, *command):
        words = [str(word) for word in command]
        return subprocess.run(words, env=self._variables, capture_output=True).stdout.decode()

    def xdotool(self, *words):
        return self._output("xdotool", *words).strip()

    def paste(self):
        return self._output("xclip", "-selection", "clipboard", "-out")

    def copy(self, text):
        subprocess.run(
            ["xclip", "-selection", "clipboard"],
            input=text.encode(),
            env=self._variables,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=True,
        )
        wait_for("the clipboard", lambda: self.paste() == text)

    def screenshot(self):
        """RGB, from the XWD file that the server draws into."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        header = struct.unpack(">25I", data[:100])
        start, width, height, colors = header[0], header[4], header[5], header[19]
        pixels = np.frombuffer(data, np.uint8, width * height * 4, start + 12 * colors)
        return pixels.reshape(height, width, 4)[..., 2::-1]

    def visible(self, pattern):
        """The IDs of the windows whose title matches."""
        return self.xdotool("search", "--onlyvisible", "--name", "--", pattern).split()

    def window(self, pattern):
        """Waits for a window to appear, and gives it the keyboard."""
        return Window(self, wait_for(f"the window {pattern}", lambda: self.visible(pattern))[0])


class Window:
    def __init__(self, desktop, identifier):
        self.desktop = desktop
        self.identifier = identifier
        self.focus()

    def focus(self):
        def has_focus():
            self.desktop.xdotool("windowactivate", self.identifier)
            return self.desktop.xdotool("getwindowfocus") == self.identifier

        wait_for("the keyboard focus", has_focus)

    def wait_until_closed(self):
        wait_for("a window to close", lambda: self.identifier not in self.desktop.visible("."))

    def keys(self, *keys):
        self.desktop.xdotool("key", *keys)

    def type(self, text):
        self.desktop.xdotool("type", "--delay", 3, "--", text)

    def enter(self, mnemonic, text):
        """Replaces what a field holds, and leaves it."""
        self.keys(f"alt+{mnemonic}", "ctrl+a")
        self.type(text)
        self.keys("Tab")

    def copy_script(self):
        self.desktop.copy("nothing yet")
        self.keys("ctrl+shift+c")
        return wait_for("a script", lambda: (text := self.desktop.paste()).startswith("(") and text)

    def copy_arguments(self):
        """The script without the names that GIMP 3 gives its arguments."""
        return re.sub(r"#:\S+ ", "", self.copy_script())

    def _mouse(self, modifier, *words):
        held = ["keydown", modifier, *words, "keyup", modifier] if modifier else words
        self.desktop.xdotool(*held)

    def click(self, x, y, button=1, modifier=None):
        self._mouse(modifier, "mousemove", x, y, "click", button)

    def drag(self, *points, modifier=None):
        moves = [word for point in points[1:] for word in ("mousemove", *point)]
        self._mouse(modifier, "mousemove", *points[0], "mousedown", 1, *moves, "mouseup", 1)

    def find(self, picture, tolerance=0, covered=0):
        """Where an RGB picture starts on the screen, or None. `covered` pixels may differ."""
        screen = self.desktop.screenshot()
        one_channel = (np.ascontiguousarray(p[..., 1]) for p in (screen, picture))
        x, y = cv2.minMaxLoc(cv2.matchTemplate(*one_channel, cv2.TM_SQDIFF))[2]
        found = screen[y : y + picture.shape[0], x : x + picture.shape[1]]
        wrong = np.abs(found.astype(int) - picture).max(axis=2) > tolerance
        return (x, y) if wrong.sum() <= covered else None

    def wait_for_picture(self, picture, tolerance=0, covered=0):
        return wait_for("a picture in the preview", lambda: self.find(picture, tolerance, covered))
