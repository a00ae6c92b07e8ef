"""Images as GIMP stores them, and inputs for tests."""

import importlib.util
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from support.libraries import cv2
from support.programs import missing

# In the order of ClfxSampleType and ClfxLight.
TYPES = {"u8": "u1", "u16": "u2", "u32": "u4", "half": "f2", "float": "f4", "double": "f8"}
LIGHTS = ["linear", "perceptual", "none"]
LAYOUTS = {"y": 1, "ya": 2, "rgb": 3, "rgba": 4}
PRECISIONS = [f"{kind}-{light}" for kind in TYPES for light in LIGHTS[:2]]


def to_perceptual(v):
    return np.where(v > 0.0031308, 1.055 * np.maximum(v, 0) ** (1 / 2.4) - 0.055, 12.92 * v)


def to_linear(v):
    return np.where(v > 0.04045, ((np.maximum(v, 0) + 0.055) / 1.055) ** 2.4, v / 12.92)


def relight(v, stored, wanted):
    if stored in (wanted, "none") or wanted == "none":
        return v
    return to_linear(v) if wanted == "linear" else to_perceptual(v)


@dataclass(frozen=True)
class Image:
    """Height x width x channels. `light` is "none" for a mask. Only a guide has an offset."""

    pixels: np.ndarray
    light: str = "perceptual"
    offset: tuple = (0, 0)

    @property
    def colors(self):
        return 3 if self.pixels.shape[2] > 2 else 1

    @property
    def has_alpha(self):
        return self.pixels.shape[2] % 2 == 0

    @property
    def is_integer(self):
        return self.pixels.dtype.kind == "u"

    @property
    def values(self):
        """float64, with white at 1."""
        return self.pixels.astype(float) / (
            np.iinfo(self.pixels.dtype).max if self.is_integer else 1
        )

    def crop(self, region):
        x, y, width, height = region
        return replace(self, pixels=self.pixels[y : y + height, x : x + width])

    def at(self, x, y):
        return replace(self, offset=(x, y))


def store(values, precision="float-perceptual"):
    """An image that holds these values, rounded to the precision. No curve is applied."""
    kind, light = precision.split("-")
    dtype = np.dtype(TYPES[kind])
    values = np.atleast_3d(np.asarray(values, float))
    if dtype.kind == "u":
        values = np.rint(np.clip(values, 0, 1) * np.iinfo(dtype).max)
    return Image(values.astype(dtype), light)


def noise(width, height, layout="rgba", precision="float-perceptual", seed=0):
    """Some samples, of alpha too, are exactly 0 or 1."""
    shape = (height, width, LAYOUTS[layout])
    return store(np.random.default_rng(seed).uniform(-0.05, 1.05, shape).clip(0, 1), precision)


def scene(width, height, layout="rgba", precision="float-perceptual", seed=0):
    """Grainy discs on a ramp, with black, white and red: something for every filter to find.

    Alpha, if any, has opaque, partial and transparent areas.
    """
    rng = np.random.default_rng(seed)
    y, x = np.mgrid[:height, :width]
    values = np.dstack([x / width, y / height, 1 - x / width, np.ones_like(x)]) * [0.8, 0.6, 0.7, 1]
    fixed = [(1, 1, 1, 1), (0, 0, 0, 1), (0.2, 0.9, 0.1, 0), (0.9, 0.1, 0.08, 1)]
    for color in [*rng.uniform(0.1, 1, (8, 4)), *fixed]:
        cx, cy, radius = rng.uniform(0, 1, 3) * [width, height, (width + height) / 16]
        values[np.hypot(x - cx, y - cy) < radius + (width + height) / 24] = color
    values[..., :3] += rng.normal(0, 0.02, (height, width, 3))
    channels = {"y": [1], "ya": [1, 3], "rgb": [0, 1, 2], "rgba": [0, 1, 2, 3]}[layout]
    return store(values[..., channels].clip(0, 1), precision)


def sample_file(name):
    """One of scikit-image's pictures."""
    package = importlib.util.find_spec("skimage")
    path = Path(package.origin).parent / "data" / name if package else None
    if not path or not path.exists():
        missing(f"scikit-image's {name}")
    return path


def photograph(name):
    pixels = np.atleast_3d(cv2.imread(str(sample_file(name)), cv2.IMREAD_ANYCOLOR))
    return Image(np.ascontiguousarray(pixels[..., ::-1]))
