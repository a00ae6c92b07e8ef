"""A real GIMP with a scratch profile and the built plug-in, driven through Script-Fu.

with Gimp(folder, {"CLFX_DEVICE": "cpu"}) as gimp:
    image, layer = gimp.new_image(pixels)
    device = gimp.chain(layer, "gaussian-blur sigma=2")
    result = gimp.read(layer)
"""

import os
import re
import select
import shutil
import signal
import subprocess
import time
from collections import namedtuple
from pathlib import Path

import numpy as np

from support.images import TYPES
from support.programs import BUILD, has_gimp_3, missing, not_on_debian_13

NONINTERACTIVE = 1
PLUG_IN = "clfx-plug-in-3" if has_gimp_3() else "clfx-plug-in"
OWN_PLUG_INS = Path(os.environ.get("GIMP2_PLUGINDIR", "/usr/lib/gimp/2.0")) / "plug-ins"
# GIMP numbers its precisions 100, 150, 200, ...: linear, then perceptual. 400 is unused.
PRECISION_BASES = {"u1": 100, "u2": 200, "u4": 300, "f2": 500, "f4": 600, "f8": 700}
LAYER_TYPES = {3: 0, 4: 1, 1: 2, 2: 3}  # by the number of channels

BatchReport = namedtuple("BatchReport", "done failed failures skipped")


class GimpError(Exception):
    """Script-Fu raised an error. The text is its message."""


class Code(str):
    """Script-Fu source, passed as an argument as it is."""


def to_scheme(value):
    """Script-Fu source for a number, a string of any length, or a list such as a colour."""
    if isinstance(value, Code):
        return value
    if isinstance(value, (str, Path)):
        text = str(value)
        pieces = [text[i : i + 200] for i in range(0, len(text), 200)] or [""]
        quoted = ['"' + piece.replace("\\", "\\\\").replace('"', '\\"') + '"' for piece in pieces]
        return quoted[0] if len(quoted) == 1 else f"(string-append {' '.join(quoted)})"
    if isinstance(value, (list, tuple)):
        return f"(list {' '.join(map(to_scheme, value))})"
    if isinstance(value, (float, np.floating)):
        return np.format_float_positional(value, trim="0")
    return str(int(value))


def from_scheme(text):
    """What `write` printed: lists and vectors become lists, and other atoms stay text."""
    escapes = {"n": "\n", "t": "\t", "r": "\r"}
    stack = [[]]
    for token in re.findall(r'"(?:\\.|[^"\\])*"|#?\(|\)|[^\s()]+', text, re.DOTALL):
        if token in ("(", "#("):
            stack.append([])
        elif token == ")":
            finished = stack.pop()
            stack[-1].append(finished)
        elif token[0] == '"':
            stack[-1].append(re.sub(r"\\(.)", lambda m: escapes.get(m[1], m[1]), token[1:-1]))
        elif re.fullmatch(r"-?\d+", token):
            stack[-1].append(int(token))
        elif re.fullmatch(r"-?\d+[.,]?\d*(e[-+]?\d+)?", token):
            stack[-1].append(float(token.replace(",", ".")))
        else:
            stack[-1].append({"#t": True, "#f": False}.get(token, token))
    return stack[0][0]


def find_gimp(gui=False):
    not_on_debian_13("GIMP 2.10")
    names = ("gimp-2.10", "gimp") if gui else ("gimp-console-2.10", "gimp-2.10", "gimp")
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        missing("GIMP 2.10")
    return found


