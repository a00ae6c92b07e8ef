"""What the filter reference shows for each filter."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from support.degrading import camera_noise, soft_lens
from support.recipes import declarations


class Example(NamedTuple):
    photograph: str
    settings: str = ""
    # Makes the input from a drawn depth map. The photograph is then its guide.
    drawn: Callable[[np.ndarray], np.ndarray] | None = None
    spoil: Callable[[np.ndarray], np.ndarray] = np.asarray  # what a camera has done to it


CREDITS = {
    "coffee": "the cup by Rachel Michetti (CC0)",
    "chelsea": "the cat by Stefan van der Walt (CC0)",
    "astronaut": "Eileen Collins by NASA (public domain)",
    "landscape": "Aizkorri by Aitzol Berasategi (CC BY 4.0)",
}

_EXAMPLES = {
    "gaussian-blur": Example("coffee", "sigma=5"),
    "lens-blur": Example("coffee", "radius=12 blades=6 highlights=0.5"),
    "motion-blur": Example("astronaut", "length=30 angle=15"),
    "spin-blur": Example("coffee", "angle=15 center-x=0.48 center-y=0.35"),
    "zoom-blur": Example("chelsea", "center-x=0.55 center-y=0.5"),
    "median": Example("astronaut", "radius=5"),
    "unsharp-mask": Example("chelsea", "sigma=2 amount=1.2"),
    "deconvolve": Example("chelsea", spoil=soft_lens),
    "denoise": Example("astronaut", spoil=lambda pixels: camera_noise(pixels)[0]),
    "local-contrast": Example("coffee", "amount=0.7 shadows=0.4"),
    "surface-blur": Example("astronaut", "sigma-color=0.2"),
    "brightness-contrast": Example("chelsea", "brightness=0.08 contrast=1.5"),
    "adjust": Example("coffee", "exposure=0.4 temperature=-0.5 black=0.03 saturation=1.1"),
    "lut": Example("astronaut", "file=teal-and-orange"),
    "dehaze": Example("landscape", "amount=0.8"),
    "smooth-skin": Example("astronaut", "size=10 amount=0.9"),
    "heal": Example("astronaut", 'strokes="0.335 0.755 0.335 0.755 0.085"'),
    "curves": Example("chelsea", 'rgb="0 0; 0.3 0.22; 0.7 0.8; 1 1" blue="0 0.06; 1 0.94"'),
    "color-mixer": Example("astronaut", "red-hue=-40 red-lightness=-0.3 blue-saturation=1"),
    "vignette": Example("chelsea", "amount=-2"),
    "grain": Example("astronaut", "amount=0.5 size=5"),
    "select-object": Example("astronaut", 'box="0.03 0.02 0.72 1"'),
    "gradient": Example("coffee", "shape=radial start-y=0.4 end-y=0.9 core=0.4"),
    "range": Example("astronaut", "colors=#dc6a40"),
    "convolve": Example("coffee", "matrix=shadow offset=0.5"),
    "difference-edge": Example("astronaut"),
    "sobel": Example("coffee", "amount=2"),
    "canny": Example("astronaut"),
    "replace-color": Example(
        "astronaut", "match=object from=#c64e2a to=#3c78c0 catch=#ec8175 spare=#750c1d"
    ),
    "depth-refine": Example("coffee", "guide=photo sigma-space=8 iterations=2", drawn=np.asarray),
    "refine-mask": Example(
        "coffee",
        "guide=photo radius=14",
        drawn=lambda depth: np.where(depth > 100, 255, 0).astype(np.uint8),
    ),
}


def examples() -> dict[str, Example]:
    """For every declared filter; one that is not listed above is shown at its defaults."""
    return {name: _EXAMPLES.get(name, Example("coffee")) for name in declarations()}
