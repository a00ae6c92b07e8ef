"""A GIMP with windows, on a desktop."""

import os
import re
import shutil
import socket
import time
from collections import namedtuple

from support.gimp import Code, Gimp, to_scheme
from support.gimp3 import ScriptFu3
from support.images import scene
from support.programs import BUILD, PATIENCE_SECONDS, has_gimp_3, wait_for

INTERACTIVE, WITH_LAST_VALUES = 0, 2
PDB_STRING, PDB_COLOR = 4, 10
HANDLE_PIXELS = 900  # the most that a cross, or a short line with its rings, covers


class Widget(namedtuple("Widget", "type text x y width height focused sensitive mnemonic")):
    """As tests/ui/probe.c reports it."""

    @property
    def middle(self):
        return self.x + self.width // 2, self.y + self.height // 2


def sample(layout="rgb", precision="u8-perceptual", seed=0, size=(280, 200)):
    """Small enough for a dialog to show it whole at 100%."""
    return scene(*size, layout, precision, seed).pixels


class Session(ScriptFu3 if has_gimp_3() else Gimp):
    def __init__(self, desktop, folder, environment=None, **options):
        self.desktop = desktop
        self._remembered = set()
        own = {"CLFX_DEVICE": "cpu", "CLFX_DEVICE_IDLE": "1", "XDG_RUNTIME_DIR": str(folder)}
        own |= {"GTK_MODULES": str(BUILD / "libui-probe.so")}
        variables = desktop.environment | own | (environment or {})
        super().__init__(folder, variables, gui=True, **options)

    def widgets(self, program="clfx"):
        """What a program shows, once it has handled all the input that has reached it."""
        folder = os.open(self.folder, os.O_PATH)  # its path may be too long for a socket's address
        try:
            with socket.socket(socket.AF_UNIX) as probe:
                probe.connect(f"/proc/self/fd/{folder}/{program}.probe")
                probe.settimeout(PATIENCE_SECONDS)
                with probe.makefile(encoding="utf-8") as answer:
                    rows = [row.split("\x1f") for row in answer.read().split("\x1e")[:-1]]
        finally:
            os.close(folder)
        return [Widget(kind, text, *map(int, numbers)) for kind, text, *numbers in rows]

    def shown(self, pattern, kind="", program="clfx"):
        """The widgets whose text matches as a whole, and whose type's name contains `kind`."""
        widgets = self.widgets(program)
        return [w for w in widgets if kind in w.type and re.fullmatch(pattern, w.text, re.DOTALL)]

    def wait_for_widget(self, pattern, kind="", program="clfx"):
        return wait_for(f"{kind} {pattern}", lambda: self.shown(pattern, kind, program))[0]

    def remember(self, name, recipe):
        """Makes a recipe the last values of a filter, or of "chain"."""
        self.call("gimp-attach-parasite", [f"plug-in-clfx-{name}", 0, recipe])
        self._remembered.add(name)

    def forget(self):
        """Last values, presets and images."""
        for name in list(self._remembered):
            self.remember(name, "# nothing")
        self._remembered.clear()
        images = self.call("gimp-get-images") if has_gimp_3() else self.call("gimp-image-list")[1]
        for image in images:
            self.call("gimp-image-delete", image)
        shutil.rmtree(self.profile / "clfx", ignore_errors=True)

    def result_of(self, layer, recipe):
        """What a script would get. The layer stays as it is."""
        image = self.call("gimp-item-get-image", layer)
        copy = self.call("gimp-image-duplicate", image)
        twin = self.call(
            "gimp-image-get-layer-by-name", copy, self.call("gimp-item-get-name", layer)
        )
        self.chain(twin, recipe)
        pixels = self.read(twin)
        self.call("gimp-image-delete", copy)
        return pixels

    def start_procedure(self, name, layer=None, mode=INTERACTIVE):
        """GIMP 2.10 insists on every argument, though these run modes ignore the settings."""
        procedure = f"plug-in-clfx-{name}"
        self._remembered.add(name)
        given = [mode, *self.target(layer)] if layer else [mode]
        if has_gimp_3():
            named = zip(("run-mode", "image", "drawables"), given, strict=False)
            given = [Code(f"#:{key} {to_scheme(value)}") for key, value in named]
        count = 0 if has_gimp_3() else self.call("gimp-procedural-db-proc-info", procedure)[6]
        for index in range(len(given), count):
            kind = self.call("gimp-procedural-db-proc-arg", procedure, index)[0]
            given.append({PDB_STRING: "", PDB_COLOR: Code("'(0 0 0)")}.get(kind, -1))
        self.start(f"({procedure} {' '.join(map(to_scheme, given))})")

    def open(self, name, layer=None, title=r"\(clfx\)$"):
        self.start_procedure(name, layer)
        return self.desktop.window(title)

    def open_with(self, name, layer, recipe):
        self.remember(name, recipe)
        return self.open(name, layer)

    def add_step(self, dialog, group, name):
        """Chooses from New Step by two mnemonics."""
        dialog.keys("alt+n")
        for menus, mnemonic in enumerate((group, name), 1):
            wait_for("a menu", lambda n=menus: len(self.shown("", "GtkMenu")) == n)
            dialog.keys(mnemonic)
        wait_for("the menu to close", lambda: not self.shown("", "GtkMenu"))

    def choose_path(self, title, path):
        """Types a path into a file chooser."""
        chooser = self.desktop.window(title)
        # GTK 3 complains of a key that is released before the entry has been drawn.
        self.desktop.xdotool("keydown", "slash")
        try:
            entry = self.wait_for_widget(".*", "FileChooserEntry")
        finally:
            self.desktop.xdotool("keyup", "slash")
        self.desktop.copy(str(path))
        chooser.click(*entry.middle)
        chooser.keys("ctrl+a", "ctrl+v")
        self.wait_for_widget(re.escape(str(path)) + "/?", "FileChooserEntry")

        def has_closed():  # The chooser ignores Return while it completes the name.
            chooser.keys("Return")
            time.sleep(1)
            return not self.shown(".*", "FileChooserDialog")

        wait_for("the chooser to close", has_closed)

    def save_geometry(self, size, position):
        (self.profile / "clfx").mkdir(exist_ok=True)
        text = "[clfx-recipe]\nsize={};{}\nposition={};{}\n".format(*size, *position)
        (self.profile / "clfx/dialogs.ini").write_text(text)

    def leave(self, dialog, key):
        """Closes a dialog that open() gave, and returns what its procedure did."""
        dialog.keys(key)
        results = self.finish(2 * PATIENCE_SECONDS)
        dialog.wait_until_closed()
        warnings = [line for line in self.messages().splitlines() if line.startswith("(clfx:")]
        # An optional package, and a race at the end of any of GIMP 3's plug-ins.
        if faults := [line for line in warnings if not re.search("theme engine|gimp_flush", line)]:
            raise AssertionError(faults)
        return results

    def accept(self, dialog):
        return self.leave(dialog, "alt+o")

    def cancel(self, dialog):
        return self.leave(dialog, "Escape")
