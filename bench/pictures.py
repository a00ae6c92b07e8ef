"""The benchmark's inputs, made from the motorcycle photograph that scikit-image installs."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

import numpy as np

from support.samples import coarse_depth, motorcycle

WIDTH, HEIGHT = 6000, 4000


@functools.cache
def photograph(kind: str = "rgb", width: int = WIDTH, height: int = HEIGHT) -> np.ndarray:
    """The motorcycle, tiled, in 8 bits: "rgb", "rgba" (opaque) or "grey"."""
    tile = motorcycle().pixels
    if kind == "rgba":
        tile = np.dstack([tile, np.full(tile.shape[:2], 255, np.uint8)])
    elif kind == "grey":
        tile = np.rint(tile @ [0.299, 0.587, 0.114]).astype(np.uint8)[..., None]
    repeats = (-(-height // tile.shape[0]), -(-width // tile.shape[1]), 1)
    return np.ascontiguousarray(np.tile(tile, repeats)[:height, :width])


def at_depth(pixels: np.ndarray, depth: str) -> np.ndarray:
    """8-bit pixels as "8-bit", "16-bit" or "float"."""
    if depth == "16-bit":
        return pixels.astype(np.uint16) * 257
    return pixels.astype(np.float32) / 255 if depth == "float" else pixels


def enlarged(pixels: np.ndarray, width: int, height: int) -> np.ndarray:
    rows = np.arange(height) * pixels.shape[0] // height
    return np.ascontiguousarray(pixels[rows][:, np.arange(width) * pixels.shape[1] // width])


def depth_map_and_guide(width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    depth, guide = coarse_depth().pixels, motorcycle().pixels
    return enlarged(depth, width, height), enlarged(guide, width, height)


def grey_depth_map_and_guide() -> tuple[np.ndarray, np.ndarray]:
    """At 24 MP, with the map as 8-bit RGB, so that both can be layers of one image."""
    depths, guide = depth_map_and_guide(WIDTH, HEIGHT)
    return np.rint(255 * depths.clip(0, 1)).astype(np.uint8).repeat(3, axis=2), guide


def matrix(side: int, seed: int = 0) -> np.ndarray:
    """Of full rank, with both signs, and summing to 1."""
    cells = np.random.default_rng([side, seed]).uniform(-0.5, 1, (side, side))
    return (cells / cells.sum()).astype(np.float32)


def matrix_text(cells: np.ndarray) -> str:
    return "; ".join(" ".join(f"{cell:.4g}" for cell in row) for row in cells)


@functools.cache
def cube_file() -> Path:
    """A table of 33³ that mixes the channels. It is deleted when the program ends."""
    blue, green, red = np.mgrid[:33, :33, :33].reshape(3, -1) / 32
    entries = np.stack([red**0.8, 0.9 * green + 0.1 * red * blue, blue**1.2], axis=1)
    path = Path(tempfile.mkdtemp(prefix="clfx-bench-")) / "look.cube"
    atexit.register(shutil.rmtree, path.parent)
    np.savetxt(path, entries, "%.6f", header="LUT_3D_SIZE 33", comments="")
    return path
