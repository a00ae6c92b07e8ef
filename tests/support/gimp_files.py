"""Image files for batches, and the clfx command."""

import os
import subprocess

import cv2
import numpy as np

from support.gimp import find_gimp, make_profile
from support.images import scene
from support.programs import BUILD, missing

INVERT = "brightness-contrast contrast=-1"
AWKWARD_NAMES = [
    "two words",
    'say "cheese"',
    "back\\slash",
    "(gimp-quit 0) ;",
    "crème brûlée 写真",
    "100% [final] *",
    "-dash",
    "it's $HOME",
]


def need_all_of_gimp():
    """A GIMP that was packed for another machine has few loaders."""
    find_gimp()
    folder = os.environ.get("GIMP2_PLUGINDIR")
    if folder and not os.path.exists(f"{folder}/plug-ins/file-jpeg"):
        missing("GIMP's JPEG and TIFF plug-ins")


def _swap_red_and_blue(pixels):
    return pixels[..., [2, 1, 0, 3][: pixels.shape[2]]] if pixels.shape[2] > 2 else pixels


def write_image(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(cv2.imencode(path.suffix.lower(), _swap_red_and_blue(pixels))[1].tobytes())
    return path


def read_image(path):
    pixels = cv2.imdecode(np.frombuffer(path.read_bytes(), np.uint8), cv2.IMREAD_UNCHANGED)
    return _swap_red_and_blue(np.atleast_3d(pixels))


def write_picture(path, seed=0):
    return write_image(path, scene(48, 32, "rgb", "u8-perceptual", seed).pixels)


def names_in(folder):
    """Hidden ones too."""
    return sorted(path.name for path in folder.iterdir())


class Command:
    """The clfx command, with a scratch home."""

    def __init__(self, home):
        self.environment = make_profile(home, install=False) | {"CLFX_DEVICE": "cpu"}

    def start(self, *arguments, cwd=None, **environment):
        return subprocess.Popen(
            [BUILD / "clfx", *arguments],
            cwd=cwd,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, timeout=100, **options):
        with self.start(*arguments, **options) as process:
            try:
                output = process.communicate(timeout=timeout)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, *output)