def make_profile(folder, install=True, name="profile"):
    """Installs the plug-in and the tests' own under `folder`; returns GIMP's environment.

    Calling it again keeps the profile, as a restart does.
    """
    profile = Path(folder) / name
    for part in ("plug-ins", "scripts", "gradients"):
        (profile / part).mkdir(parents=True, exist_ok=True)
    programs = {"clfx-test": "clfx-test"} | ({"clfx": PLUG_IN} if install else {})
    for name, program in programs.items():
        place = profile / "plug-ins" / name
        if not place.exists():
            place.mkdir()
            (place / name).symlink_to(BUILD / program)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("CLFX_")}
    environment.pop("LANGUAGE", None)
    (Path(folder) / "run").mkdir(mode=0o700, exist_ok=True)
    return environment | {
        "GIMP2_DIRECTORY": str(Path(folder) / "profile"),
        "CLFX_MODEL_FOLDER": str(Path(folder) / "model"),
        "XDG_CACHE_HOME": str(Path(folder) / "cache"),
        "XDG_RUNTIME_DIR": str(Path(folder) / "run"),
        "LC_ALL": "C.UTF-8",
    }


def dismiss_helper(folder):
    """The device helper of a profile exits when its socket's folder is gone."""
    shutil.rmtree(Path(folder) / "run/clfx", ignore_errors=True)


def restrict_plug_ins(profile, names):
    """Hides GIMP's own plug-ins but Script-Fu and `names`: a new profile would query them all."""
    if not (OWN_PLUG_INS / "script-fu").is_dir():
        return
    for name in ("script-fu", *names):
        link = profile / "plug-ins" / name
        if not link.exists():
            link.symlink_to(OWN_PLUG_INS / name / name)
    with open(profile / "gimprc", "a") as gimprc:
        gimprc.write('(plug-in-path "${gimp_dir}/plug-ins")\n')


