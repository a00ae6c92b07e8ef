"""Measures of the restoring filters, for the tests and the benchmark.

`run` takes a recipe and an Image, and gives an Image."""

import numpy as np

from support.images import Image, store, to_linear, to_perceptual
from support.libraries import ndimage, restoration


def richardson_lucy(soft, sigma, rounds):
    """scikit-image's, on grey in linear light. Its own edges are black, hence the padding."""
    point = np.zeros([2 * int(4 * sigma) + 1] * 2)
    point[len(point) // 2, len(point) // 2] = 1
    padded = np.pad(to_linear(soft[..., 0] / 255), 40, "edge")
    result = restoration.richardson_lucy(padded, ndimage.gaussian_filter(point, sigma), rounds)
    return np.rint(255 * to_perceptual(result[40:-40, 40:-40, None].clip(0, 1)))


def unsharp_masks(run, soft):
    for sigma in (0.7, 1, 1.5):
        for amount in (0.7, 1, 1.5, 2, 3):
            for light in ("linear", "perceptual"):
                yield run(
                    f"unsharp-mask sigma={sigma} amount={amount} light={light}", Image(soft)
                ).pixels


def halo_and_gain(run, recipe):
    """The overshoot beside a step from 0.25 to 0.75, and the gain of a faint texture."""
    y, x = np.mgrid[:600, :900]
    step = np.where(x < 437, 0.25, 0.75)
    halo = abs(run(recipe, store(step)).values[..., 0] - step).max()
    texture = 0.02 * np.sin(x / 4) * np.sin(y / 5)
    return halo, run(recipe, store(0.5 + texture)).values.std() / texture.std() - 1