class Gimp:
    """One GIMP process that serves any number of calls.

    `environment` is added to GIMP's. `plug_ins` names those of GIMP's own that are needed, such as
    "file-png"; None gives all. With `gui`, GIMP opens its windows on the environment's DISPLAY.
    """

    def __init__(self, folder, environment=None, plug_ins=(), gui=False, install=True):
        self.folder = Path(folder)
        self.folder.mkdir(exist_ok=True)
        program, *options = self._prepare(environment or {}, plug_ins, gui, install)
        self.profile = Path(self.environment["GIMP2_DIRECTORY"])
        self._log = self.folder / "gimp.log"
        self._log_read = 0
        options += ["--new-instance", "--no-splash"] if gui else ["-i"]
        with open(self._log, "wb") as log:
            self.process = subprocess.Popen(
                [program, *options, "-d", "-f", "--stack-trace-mode=never"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=self.environment,
                cwd=self.folder,
                start_new_session=True,
            )
        self.eval("0")
        self.messages()

    def _prepare(self, environment, plug_ins, gui, install):
        """Makes the profile and the environment, and returns the command."""
        self.environment = make_profile(self.folder, install) | environment
        if plug_ins is not None:
            restrict_plug_ins(Path(self.environment["GIMP2_DIRECTORY"]), plug_ins)
        return [find_gimp(gui), "-b", "-"]

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.close()

    def close(self):
        try:
            self.process.communicate(b"(gimp-quit 1)\n", timeout=5)
        except subprocess.TimeoutExpired:
            os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
        dismiss_helper(self.folder)

    def start(self, code):
        """Begins to evaluate `code`, which may be several expressions. finish() gives its value."""
        self.process.stdin.write(
            f'(let ((value (begin {code}\n))) (display "<<value>>") (write value) (newline))\n'
            '(begin (display "<<end>>") (newline))\n'.encode()
        )
        self.process.stdin.flush()

    def finish(self, timeout=120):
        deadline = time.monotonic() + timeout
        output = b""
        while b"<<end>>" not in output:
            left = max(deadline - time.monotonic(), 0)
            if not select.select([self.process.stdout], [], [], left)[0]:
                os.killpg(self.process.pid, signal.SIGKILL)
                raise TimeoutError(f"GIMP did not answer: {output!r}\n{self.messages()}")
            piece = os.read(self.process.stdout.fileno(), 1 << 16)
            if not piece:
                raise EOFError(f"GIMP has quit: {output!r}\n{self.messages()}")
            output += piece
        text = output.decode(errors="replace").split("<<end>>")[0]
        if "<<value>>" not in text:
            raise GimpError(text.partition("Error:")[2].removesuffix("ts> ").strip() or text)
        return from_scheme(text.split("<<value>>")[1])

    def eval(self, code, timeout=120):
        self.start(code)
        return self.finish(timeout)

    def call(self, procedure, *arguments, timeout=120):
        """Calls a procedure. One result is returned as it is, several as a list."""
        results = self.eval(f"({procedure} {' '.join(map(to_scheme, arguments))})", timeout)
        return results[0] if len(results) == 1 else results

    def run(self, procedure, drawable, *arguments, timeout=120):
        """Calls a plug-in's procedure on a drawable, non-interactively."""
        return self.call(
            procedure, NONINTERACTIVE, *self.target(drawable), *arguments, timeout=timeout
        )

    def target(self, drawable):
        """The arguments that give a procedure its drawable."""
        return [self.call("gimp-item-get-image", drawable), drawable]

    def chain(self, drawable, recipe, timeout=120):
        """Applies a recipe, and returns the device that computed it."""
        return self.run("plug-in-clfx-chain", drawable, recipe, timeout=timeout)

    def batch(self, source, output, recipe, extension="", overwrite=False, timeout=120):
        arguments = (NONINTERACTIVE, source, output, recipe, extension, overwrite)
        return BatchReport(*self.call("plug-in-clfx-batch", *arguments, timeout=timeout))

    def procedures(self):
        """The plug-in's, without their prefix."""
        names = self.call("gimp-procedural-db-query", "^plug-in-clfx-", *[".*"] * 6)[1]
        return {name.removeprefix("plug-in-clfx-") for name in names if "-test-" not in name}

    def messages(self):
        """What GIMP has printed to standard error, notices included, since this was last called."""
        new = self._log.read_bytes()[self._log_read :]
        self._log_read += len(new)
        return new.decode(errors="replace")

    def plug_in_processes(self):
        """The IDs of the clfx plug-in processes that this GIMP is running."""
        found = []
        for children in Path(f"/proc/{self.process.pid}/task").glob("*/children"):
            try:
                for child in children.read_text().split():
                    if Path(f"/proc/{child}/comm").read_text() == "clfx\n":
                        found.append(int(child))
            except OSError:
                continue  # it has just ended
        return found

    def new_image(self, pixels, linear=False, size=None):
        """An image whose one layer holds `pixels`, (height, width, channels) of any sample type.

        `size` is the canvas's (width, height). Returns the image and the layer.
        """
        height, width, channels = pixels.shape
        precision = PRECISION_BASES[pixels.dtype.str[1:]] + (0 if linear else 50)
        image = self.call(
            "gimp-image-new-with-precision", *(size or (width, height)), channels < 3, precision
        )
        return image, self.new_layer(image, pixels)

    def new_layer(self, image, pixels, name="layer", offset=(0, 0)):
        height, width, channels = pixels.shape
        layer = self.call(
            "gimp-layer-new", image, width, height, LAYER_TYPES[channels], name, 100, 28
        )
        self.call("gimp-image-insert-layer", image, layer, 0, 0)
        self.call("gimp-layer-set-offsets", layer, *offset)
        self.write(layer, pixels)
        return layer

    def write(self, drawable, pixels, timeout=120):
        """Stores native samples. Too few rows are repeated, if they are a multiple of 128."""
        path = self.folder / "pixels.raw"
        np.ascontiguousarray(pixels).tofile(path)
        self.run("plug-in-clfx-test-load", drawable, path, timeout=timeout)
        path.unlink()

    def sample_type(self, drawable):
        return TYPES[self.call("gimp-drawable-get-format", drawable).split()[-1]]

    def read(self, drawable):
        """The drawable's native samples, as (height, width, channels)."""
        path = self.folder / "pixels.raw"
        self.run("plug-in-clfx-test-dump", drawable, path)
        pixels = np.fromfile(path, self.sample_type(drawable))
        path.unlink()
        height = self.call("gimp-drawable-height", drawable)
        return pixels.reshape(height, self.call("gimp-drawable-width", drawable), -1)
